"""Turns OpenCV's pictures into Qt's. It loads OpenCV, so it is imported and used only off the GUI thread."""

from typing import TYPE_CHECKING

import cv2
import numpy as np
from PySide6.QtGui import QImage

if TYPE_CHECKING:
    from recognition.faces import Image


def fitted(image: "Image", width: int, height: int, *, mirrored: bool = False) -> QImage:
    """Scales a picture to fit, in the screen's own pixel format so that drawing it is a plain copy."""
    scale = min(width / image.shape[1], height / image.shape[0])
    width, height = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    return stretched(image, width, height, mirrored=mirrored)


def stretched(image: "Image", width: int, height: int, *, mirrored: bool = False) -> QImage:
    """Scales a picture to exactly this size. All but the scaling is done at the smaller of the two sizes."""
    made = QImage(width, height, QImage.Format.Format_RGB32)
    pixels = np.frombuffer(made.bits(), np.uint8).reshape(height, width, 4)
    grows = width > image.shape[1]
    small = image if grows else cv2.resize(image, (width, height))
    small = cv2.flip(small, 1) if mirrored else small
    if grows:
        cv2.resize(cv2.cvtColor(small, cv2.COLOR_BGR2BGRA), (width, height), pixels)
    else:
        cv2.cvtColor(small, cv2.COLOR_BGR2BGRA, pixels)
    return made
