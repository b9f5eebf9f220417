"""The consent notice promises that someone who declines face enrolment is at no disadvantage."""

from datetime import time, timedelta

import pytest

from attendance.access import pins
from attendance.checkin import pin_punching
from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from attendance.classes import marks, meetings, school_hours
from attendance.classes.school_hours import SchoolHours
from attendance.people import roster
from attendance.privacy import erasure
from tests.attendance.office import on
from tests.attendance.school.gate import MONDAY, School
from tests.support import faces

pytest_plugins = ["tests.attendance.school.gate"]

GATE, ROOM = Post("Gate"), Post("Door", room="B12")
WEEKS = {
    # What each does, and then their marks for the school day, for Maths and for Art.
    "on time": ([(GATE, "08:20"), (ROOM, "09:00"), (ROOM, "09:58")], ["present", "present", "present"]),
    "late": ([(GATE, "09:05"), (ROOM, "09:10"), (ROOM, "10:10")], ["late", "late", "late"]),
    "absent": ([], ["absent", "absent", "absent"]),
    "only at the gate": ([(GATE, "08:20")], ["present", "absent", "absent"]),
    "only the second class": ([(ROOM, "09:58")], ["present", "absent", "present"]),
    "stays for the second": ([(ROOM, "08:55")], ["present", "present", "present"]),
    "roll call": ([("roll call", "10:20")], ["present", "absent", "present"]),
}


@pytest.mark.parametrize("name", ["neural"])
def test_a_student_with_only_a_pin_gets_the_same_marks_as_one_with_a_face(enrolled):
    site, gallery = enrolled
    school = School(site)
    both = [roster.require(site, "1"), school.student("Declined", face=False)]
    both[0] = roster.save(site, roster.Person("1", "Enrolled", employed_from=on(MONDAY), uuid=both[0].uuid))
    school.enrol(both[0])
    pins.set_pin(site, both[1], "4821")
    school_hours.change(site, SchoolHours())
    school.teach("Maths", 9, both, ROOM.room)
    school.teach("Art", 10, both, ROOM.room)
    for week, (story, (check_ins, expected)) in enumerate(WEEKS.items()):
        day = str(on(MONDAY) + timedelta(weeks=week))
        for source in ("camera", "keypad"):
            school.door_works("08:15", "08:45", day=day, source=source)
            school.door_works("08:50", "10:15", ROOM.room, day, source=source)
        for post, at in check_ins:
            school.it_is(f"{day} {at}")
            if post == "roll call":
                post = Post("Desk", meeting=meetings.open_roll_call(site, school.meeting("Art", day)).uuid)
            frames = (Frame(image, n, n / 10) for n, image in enumerate(faces.visit(1, (6,), gap=0)))
            list(Watcher(site, gallery, post, turn=False, start=site.now()).run(frames))
            pin_punching.punch(site, "Declined", "4821", post)
        school.it_is(f"{day} 20:00")
        rolls = [school.roll(course, day) for course in ("Maths", "Art")]
        for person, at_school in zip(both, school.day_marks(both, day), strict=True):
            assert [at_school, *(roll[person.name] for roll in rolls)] == expected, (story, person.name)


@pytest.fixture
def four(school):
    found = [
        school.student("Both"),
        school.student("Face", pin=False),
        school.student("PIN", face=False),
        school.student("Neither", face=False, pin=False),
    ]
    school_hours.change(school.site, SchoolHours(start=time(9)))
    school.teach("Maths", 9, found, ROOM.room)
    return found


def doors_work(school, source, since="08:45", until="09:30"):
    for room in ("", ROOM.room):
        school.door_works(since, until, room, source=source)
    school.it_is(f"{MONDAY} 20:00")


def absent(school, people):
    """Returns who is absent, having checked that the room and the gate agree and that the rest are unmarked."""
    roll = school.roll("Maths")
    assert [roll[one.name] for one in people] == school.day_marks(people)
    assert {*roll.values()} <= {"absent", "unmarked"}
    return [one.name for one in people if roll[one.name] == "absent"]


@pytest.mark.parametrize(
    ("doors", "expected"),
    [
        ([["camera"]], ["Both", "Face"]),
        ([["recording"]], ["Both", "Face"]),
        ([["keypad"]], ["Both", "PIN"]),
        ([["camera"], ["keypad"]], ["Both", "Face", "PIN"]),
        ([["camera", "08:45", "09:02"], ["keypad", "09:00", "09:30"]], ["Both"]),
    ],
)
def test_a_door_makes_absent_only_those_whom_it_could_have_recorded(school, four, doors, expected):
    for door in doors:
        doors_work(school, *door)
    assert absent(school, four) == expected


def test_the_roll_is_left_for_the_teacher_to_finish(school, four):
    doors_work(school, "camera")
    meeting = school.meeting("Maths")
    roll = marks.roll(school.site, meeting)
    assert (roll.taken, roll.counts) == (False, True)
    assert [one.person.name for one in roll.members if "no way to check in" in one.note] == ["Neither", "PIN"]
    marks.mark(school.site, meeting, [four[2]], "present")
    marks.finish(school.site, meeting)
    assert school.roll("Maths") == {"Both": "absent", "Face": "absent", "PIN": "present", "Neither": "absent"}


def test_enrolling_or_erasing_a_face_changes_no_earlier_mark(school, four):
    doors_work(school, "camera")
    school.enrol(four[2])
    erasure.erase_face(school.site, four[1])
    assert absent(school, four) == ["Both", "Face"]


def test_a_first_pin_changes_no_earlier_mark(school, four):
    doors_work(school, "keypad")
    pins.set_pin(school.site, four[3], "4821")
    assert absent(school, four) == ["Both", "PIN"]


def test_a_face_that_was_erased_before_the_class_does_not_count(school, four):
    erasure.erase_face(school.site, four[1])
    doors_work(school, "camera")
    assert absent(school, four) == ["Both"]


def test_a_large_school_gets_the_same_marks(school):
    school_hours.change(school.site, SchoolHours(start=time(9)))
    with school.site.store.write():
        people = [school.student(f"S{n}", face=n % 2 == 0) for n in range(300)]
    doors_work(school, "camera")
    assert school.day_marks(people) == ["absent", "unmarked"] * 150
