"""Draws photos in a table's first column. Only those in view are read, and never on the GUI thread."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from gui import theme
from gui.jobs import Jobs
from gui.widgets.basic import timer
from gui.widgets.tables import Index, Table

if TYPE_CHECKING:
    from attendance.faces.bulk.plan import Item

SIDE = 64
_KEPT, _AT_ONCE, _ICON = 500, 4, 22


def picture_of(item: "Item", side: int, ratio: float) -> QImage:
    """Reads a photo to fit a square on a screen with this pixel ratio. The image is null if it cannot be read."""
    image = QImage.fromData(item.file.thumbnail(round(side * ratio)))
    image.setDevicePixelRatio(ratio)
    return image


class Thumbnails(QStyledItemDelegate):
    def __init__(self, table: "Table[Item]", jobs: Jobs) -> None:
        super().__init__(table)
        self._table, self._jobs = table, jobs
        self.pictures: dict[Item, QImage] = {}
        self._is_reading = False
        self._soon = timer(self, 0, self._read_those_in_view, once=True)
        table.setItemDelegateForColumn(0, self)
        table.verticalHeader().setDefaultSectionSize(SIDE + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        item = self._table.rows[index.row()]
        picture = None if item.withdrawn else self.pictures.get(item)
        is_drawn = picture is not None and not picture.isNull()
        place = QRectF()
        place.setSize(picture.deviceIndependentSize() if picture and is_drawn else QSize(_ICON, _ICON))
        place.moveCenter(QRectF(self._table.visualRect(index)).center())
        if picture and is_drawn:
            painter.drawImage(place, picture)
        else:
            icon = "shield" if item.withdrawn else "photo" if picture is None else "file"
            theme.draw_icon(painter, icon, theme.colour("faint"), place)
        if picture is None and not item.withdrawn:
            self._soon.start()

    def _read_those_in_view(self) -> None:
        """Reads a few missing pictures. Drawing them asks for the next few, so rows scrolled past are never read."""
        table, ratio = self._table, self._table.devicePixelRatio()
        first = max(table.rowAt(0), 0)
        in_view = table.rows[first : first + table.viewport().height() // SIDE + 2]
        wanted = [item for item in in_view if item not in self.pictures and not item.withdrawn][:_AT_ONCE]
        if wanted and not self._is_reading:
            self._is_reading = True
            self._jobs.run(
                table,
                lambda _: {item: picture_of(item, SIDE, ratio) for item in wanted},
                self._keep,
                title=None,
                failed=lambda _: self._keep(dict.fromkeys(wanted, QImage())),
            )

    def _keep(self, pictures: "dict[Item, QImage]") -> None:
        self._is_reading = False
        self.pictures = dict([*self.pictures.items(), *pictures.items()][-_KEPT:])
        self._table.viewport().update()
