"""The consent notice promises that someone who declines face enrolment is at no disadvantage."""

from datetime import timedelta

import pytest

from attendance.access import pins
from attendance.checkin import pin_punching
from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from attendance.classes import meetings, school_hours
from attendance.classes.school_hours import SchoolHours
from attendance.people import roster
from tests.attendance.office import on
from tests.attendance.school.gate import MONDAY, School
from tests.support import faces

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
    both = [roster.require(site, "1"), school.student("Declined")]
    both[0] = roster.save(site, roster.Person("1", "Enrolled", employed_from=on(MONDAY), uuid=both[0].uuid))
    pins.set_pin(site, both[1], "4821")
    school_hours.change(site, SchoolHours())
    school.teach("Maths", 9, both, ROOM.room)
    school.teach("Art", 10, both, ROOM.room)
    for week, (story, (check_ins, expected)) in enumerate(WEEKS.items()):
        day = str(on(MONDAY) + timedelta(weeks=week))
        school.door_works("08:15", "08:45", day=day)
        school.door_works("08:50", "10:15", ROOM.room, day)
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
