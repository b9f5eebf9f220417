"""The camera's picture, mirrored and cropped to fill the screen."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from PySide6.QtCore import QMarginsF, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QRegion

from gui.feeds.preview import Canvas, Preview
from gui.kiosk.panels.parts import BLACK, WHITE

if TYPE_CHECKING:
    from recognition.faces import Box, Image
    from recognition.visits.visit import View

# The room left on both sides of a face together when the picture has to move, as a share of the face's size.
_SLACK = 0.12


def _placed(place: QRectF, frame: QSizeF, box: "Box") -> QRectF:
    """Returns where a face is on the screen, if its frame is drawn mirrored at ``place``."""
    box = box.scaled(place.width() / frame.width())
    return QRectF(place.right() - box.x - box.width, place.top() + box.y, box.width, box.height)


def _filling(frame: QSizeF, area: QRectF) -> QRectF:
    place = QRectF(QPointF(), frame.scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatioByExpanding))
    place.moveCenter(area.center())
    return place


def keeping_clear(place: QRectF, frame: QSizeF, box: "Box", clear: QRectF) -> QRectF:
    """Moves the picture just enough to bring a face into the clear area, and shrinks it only if it must."""
    face = _placed(place, frame, box)
    if clear.contains(face):
        return place
    room = 1 + _SLACK
    zoom = min(1.0, clear.width() / face.width() / room, clear.height() / face.height() / room)
    place = QRectF(clear.center() + (place.topLeft() - clear.center()) * zoom, place.size() * zoom)
    face = _placed(place, frame, box)
    face += QMarginsF(face.width(), face.height(), face.width(), face.height()) * (_SLACK / 2)
    return place.translated(
        max(clear.left() - face.left(), 0) + min(clear.right() - face.right(), 0),
        max(clear.top() - face.top(), 0) + min(clear.bottom() - face.bottom(), 0),
    )


@dataclass(eq=False)
class _FillingCanvas(Canvas):
    """The GUI thread sets ``areas`` and ``front``, and ``prepare`` sets ``shot``. Each is replaced whole."""

    areas: tuple[QRectF, QRectF, float] = field(default_factory=lambda: (QRectF(), QRectF(), 1.0))
    """The area to fill, the part of it that no prompt covers, and the screen's pixels to a point."""
    front: "View | None" = None
    shot: tuple[QImage, QRect, QRectF | None] | None = None
    """What shows of the frame, where it goes, and where the face at the front is."""
    latest: "Image | None" = None
    _place: QRectF = field(default_factory=QRectF)
    _placed_for: object = None

    def prepare(self, image: "Image") -> None:
        from gui.feeds.pictures import stretched

        (area, clear, ratio), front, self.latest = self.areas, self.front, image
        frame = QSizeF(image.shape[1], image.shape[0])
        # It stays where it was moved to for the rest of a visit, so that it does not sway with the head.
        if (scene := (area, clear, frame, front and front.track)) != self._placed_for:
            self._placed_for, self._place = scene, _filling(frame, area)
        if clear.isEmpty():
            return
        if front:
            self._place = keeping_clear(self._place, frame, front.box, clear)
        place = self._place
        target, zoom = (place & area).toRect(), place.width() / frame.width()
        left, top = (place.right() - target.x() - target.width()) / zoom, (target.y() - place.top()) / zoom
        crop = QRectF(left, top, target.width() / zoom, target.height() / zoom).toRect()
        crop &= QRect(0, 0, image.shape[1], image.shape[0])
        if not crop.isEmpty():
            part = image[crop.top() : crop.bottom() + 1, crop.left() : crop.right() + 1]
            picture = stretched(
                part, round(target.width() * ratio), round(target.height() * ratio), mirrored=True
            )
            self.shot = picture, target, _placed(place, frame, front.box) if front else None

    def forget(self) -> None:
        self.shot = self.latest = None


class Picture(Preview):
    """Fills its area with the picture, and marks the face at the front. It shows no names.

    The camera's thread crops and scales each frame, so painting it is a plain copy.
    """

    def __init__(self) -> None:
        self._filling = _FillingCanvas()
        super().__init__(canvas=self._filling)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def face(self) -> QRectF | None:
        """Where the face at the front is drawn."""
        return shot[2] if (shot := self._filling.shot) else None

    def fill(self, area: QRect, clear: QRect) -> None:
        """Sets the area to fill, and the part of it in which to keep the face."""
        before, self._filling.areas = (
            self._filling.areas,
            (QRectF(area), QRectF(clear), self.devicePixelRatioF()),
        )
        # In a still room the next frame is a while off, and what a sheet covered would be black until then.
        if self._filling.areas[0] != before[0] and (latest := self._filling.latest) is not None:
            self._filling.prepare(latest)
            self.update()

    def follow(self, front: "View | None") -> None:
        self._filling.front = front

    def _redraw(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        shot = self._filling.shot if self.source and self.source.state == "running" else None
        with QPainter(self) as painter:
            painter.setClipRegion(QRegion(self.rect()) - QRegion(shot[1] if shot else QRect()))
            painter.fillRect(self.rect(), QColor(BLACK))
            painter.setClipping(False)
            if shot:
                picture, target, face = shot
                painter.drawImage(target, picture)
                if face:
                    _draw_corners(painter, face, max(min(self.width(), self.height()) / 130, 2))


def _draw_corners(painter: QPainter, face: QRectF, thickness: float) -> None:
    length, white = face.width() / 6, QColor(WHITE)
    for x, inwards in ((face.left(), 1), (face.right(), -1)):
        for y, downwards in ((face.top(), 1), (face.bottom(), -1)):
            for width, height in ((length, thickness), (thickness, length)):
                painter.fillRect(QRectF(x, y, width * inwards, height * downwards).normalized(), white)
