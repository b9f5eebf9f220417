"""Printing a report in the terminal, and saving it as a file."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.base import progress_bar, say, show
from resources.language import tr, trn

if TYPE_CHECKING:
    from attendance.progress import Progress
    from attendance.reports import Table


def print_report(report: "Table") -> None:
    """Prints a report for people to read: what it covers, plain headings and any totals."""
    from rich.cells import cell_len

    from attendance.reports.output.table import NUMBERS, as_text

    table = report.for_people
    if not table.rows:
        say(tr("There is nothing to report."))
        return
    rows = [*table.rows, *filter(None, [table.totals()])]
    columns = []
    for at, column in enumerate(table.columns):
        cells = [as_text(column.kind, row[at]) for row in rows]
        # An exception's key is what its commands take.
        if (column.printed or column.name == "key") and (any(cells) or table.for_import):
            cells.insert(0, column.label)
            lengths = list(map(cell_len, cells))
            width, is_number = max(lengths), column.kind in (*NUMBERS, "duration")
            spaces = (" " * (width - length) for length in lengths)
            columns.append([s + c if is_number else c + s for s, c in zip(spaces, cells, strict=True)])
    if not table.for_import:
        click.echo(" · ".join(filter(None, (table.title, table.caption))))
    click.echo("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))


def _write_pdf(table: "Table", path: Path, progress: "Progress") -> str:
    from gui import libraries

    libraries.require(window=False)
    from gui import pdf

    return pdf.write(table, path, progress)


def save(table: "Table", output: Path) -> None:
    from attendance import reports

    with progress_bar(tr("Saving")) as progress:
        warning = reports.save(table, output, pdf=_write_pdf, progress=progress)
    count = len((table if output.suffix.lower() == ".csv" else table.for_people).rows)
    say(trn("Wrote {count:,} row to {path}.", "Wrote {count:,} rows to {path}.", count, path=output))
    if warning:
        say(warning)


def print_or_save(table: "Table", output: Path | None, as_json: bool) -> None:
    """Saves a report to ``output``, or prints it if there is none."""
    if as_json:
        show(table.records(), as_json)
    elif output is None:
        print_report(table)
    if table.note:
        say(table.note)
    if output:
        save(table, output)
