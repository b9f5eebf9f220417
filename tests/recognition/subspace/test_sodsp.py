import tracemalloc

import numpy as np
import pytest
import scipy.linalg
from hypothesis import assume, given
from hypothesis import strategies as st

from recognition.subspace import fit, scatter
from recognition.subspace.sodsp import criterion, spectrum
from recognition.subspace.weights import Weights
from tests.recognition.subspace import reference
from tests.recognition.subspace.reference import (
    assert_orthonormal,
    assert_same_directions,
    clusters,
    problems,
)

alphas = st.sampled_from([0, 1, 2, 10, 100])
shapes = st.sampled_from([{}, {"gamma": 0}, {"gamma": 1, "heat": None}, {"neighbours": 0.1, "heat": 0.3}])


def assert_rebuilds(values, vectors, matrix, tolerance=1e-8):
    np.testing.assert_allclose(vectors * values @ vectors.T, matrix, atol=tolerance * abs(matrix).max())


@given(problems(), alphas, shapes)
def test_the_spectrum_is_that_of_the_direct_matrix(problem, alpha, shape):
    values, vectors = spectrum(*problem, alpha=alpha, weights=Weights(**shape))
    assert_orthonormal(vectors)
    assert (np.diff(values) <= 0).all()
    assert_rebuilds(values, vectors, reference.criterion(*problem, alpha, **shape))


@given(problems(awkward=False), alphas, st.integers(1, 3))
def test_rivals_take_nine_tenths_of_the_non_local_weight(problem, alpha, rivals):
    found = spectrum(*problem, alpha=alpha, weights=Weights(rivals=rivals))
    assert_rebuilds(*found, reference.criterion(*problem, alpha, rivals))


@given(problems(), alphas)
def test_float32_stays_float32_and_close(problem, alpha):
    samples, labels = (problem[0] - problem[0].mean(axis=0)).astype(np.float32), problem[1]
    values, vectors = spectrum(samples, labels, alpha=alpha)
    assert values.dtype == vectors.dtype == np.float32
    assert_orthonormal(vectors, 1e-5)
    assert_rebuilds(values, vectors, reference.criterion(samples.astype(float), labels, alpha), 2e-3)


@given(problems(), st.sampled_from([0.5, 2]), shapes)
def test_the_fit_equals_the_direct_solution_and_no_basis_beats_it(problem, alpha, shape):
    matrix = reference.criterion(*problem, alpha, **shape)
    values, direct = np.linalg.eigh(matrix)
    positive = int((values > 1e-6 * abs(values).max()).sum())
    assume(positive)
    basis = fit(*problem, alpha=alpha, dimensions=positive, **shape).basis
    assert_orthonormal(basis)
    assert_same_directions(basis, direct[:, ::-1][:, :positive])
    random = np.random.default_rng(0)
    for step in np.logspace(-3, 2, 20):
        other = np.linalg.qr(basis + step * random.normal(size=basis.shape))[0]
        assert np.trace(other.T @ matrix @ other) <= np.trace(basis.T @ matrix @ basis) * (1 + 1e-9)


@given(st.integers(0, 2**32), st.sampled_from([0.15, 0.3, 1]))
def test_lpp_is_the_limit_with_one_label(seed, neighbours):
    samples, labels = np.random.default_rng(seed).normal(size=(30, 4)), np.zeros(30, int)
    samples -= samples.mean(axis=0)
    matrix = criterion(samples, labels, samples.T @ samples, 1e9, Weights(neighbours, gamma=0))
    degrees = reference.local_weights(samples, labels, neighbours, gamma=0).sum(axis=1)
    limit = scipy.linalg.eigh(matrix, samples.T * degrees @ samples)[1][:, ::-1]
    assert_same_directions(fit(samples, labels, "lpp", neighbours=neighbours).basis, limit)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("features", [10, 90])
@pytest.mark.parametrize("labels", [np.zeros(40, int), np.arange(40), np.arange(40) % 4])
def test_only_the_span_is_returned(labels, features, dtype):
    random = np.random.default_rng(0)
    samples = random.normal(size=(40, 3)) @ random.normal(size=(3, features)) + 5
    values, vectors = spectrum(samples.astype(dtype), labels, alpha=2)
    assert vectors.shape == (features, 3)
    assert_rebuilds(values, vectors, reference.criterion(samples, labels, 2), 1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [1, 3, 9])
def test_identical_samples_span_nothing(count):
    values, vectors = spectrum(np.full((count, 4), 0.1), [0] * count, alpha=1)
    assert (values.shape, vectors.shape) == ((0,), (4, 0))


def test_chunks_and_panels_change_nothing(monkeypatch):
    samples, labels = clusters(classes=3, each=25, features=300)
    expected = reference.criterion(samples, labels, 2, rivals=2)
    total = scatter.total_scatter(samples, samples.mean(axis=0))
    monkeypatch.setattr(scatter, "CHUNK", 100)
    np.testing.assert_allclose(criterion(samples, labels, total, 2, Weights(rivals=2)), expected, atol=1e-9)


def test_the_order_of_the_samples_does_not_matter():
    samples, labels = clusters()
    order = np.random.default_rng(0).permutation(len(labels))
    np.testing.assert_allclose(
        fit(samples[order], labels[order]).basis, fit(samples, labels).basis, atol=1e-9
    )


@pytest.mark.parametrize("shape", [(2, 5, 2000), (400, 5, 4), (1, 2000, 4)])
def test_no_large_square_matrix_is_made(shape, monkeypatch):
    monkeypatch.setattr(scatter, "CHUNK", 50_000)
    problem = clusters(*shape)
    tracemalloc.start()
    try:
        fit(*problem, rivals=1)
        spectrum(*problem, alpha=2)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2000 * 2000
