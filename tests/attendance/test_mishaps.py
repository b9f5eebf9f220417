"""Days with a mishap are flagged, with the likely fix first. Clean days are right and are not flagged."""

import random
from dataclasses import replace
from datetime import datetime, time, timedelta

import pytest

from attendance import fixes
from attendance.clock import DAY, Clock
from attendance.errors import AttendanceError
from attendance.rules.model import exception_key
from attendance.schedules import assignments, leave, shifts
from attendance.schedules.shifts import Shift
from attendance.timekeeping import corrections, periods
from storage.tables import punches
from storage.tables.hours.periods import ACKNOWLEDGEMENTS, Acknowledgement
from tests.attendance.office import at, on

pytest_plugins = ["tests.attendance.office"]

MONDAY, TUESDAY, WEDNESDAY = "2026-03-02", "2026-03-03", "2026-03-04"


@pytest.fixture
def plant(office):
    """Early is 06:00 to 14:30 and Late night 22:00 to 06:30, each with a 30-minute break."""
    for name, start, end in (("Early", time(6), time(14, 30)), ("Late night", time(22), time(6, 30))):
        shifts.add(office.site, Shift(name, start, end, unpaid_break=30))
    shifts.add(office.site, Shift("Whole", time(6), time(14, 30), unpaid_break=30, pairs=False))
    shifts.remove(office.site, office.night)
    return office


def worker(office, shift, times):
    """A time that starts with + is on the next day."""
    ana = office.hire(schedule=shift and shifts.require(office.site, shift))
    for text in times.split(", "):
        office.punch(ana, TUESDAY if text[0] == "+" else MONDAY, text.lstrip("+"))
    return ana


def outcome(office, person, day=MONDAY):
    return office.figures(person, day)[1], [item.kind for item in office.exceptions(day)]


@pytest.mark.parametrize(
    ("shift", "times", "worked", "kind", "first_fix", "after"),
    [
        ("Early", "06:00, 10:00, 10:30", None, "incomplete", "add", 480),
        ("Early", "10:00, 10:30, 14:30", None, "incomplete", "add", 480),
        ("Early", "06:00, 10:00, 14:30", None, "incomplete", "add", 480),
        ("Early", "06:00, 06:03, 14:30", 480, None, None, 480),
        ("Early", "06:00, 14:30, 18:30, 20:00", 570, "outside shift", "accept", 570),
        ("Early", "06:00, 14:30, 19:45", None, "incomplete", "void", 480),
        ("Early", "06:00, 14:30, 19:45, 19:55", 490, "outside shift", "void", 480),
        ("Early", "06:00, 08:00", 120, "short", "accept", 120),
        ("Early", "06:00, 17:00", 630, "long", "accept", 630),
        ("Early", "06:00, 14:30, 22:00, +06:30", 990, "outside shift", "as well", 960),
        ("Early", "22:00, +06:30", 510, "outside shift", "instead", 480),
        ("Early", "06:00 in, 10:00 in, 14:30 out", None, "incomplete", "add", 480),
        ("Early", "06:00 in, 14:30 in", None, "incomplete", "turn", 480),
        ("Early", "06:00 out, 14:30 out", None, "incomplete", "turn", 480),
        ("Late night", "22:00, 22:03, +02:00, +02:30", None, "incomplete", "add", 480),
        (None, "08:00, 12:00, 13:00, 18:00", 540, None, None, 540),
        ("Early", "03:00, 11:30", 480, "outside shift", "accept", 480),
        (None, "08:00, 16:00, 19:00, 19:10", 490, "brief", "void", 480),
        (None, "20:00, +01:00", 300, None, None, 300),
        (None, "06:00, 18:01", 721, "long", "accept", 721),
        ("Whole", "06:00, 10:00, 14:35", 485, None, None, 485),
        ("Whole", "06:00, 09:00, 09:50, 14:30", 480, None, None, 480),
        ("Whole", "06:00, 10:00, 10:30", 270, "unpaired", "add", 480),
        ("Whole", "06:00, 08:00, 12:00, 14:30", 480, "paid while out", "accept", 480),
        ("Whole", "04:45, 05:00, 06:00, 14:30", 555, "paid while out", "void", 480),
        ("Whole", "06:00, 14:30, 18:30, 20:00", 810, "paid while out", "void", 480),
    ],
)
def test_a_day_is_right_or_flagged(plant, shift, times, worked, kind, first_fix, after):
    ana = worker(plant, shift, times)
    assert outcome(plant, ana) == (worked, [kind] if kind else [])
    for item in plant.exceptions(MONDAY):
        fix = fixes.offered(plant.site, item)[0]
        assert (fix.change.kind, fix.before.worked, fix.after.worked) == (first_fix, worked, after)
        fixes.apply(plant.site, item, fix, "checked")
    assert outcome(plant, ana) == (after, []) and plant.exceptions(TUESDAY) == []


