"""Adding, changing, archiving and importing people."""

from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import click

from cli import importing, options
from cli.base import open_site, people, say
from cli.options import DATE, from_option, given, preview_option, tell

_id_argument = click.argument("person_id", metavar="ID")


def _details(command: options.F) -> options.F:
    day = options.Parsed(
        "date", lambda text: "" if text in ("", "none") else date.fromisoformat(text), "2026-03-31"
    )
    return options.together(
        click.option("--department", help="Their department."),
        click.option("--email", help="Their email address."),
        click.option("--from", "employed_from", type=day, help="Their first day of employment, or none."),
        click.option("--to", "employed_to", type=day, help="Their last day of employment, or none."),
    )(command)


def _fields(typed: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value or None if name.startswith("employed") else value
        for name, value in given(**typed).items()
    }


@people.command()
@_id_argument
@click.argument("name")
@_details
def add(**typed: Any) -> None:
    """Add a person."""
    from attendance.people import roster as people

    person = people.save(open_site(), people.Person(**_fields(typed)))
    say(f"Added {person.name}.")


@people.command()
@click.argument("known_id", metavar="ID")
@click.option("--id", "person_id", help="A new ID.")
@click.option("--name", help="A new name.")
@_details
@preview_option
def edit(known_id: str, preview: bool, **typed: Any) -> None:
    """Change a person's details or employment dates."""
    from attendance.people import roster as people

    site = open_site()
    person = replace(people.require(site, known_id), **_fields(typed))
    tell(people.edit(site, person, preview=preview), f"Changed {person.name}.", preview)


@people.command()
@_id_argument
@click.option("--last-day", type=DATE, help="Their last day of employment. Today unless given.")
@preview_option
def archive(person_id: str, last_day: date | None, preview: bool) -> None:
    """Archive someone who has left. Their hours are kept."""
    from attendance.people import roster as people

    site = open_site()
    person = people.require(site, person_id)
    tell(people.archive(site, person, last_day, preview=preview), f"Archived {person.name}.", preview)


@people.command()
@_id_argument
@from_option("Their first day back. Today unless given.")
def restore(person_id: str, first: date | None) -> None:
    """Bring back someone who was archived."""
    from attendance.people import roster as people

    site = open_site()
    person = people.require(site, person_id)
    tell(people.restore(site, person, first), f"Restored {person.name}.")


@people.command("import")
@importing.import_options
@click.option("--class", "course", metavar="NAME", help="Also make them members of this class.")
@from_option("When they join the class. Today unless given.")
def import_roster(
    file: Path, preview: bool, match_zeros: bool, course: str | None, first: date | None, **typed: Any
) -> None:
    """Add or update people from a CSV, TSV, xlsx, xls or ods roster.

    Canvas, Moodle and OneRoster files are read as they come. The fields are person_id, name (or first_name and
    last_name), department, email, employed_from and employed_to.
    """
    from attendance.imports import roster

    site = open_site()
    joining = options.class_named(site, course) if course else None
    found = importing.read(partial(roster.read, file), **typed)
    importing.describe(found.layout, roster.FIELDS, preview)
    importing.notes([f"Skipped {row}." for row in found.skipped])
    match = importing.accepted(roster.preview(site, found).proposals, match_zeros, preview)
    result = (
        roster.preview(site, found, match) if preview else roster.apply(site, found, match, joining, first)
    )
    importing.notes([f"{id_} is taken to be {p.person_id}, {p.name}." for id_, p in result.matched.items()])
    counts = (
        f"{len(result.added):,} added, {len(result.changed):,} changed, {len(result.unchanged):,} unchanged"
    )
    if preview:
        options.print_table(result.table())
    say(f"Nothing was changed. It would be: {counts}." if preview else f"{counts}.")
