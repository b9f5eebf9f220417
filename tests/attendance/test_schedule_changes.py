from dataclasses import replace
from datetime import time

import pytest

from attendance.classes import courses
from attendance.errors import AttendanceError
from attendance.people import search
from attendance.schedules import assignments, holidays, shifts
from attendance.timekeeping import periods
from storage.tables import settings
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]
MONDAY, FRIDAY, SATURDAY, SUNDAY = "2026-03-02", "2026-03-06", "2026-03-07", "2026-03-08"


def test_a_weekday_has_its_own_hours_and_break(office):
    ana = office.hire(schedule=office.day)
    office.punch(ana, FRIDAY, "09:00", "13:00")
    effect = shifts.edit(office.site, shifts.with_hours(office.day, [4], time(9), time(13), 0), on(MONDAY))
    assert (effect.changed[0].day, effect.changed[0].after.early) == (on(FRIDAY), 0)
    assert [day.scheduled for day in office.days(ana, "2026-03-05", FRIDAY)] == [450, 240]
    shifts.edit(office.site, shifts.with_usual_hours(shifts.require(office.site, "Day"), [4]), on(SATURDAY))
    assert [office.days(ana, day)[0].scheduled for day in (FRIDAY, "2026-03-13")] == [240, 450]


def test_the_break_is_taken_past_the_shifts_own_threshold(office):
    ana = office.hire(schedule=office.day)
    office.punch(ana, MONDAY, "09:00", "13:00")
    assert office.figures(ana, MONDAY)[1] == 240
    shifts.edit(office.site, replace(office.day, break_after=180), on(MONDAY))
    assert office.figures(ana, MONDAY)[1] == 210


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"other_hours": ((4, "09:00", "09:20", 30),)}, "break must be shorter.*fri"),
        ({"other_hours": ((4, "09:00", "09:04", 0),)}, "grace must be shorter.*fri"),
        ({"other_hours": ((4, "nine", "13:00", 0),)}, "Write times"),
        ({"other_hours": ((7, "09:00", "13:00", 0),)}, "one set of hours"),
        ({"other_hours": ((4, "09:00", "13:00", 0),) * 2}, "one set of hours"),
        ({"break_after": -1}, "0 to 1440"),
    ],
)
def test_impossible_hours_are_refused(office, fields, error):
    with pytest.raises(AttendanceError, match=error):
        shifts.edit(office.site, replace(office.day, **fields))


def test_a_shift_for_a_single_date_is_worked_whatever_its_weekdays(office):
    ana = office.hire(schedule=office.day)
    office.assign(ana, office.day, SATURDAY, SATURDAY)
    assert [day.scheduled for day in office.days(ana, SATURDAY, SUNDAY)] == [450, 0]


def test_a_second_shift_and_changes_for_one_date_are_listed_and_can_be_removed(office):
    site, ana = office.site, office.hire(schedule=office.day)
    office.it_is(f"{MONDAY} 08:00")

    def today():
        return search.everyone(site, ())[0].shift, office.days(ana, MONDAY)[0].scheduled

    office.assign(ana, office.shift("Dinner", 18, 22), MONDAY, FRIDAY, as_well=True)
    assert today() == ("Day + Dinner", 690)
    assignments.change_date(site, office.night, ana, on(MONDAY))
    assert today() == ("Night", 480)
    assignments.give_day_off(site, [ana], on(MONDAY))
    assert today() == ("Day off", 0)
    made = assignments.listing(site, ana)
    assert [assignments.kind_of(one) for one in made] == ["", "as well", "instead", "day off"]
    for one, left in zip(made[:0:-1], ("Night", "Day + Dinner", "Day"), strict=True):
        assignments.remove(site, one)
        assert today()[0] == left
    with pytest.raises(AttendanceError, match="Choose the shift"):
        office.assign(ana, None, MONDAY, as_well=True)


