"""A widget for choosing one of the listed cameras and borrowing it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from attendance.access.rights import Right
from gui.cameras.form import edit_camera
from gui.context import Context
from gui.feeds.feed import Feed, Task
from gui.feeds.preview import Preview
from gui.widgets.basic import Banner, button, column
from resources.language import tr


class _Loan(QObject):
    """Holds the borrowed feed. It outlives its widget, so that the feed is released however the widget ends."""

    feed: Feed | None = None

    def end(self) -> None:
        if self.feed:
            self.feed.release(self)
        self.feed = None


class CameraChooser(QWidget):
    """A preview, with a choice of camera if there is one. While it is borrowed, a camera makes no work punches.

    A network camera is borrowed only if the user picks it, since it is probably watching a door elsewhere.
    """

    switched = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._loan = context, _Loan(context)
        self._task: Callable[[Feed], Task] | None = None
        self.preview, self._choice, self._problem = Preview(), QComboBox(), Banner(tone="error")
        self._choice.setAccessibleName(tr("Camera"))
        self._choice.setPlaceholderText(tr("Choose a camera"))
        self._choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._add = button(tr("Add a camera…"), partial(edit_camera, self, context), icon="add")
        self.body = column(self._problem, self.preview, self._choice, self._add, spacing=8)
        self.setLayout(self.body)
        self.preview.changed.connect(self._show_problem)
        self._choice.activated.connect(self._borrow)
        context.cameras.listed.connect(self._list)
        self.destroyed.connect(self._loan.end)
        self.destroyed.connect(self._loan.deleteLater)
        self._list()

    @property
    def feed(self) -> Feed | None:
        return self._loan.feed

    def start(self, task: Callable[[Feed], Task] = lambda _: Task()) -> None:
        """Borrows the chosen camera. ``task`` is called on the feed's thread, and again for each new choice."""
        self._task = task
        self._borrow()

    def stop(self) -> None:
        self._task = None
        self._borrow()

    def _list(self) -> None:
        cameras = self._context.cameras
        chosen = self.feed if self.feed in cameras.feeds else cameras.at_desk
        self._choice.clear()
        self._choice.addItems([feed.camera.name for feed in cameras.feeds])
        self._choice.setCurrentIndex(cameras.feeds.index(chosen) if chosen else -1)
        self._choice.setVisible(len(cameras.feeds) > bool(chosen))
        self._add.setVisible(not cameras.feeds and self._context.may(Right.THIS_STATION))
        if chosen is not self.feed:
            self._borrow()

    def _borrow(self) -> None:
        index, before = self._choice.currentIndex(), self.feed
        feed = self._context.cameras.feeds[index] if self._task and index >= 0 else None
        if feed is not before:
            self._loan.end()
            self._loan.feed = feed
        if feed and self._task:
            feed.borrow(self._loan, partial(self._task, feed))
        self.preview.show_source(feed)
        self._show_problem()
        if feed is not before:
            self.switched.emit()

    def _show_problem(self) -> None:
        self._problem.say(self.feed.advice if self.feed else "")
