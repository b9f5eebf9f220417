"""How dates and statuses are worded and marked, the same on every screen."""

from collections.abc import Callable
from datetime import date, datetime
from typing import TypeVar

from PySide6.QtCore import QDate, QLocale, QTime

from attendance.people.roster import Person
from gui.text import isolated
from gui.widgets.tables import Column
from resources.language import tr, trn

T = TypeVar("T")

NOT_YOURS_TO_CHANGE = tr("This is your own attendance, so someone else must change it.")
STATUSES = {
    "present": (tr("Present"), "success", "success"),
    "in": (tr("In"), "in", "success"),
    "late": (tr("Late"), "clock", "warning"),
    "incomplete": (tr("Punch missing"), "question", "warning"),
    "absent": (tr("Absent"), "error", "error"),
    "leave": (tr("On leave"), "leave", "info"),
    "excused": (tr("Excused"), "leave", "info"),
    "holiday": (tr("Holiday"), "holiday", "info"),
    "off": (tr("Off"), "minus", "muted"),
    "expected": (tr("Not in yet"), "more", "muted"),
    "unsure": (tr("Unsure"), "question", "warning"),
    "unmarked": (tr("Not marked"), "circle", "muted"),
    "visitor": (tr("Visitor"), "person", "muted"),
    "below": (tr("Below"), "warning", "error"),
}
"""For each: its words, its icon and its colour."""


def status_column(status: Callable[[T], str], width: int = 150) -> Column[T]:
    return Column(
        tr("Status"), lambda row: STATUSES[status(row)][0], width, icon=lambda row: STATUSES[status(row)][1:]
    )


def person_columns(person: Callable[[T], Person]) -> list[Column[T]]:
    return [
        Column(tr("ID"), lambda row: person(row).person_id, 96),
        Column(tr("Name"), lambda row: person(row).name),
    ]


def date_column(title: str, day: Callable[[T], date | None], none: str = "") -> Column[T]:
    return Column(title, lambda row: day_text(day(row)) or none, 150, order=lambda row: day(row) or date.max)


def qdate(day: date) -> QDate:
    return QDate(day.year, day.month, day.day)


def pydate(day: QDate) -> date:
    return date(day.year(), day.month(), day.day())


def day_text(day: date | None, form: str = "ddd d MMM yyyy") -> str:
    return QLocale().toString(qdate(day), form) if day else ""


def time_of_day(moment: datetime, locale: QLocale | None = None) -> str:
    """Returns the hour and minute as a locale writes them, which is the window's unless given."""
    locale = locale or QLocale()
    # Some regions' short form still has seconds.
    form = locale.timeFormat(QLocale.FormatType.ShortFormat).replace(":ss", "")
    return locale.toString(QTime(moment.hour, moment.minute), form)


def weekday(number: int) -> str:
    """Returns a weekday's short name. Monday is 0."""
    return QLocale().dayName(number + 1, QLocale.FormatType.ShortFormat)


def weekdays(numbers: tuple[int, ...]) -> str:
    if len(numbers) > 2 and numbers == tuple(range(numbers[0], numbers[-1] + 1)):
        return f"{weekday(numbers[0])}–{weekday(numbers[-1])}"
    return ", ".join(map(weekday, numbers))


def headcount(count: int) -> str:
    return trn("{count:,} person", "{count:,} people", count)


def with_name(sentence: str, name: str) -> str:
    return sentence.format(name=isolated(name))
