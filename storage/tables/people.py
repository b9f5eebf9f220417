"""The people whose attendance is kept."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from storage import values
from storage.database import Store
from storage.records import Editable, Records


@dataclass(frozen=True, slots=True)
class Person(Editable):
    person_id: str
    """The ID that their organisation uses. It is text: 007 is not 7."""
    name: str
    department: str = ""
    email: str = ""
    employed_from: date | None = None
    employed_to: date | None = None
    archived_at: datetime | None = None
    uuid: str = field(default_factory=values.new_uuid)
    payroll_number: str = ""
    """What the payroll service calls them, if not their ID."""
    language: str = ""
    """The code of the language in which the kiosk speaks to them. Empty for the site's."""
    cannot_turn: bool = False
    """They cannot turn their head, so they give their face and their PIN."""


_PEOPLE = Records("people", Person, order="person_id")


def everyone(store: Store) -> list[Person]:
    """Returns all people, archived ones too, in order of ID, with one spelling for each department."""
    found = _PEOPLE.find(store)
    counts = Counter(person.department for person in found)
    usual = usual_spellings(counts)
    spelling = {name: usual[department_key(name)] for name in counts}
    return [_in_department(person, spelling[person.department]) for person in found]


def by_id(store: Store, person_id: str) -> Person | None:
    return _PEOPLE.one(store, person_id=person_id)


def by_uuid(store: Store, uuid: str) -> Person | None:
    return _PEOPLE.one(store, uuid=uuid)


def by_uuids(store: Store, uuids: Iterable[str]) -> dict[str, Person]:
    """Returns those of these people who exist, by UUID."""
    found = _PEOPLE.where(store, "uuid IN (SELECT value FROM json_each(?))", tuple(uuids))
    return {person.uuid: person for person in found}


def save(store: Store, people: Iterable[Person], now: datetime) -> None:
    """Adds each person, or updates the one with the same UUID."""
    _PEOPLE.save(store, people, added_at=now)


def with_payroll_number(store: Store, number: str) -> list[Person]:
    return _PEOPLE.where(store, "payroll_number = ? COLLATE NOCASE", number)


def department_key(name: str) -> str:
    """Returns a text that is equal for names that differ only in case or spacing. "1 2" is still not "12"."""
    spaced = " ".join(unicodedata.normalize("NFC", name).casefold().split())
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Returns the commonest spelling for each ``department_key``. In a tie, "Sales" wins over "SALES" and "sales"."""
    ranked = sorted(counts, key=lambda name: (counts[name], not (name.isupper() or name.islower()), name))
    return {department_key(name): name for name in ranked}


def _spellings(store: Store, without: str = "") -> dict[str, str]:
    query = "SELECT department, count(*) FROM people WHERE uuid != ? GROUP BY department"
    return usual_spellings(dict(store.rows(query, [without])))


def departments(store: Store) -> list[str]:
    return sorted(filter(None, _spellings(store).values()))


def department_for(store: Store, person: Person) -> str:
    """Returns someone's department as their colleagues have it, or as it is if they have none."""
    query = "SELECT 1 FROM people WHERE department = ? AND uuid != ? LIMIT 1"
    if not person.department or store.rows(query, [person.department, person.uuid]):
        return person.department
    return _spellings(store, person.uuid).get(department_key(person.department), person.department)


def as_listed(store: Store, person: Person) -> Person:
    """Returns a stored person with their department spelt as ``everyone`` gives it."""
    return _in_department(person, _spellings(store).get(department_key(person.department), person.department))


def _in_department(person: Person, name: str) -> Person:
    return person if person.department == name else replace(person, department=name).as_stored()
