"""Enrols the people whose photos are in a folder or a ZIP."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from attendance import parallel
from attendance.edits import Removed
from attendance.errors import AttendanceError
from attendance.faces import enrolment, samples
from attendance.faces.bulk import plan
from attendance.faces.bulk.plan import Item
from attendance.faces.enrolment import AlreadyEnrolled, Consent, ConsentWithdrawn, Photo, Prepared
from attendance.faces.gallery import Gallery
from attendance.people import roster
from attendance.people.consent import is_withdrawn
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from recognition.engines.engine import Engine
from resources.language import tr
from resources.problems import Problem
from storage import erasures, integrity
from storage.tables import settings


@dataclass(frozen=True)
class Outcome:
    """What became of one person's photos, or of one file that was given to no one."""

    person: Person | None
    added: int
    """New samples."""
    refused: bool
    problems: Sequence[str | Problem]
    is_new: bool = False
    """The person was added to the roster."""


def enrol_folder(
    site: Site, gallery: Gallery, path: Path, consent: Consent, progress: Progress = silent
) -> Iterator[Outcome]:
    """Like ``enrol_items``, for all that is in a folder or ZIP."""
    site.require(Right.PEOPLE)
    with closing(plan.read(site, gallery, path, progress)) as found:
        yield from enrol_items(site, gallery, found.items, consent, progress)


def enrol_items(
    site: Site, gallery: Gallery, items: Sequence[Item], consent: Consent, progress: Progress = silent
) -> Iterator[Outcome]:
    """Enrols each person's photos, and yields the outcome once it is saved. A second run adds only what is new.

    Anyone who has withdrawn their consent is skipped: see ``enrol_afresh``.
    """
    site.require(Right.PEOPLE)
    by_person: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        if item.person and not item.left_out:
            by_person[item.person.uuid].append(item)
        else:
            why = tr("You left it out.") if item.left_out else item.note
            yield Outcome(
                None, 0, True, [tr("{name} was skipped. {why}").format(name=item.file.name, why=why)]
            )
    engine = gallery.update().engine
    if not integrity.has_people(site.store):
        settings.put(site.store, plan.MAKING_ROSTER, True)

    def read(own: list[Item]) -> _Examined:
        person = own[0].person
        assert person
        # The photos of someone who has withdrawn are not even looked at.
        return _examine(gallery, engine, person, [] if is_withdrawn(site, person) else own)

    for done, one in enumerate(parallel.in_order(read, by_person.values()), 1):
        yield _enrol(site, gallery, one, consent, fresh=False)
        # Refitting each time the gallery doubles keeps the check for duplicates sharp at little cost.
        if gallery.serving.unfitted * 2 >= len(gallery.serving.matcher.labels):
            gallery.update()
        progress(done, len(by_person))
    if settings.get(site.store, plan.MAKING_ROSTER):
        settings.put(site.store, plan.MAKING_ROSTER, False)
    gallery.update()


def enrol_afresh(site: Site, gallery: Gallery, path: Path, person: Person, consent: Consent) -> Outcome:
    """Enrols only this person from a folder or ZIP, on consent that they have given since withdrawing."""
    site.require(Right.PEOPLE)
    with closing(plan.read(site, gallery, path)) as found:
        own = [item for item in found.items if item.person and item.person.uuid == person.uuid]
        if not own:
            raise AttendanceError(tr("{path} holds no photo of {id}.").format(path=path, id=person.person_id))
        examined = _examine(gallery, gallery.update().engine, person, own)
    outcome = _enrol(site, gallery, examined, consent, fresh=True)
    gallery.update()
    return outcome


def summary(outcomes: Sequence[Outcome]) -> str:
    people = [one for one in outcomes if one.person]
    return tr(
        "Enrolled: {enrolled:,}. Enrolled already: {same:,}. Not enrolled: {refused:,}. Files skipped: {files:,}."
    ).format(
        enrolled=sum(one.added > 0 for one in people),
        same=sum(not one.added and not one.refused for one in people),
        refused=sum(one.refused for one in people),
        files=len(outcomes) - len(people),
    )


def without_a_face(site: Site) -> list[Person]:
    """Lists the people on the roster who have no face enrolled, leaving out those who are archived."""
    site.require(Right.PEOPLE)
    enrolled = samples.sample_counts(site)
    return [one for one in roster.everyone(site) if one.uuid not in enrolled and not one.archived_at]


def note_on_newcomers(site: Site, outcomes: Sequence[Outcome]) -> str:
    """Says who was added to the roster, and warns if one of them could be someone who was deleted."""
    site.require(Right.PEOPLE)
    ids = ", ".join(one.person.person_id for one in outcomes if one.person and one.is_new)
    note = tr("These were not on the roster, and were added: {ids}.").format(ids=ids)
    return f"{note} {deletion_warning(site)}".strip() if ids else ""


def deletion_warning(site: Site) -> str:
    """Returns a warning for when people are added from photos, if anyone has ever been deleted."""
    site.require(Right.PEOPLE)
    warning = tr(
        "Rollbook keeps no trace of who was deleted, so if one of them was, delete them again, and their photos too."
    )
    return warning if any(erasure.extent == "person" for erasure in erasures.known(site.store)) else ""


@dataclass(frozen=True)
class _Examined:
    """One person's photos, ready to be saved."""

    person: Person
    items: Sequence[Item]
    photos: list[Photo]
    prepared: Prepared


def _examine(gallery: Gallery, engine: Engine, person: Person, items: Sequence[Item]) -> _Examined:
    photos = enrolment.select(gallery, engine, person, [item.file.examine(engine) for item in items])
    return _Examined(person, items, photos, enrolment.prepare(engine, photos))


def _enrol(site: Site, gallery: Gallery, read: _Examined, consent: Consent, *, fresh: bool) -> Outcome:
    person, prepared = read.person, read.prepared
    skipped = [photo.problem for photo in read.photos if photo.problem]
    problems = [*(f"{item.file.name}: {item.note}" for item in read.items if item.note), *skipped]
    if not prepared.samples:
        if not fresh and is_withdrawn(site, person):
            return Outcome(person, 0, True, [ConsentWithdrawn(person)])
        if refused := len(skipped) == len(read.photos):
            problems.append(tr("{id} has no usable photo.").format(id=person.person_id))
        return Outcome(person, 0, refused, problems)
    is_new = read.items[0].is_new
    if is_new and roster.find(site, person.person_id):
        taken = tr("{id} was not enrolled: someone with that ID was added in the meantime.")
        return Outcome(person, 0, True, [*problems, taken.format(id=person.person_id)])
    try:
        enrolment.enrol(site, gallery, person, prepared, consent, fresh=fresh)
    except (AlreadyEnrolled, ConsentWithdrawn, Removed) as error:
        return Outcome(person, 0, True, [*problems, error])
    return Outcome(person, len(prepared.samples), False, problems, is_new)
