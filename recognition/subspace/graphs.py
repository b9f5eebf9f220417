"""Nearest-neighbour graphs, held as lists of pairs so that no N×N matrix is needed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recognition.subspace.checks import Floats, Ints
from recognition.subspace.scatter import chunks, squared_distances


@dataclass(frozen=True)
class Nearest:
    others: Ints
    """(N, k): the row numbers of each sample's neighbours, in no order."""
    squares: Floats
    """(N, k): their squared distances, infinite where a sample has fewer than k."""

    def pairs(self, chosen: NDArray[np.bool_] | bool = True) -> Ints:
        """(M, 2): each pair once, whichever of its samples chose the other."""
        rows, places = np.nonzero(np.isfinite(self.squares) & chosen)
        return np.unique(np.sort(np.column_stack([rows, self.others[rows, places]])), axis=0)


def nearest(samples: Floats, labels: Ints, count: int, *, same_class: bool) -> Nearest:
    """Each sample's nearest others, in its own class or outside it."""
    centred = samples - samples.mean(axis=0, dtype=np.float64)
    count = min(count, len(samples) - 1)
    others, squares = [], []
    for rows in chunks(len(samples), len(samples)):
        strip = squared_distances(centred[rows], centred)
        strip[(labels[rows, None] == labels) != same_class] = np.inf
        np.fill_diagonal(strip[:, rows], np.inf)
        others.append(np.argpartition(strip, count - 1)[:, :count].copy())
        squares.append(np.take_along_axis(strip, others[-1], axis=1))
    return Nearest(np.vstack(others), np.vstack(squares))


def pair_scatter(samples: Floats, pairs: Ints) -> Floats:
    """S(A) for the matrix A that has a 1 for each pair, both ways."""
    features = samples.shape[1]
    scatter = np.zeros((features, features))
    for run in chunks(len(pairs), features):
        differences = samples[pairs[run, 0]] - samples[pairs[run, 1]]
        scatter += differences.T @ differences
    return scatter


def margin_pairs(samples: Floats, labels: Ints, count: int) -> Ints:
    """For each class, the ``count`` closest pairs that have one sample in it and one outside."""
    rivals = nearest(samples, labels, count, same_class=False)
    limits = [np.sort(rivals.squares[labels == label], axis=None)[:count][-1] for label in np.unique(labels)]
    return rivals.pairs(rivals.squares <= np.array(limits)[labels, None])


def reconstruction_errors(samples: Floats, labels: Ints, count: int) -> Floats:
    """Returns (N, D): what is left of each sample after the best affine mix of its neighbours in its class."""
    graph = nearest(samples, labels, min(count, max(1, np.bincount(labels).max() - 1)), same_class=True)
    found = np.isfinite(graph.squares)
    errors = np.empty_like(samples)
    for rows in chunks(len(samples), found.shape[1] * max(found.shape[1], samples.shape[1])):
        offsets = (samples[rows, None] - samples[graph.others[rows]]) * found[rows, :, None]
        gram = offsets @ offsets.swapaxes(1, 2)
        # The usual small ridge, since neighbours may be duplicates or outnumber the features.
        trace = np.trace(gram, axis1=1, axis2=2)[:, None, None]
        gram = gram / np.where(trace > 0, trace, 1) + 1e-3 * np.eye(found.shape[1])
        mix = np.linalg.solve(gram, found[rows, :, None].astype(np.float64))
        sums = mix.sum(axis=1)
        errors[rows] = (mix * offsets).sum(axis=1) / np.where(sums > 0, sums, 1)
    return errors
