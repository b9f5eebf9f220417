"""A person's month, with the chosen day beside it."""

from collections import Counter
from datetime import date

from PySide6.QtCore import QDate, QLocale, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QTextCharFormat
from PySide6.QtWidgets import QCalendarWidget

from attendance.classes import school_day
from attendance.classes.school_day import DayMark
from attendance.clock import hours_and_minutes
from attendance.people.roster import Person
from attendance.timekeeping import days, holiday_calendar
from attendance.timekeeping.days import Day
from gui import theme
from gui.admin.payroll.day import DayView
from gui.admin.people.school_day import SchoolDayView
from gui.admin.views import AdminPage, View, job
from gui.widgets.basic import Card, label, row
from gui.widgets.date_fields import Stepper
from gui.widgets.words import STATUSES, pydate, qdate
from resources.language import tr

_FLAT = "* { background: transparent; border: 0; selection-background-color: transparent; }"


class Month(QCalendarWidget):
    def __init__(self) -> None:
        super().__init__()
        self.days: dict[date, tuple[str, str]] = {}
        """Each date's status, and a short text to go under it."""
        self.setAccessibleName(tr("Calendar"))
        self.setNavigationBarVisible(False)
        self.setDateEditEnabled(False)
        self.setVerticalHeaderFormat(self.VerticalHeaderFormat.NoVerticalHeader)
        self.setFirstDayOfWeek(QLocale().firstDayOfWeek())
        self.setStyleSheet(_FLAT)
        heading = QTextCharFormat()
        heading.setBackground(Qt.GlobalColor.transparent)
        self.setHeaderTextFormat(heading)
        for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
            self.setWeekdayTextFormat(weekend, QTextCharFormat())

    def paintCell(self, painter: QPainter, place: QRect, shown: QDate) -> None:
        if shown.month() != self.monthShown():
            return
        (status, text), cell = self.days.get(pydate(shown), ("", "")), QRectF(place).adjusted(2, 2, -2, -2)
        _, icon, ink = STATUSES.get(status, ("", "", "muted"))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = painter.pen()
        pen.setColor(theme.colour("info"))
        pen.setWidth(2)
        painter.setPen(pen) if shown == self.selectedDate() else painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("ground" if ink == "muted" else f"{ink}_soft"))
        painter.drawRoundedRect(cell, 8, 8)
        inside = cell.adjusted(7, 4, -6, -4)
        painter.setPen(theme.colour("text"))
        painter.drawText(inside, Qt.AlignmentFlag.AlignTop, str(shown.day()))
        if status not in ("", "expected", "off"):
            theme.draw_icon(
                painter, icon, theme.colour(ink), QRectF(inside.right() - 16, inside.top() + 2, 16, 16)
            )
        if text:
            font = painter.font()
            font.setPixelSize(12)
            painter.setFont(font)
            painter.setPen(theme.colour("muted"))
            painter.drawText(inside, Qt.AlignmentFlag.AlignBottom, text)
        painter.restore()


class CalendarView(View):
    live = True

    def __init__(self, page: AdminPage, person: Person, day: date) -> None:
        super().__init__(page)
        self._person = person
        self._stepper, self.month, self._totals = Stepper(day), Month(), label("", "muted", wrap=True)
        self.day = SchoolDayView(page, person, day) if self.school else DayView(page, person, day)
        self.month.setSelectedDate(qdate(day))
        self._stepper.changed.connect(lambda: self.month.setSelectedDate(qdate(self._stepper.span[0])))
        self.month.currentPageChanged.connect(self._turn)
        self.month.selectionChanged.connect(lambda: self.day.turn_to(pydate(self.month.selectedDate())))
        card = Card(row(self._stepper, None), self.month, self._totals, margin=14)
        card.body.setStretch(1, 1)
        both = row(card, self.day, spacing=18)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self.body.addLayout(both)

    def _turn(self, year: int, month: int) -> None:
        self._stepper.put(date(year, month, 1))
        self.refresh()

    def refresh(self) -> None:
        site, person, span = self.site, self._person, self._stepper.span

        def read_marks(_: object) -> tuple[list[DayMark], dict[date, str]]:
            marks = school_day.between(site, [person], *span, other_dates=True)[person.uuid]
            return marks, holiday_calendar.between(site, *span)

        if self.school:
            self.load(read_marks, lambda found: self._show_marks(*found))
        else:
            self.load(job(days.of, site, person, *span), self._show_hours)

    def _show_marks(self, marks: list[DayMark], holidays: dict[date, str]) -> None:
        self.month.days = dict.fromkeys(holidays, ("holiday", "")) | {
            one.day: (one.status, "") for one in marks
        }
        self.month.updateCells()
        counts = Counter[str](one.status for one in marks)
        text = tr("Present: {present}. Late: {late}. Excused: {excused}. Absent: {absent}.")
        self._totals.setText(text.format_map(counts) if counts.keys() - {"in"} else "")

    def _show_hours(self, found: list[Day]) -> None:
        self.month.days = {
            day.day: (day.status, hours_and_minutes(day.worked) if day.worked else "") for day in found
        }
        self.month.updateCells()
        text = tr("Worked {worked}, with {overtime} overtime. Days late: {late}. Absent: {absent}.")
        self._totals.setText(
            text.format(
                worked=hours_and_minutes(sum(day.worked or 0 for day in found)),
                overtime=hours_and_minutes(sum(day.overtime or 0 for day in found)),
                late=sum(day.late > 0 for day in found),
                absent=f"{sum(1 - day.leave_days for day in found if day.status == 'absent'):g}",
            )
        )
