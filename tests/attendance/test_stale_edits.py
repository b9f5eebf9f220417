"""An edit made from an old copy of a record changes only the fields that were edited."""

from dataclasses import replace
from datetime import time

import pytest

from attendance.classes import courses, timetable
from attendance.errors import AttendanceError
from attendance.imports import roster
from attendance.people import consent
from attendance.people import roster as people
from attendance.privacy import erasure
from attendance.schedules import leave, rotations, shifts
from tests.attendance.office import Office, on


@pytest.fixture
def office(site):
    return Office(site)


@pytest.mark.parametrize("save", [people.save, people.edit])
def test_saving_an_email_does_not_bring_someone_back(office, site, save):
    stale = office.hire()
    people.archive(site, stale)
    archived = people.require(site, "1")
    save(site, replace(stale, email="ana@example.org"))
    assert archived.archived_at and people.require(site, "1") == replace(archived, email="ana@example.org")


def test_archiving_and_restoring_keep_newer_details(office, site):
    stale = office.hire()
    people.save(site, replace(stale, name="Ana Silva"))
    people.archive(site, stale)
    archived = people.require(site, "1")
    people.save(site, replace(archived, department="Sales"))
    people.restore(site, archived)
    assert people.require(site, "1") == replace(stale, name="Ana Silva", department="Sales")


def test_a_copy_from_before_the_archiving_can_restore(office, site):
    stale = office.hire()
    people.archive(site, stale)
    people.restore(site, stale)
    assert people.require(site, "1") == stale


@pytest.mark.parametrize("act", [people.save, people.edit, people.archive, people.restore])
def test_no_edit_brings_back_a_deleted_person(office, site, act):
    stale = office.hire()
    erasure.delete_person(site, stale)
    with pytest.raises(AttendanceError, match="has been removed"):
        act(site, replace(stale, email="ana@example.org"))
    assert people.everyone(site) == []


def test_two_edits_are_checked_together(office, site):
    stale = office.hire()
    people.edit(site, replace(stale, employed_to=on("2026-03-01")))
    with pytest.raises(AttendanceError, match="before it begins"):
        people.edit(site, replace(stale, employed_from=on("2026-04-01")))


def test_a_roster_makes_only_the_changes_that_were_previewed(office, site, tmp_path):
    ana, bo, cy = (office.hire(id_, name=name) for id_, name in (("1", "Ana"), ("2", "Bo"), ("3", "Cy")))
    (tmp_path / "r.csv").write_text("ID,Name,Department\n1,Ana,Sales\n2,Bo,\n3,Cy,Sales\n4,Di,\n")
    read = roster.read(tmp_path / "r.csv")
    shown = roster.preview(site, read)
    for person in (ana, bo):
        people.save(site, replace(person, name=f"{person.name} Silva"))
    erasure.delete_person(site, cy)
    roster.apply(site, read, shown=shown)
    now = [(person.name, person.department) for person in people.everyone(site)]
    assert now == [("Ana Silva", "Sales"), ("Bo Silva", ""), ("Di", "")]


def test_a_class_and_its_lessons(office, site):
    stale = courses.save(site, courses.Course("Maths"))
    (lesson,) = timetable.add(site, stale, [0], time(9), time(10))
    timetable.remove(site, lesson, on("2027-01-01"))
    timetable.remove(site, lesson, on("2027-06-01"))
    assert [one.last for one in timetable.listing(site, stale)] == [on("2026-12-31")]
    courses.save(site, replace(stale, archived=True))
    assert courses.save(site, replace(stale, grace=9)) == replace(stale, archived=True, grace=9)
    courses.remove(site, stale)
    with pytest.raises(AttendanceError, match="has been removed"):
        courses.save(site, stale)


def test_leave(office, site):
    ana, span = office.hire(), (on("2026-03-02"), on("2026-03-06"))
    leave.save(site, leave.Leave(ana.uuid, "annual", *span))
    (stale,) = leave.between(site, *span)
    leave.save(site, replace(stale, kind="sick"))
    leave.save(site, replace(stale, note="Phoned"))
    assert leave.between(site, *span) == [replace(stale, kind="sick", note="Phoned")]
    leave.remove(site, ana, *span)
    with pytest.raises(AttendanceError, match="has been removed"):
        leave.save(site, stale)


def test_a_shift_and_a_rotation(office, site):
    shifts.edit(site, replace(office.day, start=time(8)))
    shifts.edit(site, replace(office.day, grace=9))
    day = shifts.require(site, "Day")
    assert (day.start, day.grace) == (time(8), 9)
    stale = rotations.add(site, rotations.Rotation("Turns", on("2026-01-01"), (day.uuid, None)))
    rotations.edit(site, replace(stale, anchor=on("2026-01-02")))
    rotations.edit(site, replace(stale, name="Pairs"))
    assert rotations.require(site, "Pairs").anchor == on("2026-01-02")


def test_back_dating_a_shift_moves_only_what_was_edited_or_else_all_of_it(office, site):
    shifts.edit(site, replace(office.day, start=time(8)))
    earlier = on("2026-11-02")
    shifts.edit(site, replace(shifts.require(site, "Day"), grace=9), earlier)
    assert shifts.require(site, "Day", earlier).start == time(9)
    shifts.edit(site, shifts.require(site, "Day"), earlier)
    assert shifts.require(site, "Day", earlier).start == time(8)


def test_an_unedited_notice_does_not_replace_a_newer_one(site):
    opened = consent.template(site)
    consent.set_notice(site, "Newer")
    consent.set_notice(site, opened, opened)
    assert consent.notice(site) == "Newer"
