"""A table of any objects, quick at any length because only the cells in view are ever formatted.

table = Table(tr("People"), [Column(tr("ID"), lambda p: p.person_id, 100), Column(tr("Name"), lambda p: p.name)])
table.set_rows(people)
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QLocale,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QStyledItemDelegate, QTableView, QWidget

from gui import theme
from gui.text import isolated, tooltip
from gui.widgets.basic import column

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
# The width that the style takes from a cell's text, and a little to spare.
_PADDING = 26
# Plain numbers, since looking up Qt's enumerations costs more than the rest of ``data``.
_TEXT, _ICON, _TIP, _ALIGN = (
    int(Qt.ItemDataRole[f"{name}Role"]) for name in ("Display", "Decoration", "ToolTip", "TextAlignment")
)
_SIDES = [
    side | Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
]


@dataclass(frozen=True)
class Column(Generic[T]):
    title: str
    text: Callable[[T], str]
    width: int = 0
    """In pixels. Columns with none share what is left."""
    right: bool = False
    order: Callable[[T], Any] | None = None
    """What to sort by, if not the text."""
    icon: Callable[[T], tuple[str, str] | None] | None = None
    """An icon's name and its theme colour."""
    centred: bool = False

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        return Qt.AlignmentFlag.AlignCenter if self.centred else _SIDES[self.right]


class TableModel(QAbstractTableModel, Generic[T]):
    def __init__(self, parent: QWidget, columns: Sequence[Column[T]]) -> None:
        super().__init__(parent)
        self.columns = columns
        self.rows: Sequence[T] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _ICON, _TIP, _ALIGN):
            return None
        shown, item = self.columns[index.column()], self.rows[index.row()]
        if role == _ALIGN:
            return shown.alignment
        if role == _ICON:
            drawn = shown.icon(item) if shown.icon else None
            return theme.icon(*drawn) if drawn else None
        return shown.text(item) if role == _TEXT else tooltip(shown.text(item))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _ALIGN) or orientation != Qt.Orientation.Horizontal:
            return None
        return self.columns[section].title if role == _TEXT else self.columns[section].alignment


class _Cells(QStyledItemDelegate):
    def displayText(self, value: Any, locale: QLocale | QLocale.Language) -> str:
        """Isolates the text, so that a right-to-left name that is cut short has its dots at its end."""
        return isolated(super().displayText(value, locale))


