"""The parts that the Today page's two tabs share: the tiles of figures, a list and the chart."""

from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from attendance.progress import Progress
from attendance.reports.overview import Trend
from attendance.site import Site
from gui import theme
from gui.admin.today.chart import Chart
from gui.admin.today.checklist import Checklist
from gui.admin.views import AdminPage, View
from gui.sync import FACES_AND_PINS
from gui.widgets.basic import Card, Glyph, column, holder, label, row, timer
from gui.widgets.words import STATUSES, day_text
from resources.language import count_text, tr

_DAYS = 28


class Tile(QPushButton):
    """A figure, which can be pressed to list those whom it counts."""

    def __init__(self, status: str, title: str = "") -> None:
        super().__init__()
        words, icon, ink = STATUSES[status]
        self._figure = label("–", "figure")
        self.setAccessibleName(title or words)
        self.setCheckable(True)
        self.setStyleSheet("QPushButton { min-height: 76px; }")
        heading = row(Glyph(icon, 18, ink), label(title or words, "muted"), None)
        self.setLayout(column(heading, self._figure, spacing=0, margin=(16, 12, 16, 10)))

    def put(self, count: int) -> None:
        self._figure.setText(count_text(count))
        self.setAccessibleDescription(str(count))

    def paintEvent(self, event: QPaintEvent) -> None:
        marked = self.isChecked() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pen = painter.pen()
            pen.setColor(theme.colour("info" if marked else "line"))
            pen.setWidth(2 if self.hasFocus() else 1)
            painter.setPen(pen)
            painter.setBrush(theme.colour("info_soft" if self.isChecked() else "surface"))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(1, 1, -1, -1), 12, 12)


class Board(View):
    live = True
    unshown = FACES_AND_PINS

    def __init__(
        self,
        page: AdminPage,
        tiles: dict[str, Tile],
        trend: Callable[[Site, date, date, Progress], Trend],
        leave: str,
    ) -> None:
        super().__init__(page)
        self.tiles, self._read_trend, self._chart = tiles, trend, Chart(leave)
        self._checklist = Checklist(self.context)
        self._past: Trend = {}
        self.body.addLayout(row(*tiles.values(), spacing=12))
        for tile in tiles.values():
            tile.clicked.connect(lambda _, tile=tile: self._pressed(tile))
        self.context.changed.connect(self._forget_past)
        # Refresh each minute, since people become late or absent without any punch.
        timer(self, 60_000, self.refresh_soon).start()

    @property
    def pressed(self) -> str:
        return next((status for status, tile in self.tiles.items() if tile.isChecked()), "")

    def lay_out(self, left: QLayout | QWidget) -> None:
        """Adds the list, and beside it the chart or, until that is done, what is left to set up."""
        card = Card(self._chart, title=tr("Last four weeks"))
        card.body.setStretch(1, 1)
        self._checklist.making_way.connect(card.setVisible)
        side = holder(column(self._checklist, card))
        side.setFixedWidth(372)
        self.body.addLayout(row(left, side, spacing=12), 1)

    def filter(self) -> None:
        raise NotImplementedError

    def chart(self, counts: Counter[str]) -> None:
        """Draws the chart with today's counts. Earlier days are read again only when they may have changed."""
        site, today = self.site, self.today
        yesterday = today - timedelta(1)
        self.page.name(tr("Today"), day_text(today, tr("dddd d MMMM yyyy")))
        self._checklist.refresh()

        def show(past: Trend) -> None:
            self._past = past
            self._chart.put(past | {today: counts})

        if yesterday == max(self._past, default=None):
            show(self._past)
        else:
            first = today - timedelta(_DAYS - 1)
            self.load(lambda progress: self._read_trend(site, first, yesterday, progress), show, "chart")

    def _forget_past(self) -> None:
        if not self.context.sync.brings_only(self.unshown):
            self._past = {}

    def _pressed(self, pressed: Tile) -> None:
        for tile in self.tiles.values():
            tile.setChecked(tile is pressed and tile.isChecked())
        self.filter()
