"""Adding, finding and changing people."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from attendance import edits
from attendance.clock import DAY, EARLIEST, LATEST, Clock, check_dates, refuse_if_closed
from attendance.errors import AttendanceError
from attendance.names import LONGEST, tidy
from attendance.people import rehires
from attendance.site import Right, Site
from attendance.timekeeping import changes, unmatched
from attendance.timekeeping.planner import last_day_of
from resources.language import LANGUAGES, mark, tr
from storage.tables import people as stored
from storage.tables.hours import periods
from storage.tables.people import Person as Person
from storage.tables.people import department_key as department_key

_TEXTS = "person_id", "name", "department", "email", "payroll_number"


def everyone(site: Site, right: Right = Right.NAMES) -> list[Person]:
    """Returns the people over whom the actor has a right, in order of ID. For most roles that is all of them."""
    site.require(right, at_door=True)
    return site.within_reach(right, stored.everyone(site.store), lambda person: person.uuid)


def departments(site: Site) -> list[str]:
    site.require(Right.NAMES, at_door=True)
    if site.is_limited:
        return sorted({person.department for person in everyone(site)} - {""})
    return stored.departments(site.store)


def find(site: Site, person_id: str) -> Person | None:
    """Returns the person with an ID, unless they are outside the actor's team and classes."""
    site.require(Right.NAMES, at_door=True)
    person, reach = stored.by_id(site.store, tidy(person_id)), site.people_in_reach(Right.NAMES)
    return person if person and (reach is None or person.uuid in reach) else None


def require(site: Site, person_id: str) -> Person:
    person = find(site, person_id)
    if person is None:
        raise AttendanceError(tr("No one has the ID {id}.").format(id=person_id))
    return person


def checked(person: Person) -> Person:
    """Returns the person with their details tidied. Raises if any is missing or impossible."""
    texts: dict[str, Any] = {name: tidy(getattr(person, name)) for name in _TEXTS}
    person = replace(person, **texts)
    if not person.person_id or not person.name:
        raise AttendanceError(tr("A person needs an ID and a name."))
    if max(map(len, texts.values())) > LONGEST:
        cause = tr(
            "An ID, name, department, email address or payroll number can have at most {most} characters."
        )
        raise AttendanceError(cause.format(most=LONGEST))
    if person.employed_from and person.employed_to and person.employed_to < person.employed_from:
        cause = tr("Employment would end on {employed_to}, before it begins.")
        raise AttendanceError(cause.format(employed_to=person.employed_to))
    return person


def up_to_date(site: Site, person: Person) -> Person:
    """The person as they are stored now, with any edits made to this copy. Raises if they have been deleted."""
    site.require(Right.PEOPLE)
    current = stored.by_uuid(site.store, person.uuid)
    if current and "department" in person.clashes_with(current):
        # The list that they were taken from may only have spelt it differently.
        current = stored.as_listed(site.store, current)
    return edits.merged(person, current, person.person_id)


def check_payroll_number(site: Site, person: Person) -> None:
    """Raises if someone else has the person's payroll number."""
    site.require(Right.PEOPLE)
    for holder in (
        stored.with_payroll_number(site.store, person.payroll_number) if person.payroll_number else ()
    ):
        if holder.uuid != person.uuid:
            cause = tr("The payroll number {number} already belongs to {name}.")
            raise AttendanceError(cause.format(number=holder.payroll_number, name=holder.name))


