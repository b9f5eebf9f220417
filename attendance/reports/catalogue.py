"""Makes any report in ``report_list`` by its name, whole or as a quick preview."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pkgutil import resolve_name

from attendance import settings
from attendance.errors import AttendanceError
from attendance.progress import Progress
from attendance.reports.output.table import Table
from attendance.reports.school.school_days import WithSchoolDays
from attendance.reports.selection import Who
from attendance.site import Site
from attendance.vocabulary.report_list import REPORTS
from resources.language import tr

PREVIEW_DAYS = 10_000
"""The most days in a preview, counted as people times dates."""


@dataclass(frozen=True)
class Request:
    name: str
    first: date
    last: date
    who: Who
    by_id: bool = False
    only_below: bool = False
    level: int | None = None
    running: int | None = None
    """A report uses only those of the last four that its ``options`` name."""


def make(site: Site, request: Request, progress: Progress, *, for_program: bool = False) -> Table:
    """Makes the report. At a school one of hours gives way to one of marks, but keeps its fields ``for_program``."""
    report, span, who = REPORTS[request.name], (request.first, request.last), request.who
    if report.at_school and settings.KIND.get(site) == "school":
        if for_program:
            who = WithSchoolDays(who.department, who.course, who.person_ids, who.uuids)
        else:
            report = REPORTS[report.at_school]
    function: Callable[..., Table] = resolve_name(f"attendance.reports.{report.function}")
    options = {name: getattr(request, name) for name in report.options}
    if report.covers == "now":
        return function(site, who, progress, **options)
    if report.covers in ("dates", "term"):
        return function(site, *span, who, progress, **options)
    if not who.course:
        raise AttendanceError(tr("Choose a class."))
    return function(site, who.course, *span, replace(who, course=None), **options)


def preview(site: Site, request: Request, progress: Progress) -> tuple[Table, int]:
    """Returns the report, cut to the first people if it is large, and how many people were left out."""
    report, left_out = REPORTS[request.name], 0
    if report.covers == "dates" and report.per_person:
        uuids = tuple(person.uuid for person in request.who.people(site, request.first, request.last))
        most = max(PREVIEW_DAYS // max((request.last - request.first).days + 1, 1), 20)
        if left_out := max(len(uuids) - most, 0):
            request = replace(request, who=replace(request.who, uuids=uuids[:most]))
    return make(site, request, progress), left_out
