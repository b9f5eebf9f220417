"""A group photo with a box and a name on each face, which zooms and pans."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from attendance.checkin.photo_roll import Face, State
from gui import theme
from gui.admin.classes.roll_faces import initials
from gui.text import isolated
from resources.language import tr

ZOOM_STEP = 1.5
_MOST_ZOOM = 12
# The same in both themes, since they lie on the photo. The line and the label also tell the states apart.
_LOOKS: dict[State, tuple[str, str, Qt.PenStyle]] = {
    "recognised": ("#62D596", "{}", Qt.PenStyle.SolidLine),
    "named": ("#62D596", "✓ {}", Qt.PenStyle.SolidLine),
    "unsure": ("#FFC94D", "{}?", Qt.PenStyle.DashLine),
    "unknown": ("#FFFFFF", "?", Qt.PenStyle.DashLine),
    "no one": ("#9FABBC", "×", Qt.PenStyle.DotLine),
}
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def _wordings(face: Face) -> list[str]:
    """Returns what a face's label may say, from the longest to the shortest."""
    name = face.person.name if face.person else "?"
    first, *rest = name.replace(",", " ").split() or [name]
    shorter = [f"{first} {rest[-1][0]}."] if rest else []
    return [_LOOKS[face.state][1].format(isolated(text)) for text in (name, *shorter, initials(name))]


