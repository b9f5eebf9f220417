"""Writes a table in the format that the file's extension names."""

import csv
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TextIO

from attendance.errors import AttendanceError
from attendance.files import replacing
from attendance.progress import Progress, silent
from attendance.reports.output.table import Kind, Table, as_data
from resources.language import tr

Writer = Callable[[Table, Path, Progress], str | None]
"""It may return a warning about the file."""
FORMATS = (".csv", ".xlsx", ".pdf")
# A sign with only digits after it runs nothing, and other systems need an ID such as -5 as it is.
_FORMULA = re.compile(r"[=@\t\r]|[-+](?![0-9]*\Z)")
_BATCH = 1000


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        cause = tr("End the name of {file} in .csv, .xlsx or .pdf, to choose its format.")
        raise AttendanceError(cause.format(file=path.name))


def save(table: Table, path: Path, *, pdf: Writer | None = None, progress: Progress = silent) -> str:
    """Saves a table, and returns any warning to show the user. A failure leaves any earlier file whole.

    For a PDF, pass ``gui.pdf.write`` as ``pdf``.
    """
    check_format(path)
    writers: dict[str, Writer | None] = {".csv": _write_csv, ".xlsx": _write_excel, ".pdf": pdf}
    writer = writers[path.suffix.lower()]
    if writer is None:
        raise AttendanceError(tr("This can be saved only as .csv or .xlsx."))
    with replacing(path) as draft:
        return writer(table, draft, progress) or ""


def _cell(kind: Kind, value: object) -> str:
    text = as_data(kind, value)
    # The apostrophe stops a spreadsheet from running the text as a formula.
    return f"'{text}" if kind == "text" and _FORMULA.match(text) else text


def print_csv(table: Table, file: TextIO, progress: Progress = silent) -> None:
    writer = csv.writer(file)
    if table.headings:
        writer.writerow(_cell("text", column.name) for column in table.columns)
    # Columns repeat few values many times, so each is formatted once.
    formats = [cache(partial(_cell, column.kind)) for column in table.columns]
    for start in range(0, len(table.rows), _BATCH):
        progress(start, len(table.rows))
        columns = zip(*table.rows[start : start + _BATCH], strict=True)
        writer.writerows(zip(*map(map, formats, columns), strict=True))


def _write_csv(table: Table, path: Path, progress: Progress) -> None:
    with path.open("w", encoding="utf-8-sig" if table.byte_order_mark else "utf-8", newline="") as file:
        print_csv(table, file, progress)


def _write_excel(table: Table, path: Path, progress: Progress) -> None:
    from attendance.reports.output import excel

    excel.write(table.for_people, path, progress)
