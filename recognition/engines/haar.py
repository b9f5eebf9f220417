"""The basic engine's face detector, built on the cascades that come with OpenCV.

A cascade fires many times around a real face. Those votes, averaged, place the face far more steadily than
one detection does, and their counts tell how the head is tilted and turned.
"""

import functools
import threading
from importlib.resources import files

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.faces import Box, Face, Image, distinct, grey, shrink, square, square_matrix

_FRONTAL = ("frontalface_default", "frontalface_alt2")
_CASCADE_SIDE = 24
_WINDOW, _FACE_IN_WINDOW = 72, 40
_TILTS = (-18, 0, 18)
_ENOUGH_VOTES = 5
# Where eyes usually are in an upright face box of 96 pixels.
_EYES_BOX = 96
_USUAL_EYES = np.array([[31.0, 37.0], [64.0, 37.0]])

Votes = NDArray[np.float64]
"""(votes, 3): the centre and side of each."""

_local = threading.local()


def _cascade(name: str) -> cv2.CascadeClassifier:
    """Returns this thread's own copy of a cascade, since a cascade keeps state while it runs."""
    if not hasattr(_local, name):
        cascade = cv2.CascadeClassifier()
        memory = cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY
        source = cv2.FileStorage(_cascade_text(name), memory)
        cascade.read(source.getFirstTopLevelNode())
        setattr(_local, name, cascade)
    found: cv2.CascadeClassifier = getattr(_local, name)
    return found


@functools.cache
def _cascade_text(name: str) -> str:
    # OpenCV itself cannot open a path with accents on Windows.
    return files("cv2").joinpath("data", f"haarcascade_{name}.xml").read_text(encoding="latin-1")


def _votes(name: str, image: Image, smallest: int, largest: int) -> Votes:
    found = _cascade(name).detectMultiScale(image, 1.1, 0, minSize=(smallest,) * 2, maxSize=(largest,) * 2)
    boxes = np.array(found, float).reshape(-1, 4)
    return np.column_stack([boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 2]])


class _Window:
    """The surroundings of a face, in grey and at one size."""

    def __init__(self, image: Image, near: Box, degrees: float = 0) -> None:
        box = Box.around(*near.centre, near.size * _WINDOW / _FACE_IN_WINDOW)
        self._pixels = grey(square(image, box, _WINDOW, degrees))
        self._back = cv2.invertAffineTransform(square_matrix(box, _WINDOW, degrees))
        self._scale = box.size / _WINDOW

    def votes(self, name: str, *, mirrored: bool = False) -> Votes:
        """Runs a cascade on the window, and returns its votes in the whole picture's coordinates."""
        votes = _votes(name, cv2.flip(self._pixels, 1) if mirrored else self._pixels, 29, 56)
        if mirrored:
            votes[:, 0] = _WINDOW - votes[:, 0]
        centres = votes[:, :2] @ self._back[:, :2].T + self._back[:, 2]
        return np.column_stack([centres, votes[:, 2] * self._scale])

    def profiles(self) -> tuple[Votes, Votes]:
        """Votes for a head that faces the picture's left, and for one that faces its right."""
        return self.votes("profileface"), self.votes("profileface", mirrored=True)


def _face(votes: Votes, yaw: float = 0) -> Face | None:
    if len(votes) < _ENOUGH_VOTES:
        return None
    return Face(Box.around(*votes.mean(axis=0).tolist()), len(votes) / (len(votes) + 10), yaw=yaw)


def profile_balance(image: Image, near: Box) -> float:
    """Measures a turn from −1, a profile facing the picture's left, to 1. A turned photo stays near 0."""
    window = _Window(image, near)
    left, right = map(len, window.profiles())
    return (right - left) / (left + right + len(window.votes(_FRONTAL[1])) + 10)


class Haar:
    smallest = 44

    def search(self, image: Image, smallest: float) -> list[Face]:
        scale = min(1, _CASCADE_SIDE / smallest)
        boxes, counts = _cascade(_FRONTAL[0]).detectMultiScale2(shrink(grey(image), scale), 1.2, 1)
        return distinct(
            Face(Box(*map(float, box)), count / (count + 10)).scaled(1 / scale)
            for box, count in zip(boxes, map(int, counts), strict=True)
        )

    def glance(self, image: Image) -> list[Face]:
        return self.search(image, max(self.smallest, max(image.shape[:2]) / 20))

    def follow(self, image: Image, near: Box) -> Face | None:
        window = _Window(image, near)
        if face := _face(window.votes(_FRONTAL[1])) or _face(window.votes(_FRONTAL[0])):
            return face
        left, right = window.profiles()
        return _face(left, -1.5) if len(left) > len(right) else _face(right, 1.5)

    def refine(self, image: Image, face: Face) -> Face | None:
        windows = [_Window(image, face.box, tilt) for tilt in _TILTS]
        strict = [window.votes(_FRONTAL[1]) for window in windows]
        votes = [
            np.vstack([some, window.votes(_FRONTAL[0])]) for some, window in zip(strict, windows, strict=True)
        ]
        # The cascade that searches also fires on shirts and shelves; the other one rarely agrees there.
        found = _face(np.vstack(votes)) if sum(map(len, strict)) >= _ENOUGH_VOTES else None
        if found is None:
            return None
        tilt = float(np.average(_TILTS, weights=[len(some) ** 2 for some in votes]))
        return Face(found.box, found.confidence, _eyes(image, found.box, tilt))


def _eyes(image: Image, box: Box, tilt: float) -> NDArray[np.float32]:
    """Finds the eyes, as (2, 2) coordinates. An eye with few votes stays near its usual place."""
    upright = grey(square(image, box, _EYES_BOX, tilt))
    eyes = _USUAL_EYES.copy()
    for eye, name, left in zip(eyes, ("righteye_2splits", "lefteye_2splits"), (6, 42), strict=True):
        region = upright[14:62, left : left + 48]
        # The second cascade's box takes in the brow, so its centre is higher.
        votes = np.vstack([_votes("eye", region, 20, 34), _votes(name, region, 20, 34) + np.array([0, 3, 0])])
        if len(votes):
            voted = np.median(votes[:, :2], axis=0) + np.array([left, 14])
            eye += (voted - eye) * len(votes) / (len(votes) + 1)
    # The eyes' distance and the box's size are equally good, and equally noisy, measures of scale.
    middle, distance = eyes.mean(axis=0), np.linalg.norm(eyes[1] - eyes[0])
    usual_distance = _USUAL_EYES[1, 0] - _USUAL_EYES[0, 0]
    eyes = middle + (eyes - middle) * np.sqrt(usual_distance / max(float(distance), 1))
    back = cv2.invertAffineTransform(square_matrix(box, _EYES_BOX, tilt))
    return np.asarray(eyes @ back[:, :2].T + back[:, 2], np.float32)
