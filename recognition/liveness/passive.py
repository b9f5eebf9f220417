"""The passive check: two small networks that judge from one frame whether a face is a print or a screen.

Passing it proves nothing, since good prints and screens pass. It also refuses a few real people, so a refusal leads
only to a PIN or a review.
"""

import functools
import threading
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from recognition.engines import models
from recognition.errors import RecognitionError
from recognition.faces import Box, Image
from recognition.liveness.passive_network import SIDE, to_onnx
from recognition.liveness.passive_weights import read_weights

REFUSED_BELOW = 0.3
"""A visit whose mean liveness is under this is not taken for a live person."""

# How many times the face's size each of ``models.PASSIVE`` was trained to see.
_SURROUNDINGS = (2.7, 4.0)
# The makers' detector puts its box lower than ours do, by this share of its side.
_LOWER = 0.066
_SMALLEST_PIXELS, _LARGEST_SHARE = 64, 0.6
# In levels between a pixel's strongest and weakest channel. Compression leaves a little colour in a grey picture.
_LEAST_COLOUR = 4
_LIVE_CLASS = 1
_LOADING = threading.Lock()


class PassiveCheck:
    """Made from the contents of the files of ``models.PASSIVE``. Safe to share between threads."""

    def __init__(self, files: Sequence[bytes]) -> None:
        # Imported here, so that the basic engine alone never loads OpenVINO.
        from recognition.engines.networks import Network

        self._networks = [Network(to_onnx(read_weights(file)), SIDE) for file in files]

    def liveness(self, image: Image, box: Box) -> float | None:
        """Scores a frontal face's refined box in a whole frame, from 0 for a print or screen to 1 for a person.

        Returns None if the camera sees no colour. Unless the face ``is_well_sized``, more real people score low.
        """
        return None if _is_grey(image) else float(np.mean(self.scores(*_without_noise(image, box))))

    def scores(self, image: Image, box: Box) -> list[float]:
        """Returns each network's probability that the face is live, whether or not it can be judged."""
        scores = []
        for network, times in zip(self._networks, _SURROUNDINGS, strict=True):
            logits = network(_surroundings(image, box, times))[0].ravel()
            odds = np.exp(logits - logits.max())
            scores.append(float(odds[_LIVE_CLASS] / odds.sum()))
        return scores


def is_well_sized(image: Image, box: Box) -> bool:
    """Whether a face is neither too small nor too large for the check to judge it well."""
    return _SMALLEST_PIXELS <= box.size <= _LARGEST_SHARE * len(image)


def load(folder: Path) -> PassiveCheck | None:
    """Returns the check, or None if its files are absent or damaged.

    It is quick unless the files have changed since the last call.
    """
    try:
        files = [(folder / model.file).stat() for model in models.PASSIVE]
        with _LOADING:
            return _load(folder, *((file.st_ino, file.st_size, file.st_mtime_ns) for file in files))
    except OSError:
        return None


@functools.lru_cache(maxsize=2)
def _load(folder: Path, *versions: object) -> PassiveCheck | None:
    try:
        return PassiveCheck([model.read(folder) for model in models.PASSIVE])
    except RecognitionError:
        return None


def _is_grey(image: Image) -> bool:
    # The whole frame is asked, since a black-and-white print before a colour camera must still be judged.
    if image.ndim == 2:
        return True
    step = max(1, len(image) // 40)
    # The most colourful fiftieth is left out: it may be a camera's own caption.
    return bool(np.quantile(np.ptp(image[::step, ::step], axis=2), 0.98) < _LEAST_COLOUR)


def _without_noise(image: Image, box: Box) -> tuple[Image, Box]:
    """Smooths a little around the face, since the networks take a dim room's sensor noise for a print's grain."""
    rows, columns = _square_around(image, box, max(_SURROUNDINGS))
    # A pixel more on each side, so that those at the square's edge are smoothed with their real neighbours.
    top, left = max(rows.start - 1, 0), max(columns.start - 1, 0)
    near = image[top : rows.stop + 1, left : columns.stop + 1]
    return cv2.bilateralFilter(near, 3, 12, 3), box.scaled(1, -left, -top)


def _square_around(image: Image, box: Box, times: float) -> tuple[slice, slice]:
    """Places a square around the face as the makers do: capped to the frame and slid inside it, never padded."""
    height, width = image.shape[:2]
    side = min(round(box.size * times), height, width)
    x, y = box.centre
    left = min(max(round(x - side / 2), 0), width - side)
    top = min(max(round(y + _LOWER * box.size - side / 2), 0), height - side)
    return slice(top, top + side), slice(left, left + side)


def _surroundings(image: Image, box: Box, times: float) -> Image:
    # The networks read the aliasing that this leaves. Averaging by area makes them much worse.
    return cv2.resize(image[_square_around(image, box, times)], (SIDE, SIDE), interpolation=cv2.INTER_LINEAR)
