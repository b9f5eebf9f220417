"""Who was at a meeting: marks by check-in, by hand and from leave."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain
from typing import Literal

from attendance import names
from attendance.classes import courses, meetings
from attendance.classes.doors.door_means import NO_MEANS, Means
from attendance.classes.doors.door_stays import Stays
from attendance.classes.doors.door_uptime import DoorUptime
from attendance.clock import DAY, Clock, dates, unix_minute
from attendance.errors import AttendanceError
from attendance.rules import marks as rules
from attendance.rules.marks import Status as Status
from attendance.site import Right, Site
from attendance.timekeeping.planner import last_day_of
from attendance.vocabulary.leave_words import kind_text
from resources import language
from resources.language import tr
from storage import values
from storage.tables import people, punches, sightings
from storage.tables.hours import schedules
from storage.tables.people import Person
from storage.tables.school import marks as stored
from storage.tables.school.classes import COURSES, MARKS, MEETINGS, Course, HandMark, Meeting, next_position
from storage.tables.school.classes import MarkStatus as MarkStatus
from storage.tables.school.marks import FINISHED, FinishedRoll, Recorded
from storage.tables.school.marks import PHOTO_CAMERA as PHOTO_CAMERA


@dataclass(frozen=True, slots=True)
class Mark:
    person: Person
    status: Status
    """Besides those that can be given by hand: "unsure" while a sighting of them waits for review, and
    "unmarked" if nothing says whether they came. Neither counts in a percentage."""
    source: str = ""
    """One of camera, photo, hand and leave, or nothing for someone who has not been marked."""
    at: datetime | None = None
    note: str = ""


@dataclass(frozen=True, slots=True)
class Roll:
    meeting: Meeting
    taken: bool
    """Whether no member is left unmarked. Marking only some by hand does not take a meeting."""
    counts: bool
    """Whether it is in the register: not cancelled, and taken or with a mark other than an excuse."""
    members: list[Mark]
    """By surname, as are the visitors."""
    visitors: list[Mark]

    @property
    def missing(self) -> list[Person]:
        return [mark.person for mark in self.members if mark.status in ("absent", "unmarked")]


@dataclass(frozen=True, slots=True)
class Sheet:
    """A meeting's marks as sets of people's UUIDs. Rolls and a school's figures are both made from sheets."""

    meeting: Meeting
    taken: bool
    members: frozenset[str]
    having: dict[Status, set[str]]
    """Who has each status, visitors included."""
    by_hand: set[str]
    recorded: Recorded
    leave: Mapping[str, str]
    """The kind of leave of everyone who is away that day."""
    stayed: Set[str]
    """Who is present because they were at the class before, in the same room."""
    without_means: Set[str]
    """Who is unmarked, and not absent, because the room's door could not have recorded them."""

    @property
    def counts(self) -> bool:
        marked = self.having["present"] or self.having["late"] or self.having["absent"] & self.members
        return bool(self.taken or marked) and not self.meeting.cancelled


def _roll_was_called(meeting: Meeting, recorded: Recorded) -> bool:
    """Whether a person took the roll, by hand, camera or photo. Check-ins at the room's door do not count."""
    return bool(meeting.opened_at or recorded.finished or recorded.live or recorded.in_photo)


def _too_late(meeting: Meeting, recorded: Recorded, grace: int) -> set[str]:
    """Returns who checked in after the grace. It runs from the start or, in a roll call, from a later opening."""
    start, first_called = unix_minute(meeting.starts_at), min(recorded.live.values(), default=0) // 60
    opened = max(start, unix_minute(meeting.opened_at) if meeting.opened_at else first_called)
    at_door_from, called_from = (60 * (minute + grace + 1) for minute in (start, opened))
    late = {person for person, at in recorded.at_door.items() if at >= at_door_from}
    return late | {
        one for one, at in recorded.live.items() if at >= called_from and one not in recorded.at_door
    }


