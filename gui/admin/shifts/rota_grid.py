"""Draws the rota. Names are the rows' headings, so they stay in view, and only the cells in view are formatted."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from attendance.clock import Clock, hours_and_minutes
from attendance.reports.rota import hours_text
from attendance.schedules.rota import Cell, Line, Rota
from attendance.vocabulary.leave_words import kind_text
from gui import theme
from gui.text import isolated, tooltip
from gui.widgets.basic import column
from gui.widgets.tables import Index
from gui.widgets.words import day_text
from resources.language import tr

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_NAMES_WIDTH, _NARROWEST, _ROOM_FOR_HOURS = 200, 54, 90
_INKS = {
    "shift": ("info_soft", "text"),
    "leave": ("warning_soft", "warning"),
    "holiday": ("success_soft", "success"),
}
"""The fill and the text's colour for each state. The other states are not filled."""


def in_full(clock: Clock, cell: Cell) -> str:
    """Returns all that there is to say about a cell, on one line."""
    said = [f"{isolated(slot.name)} {hours_text(clock, slot)}" for slot in cell.worked]
    said += [tr("Leave: {kind}").format(kind=isolated(kind_text(kind))) for kind, _ in cell.plan.booked]
    said += filter(None, [cell.plan.holiday])
    words = {"no shift": tr("No shift"), "not employed": tr("Not employed")}
    said = said or [words.get(cell.state, cell.text)]
    return ", ".join(said + [tr("changed for this date")] * cell.changed)


class _Model(QAbstractTableModel):
    """A column for each date, and then one for the hours."""

    def __init__(self, parent: QWidget, clock: Clock) -> None:
        super().__init__(parent)
        self.clock, self.rota = clock, Rota([], [], frozenset(), {})
        self.lines: Sequence[Line] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() or not self.rota.days else len(self.rota.days) + 1

    def cell(self, index: Index) -> Cell | None:
        is_date = index.isValid() and index.column() < len(self.rota.days)
        return self.lines[index.row()].cells[index.column()] if is_date else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        line, cell = self.lines[index.row()], self.cell(index)
        if role == _Role.DisplayRole:
            return cell.text + "*" * cell.changed if cell else hours_and_minutes(line.minutes)
        if cell and role in (_Role.ToolTipRole, _Role.AccessibleTextRole):
            text = f"{isolated(line.person.name)}, {day_text(cell.plan.day)}: {in_full(self.clock, cell)}"
            return tooltip(text) if role == _Role.ToolTipRole else text
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            person = self.lines[section].person
            about = " · ".join(filter(None, (person.name, person.person_id, person.department)))
            return person.name if role == _Role.DisplayRole else tooltip(about)
        if section == len(self.rota.days):
            return (
                tr("Hours") if role == _Role.DisplayRole else tr("Scheduled work, without breaks and leave")
            )
        day = self.rota.days[section]
        if role == _Role.ToolTipRole:
            return tooltip(" · ".join(filter(None, (day_text(day), self.rota.holidays.get(day)))))
        remark = tr("Closed") if day in self.rota.closed else tr("Holiday") * (day in self.rota.holidays)
        return f"{day_text(day, 'ddd d')}\n{tr('Today') if day == self.clock.today() else remark}"


class _Cells(QStyledItemDelegate):
    def __init__(self, parent: QWidget, model: _Model) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, box = self._model.cell(index), option.rect.adjusted(2, 2, -2, -2)
        fill, ink = _INKS.get(cell.state, ("", "muted")) if cell else ("", "text")
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(theme.colour(fill) if fill else Qt.BrushStyle.NoBrush)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(theme.colour("info"), 2))
        elif cell and cell.changed:
            painter.setPen(QPen(theme.colour("text"), 1, Qt.PenStyle.DashLine))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box, 6, 6)
        font = option.font
        font.setPixelSize(12)
        font.setBold(not cell)
        painter.setFont(font)
        painter.setPen(theme.colour(ink))
        lines = self._lines(painter, index.data(), cell, box)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "\n".join(map(isolated, lines)))
        painter.restore()

    def _lines(self, painter: QPainter, text: str, cell: Cell | None, box: QRect) -> list[str]:
        """Returns at most two lines that fit: the shift over its hours if there is room, or else its name wrapped."""
        metrics, room, lines = painter.fontMetrics(), box.width() - 2, [text]
        if metrics.horizontalAdvance(text) > room and " " in text:
            lines = text.replace(" + ", " +").split(" ", 1)
        elif cell and len(cell.worked) == 1 and room >= _ROOM_FOR_HOURS:
            lines.append(hours_text(self._model.clock, cell.worked[0]))
        return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines]


class RotaGrid(QTableView):
    chosen = Signal(object, object, QPoint)
    """A date was clicked, or Enter or Space was pressed on it: its person, its cell, and where a menu belongs."""

    def __init__(self, clock: Clock, empty: QWidget) -> None:
        super().__init__()
        self.setObjectName("rota")
        self.setAccessibleName(tr("Rota"))
        self._model, self._empty = _Model(self, clock), empty
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self, self._model))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        names, days = self.verticalHeader(), self.horizontalHeader()
        names.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        names.setDefaultSectionSize(42)
        names.setFixedWidth(_NAMES_WIDTH)
        names.setTextElideMode(Qt.TextElideMode.ElideRight)
        days.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        days.setMinimumSectionSize(_NARROWEST)
        for header in (names, days):
            header.setSectionsClickable(False)
        self.viewport().setLayout(column(empty))
        empty.hide()
        self.clicked.connect(self._choose)

    def put(self, clock: Clock, rota: Rota, lines: Sequence[Line]) -> None:
        """Shows some of a rota's lines, and keeps the place."""
        model, scrolled, at = self._model, self.verticalScrollBar().value(), self.currentIndex()
        model.beginResetModel()
        model.clock, model.rota, model.lines = clock, rota, lines
        model.endResetModel()
        self.setCurrentIndex(model.index(at.row(), at.column()))
        self.verticalScrollBar().setValue(scrolled)
        self._empty.setVisible(not lines)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        if cell := self._model.cell(index):
            corner = self.viewport().mapToGlobal(self.visualRect(index).bottomLeft())
            self.chosen.emit(self._model.lines[index.row()].person, cell, corner)
