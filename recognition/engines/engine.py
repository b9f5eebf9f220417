"""The interface that every engine meets. ``loading.ENGINES`` lists the engines."""

from typing import Protocol

import cv2

from recognition.faces import Box, Face, Features, Image, distinct
from recognition.matching.rule import Rule


class Detector(Protocol):
    smallest: int
    """The smallest face, in pixels, that is worth describing."""

    def search(self, image: Image, smallest: float) -> list[Face]:
        """Finds possible faces of at least this size, quickly. Confirm each with ``follow`` or ``refine``."""

    def glance(self, image: Image) -> list[Face]:
        """Like ``search``, at a small and nearly fixed cost. The larger the picture, the larger a face must be."""

    def follow(self, image: Image, near: Box) -> Face | None:
        """Finds the face at about this place, quickly, if there is one."""

    def refine(self, image: Image, face: Face) -> Face | None:
        """Returns the face with landmarks good enough to align it, or None if they cannot be found."""


class Engine(Protocol):
    """Finds faces and turns them into features. Safe to share between threads.

    It is made from its name and the models' folder. The faces that it is given come from ``detector.refine``.
    """

    name: str
    detector: Detector
    rule: Rule
    most_people: int | None
    """The largest gallery on which it has been measured to be safe, if that is a limit."""

    def describe(self, image: Image, face: Face) -> Features:
        """Returns the face's features: (dimensions,), of unit length."""

    def describe_copies(self, image: Image, face: Face) -> Features:
        """Returns the features of the mirrored face, and then of two or six copies made worse on purpose."""

    def turn(self, image: Image, face: Face) -> float:
        """Measures the head's turn: 0 is frontal, past ±1 is a clear turn, and positive faces the picture's right."""


def find_faces(detector: Detector, photo: Image) -> list[Face]:
    """Finds every face in a photo, the largest first."""
    # A thumbnail's subject may be tiny. Faces far smaller than the photo are bystanders, even in a lecture theatre.
    longest = max(photo.shape[:2])
    smallest = max(min(detector.smallest, longest / 20), longest / 100)
    rough = detector.search(photo, smallest)
    if not rough:
        # A passport photo may be cut too tightly for a detector, which needs some surroundings.
        margin = min(photo.shape[:2]) // 4
        padded = cv2.copyMakeBorder(photo, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
        rough = [face.scaled(1, -margin, -margin) for face in detector.search(padded, max(smallest, margin))]
    refined = (detector.refine(photo, face) for face in rough)
    return sorted(distinct(face for face in refined if face), key=lambda face: -face.box.size)
