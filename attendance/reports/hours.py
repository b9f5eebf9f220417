"""Reports of working time: daily detail, the timesheet, the month grid and who is in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from attendance.clock import DAY, Clock, check_dates, dates
from attendance.errors import AttendanceError
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.output.table import CODES, Column, Table
from attendance.reports.selection import EVERYONE, PERSON_COLUMNS, Who, state_of
from attendance.site import Site
from attendance.timekeeping import days
from attendance.timekeeping.days import Day
from attendance.timekeeping.wording import leave_taken
from attendance.vocabulary import date_words
from attendance.vocabulary.exception_kinds import KINDS
from attendance.vocabulary.leave_words import kind_text
from resources.language import tr
from storage.tables.hours import periods

MOST_GRID_DAYS = 366
_DAILY = (
    Column("date", tr("Date"), "date"),
    *PERSON_COLUMNS,
    Column("shift", tr("Shift")),
    Column("status", tr("Status"), "status"),
    Column("first_in", tr("In"), "time"),
    Column("last_out", tr("Out"), "time"),
    Column("worked", tr("Worked"), "duration"),
    Column("worked_minutes", tr("Worked (min)"), "count", printed=False),
    Column("late_minutes", tr("Late (min)"), "count"),
    Column("early_minutes", tr("Left early (min)"), "count"),
    Column("overtime_minutes", tr("Overtime (min)"), "count"),
    Column("punches", tr("Punches")),
    Column("note", tr("Note")),
)


def _with_totals_and_state(table: Table, site: Site, first: date, last: date) -> Table:
    return replace(table, totalled=True, state=state_of(site, first, last))


def _note(day: Day) -> str:
    if not (day.holiday or day.leave or day.flag or day.after_closing or day.ignored):
        return ""
    faults: list[str] = [flag.fault for flag in day.flags]
    if any(stamp.origin == "unpaid" for stamp in day.ignored):
        faults.append("outside shift")
    return "; ".join(filter(None, [day.holiday, *leave_taken(day), *(KINDS[fault].note for fault in faults)]))


def daily(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """A row for each person and date, with the punches behind it."""
    wall = Clock(site).wall
    times = [f"{minute // 60:02}:{minute % 60:02}" for minute in range(24 * 60)]
    rows = [
        (
            day.day,
            person.person_id,
            person.name,
            person.department,
            day.shift,
            day.status,
            day.first_in and wall(day.first_in),
            day.last_out and wall(day.last_out),
            day.worked,
            day.worked,
            day.late,
            day.early,
            day.overtime,
            " ".join([times[(at := wall(stamp.minute)).hour * 60 + at.minute] for stamp in day.punches]),
            _note(day),
        )
        for parts in who.days(site, first, last, progress)
        for person, found in parts
        for day in found
    ]
    table = Table(tr("Daily attendance"), who.subtitle(site, first, last), _DAILY, rows, signed=True)
    return _with_totals_and_state(table, site, first, last)


def _days_by_person(
    site: Site, first: date, last: date, who: Who, progress: Progress
) -> Iterator[tuple[Person, list[Day]]]:
    """Yields each person once, with all their days, and their details as on the last of those."""
    for parts in who.days(site, first, last, progress):
        yield parts[-1][0], [day for _, found in parts for day in found]


def _absent_days(found: Sequence[Day]) -> float:
    return sum(1 - day.leave_days for day in found if day.status == "absent")


def timesheet(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """A row of totals for each person. Each type of leave that was taken has a column."""
    check_dates(first, last)
    accepted = {entry.key for entry in periods.acknowledged(site.store, first - DAY, last)}
    totals = []
    for person, found in _days_by_person(site, first, last, who, progress):
        worked, overtime = sum(day.worked or 0 for day in found), sum(day.overtime or 0 for day in found)
        minutes = worked, worked - overtime, overtime, sum(day.late for day in found)
        leave: dict[str, float] = {}
        for kind, share in (entry for day in found for entry in day.leave):
            leave[kind] = leave.get(kind, 0) + share
        row = (
            *(person.person_id, person.name, person.department),
            sum(bool(day.worked) for day in found),
            *minutes,
            *(round(part / 60, 2) for part in minutes),
            sum(day.late > 0 for day in found),
            sum(day.early for day in found),
            _absent_days(found),
            sum(day.worked is None for day in found),
            sum(leave.values()),
        )
        totals.append((row, leave, sum(day.is_unsettled(accepted) for day in found)))
    kinds = sorted({kind for _, leave, _ in totals for kind in leave})
    parts = {"worked": tr("Worked"), "regular": tr("Regular"), "overtime": tr("Overtime"), "late": tr("Late")}
    in_hours, paid = tr("{label} (hours)"), ("regular", "overtime")
    columns = (
        *PERSON_COLUMNS,
        Column("days_worked", tr("Days worked"), "count"),
        *(Column(part, label, "duration") for part, label in parts.items()),
        *(Column(f"{p}_hours", in_hours.format(label=parts[p]), "decimal", p in paid) for p in parts),
        Column("late_days", tr("Days late"), "count"),
        Column("early_minutes", tr("Left early (min)"), "count", printed=False),
        Column("absent_days", tr("Days absent"), "count"),
        Column("unresolved_days", tr("Days unresolved"), "count"),
        Column("leave_days", tr("Days of leave"), "count"),
        *(
            Column(f"leave_{kind}_days", tr("of which {kind}").format(kind=kind_text(kind)), "count")
            for kind in kinds
        ),
        Column("flagged_days", tr("Days flagged"), "count"),
    )
    rows = [(*row, *(leave.get(kind, 0) for kind in kinds), flagged) for row, leave, flagged in totals]
    note = tr("An unresolved day lacks a punch. Its hours are in no total until it is corrected.")
    table = Table(tr("Timesheet"), who.subtitle(site, first, last), columns, rows, note, signed=True)
    return _with_totals_and_state(table, site, first, last)


def check_grid_dates(first: date, last: date) -> None:
    if (last - first).days >= MOST_GRID_DAYS:
        cause = tr("A grid holds at most {most} dates.").format(most=MOST_GRID_DAYS)
        raise AttendanceError(cause, tr("Choose fewer."))


def grid_column(day: date) -> Column:
    return Column(str(day), f"{date_words.weekday(day)[:2]} {day.day}", "status")


def grid(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """A row for each person and a column for each date, which holds a letter for the status."""
    check_grid_dates(first, last)
    span = dates(first, last)
    rows = []
    for person, found in _days_by_person(site, first, last, who, progress):
        codes = {day.day: CODES[day.status] for day in found}
        worked = sum(day.worked or 0 for day in found)
        rows.append((person.person_id, person.name, *map(codes.get, span), worked, _absent_days(found)))
    columns = (
        *PERSON_COLUMNS[:2],
        *map(grid_column, span),
        Column("worked", tr("Worked"), "duration"),
        Column("absent_days", tr("Days absent"), "count"),
    )
    legend = ", ".join(f"{code} {tr(status)}" for status, code in CODES.items() if status != "excused")
    table = Table(tr("Attendance grid"), who.subtitle(site, first, last), columns, rows, legend, signed=True)
    return _with_totals_and_state(table, site, first, last)


def who_is_in(site: Site, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """Everyone whose punches say that they are here, last night's shift included."""
    clock = Clock(site)
    today = clock.today()
    rows = []
    chosen = who.people(site, today, today)
    for person, found in days.between(
        site, chosen, today - 2 * DAY, today + DAY, progress, whole_weeks="never"
    ):
        latest = next((day for day in reversed(found) if day.counted), None)
        if latest and latest.inside:
            since, seen = clock.wall(latest.counted[0].minute), clock.wall(latest.counted[-1].minute)
            rows.append((person.person_id, person.name, person.department, latest.shift, since, seen))
    columns = (
        *PERSON_COLUMNS,
        Column("shift", tr("Shift")),
        Column("first_in", tr("Arrived"), "time"),
        Column("last_punch", tr("Last punch"), "time"),
    )
    now = tr("at {time:%H:%M}").format(time=clock.local(site.now()))
    subtitle = f"{who.subtitle(site, today, today)} · {now}"
    return Table(tr("Who is in"), subtitle, columns, rows)


def headcount(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """A row for each date, with how many people had each status."""
    counts: Counter[tuple[date, str]] = Counter()
    for _, found in _days_by_person(site, first, last, who, progress):
        counts.update((day.day, day.status) for day in found)
    statuses = [status for status in CODES if status != "excused"]
    columns = Column("date", tr("Date"), "date"), *(Column(s, tr(s).capitalize(), "count") for s in statuses)
    rows = [(day, *(counts[day, status] for status in statuses)) for day in dates(first, last)]
    table = Table(tr("Headcount"), who.subtitle(site, first, last), columns, rows)
    return _with_totals_and_state(table, site, first, last)
