"""Reads a file of punches."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, tzinfo
from operator import itemgetter
from pathlib import Path
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attendance.clock import EARLIEST, LATEST, Clock
from attendance.errors import AttendanceError
from attendance.imports import columns, dates, directions, ids, terminals
from attendance.imports.bad_rows import BadRow, BadRows, pass_over
from attendance.imports.columns import ColumnsNeeded, Format, Layout, Options
from attendance.imports.entries import RECORD, WAYS, Entries
from attendance.imports.sheets import Limits
from attendance.names import LONGEST, tidy
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from resources.language import tr
from storage import values
from storage.tables.punches import Direction

_DAY_SECONDS = 24 * 3600
_EPOCH = date(1970, 1, 1).toordinal()
_OUT_HEADERS = "out, time out, out time, clock out, check out, punch out, sign out, end time"
_PERSON_HEADERS = f"{columns.ID_HEADERS}, employee, person, user"
_ZONE_IN_HEADER = re.compile(r"(?<![a-z])(?:utc|gmt)(?![a-z]) ?(?:[-+]\d\d?(?::?\d\d)?)?", re.I)
_TWO_TIMES = re.compile(r"(?:^|\s)\d\d?:\d\d ?-\d\d?:\d\d$")
_SEVERAL_TIMES = re.compile(r":\d\d\s*\d\d?:")
_RESET_YEAR = 2000
_MOST_REMEMBERED = 100_000
_ROW = np.dtype([(name, "i4") for name in ("number", "id", "day", "time", "way", "device")])
"""A row's number, and the codes of its ID, date as written, time of day, direction as written and device."""


class _Codes(dict[str, int]):
    """Parses each distinct cell of a column once, and gives what it holds a code: its place in ``meanings``."""

    def __init__(self, parse: Callable[[str], object]) -> None:
        self._parse = parse
        self.meanings: dict[Any, int] = {}

    def __missing__(self, cell: str) -> int:
        # Times with fractions of a second may all differ.
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        code = self[cell] = self.meanings.setdefault(self._parse(cell), len(self.meanings))
        return code


@dataclass(frozen=True, slots=True)
class _Rows:
    """The rows of a file, in its order."""

    codes: NDArray[np.void]
    """A ``_ROW`` for each."""
    meanings: dict[str, list[Any]]
    """For each column, what its codes stand for."""

    def __len__(self) -> int:
        return len(self.codes)

    def distinct(self, column: str) -> list[Any]:
        """Returns the values in a column."""
        return [self.meanings[column][code] for code in np.flatnonzero(np.bincount(self.codes[column]))]

    def first_rows(self, column: str) -> dict[str, int]:
        """Returns the number of the first row with each value in a column, in the file's order."""
        never = np.iinfo(np.int32).max
        first = np.full(len(self.meanings[column]), never, np.int32)
        np.minimum.at(first, self.codes[column], self.codes["number"])
        pairs = zip(self.meanings[column][::-1], first[::-1].tolist(), strict=True)
        return {value: number for value, number in sorted(pairs, key=itemgetter(1)) if number != never}

    def each(self, column: str, convert: Callable[[Any], object], kind: type) -> NDArray[Any]:
        """Returns ``convert`` of each row's value in a column. It is called once for each distinct value."""
        return np.array([*map(convert, self.meanings[column])], kind).take(self.codes[column])


class _Refused:
    """Gathers the rows that cannot be read."""

    def __init__(self) -> None:
        self.rows: list[BadRow] = []

    def __call__(self, number: int, error: AttendanceError, cells: Sequence[str] = ()) -> None:
        self.rows.append(BadRow(number, _shown(cells), str(error)))

    def in_order(self, layout: Layout) -> list[BadRow]:
        """Returns them all. The file is gone through again for any that was refused without its text."""
        lacking = {row.number for row in self.rows if not row.text}
        rows = layout.reading.rows() if lacking else ()
        texts = {number: _shown(cells) for number, cells in rows if number in lacking}
        whole = (row if row.text else replace(row, text=texts[row.number]) for row in self.rows)
        return sorted(whole, key=lambda row: row.number)


def _shown(cells: Sequence[str]) -> str:
    return tidy(", ".join(cell.strip() for cell in cells if cell.strip())[:LONGEST])


