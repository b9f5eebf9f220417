"""Leave by type, in whole or half days."""

from dataclasses import replace
from datetime import date

from attendance import edits, names
from attendance.clock import DAY, check_dates
from attendance.errors import AttendanceError
from attendance.site import Site
from attendance.timekeeping import changes
from storage.tables import schedules
from storage.tables.people import Person
from storage.tables.schedules import LEAVE
from storage.tables.schedules import Half as Half
from storage.tables.schedules import Leave as Leave

USUAL_KINDS = "annual", "sick", "unpaid"


def kinds(site: Site) -> list[str]:
    """To offer in a list. Any other can be typed."""
    return sorted({*USUAL_KINDS, *schedules.leave_kinds(site.store)})


def between(site: Site, first: date, last: date, person: Person | None = None) -> list[Leave]:
    found = schedules.leave_between(site.store, first, last)
    return [leave for leave in found if person is None or leave.person == person.uuid]


def save(site: Site, leave: Leave, *, preview: bool = False) -> changes.Effect:
    """Adds the leave, or saves the fields that were edited."""
    with site.store.write():
        old = LEAVE.one(site.store, uuid=leave.uuid)
        return _save(site, edits.merged(leave, old, "That leave"), old, preview)


def _save(site: Site, leave: Leave, old: Leave | None, preview: bool) -> changes.Effect:
    check_dates(leave.first, leave.last)
    leave = replace(
        leave, kind=names.checked(leave.kind, "the type of leave").lower(), note=names.tidy(leave.note)
    )
    old = old or leave

    def write() -> None:
        for other in LEAVE.find(site.store, person=leave.person):
            overlaps = other.uuid != leave.uuid and other.first <= leave.last and leave.first <= other.last
            if overlaps and {other.half, leave.half} != {"first", "second"}:
                raise AttendanceError(
                    f"They have {other.kind} leave from {other.first} to {other.last}. Remove it first."
                )
        LEAVE.save(site.store, [leave])

    first, last = min(old.first, leave.first), max(old.last, leave.last)
    if (old.kind, old.half, old.first) == (leave.kind, leave.half, leave.first) and old.last != leave.last:
        # Lengthening leave that began in a closed period changes nothing there.
        first = min(old.last, leave.last) + DAY
    detail = f"{leave.half} half" if leave.half else "whole days"
    return changes.make(
        site, "record leave", detail, write, first, last, {leave.person}, preview, personal=True
    )


def remove(site: Site, person: Person, first: date, last: date, *, preview: bool = False) -> changes.Effect:
    """Takes these dates out of the person's leave, and keeps the rest of it."""

    def write() -> None:
        found = between(site, first, last, person)
        if not found:
            raise AttendanceError(f"{person.name} has no leave then.")
        for old in found:
            LEAVE.delete(site.store, uuid=old.uuid)
            rest = (old.first, first - DAY), (last + DAY, old.last)
            LEAVE.save(
                site.store, [Leave(old.person, old.kind, a, b, old.half, old.note) for a, b in rest if a <= b]
            )

    return changes.make(
        site, "remove leave", "any type", write, first, last, {person.uuid}, preview, personal=True
    )
