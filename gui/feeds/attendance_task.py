"""The task that records attendance: at a door, or for a roll call."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

from attendance.checkin import own_record
from attendance.checkin.greeting import Greeting, greet
from attendance.checkin.punching import Direction, Post
from gui.feeds import overlay
from gui.feeds.feed import Feed, Task

if TYPE_CHECKING:
    from attendance.checkin.watching import Frame, Step, Watcher

_CROP_SIDE = 224


@dataclass(frozen=True)
class News:
    step: "Step"
    greetings: list[Greeting]
    crops: dict[str, QImage]
    """The face of each sighting that went on the review list, by the sighting's UUID."""
    languages: dict[str, str] = field(default_factory=dict)
    """The language of each person who is recognised or greeted, by their UUID."""
    frame_height: int = 0


class AttendanceTask(Task):
    """Records the faces that a camera sees. Calls ``tell``, on the feed's thread, for each frame with news."""

    def __init__(self, feed: Feed, watcher: "Watcher", post: Post, tell: Callable[[News], None]) -> None:
        self._feed, self._watcher, self._post, self._tell = feed, watcher, post, tell
        self._had_faces, self._frame_height = False, 0
        self._languages: dict[str, str] = {}
        # A new watcher numbers its tracks afresh.
        feed.answered = frozenset()

    def step(self, frame: "Frame") -> overlay.Overlay:
        self._watcher.pause_prompts(self._feed.prompts_paused)
        step, self._frame_height = self._watcher.step(frame), frame.image.shape[0]
        self.next_frame = self._watcher.next_frame
        self._pass_on(step)
        return overlay.of_faces(step.views, step.names, self._feed.answered)

    def finish(self) -> None:
        self._pass_on(self._watcher.finish())
        self._feed.answered = frozenset()

    def redirect(self, person: str, direction: Direction) -> None:
        self._watcher.redirect(person, direction)

    def _pass_on(self, step: "Step") -> None:
        from gui.feeds.pictures import fitted

        if step.views or step.receipts or step.questions or self._had_faces:
            greetings = [] if self._post.meeting else [greet(self._feed.site, one) for one in step.receipts]
            queued = (question for question in step.questions if question.queued)
            crops = {one.sighting.uuid: fitted(one.crop, _CROP_SIDE, _CROP_SIDE) for one in queued}
            self._languages = {
                person: self._languages.get(person) or own_record.language_of(self._feed.site, person)
                for person in {*step.names, *(receipt.person.uuid for receipt in step.receipts)}
            }
            self._tell(News(step, greetings, crops, self._languages, self._frame_height))
        self._had_faces = bool(step.views)
