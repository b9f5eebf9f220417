"""How much leave people have taken, have booked and have left, in the same hours that pay counts."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from attendance.clock import DAY, EARLIEST, LATEST, Clock, check_dates, dates, hours_and_minutes
from attendance.errors import AttendanceError
from attendance.pay import codes, leave_year
from attendance.pay.calendar import Calendar
from attendance.pay.leave_types import in_force
from attendance.people import roster
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.schedules.leave import Leave, checked_kind
from attendance.site import Right, Site
from attendance.timekeeping import days
from attendance.timekeeping.planner import Planner, grouped, last_day_of
from resources.language import tr
from storage.tables.access import audit
from storage.tables.hours import leave_types, pay, schedules
from storage.tables.hours.leave_types import ALLOWANCES, Allowance

Used = defaultdict[tuple[str, str], Counter[date]]
"""The minutes of leave on each date, by a person's UUID and the type."""


@dataclass(frozen=True, slots=True)
class Balance:
    """One person's leave of one type in one leave year, in minutes."""

    person: Person
    kind: str
    year: int
    year_name: str
    allowance: int
    """Their share of the yearly allowance, by the part of the year for which they are employed."""
    carried: int
    taken: int
    """Up to and including today."""
    booked: int
    corrected: int = 0
    """What a balance that was typed in adds, or takes away."""
    own_yearly: int | None = None
    """Their own yearly allowance, if they do not have the type's."""
    typed: tuple[date, int] | None = None
    """The date and minutes of a balance that was typed in."""

    @property
    def left(self) -> int:
        return self.allowance + self.carried + self.corrected - self.taken - self.booked

    @property
    def sentence(self) -> str:
        text = tr("{kind} in {year}: {taken} taken, {booked} booked ahead, {left} left.")
        if self.left < 0:
            text = tr(
                "{kind} in {year}: {taken} taken, {booked} booked ahead. That is {left} more than they have."
            )
        return text.format(
            kind=codes.label(codes.LEAVE + self.kind),
            year=self.year_name,
            taken=hours_and_minutes(self.taken),
            booked=hours_and_minutes(self.booked),
            left=hours_and_minutes(abs(self.left)),
        )


@dataclass(frozen=True, slots=True)
class Forecast:
    """What saving some leave would do."""

    minutes: int
    """What it is worth in all."""
    unscheduled: int
    """How many of its dates have no shift, and so are worth ``Leave.minutes``. 0 if its hours count for nothing."""
    balances: list[Balance]
    """Afterwards, in each leave year that it touches."""

    @property
    def is_overdrawn(self) -> bool:
        return any(one.left < 0 for one in self.balances)


def of(
    site: Site, people: Sequence[Person] | None = None, year: int | None = None, progress: Progress = silent
) -> list[Balance]:
    """Returns a leave year's balances, this year's unless given, for these people or everyone in reach."""
    people = roster.everyone(site, Right.REPORTS) if people is None else people
    days.require_sight_of(site, people)
    ledger = _Ledger(site)
    year = year or ledger.years.of(ledger.today)
    used = ledger.used(people, year, progress)
    found = (
        one for person in people for kind in ledger.kinds for one in ledger.years_of(person, kind, year, used)
    )
    return [one for one in found if one.year == year]


def forecast(site: Site, leave: Leave) -> Forecast:
    """Works out what some leave, new or edited, is worth and would leave over. Nothing is saved."""
    site.require(Right.ATTENDANCE, person=leave.person)
    check_dates(leave.first, leave.last)
    person = next((one for one in roster.everyone(site) if one.uuid == leave.person), None)
    if person is None:
        raise AttendanceError(tr("It has been removed in the meantime, so nothing was saved."))
    ledger, stored = _Ledger(site), schedules.LEAVE.find(site.store, person=person.uuid)
    kind = ledger.type_named(checked_kind(leave.kind))
    leave, others = replace(leave, kind=kind.name), [one for one in stored if one.uuid != leave.uuid]
    both = [leave, *(one for one in stored if one.uuid == leave.uuid)]
    planner = Planner(site, ledger.clock, min(one.first for one in both), max(one.last for one in both))

    def minutes(booked: list[Leave]) -> Counter[date]:
        found: Counter[date] = Counter()
        for plan in planner.plans(person, booked):
            found[plan.day] = sum(n for code, n in plan.leave_hours if ledger.kind_of(code) == kind.name)
        return found

    first_year, last_year = ledger.years.of(leave.first), ledger.years.of(leave.last)
    used = ledger.used([person], last_year)
    used[person.uuid, kind.name].subtract(minutes(stored))
    used[person.uuid, kind.name].update(minutes([*others, leave]))
    balances = [one for one in ledger.years_of(person, kind.name, last_year, used) if one.year >= first_year]
    unscheduled = sum(bool(plan.leave) and not plan.before_leave for plan in planner.plans(person, [leave]))
    return Forecast(minutes([leave]).total(), unscheduled if kind.paid or balances else 0, balances)


