"""Reads dates and times in files. The order of day and month comes from the whole file, or from the user."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal

from attendance.errors import AttendanceError
from attendance.imports.bad_rows import Refuse
from attendance.names import either, tidy
from attendance.vocabulary import date_words
from resources.language import tr

DateOrder = Literal["dmy", "mdy", "ymd"]
ORDERS: tuple[DateOrder, ...] = "dmy", "mdy", "ymd"
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_TIME = re.compile(
    r"(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\.?)? ?(z|utc|gmt)? ?(?:([-+])(\d\d?):?(\d\d)?)?"
)
_SERIAL = re.compile(r"[2-6]\d{4}([.,]\d+)?")
_USUAL = re.compile(r"([0-9/.-]{8,10}) ([0-9]{1,2}:[0-9][0-9][0-9:]*)")
_TIME_START = re.compile(r"(?:^|(?<=\d)T|[\s,]+(?:at )?)(?=\d{1,2}:\d\d)")
# Chinese, Japanese and Korean put the half of the day before the time.
_HALVES = {"上午": "am", "午前": "am", "오전": "am", "下午": "pm", "午後": "pm", "오후": "pm"}
_HALF_FIRST = re.compile(rf"({'|'.join(_HALVES)}) ?([\d:]+)")
_DATE_UNITS = re.compile("[年月日년월일]")


class DateOrderNeeded(AttendanceError):
    """The date ``example`` has several ``meanings``. Ask, and read again with ``Options.date_order``."""

    def __init__(self, row: int, example: str, meanings: dict[DateOrder, date]) -> None:
        dates = either(
            f"{day.day} {date_words.month(day)} {day.year} ({order})" for order, day in meanings.items()
        )
        cause = tr("Row {row}: {example} could be {dates}.").format(row=row, example=example, dates=dates)
        super().__init__(cause, tr("Say which."))
        self.example, self.meanings = example, meanings


def split(text: str) -> tuple[str, str]:
    """The date and the time of day in a cell. Either may be missing."""
    # Most cells are of this form, and the search below takes several times as long.
    if usual := _USUAL.fullmatch(text):
        return usual.groups()  # type: ignore[return-value]
    if not text.isascii():
        text = _HALF_FIRST.sub(lambda found: f" {found[2]} {_HALVES[found[1]]}", tidy(text))
    if len(text) < 24 and _SERIAL.fullmatch(text):
        # A spreadsheet's own number for a date, from a cell that lost its format.
        moment = datetime(1899, 12, 30) + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
        return str(moment.date()), "" if text.isdecimal() else str(moment.time())
    found = _TIME_START.search(text[:100])
    return (text[: found.start()], text[found.end() :]) if found else (text, "")


def time_of_day(text: str) -> time:
    """Parses a time of day, with its offset if it has one. Raises ValueError."""
    found = _TIME.fullmatch(" ".join(text.lower().split()))
    if not found:
        raise ValueError
    hours, minutes, seconds, half, utc, sign, zone_hours, zone_minutes = found.groups()
    hour = int(hours)
    if half:
        if hour > 12:
            raise ValueError
        hour = hour % 12 + 12 * (half == "p")
    zone = UTC if utc else None
    if sign:
        zone = timezone(timedelta(hours=int(sign + zone_hours), minutes=int(sign + (zone_minutes or "0"))))
    return time(hour, int(minutes), int(seconds or 0), tzinfo=zone)


def _year(digits: str) -> int:
    if len(digits) not in (2, 4):
        raise ValueError
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 70 else 1900)


def _meanings(text: str) -> dict[DateOrder, date]:
    """What the text means in each order that gives a real date."""
    text = _DATE_UNITS.sub(" ", _WEEKDAY.sub("", text.lower().strip()))
    if re.fullmatch(r"\d{8}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    # A word in any script is a part, so that one which is not understood is never passed over.
    parts = re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    if len(parts) != 3 or len(text) > 40:
        return {}
    named = [part for part in parts if part.isalpha()]
    layouts: dict[DateOrder, str] = {"dmy": "dmy", "mdy": "mdy"}
    if named:
        months = [n for n, month in enumerate(_MONTHS, 1) if len(named[0]) > 2 and month.startswith(named[0])]
        layout = "mdy" if parts[0] == named[0] else "ymd" if len(parts[0]) == 4 else "dmy"
        parts = [str(months[0]) if months and part == named[0] else part for part in parts]
        layouts = dict.fromkeys(ORDERS, layout)
    elif len(parts[0]) == 4:
        layouts = dict.fromkeys(ORDERS, "ymd")
    elif len(parts[2]) == 2 and len(parts[0]) == 2:
        layouts["ymd"] = "ymd"
    found = {}
    for order, layout in layouts.items():
        year, month, day = (parts[layout.index(letter)] for letter in "ymd")
        with suppress(ValueError, OverflowError):
            found[order] = date(_year(year), int(month), int(day))
    return found


def _may_be_year_first(texts: Collection[str]) -> bool:
    """Whether two-digit years may come first: only with dashes, or if mainly the last number varies."""
    short = [found for text in texts if (found := re.match(r"(\d\d)([-/.])\d\d?\2(\d\d)$", text))]
    firsts, marks, lasts = ({found[part] for found in short} for part in (1, 2, 3))
    return "-" in marks or len(firsts) < min(len(lasts), 3)


def resolve(texts: Mapping[str, int], order: DateOrder | None, refuse: Refuse) -> dict[str, date]:
    """Returns the date for each text that is not refused. ``texts`` gives the row in which each first appears."""
    meanings = {text: _meanings(text) for text in texts}
    usual = [order] if order else ORDERS if _may_be_year_first(texts) else ORDERS[:2]
    fits = {one: {text for text in texts if one in meanings[text]} for one in usual}
    readable = set().union(*fits.values())
    # Where dates contradict each other, no order is ruled out: the mistake may be on either side.
    orders = [one for one in usual if fits[one] == readable] or [one for one in usual if fits[one]]
    best = max(orders, key=lambda one: (len(fits[one]), -min(map(texts.__getitem__, fits[one]), default=0)))
    for text, found in meanings.items():
        if not found:
            cause = tr("{text!r} is not a date.").format(text=text[:60])
            refuse(texts[text], AttendanceError(cause, tr("Write it like 2026-03-31.")))
        elif best not in found:
            given = tr("{text} does not order day and month as {order} says.")
            others = tr("{text} does not order day and month as the other rows do.")
            refuse(texts[text], AttendanceError((given if order else others).format(text=text, order=order)))
    for text, found in meanings.items():
        possible = {one: found[one] for one in orders if one in found}
        if len(set(possible.values())) > 1:
            raise DateOrderNeeded(texts[text], text, possible)
    return {text: found[best] for text, found in meanings.items() if best in found}


def in_rows(
    texts: Mapping[int, Iterable[str]], order: DateOrder | None, causes: dict[int, str]
) -> dict[str, date]:
    """Like ``resolve``, given each row's texts. Adds to ``causes`` every row that has one that is no date."""
    rows_with = defaultdict(list)
    for number, its in texts.items():
        for text in filter(None, its):
            rows_with[text].append(number)
    # The dates of a row share its number, so each text is refused under a number of its own.
    distinct = list(rows_with)

    def refuse(index: int, error: AttendanceError) -> None:
        causes.update(dict.fromkeys(rows_with[distinct[index]], str(error)))

    try:
        return resolve({text: index for index, text in enumerate(distinct)}, order, refuse)
    except DateOrderNeeded as doubt:
        raise DateOrderNeeded(rows_with[doubt.example][0], doubt.example, doubt.meanings) from None
