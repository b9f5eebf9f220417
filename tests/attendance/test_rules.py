import pytest

from attendance import reports
from attendance.schedules import holidays, leave
from attendance.schedules.leave import Leave
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]

WEEKDAYS = (0, 1, 2, 3, 4)
MONDAY, TUESDAY, SATURDAY = "2026-03-02", "2026-03-03", "2026-03-07"


@pytest.mark.parametrize(
    ("shift", "day", "times", "next_day", "expected"),
    [
        ("day", "2026-03-02", ["09:05", "17:00"], None, ("present", 445, 0, 0)),
        ("day", "2026-03-03", ["09:06", "09:07", "17:30"], None, ("late", 474, 6, 24)),
        ("day", "2026-03-04", ["08:55"], None, ("incomplete", None, 0, None)),
        ("day", "2026-03-05", ["08:58", "17:02"], None, ("present", 454, 0, 4)),
        ("day", "2026-03-06", [], None, ("absent", 0, 0, 0)),
        ("day", "2026-03-07", [], None, ("off", 0, 0, 0)),
        ("night", "2026-01-31", ["21:50"], ("2026-02-01", "06:10"), ("present", 500, 0, 20)),
        ("night", "2026-03-28", ["22:00"], ("2026-03-29", "06:00"), ("present", 420, 0, 0)),
        ("night", "2026-10-24", ["22:00"], ("2026-10-25", "06:00"), ("present", 540, 0, 0)),
    ],
)
def test_worked_cases(office, shift, day, times, next_day, expected):
    ana = office.hire(schedule=getattr(office, shift))
    office.punch(ana, day, *times)
    if next_day:
        office.punch(ana, *next_day)
    [row] = reports.daily(office.site, on(day), on(day)).records()
    assert (row["status"], row["worked_minutes"], row["late_minutes"], row["overtime_minutes"]) == expected
    if next_day:
        assert office.days(ana, next_day[0])[0].punches == ()


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["09:05:59", "17:00:01"], ("present", 445, 0, 0)),
        (["09:00", "09:05"], ("incomplete", None, 0, None)),
        (["09:00", "09:06"], ("present", 6, 0, 0)),
        (["09:00 in", "09:02 out"], ("present", 2, 0, 0)),
        (["09:30"], ("incomplete", None, 30, None)),
        (["16:00"], ("incomplete", None, 0, None)),
        (["16:00 in"], ("incomplete", None, 420, None)),
        (["09:00 in", "17:00 in"], ("incomplete", None, 0, None)),
        (["07:00", "23:00"], ("present", 930, 0, 480)),
        (["06:59 in", "23:00 out"], ("incomplete", None, 0, None)),
        (["09:00", "17:00", "17:02"], ("present", 450, 0, 0)),
        (["09:00", "17:00", "17:02", "17:04"], ("present", 450, 0, 0)),
    ],
)
def test_a_day_shift(office, times, expected):
    ana = office.hire(schedule=office.day)
    office.punch(ana, MONDAY, *times)
    assert office.figures(ana, MONDAY) == expected


def test_leaving_early_mirrors_lateness(office):
    ana = office.hire(schedule=office.day)
    office.punch(ana, MONDAY, "09:00", "16:55")
    office.punch(ana, TUESDAY, "09:00", "16:54")
    assert [day.early for day in office.days(ana, MONDAY, TUESDAY)] == [0, 6]


@pytest.mark.parametrize(
    ("times", "worked"),
    [
        (["09:00", "17:00"], 450),
        (["09:00", "12:00", "12:10", "17:00"], 450),
        (["09:00", "12:00", "13:00", "17:00"], 420),
        (["09:00", "12:00", "17:00"], None),
        (["09:00 in", "12:00 in", "13:00 out", "17:00 out"], None),
    ],
)
def test_pairs_never_lose_the_break_twice(office, times, worked):
    ana = office.hire(schedule=office.shift("Pairs", 9, 17, unpaid_break=30, pairs=True))
    office.punch(ana, MONDAY, *times)
    assert office.figures(ana, MONDAY)[1] == worked


@pytest.mark.parametrize(
    ("settings", "worked", "overtime"),
    [
        ({}, 487, 37),
        ({"early_counts": "no"}, 457, 7),
        ({"minimum_overtime": 38}, 487, 0),
        ({"minimum_overtime": 37}, 487, 37),
        ({"rounding": 15}, 480, 30),
        ({"rounding": 10}, 490, 40),
    ],
)
def test_settings(office, settings, worked, overtime):
    ana = office.hire(schedule=office.day)
    office.punch(ana, MONDAY, "08:30", "17:07")
    office.set(MONDAY, **settings)
    assert office.figures(ana, MONDAY) == ("present", worked, 0, overtime)


