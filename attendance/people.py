"""Adding, finding and changing people."""

import unicodedata
from dataclasses import replace

from attendance.errors import AttendanceError
from attendance.site import Site
from storage import people as stored
from storage.people import Person as Person


def tidy(text: str) -> str:
    """One spelling for what looks the same: macOS writes accents in folder names decomposed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def everyone(site: Site) -> list[Person]:
    return stored.everyone(site.store)


def find(site: Site, person_id: str) -> Person | None:
    return stored.by_id(site.store, tidy(person_id))


def require(site: Site, person_id: str) -> Person:
    person = find(site, person_id)
    if person is None:
        raise AttendanceError(f"No one has the ID {person_id}.")
    return person


def save(site: Site, person: Person) -> Person:
    """Adds the person, or changes the one with the same UUID."""
    person = replace(person, person_id=tidy(person.person_id), name=tidy(person.name))
    if not person.person_id or not person.name:
        raise AttendanceError("A person needs an ID and a name.")
    with site.store.write():
        holder = stored.by_id(site.store, person.person_id)
        if holder and holder.uuid != person.uuid:
            raise AttendanceError(f"The ID {person.person_id} already belongs to {holder.name}.")
        known = stored.by_uuid(site.store, person.uuid)
        if person != known:
            stored.save(site.store, [person], site.now())
            site.audit("edit person" if known else "add person", person=person.uuid)
    return person


def departments(site: Site) -> list[str]:
    return stored.departments(site.store)
