"""A school whose doors tests can switch on, and at which they can check people in.

Tests import this before pytest loads it for its fixture, hence PYTEST_DONT_REWRITE.
"""

from datetime import time, timedelta

import pytest

from attendance import settings
from attendance.checkin import punching
from attendance.classes import courses, marks, meetings, school_day, timetable
from attendance.clock import Clock
from storage.backlog import Heartbeat
from storage.tables.access import credentials
from storage.tables.biometric import faces
from storage.tables.punches import Punch
from tests.attendance.office import Office, at, on

MONDAY = "2026-03-02"


class School(Office):
    def __init__(self, site):
        super().__init__(site)
        settings.KIND.set(site, "school")
        self.it_is("2026-02-01 12:00")

    def student(self, name, *, face=True, pin=True):
        """Adds someone whom doors take to have a face and a PIN, without the cost of real ones."""
        person = self.hire(name, name=name)
        if face:
            self.enrol(person)
        if pin:
            credentials.put(self.site.store, person.uuid, "no PIN has this hash", person.uuid)
        return person

    def enrol(self, person):
        faces.add_consent(self.site.store, person.uuid, faces.Consent("person", "Yes"), self.site.now())

    def teach(self, name, hour, members, room=""):
        """Adds a class that meets for an hour on Mondays."""
        course = courses.save(self.site, courses.Course(name))
        timetable.add(self.site, course, [0], time(hour), time(hour + 1), room=room)
        courses.join(self.site, course, members)

    def meeting(self, name, day=MONDAY):
        return meetings.find(self.site, courses.require(self.site, name), on(day))

    def roll(self, name, day=MONDAY):
        return {one.person.name: one.status for one in marks.roll(self.site, self.meeting(name, day)).members}

    def door_works(self, since, until, room="", day=MONDAY, camera="Door", **more):
        first, last = (Clock(self.site).instant(at(f"{day} {end}")) for end in (since, until))
        with self.site.backlog.writing() as entries:
            for minute in range((last - first) // timedelta(minutes=1) + 1):
                entries.append(Heartbeat(first + timedelta(minutes=minute), camera, room, **more))

    def check_in(self, person, moment, room="", day=MONDAY, direction="unspecified"):
        self.it_is(f"{day} {moment}")
        return punching.record(self.site, Punch(self.site.now(), person.uuid, "face", direction, room=room))

    def day_marks(self, people, day=MONDAY):
        found = school_day.between(self.site, people, on(day), on(day))
        return [next((mark.status for mark in found[person.uuid]), None) for person in people]


@pytest.fixture
def school(site):
    return School(site)
