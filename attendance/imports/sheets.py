"""Turns a text file or a workbook into rows of text."""

import csv
import io
import locale
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial
from pathlib import Path

from attendance.errors import AttendanceError
from resources.language import tr

Row = tuple[int, list[str]]
"""The row's number, as a spreadsheet or editor shows it, and its cells."""

MOST_WORKBOOK_BYTES = 300_000_000
MOST_CELLS = 20_000_000
_WORKBOOK_STARTS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNICODE = "ascii", "utf_8", "utf_16"
_OWN = locale.getencoding() if sys.platform == "win32" else "cp1252"
_ENCODINGS = [*_UNICODE, _OWN, "cp1252", "cp1250", "cp1251", "cp1253", "cp1255", "cp1256"]
_ENCODINGS += ["cp932", "gb18030", "cp949"]


def in_row(number: int, error: AttendanceError) -> AttendanceError:
    """Returns the error with the number of the row that caused it."""
    return AttendanceError(tr("Row {row}: {cause}").format(row=number, cause=error.cause), error.remedy)


@dataclass(frozen=True, slots=True)
class Limits:
    most_bytes: int
    most_rows: int

    def check(self, path: Path, *, size: int = 0, rows: int = 0) -> None:
        if size > self.most_bytes or rows > self.most_rows:
            megabytes = self.most_bytes // 10**6
            raise AttendanceError(
                tr("{file} is too large: it can have up to {rows:,} rows and {megabytes} MB.").format(
                    file=path.name, rows=self.most_rows, megabytes=megabytes
                ),
                tr("Split it into smaller files."),
            )


@dataclass(frozen=True, slots=True)
class Reading:
    """One way to see rows in a file: a sheet of a workbook, or text split at one separator."""

    rows: Callable[[], Iterator[Row]]
    length: int
    sheet: str = ""
    separator: str = ""
    code_page: str = ""
    """Set when the text was not Unicode and its encoding had to be judged."""


def readings(path: Path, limits: Limits, encoding: str | None) -> list[Reading]:
    limits.check(path, size=path.stat().st_size)
    with path.open("rb") as file:
        data = file.read(limits.most_bytes + 1)
    limits.check(path, size=len(data))
    if data.startswith(_WORKBOOK_STARTS):
        return _sheets(path, data, limits)
    lines = max(data.count(b"\n"), data.count(b"\r"))
    limits.check(path, rows=lines - 1)
    text, code_page = _decode(path, data, encoding)
    # Old programs end a file with Ctrl-Z, and clocks pad theirs.
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        row = text.count("\n", 0, text.index("\0")) + 1
        raise AttendanceError(
            tr("{file} is not a table, or is damaged: row {row} holds a zero byte.").format(
                file=path.name, row=row
            ),
            tr("Save it as CSV UTF-8, xlsx, xls or ods."),
        )
    return [
        Reading(partial(_split, text, mark), lines, separator=mark, code_page=code_page) for mark in ",;\t|"
    ]


def _decode(path: Path, data: bytes, encoding: str | None) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    if encoding:
        try:
            return data.decode(encoding), ""
        except (LookupError, UnicodeError):
            cause = tr("{file} cannot be read as {encoding}.")
            raise AttendanceError(cause.format(file=path.name, encoding=encoding)) from None
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    # Valid Unicode wins, even if full of symbols. Names are too short for the library's guess at their
    # language, so among code pages that give equally tidy text, the first in the list is taken.
    ranked = [
        (name not in _UNICODE, round(match.chaos, 1), _ENCODINGS.index(name), name)
        for match in matches
        for name in match.could_be_from_charset
        if name in _ENCODINGS
    ]
    if not ranked:
        cause = tr("{file} is not a table.").format(file=path.name)
        raise AttendanceError(cause, tr("Save it as CSV UTF-8, xlsx, xls or ods."))
    is_guess, *_, name = min(ranked)
    return str(matches[name]), name if is_guess else ""


