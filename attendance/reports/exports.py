"""Tables in the layouts that other systems import."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any

from attendance.classes import marks
from attendance.classes.courses import Course
from attendance.classes.meetings import Meeting
from attendance.clock import DAY, Clock
from attendance.errors import AttendanceError
from attendance.names import some_of
from attendance.people import roster
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.explanation import ways
from attendance.reports.output.saving import save
from attendance.reports.output.table import CODES, Column, Kind, Table
from attendance.reports.selection import EVERYONE, Who, state_of
from attendance.site import Right, Site
from resources.language import tr, trn
from storage.tables import punches


def _columns(*named: tuple[str, Kind]) -> tuple[Column, ...]:
    return tuple(Column(name, name, kind) for name, kind in named)


def payroll_numbers(people: Iterable[Person], everyone: Iterable[Person]) -> dict[str, str]:
    """Returns what another system calls each person, by UUID: their payroll number, or else their ID.

    Raises if that could be taken for someone else.
    """
    numbers = {person.uuid: person.payroll_number or person.person_id for person in people}
    taken = {person.uuid: person.payroll_number for person in everyone if person.payroll_number} | numbers
    holders = Counter(number.casefold() for number in taken.values())
    for number in numbers.values():
        if holders[number.casefold()] > 1:
            cause = tr("{number} would stand for two people, so one could be paid the other's hours.")
            raise AttendanceError(cause.format(number=number), tr("Give each a payroll number of their own."))
    return numbers


def without_numbers(people: Iterable[Person]) -> str:
    """Says who is written under their ID, for want of a payroll number. Empty if no one is."""
    lacking = [person.name for person in people if not person.payroll_number]
    text = trn(
        "{count:,} person has no payroll number, so their ID is written: {names}.",
        "{count:,} people have no payroll number, so their IDs are written: {names}.",
        len(lacking),
        names=some_of(lacking, 5),
    )
    return text if lacking else ""


def _numbered(site: Site, people: dict[str, Person], rows: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Puts each person's payroll number, or else ID, in place of the UUID that starts their rows."""
    numbers = payroll_numbers(people.values(), roster.everyone(site.unchecked()))
    return [(numbers[uuid], *rest) for uuid, *rest in rows]