@pytest.mark.parametrize("shift", ["Early", None])
@pytest.mark.parametrize("forgotten", range(4))
def test_a_forgotten_punch_spoils_only_its_own_day(plant, shift, forgotten):
    ana, times = (
        plant.hire(schedule=shift and shifts.require(plant.site, shift)),
        ["06:00", "10:00", "10:30", "14:30"],
    )
    for day in (MONDAY, TUESDAY, WEDNESDAY):
        plant.punch(ana, day, *(t for n, t in enumerate(times) if (day, n) != (TUESDAY, forgotten)))
    assert [day.worked for day in plant.days(ana, MONDAY, WEDNESDAY)] == [480, None, 480]
    [item] = plant.exceptions(MONDAY, WEDNESDAY)
    assert fixes.offered(plant.site, item)[0].after.worked == 480


def test_a_night_workers_forgotten_in_is_flagged_on_the_night_that_it_spoilt(office):
    ana = office.hire()
    for day in range(2, 6):
        office.punch(ana, f"2026-03-0{day}", *["22:00"] * (day != 3))
        office.punch(ana, f"2026-03-0{day + 1}", "06:00")
    assert [day.worked for day in office.days(ana, MONDAY, "2026-03-05")] == [480, None, 480, 480]


@pytest.mark.parametrize(
    ("shift", "times", "worked"),
    [
        ((9, 17, 0), "09:00 in, 17:00 out, 17:01 in, 20:00 out", 659),
        ((9, 17, 0), "09:00 in, 12:00 out, 12:00 in, 17:00 out", 480),
        ((9, 17, 30), "09:00, 12:00", 180),
        ((9, 17, 30), "09:00, 14:50", 337),
        ((9, 17, 30), "09:00 in, 12:00 out, 13:00 in", None),
        ((8, 20, 240), "08:00, 12:00", 240),
        ((8, 20, 240), "08:00, 12:00, 16:00, 20:00", 480),
    ],
)
def test_breaks_and_stated_directions(office, shift, times, worked):
    office.shift("Own", *shift[:2], unpaid_break=shift[2])
    assert office.figures(worker(office, "Own", times), MONDAY)[1] == worked


def test_a_morning_of_leave_frees_half_the_work(office):
    office.shift("Own", 9, 18, unpaid_break=60)
    ana = worker(office, "Own", "14:00, 18:00")
    leave.save(office.site, leave.Leave(ana.uuid, "annual", on(MONDAY), on(MONDAY), "first"))
    assert (office.figures(ana, MONDAY), office.exceptions(MONDAY)) == (("present", 240, 0, 0), [])


def test_on_the_weekly_basis_a_swapped_day_is_no_overtime(office):
    ana = office.hire(schedule=office.shift("Own", 9, 17, days=(0, 1, 2, 3, 4)))
    office.set(overtime_basis="weekly")
    for day in range(3, 8):
        office.punch(ana, f"2026-03-0{day}", "09:00", "17:00")
    assert [day.overtime for day in office.days(ana, MONDAY, "2026-03-08")] == [0] * 7


def test_a_correction_always_counts_and_explains_a_short_day(plant):
    ana = worker(plant, "Early", "06:00")
    corrections.add(plant.site, ana, at(f"{MONDAY} 06:03"), "sent home")
    assert outcome(plant, ana) == (3, [])


@pytest.mark.parametrize(
    ("passes", "scans", "worked"),
    [
        (["06:00", "09:00", "09:40", "11:00", "14:30"], "", 480),
        (["05:55", "10:20", "14:35"], "06:00, 10:00, 11:00, 14:30", 460),
        (["12:00", "14:30"], "06:00", 480),
    ],
)
def test_a_passing_camera_extends_the_day_and_starts_no_break(plant, passes, scans, worked):
    ana = worker(plant, "Early", scans) if scans else plant.hire(schedule=shifts.require(plant.site, "Early"))
    seen = [Clock(plant.site).instant(at(f"{MONDAY} {moment}")) for moment in passes]
    made = [punches.Punch(moment, ana.uuid, "face", liveness="supervised") for moment in seen]
    punches.append(plant.site.store, made, plant.site.now())
    assert outcome(plant, ana) == (worked, [])


