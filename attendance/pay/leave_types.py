"""Setting up types of leave: whether they are paid, their allowances, and balances that are already running."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple, TypedDict, Unpack

from attendance import names
from attendance.clock import Clock, check_dates, hours_and_minutes
from attendance.errors import AttendanceError
from attendance.pay import codes, export_layout, leave_year
from attendance.people.roster import Person
from attendance.schedules import leave
from attendance.site import Right, Site
from attendance.vocabulary.leave_words import USUAL_KINDS
from resources.language import mark, tr
from storage.tables.hours import leave_types
from storage.tables.hours.leave_types import ALLOWANCES, LEAVE_TYPES, Allowance, Figure, LeaveType
from storage.tables.hours.pay import ADJUSTMENTS
from storage.tables.hours.periods import PERIODS
from storage.tables.hours.schedules import LEAVE

_MOST_HOURS = 366 * 24
_ACTIONS: dict[Figure, str] = {
    "yearly": mark("set leave allowance"),
    "carry_over": mark("set leave carry-over"),
    "left": mark("set leave balance"),
}


class Terms(NamedTuple):
    """A type of leave in one leave year. Durations are minutes."""

    name: str
    paid: bool = True
    yearly: int | None = None
    """None if it has no allowance, and so no balance."""
    carry_over: int = 0
    """The most that comes into this year from the year before."""


class Changes(TypedDict, total=False):
    name: str
    paid: bool
    yearly: int | None
    carry_over: int


def in_force(rows: Iterable[Allowance], figure: Figure, person: str | None, until: date) -> int | None:
    """Returns a figure's latest value up to a date. ``rows`` are of one type of leave, in order of date."""
    found = [one.minutes for one in rows if (one.figure, one.person) == (figure, person) and one.day <= until]
    return found[-1] if found else None


def listing(site: Site, year: int | None = None) -> list[Terms]:
    """Returns every type as it is in a leave year, this one unless given."""
    site.require(Right.ATTENDANCE)
    years, named = leave_year.current(site), leave_types.lookup(site.store)
    last, found = years.span(year or years.of(Clock(site).today()))[1], []
    for name in leave.kinds(site):
        usual = ALLOWANCES.find(site.store, kind=name, person=None)
        yearly, carry_over = in_force(usual, "yearly", None, last), in_force(usual, "carry_over", None, last)
        found.append(Terms(name, named(name).paid, yearly, carry_over or 0))
    return found


def add(site: Site, terms: Terms, year: int | None = None) -> None:
    """Adds a type, with its allowance from a leave year, this one unless given."""
    site.require(Right.PAYROLL)
    with site.store.write():
        name = leave.checked_kind(terms.name)
        _require_free(site, name)
        save(site, name, year, paid=terms.paid, yearly=terms.yearly, carry_over=terms.carry_over)


def save(site: Site, kind: str, year: int | None = None, **changes: Unpack[Changes]) -> None:
    """Changes a type, or adds it.

    Its name and ``paid`` change after the last closed period. Its hours change from a leave year,
    this one unless given.
    """
    site.require(Right.PAYROLL)
    with site.store.write():
        old = leave_types.lookup(site.store)(leave.checked_kind(kind))
        name, paid = leave.checked_kind(changes.get("name", old.name)), changes.get("paid", old.paid)
        if (name, paid) != (old.name, old.paid) or not LEAVE_TYPES.one(site.store, name=name):
            _replace(site, old, name, paid)
        day = _day_in(site, year)
        if "yearly" in changes:
            _put(site, Allowance(name, None, "yearly", day, changes["yearly"]))
        if "carry_over" in changes:
            _put(site, Allowance(name, None, "carry_over", day, changes["carry_over"]))


def _replace(site: Site, old: LeaveType, name: str, paid: bool) -> None:
    """Stores a type's new name and ``paid``, and keeps the old ones for the dates that are closed."""
    store = site.store
    if name not in old.names:
        _require_free(site, name)
    earlier = old.earlier
    if (name, paid) != (old.name, old.paid):
        closed_to = str(max((period.last for period in PERIODS.find(store)), default=date.min))
        kept = [(min(until, closed_to), called, was_paid) for until, called, was_paid in earlier]
        earlier = (*kept, (closed_to, old.name, old.paid))
    if name != old.name:
        LEAVE_TYPES.delete(store, name=old.name)
        LEAVE.save(store, [replace(one, kind=name) for one in LEAVE.find(store, kind=old.name)])
        ALLOWANCES.save(store, [replace(one, kind=name) for one in ALLOWANCES.find(store, kind=old.name)])
    LEAVE_TYPES.save(store, [LeaveType(name, paid, earlier)])
    if name != old.name and paid == old.paid:
        start = codes.LEAVE if paid else codes.UNPAID_LEAVE
        export_layout.follow_rename(site, start + old.name, start + name)
    was, code = old.name if name != old.name else None, mark("paid") if paid else mark("unpaid")
    site.audit("set leave type", name=name, was=was, code=code)


