"""The head-turn challenge: a turn to each side that a photo, flat or folded, cannot make."""

import secrets
from collections import deque
from typing import Literal

import cv2
import numpy as np

from recognition.faces import Box, Image, grey, square

Side = Literal["left", "right"]
"""The person's own left and right."""

SECONDS = 5.0
TRIES = 2
_HELD_FRAMES = 3
# Half of a turned photo correlates about 0.98 with its frontal view; half of a real face, about 0.65.
_FLAT = 0.85
_FRONTAL = 0.6


def random_order() -> list[Side]:
    return ["left", "right"] if secrets.randbelow(2) else ["right", "left"]


class Challenge:
    """One try. With ``order`` None the sides may come in either order, as in a recording."""

    def __init__(self, order: list[Side] | None) -> None:
        self._ordered = order is not None
        self.remaining: list[Side] = list(order or ("left", "right"))
        self._frontal: Image | None = None
        self._frontal_turn = _FRONTAL
        # A recording may start turned, before there is a frontal view to compare with.
        self._waiting: deque[tuple[float, Image]] = deque(maxlen=100)
        self._held: tuple[Side | None, int] = (None, 0)

    def observe(self, image: Image, box: Box, turn: float) -> None:
        """Takes one frame, with the engine's measure of how far the head is turned."""
        detail = _detail(image, box)
        if abs(turn) <= self._frontal_turn:
            self._frontal, self._frontal_turn = detail, abs(turn)
        self._waiting.append((turn, detail))
        while self._frontal is not None and self._waiting:
            self._count(*self._waiting.popleft(), self._frontal)

    def _count(self, turn: float, detail: Image, frontal: Image) -> None:
        side: Side = "left" if turn > 0 else "right"
        wanted = self.remaining[:1] if self._ordered else self.remaining
        if abs(turn) < 1 or side not in wanted or _flatness(frontal, detail, mirrored=turn > 0) > _FLAT:
            self._held = (None, 0)
            return
        self._held = (side, self._held[1] + 1 if self._held[0] == side else 1)
        if self._held[1] == _HELD_FRAMES:
            self.remaining.remove(side)


def _detail(image: Image, box: Box) -> Image:
    pixels = grey(square(image, Box.around(*box.centre, box.size * 1.7), 80)).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(pixels, (0, 0), 1) - cv2.GaussianBlur(pixels, (0, 0), 4))


def _flatness(frontal: Image, turned: Image, *, mirrored: bool) -> float:
    """How well the half of the face that stays in view is explained as a plane that has turned.

    Folding a photo along the nose fools the pose cues, but leaves each half a plane.
    """
    if mirrored:
        frontal, turned = cv2.flip(frontal, 1), cv2.flip(turned, 1)
    half = frontal[16:64, 42:70].copy()
    guesses = []
    for width in (17, 20, 23, 26, 29, 33, 38):
        for height in (43, 48, 53):
            fits = cv2.matchTemplate(turned, cv2.resize(half, (width, height)), cv2.TM_CCOEFF_NORMED)
            _, fit, _, (x, y) = cv2.minMaxLoc(fits)
            guesses.append((fit, x, y, width / half.shape[1], height / half.shape[0]))
    fit, x, y, across, down = max(guesses)
    start = np.array([[across, 0, x], [0, down, y], [0, 0, 1]], np.float32)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)
    try:
        return max(
            fit, cv2.findTransformECC(half, turned, start, cv2.MOTION_HOMOGRAPHY, stop, np.array([]), 1)[0]
        )
    except cv2.error:
        # It gives up when no plane fits at all.
        return fit
