import pytest

from attendance.checkin.greeting import greet
from attendance.checkin.punching import Receipt, record
from attendance.clock import Clock
from storage.tables.punches import Punch
from tests.attendance.office import Office, at


@pytest.mark.parametrize(
    ("shift", "moments", "expected"),
    [
        ("day", ["03-02 08:55", "03-02 12:00", "03-02 12:40", "03-02 17:05"], "in out in out"),
        # The morning's punch was missed.
        ("day", ["03-02 17:05"], "out"),
        ("day", ["03-02 08:55", "03-02 17:05", "03-02 23:30", "03-03 01:00"], "in out in out"),
        ("night", ["03-02 21:55", "03-03 06:05", "03-03 21:50"], "in out in"),
        (None, ["03-02 09:00", "03-02 17:00", "03-03 09:00"], "in out in"),
        ("day", ["03-02 08:55 out", "03-02 17:05 in"], "out in"),
    ],
)
def test_in_or_out_follows_the_camera_or_else_the_rules(site, shift, moments, expected):
    office = Office(site)
    person, said = office.hire(schedule=shift and getattr(office, shift)), []
    for moment in moments:
        day, time = f"2026-{moment}".split(" ", 1)
        office.it_is(f"{day} {time[:5]}")
        [punch] = office.punch(person, day, time)
        said.append("in" if greet(site, Receipt(person, punch, True)).coming_in else "out")
    assert said == expected.split()


def test_the_door_and_the_hours_agree_on_when_the_cool_down_ends(site):
    office, said = Office(site), []
    person = office.hire()
    for time in ("09:00:10", "09:05:40", "09:06:00"):
        office.it_is(f"2026-03-02 {time}")
        punch = Punch(Clock(site).instant(at(f"2026-03-02 {time}")), person.uuid, "face")
        greeting = greet(site, record(site, punch))
        said.append((greeting.new, greeting.coming_in, f"{greeting.at:%H:%M}"))
    assert said == [(True, True, "09:00"), (False, True, "09:00"), (True, False, "09:06")]
