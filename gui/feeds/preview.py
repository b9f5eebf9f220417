"""A moving picture, with names and prompts drawn by Qt so that any script shows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui import theme
from gui.feeds.overlay import FaceBox, Overlay
from gui.jobs import Jobs
from gui.text import isolated
from gui.widgets.toasts import announce
from resources.language import tr

if TYPE_CHECKING:
    from recognition.faces import Image

STATES = {
    "off": tr("Off until it is needed"),
    "connecting": tr("Connecting…"),
    "running": tr("Working"),
    "lost": tr("No picture. Reconnecting…"),
    "frozen": tr("The picture has frozen. Reconnecting…"),
    "unplugged": tr("The camera is not plugged in."),
    "busy": tr("Another program is using the camera."),
    "forbidden": tr("Rollbook is not allowed to use the camera."),
    "asking": tr("Waiting for permission to use the camera…"),
    "ambiguous": tr("The camera cannot be told from an identical one."),
}
# The same in both themes, since they lie over video.
_BACKDROP, _PLATE, _WHITE = QColor("#0B0E13"), QColor(11, 14, 19, 215), QColor("white")
_GREY = QColor("#9FABBC")
_NARROW = 240
_INKS = {"check": QColor("#4ADE8B"), "question": QColor("#FFC857")}


@dataclass(eq=False)
class Canvas:
    """The picture scaled for one preview. The camera's thread touches only this, never the widget."""

    size: tuple[int, int] = (1, 1)
    mirrored: bool = False
    picture: QImage | None = None
    frame_width: int = 1

    def prepare(self, image: "Image") -> None:
        from gui.feeds.pictures import fitted

        self.picture, self.frame_width = fitted(image, *self.size, mirrored=self.mirrored), image.shape[1]

    def forget(self) -> None:
        self.picture = None


class PreviewSource(QObject):
    """Supplies pictures to any number of previews."""

    drawn = Signal()
    changed = Signal()
    """Something other than the picture or the overlay has changed."""

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.state = "off"
        self.overlay = Overlay()
        self.canvases: frozenset[Canvas] = frozenset()
        self._jobs = jobs
        self._undrawn = False

    def present(self, image: "Image") -> None:
        """Hands a frame to the visible previews, or drops it if they are behind. Call it off the GUI thread."""
        if self.canvases and not self._undrawn:
            for canvas in self.canvases:
                canvas.prepare(image)
            self._undrawn = True
            self._jobs.soon(self._draw)

    def _draw(self) -> None:
        self._undrawn = False
        self.drawn.emit()


class Preview(QWidget):
    """Shows a source's pictures and overlay. Mirror it for people who are looking at themselves."""

    changed = Signal()
    """It shows another source, or its source's state has changed."""

    def __init__(self, *, mirrored: bool = True, at_top: bool = False, canvas: Canvas | None = None) -> None:
        super().__init__()
        self._at_top = at_top
        self.source: PreviewSource | None = None
        self._canvas = canvas or Canvas(mirrored=mirrored)
        self._said = ""
        self.setAccessibleName(tr("Camera picture"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 100)
        self.changed.connect(self._redraw)

    def show_source(self, source: PreviewSource | None) -> None:
        if source is self.source:
            return
        if self.source:
            self.source.canvases -= {self._canvas}
            self.source.drawn.disconnect(self._redraw)
            self.source.changed.disconnect(self.changed)
        self.source = source
        self._canvas.forget()
        if source:
            source.drawn.connect(self._redraw)
            source.changed.connect(self.changed)
            if self.isVisible():
                source.canvases |= {self._canvas}
        self.changed.emit()

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange):
            size = self.size() * self.devicePixelRatioF()
            self._canvas.size = size.width(), size.height()
        elif kind == QEvent.Type.Show and self.source:
            self.source.canvases |= {self._canvas}
        elif kind in (QEvent.Type.Hide, QEvent.Type.DeferredDelete) and self.source:
            self.source.canvases -= {self._canvas}
            self._canvas.forget()
        return super().event(event)

    def _redraw(self) -> None:
        if self.source and self.isVisible():
            said = self.source.overlay.prompt if self.source.state == "running" else STATES[self.source.state]
            if said != self._said:
                self._said = said
                self.setAccessibleDescription(said)
                announce(self, said)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, picture, source = QRectF(self.rect()), self._canvas.picture, self.source
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not (source and picture and source.state == "running"):
                _fill_rounded(painter, whole, _BACKDROP)
                self._draw_state(painter, whole)
                return
            size = picture.size().toSizeF().scaled(whole.size(), Qt.AspectRatioMode.KeepAspectRatio)
            place = QRectF(QPointF(), size)
            place.moveCenter(whole.center())
            if self._at_top:
                place.moveTop(0)
            place = QRectF(place.toRect())
            _draw_picture(painter, place, picture)
            painter.setClipRect(place)
            if source.overlay.outline:
                _draw_outline(painter, place)
            # The nearest face is drawn last, so that its name is on top.
            for mark in reversed(source.overlay.marks):
                self._draw_mark(painter, place, mark)
            self._draw_prompt(painter, place, source.overlay)

    def _draw_state(self, painter: QPainter, whole: QRectF) -> None:
        state = self.source.state if self.source else ""
        if state == "running":
            return
        side, middle = min(40.0, whole.height() / 4), whole.center()
        icon = "camera" if state == "connecting" else "camera-off"
        theme.draw_icon(painter, icon, _GREY, QRectF(middle.x() - side / 2, middle.y() - side, side, side))
        painter.setPen(_WHITE)
        painter.drawText(
            whole.adjusted(8, whole.height() / 2 + 6, -8, 0),
            Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap,
            STATES.get(state, tr("No camera")),
        )

    def _draw_mark(self, painter: QPainter, place: QRectF, mark: FaceBox) -> None:
        box = mark.box.scaled(place.width() / self._canvas.frame_width)
        x = place.width() - box.x - box.width if self._canvas.mirrored else box.x
        face = QRectF(place.x() + x, place.y() + box.y, box.width, box.height)
        ink = _INKS.get(mark.icon, _WHITE)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(ink, 2.5))
        painter.drawRoundedRect(face, 10, 10)
        if mark.text:
            size = _clamped(11, place.width() / 42, 22)
            # A long name must not cover the next person's.
            reach = max(face.width() * 0.4, size * 6 - face.width() / 2)
            room = place & QRectF(face.left() - reach, place.top(), face.width() + 2 * reach, place.height())
            foot = QPointF(face.center().x(), face.top() - 6)
            _draw_pill(painter, room, foot, size, mark.text, mark.icon, ink)

    def _draw_prompt(self, painter: QPainter, place: QRectF, overlay: Overlay) -> None:
        text = overlay.prompt
        if overlay.side and place.width() < _NARROW:
            text = tr("Turn left") if overlay.side == "left" else tr("Turn right")
        if text:
            size = _clamped(11, place.width() / 26, 34)
            leftwards = (overlay.side == "left") == self._canvas.mirrored
            icon = overlay.side and ("arrow-left" if leftwards else "arrow-right")
            foot = QPointF(place.center().x(), place.bottom() - size * 0.7)
            _draw_pill(painter, place, foot, size, text, icon, _WHITE)


