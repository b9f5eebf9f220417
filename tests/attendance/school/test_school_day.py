from datetime import time

import pytest

from attendance.classes import courses, marks, meetings, school_day, school_hours, terms
from attendance.classes.school_hours import SchoolHours
from attendance.errors import AttendanceError
from attendance.people import rehires, roster
from attendance.schedules import holidays, leave
from attendance.schedules.leave import Leave
from storage.tables import punches, settings
from storage.tables.school import school_days
from tests.attendance.office import at, on
from tests.attendance.school.gate import MONDAY

pytest_plugins = ["tests.attendance.school.gate"]

EVENING = f"{MONDAY} 20:00"


@pytest.fixture(autouse=True, params=["a few students", "thousands"])
def school_size(request, monkeypatch):
    """A large school's check-ins are read in another way, which must give the same marks."""
    if request.param == "thousands":
        monkeypatch.setattr(school_days, "_MANY", 0)


@pytest.fixture
def pupils(school):
    school_hours.change(school.site, SchoolHours(), on("2026-03-01"))
    return [school.student(name) for name in "ABCD"]


def test_one_check_in_is_present_or_late_and_none_is_absent_once_school_ends(school, pupils):
    ana, ben, cy, _ = pupils
    school.door_works("08:00", "09:00")
    school.check_in(ana, "08:35:59")
    school.check_in(ben, "08:36")
    assert school.day_marks(pupils) == ["present", "late", "expected", "expected"]
    school.check_in(ana, "12:00")
    school.check_in(cy, "18:00")
    assert school.day_marks(pupils) == ["present", "late", "absent", "absent"]
    assert school_day.between(school.site, [ben], on(MONDAY), on(MONDAY))[ben.uuid][0].late == 6


@pytest.mark.parametrize(
    "spans", [[], [("08:45", "16:00")], [("07:00", "08:31")], [("07:00", "08:28"), ("08:34", "16:00")]]
)
def test_a_gate_that_was_not_working_makes_no_one_absent_or_late(school, pupils, spans):
    for span in spans:
        school.door_works(*span)
    school.door_works("08:00", "09:00", "B12")
    school.door_works("08:00", "09:00", camera="Way out", exit_only=True)
    school.check_in(pupils[0], "12:30")
    school.it_is(EVENING)
    assert school.day_marks(pupils) == ["present", *["unmarked"] * 3]


def test_one_gate_that_works_does_not_hide_the_other(school, pupils):
    for station, person in zip(("north", "south"), pupils, strict=False):
        settings.put(school.site.store, "station", station)
        school.door_works("08:00", "09:00")
        school.check_in(person, "08:20")
    school.door_works("08:00", "09:00", day="2026-03-03")
    school.it_is("2026-03-03 20:00")
    assert school.day_marks(pupils, "2026-03-03") == ["unmarked", "absent", "absent", "absent"]


def test_punches_from_another_systems_terminal_take_the_day(school, pupils):
    made = [
        punches.Punch(at(f"{MONDAY} {clock}Z"), person.uuid, "import")
        for person, clock in zip(pupils, ("08:20", "09:00"), strict=False)
    ]
    school.it_is(EVENING)
    punches.append(school.site.store, made, school.site.now())
    assert school.day_marks(pupils) == ["present", "late", "absent", "absent"]


def test_a_room_a_class_or_the_way_out_shows_that_someone_was_there_but_not_that_they_were_late(
    school, pupils
):
    ana, ben, cy, di = pupils
    school.door_works("08:00", "09:00")
    school.check_in(ana, "11:00", "B12")
    meeting = meetings.start(school.site, courses.save(school.site, courses.Course("Maths")))
    marks.mark(school.site, meeting, [ben, di], "present")
    marks.clear(school.site, meeting, [di])
    school.check_in(cy, "15:35", direction="out")
    assert school.day_marks(pupils) == ["present", "present", "present", "absent"]


def test_leave_excuses_the_day_or_the_morning(school, pupils):
    for person, half in zip(pupils, (None, None, "first", "second"), strict=True):
        leave.save(school.site, Leave(person.uuid, "sick", on(MONDAY), on(MONDAY), half))
    school.door_works("08:00", "09:00")
    for person in pupils[1:]:
        school.check_in(person, "12:00")
    assert school.day_marks(pupils) == ["excused", "present", "present", "late"]


def test_a_mark_by_hand_overrides_the_gate_until_it_is_cleared(school, pupils):
    ana, ben, cy, _ = pupils
    school.door_works("08:00", "09:00")
    school.it_is(f"{MONDAY} 08:00")
    school_day.mark(school.site, [ben, cy], on(MONDAY), "excused", "Dentist")
    school.check_in(ana, "09:00")
    school.check_in(cy, "10:00")
    school.it_is(EVENING)
    school_day.mark(school.site, [ana], on(MONDAY), "present", "The bus was late")
    assert school.day_marks(pupils) == ["present", "excused", "late", "absent"]
    school_day.mark(school.site, [ana, ben], on(MONDAY), None)
    assert school.day_marks(pupils) == ["late", "absent", "late", "absent"]
    assert ("mark school day", "present, 2026-03-02") in school.log()
    for day, message in (("2026-03-01", "no school"), ("2026-03-03", "only be excused")):
        with pytest.raises(AttendanceError, match=message):
            school_day.mark(school.site, [ana], on(day), "absent")


def test_weekdays_holidays_and_terms_say_which_dates_have_school(school, pupils):
    holidays.add(school.site, "Founder's day", on("2026-03-03"))
    terms.save(school.site, terms.Term("Spring", on("2026-03-04"), on("2026-03-09")))
    terms.save(school.site, terms.Term("Summer", on("2026-03-12"), on("2026-03-31")))
    school_hours.change(school.site, None, on("2026-03-16"))
    found = school_hours.between(school.site, on("2026-02-01"), on("2026-04-30"))
    assert [day.day for day in found] == [2, 4, 5, 6, 9, 12, 13]


def test_a_new_school_day_leaves_the_past_as_it_was(school, pupils):
    for day in (MONDAY, "2026-03-03"):
        school.door_works("08:00", "09:30", day=day)
        school.check_in(pupils[0], "08:50", day=day)
    school_hours.change(school.site, SchoolHours(time(9)))
    assert [school.day_marks(pupils[:1], day) for day in (MONDAY, "2026-03-03")] == [["late"], ["present"]]


@pytest.mark.parametrize("hours", [SchoolHours(end=time(3)), SchoolHours(grace=-1), SchoolHours(weekdays=())])
def test_an_impossible_school_day_is_refused(school, hours):
    with pytest.raises(AttendanceError):
        school_hours.change(school.site, hours)
    assert school_hours.history(school.site) == []


def test_no_one_is_absent_before_they_join_or_while_they_are_away(school, pupils):
    left = roster.save(school.site, roster.Person("E", "E", employed_to=on("2026-02-27")))
    school.door_works("08:00", "09:00")
    school.it_is("2026-03-10 12:00")
    with school.site.store.write():
        back = rehires.bring_back(school.site, left, on("2026-03-10"))
    assert school.day_marks([school.student("F"), left, back, pupils[0]]) == [None, None, None, "absent"]


def test_with_no_school_day_no_one_is_absent(school):
    ana, ben = school.student("A"), school.student("B")
    school.door_works("08:00", "09:00")
    school.check_in(ana, "10:00")
    assert school.day_marks([ana, ben]) == [None, None]
    found = school_day.between(school.site, [ana, ben], on(MONDAY), on(MONDAY), other_dates=True)
    assert [[mark.status for mark in its] for its in found.values()] == [["in"], []]
