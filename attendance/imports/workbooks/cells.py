"""Loads the cells of a workbook's visible sheets, and turns them into text."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from xml.parsers.expat import ExpatError

from attendance.errors import AttendanceError
from attendance.imports.workbooks import xls, zipped
from attendance.imports.workbooks.budget import Budget
from resources.language import tr

STARTS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
Cells = Sequence[Sequence[object]]
_HALF_SECOND = timedelta(milliseconds=500)
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    ExpatError,
    EOFError,
    LookupError,
    OverflowError,
    RuntimeError,
    ValueError,
)


def load(data: bytes, budget: Budget) -> dict[str, Cells]:
    """Returns each visible sheet's cells, by its name. Raises if they would not fit in ``budget``."""
    from python_calamine import CalamineError

    try:
        return _load(data, budget)
    except BaseException as error:
        # Damage can make the library's Rust panic, and that exception's class cannot be imported.
        is_panic = type(error).__name__ == "PanicException"
        if not is_panic and not isinstance(error, (CalamineError, *_DAMAGE)):
            raise
        cause = tr("{file} could not be opened ({error}). It may be damaged or have a password.")
        cause = cause.format(file=budget.name, error=str(error)[:100])
        raise AttendanceError(cause, tr("Save it again as CSV.")) from None


def _load(data: bytes, budget: Budget) -> dict[str, Cells]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    loaded, is_ods = Budget(budget.name, budget.cells, 0, 0), False
    if data.startswith(b"PK"):
        is_ods = zipped.measure(data, budget)
    else:
        xls.measure(data, budget)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    found: dict[str, Cells] = {}
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
            # Counted again, since several sheets can share the one part that was measured.
            last_row, last_column = sheet.end or (0, 0)
            loaded.take(cells=(last_row + 1) * (last_column + 1))
            found[about.name] = cells = sheet.to_python(skip_empty_area=False)
            # A cell merged down a column, such as a department, holds for each of its rows.
            for (top, left), (bottom, _) in () if is_ods else sheet.merged_cell_ranges:
                below = cells[top + 1 : bottom + 1]
                budget.take(cells=len(below))
                for row in below:
                    row[left : left + 1] = cells[top][left : left + 1]
    return found


def as_text(cells: Cells) -> Iterator[tuple[int, list[str]]]:
    """Yields each row's number and its cells as text."""
    for number, row in enumerate(cells, 1):
        yield number, [cell if isinstance(cell, str) else _text(cell) for cell in row]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # A spreadsheet keeps 15 digits. A longer number stays in the form that the ID check refuses.
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e15 else f"{cell:.15G}"
    if isinstance(cell, datetime):
        # Times are stored as fractions of a day, so 09:06 can come back as 09:05:59.999.
        return (cell + _HALF_SECOND if cell.year < date.max.year else cell).isoformat(" ", "seconds")
    if isinstance(cell, timedelta) and timedelta() <= cell < timedelta(days=1):
        cell = (datetime.min + cell).time()
    if isinstance(cell, time):
        return _text(datetime.combine(date(2000, 1, 1), cell))[11:]
    return f"{cell} 00:00:00" if isinstance(cell, date) else str(cell)