def test_weekly_overtime_offsets_short_days_whatever_the_range(office):
    ana = office.hire(schedule=office.day)
    office.set(overtime_basis="weekly")
    for day, out in zip(range(2, 8), ["19:00", "16:00", "17:00", "17:00", "17:00", "11:00"], strict=True):
        office.punch(ana, f"2026-03-0{day}", "09:00", out)
    assert [day.overtime for day in office.days(ana, MONDAY, SATURDAY)] == [0, 0, 0, 0, 60, 120]
    assert office.figures(ana, "2026-03-06")[3] == 60


@pytest.mark.parametrize(
    ("settings", "changed"),
    [
        ({"early_counts": "no"}, (457, 7)),
        ({"minimum_overtime": 38}, (487, 0)),
        ({"rounding": 15}, (480, 30)),
        ({"cool_down_minutes": 10}, (480, 30)),
    ],
)
def test_a_new_rule_leaves_earlier_days_alone(office, settings, changed):
    ana = office.hire(schedule=office.shift("Whole", 9, 17, unpaid_break=30, pairs=False, days=WEEKDAYS))
    office.it_is(f"{TUESDAY} 20:00")
    for day in (MONDAY, TUESDAY):
        office.punch(ana, day, "08:30", "17:00", "17:07")
    office.set(**settings)
    assert [(day.worked, day.overtime) for day in office.days(ana, MONDAY, TUESDAY)] == [(487, 37), changed]


def test_a_weekly_basis_pools_only_the_days_since_it_began(office):
    ana = office.hire(schedule=office.day)
    for day, out in zip(range(2, 7), ["19:00", "16:00", "18:00", "16:30", "17:00"], strict=True):
        office.punch(ana, f"2026-03-0{day}", "09:00", out)
    office.set("2026-03-04", overtime_basis="weekly")
    assert [day.overtime for day in office.days(ana, MONDAY, "2026-03-06")] == [120, 0, 0, 0, 30]
    assert [office.figures(ana, f"2026-03-0{day}")[3] for day in range(2, 7)] == [120, 0, 0, 0, 30]


def test_status_follows_the_clock(office):
    ana = office.hire(schedule=office.day)

    def status(now):
        office.it_is(f"{MONDAY} {now}")
        return office.figures(ana, MONDAY)[0], len(reports.who_is_in(office.site).rows)

    assert [status("16:59"), status("17:00")] == [("expected", 0), ("absent", 0)]
    office.punch(ana, MONDAY, "09:00")
    assert [status("10:00"), status("23:00"), status("23:01")] == [("in", 1), ("in", 1), ("incomplete", 0)]
    office.punch(ana, MONDAY, "17:00")
    assert status("17:05") == ("present", 0)


def test_last_nights_shift_is_still_in(office):
    office.punch(office.hire(schedule=office.night), MONDAY, "22:00")
    office.it_is(f"{TUESDAY} 03:00")
    assert [row["first_in"] for row in reports.who_is_in(office.site).records()] == [f"{MONDAY} 22:00"]


def test_work_on_a_day_off_is_overtime_and_an_exception(office):
    ana = office.hire(schedule=office.day)
    office.punch(ana, SATURDAY, "20:00")
    office.punch(ana, "2026-03-08", "02:00")
    assert office.figures(ana, SATURDAY) == ("present", 360, 0, 360)
    assert [item.kind for item in office.exceptions(SATURDAY, "2026-03-08")] == ["outside shift"]


def test_a_long_run_of_nights_off_shift_pairs_the_same_from_any_date(office):
    ana = office.hire(schedule=office.day)
    holidays.add(office.site, "Shutdown", on("2026-03-01"), on("2026-03-31"))
    for day in range(1, 28):
        office.punch(ana, f"2026-03-{day:02}", "22:00")
        office.punch(ana, f"2026-03-{day + 1:02}", "06:00")
    assert office.figures(ana, "2026-03-25") == ("present", 480, 0, 480)


def test_with_no_shift_a_stint_goes_to_the_date_on_which_it_starts(office):
    ana = office.hire()
    office.punch(ana, MONDAY, "22:00")
    office.punch(ana, TUESDAY, "06:00", "22:00")
    office.punch(ana, "2026-03-04", "06:00", "22:00")
    office.punch(ana, "2026-03-05", "06:00")
    assert [day.worked for day in office.days(ana, MONDAY, "2026-03-05")] == [480, 480, 480, 0]
    assert office.exceptions(MONDAY, SATURDAY) == []


