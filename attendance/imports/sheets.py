"""Turns a text file or a workbook into rows of text."""

import csv
import io
import locale
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path

from attendance.errors import AttendanceError
from attendance.imports.workbooks import cells as workbook
from attendance.imports.workbooks.budget import Budget
from resources.language import tr

Row = tuple[int, list[str]]
"""The row's number, as a spreadsheet or editor shows it, and its cells."""

_LINE_END = re.compile(r"\r\n?|\n")
_UNICODE = "ascii", "utf_8", "utf_16"
_OWN = locale.getencoding() if sys.platform == "win32" else "cp1252"
_ENCODINGS = [*_UNICODE, _OWN, "cp1252", "cp1250", "cp1251", "cp1253", "cp1255", "cp1256"]
_ENCODINGS += ["cp932", "gb18030", "cp949"]


class Broken(list[str]):
    """Stands for the cells of a line that cannot be split, and holds just the line."""

    def error(self) -> AttendanceError:
        if "\0" in self[0]:
            return AttendanceError(tr("it is damaged: it holds a zero byte."))
        return AttendanceError(tr("a quotation mark is not closed, or a cell is far too long."))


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
    terminal: Mapping[str, str] = field(default_factory=dict)
    """If a known terminal wrote the file, its own headers for some fields. They are tried first."""


def readings(path: Path, limits: Limits, encoding: str | None) -> list[Reading]:
    limits.check(path, size=path.stat().st_size)
    with path.open("rb") as file:
        data = file.read(limits.most_bytes + 1)
    limits.check(path, size=len(data))
    if data.startswith(workbook.STARTS):
        found = workbook.load(data, Budget.for_file(path.name, len(data), 10 * limits.most_bytes))
        limits.check(path, rows=max(map(len, found.values()), default=0) - 1)
        return [Reading(partial(workbook.as_text, cells), len(cells), name) for name, cells in found.items()]
    lines = max(data.count(b"\n"), data.count(b"\r"))
    limits.check(path, rows=lines - 1)
    text, code_page = _decode(path, data, encoding)
    # Old programs end a file with Ctrl-Z, and clocks pad theirs.
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    # A terminal that loses power can leave zero bytes in a row. Other control codes mean that it is not text.
    if "\0" in text and re.search(r"\A[^\r\n]*\0|[\x01-\x08\x0e-\x1a]", text[:10_000]):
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


def _pieces(text: str) -> Iterator[io.StringIO]:
    """Yields whole lines a few at a time, since a StringIO of all the text takes four bytes for each letter."""
    start = 0
    while start < len(text):
        end = found.end() if (found := _LINE_END.search(text, start + 20_000)) else len(text)
        yield io.StringIO(text[start:end], newline="")
        start = end


def _lines(text: str) -> Iterator[str]:
    return chain.from_iterable(_pieces(text))


def _split(text: str, separator: str) -> Iterator[Row]:
    """Yields the rows. A line with an unclosed quote is ``Broken``, and the lines that it took are read again."""
    lines, number, has_zeros = _lines(text), 1, "\0" in text
    if not has_zeros and '"' not in text:
        # With no quotes, each line is a row, and none has to be kept for reading again.
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            yield from enumerate(rows, 1)
            return
        number = rows.line_num
        lines = islice(_lines(text), number - 1, None)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        with suppress(csv.Error):
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
                if len(taken) > 1 and any(_swallows_rows(cell, separator) for cell in cells):
                    break
                if has_zeros and "\0" in "".join(taken):
                    break
                yield number, cells
                number += len(taken)
                taken.clear()
        if not taken:
            return
        yield number, Broken([taken[0].strip()[:1000]])
        number += 1
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def _swallows_rows(cell: str, separator: str) -> bool:
    """Whether a quoted cell holds lines that look like rows of the table, as after an unclosed quote."""
    first, *rest = cell.splitlines() or [""]
    mark = re.escape(separator)
    # A row starts with an ID, or has a time of day beside another cell.
    row = re.compile(rf"^ *[^\s\d]*\d\S*{mark}\S|{mark}.*\d:\d\d|\d:\d\d.*{mark}")
    return any(row.search(line[:300]) for line in rest) or (not rest and separator in first and cell != first)
