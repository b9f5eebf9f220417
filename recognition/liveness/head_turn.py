"""Tells the turn of a real head from that of a photo, flat or folded."""

from collections import deque
from typing import Literal

import cv2
import numpy as np

from recognition.faces import Box, Image, grey, square

Side = Literal["left", "right"]
"""The person's own left and right."""
SIDES: tuple[Side, Side] = ("left", "right")

_HELD_FRAMES = 3
# Half of a turned photo correlates about 0.98 with its frontal view; half of a real face, about 0.65.
_FLAT = 0.85
_REMEMBERED_FRAMES = 300


class Depth:
    """Remembers the most frontal view of a face, to compare its turned views with."""

    def __init__(self) -> None:
        self._frontal: tuple[float, Image] | None = None

    def add(self, image: Image, box: Box, turn: float) -> Image:
        """Takes one frame, with the engine's measure of turn. Returns the view of the face that ``shows`` takes."""
        view = _detail(image, box)
        if self._frontal is None or abs(turn) <= self._frontal[0]:
            self._frontal = abs(turn), view
        return view

    def shows(self, view: Image, turn: float) -> bool:
        """Whether a turned view differs from the frontal one as no turned picture would."""
        return self._frontal is not None and _flatness(self._frontal[1], view, mirrored=turn > 0) <= _FLAT


class BothSides:
    """The head turn of a recording, which cannot be prompted: one to each side, in either order."""

    def __init__(self) -> None:
        self.remaining = list(SIDES)
        self._depth = Depth()
        self._waiting: deque[tuple[float, Image, bool]] = deque(maxlen=_REMEMBERED_FRAMES)
        self._held: tuple[Side | None, int] = (None, 0)
        self._vouched = True

    @property
    def passed(self) -> bool:
        return not self.remaining

    def observe(self, image: Image, box: Box, turn: float, *, vouched: bool) -> None:
        """Takes one frame. The second side counts only after one that is ``vouched`` to show the same person."""
        self._waiting.append((turn, self._depth.add(image, box, turn), vouched))
        # A recording may start turned. Once it has been on both sides, it has also faced the front.
        sides = {turn > 0 for turn, _, _ in self._waiting if abs(turn) >= 1}
        if len(sides) >= len(self.remaining):
            while self._waiting:
                self._count(*self._waiting.popleft())

    def _count(self, turn: float, view: Image, vouched: bool) -> None:
        side: Side = "left" if turn > 0 else "right"
        self._vouched |= vouched
        if abs(turn) < 1 or not (self._vouched and side in self.remaining and self._depth.shows(view, turn)):
            self._held = (None, 0)
            return
        self._held = (side, self._held[1] + 1 if self._held[0] == side else 1)
        if self._held[1] == _HELD_FRAMES:
            self.remaining.remove(side)
            self._vouched = False


def _detail(image: Image, box: Box) -> Image:
    pixels = grey(square(image, Box.around(*box.centre, box.size * 1.7), 80)).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(pixels, (0, 0), 1) - cv2.GaussianBlur(pixels, (0, 0), 4))


def _flatness(frontal: Image, turned: Image, *, mirrored: bool) -> float:
    """Measures, up to 1, how much the visible half of a turned face looks like a flat picture that was turned.

    Folding a photo along the nose fools the pose cues, but leaves each half a plane.
    """
    if mirrored:
        frontal, turned = cv2.flip(frontal, 1), cv2.flip(turned, 1)
    half = frontal[16:64, 42:70].copy()
    guesses = []
    for degrees in range(-45, 46, 15):
        upright = square(turned, Box(0, 0, len(turned), len(turned)), len(turned), degrees)
        for width in (18, 22, 27, 33):
            fits = cv2.matchTemplate(upright, cv2.resize(half, (width, len(half))), cv2.TM_CCOEFF_NORMED)
            _, fit, _, (x, y) = cv2.minMaxLoc(fits)
            guesses.append((fit, upright, [[width / half.shape[1], 0, x], [0, 1, y], [0, 0, 1]]))
    fit, turned, guess = max(guesses, key=lambda guess: guess[0])
    start = np.array(guess, np.float32)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)
    try:
        return max(
            fit, cv2.findTransformECC(half, turned, start, cv2.MOTION_HOMOGRAPHY, stop, np.array([]), 1)[0]
        )
    except cv2.error:
        # It gives up when no plane fits at all.
        return fit
