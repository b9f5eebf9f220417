"""Pay policies, pay codes and adjustments."""

import random
from collections import Counter
from dataclasses import replace
from datetime import time, timedelta

import pytest

from attendance.classes import courses, meetings, timetable
from attendance.clock import minutes_in
from attendance.errors import AttendanceError
from attendance.pay import adjustments, codes, export_layout, leave_types, policies
from attendance.people import roster
from attendance.reports import timesheet
from attendance.reports.payroll import pay
from attendance.schedules import assignments, holidays, leave
from attendance.schedules.leave import Leave
from attendance.timekeeping import exceptions, periods
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]

MONDAY = on("2026-11-02")


def day(number):
    return MONDAY + timedelta(number)


def under(office, preset, schedule=None, person_id="1", **terms):
    person = office.hire(person_id, schedule)
    policy = policies.add(office.site, replace(policies.from_preset(preset, f"For {person_id}"), **terms))
    policies.assign(office.site, policy, [person], on("2026-10-01"))
    return person


def work(office, person, *hours, first=0):
    """From 06:00 on each day in turn."""
    for number, long in enumerate(hours, first):
        if long:
            office.punch(person, day(number), "06:00 in", f"{6 + int(long):02}:{round(long % 1 * 60):02} out")


def paid(office, first=0, last=13, person_id="1"):
    rows = pay.by_code(office.site, day(first), day(last)).records()
    return {row["code"]: row["minutes"] / 60 for row in rows if row["person_id"] == person_id}


def close(office, first, last):
    if found := exceptions.between(office.site, day(first), day(last)):
        exceptions.acknowledge(office.site, found, "seen")
    return periods.close(office.site, day(first), day(last))


@pytest.mark.parametrize(
    ("preset", "hours", "expected"),
    [
        # 29 CFR 778.104: 30 hours one week and 50 the next are not averaged.
        ("us-federal", (6, 6, 6, 6, 6, 0, 0, 10, 10, 10, 10, 10), {"regular": 70, "overtime": 10}),
        # 29 CFR 778.102: no overtime for long days or weekends as such.
        ("us-federal", (0, 0, 0, 0, 14, 13, 13), {"regular": 40}),
        # The worked week at overtimecalc.com/guides/california-overtime.
        ("california", (10, 8, 13, 8, 8), {"regular": 40, "overtime": 6, "double_time": 1}),
        # "Timothy" at study.com/academy/lesson/californias-overtime-pay-regulations.html.
        ("california", (9, 9, 9, 9, 9, 9), {"regular": 40, "overtime": 14}),
        # The same overtimecalc.com guide's rule for the seventh day of a week, and not of a run that spans two.
        ("california", (4, 4, 4, 4, 4, 4, 10), {"regular": 24, "overtime": 8, "double_time": 2}),
        ("california", (0, 4, 4, 4, 4, 4, 4, 8), {"regular": 32}),
        ("none", (13, 13, 13, 13, 13), {"regular": 65}),
    ],
)
def test_the_presets_reproduce_published_examples(office, preset, hours, expected):
    work(office, under(office, preset), *hours)
    assert paid(office) == expected
    [row] = timesheet(office.site, day(0), day(13)).records()
    assert minutes_in(row["overtime"]) == 60 * (expected.get("overtime", 0) + expected.get("double_time", 0))


def test_a_break_of_up_to_20_minutes_is_paid_and_is_no_part_of_lunch(office):
    """29 CFR 785.18."""
    ana = under(office, "us-federal", office.day)
    office.punch(ana, day(0), "09:00", "10:30", "10:50", "13:00", "13:30", "17:00")
    office.punch(ana, day(1), "09:00", "10:30", "10:45", "17:00")
    office.punch(ana, day(2), "09:00", "10:30", "10:51", "13:00", "13:30", "17:00")
    ben = under(office, "us-federal", office.shift("Tea", 9, 15, unpaid_break=15), "2")
    office.punch(ben, day(0), "09:00", "15:00")
    assert [one.worked for one in office.days(ana, str(day(0)), str(day(2)))] == [450, 450, 429]
    assert office.figures(ben, str(day(0)))[1] == 360
    holidays.add(office.site, "Founding day", day(3))
    assert paid(office, 3, 3, "2") == {"paid_holiday": 6}


def test_a_fortnight_with_leave_and_a_holiday_comes_to_80_hours(office):
    ana = under(office, "us-federal", office.shift("Eight", 6, 14, tuple(range(5))))
    holidays.add(office.site, "Founding day", day(7))
    leave.save(office.site, Leave(ana.uuid, "annual", day(3), day(8)))
    work(office, ana, 8, 8, 8, 0, 0, 0, 0, 0, 0, 8, 8, 8)
    assert paid(office) == {"regular": 48, "paid_holiday": 8, "leave:annual": 24}
    # Leave and holidays are not hours worked, so they bring no overtime.
    work(office, ana, 9, first=12)
    close(office, 0, 13)
    assert paid(office) == {"regular": 57, "paid_holiday": 8, "leave:annual": 24}