def frappe(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """Employee Checkin rows for Frappe HRMS: only the ins and outs that make the hours."""
    clock = Clock(site)
    start, end = clock.midnight(first - DAY), clock.midnight(last + 3 * DAY)
    rows, people, unresolved, has_gaps = [], {}, 0, False
    for person, found in chain.from_iterable(who.days(site, first, last, progress)):
        cameras = {punch.uuid: punch.camera for punch in punches.between(site.store, start, end, person.uuid)}
        for day in found:
            way = ways(day)
            stamps = [stamp for stamp in day.counted if stamp.uuid in way]
            if day.worked is None:
                # Given any pair, Frappe would pay part of a day that has no hours here.
                stamps = stamps[:1] if day.first_in is not None else stamps[-1:]
                unresolved += 1
            has_gaps |= len(stamps) > 2
            if stamps:
                people[person.uuid] = person
            rows += [
                (person.uuid, clock.wall(stamp.minute), way[stamp.uuid].upper(), cameras.get(stamp.uuid))
                for stamp in stamps
            ]
    columns = _columns(
        ("Employee", "text"), ("Time", "second"), ("Log Type", "text"), ("Location / Device ID", "text")
    )
    gaps = tr("Have Frappe count every valid check-in and check-out, or it pays the time between stints.")
    notes = [
        tr("Days that lack a punch ({count}) give only their first in or last out.") if unresolved else "",
        gaps if has_gaps else "",
    ]
    note = " ".join(filter(None, notes)).format(count=unresolved)
    if lacking := without_numbers(people.values()):
        link = tr("Frappe finds people by its own ID, such as HR-EMP-00001: make that their payroll number.")
        note = f"{link} {lacking} {note}".strip()
    return Table(
        "Frappe HRMS",
        who.subtitle(site, first, last),
        columns,
        _numbered(site, people, rows),
        note,
        state=state_of(site, first, last),
        for_import=True,
        byte_order_mark=False,
    )


def odoo(
    site: Site,
    first: date,
    last: date,
    who: Who = EVERYONE,
    progress: Progress = silent,
    *,
    by_id: bool = False,
) -> Table:
    """Attendances for Odoo, which finds employees by name. With ``by_id`` it finds them by External ID.

    That is their payroll number, or else their ID. It is never Odoo's Database ID: there, an ID that was not meant
    for Odoo would match some other employee, with no error.
    """
    clock = Clock(site)
    namesakes = Counter(person.name.casefold() for person in roster.everyone(site.unchecked()))
    rows, people, unresolved, shared = [], {}, 0, set()
    for person, found in chain.from_iterable(who.days(site, first, last, progress)):
        unresolved += sum(day.worked is None for day in found)
        spans = [span for day in found if day.worked is not None for span in day.spans]
        employee = person.uuid if by_id else person.name
        if spans:
            people[person.uuid] = person
        if spans and not by_id and namesakes[person.name.casefold()] > 1:
            # Odoo would give both people's hours to the first with that name. This way it asks.
            employee = f"{person.name} ({person.person_id})"
            shared.add(person.name)
        rows += [(employee, clock.wall(start), clock.wall(end)) for start, end in spans]
    notes = [
        tr("Import it as an Odoo user whose time zone is {zone}."),
        tr("Days that lack a punch ({count}) are left out.") if unresolved else "",
        tr("People who share a name have their ID after it: {names}.") if shared else "",
        tr("Each payroll number, or else ID, must be that employee's External ID in Odoo.") if by_id else "",
    ]
    facts = {"zone": clock.zone(last).key, "count": unresolved, "names": ", ".join(sorted(shared))}
    note = " ".join(filter(None, notes)).format(**facts)
    heading = "Employee/External ID" if by_id else "Employee"
    columns = _columns((heading, "text"), ("Check In", "second"), ("Check Out", "second"))
    return Table(
        "Odoo",
        who.subtitle(site, first, last),
        columns,
        _numbered(site, people, rows) if by_id else rows,
        note,
        state=state_of(site, first, last),
        for_import=True,
    )


def moodle(site: Site, meeting: Meeting) -> Table:
    """One meeting for Moodle's attendance activity, absentees included. Unsure and unmarked people are left out."""
    site.require(Right.REPORTS, course=meeting.course)
    roll = marks.roll(site, meeting)
    if not roll.counts:
        raise AttendanceError(tr("That meeting was cancelled or never taken, so it has no marks to export."))
    rows = [(mark.person.person_id, CODES[mark.status]) for mark in roll.members if mark.status in CODES]
    columns = _columns(("idnumber", "text"), ("status", "status"))
    return Table("Moodle", str(meeting.day), columns, rows, for_import=True)


def save_moodle(
    site: Site, course: Course, first: date, last: date, folder: Path, progress: Progress = silent
) -> list[Path]:
    """Writes a file for each meeting that counts, and returns their paths."""
    site.require(Right.REPORTS, course=course.uuid)
    taken = [roll.meeting for roll in marks.between(site, course, first, last) if roll.counts]
    if not taken:
        cause = tr("{name} has no meeting that was taken from {first} to {last}.")
        raise AttendanceError(cause.format(name=course.name, first=first, last=last))
    folder.mkdir(parents=True, exist_ok=True)
    clock, stem = Clock(site), re.sub(r"\W+", "-", course.name).strip("-")[:50] or "class"
    paths = [folder / f"{stem}-{clock.local(meeting.starts_at):%Y-%m-%d-%H%M}.csv" for meeting in taken]
    for done, (meeting, path) in enumerate(zip(taken, paths, strict=True)):
        progress(done, len(taken))
        save(moodle(site, meeting), path)
    return paths
