"""Taking a class's roll from group photos, and correcting it face by face. No photo is stored.

Each named face has a punch of its own, so correcting one leaves alone whatever else shows that a person was there.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from uuid import NAMESPACE_OID, uuid4, uuid5

from attendance.checkin.punching import Post
from attendance.classes import meetings
from attendance.classes.marks import PHOTO_CAMERA
from attendance.classes.meetings import Meeting
from attendance.errors import AttendanceError
from attendance.site import Right, Site
from resources.language import mark, tr
from storage.tables import people, punches, sightings
from storage.tables.people import Person
from storage.tables.punches import Punch
from storage.tables.school.classes import MARKS

if TYPE_CHECKING:
    from attendance.faces.gallery import Gallery
    from recognition.faces import Image

State = Literal["recognised", "named", "unsure", "unknown", "no one"]
"""A face is "named" or "no one" because a user said so."""
# The first four of a UUID's five groups.
_KEY_LENGTH = 24


@dataclass(frozen=True, slots=True)
class Face:
    photo: str
    """The same for all the faces of one photo."""
    box: tuple[float, float, float, float]
    """Left, top, width and height, in the pixels of ``Photo.image``."""
    state: State = "unknown"
    person: Person | None = None
    """The best candidate if unsure."""
    engine: str = ""
    """Empty for a face that the detector missed."""
    score: float = 0
    key: str = field(default_factory=lambda: str(uuid4())[:_KEY_LENGTH])
    """The start of the UUIDs of its punches and sightings, by which they are found when a photo is opened again."""

    @property
    def is_marked(self) -> bool:
        return self.state in ("recognised", "named")

    @property
    def needs_settling(self) -> bool:
        return self.state in ("unsure", "unknown")


@dataclass(frozen=True)
class Photo:
    key: str
    image: "Image"
    faces: list[Face]


def mark_from_photo(site: Site, meeting: str, path: Path, gallery: "Gallery | None" = None) -> Photo:
    """Marks those who are recognised, and puts unsure faces on the review list. Earlier corrections stand.

    Someone outside the actor's reach is an unknown face, or any photo would tell a teacher a stranger's name.
    """
    meetings.require_marking(site, meeting)
    # Imported here because they load OpenCV, and the window imports this module.
    from attendance.faces.gallery import Gallery
    from attendance.faces.identify import identify
    from recognition.sources.photos import read_photo

    reach, site = site.people_in_reach(Right.NAMES), site.unchecked()
    serving, image = (gallery or Gallery(site)).update(), read_photo(path)
    photo, found = hashlib.sha256(image.tobytes()).hexdigest(), identify(site, serving, image)
    faces = []
    with site.store.write_here():
        standing = {_key_of(one.uuid): one for one in punches.at_meeting(site.store, meeting)}
        corrected = {_key_of(uuid) for uuid in punches.voided_at_meeting(site.store, meeting)}
        for one in found:
            box = one.box.x, one.box.y, one.box.width, one.box.height
            key = _key_of(str(uuid5(NAMESPACE_OID, f"{meeting} {photo} {[round(side) for side in box]}")))
            face = Face(photo, box, engine=serving.engine.name, score=one.score, key=key)
            state: State = "recognised" if one.result == "match" else "unsure"
            who = one.person.uuid if one.person and key not in corrected else None
            if earlier := standing.get(key):
                who, state = earlier.person, "named" if earlier.author else "recognised"
            if who and (reach is None or who in reach) and (person := people.by_uuid(site.store, who)):
                face = replace(face, state=state, person=person)
            faces.append(face)
        named = {face.person for face in faces if face.is_marked and face.key in standing}
        for number, face in enumerate(faces):
            if face.person and face.key not in standing:
                if face.person in named:
                    faces[number] = _nameless(face)
                elif face.state == "recognised":
                    punch = Punch(site.now(), face.person.uuid, "face", engine=face.engine, score=face.score)
                    _record(site, meeting, face, punch)
        _queue_unsure(site, meeting, faces)
    return Photo(photo, image, faces)


def name_face(
    site: Site, meeting: Meeting, faces: Sequence[Face], face: Face, person: Person | None
) -> list[Face]:
    """Says who a face is, or with None that it is no one in the class. Returns ``faces`` as they now are.

    ``faces`` are those of all the open photos. Any other face in the same photo loses that person's name.
    """
    site.require(Right.MARK, course=meeting.course)
    if person:
        site.require(Right.MARK, person=person.uuid, course=meeting.course)
        site.require(Right.NAMES, person=person.uuid)
    now = {one.key: one for one in faces}
    with site.store.write():
        meetings.for_marking(site, meeting)
        if person and people.by_uuid(site.store, person.uuid) is None:
            raise AttendanceError(tr("This person has been deleted, so nothing was recorded."))
        for other in faces:
            is_same = person and other.person and other.person.uuid == person.uuid
            if is_same and other.photo == face.photo and other.key != face.key:
                _withdraw(site, meeting, other, keep=None)
                now[other.key] = _nameless(other)
        is_kept = _withdraw(site, meeting, face, keep=person)
        if person and not is_kept:
            _record(site, meeting.uuid, face, Punch(site.now(), person.uuid, "manual", author=site.actor))
            site.audit("name face in photo", meeting=meeting.uuid, person=person.uuid)
        now[face.key] = replace(face, state="named" if person else "no one", person=person)
        _queue_unsure(site, meeting.uuid, list(now.values()))
    return list(now.values())


def _key_of(uuid: str) -> str:
    return uuid[:_KEY_LENGTH]


def _new_uuid(face: Face) -> str:
    return face.key + str(uuid4())[_KEY_LENGTH:]


def _nameless(face: Face) -> Face:
    return replace(face, state="unknown", person=None)


def _record(site: Site, meeting: str, face: Face, punch: Punch) -> None:
    """Stores a face's punch, and closes the doubts that the meeting's photos had raised about that person."""
    punch = replace(punch, camera=PHOTO_CAMERA, meeting=meeting, liveness="photo", uuid=_new_uuid(face))
    punches.append(site.store, [punch], site.now())
    for doubt in sightings.at_meeting(site.store, meeting, "open"):
        if doubt.candidate == punch.person and doubt.camera == PHOTO_CAMERA:
            sightings.close(site.store, doubt.uuid, "dismissed")


def _withdraw(site: Site, meeting: Meeting, face: Face, keep: Person | None) -> bool:
    """Closes a face's sighting, and voids its punch unless that is for ``keep``. True if a punch was kept."""
    kept, is_kept = keep.uuid if keep else None, False
    for doubt in sightings.at_meeting(site.store, meeting.uuid, "open"):
        if _key_of(doubt.uuid) == face.key:
            is_right = doubt.candidate == kept
            site.require(Right.MARK, person=doubt.candidate, course=meeting.course)
            sightings.close(site.store, doubt.uuid, "accepted" if is_right else "dismissed")
            action = mark("sighting accepted") if is_right else mark("sighting dismissed")
            site.audit(action, person=doubt.candidate, on=doubt.at.isoformat())
    for old in punches.at_meeting(site.store, meeting.uuid):
        if _key_of(old.uuid) == face.key:
            is_kept |= old.person == kept
            if old.person != kept:
                site.require(Right.MARK, person=old.person, course=meeting.course)
                void = punches.voiding(old, site.actor, tr("Named wrongly in a photo"))
                punches.append(site.store, [void], site.now())
                site.audit("void punch", punch=void.uuid, person=old.person)
    return is_kept


def _queue_unsure(site: Site, meeting: str, faces: Sequence[Face]) -> None:
    """Puts each unsure face on the review list, unless its candidate has been seen or is on it already.

    Nor is a face asked about again after a mark by hand has settled it.
    """
    known = {one.person for one in punches.at_meeting(site.store, meeting)}
    known |= {one.candidate for one in sightings.at_meeting(site.store, meeting, "open")}
    by_hand = {one.person for one in MARKS.find(site.store, meeting=meeting)}
    dismissed = sightings.at_meeting(site.store, meeting, "dismissed")
    settled = {_key_of(one.uuid) for one in dismissed if one.candidate in by_hand}
    for face in faces:
        person = face.person and people.by_uuid(site.store, face.person.uuid)
        if face.state == "unsure" and person and person.uuid not in known and face.key not in settled:
            known.add(person.uuid)
            seen = Post(PHOTO_CAMERA, meeting=meeting).sighting(
                site.now(), person.uuid, face.engine, face.score
            )
            sightings.add(site.store, replace(seen, uuid=_new_uuid(face)))
