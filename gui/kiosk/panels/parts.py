"""Text, keys and signs that draw themselves as large as their room allows.

The colours are the same in both themes, since they lie over video.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache

from PySide6.QtCore import QMarginsF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
)
from PySide6.QtWidgets import QBoxLayout, QLabel, QPushButton, QSizePolicy, QWidget

from gui import theme
from gui.text import escape_shortcuts

WHITE, SOFT, YELLOW = "#FFFFFF", "#C9D2E0", "#FFD470"
BLACK, DARK, KEY, PLATE = "#0B0E13", "#141A24", "#2B3547", "#C80B0E13"
BLUE, GREEN, ORANGE, SLATE, RED = "#2B4FE0", "#0F7A3D", "#B4500A", "#35445E", "#A81F2B"
_ANY_SIZE = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
_WRAP = Qt.TextFlag.TextWordWrap.value

Share = tuple[QWidget | QBoxLayout | None, int]
"""A part, or None for a gap, with its share of the room."""


def across(*shares: Share) -> QBoxLayout:
    return _shared(QBoxLayout.Direction.LeftToRight, shares)


def down(*shares: Share) -> QBoxLayout:
    return _shared(QBoxLayout.Direction.TopToBottom, shares)


def _shared(direction: QBoxLayout.Direction, shares: tuple[Share, ...]) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(0)
    box.setContentsMargins(0, 0, 0, 0)
    for part, share in shares:
        if part is None:
            box.addStretch(share)
        elif isinstance(part, QBoxLayout):
            box.addLayout(part, share)
        else:
            box.addWidget(part, share)
    return box


@lru_cache(maxsize=512)
def _fitting_font(text: str, width: int, height: int, largest: int, bold: bool) -> QFont:
    """Returns the largest font in which the text fits, on as many lines as it takes."""
    font, size = QFont(), max(largest, 1)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    while True:
        font.setPixelSize(size)
        needed = QFontMetrics(font).boundingRect(QRect(0, 0, width, height), _WRAP, text)
        if size <= 6 or (needed.width() <= width and needed.height() <= height):
            return font
        size = int(size * 0.94)


def _draw_text(
    painter: QPainter, place: QRectF, text: str, largest: float, *, bold: bool, side: Qt.AlignmentFlag
) -> None:
    room = place.toRect()
    painter.setFont(_fitting_font(text, room.width(), room.height(), round(largest), bold))
    painter.drawText(room, (side | Qt.AlignmentFlag.AlignVCenter).value | _WRAP, text)


def _fill(painter: QPainter, place: QRectF, colour: QColor, radius: float, pen: QPen | None = None) -> None:
    painter.setPen(pen or QPen(Qt.PenStyle.NoPen))
    painter.setBrush(colour)
    painter.drawRoundedRect(place, radius, radius)


class _Cache:
    """A widget's last drawing. One that lies over the picture is painted for every frame, and seldom changes."""

    def __init__(self) -> None:
        self._state: Hashable = None
        self._pixmap = QPixmap()

    def paint(self, widget: QWidget, state: Hashable, draw: Callable[[QPainter, QRectF], None]) -> None:
        ratio = widget.devicePixelRatioF()
        state = state, widget.width(), widget.height(), ratio, widget.isRightToLeft()
        if state != self._state:
            self._state, self._pixmap = state, QPixmap(widget.size() * ratio)
            self._pixmap.setDevicePixelRatio(ratio)
            self._pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setLayoutDirection(widget.layoutDirection())
                draw(painter, QRectF(widget.rect()))
        with QPainter(widget) as painter:
            painter.drawPixmap(0, 0, self._pixmap)


