"""Decides when to look at a tracked face again: soon while a decision is open, and seldom after."""

import math

from recognition.faces import Face
from recognition.tracking.tracker import Track
from recognition.visits.identity import WINDOW, Identity

# Each pair is the longest wait until the next look, in seconds: if the face has changed, and if it has not.
_MATCHED, _POOR, _UNSURE, _STRANGER = (1.0, 2.0), (0.1, 0.15), (0.1, 0.5), (0.2, 1.0)
# How the waits grow: by seconds for each poor or unsure look, and threefold from the first for a stranger.
_POOR_STEP, _UNSURE_STEP, _FIRST_STRANGER_WAIT = 0.03, 0.05, 0.09
# Half the ``Track.change`` that is taken for another person.
_CHANGED = 3.5
# A face is better than before once it is this much larger, or this much less turned.
_NEARER, _STRAIGHTER = 1.15, 0.25


class Pacing:
    def __init__(self) -> None:
        self._soonest = self._latest = -math.inf
        self._has_changed = False
        self.is_eager = False
        """Whether the very next frame is worth a look."""
        self._fruitless = self._poor = 0
        """How many looks in a row have shown nothing new, and how many have been too poor to judge."""
        self._largest, self._straightest = 0.0, math.inf
        """The best that the face has been in a look that was judged."""

    def is_due(self, track: Track, seconds: float) -> bool:
        """Takes each frame in which the face is seen, and returns whether to look at it."""
        self._has_changed |= track.change > _CHANGED
        return seconds >= (
            self._soonest if self._has_changed or self._is_better(track.face) else self._latest
        )

    def forget_fruitless_looks(self) -> None:
        """Makes the waits short again, as the face may now be someone else's."""
        self._fruitless = 0

    def plan(self, face: Face, seconds: float, identity: Identity, *, is_poor: bool) -> None:
        """Sets the time of the next look, after one at ``face``."""
        self._poor = self._poor + 1 if is_poor else 0
        if not is_poor:
            self._fruitless += 1
            self._largest = max(self._largest, face.box.size)
            self._straightest = min(self._straightest, abs(face.yaw))
        soonest, latest = self._waits(identity)
        self._soonest, self._latest, self._has_changed = seconds + soonest, seconds + latest, False
        self.is_eager = latest <= 0

    def _waits(self, identity: Identity) -> tuple[float, float]:
        """Returns the wait if the face changes, and if it does not. Both grow with each look that settles nothing."""
        if identity.matched:
            return _MATCHED
        if self._poor:
            wait, longest = _POOR_STEP * (self._poor - 1), _POOR
        elif identity.last_look_matched:
            return 0, 0
        elif identity.resembles_someone:
            wait, longest = _UNSURE_STEP * (self._fruitless - WINDOW + 1), _UNSURE
        else:
            wait, longest = _FIRST_STRANGER_WAIT * 3 ** min(self._fruitless - 1, WINDOW), _STRANGER
        return min(wait, longest[0]), min(wait, longest[1])

    def _is_better(self, face: Face) -> bool:
        return face.box.size > _NEARER * self._largest or abs(face.yaw) < self._straightest - _STRAIGHTER