class Sheets:
    """Works out the marks of any number of classes' meetings, with a few queries for them all."""

    def __init__(self, site: Site, listed: Sequence[Course], held: Mapping[str, Sequence[Meeting]]) -> None:
        """``held`` has each class's meetings, by its UUID."""
        site.require(Right.REPORTS, at_door=True)
        for course in listed if site.is_limited else ():
            site.require(Right.REPORTS, course=course.uuid, at_door=True)
        self._store, self._held, clock = site.store, held, Clock(site)
        days = [meeting.day for found in held.values() for meeting in found] or [clock.today()]
        first, last = min(days), max(days)
        used = {meeting.room for found in held.values() for meeting in found if meeting.room}
        self._uptime = DoorUptime(site, clock, first, last) if used else None
        self._means = Means(site.store)
        nearby = _with_neighbours(site, held, used, first, last) if self._uptime else held
        self._stays = Stays(site.store, clock, chain.from_iterable(nearby.values()), self._members_on)
        spans = list(stored.members(site.store, nearby, first, max(last, clock.today())))
        self._people = people.by_uuids(site.store, set[str]().union(*(whom for *_, whom in spans)))
        left = {uuid: day for uuid, one in self._people.items() if (day := last_day_of(one, clock))}
        self._spans: defaultdict[str, list[tuple[date, date, set[str]]]] = defaultdict(list)
        for uuid, since, until, whom in spans:
            # A membership ends when its person leaves, if that is sooner.
            leavers = whom & left.keys()
            self._spans[uuid] += [(since, min(until, left[one]), {one}) for one in leavers]
            self._spans[uuid].append((since, until, whom - leavers))
        # A class's members are gathered once between each two of the dates on which they change.
        self._changes: dict[str, list[date]] = {}
        self._members: dict[tuple[str, int], frozenset[str]] = {}
        self._leave: defaultdict[date, dict[str, str]] = defaultdict(dict)
        for one in schedules.leave_between(site.store, first, last):
            for day in () if one.half else dates(max(first, one.first), min(last, one.last)):
                self._leave[day][one.person] = one.kind

    def person(self, uuid: str) -> Person | None:
        """Returns the person, unless they have just been deleted."""
        if uuid not in self._people and (found := people.by_uuid(self._store, uuid)):
            self._people[uuid] = found
        return self._people.get(uuid)

    def members(self, course: Course, day: date) -> frozenset[str]:
        """Returns a class's members on any date from its first meeting to its last, or to today."""
        return self._members_on(course.uuid, day)

    def _members_on(self, course: str, day: date) -> frozenset[str]:
        if course not in self._changes:
            spans = self._spans[course]
            self._changes[course] = sorted({one for since, until, _ in spans for one in (since, until + DAY)})
        if (key := (course, bisect_right(self._changes[course], day))) not in self._members:
            current = (whom for since, until, whom in self._spans[course] if since <= day <= until)
            self._members[key] = frozenset[str]().union(*current)
        return self._members[key]

    def of(self, course: Course) -> Iterator[Sheet]:
        """Yields a sheet for each of a class's meetings, in order."""
        found = stored.recorded(self._store, [meeting.uuid for meeting in self._held[course.uuid]])
        for meeting in self._held[course.uuid]:
            day, recorded = meeting.day, found[meeting.uuid]
            members, leave = self.members(course, day), self._leave[day]
            doors = (
                self._uptime.taking(meeting, course.grace, bool(recorded.at_door)) if self._uptime else None
            )
            has_door, was_called = doors is not None, _roll_was_called(meeting, recorded)
            live = recorded.live | recorded.at_door if recorded.live else recorded.at_door
            late = _too_late(meeting, recorded, course.grace)
            if stayed := self._stays.of(meeting, recorded, late) if has_door else set():
                live, late = live | dict.fromkeys(stayed, values.seconds(meeting.starts_at)), late - stayed
            taken = has_door or was_called
            evidence = live, recorded.in_photo, recorded.by_hand, recorded.sighted
            having, by_hand = rules.decide(members, *evidence, leave.keys(), late, taken)
            without_means = set()
            if doors is not None and not was_called:
                without_means = self._means.lacking(having["absent"] - by_hand, doors, meeting.starts_at)
                having["absent"] -= without_means
                having["unmarked"] |= without_means
            taken = taken and not without_means
            yield Sheet(meeting, taken, members, having, by_hand, recorded, leave, stayed, without_means)


def _with_neighbours(
    site: Site, held: Mapping[str, Sequence[Meeting]], used: Set[str], first: date, last: date
) -> dict[str, Sequence[Meeting]]:
    """Adds the meetings of the other classes that meet in the rooms ``used``."""
    wanted = stored.classes_in_rooms(site.store, used) - held.keys()
    others = [course for uuid in wanted if (course := COURSES.one(site.store, uuid=uuid))]
    return {**held, **meetings.of_classes(site.unchecked(), others, first, last)}


def roll(site: Site, meeting: Meeting) -> Roll:
    site.require(Right.REPORTS, course=meeting.course, at_door=True)
    meeting = MEETINGS.one(site.store, uuid=meeting.uuid) or meeting
    course = courses.get(site, meeting.course)
    # With the class's other meetings of that day, since its members may have stayed from one.
    same_day = {one.uuid: one for one in (*meetings.between(site, course, meeting.day, meeting.day), meeting)}
    found = _rolls(Sheets(site, [course], {course.uuid: [*same_day.values()]}), course)
    return next(one for one in found if one.meeting.uuid == meeting.uuid)


def between(site: Site, course: Course, first: date, last: date) -> list[Roll]:
    site.require(Right.REPORTS, course=course.uuid, at_door=True)
    return next(of_classes(site, [course], first, last))


def of_classes(site: Site, listed: Sequence[Course], first: date, last: date) -> Iterator[list[Roll]]:
    """Yields what ``between`` returns for each class in turn, reading what they share only once."""
    sheets = Sheets(site, listed, meetings.of_classes(site, listed, first, last))
    return (_rolls(sheets, course) for course in listed)


