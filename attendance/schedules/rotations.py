"""Listing, adding, editing and removing rotations."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from attendance import names
from attendance.clock import Clock, check_dates
from attendance.errors import AttendanceError
from attendance.schedules import shifts, versions
from attendance.site import Site
from attendance.timekeeping.changes import Effect
from storage.tables.schedules import ASSIGNMENTS, ROTATIONS
from storage.tables.schedules import Rotation as Rotation

LONGEST = 366
OFF = "off"


def listing(site: Site, day: date | None = None) -> list[Rotation]:
    """Each rotation as it is on a date, today unless given."""
    return versions.current(site, ROTATIONS, day)


def require(site: Site, name: str, day: date | None = None) -> Rotation:
    return names.require(listing(site, day), name, "rotation")


def steps_from(site: Site, words: Iterable[str]) -> tuple[str | None, ...]:
    """From names of shifts, and "off"."""
    known = shifts.listing(site)
    return tuple(None if w.strip().lower() == OFF else names.require(known, w, "shift").uuid for w in words)


def step_names(site: Site, rotation: Rotation) -> list[str]:
    known = {shift.uuid: shift.name for shift in shifts.listing(site)}
    return [known[step] if step else OFF for step in rotation.steps]


def _checked(site: Site, rotation: Rotation) -> Rotation:
    check_dates(rotation.anchor)
    used = set(rotation.steps) - {None}
    if not used or len(rotation.steps) > LONGEST or used - {shift.uuid for shift in shifts.listing(site)}:
        raise AttendanceError(f"A rotation needs at least one shift, and can be up to {LONGEST} days long.")
    crews = tuple((names.checked(name, "each crew a name"), offset) for name, offset in rotation.crews)
    if len({name.casefold() for name, _ in crews}) < len(crews):
        raise AttendanceError("Give each crew a name of its own.")
    return replace(rotation, steps=tuple(rotation.steps), crews=crews)


def add(site: Site, rotation: Rotation) -> Rotation:
    return versions.add(site, ROTATIONS, _checked(site, rotation))


def edit(site: Site, rotation: Rotation, since: date | None = None, *, preview: bool = False) -> Effect:
    """Saves the fields that were edited in ``rotation``, from ``since`` (today unless given)."""
    since = since or Clock(site).today()
    with site.store.write():
        edited = [_checked(site, version) for version in versions.edited(site, ROTATIONS, rotation, since)]
        for assignment in ASSIGNMENTS.find(site.store, schedule=rotation.uuid):
            if (
                assignment.crew
                and (assignment.last or since) >= since
                and assignment.crew not in dict(edited[0].crews)
            ):
                raise AttendanceError(
                    f"People are assigned to the crew {assignment.crew}, so it has to stay."
                )
        return versions.store(site, ROTATIONS, edited, preview)


def remove(site: Site, rotation: Rotation) -> None:
    versions.remove(site, ROTATIONS, rotation)
