"""What importing a roster and importing punches share: their options, and asking when in doubt."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cli import options
from cli.base import progress_bar, say

if TYPE_CHECKING:
    from attendance.imports.columns import Layout, Options
    from attendance.people.roster import Person
    from attendance.progress import Progress

T = TypeVar("T")
_MOST_NOTES = 20


def _column(text: str) -> tuple[str, str]:
    name, header = text.split("=", 1)
    return name.strip().lower().replace("-", "_"), header.strip()


def import_options(command: options.F) -> options.F:
    return options.together(
        click.argument("file", type=click.Path(path_type=Path)),
        options.preview_option,
        click.option(
            "--column",
            "columns",
            type=options.Parsed("field=header", _column, "person_id=Badge"),
            multiple=True,
            help="Which column holds a field, by its header or its number. Repeatable.",
        ),
        click.option(
            "--date-order",
            type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
            help="How to read 02/03/2026.",
        ),
        click.option("--match-zeros", is_flag=True, help="Take an unknown ID such as 7 to be the known 007."),
        click.option("--sheet", help="Which sheet of a workbook."),
        click.option("--encoding", help="The text's encoding, such as cp1250, if names look wrong."),
    )(command)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def read(reader: Callable[["Options", "Progress"], T], columns: Sequence[tuple[str, str]], **typed: Any) -> T:
    from attendance.imports.columns import Options
    from attendance.imports.dates import DateOrderNeeded

    chosen = Options(dict(columns), **typed)
    try:
        with progress_bar("Reading") as progress:
            return reader(chosen, progress)
    except DateOrderNeeded as doubt:
        if not can_ask():
            raise
        say(str(doubt))
        chosen = replace(
            chosen, date_order=click.prompt("Order", type=click.Choice(list(doubt.meanings)), err=True)
        )
    with progress_bar("Reading") as progress:
        return reader(chosen, progress)


def accepted(proposals: Mapping[str, "Person"], match_zeros: bool, preview: bool) -> list[str]:
    """With no one to ask, a proposal is not taken up: 007 is not 7."""
    if match_zeros:
        return list(proposals)
    notes([f"{id_} may be {person.person_id}, {person.name}." for id_, person in proposals.items()])
    if proposals and not preview and can_ask():
        return list(proposals) if click.confirm("Are they the same people?", err=True) else []
    if proposals:
        say("If they are the same people, import with --match-zeros.")
    return []


def notes(lines: Sequence[str]) -> None:
    for line in lines[:_MOST_NOTES]:
        say(line)
    if len(lines) > _MOST_NOTES:
        say(f"And {len(lines) - _MOST_NOTES:,} more like these.")


def describe(layout: "Layout", fields: Sequence[str], preview: bool) -> None:
    if preview:
        found = (
            f"{name} = {layout.headers[at].strip()}" for name, at in layout.columns.items() if name in fields
        )
        say(f"Columns: {', '.join(found)}.")
    if layout.reading.code_page:
        say(
            f"The text was read as {layout.reading.code_page}. If it looks wrong, import again with --encoding."
        )
