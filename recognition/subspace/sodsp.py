"""Supervised orthogonal discriminant subspace projection: the leading eigenvectors of S_N − α·S_L."""

import math

import numpy as np
from numpy.typing import ArrayLike

from recognition.subspace.checks import Floats, Ints, SubspaceError, checked_labels, checked_samples
from recognition.subspace.eigen import descending, fixed_signs
from recognition.subspace.scatter import total_scatter
from recognition.subspace.span import axes_if_rank_is_lost, span_of
from recognition.subspace.weights import Weights, local_scatter

STARTING_WEIGHTS = Weights()


def spectrum(
    samples: ArrayLike, labels: ArrayLike, *, alpha: float, weights: Weights = STARTING_WEIGHTS
) -> tuple[Floats, Floats]:
    """Every eigenpair of S_N − α·S_L inside the span of the centred samples.

    ``samples`` is (N, D) and ``labels`` (N,). Returns the r eigenvalues, largest first, and (D, r)
    orthonormal vectors, both float32 if the samples are. r is 0 if all the samples are the same.
    """
    data = checked_samples(samples)
    classes = checked_labels(labels, len(data))
    if not 0 <= alpha < math.inf:
        raise SubspaceError(f"alpha must be a finite number, 0 or more, not {alpha}.")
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
    count = len(samples)
    if not total.any():
        return total
    local, weight = local_scatter(samples, labels, weights, 2 * np.trace(total) / (count - 1))
    # B = 1 − W, and a weight of 1 on every pair gives N times the total scatter.
    non_local = (count * total - local) / (count * (count - 1) - weight)
    return non_local - alpha / weight * local if weight else non_local
