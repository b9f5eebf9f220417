"""Adding, finding and changing people."""

from dataclasses import replace
from datetime import date

from attendance import edits
from attendance.clock import DAY, EARLIEST, LATEST, Clock, check_dates, refuse_if_closed
from attendance.errors import AttendanceError
from attendance.names import LONGEST
from attendance.names import tidy as tidy
from attendance.schedules import assignments
from attendance.site import Site
from attendance.timekeeping import changes, unmatched
from attendance.timekeeping.planner import last_day_of
from resources.language import mark, tr
from storage.tables import people as stored
from storage.tables import periods
from storage.tables.people import Person as Person


def everyone(site: Site) -> list[Person]:
    return stored.everyone(site.store)


def departments(site: Site) -> list[str]:
    return stored.departments(site.store)


def find(site: Site, person_id: str) -> Person | None:
    return stored.by_id(site.store, tidy(person_id))


def require(site: Site, person_id: str) -> Person:
    person = find(site, person_id)
    if person is None:
        raise AttendanceError(tr("No one has the ID {id}.").format(id=person_id))
    return person


def checked(person: Person) -> Person:
    """Returns the person with their details tidied. Raises if any is missing or impossible."""
    texts = [tidy(text) for text in (person.person_id, person.name, person.department, person.email)]
    person = replace(person, person_id=texts[0], name=texts[1], department=texts[2], email=texts[3])
    if not person.person_id or not person.name:
        raise AttendanceError(tr("A person needs an ID and a name."))
    if max(map(len, texts)) > LONGEST:
        cause = tr("An ID, name, department or email address can have at most {most} characters.")
        raise AttendanceError(cause.format(most=LONGEST))
    if person.employed_from and person.employed_to and person.employed_to < person.employed_from:
        cause = tr("Employment would end on {employed_to}, before it begins.")
        raise AttendanceError(cause.format(employed_to=person.employed_to))
    return person


def up_to_date(site: Site, person: Person) -> Person:
    """The person as they are stored now, with any edits made to this copy. Raises if they have been deleted."""
    return edits.merged(person, stored.by_uuid(site.store, person.uuid), person.person_id)


def save(site: Site, person: Person) -> Person:
    """Adds the person, or saves the fields that were edited. They get punches imported under their ID."""
    with site.store.write():
        person = checked(up_to_date(site, person))
        holder = stored.by_id(site.store, person.person_id)
        if holder and holder.uuid != person.uuid:
            cause = tr("The ID {id} already belongs to {name}.")
            raise AttendanceError(cause.format(id=holder.person_id, name=holder.name))
        known = stored.by_uuid(site.store, person.uuid)
        if person != known:
            moved = check_employment(site, known, person) if known else []
            stored.save(site.store, [person], site.now())
            first, last = (person.employed_from, person.employed_to) if moved else (None, None)
            action = mark("edit person") if known else mark("add person")
            site.audit(
                action, person=person.uuid, code=bool(moved) and mark("employed"), first=first, last=last
            )
        if not holder:
            unmatched.assign_to(site, person.person_id, person)
    return person.as_stored()


def check_employment(site: Site, before: Person, after: Person) -> list[tuple[date, date]]:
    """The ranges of dates that enter or leave a person's employment. A closed period refuses them."""
    if all(getattr(before, f) == getattr(after, f) for f in ("employed_from", "employed_to", "archived_at")):
        return []
    clock = Clock(site)
    old, new = (
        (max(person.employed_from or EARLIEST, EARLIEST), min(last_day_of(person, clock) or LATEST, LATEST))
        for person in (before, after)
    )
    moved = []
    for first, last, enters in (
        (min(old[0], new[0]), max(old[0], new[0]) - DAY, new[0] < old[0]),
        (min(old[1], new[1]) + DAY, max(old[1], new[1]), new[1] > old[1]),
    ):
        if first <= last:
            moved.append((first, last))
            # A newcomer's start date can still be filled in: they have no figures before it.
            if enters or periods.has_figures(site.store, before.uuid, first, last):
                refuse_if_closed(site, first, last)
    return moved


def edit(site: Site, person: Person, *, preview: bool = False) -> changes.Effect:
    """Like ``save``, and tells which past days a change of employment dates affects."""
    with site.store.write():
        person = up_to_date(site, person)
        moved = check_employment(site, stored.by_uuid(site.store, person.uuid) or person, person)
        first, last = (moved[0][0], moved[-1][1]) if moved else (LATEST, LATEST)
        return changes.compare(site, lambda: save(site, person), first, last, {person.uuid}, preview)


def archive(
    site: Site, person: Person, last_day: date | None = None, *, preview: bool = False
) -> changes.Effect:
    """Ends their employment, today unless given or already ended, and keeps their hours."""
    today = Clock(site).today()
    with site.store.write():
        person = up_to_date(site, person)
        last_day = last_day or min(person.employed_to or LATEST, today)
        if last_day > today:
            cause = tr("An archived person cannot punch.")
            raise AttendanceError(cause, tr("Until they leave, only set their last day."))
        start = person.employed_from and min(person.employed_from, last_day)
        gone = replace(
            person, employed_from=start, employed_to=last_day, archived_at=person.archived_at or site.now()
        )
        return edit(site, gone, preview=preview)


def restore(site: Site, person: Person, first_day: date | None = None) -> changes.Effect:
    """Brings someone back, today unless given. Their time away has no shift, so it is not absence."""
    first_day = first_day or Clock(site).today()
    check_dates(first_day)

    def write() -> None:
        current = up_to_date(site, person)
        left = last_day_of(current, Clock(site))
        back = replace(current, employed_to=None, archived_at=None)
        stored.save(site.store, [back], site.now())
        site.audit("restore person", first=first_day, person=person.uuid)
        if left and left < first_day - DAY:
            assignments.add_gap(site, person, left + DAY, first_day - DAY)

    refuse_if_closed(site, first_day, None)
    return changes.compare(site, write, first_day, None, {person.uuid}, False)
