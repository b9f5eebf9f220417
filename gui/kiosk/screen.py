"""The full-screen kiosk."""

from PySide6.QtCore import QDate, QLocale, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame

from attendance import settings
from attendance.checkin.greeting import Greeting
from attendance.clock import Clock
from gui.cameras.feed import Feed
from gui.cameras.preview import Preview
from gui.context import Context
from gui.kiosk.greeting import SOUND, GreetingCard, time_of_day
from gui.kiosk.keypad import Keypad
from gui.widgets.basic import Banner, Card, button, column, holder, label, row
from resources.language import tr


class Kiosk(QFrame):
    """Once made, it keeps its camera recording, also while someone administers."""

    leave_wanted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("screen")
        self._context = context
        self._feed: Feed | None = None
        self._clock: Clock | None = None
        self._sound = False
        self._organisation = label("", "heading")
        self._organisation.setMinimumWidth(1)
        self._time, self._date = label("", "clock", centre=True), label("", "large", centre=True)
        self._preview, self._problem = Preview(), Banner(tone="warning")
        self._greeting, self.keypad = GreetingCard(), Keypad(context)
        pad = Card(self.keypad, margin=16)
        pad.setMaximumHeight(560)
        side = column(None, column(self._time, self._date, spacing=0), self._greeting, pad, None, spacing=14)
        side.setStretch(3, 1000)
        panel = holder(side)
        panel.setFixedWidth(420)
        self._picture = holder(column(self._problem, self._preview))
        middle = row(None, self._picture, panel, None, spacing=24)
        middle.setStretch(1, 1000)
        leave = button(tr("Administration"), self.leave_wanted.emit, icon="lock", kind="quiet")
        layout = column(row(self._organisation, None, leave), middle, spacing=4)
        layout.setContentsMargins(24, 12, 24, 24)
        self.setLayout(layout)
        self._tick = QTimer(self, interval=1000)
        self._tick.timeout.connect(self._show_time)
        self.keypad.greeted.connect(self._greet)
        self.keypad.asking.connect(self._preview.ask)
        context.cameras.listed.connect(self._choose_camera)
        self._choose_camera()

    def showEvent(self, event: QShowEvent) -> None:
        site = self._context.site

        def show(found: tuple[str, Clock, str]) -> None:
            organisation, self._clock, sound = found
            self._organisation.setText(organisation)
            self._sound = sound == "yes"
            self._show_time()

        self._context.jobs.load(
            self, lambda _: (settings.ORGANISATION.get(site), Clock(site), SOUND.get(site)), show, title=None
        )
        self._tick.start()
        self.keypad.entry.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._tick.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A badge is read even if a button has the focus."""
        if event.text().strip() and event.text().isprintable():
            self.keypad.entry.setFocus()
            self.keypad.entry.insert(event.text())

    def _show_time(self) -> None:
        if self._clock:
            now = self._clock.local(self._context.site.now())
            self._time.setText(time_of_day(now))
            self._date.setText(QLocale().toString(QDate(now.year, now.month, now.day)))

    def _choose_camera(self) -> None:
        feed = self._context.cameras.at_kiosk
        if feed is not self._feed:
            if self._feed:
                self._feed.changed.disconnect(self._show_state)
                self._feed.release(self)
            self._feed = feed
            if feed:
                feed.changed.connect(self._show_state)
                feed.hold(self)
        self._preview.show_source(feed)
        self.keypad.serve(feed)
        self._picture.setVisible(feed is not None)
        self._show_state()

    def _show_state(self) -> None:
        feed = self._feed
        broken = bool(feed and feed.advice)
        self._problem.say(
            tr("Faces are not being recorded just now. Use your ID and PIN, and tell the administrator.")
            if broken
            else ""
        )
        if feed and feed.working and not feed.borrowed:
            self._greeting.invite("live", tr("Look at the camera, or use your ID and PIN."))
        else:
            self._greeting.invite("keypad", tr("Use your ID or badge, and then your PIN."))

    def _greet(self, greeting: Greeting) -> None:
        self._greeting.greet(greeting)
        if self._sound and greeting.new:
            QApplication.beep()
