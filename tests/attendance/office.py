"""An office in London with a Day and a Night shift, and a clock that tests can move.

Tests import this before pytest loads it for its fixture, hence PYTEST_DONT_REWRITE.
"""

from datetime import UTC, date, datetime, time

import pytest

from attendance import settings
from attendance.clock import Clock
from attendance.people import roster
from attendance.people.roster import Person
from attendance.reports import audit_log
from attendance.schedules import assignments, shifts, zone
from attendance.schedules.shifts import Shift
from attendance.timekeeping import days, exceptions
from storage.tables import punches

on = date.fromisoformat
at = datetime.fromisoformat
EVERY_DAY = tuple(range(7))


class Office:
    def __init__(self, site, timezone="Europe/London"):
        self.site = site
        site.now = lambda: datetime(2026, 12, 1, 12, tzinfo=UTC)
        zone.change(site, timezone)
        self.day = shifts.add(site, Shift("Day", time(9), time(17), grace=5, unpaid_break=30))
        self.night = shifts.add(site, Shift("Night", time(22), time(6), EVERY_DAY))

    def it_is(self, moment):
        now = Clock(self.site).instant(at(moment))
        self.site.now = lambda: now

    def set(self, since=None, **values):
        for name, value in values.items():
            getattr(settings, name.upper()).set(self.site, str(value), since and on(since))

    def shift(self, name, start, end, days=EVERY_DAY, **more):
        return shifts.add(self.site, Shift(name, time(start), time(end), days, **more))

    def hire(self, person_id="1", schedule=None, name="Ana", **details):
        person = roster.save(self.site, Person(person_id, name, **details))
        if schedule:
            self.assign(person, schedule, "2026-01-01")
        return person

    def assign(self, person, schedule, first, last=None, **more):
        return assignments.assign(self.site, schedule, [person], on(first), last and on(last), **more)

    def punch(self, person, day, *times):
        """A time may end in " in" or " out"."""
        clock, made = Clock(self.site), []
        for text in times:
            moment, _, direction = text.partition(" ")
            instant = clock.instant(at(f"{day} {moment}"))
            made.append(punches.Punch(instant, person.uuid, "face", direction or "unspecified"))
        punches.append(self.site.store, made, self.site.now())
        return made

    def days(self, person, first, last=None):
        return days.of(self.site, person, on(first), on(last or first))

    def figures(self, person, day):
        [found] = self.days(person, day)
        return found.status, found.worked, found.late, found.overtime

    def exceptions(self, first, last=None, **more):
        return exceptions.between(self.site, on(first), on(last or first), **more)

    def log(self):
        return [(row["action"], row["detail"]) for row in audit_log.table(self.site).records()]


@pytest.fixture
def office(site):
    return Office(site)
