"""Leave by type, in whole or half days."""

from dataclasses import replace
from datetime import date

from attendance import edits, names, settings
from attendance.clock import DAY, check_dates
from attendance.errors import AttendanceError
from attendance.site import Right, Site
from attendance.timekeeping import changes
from attendance.vocabulary.leave_words import SCHOOL_KINDS, USUAL_KINDS
from resources.language import mark, tr
from storage.tables.hours import leave_types, schedules
from storage.tables.hours.schedules import LEAVE
from storage.tables.hours.schedules import Half as Half
from storage.tables.hours.schedules import Leave as Leave
from storage.tables.people import Person


def kinds(site: Site) -> list[str]:
    """Returns the types of leave to offer in a list. Any other can be typed."""
    site.require(Right.ATTENDANCE)
    named, set_up = leave_types.lookup(site.store), leave_types.LEAVE_TYPES.find(site.store)
    usual = SCHOOL_KINDS if settings.KIND.get(site) == "school" else USUAL_KINDS
    known = *usual, *schedules.leave_kinds(site.store), *(kind.name for kind in set_up)
    return sorted({named(name).name for name in known})


def checked_kind(text: str) -> str:
    """Returns the name of a type of leave as it is stored, or raises."""
    return names.checked(text, tr("Give the type of leave, of at most {most} characters.")).lower()


def between(site: Site, first: date, last: date, person: Person | None = None) -> list[Leave]:
    site.require(Right.ATTENDANCE, person=person.uuid if person else None)
    found = schedules.leave_between(site.store, first, last)
    found = site.within_reach(Right.ATTENDANCE, found, lambda leave: leave.person)
    return [leave for leave in found if person is None or leave.person == person.uuid]


def save(site: Site, leave: Leave, *, preview: bool = False) -> changes.Effect:
    """Adds the leave, or saves the fields that were edited."""
    site.require(Right.CORRECT, person=leave.person)
    with site.store.write(preview=preview):
        old = LEAVE.one(site.store, uuid=leave.uuid)
        return _save(site, edits.merged(leave, old), old, preview)


def _save(site: Site, leave: Leave, old: Leave | None, preview: bool) -> changes.Effect:
    check_dates(leave.first, leave.last)
    if not 0 <= (leave.minutes or 0) <= 24 * 60:
        raise AttendanceError(tr("A day of leave can be worth from 0 to 24 hours."))
    kind = leave_types.lookup(site.store)(checked_kind(leave.kind))
    leave = replace(leave, kind=kind.name, note=names.tidy(leave.note))
    old = old or leave
    site.require(Right.CORRECT, person=old.person)

    def write() -> None:
        for other in LEAVE.find(site.store, person=leave.person):
            overlaps = other.uuid != leave.uuid and other.first <= leave.last and leave.first <= other.last
            if overlaps and {other.half, leave.half} != {"first", "second"}:
                raise AttendanceError(
                    tr("They have {kind} leave from {first} to {last}.").format(
                        kind=other.kind, first=other.first, last=other.last
                    ),
                    tr("Remove it first."),
                )
        LEAVE.save(site.store, [leave])

    first, last = min(old.first, leave.first), max(old.last, leave.last)
    if old.last != leave.last and replace(old, last=leave.last, note=leave.note) == leave:
        # Lengthening leave that began in a closed period changes nothing there.
        first = min(old.last, leave.last) + DAY
    code = {"first": mark("first half"), "second": mark("second half"), None: mark("whole days")}[leave.half]
    return changes.make(
        site, mark("record leave"), write, first, last, {leave.person}, preview, personal=True, code=code
    )


def remove(site: Site, person: Person, first: date, last: date, *, preview: bool = False) -> changes.Effect:
    """Takes these dates out of the person's leave, and keeps the rest of it."""
    site.require(Right.CORRECT, person=person.uuid)

    def write() -> None:
        found = between(site, first, last, person)
        if not found:
            raise AttendanceError(tr("{name} has no leave then.").format(name=person.name))
        for old in found:
            LEAVE.delete(site.store, uuid=old.uuid)
            rest = (old.first, first - DAY), (last + DAY, old.last)
            LEAVE.save(
                site.store,
                [
                    Leave(old.person, old.kind, a, b, old.half, old.note, minutes=old.minutes)
                    for a, b in rest
                    if a <= b
                ],
            )

    return changes.make(site, mark("remove leave"), write, first, last, {person.uuid}, preview, personal=True)
