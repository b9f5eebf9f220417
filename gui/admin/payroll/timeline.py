"""A day's stints, painted against its shift."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from attendance.clock import Clock
from attendance.reports.explanation import Explanation
from attendance.rules.model import Day, Span
from gui import theme
from resources.language import tr

# The tops of its three rows, and the room at each side for half of a time.
_SHIFT, _STINTS, _TIMES, _SIDE = 0, 24, 48, 20
_BAR, _TEXT = 20, 16
Place = Callable[[int], float]


class Timeline(QWidget):
    """Shows the shift as a band, the stints as bars under it, and a punch with no partner as a question mark."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Timeline"))
        self.setFixedHeight(_TIMES + _TEXT)
        self._shown: tuple[Day, list[Span], Clock] | None = None
        self.hide()

    def put(self, explained: Explanation | None, clock: Clock) -> None:
        self._shown = None
        if explained and explained.day and (explained.shifts or explained.day.stints):
            self._shown = explained.day, explained.shifts, clock
            self.setAccessibleDescription("; ".join(" ".join(line) for line in explained.lines))
        self.setVisible(bool(self._shown))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._shown:
            return
        day, shifts, clock = self._shown
        minutes = [stamp.minute for stamp in day.counted] + [end for shift in shifts for end in shift]
        # A lone punch with no shift is put in the middle of two hours.
        spare = max(120 - (max(minutes) - min(minutes)), 0) / 2
        since, until = min(minutes) - spare, max(minutes) + spare

        def x(minute: int) -> float:
            return _SIDE + (self.width() - 2 * _SIDE) * (minute - since) / (until - since)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPixelSize(12)
            painter.setFont(font)
            for start, end in shifts:
                name = day.shift if len(shifts) == 1 else ""
                _bar(painter, QRectF(x(start), _SHIFT, x(end) - x(start), _BAR), "info_soft", name, "info")
            _bar(painter, QRectF(_SIDE, _STINTS, self.width() - 2 * _SIDE, _BAR), "hover")
            _stints(painter, day, x)
            _times(painter, minutes, x, clock)


def _bar(painter: QPainter, place: QRectF, fill: str, text: str = "", ink: str = "surface") -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(fill))
    painter.drawRoundedRect(place, 4, 4)
    painter.setPen(theme.colour(ink))
    if painter.fontMetrics().horizontalAdvance(text) <= place.width():
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)


def _stints(painter: QPainter, day: Day, x: Place) -> None:
    # On a first-to-last shift, this shows between the stints as time that is paid all the same.
    for start, end in day.spans:
        _bar(painter, QRectF(x(start), _STINTS, x(end) - x(start), _BAR), "success_soft")
    flagged = day.flag.stamps if day.flag and day.flag.fault == "outside shift" else ()
    for came, left, _, _ in day.stints:
        if came and left:
            place = QRectF(x(came.minute), _STINTS, max(x(left.minute) - x(came.minute), 3), _BAR)
            _bar(painter, place, "warning" if came in flagged else "success")
    for stint in day.stints:
        if len(stint.stamps) == 1:
            place = QRectF(x(stint.stamps[0].minute) - 16 * (not stint.came), _STINTS, 16, _BAR)
            _bar(painter, place, *(("success", "…") if stint.running and day.inside else ("warning", "?")))


def _times(painter: QPainter, minutes: list[int], x: Place, clock: Clock) -> None:
    """Writes each time under its place, or just beside it. One with no room is left to the sum."""
    painter.setPen(theme.colour("muted"))
    taken: list[QRectF] = []
    for minute in dict.fromkeys(minutes):
        text = f"{clock.wall(minute):%H:%M}"
        width = painter.fontMetrics().horizontalAdvance(text) + 4
        for nudge in (0, 0.25, 0.5, 0.75, -0.25, -0.5):
            place = QRectF(x(minute) + width * (nudge - 0.5), _TIMES, width, _TEXT)
            fits = place.left() >= -2 and place.right() <= painter.device().width() + 2
            if fits and not any(place.intersects(other) for other in taken):
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
                taken.append(place)
                break
