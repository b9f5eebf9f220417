"""Reports. Each function returns a ``Table``, which ``save`` writes as CSV, Excel or PDF."""

from attendance.reports.hours import daily, grid, headcount, timesheet, who_is_in
from attendance.reports.saving import save
from attendance.reports.selection import EVERYONE, Who
from attendance.reports.table import Column, Table

__all__ = [
    "EVERYONE",
    "Column",
    "Table",
    "Who",
    "daily",
    "grid",
    "headcount",
    "save",
    "timesheet",
    "who_is_in",
]
