"""The made-up workplace: two shifts, two closed pay periods, and one that waits with exceptions to clear."""

from datetime import date, time, timedelta

from attendance import settings
from attendance.checkin.punching import Post
from attendance.clock import DAY, dates
from attendance.demo import cast
from attendance.demo.history import History
from attendance.demo.site import DemoSite
from attendance.pay import calendar, policies
from attendance.people import roster
from attendance.people.roster import Person
from attendance.schedules import assignments, leave, shifts
from attendance.schedules.leave import Leave
from attendance.schedules.shifts import Shift
from attendance.time_cards import approvals
from attendance.timekeeping import periods
from resources.language import tr

_PERIOD = timedelta(weeks=2)
_Stint = tuple[float | None, float | None]
"""The minutes after a shift's start and after its end at which someone punches. None is no punch."""


def build(site: DemoSite) -> tuple[list[Person], Post]:
    """Fills an empty site, and returns its people and the door that they come to."""
    history, door = History(site), Post(tr("Front door"))
    settings.ORGANISATION.set(site, tr("Made-up workplace"))
    settings.EARLY_COUNTS.set(site, "no")
    settings.MINIMUM_OVERTIME.set(site, "15")
    calendar.choose(site, calendar.Calendar("fortnightly", history.first))
    policies.assign(site, policies.add(site, policies.from_preset("schedule")), None, history.first)
    departments = tr("Workshop"), tr("Dispatch"), tr("Office")
    staff = [roster.save(site, person) for person in cast.everyone(departments, history.first)]
    early = shifts.add(site, Shift(tr("Early"), time(7), time(15, 30), grace=5, unpaid_break=30))
    usual = shifts.add(site, Shift(tr("Day"), time(9), time(17, 30), grace=5, unpaid_break=30))
    works = {one: usual if cast.is_awaited(one) or n % 3 == 2 else early for n, one in enumerate(staff)}
    for shift in (early, usual):
        assignments.assign(site, shift, [one for one in staff if works[one] is shift], history.first)
    away, unusual = _give_leave(site, history, staff), _unusual_days(history, staff)
    with site.store.write():
        for day in dates(history.first, history.today):
            history.keep_working(door, history.at(day, time(6, 30)), history.at(day, time(9, 30)))
            for person, shift in works.items():
                is_due = day.weekday() in shift.days and (person, day) not in away
                if day == history.today and cast.is_awaited(person):
                    continue
                stint = unusual.get((person, day)) or (_usual_day(history) if is_due else (None, None))
                for end, minutes in zip((shift.start, shift.end), stint, strict=True):
                    if minutes is not None:
                        history.punch(person, history.at(day, end, minutes), door)
    for first in (history.first, history.first + _PERIOD):
        approvals.approve_ready(site, first, first + _PERIOD - DAY)
        periods.close(site, first, first + _PERIOD - DAY)
    return staff, door


def _give_leave(site: DemoSite, history: History, staff: list[Person]) -> set[tuple[Person, date]]:
    """Saves some leave, and returns each person and date that it covers."""
    away: set[tuple[Person, date]] = set()
    for person, kind, weeks_ago, weekdays in (
        (staff[12], "annual", 5, (0, 4)),
        (staff[3], "sick", 3, (1, 2)),
        (staff[14], "annual", 2, (0, 4)),
        (staff[0], "sick", 1, (4, 4)),
        (staff[18], "annual", 0, (0, 4)),
    ):
        first, last = (history.day(weeks_ago, weekday) for weekday in weekdays)
        leave.save(site, Leave(person.uuid, kind, first, last))
        away |= {(person, day) for day in dates(first, last)}
    return away


def _usual_day(history: History) -> _Stint:
    """Most come a little early and leave on time. A few are late, stay on, or do not come."""
    chance, luck = history.chance, history.chance.random()
    if luck < 0.015:
        return None, None
    arrives = chance.uniform(7, 25) if luck < 0.08 else chance.uniform(-16, -1)
    return arrives, chance.uniform(30, 80) if luck > 0.93 else chance.uniform(0, 8)


def _unusual_days(history: History, staff: list[Person]) -> dict[tuple[Person, date], _Stint]:
    """Returns the days that the last pay period's exceptions come from, and two others that are worth seeing."""
    return {
        (staff[1], history.day(2, 1)): (-6, None),
        (staff[15], history.day(1, 3)): (None, 4),
        (staff[14], history.day(2, 3)): (-3, 2),
        (staff[8], history.day(2, 5)): (58, -205),
        (staff[19], history.day(1, 1)): (-9, -400),
        (staff[0], history.day(2, 2)): (-8, 95),
        (staff[3], history.today): (18, None),
    }