@pytest.mark.parametrize(
    ("night", "between", "owner"),
    [
        (["22:00"], "09:00 in", 1),
        ([], "11:00 out", 0),
        (["22:00"], "11:30", 0),
        ([], "11:30", 1),
        ([], "09:30", 0),
    ],
)
def test_overlapping_windows(office, night, between, owner):
    ana = office.hire(schedule=office.night)
    office.assign(
        ana, office.shift("Late", 12, 20) if "in" in between else office.shift("Late", 14, 22), TUESDAY
    )
    office.punch(ana, MONDAY, *night)
    [punch] = office.punch(ana, TUESDAY, between)
    found = office.days(ana, MONDAY, TUESDAY)
    assert [punch.uuid in [stamp[2] for stamp in day.counted] for day in found].index(True) == owner


def test_the_shift_after_a_lone_punch_starts_afresh(office):
    ana = office.hire(schedule=office.night)
    office.punch(ana, MONDAY, "22:00")
    office.punch(ana, TUESDAY, "22:00")
    office.punch(ana, "2026-03-04", "06:00")
    assert [day.worked for day in office.days(ana, MONDAY, TUESDAY)] == [None, 480]


def test_holidays(office):
    ana, ben = (
        office.hire(schedule=office.day),
        office.hire("2", office.shift("Ward", 9, 17, works_holidays=True)),
    )
    holidays.set_region(office.site, "United Kingdom", "England")
    assert [office.figures(one, "2026-04-06")[0] for one in (ana, ben)] == ["holiday", "absent"]
    office.punch(ana, "2026-04-03", "10:00", "14:00")
    assert office.figures(ana, "2026-04-03") == ("present", 240, 0, 240)
    holidays.remove(office.site, on("2026-04-06"))
    assert office.figures(ana, "2026-04-06")[0] == "absent"
    holidays.set_region(office.site, "SE", since=on(MONDAY))
    assert on("2026-03-08") not in holidays.between(office.site, on(MONDAY), on("2026-03-31"))


@pytest.mark.parametrize(
    ("half", "times", "expected"),
    [
        ("first", ["13:15", "17:00"], ("present", 225, 0, 0)),
        ("first", ["13:25", "17:00"], ("late", 215, 10, 0)),
        ("second", ["09:00", "13:20"], ("present", 260, 0, 35)),
        ("second", [], ("absent", 0, 0, 0)),
        (None, [], ("leave", 0, 0, 0)),
        (None, ["11:00", "13:00"], ("present", 120, 0, 0)),
    ],
)
def test_leave(office, half, times, expected):
    ana = office.hire(schedule=office.day)
    leave.save(office.site, Leave(ana.uuid, "Sick", on(MONDAY), on(MONDAY), half))
    office.punch(ana, MONDAY, *times)
    assert office.figures(ana, MONDAY) == expected


@pytest.mark.parametrize(
    ("half", "times", "kinds"),
    [
        ("first", ["09:00", "17:00"], ["on leave"]),
        ("second", ["09:00", "14:46"], ["on leave"]),
        ("second", ["09:00", "14:45"], ["on leave"]),
        ("second", ["09:00", "13:31"], ["on leave"]),
        ("second", ["09:00", "13:30"], []),
        ("first", ["12:29", "17:00"], ["on leave"]),
        ("first", ["11:30", "15:15"], ["on leave"]),
        ("first", ["12:30", "17:30"], []),
    ],
)
def test_working_through_half_a_day_of_leave_is_an_exception(office, half, times, kinds):
    ana = office.hire(schedule=office.day)
    leave.save(office.site, Leave(ana.uuid, "annual", on(MONDAY), on(MONDAY), half))
    office.punch(ana, MONDAY, *times)
    assert [item.kind for item in office.exceptions(MONDAY)] == kinds


@pytest.mark.parametrize(("out", "kinds"), [("14:00", []), ("14:01", ["on leave"])])
def test_with_no_shift_half_a_day_of_leave_leaves_half_a_day_to_work(office, out, kinds):
    ana = office.hire()
    leave.save(office.site, Leave(ana.uuid, "annual", on(MONDAY), on(MONDAY), "second", minutes=480))
    office.punch(ana, MONDAY, "09:00", out)
    assert [item.kind for item in office.exceptions(MONDAY)] == kinds


def test_no_one_is_absent_outside_employment_and_no_punch_is_dropped(office):
    ana = office.hire(schedule=office.day, employed_from=on(TUESDAY), employed_to=on("2026-03-04"))
    office.punch(ana, "2026-03-06", "09:00", "10:00")
    found = office.days(ana, MONDAY, SATURDAY)
    assert [(day.day.day, day.status) for day in found] == [(3, "absent"), (4, "absent"), (6, "present")]
