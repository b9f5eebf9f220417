"""Fields for dates and times."""

import re
from collections.abc import Callable, Mapping
from datetime import date, time, timedelta
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDateEdit, QLineEdit, QWidget

from attendance.clock import hours_and_minutes, minutes_in
from gui.widgets.basic import button, holder, label, row
from gui.widgets.dialogs import Form
from gui.widgets.fields import Choice, check_box
from gui.widgets.words import day_text, pydate, qdate, weekday
from resources.language import tr

T = TypeVar("T")
_TIME = re.compile(r"(\d\d?)(?:[:.h ]?(\d\d))? ?(?:([ap])\.?m?\.?)?")


class DateField(QDateEdit):
    def __init__(self, day: date, name: str = "") -> None:
        super().__init__(qdate(day))
        self.setAccessibleName(name)
        self.setCalendarPopup(True)
        self.setDisplayFormat("yyyy-MM-dd")
        self.setKeyboardTracking(False)
        self.setMinimumWidth(134)

    @property
    def value(self) -> date:
        # A click on a button leaves the focus here, with what was typed not yet taken in.
        self.interpretText()
        return pydate(self.date())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typing = event.text().isdigit() or event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        if typing and self.lineEdit().selectedText() == self.text():
            # Qt can drop what is typed over a whole date.
            self.setSelectedSection(self.Section.YearSection)
        # It moves on by itself after the year's last digit, and a dash would then skip the month.
        if not (event.text() in ("-", "/", ".", " ") and self.lineEdit().hasSelectedText()):
            super().keyPressEvent(event)

    def put(self, day: date) -> None:
        with QSignalBlocker(self):
            self.setDate(qdate(day))

    def drags(self, last: "DateField") -> None:
        """Keeps a last date from falling before this one."""
        self.dateChanged.connect(lambda day: last.setDate(max(day, last.date())))


def add_dates(form: Form, first: date, last: date) -> tuple[DateField, DateField]:
    """Adds From and To to a form."""
    start, end = form.add(tr("From"), DateField(first)), form.add(tr("To"), DateField(last))

    def follow() -> None:
        """Moves the last date with the first, if they were the same day."""
        nonlocal first
        if end.value == first:
            end.put(start.value)
        first = start.value

    start.dateChanged.connect(lambda _: follow())
    return start, end


class OptionalDate(QWidget):
    def __init__(self, name: str, unset: str, day: date | None, otherwise: date) -> None:
        super().__init__()
        self._date, self._unset = DateField(day or otherwise, name), check_box(unset, day is None)
        self._date.setDisabled(day is None)
        self._unset.toggled.connect(self._date.setDisabled)
        self.setLayout(row(self._date, self._unset, None))

    @property
    def value(self) -> date | None:
        return None if self._unset.isChecked() else self._date.value


class _Unreadable(Exception):
    """Raised, with a message for the user, when a field's text cannot be understood."""


class TimeField(QLineEdit):
    """Takes 9, 930, 9.30 or 5:30 pm. Qt's own time field drops keys when a whole time is typed over it.

    Read it inside ``readable``.
    """

    def __init__(self, at: time) -> None:
        super().__init__(f"{at:%H:%M}")
        self.selectAll()
        self.editingFinished.connect(readable(lambda: self.setText(f"{self.value:%H:%M}")))

    @property
    def value(self) -> time:
        if found := _TIME.fullmatch(self.text().strip().lower()):
            hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
            if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
                return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
        raise _Unreadable(tr("“{text}” is not a time. Type one such as 17:30.").format(text=self.text()))


class HoursField(QLineEdit):
    """Takes a length of time as 8, 7:30 or 7.5. Read it inside ``readable``."""

    def __init__(self, minutes: int | None, hint: str = "") -> None:
        super().__init__("" if minutes is None else hours_and_minutes(minutes).removesuffix(":00"))
        self.setPlaceholderText(hint)

    @property
    def value(self) -> int | None:
        """The minutes, or None if it is empty."""
        try:
            return minutes_in(self.text()) if self.text().strip() else None
        except ValueError:
            message = tr("“{text}” is not a number of hours. Type one such as 8 or 7:30.")
            raise _Unreadable(message.format(text=self.text())) from None


def readable(read: Callable[[], T]) -> Callable[[], T | str]:
    """Wraps a function that reads fields, so that it returns a message if one cannot be read."""

    def guarded() -> T | str:
        try:
            return read()
        except _Unreadable as error:
            return str(error)

    return guarded


class Weekdays(QWidget):
    def __init__(self, chosen: tuple[int, ...]) -> None:
        super().__init__()
        self._boxes = [check_box(weekday(number), number in chosen) for number in range(7)]
        self.setLayout(row(*self._boxes, None, spacing=0))
        self.setFocusProxy(self._boxes[0])

    @property
    def value(self) -> tuple[int, ...]:
        return tuple(number for number, box in enumerate(self._boxes) if box.isChecked())


