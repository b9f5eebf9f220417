"""A table whose first columns stay in view while the rest scroll sideways."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from gui.widgets.tables import Index, Table

T = TypeVar("T")
_STYLE = (
    "QTableView { border: 0; border-right: 1px solid gray; border-radius: 0; border-top-left-radius: 9px; }"
)


class _Cover(QTableView):
    """A second view of a table's rows, which lies over its first columns and scrolls only up and down."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self._table = table
        self.setObjectName("table")
        self.setStyleSheet(_STYLE)
        self.setModel(table.model())
        self.setSelectionModel(table.selectionModel())
        self.setItemDelegate(table.itemDelegate())
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAutoScroll(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        header, real = self.horizontalHeader(), table.horizontalHeader()
        header.setMinimumSectionSize(real.minimumSectionSize())
        header.setSectionResizeMode(header.ResizeMode.Fixed)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        header.setSelectionModel(QItemSelectionModel(table.model(), header))
        header.sortIndicatorChanged.connect(self._sort_both)
        real.sortIndicatorChanged.connect(self._sort_both)
        table.verticalScrollBar().valueChanged.connect(self.verticalScrollBar().setValue)
        self.verticalScrollBar().rangeChanged.connect(self.follow)
        self.doubleClicked.connect(table.doubleClicked)

    def _sort_both(self, number: int, order: Qt.SortOrder) -> None:
        for view in (self, self._table):
            view.horizontalHeader().setSortIndicator(number, order)

    def follow(self) -> None:
        self.verticalScrollBar().setValue(self._table.verticalScrollBar().value())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._table.wheelEvent(event)


class FrozenTable(Table[T]):
    """Keeps its first ``frozen`` columns in view, unless they would leave little room for the rest."""

    frozen = 0
    _cover: _Cover | None = None

    def __init__(self, name: str, *, empty: QWidget | None, identity: Callable[[T], Hashable]) -> None:
        super().__init__(name, [], empty=empty, identity=identity)
        self._cover = _Cover(self)
        self._cover.hide()
        self.horizontalScrollBar().valueChanged.connect(self._place_cover)
        self.horizontalHeader().sectionResized.connect(self._place_cover)

    @property
    def frozen_width(self) -> int:
        width = sum(map(self.columnWidth, range(self.frozen)))
        return width if width < 0.6 * self.viewport().width() else 0

    def _place_cover(self) -> None:
        if not (cover := self._cover):
            return
        width, header = self.frozen_width, self.horizontalHeader()
        cover.setVisible(bool(width and self.horizontalScrollBar().value()))
        if not cover.isHidden():
            cover.setSelectionBehavior(self.selectionBehavior())
            cover.setSelectionMode(self.selectionMode())
            cover.verticalHeader().setDefaultSectionSize(self.verticalHeader().defaultSectionSize())
            for number in range(self.frozen):
                cover.setColumnWidth(number, self.columnWidth(number))
            cover.horizontalHeader().setFixedHeight(header.height())
            cover.setGeometry(header.x(), header.y(), width, header.height() + self.viewport().height())
            cover.raise_()
            cover.follow()

    def set_rows(self, rows: Sequence[T]) -> None:
        # Selecting a row again would scroll to the column under the frozen ones.
        scrolled = self.horizontalScrollBar().value()
        super().set_rows(rows)
        self.horizontalScrollBar().setValue(scrolled)

    def repaint_cells(self) -> None:
        """Draws the cells again, after a change to what the columns say of the same rows."""
        model = self.model()
        if self.rows:
            model.dataChanged.emit(
                model.index(0, 0), model.index(len(self.rows) - 1, model.columnCount() - 1)
            )

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._place_cover()

    def scrollTo(
        self, index: Index, hint: QAbstractItemView.ScrollHint = QAbstractItemView.ScrollHint.EnsureVisible
    ) -> None:
        """Scrolls a cell clear of the frozen columns. One of those is in view already."""
        bar, width = self.horizontalScrollBar(), self.frozen_width
        before = bar.value()
        super().scrollTo(index, hint)
        if width and index.column() < self.frozen:
            bar.setValue(before)
        elif (covered := width - self.columnViewportPosition(index.column())) > 0:
            bar.setValue(bar.value() - covered)
