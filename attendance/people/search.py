"""Lists people with the details that the People page shows, and searches such lists."""

import unicodedata
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple, TypeVar

from attendance.clock import Clock
from attendance.people import roster
from attendance.people.roster import Person
from attendance.schedules import assignments
from attendance.site import Right, Site
from storage.tables import people as stored
from storage.tables.access import credentials
from storage.tables.biometric import faces

T = TypeVar("T")


class Entry(NamedTuple):
    person: Person
    words: str
    """For ``search``."""
    samples: int = 0
    has_pin: bool = False
    stale: bool = False
    """They need fresh face samples."""
    shift: str = ""
    """Today's shifts or rotation, with the crew."""


def _plain(text: str) -> str:
    """Drops accents and case, so that "jose" finds José."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return text.casefold()


def words_of(person: Person) -> str:
    return _plain(
        f"{person.person_id} {person.name} {person.department} {person.email} {person.payroll_number}"
    )


def search(rows: Sequence[T], typed: str, words: Callable[[T], str]) -> Sequence[T]:
    """Returns the rows whose ``words`` hold every word that was typed."""
    for term in _plain(typed).split():
        rows = [row for row in rows if term in words(row)]
    return rows


def names(site: Site) -> list[Entry]:
    """Returns those who are not archived, with only the words to search them by."""
    return [Entry(person, words_of(person)) for person in roster.everyone(site) if not person.archived_at]


def everyone(site: Site, stale: Container[str]) -> list[Entry]:
    """Returns an entry for each person. ``stale`` holds the UUIDs of those who need fresh face samples."""
    site.require(Right.ATTENDANCE)
    counts, with_pin = faces.sample_counts(site.store), credentials.holders(site.store)
    named = assignments.schedule_names(site)
    today = assignments.on(site, Clock(site).today())
    shifts = {uuid: assignments.in_words(held, named) for uuid, held in today.items()}
    return [
        Entry(
            p, words_of(p), counts.get(p.uuid, 0), p.uuid in with_pin, p.uuid in stale, shifts.get(p.uuid, "")
        )
        for p in roster.everyone(site)
    ]


def current(site: Site, person: Person) -> Person | None:
    """Returns the person as they are stored now, or None if they have been deleted."""
    site.require(Right.NAMES, person=person.uuid)
    return stored.by_uuid(site.store, person.uuid)