def month_of(day: date) -> tuple[date, date]:
    first = day.replace(day=1)
    return first, (first + timedelta(31)).replace(day=1) - timedelta(1)


class Stepper(QWidget):
    """A month or a year, with buttons for the one before and the one after."""

    changed = Signal()

    def __init__(self, day: date, *, years: bool = False) -> None:
        super().__init__()
        self._years, self._label = years, label("", "heading", centre=True)
        self._label.setMinimumWidth(60 if years else 150)
        back = tr("Previous year") if years else tr("Previous month")
        on = tr("Next year") if years else tr("Next month")
        earlier = button(back, partial(self._step, 0, -1), icon="left", bare=True)
        later = button(on, partial(self._step, 1, 1), icon="right", bare=True)
        self.setLayout(row(earlier, self._label, later))
        self.put(day)

    def put(self, day: date) -> None:
        self.span = (date(day.year, 1, 1), date(day.year, 12, 31)) if self._years else month_of(day)
        self._label.setText(day_text(day, "yyyy" if self._years else "MMMM yyyy"))

    def _step(self, end: int, days: int) -> None:
        self.put(self.span[end] + timedelta(days))
        self.changed.emit()


class DateRange(QWidget):
    """Two dates, and the usual ranges by name. One that starts on "any" can also have no dates."""

    changed = Signal()

    def __init__(self, today: Callable[[], date], start: str) -> None:
        super().__init__()
        self._today = today
        self._named_on = today()
        self._terms: dict[str, tuple[date, date]] = {}
        self._pay_period_of: Callable[[date], tuple[date, date]] | None = None
        names = {
            "today": tr("Today"),
            "week": tr("Last 7 days"),
            "month": tr("This month"),
            "last month": tr("Last month"),
            "both": tr("Since last month"),
            "year": tr("Last 12 months"),
            "": tr("Other dates"),
        }
        self._names = {"any": tr("Any date"), **names} if start == "any" else names
        self._usual = Choice(tr("Dates"), self._names, self._pick).choose(start)
        self._first, self._last = DateField(today(), tr("From")), DateField(today(), tr("To"))
        self._first.drags(self._last)
        for end in (self._first, self._last):
            end.dateChanged.connect(self._typed)
        self._ends = holder(row(self._first, label("–", "muted"), self._last))
        self.setLayout(row(self._usual, self._ends))
        self._pick()

    @property
    def is_any(self) -> bool:
        return self._usual.value == "any"

    @property
    def span(self) -> tuple[date, date]:
        """The first and last date. A named range follows today's date, as the window may stay open for months."""
        if self._named_on != self._today():
            self._name_dates()
        return self._first.value, self._last.value

    def put(self, first: date, last: date) -> None:
        self._first.put(first)
        self._last.put(last)
        self._usual.choose("")
        self._ends.show()

    def offer_terms(self, terms: Mapping[str, tuple[date, date]], chosen: str | None) -> None:
        """Adds a school's terms to the ranges, by name, and chooses one. A term that is on runs up to today."""
        self._terms = {f"term {name}": span for name, span in terms.items()}
        self._names = {**{f"term {name}": name for name in terms}, **self._names}
        self._usual.offer(self._names)
        self._usual.choose(f"term {chosen}")
        self._name_dates()

    def offer_pay_periods(self, period_of: Callable[[date], tuple[date, date]] | None) -> None:
        """Adds this pay period and the last to the ranges, given the period of any date. None takes them away."""
        before, self._pay_period_of = (self._first.date(), self._last.date()), period_of
        periods = {"period": tr("This pay period"), "last period": tr("Last pay period")}
        names = list(self._names.items())
        if period_of:
            at = list(self._names).index("month")
            names[at:at] = periods.items()
        elif self._usual.value in periods:
            self._usual.choose("")
        self._usual.offer(dict(names))
        self._name_dates()
        if before != (self._first.date(), self._last.date()):
            self.changed.emit()

    def _pick(self) -> None:
        self._ends.setHidden(self.is_any)
        self._name_dates()
        self.changed.emit()

    def _name_dates(self) -> None:
        today = self._named_on = self._today()
        before = month_of(today.replace(day=1) - timedelta(1))
        spans = {
            "today": (today, today),
            "week": (today - timedelta(6), today),
            "month": (today.replace(day=1), today),
            "last month": before,
            "both": (before[0], today),
            "year": (today - timedelta(364), today),
        }
        for key, (first, last) in self._terms.items():
            spans[key] = first, today if first <= today < last else last
        if period_of := self._pay_period_of:
            spans["period"] = period_of(today)
            spans["last period"] = period_of(spans["period"][0] - timedelta(1))
        if span := spans.get(self._usual.value):
            self._first.put(span[0])
            self._last.put(span[1])

    def _typed(self) -> None:
        self._usual.choose("")
        self.changed.emit()
