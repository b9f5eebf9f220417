"""A class's meetings: from its timetable or started on the spot, and cancelled or not."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import chain
from uuid import UUID, uuid5

from attendance import names
from attendance.classes import courses, rooms, terms, timetable
from attendance.clock import LATEST, Clock, check_dates, dates
from attendance.errors import AttendanceError
from attendance.site import Right, Site
from attendance.timekeeping import holiday_calendar
from resources.language import mark, tr
from storage.tables.school import classes
from storage.tables.school.classes import MEETINGS, Course, Lesson
from storage.tables.school.classes import Meeting as Meeting

EARLY_OPENING = timedelta(minutes=30)
USUAL_MINUTES = 60


def between(site: Site, course: Course, first: date, last: date) -> list[Meeting]:
    """Returns the meetings in order. The timetable gives none on holidays, or for an archived class."""
    return of_classes(site, [course], first, last)[course.uuid]


def of_classes(site: Site, wanted: Sequence[Course], first: date, last: date) -> dict[str, list[Meeting]]:
    """Returns what ``between`` does for each class, by its UUID, in a few queries for all of them."""
    site.require(Right.NAMES, at_door=True)
    if (reach := site.classes_in_reach()) is not None:
        for uuid in {course.uuid for course in wanted} - reach:
            site.require(Right.NAMES, course=uuid, at_door=True)
    check_dates(first, last)
    found: dict[str, list[Meeting]] = {course.uuid: [] for course in wanted}
    running = [course.uuid for course in wanted if not course.archived]
    stored = classes.meetings_between(site.store, found, first, last)
    lessons = classes.lessons_between(site.store, running, first, last)
    timetabled = _timetabled(site, lessons, first, last, {(one.course, one.starts_at) for one in stored})
    for meeting in sorted({m.uuid: m for m in (*timetabled, *stored)}.values(), key=lambda m: m.starts_at):
        found[meeting.course].append(meeting)
    return found


def of_school(site: Site, first: date, last: date) -> list[Meeting]:
    """Returns the meetings of every class that the actor may see, in order, cancelled ones too."""
    found = of_classes(site, courses.listing(site, archived=True), first, last)
    return sorted(chain.from_iterable(found.values()), key=lambda meeting: meeting.starts_at)


def in_room(site: Site, room: str, first: date, last: date) -> list[Meeting]:
    """Returns those of ``of_school`` that are in a room, however it is spelled. "" is no room, and has none."""
    found, wanted = of_school(site, first, last), rooms.key(room)
    return [meeting for meeting in found if wanted and rooms.key(meeting.room) == wanted]


def _timetabled(
    site: Site, lessons: list[Lesson], first: date, last: date, kept: Container[tuple[str, datetime]]
) -> Iterator[Meeting]:
    """Yields the meetings that the lessons give on these dates, but for the classes and starts in ``kept``."""
    if not lessons:
        return
    first = max(first, min(lesson.first for lesson in lessons))
    last = min(last, max(lesson.last or LATEST for lesson in lessons))
    holidays = holiday_calendar.between(site, first, last)
    made_up = holiday_calendar.make_up_days(site, first, last)
    days_of = defaultdict(list)
    for day in dates(first, last):
        if day not in holidays:
            for weekday in {day.weekday(), made_up.get(day, day).weekday()}:
                days_of[weekday].append(day)
    instants = cache(Clock(site).between)
    for lesson in lessons:
        for day in days_of[lesson.weekday]:
            if lesson.first <= day <= (lesson.last or LATEST):
                times = instants(day, lesson.start, lesson.end)
                if (lesson.course, times[0]) not in kept:
                    uuid = _uuid(lesson.course, datetime.combine(day, lesson.start))
                    yield Meeting(lesson.course, day, *times, room=lesson.room, uuid=uuid)


def _uuid(course: str, start: datetime) -> str:
    """Derives a meeting's UUID, so that it is the same before and after the meeting is stored."""
    return str(uuid5(UUID(course), f"{start:%Y-%m-%d %H:%M}"))


