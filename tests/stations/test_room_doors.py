from datetime import UTC, datetime, time, timedelta

from attendance.checkin import greeting, punching
from attendance.checkin.punching import Post
from attendance.classes import courses, marks, meetings, school_day, school_hours, timetable
from attendance.classes.school_hours import SchoolHours
from attendance.people import roster
from attendance.schedules import zone
from storage.tables.access import credentials
from storage.tables.punches import Punch


def test_two_doors_of_a_room_mark_one_meeting_while_cut_off(firm, site):
    day = datetime.now(UTC).date() - timedelta(1)
    nine = datetime.combine(day, time(9), UTC)
    zone.change(site, "UTC")
    ana, ben, cy = people = [
        roster.save(site, roster.Person(name, name, employed_from=day)) for name in "ABC"
    ]
    maths = courses.save(site, courses.Course("Maths"))
    timetable.add(site, maths, range(7), time(9), time(10), day, room="B12")
    courses.join(site, maths, people, day)
    school_hours.change(site, SchoolHours(weekdays=tuple(range(7))), day)
    credentials.put(site.store, cy.uuid, "no PIN has this hash", cy.uuid)
    firm.start()
    doors = [firm.join(name, "door", remote=True) for name in ("Front", "Back")]
    firm.network.set("down")
    for door, person, minutes in ((doors[0], ana, 0), (doors[1], ben, 8), (doors[1], ana, 20)):
        made = Punch(nine + timedelta(minutes=minutes), person.uuid, "PIN", room="B12")
        assert greeting.greet(door, punching.record(door, made)).course == "Maths"
    for minutes in range(-10, 15):
        punching.beat(doors[0], Post("Keypad", room="B12"), nine + timedelta(minutes=minutes), "keypad")
    meeting = meetings.find(site, maths, day)
    assert not marks.roll(site, meeting).counts
    firm.network.set("up")
    firm.sync()
    assert [one.status for one in marks.roll(site, meeting).members] == ["present", "late", "absent"]

    other = firm.join("Annexe", "office")
    school_day.mark(site, [cy], day, "excused")
    firm.sync()
    found = school_day.between(other, people, day, day)
    assert [its[0].status for its in found.values()] == ["present", "present", "excused"]
    assert doors[0].store.rows("SELECT * FROM day_marks") == []
