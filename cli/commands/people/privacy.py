"""Consent, erasure, a person's own data and the audit log."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.base import json_option, open_site, people, progress_bar, root, say, show
from cli.options import from_option, output_option, to_option
from cli.reporting import print_or_save
from resources.language import LANGUAGES, tr

if TYPE_CHECKING:
    from attendance.people.roster import Person
    from attendance.site import Site

_id_argument = click.argument("person_id", metavar="ID")
_FILE = click.Path(dir_okay=False, path_type=Path)
_yes_option = click.option("--yes", is_flag=True, help=tr("Do not ask first."))


def _confirm(question: str, yes: bool) -> None:
    if not yes:
        click.confirm(question + " " + tr("This cannot be undone. Go on?"), abort=True, err=True)


def _ask_about(person_id: str, warning: str, yes: bool) -> tuple["Site", "Person"]:
    from attendance.people import roster
    from attendance.privacy import erasure

    site = open_site()
    person = roster.require(site, person_id)
    say(erasure.PORTABLE_WARNING)
    for path in erasure.damaged_files(site):
        say(erasure.DAMAGED_WARNING.format(path=path))
    _confirm(warning.format(name=person.name), yes)
    return site, person


def _say_done(site: "Site", done: str, notes: list[str]) -> None:
    from attendance.stations import status

    say("\n".join(filter(None, [done, *notes, status.unconfirmed_erasures(site)])))


@people.command("erase-face")
@_id_argument
@_yes_option
def erase_face(person_id: str, yes: bool) -> None:
    """Withdraw someone's consent and destroy their face data. Their hours and PIN stay."""
    from attendance.privacy import erasure

    site, person = _ask_about(person_id, tr("The face data of {name} will be destroyed."), yes)
    with progress_bar(tr("Erasing")) as progress:
        notes = erasure.erase_face(site, person, progress)
    done = tr("The face data of {name} is destroyed. Their hours are kept.").format(name=person.name)
    _say_done(site, done, notes)


@people.command()
@_id_argument
@_yes_option
def delete(person_id: str, yes: bool) -> None:
    """Destroy all that is held on someone, their hours too. For a leaver, archive them instead."""
    from attendance.privacy import erasure

    warning = tr("All on {name} will be destroyed, with their hours, even in closed pay periods.")
    site, person = _ask_about(person_id, warning, yes)
    with progress_bar(tr("Deleting")) as progress:
        notes = erasure.delete_person(site, person, progress)
    _say_done(site, tr("{name} is deleted.").format(name=person.name), notes)


@people.command()
@_id_argument
@click.option("-o", "--output", required=True, type=_FILE, help=tr("The .zip file to write."))
def export(person_id: str, output: Path) -> None:
    """Save all that is held on someone, faces included, as a ZIP file to hand to them."""
    from attendance.people import roster
    from attendance.privacy import data_export

    if output.suffix.lower() != ".zip":
        raise click.BadParameter(tr("end its name in .zip."), param_hint="--output")
    site = open_site()
    for warning in data_export.export(site, roster.require(site, person_id), output):
        say(warning)
    say(tr("Wrote {path}. It is not encrypted, so delete it once it is handed over.").format(path=output))


@people.command("consent")
@_id_argument
@json_option
def show_consent(person_id: str, as_json: bool) -> None:
    """Who consented to keeping someone's face, when, and to which text."""
    from attendance.clock import Clock
    from attendance.people import consent, roster

    site = open_site()
    person, local = roster.require(site, person_id), Clock(site).local
    rows = (
        {
            "time": local(given.at).isoformat(),
            "given_by": given.given_by,
            "guardian": given.guardian,
            "withdrawn": given.withdrawn_at and local(given.withdrawn_at).isoformat(),
            "expired": given.expired_at and local(given.expired_at).isoformat(),
            "text": given.text if as_json else " ".join(given.text.split())[:60],
        }
        for given in consent.history(site, person)
    )
    show(rows, as_json, tr("No consent is recorded."))


@root.command("discard-faces")
@_yes_option
def discard_faces(yes: bool) -> None:
    """Give up face data that cannot be read: all of it if the key is lost. Hours and PINs stay."""
    from attendance.privacy import erasure

    site = open_site()
    _confirm(
        tr("If the key cannot be reached, everyone's face will be discarded; otherwise only damaged ones."),
        yes,
    )
    say(tr("People who must now enrol again: {count}.").format(count=erasure.discard_unreadable_faces(site)))


@root.group()
def notice() -> None:
    """The notice that people agree to before their face is kept."""


@notice.command("show")
@click.option("--template", is_flag=True, help=tr("Leave {organisation} and {retention} in, for editing."))
@click.option(
    "--language",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    help="In this language. The site's unless given.",
)
def show_notice(template: bool, language: str | None) -> None:
    """Print the notice."""
    from attendance.people import consent

    if template and language:
        raise click.UsageError(
            tr("A notice is edited in the site's language, so --template takes no --language.")
        )
    site = open_site()
    shown = consent.notice_in(site, language or "")
    if language and shown.is_own:
        say(tr("Your organisation's own notice is shown as it was written, in every language."))
    click.echo(consent.template(site) if template else shown.text)


@notice.command("set")
@click.argument("file", type=_FILE)
def set_notice(file: Path) -> None:
    """Use the text in FILE. {organisation} and {retention} in it are filled in from the settings."""
    from attendance.people import consent

    consent.set_notice(open_site(), consent.read_notice(file))
    say(tr("The notice is set. Consent already given keeps the text that it was given to."))


@notice.command("reset")
def reset_notice() -> None:
    """Go back to Rollbook's own notice."""
    from attendance.people import consent

    consent.set_notice(open_site(), "")
    say(tr("The notice is Rollbook's own again."))


@root.command()
@from_option(tr("The first date. From the beginning unless given."))
@to_option(tr("The last date. To the end unless given."))
@click.option("--person", "person_id", metavar="ID", help=tr("Only what was done about this person."))
@output_option
@json_option
def audit(
    first: date | None, last: date | None, person_id: str | None, output: Path | None, as_json: bool
) -> None:
    """Every administrative act: when, by whom and about whom."""
    from attendance.people import roster
    from attendance.reports import audit_log

    site = open_site()
    person = roster.require(site, person_id) if person_id else None
    print_or_save(audit_log.table(site, first, last, person), output, as_json)
