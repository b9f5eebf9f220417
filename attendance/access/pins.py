"""PINs: for when a face is not enough, or not wanted."""

import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from attendance import parallel
from attendance.access import credentials
from attendance.checkin import punching
from attendance.checkin.punching import Post, Receipt, Sighting
from attendance.errors import AttendanceError
from attendance.people import roster
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.site import Site
from resources.language import tr
from storage.tables import credentials as stored_credentials
from storage.tables.biometric import twins
from storage.tables.punches import Punch

# Someone can stand at the kiosk for any time before they type their PIN.
_EARLIEST = timedelta(seconds=5)


class WrongPin(AttendanceError):
    """The PIN is wrong. An unknown ID gives the same error, so that the keypad does not reveal who is enrolled."""


def _digits(pin: str) -> str:
    """Turns Arabic and full-width digits into 0 to 9, so that a PIN is the same on any keyboard."""
    return "".join(str(unicodedata.decimal(character, character)) for character in pin.strip())


def check_form(pin: str) -> None:
    if not (_digits(pin).isdecimal() and 4 <= len(_digits(pin)) <= 12):
        raise AttendanceError(tr("A PIN is 4 to 12 digits."))


def holders(site: Site) -> set[str]:
    """The UUIDs of the people who have a PIN."""
    return stored_credentials.holders(site.store)


def lacking(site: Site) -> list[Person]:
    """Lists the people who have no PIN, leaving out the archived."""
    have = holders(site)
    return [person for person in roster.everyone(site) if person.uuid not in have and not person.archived_at]


def set_pin(site: Site, person: Person, pin: str) -> None:
    """Sets a person's PIN, and lifts any lock from wrong tries."""
    check_form(pin)
    _save(site, [person], [credentials.HASHER.hash(_digits(pin))])


def issue(site: Site, everyone: Sequence[Person], progress: Progress = silent) -> list[tuple[Person, str]]:
    """Gives each person a new random PIN, and returns them. They cannot be read again."""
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


def punch(site: Site, person_id: str, pin: str, post: Post) -> Receipt:
    """Records someone who types their ID and PIN."""
    person = roster.find(site, person_id)
    if not person or person.archived_at or not credentials.check(site, [person.uuid], _digits(pin)):
        raise WrongPin(tr("That ID and PIN do not go together."))
    made = Punch(site.now(), person.uuid, "PIN", post.direction, post.name, post.meeting)
    return punching.record(site, made)


def confirm(site: Site, sighting: Sighting, pin: str) -> Receipt:
    """Records the face at the kiosk, if the PIN is its candidate's or their twin's."""
    candidates = [sighting.candidate, *twins.of(site.store, sighting.candidate)]
    opened = credentials.check(site, candidates, _digits(pin))
    if len(opened) != 1:
        raise WrongPin(tr("That PIN does not go with this face."), tr("Try again, or type your ID as well."))
    made = replace(punching.punch_of(sighting), person=opened[0], method="face and PIN", liveness="PIN")
    made = replace(made, at=max(made.at, site.now().replace(microsecond=0) - _EARLIEST))
    return punching.record(site, made, answered=sighting)
