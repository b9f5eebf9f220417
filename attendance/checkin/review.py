"""The review list: sightings that count for nothing until someone accepts them."""

from collections.abc import Sequence
from dataclasses import replace

from attendance.checkin import punching
from attendance.checkin.punching import Receipt, Sighting
from attendance.errors import AttendanceError
from attendance.people.roster import Person, everyone
from attendance.progress import Progress
from attendance.site import Right, Site
from resources.language import mark, tr
from storage.tables import sightings
from storage.tables.school.classes import MEETINGS
from storage.tables.sightings import State

CAUSES = {
    "unsure": tr("Not sure who it was"),
    "no turn": tr("Did not turn their head as asked"),
    "twin": tr("May be their twin"),
    "not live": tr("Photo check was unsure"),
    "cannot turn": tr("Face seen, but no PIN"),
}


def waiting(site: Site) -> list[tuple[Sighting, Person]]:
    """Lists the sightings that wait for review, each with its candidate, the oldest first."""
    site.require(Right.ATTENDANCE, at_door=True)
    open_sightings = sightings.still_open(site.store)
    known = {person.uuid: person for person in everyone(site)} if open_sightings else {}
    if site.is_limited:
        open_sightings = [one for one in open_sightings if one.candidate in known and _is_theirs(site, one)]
    return [(sighting, known[sighting.candidate]) for sighting in open_sightings]


def _class_of(site: Site, sighting: Sighting) -> str | None:
    meeting = MEETINGS.one(site.store, uuid=sighting.meeting) if sighting.meeting else None
    return meeting.course if meeting else None


def _is_theirs(site: Site, sighting: Sighting) -> bool:
    """Whether it is from a roll call of the actor's own class, or else of someone in their team."""
    return site.may(Right.ATTENDANCE, person=sighting.candidate, course=_class_of(site, sighting))


def find(site: Site, reference: str) -> Sighting:
    """Finds a waiting sighting by its UUID, or by the start of it."""
    found = [sighting for sighting, _ in waiting(site) if sighting.uuid.startswith(reference)]
    if len(found) != 1:
        cause = tr("{reference} does not name one sighting that is waiting for review.")
        raise AttendanceError(cause.format(reference=reference))
    return found[0]


def accept(site: Site, sighting: Sighting, person: Person | None = None) -> Receipt:
    """Turns a sighting into a punch, for its candidate unless another person is named."""
    site.require(Right.CORRECT)
    who = person.uuid if person else sighting.candidate
    with site.store.write():
        _close(site, sighting, "accepted", who)
        punch = replace(punching.punch_of(sighting), person=who, liveness="reviewed", author=site.actor)
        punch = punch if who == sighting.candidate else replace(punch, score=None)
        # At a room's door, the meeting is chosen again: it may be someone else, or the class may have changed.
        return punching.record(site.unchecked(), replace(punch, meeting=None) if punch.room else punch)


def dismiss(site: Site, sighting: Sighting) -> None:
    site.require(Right.CORRECT)
    with site.store.write():
        _close(site, sighting, "dismissed", sighting.candidate)


def dismiss_all(site: Site, sightings: Sequence[Sighting], progress: Progress) -> None:
    """Dismisses the sightings in one transaction, so that a failure or a cancellation dismisses none."""
    site.require(Right.CORRECT)
    with site.store.write():
        for done, sighting in enumerate(sightings):
            progress(done, len(sightings))
            dismiss(site, sighting)


def _close(site: Site, sighting: Sighting, state: State, person: str) -> None:
    for uuid in {sighting.candidate, person}:
        site.require(Right.CORRECT, person=uuid, course=_class_of(site, sighting))
        site.require(Right.NAMES, person=uuid)
    if not sightings.close(site.store, sighting.uuid, state):
        raise AttendanceError(tr("That sighting has already been dealt with."))
    action = mark("sighting accepted") if state == "accepted" else mark("sighting dismissed")
    site.audit(action, person=person, on=sighting.at.isoformat())
