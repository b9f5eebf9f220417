import numpy as np
import pytest
import scipy.linalg
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from recognition.subspace import METHODS, fit
from tests.recognition.subspace import reference
from tests.recognition.subspace.reference import (
    assert_orthonormal,
    assert_same_directions,
    clusters,
    problems,
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=20)
@given(problem=problems(), data=st.data())
def test_every_method_gives_unit_directions_within_the_span(method, problem, data):
    samples, labels = problem
    basis = fit(
        samples, labels, method, **data.draw(st.sampled_from([{}, *METHODS[method].candidates]))
    ).basis
    assert 1 <= basis.shape[1] < len(set(labels))
    np.testing.assert_allclose(np.linalg.norm(basis, axis=0), 1)
    span = scipy.linalg.orth((samples - samples.mean(axis=0)).T)
    np.testing.assert_allclose(span @ (span.T @ basis), basis, atol=1e-6)
    if method in ("sodsp", "pca", "mmc", "olda", "olpp"):
        assert_orthonormal(basis, 1e-7)


@given(problems(awkward=False))
def test_pca_agrees_with_scikit_learn(problem):
    ours, theirs = fit(*problem, "pca", dimensions=3), PCA(3, svd_solver="full").fit(problem[0])
    np.testing.assert_allclose(ours.transform(problem[0]), theirs.transform(problem[0]), atol=1e-8)


@given(st.integers(2, 6), st.integers(5, 9), st.integers(0, 7))
def test_lda_agrees_with_scikit_learn(classes, features, missing):
    samples, labels = (part[missing:] for part in clusters(classes, 15, features))
    theirs = LinearDiscriminantAnalysis(solver="eigen").fit(samples, labels).scalings_[:, : classes - 1]
    assert_same_directions(fit(samples, labels, "lda").basis, theirs)


@given(st.integers(3, 6), st.sampled_from([0.5, 0.75]))
def test_fisherfaces_agree_with_scikit_learn(classes, kept):
    samples, labels = clusters(classes, 5, 60)
    pca = PCA(round(kept * classes * 4), svd_solver="full").fit(samples)
    lda = LinearDiscriminantAnalysis().fit(pca.transform(samples), labels)
    assert_same_directions(fit(samples, labels, "lda", kept=kept).basis, pca.components_.T @ lda.scalings_)


@pytest.fixture
def problem():
    samples, labels = clusters()
    return samples - samples.mean(axis=0), labels


def locality(samples, labels):
    weights = reference.local_weights(samples, labels, neighbours=1)
    return reference.scatter(samples, weights), samples.T * weights.sum(axis=1) @ samples


def test_mmc_maximises_between_less_within(problem):
    samples, labels = problem
    means = np.array([samples[labels == label].mean(axis=0) for label in labels])
    expected = np.linalg.eigh((samples - means).T @ (samples - means) - means.T @ means)[1]
    assert_same_directions(fit(*problem, "mmc", dimensions=6).basis, expected)


def test_olda_spans_what_lda_does(problem):
    angles = scipy.linalg.subspace_angles(fit(*problem, "olda").basis, fit(*problem, "lda").basis)
    assert angles.max() < 1e-7


def test_lpp_solves_its_generalised_problem(problem):
    assert_same_directions(
        fit(*problem, "lpp", dimensions=6).basis, scipy.linalg.eigh(*locality(*problem))[1]
    )


def test_each_olpp_direction_is_the_best_that_is_orthogonal_to_the_earlier(problem):
    local, whole = locality(*problem)
    basis = fit(*problem, "olpp", dimensions=6).basis
    for count in range(6):
        free = scipy.linalg.null_space(basis[:, :count].T) if count else np.eye(6)
        best = free @ scipy.linalg.eigh(free.T @ local @ free, free.T @ whole @ free)[1][:, :1]
        assert_same_directions(basis[:, [count]], best)


def test_npe_keeps_each_samples_mix_of_neighbours(problem):
    samples, labels = problem
    order = np.argsort(np.where(reference.same_class(labels), reference.squares(samples), np.inf))[:, :3]
    errors = []
    for sample, others in zip(samples, samples[order], strict=True):
        gram = (sample - others) @ (sample - others).T
        mix = np.linalg.solve(gram + 1e-3 * np.trace(gram) * np.eye(3), np.ones(3))
        errors.append(sample - mix @ others / mix.sum())
    expected = scipy.linalg.eigh(np.transpose(errors) @ errors, samples.T @ samples)[1]
    assert_same_directions(fit(*problem, "npe", k=3, dimensions=6).basis, expected)


def test_mfa_sets_neighbours_against_marginal_pairs(problem):
    samples, labels = problem
    squares, penalty = reference.squares(samples), np.zeros((60, 60), bool)
    for label in range(4):
        across = (labels == label)[:, None] & (labels != label)
        penalty |= across & (squares <= np.sort(squares[across])[7])
    intrinsic = reference.linked(samples, reference.same_class(labels), lambda _: 3)
    scatters = (reference.scatter(samples, graph * 1.0) for graph in (intrinsic, penalty | penalty.T))
    assert_same_directions(
        fit(*problem, "mfa", k=3, pairs=8, dimensions=6).basis, scipy.linalg.eigh(*scatters)[1]
    )
