"""Reads a timetable's cells: weekdays in English or Spanish, times of day, and lists of names."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, time, timedelta

from attendance.errors import AttendanceError
from attendance.imports import dates
from resources.language import tr

_ENGLISH = "mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays"
_SPANISH = "lunes", "martes", "miercoles", "jueves", "viernes", "sabados", "domingos"
_NAMES = {
    name[:length]: day
    for week in (_ENGLISH, _SPANISH)
    for day, name in enumerate(week)
    for length in range(2, len(name) + 1)
} | {"weds": 2}
_ENGLISH_LETTERS = {letter: day for day, letter in enumerate("mtwrfsu")}
_SPANISH_LETTERS = {letter: day for day, letter in enumerate("lmxjvsd")}
_DASHES = "-‐‑–—−"
_THROUGH = re.compile(rf"\s*[{_DASHES}]\s*|\s+(?:to|through|thru|until|a|al|hasta)\s+(?!\.? ?m\b)")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h]?(\d\d))?(:\d\d(?:[.,]\d+)?)? ?(?:h|hrs?|([ap])\.? ?(?:m\.?)?)?")
_EARLIEST_HOUR = 6
_NOTHING = "", "-", "–", "—", "n/a", "none", "tba", "tbc", "tbd"


def is_blank(cell: str) -> bool:
    return cell.casefold() in _NOTHING


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())


def weekday_named(cell: str) -> int | None:
    """Returns the weekday, with Monday as 0, if the cell holds only its name or an abbreviation."""
    return _NAMES.get(_unaccented(cell).strip(" ."))


def are_spanish(header: str, day_cells: Iterable[str]) -> bool:
    """Whether a column's one-letter days are Spanish, in which M is Tuesday and not Monday."""
    letters = set(_unaccented("".join(cell for cell in day_cells if weekday_named(cell) is None)))
    if letters & set("twf"):
        return False
    return bool(letters & set("lxjv")) or _unaccented(header).startswith("dia")


def weekdays(cell: str, spanish: bool) -> set[int]:
    """Returns the days in "Mon, Wed", "Mon-Fri", "MWF", "TuTh" or "lunes y jueves"."""
    letters = _SPANISH_LETTERS if spanish else _ENGLISH_LETTERS

    def days_in(word: str) -> list[int]:
        # Codes such as MW and TTh are run together. They must be in order, so that another word is not taken for one.
        parts = [word] if word in _NAMES else re.findall("mo|tu|we|th|fr|sa|su|lu|ma|mi|ju|vi|.", word)
        found = [_NAMES.get(part, letters.get(part, -1)) for part in parts]
        if not found or -1 in found or found != sorted(set(found)):
            cause = tr("{text!r} does not name days of the week.").format(text=cell[:60])
            raise AttendanceError(cause, tr("Write them like Mon, Wed or Mon-Fri."))
        return found

    text = re.sub(r"^(de|every|los) ", "", _unaccented(cell).replace("weekdays", "mon-fri"))
    text = re.sub(r"\.(?=\w)", " ", text).replace(".", "")
    days: set[int] = set()
    for item in re.split(r"(?:[,;/&+|\s]|\band\b|\by\b)+", _THROUGH.sub("-", text).strip(" ,;")):
        found = [day for word in item.split("-") for day in days_in(word)]
        if item.count("-") == 1 and len(found) == 2:
            found = [(found[0] + step) % 7 for step in range((found[1] - found[0]) % 7 + 1)]
        days.update(found)
    return days


def holds_time(cell: str) -> bool:
    return bool(re.search(r"\d:\d\d", cell)) and not holds_date(cell)


def holds_date(cell: str) -> bool:
    """Whether a cell starts with a date. A spreadsheet may put its own day zero before a time, which is none."""
    is_date = re.match(r"(\w+,? )?\d+([-/. ])\w+\2\d\d+(?![:.]\d)", cell)
    return bool(is_date) and not cell.startswith(("1899-12-3", "1900-01-0", "1904-01-01"))


