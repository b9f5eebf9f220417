"""Lays out what is asked of each person on each date."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from itertools import accumulate, pairwise
from typing import Any, TypeVar

from attendance import settings
from attendance.clock import DAY, Clock, dates, unix_minute
from attendance.rules.figures import with_leave
from attendance.rules.model import Plan, Rules, Slot, Terms, in_order
from attendance.rules.pay_codes import LEAVE, UNPAID_LEAVE, with_leave_hours
from attendance.site import Site
from attendance.timekeeping import holiday_calendar
from storage.tables.hours import leave_types, pay, schedules
from storage.tables.hours.pay import Policy, PolicyAssignment
from storage.tables.hours.schedules import Assignment, Leave, Rotation, Shift
from storage.tables.people import Person

T = TypeVar("T")
Version = TypeVar("Version", Shift, Rotation, Policy)


def in_force(versions: Sequence[Version], day: date) -> Version | None:
    """Returns the version of a shift, rotation or policy that holds on a date. ``versions`` are oldest first."""
    return next((version for version in reversed(versions) if version.since <= day), None)


def deciding(theirs: Iterable[Assignment], day: date) -> list[Assignment]:
    """Returns those of one person's assignments, given oldest first, that decide a date."""
    held: list[Assignment] = []
    for one in theirs:
        if one.first <= day <= (one.last or day):
            held = [*held, one] if one.as_well else [one]
    return held


def grouped(records: Iterable[T], field: str) -> defaultdict[str, list[T]]:
    groups = defaultdict(list)
    for record in records:
        groups[getattr(record, field)].append(record)
    return groups


def last_day_of(person: Person, clock: Clock) -> date | None:
    return person.employed_to or (clock.local(person.archived_at).date() if person.archived_at else None)


def rules_on(site: Site, first: date, last: date) -> dict[date, Rules]:
    """The rules for hours on each date."""
    dated = [one for one in vars(settings).values() if isinstance(one, settings.DatedSetting)]
    changed_on = {since for setting in dated for since, _ in setting.history(site)}
    found, rules = {}, None
    for day in dates(first, last):
        if rules is None or day in changed_on:
            rules = Rules(
                cool_down=settings.COOL_DOWN_MINUTES.get(site, day),
                early_counts=settings.EARLY_COUNTS.get(site, day) == "yes",
                minimum_overtime=settings.MINIMUM_OVERTIME.get(site, day),
                weekly=settings.OVERTIME_BASIS.get(site, day) == "weekly",
                week_start=settings.WEEKDAYS.index(settings.WEEK_START.get(site, day)),
                rounding=settings.ROUNDING.get(site, day),
            )
        found[day] = rules
    return found


def policies_on(assignments: Iterable[PolicyAssignment]) -> Callable[[str | None, date], str | None]:
    """Returns a function that gives the UUID of a person's policy on a date: their own, or else the usual one."""
    by_person: Mapping[Any, list[PolicyAssignment]] = grouped(assignments, "person")

    def held(person: str | None, day: date) -> str | None:
        theirs = reversed(by_person.get(person, ()))
        own = next((one.policy for one in theirs if one.first <= day <= (one.last or day)), None)
        return own or (person and held(None, day))

    return held