FORMAT = Format(
    Limits(250_000_000, 5_000_000),
    {
        "person_id": _PERSON_HEADERS,
        "time": "time, date time, timestamp, punch time, check time, log time, date and time, zeit, uhrzeit, hora",
        "date": "date, punch date, log date, datum, fecha",
        "direction": "direction, log type, in out, punch type, punch state, check type, type, status, state, sentido",
        "device": "device, camera, location device id, device id, terminal, location, camara",
        "state": "state, estado",
        "class": "class, clase",
        "corrects": "corrects, corrige",
        "utc": "utc",
        "am_pm": "am pm",
    },
    (("person_id",), ("time", "date")),
    terminals.attlog_columns,
    terminals.adapt,
    signs=("corrects",),
)
FIELDS = tuple(FORMAT.headers)[:5]
"""Those worth offering when asking which column is which. Most of the rest are in Rollbook's own report."""


@dataclass(frozen=True, slots=True)
class PunchFile:
    layout: Layout
    entries: dict[str, Entries]
    """By the ID in the file, in order of time."""
    flagged: list[str]
    """Rows whose local time came twice or did not exist."""
    skipped: list[BadRow] = field(default_factory=list)


def _header_zone(header: str) -> tzinfo | None:
    """The offset of a column such as "Time (UTC)" or "Timestamp GMT+2"."""
    found = _ZONE_IN_HEADER.search(header)
    try:
        return dates.time_of_day(f"0:00 {found[0]}").tzinfo if found else None
    except ValueError:
        cause = tr("The header {header!r} names an offset that does not exist.")
        raise AttendanceError(cause.format(header=header[:60])) from None


def _time_column(layout: Layout) -> int:
    where = layout.columns
    # Rollbook's own report also gives each time in UTC, which is never in doubt.
    return where["utc"] if {"corrects", "utc"} <= where.keys() else where.get("time", where.get("date", 0))


def _rows(layout: Layout, refuse: _Refused, progress: Progress) -> _Rows:
    """Returns the rows that have an ID, something for a date, and a time of day."""
    zone = _header_zone(layout.headers[_time_column(layout)])

    def time_of_day(text: str) -> time:
        at = dates.time_of_day(text)
        return at.replace(tzinfo=zone) if zone and not at.tzinfo else at

    coders = {
        "id": _Codes(ids.person_id),
        "day": _Codes(str),
        "time": _Codes(time_of_day),
        "way": _Codes(ids.cell_text),
        "device": _Codes(lambda cell: ids.cell_text(cell)[:LONGEST]),
    }
    codes = np.frombuffer(_coded(layout, coders, refuse, progress), _ROW)
    return _Rows(codes, {name: [*coder.meanings] for name, coder in coders.items()})


def _coded(layout: Layout, coders: dict[str, _Codes], refuse: _Refused, progress: Progress) -> bytearray:
    """Returns a ``_ROW`` for each row that is not refused."""
    where = layout.columns
    id_at, time_at = where["person_id"], _time_column(layout)
    date_at, way_at, device_at = where.get("date"), where.get("direction"), where.get("device")
    # Rollbook's own report also lists voided punches and class marks, which are no one's hours.
    marks = [where.get("state", way_at), where.get("class")] if "corrects" in where else []
    half_at = where.get("am_pm")
    id_codes, day_codes, time_codes, way_codes, device_codes = coders.values()
    no_id, no_way, no_device = id_codes[""], way_codes[""], device_codes[""]
    rows, pack = bytearray(), Struct("=6i").pack
    for number, cells in layout.rows(progress, refuse):
        if marks and any(index is not None and cells[index] for index in marks):
            continue
        day, clock_time = dates.split(cells[time_at].strip())
        if not day and date_at is not None:
            day = dates.split(cells[date_at].strip())[0]
        if half_at is not None and not clock_time.lower().endswith("m"):
            clock_time += f" {cells[half_at]}"
        try:
            id_, at = id_codes[cells[id_at]], time_codes[clock_time if day else ""]
            if id_ == no_id:
                raise AttendanceError(tr("it has no ID."))
            if "-" in clock_time and _TWO_TIMES.search(cells[time_at].strip()):
                raise AttendanceError(
                    tr("{time} could be two times, or one with an offset.").format(time=clock_time),
                    tr("Put each punch on a row of its own, or write the seconds before an offset."),
                )
        except AttendanceError as error:
            refuse(number, error, cells)
            continue
        except ValueError:
            written = " ".join(
                cells[index].strip()
                for index in dict.fromkeys((time_at if date_at is None else date_at, time_at))
            )
            cause = tr("{text!r} is not a date and time.").format(text=written.strip()[:60])
            cause = cause if written.strip() else tr("it has no date and time.")
            remedy = tr("Put each punch on a row of its own.") if _SEVERAL_TIMES.search(clock_time) else ""
            refuse(number, AttendanceError(cause, remedy), cells)
            continue
        way = no_way if way_at is None else way_codes[cells[way_at]]
        device = no_device if device_at is None else device_codes[cells[device_at]]
        rows += pack(number, id_, day_codes[day], at, way, device)
    return rows


