"""Works out people's days from their punches and schedules, or recalls them from a closed period."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

from attendance.clock import DAY, Clock, check_dates, dates, unix_minute
from attendance.errors import AttendanceError
from attendance.progress import Progress, silent
from attendance.rules import overtime, pay_codes
from attendance.rules.closed import Closed, read
from attendance.rules.model import Day as Day
from attendance.rules.model import Plan, Stamp
from attendance.rules.overtime import Minutes
from attendance.site import Right, Site
from attendance.timekeeping import frozen
from attendance.timekeeping.planner import Planner, grouped, rules_on
from resources.language import tr
from storage.tables import punches
from storage.tables.hours import pay, periods
from storage.tables.people import Person
from storage.tables.punches import Punch

MOST_DAYS = 5_000_000
"""People times dates, in one request."""
_MANY = 100
_MARGIN = 3
"""Days on each side of a range that are read at first."""
_WEEK = 7 * DAY
WholeWeeks = Literal["if needed", "always", "never"]
"""When to work out the rest of each week too, as weekly overtime needs. With "never", do not use the overtime."""


def between(
    site: Site,
    people: Sequence[Person],
    first: date,
    last: date,
    progress: Progress = silent,
    *,
    whole_weeks: WholeWeeks = "if needed",
) -> Iterator[tuple[Person, list[Day]]]:
    """Each person's days, in order. A date outside their employment is left out unless it has punches."""
    require_sight_of(site, people)
    check_dates(first, last)
    if len(people) * ((last - first).days + 1) > MOST_DAYS:
        cause = tr("That is more than {most:,} days in all.").format(most=MOST_DAYS)
        raise AttendanceError(cause, tr("Choose fewer dates or people."))
    calculator = Calculator(site, first, last, whole_weeks=whole_weeks)
    if len(people) > _MANY:
        site.store.widen_cache()
    for done, person in enumerate(people):
        progress(done, len(people))
        yield person, [day for day in calculator.days(person) if first <= day.day <= last]
    progress(len(people), len(people))


def require_sight_of(site: Site, people: Sequence[Person]) -> None:
    """Raises unless the actor may see the hours of all these people."""
    site.require(Right.REPORTS)
    reach = site.people_in_reach(Right.REPORTS)
    for person in people:
        if reach is not None and person.uuid not in reach:
            site.require(Right.REPORTS, person=person.uuid)


def of(site: Site, person: Person, first: date, last: date) -> list[Day]:
    [(_, days)] = between(site, [person], first, last)
    return days


class Evidence(NamedTuple):
    """What the rules need to work out one person's days."""

    plans: list[Plan]
    stamps: list[Stamp]
    closed: Closed


