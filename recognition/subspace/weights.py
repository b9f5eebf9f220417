"""SODSP's weight matrix W and its scatter. W has one block a class and is never held whole."""

import math
from dataclasses import dataclass

import numpy as np

from recognition.subspace.checks import Floats, Ints
from recognition.subspace.scatter import add_lower, chunks, class_batches, mirrored, squared_distances


@dataclass(frozen=True)
class Weights:
    """W_ij is exp(−‖xi − xj‖² / t) for neighbours in a class, γ times that for its other pairs, else 0."""

    neighbours: float = 0.5
    """The share of a class's other samples that are a sample's neighbours, rounded up. Ties all count."""
    gamma: float = 0.5
    heat: float = 1.0
    """t, in mean squared distances between samples."""


def local_scatter(
    samples: Floats, labels: Ints, weights: Weights, mean_square: float
) -> tuple[Floats, float]:
    """S(W) and ΣW. ``mean_square`` is the mean squared distance between two samples."""
    features = samples.shape[1]
    scatter, weight = np.zeros((features, features)), 0.0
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
            links = np.exp(squares / (-weights.heat * mean_square)) * np.where(near, 1, weights.gamma)
            own = (slice(None), np.arange(rows.stop - rows.start), np.arange(rows.start, rows.stop))
            links[own] = 0
            weight += links.sum()
            links[own] = -links.sum(axis=2)
            pulls = (-links).astype(samples.dtype) @ narrow
            add_lower(scatter, narrow[:, rows].reshape(-1, features), pulls.reshape(-1, features))
    return mirrored(scatter), weight


def _reach(blocks: Floats, rows: slice, share: float) -> Floats:
    """The squared distance from each sample to its last neighbour."""
    squares = squared_distances(blocks[:, rows], blocks)
    last = math.ceil(share * (blocks.shape[1] - 1))
    # The slack keeps ties, and the two directions of a pair, from being told apart by rounding.
    reach: Floats = np.partition(squares, last, axis=2)[:, :, last] + 1e-10 * squares.max(axis=2)
    return reach
