"""A table as an Excel workbook.

The first sheet has the headings in row 1, the rows under them and, after an empty row, any totals. What the report
covers is on a second sheet and in the printed header, so that a script finds nothing else among the rows.
"""

import re
import tempfile
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_range

from attendance.errors import AttendanceError
from attendance.progress import Progress
from attendance.reports.output.table import COLOURS, NUMBERS, Column, Kind, Table, as_data
from resources.language import tr

MOST_ROWS = 1_048_573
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
            book.set_properties({"title": table.title, "subject": table.caption})
            sheet = book.add_worksheet(_sheet_name(table))
            _lay_out(book, sheet, table)
            _fill(book, sheet, table, progress)
            _add_totals(book, sheet, table)
            if not table.for_import:
                _describe(book, sheet, table)
    except FileCreateError as error:
        raise error.args[0] from None


def _sheet_name(table: Table) -> str:
    state = f" ({table.state})" if table.state and not table.for_import else ""
    return re.sub(r"[][:*?/\\']", " ", table.title[: max(31 - len(state), 1)] + state)[:31].strip()


def _plain(text: str) -> str:
    """XlsxWriter would pass text of this shape through as its own markup."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _alignment(kind: Kind) -> dict[str, object]:
    if kind == "status":
        return {"align": "center"}
    # The indent keeps a header clear of the filter's button, and a number clear of the text after it.
    is_number = kind in (*NUMBERS, "duration")
    return {"align": "right", "indent": 2} if is_number else {"align": "left", "indent": 1}


def _lay_out(book: Any, sheet: Any, table: Table) -> None:
    header = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#2F4058"}
    totals = table.totals()
    for index, column in enumerate(table.columns):
        style = header | _alignment(column.kind)
        # The dates of a grid or register stand on end over their one-letter cells.
        stands = column.kind == "status" and column.name[0].isdigit()
        if stands:
            sheet.set_row(0, 6 * len(column.name) + 22)
            sheet.set_column(index, index, 4)
            style |= {"rotation": 90, "valign": "top"}
        else:
            cells = {row[index] for row in table.rows} | {totals[index] if totals and index else None}
            sheet.set_column(index, index, _width(column, cells))
        if table.headings:
            heading = column.name if stands else column.label
            sheet.write_string(0, index, _plain(heading), book.add_format(style))
    if table.headings:
        sheet.freeze_panes(1, table.key_columns)
        sheet.autofilter(0, 0, len(table.rows), len(table.columns) - 1)
        sheet.repeat_rows(0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _width(column: Column, cells: set[Any]) -> float:
    cells.discard(None)
    if column.kind not in ("text", "status") and cells:
        cells = {max(cells)}
    texts = sorted((as_data(column.kind, cell) for cell in cells), key=len)[-50:]
    widths = [sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text) for text in texts]
    return min(max(len(column.label), *widths, 0) * 1.1 + 4, 50)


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
    for line, row in enumerate(table.rows, table.headings):
        if line % 100 == table.headings:
            progress(line - table.headings, len(table.rows))
        for (index, kind, style, serial), cell in zip(columns, row, strict=True):
            if cell is None or cell == "":
                continue
            if kind == "text":
                string(line, index, _plain(cell), style)
            elif kind == "duration" and (cell < 0 or table.for_import):
                # Excel cannot show a negative time, and another program would read a time as a number of days.
                string(line, index, as_data(kind, cell), style)
            elif kind == "status":
                string(line, index, cell, colours.get(cell, centred))
            else:
                number(line, index, serial(cell) if serial else cell, style)


def _add_totals(book: Any, sheet: Any, table: Table) -> None:
    """Writes formulas that follow the filters. The empty row above keeps them out of any sorting."""
    count = len(table.rows)
    for index, (column, total) in enumerate(zip(table.columns, table.totals(), strict=False)):
        look = {"bold": True, "top": 1, "num_format": _NUMBER_FORMATS.get(column.kind, "General")}
        style = book.add_format(look | _alignment(column.kind))
        if total is None:
            sheet.write_blank(count + 2, index, None, style)
        elif isinstance(total, str):
            sheet.write_string(count + 2, index, total, style)
        else:
            value = _SERIALS[column.kind](total) if column.kind in _SERIALS else total
            sheet.write_formula(
                count + 2, index, f"=SUBTOTAL(109,{xl_range(1, index, count, index)})", style, value
            )


def _describe(book: Any, sheet: Any, table: Table) -> None:
    """Says what the report covers, at the top of each printed page and on a sheet of its own."""
    # In a header "&" starts a code, and there is room for 255 characters.
    heading = " · ".join(filter(None, (table.state, table.title, table.subtitle)))
    sheet.set_header("&L" + heading[: 250 - min(heading.count("&"), 125)].replace("&", "&&"))
    sheet.set_footer("&R&P / &N")
    about = book.add_worksheet(tr("About this report")[:31])
    about.set_column(0, 0, 110)
    lines = filter(None, (table.title, table.subtitle, table.state, *table.note.splitlines()))
    for number, line in enumerate(lines):
        style = book.add_format({"bold": not number, "text_wrap": True, "num_format": "@"})
        about.write_string(number, 0, _plain(line), style)
