"""A school whose doors tests can switch on, and at which they can check people in.

Tests import this before pytest loads it for its fixture, hence PYTEST_DONT_REWRITE.
"""

from datetime import timedelta

import pytest

from attendance import settings
from attendance.checkin import punching
from attendance.classes import school_day
from attendance.clock import Clock
from storage.backlog import Heartbeat
from storage.tables.punches import Punch
from tests.attendance.office import Office, at, on

MONDAY = "2026-03-02"


class School(Office):
    def __init__(self, site):
        super().__init__(site)
        settings.KIND.set(site, "school")
        self.it_is("2026-02-01 12:00")

    def student(self, name):
        return self.hire(name, name=name)

    def door_works(self, since, until, room="", day=MONDAY, camera="Door", **more):
        first, last = (Clock(self.site).instant(at(f"{day} {time}")) for time in (since, until))
        with self.site.backlog.writing() as entries:
            for minute in range((last - first) // timedelta(minutes=1) + 1):
                entries.append(Heartbeat(first + timedelta(minutes=minute), camera, room, **more))

    def check_in(self, person, time, room="", day=MONDAY, direction="unspecified"):
        self.it_is(f"{day} {time}")
        return punching.record(self.site, Punch(self.site.now(), person.uuid, "face", direction, room=room))

    def day_marks(self, people, day=MONDAY):
        found = school_day.between(self.site, people, on(day), on(day))
        return [next((mark.status for mark in found[person.uuid]), None) for person in people]


@pytest.fixture
def school(site):
    return School(site)
