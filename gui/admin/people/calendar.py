"""A person's month, with the chosen day beside it."""

from datetime import date

from PySide6.QtCore import QDate, QLocale, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QTextCharFormat
from PySide6.QtWidgets import QCalendarWidget

from attendance.clock import hours_and_minutes
from attendance.people.roster import Person
from attendance.timekeeping import days
from attendance.timekeeping.days import Day
from gui import theme
from gui.admin.payroll.day import DayView
from gui.admin.views import AdminPage, View, job
from gui.widgets.basic import Card, label, row
from gui.widgets.date_fields import Stepper
from gui.widgets.words import STATUSES, pydate, qdate
from resources.language import tr

_FLAT = "* { background: transparent; border: 0; selection-background-color: transparent; }"


class Month(QCalendarWidget):
    def __init__(self) -> None:
        super().__init__()
        self.days: dict[date, Day] = {}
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
        day, cell = self.days.get(pydate(shown)), QRectF(place).adjusted(2, 2, -2, -2)
        _, icon, ink = STATUSES[day.status] if day else ("", "", "muted")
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
        if day and day.status not in ("expected", "off"):
            theme.draw_icon(
                painter, icon, theme.colour(ink), QRectF(inside.right() - 16, inside.top() + 2, 16, 16)
            )
        if day and day.worked:
            font = painter.font()
            font.setPixelSize(12)
            painter.setFont(font)
            painter.setPen(theme.colour("muted"))
            painter.drawText(inside, Qt.AlignmentFlag.AlignBottom, hours_and_minutes(day.worked))
        painter.restore()


class CalendarView(View):
    live = True

    def __init__(self, page: AdminPage, person: Person, day: date) -> None:
        super().__init__(page)
        self._person = person
        self._stepper, self.month, self._totals = Stepper(day), Month(), label("", "muted", wrap=True)
        self.day = DayView(page, person, day)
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
        self.load(job(days.of, self.site, self._person, *self._stepper.span), self._show)

    def _show(self, found: list[Day]) -> None:
        self.month.days = {day.day: day for day in found}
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
