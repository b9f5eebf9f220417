"""Adding, changing, archiving and importing people."""

from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli import importing, options
from cli.base import open_site, people, say
from cli.options import DATE, from_option, given, preview_option, tell
from resources.language import LANGUAGES, tr

if TYPE_CHECKING:
    from attendance.people.roster import Person
    from attendance.site import Site

_id_argument = click.argument("person_id", metavar="ID")
_DATE_OR_NONE = options.Parsed(
    "date", lambda text: "" if text in ("", "none") else date.fromisoformat(text), "2026-03-31"
)
_details = options.together(
    click.option("--department", help="Their department."),
    click.option("--email", help="Their email address."),
    click.option("--payroll-number", help="What the payroll service calls them, if not their ID."),
    click.option(
        "--from", "employed_from", type=_DATE_OR_NONE, help="Their first day of employment, or none."
    ),
    click.option("--to", "employed_to", type=_DATE_OR_NONE, help="Their last day of employment, or none."),
    click.option(
        "--language",
        type=click.Choice([*LANGUAGES, "none"], case_sensitive=False),
        help="Their language at the kiosk and in the consent notice, or none for the site's.",
    ),
    click.option(
        "--cannot-turn/--can-turn",
        default=None,
        help="Whether they cannot turn their head, and so give their face and their PIN.",
    ),
)


def _fields(typed: dict[str, Any]) -> dict[str, Any]:
    """Returns the details that were typed, with None for an employment date that is to be cleared."""
    if typed["language"] == "none":
        typed["language"] = ""
    return {
        name: value or None if name.startswith("employed") else value
        for name, value in given(**typed).items()
    }


def _warn_without_pin(site: "Site", person: "Person") -> None:
    from attendance.access import pins

    if person.cannot_turn and person.uuid not in pins.holders(site):
        say(
            tr("{name} cannot turn their head, so they need a PIN. They have none yet.").format(
                name=person.name
            )
        )


@people.command()
@_id_argument
@click.argument("name")
@_details
def add(**typed: Any) -> None:
    """Add a person."""
    from attendance.people import roster

    site = open_site()
    person = roster.save(site, roster.Person(**_fields(typed)))
    say(tr("Added {name}.").format(name=person.name))
    _warn_without_pin(site, person)


@people.command()
@click.argument("known_id", metavar="ID")
@click.option("--id", "person_id", help="A new ID.")
@click.option("--name", help="A new name.")
@_details
@preview_option
def edit(known_id: str, preview: bool, **typed: Any) -> None:
    """Change a person's details or employment dates. A first day after they left brings them back."""
    from attendance.people import roster

    site = open_site()
    person = replace(roster.require(site, known_id), **_fields(typed))
    tell(roster.edit(site, person, preview=preview), tr("Changed {name}.").format(name=person.name), preview)
    _warn_without_pin(site, person)


@people.command()
@_id_argument
@click.option("--last-day", type=DATE, help="Their last day of employment. Today unless given.")
@preview_option
def archive(person_id: str, last_day: date | None, preview: bool) -> None:
    """Archive someone who has left. Their hours are kept."""
    from attendance.people import roster

    site = open_site()
    person = roster.require(site, person_id)
    effect = roster.archive(site, person, last_day, preview=preview)
    tell(effect, tr("Archived {name}.").format(name=person.name), preview)


@people.command()
@_id_argument
@from_option("Their first day back. Today unless given.")
@preview_option
def restore(person_id: str, first: date | None, preview: bool) -> None:
    """Bring back someone who was archived."""
    from attendance.people import roster

    site = open_site()
    person = roster.require(site, person_id)
    effect = roster.restore(site, person, first, preview=preview)
    tell(effect, tr("Restored {name}.").format(name=person.name), preview)


@people.command("import")
@importing.import_options
@click.option("--class", "course", metavar="NAME", help="Also make them members of this class.")
@from_option("When the file's shifts start, and when they join the class. Today unless given.")
def import_roster(
    file: Path,
    preview: bool,
    match_zeros: bool,
    skip_bad: bool,
    course: str | None,
    first: date | None,
    **typed: Any,
) -> None:
    """Add or update people from a CSV, TSV, xlsx, xls or ods roster.

    Canvas, Moodle and OneRoster files are read as they come. The fields are person_id, name (or first_name and
    last_name), department, email, employed_from, employed_to, payroll_number, shift (or rotation and crew) and
    supervisor.
    """
    from attendance.imports import roster

    site = open_site()
    joining = options.class_named(site, course) if course else None
    found = importing.read(partial(roster.read, file), **typed)
    importing.describe(found.layout, roster.FIELDS, preview)
    importing.notes([tr("Skipped {row}.").format(row=row) for row in found.left_out])
    with importing.listing_bad_rows():
        result = roster.preview(site, found, since=first, skip_bad=skip_bad)
        match = importing.accepted(result.proposals, match_zeros, preview)
        result = roster.preview(site, found, match, since=first, skip_bad=skip_bad)
    importing.skipped(result.skipped)
    effect = roster.effect(site, result)
    if not preview:
        result = roster.apply(site, found, match, joining, first, shown=result)
    importing.notes(result.notes)
    taken = tr("{id} is taken to be {known}, {name}.")
    importing.notes(
        [taken.format(id=id_, known=p.person_id, name=p.name) for id_, p in result.matched.items()]
    )
    counts = tr("{added:,} added, {changed:,} changed, {unchanged:,} unchanged.").format(
        added=len(result.added), changed=len(result.changed), unchanged=len(result.unchanged)
    )
    if preview:
        options.print_table(result.table())
    say(tr("Nothing was changed. It would be: {counts}").format(counts=counts) if preview else counts)
    if not first and any(job.shift for job in result.jobs.values()):
        say(tr("Shifts start today. For earlier days, import with --from."))
    if effect.changed or effect.unlisted_before:
        tell(replace(effect, notes=()), tr("Employment dates or shifts changed."), preview)
