"""Any report by its name, whole or as a quick preview."""

from dataclasses import dataclass, replace
from datetime import date

from attendance import reports
from attendance.errors import AttendanceError
from attendance.progress import Progress
from attendance.reports.selection import Who
from attendance.reports.table import Table
from attendance.site import Site

PREVIEW_DAYS = 10_000
"""People times dates."""

_OF_HOURS = {
    "timesheet": reports.timesheet,
    "daily": reports.daily,
    "grid": reports.grid,
    "headcount": reports.headcount,
    "punches": reports.punches,
    "frappe": reports.frappe,
    "odoo": reports.odoo,
}


@dataclass(frozen=True)
class Request:
    name: str
    first: date
    last: date
    who: Who
    by_id: bool = False
    """For Odoo."""
    only_below: bool = False
    """For a register."""


def make(site: Site, request: Request, progress: Progress) -> Table:
    """The files for Moodle are one for each meeting, so its table is the register that they come from."""
    name, span, who = request.name, (request.first, request.last), request.who
    if name in ("register", "moodle"):
        if not who.course:
            raise AttendanceError("Choose a class.")
        others = replace(who, course=None)
        return reports.register(site, who.course, *span, others, only_below=request.only_below)
    if name == "in":
        return reports.who_is_in(site, who, progress)
    if name == "odoo":
        return reports.odoo(site, *span, who, progress, by_id=request.by_id)
    return _OF_HOURS[name](site, *span, who, progress)


def preview(site: Site, request: Request, progress: Progress) -> tuple[Table, int]:
    """For the first people only, if there are very many. Also gives how many were left out."""
    left_out = 0
    if request.name in _OF_HOURS.keys() - {"headcount"}:
        chosen = request.who.people(site, request.first, request.last)
        most = max(PREVIEW_DAYS // max((request.last - request.first).days + 1, 1), 20)
        if left_out := max(len(chosen) - most, 0):
            request = replace(
                request, who=Who(person_ids=tuple(person.person_id for person in chosen[:most]))
            )
    return make(site, request, progress), left_out
