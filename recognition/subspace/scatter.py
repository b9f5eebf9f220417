"""Scatter matrices. For a weight matrix A, S(A) = Xᵀ(diag(A·1) − A)X = ½ Σ A_ij (xi − xj)(xi − xj)ᵀ."""

from collections.abc import Iterator

import numpy as np

from recognition.subspace.checks import Floats, Ints

CHUNK = 1 << 21
"""How many numbers a temporary array may hold."""

_PANEL = 256


def chunks(count: int, width: int) -> Iterator[slice]:
    """Cuts ``count`` rows of ``width`` numbers into runs that fit a temporary array."""
    step = max(1, CHUNK // max(1, width))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def total_scatter(samples: Floats, mean: Floats) -> Floats:
    """Σ (x − mean)(x − mean)ᵀ, with no centred copy of all the samples."""
    total = np.zeros((len(mean), len(mean)))
    for rows in chunks(*samples.shape):
        centred = samples[rows] - mean.astype(samples.dtype)
        add_lower(total, centred, centred)
    return mirrored(total)


def add_lower(total: Floats, left: Floats, right: Floats) -> None:
    """Adds the lower triangle of leftᵀ·right: half the work, for a sum that is known to be symmetric."""
    for start in range(0, len(total), _PANEL):
        stop = start + _PANEL
        total[start:stop, :stop] += left[:, start:stop].T @ right[:, :stop]


def mirrored(lower: Floats) -> Floats:
    whole: Floats = np.tril(lower)
    whole += np.tril(lower, -1).T
    return whole


def class_batches(labels: Ints, features: int) -> Iterator[Ints]:
    """Row numbers, shaped (classes, size), of classes of one size. Classes of one sample are left out.

    Stacking them lets ten thousand classes cost a few array operations.
    """
    sizes = np.bincount(labels)
    order = np.argsort(labels, kind="stable")
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes[sizes > 1]):
        members = order[starts[sizes == size, None] + np.arange(size)]
        for batch in chunks(len(members), size * max(size, features)):
            yield members[batch]


def squared_distances(left: Floats, right: Floats) -> Floats:
    """Between the rows of (..., M, D) and (..., N, D). Centre them first, or digits are lost."""
    squares: Floats = left @ right.swapaxes(-1, -2)
    squares *= -2
    squares += np.vecdot(left, left)[..., :, None]
    squares += np.vecdot(right, right)[..., None, :]
    return np.maximum(squares, 0, out=squares)
