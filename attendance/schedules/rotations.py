"""Listing, adding, editing and removing rotations."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from attendance import names
from attendance.clock import Clock, check_dates
from attendance.errors import AttendanceError
from attendance.schedules import shifts, versions
from attendance.site import Right, Site
from attendance.timekeeping.changes import Effect
from resources.language import tr
from storage.tables.hours.schedules import ASSIGNMENTS, ROTATIONS
from storage.tables.hours.schedules import Rotation as Rotation

LONGEST = 366
OFF = "off"


def listing(site: Site, day: date | None = None) -> list[Rotation]:
    """Each rotation as it is on a date, today unless given."""
    return versions.current(site, ROTATIONS, day)


def require(site: Site, name: str, day: date | None = None) -> Rotation:
    return names.require(listing(site, day), name, tr("There is no rotation named {name}."))


def steps_from(site: Site, words: Iterable[str]) -> tuple[str | None, ...]:
    """Returns a rotation's steps for a list of shift names and "off"."""
    return tuple(None if word.strip().lower() == OFF else shifts.require(site, word).uuid for word in words)


def step_names(site: Site, rotation: Rotation) -> list[str]:
    known = {shift.uuid: shift.name for shift in shifts.listing(site)}
    return [known[step] if step else OFF for step in rotation.steps]


def _checked(site: Site, rotation: Rotation) -> Rotation:
    check_dates(rotation.anchor)
    used = set(rotation.steps) - {None}
    if not used or len(rotation.steps) > LONGEST or used - {shift.uuid for shift in shifts.listing(site)}:
        cause = tr("A rotation needs at least one shift, and can be up to {most} days long.")
        raise AttendanceError(cause.format(most=LONGEST))
    request = tr("Give each crew a name, of at most {most} characters.")
    crews = tuple((names.checked(name, request), offset) for name, offset in rotation.crews)
    if len({name.casefold() for name, _ in crews}) < len(crews):
        raise AttendanceError(tr("Give each crew a name of its own."))
    return replace(rotation, steps=tuple(rotation.steps), crews=crews)


def add(site: Site, rotation: Rotation) -> Rotation:
    site.require(Right.SCHEDULES)
    return versions.add(site, ROTATIONS, _checked(site, rotation))


def edit(site: Site, rotation: Rotation, since: date | None = None, *, preview: bool = False) -> Effect:
    """Saves the fields that were edited in ``rotation``, from ``since`` (today unless given)."""
    site.require(Right.SCHEDULES)
    since = since or Clock(site).today()
    with site.store.write(preview=preview):
        edited = [_checked(site, version) for version in versions.edited(site, ROTATIONS, rotation, since)]
        for assignment in ASSIGNMENTS.find(site.store, schedule=rotation.uuid):
            crew = assignment.crew
            if crew and (assignment.last or since) >= since and crew not in dict(edited[0].crews):
                cause = tr("People are assigned to the crew {crew}, so it has to stay.")
                raise AttendanceError(cause.format(crew=crew))
        return versions.store(site, ROTATIONS, edited, preview)


def remove(site: Site, rotation: Rotation) -> None:
    versions.remove(site, ROTATIONS, rotation)
