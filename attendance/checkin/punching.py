"""Stores what a camera or keypad saw as a punch or a sighting, unless it only repeats an earlier one."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from attendance.classes.doors import door
from attendance.clock import Clock
from attendance.errors import AttendanceError
from attendance.people.roster import Person, everyone
from attendance.settings import COOL_DOWN_MINUTES
from attendance.site import Right, Site
from resources.language import tr
from storage import values
from storage.backlog import Entry, Heartbeat, MeetingAttended, SightingClosed
from storage.sharing import sync_state
from storage.tables import people, punches, sightings
from storage.tables.punches import Direction as Direction
from storage.tables.punches import Punch
from storage.tables.sightings import Sighting as Sighting
from storage.tables.uptime import Source

# A name in a group photo, or a PIN that someone else may have typed, must not stand in for the person's own check-in.
_MAY_BE_TAKEN_BACK = "photo", "other face"
_SAME_VISIT = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Post:
    """Where punches are made: a camera or a keypad."""

    name: str
    direction: Direction = "unspecified"
    meeting: str | None = None
    """The class meeting whose roll it takes, if any."""
    room: str = ""
    """The room at whose door it is, if any. ``place`` then finds each person's meeting."""

    def sighting(self, at: datetime, candidate: str, engine: str, score: float) -> Sighting:
        """Returns an unsure sighting of a face at this post, timed to the second."""
        at = at.replace(microsecond=0)
        where = self.name, self.direction, self.meeting
        return Sighting(at, candidate, *where, engine, score, "unsure", room=self.room)


@dataclass(frozen=True, slots=True)
class Receipt:
    """The result of recording someone. Its punch is in the database, or waits in the backlog."""

    person: Person
    punch: Punch
    new: bool
    """False if they were already recorded; ``punch`` is then the earlier one."""
    repeat: Punch | None = field(default=None, compare=False)
    """The punch that was not stored, because they were already recorded."""

    @property
    def is_proven(self) -> bool:
        """Whether they passed every check just now. A face that is already recorded is not asked to turn."""
        return self.new or bool(self.repeat and self.repeat.method != "face")

    @property
    def takes_direction(self) -> bool:
        """Whether the person may say that the punch is an in or an out.

        A punch that has a direction keeps it. Of passing punches, only the day's first and last count.
        """
        _, direction, _, origin = punches.for_hours_of(self.punch)
        return (
            direction == "unspecified" and origin != "passing" and not (self.punch.meeting or self.punch.room)
        )


def cool_down(site: Site) -> timedelta:
    return timedelta(minutes=COOL_DOWN_MINUTES.get(site))


def _cool_down_span(site: Site, at: datetime) -> tuple[datetime, datetime]:
    """Returns the times within the cool-down of one. It goes by whole minutes, as the rules for hours do."""
    reach, minute = cool_down(site), at.replace(second=0, microsecond=0)
    return (
        (minute - reach, minute + reach + timedelta(minutes=1)) if reach else (at, at + timedelta(seconds=1))
    )


def punch_of(seen: Sighting) -> Punch:
    """Returns the punch that a sighting would become. Does not store it."""
    where = seen.direction, seen.camera, seen.meeting
    return Punch(seen.at, seen.candidate, "face", *where, seen.engine, seen.score, room=seen.room)


def place(site: Site, punch: Punch) -> tuple[Punch, list[Entry]]:
    """Gives a punch at a room's door the meeting that its person is arriving for, if any.

    Also returns what must be stored with it, since the meeting may be only in the timetable so far.
    """
    site.require(Right.RECORD)
    if not punch.room or (punch.direction == "out" and not punch.meeting):
        return punch, []
    meeting = door.meeting_for(site, punch.person, punch.room, punch.at, punch.meeting)
    if meeting and meeting.uuid != punch.meeting:
        return replace(punch, meeting=meeting.uuid), [MeetingAttended.of(meeting)]
    # A roll call's punch has no room, since its lateness counts from the opening and not from the start.
    return replace(punch, room="") if punch.meeting else punch, []


def waiting_punches(site: Site, person: str) -> list[Punch]:
    """Returns a person's punches that are still in the backlog."""
    site.require(Right.RECORD)
    return [punch for punch in site.backlog.waiting(Punch) if punch.person == person]


def repeated_punch(site: Site, punch: Punch) -> Punch | None:
    """Returns the stored punch that this one would only repeat, if there is one."""
    return _repeated(site, place(site, punch)[0])


def _repeated(site: Site, punch: Punch) -> Punch | None:
    store, (start, end) = site.store, _cool_down_span(site, punch.at)
    # The backlog is read first, so that a punch on its way from there to the database is not missed.
    near = [old for old in waiting_punches(site, punch.person) if punch.meeting or start <= old.at < end]
    # One at the very same time counts even if it was voided, so that watching a recording again undoes no correction.
    near += punches.between(store, punch.at, punch.at + timedelta(seconds=1), punch.person, history=True)
    if punch.meeting:
        near += [mark for mark in punches.at_meeting(store, punch.meeting) if mark.person == punch.person]
    else:
        near += punches.between(store, start, end, punch.person)
    near = [old for old in near if old.liveness not in _MAY_BE_TAKEN_BACK or old.liveness == punch.liveness]
    if punch.meeting:
        return next((old for old in near if old.meeting == punch.meeting), None)
    near = [old for old in near if (old.meeting, old.room) == (None, punch.room)]
    # Someone who came, left and came again within the cool-down has not repeated anything.
    opposite = [old.at for old in near if {old.direction, punch.direction} == {"in", "out"}]
    same = (old for old in near if old.direction == punch.direction)
    return next((old for old in same if not any(old.at < at < punch.at for at in opposite)), None)


