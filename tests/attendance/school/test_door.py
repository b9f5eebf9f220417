import sqlite3
from contextlib import closing
from datetime import time

import pytest

from attendance.access import pins
from attendance.checkin import greeting, pin_punching, punching, review
from attendance.checkin.punching import Post
from attendance.classes import courses, marks, meetings, school_hours, timetable
from attendance.classes.school_hours import SchoolHours
from storage.database import FILE_NAME
from tests.attendance.office import on
from tests.attendance.school.gate import MONDAY

pytest_plugins = ["tests.attendance.school.gate"]

ROOM = "B12"


@pytest.fixture
def people(school):
    """Maths is at nine and Art at ten, in one room. Cy and Di are in both, and Ed is in neither."""
    found = ana, ben, cy, di, _ = [school.student(name) for name in ("Ana", "Ben", "Cy", "Di", "Ed")]
    school.teach("Maths", 9, [ana, cy, di], ROOM)
    school.teach("Art", 10, [ben, cy, di], ROOM)
    return found


def told(school, person, at, room=ROOM, **more):
    return greeting.greet(school.site, school.check_in(person, at, room, **more))


@pytest.mark.parametrize(
    ("who", "at", "course"),
    [
        (0, "08:29", ""), (0, "08:30", "Maths"), (0, "09:58", "Maths"), (0, "10:01", ""),
        (1, "09:00", ""), (1, "09:35", "Art"), (1, "11:00", ""),
        (2, "09:49", "Maths"), (2, "09:50", "Art"), (4, "09:00", ""),
    ],
)  # fmt: skip
def test_a_check_in_is_for_the_class_that_the_person_is_arriving_for(school, people, who, at, course):
    said = told(school, people[who], at, room="b 12")
    assert (said.course, said.has_no_class, said.coming_in) == (course, not course, True)


def test_another_room_a_cancelled_meeting_and_an_exit_mark_no_one(school, people):
    assert told(school, people[0], "09:00", "C1").has_no_class
    leaving = told(school, people[0], "09:01", direction="out")
    assert (leaving.course, leaving.coming_in, leaving.has_no_class) == ("", False, False)
    meetings.cancel(school.site, school.meeting("Maths"))
    assert told(school, people[0], "09:02").has_no_class
    assert set(school.roll("Maths").values()) == {"unmarked"}


def test_the_door_takes_the_roll_and_lateness_counts_from_the_start(school, people):
    ana, _, cy, *_ = people
    school.door_works("08:50", "09:30", ROOM)
    school.it_is(f"{MONDAY} 09:05")
    assert set(school.roll("Maths").values()) == {"unmarked"}
    school.check_in(ana, "09:06", ROOM)
    assert school.roll("Maths") == {"Ana": "late", "Cy": "absent", "Di": "absent"}
    school.it_is(f"{MONDAY} 09:20")
    called = meetings.open_roll_call(school.site, school.meeting("Maths"))
    seen = Post("Door", meeting=called.uuid, room=ROOM).sighting(school.site.now(), cy.uuid, "neural", 1)
    punching.record(school.site, punching.punch_of(seen))
    assert school.roll("Maths") == {"Ana": "late", "Cy": "present", "Di": "absent"}


@pytest.mark.parametrize("spans", [[], [("09:29", "10:00")], [("08:00", "08:57")], [("09:01", "10:00")]])
def test_a_door_that_was_not_working_makes_no_one_absent(school, people, spans):
    for span in spans:
        school.door_works(*span, ROOM)
    school.door_works("08:00", "10:00")
    school.door_works("08:00", "10:00", "C1")
    school.check_in(people[0], "09:30", ROOM)
    assert school.roll("Maths") == {"Ana": "late", "Cy": "unmarked", "Di": "unmarked"}


def test_two_doors_cover_for_each_other_and_take_a_meeting_to_which_no_one_came(school, people):
    school.door_works("08:00", "09:02", ROOM)
    school.door_works("09:00", "09:30", ROOM, camera="Keypad", source="keypad")
    school.it_is(f"{MONDAY} 12:00")
    assert set(school.roll("Maths").values()) == {"absent"}
    assert set(school.roll("Art").values()) == {"unmarked"}


def test_the_cool_down_does_not_swallow_the_next_class(school, people):
    cy = people[2]
    said = [told(school, cy, at) for at in ("09:48", "09:49", "09:50", "10:55")]
    assert [(one.course, one.new) for one in said] == [
        ("Maths", True),
        ("Maths", False),
        ("Art", True),
        ("Art", False),
    ]
    assert all(one.coming_in for one in said)


