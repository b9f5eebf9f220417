"""Fields that give and take Python's own values."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QMenu, QPushButton, QSpinBox

from gui.text import escape_shortcuts
from gui.widgets.basic import button, field
from gui.widgets.tables import Table
from resources.language import tr

T = TypeVar("T")


class Choice(QComboBox, Generic[T]):
    def __init__(
        self, name: str, options: Mapping[T, str], changed: Callable[[], object] | None = None
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self.setMaxVisibleItems(14)
        self._options: dict[T, str] = {}
        self.offer(options)
        if changed:
            self.currentIndexChanged.connect(lambda _: changed())

    @property
    def value(self) -> T:
        return list(self._options)[self.currentIndex()]

    def offer(self, options: Mapping[T, str]) -> None:
        """Replaces the options, keeping the choice if it is still there. It does not call ``changed``."""
        if options != self._options:
            kept = [self.value] if self._options else []
            self._options = dict(options)
            with QSignalBlocker(self):
                self.clear()
                self.addItems(list(options.values()))
            for value in kept:
                self.choose(value)

    def choose(self, value: T) -> "Choice[T]":
        if value in self._options:
            with QSignalBlocker(self):
                self.setCurrentIndex(list(self._options).index(value))
        return self


def department_options(departments: Iterable[str]) -> dict[str | None, str]:
    return {None: tr("All departments"), **{name: name for name in departments}}


def suggestion_field(suggestions: Iterable[str], text: str) -> QComboBox:
    """Makes a field that takes any text, and offers some to pick from."""
    made = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    # Completion would turn a new "Sales" into an existing "Sales North".
    made.setCompleter(None)  # type: ignore[arg-type]
    made.addItems(list(suggestions))
    made.setCurrentText(text)
    return made


def number(value: int, least: int, most: int, unit: str = "") -> QSpinBox:
    made = QSpinBox(minimum=least, maximum=most, suffix=f" {unit}" if unit else "")
    made.setValue(value)
    return made


def check_box(text: str, on: bool = False, changed: Callable[[], object] | None = None) -> QCheckBox:
    made = QCheckBox(escape_shortcuts(text))
    made.setAccessibleName(text)
    made.setChecked(on)
    if changed:
        made.toggled.connect(lambda _: changed())
    return made


def search_field(changed: Callable[[], object], hint: str = "") -> QLineEdit:
    """Makes a search field, which Ctrl+F goes to."""
    made = field(tr("Search"), hint=hint or tr("Search by name or ID"))
    made.setClearButtonEnabled(True)
    made.textChanged.connect(lambda _: changed())
    QShortcut(QKeySequence(QKeySequence.StandardKey.Find), made).activated.connect(made.setFocus)
    return made


def menu_button(text: str, items: Callable[[], Mapping[str, Callable[[], object]]], icon: str) -> QPushButton:
    """Makes a button that opens a menu. ``items`` is called each time that it opens."""

    def drop() -> None:
        menu = QMenu(made)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, chosen in items().items():
            menu.addAction(escape_shortcuts(name)).triggered.connect(lambda _=False, chosen=chosen: chosen())
        corner = made.rect().bottomRight()
        menu.popup(made.mapToGlobal(corner + QPoint(-menu.sizeHint().width(), 4)))

    made = button(text, drop, icon=icon)
    return made


def row_button(table: Table[T], text: str, act: Callable[[T], object], **look: Any) -> QPushButton:
    """Makes a button that acts on the table's selected row, and is disabled without one."""
    made = button(text, lambda: (item := table.current()) is not None and act(item), **look)
    return while_selected(table, made)


def while_selected(table: Table[Any], made: QPushButton) -> QPushButton:
    made.setEnabled(False)
    table.selection_changed.connect(lambda: made.setEnabled(table.selectionModel().hasSelection()))
    return made
