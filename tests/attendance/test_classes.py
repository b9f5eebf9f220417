from datetime import time

import pytest

from attendance import reports
from attendance.classes import courses, marks, meetings, timetable
from attendance.errors import AttendanceError
from attendance.schedules import holidays, leave
from storage.tables import punches
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]

MARCH = on("2026-03-01"), on("2026-03-31")


@pytest.fixture
def maths(office):
    course = courses.save(office.site, courses.Course("Maths"))
    timetable.add(office.site, course, [0], time(10), time(11), *MARCH)
    return course


def student(office, course, name, first="2026-03-01"):
    person = office.hire(name, name=name)
    courses.join(office.site, course, [person], on(first))
    return person


def see(office, person, meeting, now, liveness="supervised", camera=""):
    office.it_is(now)
    mark = punches.Punch(
        office.site.now(), person.uuid, "face", camera=camera, meeting=meeting.uuid, liveness=liveness
    )
    punches.append(office.site.store, [mark], office.site.now())


def statuses(office, meeting):
    return {mark.person.name: mark.status for mark in marks.roll(office.site, meeting).members}


@pytest.mark.parametrize(
    ("opened", "in_time", "late"), [("09:45", "10:05:59", "10:06"), ("10:20", "10:25", "10:26")]
)
def test_late_counts_from_the_later_of_start_and_opening(office, maths, opened, in_time, late):
    ana, ben, cy, di, _ = (student(office, maths, name) for name in "ABCDE")
    office.it_is(f"2026-03-02 {opened}")
    meeting = meetings.start(office.site, maths)
    assert meeting.starts_at.hour == 10
    see(office, ana, meeting, f"2026-03-02 {in_time}")
    see(office, ben, meeting, f"2026-03-02 {late}")
    see(office, cy, meeting, "2026-03-02 10:50", "photo")
    see(office, di, meeting, "2026-03-02 10:50", "reviewed", marks.PHOTO_CAMERA)
    assert meetings.start(office.site, maths) == meeting
    assert statuses(office, meeting) == {
        "A": "present",
        "B": "late",
        "C": "present",
        "D": "present",
        "E": "absent",
    }
    assert office.days(ana, "2026-03-02")[0].punches == ()


def test_a_hand_mark_stands_unless_they_walk_in_after_it(office, maths):
    ana, ben = student(office, maths, "A"), student(office, maths, "B")
    office.it_is("2026-03-01 12:00")
    meeting = meetings.find(office.site, maths, on("2026-03-02"))
    marks.mark(office.site, meeting, [ana], "excused", "dentist")
    assert not marks.roll(office.site, meeting).taken
    for person in (ana, ben):
        see(office, person, meeting, "2026-03-02 10:01")
    marks.mark(office.site, meeting, [ben], "absent", "left at once")
    assert statuses(office, meeting) == {"A": "present", "B": "absent"}


def test_the_register_counts_only_meetings_that_were_taken_within_membership(office, maths, tmp_path):
    site = office.site
    ana, ben, cy = (
        student(office, maths, "A"),
        student(office, maths, "B", "2026-03-09"),
        student(office, maths, "C"),
    )
    student(office, maths, "D", "2026-03-30")
    first, second, third, fourth, _ = meetings.between(site, maths, *MARCH)
    leave.save(site, leave.Leave(cy.uuid, "sick", second.day, second.day))
    for meeting, here in (
        (first, [ana, cy]),
        (second, [ben]),
        (third, [ana, ben]),
        (fourth, [office.hire("V", name="V")]),
    ):
        marks.mark(site, meeting, here, "present")
        marks.finish(site, meeting)
    marks.mark(site, fourth, [ana], "late")
    meetings.cancel(site, third)
    assert courses.leave(site, maths, [cy], on("2026-03-20")) == [meetings.get(site, fourth.uuid)]
    assert [
        (*row[1:5], row[-2] and round(row[-2]), row[-1]) for row in reports.register(site, maths, *MARCH).rows
    ] == [
        ("A", "P", "A", "L", 67, "below"),
        ("B", None, "P", "A", 50, "below"),
        ("C", "P", "E", None, 100, None),
        ("D", None, None, None, None, None),
        ("V", None, None, "v", None, "visitor"),
    ]
    assert [row[0] for row in reports.register(site, maths, *MARCH, level=60, only_below=True).rows] == ["B"]
    paths = reports.save_moodle(site, maths, *MARCH, tmp_path / "moodle")
    assert len(paths) == 3
    assert paths[1].read_bytes() == b"\xef\xbb\xbfidnumber,status\r\nA,A\r\nB,P\r\nC,E\r\n"
    with pytest.raises(AttendanceError, match="Archive it"):
        courses.remove(site, maths)


def test_meetings_skip_holidays_and_can_start_on_the_spot(office, maths):
    holidays.add(office.site, "Reading day", on("2026-03-09"))
    office.it_is("2026-03-04 15:00")
    meetings.start(office.site, maths)
    assert [m.day.day for m in meetings.between(office.site, maths, *MARCH)] == [2, 4, 16, 23, 30]


def test_a_photo_added_after_class_is_for_that_class(office, maths):
    office.it_is("2026-03-02 18:00")
    assert meetings.for_photo(office.site, maths).starts_at.hour == 10


def test_joining_twice_is_one_membership(office, maths):
    ana = student(office, maths, "A", "2026-03-09")
    courses.join(office.site, maths, [ana], on("2026-03-02"), on("2026-03-10"))
    [(_, membership)] = courses.memberships(office.site, maths, *MARCH)
    assert (membership.first, membership.last) == (on("2026-03-02"), None)
