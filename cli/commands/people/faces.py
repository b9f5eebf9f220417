"""Enrolling faces, and looking for them in photos."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.base import json_option, open_site, people, progress_bar, root, say, show
from cli.failures import REMEDIES
from cli.options import person_with
from resources.language import tr
from resources.problems import Problem, Remedy

if TYPE_CHECKING:
    from attendance.faces.bulk.enrol_folder import Outcome
    from attendance.faces.gallery import Gallery
    from attendance.site import Site

_MOST_NAMED = 50


def open_gallery(site: "Site", *, wait: bool = True) -> "Gallery":
    """Opens the gallery, and warns if the engine is the basic one. With ``wait``, brings it up to date first."""
    from attendance.faces import models
    from attendance.faces.gallery import Gallery

    if not models.are_installed(site):
        say(f"{models.BASIC_NOTICE} {REMEDIES[Remedy.INSTALL_MODELS]}")
    gallery = Gallery(site)
    if wait:
        with progress_bar(tr("Preparing the enrolled faces")) as progress:
            gallery.update(progress)
    return gallery


@root.group()
def models() -> None:
    """The model files of the neural engine and the photo check."""


@models.command()
@click.option(
    "--from", "source", type=click.Path(path_type=Path), metavar="FOLDER", help="A folder that holds them."
)
def install(source: Path | None) -> None:
    """Download and check the models (15 MB), and upgrade everyone enrolled."""
    from attendance.faces import models, samples

    site = open_site()
    with progress_bar(tr("Installing the models")) as progress:
        left_out = models.install(site, source, progress)
    if samples.sample_counts(site):
        open_gallery(site)
    say(tr("The models are installed, and Rollbook now uses the neural engine."))
    if left_out:
        say(str(left_out))


@root.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--consent", required=True, metavar="TEXT", help="Where these people's consent is on record.")
@click.option(
    "--fresh-consent",
    "returning",
    metavar="ID",
    help="Enrol only this person, who withdrew and has agreed again.",
)
@click.option("--dry-run", is_flag=True, help="Only list whose photo each file would be.")
@json_option
def enroll(path: Path, consent: str, returning: str | None, dry_run: bool, as_json: bool) -> None:
    """Enrol from a folder or ZIP of photos named by ID or name, or with a folder for each person."""
    from attendance.faces.bulk.enrol_folder import enrol_afresh, enrol_folder
    from attendance.faces.enrolment import Consent

    if not consent.strip():
        raise click.BadParameter(tr("say where their consent is on record."), param_hint="--consent")
    site = open_site()
    gallery = open_gallery(site)
    if dry_run:
        show(_planned(site, gallery, path), as_json)
        return
    outcomes = []
    with progress_bar(tr("Enrolling")) as progress:
        given = Consent("on record", consent)
        for outcome in (
            enrol_folder(site, gallery, path, given, progress)
            if returning is None
            else [enrol_afresh(site, gallery, path, person_with(site, returning), given)]
        ):
            for problem in outcome.problems:
                say(problem if isinstance(problem, str) else problem.worded(REMEDIES))
            outcomes.append(outcome)
    rows = [
        {"person_id": one.person.person_id, "new_samples": one.added}
        for one in outcomes
        if one.person and not one.refused
    ]
    if not rows:
        raise Problem(tr("No one was enrolled."))
    show(rows, as_json)
    _sum_up(site, outcomes)


def _planned(site: "Site", gallery: "Gallery", path: Path) -> Iterator[dict[str, object]]:
    from attendance.faces.bulk import plan

    with closing(plan.preview(site, gallery, path)) as found:
        for item in found.items:
            yield {
                "file": item.file.name,
                "person_id": item.person and item.person.person_id,
                "name": item.person and item.person.name,
                "new": item.is_new,
                "note": plan.WITHDRAWN
                if item.withdrawn
                else plan.ENROLLED
                if item.is_enrolled
                else item.note,
            }


def _sum_up(site: "Site", outcomes: Sequence["Outcome"]) -> None:
    from attendance.faces.bulk.enrol_folder import note_on_newcomers, summary, without_a_face

    say(summary(outcomes))
    if note := note_on_newcomers(site, outcomes):
        say(note)
    if lacking := without_a_face(site):
        named = ", ".join(f"{person.name} ({person.person_id})" for person in lacking[:_MOST_NAMED])
        said = tr("Still without a face: {people}.")
        if len(lacking) > _MOST_NAMED:
            said = tr("Still without a face: {people} and {more:,} more. See `rollbook people list`.")
        say(said.format(people=named, more=len(lacking) - _MOST_NAMED))


@root.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@json_option
def identify(paths: tuple[Path, ...], as_json: bool) -> None:
    """Say who is in each photo, or folder of photos. Records nothing."""
    from attendance.faces.identify import identify_files

    site = open_site()

    def rows() -> Iterator[dict[str, object]]:
        read = 0
        for path, faces in identify_files(site, open_gallery(site), paths):
            if isinstance(faces, Exception):
                say(str(faces))
                continue
            read += 1
            if not faces:
                say(tr("No face was found in {path}.").format(path=path))
            for face in faces:
                box = face.box
                yield {
                    "file": str(path),
                    "box": [round(value) for value in (box.x, box.y, box.width, box.height)],
                    "result": face.result,
                    "person_id": face.person and face.person.person_id,
                    **({"score": round(face.score, 4)} if as_json else {}),
                    "hint": face.hint,
                }
        if not read:
            raise Problem(tr("There was no photo that could be read."))

    show(rows(), as_json, codes=("result", "hint"))


@people.command("list")
@click.option("--stale", is_flag=True, help="Only those whose faces have changed, who need fresh samples.")
@json_option
def list_people(stale: bool, as_json: bool) -> None:
    """Everyone, with how many face samples each has."""
    from attendance.faces import samples
    from attendance.people import roster

    site = open_site()
    counts = samples.sample_counts(site)
    rows = (
        {
            "person_id": person.person_id,
            "name": person.name,
            "department": person.department,
            "face_samples": counts.get(person.uuid, 0),
            "archived": person.archived_at is not None,
            "payroll_number": person.payroll_number,
        }
        for person in (samples.needing_fresh_samples(site) if stale else roster.everyone(site))
    )
    empty = tr("No one needs fresh samples.") if stale else tr("There is no one yet: enrol or import people.")
    show(rows, as_json, empty)


@people.command()
@click.argument("ids", nargs=2, metavar="ID ID")
@click.option("--undo", is_flag=True, help="They are not twins after all.")
def twins(ids: tuple[str, str], undo: bool) -> None:
    """Mark two people as twins. Both can then be enrolled, and always give a PIN."""
    from attendance.faces import samples

    site = open_site()
    one, other = (person_with(site, person_id) for person_id in ids)
    samples.mark_twins(site, one, other, alike=not undo)