def get(site: Site, uuid: str) -> Meeting:
    """Returns a stored meeting. Every meeting whose roll call has opened is stored."""
    site.require(Right.NAMES, at_door=True)
    meeting = MEETINGS.one(site.store, uuid=uuid)
    if meeting is None:
        cause = tr("There is no class meeting {uuid}.").format(uuid=uuid)
        raise AttendanceError(cause, tr("Start one first."))
    site.require(Right.NAMES, course=meeting.course, at_door=True)
    return meeting


def require_marking(site: Site, uuid: str) -> None:
    """Raises unless the actor may take the roll of a stored meeting."""
    site.require(Right.MARK, at_door=True)
    if site.is_limited:
        site.require(Right.MARK, course=get(site, uuid).course)


def keep(site: Site, meeting: Meeting) -> Meeting:
    """Stores the meeting if it is not stored yet, so that marks can refer to it, and returns it as stored."""
    site.require(Right.MARK, course=meeting.course, at_door=True)
    with site.store.write_here():
        if kept := MEETINGS.one(site.store, uuid=meeting.uuid):
            return kept
        MEETINGS.save(site.store, [meeting])
    return meeting


def for_marking(site: Site, meeting: Meeting) -> Meeting:
    """Like ``keep``, but raises if the meeting is cancelled."""
    meeting = keep(site, meeting)
    if meeting.cancelled:
        raise AttendanceError(tr("That meeting is cancelled."), tr("Reinstate it first."))
    return meeting


def current(site: Site, course: Course, at: datetime | None = None) -> Meeting | None:
    """Returns the meeting that is on, now unless given, or that starts within half an hour."""
    check_dates(at and at.date())
    clock = Clock(site)
    now = clock.instant(at or site.now())
    today = clock.local(now).date()
    found = between(site, course, today - timedelta(days=1), today)
    on = [m for m in found if not m.cancelled and m.starts_at - EARLY_OPENING <= now < m.ends_at]
    # A roll call that is still taking latecomers is not abandoned for the next hour's.
    begun = [m for m in on if m.starts_at <= now < m.ends_at - EARLY_OPENING / 3]
    return min(begun or on, key=lambda meeting: abs(meeting.starts_at - now), default=None)


def find(site: Site, course: Course, day: date | None = None, start: time | None = None) -> Meeting:
    """The meeting on a date, today unless given. Of several, the current one or that of ``start``."""
    clock = Clock(site)
    day = day or clock.today()
    starts = [(clock.local(m.starts_at).time().replace(second=0), m) for m in between(site, course, day, day)]
    found = [meeting for at, meeting in starts if start in (None, at)]
    if len(found) > 1 and (now_on := current(site, course)) in found:
        return now_on
    if not found:
        when = f"{day} {start:%H:%M}" if start else day
        cause = tr("{name} has no meeting on {when}.").format(name=course.name, when=when)
        raise AttendanceError(cause, tr("Start or add one first."))
    if len(found) > 1:
        times = ", ".join(f"{at:%H:%M}" for at, _ in starts)
        cause = tr("{name} meets at {times} on {day}.").format(name=course.name, times=times, day=day)
        raise AttendanceError(cause, tr("Say which, by its time."))
    return found[0]


def add(
    site: Site, course: Course, start: datetime | None = None, minutes: int = USUAL_MINUTES, room: str = ""
) -> Meeting:
    """Adds a meeting outside the timetable, now unless given. A time without an offset is local."""
    site.require(Right.MARK, course=course.uuid, at_door=True)
    if not 0 < minutes <= 24 * 60:
        raise AttendanceError(tr("A meeting can last from a minute to a day."))
    check_dates(start and start.date())
    clock = Clock(site)
    starts_at = clock.instant(start or site.now()).replace(second=0, microsecond=0)
    local = clock.local(starts_at)
    ends_at = starts_at + timedelta(minutes=minutes)
    room, uuid = rooms.spelled(site, room), _uuid(course.uuid, local)
    meeting = Meeting(course.uuid, local.date(), starts_at, ends_at, room=room, uuid=uuid)
    with site.store.write_here():
        if any(other.uuid == meeting.uuid for other in between(site, course, meeting.day, meeting.day)):
            cause = tr("{name} already has a meeting at {time:%H:%M} on {day}.")
            raise AttendanceError(cause.format(name=course.name, time=local, day=meeting.day))
        MEETINGS.save(site.store, [meeting])
        site.audit("add class meeting", name=course.name, on=f"{local:%Y-%m-%d %H:%M}")
    return meeting