def test_two_shifts_on_a_date_are_each_expected(office):
    ana = office.hire(schedule=office.shift("Lunch", 10, 14))
    assignments.change_date(office.site, office.shift("Dinner", 18, 22), ana, on(MONDAY), as_well=True)
    office.punch(ana, MONDAY, "10:00", "14:00")
    assert outcome(office, ana) == (240, ["short"])
    office.punch(ana, MONDAY, "18:10", "22:00")
    assert (office.figures(ana, MONDAY), office.exceptions(MONDAY)) == (("late", 470, 10, 0), [])


def test_a_fix_is_refused_once_the_day_has_changed(plant):
    ana = worker(plant, "Early", "06:00")
    [item] = plant.exceptions(MONDAY)
    fix = fixes.offered(plant.site, item)[0]
    plant.punch(ana, MONDAY, "14:00")
    with pytest.raises(AttendanceError, match="has changed"):
        fixes.apply(plant.site, item, fix, "forgot")


@pytest.mark.parametrize(
    ("times", "kinds"),
    [
        ("08:00, 12:00, 13:00, 17:00", []),
        ("08:00, 11:00", []),
        # A stray punch, then an in that was repeated too late for the cool-down.
        ("06:00, 08:00, 08:08, 17:00", ["doubtful"]),
        # The in was forgotten, and they came back for a bag.
        ("17:00, 20:00", ["doubtful"]),
    ],
)
def test_with_no_shift_two_mishaps_that_cancel_out_are_found_by_habit(plant, times, kinds):
    ana = worker(plant, None, times)
    for day in ("2026-02-24", "2026-02-25", "2026-02-26", "2026-02-27", TUESDAY, WEDNESDAY):
        for moment in ("08:00", "12:00", "13:00", "17:00"):
            plant.punch(ana, day, moment)
    assert outcome(plant, ana)[1] == kinds


@pytest.mark.parametrize(("scan", "kind"), [("19:45", "long"), ("10:00", "short")])
def test_a_corrected_in_does_not_excuse_an_odd_out(plant, scan, kind):
    ana = worker(plant, "Early", scan)
    corrections.add(plant.site, ana, at(f"{MONDAY} 06:00"), "forgot")
    assert outcome(plant, ana)[1] == [kind]


def test_a_late_break_within_a_closed_night_is_not_paid_again(plant):
    ana = worker(plant, None, "20:00, +05:00")
    periods.close(plant.site, on(MONDAY), on(MONDAY))
    plant.punch(ana, TUESDAY, "00:30", "01:30")
    assert outcome(plant, ana) == (540, ["after closing"]) and outcome(plant, ana, TUESDAY) == (0, [])


def test_a_shift_on_a_day_off_within_leave_is_previewed_with_that_leave(plant):
    ana, saturday = plant.hire(schedule=shifts.require(plant.site, "Early")), "2026-03-07"
    leave.save(plant.site, leave.Leave(ana.uuid, "annual", on(MONDAY), on("2026-03-13")))
    plant.punch(ana, saturday, "06:00", "14:30")
    [item] = plant.exceptions(saturday)
    first, *others = fixes.offered(plant.site, item)
    assert first.change.kind == "accept"
    assert {fix.after.flag.fault for fix in others if fix.shift} == {"on leave"}


def test_no_fix_adds_a_punch_at_the_time_of_another_dates(plant):
    ana = worker(plant, "Late night", "+02:10 in, +06:30 in, +10:00 out")
    [item] = plant.exceptions(MONDAY)
    fixes.apply(plant.site, item, fixes.offered(plant.site, item)[0], "checked")
    assert outcome(plant, ana)[0] is not None


def test_work_that_schema_v1_left_unpaid_is_offered_to_be_voided(plant):
    ana = worker(plant, "Early", "06:00, 14:30, 21:00, 23:00")
    [item] = plant.exceptions(MONDAY)
    key = exception_key("outside shift", on(MONDAY), *item.punches)
    old = Acknowledgement(key, ana.uuid, on(MONDAY), False, "Jo", "a party", plant.site.now())
    with plant.site.store.write():
        ACKNOWLEDGEMENTS.save(plant.site.store, [old])
    [item] = plant.exceptions(MONDAY)
    assert "a party" in item.detail and fixes.offered(plant.site, item)[0].after.worked == 480


def test_a_fix_that_leaves_no_hours_is_not_offered_beside_one_that_gives_them(plant):
    worker(plant, "Early", "06:00 in, 14:30 out, 19:40 in")
    [item] = plant.exceptions(MONDAY)
    assert [(fix.change.kind, fix.after.worked) for fix in fixes.offered(plant.site, item)] == [
        ("void", 480),
        ("accept", None),
    ]


def test_a_night_whose_only_punch_was_paired_with_a_stray_is_flagged(plant):
    ana = worker(plant, "Late night", "+06:40, +15:10")
    assert outcome(plant, ana)[1] == ["doubtful"]


