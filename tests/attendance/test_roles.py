"""What each role sees and may change."""

from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest

from attendance import fixes, reports, settings
from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.checkin import punching, review
from attendance.classes import courses, marks, meetings, school_day, school_hours
from attendance.errors import AttendanceError
from attendance.people import roster, search
from attendance.privacy import erasure
from attendance.progress import silent
from attendance.reports import audit_log, catalogue, overview
from attendance.roles import NotAllowed, Right
from attendance.schedules import assignments, leave
from attendance.timekeeping import corrections, exceptions
from attendance.vocabulary.report_list import REPORTS
from storage.tables.hours import periods
from tests.attendance.office import at, on

pytest_plugins = ["tests.attendance.office"]
MONDAY, TUESDAY = on("2026-11-30"), on("2026-12-01")


@pytest.fixture
def firm(office):
    """Ana is in Sam's team, as is Sam. Ben is in Tess's class. Mia manages. Each forgot to punch out on Monday."""
    site, made = office.site, SimpleNamespace()
    accounts.set_password(site, "long enough")
    for number, name in enumerate(("ana", "ben", "sam", "mia"), 1):
        person = office.hire(str(number), office.day, name.title(), department=f"{name.title()}'s")
        office.punch(person, "2026-11-30", "09:00")
        office.punch(person, "2026-12-01", "09:10")
        setattr(made, name, person)
    for name, role, own in (
        ("Sam S", "supervisor", made.sam.uuid),
        ("Tess T", "teacher", None),
        ("Mia M", "manager", made.mia.uuid),
        ("Val V", "viewer", None),
        ("Olga O", "owner", made.ana.uuid),
    ):
        accounts.add(site, Account(name, role, own), "long enough")
        setattr(made, role, accounts.sign_in(site, name, "long enough"))
    accounts.set_supervisors(made.manager, [made.ana, made.sam], made.supervisor.account)
    made.maths, made.art = (courses.save(site, courses.Course(name)) for name in ("Maths", "Art"))
    courses.join(site, made.maths, [made.ben], MONDAY)
    courses.join(site, made.art, [made.ana, made.ben], MONDAY)
    accounts.set_teachers(made.manager, made.maths, [made.teacher.account])
    return made


def names(people):
    return sorted(person.name for person in people)


def seen(site, person, meeting=None):
    post = punching.Post("Door", meeting=meeting and meeting.uuid)
    sighting = post.sighting(site.now() - timedelta(minutes=20), person.uuid, "basic", 0.5)
    assert punching.queue(site, sighting)
    return sighting


def test_a_supervisor_sees_only_their_team(site, firm):
    sam, team = firm.supervisor, ["Ana", "Sam"]
    for person in (firm.ana, firm.ben):
        leave.save(site, leave.Leave(person.uuid, "sick", on("2026-11-02"), on("2026-11-02"), None, ""))
        seen(site, person)
    assert names(roster.everyone(sam)) == names(one.person for one in search.everyone(sam, ())) == team
    assert names(one.person for one in overview.standings(sam)) == team
    assert names(person for person, _ in punching.arrivals(sam)) == team
    assert sorted({item.person.name for item in exceptions.between(sam)}) == team
    assert overview.door_trend(sam, TUESDAY, TUESDAY)[TUESDAY].total() == 2
    assert roster.departments(sam) == ["Ana's", "Sam's"] and roster.find(sam, "2") is None
    assert [person.name for _, person in review.waiting(sam)] == ["Ana"]
    assert [one.person for one in leave.between(sam, on("2026-11-01"), TUESDAY)] == [firm.ana.uuid]
    assert {one.person for one in assignments.listing(sam)} == {firm.ana.uuid, firm.sam.uuid}
    assert sorted({row["name"] for row in audit_log.table(sam).records()}) == team
    assert courses.listing(sam) == []


