"""Reports of school days: who was present, late or absent on each date. They hold no hours."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from attendance.classes import school_day, school_hours
from attendance.classes.school_day import DayMark
from attendance.clock import Clock, dates
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.hours import check_grid_dates, grid_column
from attendance.reports.output.table import CODES, Code, Column, Table
from attendance.reports.selection import EVERYONE, PERSON_COLUMNS, Who
from attendance.rules.marks import percentage
from attendance.rules.model import Day
from attendance.site import Site
from resources.language import tr

_COUNTED = "present", "late", "excused", "absent"
_LETTERS = {status: CODES[status] for status in (*_COUNTED, "expected", "in")} | {"unmarked": "–"}
_NOTE = tr("Unmarked means that the gate was not working. In is a check-in on a date with no school.")
_NOT_SET = tr("No school day is set for these dates, so only those who checked in are listed.")


def _marks(
    site: Site, first: date, last: date, who: Who, progress: Progress
) -> list[tuple[Person, list[DayMark]]]:
    whom = who.people(site, first, last)
    found = school_day.between(site, whom, first, last, progress, other_dates=True)
    return [(person, found[person.uuid]) for person in whom if found[person.uuid]]


def _note(site: Site, last: date) -> str:
    return _NOTE if any(hours and since <= last for since, hours in school_hours.history(site)) else _NOT_SET


def _subtitle(site: Site, first: date, last: date, who: Who) -> str:
    """With a class chosen, the subtitle says that the marks are not that class's."""
    whole_days = tr("whole school days, not this class's register")
    return who.subtitle(site, first, last) + f" · {whole_days}" * bool(who.course)


def _count_columns(statuses: tuple[str, ...]) -> list[Column]:
    return [Column(status, tr(status).capitalize(), "count") for status in statuses]


def daily(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """A row for each student and school date."""
    wall = Clock(site).wall
    rows = [
        (
            day,
            person.person_id,
            person.name,
            person.department,
            status,
            at and wall(at),
            late,
            Code(source),
            note,
        )
        for person, its in _marks(site, first, last, who, progress)
        for day, status, source, at, late, note in its
    ]
    columns = (
        Column("date", tr("Date"), "date"),
        *PERSON_COLUMNS,
        Column("status", tr("Status"), "status"),
        Column("first_in", tr("Checked in"), "time"),
        Column("late_minutes", tr("Late (min)"), "count"),
        Column("marked_by", tr("Marked by")),
        Column("note", tr("Note")),
    )
    subtitle = _subtitle(site, first, last, who)
    return Table(tr("Daily attendance"), subtitle, columns, rows, _note(site, last), signed=True)


def grid(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """A row for each student and a column for each school date, with totals and a percentage."""
    check_grid_dates(first, last)
    found, rows = _marks(site, first, last, who, progress), []
    span = sorted({one.day for _, its in found for one in its})
    for person, its in found:
        letters, counts = (
            {one.day: _LETTERS[one.status] for one in its},
            Counter[str](one.status for one in its),
        )
        totals = (counts[status] for status in _COUNTED)
        rows.append((person.person_id, person.name, *map(letters.get, span), *totals, percentage(counts)))
    columns = (
        *PERSON_COLUMNS[:2],
        *map(grid_column, span),
        *_count_columns(_COUNTED),
        Column("percentage", "%", "percent"),
    )
    legend = ", ".join(f"{letter} {tr(status)}" for status, letter in _LETTERS.items())
    subtitle, note = _subtitle(site, first, last, who), f"{legend}. {_note(site, last)}"
    return Table(tr("Attendance grid"), subtitle, columns, rows, note, signed=True, totalled=True)


def headcount(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """A row for each school date, with how many students had each mark."""
    counts = Counter[tuple[date, str]](
        one[:2] for _, its in _marks(site, first, last, who, progress) for one in its
    )
    rows = [
        (day, *(counts[day, status] for status in _LETTERS)) for day in sorted({day for day, _ in counts})
    ]
    columns = Column("date", tr("Date"), "date"), *_count_columns(tuple(_LETTERS))
    subtitle = _subtitle(site, first, last, who)
    return Table(tr("Headcount"), subtitle, columns, rows, _note(site, last), totalled=True)


@dataclass(frozen=True, slots=True)
class WithSchoolDays(Who):
    """Makes the reports of hours agree with the school day, for programs that read their fields.

    People who have a shift, and dates before a school day was set, keep their hours.
    """

    def days(
        self, site: Site, first: date, last: date, progress: Progress
    ) -> Iterator[list[tuple[Person, list[Day]]]]:
        marks = school_day.between(site, self.people(site, first, last), first, last)
        changes = school_hours.history(site)
        covered = {day for day in dates(first, last) if school_hours.in_force(changes, day)}
        for parts in Who.days(self, site, first, last, progress):
            theirs = {one.day: one for one in marks.get(parts[0][0].uuid, ())}
            yield [
                (person, [_as_day(one, theirs.get(one.day)) if one.day in covered else one for one in its])
                for person, its in parts
            ]


def _as_day(day: Day, mark: DayMark | None) -> Day:
    if day.shift or day.closed:
        return day
    kept = Day(day.day, "holiday" if day.holiday else "off", holiday=day.holiday, ignored=day.punches)
    if mark is None or mark.status == "unmarked":
        return kept
    return kept._replace(
        status="leave" if mark.status == "excused" else mark.status,
        first_in=mark.at,
        late=mark.late,
        leave=day.leave,
    )