def test_half_days_unpaid_leave_and_leave_with_no_shift(office):
    ana, ben = office.hire("1", office.day), office.hire("2")
    holidays.add(office.site, "Founding day", day(2))
    for one in (
        Leave(ana.uuid, "sick", day(0), day(0), "first"),
        Leave(ana.uuid, "unpaid", day(1), day(3)),
        Leave(ben.uuid, "annual", day(0), day(1), minutes=240),
    ):
        leave.save(office.site, one)
    assert paid(office) == {"leave:sick": 3.75, "unpaid_leave:unpaid": 15}
    assert paid(office, person_id="2") == {"leave:annual": 8}
    leave.save(office.site, Leave(ben.uuid, "sick", day(4), day(4)))
    assert "paid leave with no hours" in pay.by_code(office.site, day(0), day(13)).note


def test_nights_and_holiday_work_stand_beside_the_hours(office):
    ana = under(office, "none", office.night, night_start=time(23), night_end=time(5))
    holidays.add(office.site, "Founding day", day(0))
    for number in (0, 1):
        office.punch(ana, day(number), "22:00")
        office.punch(ana, day(number + 1), "06:00")
    assert paid(office, 0, 1) == {"regular": 16, "holiday_worked": 8, "night": 12, "paid_holiday": 8}


def test_a_shift_given_for_a_holiday_keeps_the_holidays_pay(office):
    ana = under(office, "us-federal", office.day)
    holidays.add(office.site, "Founding day", day(0))
    assignments.change_date(office.site, office.day, ana, day(0))
    office.punch(ana, day(0), "09:00", "17:00")
    assert paid(office, 0, 0) == {"regular": 7.5, "holiday_worked": 7.5, "paid_holiday": 7.5}


def test_a_change_of_the_night_alone_shows_the_days_that_it_affects(office):
    work(office, under(office, "none"), 8)
    policy = replace(policies.require(office.site, "For 1"), night_start=time(22), night_end=time(7))
    assert [one.day for one in policies.edit(office.site, policy, day(0), preview=True).changed] == [day(0)]


def test_a_timetable_follows_a_make_up_day(office):
    holidays.set_region(office.site, "CN")
    course = courses.save(office.site, courses.Course("Maths"))
    timetable.add(office.site, course, (0, 1, 2, 3, 4), time(10), time(11), on("2026-01-01"))
    found = meetings.between(office.site, course, on("2026-01-01"), on("2026-01-05"))
    assert [one.day for one in found] == [on("2026-01-04"), on("2026-01-05")]


def test_a_person_has_their_own_policy_or_else_the_usual_one_from_its_date(office):
    site, ana, ben = office.site, under(office, "none"), office.hire("2")
    federal = policies.add(site, policies.from_preset("us-federal"))
    for person in (ana, ben):
        work(office, person, *(10, 10, 10, 10, 10, 0, 0) * 2)
    policies.assign(site, federal, None, day(7))
    assert (paid(office), paid(office, person_id="2")) == ({"regular": 100}, {"regular": 90, "overtime": 10})
    policies.assign(site, None, [ana], day(0))
    policies.edit(site, replace(federal, weekly=45 * 60), day(7))
    assert paid(office) == {"regular": 95, "overtime": 5}
    close(office, 0, 13)
    with pytest.raises(AttendanceError, match="is closed"):
        policies.assign(site, federal, [ana], day(3))


def test_an_open_exception_is_named_in_the_pay_report(office):
    office.punch(under(office, "us-federal"), day(0), "09:00")
    assert "may be wrong or missing: Ana" in pay.by_code(office.site, day(0), day(6)).note


