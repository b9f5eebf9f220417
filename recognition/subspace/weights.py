"""SODSP's weight matrix W and its scatter. W has one block a class and is never held whole."""

import math
from dataclasses import dataclass

import numpy as np

from recognition.subspace.checks import Floats, Ints, check_number
from recognition.subspace.scatter import add_lower, chunks, class_batches, mirrored, squared_distances


@dataclass(frozen=True)
class Weights:
    """W_ij is exp(−‖xi − xj‖² / t) for neighbours in a class, γ times that for its other pairs, else 0."""

    neighbours: float = 0.5
    """The share of a class's other samples that are a sample's neighbours, rounded up. Ties all count."""
    gamma: float = 0.5
    heat: float | None = 1.0
    """t, in mean squared distances between samples. None weighs near and far pairs alike."""
    rivals: int = 0
    """How many of each sample's nearest in other classes get a negative weight. Costs O(N²D) time."""

    def __post_init__(self) -> None:
        check_number("neighbours", self.neighbours, 0, 1)
        check_number("gamma", self.gamma, 0, 1)
        check_number("rivals", self.rivals, 0, whole=True)
        if self.heat is not None:
            check_number("heat", self.heat, 0.001)


def local_scatter(samples: Floats, labels: Ints, total: Floats, weights: Weights) -> tuple[Floats, Floats]:
    """S(W) and the row sums W·1, over pairs in a class. ``total`` is the samples' total scatter."""
    count, features = samples.shape
    width = 2 * np.trace(total) / (count - 1) * (weights.heat or math.inf)
    scatter, degrees = np.zeros((features, features)), np.zeros(count)
    for members in class_batches(labels, features):
        blocks = samples[members].astype(np.float64, copy=False)
        blocks -= blocks.mean(axis=1, keepdims=True)
        narrow = blocks.astype(samples.dtype, copy=False)
        # A class too large for its block to be held is taken a strip of rows at a time.
        strips = list(chunks(members.shape[1], members.size))
        reach = np.hstack([_reach(blocks, rows, weights.neighbours) for rows in strips])
        for rows in strips:
            squares = squared_distances(blocks[:, rows], blocks)
            near = squares <= np.maximum(reach[:, rows, None], reach[:, None, :])
            links = np.exp(squares / -width) * np.where(near, 1, weights.gamma)
            own = (slice(None), np.arange(rows.stop - rows.start), np.arange(rows.start, rows.stop))
            links[own] = 0
            degrees[members[:, rows]] = links.sum(axis=2)
            links[own] = -degrees[members[:, rows]]
            pulls = (-links).astype(samples.dtype) @ narrow
            add_lower(scatter, narrow[:, rows].reshape(-1, features), pulls.reshape(-1, features))
    return mirrored(scatter), degrees


def _reach(blocks: Floats, rows: slice, share: float) -> Floats:
    """The squared distance from each sample to its last neighbour."""
    squares = squared_distances(blocks[:, rows], blocks)
    last = math.ceil(share * (blocks.shape[1] - 1))
    # The slack keeps ties, and the two directions of a pair, from being told apart by rounding.
    reach: Floats = np.partition(squares, last, axis=2)[:, :, last] + 1e-10 * squares.max(axis=2)
    return reach
