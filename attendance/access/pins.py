"""PINs: for when a face is not enough, or not wanted."""

import secrets
import unicodedata
from collections.abc import Sequence

from attendance import parallel
from attendance.access import credentials
from attendance.errors import AttendanceError
from attendance.people import roster
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from resources.language import tr
from storage.tables.access import credentials as stored_credentials


def plain_digits(typed: str) -> str:
    """Turns the digits of any script into 0 to 9, so that a number is the same on any keyboard."""
    return "".join(str(unicodedata.decimal(character, character)) for character in typed.strip())


def check_form(pin: str) -> None:
    if not (plain_digits(pin).isdecimal() and 4 <= len(plain_digits(pin)) <= 12):
        raise AttendanceError(tr("A PIN is 4 to 12 digits."))


def holders(site: Site) -> set[str]:
    """Returns the UUIDs of the people who have a PIN."""
    site.require(Right.NAMES, at_door=True)
    return set(site.within_reach(Right.NAMES, stored_credentials.holders(site.store), str))


def without_pin(site: Site) -> list[Person]:
    """Lists the people who have no PIN, leaving out the archived."""
    site.require(Right.PEOPLE)
    have = holders(site)
    return [person for person in roster.everyone(site) if person.uuid not in have and not person.archived_at]


def set_pin(site: Site, person: Person, pin: str) -> None:
    """Sets a person's PIN, and lifts any lock from wrong tries."""
    site.require(Right.PEOPLE)
    check_form(pin)
    _save(site, [person], [credentials.HASHER.hash(plain_digits(pin))])


def issue(site: Site, everyone: Sequence[Person], progress: Progress = silent) -> list[tuple[Person, str]]:
    """Gives each person a new random PIN, and returns them. They cannot be read again."""
    site.require(Right.PEOPLE)
    pins = [f"{secrets.randbelow(10**6):06}" for _ in everyone]
    hashes = []
    for hashed in parallel.in_order(credentials.HASHER.hash, pins):
        hashes.append(hashed)
        progress(len(hashes), len(pins))
    _save(site, everyone, hashes)
    return list(zip(everyone, pins, strict=True))


def _save(site: Site, everyone: Sequence[Person], hashes: Sequence[str]) -> None:
    with site.store.write():
        for person, hashed in zip(everyone, hashes, strict=True):
            stored_credentials.put(site.store, person.uuid, hashed, person.uuid)
            site.audit("set PIN", person=person.uuid)


def owners(site: Site, candidates: Sequence[str], pin: str) -> list[str]:
    """Returns the UUIDs of the candidates who have this PIN. If none has, it is a wrong try for each."""
    site.require(Right.RECORD)
    return credentials.check(site, candidates, plain_digits(pin))