class Calculator:
    """Works out people's days for one range of dates, reading the schedules only once."""

    def __init__(
        self,
        site: Site,
        first: date,
        last: date,
        *,
        whole_weeks: WholeWeeks = "if needed",
        as_if_open: bool = False,
    ) -> None:
        """With ``as_if_open``, closed dates are worked out from their punches like any other."""
        self._site, self._clock, self.now = site, Clock(site), unix_minute(site.now())
        rules = rules_on(site, first - _WEEK, last + _WEEK)
        self._periods = [] if as_if_open else periods.PERIODS.find(site.store)
        # A closed day's overtime is settled, whatever the rest of its week holds.
        open_dates = {*dates(first, last)} - self._closed_between(first, last)
        has_policies = bool(open_dates and pay.assignments_between(site.store, first, last))
        needs_weeks = has_policies or any(rules[day].weekly for day in open_dates)
        self._weekly = needs_weeks if whole_weeks == "if needed" else whole_weeks == "always"
        if self._weekly:
            first = overtime.week_of(first, rules[first].week_start)
            last = overtime.week_of(last, rules[last].week_start) + _WEEK - DAY
        self._first, self._last = first, last
        self._planners: dict[int, Planner] = {}
        self._closed_around: dict[int, set[date]] = {}
        self._waiting = grouped(
            (punch for punch in site.backlog.waiting(Punch) if not (punch.meeting or punch.room)), "person"
        )
        # An adjustment of one code, typed by hand, says nothing of the hours worked.
        self._adjustments = grouped(
            (one for one in pay.about_between(site.store, first, last) if one.origin != "hand"), "person"
        )
        self._closed = self._closed_between(first, last)

    def _closed_between(self, first: date, last: date) -> set[date]:
        return {day for one in self._periods for day in dates(max(one.first, first), min(one.last, last))}

    def days(self, person: Person, instead: Day | None = None) -> list[Day]:
        """Returns their days, in whole weeks if overtime depends on those. ``instead`` takes one day's place."""
        days, plans = self._day_by_day(person)
        if instead:
            days = [instead if day.day == instead.day else day for day in days]
        if not self._weekly:
            return days
        # A leaver has no open day left, and may yet be owed something for a week that is partly closed.
        gone = (
            {on for on, plan in plans.items() if plan.kind == "not employed"} - self._closed
            if self._closed
            else set()
        )
        if gone := gone - {day.day for day in days}:
            days = sorted([*days, *(Day(on, "off") for on in gone)], key=lambda day: day.day)
        found = overtime.by_week(days, plans, self._adjusted(person))
        return [day for day in found if day.carried or day.day not in gone] if gone else found

    def owed_after(self, person: Person, day: date, more: int) -> Minutes:
        """Returns the minutes that a week would move between pay codes, if a closed date had ``more`` regular ones."""
        days, plans = self._day_by_day(person)
        if all(one.day != day for one in days):
            days = sorted([*days, Day(day, "off", closed=True)], key=lambda one: one.day)
        adjusted = self._adjusted(person)
        week = next(week for week in overtime.weeks(days, plans) if week[0].day <= day <= week[-1].day)
        adjusted[day] = (*adjusted.get(day, ()), (overtime.REGULAR, more))
        return overtime.settle(week, plans, adjusted)[1]

    def leave_hours(self, person: Person, first: date, last: date) -> Iterator[tuple[date, str, int]]:
        """Yields the date, pay code and minutes of the leave that ``days`` would give. It reads no punches."""
        kept = frozen.recall(self._site, person.uuid, first, last) if self._closed else {}
        plans: list[Plan] = []
        for on in dates(first, last):
            day = kept.get(on)
            hours = day.beside if day else ()
            # A day that was closed under schema v1 has none stored.
            if on not in self._closed or (day and day.leave and not hours):
                plans = plans or self.planner(0).plans(person)
                hours = plans[(on - self._first).days].leave_hours
            for code, minutes in hours:
                if code.startswith((pay_codes.LEAVE, pay_codes.UNPAID_LEAVE)):
                    yield on, code, minutes

    def _adjusted(self, person: Person) -> dict[date, Minutes]:
        found: dict[date, Minutes] = {}
        for one in self._adjustments.get(person.uuid, ()):
            if one.code in overtime.SHARES:
                found[one.about] = (*found.get(one.about, ()), (one.code, one.minutes))
        return found

    def _day_by_day(self, person: Person) -> tuple[list[Day], dict[date, Plan]]:
        """Returns their days before weekly overtime, and their plans by date.

        It reads further on each side until a day's figures no longer depend on the range that was asked for.
        """
        margin = _MARGIN
        while True:
            plans, stamps, closed = self.evidence(person, margin)
            reading, late, is_settled = read(plans, stamps, closed, self.now, slice(margin, -margin))
            if is_settled:
                break
            margin *= 4
        plans, days = plans[margin:-margin], []
        for plan, day in zip(plans, reading.days(), strict=True):
            if plan.day in closed.dates:
                if its := sorted(stamp for stamp, on in late.items() if on == plan.day):
                    as_closed = closed.days.get(plan.day, Day(plan.day, "off", closed=True))
                    days.append(as_closed._replace(after_closing=tuple(its)))
                elif plan.day in closed.days:
                    days.append(closed.days[plan.day])
            elif plan.kind != "not employed" or day.stints:
                days.append(day)
        by_date = {plan.day: plan for plan in plans}
        for index, day in enumerate(days):
            # A day that was closed under schema v1 has none stored.
            may_have_nights = day.worked and not day.closed and by_date[day.day].nights
            is_wanted = (day.leave or day.holiday or may_have_nights) and not day.beside
            if is_wanted and (beside := pay_codes.beside(day, by_date[day.day])):
                days[index] = day._replace(beside=beside)
        return days, by_date

    def planner(self, margin: int) -> Planner:
        """Returns a planner for the range and ``margin`` more days on each side."""
        if margin not in self._planners:
            first, last = self._first - margin * DAY, self._last + margin * DAY
            self._planners[margin] = Planner(self._site, self._clock, first, last)
        return self._planners[margin]

    def evidence(self, person: Person, margin: int) -> Evidence:
        plans = self.planner(margin).plans(person)
        since, until = plans[0].midnight, plans[-1].next_midnight
        rows = punches.for_hours(self._site.store, person.uuid, since, until)
        if waiting := self._waiting.get(person.uuid):
            rows += [
                row
                for row in map(punches.for_hours_of, waiting)
                if since <= row[0] < until and row not in rows
            ]
            rows.sort(key=lambda row: row[0])
        first, last = plans[0].day - 2 * DAY, plans[-1].day + DAY
        if margin not in self._closed_around:
            self._closed_around[margin] = self._closed_between(first, last)
        closed = self._closed_around[margin]
        kept = frozen.recall(self._site, person.uuid, first, last) if closed else {}
        return Evidence(plans, list(map(Stamp._make, rows)), Closed(closed, kept))
