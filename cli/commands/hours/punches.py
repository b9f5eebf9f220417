"""Importing and correcting punches."""

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli import importing, options
from cli.base import open_site, progress_bar, root, say
from cli.options import MOMENT, counted

if TYPE_CHECKING:
    from attendance.site import Site
    from attendance.timekeeping.corrections import Direction, Punch


@root.group()
def punches() -> None:
    """Import, add, void and replace punches. "report punches" lists them."""


@punches.command("import")
@importing.import_options
def import_punches(file: Path, preview: bool, match_zeros: bool, **typed: Any) -> None:
    """Import punches from a table, or from a ZKTeco attlog.dat. Importing twice adds nothing.

    The fields are person_id and time, and optionally date, direction and device.
    """
    from attendance.imports import punches

    site = open_site()
    found = importing.read(partial(punches.read, site, file), **typed)
    importing.describe(found.layout, punches.FIELDS, preview)
    importing.notes(found.flagged)
    match = importing.accepted(punches.proposals(site, found), match_zeros, preview)
    with progress_bar("Importing") as progress:
        result = (punches.preview if preview else punches.apply)(site, found, match, progress)
    counts = f"{counted(result.added, 'punch', 'punches')} added, {result.known:,} already there"
    if preview:
        options.print_table(result.table())
    say(f"Nothing was changed. It would be: {counts}." if preview else f"{counts}.")
    unknown = ", ".join([group.person_id for group in result.groups if group.new and not group.person][:10])
    for count, what in (
        (result.unknown, f'With unknown IDs ({unknown}), for "rollbook exceptions list"'),
        (result.closed, 'In a closed period, for "rollbook exceptions list"'),
        (result.future, "In the future, so check the clock that made the file"),
    ):
        if count:
            say(f"{what}: {counted(count, 'punch', 'punches')}.")


def _correction(command: options.F) -> options.F:
    return options.together(
        click.argument("person_id", metavar="ID"),
        click.argument("moment", metavar="TIME", type=MOMENT),
        click.option("--reason", required=True, help="Why."),
        click.option("--by", "author", default="", help="Who is correcting it. Your login unless given."),
    )(command)


_direction_option = click.option("--direction", type=click.Choice(["in", "out"]), help="If you want to say.")


def _find(site: "Site", person_id: str, moment: datetime) -> "Punch":
    from attendance.people import roster
    from attendance.timekeeping import corrections

    return corrections.at(site, roster.require(site, person_id), moment)


@punches.command()
@_correction
@_direction_option
def add(person_id: str, moment: datetime, reason: str, author: str, direction: "Direction | None") -> None:
    """Add a punch that was missed. TIME is like '2026-03-04 17:00'."""
    from attendance.people import roster
    from attendance.timekeeping import corrections

    site = open_site()
    person = roster.require(site, person_id)
    corrections.add(site, person, moment, reason, direction or "unspecified", author=author)
    say(f"Added a punch for {person.name}.")


@punches.command()
@_correction
def void(person_id: str, moment: datetime, reason: str, author: str) -> None:
    """Make the punch at TIME count for nothing. It stays on record."""
    from attendance.timekeeping import corrections

    site = open_site()
    corrections.void(site, _find(site, person_id, moment).uuid, reason, author=author)
    say("Voided the punch.")


@punches.command()
@_correction
@click.argument("new", metavar="NEW_TIME", type=MOMENT)
@_direction_option
def replace(
    person_id: str, moment: datetime, new: datetime, reason: str, author: str, direction: "Direction | None"
) -> None:
    """Put a punch at NEW_TIME in place of the one at TIME."""
    from attendance.timekeeping import corrections

    site = open_site()
    corrections.replace(site, _find(site, person_id, moment).uuid, new, reason, direction, author=author)
    say("Replaced the punch.")
