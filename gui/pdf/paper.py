"""What every PDF shares: the page, its fonts and colours, and drawing plain text and lines on it."""

import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPen,
    QTextLayout,
)
from PySide6.QtWidgets import QApplication

from attendance.names import some_of
from resources.language import tr

_MOST_NAMED = 5
# Drawing is in tenths of a point, so that text is not rounded to whole points.
POINT = 10
PAD = 2.5 * POINT
_WRAP = Qt.TextFlag.TextWordWrap.value
_BREAK = Qt.TextFlag.TextWrapAnywhere.value
_MIDDLE = (Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute).value
LEFT, CENTRE, RIGHT = (
    _MIDDLE | flag.value
    for flag in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight)
)
INK, FAINT, RULE, HEADER = map(QColor, ("#1B2430", "#5A6575", "#C5CBD3", "#E6EAF0"))


class Font:
    def __init__(self, device: QPdfWriter, points: float, bold: bool = False) -> None:
        self.font = QFont()
        self.font.setPointSizeF(points)
        self.font.setBold(bold)
        self._metrics = QFontMetricsF(self.font, device)
        self.line = self._metrics.height()
        self.width = cache(lambda text: self._metrics.horizontalAdvance(text))

    def wrap(self, text: str, width: float) -> int:
        """Returns the wrapping flag that keeps the text within a width, or 0 if it fits."""
        if self.width(text) <= width:
            return 0
        return _WRAP if max(map(self.width, text.replace("-", "- ").split())) <= width else _BREAK

    def height(self, text: str, width: float) -> float:
        flag = self.wrap(text, width)
        return (
            self._metrics.boundingRect(QRectF(0, 0, width, 1e6), flag, text).height() if flag else self.line
        )


class Document:
    """A PDF that is being drawn in memory. It is on Letter paper in the US and Canada, and otherwise on A4."""

    _painter: QPainter

    def __init__(self, title: str) -> None:
        _start_qt()
        # Qt does not report a failed write, so Python writes the bytes.
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = self._writer = QPdfWriter(self._buffer)
        writer.setResolution(72 * POINT)
        writer.setTitle(title)
        writer.setCreator("Rollbook")
        uses_letter = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if uses_letter else QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(12, 12, 12, 10), QPageLayout.Unit.Millimeter)

    @contextmanager
    def _painting(self, path: Path) -> Iterator[None]:
        """Lets a block draw, and then writes the file."""
        with QPainter(self._writer) as self._painter:
            self._painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
            yield
        path.write_bytes(self._buffer.data().data())

    def _draw_text(self, font: Font, colour: QColor, box: QRectF, align: int, text: str) -> None:
        self._painter.setFont(font.font)
        self._painter.setPen(colour)
        self._draw_more_text(font, box, align, text)

    def _draw_more_text(self, font: Font, box: QRectF, align: int, text: str) -> None:
        """Draws with the painter's font and pen as they are. Setting them takes as long as drawing."""
        flags = align | font.wrap(text, box.width()) | Qt.TextFlag.TextDontClip.value
        self._painter.drawText(box, flags, text)

    def _draw_rule(self, colour: QColor, left: float, right: float, y: float) -> None:
        self._painter.setPen(QPen(colour, 0.4 * POINT))
        self._painter.drawLine(QPointF(left, y), QPointF(right, y))


def _start_qt() -> None:
    """Starts Qt without a display, unless it is running. Fonts need it."""
    if QApplication.instance() is None:
        # Elsewhere the usual platform needs no display, and it alone finds the system's fonts.
        QApplication(["rollbook", "-platform", "offscreen"] if sys.platform == "linux" else ["rollbook"])


def font_warning(texts: Iterable[str]) -> str:
    """Says which of a PDF's texts have a letter that no font on this computer can draw. Empty if none has."""
    _start_qt()
    distinct = list(dict.fromkeys(texts))
    missing = {letter for letter in set("".join(distinct)) if not _can_draw(letter)}
    spoilt = [text for text in distinct if not missing.isdisjoint(text)] if missing else []
    if not spoilt:
        return ""
    warning = tr(
        "This computer has no font for some letters, so the PDF shows boxes in: {texts}. "
        "Install a font that has them, such as one of the Noto fonts, then restart Rollbook and save it again."
    )
    return warning.format(texts=some_of([text[:60] for text in spoilt], _MOST_NAMED))


def _can_draw(letter: str) -> bool:
    """Lays a letter out as drawing would, so that every fallback font is tried."""
    if letter.isspace() or unicodedata.category(letter) in ("Cc", "Cf"):
        return True
    layout = QTextLayout(letter, QFont())
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    # Glyph 0 is every font's box. macOS has a font of boxes as its last fallback.
    return not any(
        0 in run.glyphIndexes() or "LastResort" in run.rawFont().familyName() for run in layout.glyphRuns()
    )
