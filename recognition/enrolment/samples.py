"""Enrolment samples: crops with enough margin for either engine to find and align the face again."""

from dataclasses import dataclass

import cv2
import numpy as np

from recognition.engines.engine import Engine
from recognition.faces import Box, Face, Features, Image, grey, square
from recognition.matching.projection import Samples

_MARGIN, _LARGEST = 1.8, 256
# Degraded copies stored for each sample. An engine that makes fewer has them repeated.
_COPIES = 6
# The correlation of two crops of one photo, once they are lined up.
_SAME_PHOTO = 0.997


def cut(image: Image, box: Box) -> Image:
    """Cuts out a face with a margin around it, as it is stored."""
    # Never enlarged, so that a crop's size still tells how good it is.
    side = box.size * _MARGIN
    return square(image, Box.around(*box.centre, side), min(round(side), _LARGEST))


def decode(jpeg: bytes) -> Image:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))


def is_same_photo(first: bytes, second: bytes) -> bool:
    """Whether two stored crops were cut from one photo. Another release or processor cuts it a little differently."""
    one, other = (
        cv2.resize(grey(decode(jpeg)), (128, 128), interpolation=cv2.INTER_AREA) for jpeg in (first, second)
    )
    start = np.array([[1, 0, 24], [0, 1, 24]], np.float32)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-5)
    try:
        fit, _ = cv2.findTransformECC(
            one[24:-24, 24:-24], other, start, cv2.MOTION_AFFINE, stop, np.array([]), 3
        )
    except cv2.error:
        # It gives up on pictures that are nothing alike.
        return False
    return fit > _SAME_PHOTO


@dataclass(frozen=True, eq=False)
class Sample:
    """A face crop and its features. They are made from the stored JPEG, so that they can be made again exactly."""

    jpeg: bytes
    face: Face
    """Within the crop."""
    features: Features
    face_size: float
    """In the photo that it was cut from."""

    @staticmethod
    def take(engine: Engine, image: Image, box: Box) -> "Sample | None":
        jpeg = cv2.imencode(".jpg", cut(image, box), [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()
        return Sample.read(engine, jpeg, box.size)

    @staticmethod
    def read(engine: Engine, jpeg: bytes, face_size: float = 0) -> "Sample | None":
        """Makes a sample from a stored crop, or returns None if this engine cannot find the face in it."""
        crop = decode(jpeg)
        middle = Box.around(len(crop) / 2, len(crop) / 2, len(crop) / _MARGIN)
        face = engine.detector.refine(crop, Face(middle, 1))
        return Sample(jpeg, face, engine.describe(crop, face), face_size) if face else None

    def with_copies(self, engine: Engine) -> bytes:
        """Returns the features of the sample, its mirror image and six copies, as the bytes that are stored."""
        mirrored, *copies = engine.describe_copies(decode(self.jpeg), self.face)
        return (
            np.vstack([self.features, mirrored, *copies * (_COPIES // len(copies))]).astype("<f2").tobytes()
        )


def stored_features(data: bytes, dimensions: int) -> Samples:
    """Reads any number of ``with_copies`` results, one after another."""
    return np.frombuffer(data, "<f2").reshape(-1, 2 + _COPIES, dimensions)
