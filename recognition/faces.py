"""A face in a picture, and the geometry that every engine shares."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
"""uint8, (height, width, 3) in BGR order unless it is said to be grey."""
Features = NDArray[np.float32]
"""(faces, dimensions), each row of unit length."""


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @staticmethod
    def around(x: float, y: float, side: float) -> "Box":
        return Box(x - side / 2, y - side / 2, side, side)

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def size(self) -> float:
        """The side of a square of the same area, on which the two engines' boxes agree."""
        return math.sqrt(self.width * self.height)

    def overlap(self, other: "Box") -> float:
        """The share of the smaller box that lies in the other."""
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(across, 0) * max(down, 0) / min(self.size, other.size) ** 2

    def scaled(self, scale: float, x: float = 0, y: float = 0) -> "Box":
        return Box(self.x * scale + x, self.y * scale + y, self.width * scale, self.height * scale)


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    box: Box
    confidence: float
    landmarks: NDArray[np.float32] | None = None
    """The eyes, and from the neural engine also nose and mouth corners; each pair from the picture's left."""
    yaw: float = 0
    """Roughly how far the head is turned: 0 is frontal, and ±1 is where recognition stops being safe."""

    def scaled(self, scale: float, x: float = 0, y: float = 0) -> "Face":
        marks = None if self.landmarks is None else self.landmarks * scale + np.array([x, y], np.float32)
        return replace(self, box=self.box.scaled(scale, x, y), landmarks=marks)


def distinct(faces: Iterable[Face]) -> list[Face]:
    """Returns the most confident detection of each face."""
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -face.confidence):
        if all(face.box.overlap(other.box) < 0.5 for other in kept):
            kept.append(face)
    return kept


def warp(image: Image, matrix: NDArray[Any], side: int) -> Image:
    """Cuts out a square by a 2×3 similarity transform, without aliasing. A large picture costs no more."""
    oversample = max(1, round(1 / math.hypot(matrix[0, 0], matrix[0, 1])))
    enlarged = matrix * oversample
    enlarged[:, 2] += (oversample - 1) / 2
    cut = cv2.warpAffine(image, enlarged, (side * oversample,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return cut if oversample == 1 else cv2.resize(cut, (side, side), interpolation=cv2.INTER_AREA)


def square_matrix(box: Box, side: int, degrees: float = 0) -> NDArray[Any]:
    matrix = cv2.getRotationMatrix2D(box.centre, degrees, side / box.size)
    matrix[:, 2] += np.subtract(side / 2, box.centre)
    return matrix


def square(image: Image, box: Box, side: int, degrees: float = 0) -> Image:
    """Cuts out a square box, resized to ``side`` and turned anticlockwise."""
    return warp(image, square_matrix(box, side, degrees), side)


def quick_square(image: Image, box: Box, side: int) -> Image:
    """Like ``square``, and several times as fast for a large box, but a little less smooth."""
    times = 2 ** max(math.floor(math.log2(1.1 * box.size / side)), 0)
    left, top = (
        min(max(int(edge), 0), whole - 1) for edge, whole in ((box.x, image.shape[1]), (box.y, len(image)))
    )
    reach = math.ceil(box.size) + 2 * times
    part = shrink(image[top : top + reach, left : left + reach], 1 / times)
    # A pixel of the smaller picture lies in the middle of those that it was made from.
    x, y = (-(corner + (times - 1) / 2) / times for corner in (left, top))
    matrix = square_matrix(box.scaled(1 / times, x, y), side)
    return cv2.warpAffine(part, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)


def aligned(image: Image, face: Face, template: NDArray[Any], side: int) -> Image:
    """Cuts out the face, moved, turned and scaled so that its landmarks best fit the template."""
    # As complex numbers, a similarity transform is a straight-line fit.
    source, target = (np.asarray(points) @ np.array([1, 1j]) for points in (face.landmarks, template))
    spread = source - source.mean()
    turn = np.vdot(spread, target) / np.vdot(spread, spread)
    shift = target.mean() - turn * source.mean()
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    return warp(image, matrix, side)


def jittered(crop: Image, random: np.random.Generator, amount: float) -> Image:
    """Shifts, scales and turns a crop at random by about ``amount`` of its side, as a detector's error would."""
    side = len(crop)
    x, y, growth, turn = random.normal(0, amount, 4)
    box = Box.around(side * (0.5 + x), side * (0.5 + y), side * (1 + 2 * growth))
    return square(crop, box, side, 150 * turn)


def shrink(image: Image, scale: float) -> Image:
    # Halving by area is fast; any other ratio by area is slow.
    while scale <= 0.5 and min(image.shape[:2]) > 1:
        image, scale = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), scale * 2
    return image if scale == 1 or min(image.shape[:2]) < 2 else cv2.resize(image, None, fx=scale, fy=scale)


def grey(image: Image) -> Image:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def unit(rows: NDArray[Any]) -> Features:
    length = np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
    return np.asarray(rows / length, np.float32)
