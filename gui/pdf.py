"""Writes a report as a PDF to print and sign. It needs no display, and may run in a worker thread.

Cells are painted as plain text, so nothing that a user types can become markup.
"""

import sys
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any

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

from attendance.errors import AttendanceError
from attendance.progress import Progress, silent
from attendance.reports.table import COLOURS, Column, Table, as_text, some_of
from resources.language import tr

MOST_ROWS = 50_000
_MOST_NAMED = 5
# Drawing is in tenths of a point, so that text is not rounded to whole points.
POINT = 10
_SIZES = 9, 8, 7, 6.5
PAD = 2.5 * POINT
_WIDEST_TEXT = 150 * POINT
_WRAP = Qt.TextFlag.TextWordWrap.value
_BREAK = Qt.TextFlag.TextWrapAnywhere.value
_MIDDLE = (Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute).value
LEFT, _CENTRE, RIGHT = (
    _MIDDLE | flag.value
    for flag in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight)
)
INK, FAINT, RULE, HEADER = map(QColor, ("#1B2430", "#5A6575", "#C5CBD3", "#E6EAF0"))


@dataclass(slots=True)
class _Strip:
    """A column as it is printed."""

    column: Column
    cells: list[str]
    values: list[Any]
    width: float = 0

    @property
    def pad(self) -> float:
        """The space at each side of a cell."""
        return PAD / 2 if self.column.on_end and self.column.kind == "status" else PAD

    @property
    def align(self) -> int:
        if self.column.kind == "status" or self.column.on_end:
            return _CENTRE
        return LEFT if self.column.kind in ("text", "date", "time", "second") else RIGHT


def write(table: Table, path: Path, progress: Progress = silent) -> str:
    """Writes the table to a PDF, and returns any ``font_warning``.

    Call it through ``reports.save``, which keeps an earlier file if it fails.
    """
    table = table.for_people
    if len(table.rows) > MOST_ROWS:
        raise AttendanceError(
            tr("A PDF holds at most {count:,} rows.").format(count=MOST_ROWS),
            tr("Choose fewer, or save as CSV or Excel."),
        )
    start_qt()
    # Qt does not report a failed write, so Python writes the bytes.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    document = _Document(table, QPdfWriter(buffer))
    document.paint(progress)
    path.write_bytes(buffer.data().data())
    return font_warning(document.texts())


def start_qt() -> None:
    """Starts Qt without a display, unless it is running. Fonts need it."""
    if QApplication.instance() is None:
        # Elsewhere the usual platform needs no display, and it alone finds the system's fonts.
        QApplication(["rollbook", "-platform", "offscreen"] if sys.platform == "linux" else ["rollbook"])


def font_warning(texts: Iterable[str]) -> str:
    """Says which of a PDF's texts have a letter that no font on this computer can draw. Empty if none has."""
    start_qt()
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


def _time_text(at: datetime, day: date) -> str:
    """Returns the time alone, since its row gives the date. One on another day gets "+1" or the like."""
    return f"{at:%H:%M}" + (f" {(at.date() - day).days:+}" if at.date() != day else "")


def _strips(table: Table) -> list[_Strip]:
    days = [row[0] for row in table.rows] if table.columns[0].kind == "date" else None
    strips: list[_Strip] = []
    totals = table.totals()
    for index, column in enumerate(table.columns):
        cells = [row[index] for row in table.rows] if column.printed else []
        if column.kind == "time" and days:
            texts = [_time_text(at, day) if at else "" for at, day in zip(cells, days, strict=False)]
        else:
            texts = [as_text(column.kind, cell) for cell in cells]
        if totals and column.printed:
            texts.append(as_text(column.kind, totals[index]))
        if column.kind == "text" and strips and strips[-1].align == RIGHT and any(texts):
            # Text straight after a number would read as part of it.
            strips.append(_Strip(Column("", ""), [""] * len(texts), []))
        if column.printed and (any(texts) or column.kind != "text" or not texts):
            strips.append(_Strip(column, texts, cells))
    return strips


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


