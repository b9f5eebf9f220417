import subprocess
import sys

import numpy as np
import pytest

from recognition.subspace import METHODS, Projection, SubspaceError, fit, tune
from recognition.subspace.sodsp import spectrum
from tests.recognition.subspace.reference import clusters

SAMPLES, LABELS = clusters()


def test_importing_it_is_light():
    heavy = "{'PySide6', 'cv2', 'sqlite3', 'storage', 'scipy', 'matplotlib'}"
    code = f"import sys, recognition.subspace; print(*{heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_saved_projection_comes_back_the_same(tmp_path):
    projection = fit(SAMPLES, LABELS, alpha=np.float32(2), heat=None)
    projection.save(tmp_path / "model")
    loaded = Projection.load(tmp_path / "model")
    assert (loaded.method, loaded.parameters, loaded.dimensions) == ("sodsp", {"alpha": 2, "heat": None}, 3)
    np.testing.assert_array_equal(loaded.transform(SAMPLES), projection.transform(SAMPLES))


def test_damaged_foreign_and_pickled_files_are_refused(tmp_path):
    fit(SAMPLES, LABELS).save(tmp_path / "cut.npz")
    parts = dict(np.load(tmp_path / "cut.npz"))
    (tmp_path / "cut.npz").write_bytes((tmp_path / "cut.npz").read_bytes()[:300])
    (tmp_path / "empty.npz").touch()
    np.savez(tmp_path / "foreign.npz", other=SAMPLES)
    np.savez(tmp_path / "pickled.npz", **parts | {"method": np.array([{}])})
    np.savez(tmp_path / "mismatched.npz", **parts | {"mean": np.zeros(2)})
    for path in tmp_path.iterdir():
        with pytest.raises(SubspaceError, match="not a saved projection"):
            Projection.load(path)


def test_names_and_bytes_serve_as_labels_and_samples():
    pixels = (SAMPLES * 20 + 128).astype(np.uint8)
    expected = fit(pixels.astype(float), LABELS).basis
    np.testing.assert_allclose(fit(pixels, [f"person {label}" for label in LABELS]).basis, expected)


@pytest.mark.parametrize("work", [fit, tune, lambda *problem: spectrum(*problem, alpha=1)])
@pytest.mark.parametrize(
    ("samples", "labels", "message"),
    [
        ([[1, 2], [np.nan, 3]], [0, 1], "index 1 holds NaN"),
        ([[1, -np.inf], [2, 3]], [0, 1], "index 0 holds NaN or infinity"),
        ([[1, 2], [3]], [0, 1], "same number of features"),
        ([1, 2], [0, 1], "rows of a table"),
        (np.empty((0, 3)), [], "rows of a table"),
        ([["a"], ["b"]], [0, 1], "real numbers"),
        ([[1e200], [0]], [0, 1], "Rescale"),
        ([[1], [2]], [0, 1, 2], "2 samples need 2 labels"),
        ([[1], [2]], [0, np.nan], "label is NaN"),
        ([[1], [2]], [0, None], "none missing"),
    ],
)
def test_bad_data_is_named(work, samples, labels, message):
    with pytest.raises(SubspaceError, match=message):
        work(samples, labels)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "svm"}, "no method 'svm'"),
        ({"ridge": 1}, "no parameter ridge"),
        ({"alpha": -1}, "alpha must be"),
        ({"alpha": np.nan}, "alpha must be"),
        ({"gamma": 2}, "gamma must be"),
        ({"rivals": 0.5}, "whole number"),
        ({"dimensions": 0}, "dimensions must be"),
        ({"method": "lda", "dimensions": 4}, "only 3 dimensions"),
    ],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(SubspaceError, match=message):
        fit(SAMPLES, LABELS, **options)


def test_what_cannot_be_done_is_named():
    with pytest.raises(SubspaceError, match="fitted on 6 features, but these have 5"):
        fit(SAMPLES, LABELS).transform(SAMPLES[:, :5])
    with pytest.raises(SubspaceError, match="all the same"):
        fit(np.ones((4, 3)), [0, 0, 1, 1])
    with pytest.raises(SubspaceError, match="two classes"):
        fit(SAMPLES, LABELS * 0, "lda")
    with pytest.raises(SubspaceError, match="no classifier"):
        tune(SAMPLES, LABELS, classifier="forest")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("labels", [[0, 1, 2], [0, 0, 1], [0, 0, 1, 1, 2]])
def test_tuning_copes_with_tiny_classes(method, labels):
    samples = SAMPLES[: len(labels)]
    assert np.isfinite(tune(samples, labels, method).transform(samples)).all()


def test_tuning_drops_a_loud_direction_that_says_nothing():
    samples, labels = clusters(classes=6, each=10, features=8)
    samples[:, 0] = np.random.default_rng(1).normal(scale=30, size=60)
    assert abs(tune(samples, labels).basis[0]).max() < 0.05
