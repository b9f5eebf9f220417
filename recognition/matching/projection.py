"""SODSP as the live matcher uses it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recognition.faces import Features, unit
from recognition.matching.rule import Rule
from recognition.subspace.sodsp import spectrum

Samples = NDArray[Any]
"""One person's features: (samples, 8, dimensions). The eight are the sample, its mirror image and six copies."""

# A sample and its mirror image say what the person looks like; the worse copies count for less.
_WEIGHTS = np.array([1, 1, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3], np.float32)
# Few people's mean is mostly those people, so the centre is shrunk: to half for this many.
_PEOPLE_IN_A_MEAN = 10


def template(samples: Samples) -> Features:
    """Returns the weighted mean of a person's features, which a face is compared with: (dimensions,)."""
    return np.asarray(_WEIGHTS @ samples.mean(axis=0, dtype=np.float32) / _WEIGHTS.sum())


@dataclass(frozen=True, eq=False)
class Projection:
    centre: Features
    shared: float
    """How much of a typical cosine the centring takes away."""
    dropped: Features
    """(dimensions, k). All else is kept, since what lies outside the gallery's span tells strangers apart."""

    @staticmethod
    def fit(rule: Rule, people: Sequence[Samples]) -> "Projection":
        """Drops the directions in which a person varies more than people differ."""
        centre = np.zeros(rule.dimensions, np.float32)
        if len(people) < 2:
            return Projection(centre, 0, np.zeros((rule.dimensions, 0), np.float32))
        samples = np.concatenate(people, dtype=np.float32)
        if rule.centred:
            centre = samples[:, 2:].mean(axis=(0, 1)) * len(people) / (len(people) + _PEOPLE_IN_A_MEAN)
        shared = float((2 * samples[:, 0].mean(axis=0) - centre) @ centre)
        labels = np.repeat(np.arange(len(people)), [len(some) * len(_WEIGHTS) for some in people])
        values, vectors = spectrum(samples.reshape(-1, rule.dimensions), labels, alpha=rule.alpha)
        return Projection(centre, shared, np.ascontiguousarray(vectors[:, values < 0][:, -rule.dropped :]))

    def __call__(self, features: Features) -> Features:
        centred = features - self.centre
        return unit(centred - centred @ self.dropped @ self.dropped.T)

    def scores(self, features: Features, projected: Features) -> Features:
        """Scores features against projected templates, on plain cosine's scale so that its measured limits apply."""
        return np.asarray(self(features) @ projected.T * (1 - self.shared) + self.shared, np.float32)