class Planner:
    """Reads the schedules once for a range of dates. People on the same schedule share its plans."""

    def __init__(self, site: Site, clock: Clock, first: date, last: date) -> None:
        store = site.store
        self.first, self.last, self._clock = first, last, clock
        self._shifts = grouped(schedules.SHIFTS.find(store), "uuid")
        self._rotations = grouped(schedules.ROTATIONS.find(store), "uuid")
        self._assignments = grouped(schedules.assignments_between(store, first, last), "person")
        self._leave = grouped(schedules.leave_between(store, first, last), "person")
        self._leave_type = leave_types.lookup(store)
        self._policies = grouped(pay.POLICIES.find(store), "uuid")
        assigned = pay.assignments_between(store, first, last)
        self._policy_of = policies_on(assigned) if assigned else None
        self._own = grouped(assigned, "person")
        self._usual = [self._policy_of(None, day) for day in dates(first, last)] if self._policy_of else []
        self._under_policy: dict[tuple[int, str], tuple[Plan, Plan]] = {}
        """By a plan's identity, which is quicker than its hash. The plan is kept too, so that no other gets that."""
        holidays, rules = holiday_calendar.between(site, first, last), rules_on(site, first, last)
        self._make_up_days = holiday_calendar.make_up_days(site, first, last)
        self._moved_days_off = holiday_calendar.moved_days_off(site, first, last)
        # A move across the date line can skip a whole day, and midnights must never run backwards.
        midnights = accumulate((unix_minute(clock.midnight(day)) for day in dates(first, last + DAY)), max)
        self._free = [
            Plan(day, start, end, "no shift", holiday=holidays.get(day, ""), rules=rules[day])
            for day, (start, end) in zip(dates(first, last), pairwise(midnights), strict=True)
        ]
        self._away = [plan._replace(kind="not employed", holiday="") for plan in self._free]
        self._laid_out: dict[tuple[str | None, str], list[Plan]] = {(None, ""): self._free}
        self._shared: dict[tuple[object, ...], list[Plan]] = {}

    def plans(self, person: Person, booked: Sequence[Leave] | None = None) -> list[Plan]:
        """Returns a plan for each date. ``booked`` takes the place of the leave that is stored."""
        plans = self._by_schedule(person)
        for leave in self._leave.get(person.uuid, ()) if booked is None else booked:
            part = self._slice_of(leave.first, leave.last)
            plans[part] = [self._with_leave(plan, leave) for plan in plans[part]]
        return plans

    def _by_schedule(self, person: Person) -> list[Plan]:
        """Returns their plans before any leave. People with the same assignments and policies share the work."""
        assigned = self._assignments.get(person.uuid, [])
        last_day = last_day_of(person, self._clock)
        key = (
            *(
                (one.schedule, one.crew, one.one_date, one.as_well, self._within(one.first, one.last))
                for one in assigned
            ),
            *((one.policy, self._within(one.first, one.last)) for one in self._own.get(person.uuid, ())),
            self._within(person.employed_from, last_day),
        )
        if key not in self._shared:
            self._shared[key] = self._lay_out(person, assigned, last_day)
        return self._shared[key].copy()

    def _lay_out(self, person: Person, assigned: Sequence[Assignment], last_day: date | None) -> list[Plan]:
        plans = self._free.copy()
        for assignment in assigned:
            part = self._slice_of(assignment.first, assignment.last)
            given = (
                self._one_date(assignment, part) if assignment.one_date else self._schedule(assignment)[part]
            )
            if assignment.one_date and not assignment.as_well:
                # Working a holiday by arrangement does not forfeit its pay.
                given = [
                    new._replace(holiday_shifts=old.holiday_shifts)
                    for old, new in zip(plans[part], given, strict=True)
                ]
            plans[part] = list(map(_both, plans[part], given)) if assignment.as_well else given
        employed = self._slice_of(person.employed_from, last_day)
        plans[: employed.start] = self._away[: employed.start]
        plans[employed.stop :] = self._away[employed.stop :]
        if policy_of := self._policy_of:
            # Most people have only the usual policy, which is looked up once.
            held = (
                [policy_of(person.uuid, plan.day) for plan in plans]
                if person.uuid in self._own
                else self._usual
            )
            plans = list(map(self._with_policy, plans, held))
        return plans

    def _with_leave(self, plan: Plan, leave: Leave) -> Plan:
        kind, paid = self._leave_type(leave.kind).on(plan.day)
        code = (LEAVE if paid else UNPAID_LEAVE) + kind
        return with_leave_hours(with_leave(plan, kind, leave.half), code, leave.minutes)

    def _with_policy(self, plan: Plan, uuid: str | None) -> Plan:
        if uuid and (known := self._under_policy.get((id(plan), uuid))):
            return known[1]
        policy = in_force(self._policies[uuid], plan.day) if uuid else None
        if policy is None:
            return plan
        nights = []
        if policy.night_start is not None and policy.night_end is not None:
            for day in dates(plan.day - 2 * DAY, plan.day + DAY):
                start, end = self._clock.between(day, policy.night_start, policy.night_end)
                nights.append((unix_minute(start), unix_minute(end)))
        made = plan._replace(
            terms=Terms._make(getattr(policy, name) for name in Terms._fields),
            nights=tuple(nights),
            slots=tuple(slot.with_paid_break(policy.paid_break) for slot in plan.slots),
        )
        self._under_policy[id(plan), policy.uuid] = plan, made
        return made

    def shifts_on(self, day: date) -> dict[Slot, Shift]:
        """Returns every shift of the site as it would be worked on a date, whatever its weekdays."""
        shifts = (in_force(versions, day) for versions in self._shifts.values())
        return {self._slot(day, shift): shift for shift in shifts if shift}

    def _slice_of(self, first: date | None, last: date | None) -> slice:
        start = max(((first or self.first) - self.first).days, 0)
        return slice(start, max(((last or self.last) - self.first).days + 1, 0))

    def _within(self, first: date | None, last: date | None) -> tuple[date, date]:
        return max(first or self.first, self.first), min(last or self.last, self.last)

    def _schedule(self, assignment: Assignment) -> list[Plan]:
        uuid, crew = assignment.schedule, assignment.crew
        if uuid and (uuid, crew) not in self._laid_out:
            shifts = [self._shift_on(uuid, crew, plan.day) for plan in self._free]
            self._laid_out[uuid, crew] = [
                self._day_off_for_holiday(plan, shift, rotates=uuid not in self._shifts)
                if shift and plan.holiday and not shift.works_holidays
                else self._plan(plan, shift)
                for plan, shift in zip(self._free, shifts, strict=True)
            ]
        return self._laid_out[uuid, crew]

    def _day_off_for_holiday(self, free: Plan, shift: Shift, *, rotates: bool) -> Plan:
        # A day off that is worked on another date is paid there.
        worked_on = None if rotates else self._moved_days_off.get(free.day)
        is_made_up = worked_on is not None and worked_on.weekday() not in shift.days
        return free._replace(kind="off", holiday_shifts=() if is_made_up else (self._slot(free.day, shift),))

    def _one_date(self, assignment: Assignment, part: slice) -> list[Plan]:
        versions = self._shifts.get(assignment.schedule or "", [])
        return [self._plan(plan, in_force(versions, plan.day)) for plan in self._free[part]]

    def _shift_on(self, uuid: str, crew: str, day: date) -> Shift | None:
        if uuid in self._shifts:
            shift = in_force(self._shifts[uuid], day)
            return shift if shift and self._weekday(day, shift) in shift.days else None
        rotation = in_force(self._rotations[uuid], day)
        if rotation is None:
            return None
        offset = dict(rotation.crews).get(crew, 0)
        step = rotation.steps[((day - rotation.anchor).days - offset) % len(rotation.steps)]
        return in_force(self._shifts[step], day) if step else None

    def _plan(self, free: Plan, shift: Shift | None) -> Plan:
        return (
            free._replace(kind="shift", slots=(self._slot(free.day, shift),))
            if shift
            else free._replace(kind="off")
        )

    def _weekday(self, day: date, shift: Shift) -> int:
        """Returns the weekday whose hours a shift keeps on a date: on a make-up day, that of the day off."""
        day_off = self._make_up_days.get(day)
        if day_off and not shift.works_holidays and day.weekday() not in shift.days:
            return day_off.weekday()
        return day.weekday()

    def _slot(self, day: date, shift: Shift) -> Slot:
        start, end, unpaid_break = shift.hours_on(self._weekday(day, shift))
        first, last = map(unix_minute, self._clock.between(day, start, end))
        return Slot(shift.name, first, last, shift.grace, unpaid_break, shift.pairs, shift.break_after)


def _both(plan: Plan, added: Plan) -> Plan:
    """Returns a date's plan with another assignment's shifts as well."""
    added = added._replace(holiday_shifts=plan.holiday_shifts + added.holiday_shifts)
    return added._replace(kind="shift", slots=in_order(plan.slots + added.slots)) if plan.slots else added