class _Ledger:
    """Reads the allowances once, and works out balances from them."""

    def __init__(self, site: Site) -> None:
        self._site, self.clock, self.years = site, Clock(site), leave_year.current(site)
        self.today, self.type_named = self.clock.today(), leave_types.lookup(site.store)
        self._rows: defaultdict[tuple[str, str | None], list[Allowance]] = defaultdict(list)
        for one in ALLOWANCES.find(site.store):
            self._rows[one.kind, one.person].append(one)
        self._first_year = min(
            (self.years.of(rows[0].day) for rows in self._rows.values()), default=LATEST.year
        )
        self.kinds = sorted({kind for kind, _ in self._rows})
        self._added = leave_types.people_added(site.store)
        self._without_shift = grouped(schedules.ASSIGNMENTS.find(site.store, schedule=None), "person")

    def kind_of(self, code: str) -> str:
        """Returns the present name of a pay code's type of leave, or nothing if it is not leave."""
        is_leave = code.startswith((codes.LEAVE, codes.UNPAID_LEAVE))
        return self.type_named(code.partition(":")[2]).name if is_leave else ""

    def used(self, people: Sequence[Person], last_year: int, progress: Progress = silent) -> Used:
        """Reads what pay counts as leave, from the first year with an allowance."""
        store, by_uuid = self._site.store, {person.uuid: person for person in people}
        first = max(self.years.span(self._first_year)[0], EARLIEST)
        last = min(self.years.span(last_year)[1], LATEST)
        used: Used = defaultdict(Counter)
        for one in pay.about_between(store, first, last):
            used[one.person, self.kind_of(one.code)][one.about] += one.minutes
        booked = schedules.leave_between(store, first, last)
        months = _by_month(
            (one for one in booked if one.person in by_uuid and one.kind in self.kinds), first, last
        )
        for done, parts in enumerate(months):
            progress(done, len(months))
            span = min(one.first for one in parts), max(one.last for one in parts)
            calculator = days.Calculator(self._site, *span, whole_weeks="never")
            for uuid, its in grouped(parts, "person").items():
                theirs = min(one.first for one in its), max(one.last for one in its)
                for day, code, minutes in calculator.leave_hours(by_uuid[uuid], *theirs):
                    used[uuid, self.kind_of(code)][day] += minutes
        return used

    def years_of(self, person: Person, kind: str, last_year: int, used: Used) -> Iterator[Balance]:
        """Yields a balance for each year, up to the last, in which the person has an allowance."""
        usual, own, by_date = self._rows[kind, None], self._rows[kind, person.uuid], used[person.uuid, kind]
        # With no start date, nothing shows that they were here before their first record.
        added = self.clock.local(self._added[person.uuid]).date()
        since = person.employed_from or min([added, *by_date, *(one.day for one in own)])
        left, away = 0, self._time_away(person)
        for year in range(max(self._first_year, self.years.of(since)), last_year + 1):
            first, last = self.years.span(year)
            own_yearly = in_force(own, "yearly", person.uuid, last)
            yearly = in_force(usual, "yearly", None, last) if own_yearly is None else own_yearly
            typed = [
                (one.day, one.minutes or 0)
                for one in own
                if one.figure == "left" and first <= one.day <= last
            ]
            in_year = {day: minutes for day, minutes in by_date.items() if first <= day <= last and minutes}
            share = self._share(person, first, last, away)
            limit = in_force(usual, "carry_over", None, last) or 0
            if not typed and (yearly is None or not (share or in_year)):
                left = 0
                continue
            taken = sum(minutes for day, minutes in in_year.items() if day <= self.today)
            balance = Balance(
                person,
                kind,
                year,
                self.years.name(year),
                allowance=round((yearly or 0) * share),
                carried=max(-limit, min(left, limit)),
                taken=taken,
                booked=sum(in_year.values()) - taken,
                own_yearly=own_yearly,
            )
            if typed:
                known_on, known = typed[-1]
                really_left = known - sum(minutes for day, minutes in in_year.items() if day >= known_on)
                balance = replace(balance, corrected=really_left - balance.left, typed=typed[-1])
            left = balance.left
            yield balance

    def _time_away(self, person: Person) -> set[date]:
        """Returns the dates between leaving and coming back.

        They are stored as an assignment to no shift. Only the log tells that from one made while they were employed.
        """
        gaps = [
            (one.first, one.last) for one in self._without_shift[person.uuid] if one.last and not one.one_date
        ]
        if not gaps:
            return set()
        log = audit.between(
            self._site.store, self.clock.midnight(EARLIEST), self.clock.midnight(LATEST), person.uuid
        )
        returns = {
            json.loads(facts or "{}").get("first")
            for _, _, action, *_, facts in log
            if action == "restore person"
        }
        return {day for first, last in gaps if str(last + DAY) in returns for day in dates(first, last)}

    def _share(self, person: Person, first: date, last: date, away: set[date]) -> float:
        """Returns the part of the time between two dates for which someone is employed."""
        start, end = (
            max(first, person.employed_from or first),
            min(last, last_day_of(person, self.clock) or last),
        )
        employed = max((end - start).days + 1, 0) - sum(start <= day <= end for day in away)
        return employed / ((last - first).days + 1)


def _by_month(booked: Iterable[Leave], first: date, last: date) -> list[list[Leave]]:
    """Cuts leave up by month, so that only the months in which someone has leave are worked out for them."""
    months = defaultdict(list)
    for one in booked:
        day = max(one.first, first)
        while day <= min(one.last, last):
            month_end = Calendar().period_of(day)[1]
            months[month_end].append(replace(one, first=day, last=min(one.last, last, month_end)))
            day = month_end + DAY
    return list(months.values())
