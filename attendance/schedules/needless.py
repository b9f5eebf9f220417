"""Finds the new assignments that would change nothing, and says why."""

from collections.abc import Mapping, Sequence
from datetime import date

from attendance import edits
from attendance.clock import DAY, EARLIEST, LATEST, Clock
from attendance.names import some_of
from attendance.rules.model import Plan
from attendance.site import Site
from attendance.timekeeping.planner import Planner, deciding, grouped, last_day_of
from resources.language import tr
from storage.tables import people
from storage.tables.hours.schedules import ASSIGNMENTS, Assignment, assignments_between
from storage.tables.people import Person

_HAVE_IT = tr("Nothing changes for {names}: they already have that.")
_NOT_EMPLOYED = tr("Nothing changes for {names}: they are not employed then.")
_NO_DAYS = tr("Nothing changes for {names}: those dates hold none of the shift's days.")
_LONGEST_LAID_OUT = 62 * DAY
"""A longer range is taken to hold some of the shift's days."""
_MOST_NAMED = 3


def reasons(site: Site, new: Sequence[Assignment]) -> dict[str, str]:
    """Returns the reason for each person's UUID whose assignment is needless. All of ``new`` share their dates."""
    clock, first, last = Clock(site), new[0].first, new[0].last or LATEST
    existing = grouped(assignments_between(site.store, first, last), "person")
    planners = []
    if last - first <= _LONGEST_LAID_OUT:
        planners.append(Planner(site, clock, first, last))
        with site.store.rehearse():
            ASSIGNMENTS.save(site.store, filter(lambda one: people.by_uuid(site.store, one.person), new))
            planners.append(Planner(site, clock, first, last))
    found = {}
    for one in new:
        person = people.by_uuid(site.store, one.person)
        if person is None:
            raise edits.Removed(tr("Someone has been removed in the meantime, so nothing was saved."))
        start = max(first, person.employed_from or EARLIEST)
        if start > min(last, last_day_of(person, clock) or LATEST):
            found[one.person] = _NOT_EMPLOYED
        elif not one.one_date and _is_already_assigned(existing[one.person], one, start, last):
            found[one.person] = _HAVE_IT
        elif planners and (reason := _compare(one, *(planner.plans(person) for planner in planners))):
            found[one.person] = reason
    return found


def _is_already_assigned(theirs: list[Assignment], new: Assignment, first: date, last: date) -> bool:
    """Whether they are on that schedule throughout."""
    if any(
        (one.schedule, one.crew, one.last) == (new.schedule, new.crew, new.last)
        for one in theirs
        if not one.one_date
    ):
        # Repeating an assignment must not wipe out the changes for one date that were made since.
        theirs = [one for one in theirs if not one.one_date]
    edges = {first, *(one.first for one in theirs), *(one.last + DAY for one in theirs if one.last)}
    for day in edges:
        if first <= day <= last:
            held = [(one.schedule, one.crew, one.one_date) for one in deciding(theirs, day)] or [
                (None, "", False)
            ]
            if (new.schedule, new.crew, False) not in held or (len(held) > 1 and not new.as_well):
                return False
    return True


def _compare(new: Assignment, before: list[Plan], after: list[Plan]) -> str:
    """Returns why an assignment is needless, from their plans without it and with it, or nothing if it is not."""
    old, given = ([plan.before_leave or plan.slots for plan in plans] for plans in (before, after))
    if new.one_date:
        if new.schedule and not any(given):
            return _NO_DAYS
        return _HAVE_IT if before == after else ""
    if new.schedule and old == given and (new.as_well or not any(given)):
        return _NO_DAYS
    return ""


def notes(whom: Sequence[Person], left_out: Mapping[str, str]) -> tuple[str, ...]:
    """Returns a sentence for each of the ``reasons``, which names the first few people."""
    said = []
    for reason in dict.fromkeys(left_out.values()):
        names = list({one.uuid: one.name for one in whom if left_out.get(one.uuid) == reason}.values())
        said.append(reason.format(names=some_of(names, _MOST_NAMED)))
    return tuple(said)