def open_roll_call(site: Site, meeting: Meeting, at: datetime | None = None) -> Meeting:
    """Opens roll call. Lateness counts from the first opening, or from the start if that is later."""
    with site.store.write_here():
        meeting = for_marking(site, meeting)
        if meeting.opened_at is None:
            meeting = replace(meeting, opened_at=Clock(site).instant(at or site.now()).replace(microsecond=0))
            MEETINGS.save(site.store, [meeting])
            site.audit("open roll call", meeting=meeting.uuid)
    return meeting


def on_the_spot(
    site: Site, course: Course, minutes: int = USUAL_MINUTES, at: datetime | None = None
) -> Meeting:
    """The current meeting or, if there is none, a new one. It is not taken until it opens or has a mark."""
    site.require(Right.MARK, course=course.uuid, at_door=True)
    with site.store.write_here():
        return for_marking(site, current(site, course, at) or add(site, course, at, minutes))


def start(site: Site, course: Course, minutes: int = USUAL_MINUTES) -> Meeting:
    """Opens roll call for the current meeting or, if there is none, for one started on the spot."""
    return open_roll_call(site, on_the_spot(site, course, minutes))


def for_photo(site: Site, course: Course, day: date | None = None, start: time | None = None) -> Meeting:
    """Returns the meeting that a photo is of. One earlier today is preferred, as photos come after class."""
    site.require(Right.MARK, course=course.uuid, at_door=True)
    today = Clock(site).today()
    held = [m for m in between(site, course, today, today) if not m.cancelled and m.starts_at <= site.now()]
    if day or start or (held and not current(site, course)):
        only_one = len(held) == 1 and not (day or start)
        return for_marking(site, held[0] if only_one else find(site, course, day, start))
    return on_the_spot(site, course)


def cancel(site: Site, meeting: Meeting, note: str = "", *, cancelled: bool = True) -> Meeting:
    """Cancels a meeting, so that it counts for no one but keeps its marks. ``cancelled=False`` reinstates it."""
    site.require(Right.MARK, course=meeting.course)
    with site.store.write():
        meeting = replace(keep(site, meeting), cancelled=cancelled, note=names.tidy(note))
        MEETINGS.save(site.store, [meeting])
        action = mark("cancel class meeting") if cancelled else mark("reinstate class meeting")
        site.audit(action, meeting=meeting.uuid)
    return meeting


def move(site: Site, meeting: Meeting, room: str) -> Meeting:
    """Moves one meeting to another room, or with "" to none. The timetable stays as it is."""
    site.require(Right.MARK, course=meeting.course)
    with site.store.write():
        meeting = replace(keep(site, meeting), room=rooms.spelled(site, room))
        MEETINGS.save(site.store, [meeting])
        site.audit("move class meeting", meeting=meeting.uuid, room=meeting.room)
    return meeting


def whole_range(
    site: Site, course: Course, first: date | None = None, last: date | None = None
) -> tuple[date, date]:
    """Returns the dates given, or else the current term's up to today.

    A class that has not met in that term is taken from its beginning.
    """
    site.require(Right.NAMES, course=course.uuid, at_door=True)
    last = last or max(Clock(site).today(), first or date.min)
    term = None if first else terms.current(site)
    if term and term.first <= last and between(site, course, term.first, last):
        return term.first, last
    begins = [lesson.first for lesson in timetable.listing(site, course)]
    begins += [meeting.day for meeting in MEETINGS.find(site.store, course=course.uuid)]
    return first or min([last, *begins]), last
