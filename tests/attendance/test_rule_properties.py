"""Properties of the rules for hours, on made-up plans and punches. Instants are minutes from the first midnight."""

import random
from collections import Counter
from datetime import date, timedelta
from itertools import pairwise

import pytest

from attendance.clock import minutes_in
from attendance.rules.model import Plan, Rules, Slot, Stamp, in_order
from attendance.rules.reading import Reading

DAY = 1440
NOW = 10**7
CASES = 150


def plans_for(chance, count, *, pairs=None):
    """A repeating pattern of days with one shift, two, or none. No shift starts within two hours of another's end."""
    rules = Rules(early_counts=chance.random() < 0.7, rounding=chance.choice([0, 0, 15]))
    start = chance.randrange(0, DAY, 30)

    def slot(name, offset, longest):
        length = chance.randrange(120, longest, 30)
        unpaid = chance.choice([0, 30, 60])
        is_pairs = chance.random() < 0.8 if pairs is None else pairs
        return Slot(name, start + offset, start + offset + length, 0, unpaid, is_pairs)

    choices = [(), (slot("A", 0, 750),), (slot("A", 0, 750),), (slot("B", 0, 300), slot("C", 420, 300))]
    pattern = [chance.choice(choices) for _ in range(chance.randint(1, 4))]
    free = "no shift" if chance.random() < 0.3 else "off"
    plans = []
    for number in range(count):
        midnight, slots = number * DAY, () if free == "no shift" else pattern[number % len(pattern)]
        slots = in_order(s._replace(start=s.start + midnight, end=s.end + midnight) for s in slots)
        day = date(2026, 1, 1) + timedelta(number)
        plans.append(Plan(day, midnight, midnight + DAY, "shift" if slots else free, slots, rules=rules))
    return plans


def any_punches(chance, count):
    ways = chance.choice([["unspecified"], ["unspecified", "unspecified", "in", "out"]])
    origins = chance.choice([["scan"], ["scan"] * 5 + ["correction"], ["scan", "passing"], ["passing"]])
    stamps, minute = [], 0
    while (minute := minute + chance.randint(0, chance.choice([8, 90, 600, 1000, 1500]))) < count * DAY:
        origin = chance.choice(origins)
        way = "unspecified" if origin == "passing" else chance.choice(ways)
        stamps.append(Stamp(minute, way, f"{len(stamps):04}", origin))
    return stamps


@pytest.mark.parametrize("directed", [True, False])
def test_working_longer_never_pays_less(directed):
    """The one exception is a second stint that moves onto a short day, and so takes it past its break's threshold."""
    chance, compared = random.Random(1), 0
    for _ in range(CASES):
        plans = plans_for(chance, 5, pairs=True)
        minute = (
            2 * DAY + (plans[2].slots[0].start % DAY if plans[2].slots else 0) + chance.randint(-300, 300)
        )
        minutes = [minute := minute + chance.randint(15, 240) for _ in range(chance.choice([2, 2, 4]))]
        moved, step = chance.randrange(len(minutes)), chance.choice([1, 7, 20])
        paid, dates = [], None
        for _ in range(25):
            ways = ["in", "out"] * 2 if directed else ["unspecified"] * 4
            days = Reading(plans, [Stamp(at, ways[n], str(n)) for n, at in enumerate(minutes)], NOW).days()
            before, dates = dates, [len(day.spans) for day in days]
            if len(minutes) > 2 and before and before != dates:
                break
            # A day with no hours is flagged, and pays nothing until it is put right.
            if all(day.worked is not None for day in days):
                paid.append(sum(day.worked for day in days))
            minutes[moved] += step if moved % 2 else -step
            if any(later - earlier <= Rules().cool_down for earlier, later in pairwise(minutes)):
                break
        assert paid == sorted(paid), (plans, minutes, moved)
        compared += len(paid[1:])
    assert compared > 10 * CASES


def test_no_minute_is_paid_twice_and_each_punch_has_one_day():
    chance = random.Random(2)
    for _ in range(CASES):
        plans, stamps = plans_for(chance, 12), any_punches(chance, 12)
        days = Reading(plans, stamps, NOW).days()
        assert Counter(s.uuid for day in days for s in day.punches) == Counter(s.uuid for s in stamps)
        assert all(a[1] <= b[0] for a, b in pairwise(sorted(span for day in days for span in day.spans)))
        for day in days:
            rounding = plans[0].rules.rounding / 2
            assert (
                0 <= (day.overtime or 0) <= (day.worked or 0) <= sum(b - a for a, b in day.spans) + rounding
            )


def test_a_days_figures_do_not_depend_on_the_dates_that_were_read():
    chance, settled = random.Random(3), 0
    for _ in range(CASES):
        plans, stamps = plans_for(chance, 31), any_punches(chance, 31)
        whole = Reading(plans, stamps, NOW).days()[15]
        for margin in (3, 12):
            some = plans[15 - margin : 16 + margin]
            seen = [stamp for stamp in stamps if some[0].midnight <= stamp.minute < some[-1].next_midnight]
            reading = Reading(some, seen, NOW, slice(margin, -margin))
            [day], is_settled = reading.days(), reading.is_settled
            assert day == whole or not is_settled
            settled += is_settled
    assert settled > CASES


def test_a_doubt_that_is_passed_on_for_days_is_found_from_any_of_them():
    """A night worker with no shift forgets an in, and each later night may then be paired the wrong way round."""
    plans = [Plan(date(2026, 1, 1) + timedelta(n), n * DAY, (n + 1) * DAY, "no shift") for n in range(9)]
    times = {
        2: "0:40 1:23 5:41 21:40",
        3: "0:51 1:32 5:06 21:56",
        4: "1:13 1:52 5:02 21:18",
        5: "0:51 1:30 5:53",
    }
    minutes = [n * DAY + minutes_in(time) for n, its in times.items() for time in its.split()]
    stamps = [Stamp(minute, "unspecified", str(minute)) for minute in minutes]
    whole = Reading(plans, stamps, NOW).days()
    assert all(day.flag.depends_on for day in whole[3:6])
    assert [Reading(plans, stamps, NOW, slice(n, n + 1)).days()[0] for n in range(9)] == whole