def test_a_mistake_in_a_closed_period_is_paid_in_the_next(office):
    site, ana = office.site, under(office, "us-federal")
    work(office, ana, 8, 8, 8, 8, 7)
    first = close(office, 0, 6)
    work(office, ana, 4, first=5)
    assert adjustments.hours_of(site, ana, day(5)) == (0, 240)
    assert adjustments.correct_hours(site, ana, day(5), 240, "", preview=True) and paid(office, 7) == {}
    adjustments.correct_hours(site, ana, day(5), 240, "Saturday's punches came late")
    adjustments.add(site, ana, day(1), "leave:sick", 60, "forgotten")
    assert paid(office, 0, 6) == {"regular": 39} and exceptions.between(site) == []
    assert paid(office, 7) == {"adjustment:regular": 1, "adjustment:overtime": 3, "adjustment:leave:sick": 1}
    adjustments.correct_hours(site, ana, day(0), 120, "went home")
    assert paid(office, 7) == {"adjustment:regular": -2, "adjustment:leave:sick": 1}
    with pytest.raises(AttendanceError, match="not in a closed period"):
        adjustments.correct_hours(site, ana, day(8), 60, "open")
    second = close(office, 7, 13)
    with pytest.raises(AttendanceError, match="has been paid in"):
        periods.reopen(site, first, "why not")
    periods.reopen(site, second, "why not")
    periods.reopen(site, first, "why not")
    assert paid(office) == {"regular": 40, "overtime": 3}


def test_hours_corrected_on_a_closed_day_take_the_place_of_its_leave(office):
    ana = office.hire("1", office.day)
    leave.save(office.site, Leave(ana.uuid, "annual", day(0), day(0)))
    close(office, 0, 6)
    adjustments.correct_hours(office.site, ana, day(0), 480, "she came in")
    assert paid(office, 7) == {
        "adjustment:regular": 7.5,
        "adjustment:overtime": 0.5,
        "adjustment:leave:annual": -7.5,
    }
    adjustments.correct_hours(office.site, ana, day(0), 120, "only for a meeting")
    assert paid(office, 7) == {"adjustment:regular": 2, "adjustment:leave:annual": -2}


def test_corrected_hours_count_those_added_by_hand_and_take_their_night_along(office):
    ana = under(office, "us-federal", night_start=time(22), night_end=time(8))
    close(office, 0, 6)
    work(office, ana, 8)
    adjustments.add(office.site, ana, day(0), "regular", 480, "forgotten")
    assert adjustments.hours_of(office.site, ana, day(0)) == (480, 480)
    adjustments.correct_hours(office.site, ana, day(0), 480, "the punches came")
    assert paid(office) == {"adjustment:regular": 8, "adjustment:night": 2}
    adjustments.correct_hours(office.site, ana, day(0), 0, "not hers")
    assert paid(office) == {}


def test_a_leaver_is_paid_the_overtime_of_a_week_that_was_closed_before_it_ended(office):
    office.set(overtime_basis="weekly")
    ana = office.hire("1", office.shift("Eight", 6, 14, (0, 1, 2, 3, 4)))
    work(office, ana, 10, 10, 10)
    office.it_is("2026-11-05 05:00")
    close(office, 0, 2)
    office.it_is("2026-11-20 12:00")
    roster.archive(office.site, ana, day(2))
    close(office, 3, 13)
    assert paid(office, 3) == {"adjustment:regular": -6, "adjustment:overtime": 6}


def test_a_day_that_pays_nothing_for_a_missing_punch_is_named_until_it_is_put_right(office, rollbook):
    ana = office.hire("1", office.day)
    office.punch(ana, day(0), "09:00")
    close(office, 0, 6)
    assert "pays nothing" in pay.by_code(office.site, day(0), day(6)).note
    adjustments.correct_hours(office.site, ana, day(0), 450, "forgot to punch out")
    assert pay.by_code(office.site, day(0), day(6)).note == ""
    assert "Ana, 2026-11-02: Regular 7:30" in rollbook("period", "reopen", day(0), "--reason", "why not").err


def test_a_renamed_type_of_leave_keeps_its_place_in_the_payroll_file(office):
    export_layout.save(office.site, export_layout.Layout(codes={"leave:annual": "VAC"}))
    leave_types.save(office.site, "annual", name="vacation")
    assert export_layout.current(office.site).name_of("leave:vacation") == "VAC"


def test_someone_who_has_left_is_still_paid_an_adjustment(office):
    ana = office.hire("1", employed_to=day(4))
    close(office, 0, 6)
    adjustments.correct_hours(office.site, ana, day(2), 300, "never punched")
    assert paid(office, 7) == {"adjustment:regular": 5}


def test_a_week_that_straddles_a_closed_period_is_worked_out_whole(office):
    ana = under(office, "us-federal")
    work(office, ana, 10, 10, first=3)
    close(office, 3, 6)
    work(office, ana, 10, 10, 10)
    expected = {"regular": 30, "adjustment:regular": -10, "adjustment:overtime": 10}
    assert (paid(office, 0, 2), paid(office, 3, 6)) == (expected, {"regular": 20})
    close(office, 0, 2)
    assert paid(office, 0, 2) == expected


