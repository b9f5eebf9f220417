"""Chooses which face the kiosk is serving. The others are waiting, and nothing is asked of them."""

import math
from collections.abc import Collection, Sequence

from recognition.tracking.tracker import Track

# Someone this nearly as close as the person just greeted is next, and need not wait for them to leave.
_NEARLY_AS_NEAR = 0.8
# The camera loses someone who looks down to type. Until their place lapses, a face that looks this much smaller is
# still behind them, unless it has grown this much by stepping up.
_BEHIND, _STEPPED_UP = 0.65, 1.2
_KEPT_SECONDS, _KEPT_SECONDS_ONCE_RECORDED = 15.0, 2.0
# The next prompt takes a result off the screen, so someone who stands beside its owner waits this long.
_READING_SECONDS = 2.0


class Queue:
    def __init__(self) -> None:
        self._served: Track | None = None
        self._front_size, self._kept_until = 0.0, -math.inf
        self._sizes: dict[Track, float] = {}
        """Each face's size when the one at the front was last seen."""
        self._held_back: dict[Track, float] = {}
        """Until when each face waits for a neighbour to read their result."""
        self.is_front_empty = False
        """Whether the nearest face is taken to be behind someone whom the camera has lost."""

    def serve(
        self, seen: Sequence[Track], undecided: Collection[Track], recorded: Collection[Track], seconds: float
    ) -> Track | None:
        """Returns the nearest undecided face, if it is at the front. ``seen`` has the nearest first."""
        self.is_front_empty = False
        if self._served in undecided and self._served not in seen:
            return self._served
        if self._served in recorded:
            beside = (track for track in seen if self._is_within(track, _NEARLY_AS_NEAR))
            self._held_back = {track: seconds + _READING_SECONDS for track in beside if track != self._served}
        self.is_front_empty = bool(seen) and self._is_behind(seen[0], seconds)
        if not seen or self.is_front_empty:
            self._served = None
            return None
        self._front_size = seen[0].face.box.size
        self._kept_until = seconds + (_KEPT_SECONDS_ONCE_RECORDED if seen[0] in recorded else _KEPT_SECONDS)
        self._sizes = {track: track.face.box.size for track in seen}
        # The face being served is allowed more, so that it does not lose its turn by swaying.
        if self._served not in undecided or not self._is_within(self._served, _BEHIND):
            near = (track for track in seen if track in undecided and self._is_within(track, _NEARLY_AS_NEAR))
            self._served = next((one for one in near if seconds >= self._held_back.get(one, seconds)), None)
        return self._served

    def _is_within(self, track: Track | None, share: float) -> bool:
        return track is not None and track.face.box.size >= share * self._front_size

    def _is_behind(self, track: Track, seconds: float) -> bool:
        size = track.face.box.size
        has_stepped_up = size >= _STEPPED_UP * self._sizes.setdefault(track, size)
        return seconds < self._kept_until and not (self._is_within(track, _BEHIND) or has_stepped_up)
