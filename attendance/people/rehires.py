"""People who leave and come back. They keep their first start date, and their time away asks nothing of them."""

from dataclasses import replace
from datetime import date

from attendance.clock import DAY, EARLIEST, LATEST, Clock, check_dates, refuse_if_closed, unix_minute
from attendance.schedules import assignments
from attendance.site import Right, Site
from attendance.timekeeping.changes import ChangedDay, Effect
from attendance.timekeeping.planner import last_day_of
from resources.language import tr
from storage.tables import people, punches
from storage.tables.people import Person
from storage.tables.school.classes import MEMBERSHIPS, Membership


def _later_start(known: Person, wanted: Person) -> date | None:
    start = wanted.employed_from
    return start if start and (known.employed_from or EARLIEST) < start <= LATEST else None


def would_drop_work(site: Site, known: Person, wanted: Person) -> bool:
    """Whether the start date is moved later, to after one of their punches."""
    start = _later_start(known, wanted)
    return bool(
        start and punches.for_hours(site.store, known.uuid, 0, unix_minute(Clock(site).midnight(start)))
    )


def first_day_back(site: Site, known: Person, wanted: Person) -> date | None:
    """Returns the new start date if it brings back someone who has left, and None for any other change."""
    start = _later_start(known, wanted)
    left = start and last_day_of(known, Clock(site))
    if start and left and left < start and (known.archived_at or would_drop_work(site, known, wanted)):
        return start
    return None


def with_first_spell(site: Site, known: Person, wanted: Person) -> Person:
    """Returns ``wanted`` as it is to be stored. A rehire's new start date does not replace their first one."""
    start = _later_start(known, wanted)
    if start is None:
        return wanted
    new_end = wanted.employed_to if wanted.employed_to and wanted.employed_to >= start else None
    if first_day_back(site, known, wanted):
        return replace(wanted, employed_from=known.employed_from, employed_to=new_end, archived_at=None)
    if any(
        first <= start
        and (start == last + DAY or would_drop_work(site, known, replace(wanted, employed_from=first)))
        for first, last in assignments.gaps(site, known)
    ):
        # They were brought back already.
        end = wanted.employed_to and (new_end or known.employed_to)
        return replace(wanted, employed_from=known.employed_from, employed_to=end)
    return wanted


def start_kept_note(person: Person) -> str:
    """Says why a new start date was not stored."""
    note = tr("{name} worked here before that start date, so their first day stays as it was.")
    return note.format(name=person.name)


def bring_back(site: Site, person: Person, first_day: date) -> Person:
    """Employs a stored person again, with no shift and no class for their time away. Returns them as stored."""
    site.require(Right.PEOPLE)
    check_dates(first_day)
    refuse_if_closed(site, first_day, None)
    left = last_day_of(person, Clock(site))
    back = replace(person, employed_to=None, archived_at=None)
    people.save(site.store, [back], site.now())
    site.audit("restore person", first=first_day, person=person.uuid)
    if left and left < first_day - DAY:
        assignments.add_gap(site, person, left + DAY, first_day - DAY)
        for old in MEMBERSHIPS.find(site.store, person=person.uuid):
            if old.first < first_day and left < (old.last or LATEST):
                parts = (old.first, left), (first_day, old.last)
                MEMBERSHIPS.delete(site.store, uuid=old.uuid)
                kept = [Membership(old.course, old.person, a, b) for a, b in parts if a <= (b or LATEST)]
                MEMBERSHIPS.save(site.store, kept)
    return back


def without_time_away(effect: Effect) -> Effect:
    """Leaves out the dates that enter someone's employment with nothing worked, due or taken as leave."""

    def is_empty(change: ChangedDay) -> bool:
        return (
            change.before is None and change.after is not None and change.after.status in ("off", "holiday")
        )

    return replace(effect, changed=tuple(change for change in effect.changed if not is_empty(change)))
