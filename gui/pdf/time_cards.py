"""Writes time cards to a PDF, a page for each person, to sign. It needs no display, and may run in a worker thread."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from attendance.files import replacing
from attendance.progress import Progress, silent
from attendance.time_cards.layout import LEGEND, Layout, Line
from gui.pdf.paper import FAINT, HEADER, INK, LEFT, PAD, POINT, RIGHT, RULE, Document, Font, font_warning
from resources.language import tr

_SIZES = 9, 8, 7, 6
_WIDEST_TEXT = 15
"""The most that a shift or a day's punches may take before wrapping, in multiples of the type size."""
_NARROWEST_NOTES = 100 * POINT
_ROOM_TO_SIGN = 36 * POINT
_Lines = list[tuple[Line, list[str]]]
"""A card's lines, each with its text under each heading."""


def save(cards: Sequence[Layout], path: Path, progress: Progress = silent) -> str:
    """Saves the cards, and returns a warning if a font is missing. A failure leaves any earlier file whole."""
    with replacing(path) as draft:
        _TimeCards().save(cards, draft, progress)
    return font_warning(
        text
        for card in cards
        for text in (
            *(card.title, card.subtitle, card.approval, *card.headings),
            *(text for line in card.lines for text in (line.shift, line.notes)),
        )
    )


class _Row(NamedTuple):
    font: Font
    is_shaded: bool
    cells: list[tuple[QRectF, int, str]]
    """Each text, with its box from the row's top and its alignment."""
    height: float


class _TimeCards(Document):
    def __init__(self) -> None:
        super().__init__(tr("Time cards"))
        writer = self._writer
        self._width, self._font = writer.width(), cache(lambda size, bold=False: Font(writer, size, bold))

    def save(self, cards: Sequence[Layout], path: Path, progress: Progress) -> None:
        with self._painting(path):
            for number, card in enumerate(cards):
                progress(number, len(cards))
                if number:
                    self._writer.newPage()
                self._draw_card(card)

    def _draw_card(self, card: Layout) -> None:
        """Uses the largest type that keeps a card to one page. Only one that no type can fit takes more."""
        top = [(self._font(14, True), INK, card.title), (self._font(9), FAINT, card.subtitle)]
        ending = [
            (self._font(7), FAINT, LEGEND),
            (self._font(10, True), INK, card.to_pay),
            (self._font(9), INK, card.approval),
        ]
        frame = sum(font.height(text, self._width) + PAD for font, _, text in (*top, *ending))
        room = self._writer.height() - frame - _ROOM_TO_SIGN - self._font(8).line - 5 * PAD
        lines = [(line, card.cells(line)) for line in card.lines]
        for size in _SIZES:
            widths = self._widths(card, lines, size)
            if sum(widths) > self._width - 1 and size != _SIZES[-1]:
                continue
            header, *rows = self._rows(card, lines, size, widths)
            if header.height + sum(row.height for row in rows) <= room:
                break
        y = start = self._draw_lines(top, 0) + PAD
        y = self._draw_row(header, y)
        for row in rows:
            if y + row.height > start + room and y > start + header.height:
                self._writer.newPage()
                y = self._draw_row(header, self._draw_lines(top, 0) + PAD)
            y = self._draw_row(row, y)
        self._draw_signatures(self._draw_lines(ending, y + PAD) + _ROOM_TO_SIGN)

    def _widths(self, card: Layout, lines: _Lines, size: float) -> list[float]:
        """Returns the width of each column but the notes, which take the rest."""
        plain, bold = self._font(size), self._font(size, True)
        widths = [max(map(bold.width, heading.split())) for heading in card.headings[:-1]]
        for line, cells in lines:
            measure = (bold if line.is_sum else plain).width
            widths = list(map(max, widths, map(measure, cells)))
        widths = [min(width + 1, _WIDEST_TEXT * size * POINT) + 2 * PAD for width in widths]
        return [width * min(1, self._width / sum(widths)) for width in widths]

    def _rows(self, card: Layout, lines: _Lines, size: float, widths: list[float]) -> Iterator[_Row]:
        """Yields the headings and each line. Where many pay codes leave no room, notes go under their line."""
        spare = self._width - sum(widths)
        is_beside = spare >= _NARROWEST_NOTES
        lefts = [0, *accumulate(widths)]
        aligns = [RIGHT if card.is_hours(at) else LEFT for at in range(len(widths))]
        for line, (*texts, notes) in ((None, card.headings), *lines):
            font = self._font(size, line is None or line.is_sum)
            placed = [
                (lefts[at] + PAD, widths[at] - 2 * PAD, aligns[at], text)
                for at, text in enumerate(texts)
                if text
            ]
            if is_beside:
                placed.append((lefts[-1] + 3 * PAD, spare - 4 * PAD, LEFT, notes))
            height = max(font.height(text, width) for _, width, _, text in placed) + PAD
            cells = [(QRectF(x, 0, width, height), align, text) for x, width, align, text in placed if text]
            if line and notes and not is_beside:
                under = QRectF(lefts[1] + PAD, height, self._width - lefts[1] - 2 * PAD, 0)
                under.setHeight(font.height(notes, under.width()))
                cells.append((under, LEFT, notes))
                height += under.height()
            yield _Row(font, line is None or line.is_sum, cells, height)

    def _draw_lines(self, lines: list[tuple[Font, QColor, str]], y: float) -> float:
        for font, colour, text in lines:
            height = font.height(text, self._width)
            self._draw_text(font, colour, QRectF(0, y, self._width, height), LEFT, text)
            y += height + PAD
        return y

    def _draw_row(self, row: _Row, y: float) -> float:
        if row.is_shaded:
            self._painter.fillRect(QRectF(0, y, self._width, row.height), HEADER)
        self._painter.setFont(row.font.font)
        self._painter.setPen(INK)
        for box, align, text in row.cells:
            self._draw_more_text(row.font, box.translated(0, y), align, text)
        self._draw_rule(RULE, 0, self._width, y + row.height)
        return y + row.height

    def _draw_signatures(self, y: float) -> None:
        font, left = self._font(8), 0.0
        for words, share in (
            (tr("Employee's signature"), 0.32),
            (tr("Date"), 0.18),
            (tr("Supervisor's signature"), 0.32),
            (tr("Date"), 0.18),
        ):
            width = share * self._width - 4 * PAD
            self._draw_rule(INK, left, left + width, y)
            self._draw_text(font, FAINT, QRectF(left, y + POINT, width, font.line), LEFT, words)
            left += share * self._width