def _days(rows: _Rows, options: Options, refuse: _Refused) -> dict[str, date]:
    """Returns the date for each text, and refuses every row whose text is not a possible date."""
    first = rows.first_rows("day")
    errors: dict[int, AttendanceError] = {}
    days = dates.resolve(first, options.date_order, errors.__setitem__)
    is_recent = any(_RESET_YEAR + 10 < day.year < LATEST.year for day in days.values())
    for text, day in list(days.items()):
        # A terminal that loses power starts again from the year 2000.
        if not EARLIEST < day < LATEST or (is_recent and day.year == _RESET_YEAR):
            cause = tr("check the year in {text}. The clock may have been wrong.")
            errors[first[text]] = AttendanceError(cause.format(text=text))
            del days[text]
    refused = rows.codes[rows.each("day", lambda text: text not in days, bool)]
    for number, day_code in refused[["number", "day"]].tolist():
        refuse(number, errors[first[rows.meanings["day"][day_code]]])
    return days


def _ways(layout: Layout, rows: _Rows, options: Options) -> dict[str, Direction]:
    """Returns the direction for each text."""
    first = rows.first_rows("way")
    # Where no one presses a terminal's in and out keys, it writes the same state on every row.
    if layout.reading.terminal and len(first) == 1 and not options.directions:
        return dict.fromkeys(first, "unspecified")
    header = layout.headers[layout.columns["direction"]] if "direction" in layout.columns else ""
    return directions.resolve(first, header, options.directions)


def _refuse_outs_beside_ins(layout: Layout) -> None:
    for index in layout.unused(_OUT_HEADERS):
        raise AttendanceError(
            tr("Row {row}: the times under {header} would be left out.").format(
                row=layout.header_row, header=layout.headers[index]
            ),
            tr("Put each punch on a row of its own, with its ID, date and time."),
        )


def _refuse_row_numbers(layout: Layout, rows: _Rows) -> None:
    """Raises if the "ID" column seems to number the rows, since those numbers may be other people's IDs."""
    header = layout.headers[layout.columns["person_id"]].strip()
    if header.lower() != "id" or len(rows.distinct("id")) < len(rows):
        return
    for index in layout.unused(_PERSON_HEADERS):
        others = [
            cells[index] for _, cells in layout.rows(silent, pass_over) if "".join(cells[index : index + 1])
        ]
        if len(set(others)) < len(others) or (not others and len(rows) > 1):
            cause = tr("{header} differs on every row, so it may number the punches, and {other} the people.")
            cause = cause.format(header=header, other=layout.headers[index])
            raise ColumnsNeeded(cause, layout.headers, "person_id")


