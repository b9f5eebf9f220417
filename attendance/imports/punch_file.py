"""Reads a file of punches."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, tzinfo
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Literal

from attendance.clock import EARLIEST, LATEST, Clock
from attendance.errors import AttendanceError
from attendance.imports import columns, dates, directions, ids, terminals
from attendance.imports.bad_rows import BadRow, BadRows, pass_over
from attendance.imports.columns import ColumnsNeeded, Format, Layout, Options
from attendance.imports.sheets import Limits
from attendance.names import LONGEST, tidy
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from resources.language import tr
from storage import values
from storage.tables.punches import Direction

Entry = tuple[int, int, Direction, str, str]
"""Unix second, a number for the time as written, direction, device, and why the time is in doubt."""

_DAY_SECONDS = 24 * 3600
_EPOCH = date(1970, 1, 1).toordinal()
_OUT_HEADERS = "out, time out, out time, clock out, check out, punch out, sign out, end time"
_PERSON_HEADERS = f"{columns.ID_HEADERS}, employee, person, user"
_ZONE_IN_HEADER = re.compile(r"(?<![a-z])(?:utc|gmt)(?![a-z]) ?(?:[-+]\d\d?(?::?\d\d)?)?", re.I)
_TWO_TIMES = re.compile(r"(?:^|\s)\d\d?:\d\d ?-\d\d?:\d\d$")
_SEVERAL_TIMES = re.compile(r":\d\d\s*\d\d?:")
_RESET_YEAR = 2000
_Row = tuple[int, str, str, time, str, str]
"""Its number, ID, date as written, time of day, direction as written and device."""


class Entries(list[Entry]):
    """One ID's entries, in order of time."""

    def __del__(self) -> None:
        """Gives other threads a turn. Freeing millions of entries without one stops the cameras for over a second."""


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


def _rows(layout: Layout, refuse: _Refused, progress: Progress) -> list[_Row]:
    """Returns the rows that have an ID, something for a date, and a time of day."""
    where = layout.columns
    id_at, time_at = where["person_id"], where.get("time", where.get("date", 0))
    date_at, way_at, device_at = where.get("date"), where.get("direction"), where.get("device")
    # Rollbook's own report also lists voided punches and class marks, which are no one's hours.
    marks = [where.get("state", way_at), where.get("class")] if "corrects" in where else []
    time_at = where.get("utc", time_at) if marks else time_at
    half_at, zone = where.get("am_pm"), _header_zone(layout.headers[time_at])
    to_id, to_time = cache(ids.person_id), cache(dates.time_of_day)
    to_text = cache(ids.cell_text)
    same: dict[str, str] = {}
    rows = []
    for number, cells in layout.rows(progress, refuse):
        if marks and any(index is not None and cells[index] for index in marks):
            continue
        day, clock_time = dates.split(cells[time_at].strip())
        if not day and date_at is not None:
            day = dates.split(cells[date_at].strip())[0]
        if half_at is not None and not clock_time.lower().endswith("m"):
            clock_time += f" {cells[half_at]}"
        try:
            id_, at = to_id(cells[id_at]), to_time(clock_time if day else "")
            if not id_:
                raise AttendanceError(tr("it has no ID."))
            if at.tzinfo and _TWO_TIMES.search(cells[time_at].strip()):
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
        if zone and not at.tzinfo:
            at = at.replace(tzinfo=zone)
        way = "" if way_at is None else to_text(cells[way_at])
        device = "" if device_at is None else to_text(cells[device_at])[:LONGEST]
        rows.append((number, id_, same.setdefault(day, day), at, way, device))
    return rows


def _first_rows(rows: list[_Row], part: Literal[2, 4]) -> dict[str, int]:
    """Returns the first row of each date, or of each direction, in the file's order."""
    first = {row[part]: row[0] for row in reversed(rows)}
    return dict(sorted(first.items(), key=itemgetter(1)))


def _days(rows: list[_Row], options: Options, refuse: _Refused) -> dict[str, date]:
    """Returns the date for each text, and refuses every row whose text is not a possible date."""
    first = _first_rows(rows, 2)
    errors: dict[int, AttendanceError] = {}
    days = dates.resolve(first, options.date_order, errors.__setitem__)
    is_recent = any(_RESET_YEAR + 10 < day.year < LATEST.year for day in days.values())
    for text, day in list(days.items()):
        # A terminal that loses power starts again from the year 2000.
        if not EARLIEST < day < LATEST or (is_recent and day.year == _RESET_YEAR):
            cause = tr("check the year in {text}. The clock may have been wrong.")
            errors[first[text]] = AttendanceError(cause.format(text=text))
            del days[text]
    for number, _, text, *_ in rows if errors else ():
        if text not in days:
            refuse(number, errors[first[text]])
    return days


def _ways(layout: Layout, rows: list[_Row], options: Options) -> dict[str, Direction]:
    """Returns the direction for each text."""
    first = _first_rows(rows, 4)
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


def _refuse_row_numbers(layout: Layout, rows: list[_Row]) -> None:
    """Raises if the "ID" column seems to number the rows, since those numbers may be other people's IDs."""
    header = layout.headers[layout.columns["person_id"]].strip()
    if header.lower() != "id" or len({row[1] for row in rows}) < len(rows):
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
    if len(rows) > 2 * ("time" in layout.columns) and all(row[3] == time() for row in rows):
        cause = tr("{file} has dates but no times of day.").format(file=path.name)
        raise AttendanceError(cause, tr("Say which column has them."))
    clock = Clock(site)
    days = {
        text: (day, (day.toordinal() - _EPOCH) * _DAY_SECONDS, clock.steady_offset(day))
        for text, day in _days(rows, options, refuse).items()
    }
    rows = [row for row in rows if row[2] in days] if refuse.rows else rows
    ways, skipped = _ways(layout, rows, options), refuse.in_order(layout)
    if skipped and not rows:
        cause = tr("No row of {file} can be read.").format(file=path.name)
        raise AttendanceError(f"{cause} {skipped[0]}")
    if skipped and not skip_bad:
        raise BadRows(skipped)
    entries, flagged = defaultdict(list), []
    for number, id_, text, at, way, device in rows:
        day, midnight, offset = days[text]
        wall = midnight + at.hour * 3600 + at.minute * 60 + at.second
        # On all but two days a year, one subtraction converts any local time.
        if offset is not None and at.tzinfo is None:
            entries[id_].append((wall - offset, 2 * wall, ways[way], device, ""))
            continue
        moment = datetime.combine(day, at)
        second, doubt = values.seconds(clock.instant(moment)), clock.doubt(moment)
        entries[id_].append((second, 2 * second + 1 if at.tzinfo else 2 * wall, ways[way], device, doubt))
        if doubt:
            flagged.append(tr("Row {row}: {cause}").format(row=number, cause=f"{doubt}."))
    return PunchFile(
        layout, {id_: Entries(sorted(entries[id_])) for id_ in sorted(entries)}, flagged, skipped
    )
