"""Taking a class's roll with a camera."""

import shiboken6
from PySide6.QtCore import Signal

from attendance.recording import Post
from gui.cameras.chooser import BorrowedCamera
from gui.cameras.recording import News, Recording


class RollCall(BorrowedCamera):
    """The picture with names over faces, and a choice of camera. It asks for no head turn.

        roll = RollCall(context)
        roll.marked.connect(show_mark)
        roll.take(meeting.uuid)

    It goes on while hidden, and behind the lock screen, until ``stop`` or until it is deleted. Meanwhile its
    camera makes no work punches. Unsure faces go to the review list, and ``Context.recorded`` is emitted too.
    """

    marked = Signal(object)
    """A ``recording.Receipt`` for each new mark, once it is on disk."""

    def take(self, meeting: str) -> None:
        """The meeting's UUID. Open it first, with ``meetings.start`` or ``meetings.open_roll_call``."""
        context = self._context
        self.start(
            lambda feed: Recording(context, feed, Post(feed.camera.name, meeting=meeting), False, self._tell)
        )

    def _tell(self, news: News) -> None:
        for receipt in news.step.receipts:
            if receipt.new and shiboken6.isValid(self):
                self.marked.emit(receipt)
