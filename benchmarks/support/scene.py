"""A doorway at 1280×720: a new person every 3 seconds, near or far, with sensor noise."""

from dataclasses import dataclass

import cv2
import numpy as np

from benchmarks.support.peers import YuNetSFace
from recognition.faces import Box, square
from recognition.sources.photos import read_photo
from tests.support import props

FPS = 25
WIDTH, HEIGHT = 1280, 720
EVERY, STAY = 3 * FPS, 4 * FPS
FACE_WIDTHS = (200, 40, 120, 70, 40, 160)
_HEAD = 2.4


@dataclass(frozen=True)
class Walker:
    name: str
    head: np.ndarray
    width: int
    """Of the face, in pixels."""
    x: float
    y: float

    def face(self, age):
        """Walking slowly inwards and swaying, so that it moves in every frame."""
        x = self.x + np.sign(WIDTH / 2 - self.x) * age * self.width / 130 + 0.1 * self.width * np.sin(age / 9)
        return Box.around(x, self.y + 0.05 * self.width * np.sin(age / 4), self.width)


class Scene:
    """``visitors`` are pairs of a name and a photo."""

    def __init__(self, visitors):
        self._random = random = np.random.default_rng(0)
        self._room = np.full((HEIGHT, WIDTH, 3), 150, np.uint8)
        for _ in range(60):
            x, y, width, height = random.integers(0, (WIDTH, HEIGHT, 250, 250)).tolist()
            cv2.rectangle(self._room, (x, y, width, height), random.integers(50, 220, 3).tolist(), -1)
        self._room = cv2.GaussianBlur(self._room, (0, 0), 1.5)
        peer, self.walkers = YuNetSFace(), []
        for number, (name, path) in enumerate(visitors):
            photo = read_photo(path)
            box = Box(*max(peer.detect(photo), key=lambda face: face[2])[:4])
            width = FACE_WIDTHS[number % len(FACE_WIDTHS)]
            head = square(photo, Box.around(*box.centre, box.width * _HEAD), round(width * _HEAD))
            x = random.uniform(160, 300)
            self.walkers.append(
                Walker(name, head, width, x if number % 2 else WIDTH - x, random.uniform(200, 520))
            )

    def frames(self):
        """Each with the names and boxes of the faces in it. Visits overlap by a second."""
        for index in range(len(self.walkers) * EVERY):
            image, faces = self._room.copy(), {}
            for number, walker in enumerate(self.walkers):
                # Up to two frames late, so that arrivals do not keep step with the tracker's searches.
                if 0 <= (age := index - number * EVERY - number % 3) < STAY:
                    faces[walker.name] = box = walker.face(age)
                    props.paste(image, walker.head, *box.centre, len(walker.head))
            yield props.noisy(image, self._random), faces
