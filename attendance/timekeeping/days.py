"""Works out people's days from their punches and schedules, or recalls them from a closed period."""

from collections.abc import Iterator, Sequence
from datetime import date

from attendance.clock import DAY, Clock, check_dates, dates, unix_minute
from attendance.errors import AttendanceError
from attendance.progress import Progress, silent
from attendance.rules import overtime
from attendance.rules.allocation import allocate, is_settled
from attendance.rules.figures import work_out
from attendance.rules.model import BEFORE_START, Plan, Stamp
from attendance.rules.model import Day as Day
from attendance.site import Site
from attendance.timekeeping import frozen
from attendance.timekeeping.planner import Planner, rules_on
from resources.language import tr
from storage.tables import periods, punches
from storage.tables.people import Person
from storage.tables.punches import Punch

MOST_DAYS = 5_000_000
"""People times dates, in one request."""
_MARGIN = 3 * DAY
_WEEK = 7 * DAY


def between(
    site: Site, people: Sequence[Person], first: date, last: date, progress: Progress = silent
) -> Iterator[tuple[Person, list[Day]]]:
    """Each person's days, in order. A date outside their employment is left out unless it has punches."""
    check_dates(first, last)
    if len(people) * ((last - first).days + 1) > MOST_DAYS:
        cause = tr("That is more than {most:,} days in all.").format(most=MOST_DAYS)
        raise AttendanceError(cause, tr("Choose fewer dates or people."))
    ledger = _Calculator(site, first, last)
    for done, person in enumerate(people):
        progress(done, len(people))
        yield person, [day for day in ledger.days(person) if first <= day.day <= last]
    progress(len(people), len(people))


def of(site: Site, person: Person, first: date, last: date) -> list[Day]:
    [(_, days)] = between(site, [person], first, last)
    return days


class _Calculator:
    def __init__(self, site: Site, first: date, last: date) -> None:
        self._site, self._clock, self._now = site, Clock(site), unix_minute(site.now())
        self._rules = rules = rules_on(site, first - _WEEK, last + _WEEK)
        self._weekly = any(rules[day].weekly for day in dates(first, last))
        if self._weekly:
            first = overtime.week_of(first, rules[first].week_start)
            last = overtime.week_of(last, rules[last].week_start) + _WEEK - DAY
        self._first, self._last = first, last
        self._planners: dict[int, Planner] = {}
        self._waiting: dict[str, set[Stamp]] = {}
        for punch in site.backlog.waiting(Punch):
            if not punch.meeting:
                stamp = unix_minute(punch.at), punch.direction, punch.uuid
                self._waiting.setdefault(punch.person, set()).add(stamp)
        self._periods = periods.overlapping(site.store, date.min, last + _MARGIN)
        self._closed = {
            day for period in self._periods for day in dates(max(period.first, first), min(period.last, last))
        }

    def days(self, person: Person) -> list[Day]:
        plans, stamps, kept = self._load(person)
        now, closed = self._now, self._closed
        wanted = slice((self._first - plans[0].day).days, -_MARGIN.days)
        days = []
        for plan, share in zip(plans[wanted], allocate(plans, stamps)[wanted], strict=True):
            if plan.day in closed:
                day = kept.get(plan.day)
                if share.own or share.strays:
                    arrived = work_out(plan, share, now).punches
                    day = (day or Day(plan.day, "off", closed=True))._replace(
                        faults=(("after closing", arrived),)
                    )
                if day:
                    days.append(day)
            elif plan.kind != "not employed" or share.strays:
                days.append(work_out(plan, share, now))
        return overtime.by_week(days, self._rules) if self._weekly else days

    def _load(self, person: Person) -> tuple[list[Plan], Sequence[Stamp], dict[date, Day]]:
        """Reads plans, punches and frozen days, from far enough back that the range asked for changes nothing."""
        margins = 1
        while True:
            first, last = self._first - margins * _MARGIN, self._last + _MARGIN
            if margins not in self._planners:
                self._planners[margins] = Planner(self._site, self._clock, first, last)
            plans = self._planners[margins].plans(person)
            # The first plan is there only to take the morning of its night shift.
            since = plans[1].midnight
            stamps: Sequence[Stamp] = punches.for_hours(
                self._site.store, person.uuid, since, plans[-1].midnight
            )
            if waiting := self._waiting.get(person.uuid):
                stamps = sorted({*stamps, *(s for s in waiting if since <= s[0] < plans[-1].midnight)})
            kept = {}
            if self._periods and self._periods[-1].last >= first:
                kept = frozen.recall(self._site, person.uuid, first, last)
                # A punch that a closed period has paid can never count again, however schedules change.
                paid = {stamp[2] for day in kept.values() for stamp in day.counted + day.repeats + day.unpaid}
                stamps = [stamp for stamp in stamps if stamp[2] not in paid]
            if is_settled(plans, stamps, since, plans[margins * _MARGIN.days].midnight - BEFORE_START):
                return plans, stamps, kept
            margins *= 4