def _clamped(least: int, value: float, most: int) -> int:
    return max(least, min(round(value), most))


def _fill_rounded(painter: QPainter, place: QRectF, brush: QColor | QBrush) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(place, 10, 10)


def _draw_picture(painter: QPainter, place: QRectF, picture: QImage) -> None:
    # A brush rounds the corners smoothly, which clipping would not.
    brush, zoom = QBrush(picture), place.width() / picture.width()
    brush.setTransform(QTransform(zoom, 0, 0, zoom, place.x(), place.y()))
    _fill_rounded(painter, place, brush)


def _draw_pill(
    painter: QPainter, within: QRectF, foot: QPointF, size: int, text: str, icon: str, ink: QColor
) -> None:
    font = painter.font()
    font.setPixelSize(size)
    font.setWeight(font.Weight.DemiBold)
    painter.setFont(font)
    pad, glyph = size * 0.6, size * 1.6 if icon else 0
    text = painter.fontMetrics().elidedText(
        isolated(text), Qt.TextElideMode.ElideRight, int(within.width() - 2 * pad - glyph)
    )
    pill = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 2 * pad + glyph, size * 2)
    pill.moveLeft(max(within.left(), min(foot.x() - pill.width() / 2, within.right() - pill.width())))
    pill.moveBottom(max(foot.y(), within.top() + pill.height()))
    _fill_rounded(painter, pill, QColor("#3558E6") if icon.startswith("arrow") else _PLATE)
    after = icon == "arrow-right"
    if icon:
        left = pill.right() - pad - size * 1.3 if after else pill.left() + pad
        theme.draw_icon(painter, icon, ink, QRectF(left, pill.top() + size * 0.35, size * 1.3, size * 1.3))
    painter.setPen(_WHITE)
    words = pill.adjusted(0, 0, -glyph, 0) if after else pill.adjusted(glyph, 0, 0, 0)
    painter.drawText(words, Qt.AlignmentFlag.AlignCenter, text)


def _draw_outline(painter: QPainter, place: QRectF) -> None:
    around = QPainterPath()
    around.addRoundedRect(place, 10, 10)
    radii = place.height() * 0.3, place.height() * 0.4
    around.addEllipse(place.center(), *radii)
    painter.fillPath(around, QColor(0, 0, 0, 110))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(_WHITE, 2, Qt.PenStyle.DashLine))
    painter.drawEllipse(place.center(), *radii)


class Portrait(QWidget):
    """A still picture of a face, or a silhouette where there is none."""

    def __init__(self, name: str, side: int, picture: QImage | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedSize(side, side)
        self.picture = picture

    def show_picture(self, picture: QImage | None) -> None:
        self.picture = picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if self.picture:
                _draw_picture(painter, whole, self.picture)
            else:
                _fill_rounded(painter, whole, theme.colour("hover"))
                inset = whole.width() * 0.32
                middle = whole.adjusted(inset, inset, -inset, -inset)
                theme.draw_icon(painter, "person", theme.colour("faint"), middle)