@pytest.mark.parametrize("name", [name for name, one in REPORTS.items() if one.covers != "class"])
def test_a_supervisors_report_has_their_teams_rows_with_the_same_figures(site, office, firm, name):
    office.hire("5", office.day, "Ana")
    for person in (firm.ana, firm.ben):
        office.punch(person, "2026-11-30", "18:00")
    if name == "at-risk":
        school_hours.change(site, school_hours.SchoolHours(), MONDAY)
        school_day.mark(site, [firm.ana, firm.mia], MONDAY, "absent")
    request = catalogue.Request(name, MONDAY, TUESDAY, reports.EVERYONE)
    theirs = catalogue.make(site, replace(request, who=reports.Who(person_ids=("1", "3"))), silent).rows
    assert catalogue.make(firm.supervisor, request, silent).rows == theirs != []
    assert catalogue.make(firm.viewer, request, silent).rows == catalogue.make(site, request, silent).rows
    assert "Ben" not in str(catalogue.make(firm.teacher, request, silent).rows)
    for who in (reports.Who(person_ids=("2",)), reports.Who(uuids=(firm.ben.uuid,))):
        with pytest.raises(AttendanceError):
            catalogue.make(firm.supervisor, replace(request, who=who), silent)


def test_a_correction_names_the_account_whatever_is_typed(site, firm):
    punch = corrections.add(firm.supervisor, firm.ana, at("2026-11-30 17:00"), "Forgot", author="Olga O")
    [item] = exceptions.between(firm.manager, MONDAY, MONDAY, [firm.ben])
    exceptions.acknowledge(firm.manager.acting_as("Olga O"), [item], "Fine", author="Olga O")
    assert punch.author == "Sam S" and periods.acknowledged(site.store, MONDAY, MONDAY)[0].author == "Mia M"
    assert [row["actor"] for row in audit_log.table(site).records()][-2:] == ["Sam S", "Mia M"]
    assert corrections.void(site, punch.uuid, "Wrong", author="A script").author == "A script"


def test_a_supervisor_applies_every_kind_of_fix_for_their_team(site, office, firm):
    office.punch(firm.ana, "2026-11-23", "22:00")
    office.punch(firm.ana, "2026-11-24", "06:00")
    office.punch(firm.ana, "2026-11-26", "09:00", "17:00")
    sick = leave.Leave(firm.ana.uuid, "sick", on("2026-11-26"), on("2026-11-26"), None, "")
    leave.save(firm.supervisor, sick)
    kinds = set()
    for item in exceptions.between(firm.supervisor, chosen=[firm.ana]):
        assert fixes.offered(firm.supervisor, item) == fixes.offered(site, item)
        for fix in fixes.offered(site, item):
            with site.store.rehearse():
                fixes.apply(firm.supervisor, item, fix, "Asked her")
            kinds.add(fix.change.kind)
    assert {"instead", "remove leave", "accept"} < kinds


