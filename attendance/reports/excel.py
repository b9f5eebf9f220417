"""A table as an Excel workbook."""

import re
import tempfile
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from attendance.errors import AttendanceError
from attendance.progress import Progress
from attendance.reports.table import COLOURS, NUMBERS, Column, Kind, Table, as_data
from resources.language import tr

MOST_ROWS = 1_048_575
_EPOCH = datetime(1899, 12, 30)
_DAY = timedelta(days=1)
_NUMBER_FORMATS: dict[Kind, str] = {
    "text": "@",
    "date": "yyyy-mm-dd",
    "time": "yyyy-mm-dd hh:mm",
    "second": "yyyy-mm-dd hh:mm:ss",
    "duration": "[h]:mm",
    "count": "General",
    "decimal": "0.00",
    "percent": "0.0",
}
_SERIALS: dict[Kind, Callable[[Any], float]] = {
    "date": lambda day: (day - _EPOCH.date()).days,
    "time": lambda moment: (moment - _EPOCH) / _DAY,
    "second": lambda moment: (moment - _EPOCH) / _DAY,
    "duration": lambda minutes: minutes / 1440,
}


def write(table: Table, path: Path, progress: Progress) -> None:
    if len(table.rows) > MOST_ROWS:
        cause = tr("Excel holds at most {most:,} rows.").format(most=MOST_ROWS)
        raise AttendanceError(cause, tr("Save as CSV, or choose fewer dates."))
    try:
        # The scratch folder takes the half-written rows with it if the work fails or is cancelled.
        with (
            tempfile.TemporaryDirectory() as scratch,
            xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch}) as book,
        ):
            book.set_properties({"title": table.title, "subject": table.subtitle})
            sheet = book.add_worksheet(re.sub(r"[][:*?/\\']", " ", table.title)[:31].strip())
            _lay_out(book, sheet, table)
            _fill(book, sheet, table, progress)
    except FileCreateError as error:
        raise error.args[0] from None


def _alignment(kind: Kind) -> dict[str, object]:
    if kind == "status":
        return {"align": "center"}
    # The indent keeps a header clear of the filter's button, and a number clear of the text after it.
    is_number = kind in (*NUMBERS, "duration")
    return {"align": "right", "indent": 2} if is_number else {"align": "left", "indent": 1}


def _lay_out(book: Any, sheet: Any, table: Table) -> None:
    header = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#2F4058"}
    names = [column.name for column in table.columns]
    for index, column in enumerate(table.columns):
        style = header | _alignment(column.kind)
        # The dates of a grid or register stand on end over their one-letter cells.
        if column.kind == "status" and column.name[0].isdigit():
            sheet.set_row(0, 6 * len(column.name) + 22)
            sheet.set_column(index, index, 4)
            style |= {"rotation": 90, "valign": "top"}
        else:
            sheet.set_column(index, index, _width(column, {row[index] for row in table.rows}))
        sheet.write_string(0, index, column.name, book.add_format(style))
    sheet.freeze_panes(1, names.index("name") + 1 if "name" in names else 0)
    sheet.autofilter(0, 0, len(table.rows), len(names) - 1)
    sheet.repeat_rows(0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _width(column: Column, cells: set[Any]) -> float:
    cells.discard(None)
    if column.kind not in ("text", "status") and cells:
        cells = {max(cells)}
    texts = sorted((as_data(column.kind, cell) for cell in cells), key=len)[-50:]
    widths = [sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text) for text in texts]
    return min(max(len(column.name), *widths, 0) * 1.1 + 4, 50)


def _fill(book: Any, sheet: Any, table: Table, progress: Progress) -> None:
    styles = {
        kind: book.add_format({"num_format": code} | _alignment(kind))
        for kind, code in _NUMBER_FORMATS.items()
    }
    colours = {
        status: book.add_format({"bg_color": colour, "align": "center"}) for status, colour in COLOURS.items()
    }
    centred = book.add_format({"align": "center"})
    columns = [
        (index, column.kind, styles.get(column.kind), _SERIALS.get(column.kind))
        for index, column in enumerate(table.columns)
    ]
    # Only write_string keeps "=1+1" and "007" as they are.
    string, number = sheet.write_string, sheet.write_number
    for line, row in enumerate(table.rows, 1):
        if line % 100 == 1:
            progress(line - 1, len(table.rows))
        for (index, kind, style, serial), cell in zip(columns, row, strict=True):
            if cell is None or cell == "":
                continue
            if kind == "text":
                # XlsxWriter would pass text of this shape through as its own markup.
                is_markup = cell.startswith("<r>") and cell.endswith("</r>")
                string(line, index, f"{cell} " if is_markup else cell, style)
            elif kind == "status":
                string(line, index, cell, colours.get(cell, centred))
            else:
                number(line, index, serial(cell) if serial else cell, style)