def _clock(cell: str) -> tuple[time, str]:
    """Returns a time of day as it is written, and "a" or "p" if the cell says which half of the day."""
    text = cell.casefold().replace("noon", "12pm")
    if re.fullmatch(r"0[.,]\d{3,}|0[.,](5|75)", text):
        # A spreadsheet's own number for a time, from a cell that lost its format.
        return (datetime.min + timedelta(minutes=round(float(text.replace(",", ".")) * 1440))).time(), ""
    found = _CLOCK.fullmatch(text) or _CLOCK.fullmatch(dates.split(cell)[1].casefold())
    if not found or int(found[2] or 0) > 59 or int(found[1]) > (12 if found[4] else 23):
        cause = tr("{text!r} is not a time of day.").format(text=cell[:60])
        raise AttendanceError(cause, tr("Write it like 09:00 or 2:30 pm."))
    return time(int(found[1]), int(found[2] or 0)), found[4] or ""


def _in_half(at: time, half: str) -> time:
    return at.replace(hour=at.hour % 12 + 12 * (half == "p")) if half and at.hour <= 12 else at


def _after(start: time, length: str) -> time:
    """Returns the end of a lesson whose length is in minutes (90), or in hours (1:30 or 1.5)."""
    found = re.fullmatch(r"(\d\d?):(\d\d)(?::00)?|(\d{1,3}(?:[.,]\d+)?) ?(m\w*|h\w*)?", length.casefold())
    if not found:
        cause = tr("{text!r} is not a length of time.").format(text=length[:60])
        raise AttendanceError(cause, tr("Write it in minutes, like 90."))
    if found[1]:
        minutes = 60.0 * int(found[1]) + int(found[2])
    else:
        minutes = float(found[3].replace(",", "."))
        minutes *= 60 if (found[4] or ("h" if minutes < 10 else "m"))[0] == "h" else 1
    return (datetime.combine(datetime.min, start) + timedelta(minutes=round(minutes))).time()


def times(start: str, end: str, length: str) -> tuple[time, time]:
    """Returns when a lesson starts and ends. ``start`` may hold both, as in "09:00-10:30" or "1-2:30 pm"."""
    if len(both := _THROUGH.split(re.sub("^(de|from) ", "", start.casefold()))) == 2:
        start, end = both
    if not start:
        raise AttendanceError(tr("it has no time."))
    begins, half = _clock(start)
    if not (end or length):
        raise AttendanceError(tr("it has no end time."), tr("Give one, or a range such as 09:00-10:30."))
    ends, end_half = _clock(end) if end else (time(), "")
    ends = _in_half(ends, end_half)
    if end_half and not half:
        half = end_half if _in_half(begins, end_half) < ends else "a"
    begins = _in_half(begins, half)
    if not end:
        ends = _after(begins, length)
    elif half and not end_half and ends <= begins:
        ends = _in_half(ends, "p")
    remedy = tr("Write 14:00 or 2 pm for two in the afternoon.")
    if begins.hour < _EARLIEST_HOUR and not (half or re.fullmatch(r"0\d:\d\d", start)):
        raise AttendanceError(tr("{time} would be at night.").format(time=start), remedy)
    if ends <= begins:
        raise AttendanceError(tr("A lesson must end after it starts."), remedy)
    return begins, ends


def teachers(cell: str) -> list[str]:
    """Returns the names in a cell. One comma is taken for "Surname, Given" unless it is between two full names."""
    found = []
    for part in re.split(r"[;|/&]| and ", cell):
        pieces = [piece.strip() for piece in part.split(",") if piece.strip()]
        is_list = len(pieces) > 1 and all(" " in piece or "@" in piece for piece in pieces)
        found += pieces if is_list else [part.strip()]
    return [name for name in found if not is_blank(name)]
