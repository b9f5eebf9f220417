"""People's enrolled pictures, for the roll and the group photo."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QLocale, QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QImage, QPainter, QTransform
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from attendance.access.rights import Right
from attendance.faces import samples
from attendance.people.roster import Person
from gui import theme
from gui.admin.views import View
from gui.text import isolated
from gui.widgets.tables import Index

_SIDE = 192


def initials(name: str) -> str:
    words = name.replace(",", " ").split()
    return "".join(word[0] for word in (words[:1] + words[1:][-1:])).upper()


def draw_picture(painter: QPainter, place: QRectF, picture: QImage) -> None:
    """Draws a square picture with rounded corners."""
    brush, scale = QBrush(picture), place.width() / picture.width()
    brush.setTransform(QTransform(scale, 0, 0, scale, place.x(), place.y()))
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(place, 8, 8)
    painter.restore()


def _cut_close(jpeg: bytes) -> QImage:
    """Decodes a sample, without most of the margin that it has around the face."""
    picture = QImage.fromData(jpeg)
    side = round(0.75 * min(picture.width(), picture.height()))
    middle = picture.copy((picture.width() - side) // 2, (picture.height() - side) // 2, side, side)
    return _resized(middle, _SIDE)


def _resized(picture: QImage, side: int) -> QImage:
    return picture.scaledToWidth(side, Qt.TransformationMode.SmoothTransformation)


class Portraits(QObject):
    """Reads pictures in a job, and draws them. Someone with none that the account may see gets initials."""

    arrived = Signal()

    def __init__(self, view: View, owner: QWidget) -> None:
        super().__init__(owner)
        self._view, self._owner = view, owner
        self._pictures: dict[str, QImage] = {}
        self._wanted: dict[str, int] = {}

    def load(self, whom: Iterable[Person]) -> None:
        """Reads the pictures again if the people, or how many samples they have, have changed."""
        site, uuids, before = self._view.site, {person.uuid for person in whom}, self._wanted

        def read(_: object) -> tuple[dict[str, int], dict[str, QImage] | None]:
            counts = {uuid: count for uuid, count in samples.sample_counts(site).items() if uuid in uuids}
            if counts == before:
                return counts, None
            decoded = {uuid: _cut_close(jpeg) for uuid, jpeg in samples.portraits(site, uuids).items()}
            return counts, {uuid: picture for uuid, picture in decoded.items() if not picture.isNull()}

        def keep(found: tuple[dict[str, int], dict[str, QImage] | None]) -> None:
            if found[1] is not None:
                self._wanted, self._pictures = found[0], found[1]
                self.arrived.emit()

        if self._view.may(Right.ATTENDANCE):
            self._view.jobs.load(self._owner, read, keep, key="portraits", title=None)

    def has(self, person: Person) -> bool:
        return person.uuid in self._pictures

    def draw(self, painter: QPainter, place: QRectF, person: Person) -> None:
        if self.has(person):
            side = round(place.width() * painter.device().devicePixelRatioF())
            draw_picture(painter, place, _resized(self._pictures[person.uuid], side))
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("line"))
        painter.drawRoundedRect(place, 8, 8)
        font = painter.font()
        font.setPixelSize(round(0.36 * place.height()))
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(theme.colour("muted"))
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, initials(person.name))
        painter.restore()


class NameCells(QStyledItemDelegate):
    """Draws a table's column of names, each after its person's picture."""

    def __init__(
        self, table: QTableView, portraits: Portraits, person_in_row: Callable[[int], Person]
    ) -> None:
        super().__init__(table)
        self._portraits, self._person_in_row = portraits, person_in_row
        portraits.arrived.connect(table.viewport().update)

    def displayText(self, value: str, locale: QLocale | QLocale.Language) -> str:
        return isolated(value)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Has the style leave room for the picture, as it would for an icon."""
        super().initStyleOption(option, index)
        option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
        option.decorationSize = QSize(option.rect.height() - 6, 1)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        side = option.rect.height() - 7
        place = QRectF(option.rect.x() + 6, option.rect.y() + 3, side, side)
        self._portraits.draw(painter, place, self._person_in_row(index.row()))
