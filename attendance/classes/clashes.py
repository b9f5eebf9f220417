"""Finds two classes that are in one room at once. That is allowed, as for a shared lecture, and pointed out."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import combinations

from attendance.classes import courses, meetings, rooms, timetable
from attendance.classes.meetings import Meeting
from attendance.classes.timetable import Lesson
from attendance.clock import LATEST, Clock
from attendance.site import Right, Site
from resources.language import tr
from storage.tables.school import classes


def among(
    lessons: Iterable[Lesson], names: Mapping[str, str], only: Collection[str] | None = None
) -> list[str]:
    """Returns a sentence for each clash, or for those of the classes in ``only``. Classes go by their UUIDs."""
    together = defaultdict(list)
    for lesson in lessons:
        if lesson.room:
            together[rooms.key(lesson.room), lesson.weekday].append(lesson)
    text, found = tr("{one} and {other} are both in {room} on {time}."), []
    for _, its in sorted(together.items()):
        for one, other in combinations(sorted(its, key=lambda one: (one.start, names[one.course])), 2):
            if one.overlaps(other) and (only is None or one.course in only or other.course in only):
                both = {"one": names[one.course], "other": names[other.course]}
                found.append(text.format(**both, room=one.room, time=timetable.describe(other)))
    return list(dict.fromkeys(found))


def in_timetable(site: Site, only: Collection[str] | None = None) -> list[str]:
    """Returns what ``among`` does for the lessons from today on."""
    site.require(Right.NAMES)
    today, names = Clock(site).today(), {course.uuid: course.name for course in courses.listing(site)}
    running = classes.lessons_between(site.store, names, today, LATEST)
    return among((part for one in running for part in timetable.part_of(one, today, LATEST)), names, only)


def of_meetings(found: Iterable[Meeting]) -> set[str]:
    """Returns the UUIDs of those that share their room with another of them."""
    together = defaultdict(list)
    for meeting in found:
        if meeting.room and not meeting.cancelled:
            together[rooms.key(meeting.room)].append(meeting)
    pairs = (pair for its in together.values() for pair in combinations(its, 2))
    return {m.uuid for a, b in pairs if a.starts_at < b.ends_at and b.starts_at < a.ends_at for m in (a, b)}


def of_meeting(site: Site, meeting: Meeting) -> list[str]:
    """Returns a sentence for each other class that is in the meeting's room during it."""
    site.require(Right.NAMES, course=meeting.course)
    # A teacher sees only their own classes, but may know who else has the room.
    school, text = site.unchecked(), tr("{name} is in {room} then too.")
    return [
        text.format(name=courses.get(school, other.course).name, room=meeting.room)
        for other in meetings.in_room(school, meeting.room, meeting.day, meeting.day)
        if other.course != meeting.course and of_meetings([meeting, other])
    ]