@pytest.mark.parametrize(
    ("has_day", "details", "span", "more", "reason"),
    [
        (True, {}, ("2026-01-01",), {}, "already have"),
        (True, {}, (MONDAY, FRIDAY), {}, "already have"),
        (True, {}, (MONDAY, MONDAY), {}, "already have"),
        (True, {}, (MONDAY,), {"as_well": True}, "already have"),
        (False, {}, (SATURDAY, SUNDAY), {}, "none of the shift's days"),
        (False, {"employed_to": on(MONDAY)}, (FRIDAY,), {}, "not employed"),
        (False, {"employed_from": on(SUNDAY)}, (MONDAY, FRIDAY), {}, "not employed"),
    ],
)
def test_an_assignment_that_changes_nothing_says_so(office, has_day, details, span, more, reason):
    ana = office.hire(schedule=office.day if has_day else None, **details)
    before = assignments.listing(office.site), office.log()
    [note] = office.assign(ana, office.day, *span, **more).notes
    assert "Ana" in note and reason in note
    assert (assignments.listing(office.site), office.log()) == before


def test_an_assignment_that_will_change_something_is_stored(office):
    starter, ben = office.hire(employed_from=on("2027-02-01")), office.hire("2", office.day, "Ben")
    effect = assignments.assign(office.site, office.day, [starter, ben])
    assert (effect.left_out, len(assignments.listing(office.site))) == (1, 2)
    assert office.days(starter, "2027-02-01")[0].shift == "Day"
    office.assign(ben, office.night, "2027-03-01")
    assert office.assign(ben, office.day, "2026-12-01").notes == ()
    assert office.days(ben, "2027-03-01")[0].shift == "Day"


def test_repeating_an_assignment_keeps_a_day_off_and_assigning_its_dates_ends_it(office):
    ana = office.hire(schedule=office.day)
    assignments.give_day_off(office.site, [ana], on(MONDAY))
    assert office.assign(ana, office.day, "2026-01-01").left_out == 1
    assert office.figures(ana, MONDAY)[0] == "off"
    assert office.assign(ana, office.day, MONDAY, FRIDAY).left_out == 0
    assert office.figures(ana, MONDAY)[0] == "absent"


def test_public_holidays_change_from_a_date_once_there_is_a_past(office):
    site, ana = office.site, office.hire(schedule=office.day)
    assert on("2026-04-06") in [change.day for change in holidays.set_region(site, "GB", "ENG").changed]
    office.punch(ana, "2026-03-17", "09:00", "17:00")
    assert holidays.set_region(site, "IE").changed == ()
    assert [office.figures(ana, day)[0] for day in ("2026-05-25", "2027-03-17")] == ["holiday", "holiday"]
    assert (holidays.region(site, on(MONDAY)), holidays.region(site)) == (("GB", "ENG"), ("IE", ""))
    for preview in (True, False):
        assert office.figures(ana, "2026-03-17")[3] == 0
        first = holidays.set_region(site, "IE", since=on(MONDAY), preview=preview).changed[0]
        assert (first.day, first.after.overtime) == (on("2026-03-17"), 480)
    assert office.figures(ana, "2026-05-25")[0] == "absent"
    periods.close(site, on("2026-02-01"), on("2026-02-28"))
    with pytest.raises(AttendanceError, match="closed"):
        holidays.set_region(site, "FR", since=on("2026-02-01"))


def test_a_region_stored_without_a_date_holds_for_all_dates(office):
    settings.put(office.site.store, "holiday region", ["IE", ""])
    assert on("2020-03-17") in holidays.between(office.site, on("2020-01-01"), on("2020-12-31"))


def test_a_closed_pay_period_does_not_block_class_membership(office):
    site, ana = office.site, office.hire()
    course = courses.save(site, courses.Course("Maths"))
    periods.close(site, on("2026-03-01"), on("2026-03-31"))
    courses.join(site, course, [ana], on(MONDAY))
    courses.leave(site, course, [ana], on(SATURDAY))
    assert [courses.members(site, course, on(day)) for day in (FRIDAY, SATURDAY)] == [[ana], []]
