"""Runs a visit's head turn, and notices if another face takes over during it."""

import math
from collections import deque
from typing import Literal

from recognition.faces import Features
from recognition.liveness import head_turn
from recognition.liveness.head_turn import Challenge
from recognition.tracking.tracker import Track

Turn = Literal["none", "prompted", "any order"]

# A ``Track.change`` above these may be another person. A head that was asked to turn is allowed more, but less
# so into or out of a frame that is recognised, which is when a photo and an accomplice would change places.
_JUMP, _JUMP_AT_THE_FRONT, _JUMP_WHILE_TURNED = 7, 11, 15


class Liveness:
    def __init__(self, track: Track, turn: Turn, same_head: float | None) -> None:
        self._track, self._turn, self._same_head = track, turn, same_head
        self.recently_recognised: deque[bool] = deque(maxlen=2)
        self.reset()

    def reset(self) -> None:
        self.challenge = Challenge(None) if self._turn == "any order" else None
        self.last_features: Features | None = None
        self._deadline, self._tries = math.inf, 0

    @property
    def jumped(self) -> bool:
        """Whether the face changed so much since the last frame that it may be someone else's."""
        turning = _JUMP_AT_THE_FRONT if any(self.recently_recognised) else _JUMP_WHILE_TURNED
        return self._track.change > (turning if self.challenge else _JUMP)

    def ask(self, seconds: float) -> None:
        self.challenge = Challenge(head_turn.random_order())
        self._deadline = seconds + head_turn.SECONDS

    def expire(self, seconds: float, *, served: bool) -> bool:
        """Ends a try whose time is up, or whose face is no longer served. Returns whether it was the last try."""
        if not self.challenge or (served and seconds <= self._deadline):
            return False
        self.challenge = None
        self._tries += served
        return self._tries >= head_turn.TRIES

    def is_someone_else(self, features: Features | None, *, has_candidate: bool) -> bool:
        """Whether the track now shows a different person, at a moment when the matcher cannot tell."""
        if self.challenge and self._same_head is not None and features is not None:
            return self.last_features is not None and float(features @ self.last_features) < self._same_head
        return self.jumped and (self.challenge is not None or (features is None and has_candidate))
