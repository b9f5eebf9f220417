"""Scores probes against a gallery in many dimensions at once, by adding one run of columns at a time."""

from collections.abc import Sequence

import numpy as np

from recognition.subspace.checks import Floats, Ints, SubspaceError
from recognition.subspace.scatter import chunks
from resources.language import tr

CLASSIFIERS = ("neighbour", "centroid", "cosine")
"""The nearest sample, the nearest class mean, and the sample at the smallest angle."""


def margins(
    gallery: Floats, labels: Ints, probes: Floats, truth: Ints, dimensions: Sequence[int], classifier: str
) -> Floats:
    """Returns (dimensions, probes) margins from −1 to 1, above 0 where the probe's own class is the nearest.

    With a and b the squared distances to the nearest other class and to its own, it is (a − b) / (a + b).
    ``dimensions`` must rise.
    """
    if classifier not in CLASSIFIERS:
        cause = tr("There is no classifier {classifier!r}.").format(classifier=classifier)
        raise SubspaceError(cause, tr("Choose from {names}.").format(names=", ".join(CLASSIFIERS)))
    if classifier == "centroid":
        sums = np.zeros((labels.max() + 1, gallery.shape[1]))
        np.add.at(sums, labels, gallery)
        gallery, labels = sums / np.bincount(labels)[:, None], np.arange(len(sums))
    ends = np.minimum(dimensions, gallery.shape[1])
    gallery_squares, probe_squares = (np.cumsum(side**2, axis=1).T[ends - 1] for side in (gallery, probes))
    result = np.empty((len(ends), len(probes)))
    for rows in chunks(len(probes), len(gallery)):
        own = np.nonzero(truth[rows, None] == labels)
        firsts = np.searchsorted(own[0], np.arange(rows.stop - rows.start))
        products = np.zeros((rows.stop - rows.start, len(gallery)))
        for step, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            products += probes[rows, start:end] @ gallery[:, start:end].T
            lengths = probe_squares[step, rows, None], gallery_squares[step]
            if classifier == "cosine":
                squares = 1 - _divided(products, np.sqrt(lengths[0] * lengths[1]))
            else:
                squares = lengths[0] + lengths[1] - 2 * products
            right = np.minimum.reduceat(squares[own], firsts).clip(0)
            squares[own] = np.inf
            wrong = squares.min(axis=1).clip(0)
            result[step, rows] = _divided(wrong - right, wrong + right)
    return result


def _divided(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > 0, bottom, 1)