class PhotoCanvas(QWidget):
    picked = Signal(object)
    """The user chose this ``Face``."""
    missed = Signal(QPointF)
    """The user says that there is a face at this point of the photo, where there is no box."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Photo"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(420, 280)
        self.faces: Sequence[Face] = []
        self.current: Face | None = None
        self._image, self._fitted = QImage(), QImage()
        self._zoom, self._middle = 1.0, QPointF()
        self._dragged_from: QPointF | None = None

    def set_image(self, image: QImage) -> None:
        self._image, self._fitted = image, QImage()
        self.fit()

    def forget(self) -> None:
        """Lets go of the photo. It can be called after Qt has deleted the widget."""
        self._image = self._fitted = QImage()

    def set_faces(self, faces: Sequence[Face], current: Face | None) -> None:
        self.faces, self.current = faces, current
        if current and not QRectF(self.rect()).contains(self.place_of(current)):
            self._look_at(QRectF(*current.box).center())
        self.update()

    def fit(self) -> None:
        self._zoom = 1
        self._look_at(self._middle)

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """Zooms about a point of the widget, or else towards the current face."""
        before, self._zoom = self._scale, min(max(self._zoom * factor, 1), _MOST_ZOOM)
        if about is not None:
            offset = about - QRectF(self.rect()).center()
            self._look_at(self._middle + offset / before - offset / self._scale)
        else:
            self._look_at(QRectF(*self.current.box).center() if self.current else self._middle)

    @property
    def middle(self) -> QPointF:
        """The point of the photo that is in the middle of the widget."""
        return self._middle

    @property
    def _scale(self) -> float:
        width, height = max(self._image.width(), 1), max(self._image.height(), 1)
        return self._zoom * min(self.width() / width, self.height() / height)

    def _look_at(self, point: QPointF) -> None:
        """Brings a point of the photo as near the middle as the photo's edges allow."""

        def within(wanted: float, shown: int, whole: int) -> float:
            half = min(shown / self._scale, whole) / 2
            return min(max(wanted, half), whole - half)

        self._middle = QPointF(
            within(point.x(), self.width(), self._image.width()),
            within(point.y(), self.height(), self._image.height()),
        )
        self.update()

    def on_screen(self, box: QRectF) -> QRectF:
        corner = (box.topLeft() - self._middle) * self._scale + QRectF(self.rect()).center()
        return QRectF(corner, box.size() * self._scale)

    def place_of(self, face: Face) -> QRectF:
        return self.on_screen(QRectF(*face.box))

    @property
    def _label_font(self) -> QFont:
        font = self.font()
        font.setPixelSize(11 if len(self.faces) > 20 * self._zoom**2 else 13)
        return font

    def labels(self) -> list[tuple[Face, str, QRectF]]:
        """Lays out the labels so that none covers another, or a face. Those in the way are shortened or left out."""
        whole, metrics = QRectF(self.rect()), QFontMetricsF(self._label_font)
        shown = [face for face in self.faces if whole.intersects(self.place_of(face))]
        taken = {face.key: self.place_of(face).adjusted(2, 2, -2, -2) for face in shown}
        placed: dict[str, tuple[Face, str, QRectF]] = {}

        def spots(face: Face, text: str) -> Iterator[QRectF]:
            box, size = self.place_of(face), QSizeF(metrics.horizontalAdvance(text) + 6, metrics.height() + 1)
            left = min(max(box.center().x() - size.width() / 2, 0), whole.width() - size.width())
            for top in (box.bottom(), box.top() - size.height()):
                yield QRectF(QPointF(left, min(max(top, 0), whole.height() - size.height())), size)

        # Everyone gets a short label before anyone gets a longer one.
        for length in (-1, -2, 0):
            for face in sorted(shown, key=lambda face: face.state != "unsure"):
                text = _wordings(face)[length]
                others = [place for key, place in taken.items() if key != face.key]
                others += [label[2] for key, label in placed.items() if key != face.key]
                free = (spot for spot in spots(face, text) if not any(map(spot.intersects, others)))
                if (spot := next(free, None)) is not None:
                    placed[face.key] = face, text, spot
        return list(placed.values())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("#11151C"))
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            place = self.on_screen(QRectF(self._image.rect()))
            painter.drawImage(place, self._sized_for(place))
            for face in self.faces:
                self._draw_box(painter, face)
            painter.setFont(self._label_font)
            painter.setPen(QColor("#11151C"))
            for face, text, spot in self.labels():
                painter.fillRect(spot, QColor(_LOOKS[face.state][0]))
                painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, text)
            if self.hasFocus():
                painter.setPen(QPen(theme.colour("accent"), 3))
                painter.drawRect(self.rect())

    def _sized_for(self, place: QRectF) -> QImage:
        """Returns the photo to draw. A painter skips pixels when it shrinks by more than half."""
        width = round(place.width() * self.devicePixelRatioF())
        if not 0 < width < self._image.width() / 2:
            return self._image
        if self._fitted.width() != width:
            self._fitted = self._image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        return self._fitted

    def _draw_box(self, painter: QPainter, face: Face) -> None:
        place, (ink, _, line) = self.place_of(face), _LOOKS[face.state]
        if face == self.current:
            for colour, width in ((QColor("white"), 7), (theme.colour("accent"), 4)):
                painter.setPen(QPen(colour, width))
                painter.drawRoundedRect(place.adjusted(-5, -5, 5, 5), 7, 7)
        for pen in (QPen(QColor(0, 0, 0, 150), 3), QPen(QColor(ink), 2, line)):
            painter.setPen(pen)
            painter.drawRoundedRect(place, 4, 4)

    def _face_at(self, point: QPointF) -> Face | None:
        under = [face for face in self.faces if self.place_of(face).adjusted(-3, -3, 3, 3).contains(point)]
        under = under or [face for face, _, spot in self.labels() if spot.contains(point)]
        return min(
            under, key=lambda face: (self.place_of(face).center() - point).manhattanLength(), default=None
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._look_at(self._middle)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(ZOOM_STEP ** (event.angleDelta().y() / 240), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = event.position()
        if face := self._face_at(event.position()):
            self.picked.emit(face)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged_from is not None:
            self._look_at(self._middle - (event.position() - self._dragged_from) / self._scale)
            self._dragged_from = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self._middle + (event.position() - QRectF(self.rect()).center()) / self._scale
        if not self._face_at(event.position()) and QRectF(self._image.rect()).contains(point):
            self.missed.emit(point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = _ARROWS.get(event.key())
        if event.text() in ("+", "=", "-"):
            self.zoom(1 / ZOOM_STEP if event.text() == "-" else ZOOM_STEP)
        elif way and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._look_at(self._middle + QPointF(*way) * 40 / self._scale)
        elif way:
            if face := self._next_towards(*way):
                self.picked.emit(face)
        else:
            event.ignore()

    def _next_towards(self, right: int, down: int) -> Face | None:
        """Returns the nearest face in a direction, preferring one in the same row or column."""
        if not self.current:
            return next(iter(self.faces), None)
        start, costs = QRectF(*self.current.box).center(), {}
        for face in self.faces:
            step = QRectF(*face.box).center() - start
            ahead, aside = step.x() * right + step.y() * down, abs(step.x() * down + step.y() * right)
            if ahead > 0:
                costs[face] = (aside > 2 * ahead, ahead + 3 * aside)
        return min(costs, key=costs.__getitem__, default=None)
