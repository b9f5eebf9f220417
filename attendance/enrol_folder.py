"""Enrolling many people from ``FOLDER/<person ID>/<photos>``."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from attendance import enrolment, parallel, people
from attendance.enrolment import AlreadyEnrolled, Consent, Photo, Prepared
from attendance.errors import AttendanceError
from attendance.gallery import Gallery
from attendance.people import Person
from attendance.progress import Progress, silent
from attendance.site import Site
from recognition.photos import files_in, is_stray, name_order


@dataclass(frozen=True)
class Outcome:
    person_id: str
    added: int
    """New samples."""
    refused: bool
    problems: list[str]


def enrol_folder(
    site: Site, gallery: Gallery, folder: Path, consent: Consent, progress: Progress = silent
) -> Iterator[Outcome]:
    """Each person is saved whole before they are yielded. Running it again adds only what is new."""
    entries = sorted((path for path in folder.iterdir() if not is_stray(path)), key=name_order)
    folders = [path for path in entries if path.is_dir()]
    if not folders:
        raise AttendanceError(
            f"{folder} should hold one folder of photos for each person, named by their ID."
        )
    for path in entries:
        if not path.is_dir():
            yield Outcome("", 0, False, [f"{path} was skipped: it is not in a person's folder."])
    engine = gallery.update().engine

    def read(path: Path) -> tuple[Person, list[Photo], Prepared]:
        person = people.find(site, path.name) or Person(path.name, path.name)
        photos = [enrolment.examine_file(engine, file) for file in files_in(path)]
        photos = enrolment.select(gallery, engine, person, photos)
        return person, photos, enrolment.prepare(engine, photos)

    for done, (person, photos, prepared) in enumerate(parallel.in_order(read, folders), 1):
        yield _enrol(site, gallery, person, photos, prepared, consent)
        # Refitting each time the gallery doubles keeps the check for duplicates sharp at little cost.
        if gallery.serving.unfitted * 2 >= len(gallery.serving.matcher.labels):
            gallery.update()
        progress(done, len(folders))
    gallery.update()


def _enrol(
    site: Site, gallery: Gallery, person: Person, photos: list[Photo], prepared: Prepared, consent: Consent
) -> Outcome:
    problems = [photo.problem for photo in photos if photo.problem]
    if not prepared.samples:
        if len(problems) < len(photos):
            return Outcome(person.person_id, 0, False, problems)
        return Outcome(person.person_id, 0, True, [*problems, f"{person.person_id} has no usable photo."])
    try:
        enrolment.enrol(site, gallery, person, prepared, consent)
    except AlreadyEnrolled as error:
        return Outcome(person.person_id, 0, True, [*problems, str(error)])
    return Outcome(person.person_id, len(prepared.samples), False, problems)
