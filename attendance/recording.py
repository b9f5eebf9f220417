"""Turning what a camera or keypad saw into a punch, once."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from attendance.clock import Clock
from attendance.errors import AttendanceError
from attendance.people import Person, everyone
from attendance.settings import COOL_DOWN_MINUTES
from attendance.site import Site
from storage import people, punches, sightings
from storage.punches import Direction, Punch
from storage.sightings import Sighting as Sighting


@dataclass(frozen=True, slots=True)
class Post:
    """Where punches are made: a camera or a keypad."""

    name: str
    direction: Direction = "unspecified"
    meeting: str | None = None
    """The class meeting whose roll it takes, if any."""


@dataclass(frozen=True, slots=True)
class Receipt:
    """The punch is on disk."""

    person: Person
    punch: Punch
    new: bool
    """False if they were already recorded; ``punch`` is then the earlier one."""


def cool_down(site: Site) -> timedelta:
    return timedelta(minutes=COOL_DOWN_MINUTES.get(site))


def _around(site: Site, at: datetime) -> tuple[datetime, datetime]:
    reach = cool_down(site)
    return min(at - reach + timedelta(seconds=1), at), max(at + reach, at + timedelta(seconds=1))


def punch_of(sighting: Sighting) -> Punch:
    return Punch(
        sighting.at,
        sighting.candidate,
        "face",
        sighting.direction,
        sighting.camera,
        sighting.meeting,
        sighting.engine,
        sighting.score,
    )


def earlier(site: Site, punch: Punch) -> Punch | None:
    """The punch that already says the same."""
    store = site.store
    # One at the very same time counts even if it was voided, so that watching a recording again undoes no correction.
    near = punches.between(store, punch.at, punch.at + timedelta(seconds=1), punch.person, history=True)
    if punch.meeting:
        near += [mark for mark in punches.at_meeting(store, punch.meeting) if mark.person == punch.person]
    else:
        near += punches.between(store, *_around(site, punch.at), punch.person)
    return next(
        (old for old in near if (old.meeting, old.direction) == (punch.meeting, punch.direction)), None
    )


def _sightings_like(site: Site, punch: Punch) -> list[Sighting]:
    near = sightings.between(site.store, *_around(site, punch.at), punch.person)
    return [old for old in near if (old.meeting, old.direction) == (punch.meeting, punch.direction)]


def record(site: Site, punch: Punch) -> Receipt:
    store = site.store
    with store.write():
        person = people.by_uuid(store, punch.person)
        if person is None:
            raise AttendanceError("This person has been deleted, so nothing was recorded.")
        if old := earlier(site, punch):
            return Receipt(person, old, new=False)
        punches.append(store, [punch], site.now())
        # The doubt about them is settled, unless the face may have been their twin's.
        for sighting in _sightings_like(site, punch):
            if sighting.cause != "twin":
                sightings.close(store, sighting.uuid, "dismissed")
    return Receipt(person, punch, new=True)


def queue(site: Site, sighting: Sighting) -> bool:
    """Puts a sighting on the review list, unless accepting it would add nothing. True if it was put there."""
    punch = punch_of(sighting)
    with site.store.write():
        alike = _sightings_like(site, punch)
        if sighting.cause == "twin":
            known = any(abs(old.at - sighting.at) < timedelta(seconds=1) for old in alike)
        else:
            known = bool(alike or earlier(site, punch))
        if known or people.by_uuid(site.store, sighting.candidate) is None:
            return False
        sightings.add(site.store, sighting)
    return True


def arrivals(site: Site) -> list[tuple[Person, datetime]]:
    """Who has been recorded today and when they first were, in local time, the latest first."""
    clock = Clock(site)
    start, end = (clock.midnight(clock.today() + timedelta(days)) for days in (0, 1))
    first: dict[str, datetime] = {}
    for punch in punches.between(site.store, start, end):
        first.setdefault(punch.person, clock.local(punch.at))
    known = {person.uuid: person for person in everyone(site)}
    return [(known[uuid], at) for uuid, at in reversed(first.items()) if uuid in known]