@pytest.mark.parametrize(("role", "whom"), [("supervisor", "sam"), ("manager", "mia"), ("supervisor", "ben")])
def test_no_one_below_owner_changes_their_own_hours_or_an_outsiders(site, office, firm, role, whom):
    acting, person = getattr(firm, role), getattr(firm, whom)
    [item] = exceptions.between(site, MONDAY, MONDAY, [person])
    punch, theirs, anas = item.punches[0], seen(site, person), seen(site, firm.ana)
    leave.save(site, leave.Leave(person.uuid, "sick", on("2026-11-02"), on("2026-11-02"), None, ""))
    [sick], fix = leave.between(site, on("2026-11-02"), MONDAY), fixes.offered(site, item)[0]
    log = office.log()
    for act in (
        lambda: corrections.add(acting, person, at("2026-11-30 17:00"), "Why"),
        lambda: corrections.void(acting, punch, "Why"),
        lambda: corrections.replace(acting, punch, at("2026-11-30 08:00"), "Why"),
        lambda: exceptions.acknowledge(acting, [item], "Why"),
        lambda: exceptions.match(acting, "99", person),
        lambda: fixes.apply(acting, item, fix, "Why"),
        lambda: review.accept(acting, theirs),
        lambda: review.accept(acting, anas, person),
        lambda: review.dismiss_all(acting, [anas, theirs], silent),
        lambda: leave.save(acting, replace(sick, last=on("2026-11-03"))),
        lambda: leave.save(acting, replace(sick, person=firm.ana.uuid)),
        lambda: leave.remove(acting, person, sick.first, sick.last),
        lambda: assignments.give_day_off(acting, [firm.ana, person], MONDAY),
        lambda: assignments.assign(acting, office.night, [person], MONDAY, MONDAY),
    ):
        with pytest.raises(NotAllowed):
            act()
    assert office.log() == log and len(review.waiting(site)) == 2
    assert review.accept(acting, anas).punch.author == acting.actor
    assert corrections.add(firm.owner, firm.ana, at("2026-11-30 17:00"), "My own").author == "Olga O"


def test_a_teacher_marks_their_own_class_and_sees_no_hours(site, firm, tmp_path):
    tess, art = firm.teacher, meetings.start(site, firm.art)
    maths = meetings.start(tess, firm.maths)
    seen(site, firm.ben), seen(site, firm.ben, art)
    in_maths = seen(site, firm.ben, maths)
    assert [one for one, _ in review.waiting(tess)] == [in_maths]
    review.accept(tess, in_maths)
    marks.mark(tess, maths, [firm.ben], "late")
    marks.mark(site, art, [firm.ben], "absent")
    assert courses.listing(tess) == [firm.maths] == [one for one, _ in courses.of_person(tess, firm.ben)]
    assert [one.course for one in overview.turnouts(tess, TUESDAY, TUESDAY)] == [firm.maths]
    assert names(roster.everyone(tess)) == ["Ben"]
    assert overview.standings(tess) == exceptions.between(tess) == []
    for who in (reports.EVERYONE, reports.Who(person_ids=("2",))):
        [row] = reports.register(tess, firm.maths, MONDAY, TUESDAY, who).records()
        assert (row["name"], row["late"]) == ("Ben", 1)
    log = [(row["action"], row["actor"]) for row in audit_log.table(tess).records()]
    assert log == [("open roll call", "Tess T"), ("mark by hand", "Tess T")]
    for act in (
        lambda: marks.mark(tess, art, [firm.ben], "present"),
        lambda: marks.mark(tess, maths, [firm.ana], "present"),
        lambda: corrections.add(tess, firm.ben, at("2026-11-30 17:00"), "Why"),
        lambda: reports.save_moodle(tess, firm.art, MONDAY, TUESDAY, tmp_path / "out"),
    ):
        with pytest.raises(NotAllowed):
            act()
    assert not (tmp_path / "out").exists()
    accounts.set_teachers(site, firm.maths, [])
    assert courses.listing(tess) == roster.everyone(tess) == []


def test_a_manager_lacks_only_the_owners_rights(firm):
    owners = {Right.ACCOUNTS, Right.STATIONS, Right.BACKUP, Right.RESTORE, Right.DELETE_PERSON}
    assert {right for right in Right if not firm.manager.may(right)} == owners
    settings.ORGANISATION.set(firm.manager, "Acme")
    with pytest.raises(NotAllowed, match="Only an owner"):
        accounts.edit(firm.manager, replace(firm.manager.account, role="owner"))
    with pytest.raises(AttendanceError, match="is a viewer"):
        accounts.set_supervisors(firm.manager, [firm.ben], firm.viewer.account)


def test_deleting_a_person_keeps_their_account(site, firm):
    erasure.delete_person(firm.owner, firm.sam)
    assert firm.supervisor.account.person is None
    assert list(accounts.supervisors(firm.manager)) == [firm.ana.uuid]
