"""The parts that every screen is made of. All of them show text as plain text."""

from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import QMargins, QObject, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from gui import theme
from gui.text import escape_shortcuts, tooltip
from gui.theme import Tone

Role = Literal["", "title", "heading", "strong", "muted", "caption", "figure", "clock", "large"]
Kind = Literal["", "primary", "danger", "quiet", "nav", "key"]
Part = QWidget | QLayout | None
"""In a row or column, None is stretchable space."""
Margin = int | tuple[int, int, int, int]
"""The same all round, or left, top, right and bottom."""
Box = TypeVar("Box", bound=QBoxLayout)
# The stretch of the ``grow`` part of a row or column, which gets the spare room before any None does.
_GROWING = 1000


def label(text: str = "", role: Role = "", *, wrap: bool = False, centre: bool = False) -> QLabel:
    """Makes a plain-text label. Never use QLabel itself, which would read a name such as ``<b>Ana`` as HTML."""
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("role", role)
    # Absolute, or a line that starts with an Arabic name would move to the right.
    side = Qt.AlignmentFlag.AlignHCenter if centre else Qt.AlignmentFlag.AlignAbsolute
    made.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)
    return made


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, and not the dialog's default."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    text: str,
    clicked: Callable[[], object] | None = None,
    *,
    icon: str = "",
    kind: Kind = "",
    bare: bool = False,
) -> QPushButton:
    """Makes a button, with ``text`` as its accessible name. ``bare`` shows only the icon, with a tooltip."""
    made = _Button("" if bare else escape_shortcuts(f" {text}" if icon else text))
    made.setAccessibleName(text)
    made.setProperty("kind", kind)
    made.setProperty("bare", bare)
    made.setAutoDefault(False)
    # The focus ring is for the keyboard, so a click does not leave one behind.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if bare:
        made.setToolTip(tooltip(text))
    if icon:
        made.setIconSize(QSize(18, 18))
        theme.set_icon(made, icon, {"primary": "white", "danger": "error"}.get(kind, "muted"))
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def set_text(control: QPushButton, text: str) -> None:
    """Changes a button's text, for screen readers too."""
    control.setText(text)
    control.setAccessibleName(text)


def field(name: str, text: str = "", *, hint: str = "", secret: bool = False) -> QLineEdit:
    """Makes a text field. ``name`` is for screen readers, and ``hint`` shows while it is empty."""
    made = QLineEdit(text, placeholderText=hint)
    made.setAccessibleName(name)
    if secret:
        made.setEchoMode(QLineEdit.EchoMode.Password)
    return made


def _filled(box: Box, parts: tuple[Part, ...], spacing: int, margin: Margin, grow: Part) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(QMargins() + margin if isinstance(margin, int) else QMargins(*margin))
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, _GROWING * (part is grow))
        else:
            box.addWidget(part, _GROWING * (part is grow))
    return box


def row(*parts: Part, spacing: int = 8, margin: Margin = 0, grow: Part = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin, grow)


def column(*parts: Part, spacing: int = 12, margin: Margin = 0, grow: Part = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin, grow)


def holder(layout: QLayout) -> QWidget:
    """Wraps a layout in a widget, so that it can be hidden or stacked."""
    made = QWidget()
    made.setLayout(layout)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    inside, area = holder(layout), QScrollArea(widgetResizable=True)
    inside.setObjectName("scrolled")
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(inside)
    return area


def clear(layout: QLayout) -> None:
    """Deletes everything in a layout."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def timer(parent: QObject, ms: int, call: Callable[[], object], *, once: bool = False) -> QTimer:
    """Makes a timer that is not started yet."""
    made = QTimer(parent, interval=ms, singleShot=once)
    made.timeout.connect(call)
    return made


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Changes a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


class Glyph(QWidget):
    """An icon by itself, sharp at any size. ``ink`` is a theme colour."""

    def __init__(self, name: str, size: int = 20, ink: str = "muted") -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.change(name, ink)

    def change(self, name: str, ink: str) -> None:
        self._name, self._ink = name, ink
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            theme.draw_icon(painter, self._name, theme.colour(self._ink), QRectF(self.rect()))


class PageHeader(QWidget):
    """A title and a line under it, with the page's buttons on the right."""

    def __init__(self, title: str, subtitle: str = "") -> None:
        super().__init__()
        self.title, self.subtitle = label(title, "title", wrap=True), label(subtitle, "muted", wrap=True)
        self._row = row(column(self.title, self.subtitle, spacing=2))
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._row.addWidget(widget)


class Card(QFrame):
    """A panel. Put more into ``body``."""

    def __init__(self, *parts: Part, title: str = "", margin: int = 18) -> None:
        super().__init__()
        self.setObjectName("card")
        self.body = column(*([label(title, "heading", wrap=True)] if title else []), *parts, margin=margin)
        self.setLayout(self.body)


class Banner(QFrame):
    """A notice with an icon and any buttons. It is hidden while it has nothing to say."""

    def __init__(self, text: str = "", tone: Tone = "info", *buttons: QWidget) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._glyph, self._label = Glyph(tone), label(wrap=True)
        parts = self._glyph, self._label, *buttons
        self.setLayout(row(*parts, spacing=10, margin=(14, 9, 10, 9), grow=self._label))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._tone = tone
        self.say(text)

    def say(self, text: str, tone: Tone | None = None) -> None:
        tone = tone or self._tone
        self._label.setText(text)
        self._glyph.change(tone, tone)
        self.setAccessibleName(text)
        restyle(self, "tone", tone)
        # Showing a widget that has no parent yet would make it a window.
        if not text or self.parent():
            self.setVisible(bool(text))

    def text(self) -> str:
        return self._label.text()

    def sizeHint(self) -> QSize:
        """Asks for the height of its text at the present width, since it never grows beyond its hint."""
        hint = super().sizeHint()
        return hint.expandedTo(QSize(0, self.heightForWidth(self.width())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()


class EmptyState(QWidget):
    """What a screen shows when it has nothing: say what to do next, and give the button that does it."""

    def __init__(self, icon: str, title: str, text: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title = label(title, "heading", wrap=True, centre=True)
        self.text = label(text, "muted", wrap=True, centre=True)
        glyph = row(None, Glyph(icon, 44, "faint"), None)
        middle = column(None, glyph, self.title, self.text, row(None, *buttons, None), None)
        layout = row(None, middle, None, margin=8)
        layout.setStretch(1, 5)
        self.setLayout(layout)
