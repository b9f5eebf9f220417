from datetime import UTC, datetime, timedelta

import pytest

from attendance.access import pins
from attendance.access.credentials import FREE_TRIES, Locked
from attendance.checkin import pin_punching, punching, review
from attendance.checkin.punching import Post, Sighting
from attendance.errors import AttendanceError
from attendance.people import roster

NINE = datetime(2026, 3, 2, 9, tzinfo=UTC)
KEYPAD = Post("Keypad")


@pytest.fixture
def ana(site):
    site.now = lambda: NINE
    person = roster.save(site, roster.Person("007", "Ana"))
    pins.set_pin(site, person, "0412")
    return person


def test_a_pin_punches_once_in_any_digits_and_is_stored_hashed(site, ana):
    assert [pin_punching.punch(site, " 007", pin, KEYPAD).new for pin in ("0412", "٠٤١٢")] == [True, False]
    assert site.store.rows("SELECT hash FROM credentials")[0][0].startswith("$argon2id$")


@pytest.mark.parametrize("pin", ["", "123", "12ab", "1" * 13])
def test_a_pin_is_4_to_12_digits(site, ana, pin):
    with pytest.raises(AttendanceError, match="4 to 12"):
        pins.set_pin(site, ana, pin)


def test_wrong_tries_lock_for_longer_and_longer(site, ana):
    def wrong(minutes):
        site.now = lambda: NINE + timedelta(minutes=minutes)
        with pytest.raises(pin_punching.WrongPin):
            pin_punching.punch(site, "007", "9999", KEYPAD)

    for _ in range(FREE_TRIES):
        wrong(0)
    with pytest.raises(Locked, match=r"in 1 minute\."):
        pin_punching.punch(site, "007", "0412", KEYPAD)
    wrong(1)
    with pytest.raises(Locked, match="in 2 minutes"):
        pin_punching.punch(site, "007", "0412", KEYPAD)
    site.now = lambda: NINE + timedelta(minutes=3)
    assert pin_punching.punch(site, "007", "0412", KEYPAD).new
    wrong(3)


def test_issued_pins_work_and_leave_existing_ones_alone(site, ana, rollbook):
    roster.save(site, roster.Person("8", "Bo"))
    (issued,) = rollbook("pins", "issue", "--json").rows
    assert pin_punching.punch(site, "8", issued["pin"], KEYPAD).new
    assert pin_punching.punch(site, "007", "0412", KEYPAD).new


def unsure(person, minutes=0):
    return Sighting(
        NINE + timedelta(minutes=minutes), person.uuid, "Door", "unspecified", None, "basic", 0.5, "unsure"
    )


def test_a_pin_settles_a_sighting_and_a_wrong_one_does_not(site, ana):
    sighting = unsure(ana, -1)
    assert punching.queue(site, sighting) and not punching.queue(site, unsure(ana))
    with pytest.raises(pin_punching.WrongPin):
        pin_punching.confirm(site, sighting, "9999")
    assert (len(review.waiting(site)), punching.arrivals(site)) == (1, [])
    pin_punching.confirm(site, sighting, "0412")
    # The face came a minute ago, but the person was known only just now.
    assert (review.waiting(site), punching.arrivals(site)) == ([], [(ana, NINE - timedelta(seconds=5))])


def test_review_from_the_command_line(site, ana, rollbook):
    bo = roster.save(site, roster.Person("8", "Bo"))
    for minutes in (0, 30):
        punching.queue(site, unsure(ana, minutes))
    first, second = (row["sighting"] for row in rollbook("review", "list", "--json").rows)
    rollbook("review", "accept", first, "--as", "8")
    rollbook("review", "dismiss", second)
    rollbook("review", "accept", second, code=1)
    assert (review.waiting(site), punching.arrivals(site)) == ([], [(bo, NINE)])


@pytest.mark.parametrize(
    ("in_view", "liveness"), [("", None), ("Ana", None), ("Bo Ana", None), ("Bo", "other face")]
)
def test_a_pin_typed_with_only_others_in_view_is_recorded_and_flagged(site, ana, in_view, liveness):
    known = {"Ana": ana, "Bo": roster.save(site, roster.Person("8", "Bo"))}
    receipt = pin_punching.punch(site, "007", "0412", KEYPAD, [known[name].uuid for name in in_view.split()])
    assert (receipt.new, receipt.punch.liveness) == (True, liveness)


def test_an_id_and_pin_in_other_digits_say_who_it_is_without_a_punch(site, ana):
    assert pin_punching.identify(site, "००७", "٠٤١٢") == ana
    assert punching.arrivals(site) == []
