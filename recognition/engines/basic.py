"""The engine that needs no download: Haar cascades and Gabor features. It is the weaker of the two."""

from pathlib import Path

import numpy as np

from recognition.engines import gabor
from recognition.engines.engine import Detector
from recognition.engines.haar import Haar, profile_balance
from recognition.faces import Face, Features, Image, aligned, grey, jittered
from recognition.matching.rule import Rule, Thresholds

# A margin around the described square, so that shifted copies show real pixels.
_MARGIN = 8
_EYES = np.array([[27.5, 31.5], [52.5, 31.5]])
_TURNED = 0.22
# By the least number of people: how many times nearer than a typical stranger a match must be.
_NEARNESS = {10: 0.48, 5: 0.43, 3: 0.35, 2: 0.23}


def _thresholds(people: int, held_out: Features) -> Thresholds:
    """Sets thresholds relative to how the site's own people score as strangers, since no fixed cosine is safe."""
    if people < 2:
        # With no one to compare with, only the very same photos are recognisable.
        return Thresholds(match=np.inf, unsure=0, lead=0, slope=0, duplicate=0.993)
    stranger = 1 - float(held_out.mean())
    nearness = next(value for least, value in _NEARNESS.items() if people >= least)
    match = 1 - nearness * stranger
    # The runner-up is a stranger seen in the probe's own light, which catches what the average misses.
    slope = 1.15 * nearness
    return Thresholds(match, unsure=1 - 0.9 * stranger, lead=1 - slope, slope=slope, duplicate=match)


class BasicEngine:
    most_people: int | None = 200
    detector: Detector = Haar()
    rule = Rule(
        dimensions=2048,
        alpha=20,
        dropped=400,
        centred=False,
        fitted_samples=1000,
        thresholds=_thresholds,
        same_person=0.945,
        same_head=None,
    )

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name

    def describe(self, image: Image, face: Face) -> Features:
        return _describe(_crop(image, face))

    def describe_copies(self, image: Image, face: Face) -> Features:
        crop = _crop(image, face)
        mirrored = np.ascontiguousarray(crop[:, ::-1])
        random = np.random.default_rng(int(crop.sum()))
        copies = [jittered(source, random, 0.017) for source in [crop, mirrored] * 3]
        return np.array([_describe(copy) for copy in [mirrored, *copies]])

    def turn(self, image: Image, face: Face) -> float:
        return profile_balance(image, face.box) / _TURNED


def _crop(image: Image, face: Face) -> Image:
    return grey(aligned(image, face, _EYES, gabor.SIDE + 2 * _MARGIN))


def _describe(crop: Image) -> Features:
    return gabor.describe(crop[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN])