class _Document:
    def __init__(self, table: Table, writer: QPdfWriter) -> None:
        self._table, self._writer, self._strips = table, writer, _strips(table)
        writer.setResolution(72 * POINT)
        writer.setTitle(table.title)
        writer.setCreator("Rollbook")
        uses_letter = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if uses_letter else QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(12, 12, 12, 10), QPageLayout.Unit.Millimeter)
        self._title, self._small = Font(writer, 14, bold=True), Font(writer, 8)
        self._count = len(table.rows) + bool(table.totalled and table.rows)
        self._fit()
        self._top = self._title.line + self._small.height(table.subtitle, writer.width()) + 6 * POINT
        self._bottom = writer.height() - self._small.line - 6 * POINT

    def texts(self) -> list[str]:
        """Returns all the text that may have come from a user."""
        cells = (cell for strip in self._strips for cell in (strip.column.label, *strip.cells))
        return [*cells, self._table.title, self._table.subtitle, self._table.note]

    def _fit(self) -> None:
        """Chooses the page, type size and column widths: portrait if it fits, else landscape, then smaller type."""
        upright, sideways = QPageLayout.Orientation.Portrait, QPageLayout.Orientation.Landscape
        attempts = [(upright, _SIZES[0], _WIDEST_TEXT), *((sideways, s, _WIDEST_TEXT) for s in _SIZES[:-1])]
        for orientation, size, widest in [*attempts, (sideways, _SIZES[-1], 0.65 * _WIDEST_TEXT)]:
            self._writer.setPageOrientation(orientation)
            self._body, self._head = Font(self._writer, size), Font(self._writer, size, bold=True)
            for strip in self._strips:
                longest = sorted(set(strip.cells), key=len)[-200:]
                widths = [*map(self._body.width, longest)]
                if strip.column.on_end:
                    widths.append(self._head.line - 2 * strip.pad)
                else:
                    widths += map(self._head.width, strip.column.label.split())
                widths += map(self._head.width, strip.cells[len(self._table.rows) :])
                strip.width = min(max(widths, default=0) + 1, widest * size / _SIZES[0]) + 2 * strip.pad
            if sum(strip.width for strip in self._strips) <= self._writer.width():
                return

    def _bands(self) -> list[list[_Strip]]:
        """Splits the columns into groups that each fit a page. Every group repeats the date, ID and name."""
        keys = [strip for strip in self._strips if strip.column.name in ("date", "person_id", "name")]
        room = self._writer.width()
        bands: list[list[_Strip]] = [[]]
        for strip in self._strips:
            if sum(other.width for other in bands[-1]) + strip.width > room:
                bands.append(keys.copy())
            bands[-1].append(strip)
        spare = room - sum(strip.width for strip in bands[0])
        for strip in self._strips if len(bands) == 1 else ():
            strip.width += spare / len(self._strips)
        return bands

    def _header_height(self, band: list[_Strip]) -> float:
        return 2 * PAD + max(
            self._head.width(strip.column.label) + 1
            if strip.column.on_end
            else self._head.height(strip.column.label, strip.width - 2 * PAD)
            for strip in band
        )

    def _pages(self) -> list[tuple[list[_Strip], list[tuple[int, float]]]]:
        """Returns each page's columns, and its row numbers with their heights."""
        signatures = (52 if self._table.signed else 6) * POINT
        ending = self._small.height(self._table.note, self._writer.width()) + signatures
        pages: list[tuple[list[_Strip], list[tuple[int, float]]]] = []
        bands, count = self._bands(), self._count
        for band in bands:
            texts = [strip for strip in band if strip.column.kind == "text"]
            room = self._bottom - self._top - self._header_height(band)
            left = room
            pages.append((band, []))
            for row in range(count):
                lines = (self._body.height(strip.cells[row], strip.width - 2 * PAD) for strip in texts)
                height = min(max(lines, default=self._body.line) + PAD, room - ending)
                # The last row stays with the signatures, so that no one signs an empty page.
                if height + (ending if band is bands[-1] and row == count - 1 else 0) > left and pages[-1][1]:
                    pages.append((band, []))
                    left = room
                pages[-1][1].append((row, height))
                left -= height
        return pages

    def paint(self, progress: Progress) -> None:
        pages = self._pages()
        with QPainter(self._writer) as painter:
            self._painter = painter
            painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
            for number, (band, rows) in enumerate(pages, 1):
                progress(number - 1, len(pages))
                if number > 1:
                    self._writer.newPage()
                self._draw_frame(tr("Page {number} of {count}").format(number=number, count=len(pages)))
                y = self._draw_grid(band, rows)
            self._draw_ending(y)

    def _draw_text(self, font: Font, colour: QColor, box: QRectF, align: int, text: str) -> None:
        self._painter.setFont(font.font)
        self._painter.setPen(colour)
        flags = align | font.wrap(text, box.width()) | Qt.TextFlag.TextDontClip.value
        self._painter.drawText(box, flags, text)

    def _draw_rule(self, colour: QColor, left: float, right: float, y: float) -> None:
        self._painter.setPen(QPen(colour, 0.4 * POINT))
        self._painter.drawLine(QPointF(left, y), QPointF(right, y))

    def _draw_frame(self, page: str) -> None:
        width, title, small = self._writer.width(), self._title, self._small
        state = self._table.state
        heading = QFontMetricsF(title.font, self._writer).elidedText(
            self._table.title, Qt.TextElideMode.ElideRight, width - title.width(f"  {state}")
        )
        self._draw_text(title, FAINT, QRectF(0, 0, width, title.line), RIGHT, state)
        self._draw_text(title, INK, QRectF(0, 0, width, title.line), LEFT, heading)
        below = QRectF(0, title.line, width, self._top - title.line - 6 * POINT)
        self._draw_text(small, FAINT, below, LEFT, self._table.subtitle)
        foot = QRectF(0, self._writer.height() - small.line, width, small.line)
        self._draw_text(small, FAINT, foot, RIGHT, page)

    def _draw_heading(self, strip: _Strip, x: float, height: float) -> None:
        box, align = QRectF(x + PAD, self._top, strip.width - 2 * PAD, height), strip.align
        self._painter.save()
        if strip.column.on_end:
            self._painter.translate(x, self._top + height)
            self._painter.rotate(-90)
            box, align = QRectF(PAD, 0, height - PAD, strip.width), LEFT
        self._draw_text(self._head, INK, box, align, strip.column.label)
        self._painter.restore()

    def _draw_grid(self, band: list[_Strip], rows: list[tuple[int, float]]) -> float:
        painter, header = self._painter, self._header_height(band)
        width = sum(strip.width for strip in band)
        painter.fillRect(QRectF(0, self._top, width, header), HEADER)
        lefts = [sum(strip.width for strip in band[:index]) for index in range(len(band))]
        for strip, x in zip(band, lefts, strict=True):
            self._draw_heading(strip, x, header)
        y = self._top + header
        for row, height in rows:
            is_total = row == len(self._table.rows)
            if is_total:
                painter.fillRect(QRectF(0, y, width, height), HEADER)
            for strip, x in zip(band, lefts, strict=True):
                if text := strip.cells[row]:
                    if strip.column.kind == "status" and (fill := COLOURS.get(strip.values[row])):
                        painter.fillRect(QRectF(x + 3, y + 3, strip.width - 6, height - 6), QColor(fill))
                    box = QRectF(x + strip.pad, y, strip.width - 2 * strip.pad, height)
                    self._draw_text(self._head if is_total else self._body, INK, box, strip.align, text)
            y += height
            self._draw_rule(RULE, 0, width, y)
        return y

    def _draw_ending(self, y: float) -> None:
        width, small = self._writer.width(), self._small
        note = self._table.note if self._table.rows else tr("There is nothing to report.")
        height = small.height(note, width)
        self._draw_text(small, FAINT, QRectF(0, y + 5 * POINT, width, height), LEFT, note)
        y += height + 38 * POINT
        signatures = tr("Prepared by"), tr("Approved by"), tr("Date")
        for index, label in enumerate(signatures if self._table.signed else ()):
            left = index * width / 3
            self._draw_rule(INK, left, left + width / 3.5, y)
            self._draw_text(small, FAINT, QRectF(left, y + POINT, width / 3.5, small.line), LEFT, label)
