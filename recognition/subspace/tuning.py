"""Chooses a method's parameters and dimension by cross-validation on the training samples alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from recognition.subspace.checks import Floats, Ints, SubspaceError, checked_labels, checked_samples
from recognition.subspace.classifiers import margins
from recognition.subspace.methods import Method, method_named
from recognition.subspace.projection import Parameters, Projection
from recognition.subspace.training import Training
from resources.language import tr

FOLDS = 5

SOFTNESS = 0.05
"""A held-out sample with a margin this close to 0 counts as partly wrong. Counts of whole errors are
small and often tie."""

DOUBT = 1.5
"""By how many standard errors a choice must beat the first candidate in classes − 1 dimensions. With few
samples, the plain best of so many choices is often only the luckiest."""


def tune(
    samples: ArrayLike, labels: ArrayLike, method: str = "sodsp", *, classifier: str = "neighbour"
) -> Projection:
    """Fits (N, D) samples and their N labels with the parameters and dimension that suit ``classifier``."""
    chosen = method_named(method)
    array = checked_samples(samples)
    tuner = Tuner(array, checked_labels(labels, len(array)), classifier)
    parameters, dimensions = tuner.choose(chosen)
    vectors = chosen.directions(tuner.data, **parameters)
    return chosen.projection(tuner.data, parameters, vectors[:, :dimensions])


class Tuner:
    """Decomposes the samples and each fold once, for all methods."""

    def __init__(self, samples: Floats, labels: Ints, classifier: str) -> None:
        self.data = Training(samples, labels)
        if self.data.classes < 2:
            raise SubspaceError(tr("Tuning needs samples of at least two classes."))
        self.dimensions = _ladder(self.data.classes - 1, self.data.rank)
        self._classifier = classifier
        self._folds = []
        folds = _fold_numbers(labels)
        for fold in range(folds.max() + 1):
            held = folds == fold
            rest = Training(self.data.points[~held], labels[~held])
            self._folds.append((rest, rest.coordinates(self.data.points[held]), labels[held]))

    def choose(self, method: Method) -> tuple[Parameters, int]:
        """Returns the best parameters and dimension. A dimension above what the method has means all of them."""
        if not self._folds:
            return method.candidates[0], self.data.classes - 1
        losses = np.array([self._losses(method, parameters) for parameters in method.candidates])
        changes = losses - losses[0, self.dimensions.index(min(self.data.classes - 1, self.data.rank))]
        risks = changes.mean(axis=2) + DOUBT * changes.std(axis=2) / np.sqrt(changes.shape[2])
        best = int(risks.min(axis=1).argmin())
        # The last of equals: if all of a fold's directions were best, so are all of the whole's.
        return method.candidates[best], self.dimensions[::-1][int(risks[best, ::-1].argmin())]

    def _losses(self, method: Method, parameters: Parameters) -> Floats:
        """Returns the loss of each held-out sample in each dimension, as (dimensions, samples)."""
        found = []
        for rest, probes, truth in self._folds:
            vectors = method.directions(rest, **parameters)
            gallery, held = rest.points @ vectors, probes @ vectors
            found.append(margins(gallery, rest.labels, held, truth, self.dimensions, self._classifier))
        losses: Floats = 1 - np.tanh(np.hstack(found) / SOFTNESS)
        return losses


def _fold_numbers(labels: Ints) -> Ints:
    """Gives each sample a fold. One that is alone in its class gets −1 and is never held out.

    Folds are given in turn without restarting at each class, so even with two samples each most classes stay whole.
    """
    order = np.argsort(labels, kind="stable")
    order = order[np.bincount(labels)[labels[order]] > 1]
    folds = np.full(len(labels), -1)
    folds[order] = np.arange(len(order)) % FOLDS
    return folds


def _ladder(middle: int, most: int) -> Sequence[int]:
    """Dimensions from 1 to ``most``, three to a doubling, that include ``middle``."""
    steps = np.rint(middle * 2 ** (np.arange(-60, 61) / 3)).clip(1, most)
    return [int(step) for step in np.unique(steps)]
