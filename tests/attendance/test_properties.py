import tempfile
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from attendance import reports
from attendance.clock import DAY, Clock
from attendance.imports import punches as importer
from attendance.schedules import rotations, shifts, zone
from attendance.site import Site
from attendance.timekeeping import days, exceptions, periods
from storage.tables import punches
from tests.attendance.office import Office

AWKWARD = "Europe/London", "Australia/Lord_Howe", "America/Santiago", "Asia/Kathmandu", "Pacific/Kiritimati"
zones = st.sampled_from(AWKWARD) | st.sampled_from(zone.choices())
# Each fortnight holds some zone's change of clocks.
starts = st.sampled_from([datetime(2026, *day, tzinfo=UTC) for day in ((3, 1), (3, 26), (8, 30), (10, 20))])
gaps = st.lists(
    st.tuples(
        st.integers(1, 300) | st.integers(3600, 70_000),
        st.sampled_from(["unspecified", "unspecified", "in", "out"]),
    ),
    min_size=8,
    max_size=30,
)
hours = st.integers(0, 23).map(time)
patterns = st.lists(st.none() | st.tuples(hours, hours, st.booleans()), max_size=4)


@contextmanager
def office_with(timezone, pattern):
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        site.store.db.execute("PRAGMA synchronous = OFF")
        office = Office(site, timezone)
        steps = tuple(
            step and shifts.add(site, shifts.Shift(f"S{n}", *step[:2], unpaid_break=30, pairs=step[2])).uuid
            for n, step in enumerate(pattern)
        )
        ana = office.hire()
        if any(steps):
            rota = rotations.add(site, rotations.Rotation("Rota", datetime(2026, 1, 1).date(), steps))
            office.it_is("2026-01-01 00:00")
            office.assign(ana, rota, "2026-01-01")
        office.it_is("2026-12-01 12:00")
        yield office, ana


def moments(start, steps):
    for seconds, direction in steps:
        start += timedelta(seconds=seconds)
        yield start, direction


def record(office, person, found):
    made = [punches.Punch(at, person.uuid, "face", way, uuid=at.isoformat()) for at, way in found]
    punches.append(office.site.store, made, office.site.now())
    return Counter(punch.uuid for punch in made)


def whole_range(start):
    return start.date() - 3 * DAY, start.date() + 28 * DAY


@given(zones, st.none() | zones, patterns, starts, gaps, st.integers(3, 12))
def test_each_punch_belongs_to_one_day_whatever_the_range(timezone, moved, pattern, start, steps, cut):
    with office_with(timezone, pattern) as (office, ana):
        first, last = whole_range(start)
        if moved:
            zone.change(office.site, moved, start.date() + 3 * DAY)
        made = record(office, ana, moments(start, steps))
        found = days.of(office.site, ana, first, last)
        assert Counter(stamp[2] for day in found for stamp in day.punches) == made
        assert all(a[1] <= b[0] for a, b in pairwise(sorted(span for day in found for span in day.spans)))
        for day in found:
            assert day.worked is None or 0 <= day.overtime <= day.worked <= sum(b - a for a, b in day.spans)
        assert [days.of(office.site, ana, day.day, day.day)[0] for day in found[cut : cut + 4]] == found[
            cut : cut + 4
        ]


@given(zones, patterns, starts, gaps, st.randoms(use_true_random=False))
def test_the_order_of_arrival_does_not_matter(timezone, pattern, start, steps, chance):
    ordered, results = list(moments(start, steps)), []
    for found in (ordered, chance.sample(ordered, len(ordered))):
        with office_with(timezone, pattern) as (office, ana):
            record(office, ana, found)
            results.append(days.of(office.site, ana, *whole_range(start)))
    assert results[0] == results[1]


@given(zones, patterns, starts, gaps, st.booleans(), st.randoms(use_true_random=False))
def test_overlapping_imports_add_each_punch_once(timezone, pattern, start, steps, with_offset, chance):
    with office_with(timezone, pattern) as (office, ana):
        site, clock = office.site, Clock(office.site)
        local = [
            clock.local(at) if with_offset else clock.local(at).replace(tzinfo=None, fold=0)
            for at, _ in moments(start, steps)
        ]
        path = site.folder / "punches.csv"
        for part in (chance.sample(local, 4), chance.sample(local, len(local)), local + local):
            path.write_text("person_id,time\n" + "".join(f"1,{at.isoformat()}\n" for at in part))
            done = importer.apply(site, importer.read(site, path))
        assert done.added == 0
        stored = punches.between(site.store, start, start + 40 * DAY)
        assert [punch.at for punch in stored] == sorted({clock.instant(at) for at in local})
        assert sum(len(day.punches) for day in days.of(site, ana, *whole_range(start))) == len(stored)


@given(zones, patterns, starts, gaps, st.integers(0, 5))
def test_a_closed_period_keeps_its_figures_and_its_punches(timezone, pattern, start, steps, length):
    with office_with(timezone, pattern) as (office, ana):
        site, (first, last), end = office.site, whole_range(start), start.date() + length * DAY
        made = record(office, ana, moments(start, steps))

        def figures():
            # The last column counts open exceptions, which closing settles and a later punch can raise.
            return [row[:-1] for row in reports.timesheet(site, first, end).rows]

        before = figures()
        exceptions.acknowledge(site, exceptions.between(site, first, end), "seen")
        periods.close(site, first, end)
        office.assign(ana, office.night, str(end + DAY), str(last))
        office.set(str(end + DAY), rounding=15, cool_down_minutes=30)
        assert figures() == before
        found = days.of(site, ana, first, last)
        stamps = [stamp for day in found for stamp in day.punches]
        stamps += [stamp for day in found for stamp in day.after_closing]
        assert Counter(stamp[2] for stamp in stamps) == made
