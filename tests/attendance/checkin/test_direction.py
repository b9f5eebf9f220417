"""In or out at the kiosk: after a forgotten punch, and when someone says that it is wrong."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from attendance.checkin.greeting import greet
from attendance.checkin.punching import record, state_direction
from attendance.clock import unix_minute
from attendance.errors import AttendanceError
from attendance.timekeeping import corrections, days
from storage.tables import punches
from storage.tables.punches import Punch
from tests.attendance.office import Office

TUESDAY = datetime(2026, 3, 3, tzinfo=UTC)
DAY, LUNCH, NIGHT, TWELVE = (9, 17), (9, 12, 12.5, 17), (22, 30), (7, 19)


@pytest.fixture
def office(site):
    return Office(site)


def come(office, person, hours, method="face", **details):
    """Records someone at the kiosk, so many hours after Tuesday began."""
    now = TUESDAY + timedelta(hours=hours)
    office.site.now = lambda: now
    return record(office.site, replace(Punch(now, person.uuid, method, liveness="passed"), **details))


@pytest.mark.parametrize(
    ("shift", "hours", "days_before", "taps", "expected"),
    [
        # For Tuesday and Wednesday: _ is the forgotten punch, a dot a right greeting and X a wrong one.
        ("day", DAY, 0, False, "_... ._.."),
        ("night", NIGHT, 0, False, "_... ._.."),
        ("day", LUNCH, 0, False, "_XX..... ._X..... .._..... ..._...."),
        ("day", LUNCH, 0, True, "_X...... ._X..... .._..... ..._...."),
        (None, DAY, 0, False, "_X.. ._.."),
        (None, DAY, 3, False, "_... ._.."),
        (None, NIGHT, 0, True, "_X.. ._.."),
        (None, NIGHT, 3, False, "_... ._.."),
        (None, LUNCH, 0, True, "_X...... ._X..... .._X.... ..._...."),
        (None, LUNCH, 3, False, "_....... ._X..... .._..... ..._...."),
        (None, TWELVE, 3, True, "_.X. ._.."),
    ],
)
def test_a_forgotten_punch_is_not_carried_on(office, shift, hours, days_before, taps, expected):
    for forgotten, pattern in enumerate(expected.split()):
        person, said = office.hire(str(forgotten), shift and getattr(office, shift)), ""
        for day in range(-days_before, 2):
            for number, hour in enumerate(hours):
                if (day, number) == (0, forgotten):
                    said += "_"
                    continue
                receipt, arriving = come(office, person, 24 * day + hour), number % 2 == 0
                is_right = greet(office.site, receipt).coming_in == arriving
                said += "." if is_right else "X"
                if taps and not is_right:
                    state_direction(office.site, receipt, "in" if arriving else "out")
        assert said == "." * days_before * len(hours) + pattern
        tuesday, wednesday = office.days(person, "2026-03-03", "2026-03-04")
        present = 60 * (sum(hours[1::2]) - sum(hours[::2]))
        assert (tuesday.worked, wednesday.worked) == (None, present - wednesday.break_taken)


@pytest.mark.parametrize("cool_down", [0, 5])
def test_a_tap_gives_the_punch_its_direction_once(office, cool_down):
    office.set(cool_down_minutes=cool_down)
    site, person = office.site, office.hire()
    come(office, person, 9)
    back = come(office, person, 13)
    office.it_is("2026-03-03 13:01:10")
    first, second = (state_direction(site, back, "in") for _ in range(2))
    assert (first.new, second.new, second.punch) == (True, False, first.punch)
    assert greet(site, first).coming_in and not first.takes_direction
    assert not greet(site, come(office, person, 17)).coming_in
    [day] = office.days(person, "2026-03-03")
    assert [len(stint.stamps) for stint in day.stints] == [1, 2]
    assert [end - start for start, end in day.spans] == [240]


def test_a_mistaken_tap_is_put_right_by_the_next(office):
    site, person = office.site, office.hire()
    state_direction(site, come(office, person, 9), "out")
    again = come(office, person, 9.02, "PIN")
    assert not again.new and not greet(site, again).coming_in
    assert state_direction(site, again, "in").punch.method == "PIN"
    assert greet(site, come(office, person, 9.04)).coming_in
    come(office, person, 17)
    assert [end - start for start, end in office.days(person, "2026-03-03")[0].spans] == [479]


def test_coming_back_within_the_cool_down_is_recorded(office):
    person = office.hire()
    moves = [(9, "in"), (9.02, "out"), (9.04, "in"), (9.06, "in")]
    assert [come(office, person, hour, direction=way).new for hour, way in moves] == [True, True, True, False]


@pytest.mark.parametrize("details", [{"direction": "in"}, {"liveness": "supervised"}])
def test_a_one_way_or_passing_camera_takes_no_tap(office, details):
    receipt = come(office, office.hire(), 9, **details)
    assert not receipt.takes_direction
    with pytest.raises(AttendanceError, match="cannot be changed here"):
        state_direction(office.site, receipt, "out")


def test_a_face_that_was_not_asked_to_turn_cannot_give_a_direction(office):
    person = office.hire()
    come(office, person, 9)
    with pytest.raises(AttendanceError, match="cannot be changed here"):
        state_direction(office.site, come(office, person, 9.02), "out")


@pytest.mark.parametrize(("seconds", "stint"), [(20, (None, 9 * 60)), (4 * 60, (9 * 60, 9 * 60 + 4))])
def test_leaving_said_at_once_turns_the_punch_round_but_said_later_keeps_the_arrival(office, seconds, stint):
    person = office.hire("1", office.day)
    come(office, person, 9, "PIN")
    state_direction(office.site, come(office, person, 9 + seconds / 3600, "PIN"), "out")
    [day] = days.of(office.site, person, TUESDAY.date(), TUESDAY.date())
    midnight = unix_minute(TUESDAY)
    assert [tuple(one and one.minute - midnight for one in found[:2]) for found in day.stints] == [stint]


def test_a_punch_and_its_stated_direction_are_corrected_as_one(office):
    site, person = office.site, office.hire("1", office.day)
    for hours, direction in ((9.01, "in"), (17.01, "out")):
        state_direction(site, come(office, person, hours), direction)
    came, left = (corrections.at(site, person, TUESDAY + timedelta(hours=hours)) for hours in (9, 17))
    corrections.void(site, came.uuid, "Not them")
    corrections.replace(site, left.uuid, TUESDAY + timedelta(hours=16), "Left earlier")
    standing = punches.between(site.store, TUESDAY, TUESDAY + timedelta(days=1))
    assert [(punch.at.hour, punch.direction) for punch in standing] == [(16, "out")]
