"""What the door tells someone who has just been recorded."""

from dataclasses import dataclass
from datetime import datetime

from attendance import settings
from attendance.checkin.punching import Receipt
from attendance.clock import DAY, Clock
from attendance.people.roster import Person
from attendance.rules.model import HOUR, Day
from attendance.rules.reading import Reading
from attendance.site import Right, Site
from attendance.timekeeping import days
from storage.backlog import MeetingAttended
from storage.tables.school.classes import COURSES, MEETINGS

_LONGEST_BREAK = 90
# Twelve hours at home look just like twelve at work, and only the person can say which they were.
_SHORTEST_REST = 13 * HOUR
_HABIT_DAYS = 8


@dataclass(frozen=True, slots=True)
class Greeting:
    receipt: Receipt
    coming_in: bool
    at: datetime
    """Local."""
    course: str = ""
    """The name of the class that they have come to, if the punch is for one."""

    @property
    def has_no_class(self) -> bool:
        """Whether they checked in at a room where no class of theirs is on, and so were not marked."""
        punch = self.receipt.punch
        return bool(punch.room and not punch.meeting and self.coming_in)

    @property
    def name(self) -> str:
        return self.receipt.person.name

    @property
    def new(self) -> bool:
        """False if they had been recorded already, at that time."""
        return self.receipt.new


def greet(site: Site, receipt: Receipt) -> Greeting:
    """Works out what to tell someone who has been recorded: in or out, the time, and their class."""
    site.require(Right.RECORD)
    at = Clock(site).local(receipt.punch.at)
    return Greeting(
        receipt, _coming_in(site.unchecked(), receipt, at), at, _class_name(site, receipt.punch.meeting)
    )


def _class_name(site: Site, uuid: str | None) -> str:
    if uuid is None:
        return ""
    # The backlog is read first, so that a meeting on its way from there to the database is not missed.
    waiting = (one.meeting for one in site.backlog.waiting(MeetingAttended) if one.uuid == uuid)
    meeting = next(waiting, None) or MEETINGS.one(site.store, uuid=uuid)
    course = meeting and COURSES.one(site.store, uuid=meeting.course)
    return course.name if course else ""


def _coming_in(site: Site, receipt: Receipt, at: datetime) -> bool:
    """Whether the punch is an arrival. It asks the rules, so that it agrees with reports even on a night shift."""
    punch = receipt.punch
    if punch.meeting or punch.room or punch.direction != "unspecified":
        return bool(punch.meeting) or punch.direction != "out"
    for day in days.of(site, receipt.person, at.date() - 2 * DAY, at.date() + DAY):
        if any(stamp.uuid == punch.uuid for stamp in day.punches):
            # A student checks in once a day, so a second time says nothing of leaving.
            is_student = not day.shift and settings.KIND.get(site) == "school"
            return is_student or day.inside or _is_back_from_time_off(site, receipt.person, day)
    return True


def _is_back_from_time_off(site: Site, person: Person, day: Day) -> bool:
    """Whether the day's last stint is more likely a break or the time at home.

    After a forgotten punch, the rules pair an out with the next in until later punches show better. So with no shift
    to go by, a very short or long stint is not believed if its first punch was taken for an out when it was made.
    """
    came, left, _, _ = day.stints[-1]
    if day.shift or not (came and left and came.direction == left.direction == "unspecified"):
        return False
    if _LONGEST_BREAK < left.minute - came.minute < _SHORTEST_REST:
        return False
    plans, stamps, _ = days.Calculator(site, day.day, day.day).evidence(person, _HABIT_DAYS)
    then = Reading(plans, [stamp for stamp in stamps if stamp.minute <= came.minute], came.minute)
    return any(stint.left == came for one in then.days() for stint in one.stints)
