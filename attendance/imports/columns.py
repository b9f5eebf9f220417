"""Finds a file's table, and which column is which."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path

from attendance.errors import AttendanceError
from attendance.imports import sheets
from attendance.imports.bad_rows import BadRow, Refuse, pass_over
from attendance.imports.dates import DateOrder
from attendance.imports.directions import Direction
from attendance.imports.sheets import Broken, Limits, Reading, Row
from attendance.names import LONGEST, either, tidy
from attendance.progress import Progress, silent
from resources.language import tr

TITLE_ROWS = 50
MOST_COLUMNS = 2000
ID_HEADERS = (
    "person id, sis user id, id number, identifier, employee id, staff id, student id, employee number, "
    "employee no, emp id, emp no, employee code, emp code, staff number, staff no, student number, "
    "student no, personnel number, personnel id, payroll number, payroll id, roll number, roll no, "
    "personalnummer, matricule, user id, ac no, enroll number, id, id no, badge id, badge number, badge"
)
_FOOTER = re.compile(
    r"(grand )?totals?\b|count:|exported|generated|printed|end of|page \d|source:|notes?:|#", re.I
)


@dataclass(frozen=True, slots=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)
    """For a field, its column's header or its number from 1. An empty text leaves the field out."""
    date_order: DateOrder | None = None
    sheet: str | None = None
    encoding: str | None = None
    directions: Mapping[str, Direction] = field(default_factory=dict)
    """What words or codes in a punch file's direction column mean."""


class ColumnsNeeded(AttendanceError):
    """It is unclear which of ``headers`` holds ``field``. Ask, and read again with ``Options.columns``."""

    def __init__(self, cause: str, headers: list[str], field: str) -> None:
        super().__init__(cause, tr("Say which column holds {field}.").format(field=field))
        self.headers, self.field = headers, field


