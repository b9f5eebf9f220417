"""Terms, rooms, and teachers' accounts."""

from dataclasses import replace
from datetime import datetime, time

import pytest

from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.classes import clashes, courses, marks, meetings, rooms, terms, timetable
from attendance.classes.courses import Course
from attendance.classes.terms import Term
from attendance.errors import AttendanceError
from attendance.people import roster
from storage.tables.access import accounts as stored_accounts
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]

MARCH = on("2026-03-02"), on("2026-03-31")


@pytest.fixture
def school(office):
    office.it_is("2026-03-10 12:00")
    return office.site


def mondays(site, name, room, start=9, dates=MARCH):
    course = courses.save(site, Course(name))
    timetable.add(site, course, [0], time(start), time(start + 1), *dates, room)
    return course


def test_a_room_has_one_spelling_and_lists_its_classes_meetings(school):
    maths, art = mondays(school, "Maths", " B 12"), mondays(school, "Art", "b12", 10)
    mondays(school, "Sport", "")
    assert rooms.listing(school) == ["B 12"]
    day = on("2026-03-16")
    assert [one.course for one in meetings.in_room(school, "B12", day, day)] == [maths.uuid, art.uuid]
    assert meetings.in_room(school, "", day, day) == []
    assert clashes.in_timetable(school) == []


def test_a_moved_meeting_leaves_the_timetable_alone_and_its_clash_is_named(school):
    maths, _ = mondays(school, "Maths", "B12"), mondays(school, "Art", "Studio")
    moved = meetings.move(school, meetings.find(school, maths, on("2026-03-16")), "studio")
    assert [one.room for one in meetings.between(school, maths, *MARCH)] == [
        "B12",
        "B12",
        "Studio",
        "B12",
        "B12",
    ]
    assert clashes.of_meeting(school, moved) == ["Art is in Studio then too."]


def test_only_lessons_that_share_a_date_clash(school):
    mondays(school, "Maths", "B12")
    mondays(school, "Later", "B12", dates=(on("2026-03-31"), None))
    mondays(school, "Art", "b 12")
    assert clashes.in_timetable(school) == ["Art and Maths are both in B12 on mon 09:00-10:00."]


def test_a_meeting_with_an_early_excuse_follows_its_lesson(school, office):
    maths, ana = mondays(school, "Maths", "B12"), office.hire("1")
    marks.mark(school, meetings.find(school, maths, on("2026-03-16")), [ana], "excused")
    meetings.move(school, meetings.find(school, maths, on("2026-03-23")), "Hall")
    [lesson] = timetable.move(school, timetable.listing(school, maths), "C1")
    assert [one.room for one in meetings.between(school, maths, *MARCH)] == ["B12", "B12", "C1", "Hall", "C1"]
    timetable.remove(school, lesson)
    assert meetings.find(school, maths, on("2026-03-16")).cancelled
    timetable.add(school, maths, [0], time(9), time(11), room="D2")
    back = meetings.find(school, maths, on("2026-03-16"))
    assert (back.cancelled, back.room, (back.ends_at - back.starts_at).seconds) == (False, "D2", 7200)


def test_the_current_term_is_the_shortest_or_the_last(school, office):
    for name, first, last in (
        ("Year", "01-01", "06-30"),
        ("Spring", "03-02", "03-31"),
        ("Autumn", "09-01", "12-01"),
    ):
        terms.save(school, Term(name, on(f"2026-{first}"), on(f"2026-{last}")))
    assert (terms.current(school).name, terms.to_plan(school).name) == ("Spring", "Spring")
    office.it_is("2026-08-01 12:00")
    assert (terms.current(school).name, terms.to_plan(school).name) == ("Year", "Autumn")
    with pytest.raises(AttendanceError, match="before the first"):
        terms.save(school, Term("Backwards", MARCH[1], MARCH[0]))


def test_a_register_covers_the_current_term_if_the_class_met_in_it(school):
    maths = mondays(school, "Maths", "", dates=(on("2026-01-05"), None))
    over = mondays(school, "Over", "", dates=(on("2026-01-05"), on("2026-02-01")))
    terms.save(school, Term("Spring", *MARCH))
    assert meetings.whole_range(school, maths) == (MARCH[0], on("2026-03-10"))
    assert meetings.whole_range(school, over)[0] == on("2026-01-05")


def test_lessons_and_members_follow_a_terms_dates_but_keep_the_past(school, office):
    terms.save(school, Term("Spring", *MARCH))
    maths, ana = mondays(school, "Maths", ""), office.hire("1")
    courses.join(school, maths, [ana], *MARCH)

    def after(first, last):
        terms.save(school, replace(terms.require(school, "Spring"), first=on(first), last=on(last)))
        [lesson], [(_, member)] = timetable.listing(school, maths), courses.of_person(school, ana)
        assert (lesson.first, lesson.last) == (member.first, member.last)
        return str(lesson.first), str(lesson.last)

    assert after("2026-03-02", "2026-04-30") == ("2026-03-02", "2026-04-30")
    assert after("2026-03-04", "2026-03-05") == ("2026-03-02", "2026-03-09")


def account(site, name, role="teacher", person=None):
    if not accounts.listing(site):
        stored_accounts.save(site.store, Account("Owner", "owner"), datetime.now().astimezone())
    return accounts.add(site, Account(name, role, person and person.uuid), "long enough")[0]


def taught(site, teacher):
    return [course.name for course in courses.listing(site.signed_in_as(teacher))]


def test_an_account_gets_the_classes_that_name_it_whichever_comes_first(school):
    tess = account(school, "Tess Ray")
    maths = courses.save(school, Course("Maths", teachers=("RAY, Tess", "Dr. José Ruiz")))
    courses.save(school, Course("Art", teachers=("Tess",)))
    jose = account(school, "jr", person=roster.save(school, roster.Person("T1", "Jose Ruiz")))
    assert taught(school, tess) == taught(school, jose) == ["Maths"]
    courses.save(school, replace(maths, teachers=("Jose Ruiz",)))
    assert (taught(school, tess), taught(school, jose)) == ([], ["Maths"])


def test_a_choice_by_hand_outlasts_other_edits(school):
    tess, cover = account(school, "Tess Ray"), account(school, "Cover")
    maths = courses.save(school, Course("Maths", teachers=("Tess Ray",)))
    accounts.set_teachers(school, maths, [cover])
    courses.save(school, replace(maths, grace=9))
    accounts.edit(school, replace(tess, role="supervisor"))
    assert accounts.teachers(school, maths) == [cover]


def test_a_name_that_may_mean_two_people_or_a_viewer_gives_no_class(school):
    for number in "12":
        roster.save(school, roster.Person(number, "Sam Hill"))
    for name, role in (
        ("Tess Ray", "teacher"),
        ("Ray, Tess", "teacher"),
        ("Sam Hill", "teacher"),
        ("Vic", "viewer"),
    ):
        account(school, name, role)
    maths = courses.save(school, Course("Maths", teachers=("Tess Ray", "Sam Hill", "Vic")))
    assert accounts.teachers(school, maths) == []
