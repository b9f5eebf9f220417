"""Reports. Each function returns a ``Table``, which ``save`` writes as CSV, Excel or PDF."""

from attendance.reports.evidence import effect, exceptions, punches
from attendance.reports.explanation import explain
from attendance.reports.exports import frappe, moodle, odoo, save_moodle
from attendance.reports.hours import daily, grid, headcount, timesheet, who_is_in
from attendance.reports.output.saving import save
from attendance.reports.output.table import COLOURS, Column, Table, as_text
from attendance.reports.school.registers import register, roll_call
from attendance.reports.selection import EVERYONE, Who

__all__ = [
    "COLOURS",
    "EVERYONE",
    "Column",
    "Table",
    "Who",
    "as_text",
    "daily",
    "effect",
    "exceptions",
    "explain",
    "frappe",
    "grid",
    "headcount",
    "moodle",
    "odoo",
    "punches",
    "register",
    "roll_call",
    "save",
    "save_moodle",
    "timesheet",
    "who_is_in",
]
