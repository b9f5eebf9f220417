"""Writes a report as a PDF to print and sign. It needs no display, and may run in a worker thread.

Cells are painted as plain text, so nothing that a user types can become markup.
"""

from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPageLayout,
)

from attendance.errors import AttendanceError
from attendance.progress import Progress, silent
from attendance.reports.output.table import COLOURS, Column, Table, as_text
from gui.pdf.paper import (
    CENTRE,
    FAINT,
    HEADER,
    INK,
    LEFT,
    PAD,
    POINT,
    RIGHT,
    RULE,
    Document,
    Font,
    font_warning,
)
from resources.language import tr

MOST_ROWS = 50_000
_SIZES = 9, 8, 7, 6.5
_WIDEST_TEXT = 150 * POINT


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
            return CENTRE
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
    document = _Report(table)
    document.save(path, progress)
    return font_warning(document.texts())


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


class _Report(Document):
    def __init__(self, table: Table) -> None:
        super().__init__(table.title)
        self._table, self._strips, writer = table, _strips(table), self._writer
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

    def save(self, path: Path, progress: Progress) -> None:
        pages = self._pages()
        with self._painting(path):
            for number, (band, rows) in enumerate(pages, 1):
                progress(number - 1, len(pages))
                if number > 1:
                    self._writer.newPage()
                self._draw_frame(tr("Page {number} of {count}").format(number=number, count=len(pages)))
                y = self._draw_grid(band, rows)
            self._draw_ending(y)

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
