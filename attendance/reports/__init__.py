"""Reports. Each function returns a ``Table``, which ``save`` writes as CSV, Excel or PDF."""

from attendance.reports.evidence import effect, exceptions, punches
from attendance.reports.explanation import explain
from attendance.reports.exports import frappe, moodle, odoo, save_moodle
from attendance.reports.hours import daily, grid, headcount, timesheet, who_is_in
from attendance.reports.registers import register, roll_call
from attendance.reports.saving import save
from attendance.reports.selection import EVERYONE, Who
from attendance.reports.table import COLOURS, Column, Table, as_text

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
