"""Recent weeks as stacked bars."""

import math
from datetime import date

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from attendance.reports.overview import Trend
from gui import theme
from gui.text import tooltip
from gui.widgets.words import STATUSES, day_text
from resources.language import count_text, tr

_PARTS = "present", "late", "absent", "leave"
_AXIS, _LINE = 44, 22
# The theme's colour for warnings is made for text, and is muddy as a bar.
_AMBER = QColor("#F2B233")


def _fill(painter: QPainter, place: QRectF, part: str) -> None:
    """Fills one part of a bar. Neighbouring parts differ in pattern too, so that the chart reads without colour."""
    if part == "leave":
        painter.fillRect(place, theme.colour("faint"))
        if place.height() > 2:
            painter.fillRect(place.adjusted(1, 1, -1, -1), theme.colour("surface"))
    elif part == "late":
        painter.fillRect(place, _AMBER)
        painter.fillRect(place, QBrush(theme.colour("surface"), Qt.BrushStyle.BDiagPattern))
    else:
        painter.fillRect(place, theme.colour("accent" if part == "present" else "error"))


def _round_up(count: int) -> int:
    """Rounds up to an even number for the top of the axis, so that the middle line is a whole number."""
    step = max(2, 2 * 10 ** (len(str(count)) - 2))
    return int(max(math.ceil(count / step), 1) * step)


class Chart(QWidget):
    def __init__(self, leave: str) -> None:
        super().__init__()
        self._names = {part: STATUSES[part][0] for part in _PARTS} | {
            "present": tr("On time"),
            "leave": leave,
        }
        self._trend: Trend = {}
        self.setAccessibleName(tr("Attendance in the last four weeks"))
        self.setMinimumSize(280, 160)

    def put(self, trend: Trend) -> None:
        self._trend = trend
        self.setAccessibleDescription("\n".join(map(self._describe, list(trend)[-7:])))
        self.update()

    def _describe(self, day: date) -> str:
        counts = ", ".join(
            f"{name} {count_text(self._trend[day][part])}" for part, name in self._names.items()
        )
        return f"{day_text(day)}: {counts}"

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._trend and _AXIS <= event.x() < self.width():
            at = (event.x() - _AXIS) * len(self._trend) // (self.width() - _AXIS)
            QToolTip.showText(event.globalPos(), tooltip(self._describe(list(self._trend)[at])), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            font = painter.font()
            font.setPixelSize(12)
            painter.setFont(font)
            painter.setPen(theme.colour("muted"))
            most = max((sum(counts[part] for part in _PARTS) for counts in self._trend.values()), default=0)
            if most:
                top = self._legend(painter) + 16
                self._bars(
                    painter, QRectF(_AXIS, top, self.width() - _AXIS, self.height() - top - _LINE), most
                )
            elif self._trend:
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, tr("The chart fills in as attendance is recorded."))

    def _legend(self, painter: QPainter) -> int:
        x = y = 0
        for part, name in self._names.items():
            width = painter.fontMetrics().horizontalAdvance(name) + 28
            if x and x + width - 10 > self.width():
                x, y = 0, y + _LINE
            _fill(painter, QRectF(x, y + 3, 12, 12), part)
            painter.drawText(QPointF(x + 17, y + 14), name)
            x += width
        return y + _LINE

    def _bars(self, painter: QPainter, plot: QRectF, most: int) -> None:
        ceiling, step = _round_up(most), plot.width() / len(self._trend)
        for count in (0, ceiling // 2, ceiling):
            y = plot.bottom() - plot.height() * count / ceiling
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), theme.colour("line"))
            side = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(QRectF(0, y - 9, _AXIS - 6, 18), side, count_text(count))
        for number, (day, counts) in enumerate(self._trend.items()):
            x, y = plot.left() + number * step, plot.bottom()
            for part in _PARTS:
                height = plot.height() * counts[part] / ceiling
                y -= height
                _fill(painter, QRectF(round(x + step * 0.14), y, round(step * 0.72), height), part)
            if number % 7 == 0:
                painter.drawText(QPointF(x, plot.bottom() + 17), day_text(day, "d MMM"))