class Table(QTableView, Generic[T]):
    """Sorts when a heading is clicked. ``empty`` shows over it while it has no rows.

    ``identity`` tells which row is which, so that those selected stay selected when the rows are set again.
    """

    chosen = Signal(object)
    """A row was double-clicked, or Enter was pressed on it."""
    selection_changed = Signal()
    _wraps = False

    def __init__(
        self,
        name: str,
        columns: Sequence[Column[T]],
        *,
        empty: QWidget | None = None,
        many: bool = False,
        identity: Callable[[T], Hashable] = id,
    ) -> None:
        super().__init__()
        self.setObjectName("table")
        self.setAccessibleName(name)
        self._model = TableModel(self, columns)
        self._given: Sequence[T] = []
        self._empty, self._identity = empty, identity
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self))
        self.setShowGrid(False)
        self.setWordWrap(self._wraps)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(
            self.SelectionMode.ExtendedSelection if many else self.SelectionMode.SingleSelection
        )
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(38)
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setMinimumSectionSize(36)
        # Sorting is ours, but only this stops a click on a heading from selecting the column.
        self.setSortingEnabled(True)
        # With a selection of its own, the header does not ask every selected row about itself at each repaint.
        header.setSelectionModel(QItemSelectionModel(self._model, header))
        header.sortIndicatorChanged.connect(lambda *_: self.set_rows(self._given))
        self.doubleClicked.connect(lambda index: self.chosen.emit(self.rows[index.row()]))
        self.selectionModel().selectionChanged.connect(self.selection_changed)
        self.set_columns(columns)
        if empty:
            self.viewport().setLayout(column(empty))
            # Until the first rows are set, it is not known to be empty.
            empty.hide()

    @property
    def rows(self) -> Sequence[T]:
        """The rows, in the order shown."""
        return self._model.rows

    def set_columns(self, columns: Sequence[Column[T]]) -> None:
        """Replaces the columns, and empties the table."""
        self._model.beginResetModel()
        self._model.columns, self._model.rows, self._given = columns, [], []
        self._model.endResetModel()
        header = self.horizontalHeader()
        if header.sortIndicatorSection() >= 0:
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        for number, shown in enumerate(columns):
            mode = header.ResizeMode.Interactive if shown.width else header.ResizeMode.Stretch
            header.setSectionResizeMode(number, mode)
            if shown.width:
                header.resizeSection(number, shown.width)

    def set_rows(self, rows: Sequence[T]) -> None:
        self._given, header, chosen = rows, self.horizontalHeader(), self.selected()
        if 0 <= header.sortIndicatorSection() < len(self._model.columns):
            by = self._model.columns[header.sortIndicatorSection()]
            backwards = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            rows = sorted(rows, key=by.order or (lambda item: by.text(item).casefold()), reverse=backwards)
        scrolled = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        if chosen:
            self._select_again(chosen)
        self.verticalScrollBar().setValue(scrolled)
        if self._empty:
            self._empty.setVisible(not rows)
        self.selection_changed.emit()

    def _select_again(self, chosen: list[T]) -> None:
        wanted = set(map(self._identity, chosen))
        found = (n for n, item in enumerate(self.rows) if self._identity(item) in wanted)
        numbers = list(islice(found, len(chosen)))
        self.selectRow(numbers[0] if numbers else -1)
        if len(numbers) > 1:
            spans, index, last = QItemSelection(), self._model.index, len(self._model.columns) - 1
            # In runs, since thousands of separate ranges would be slow to paint.
            for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
                within = [number for _, number in run]
                spans.select(index(within[0], 0), index(within[-1], last))
            self.selectionModel().select(spans, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def selected(self) -> list[T]:
        spans = self.selectionModel().selection()
        ranges = (range(span.top(), span.bottom() + 1) for span in map(spans.at, range(spans.count())))
        return [self.rows[number] for number in sorted(set().union(*ranges))]

    def current(self) -> T | None:
        """The first selected row."""
        return next(iter(self.selected()), None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (item := self.current()) is not None:
            self.chosen.emit(item)
        else:
            super().keyPressEvent(event)


class WrappingTable(Table[T]):
    """A table whose rows grow to show all their text. Enter emits ``entered_on``, and not ``chosen``."""

    entered_on = Signal(object)
    _wraps = True
    _has_moved = False

    def currentChanged(self, current: Index, previous: Index) -> None:
        self._has_moved = current.isValid()
        super().currentChanged(current, previous)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Measures the rows in view first. Qt's own fitting measures every row, which is slow for thousands."""
        number, metrics = max(self.rowAt(0), 0), self.fontMetrics()
        height = self.verticalHeader().length()
        while number < len(self.rows) and self.rowViewportPosition(number) < self.viewport().height():
            tallest = max(
                metrics.boundingRect(
                    0,
                    0,
                    self.columnWidth(at) - _PADDING,
                    0,
                    Qt.TextFlag.TextWordWrap,
                    shown.text(self.rows[number]),
                ).height()
                for at, shown in enumerate(self._model.columns)
            )
            self.setRowHeight(number, max(tallest + 16, self.verticalHeader().defaultSectionSize()))
            number += 1
        # Rows that have just grown may have pushed the row that was moved to out of view.
        self._has_moved &= height != self.verticalHeader().length()
        if self._has_moved:
            self.scrollTo(self.currentIndex())
        super().paintEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat() and (item := self.current()) is not None:
            self.entered_on.emit(item)