def _require_free(site: Site, name: str) -> None:
    holder = leave_types.lookup(site.store)(name)
    if holder.name != name:
        cause = tr("{name} is the earlier name of {other}.").format(name=name, other=holder.name)
        raise AttendanceError(cause, tr("Choose another, or edit that one."))
    if LEAVE_TYPES.one(site.store, name=name) or _is_used(site, holder):
        cause = tr("The name {name} is already in use.").format(name=name)
        raise AttendanceError(cause, tr("Choose another, or edit that one."))


def _is_used(site: Site, kind: LeaveType) -> bool:
    adjusted = {one.code.partition(":")[2] for one in ADJUSTMENTS.find(site.store)}
    return bool(adjusted & kind.names or LEAVE.one(site.store, kind=kind.name))


def remove(site: Site, kind: str) -> None:
    """Removes a type that no one has taken, with its allowances."""
    site.require(Right.PAYROLL)
    with site.store.write():
        found = require(site, kind)
        if _is_used(site, found):
            raise AttendanceError(tr("People have {name} leave, so it has to stay.").format(name=found.name))
        if found.name in USUAL_KINDS:
            raise AttendanceError(tr("{name} is always offered, but can be renamed.").format(name=found.name))
        LEAVE_TYPES.delete(site.store, name=found.name)
        ALLOWANCES.delete(site.store, kind=found.name)
        site.audit("remove leave type", name=found.name)


def require(site: Site, kind: str) -> LeaveType:
    """Returns the type that has or had this name, or raises."""
    known, found = leave.kinds(site), leave_types.lookup(site.store)(names.tidy(kind).lower())
    if found.name not in known:
        cause = tr("There is no type of leave named {name}.").format(name=kind)
        raise AttendanceError(cause, tr("There are: {names}.").format(names=", ".join(known)))
    return found


def allow(
    site: Site, people: Sequence[Person], kind: str, yearly: int | None, year: int | None = None
) -> None:
    """Gives people a yearly allowance of their own from a leave year. None gives them the type's again."""
    site.require(Right.PAYROLL)
    with site.store.write():
        name, day = _stored_name(site, kind), _day_in(site, year)
        for person in people:
            _put(site, Allowance(name, person.uuid, "yearly", day, yearly))


def set_left(site: Site, person: Person, kind: str, left: int | None, day: date | None = None) -> None:
    """Says how many minutes someone has left as a date starts, today unless given. Leave from then on comes off it.

    It replaces any that was given in the same leave year, and None only takes that away.
    """
    site.require(Right.PAYROLL)
    check_dates(day)
    with site.store.write():
        _put(site, Allowance(_stored_name(site, kind), person.uuid, "left", day or Clock(site).today(), left))


def _stored_name(site: Site, kind: str) -> str:
    """Returns a type's name, having stored the type so that it outlasts the leave that brought it in."""
    found = require(site, kind)
    LEAVE_TYPES.save(site.store, [found], update=False)
    return found.name


def _day_in(site: Site, year: int | None) -> date:
    """Returns the date of a leave year that is nearest to today.

    Its first date would fall in the year before if the start of the leave year were moved later.
    """
    years, today = leave_year.current(site), Clock(site).today()
    first, last = years.span(year or years.of(today))
    return min(max(first, today), last)


def _put(site: Site, new: Allowance) -> None:
    """Stores a figure in place of any that was given in the same leave year."""
    if new.person:
        # No one but an owner gives themselves leave.
        site.require(Right.CORRECT, person=new.person)
    least = -_MOST_HOURS if new.figure == "left" else 0
    if not least * 60 <= (new.minutes or 0) <= _MOST_HOURS * 60:
        raise AttendanceError(
            tr("Give from {least:,} to {most:,} hours.").format(least=least, most=_MOST_HOURS)
        )
    years = leave_year.current(site)
    for old in ALLOWANCES.find(site.store, kind=new.kind, person=new.person, figure=new.figure):
        if years.of(old.day) == years.of(new.day):
            ALLOWANCES.delete(site.store, uuid=old.uuid)
    if new.minutes is not None or new.figure != "left":
        ALLOWANCES.save(site.store, [new])
    first = new.day if new.figure == "left" else years.span(years.of(new.day))[0]
    hours = "–" if new.minutes is None else hours_and_minutes(new.minutes)
    site.audit(_ACTIONS[new.figure], person=new.person, name=new.kind, value=hours, first=first)
