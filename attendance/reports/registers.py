"""Reports of classes: the register, and one meeting's roll."""

from collections import Counter, defaultdict
from datetime import date

from attendance import settings
from attendance.classes import courses, marks
from attendance.classes.courses import Course
from attendance.classes.meetings import Meeting
from attendance.clock import Clock
from attendance.reports.selection import EVERYONE, PERSON_COLUMNS, Who
from attendance.reports.table import CODES, Column, Table
from attendance.rules.marks import percentage
from attendance.site import Site

_STATUSES = "present", "late", "excused", "absent"


def register(
    site: Site,
    course: Course,
    first: date,
    last: date,
    who: Who = EVERYONE,
    *,
    level: int | None = None,
    only_below: bool = False,
) -> Table:
    """A row for each member and visitor, and a column for each meeting that counts."""
    level = settings.ATTENDANCE_LEVEL.get(site) if level is None else level
    rolls = [roll for roll in marks.between(site, course, first, last) if roll.counts]
    members = {person.uuid: person for person, _ in courses.memberships(site, course, first, last)}
    listed = members | {mark.person.uuid: mark.person for roll in rolls for mark in roll.visitors}
    cells: defaultdict[str, list[str | None]] = defaultdict(lambda: [None] * len(rolls))
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for index, roll in enumerate(rolls):
        for mark in roll.members:
            cells[mark.person.uuid][index] = CODES[mark.status]
            counts[mark.person.uuid][mark.status] += 1
        for mark in roll.visitors:
            cells[mark.person.uuid][index] = "v"
    chosen = listed.keys() if who == EVERYONE else {person.uuid for person in who.people(site, first, last)}
    rows = []
    for uuid, person in listed.items():
        percent = percentage(counts[uuid])
        standing = (
            "visitor" if uuid not in members else "below" if percent is not None and percent < level else None
        )
        if uuid in chosen and (standing == "below" or not only_below):
            totals = (counts[uuid][status] if uuid in members else None for status in _STATUSES)
            rows.append((person.person_id, person.name, *cells[uuid], *totals, percent, standing))
    starts = [Clock(site).local(roll.meeting.starts_at) for roll in rolls]
    columns = (
        *PERSON_COLUMNS[:2],
        *(Column(f"{at:%Y-%m-%d %H:%M}", f"{at:%d %b %H:%M}", "status") for at in starts),
        *(Column(status, status.capitalize(), "count") for status in _STATUSES),
        Column("percentage", "%", "percent"),
        Column("standing", "Standing", "status"),
    )
    legend = ", ".join(f"{CODES[status]} {status}" for status in _STATUSES)
    note = f"{legend}, v visitor. Below means under {level}%. Excused meetings do not count."
    return Table(
        f"Register: {course.name}", who.subtitle(site, first, last), columns, rows, note, signed=True
    )


def roll_call(site: Site, meeting: Meeting) -> Table:
    """One meeting's marks, with visitors last."""
    clock, roll = Clock(site), marks.roll(site, meeting)
    rows = [
        (
            m.person.person_id,
            m.person.name,
            status,
            m.source,
            m.at and clock.local(m.at).replace(tzinfo=None),
            m.note,
        )
        for m, status in [*((m, m.status) for m in roll.members), *((m, "visitor") for m in roll.visitors)]
    ]
    columns = (
        *PERSON_COLUMNS[:2],
        Column("status", "Status", "status"),
        Column("marked_by", "Marked by"),
        Column("time", "Time", "time"),
        Column("note", "Note"),
    )
    subtitle = f"{EVERYONE.subtitle(site, meeting.day, meeting.day)} · {clock.local(meeting.starts_at):%H:%M}"
    note = (
        "This meeting was cancelled."
        if roll.meeting.cancelled
        else ""
        if roll.taken
        else "Roll call was not taken."
    )
    return Table(
        f"Roll call: {courses.get(site, meeting.course).name}", subtitle, columns, rows, note, signed=True
    )
