"""Records someone who types their PIN at the keypad."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta

from attendance.access import pins
from attendance.checkin import punching
from attendance.checkin.punching import Post, Receipt, Sighting
from attendance.errors import AttendanceError
from attendance.people import roster
from attendance.people.roster import Person
from attendance.site import Right, Site
from resources.language import tr
from storage.tables.biometric import twins
from storage.tables.punches import Punch

# Someone can stand at the kiosk for any time before they type their PIN.
_EARLIEST = timedelta(seconds=5)


class WrongPin(AttendanceError):
    """The PIN is wrong. An unknown ID gives the same error, so that the keypad does not reveal who is enrolled."""


def identify(site: Site, person_id: str, pin: str) -> Person:
    """Returns the person who has this ID and PIN. Records nothing."""
    site.require(Right.RECORD)
    # An ID may itself be written in Arabic or Devanagari digits, so it is first tried as typed.
    person = roster.find(site, person_id) or roster.find(site, pins.plain_digits(person_id))
    if not person or person.archived_at or not pins.owners(site, [person.uuid], pin):
        raise WrongPin(tr("That ID and PIN do not go together."))
    return person


def punch(site: Site, person_id: str, pin: str, post: Post, in_view: Collection[str] = ()) -> Receipt:
    """Records someone who types their ID and PIN.

    ``in_view`` are the UUIDs of the people whom the camera recognised meanwhile. If there are some, and the PIN's
    owner is not among them, the punch is flagged.
    """
    person = identify(site, person_id, pin)
    made = Punch(site.now(), person.uuid, "PIN", post.direction, post.name, post.meeting, room=post.room)
    return punching.record(site, _flagged(made, in_view))


def confirm(
    site: Site, sighting: Sighting, pin: str, in_view: Collection[str] = (), *, stated: bool = False
) -> Receipt:
    """Records the face at the kiosk, if the PIN is its candidate's or their twin's.

    ``in_view`` is as for `punch`, and ``stated`` as for `punching.record`.
    """
    site.require(Right.RECORD)
    candidates = [sighting.candidate, *twins.of(site.store, sighting.candidate)]
    opened = pins.owners(site, candidates, pin)
    if len(opened) != 1:
        raise WrongPin(tr("That PIN does not go with this face."), tr("Try again, or type your ID as well."))
    made = replace(punching.punch_of(sighting), person=opened[0], method="face and PIN", liveness="PIN")
    made = replace(made, at=max(made.at, site.now().replace(microsecond=0) - _EARLIEST))
    return punching.record(site, _flagged(made, in_view), answered=sighting, stated=stated)


def _flagged(made: Punch, in_view: Collection[str]) -> Punch:
    return replace(made, liveness="other face") if in_view and made.person not in in_view else made
