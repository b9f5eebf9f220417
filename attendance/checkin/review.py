"""The review list: sightings that count for nothing until someone accepts them."""

from dataclasses import replace

from attendance.checkin import punching
from attendance.checkin.punching import Receipt, Sighting
from attendance.errors import AttendanceError
from attendance.people.roster import Person, everyone
from attendance.site import Site
from storage.tables import sightings
from storage.tables.sightings import State

CAUSES = {"unsure": "Not sure who it was", "no turn": "Did not turn their head", "twin": "May be their twin"}


def waiting(site: Site) -> list[tuple[Sighting, Person]]:
    """Each with its candidate, the oldest first."""
    open_sightings = sightings.still_open(site.store)
    known = {person.uuid: person for person in everyone(site)} if open_sightings else {}
    return [(sighting, known[sighting.candidate]) for sighting in open_sightings]


def find(site: Site, reference: str) -> Sighting:
    """By its UUID, or the start of it."""
    found = [sighting for sighting in sightings.still_open(site.store) if sighting.uuid.startswith(reference)]
    if len(found) != 1:
        raise AttendanceError(f"{reference} does not name one sighting that is waiting for review.")
    return found[0]


def accept(site: Site, sighting: Sighting, person: Person | None = None) -> Receipt:
    """Makes it a punch, for its candidate unless another person is named."""
    who = person.uuid if person else sighting.candidate
    with site.store.write():
        _close(site, sighting, "accepted", who)
        punch = replace(punching.punch_of(sighting), person=who, liveness="reviewed", author=site.actor)
        return punching.record(site, punch if who == sighting.candidate else replace(punch, score=None))


def dismiss(site: Site, sighting: Sighting) -> None:
    with site.store.write():
        _close(site, sighting, "dismissed", sighting.candidate)


def _close(site: Site, sighting: Sighting, state: State, person: str) -> None:
    if not sightings.close(site.store, sighting.uuid, state):
        raise AttendanceError("That sighting has already been dealt with.")
    site.audit(f"sighting {state}", sighting.at.isoformat(), person=person)
