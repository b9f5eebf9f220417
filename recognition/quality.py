"""Whether a face is good enough to judge, and if not, what would help."""

from typing import Literal

import cv2
import numpy as np

from recognition.faces import Box, Face, Image, grey, square

Hint = Literal["closer", "centre", "straight", "light", "still"]

_DARKEST, _LEAST_DETAIL = 30, 0.15


def hint(image: Image, face: Face, smallest: float) -> Hint | None:
    """Returns what would improve the face, or None if it is good. Lenient, since poor faces also score low."""
    if face.box.size < smallest:
        return "closer"
    height, width = image.shape[:2]
    eyes = [] if face.landmarks is None else face.landmarks[:2, 0].tolist()
    if face.box.overlap(Box(0, 0, width, height)) < 0.6 or not all(0 < x < width for x in eyes):
        return "centre"
    if abs(face.yaw) > 1:
        return "straight"
    pixels = grey(square(image, Box.around(*face.box.centre, face.box.size * 0.8), 32)).astype(np.float32)
    # The highlights and not the mean, so that dark skin in good light passes.
    if np.sort(pixels, axis=None)[-50] < _DARKEST:
        return "light"
    if _detail(pixels) < _LEAST_DETAIL:
        return "still"
    return None


def _detail(pixels: Image) -> float:
    """Fine contrast as a share of coarse contrast."""
    fine, coarse = (float((pixels - cv2.GaussianBlur(pixels, (0, 0), radius)).std()) for radius in (0.8, 4))
    return fine / max(coarse, 1e-6)