@pytest.mark.parametrize(
    ("later", "status"),
    [
        ([], "present"),
        (["10:10"], "late"),
        (["10:58"], "present"),
        (["10:00 out"], "absent"),
        (["09:20 out"], "present"),
    ],
)
def test_someone_in_both_classes_who_stays_is_present_at_the_second(school, people, later, status):
    ana, _, cy, *_ = people
    school.door_works("08:30", "11:00", ROOM)
    for person in (ana, cy):
        school.check_in(person, "09:10", ROOM)
    for at, _, direction in (one.partition(" ") for one in later):
        school.check_in(cy, at, ROOM, direction=direction or "unspecified")
    school.it_is(f"{MONDAY} 12:00")
    assert school.roll("Art") == {"Ben": "absent", "Cy": status, "Di": "absent"}


def test_a_stay_runs_through_a_double_lesson_until_a_long_break_or_a_mark_by_hand(school, people):
    _, _, cy, di, _ = people
    art = courses.require(school.site, "Art")
    timetable.add(school.site, art, [0], time(11, 15), time(12), room=ROOM)
    school.teach("Latin", 13, [cy, di], ROOM)
    school.door_works("08:30", "14:00", ROOM)
    for person in (cy, di):
        school.check_in(person, "09:00", ROOM)
    school.it_is(f"{MONDAY} 15:00")
    first, second = meetings.between(school.site, art, on(MONDAY), on(MONDAY))
    marks.mark(school.site, first, [di], "absent")
    found = {one.person.name: (one.status, one.note) for one in marks.roll(school.site, second).members}
    assert found == {
        "Ben": ("absent", ""),
        "Cy": ("present", "Stayed from the class before"),
        "Di": ("absent", ""),
    }
    assert school.roll("Latin") == {"Cy": "absent", "Di": "absent"}


def test_a_roll_call_at_the_door_lets_the_next_class_check_in(school, people):
    school.it_is(f"{MONDAY} 09:55")
    called = meetings.open_roll_call(school.site, school.meeting("Maths"))
    for person in people:
        pins.set_pin(school.site, person, "4821")
    post = Post("Keypad", meeting=called.uuid, room=ROOM)
    receipts = [pin_punching.punch(school.site, name, "4821", post) for name in ("Ben", "Cy", "Ed")]
    assert [greeting.greet(school.site, one).course for one in receipts] == ["Art", "Maths", "Maths"]


def test_a_sighting_is_unsure_in_its_class_and_marks_the_class_of_whoever_it_was(school, people):
    ana, ben, *_ = people
    school.door_works("08:30", "11:00", ROOM)
    school.it_is(f"{MONDAY} 09:55")
    assert punching.queue(
        school.site, Post("Door", room=ROOM).sighting(school.site.now(), ana.uuid, "neural", 0.4)
    )
    school.it_is(f"{MONDAY} 18:00")
    assert school.roll("Maths")["Ana"] == "unsure"
    [(sighting, _)] = review.waiting(school.site)
    review.accept(school.site, sighting, ben)
    assert (school.roll("Maths")["Ana"], school.roll("Art")["Ben"]) == ("absent", "present")


def test_a_locked_database_loses_no_mark_and_the_class_is_still_named(school, people):
    with closing(sqlite3.connect(school.site.folder / FILE_NAME, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        school.door_works("08:50", "09:15", ROOM)
        said = [told(school, people[0], at) for at in ("09:00", "09:15")]
        assert [(one.course, one.new) for one in said] == [("Maths", True), ("Maths", False)]
    assert school.site.backlog.flush()
    assert school.roll("Maths") == {"Ana": "present", "Cy": "absent", "Di": "absent"}


def test_the_gate_never_says_goodbye_and_does_not_swallow_a_rooms_check_in(school, people):
    school_hours.change(school.site, SchoolHours(), on(MONDAY))
    ana = people[0]
    assert all(told(school, ana, at, "").coming_in for at in ("08:00", "08:58"))
    assert told(school, ana, "08:59").new
    assert not told(school, ana, "15:30", "", direction="out").coming_in


def test_a_recording_that_ends_before_a_class_takes_it_only_if_it_shows_someone_arriving(school, people):
    school.door_works("08:45", "09:52", ROOM, source="recording")
    school.it_is(f"{MONDAY} 12:00")
    assert set(school.roll("Maths").values()) == {"absent"}
    assert set(school.roll("Art").values()) == {"unmarked"}
    school.check_in(people[1], "09:51", ROOM)
    school.it_is(f"{MONDAY} 12:00")
    assert school.roll("Art") == {"Ben": "present", "Cy": "absent", "Di": "absent"}
