import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from attendance import reports
from attendance.checkin import punching, review
from attendance.classes import courses, marks, meetings
from attendance.errors import AttendanceError
from attendance.schedules import leave
from attendance.site import Site
from storage.tables.punches import Punch
from tests.attendance.test_classes import MARCH, maths, statuses, student  # noqa: F401

pytest_plugins = ["tests.attendance.office"]


@pytest.fixture
def room(office, maths):  # noqa: F811
    office.ana, office.ben = student(office, maths, "A"), student(office, maths, "B")
    office.it_is("2026-03-02 10:00")
    office.course, office.meeting = maths, meetings.find(office.site, maths)
    return office


def marked(room):
    return list(statuses(room, room.meeting).values())


def percentages(room):
    return [row["percentage"] for row in reports.register(room.site, room.course, *MARCH).records()]


def check_in(room, person, time, liveness="passed"):
    room.it_is(f"2026-03-02 {time}")
    meeting = meetings.keep(room.site, room.meeting).uuid
    punch = Punch(room.site.now(), person.uuid, "face", meeting=meeting, liveness=liveness)
    assert punching.record(room.site, punch).new


def glimpse(room, person, time):
    room.it_is(f"2026-03-02 {time}")
    post = punching.Post("Door", meeting=meetings.keep(room.site, room.meeting).uuid)
    sighting = post.sighting(room.site.now(), person.uuid, "basic", 0.5)
    assert punching.queue(room.site, sighting)
    return sighting


@pytest.mark.parametrize(("status", "percent"), [("present", 100), ("late", 100), ("absent", 0)])
def test_one_hand_mark_counts_and_makes_no_one_else_absent(room, status, percent, tmp_path):
    assert marked(room) == ["unmarked", "unmarked"]
    marks.mark(room.site, room.meeting, [room.ana], status)
    assert (marked(room), percentages(room)) == ([status, "unmarked"], [percent, None])
    assert [row[0] for row in reports.moodle(room.site, room.meeting).rows] == ["A"]
    marks.finish(room.site, room.meeting)
    assert (marked(room), percentages(room)) == ([status, "absent"], [percent, 0])


def test_a_roll_cannot_be_finished_before_its_day(room):
    with pytest.raises(AttendanceError, match="not been held"):
        marks.finish(room.site, meetings.find(room.site, room.course, date(2026, 3, 9)))


def test_clearing_a_hand_mark_leaves_the_meeting_as_it_was(room):
    leave.save(room.site, leave.Leave(room.ben.uuid, "sick", room.meeting.day, room.meeting.day))
    marks.mark(room.site, room.meeting, [room.ana, room.ben], "present")
    marks.clear(room.site, room.meeting, [room.ana, room.ben])
    assert marked(room) == ["unmarked", "excused"]
    assert not marks.roll(room.site, room.meeting).counts


@pytest.mark.parametrize(("liveness", "again"), [("passed", "late"), ("photo", "present")])
def test_a_wrong_check_in_can_be_cleared_and_a_later_one_counts(room, liveness, again):
    check_in(room, room.ben, "10:00")
    check_in(room, room.ana, "10:01", liveness)
    marks.clear(room.site, room.meeting, [room.ana])
    assert marked(room) == ["absent", "present"]
    check_in(room, room.ana, "10:20", liveness)
    assert marked(room) == [again, "present"]


@pytest.mark.parametrize(("settle", "status"), [(review.accept, "present"), (review.dismiss, "absent")])
def test_someone_is_unsure_until_their_sighting_is_settled(room, settle, status):
    check_in(room, room.ben, "10:00")
    sighting = glimpse(room, room.ana, "10:01")
    assert (marked(room), percentages(room)) == (["unsure", "present"], [None, 100])
    settle(room.site, sighting)
    assert marked(room) == [status, "present"]


def test_a_teacher_s_word_stands_over_an_earlier_sighting_but_not_a_later_one(room):
    glimpse(room, room.ana, "10:01")
    marks.mark(room.site, room.meeting, [room.ana, room.ben], "absent")
    glimpse(room, room.ben, "10:10")
    assert marked(room) == ["absent", "unsure"]
    marks.clear(room.site, room.meeting, [room.ben])
    assert marked(room) == ["absent", "unmarked"]


def test_a_register_from_version_1_keeps_its_absences(room, tmp_path):
    folder = tmp_path / "old"
    folder.mkdir()
    path = folder / Path(room.site.store.path).name
    shutil.copy(Path(__file__).parents[1] / "storage" / "released" / "v1.db", path)
    with closing(sqlite3.connect(path)) as old, old:
        old.executescript(
            """INSERT INTO memberships SELECT 'm', classes.uuid, people.uuid, '2026-03-02', NULL
                FROM classes, people WHERE person_id = '1';
            UPDATE marks SET status = 'present';
            UPDATE sightings SET meeting = (SELECT uuid FROM meetings),
                candidate = (SELECT uuid FROM people WHERE person_id = '1');"""
        )
    with Site(folder, key_folder=tmp_path / "old keys") as site:
        site = site.unchecked()
        table = reports.register(site, courses.require(site, "First aid"), *MARCH)
    assert [(row[0], row[2], row[-2]) for row in table.rows] == [("007", "P", 100), ("1", "A", 0)]


@pytest.mark.parametrize("status", ["present", "absent", None])
def test_a_mark_by_hand_settles_that_students_sighting(room, status):
    glimpse(room, room.ana, "10:01")
    glimpse(room, room.ben, "10:02")
    if status:
        marks.mark(room.site, room.meeting, [room.ana], status)
    else:
        marks.clear(room.site, room.meeting, [room.ana])
    assert [person for _, person in review.waiting(room.site)] == [room.ben]
    assert marked(room) == [status or "unmarked", "unsure"]