def save(site: Site, person: Person) -> Person:
    """Adds the person, or saves the fields that were edited. They get punches imported under their ID.

    A start date after someone left brings them back on that date, and keeps their first spell.
    """
    site.require(Right.PEOPLE)
    with site.store.write():
        person, known = up_to_date(site, person), stored.by_uuid(site.store, person.uuid)
        if known:
            back = rehires.first_day_back(site, known, person)
            person = rehires.with_first_spell(site, known, person)
            known = rehires.bring_back(site, known, back) if back else known
        person = checked(person)
        holder = stored.by_id(site.store, person.person_id)
        if holder and holder.uuid != person.uuid:
            cause = tr("The ID {id} already belongs to {name}.")
            raise AttendanceError(cause.format(id=holder.person_id, name=holder.name))
        if not known or person.payroll_number != known.payroll_number:
            check_payroll_number(site, person)
        if person.language not in ("", *LANGUAGES, known and known.language):
            cause = tr("Rollbook has no language {code}.").format(code=person.language)
            raise AttendanceError(cause, tr("Give one of {choices}.").format(choices=", ".join(LANGUAGES)))
        if not known or person.department != known.department:
            person = replace(person, department=stored.department_for(site.store, person))
        if person != known:
            moved = check_employment(site, known, person) if known else []
            stored.save(site.store, [person], site.now())
            first, last = (person.employed_from, person.employed_to) if moved else (None, None)
            action = mark("edit person") if known else mark("add person")
            site.audit(
                action, person=person.uuid, code=bool(moved) and mark("employed"), first=first, last=last
            )
            _audit_kiosk_choices(site, known or Person("", ""), person)
        if not holder:
            unmatched.assign_to(site, person.person_id, person)
    return person.as_stored()


def _audit_kiosk_choices(site: Site, before: Person, after: Person) -> None:
    if after.language != before.language:
        action = mark("set language") if after.language else mark("reset language")
        site.audit(action, person=after.uuid, value=after.language)
    if after.cannot_turn != before.cannot_turn:
        action = mark("excuse from head turn") if after.cannot_turn else mark("ask for head turn again")
        site.audit(action, person=after.uuid)


def check_employment(site: Site, before: Person, after: Person) -> list[tuple[date, date]]:
    """The ranges of dates that enter or leave a person's employment. A closed period refuses them."""
    site.require(Right.PEOPLE)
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


def dates_affected(site: Site, known: Person, wanted: Person) -> list[tuple[date, date]]:
    """Like ``check_employment``, for a change that may bring someone back."""
    site.require(Right.PEOPLE)
    if back := rehires.first_day_back(site, known, wanted):
        refuse_if_closed(site, back, None)
        return [((last_day_of(known, Clock(site)) or back) + DAY, LATEST)]
    return check_employment(site, known, rehires.with_first_spell(site, known, wanted))


def edit(site: Site, person: Person, *, preview: bool = False) -> changes.Effect:
    """Like ``save``, and tells which past days a change of employment dates affects."""
    site.require(Right.PEOPLE)
    with site.store.write(preview=preview):
        wanted, notes = up_to_date(site, person), []
        known = stored.by_uuid(site.store, person.uuid) or wanted
        moved = dates_affected(site, known, wanted)
        if back := rehires.first_day_back(site, known, wanted):
            notes.append(tr("{name} is back from {day}.").format(name=wanted.name, day=back))
        if rehires.with_first_spell(site, known, wanted).employed_from != wanted.employed_from:
            notes.append(rehires.start_kept_note(wanted))
        first, last = min((a for a, _ in moved), default=LATEST), max((b for _, b in moved), default=LATEST)
        effect = changes.compare(site, partial(save, site, person), first, last, {person.uuid}, preview)
    return replace(rehires.without_time_away(effect) if back else effect, notes=tuple(notes))


def archive(
    site: Site, person: Person, last_day: date | None = None, *, preview: bool = False
) -> changes.Effect:
    """Ends their employment, today unless given or already ended, and keeps their hours."""
    site.require(Right.PEOPLE)
    today = Clock(site).today()
    with site.store.write(preview=preview):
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


def restore(
    site: Site, person: Person, first_day: date | None = None, *, preview: bool = False
) -> changes.Effect:
    """Brings someone back, today unless given. Their time away has no shift, so it is not absence."""
    site.require(Right.PEOPLE)
    clock = Clock(site)
    back = first_day or clock.today()
    with site.store.write(preview=preview):
        person = up_to_date(site, person)
        first = min(back, (last_day_of(person, clock) or LATEST) + DAY)
        write = partial(rehires.bring_back, site, person, back)
        check_dates(back)
        return rehires.without_time_away(changes.compare(site, write, first, None, {person.uuid}, preview))
