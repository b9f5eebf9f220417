"""Closing a period changes nothing on the days around it."""

import random
from datetime import UTC, datetime

import pytest

from attendance.clock import DAY
from attendance.schedules import shifts
from attendance.timekeeping import days, exceptions, periods
from storage.tables import punches
from tests.attendance.office import on
from tests.support import hours_trial, workforce

pytest_plugins = ["tests.attendance.office"]
FIRST, DATES = on("2026-03-09"), 28
LAST = FIRST + (DATES - 1) * DAY


def close(site, first, last):
    exceptions.acknowledge(site, exceptions.between(site, first, last), "Seen")
    return periods.close(site, first, last)


@pytest.fixture
def ana(office):
    """She works the last night of March, and scans once more on her way home."""
    ana = office.hire(schedule=office.night)
    office.punch(ana, "2026-03-31", "22:00 in")
    office.punch(ana, "2026-04-01", "06:00 out", "07:30 in")
    close(office.site, on("2026-03-01"), on("2026-03-31"))
    return ana


def flags(office):
    return [(str(item.day), item.kind) for item in office.exceptions("2026-03-31", "2026-04-01")]


def test_a_punch_on_the_next_morning_stays_on_its_open_date(office, ana):
    assert flags(office) == [("2026-04-01", "incomplete")]


@pytest.mark.parametrize(
    ("day", "time"), [("2026-03-31", "21:00 in"), ("2026-04-01", "03:00"), ("2026-04-01", "06:02 out")]
)
def test_a_late_punch_is_flagged_by_itself(office, ana, day, time):
    [late] = office.punch(ana, day, time)
    assert flags(office) == [("2026-03-31", "after closing"), ("2026-04-01", "incomplete")]
    assert office.exceptions("2026-03-31")[0].punches == (late.uuid,)


def test_a_paid_punch_with_no_partner_takes_none_from_an_open_day(office):
    ana = office.hire()
    office.punch(ana, "2026-03-31", "22:00")
    close(office.site, on("2026-03-01"), on("2026-03-31"))
    office.punch(ana, "2026-04-01", "06:00", "17:30")
    assert (office.figures(ana, "2026-04-01")[1], flags(office)) == (690, [])


def employ(office, chance):
    """Yields a worker of each kind, with the usual mishaps and some more stray punches."""
    site = office.site
    stored = {
        hours: shifts.add(site, hours_trial.shift_for(hours._replace(name=f"{hours.name} 2")))
        for hours in workforce.SHIFTS
    }
    for kind in workforce.KINDS:
        worker = workforce.simulate(
            kind, chance.random() < 0.5, "Europe/London", FIRST, DATES, chance.random()
        )
        person = office.hire(kind)
        hours_trial.schedule(site, person, worker, stored, FIRST, LAST)
        scans = [(scan.second, scan.direction) for scan in worker.scans if scan.note != "forgotten"]
        scans += [(at + chance.randrange(4 * 3600), chance.choice(("in", "out"))) for at, _ in scans[::9]]
        liveness = chance.choice(("passed", "passed", "supervised"))
        made = [
            punches.Punch(
                datetime.fromtimestamp(second, UTC),
                person.uuid,
                "face",
                direction if worker.directed else "unspecified",
                liveness=liveness,
            )
            for second, direction in scans
        ]
        punches.append(site.store, made, site.now())
        yield person


@pytest.mark.parametrize("seed", range(3))
def test_closing_changes_no_open_day_and_raises_no_exception(office, seed):
    site, chance = office.site, random.Random(seed)
    staff = list(employ(office, chance))
    before = [its for _, its in days.between(site, staff, FIRST, LAST)]
    for start in chance.sample(range(DATES - 7), 5):
        first = FIRST + start * DAY
        last = first + chance.randrange(7) * DAY
        exceptions.acknowledge(site, exceptions.between(site, first, last), "Seen")
        still_open = exceptions.between(site)
        period = periods.close(site, first, last)
        assert exceptions.between(site) == still_open
        for since, until in ((FIRST, LAST), (last, last), (last + DAY, last + DAY)):
            assert [its for _, its in days.between(site, staff, since, until)] == [
                [day._replace(closed=first <= day.day <= last) for day in its if since <= day.day <= until]
                for its in before
            ]
        periods.reopen(site, period, "To try other dates")
