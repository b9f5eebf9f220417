"""Enrolling one person: which faces to keep, the checks on them, and storing them with consent."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from attendance.errors import AttendanceError
from attendance.faces.gallery import Gallery, require_room
from attendance.faces.samples import mark_twins
from attendance.people import roster
from attendance.people.consent import is_withdrawn
from attendance.people.roster import Person
from attendance.site import Right, Site
from recognition import quality
from recognition.engines.engine import Engine, find_faces
from recognition.enrolment.choosing import choose
from recognition.enrolment.samples import Sample as Sample
from recognition.enrolment.samples import is_same_photo
from recognition.faces import Image
from recognition.sources.photos import read_photo
from resources.language import tr
from resources.problems import Problem, Remedy
from storage.tables import people
from storage.tables.biometric import faces, features, twins
from storage.tables.biometric.faces import Consent as Consent

# A sample is matched against for years, so it must be better than a face that is only recognised.
STRICTER = 1.25
_MOST_FACES = 12

_SKIPPED = {
    "closer": tr("{name} was skipped: the face is too small."),
    "centre": tr("{name} was skipped: the face is cut off."),
    "straight": tr("{name} was skipped: the face is turned too far away."),
    "light": tr("{name} was skipped: the face is too dark."),
    "still": tr("{name} was skipped: the face is too blurred."),
    "no face": tr("{name} was skipped: no face was found in it."),
    "misfiled": tr("{name} was skipped: it shows someone else who is enrolled."),
    "other": tr("{name} was skipped: it does not look like this person's other photos."),
    "several": tr("{name} was skipped: it shows several faces, and it is not clear which is this person's."),
    "split": tr(
        "{name} was skipped: this person's photos show different people, and it is not clear which is right."
    ),
}


class AlreadyEnrolled(AttendanceError):
    def __init__(self, person: Person, other: Person) -> None:
        cause = tr("{id} was not enrolled: this face is already enrolled under the ID {other}.")
        remedy = tr("If they are twins, mark them as twins and enrol again.")
        super().__init__(cause.format(id=person.person_id, other=other.person_id), remedy)
        self.other = other


class ConsentWithdrawn(AttendanceError):
    def __init__(self, person: Person) -> None:
        cause = tr("{id} was not enrolled: they withdrew their consent.").format(id=person.person_id)
        super().__init__(cause, Remedy.TAKE_FRESH_CONSENT)


@dataclass(frozen=True, eq=False)
class Photo:
    """The usable faces in one photo, or why it was skipped."""

    name: str
    samples: Sequence[Sample] = ()
    problem: str = ""


def _skipped(name: str, why: str) -> Photo:
    return Photo(name, problem=_SKIPPED[why].format(name=name))


def examine_file(engine: Engine, path: Path) -> Photo:
    return read_and_examine(engine, lambda: read_photo(path), str(path))


def read_and_examine(engine: Engine, read: Callable[[], Image], name: str) -> Photo:
    """Like ``examine``, but a photo that cannot be read comes back as skipped."""
    try:
        return examine(engine, read(), name)
    except Problem as error:
        return Photo(name, problem=tr("{problem} It was skipped.").format(problem=error))


def examine(engine: Engine, image: Image, name: str) -> Photo:
    found = find_faces(engine.detector, image)[:_MOST_FACES]
    hints = [quality.hint(image, face, engine.detector.smallest * STRICTER) for face in found]
    # If the main face is poor, a clear bystander behind it must not take its place.
    if hints and hints[0]:
        return _skipped(name, hints[0])
    good = [face for face, hint in zip(found, hints, strict=True) if not hint]
    samples = [sample for face in good if (sample := Sample.take(engine, image, face.box))]
    return Photo(name, samples) if samples else _skipped(name, "no face")


def select(gallery: Gallery, engine: Engine, person: Person, photos: Sequence[Photo]) -> list[Photo]:
    """Narrows each photo to the one face that is this person's, or gives it a problem.

    A photo that is enrolled already comes back with neither.
    """
    known = gallery.samples_of(engine, person.uuid)[:, 0].astype(np.float32)
    crops = gallery.crops_of(person.uuid)
    usable = [photo.samples for photo in photos if photo.samples]
    choices = iter(choose(usable, known, engine.rule.same_person))
    selected = []
    for photo in photos:
        if photo.samples:
            choice = next(choices)
            if isinstance(choice, str):
                photo = _skipped(photo.name, choice)
            elif is_among(photo.samples[choice], crops):
                photo = Photo(photo.name)
            else:
                photo = Photo(photo.name, [photo.samples[choice]])
        selected.append(photo)
    return _without_misfiled(gallery, engine, person, selected)


def is_among(sample: Sample, crops: Sequence[bytes]) -> bool:
    """Whether one of these stored crops was cut from the same photo as the sample."""
    return any(is_same_photo(sample.jpeg, crop) for crop in crops)


def _without_misfiled(gallery: Gallery, engine: Engine, person: Person, photos: list[Photo]) -> list[Photo]:
    """Skips the odd photo of someone else who is enrolled. Plain features cannot always tell, but the matcher can."""
    serving = gallery.serving
    if serving.engine is not engine:
        return photos
    verdicts = {photo: serving.matcher.match(sample.features) for photo in photos for sample in photo.samples}
    matches = {photo: verdict.label for photo, verdict in verdicts.items() if verdict.result == "match"}
    others = [photo for photo, label in matches.items() if label != person.uuid]
    # If most are one other person's, that is a duplicate or a twin, which ``enrol`` deals with.
    if 2 * max(Counter(matches[photo] for photo in others).values(), default=0) >= len(verdicts):
        return photos
    return [_skipped(photo.name, "misfiled") if photo in others else photo for photo in photos]


@dataclass(frozen=True, eq=False)
class Prepared:
    """Samples with the features of their copies, ready to be stored."""

    engine: Engine
    samples: Sequence[Sample]
    with_copies: Sequence[bytes]


def prepare(engine: Engine, photos: Sequence[Photo]) -> Prepared:
    """Does the slow work on the photos that ``select`` returned. It needs no database."""
    samples = [sample for photo in photos for sample in photo.samples]
    return Prepared(engine, samples, [sample.with_copies(engine) for sample in samples])


def enrol(
    site: Site,
    gallery: Gallery,
    person: Person,
    prepared: Prepared,
    consent: Consent,
    twin: Person | None = None,
    *,
    fresh: bool | None = None,
) -> Person:
    """Saves the person, their consent and their samples, or nothing.

    ``twin`` is someone already enrolled who, an administrator confirms, is a different person.
    Someone who withdrew is enrolled only if the consent is ``fresh``: given by or for this one person, just now.
    Unless told, that holds for all but consent that is "on record".
    """
    site.require(Right.PEOPLE)
    if not prepared.samples:
        raise AttendanceError(
            tr("{id} was not enrolled: there is no usable photo.").format(id=person.person_id)
        )
    if not consent.text.strip() or (consent.given_by == "guardian" and not consent.guardian.strip()):
        raise AttendanceError(tr("A face cannot be kept without consent: say who gave it, and to what."))
    serving = gallery.serving
    if serving.engine.name != prepared.engine.name:
        # The models were installed while the photos were being taken.
        again = [Sample.read(serving.engine, sample.jpeg) for sample in prepared.samples]
        prepared = prepare(serving.engine, [Photo("", [sample for sample in again if sample])])
        return enrol(site, gallery, person, prepared, consent, twin, fresh=fresh)
    store, vault, now = site.store, site.vault, site.now()
    require_room(site, serving.engine, person.uuid)
    allowed = {person.uuid, *twins.of(store, person.uuid), twin.uuid if twin else ""}
    for label in serving.matcher.duplicates(np.array([sample.features for sample in prepared.samples])):
        if label not in allowed and (other := people.by_uuid(store, label)):
            raise AlreadyEnrolled(person, other)
    with store.write():
        person = roster.save(site, person)
        is_fresh = consent.given_by != "on record" if fresh is None else fresh
        if not is_fresh and is_withdrawn(site, person):
            raise ConsentWithdrawn(person)
        agreed = faces.add_consent(store, person.uuid, consent, now)
        for sample, data in zip(prepared.samples, prepared.with_copies, strict=True):
            uuid = faces.add_sample(store, vault, person.uuid, agreed, sample.jpeg, now)
            features.add(store, vault, uuid, person.uuid, prepared.engine.name, data)
        site.audit("enrol face", person=person.uuid, samples=len(prepared.samples))
        if twin:
            mark_twins(site, person, twin)
    gallery.take_in(person.uuid)
    return person
