"""The neural engine's face detector."""

import math
from dataclasses import replace

import cv2
import numpy as np

from recognition.engines.networks import ANY_SIZE, Network
from recognition.faces import Box, Face, Image, distinct, quick_square, shrink

_STRIDES = (8, 16, 32)
# The network was trained on faces of 10 to 300 pixels, and is reliable well inside that range.
_SMALLEST, _LARGEST = 20, 200
# The side of a window, and of the face in it. Below about 150 pixels, landmarks come out as if every head were upright.
_FOLLOW, _REFINE = (128, 72), (256, 176)
# A glance sees faces smaller than a search does, and so is less sure of them.
_WORTH_A_GLANCE, _WORTH_A_LOOK, _SURE = 0.25, 0.35, 0.8
# The nose's offset, in eye distances, at about 55°.
_SAFE_NOSE = 0.7


def nose_offset(landmarks: Image) -> float:
    """The nose's sideways position in the frame of the eyes and mouth, in eye distances.

    No affine map changes it, so turning a flat photo hardly does.
    """
    left, right, nose, *corners = landmarks.tolist()
    eyes = (left[0] + right[0]) / 2, (left[1] + right[1]) / 2
    down = [(corners[0][axis] + corners[1][axis]) / 2 - eyes[axis] for axis in (0, 1)]
    across = (right[0] - left[0]) * down[1] - (right[1] - left[1]) * down[0]
    return float(((nose[0] - eyes[0]) * down[1] - (nose[1] - eyes[1]) * down[0]) / max(across, 1e-6))


class YuNet:
    smallest = 32

    def __init__(self, file: bytes) -> None:
        # A change of shape costs the runtime as much as a small picture does, so each window has its own copy.
        self._any_size = Network(file, ANY_SIZE, halve=True)
        self._windows = {side: Network(file, side, halve=True) for side in (_FOLLOW[0], _REFINE[0])}

    def search(self, image: Image, smallest: float) -> list[Face]:
        scale = min(1, _SMALLEST / smallest)
        faces = []
        while True:
            faces += self._detect_at(image, scale, _WORTH_A_LOOK)
            if min(image.shape[:2]) * scale <= _LARGEST * 1.5:
                return distinct(faces)
            scale /= 6

    def glance(self, image: Image) -> list[Face]:
        longest = max(image.shape[:2])
        side = _FOLLOW[0] if longest * _SMALLEST / self.smallest <= _FOLLOW[0] else _REFINE[0]
        # A pixel short of the window, since shrinking rounds.
        return self._detect_at(image, min(1, (side - 1) / longest), _WORTH_A_GLANCE)

    def follow(self, image: Image, near: Box) -> Face | None:
        return self._look(image, near, *_FOLLOW)

    def refine(self, image: Image, face: Face) -> Face | None:
        return self._look(image, face.box, *_REFINE) or self.follow(image, face.box)

    def _look(self, image: Image, near: Box, side: int, face_side: int) -> Face | None:
        window = Box.around(*near.centre, near.size * side / face_side)
        seen = self._detect(quick_square(image, window, side), _SURE)
        faces = [face.scaled(window.size / side, window.x, window.y) for face in seen]
        face = min(faces, key=lambda face: math.dist(face.box.centre, near.centre), default=None)
        if face is None or face.landmarks is None or face.box.overlap(near) < 0.3:
            return None
        return replace(face, yaw=nose_offset(face.landmarks) / _SAFE_NOSE)

    def _detect_at(self, image: Image, scale: float, least: float) -> list[Face]:
        return [face.scaled(1 / scale) for face in self._detect(shrink(image, scale), least)]

    def _detect(self, image: Image, least: float) -> list[Face]:
        tall, wide = image.shape[:2]
        window = next((side for side in self._windows if max(tall, wide) <= side), None)
        # Coarse steps keep down the number of shapes that the runtime prepares and remembers.
        step = window or 64
        padded = cv2.copyMakeBorder(image, 0, -tall % step, 0, -wide % step, cv2.BORDER_CONSTANT)
        outputs = (self._windows[window] if window else self._any_size)(padded)
        faces = []
        for level, stride in enumerate(_STRIDES):
            is_face, is_object, boxes, marks = (output[0] for output in outputs[level::3])
            squared = is_face[:, 0] * is_object[:, 0]
            for cell in np.flatnonzero(squared >= least**2).tolist():
                row, column = divmod(cell, padded.shape[1] // stride)
                x, y, log_width, log_height = boxes[cell].tolist()
                width, height = math.exp(log_width) * stride, math.exp(log_height) * stride
                box = Box((column + x) * stride - width / 2, (row + y) * stride - height / 2, width, height)
                landmarks = (marks[cell].reshape(5, 2) + np.array([column, row], np.float32)) * stride
                faces.append(Face(box, math.sqrt(squared[cell]), landmarks))
        return distinct(faces)
