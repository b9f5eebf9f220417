"""What lies behind the figures: raw punches, one day's working, exceptions, and the effect of a change."""

from collections.abc import Sequence
from datetime import date, datetime

from attendance.clock import DAY, Clock, check_dates
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.selection import EVERYONE, PERSON_COLUMNS, Who
from attendance.reports.table import Column, Table, hours_and_minutes
from attendance.rules.model import Day
from attendance.site import Site
from attendance.timekeeping import days
from attendance.timekeeping.changes import Effect
from attendance.timekeeping.exceptions import Item
from storage.tables import classes
from storage.tables import punches as stored
from storage.tables.punches import Punch

_PUNCH_COLUMNS = (
    Column("time", "Time", "second"),
    Column("direction", "Direction"),
    Column("method", "Method"),
    Column("state", "State"),
    Column("camera", "Camera"),
    Column("author", "By"),
    Column("reason", "Reason"),
    Column("utc", "UTC", printed=False),
    Column("liveness", "Liveness", printed=False),
    Column("score", "Score", "decimal", printed=False),
    Column("punch", "Punch", printed=False),
    Column("corrects", "Corrects", printed=False),
)


def _cells(punch: Punch, state: str, clock: Clock) -> tuple[object, ...]:
    return (
        clock.local(punch.at).replace(tzinfo=None),
        "" if punch.direction == "unspecified" else punch.direction,
        *(punch.method, state, punch.camera, punch.author, punch.reason),
        punch.at.isoformat().replace("+00:00", "Z"),
        *(punch.liveness, punch.score, punch.uuid, punch.corrects),
    )


def _fate(site: Site, punch: Punch) -> str:
    """What became of a punch that no longer stands."""
    later = None if punch.void else stored.correction_of(site.store, punch.uuid)
    return "voids another" if later is None else "voided" if later.void else "replaced"


def _history(site: Site, start: datetime, end: datetime, person: Person) -> list[tuple[Punch, str]]:
    standing = stored.standing_uuids(site.store, start, end, person.uuid)
    found = stored.between(site.store, start, end, person.uuid, history=True)
    return [(punch, "" if punch.uuid in standing else _fate(site, punch)) for punch in found]


def punches(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """Every punch by its calendar date, with corrections and what they corrected."""
    check_dates(first, last)
    clock, chosen = Clock(site), who.people(site, first, last)
    start, end = clock.midnight(first), clock.midnight(last + DAY)
    names = {course.uuid: course.name for course in classes.COURSES.find(site.store)}
    courses = {meeting.uuid: names[meeting.course] for meeting in classes.MEETINGS.find(site.store)}
    rows = []
    for done, person in enumerate(chosen):
        progress(done, len(chosen))
        rows += [
            (person.person_id, person.name, *_cells(punch, fate, clock), courses.get(punch.meeting or ""))
            for punch, fate in _history(site, start, end, person)
        ]
    columns = *PERSON_COLUMNS[:2], *_PUNCH_COLUMNS, Column("class", "Class")
    return Table("Punches", who.subtitle(site, first, last), columns, rows)


def explain(site: Site, person: Person, day: date) -> Table:
    """One day's punches, each with the part that it played. The note gives the sums."""
    clock = Clock(site)
    found = next(iter(days.of(site, person, day, day)), None)
    parts = _parts(found) if found else {}
    rows = []
    for punch, fate in _history(site, clock.midnight(day - DAY), clock.midnight(day + 3 * DAY), person):
        if punch.uuid in parts or (fate and not punch.meeting and clock.local(punch.at).date() == day):
            rows.append(_cells(punch, parts.get(punch.uuid, fate), clock))
    note = _working(found, clock) if found else "They were not employed on this date."
    subtitle = Who(person_ids=(person.person_id,)).subtitle(site, day, day)
    return Table(f"Punches of {person.name}", subtitle, _PUNCH_COLUMNS, rows, note)


def _parts(day: Day) -> dict[str, str]:
    ends = day.ins_and_outs
    parts = {uuid: f"counted as {ends[at]}" if at in ends else "in between" for at, _, uuid in day.counted}
    parts |= {stamp[2]: "within the cool-down" for stamp in day.repeats}
    parts |= {stamp[2]: "outside the shift" for stamp in day.unpaid}
    return parts | {stamp[2]: fault for fault, stamps in day.faults if day.closed for stamp in stamps}


def _working(day: Day, clock: Clock) -> str:
    lines = [f"Status: {day.status}."]
    if day.start and day.end:
        times = f"{clock.wall(day.start):%H:%M} to {clock.wall(day.end):%H:%M}"
        lines.append(f"{day.shift}, {times}, schedules {day.scheduled} minutes.")
    if day.spans and day.worked is not None:
        present = sum(end - start for start, end in day.spans)
        lines.append(f"Punched in for {present} minutes.")
        if present != day.worked:
            lines.append(f"Break, uncounted early arrival and rounding make {day.worked - present:+}.")
        lines.append(f"Worked {day.worked} minutes, of which {day.overtime} are overtime.")
    lines += [
        f"{what} by {minutes} minutes."
        for what, minutes in (("Late", day.late), ("Left early", day.early))
        if minutes
    ]
    return " ".join(lines + ["The period is closed."] * day.closed)


def exceptions(items: Sequence[Item], subtitle: str = "") -> Table:
    columns = (
        Column("key", "Key", printed=False),
        Column("date", "Date", "date"),
        *PERSON_COLUMNS[:2],
        Column("kind", "Kind"),
        Column("detail", "Detail"),
        Column("acknowledged", "Acknowledged"),
    )
    rows = [
        (
            *(
                item.key,
                item.day,
                item.person_id,
                item.person.name if item.person else "",
                item.kind,
                item.detail,
            ),
            f"{item.acknowledged.author}: {item.acknowledged.reason}" if item.acknowledged else "",
        )
        for item in items
    ]
    return Table("Exceptions", subtitle, columns, rows)


def _summary(day: Day | None) -> str:
    if day is None:
        return "not employed"
    minutes = (
        ("worked", day.worked),
        ("overtime", day.overtime),
        ("late", day.late),
        ("left early", day.early),
    )
    figures = [f"{what} {hours_and_minutes(amount)}" for what, amount in minutes if amount]
    leave = [f"{share:g} {kind} leave" for kind, share in day.leave]
    return ", ".join(filter(None, (day.shift, day.status, *figures, *leave)))


def effect(change: Effect) -> Table:
    """The past days that a change affects, before and after."""
    columns = (
        Column("date", "Date", "date"),
        *PERSON_COLUMNS[:2],
        Column("before", "Before"),
        Column("after", "After"),
    )
    rows = [
        (c.day, c.person.person_id, c.person.name, _summary(c.before), _summary(c.after))
        for c in change.changed
    ]
    earlier = (
        f"Days from {change.first} up to {change.unlisted_before} are affected too, and are too many to list."
    )
    return Table("Days affected", "", columns, rows, earlier if change.unlisted_before else "")
