"""Dated changes. Back-dating shows the days that it affects and is logged; a closed period refuses it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from attendance import settings
from attendance.clock import DAY, EARLIEST, Clock, check_dates, refuse_if_closed
from attendance.rules.model import Day
from attendance.site import Site
from attendance.timekeeping import days
from storage.tables import people, punches
from storage.tables.hours import periods
from storage.tables.people import Person

MOST_COMPARED = 60_000
"""People times dates. The comparison holds the write lock, which the kiosk must not wait long for."""
_REACH = 6 * DAY
"""A change can move a stint to the next date, and overtime to any other in its week."""


class ChangedDay(NamedTuple):
    person: Person
    day: date
    before: Day | None
    after: Day | None


@dataclass(frozen=True, slots=True)
class Effect:
    """What a change does to days before today. ``reports.effect`` makes a table of it."""

    first: date
    changed: tuple[ChangedDay, ...] = ()
    unlisted_before: date | None = None
    """Set when there were too many days to compare: those from ``first`` up to this one may change too."""
    notes: tuple[str, ...] = ()
    """Sentences that say what was asked for and left out, and why."""
    left_out: int = 0
    """How many of the people were left out, because nothing would have changed for them."""


def make(
    site: Site,
    action: str,
    write: Callable[[], object],
    first: date,
    last: date | None = None,
    whom: Collection[str] | None = None,
    preview: bool = False,
    *,
    personal: bool = False,
    **facts: Any,
) -> Effect:
    """Runs ``write`` as a change between two dates, logs it with ``facts``, and returns its effect.

    ``whom`` holds UUIDs, and None is everyone. If ``personal``, the log has an entry for each of them.
    """
    check_dates(first, last)
    facts |= {"first": first, "last": last, "back_dated": first < Clock(site).today()}

    def logged() -> None:
        refuse_if_closed(site, first, last)
        write()
        for person in whom if personal and whom else [None]:
            site.audit(action, person=person, **facts)

    return compare(site, logged, first, last, whom, preview)


def compare(
    site: Site,
    write: Callable[[], object],
    first: date,
    last: date | None,
    whom: Collection[str] | None,
    preview: bool,
) -> Effect:
    """Runs ``write`` and tells which past days it changed. A preview then undoes it."""
    yesterday = Clock(site).today() - DAY
    last = min((last or yesterday) + _REACH, yesterday)
    if first == EARLIEST:
        first = first_open_day(site)

    def chosen() -> list[Person]:
        return [person for person in people.everyone(site.store) if whom is None or person.uuid in whom]

    def figures() -> dict[tuple[str, date], tuple[Person, Day]]:
        found = days.between(site, chosen(), since, last) if since <= last else ()
        return {(person.uuid, day.day): (person, day) for person, its in found for day in its}

    with site.store.write(preview=preview):
        count = len(chosen() if whom is None else whom)
        since = max(first - _REACH, EARLIEST, last - MOST_COMPARED // max(count, 3) * DAY)
        before = figures()
        write()
        after = figures()
    changed, is_school = [], settings.KIND.get(site) == "school"
    for key, (person, day) in (before | after).items():
        old, new = (side[key][1] if key in side else None for side in (before, after))
        # At a school, only those who have a shift have hours.
        has_hours = not is_school or any(side and side.shift for side in (old, new))
        if has_hours and _compared(old) != _compared(new):
            changed.append(ChangedDay(person, day.day, old, new))
    changed.sort(key=lambda change: (change.person.person_id, change.day))
    return Effect(first, tuple(changed), since if since > first else None)


def _compared(day: Day | None) -> tuple[object, ...] | None:
    """Returns the figures in which a difference counts as a change to the day."""
    return day and (
        day.status,
        day.shift,
        day.worked,
        day.overtime,
        day.double_time,
        day.late,
        day.early,
        day.leave,
        day.beside,
    )


def first_open_day(site: Site) -> date:
    """The first date after the last closed period or, with none, that of the first punch."""
    if closed := periods.PERIODS.find(site.store):
        return closed[-1].last + DAY
    clock = Clock(site)
    return max(clock.local(punches.earliest(site.store) or site.now()).date(), EARLIEST)
