"""A class's weekly timetable."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, time

from attendance.classes import rooms
from attendance.clock import DAY, LATEST, Clock, check_dates
from attendance.errors import AttendanceError
from attendance.settings import WEEKDAYS
from attendance.site import Right, Site
from resources.language import mark, tr
from storage import values
from storage.tables.school import classes
from storage.tables.school.classes import MEETINGS, TIMETABLE, Course, Meeting, Term
from storage.tables.school.classes import Lesson as Lesson

_GONE = mark("No longer on the timetable")


def listing(site: Site, course: Course) -> list[Lesson]:
    site.require(Right.NAMES, course=course.uuid, at_door=True)
    return TIMETABLE.find(site.store, course=course.uuid)


def describe(lesson: Lesson) -> str:
    return f"{WEEKDAYS[lesson.weekday]} {lesson.start:%H:%M}-{lesson.end:%H:%M}"


def part_of(lesson: Lesson, first: date, last: date) -> list[Lesson]:
    """Returns a new lesson for those of this one's dates that are in a range, or nothing if it has none there."""
    first, last = max(first, lesson.first), min(last, lesson.last or LATEST)
    part = replace(lesson, first=first, last=None if last == LATEST else last, uuid=values.new_uuid())
    return [part] if part.days else []


def dates_in(site: Site, course: Course, term: Term, room: str) -> tuple[date, date]:
    """Returns the dates for a new lesson in a term: from today, if the class has met or the room's door has worked."""
    site.require(Right.CLASSES)
    today, watched = Clock(site).today(), rooms.last_watched(site).get(rooms.key(room), date.min)
    has_met = classes.meetings_between(site.store, [course.uuid], term.first, today - DAY)
    is_running = term.first < today <= term.last and (has_met or watched >= term.first)
    return today if is_running else term.first, term.last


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
            if any(map(other.overlaps, lessons)):
                cause = tr("{name} already meets on {lesson}.")
                raise AttendanceError(cause.format(name=course.name, lesson=describe(other)))
        exchange(site, [], lessons)
        on = ", ".join(map(describe, lessons))
        site.audit("add to timetable", name=course.name, on=on, room=room, first=first)
    return lessons


def remove(site: Site, lesson: Lesson, first: date | None = None) -> None:
    """Ends a lesson from a date, today unless given. Meetings that were taken stay."""
    site.require(Right.CLASSES)
    first = first or Clock(site).today()
    check_dates(first)
    with site.store.write():
        current = _stored(site, lesson)
        exchange(site, [current], _before(current, first))
        site.audit("remove from timetable", on=describe(lesson), first=first)


def move(site: Site, lessons: Sequence[Lesson], room: str, first: date | None = None) -> list[Lesson]:
    """Puts lessons in another room from a date, today unless given. Returns what is in the new room."""
    site.require(Right.CLASSES)
    first = first or Clock(site).today()
    check_dates(first)
    with site.store.write():
        room = rooms.spelled(site, room)
        old = [one for one in (_stored(site, lesson) for lesson in lessons) if part_of(one, first, LATEST)]
        if not old:
            raise AttendanceError(tr("That lesson has ended by then."), tr("Choose an earlier date."))
        moved = [part for one in old for part in part_of(replace(one, room=room), first, LATEST)]
        exchange(site, old, [*(part for one in old for part in _before(one, first)), *moved])
        site.audit("move lessons", on=", ".join(map(describe, old)), room=room, first=first)
    return moved


def _stored(site: Site, lesson: Lesson) -> Lesson:
    if current := TIMETABLE.one(site.store, uuid=lesson.uuid):
        return current
    raise AttendanceError(tr("That lesson has already been removed."))


def _before(lesson: Lesson, day: date) -> list[Lesson]:
    return [replace(lesson, last=min(day - DAY, lesson.last or LATEST))] if lesson.first < day else []


def exchange(site: Site, old: Sequence[Lesson], new: Sequence[Lesson]) -> None:
    """Replaces lessons with others, inside the caller's ``store.write()``, which also checks and logs them.

    A meeting that is not over may be stored already, with an excuse for one. It follows its lesson, and is
    cancelled if that has gone.
    """
    site.require(Right.CLASSES)
    clock, now = Clock(site), site.now()
    for one in old:
        TIMETABLE.delete(site.store, uuid=one.uuid)
    TIMETABLE.save(site.store, new)
    touched = {lesson.course for lesson in (*old, *new)}
    for meeting in classes.meetings_between(site.store, touched, clock.today(), LATEST):
        if meeting.ends_at <= now:
            continue
        was, lesson = _lesson_of(meeting, old, clock), _lesson_of(meeting, new, clock)
        is_back = meeting.cancelled and meeting.note == _GONE
        if lesson and (was or is_back):
            room = meeting.room if was and meeting.room != was.room else lesson.room
            changed = replace(
                meeting, room=room, ends_at=clock.between(meeting.day, lesson.start, lesson.end)[1]
            )
            MEETINGS.save(site.store, [replace(changed, cancelled=False, note="") if is_back else changed])
        elif was and now < meeting.starts_at and not (meeting.opened_at or meeting.cancelled):
            MEETINGS.save(site.store, [replace(meeting, cancelled=True, note=_GONE)])


def note_of(meeting: Meeting) -> str:
    """Returns a meeting's note in words. Rollbook's own is stored in English, since it is looked for later."""
    return tr(meeting.note) if meeting.note == _GONE else meeting.note


def _lesson_of(meeting: Meeting, lessons: Iterable[Lesson], clock: Clock) -> Lesson | None:
    when = meeting.course, meeting.day.weekday(), clock.local(meeting.starts_at).time()
    its = (one for one in lessons if (one.course, one.weekday, one.start) == when)
    return next((one for one in its if one.first <= meeting.day <= (one.last or LATEST)), None)
