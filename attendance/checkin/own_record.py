"""What someone may see of their own attendance at the kiosk, once they have given their PIN."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from attendance import settings
from attendance.checkin import punching
from attendance.checkin.punching import Sighting
from attendance.classes import courses, marks, meetings, terms
from attendance.clock import DAY, Clock
from attendance.pay import calendar
from attendance.people.roster import Person
from attendance.rules.marks import Status, percentage
from attendance.rules.model import Day
from attendance.schedules import assignments
from attendance.site import Right, Site
from attendance.timekeeping import days
from storage.backlog import SightingClosed
from storage.kinds import RECENT_DAYS
from storage.tables import people, punches


@dataclass(frozen=True, slots=True)
class Hours:
    """The pay period so far."""

    first: date
    last: date
    days: list[Day]
    """Those with punches."""

    @property
    def worked(self) -> int:
        """In minutes. As in reports, a day counts only once each in has its out."""
        return sum(day.worked or 0 for day in self.days)


@dataclass(frozen=True, slots=True)
class RecentPunches:
    """All that a door station knows. It has no leave or pay rules, so it cannot give hours."""

    times: list[datetime]
    """Local, and in order."""


@dataclass(frozen=True, slots=True)
class OwnClass:
    name: str
    today: list[tuple[datetime, Status]]
    """The local start of each of today's meetings, with their mark."""
    percent: float | None


@dataclass(frozen=True, slots=True)
class Classes:
    classes: list[OwnClass]
    """Today's first, in order of time."""
    has_marks: bool
    """False at a door station, which does not get teachers' marks. Everything is then "unmarked"."""


OwnRecord = Hours | RecentPunches | Classes


def of(site: Site, person: Person) -> OwnRecord:
    """Returns a pupil's classes, or anyone else's hours. Call it only for someone who has just given their PIN."""
    site.require(Right.RECORD)
    site = site.unchecked()
    if settings.KIND.get(site) == "school":
        has_shift = any(
            one.schedule for one in assignments.on(site, Clock(site).today()).get(person.uuid, ())
        )
        if courses.of_person(site, person) or not has_shift:
            return _classes(site, person)
    if site.is_door:
        return _recent_punches(site, person)
    first, last = calendar.this_period(site)
    return Hours(first, last, [day for day in days.of(site, person, first, last) if day.stints])


def language_of(site: Site, person: str) -> str:
    """Returns the language in which to speak to the person who has this UUID."""
    site.require(Right.RECORD)
    return settings.language_for(site, people.by_uuid(site.store, person))


def excuse(site: Site, sighting: Sighting) -> None:
    """Takes a sighting off the review list, because its candidate had only come to look at their record."""
    site.require(Right.RECORD)
    site.backlog.add(SightingClosed(site.now(), sighting.uuid, "dismissed"))


def _recent_punches(site: Site, person: Person) -> RecentPunches:
    clock = Clock(site)
    # The earliest date that a door sees is cut off part of the way through.
    since = clock.midnight(clock.today() - (RECENT_DAYS - 1) * DAY)
    found = punching.waiting_punches(site, person.uuid)
    found += punches.between(site.store, since, site.now() + DAY, person.uuid)
    minutes = {
        one.at.replace(second=0, microsecond=0) for one in found if one.at >= since and not one.meeting
    }
    return RecentPunches([clock.local(at) for at in sorted(minutes)])


def _classes(site: Site, person: Person) -> Classes:
    clock, term, is_door = Clock(site), terms.current(site), site.is_door
    today, memberships = clock.today(), courses.of_person(site, person)
    current = {
        course
        for course, membership in memberships
        if not course.archived and membership.first <= today <= (membership.last or today)
    }
    first = term.first if term else min((one.first for _, one in memberships), default=today)
    found = []
    for course in current:
        made = [] if is_door else marks.of_member(site, course, person, first, today)
        status = {meeting.uuid: mark.status for meeting, mark in made}
        todays = [
            (clock.local(meeting.starts_at), status.get(meeting.uuid, "unmarked"))
            for meeting in meetings.between(site, course, today, today)
            if not meeting.cancelled
        ]
        found.append(OwnClass(course.name, todays, percentage(Counter(status.values()))))
    found.sort(key=lambda one: (not one.today, one.today[:1], one.name))
    return Classes(found, not is_door)
