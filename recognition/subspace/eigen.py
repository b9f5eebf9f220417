"""Symmetric eigenproblems. All use numpy's solver, which lets other threads run; scipy's does not."""

import numpy as np

from recognition.subspace.checks import Floats


def descending(matrix: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues, largest first, and their orthonormal eigenvectors as columns."""
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1], np.ascontiguousarray(vectors[:, ::-1])


def fixed_signs(vectors: Floats) -> Floats:
    """Makes each column's largest entry positive, in place, so that results do not depend on the solver."""
    vectors *= np.where(vectors.max(axis=0) < -vectors.min(axis=0), -1, 1).astype(vectors.dtype)
    return vectors


def whitening(matrix: Floats) -> Floats:
    """Returns T such that Tᵀ·matrix·T = I. Directions in which the matrix is zero are left out."""
    values, vectors = descending(matrix)
    kept = values > len(values) * np.finfo(values.dtype).eps * values[0]
    scaled: Floats = vectors[:, kept] / np.sqrt(values[kept])
    return scaled


def best_ratios(signal: Floats, whole: Floats) -> Floats:
    """The generalised eigenvectors, at unit length, by falling vᵀ·signal·v / vᵀ·whole·v."""
    white = whitening(whole)
    vectors = white @ descending(white.T @ signal @ white)[1]
    vectors /= np.linalg.norm(vectors, axis=0)
    return vectors


def best_orthogonal_ratios(signal: Floats, whole: Floats, count: int) -> Floats:
    """Finds ``count`` vectors, each with the best ratio among those orthogonal to the ones before it."""
    # Only scipy can find one eigenvector alone. It is slow to import, and the matcher never comes here.
    from scipy.linalg import eigh

    allowed = whitening(whole)
    ratios: Floats = allowed.T @ signal @ allowed
    vectors = np.empty((len(whole), min(count, len(ratios))))
    for vector in vectors.T:
        last = len(ratios) - 1
        vector[:] = allowed @ eigh(ratios, subset_by_index=(last, last), driver="evx")[1][:, 0]
        vector /= np.linalg.norm(vector)
        # A reflection turns all overlap with the new vector onto the first coordinate, which is dropped.
        normal: Floats = allowed.T @ vector
        normal[0] += np.copysign(np.linalg.norm(normal), normal[0])
        normal *= np.sqrt(2) / np.linalg.norm(normal)
        allowed = _reflected(allowed, normal)
        ratios = _reflected(_reflected(ratios, normal).T, normal)
    return vectors


def _reflected(matrix: Floats, normal: Floats) -> Floats:
    return matrix[:, 1:] - np.outer(matrix @ normal, normal[1:])