def _split(text: str, separator: str) -> Iterator[Row]:
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if reader.line_num > number and any(_swallows_rows(cell, separator) for cell in cells):
                raise csv.Error
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        cause = tr("Row {row}: a quotation mark is not closed, or a cell is far too long.")
        raise AttendanceError(cause.format(row=number)) from None


def _swallows_rows(cell: str, separator: str) -> bool:
    """Whether a quoted cell holds lines that look like rows of the table, as after an unclosed quote."""
    first, *rest = cell.splitlines() or [""]
    return any(re.match(rf"\S*\d\S*{re.escape(separator)}\S", line) for line in rest) or (
        not rest and separator in first and cell != first
    )


def _sheets(path: Path, data: bytes, limits: Limits) -> list[Reading]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        is_ods = False
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            _check_unpacked(path, archive, limits)
            is_ods = "content.xml" in archive.namelist()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = []
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
                limits.check(path, rows=sheet.height - 1)
                cells = sheet.to_python(skip_empty_area=False)
                # A cell merged down a column, such as a department, holds for each of its rows.
                for (top, left), (bottom, _) in () if is_ods else sheet.merged_cell_ranges:
                    for row in cells[top + 1 : bottom + 1]:
                        row[left : left + 1] = cells[top][left : left + 1]
                found.append(Reading(partial(_as_text, cells), len(cells), sheet=about.name))
        return found
    except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError) as error:
        cause = tr("{file} could not be opened ({error}). It may be damaged or have a password.")
        raise AttendanceError(
            cause.format(file=path.name, error=error), tr("Save it again as CSV.")
        ) from None


def _check_unpacked(path: Path, archive: zipfile.ZipFile, limits: Limits) -> None:
    """Refuses a workbook that would unpack to more than memory holds, which would abort the program."""
    parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
    too_large = AttendanceError(
        tr("{file} holds too many cells.").format(file=path.name),
        tr("Copy the table to a new file, or save it as CSV."),
    )
    if sum(part.file_size for part in parts) > min(MOST_WORKBOOK_BYTES, 10 * limits.most_bytes):
        raise too_large
    for part in parts:
        if part.filename == "content.xml" or "worksheets/" in part.filename:
            extent = _ods_extent if part.filename == "content.xml" else _xlsx_extent
            rows, columns = extent(archive.read(part))
            limits.check(path, rows=rows - 1)
            if rows * columns > MOST_CELLS:
                raise too_large


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    """The last row and column that hold something."""
    filled = re.findall(rb'c r="([A-Z]{1,7})(\d{1,10})"[^<>]*(?<!/)>', xml)
    rows = max((int(row) for _, row in filled), default=0)
    return rows, max(map(_column_number, {letters for letters, _ in filled}), default=0)


def _ods_extent(xml: bytes) -> tuple[int, int]:
    """The last row and column that hold something, in any sheet. One element can stand for many."""
    row = column = rows = columns = 0
    for tag in re.finditer(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^<>]*)?/?>", xml):
        attributes = tag[2] or b""
        repeated = re.search(rb'-repeated="(\d{1,18})', attributes)
        count = int(repeated[1]) if repeated else 1
        if tag[1] == b"-cell":
            column += count
            if b"value-type" in attributes:
                rows, columns = max(rows, row), max(columns, column)
        else:
            row, column = row + count if tag[1] else 0, 0
    return rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _as_text(cells: Sequence[Sequence[object]]) -> Iterator[Row]:
    return ((number, [_text(cell) for cell in row]) for number, row in enumerate(cells, 1))


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        # A spreadsheet keeps 15 digits. A longer number stays in the form that the ID check refuses.
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e15 else f"{cell:.15G}"
    if isinstance(cell, timedelta) and timedelta() <= cell < timedelta(days=1):
        cell = (datetime.min + cell).time()
    if isinstance(cell, time):
        return _text(datetime.combine(date(2000, 1, 1), cell))[11:]
    if isinstance(cell, datetime):
        # Times are stored as fractions of a day, so 09:06 can come back as 09:05:59.999.
        return (cell + timedelta(milliseconds=500)).isoformat(" ", "seconds")
    return f"{cell} 00:00:00" if isinstance(cell, date) else str(cell)
