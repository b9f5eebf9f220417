"""Announces and then purges the faces of people who have left."""

from dataclasses import astuple
from datetime import date

from attendance.clock import DAY, Clock
from attendance.people.consent import RETENTION_DAYS
from attendance.privacy import erasure
from attendance.privacy.countdown import WARNING_DAYS, Countdown
from attendance.site import Site
from attendance.timekeeping.planner import last_day_of
from storage.tables import leavings, people, punches
from storage.tables.leavings import LEAVINGS, Leaving
from storage.tables.people import Person

_MOST_NAMED = 10


def _current(site: Site) -> dict[Person, Leaving]:
    """Each leaver who has a face, with their wait as it is stored, or as it would start today."""
    clock, found = Clock(site), {}
    today, stored = clock.today(), {leaving.person: leaving for leaving in LEAVINGS.find(site.store)}
    for uuid in leavings.candidates(site.store):
        person, known = people.by_uuid(site.store, uuid), stored.get(uuid)
        if person and (last_day := last_day_of(person, clock)):
            if known and known.last_day == last_day:
                found[person] = known
            # Noted a little ahead, so that a last day on which Rollbook is closed still starts the wait.
            elif (last_day - today).days <= WARNING_DAYS:
                found[person] = Leaving(uuid, last_day, max(today, last_day), today, None)
    return found


def have_changed(site: Site) -> bool:
    """Whether someone has left or come back since the last ``purge``."""
    return {*_current(site).values()} != {*LEAVINGS.find(site.store)}


def _countdowns(site: Site) -> dict[Person, Leaving]:
    """As ``_current``, brought up to today."""
    clock, days, found = Clock(site), RETENTION_DAYS.get(site), {}
    for person, leaving in _current(site).items():
        start = leaving.last_day
        # Someone who still comes has an end date that is mistyped, or was not extended.
        if not person.archived_at:
            came = punches.between(site.store, clock.midnight(leaving.since), site.now() + DAY, person.uuid)
            start = max([start, *(clock.local(punch.at).date() for punch in came)])
        moved = _countdown(leaving).on(clock.today(), days, start)
        found[person] = Leaving(person.uuid, leaving.last_day, *astuple(moved))
    return found


def _countdown(leaving: Leaving) -> Countdown:
    return Countdown(leaving.since, leaving.seen, leaving.warned)


def purge(site: Site) -> list[str]:
    """Erases the faces that are due. Returns what to tell the user about those, and about the ones due soon.

    Call ``erasure.finish`` afterwards to wipe the freed pages.
    """
    store, days, waiting = site.store, RETENTION_DAYS.get(site), _countdowns(site)
    due = [person for person, leaving in waiting.items() if _countdown(leaving).is_over(days)]
    # On most runs nothing has changed, and a command that only reads need not wait for the database.
    if due or {*waiting.values()} != {*LEAVINGS.find(store)}:
        with store.write():
            announced = {leaving.person for leaving in LEAVINGS.find(store) if leaving.warned is not None}
            waiting = _countdowns(site)
            due = [person for person, leaving in waiting.items() if _countdown(leaving).is_over(days)]
            waiting = {person: leaving for person, leaving in waiting.items() if person not in due}
            LEAVINGS.delete(store)
            LEAVINGS.save(store, waiting.values())
            for leaving in waiting.values():
                if leaving.warned is not None and leaving.person not in announced:
                    site.audit(
                        "announce purge of face", person=leaving.person, due=_countdown(leaving).ends(days)
                    )
            if due:
                erasure.purge(site, due)
    soon = {
        person: _countdown(leaving).ends(days)
        for person, leaving in waiting.items()
        if leaving.warned is not None
    }
    return _messages(due, soon)


def _messages(erased: list[Person], soon: dict[Person, date]) -> list[str]:
    said = []
    if erased:
        said.append(f"Leavers' faces have been erased, as announced: {_listed([*map(_name, erased)])}.")
    if soon:
        whom = _listed(
            [f"{_name(person)} on {soon[person]}" for person in sorted(soon, key=soon.__getitem__)]
        )
        said.append(
            f"Leavers' faces will be erased: {whom}. If someone has not left, restore them from the archive "
            "or correct their last day. If today's date is wrong, set the computer's clock."
        )
    return said


def _name(person: Person) -> str:
    return f"{person.name} ({person.person_id})"


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + (
        f" and {more:,} more, named in the audit log" if more > 0 else ""
    )
