"""A made-up school on the last day of a 15-week term, with a gate and a door to each room."""

from datetime import UTC, date, datetime, time, timedelta

from attendance import settings
from attendance.access import accounts
from attendance.classes import courses, marks, meetings, school_hours, terms, timetable
from attendance.classes.doors.door_uptime import GATE
from attendance.schedules import zone
from benchmarks.support.sample_firm import NOW, some_name
from storage.tables import people, punches, sightings, uptime
from storage.tables.biometric import faces
from storage.tables.hours import schedules
from storage.tables.school import classes
from tests.support.user import User

FIRST, LAST = date(2026, 8, 31), date(2026, 12, 13)
CLASSES_EACH = 5


def class_count(students):
    return max(CLASSES_EACH, students * 3 // 50)


def build(site, count, chance):
    """Most students miss one meeting or day in twenty, and one in ten misses a quarter."""
    site.now = lambda: datetime.combine(FIRST, time(), UTC)
    settings.ORGANISATION.set(site, "Sample school")
    settings.KIND.set(site, "school")
    accounts.set_password(site, User.password)
    zone.change(site, "UTC")
    terms.save(site, terms.Term("Autumn", FIRST, LAST))
    school_hours.change(site, school_hours.SchoolHours(time(8), time(18)))
    students = [
        people.Person(f"{n:05}", some_name(chance), f"Year {n % 7}", f"{n}@example.org" if n % 50 else "")
        for n in range(count)
    ]
    people.save(site.store, students, site.now())
    misses = {one.uuid: 0.25 if chance.random() < 0.1 else 0.05 for one in students}
    with site.store.write():
        for one in students:
            faces.add_consent(site.store, one.uuid, faces.Consent("on record", "On file"), site.now())
        members = _fill_classes(site, students, chance)
        site.now = lambda: NOW
        held = [one for one in meetings.of_school(site, FIRST, LAST) if one.starts_at < NOW]
        classes.MEETINGS.save(site.store, held)
        for day in school_hours.between(site, FIRST, LAST):
            here = _pass_the_gate(site, day, misses, chance)
            today = [one for one in held if one.day == day]
            for room in sorted({GATE, *(one.room for one in today)}):
                _keep_door_working(site.store, room, day)
            for meeting in today:
                due = [one.person for one in members[meeting.course] if one.first <= day]
                _hold(site, meeting, due, here, chance)
    accounts.add(site, accounts.Account("Teacher 0", "teacher"), User.password)


def _fill_classes(site, students, chance):
    """Returns each class's memberships, by its UUID. A few students join late, and some have sick leave."""
    listed = [
        courses.save(site, courses.Course(f"Class {n}", teachers=(f"Teacher {n // 5}",)))
        for n in range(class_count(len(students)))
    ]
    for n, course in enumerate(listed):
        weekdays, hour = (0, 2, 4) if n % 2 else (1, 3), 8 + n // 2 % 10
        timetable.add(site, course, weekdays, time(hour), time(hour, 50), FIRST, LAST, room=f"Room {n // 20}")
    members = {course.uuid: [] for course in listed}
    for one in students:
        for course in chance.sample(listed, CLASSES_EACH):
            joined = FIRST + timedelta(chance.randrange(21) if chance.random() < 0.05 else 0)
            members[course.uuid].append(classes.Membership(course.uuid, one.uuid, joined, None))
        if chance.random() < 0.3:
            day = FIRST + timedelta(chance.randrange(100))
            schedules.LEAVE.save(site.store, [schedules.Leave(one.uuid, "sick", day, day + timedelta(2))])
    classes.MEMBERSHIPS.save(site.store, (one for its in members.values() for one in its))
    return members


def _keep_door_working(store, room, day):
    uptime.beat(store, room or "Gate", datetime.combine(day, time(5), UTC), room)
    store.db.execute("UPDATE uptime SET until = since + 14 * 3600 WHERE id = last_insert_rowid()")


def _pass_the_gate(site, day, misses, chance):
    """Records arrivals and departures, and returns who is at school. A few slip past the gate."""
    here = [person for person, share in misses.items() if chance.random() > share]
    made = [
        punches.Punch(at, person, "face", direction, "Gate", liveness="passed")
        for hour, direction in ((7.85, "in"), (18.1, "out"))
        for person in here
        if (at := datetime.combine(day, time(), UTC) + timedelta(hours=chance.gauss(hour, 0.15))) < NOW
        if chance.random() > 0.03
    ]
    punches.append(site.store, sorted(made, key=lambda punch: punch.at), site.now())
    return {*here}


def _hold(site, meeting, members, here, chance):
    """Records one meeting: check-ins around its start, a few hand marks, and now and then a doubt or a mistake."""
    store, start = site.store, meeting.starts_at
    came = [person for person in members if person in here and chance.random() > 0.01]
    check_ins = (
        punches.Punch(
            start + timedelta(seconds=round(chance.gauss(-120, 240))),
            person,
            "face",
            camera=meeting.room,
            meeting=meeting.uuid,
            liveness="passed",
            room=meeting.room,
        )
        for person in came
    )
    punches.append(store, check_ins, start)
    by_hand = (
        classes.HandMark(
            meeting.uuid, person, chance.choice(("present", "excused")), "", "", meeting.ends_at, 1
        )
        for person in members
        if chance.random() < 0.02
    )
    classes.MARKS.save(store, by_hand)
    if came and chance.random() < 0.1:
        marks.clear(site, meeting, [people.by_uuid(store, chance.choice(came))])
    if members and chance.random() < 0.1:
        who = chance.choice(members)
        sightings.add(
            store, sightings.Sighting(start, who, meeting.room, "in", meeting.uuid, "neural", 0.4, "unsure")
        )
