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
