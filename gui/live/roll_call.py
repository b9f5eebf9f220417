"""Taking a class's roll with a camera."""

import shiboken6
from PySide6.QtCore import QTimer, Signal

from attendance.checkin.greeting import Greeting
from attendance.checkin.punching import Post
from attendance.classes import meetings
from gui.cameras.chooser import CameraChooser
from gui.context import Context
from gui.feeds.attendance_task import News
from gui.feeds.feed import Feed, Task
from gui.kiosk.keypad import Keypad
from gui.kiosk.wording import summary
from gui.text import isolated
from gui.widgets.basic import Banner, timer
from resources.language import tr

_DAY_SECONDS = 86_400
_GREETED_MS = 5000


class RollCall(CameraChooser):
    """The picture with names over faces, a choice of camera, and a field for IDs and PINs. It asks for no head turn.

        roll = RollCall(context)
        roll.marked.connect(show_mark)
        roll.take(meeting.uuid)

    It goes on while hidden, and behind the lock screen, until ``stop``, deletion or the meeting's end. Its
    camera makes no work punches, and this computer's other keypads mark the meeting too. Unsure faces go to the
    review list, and ``Context.recorded`` is emitted too.
    """

    marked = Signal(object)
    """Emitted with a ``Receipt`` for each new mark, once it is on disk."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        roll_calls, key = context.cameras.roll_calls, id(self)
        self.destroyed.connect(lambda: roll_calls.pop(key, None))
        self._keypad, self._greeted = Keypad(context.unattended, keys=False), Banner()
        self._keypad.greeted.connect(self._greet)
        self._forget = timer(self, _GREETED_MS, lambda: self._greeted.say(""), once=True)
        self.body.addWidget(self._keypad)
        self.body.addWidget(self._greeted)
        self._keypad.hide()

    def take(self, meeting: str) -> None:
        """Starts marking the meeting with this UUID. Open it first: ``meetings.start`` or ``open_roll_call``."""
        site, hub = self._context.site, self._context.cameras

        def task(feed: Feed) -> Task:
            return hub.attend(
                feed, Post(feed.camera.name, meeting=meeting, room=feed.camera.room), False, tell
            )

        def tell(news: News) -> None:
            for receipt in news.step.receipts:
                if receipt.new and receipt.punch.meeting == meeting and shiboken6.isValid(self):
                    self.marked.emit(receipt)

        self.start(task)
        hub.roll_calls[id(self)] = meeting
        self._keypad.show()

        def seconds_left(_: object) -> float:
            return (meetings.get(site, meeting).ends_at - site.now()).total_seconds()

        self._context.jobs.load(self, seconds_left, self._stop_after, title=None)

    def stop(self) -> None:
        self._context.cameras.roll_calls.pop(id(self), None)
        self._keypad.hide()
        super().stop()

    def _greet(self, greeting: Greeting) -> None:
        self._greeted.say(f"{isolated(greeting.name)}: {summary(greeting)}", "success")
        self._forget.start()
        if greeting.new and greeting.receipt.punch.meeting == self._context.cameras.roll_calls.get(id(self)):
            self.marked.emit(greeting.receipt)

    def _stop_after(self, seconds: float) -> None:
        """Stops at the meeting's end, so that a forgotten roll call frees the camera. One begun later runs on."""
        task = self._task

        def end() -> None:
            if self._task is task:
                self.stop()
                self._problem.say(tr("The class has ended, so the camera has stopped."), "info")

        if task and 0 < seconds < _DAY_SECONDS:
            QTimer.singleShot(round(seconds * 1000), self, end)
