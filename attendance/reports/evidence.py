"""Tables of punches, of exceptions, and of the days that a change affects."""

from collections.abc import Sequence
from datetime import date, datetime

from attendance.clock import DAY, Clock, check_dates, hours_and_minutes
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.output.table import Code, Column, Table
from attendance.reports.selection import EVERYONE, PERSON_COLUMNS, Who, state_of
from attendance.rules.model import Day
from attendance.site import Right, Site
from attendance.timekeeping.changes import Effect
from attendance.timekeeping.exceptions import Item
from attendance.timekeeping.wording import leave_taken
from resources.language import mark, tr
from storage.tables import punches as stored
from storage.tables.punches import Punch
from storage.tables.school import classes

PUNCH_COLUMNS = (
    Column("time", tr("Time"), "second"),
    Column("direction", tr("Direction")),
    Column("method", tr("Method")),
    Column("state", tr("State")),
    Column("camera", tr("Camera")),
    Column("author", tr("By")),
    Column("reason", tr("Reason")),
    Column("utc", tr("UTC"), printed=False),
    Column("liveness", tr("Liveness"), printed=False),
    Column("score", tr("Score"), "decimal", printed=False),
    Column("punch", tr("Punch"), printed=False),
    Column("corrects", tr("Corrects"), printed=False),
)
# How a punch was made, and its direction, are stored as codes. This lists them for translators.
_CODES = mark("face"), mark("face and PIN"), mark("PIN"), mark("manual"), mark("import"), mark("out")


def punch_cells(punch: Punch, state: str, clock: Clock) -> tuple[object, ...]:
    other_face = tr("Another enrolled person was in view") if punch.liveness == "other face" else ""
    return (
        clock.local(punch.at).replace(tzinfo=None),
        "" if punch.direction == "unspecified" else Code(punch.direction),
        *(Code(punch.method), Code(state), punch.camera, punch.author, punch.reason or other_face),
        punch.at.isoformat().replace("+00:00", "Z"),
        *(punch.liveness, punch.score, punch.uuid, punch.corrects),
    )


def _fate(site: Site, punch: Punch) -> str:
    """What became of a punch that no longer stands."""
    later = None if punch.void else stored.correction_of(site.store, punch.uuid)
    return mark("voids another") if later is None else mark("voided") if later.void else mark("replaced")


def history(site: Site, start: datetime, end: datetime, person: Person) -> list[tuple[Punch, str]]:
    """Returns a person's punches, each with what became of it if it no longer stands."""
    site.require(Right.REPORTS, person=person.uuid)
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
            (
                person.person_id,
                person.name,
                *punch_cells(punch, fate, clock),
                courses.get(punch.meeting or ""),
            )
            for punch, fate in history(site, start, end, person)
        ]
    columns = *PERSON_COLUMNS[:2], *PUNCH_COLUMNS, Column("class", tr("Class"))
    return Table(
        tr("Punches"), who.subtitle(site, first, last), columns, rows, state=state_of(site, first, last)
    )


def exceptions(items: Sequence[Item], subtitle: str = "") -> Table:
    columns = (
        Column("key", tr("Key"), printed=False),
        Column("date", tr("Date"), "date"),
        *PERSON_COLUMNS[:2],
        Column("kind", tr("Kind")),
        Column("detail", tr("Detail")),
        Column("acknowledged", tr("Acknowledged")),
    )
    rows = []
    for item in items:
        name = item.person.name if item.person else ""
        seen = f"{item.acknowledged.author}: {item.acknowledged.reason}" if item.acknowledged else ""
        rows.append((item.key, item.day, item.person_id, name, Code(item.kind), item.detail, seen))
    return Table(tr("Exceptions"), subtitle, columns, rows)


def _summary(day: Day | None) -> str:
    if day is None:
        return tr("not employed")
    minutes = (
        (tr("worked {time}"), day.worked),
        (tr("overtime {time}"), day.overtime),
        (tr("late {time}"), day.late),
        (tr("left early {time}"), day.early),
    )
    figures = [text.format(time=hours_and_minutes(amount)) for text, amount in minutes if amount]
    return ", ".join(
        filter(
            None, (day.shift, "" if day.status == "leave" else tr(day.status), *figures, *leave_taken(day))
        )
    )


def effect(change: Effect) -> Table:
    """The past days that a change affects, before and after."""
    columns = (
        Column("date", tr("Date"), "date"),
        *PERSON_COLUMNS[:2],
        Column("before", tr("Before")),
        Column("after", tr("After")),
    )
    rows = [
        (c.day, c.person.person_id, c.person.name, _summary(c.before), _summary(c.after))
        for c in change.changed
    ]
    note = tr("Days from {first} up to {last} are affected too, and are too many to list.")
    note = note.format(first=change.first, last=change.unlisted_before) if change.unlisted_before else ""
    return Table(tr("Days affected"), "", columns, rows, note)