def _sightings_like(site: Site, punch: Punch) -> list[Sighting]:
    start, end = _cool_down_span(site, punch.at)
    near = [old for old in site.backlog.waiting(Sighting) if start <= old.at < end]
    near += sightings.between(site.store, start, end, punch.person)
    same = punch.person, punch.meeting, punch.direction, punch.room
    return [old for old in near if (old.candidate, old.meeting, old.direction, old.room) == same]


def record(site: Site, punch: Punch, answered: Sighting | None = None, *, stated: bool = False) -> Receipt:
    """Stores a punch, unless an earlier one says the same. ``answered`` is a sighting that a PIN has confirmed.

    ``stated`` means that the person chose the punch's direction, against what the kiosk had told them.
    """
    site.require(Right.RECORD)
    with site.backlog.writing() as entries:
        person = people.by_uuid(site.store, punch.person)
        if person is None:
            raise AttendanceError(tr("This person has been deleted, so nothing was recorded."))
        if answered:
            entries.append(SightingClosed(punch.at, answered.uuid, "accepted"))
        punch, needed = place(site, punch)
        if old := _repeated(site, punch):
            return Receipt(person, old, new=False, repeat=punch)
        entries += [*needed, *(_keeping_earlier(site, punch) if stated else ()), punch]
        # The doubt about them is settled, unless the face may have been their twin's.
        entries += [
            SightingClosed(punch.at, sighting.uuid, "dismissed")
            for sighting in _sightings_like(site, punch)
            if sighting.cause != "twin"
        ]
    return Receipt(person, punch, new=True)


def _keeping_earlier(site: Site, stated: Punch) -> list[Punch]:
    """Returns an extra punch that fixes the direction of an earlier one, if a stated direction would reverse it.

    The rules give a repeat's direction to the punch that it repeats. But someone who comes back to say that they are
    leaving had arrived the first time.
    """
    earlier = _repeated(site, replace(stated, direction="unspecified"))
    if earlier is None or stated.at - earlier.at < _SAME_VISIT:
        return []
    kept = replace(stated, at=earlier.at, direction=_opposite(stated.direction), uuid=values.new_uuid())
    return [] if _repeated(site, kept) else [kept]


def _opposite(direction: Direction) -> Direction:
    return "out" if direction == "in" else "in"


def state_direction(site: Site, receipt: Receipt, direction: Direction) -> Receipt:
    """Stores that someone who has just been recorded is arriving, or leaving.

    A door may not correct a punch. It adds one with the same time, and the rules take the two as one.
    """
    site.require(Right.RECORD)
    if not (receipt.is_proven and receipt.takes_direction):
        raise AttendanceError(tr("This punch cannot be changed here."), tr("Tell the administrator."))
    stated = replace(receipt.repeat or receipt.punch, direction=direction, uuid=values.new_uuid())
    at = receipt.punch.at.replace(microsecond=0)
    if stated.at - at >= _SAME_VISIT:
        at = stated.at
    elif repeated_punch(site, replace(stated, at=at, direction=_opposite(direction))):
        # They have said the opposite already, so this has to come after it.
        at = max(site.now(), at + timedelta(seconds=1))
    return record(site, replace(stated, at=at), stated=True)


def queue(site: Site, sighting: Sighting) -> bool:
    """Puts a sighting on the review list, unless accepting it would add nothing. True if it was put there."""
    punch, needed = place(site, punch_of(sighting))
    with site.backlog.writing() as entries:
        alike = _sightings_like(site, punch)
        if sighting.cause == "twin":
            known = any(abs(old.at - sighting.at) < timedelta(seconds=1) for old in alike)
        else:
            known = bool(alike or _repeated(site, punch))
        if known or people.by_uuid(site.store, sighting.candidate) is None:
            return False
        entries += [*needed, replace(sighting, meeting=punch.meeting, room=punch.room)]
    return True


def beat(site: Site, post: Post, at: datetime, source: Source) -> None:
    """Records that a post was working at a time. One that takes only a roll call is no door, and is left out."""
    site.require(Right.RECORD)
    # A station that has been out of touch for long recognises no faces.
    is_blind = source != "keypad" and sync_state.is_out_of_touch(site.store, site.now())
    if (post.room or not post.meeting) and not is_blind:
        site.backlog.add(Heartbeat(at, post.name, post.room, source, post.direction == "out"))


def arrivals(site: Site) -> list[tuple[Person, datetime]]:
    """Lists who has been recorded today, with the local time of their first punch, the latest first."""
    site.require(Right.ATTENDANCE, at_door=True)
    clock = Clock(site)
    start, end = (clock.midnight(clock.today() + timedelta(days)) for days in (0, 1))
    first: dict[str, datetime] = {}
    for punch in punches.between(site.store, start, end):
        # A group photo is timed when it is opened, which may be days after it was taken.
        if punch.liveness != "photo":
            first.setdefault(punch.person, clock.local(punch.at))
    known = {person.uuid: person for person in everyone(site, Right.ATTENDANCE)}
    return [(known[uuid], at) for uuid, at in reversed(first.items()) if uuid in known]