class Text(QLabel):
    """Plain text whose letters are ``share`` of its height, or smaller if it would not fit."""

    def __init__(
        self,
        share: float = 0.7,
        ink: str = WHITE,
        *,
        bold: bool = False,
        side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter,
        plate: str = "",
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._share, self._ink, self._bold, self._side, self._plate = share, ink, bold, side, plate
        self._cache = _Cache()
        self.setSizePolicy(_ANY_SIZE)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def say(self, text: str, ink: str = "") -> None:
        if (text, ink or self._ink) != (self.text(), self._ink):
            self._ink = ink or self._ink
            self.setText(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.text():
            self._cache.paint(self, (self.text(), self._ink), self._draw)

    def _draw(self, painter: QPainter, place: QRectF) -> None:
        if self._plate:
            _fill(painter, place, QColor(self._plate), place.height() / 5)
            place = place.adjusted(place.height() / 4, 0, -place.height() / 4, 0)
        painter.setPen(QColor(self._ink))
        _draw_text(
            painter, place, self.text(), place.height() * self._share, bold=self._bold, side=self._side
        )


class Key(QPushButton):
    """A button for a finger. A touch never takes the focus, so a keyboard or badge reader works at any time."""

    def __init__(
        self, pressed: Callable[[], object], *, icon: str = "", colour: str = KEY, share: float = 0.36
    ) -> None:
        super().__init__()
        self._icon, self._colour, self._share, self._words = icon, colour, share, ""
        self._cache = _Cache()
        policy = QSizePolicy(_ANY_SIZE)
        # Its neighbour must not slide under a finger that taps twice.
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("min-height: 0; padding: 0; border: 0")
        self.clicked.connect(lambda: pressed())

    def say(self, words: str, name: str = "") -> None:
        """Sets what it shows, and its name for screen readers if that is something else."""
        self._words = words
        self.setText(escape_shortcuts(words))
        self.setAccessibleName(name or words)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._cache.paint(self, (self._words, self.isDown(), self.hasFocus()), self._draw)

    def _draw(self, painter: QPainter, whole: QRectF) -> None:
        side = min(whole.width(), whole.height())
        place, colour = whole - (QMarginsF() + side * 0.06), QColor(self._colour)
        ring = QPen(QColor(WHITE), side * 0.05) if self.hasFocus() else None
        _fill(painter, place, colour.lighter(160) if self.isDown() else colour, side * 0.18, ring)
        place -= QMarginsF(0.14, 0.06, 0.14, 0.06) * side
        if self._icon:
            icon = QRectF(0, 0, side * 0.46, side * 0.46)
            icon.moveCenter(place.center())
            if self._words and self.isRightToLeft():
                icon.moveRight(place.right())
                place.setRight(icon.left())
            elif self._words:
                icon.moveLeft(place.left())
                place.setLeft(icon.right())
            theme.draw_icon(painter, self._icon, QColor(WHITE), icon)
        painter.setPen(QColor(WHITE))
        _draw_text(
            painter, place, self._words, side * self._share, bold=True, side=Qt.AlignmentFlag.AlignHCenter
        )


class Sign(QWidget):
    """A large shape that tells a result or a prompt from afar, without its colour.

    In is a disc and out a square. They are hollow, with a tick, for someone already in or out. Not recorded is a
    triangle, and a turn is an arrow.
    """

    def __init__(self) -> None:
        super().__init__()
        self.shape, self._ground = "", DARK
        self.setSizePolicy(_ANY_SIZE)

    def change(self, shape: str, ground: str) -> None:
        self.shape, self._ground = shape, ground
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        side, white, ground = min(self.width(), self.height()), QColor(WHITE), QColor(self._ground)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            # From here on it is 100 across, around the origin.
            painter.translate(QRectF(self.rect()).center())
            painter.scale(side / 100, side / 100)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(white)
            inner, radius = QRectF(-34, -34, 68, 68), 48 if self.shape.endswith("in") else 8
            if self.shape in ("in", "out"):
                _fill(painter, QRectF(-48, -48, 96, 96), white, radius)
                theme.draw_icon(painter, self.shape, ground, inner)
            elif self.shape in ("already in", "already out"):
                _fill(painter, QRectF(-44, -44, 88, 88), ground, radius, QPen(white, 8))
                theme.draw_icon(painter, "check", white, inner)
            elif self.shape == "not recorded":
                painter.drawPolygon(_polygon((0, -44), (50, 42), (-50, 42)))
                _fill(painter, QRectF(-5, -16, 10, 34), ground, 5)
                _fill(painter, QRectF(-5, 24, 10, 10), ground, 5)
            elif self.shape in ("left", "right"):
                painter.scale(-1 if self.shape == "left" else 1, 1)
                painter.drawPolygon(
                    _polygon((50, 0), (2, 46), (2, 18), (-50, 18), (-50, -18), (2, -18), (2, -46))
                )
            elif self.shape:
                theme.draw_icon(painter, self.shape, white, inner)


def _polygon(*corners: tuple[int, int]) -> QPolygonF:
    return QPolygonF([QPointF(*corner) for corner in corners])


class Panel(QWidget):
    """A plain ground for other parts. It is opaque, so the moving picture under it does not make it repaint."""

    def __init__(self) -> None:
        super().__init__()
        self.ground = DARK
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def minimumSizeHint(self) -> QSize:
        return QSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.ground))
