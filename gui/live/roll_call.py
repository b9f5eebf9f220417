"""Taking a class's roll with a camera."""

import shiboken6
from PySide6.QtCore import QTimer, Signal

from attendance.checkin.punching import Post
from attendance.classes import meetings
from gui.cameras.chooser import CameraChooser
from gui.feeds.attendance_task import News
from resources.language import tr

_DAY_SECONDS = 86_400


class RollCall(CameraChooser):
    """The picture with names over faces, and a choice of camera. It asks for no head turn.

        roll = RollCall(context)
        roll.marked.connect(show_mark)
        roll.take(meeting.uuid)

    It goes on while hidden, and behind the lock screen, until ``stop``, deletion or the meeting's end. Its
    camera makes no work punches. Unsure faces go to the review list, and ``Context.recorded`` is emitted too.
    """

    marked = Signal(object)
    """Emitted with a ``Receipt`` for each new mark, once it is on disk."""

    def take(self, meeting: str) -> None:
        """Starts marking the meeting with this UUID. Open it first: ``meetings.start`` or ``open_roll_call``."""
        site, attend = self._context.site, self._context.cameras.attend
        self.start(lambda feed: attend(feed, Post(feed.camera.name, meeting=meeting), False, self._tell))

        def seconds_left(_: object) -> float:
            return (meetings.get(site, meeting).ends_at - site.now()).total_seconds()

        self._context.jobs.load(self, seconds_left, self._stop_after, title=None)

    def _stop_after(self, seconds: float) -> None:
        """Stops at the meeting's end, so that a forgotten roll call frees the camera. One begun later runs on."""
        task = self._task

        def end() -> None:
            if self._task is task:
                self.stop()
                self._problem.say(tr("The class has ended, so the camera has stopped."), "info")

        if task and 0 < seconds < _DAY_SECONDS:
            QTimer.singleShot(round(seconds * 1000), self, end)

    def _tell(self, news: News) -> None:
        for receipt in news.step.receipts:
            if receipt.new and shiboken6.isValid(self):
                self.marked.emit(receipt)
