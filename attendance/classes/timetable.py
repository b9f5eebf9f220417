"""A class's weekly timetable."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, time

from attendance.classes import rooms
from attendance.clock import DAY, LATEST, Clock, check_dates
from attendance.errors import AttendanceError
from attendance.settings import WEEKDAYS
from attendance.site import Right, Site
from resources.language import tr
from storage.tables.classes import TIMETABLE, Course
from storage.tables.classes import Lesson as Lesson


def listing(site: Site, course: Course) -> list[Lesson]:
    site.require(Right.NAMES, course=course.uuid, at_door=True)
    return TIMETABLE.find(site.store, course=course.uuid)


def describe(lesson: Lesson) -> str:
    return f"{WEEKDAYS[lesson.weekday]} {lesson.start:%H:%M}-{lesson.end:%H:%M}"


def add(
    site: Site,
    course: Course,
    weekdays: Sequence[int],
    start: time,
    end: time,
    first: date | None = None,
    last: date | None = None,
    room: str = "",
) -> list[Lesson]:
    """Adds a weekly lesson on each weekday, from today unless given. Monday is 0."""
    site.require(Right.CLASSES)
    first = first or Clock(site).today()
    check_dates(first, last)
    if end <= start:
        cause = tr("A lesson must end after it starts.")
        raise AttendanceError(cause, tr("Write 14:00 for two in the afternoon."))
    with site.store.write():
        room = rooms.spelled(site, room)
        lessons = [Lesson(course.uuid, day, start, end, first, last, room) for day in sorted(set(weekdays))]
        for other in listing(site, course):
            same_weeks = other.first <= (last or LATEST) and first <= (other.last or LATEST)
            if same_weeks and other.weekday in weekdays and other.start < end and start < other.end:
                cause = tr("{name} already meets on {lesson}.")
                raise AttendanceError(cause.format(name=course.name, lesson=describe(other)))
        TIMETABLE.save(site.store, lessons)
        site.audit(
            "add to timetable", name=course.name, on=", ".join(map(describe, lessons)), room=room, first=first
        )
    return lessons


def remove(site: Site, lesson: Lesson, first: date | None = None) -> None:
    """Ends a lesson from a date, today unless given. Meetings that were taken stay."""
    site.require(Right.CLASSES)
    first = first or Clock(site).today()
    check_dates(first)
    with site.store.write():
        current = TIMETABLE.one(site.store, uuid=lesson.uuid)
        if current is None:
            raise AttendanceError(tr("That lesson has already been removed."))
        if first <= current.first:
            TIMETABLE.delete(site.store, uuid=lesson.uuid)
        else:
            TIMETABLE.save(site.store, [replace(current, last=min(first - DAY, current.last or LATEST))])
        site.audit("remove from timetable", on=describe(lesson), first=first)
