"""Enrolling many people from ``FOLDER/<person ID>/<photos>``."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from attendance import parallel
from attendance.edits import Removed
from attendance.errors import AttendanceError
from attendance.faces import enrolment
from attendance.faces.enrolment import AlreadyEnrolled, Consent, ConsentWithdrawn, Photo, Prepared
from attendance.faces.gallery import Gallery
from attendance.people import roster
from attendance.people.consent import is_withdrawn
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from recognition.engines.engine import Engine
from recognition.sources.photos import files_in, is_stray, name_order
from resources.language import tr
from resources.problems import Problem
from storage import erasures


@dataclass(frozen=True)
class Outcome:
    person_id: str
    added: int
    """New samples."""
    refused: bool
    problems: Sequence[str | Problem]


def enrol_folder(
    site: Site, gallery: Gallery, folder: Path, consent: Consent, progress: Progress = silent
) -> Iterator[Outcome]:
    """Enrols each person's folder, and yields the outcome once it is saved. A second run adds only what is new.

    Anyone who has withdrawn their consent is skipped: see ``enrol_afresh``.
    """
    site.require(Right.PEOPLE)
    entries = sorted((path for path in folder.iterdir() if not is_stray(path)), key=name_order)
    folders = [path for path in entries if path.is_dir()]
    if not folders:
        cause = tr("{folder} should hold one folder of photos for each person, named by their ID.")
        raise AttendanceError(cause.format(folder=folder))
    for path in entries:
        if not path.is_dir():
            yield Outcome(
                "", 0, False, [tr("{path} was skipped: it is not in a person's folder.").format(path=path)]
            )
    engine = gallery.update().engine

    def read(path: Path) -> _PersonFolder:
        person = roster.find(site, path.name) or Person(path.name, path.name)
        # The photos of someone who has withdrawn are not even looked at.
        return _read(gallery, engine, person, [] if is_withdrawn(site, person) else files_in(path))

    known, newcomers = {person.uuid for person in roster.everyone(site)}, []
    for done, one in enumerate(parallel.in_order(read, folders), 1):
        outcome = _enrol(site, gallery, one, consent, fresh=False)
        if outcome.added and one.person.uuid not in known:
            newcomers.append(outcome.person_id)
        yield outcome
        # Refitting each time the gallery doubles keeps the check for duplicates sharp at little cost.
        if gallery.serving.unfitted * 2 >= len(gallery.serving.matcher.labels):
            gallery.update()
        progress(done, len(folders))
    gallery.update()
    if newcomers and any(erasure.extent == "person" for erasure in erasures.known(site.store)):
        note = tr(
            "These were not on the roster, and were added: {ids}. Rollbook keeps no trace of who "
            "was deleted, so if one of them was, delete them again, and their folder of photos too."
        )
        yield Outcome("", 0, False, [note.format(ids=", ".join(newcomers))])


def enrol_afresh(site: Site, gallery: Gallery, folder: Path, person: Person, consent: Consent) -> Outcome:
    """Enrols only this person from the folder, on consent that they have given since withdrawing."""
    site.require(Right.PEOPLE)
    own = next((path for path in folder.iterdir() if roster.tidy(path.name) == person.person_id), None)
    if own is None or not own.is_dir():
        cause = tr("{folder} holds no folder of photos named {id}.")
        raise AttendanceError(cause.format(folder=folder, id=person.person_id))
    read = _read(gallery, gallery.update().engine, person, files_in(own))
    outcome = _enrol(site, gallery, read, consent, fresh=True)
    gallery.update()
    return outcome


@dataclass(frozen=True)
class _PersonFolder:
    """One person's photos, examined and ready to be saved."""

    person: Person
    photos: list[Photo]
    prepared: Prepared


def _read(gallery: Gallery, engine: Engine, person: Person, files: Iterable[Path]) -> _PersonFolder:
    examined = [enrolment.examine_file(engine, file) for file in files]
    photos = enrolment.select(gallery, engine, person, examined)
    return _PersonFolder(person, photos, enrolment.prepare(engine, photos))


def _enrol(site: Site, gallery: Gallery, read: _PersonFolder, consent: Consent, *, fresh: bool) -> Outcome:
    person, prepared = read.person, read.prepared
    problems = [photo.problem for photo in read.photos if photo.problem]
    if not prepared.samples:
        if not fresh and is_withdrawn(site, person):
            return Outcome(person.person_id, 0, True, [ConsentWithdrawn(person)])
        if refused := len(problems) == len(read.photos):
            problems.append(tr("{id} has no usable photo.").format(id=person.person_id))
        return Outcome(person.person_id, 0, refused, problems)
    try:
        enrolment.enrol(site, gallery, person, prepared, consent, fresh=fresh)
    except (AlreadyEnrolled, ConsentWithdrawn, Removed) as error:
        return Outcome(person.person_id, 0, True, [*problems, error])
    return Outcome(person.person_id, len(prepared.samples), False, problems)
