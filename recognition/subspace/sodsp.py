"""Supervised orthogonal discriminant subspace projection: the leading eigenvectors of S_N − α·S_L."""

import numpy as np
from numpy.typing import ArrayLike

from recognition.subspace.checks import Floats, Ints, check_number, checked_labels, checked_samples
from recognition.subspace.eigen import descending, fixed_signs
from recognition.subspace.graphs import nearest, pair_scatter
from recognition.subspace.scatter import total_scatter
from recognition.subspace.span import axes_if_rank_is_lost, span_of
from recognition.subspace.weights import Weights, local_scatter

STARTING_WEIGHTS = Weights()

_RIVALS_SHARE = 0.9
"""How much of the non-local weight lies on pairs of rivals, when there are any."""


def spectrum(
    samples: ArrayLike, labels: ArrayLike, *, alpha: float, weights: Weights = STARTING_WEIGHTS
) -> tuple[Floats, Floats]:
    """Every eigenpair of S_N − α·S_L inside the span of the centred samples.

    ``samples`` is (N, D) and ``labels`` (N,). Returns the r eigenvalues, largest first, and (D, r)
    orthonormal vectors, both float32 if the samples are. r is 0 if all the samples are the same.

    On a busy computer, limit BLAS to one thread: waiting for a second core can take ten times as long.
    """
    data = checked_samples(samples)
    classes = checked_labels(labels, len(data))
    axes: Floats | None
    if len(data) <= data.shape[1]:
        span = span_of(data)
        axes = span.axes
        matrix = criterion(span.points, classes, span.points.T @ span.points, alpha, weights)
    else:
        mean = data.mean(axis=0, dtype=np.float64)
        total = total_scatter(data, mean)
        axes = axes_if_rank_is_lost(total, data, mean)
        if axes is not None and not axes.size:
            return np.empty(0, data.dtype), axes.astype(data.dtype)
        matrix = criterion(data, classes, total, alpha, weights)
        if axes is not None:
            matrix = axes.T @ matrix @ axes
    values, vectors = descending(matrix)
    if axes is not None:
        vectors = axes @ vectors
    return values.astype(data.dtype), fixed_signs(vectors.astype(data.dtype, copy=False))


def criterion(samples: Floats, labels: Ints, total: Floats, alpha: float, weights: Weights) -> Floats:
    """S_N − α·S_L, given the total scatter. A scatter with no weight is zero."""
    check_number("alpha", alpha, 0)
    count = len(samples)
    if not total.any():
        return total
    local, degrees = local_scatter(samples, labels, total, weights)
    weight = degrees.sum()
    # B = 1 − W, and a weight of 1 on every pair gives N times the total scatter.
    rest = count * (count - 1) - weight
    non_local = (count * total - local) / rest if rest else np.zeros_like(total)
    if weights.rivals and labels.any():
        pairs = nearest(samples, labels, weights.rivals, same_class=False).pairs()
        non_local += _RIVALS_SHARE * (pair_scatter(samples, pairs) / (2 * len(pairs)) - non_local)
    return non_local - alpha * (local / weight) if weight else non_local
