"""Training samples, decomposed once for every method and parameter that is tried on them."""

from functools import cached_property

import numpy as np

from recognition.subspace.checks import Floats, Ints, SubspaceError
from recognition.subspace.span import span_of
from resources.language import tr


class Training:
    """The scatters are (rank, rank), on the principal axes. ``wanted`` is a dimension known in advance."""

    def __init__(self, samples: Floats, labels: Ints, wanted: int | None = None) -> None:
        self.span = span_of(samples)
        self.points = self.span.points
        self.labels = labels
        self.wanted = wanted
        self.classes = int(labels.max()) + 1
        self.rank = int(self.points.shape[1])
        if not self.rank:
            raise SubspaceError(tr("The training samples are all the same, so there is nothing to learn."))

    @cached_property
    def total(self) -> Floats:
        return self.points.T @ self.points

    @cached_property
    def between(self) -> Floats:
        sums = np.zeros((self.classes, self.rank))
        np.add.at(sums, self.labels, self.points)
        scatter: Floats = sums.T @ (sums / np.bincount(self.labels)[:, None])
        return scatter

    def coordinates(self, samples: Floats) -> Floats:
        return (samples - self.span.mean) @ self.span.axes
