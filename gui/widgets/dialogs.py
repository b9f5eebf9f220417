"""Dialogs. None of ours blocks: they open, and call back. Use them, not QMessageBox, which reads HTML."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QStandardPaths, Qt
from PySide6.QtGui import QFont, QTextDocument
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLayout, QWidget

from gui import qt_language
from gui.text import escape_shortcuts
from gui.widgets.basic import Banner, button, column, label, row
from resources.language import tr

W = TypeVar("W", bound=QWidget)
_TITLE_BAR = 40


class Form(QFormLayout):
    """Labelled fields, in a dialog or on a page."""

    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self.setHorizontalSpacing(16)
        self.setVerticalSpacing(10)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, name: str, widget: W, note: str = "") -> W:
        """Adds a labelled field, and names it for screen readers. Give "" for a check box, which names itself."""
        title = label(escape_shortcuts(name))
        title.setBuddy(widget)
        if name:
            widget.setAccessibleName(name)
            title.setMinimumHeight(36)
        self.addRow(title, widget)
        if note:
            widget.setAccessibleDescription(note)
            self.addRow(label(), label(note, "muted", wrap=True))
        return widget


class Dialog(QDialog):
    """A title, ``body``, a ``problem`` banner and a row of ``buttons``. Show it with ``open``; it deletes itself."""

    def __init__(self, owner: QWidget, title: str, text: str = "", *, width: int = 480) -> None:
        super().__init__(owner.window())
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)
        self.heading = label(title, "heading", wrap=True)
        self.body, self.problem, self.buttons = column(), Banner(tone="error"), row(None)
        if text:
            self.text = label(text, wrap=True)
            self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self.body.addWidget(self.text)
        layout = column(
            self.heading, self.body, self.problem, self.buttons, spacing=16, margin=24, grow=self.body
        )
        layout.addStrut(width - 48)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
        self.setLayout(layout)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest) and self.isVisible():
            self._grow()
        return handled

    def _grow(self) -> None:
        """Grows to fit its wrapped text and any rows that have appeared, and stays on the screen.

        Qt allows each text one line and a new dialog two thirds of the screen, and squeezes the fields instead.
        """
        screen = self.screen().availableGeometry()
        needed = min(self.heightForWidth(self.width()), screen.height() - _TITLE_BAR)
        if needed > self.height():
            self.resize(self.width(), needed)
        if (below := self.frameGeometry().bottom() - screen.bottom()) > 0:
            self.move(self.x(), max(self.y() - below, screen.top()))


def tell(owner: QWidget, title: str, text: str) -> Dialog:
    dialog = Dialog(owner, title, text)
    close = button(tr("OK"), dialog.accept, kind="primary")
    dialog.buttons.addWidget(close)
    close.setDefault(True)
    dialog.open()
    return dialog


def confirm(
    owner: QWidget, title: str, text: str, action: str, agreed: Callable[[], object], *, danger: bool = False
) -> Dialog:
    """Asks before acting. ``action`` is the button's verb, such as "Delete". With ``danger``, Enter cancels."""
    dialog = Dialog(owner, title, text)
    no = button(tr("Cancel"), dialog.reject)
    yes = button(action, dialog.accept, kind="danger" if danger else "primary")
    for choice in (no, yes):
        dialog.buttons.addWidget(choice)
    (no if danger else yes).setFocus()
    dialog.accepted.connect(agreed)
    dialog.open()
    return dialog


def _documents() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))


def file_to_save(owner: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """Asks where to save. ``kinds`` is like "Excel (*.xlsx);;CSV (*.csv)", and supplies a missing ending."""
    chosen, kind = QFileDialog.getSaveFileName(owner, title, str(_documents() / name), kinds)
    if not chosen:
        return None
    path = Path(chosen)
    if path.suffix and f"*{path.suffix.lower()}" in kinds:
        return path
    path = Path(chosen + (kind or kinds).partition("*")[2].partition(")")[0].split()[0])
    # The system's dialog has not asked about replacing this name.
    return file_to_save(owner, title, str(path), kinds) if path.exists() else path


def files_to_open(owner: QWidget, title: str, kinds: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(owner, title, str(_documents()), kinds)[0]]


def file_to_open(owner: QWidget, title: str, kinds: str) -> Path | None:
    chosen = QFileDialog.getOpenFileName(owner, title, str(_documents()), kinds)[0]
    return Path(chosen) if chosen else None


def folder_to_open(owner: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(owner, title, str(_documents()))
    return Path(chosen) if chosen else None


def print_text(owner: QWidget, text: str, language: str = "") -> None:
    """Prints plain text, through the system's print dialog."""
    printer = QPrinter()
    if QPrintDialog(printer, owner).exec():
        page = QTextDocument()
        page.setDefaultFont(QFont(owner.font().family(), 11))
        qt_language.write(page, text, language)
        page.print_(printer)