class SheetNeeded(AttendanceError):
    """It is unclear which of ``sheets`` to import. Ask, and read again with ``Options.sheet``."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(
            tr("The sheets are: {names}.").format(names=", ".join(names)), tr("Say which to import.")
        )
        self.sheets = names


@dataclass(frozen=True, slots=True)
class Format:
    limits: Limits
    headers: Mapping[str, str]
    """For each field, the headers that it goes by, with commas between and the best first."""
    needs: tuple[tuple[str, ...], ...]
    """At least one field of each group."""
    headless: Callable[[list[Row]], dict[str, int]] = lambda top: {}
    """The columns of a file that starts with these rows and has no header, if it is of a known kind."""
    adapt: Callable[[list[Reading]], list[Reading]] = lambda readings: readings
    """Makes plain tables of the files of known kinds that are not."""
    signs: tuple[str, ...] = ()
    """Fields whose header tells what kind of file it is, even if the column is empty."""

    def is_met(self, columns: Mapping[str, int]) -> bool:
        return all(any(name in columns for name in group) for group in self.needs)


@dataclass(frozen=True, slots=True)
class Layout:
    reading: Reading
    header_row: int
    """0 if there is none."""
    headers: list[str]
    columns: dict[str, int]
    """For each field that was found, its column from 0."""

    def unused(self, headers: str) -> list[int]:
        """The columns that no field took and that go by one of these headers, which have commas between."""
        wanted = _spellings(headers)
        found = (index for index, header in enumerate(self.headers) if plain(header) in wanted)
        return [index for index in found if index not in self.columns.values()]

    def bad_rows(self, causes: Mapping[int, str]) -> list[BadRow]:
        """Returns the rows that have these numbers and causes, in order."""
        return [
            BadRow(number, tidy(", ".join(filter(str.strip, cells))[:LONGEST]), causes[number])
            for number, cells in (self.reading.rows() if causes else ())
            if number in causes
        ]

    def rows(self, progress: Progress, refuse: Refuse) -> Iterator[Row]:
        """The table's rows, each with every field's cell, without empty rows, repeated headers and footers."""
        width, reading = len(self.headers), self.reading
        needed = max(self.columns.values()) + 1
        ragged = self.header_row and reading.separator
        header = _bare_text(" ".join(self.headers).strip()) if self.header_row else ""
        for number, cells in reading.rows():
            if number % 200 == 1:
                progress(min(number, reading.length), reading.length)
            if number <= self.header_row:
                continue
            # Most rows start with a number, and so cannot be a header or a footer.
            is_plain = cells and cells[0].isdigit() and not header[:1].isdigit()
            if not is_plain and _holds_no_data(cells, header):
                continue
            if type(cells) is Broken:
                refuse(number, cells.error())
                continue
            if len(cells) < needed:
                cells += [""] * (needed - len(cells))
            elif ragged and len(cells) > width and "".join(cells[width:]).strip():
                remedy = tr("Put quotation marks around text that holds {separator!r}.")
                remedy = remedy.format(separator=reading.separator)
                refuse(number, AttendanceError(tr("it has more cells than the header."), remedy))
                continue
            yield number, cells


def _bare_text(row: str) -> str:
    """Returns a row as it is compared with the header, which files joined end to end repeat."""
    # A byte-order mark before the repeated header keeps its quotation marks from being parsed.
    return row.lstrip("\ufeff").replace('"', "").casefold()


def _holds_no_data(cells: list[str], header: str) -> bool:
    whole = " ".join(cells).strip()
    return _bare_text(whole) in ("", header) or bool(_FOOTER.match(whole) and _is_footer(cells))


def _is_footer(cells: list[str]) -> bool:
    label, *rest = (cell.strip() for cell in cells if cell.strip())
    if label.casefold().rstrip(":") in ("total", "totals", "grand total"):
        return all(not any(map(str.isalpha, cell)) for cell in rest)
    return not rest and " " in label


def plain(header: str) -> str:
    """Returns a header in one form for "Employee ID", "employee_id" and "EmployeeId*"."""
    header = re.sub(r"\(.*?\)", "", header[:LONGEST]).replace("#", "no")
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", header).casefold()))


def _match(cells: list[str], known: Mapping[str, str], chosen: Mapping[str, str]) -> dict[str, int]:
    bare, exact = [*map(plain, cells)], [tidy(cell).casefold() for cell in cells]
    columns = {}
    for name, header in chosen.items():
        if header and tidy(header).casefold() in exact:
            columns[name] = exact.index(tidy(header).casefold())
        elif header.isdecimal() and len(header) < 9 and 0 < int(header) <= len(cells):
            columns[name] = int(header) - 1
    for name, headers in known.items():
        found = [header for header in _spellings(headers) if header in bare]
        if name not in chosen and found and bare.index(found[0]) not in columns.values():
            columns[name] = bare.index(found[0])
    return columns


@cache
def _spellings(headers: str) -> list[str]:
    return [*filter(None, map(plain, headers.split(",")))]


def _known_headers(reading: Reading, kind: Format) -> dict[str, str]:
    return {name: f"{reading.terminal.get(name, '')},{headers}" for name, headers in kind.headers.items()}


def first_rows(reading: Reading) -> list[Row]:
    """Returns the rows among which the header is looked for."""
    top = list(islice((row for row in reading.rows() if "".join(row[1]).strip()), TITLE_ROWS))
    for number, cells in top:
        if "".join(cells[MOST_COLUMNS:]).strip():
            cause = tr("Row {row} has more than {most:,} columns, which is the limit.")
            raise AttendanceError(cause.format(row=number, most=MOST_COLUMNS))
        del cells[MOST_COLUMNS:]
    return top


def _layout(reading: Reading, kind: Format, chosen: Mapping[str, str]) -> Layout | None:
    top, known = first_rows(reading), _known_headers(reading, kind)
    wanted = {name for name, header in chosen.items() if header}
    widest = max((sum(map(bool, cells)) for _, cells in top), default=0)
    # What lies above a header is left out, so none is looked for below a first row that is data.
    starts_with_data = bool(top and (usual := kind.headless(top[:1])) and not usual.keys() & chosen.keys())
    for number, cells in top[: 1 if starts_with_data else None]:
        columns = _match(cells, known, chosen)
        if kind.is_met(columns) and wanted <= columns.keys():
            by_number = all(not chosen.get(name, "x").strip("0123456789") for name in columns)
            if by_number and sum(map(bool, cells)) < min(widest, len(columns)):
                continue
            # With columns given only by number, digits in the ID or a date tell data from a header.
            is_data = by_number and (
                ("person_id" in columns and any(map(str.isdigit, cells[columns["person_id"]])))
                or any(re.search(r"\d[-/.:]\d", cells[index]) for index in columns.values())
            )
            return (
                _headerless(reading, cells, columns) if is_data else Layout(reading, number, cells, columns)
            )
    if top and (usual := kind.headless(top)) and not usual.keys() & chosen.keys():
        cells = max((cells for _, cells in top), key=len)
        given = _match([""] * len(cells), {}, chosen)
        if wanted <= given.keys():
            return _headerless(reading, cells, usual | given)
    return None


def _headerless(reading: Reading, cells: list[str], columns: dict[str, int]) -> Layout:
    return Layout(reading, 0, [str(index + 1) for index in range(len(cells))], columns)


def find(path: Path, kind: Format, options: Options) -> Layout:
    for name in options.columns.keys() - kind.headers.keys():
        known = ", ".join(kind.headers)
        raise AttendanceError(tr("{name} is not a field. There are: {known}.").format(name=name, known=known))
    readings = sheets.readings(path, kind.limits, options.encoding)
    if options.sheet:
        names = [reading.sheet for reading in readings if reading.sheet]
        readings = [r for r in readings if r.sheet.casefold() in ("", options.sheet.casefold())]
        if not readings:
            raise SheetNeeded(names)
    readings = kind.adapt(readings)
    layouts = [layout for reading in readings if (layout := _layout(reading, kind, options.columns))]
    layouts = [layout for layout in layouts if any(layout.rows(silent, pass_over))] or layouts
    if len(layouts) > 1 and layouts[0].reading.sheet:
        raise SheetNeeded([layout.reading.sheet for layout in layouts])
    if layouts:
        layout = max(layouts, key=lambda layout: (len(layout.columns), len(layout.headers)))
        return _without_empty_columns(layout, kind, options.columns) if layout.header_row else layout
    rows = [
        (_match(cells, _known_headers(reading, kind), options.columns), cells)
        for reading in readings
        for _, cells in first_rows(reading)
    ]
    if not rows:
        raise AttendanceError(tr("{file} is empty.").format(file=path.name))
    found, best = max(rows, key=lambda row: (len(row[0]), sum(map(bool, row[1]))))
    lacking = [name for name, header in options.columns.items() if header and name not in found]
    lacking = lacking or [group[0] for group in kind.needs if not found.keys() & set(group)]
    shown = ", ".join(tidy(cell)[:40] for cell in best[:30] if cell.strip())
    lacking = lacking or [kind.needs[0][0]]
    cause = tr("{file} has no column for {fields}. Its columns are: {headers}.")
    cause = cause.format(file=path.name, fields=either(lacking), headers=shown)
    raise ColumnsNeeded(cause, [*map(tidy, best)], lacking[0])


def _empty_columns(layout: Layout, used: set[int], spare: set[int]) -> set[int]:
    """Returns the columns with nothing in any row. If each of ``used`` has something, the rest do not matter."""
    empty = used | spare
    rows = layout.rows(silent, pass_over)
    if not (batch := list(islice(rows, 20))):
        return set()
    while batch and empty & used:
        for index in list(empty):
            if "".join([cells[index] for _, cells in batch if index < len(cells)]).strip("- \t\xa0"):
                empty.remove(index)
        batch = list(islice(rows, 200))
    return empty if empty & used else set()


def _without_empty_columns(layout: Layout, kind: Format, chosen: Mapping[str, str]) -> Layout:
    """Chooses again, if a column that was chosen for its header is empty. Raises if the choice is unclear."""
    known, headers = _known_headers(layout.reading, kind), layout.headers
    fixed = {at for name, at in layout.columns.items() if name in chosen or name in kind.signs}
    used = {*layout.columns.values()} - fixed
    empty = _empty_columns(layout, used, {*layout.unused(",".join(known.values()))})
    left = ["" if index in empty else header for index, header in enumerate(headers)]
    columns = _match(left, known, chosen)
    for group in kind.needs:
        for name in [name for name in group if name in layout.columns and not columns.keys() & set(group)]:
            cause = tr("The column {header} is empty.").format(header=tidy(headers[layout.columns[name]]))
            raise ColumnsNeeded(cause, headers, name)
    bare = [*map(plain, left)]
    for name, index in columns.items():
        if name not in chosen and bare.count(bare[index]) > 1:
            cause = tr("Row {row} has two columns named {header}, so they must go by their numbers.")
            raise ColumnsNeeded(cause.format(row=layout.header_row, header=headers[index]), headers, name)
    return replace(layout, columns=columns)