@pytest.mark.parametrize(
    ("out", "offered"), [("11:00", ["accept", "remove leave"]), ("14:30", ["remove leave", "accept"])]
)
def test_half_a_day_of_leave_is_taken_back_first_only_if_it_was_all_worked(plant, out, offered):
    ana = worker(plant, "Early", f"06:00, {out}")
    leave.save(plant.site, leave.Leave(ana.uuid, "annual", on(MONDAY), on(MONDAY), "second"))
    [item] = plant.exceptions(MONDAY)
    assert [fix.change.kind for fix in fixes.offered(plant.site, item)] == offered


@pytest.mark.parametrize(
    ("shift", "times", "spoilt"),
    [
        # The in was forgotten, and they stayed on for hours.
        ("Late night", "+13:20 out", MONDAY),
        # The in of a night that they swapped to was forgotten, which pairs the rest wrongly.
        ("Office", "+00:20, +01:25, +03:00", MONDAY),
        # Of a night that they swapped to, only the out was punched.
        ("Office", "+06:30", MONDAY),
        # The night's out was forgotten, and they were called back in the morning.
        ("Late night", "22:00, +08:05, +10:30", MONDAY),
        # Of a call-back and of the next morning, only the outs were punched.
        ("Early", "06:00, 14:30, 23:45, +14:35", MONDAY),
        # A stray punch after the shift, and the out of a call-back in the small hours.
        ("Early", "06:00, 14:30, 15:45, +01:50, +06:00, +14:30", TUESDAY),
    ],
)
def test_a_day_is_flagged_when_its_punch_may_be_in_a_neighbours_exception(plant, shift, times, spoilt):
    plant.shift("Office", 9, 17, days=(0,))
    if shift == "Late night":
        night = shifts.require(plant.site, shift)
        shifts.edit(plant.site, replace(night, days=(0,)), on("2026-01-01"))
    assert outcome(plant, worker(plant, shift, times), spoilt)[1] == ["doubtful"]


@pytest.mark.parametrize(
    ("monday", "tuesday", "spoilt"),
    [
        # A stray punch in the afternoon, and the night's out was forgotten.
        (["13:25", "21:20"], [], MONDAY),
        # The night's in was forgotten, and they were called back in the afternoon.
        ([], ["05:30", "14:20", "16:05"], MONDAY),
        # The night's in was forgotten, which pairs its out with the next night's in.
        ([], ["05:30", "21:25"], MONDAY),
        # Both ins after midnight were forgotten.
        (["21:20 in", "22:50 out"], ["01:30 out", "05:30 out"], TUESDAY),
    ],
)
def test_a_night_worker_with_no_shift_is_flagged_for_two_mishaps(office, monday, tuesday, spoilt):
    ana = office.hire()
    for night in map(on, ("2026-02-24", "2026-02-25", "2026-02-26", "2026-03-01", WEDNESDAY, "2026-03-05")):
        office.punch(ana, night, "21:30")
        office.punch(ana, night + DAY, "05:30")
    office.punch(ana, MONDAY, *monday)
    office.punch(ana, TUESDAY, *tuesday)
    assert outcome(office, ana, spoilt)[1] == ["doubtful"]


@pytest.mark.parametrize(
    "cycle",
    [
        [(13, 18)] * 5 + [(9, 13), None],
        [(14, 22)] * 4 + [(6, 14), None, None],
        [(9, 17)] * 4 + [None, (6, 9), None],
        [(6, 14)] * 2 + [(14, 22)] * 2 + [(22, 30)] * 2 + [None] * 4,
        [(7, 19.3)] * 2 + [(19, 31.3)] * 2 + [None] * 4,
    ],
    ids=["Saturday mornings", "early Fridays", "a short Saturday", "two of each", "long days and nights"],
)
def test_a_pattern_that_repeats_is_not_unclear_for_someone_with_no_shift(office, cycle):
    person, chance = office.hire(), random.Random(1)
    for number in range(49):
        for hour, way in zip(cycle[number % len(cycle)] or (), (-1, 1), strict=False):
            at = datetime(2026, 4, 6) + timedelta(number, hours=hour, minutes=way * chance.randint(0, 8))
            office.punch(person, str(at.date()), f"{at:%H:%M}")
    days = office.days(person, "2026-04-13", "2026-05-17")
    # Over twelve hours with no shift is always asked about, and the morning after such a night waits on that answer.
    long = {day.key_of(day.flag) for day in days if day.flag and day.flag.fault == "long"}
    unclear = [day for day in days if day.flag and day.flag.fault != "long"]
    assert [day.day for day in unclear if day.flag.depends_on not in long] == []