def of_member(
    site: Site, course: Course, person: Person, first: date, last: date
) -> list[tuple[Meeting, Mark]]:
    """Returns one member's mark at each meeting that counts."""
    site.require(Right.REPORTS, course=course.uuid)
    return [
        (sheet.meeting, _mark_on(sheet, person, status))
        for sheet in Sheets(site, [course], meetings.of_classes(site, [course], first, last)).of(course)
        if sheet.counts and person.uuid in sheet.members
        for status, whom in sheet.having.items()
        if person.uuid in whom
    ]


def _rolls(sheets: Sheets, course: Course) -> list[Roll]:
    rolls = []
    for sheet in sheets.of(course):
        made = [
            _mark_on(sheet, person, status)
            for status, whom in sheet.having.items()
            for uuid in whom
            if (person := sheets.person(uuid))
        ]
        made.sort(key=lambda one: (names.by_surname(one.person.name), one.person.person_id))
        members = [one for one in made if one.person.uuid in sheet.members]
        visitors = [m for m in made if m.person.uuid not in sheet.members and m.status in ("present", "late")]
        taken = sheet.taken or (sheet.counts and not sheet.having["unmarked"])
        rolls.append(Roll(sheet.meeting, taken, sheet.counts, members, visitors))
    return rolls


def _mark_on(sheet: Sheet, person: Person, status: Status) -> Mark:
    """Returns a person's mark, with how and when it was made."""
    uuid, recorded = person.uuid, sheet.recorded
    if uuid in sheet.by_hand:
        _, at, reason = recorded.by_hand[uuid]
        return Mark(person, status, language.mark("hand"), values.instant(at), reason)
    if status == "excused":
        return Mark(person, status, "leave", note=kind_text(sheet.leave[uuid]))
    camera = language.mark("camera")
    if uuid in sheet.stayed:
        return Mark(person, status, camera, note=tr("Stayed from the class before"))
    sources = (recorded.at_door, camera), (recorded.live, camera), (recorded.in_photo, language.mark("photo"))
    if seen := [(times[uuid], source) for times, source in sources if uuid in times]:
        at, source = min(seen)
        return Mark(person, status, source, values.instant(at))
    return Mark(person, status, note=NO_MEANS if uuid in sheet.without_means else "")


def mark(site: Site, meeting: Meeting, whom: Sequence[Person], status: MarkStatus, reason: str = "") -> None:
    """Marks people by hand, overriding the camera. It makes no one else absent: ``finish`` does that."""
    site.require(Right.MARK, course=meeting.course)
    with site.store.write_here():
        _enter(site, meeting, whom, status, names.tidy(reason))
        for person in whom:
            site.audit("mark by hand", code=status, meeting=meeting.uuid, person=person.uuid)


def clear(site: Site, meeting: Meeting, whom: Sequence[Person]) -> None:
    """Takes away people's marks, whether by hand, camera or photo. A later check-in counts, and so does leave."""
    site.require(Right.MARK, course=meeting.course)
    chosen = {person.uuid for person in whom}
    with site.store.write_here():
        _enter(site, meeting, whom, "cleared", "")
        # Voided, so that the next check-in is not dropped as a repeat.
        voids = [
            punches.voiding(old, site.actor, tr("Class mark cleared"))
            for old in punches.at_meeting(site.store, meeting.uuid)
            if old.person in chosen
        ]
        punches.append(site.store, voids, site.now())
        for person in whom:
            site.audit("clear mark", meeting=meeting.uuid, person=person.uuid)


def finish(site: Site, meeting: Meeting) -> None:
    """Takes the roll as it stands, so that members who have no mark are absent."""
    site.require(Right.MARK, course=meeting.course)
    if meeting.day > Clock(site).today():
        raise AttendanceError(tr("That meeting has not been held yet."), tr("Finish its roll on the day."))
    with site.store.write_here():
        meeting = meetings.for_marking(site, meeting)
        if not FINISHED.one(site.store, meeting=meeting.uuid):
            FINISHED.save(site.store, [FinishedRoll(meeting.uuid, site.now())])
            site.audit("finish roll", meeting=meeting.uuid)


def _enter(
    site: Site, meeting: Meeting, whom: Sequence[Person], status: MarkStatus | Literal["cleared"], reason: str
) -> None:
    """Stores a hand entry for each person, if the actor may mark them, and closes the doubts that it settles."""
    recorded = stored.recorded(site.store, [meeting.uuid])[meeting.uuid]
    seen = {*recorded.live, *recorded.at_door, *recorded.in_photo, *recorded.by_hand}
    for person in whom:
        site.require(Right.MARK, person=person.uuid, course=meeting.course)
        if person.uuid not in seen:
            site.require(Right.NAMES, person=person.uuid)
    meeting = meetings.for_marking(site, meeting)
    made = status, site.actor, reason, site.now(), next_position(site.store, meeting.uuid, site.now())
    MARKS.save(site.store, (HandMark(meeting.uuid, person.uuid, *made) for person in whom))
    settled = {person.uuid for person in whom}
    for doubt in sightings.at_meeting(site.store, meeting.uuid, "open"):
        # A twin's face may have been the other's, whom this mark says nothing of.
        if doubt.candidate in settled and doubt.cause != "twin":
            sightings.close(site.store, doubt.uuid, "dismissed")