@pytest.mark.parametrize("seed", range(12))
def test_the_three_codes_add_up_to_the_hours_worked_wherever_periods_are_closed(office, seed):
    """Periods are closed in any order, while punches still arrive and closed days are corrected."""
    chance, site = random.Random(seed), office.site
    office.set(
        overtime_basis=chance.choice(["daily", "weekly"]), week_start=chance.choice(["mon", "sun", "wed"])
    )
    preset, shift = (
        ("schedule", "us-federal", "california")[seed % 3],
        office.shift("Eight", 6, 14, (0, 1, 2, 3, 4)),
    )
    ana, twin = (under(office, preset, shift, person_id) for person_id in "12")
    hours = [chance.choice([0, 4, 8, 8, 8.25, 9, 11, 13.5]) for _ in range(21)]
    cuts = sorted(chance.sample(range(1, 21), 5))
    spans = [(first, after - 1) for first, after in zip([0, *cuts], [*cuts, 21], strict=True)]
    wrong = {number: chance.choice([0, 3, 12]) for number in chance.sample(range(21), 3)}
    # What the right hours come to with nothing closed.
    with site.store.rehearse():
        work(office, twin, *hours)
        expected = Counter(paid(office, 0, 27, "2"))
    for first, last in chance.sample(spans, len(spans)):
        work(
            office, ana, *(wrong.get(number, hours[number]) for number in range(first, last + 1)), first=first
        )
        close(office, first, last)
        worked = sum(one.worked for one in office.days(ana, str(day(first)), str(day(last))))
        assert sum(paid(office, first, last).get(code, 0) for code in codes.SHARES) * 60 == worked
    for number in wrong:
        if wrong[number] != hours[number]:
            adjustments.correct_hours(site, ana, day(number), round(hours[number] * 60), "wrong")
    total = Counter()
    for code, amount in paid(office, 0, 27).items():
        total[codes.adjusted(code)] += amount
    assert +total == +expected and total.total() == sum(hours)


def test_a_closed_week_of_version_1_has_its_pay_codes(office):
    ana = office.hire("1", office.day)
    leave.save(office.site, Leave(ana.uuid, "annual", day(0), day(0)))
    close(office, 0, 0)
    office.site.store.rows("""UPDATE frozen_days SET detail = '[[["annual", 1.0]], [], [], [], []]'""")
    assert paid(office, 0, 0) == {"leave:annual": 7.5}


@pytest.mark.parametrize(
    ("typed", "minutes"), [("8", 480), ("7:30", 450), ("7,5", 450), ("-0:45", -45), ("7.25", 435)]
)
def test_hours_are_read_as_people_type_them(typed, minutes):
    assert minutes_in(typed) == minutes


def test_the_commands(office, rollbook):
    work(office, office.hire("1"), 13, 8)
    rollbook(
        "policy", "add", "CA", "--preset", "california", "--from", "2026-11-01", "--night", "22:00-07:00"
    )
    assert (
        "starts on 2026-11-01" in rollbook("policy", "assign", "CA", "1", "--from", "2026-10-01", code=1).err
    )
    rollbook("policy", "assign", "CA", "1", "--from", "2026-11-01")
    rollbook("policy", "edit", "CA", "--night", "none", "--daily", "7:30", "--from", "2026-11-03")
    assert "before overtime" in rollbook("policy", "add", "Odd", "--daily", "9", "--double", "8", code=1).err
    assert [(row["name"], row["people"]) for row in rollbook("policy", "list", "--json").rows] == [("CA", 1)]
    rows = rollbook("report", "pay", "--from", "2026-11-02", "--to", "2026-11-08", "--json").rows
    assert [(row["person_id"], row["code"], row["minutes"]) for row in rows] == [
        ("1", "regular", 930),
        ("1", "overtime", 270),
        ("1", "double_time", 60),
        ("1", "night", 60),
    ]
    close(office, 0, 6)
    rollbook("adjust", "hours", "1", "2026-11-03", "--worked", "7", "--reason", "left early")
    rollbook("adjust", "add", "1", "2026-11-03", "--code", "night", "--hours", "-0:30", "--reason", "wrong")
    listed = rollbook("adjust", "list", "--month", "2026-11", "--json").rows
    assert sorted((row["code"], row["minutes"]) for row in listed) == [
        ("night", -30),
        ("overtime", -30),
        ("regular", -30),
    ]


def test_a_change_of_one_date_shows_the_other_days_that_it_moves(office):
    ana = under(office, "us-federal", office.shift("Long", 6, 16, tuple(range(5)), unpaid_break=60))
    work(office, ana, 10, 10, 10, 10, 10)
    effect = assignments.change_date(office.site, office.shift("No break", 6, 16), ana, day(0), preview=True)
    assert [one.day for one in effect.changed] == [day(0), day(4)]
