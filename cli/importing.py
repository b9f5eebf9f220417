"""What the commands that import a file share: their options, and asking when in doubt."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cli import options
from cli.base import progress_bar, say
from resources.language import tr, trn
from resources.problems import Problem

if TYPE_CHECKING:
    from attendance.imports.bad_rows import BadRow
    from attendance.imports.columns import Layout, Options
    from attendance.imports.directions import Direction
    from attendance.people.roster import Person
    from attendance.progress import Progress

T = TypeVar("T")
_MOST_NOTES = 20
_ANSWERS: dict[str, "Direction"] = {"in": "in", "out": "out", "none": "unspecified"}


def _column(text: str) -> tuple[str, str]:
    name, header = text.split("=", 1)
    return name.strip().lower().replace("-", "_"), header.strip()


def _meaning(text: str) -> tuple[str, "Direction"]:
    word, answer = text.rsplit("=", 1)
    if (way := _ANSWERS.get(answer.strip().lower())) is None:
        raise ValueError(answer)
    return word, way


direction_option = click.option(
    "--direction",
    "directions",
    type=options.Parsed("word=in|out|none", _meaning, "0=in"),
    multiple=True,
    help=tr("What a word or code in the direction column means. Repeatable."),
)


file_options = options.together(
    click.argument("file", type=click.Path(path_type=Path)),
    options.preview_option,
    click.option("--skip-bad", is_flag=True, help=tr("Import the good rows, and list the bad ones.")),
    click.option(
        "--column",
        "columns",
        type=options.Parsed("field=header", _column, "person_id=Badge"),
        multiple=True,
        help=tr("Which column holds a field, by its header or its number. Repeatable."),
    ),
    click.option("--sheet", help=tr("Which sheet of a workbook.")),
    click.option("--encoding", help=tr("The text's encoding, such as cp1250, if names look wrong.")),
)
date_order_option = click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
    help=tr("How to read 02/03/2026."),
)
zeros_option = click.option(
    "--match-zeros", is_flag=True, help=tr("Take an unknown ID such as 7 to be the known 007.")
)
import_options = options.together(file_options, date_order_option, zeros_option)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def read(reader: Callable[["Options", "Progress"], T], columns: Sequence[tuple[str, str]], **typed: Any) -> T:
    """Reads a file. Dates and directions are asked about at a terminal; other doubts name their option."""
    from attendance.imports.columns import ColumnsNeeded, Options, SheetNeeded
    from attendance.imports.dates import DateOrderNeeded
    from attendance.imports.directions import DirectionsNeeded

    typed["directions"] = dict(typed.get("directions", ()))
    try:
        with progress_bar(tr("Reading")) as progress:
            return reader(Options(dict(columns), **typed), progress)
    except ColumnsNeeded as doubt:
        remedy = tr("Say which is which, by header or number, as in --column {field}=HEADER.")
        raise Problem(doubt.cause, remedy.format(field=doubt.field)) from None
    except SheetNeeded as doubt:
        raise Problem(doubt.cause, tr("Say which to import with --sheet.")) from None
    except DateOrderNeeded as doubt:
        if not can_ask():
            raise Problem(doubt.cause, tr("Say which with --date-order.")) from None
        say(str(doubt))
        typed["date_order"] = click.prompt(tr("Order"), type=click.Choice(list(doubt.meanings)), err=True)
    except DirectionsNeeded as doubt:
        if not can_ask():
            remedy = tr(
                'Say what each means, as in --direction "{word}=in" (or out, or none), '
                "or leave the column out with --column direction=."
            )
            raise Problem(doubt.cause, remedy.format(word=doubt.words[0][:40])) from None
        say(doubt.cause)
        for word in doubt.words:
            answer = click.prompt(repr(word), type=click.Choice(list(_ANSWERS), False), err=True)
            typed["directions"][word] = _ANSWERS[answer]
    return read(reader, columns, **typed)


@contextmanager
def listing_bad_rows() -> Iterator[None]:
    """Lists every bad row that the block finds, and then fails with the way out."""
    from attendance.imports.bad_rows import BadRows

    try:
        yield
    except BadRows as found:
        say("\n".join(map(str, found.rows)))
        cause = trn(
            "{count:,} row is bad, so nothing was imported.",
            "{count:,} rows are bad, so nothing was imported.",
            len(found.rows),
        )
        raise Problem(cause, tr("Mend the file, or import the rest with --skip-bad.")) from None


def skipped(rows: Sequence["BadRow"]) -> None:
    if rows:
        say("\n".join(map(str, rows)))
        say(trn("{count:,} bad row is skipped.", "{count:,} bad rows are skipped.", len(rows)))


def accepted(proposals: Mapping[str, "Person"], match_zeros: bool, preview: bool) -> list[str]:
    """Returns the IDs to match despite leading zeros. None are, unless the user says so: 007 is not 7."""
    if match_zeros:
        return list(proposals)
    text = tr("{id} may be {known}, {name}.")
    notes([text.format(id=id_, known=one.person_id, name=one.name) for id_, one in proposals.items()])
    if proposals and not preview and can_ask():
        return list(proposals) if click.confirm(tr("Are they the same people?"), err=True) else []
    if proposals:
        say(tr("If they are the same people, import with --match-zeros."))
    return []


def notes(lines: Sequence[str]) -> None:
    for line in lines[:_MOST_NOTES]:
        say(line)
    if len(lines) > _MOST_NOTES:
        say(tr("And {count:,} more like these.").format(count=len(lines) - _MOST_NOTES))


def describe(layout: "Layout", fields: Sequence[str], preview: bool) -> None:
    if preview:
        found = (
            f"{name} = {layout.headers[at].strip()}" for name, at in layout.columns.items() if name in fields
        )
        say(tr("Columns: {columns}.").format(columns=", ".join(found)))
    if layout.reading.code_page:
        text = tr("The text was read as {encoding}. If it looks wrong, import again with --encoding.")
        say(text.format(encoding=layout.reading.code_page))
