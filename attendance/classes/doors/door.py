"""Which meeting a check-in at a room's door is for."""

from datetime import datetime, timedelta

from attendance.classes import meetings, rooms
from attendance.classes.meetings import EARLY_OPENING, Meeting
from attendance.clock import DAY, LATEST, Clock
from attendance.errors import AttendanceError
from attendance.site import Right, Site
from attendance.timekeeping.planner import last_day_of
from resources.language import tr
from storage.tables import people
from storage.tables.school.classes import COURSES, MEETINGS, MEMBERSHIPS

CHANGEOVER = timedelta(minutes=10)
"""From this long before their next class in a room, someone who is in both checks in for that one."""


def require_room(site: Site, typed: str) -> str:
    """Returns a room as the timetable spells it. Raises if it has no such room, whose door would mark no one."""
    known = rooms.listing(site)
    if (room := rooms.spelled(site, typed)) in known:
        return room
    remedy = (
        tr("There are: {names}.").format(names=", ".join(known[:20]))
        if known
        else tr("Give a lesson this room first.")
    )
    raise AttendanceError(tr("No class meets in a room named {name}.").format(name=typed), remedy)


def meeting_for(
    site: Site, person: str, room: str, at: datetime, roll_call: str | None = None
) -> Meeting | None:
    """Returns the meeting that a person is arriving for, or None if no class of theirs is on or about to start.

    ``roll_call`` is the UUID of a meeting whose roll this door is taking. It comes first for its own members.
    The answer does not depend on earlier check-ins, so two doors that are out of touch give the same.
    """
    site.require(Right.RECORD)
    site, clock = site.unchecked(), Clock(site)
    known, memberships = people.by_uuid(site.store, person), MEMBERSHIPS.find(site.store, person=person)
    last_day = (known and last_day_of(known, clock)) or LATEST

    def is_theirs(meeting: Meeting) -> bool:
        its = (one for one in memberships if one.course == meeting.course)
        return any(one.first <= meeting.day <= min(one.last or LATEST, last_day) for one in its)

    if roll_call and (called := MEETINGS.one(site.store, uuid=roll_call)) and is_theirs(called):
        return called
    joined = [one for uuid in {m.course for m in memberships} if (one := COURSES.one(site.store, uuid=uuid))]
    # Yesterday's may run past midnight, and tomorrow's may be about to start.
    days = clock.local(at).date() - DAY, clock.local(at + EARLY_OPENING).date()
    on = [
        meeting
        for its in meetings.of_classes(site, joined, *days).values()
        for meeting in its
        if rooms.key(meeting.room) == rooms.key(room)
        and meeting.starts_at - EARLY_OPENING <= at < meeting.ends_at
        and not meeting.cancelled
        and is_theirs(meeting)
    ]
    chosen = None
    for meeting in sorted(on, key=lambda one: (one.starts_at, one.uuid)):
        if chosen is None or at >= _changeover(chosen, meeting):
            chosen = meeting
    return chosen


def _changeover(earlier: Meeting, later: Meeting) -> datetime:
    """Returns when check-ins pass from one meeting to the next. It is never before halfway between their starts."""
    return later.starts_at - min(CHANGEOVER, (later.starts_at - earlier.starts_at) / 2)
