"""A class's meetings: from its timetable or started on the spot, and cancelled or not."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from uuid import UUID, uuid5

from attendance import names
from attendance.classes import timetable
from attendance.clock import LATEST, Clock, check_dates, dates
from attendance.errors import AttendanceError
from attendance.site import Site
from attendance.timekeeping import holiday_calendar
from storage.tables import classes
from storage.tables.classes import MEETINGS, Course
from storage.tables.classes import Meeting as Meeting

EARLY_OPENING = timedelta(minutes=30)
USUAL_MINUTES = 60


def between(site: Site, course: Course, first: date, last: date) -> list[Meeting]:
    """In order. The timetable has no meetings on holidays, or once the class is archived."""
    check_dates(first, last)
    found = {
        meeting.uuid: meeting for meeting in classes.meetings_between(site.store, course.uuid, first, last)
    }
    lessons = [] if course.archived else timetable.listing(site, course)
    clock, holidays = Clock(site), holiday_calendar.between(site, first, last) if lessons else {}
    for lesson in lessons:
        for day in dates(max(first, lesson.first), min(last, lesson.last or LATEST)):
            if day.weekday() == lesson.weekday and day not in holidays:
                uuid = _uuid(course, datetime.combine(day, lesson.start))
                starts_at, ends_at = clock.between(day, lesson.start, lesson.end)
                found.setdefault(uuid, Meeting(course.uuid, day, starts_at, ends_at, uuid=uuid))
    return sorted(found.values(), key=lambda meeting: meeting.starts_at)


def _uuid(course: Course, start: datetime) -> str:
    """The same before and after a timetabled meeting gets its row."""
    return str(uuid5(UUID(course.uuid), f"{start:%Y-%m-%d %H:%M}"))


def get(site: Site, uuid: str) -> Meeting:
    """One that has been kept, as every opened one is."""
    meeting = MEETINGS.one(site.store, uuid=uuid)
    if meeting is None:
        raise AttendanceError(f"There is no class meeting {uuid}. Start one first.")
    return meeting


def keep(site: Site, meeting: Meeting) -> Meeting:
    """The meeting as it is stored, storing it first if need be. Marks can then refer to it."""
    with site.store.write():
        if kept := MEETINGS.one(site.store, uuid=meeting.uuid):
            return kept
        MEETINGS.save(site.store, [meeting])
    return meeting


def for_marking(site: Site, meeting: Meeting) -> Meeting:
    meeting = keep(site, meeting)
    if meeting.cancelled:
        raise AttendanceError("That meeting is cancelled. Reinstate it first.")
    return meeting


def current(site: Site, course: Course, at: datetime | None = None) -> Meeting | None:
    """The one that is on, now unless given, or starts within half an hour."""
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
        when = f"{day} at {start:%H:%M}" if start else day
        raise AttendanceError(f"{course.name} has no meeting on {when}. Start or add one first.")
    if len(found) > 1:
        times = " and ".join(f"{at:%H:%M}" for at, _ in starts)
        raise AttendanceError(f"{course.name} meets at {times} on {day}. Say which, by its time.")
    return found[0]


def add(site: Site, course: Course, start: datetime | None = None, minutes: int = USUAL_MINUTES) -> Meeting:
    """A meeting outside the timetable, now unless given. A time without an offset is local."""
    if not 0 < minutes <= 24 * 60:
        raise AttendanceError("A meeting can last from a minute to a day.")
    check_dates(start and start.date())
    clock = Clock(site)
    starts_at = clock.instant(start or site.now()).replace(second=0, microsecond=0)
    local = clock.local(starts_at)
    meeting = Meeting(
        course.uuid,
        local.date(),
        starts_at,
        starts_at + timedelta(minutes=minutes),
        uuid=_uuid(course, local),
    )
    with site.store.write():
        if any(other.uuid == meeting.uuid for other in between(site, course, meeting.day, meeting.day)):
            raise AttendanceError(f"{course.name} already has a meeting at {local:%H:%M} on {meeting.day}.")
        MEETINGS.save(site.store, [meeting])
        site.audit("add class meeting", f"{course.name}, {local:%Y-%m-%d %H:%M}")
    return meeting


def open_roll_call(site: Site, meeting: Meeting, at: datetime | None = None) -> Meeting:
    """Lateness counts from the first opening, or from the start if that is later."""
    with site.store.write():
        meeting = for_marking(site, meeting)
        if meeting.opened_at is None:
            meeting = replace(meeting, opened_at=Clock(site).instant(at or site.now()).replace(microsecond=0))
            MEETINGS.save(site.store, [meeting])
            site.audit("open roll call", f"meeting {meeting.uuid}")
    return meeting


def on_the_spot(
    site: Site, course: Course, minutes: int = USUAL_MINUTES, at: datetime | None = None
) -> Meeting:
    """The current meeting or, if there is none, a new one. It is not taken until it opens or has a mark."""
    with site.store.write():
        return for_marking(site, current(site, course, at) or add(site, course, at, minutes))


def start(site: Site, course: Course, minutes: int = USUAL_MINUTES) -> Meeting:
    """Opens roll call for the current meeting or, if there is none, for one started on the spot."""
    return open_roll_call(site, on_the_spot(site, course, minutes))


def for_photo(site: Site, course: Course, day: date | None = None, start: time | None = None) -> Meeting:
    """A photo is often added after class, so a meeting earlier today is preferred to a new one."""
    today = Clock(site).today()
    held = [m for m in between(site, course, today, today) if not m.cancelled and m.starts_at <= site.now()]
    if day or start or (held and not current(site, course)):
        return for_marking(
            site, held[0] if len(held) == 1 and not (day or start) else find(site, course, day, start)
        )
    return on_the_spot(site, course)


def cancel(site: Site, meeting: Meeting, note: str = "", *, cancelled: bool = True) -> Meeting:
    """A cancelled meeting counts for no one. Its marks are kept, and ``cancelled=False`` reinstates it."""
    with site.store.write():
        meeting = replace(keep(site, meeting), cancelled=cancelled, note=names.tidy(note))
        MEETINGS.save(site.store, [meeting])
        site.audit(
            "cancel class meeting" if cancelled else "reinstate class meeting", f"meeting {meeting.uuid}"
        )
    return meeting


def whole_range(
    site: Site, course: Course, first: date | None = None, last: date | None = None
) -> tuple[date, date]:
    """The dates given, or else from the class's beginning up to today."""
    last = last or max(Clock(site).today(), first or date.min)
    begins = [lesson.first for lesson in timetable.listing(site, course)]
    begins += [meeting.day for meeting in MEETINGS.find(site.store, course=course.uuid)]
    return first or min([last, *begins]), last
