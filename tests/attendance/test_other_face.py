"""PINs that were typed while the camera showed someone else."""

from dataclasses import replace
from datetime import timedelta

import pytest

from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.checkin import punching
from attendance.classes import courses, meetings
from attendance.errors import AttendanceError
from attendance.reports.explanation import explanation
from attendance.roles import NotAllowed
from attendance.timekeeping import exceptions
from storage.tables import punches
from tests.attendance.office import at, on

pytest_plugins = ["tests.attendance.office"]
DAY = on("2026-03-02")


def flag(site, person, moment=None, meeting=None):
    punch = punches.Punch(moment or site.now(), person.uuid, "PIN", meeting=meeting, liveness="other face")
    punches.append(site.store, [punch], site.now())


@pytest.fixture
def ana(office):
    ana = office.hire("1", office.day)
    flag(office.site, ana, at("2026-03-02 09:00Z"))
    office.punch(ana, "2026-03-02", "17:00")
    return ana


def test_it_counts_and_is_listed_until_it_is_accepted(office, ana):
    site = office.site
    [item] = exceptions.between(site)
    assert (item.kind, item.day) == ("other face", DAY) and "at 09:00" in item.detail
    assert office.figures(ana, "2026-03-02")[1] == 450
    assert exceptions.of_days(site, [ana], DAY, DAY, [office.days(ana, "2026-03-02")]) == [item]
    assert exceptions.between(site, chosen=[office.hire("2")]) == []
    exceptions.acknowledge(site, exceptions.flagged_pins(site), "Ben was behind her")
    assert exceptions.between(site) == exceptions.flagged_pins(site) == []
    explained = explanation(site, ana, DAY)
    assert "Ben was behind her" in explained.notes[-1]
    assert [row["reason"] for row in explained.punches.records()] == [
        "Another enrolled person was in view",
        "",
    ]


def test_a_command_voids_it_and_no_other_kind(office, ana, rollbook):
    [row] = rollbook("exceptions", "list", "--kind", "other face", "--json").rows
    assert "exceptions void" in rollbook("exceptions", "fixes", row["key"], code=1).err
    rollbook("exceptions", "void", row["key"], "--reason", "She came later")
    [left] = exceptions.between(office.site)
    assert left.kind == "incomplete"
    with pytest.raises(AttendanceError, match="Only a PIN"):
        exceptions.void(office.site, left, "No")


def test_a_tap_on_its_direction_leaves_it_one_exception_that_voids_whole(office):
    site, ana = office.site, office.hire()
    typed = punches.Punch(site.now(), ana.uuid, "PIN", liveness="other face")
    punching.state_direction(site, punching.record(site, typed), "out")
    [item] = exceptions.flagged_pins(site)
    exceptions.void(site, item, "She was not here")
    assert punches.between(site.store, typed.at - timedelta(hours=1), typed.at + timedelta(hours=1)) == []


def test_a_teacher_settles_those_of_their_own_classes_only(office, ana):
    site, held = office.site, {}
    accounts.set_password(site, "long enough")
    accounts.add(site, Account("Tess", "teacher"), "long enough")
    teacher = accounts.sign_in(site, "Tess", "long enough")
    for name in ("Art", "Maths"):
        course = courses.save(site, courses.Course(name))
        courses.join(site, course, [ana], DAY)
        held[name] = meetings.start(site, course).uuid
        flag(site, ana, meeting=held[name])
    accounts.set_teachers(site, course, [teacher.account])
    work, art, maths = exceptions.flagged_pins(site)
    assert {*exceptions.between(site)} >= {work, art, maths} and "for Maths" in maths.detail
    assert exceptions.flagged_pins(teacher) == [maths] and exceptions.between(teacher) == []
    for item in (work, art):
        with pytest.raises(NotAllowed):
            exceptions.void(teacher, item, "Not here")
    exceptions.void(teacher, maths, "Not here")
    assert punches.at_meeting(site.store, held["Maths"]) == []
    assert punches.correction_of(site.store, maths.punches[0]).author == "Tess"


@pytest.mark.parametrize(
    ("cause", "words"), [("not live", "Poor light"), ("cannot turn", "no PIN was typed")]
)
def test_a_sighting_says_why_a_matched_face_made_no_punch(office, cause, words):
    seen = punching.Post("Door").sighting(office.site.now(), office.hire().uuid, "neural", 0.8)
    punching.queue(office.site, replace(seen, cause=cause))
    [item] = exceptions.between(office.site)
    assert words in item.detail
