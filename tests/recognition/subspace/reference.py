"""Awkward data, and the definitions written out in full with dense matrices, to check the fast code by."""

import math

import numpy as np
from hypothesis import strategies as st


@st.composite
def problems(draw, awkward=True):
    """Samples and labels, with more features than samples or fewer."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    count, features = draw(st.integers(6, 30)), draw(st.integers(3, 40))
    labels = random.integers(draw(st.integers(2, 8)), size=count)
    labels[:3] = 0, 1, 0
    samples = random.normal(size=(count, features)) + random.normal(size=(8, features))[labels]
    troubles = ["low rank", "duplicates", "constant", "lone sample", "far from zero", "uneven scales"]
    chosen = draw(st.sets(st.sampled_from(troubles))) if awkward else ()
    if "low rank" in chosen:
        samples = samples[:, :2] @ random.normal(size=(2, features))
    if "uneven scales" in chosen:
        samples *= np.logspace(0, -4, features)
    if "duplicates" in chosen:
        samples[-2:], labels[-2] = samples[0], labels[0]
    if "constant" in chosen:
        samples[:, -1] = 0.1
    if "lone sample" in chosen:
        labels[3] = 99
    if "far from zero" in chosen:
        samples += 1000
    return samples, labels


def clusters(classes=4, each=15, features=6):
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(classes), each)
    samples = random.normal(size=(len(labels), features)) + random.normal(size=(classes, features))[labels]
    return samples, labels


def squares(samples):
    return ((samples[:, None] - samples) ** 2).sum(axis=2)


def scatter(samples, weights):
    centred = samples - samples.mean(axis=0)
    return centred.T @ (np.diag(weights.sum(axis=1)) - weights) @ centred


def linked(samples, allowed, count):
    """Whether either of a pair is among the other's ``count(candidates)`` nearest."""
    near = np.zeros_like(allowed)
    for row, distances in enumerate(squares(samples)):
        candidates = np.sort(distances[allowed[row]])
        if k := min(count(len(candidates)), len(candidates)):
            near[row] = allowed[row] & (distances <= candidates[k - 1])
    return near | near.T


def same_class(labels):
    return (labels[:, None] == labels) & ~np.eye(len(labels), dtype=bool)


def local_weights(samples, labels, neighbours=0.5, gamma=0.5, heat=1):
    count, same = len(samples), same_class(labels)
    near = linked(samples, same, lambda others: math.ceil(neighbours * others))
    mean_square = squares(samples).sum() / (count * (count - 1))
    kernel = np.exp(-squares(samples) / (heat * mean_square)) if heat else 1
    return same * kernel * np.where(near, 1, gamma)


def criterion(samples, labels, alpha, rivals=0, **shape):
    local = local_weights(samples, labels, **shape)
    non_local = 1 - local - np.eye(len(local))
    if rivals:
        links = linked(samples, labels[:, None] != labels, lambda _: rivals)
        non_local += links * 9 * non_local.sum() / links.sum()
    return scatter(samples, non_local) / non_local.sum() - alpha * scatter(samples, local) / (
        local.sum() or 1
    )


def assert_same_directions(found, expected):
    cosines = (
        (found * expected).sum(axis=0) / np.linalg.norm(found, axis=0) / np.linalg.norm(expected, axis=0)
    )
    np.testing.assert_allclose(abs(cosines), 1, atol=1e-6)


def assert_orthonormal(basis, tolerance=1e-9):
    np.testing.assert_allclose(basis.T @ basis, np.eye(basis.shape[1]), atol=tolerance)
