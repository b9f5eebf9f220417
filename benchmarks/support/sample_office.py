"""Made-up shifts, leave, classes and punches, for timing the window and for pictures of it."""

import random
from dataclasses import replace
from datetime import time, timedelta

from attendance import settings
from attendance.access import accounts
from attendance.classes import courses, meetings, timetable
from attendance.clock import Clock, unix_minute
from attendance.schedules import assignments, holidays, rotations, shifts, zone
from attendance.timekeeping.planner import Planner
from attendance.timekeeping.unmatched import import_uuid
from storage.tables import people, punches
from storage.tables.hours.schedules import LEAVE, Leave
from storage.tables.school import classes

DEPARTMENTS = "Dispatch", "Workshop", "Sales", "Accounts", "Support"
PASSWORD = "only a sample"


def staff_an_office(site, staff, days):
    """Eight in ten work days, one nights and one a rotation. A few are late, absent, on leave or miss a punch."""
    chance, now = random.Random(1), unix_minute(site.now())
    settings.ORGANISATION.set(site, "Sample organisation")
    accounts.set_password(site, PASSWORD)
    zone.change(site, "Europe/London")
    holidays.set_region(site, "GB", "ENG")
    today = Clock(site).today()
    first = today - timedelta(days)
    staff = [replace(person, department=DEPARTMENTS[n % 5]) for n, person in enumerate(staff)]
    people.save(site.store, staff, site.now())
    day = shifts.add(site, shifts.Shift("Day", time(9), time(17), grace=5, unpaid_break=30))
    night = shifts.add(site, shifts.Shift("Night", time(22), time(6)))
    steps = day.uuid, day.uuid, night.uuid, night.uuid, None, None
    rota = rotations.add(site, rotations.Rotation("Two and two", first, steps, (("A", 0), ("B", 3))))
    with site.store.write():
        assignments.ASSIGNMENTS.save(
            site.store,
            (
                assignments.Assignment(
                    person.uuid,
                    *{8: (night.uuid, ""), 9: (rota.uuid, "A")}.get(n % 10, (day.uuid, "")),
                    first,
                    None,
                )
                for n, person in enumerate(staff)
            ),
        )
        starts = ((person, first + timedelta(chance.randrange(days + 5))) for person in staff[2::3])
        LEAVE.save(site.store, (Leave(person.uuid, "annual", at, at + timedelta(4)) for person, at in starts))
    planner, rows = Planner(site, Clock(site), first, today), []
    for person in staff:
        for plan in planner.plans(person):
            if plan.slots and not plan.leave and (luck := chance.random()) > 0.03:
                minutes = plan.slots[0].start + chance.gauss(-5, 8), plan.slots[0].end + chance.gauss(6, 9)
                seconds = [int(60 * minute) for minute in minutes[: 1 + (luck > 0.035)] if minute < now]
                rows += [
                    (import_uuid(person.uuid, 2 * at), person.uuid, at, "unspecified", "Door", "")
                    for at in seconds
                ]
    punches.append_imported(site.store, sorted(rows), "sample", site.now())
    return staff


def add_classes(site, students, days):
    """Up to twenty classes of sixty, each meeting twice a week, with every past roll taken."""
    chance, today = random.Random(2), Clock(site).today()
    first = today - timedelta(days)
    for number, start in enumerate(range(0, min(len(students), 1200), 60)):
        course, members = (
            courses.save(site, courses.Course(f"Sample class {number + 1}")),
            students[start : start + 60],
        )
        courses.join(site, course, members, first)
        weekdays = sorted({today.weekday(), (today.weekday() + 2) % 5})
        timetable.add(site, course, weekdays, time(9 + number % 8), time(10 + number % 8), first)
        with site.store.write():
            for meeting in meetings.between(site, course, first, today):
                if meeting.starts_at < site.now():
                    kept = meetings.keep(site, meeting)
                    statuses = chance.choices(
                        ("present", "late", "excused", "absent"), (82, 8, 3, 7), k=len(members)
                    )
                    marks = zip(members, statuses, strict=True)
                    classes.MARKS.save(
                        site.store,
                        (
                            classes.HandMark(kept.uuid, p.uuid, status, "sample", "", kept.starts_at, 1)
                            for p, status in marks
                        ),
                    )
