"""The span of the centred samples. Every scatter is zero outside it, so every method is solved inside."""

from dataclasses import dataclass

import numpy as np

from recognition.subspace.checks import Floats
from recognition.subspace.eigen import descending
from recognition.subspace.scatter import total_scatter

_EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Span:
    mean: Floats
    """(D,)"""
    axes: Floats
    """(D, rank): the principal axes, orthonormal, by falling variance."""
    points: Floats
    """(N, rank): the centred samples on those axes."""


def span_of(samples: Floats) -> Span:
    """Decomposes the N×N Gram matrix or the D×D scatter, whichever is smaller."""
    count, features = samples.shape
    mean = samples.mean(axis=0, dtype=np.float64)
    centred = samples - mean
    if count > features:
        total = total_scatter(centred, np.zeros(features))
        axes = _above(total, _noise(total, samples, mean, _EPSILON))[1]
        return Span(mean, axes, centred @ axes)
    gram = centred @ centred.T
    values, vectors = _above(gram, _noise(gram, samples, mean, _EPSILON))
    lengths = np.sqrt(values)
    axes = centred.T @ (vectors / lengths)
    if len(values) and values[-1] < 1e-6 * values[0]:
        # The Gram matrix squares the condition number, so the weakest axes are no longer quite orthogonal.
        axes = np.linalg.qr(axes)[0]
        return Span(mean, axes, centred @ axes)
    return Span(mean, axes, vectors * lengths)


def axes_if_rank_is_lost(total: Floats, samples: Floats, mean: Floats) -> Floats | None:
    """The span's axes from the total scatter, or None if the samples fill the whole space."""
    noise = _noise(total, samples, mean, float(np.finfo(samples.dtype).eps))
    try:
        # A twentieth of the cost of the eigenvectors, and it succeeds only at full rank.
        np.linalg.cholesky(total - noise * np.eye(len(total)))
    except np.linalg.LinAlgError:
        return _above(total, noise)[1]
    return None


def _above(matrix: Floats, noise: float) -> tuple[Floats, Floats]:
    values, vectors = descending(matrix)
    rank = np.count_nonzero(values > noise)
    return values[:rank], vectors[:, :rank]


def _noise(product: Floats, samples: Floats, mean: Floats, epsilon: float) -> float:
    """The largest eigenvalue that rounding alone can give: in the product, the samples or their mean."""
    count = len(samples)
    in_product = max(2 * epsilon, max(samples.shape) * _EPSILON) * np.linalg.norm(product)
    relative = max(float(np.finfo(samples.dtype).eps), count * _EPSILON)
    return float(in_product + relative**2 * (np.trace(product) + count * (mean @ mean)))
