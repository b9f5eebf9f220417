"""The roll's table, with a face and one-click marks in each row, and what the register shares with it."""

import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from attendance import names
from attendance.classes import marks
from attendance.classes.marks import Mark, MarkStatus
from attendance.classes.meetings import Meeting
from attendance.people.roster import Person
from attendance.reports.school.registers import LETTERS
from gui import theme
from gui.admin.classes.roll_faces import NameCells, Portraits
from gui.admin.views import View
from gui.widgets.dialogs import confirm
from gui.widgets.tables import Column, Index, Table
from gui.widgets.words import STATUSES, person_columns, status_column
from resources.language import tr, trn

Answer = MarkStatus | Literal["clear"]
ANSWERS: dict[Answer, str] = {
    "present": STATUSES["present"][0],
    "late": STATUSES["late"][0],
    "excused": STATUSES["excused"][0],
    "absent": STATUSES["absent"][0],
    "clear": tr("Clear"),
}
Row = tuple[Mark, str]
"""A mark, and the status to show for it."""
_ID, _NAME, _STATUS, _MARKED, _FIRST_BUTTON = range(5)
_NARROW_BUTTON = 38
_COMMAND_KEYS = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


def answer_for(event: QKeyEvent) -> Answer | None:
    """Returns the mark that a key gives. Digits work too, for keyboards without these letters."""
    # On macOS, Select All has the text "a".
    if event.modifiers() & _COMMAND_KEYS:
        return None
    if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
        return "clear"
    for number, answer in enumerate(ANSWERS, 1):
        if event.text().upper() in (str(number), LETTERS.get(answer)):
            return answer
    return None


class MarkWriter:
    """Saves marks in jobs, in the order in which they were given, however quickly that was."""

    def __init__(self, view: View) -> None:
        self._page, self._lock = view.page, threading.Lock()
        self._waiting: deque[Callable[[], object]] = deque()

    def give(self, chosen: Mapping[Meeting, Sequence[Person]], answer: Answer) -> None:
        """Marks people at meetings. Asks first where one key would undo many marks, or change several meetings."""
        site, count = self._page.site, sum(map(len, chosen.values()))

        def write() -> None:
            for meeting, whom in chosen.items():
                if answer == "clear":
                    marks.clear(site, meeting, whom)
                else:
                    marks.mark(site, meeting, whom, answer)

        if len(chosen) > 1 or (answer == "clear" and count > 1):
            title = trn("Change {count:,} mark?", "Change {count:,} marks?", count)
            text = tr("This replaces what is there, including check-ins.")
            confirm(self._page, title, text, ANSWERS[answer], partial(self.run, write), danger=True)
        elif count:
            self.run(write)

    def run(self, write: Callable[[], object], done: Callable[[None], object] | None = None) -> None:
        def work(_: object) -> None:
            # Jobs may start in any order, so each takes the oldest write and not its own.
            with self._lock:
                self._waiting.popleft()()

        self._waiting.append(write)
        # The page owns the job, so that a failure is shown even after Back.
        self._page.jobs.run(self._page, work, done, ended=self._page.context.changed.emit)


def _has_button(mark: Mark, answer: Answer) -> bool:
    """Whether a row has this button. Clear is there only if there is something to clear."""
    return answer != "clear" or mark.source not in ("", "leave") or mark.status == "unsure"


class _ButtonCells(QStyledItemDelegate):
    """Draws a column as a button in each row, filled where the person has that mark."""

    def __init__(self, table: "RollTable", answer: Answer) -> None:
        super().__init__(table)
        self._table, self._answer = table, answer

    def displayText(self, value: object, locale: object) -> str:
        return ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        mark, shown = self._table.rows[index.row()]
        if not _has_button(mark, self._answer):
            return
        is_given = self._answer == (mark.status if shown == "visitor" else shown)
        tone = STATUSES[self._answer][2] if is_given else "muted"
        place = QRectF(option.rect).adjusted(2.5, 7.5, -2.5, -8.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.colour(tone if is_given else "outline"))
        painter.setBrush(theme.colour(tone if is_given else "surface"))
        painter.drawRoundedRect(place, 7, 7)
        font = painter.font()
        font.setPixelSize(13)
        font.setBold(is_given)
        painter.setFont(font)
        painter.setPen(theme.colour("surface" if is_given else "muted"))
        is_narrow = option.rect.width() <= _NARROW_BUTTON
        text = LETTERS.get(self._answer, "×") if is_narrow else ANSWERS[self._answer]
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()


class RollTable(Table[Row]):
    answered = Signal(object, str)
    """These people were given this ``Answer``."""

    def __init__(self, portraits: Portraits, marked: Callable[[Row], str], empty: QWidget) -> None:
        """``marked`` says how a row's mark was made."""
        columns: list[Column[Row]] = [
            *person_columns(lambda row: row[0].person),
            status_column(lambda row: row[1], 130),
            Column(tr("Marked"), marked, 220),
            *(Column("", partial(lambda text, _: text, text), _NARROW_BUTTON) for text in ANSWERS.values()),
        ]
        columns[_NAME] = replace(columns[_NAME], order=lambda row: names.by_surname(row[0].person.name))
        super().__init__(tr("Roll"), columns, empty=empty, many=True, identity=lambda row: row[0].person.uuid)
        self.verticalHeader().setDefaultSectionSize(46)
        self.setItemDelegateForColumn(_NAME, NameCells(self, portraits, lambda at: self.rows[at][0].person))
        for number, answer in enumerate(ANSWERS, _FIRST_BUTTON):
            self.setItemDelegateForColumn(number, _ButtonCells(self, answer))
        self.can_mark = False

    def arrange(self, *, can_mark: bool, narrow: bool) -> None:
        """Shows the buttons if ``can_mark``. A narrow table has only the names, and letters on its buttons."""
        self.can_mark = can_mark
        for number in (_ID, _STATUS, _MARKED):
            self.setColumnHidden(number, narrow)
        for number, text in enumerate(ANSWERS.values(), _FIRST_BUTTON):
            self.setColumnHidden(number, not can_mark)
            wide = self.fontMetrics().horizontalAdvance(text) + 22
            self.setColumnWidth(number, _NARROW_BUTTON if narrow else wide)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        # On the press, since a check-in may set the rows again before the release.
        if index.column() >= _FIRST_BUTTON and event.button() == Qt.MouseButton.LeftButton:
            mark, answer = self.rows[index.row()][0], list(ANSWERS)[index.column() - _FIRST_BUTTON]
            if _has_button(mark, answer):
                self.answered.emit([mark.person], answer)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Does nothing: the first click may have taken the row off the list, and put another under the pointer."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self.can_mark and (answer := answer_for(event))):
            super().keyPressEvent(event)
        elif (whom := [row[0].person for row in self.selected()]) and not event.isAutoRepeat():
            if len(whom) == 1:
                self.selectRow(min(self.currentIndex().row() + 1, len(self.rows) - 1))
            self.answered.emit(whom, answer)

    def keyboardSearch(self, search: str) -> None:
        """Does nothing: typing a name would give marks as well as move the selection."""
