"""The card that greets whoever has just been recorded, on the Live page."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from attendance.checkin.greeting import Greeting
from attendance.settings import Setting
from gui.kiosk.wording import summary
from gui.widgets.basic import Glyph, column, label, restyle, row, timer
from gui.widgets.toasts import announce
from resources.language import tr

SOUND = Setting("kiosk-sound", "no", ("yes", "no"))
_SHOWN_MS = 5000


class GreetingCard(QFrame):
    """Shows the latest greeting. A new one replaces it at once, so that no one has to wait."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setFixedHeight(92)
        self._glyph, self._title, self._text = Glyph("live", 40), label("", "title"), label(wrap=True)
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        words = column(None, self._title, self._text, None, spacing=0)
        self.setLayout(row(self._glyph, words, spacing=14, margin=(18, 4, 12, 4)))
        self._resting, self._name = ("live", ""), ""
        self._timer = timer(self, _SHOWN_MS, self._rest, once=True)

    def invite(self, icon: str, text: str) -> None:
        """Sets what the card says between greetings."""
        self._resting = icon, text
        if not self._timer.isActive():
            self._rest()

    def greet(self, greeting: Greeting) -> None:
        self._show("in" if greeting.coming_in else "out", "success", greeting.name, summary(greeting))
        announce(self, f"{greeting.name}. {summary(greeting)}")
        self._timer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_name()

    def _rest(self) -> None:
        self._show(self._resting[0], "info", tr("Welcome"), self._resting[1])

    def _show(self, icon: str, tone: str, title: str, text: str) -> None:
        self._glyph.change(icon, tone)
        self._name = title
        self._fit_name()
        self._text.setText(text)
        restyle(self, "tone", tone)

    def _fit_name(self) -> None:
        room = self.width() - 90
        for role in ("title", "heading"):
            restyle(self._title, "role", role)
            if self._title.fontMetrics().horizontalAdvance(self._name) <= room:
                break
        self._title.setText(
            self._title.fontMetrics().elidedText(self._name, Qt.TextElideMode.ElideMiddle, room)
        )