def read(
    site: Site,
    path: Path,
    options: Options | None = None,
    progress: Progress = silent,
    skip_bad: bool = False,
) -> PunchFile:
    """Reads a punch file.

    If in doubt, it raises ``ColumnsNeeded``, ``SheetNeeded``, ``DateOrderNeeded`` or ``DirectionsNeeded``.
    Once those are settled, it raises ``BadRows`` with every row that cannot be read, unless ``skip_bad``.
    """
    site.require(Right.PAYROLL)
    options = options or Options()
    layout = columns.find(path, FORMAT, options)
    if "time" not in options.columns:
        _refuse_outs_beside_ins(layout)
    refuse = _Refused()
    rows = _rows(layout, refuse, progress)
    if "person_id" not in options.columns:
        _refuse_row_numbers(layout, rows)
    # A spreadsheet gives a bare date as midnight. Under "Time", one or two of those can be real.
    if len(rows) > 2 * ("time" in layout.columns) and rows.distinct("time") == [time()]:
        cause = tr("{file} has dates but no times of day.").format(file=path.name)
        raise AttendanceError(cause, tr("Say which column has them."))
    days = _days(rows, options, refuse)
    if refuse.rows:
        rows = replace(rows, codes=rows.codes[rows.each("day", days.__contains__, bool)])
    ways, skipped = _ways(layout, rows, options), refuse.in_order(layout)
    if skipped and not rows:
        cause = tr("No row of {file} can be read.").format(file=path.name)
        raise AttendanceError(f"{cause} {skipped[0]}")
    if skipped and not skip_bad:
        raise BadRows(skipped)
    entries, doubts = _entries(rows, days, ways, Clock(site))
    numbers = rows.codes["number"]
    flagged = [
        tr("Row {row}: {cause}").format(row=numbers[at], cause=f"{why}.") for at, why in doubts.items()
    ]
    return PunchFile(layout, _by_id(rows, entries), flagged, skipped)


def _entries(
    rows: _Rows, days: dict[str, date], ways: dict[str, Direction], clock: Clock
) -> tuple[Entries, dict[int, str]]:
    """Returns each row's entry, and by its place why any local time is in doubt."""
    records, doubts = np.zeros(len(rows), RECORD), {}
    offsets = {text: clock.steady_offset(day) for text, day in days.items()}
    midnights = {text: (day.toordinal() - _EPOCH) * _DAY_SECONDS for text, day in days.items()}
    # A time with an offset of its own is brought to UTC, and any other stays local.
    wall = rows.each("day", lambda text: midnights.get(text, 0), np.int64)
    wall += rows.each("time", _seconds_into_day, np.int32)
    is_local = rows.each("time", lambda at: at.tzinfo is None, bool)
    records["written"] = 2 * wall + ~is_local
    # On all but two days a year, one subtraction converts any local time.
    records["second"] = wall - is_local * rows.each("day", lambda text: offsets.get(text) or 0, np.int32)
    is_unsteady = rows.each("day", lambda text: offsets.get(text) is None, bool)
    for place in np.flatnonzero(is_local & is_unsteady).tolist():
        day, at = (rows.meanings[column][rows.codes[column][place]] for column in ("day", "time"))
        moment = datetime.combine(days[day], at)
        records["second"][place] = values.seconds(clock.instant(moment))
        if doubt := clock.doubt(moment):
            doubts[place] = doubt
    texts = sorted({"", *rows.meanings["device"], *doubts.values()})
    places = {text: place for place, text in enumerate(texts)}
    records["way"] = rows.each("way", lambda text: WAYS.index(ways.get(text, "unspecified")), np.int8)
    records["device"] = rows.each("device", places.__getitem__, np.int32)
    records["doubt"][[*doubts]] = [places[doubt] for doubt in doubts.values()]
    return Entries(records, np.array(texts, object)), doubts


def _seconds_into_day(at: time) -> int:
    """Returns the seconds since midnight, which is UTC's if the time has an offset."""
    offset = at.utcoffset()
    return at.hour * 3600 + at.minute * 60 + at.second - (int(offset.total_seconds()) if offset else 0)


def _by_id(rows: _Rows, entries: Entries) -> dict[str, Entries]:
    """Parts the rows' entries by ID, and sorts both."""
    codes = rows.codes["id"]
    # NumPy sorts the narrowest integers by radix, which is several times as fast.
    order = np.argsort(codes.astype(np.min_scalar_type(len(rows.meanings["id"]))), kind="stable")
    parts = zip(rows.meanings["id"], np.split(order, np.cumsum(np.bincount(codes))), strict=False)
    return {id_: entries.at(part).in_order() for id_, part in sorted(parts, key=itemgetter(0)) if len(part)}
