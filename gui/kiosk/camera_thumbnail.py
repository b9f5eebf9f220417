"""A small view of the kiosk's camera, for the screens that would otherwise hide its prompts."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.context import Context
from gui.feeds.attendance_task import News
from gui.feeds.feed import Feed
from gui.feeds.preview import Preview
from gui.kiosk.wording import summary
from gui.widgets.basic import column, label, timer
from resources.language import tr


class CameraThumbnail(QWidget):
    """The picture and a line of status. It is visible only while the kiosk's camera is open."""

    def __init__(self, context: Context, width: int, height: int) -> None:
        super().__init__()
        self._context, self._wanted = context, True
        self._feed: Feed | None = None
        self._preview, self._words = Preview(), label("", "caption", centre=True)
        self._preview.setMinimumSize(width, height)
        self._preview.setMaximumHeight(height)
        self._words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self._preview, self._words, spacing=3))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._greeting = timer(self, 4000, self._show_state, once=True)
        self._preview.changed.connect(self._show_state)
        context.cameras.listed.connect(self._choose_camera)
        self.hide()
        QTimer.singleShot(0, self, self._choose_camera)

    def want(self, wanted: bool) -> None:
        self._wanted = wanted
        self._show_state()

    def _choose_camera(self) -> None:
        if self._feed:
            self._feed.stepped.disconnect(self._hear)
        self._feed = self._context.cameras.at_kiosk
        if self._feed:
            self._feed.stepped.connect(self._hear)
        self._preview.show_source(self._feed)
        self._show_state()

    def _show_state(self) -> None:
        feed = self._feed
        self.setVisible(bool(self._wanted and feed and feed.state != "off"))
        if feed and not self._greeting.isActive():
            use = tr("In use") if feed.borrowed else tr("Recording attendance")
            self._words.setText(use if feed.working else tr("Not recording"))

    def _hear(self, news: News) -> None:
        for greeting in news.greetings:
            self._words.setText(summary(greeting))
            self._greeting.start()
