"""Reports of classes: the register, and one meeting's roll."""

from collections import Counter, defaultdict
from datetime import date

from attendance import names, settings
from attendance.classes import courses, marks
from attendance.classes.courses import Course
from attendance.classes.meetings import Meeting
from attendance.clock import Clock
from attendance.reports.output.table import CODES, Code, Column, Table
from attendance.reports.selection import EVERYONE, PERSON_COLUMNS, Who
from attendance.rules.marks import percentage
from attendance.site import Right, Site
from attendance.vocabulary import date_words
from resources.language import mark, tr

_STATUSES = "present", "late", "excused", "absent"
LETTERS = {status: CODES[status] for status in _STATUSES} | {mark("unsure"): "?", mark("unmarked"): "–"}
"""The letter for each mark in a register."""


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
    site.require(Right.REPORTS, course=course.uuid)
    level = settings.ATTENDANCE_LEVEL.get(site) if level is None else level
    rolls = [roll for roll in marks.between(site, course, first, last) if roll.counts]
    members = {person.uuid: person for person, _ in courses.memberships(site, course, first, last)}
    listed = members | {one.person.uuid: one.person for roll in rolls for one in roll.visitors}
    cells: defaultdict[str, list[str | None]] = defaultdict(lambda: [None] * len(rolls))
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for index, roll in enumerate(rolls):
        for one in roll.members:
            cells[one.person.uuid][index] = LETTERS[one.status]
            counts[one.person.uuid][one.status] += 1
        for one in roll.visitors:
            cells[one.person.uuid][index] = "v"
    # Everyone listed is in the class, whoever's team they are in.
    chosen = (
        listed.keys() if who == EVERYONE else {one.uuid for one in who.people(site.unchecked(), first, last)}
    )
    rows = []
    for person in sorted(listed.values(), key=lambda one: (names.by_surname(one.name), one.person_id)):
        uuid = person.uuid
        percent = percentage(counts[uuid])
        below = percent is not None and percent < level
        standing = mark("visitor") if uuid not in members else mark("below") if below else None
        if uuid in chosen and (standing == "below" or not only_below):
            totals = (counts[uuid][status] if uuid in members else None for status in _STATUSES)
            rows.append((person.person_id, person.name, *cells[uuid], *totals, percent, standing))
    starts = [Clock(site).local(roll.meeting.starts_at) for roll in rolls]
    columns = (
        *PERSON_COLUMNS[:2],
        *(
            Column(
                f"{at:%Y-%m-%d %H:%M}",
                f"{at:%d} {date_words.month(at)[:3]} {at:%H:%M}",
                "status",
                on_end=True,
            )
            for at in starts
        ),
        *(Column(status, tr(status).capitalize(), "count", on_end=True) for status in _STATUSES),
        Column("percentage", "%", "percent"),
        Column("standing", tr("Standing"), "status"),
    )
    legend = ", ".join(f"{letter} {tr(status)}" for status, letter in LETTERS.items())
    note = tr("{legend}, v visitor. Below means under {level}%. Excused, unsure and unmarked do not count.")
    title, subtitle = tr("Register: {name}").format(name=course.name), who.subtitle(site, first, last)
    note = note.format(legend=legend, level=level)
    return Table(title, subtitle, columns, rows, note, signed=True, totalled=True)


def roll_call(site: Site, meeting: Meeting) -> Table:
    """One meeting's marks, with visitors last."""
    site.require(Right.REPORTS, course=meeting.course)
    clock, roll = Clock(site), marks.roll(site, meeting)
    rows = []
    for one, status in [*((m, m.status) for m in roll.members), *((m, "visitor") for m in roll.visitors)]:
        at = one.at and clock.local(one.at).replace(tzinfo=None)
        rows.append((one.person.person_id, one.person.name, status, Code(one.source), at, one.note))
    columns = (
        *PERSON_COLUMNS[:2],
        Column("status", tr("Status"), "status"),
        Column("marked_by", tr("Marked by")),
        Column("time", tr("Time"), "time"),
        Column("note", tr("Note")),
    )
    subtitle = f"{EVERYONE.subtitle(site, meeting.day, meeting.day)} · {clock.local(meeting.starts_at):%H:%M}"
    note = "" if roll.taken else tr("Roll call was not taken.")
    note = tr("This meeting was cancelled.") if roll.meeting.cancelled else note
    title = tr("Roll call: {name}").format(name=courses.get(site, meeting.course).name)
    return Table(title, subtitle, columns, rows, note, signed=True)
