"""The rota: what each person is down for on each date, swapping two people, and taking a date's changes back."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from attendance import edits, settings
from attendance.clock import DAY, Clock, check_dates, dates
from attendance.errors import AttendanceError
from attendance.rules.model import Plan, Slot
from attendance.rules.overtime import week_of
from attendance.schedules import versions
from attendance.site import Right, Site
from attendance.timekeeping import changes
from attendance.timekeeping.planner import Planner, deciding, grouped
from resources.language import mark, tr
from storage.tables import people
from storage.tables.hours import periods
from storage.tables.hours.schedules import ASSIGNMENTS, SHIFTS, Assignment, assignments_between
from storage.tables.people import Person

MOST_WEEKS = 2


class Cell(NamedTuple):
    """One person's date."""

    plan: Plan
    changed: bool
    """A change for this one date decides it."""

    @property
    def worked(self) -> tuple[Slot, ...]:
        """The shifts that are left to work after leave."""
        return () if sum(share for _, share in self.plan.leave) >= 1 else self.plan.slots

    @property
    def state(self) -> str:
        """One of "shift", "leave", "holiday", "off", "no shift" and "not employed"."""
        plan = self.plan
        if self.worked or plan.kind == "not employed":
            return plan.kind
        return "leave" if plan.leave else "holiday" if plan.holiday else plan.kind

    @property
    def text(self) -> str:
        """The cell in a word or two. It leaves out the type of leave, since a rota is pinned up for all to read."""
        if names := " + ".join(slot.name for slot in self.worked):
            return tr("{shifts}, half leave").format(shifts=names) if self.plan.leave else names
        words = {"leave": tr("Leave"), "holiday": tr("Holiday"), "off": tr("Off"), "no shift": "–"}
        return words.get(self.state, "")


class Line(NamedTuple):
    person: Person
    cells: list[Cell]
    minutes: int
    """The work that is scheduled, without unpaid breaks and leave."""


@dataclass(frozen=True)
class Rota:
    days: list[date]
    lines: list[Line]
    closed: frozenset[date]
    holidays: dict[date, str]


def weeks_from(site: Site, day: date, weeks: int = 1, whom: Sequence[Person] | None = None) -> Rota:
    """Returns the rota from the start of a date's week, by name, for everyone in reach who is employed then."""
    site.require(Right.ATTENDANCE)
    check_dates(day)
    if not 1 <= weeks <= MOST_WEEKS:
        raise AttendanceError(tr("A rota shows one week or two."))
    week_start = settings.WEEKDAYS.index(settings.WEEK_START.get(site, day))
    first = week_of(day, week_start)
    last = first + (7 * weeks - 1) * DAY
    planner = Planner(site, Clock(site), first, last)
    assigned = grouped(assignments_between(site.store, first, last), "person")
    chosen = people.everyone(site.store) if whom is None else whom
    lines: list[Line] = []
    holidays: dict[date, str] = {}
    for person in site.within_reach(Right.ATTENDANCE, chosen, lambda one: one.uuid):
        plans, theirs = planner.plans(person), assigned[person.uuid]
        if all(plan.kind == "not employed" for plan in plans):
            continue
        touched = {one.first for one in theirs if one.one_date}
        changed = {day for day in touched if any(one.one_date for one in deciding(theirs, day))}
        cells = [Cell(plan, plan.day in changed and plan.kind != "not employed") for plan in plans]
        lines.append(Line(person, cells, sum(slot.scheduled for cell in cells for slot in cell.worked)))
        holidays |= {plan.day: plan.holiday for plan in plans if plan.holiday}
    lines.sort(key=lambda line: (line.person.name.casefold(), line.person.person_id))
    span, closed = list(dates(first, last)), periods.overlapping(site.store, first, last)
    shut = frozenset(day for day in span if any(one.first <= day <= one.last for one in closed))
    return Rota(span, lines, shut, holidays)


def _plans(site: Site, whom: Sequence[Person], day: date) -> list[Plan]:
    planner = Planner(site, Clock(site), day, day)
    return [planner.plans(person)[0] for person in whom]


def _shift_names(plan: Plan) -> list[str]:
    return [slot.name for slot in plan.slots]


def _as_stored(site: Site, person: Person) -> Person:
    if found := people.by_uuid(site.store, person.uuid):
        return found
    raise edits.Removed(tr("Someone has been removed in the meantime, so nothing was saved."))


def _changes_on(site: Site, person: Person, day: date) -> list[Assignment]:
    return [one for one in ASSIGNMENTS.find(site.store, person=person.uuid, first=day) if one.one_date]


def _take_back(site: Site, person: Person, day: date) -> None:
    for one in _changes_on(site, person, day):
        ASSIGNMENTS.delete(site.store, uuid=one.uuid)


def back_to_usual(site: Site, person: Person, day: date, *, preview: bool = False) -> changes.Effect:
    """Takes back every change that was made to someone's shifts for this one date."""
    site.require(Right.CORRECT, person=person.uuid)
    with site.store.write(preview=preview):
        if not _changes_on(site, person, day):
            cause = tr("{name} already has their usual shift on {day}.")
            raise AttendanceError(cause.format(name=person.name, day=day))
        return changes.make(
            site,
            mark("back to usual shift"),
            lambda: _take_back(site, person, day),
            day,
            day,
            {person.uuid},
            preview,
            personal=True,
        )


def swap(site: Site, person: Person, other: Person, day: date, *, preview: bool = False) -> changes.Effect:
    """Gives each of two people the other's shifts, or day off, on one date. Both change or neither does."""
    for one in (person, other):
        site.require(Right.CORRECT, person=one.uuid)
    check_dates(day)
    if person.uuid == other.uuid:
        raise AttendanceError(tr("Choose two different people."))
    with site.store.write(preview=preview):
        both = [_as_stored(site, person), _as_stored(site, other)]
        plans = _plans(site, both, day)
        for one, plan in zip(both, plans, strict=True):
            if plan.kind == "not employed":
                raise AttendanceError(tr("{name} is not employed on {day}.").format(name=one.name, day=day))
            # The swap would change how much leave the date uses.
            if plan.booked:
                cause = tr("{name} has leave on {day}.").format(name=one.name, day=day)
                raise AttendanceError(cause, tr("To cover it, give the other person that shift."))
        wanted = [_shift_names(plan) for plan in reversed(plans)]
        if wanted[0] == wanted[1]:
            cause = tr("{name} and {other} are down for the same on {day}, so there is nothing to swap.")
            raise AttendanceError(cause.format(name=person.name, other=other.name, day=day))
        uuids = {shift.name: shift.uuid for shift in versions.current(site, SHIFTS, day)}

        def write() -> None:
            for one in both:
                _take_back(site, one, day)
            for one, usual, names in zip(both, _plans(site, both, day), wanted, strict=True):
                # Swapping back leaves no change behind.
                if names != _shift_names(usual):
                    shifts: Sequence[str | None] = [uuids[name] for name in names] or (None,)
                    given = (
                        Assignment(one.uuid, shift, "", day, day, as_well=number > 0, one_date=True)
                        for number, shift in enumerate(shifts)
                    )
                    ASSIGNMENTS.save(site.store, given)

        swapped = " / ".join(" + ".join(names) for names in wanted if names)
        whom = [one.uuid for one in both]
        return changes.make(
            site, mark("swap shifts"), write, day, day, whom, preview, personal=True, name=swapped
        )
