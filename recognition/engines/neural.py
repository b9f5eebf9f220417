"""The engine that is used once the models are installed: YuNet and SFace."""

import math
from pathlib import Path

import numpy as np

from recognition.engines import models
from recognition.engines.engine import Detector
from recognition.engines.haar import profile_balance
from recognition.engines.networks import Network
from recognition.engines.yunet import YuNet, nose_offset
from recognition.faces import Box, Face, Features, Image, aligned, square, unit
from recognition.matching.rule import Rule, Thresholds

# Where SFace expects the five landmarks in its 112-pixel input.
_LANDMARKS = np.array([[38.29, 51.70], [73.53, 51.50], [56.03, 71.74], [41.55, 92.37], [70.73, 92.20]])
# Face size in pixels, brightness, and noise in grey levels. More copies add little, and slow enrolment.
_DEGRADATIONS = ((24, 0.7, 3), (32, 0.35, 3))
_SURROUNDINGS = 1.75
_NOSE_TURNED, _PROFILE_TURNED = 0.22, 0.2
# Strangers score up to 0.02 more here than on plain cosine, where under 0.54 is unsafe at real sites.
_FLOOR = 0.56


def _thresholds(people: int, held_out: Features) -> Thresholds:
    # A stranger's best score grows with the logarithm of the number of people they could resemble.
    match = _FLOOR + 0.024 * math.log(max(people / 300, 1))
    if len(held_out):
        # Sites whose people look alike raise the threshold; the cap stops twins from shutting everyone out.
        match = max(match, min(float(held_out.mean() + 3.5 * held_out.std()), match + 0.12))
    return Thresholds(match, unsure=match - 0.17, lead=0.1, slope=1, duplicate=match + 0.03)


RULE = Rule(
    dimensions=128,
    alpha=2,
    dropped=6,
    centred=True,
    fitted_samples=4000,
    thresholds=_thresholds,
    same_person=0.38,
    same_head=0.5,
)


class NeuralEngine:
    most_people: int | None = None
    rule = RULE

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.detector: Detector = YuNet(models.YUNET.read(folder))
        self._sface = Network(models.SFACE.read(folder), 112, rgb=True, halve=True, int8=True)

    def describe(self, image: Image, face: Face) -> Features:
        return self._embed(aligned(image, face, _LANDMARKS, 112))

    def describe_copies(self, image: Image, face: Face) -> Features:
        crop = aligned(image, face, _LANDMARKS, 112)
        copies = [self._embed(crop[:, ::-1])]
        random = np.random.default_rng(int(crop.sum()))
        surroundings = Box.around(*face.box.centre, face.box.size * _SURROUNDINGS)
        for number, (size, brightness, noise) in enumerate(_DEGRADATIONS):
            side = round(size * _SURROUNDINGS)
            small = square(image, surroundings, side)[:, :: -1 if number % 2 else 1]
            noisy = small * brightness + random.normal(0, noise, (side, side, 1))
            small = np.clip(noisy, 0, 255).astype(np.uint8)
            # Detected afresh, so that the copy is also aligned as badly as a real one would be.
            found = self.detector.refine(small, Face(Box.around(side / 2, side / 2, size), 1))
            copies.append(self.describe(small, found) if found else copies[0])
        return np.array(copies)

    def turn(self, image: Image, face: Face) -> float:
        nose = 0 if face.landmarks is None else nose_offset(face.landmarks) / _NOSE_TURNED
        # The slower second cue is asked only to confirm a turn.
        if abs(nose) >= 1 and profile_balance(image, face.box) * math.copysign(1, nose) < _PROFILE_TURNED:
            return math.copysign(0.99, nose)
        return nose

    def _embed(self, crop: Image) -> Features:
        return unit(self._sface(crop)[0][0])
