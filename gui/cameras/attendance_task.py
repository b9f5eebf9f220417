"""The task that records attendance: at a door, or for a roll call."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

from attendance.checkin.greeting import Greeting, greet
from attendance.checkin.punching import Post
from gui.cameras import overlay
from gui.cameras.feed import Feed, Task

if TYPE_CHECKING:
    from attendance.checkin.watching import Frame, Step
    from gui.context import Context

_CROP_SIDE = 224


@dataclass(frozen=True)
class News:
    step: "Step"
    greetings: list[Greeting]
    crops: dict[str, QImage]
    """For each sighting that went on the review list, by its UUID."""


class Recording(Task):
    """Calls ``tell`` on the GUI thread, with the news of each frame that has any."""

    def __init__(
        self, context: "Context", feed: Feed, post: Post, turn: bool, tell: Callable[[News], None]
    ) -> None:
        from attendance.checkin.watching import Watcher

        self._context, self._feed, self._post, self._tell = context, feed, post, tell
        self._watcher = Watcher(
            context.site, context.gallery, post, turn=turn, enrolling=context.cameras.enrolling
        )
        self._had_faces = False
        # A new watcher numbers its tracks afresh.
        feed.answered = frozenset()
        context.cameras.keep_gallery()

    def step(self, frame: "Frame") -> overlay.Overlay:
        step = self._watcher.step(frame)
        self._pass_on(step)
        return overlay.of_faces(step.views, step.names, self._feed.answered)

    def finish(self) -> None:
        self._pass_on(self._watcher.finish())
        self._feed.answered = frozenset()

    def _pass_on(self, step: "Step") -> None:
        from gui.cameras.pictures import fitted

        if step.views or step.receipts or step.questions or self._had_faces:
            context = self._context
            greetings = (
                [] if self._post.meeting else [greet(context.site, receipt) for receipt in step.receipts]
            )
            crops = {
                q.sighting.uuid: fitted(q.crop, _CROP_SIDE, _CROP_SIDE) for q in step.questions if q.queued
            }
            context.jobs.soon(partial(self._deliver, News(step, greetings, crops)))
        self._had_faces = bool(step.views)

    def _deliver(self, news: News) -> None:
        self._context.cameras.keep_crops(news.crops)
        if news.crops or any(receipt.new for receipt in news.step.receipts):
            self._context.recorded.emit()
        self._tell(news)
