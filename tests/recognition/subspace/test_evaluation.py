from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from recognition.subspace import METHODS, scatter, tune
from recognition.subspace.classifiers import margins
from recognition.subspace.experiment.datasets import Faces
from recognition.subspace.experiment.evaluation import Protocol, evaluate, random_split
from tests.recognition.subspace.reference import clusters

FACES = Faces(*clusters(classes=6, each=12, features=20), layout=None)


@pytest.mark.parametrize(
    ("classifier", "oracle"),
    [
        ("neighbour", KNeighborsClassifier(1)),
        ("centroid", NearestCentroid()),
        ("cosine", KNeighborsClassifier(1, metric="cosine")),
    ],
)
def test_classifiers_agree_with_scikit_learn(classifier, oracle, monkeypatch):
    monkeypatch.setattr(scatter, "CHUNK", 100)
    gallery, probes, labels = FACES.samples[::2], FACES.samples[1::2], FACES.labels[::2]
    found = margins(gallery, labels, probes, labels, [2, 5, 20, 30], classifier)
    for size, row in zip([2, 5, 20, 20], found, strict=True):
        right = oracle.fit(gallery[:, :size], labels).predict(probes[:, :size]) == labels
        np.testing.assert_array_equal(row > 0, right)


def test_a_split_trains_on_as_many_of_each_person_and_tests_on_the_rest():
    labels = np.random.default_rng(0).integers(5, size=80)
    train, test = random_split(labels, Protocol(train=3), 0)
    assert np.bincount(labels[train]).tolist() == [3] * 5
    assert sorted([*train, *test]) == list(range(80))
    assert set(train) != set(random_split(labels, Protocol(train=3), 1)[0])
    assert set(train) != set(random_split(labels, Protocol(train=3, seed=1), 0)[0])


@pytest.mark.parametrize("method", ["sodsp", "lda"])
def test_the_test_photos_have_no_say_in_what_is_fitted(method):
    protocol = Protocol(splits=1, curves=True)
    train, test = random_split(FACES.labels, protocol, 0)
    spoilt = FACES.samples.copy()
    spoilt[test] = spoilt[test[::-1]] * 3
    trial = evaluate(replace(FACES, samples=spoilt), [METHODS[method]], protocol)[0].trials[0]
    alone = tune(FACES.samples[train], FACES.labels[train], method)
    assert trial.error > 80
    assert trial.parameters == alone.parameters
    np.testing.assert_allclose(trial.projection.basis, alone.basis, atol=1e-9)


def test_progress_counts_up_and_can_cancel():
    calls = []
    evaluate(FACES, [None, METHODS["pca"]], Protocol(splits=3), lambda *call: calls.append(call))
    assert calls == [(done, 6) for done in range(1, 7)]

    def cancel(done, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        evaluate(FACES, [None], Protocol(), cancel)
