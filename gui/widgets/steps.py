"""The row of numbered steps that shows how far a wizard has got."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui import theme
from resources.language import tr


class Steps(QWidget):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self._names, self._current = names, 0
        self.setFixedHeight(30)

    def reach(self, step: int) -> None:
        self._current = step
        words = tr("Step {number} of {count}: {name}")
        self.setAccessibleName(words.format(number=step + 1, count=len(self._names), name=self._names[step]))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        widths = [32 + self.fontMetrics().horizontalAdvance(name) for name in self._names]
        gap, x = (self.width() - sum(widths)) / (len(widths) - 1), 0.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for step, (name, width) in enumerate(zip(self._names, widths, strict=True)):
                disc, now, past = QRectF(x, 3, 24, 24), step == self._current, step < self._current
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("accent" if now else "info_soft" if past else "hover"))
                painter.drawEllipse(disc)
                if past:
                    theme.draw_icon(painter, "check", theme.colour("info"), disc.adjusted(4, 4, -4, -4))
                else:
                    painter.setPen(theme.colour("white" if now else "muted"))
                    painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(step + 1))
                painter.setPen(theme.colour("text" if now else "muted"))
                painter.drawText(QRectF(x + 31, 3, width, 24), Qt.AlignmentFlag.AlignVCenter, name)
                if gap > 24:
                    painter.fillRect(QRectF(x + width + 10, 15, gap - 20, 1), theme.colour("outline"))
                x += width + gap
