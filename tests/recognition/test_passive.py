import importlib
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import cv2
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from recognition.engines import models
from recognition.faces import Box
from recognition.liveness import passive
from recognition.liveness.passive_weights import read_weights
from recognition.sources.photos import read_photo
from tests.support.passive import REAL, STAGES, random_weights, stand_ins, torch_file

WEIGHTS = [random_weights(0, excited=False), random_weights(1, excited=True)]
FRAME = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)


@pytest.fixture(params=["opencv", "openvino"] if find_spec("openvino") else ["opencv"])
def runtime(request, monkeypatch):
    module = importlib.import_module(f"recognition.engines.{request.param}_runtime")
    monkeypatch.setattr("recognition.engines.networks.Network", module.Network)


@pytest.fixture(scope="module")
def check():
    return passive.PassiveCheck([torch_file(weights) for weights in WEIGHTS])


def reference(weights, crop):
    """The network in plain numpy, on (channels, height, width) arrays."""

    def norm(x, name):
        weight, bias, mean, variance = (
            weights[f"{name}.{part}"][:, None, None]
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        return (x - mean) / np.sqrt(variance + 1e-5) * weight + bias

    def convolve(x, name, stride=1):
        kernels = weights[f"{name}.weight"]
        side = kernels.shape[2]
        x = np.pad(x, [(0, 0), (1, 1), (1, 1)]) if side == 3 else x
        windows = sliding_window_view(x, (side, side), (1, 2))[:, ::stride, ::stride]
        return np.einsum("cyxij,cdij->cyx" if kernels.shape[1] == 1 else "cyxij,kcij->kyx", windows, kernels)

    def block(x, name, stride=1):
        x = norm(convolve(x, f"{name}.conv", stride), f"{name}.bn")
        return np.where(x > 0, x, x * weights.get(f"{name}.prelu.weight", np.ones(1))[:, None, None])

    def bottleneck(x, name, stride=1):
        x = block(block(block(x, f"{name}.conv"), f"{name}.conv_dw", stride), f"{name}.project")
        if f"{name}.se_module.fc1.weight" not in weights:
            return x
        gate = norm(convolve(x.mean((1, 2), keepdims=True), f"{name}.se_module.fc1"), f"{name}.se_module.bn1")
        gate = norm(convolve(np.maximum(gate, 0), f"{name}.se_module.fc2"), f"{name}.se_module.bn2")
        return x / (1 + np.exp(-gate))

    x = block(block(cv2.resize(crop, (80, 80)).transpose(2, 0, 1).astype(float), "conv1", 2), "conv2_dw")
    for halving, residual, count in STAGES:
        x = bottleneck(x, halving, 2)
        for number in range(count):
            x = x + bottleneck(x, f"{residual}.model.{number}")
    x = block(block(x, "conv_6_sep"), "conv_6_dw").ravel()
    odds = np.exp(weights["prob.weight"] @ norm((weights["linear.weight"] @ x)[:, None, None], "bn").ravel())
    return odds[1] / odds.sum()


def test_weights_are_read_back_whole():
    read = read_weights(torch_file(WEIGHTS[1]))
    assert list(read) == list(WEIGHTS[1])
    assert all(np.array_equal(read[name], array) for name, array in WEIGHTS[1].items())


def test_a_file_that_names_anything_but_weights_is_refused():
    with pytest.raises(pickle.UnpicklingError, match="print has no place"):
        read_weights(pickle.dumps(print))


@pytest.mark.parametrize(
    ("box", "crops"),
    [
        (Box.around(320, 240, 100), (FRAME[112:382, 185:455], FRAME[47:447, 120:520])),
        (Box.around(560, 90, 150), (FRAME[:405, 235:], FRAME[:, 160:])),
    ],
    ids=["in the middle", "slid and capped in a corner"],
)
def test_each_runtime_agrees_with_plain_numpy(runtime, box, crops):
    check = passive.PassiveCheck([torch_file(weights) for weights in WEIGHTS])
    expected = [reference(weights, crop) for weights, crop in zip(WEIGHTS, crops, strict=True)]
    assert all(0.01 < score < 0.99 for score in expected)
    assert check.scores(FRAME, box) == pytest.approx(expected, abs=1e-5)
    smoothed = cv2.bilateralFilter(FRAME, 3, 12, 3)
    assert check.liveness(FRAME, box) == pytest.approx(np.mean(check.scores(smoothed, box)), abs=1e-6)


def test_it_scores_any_face_and_knows_which_sizes_it_judges_well(check):
    judged = [passive.is_well_sized(FRAME, Box.around(320, 240, size)) for size in (63, 64, 288, 289)]
    assert judged == [False, True, True, False]
    assert all(0 < check.liveness(FRAME, Box.around(320, 240, size)) < 1 for size in (32, 600))


def test_a_grey_camera_is_not_judged_but_a_grey_print_before_a_colour_one_is(check):
    box, grey = Box.around(320, 240, 100), FRAME[..., :1].repeat(3, axis=2)
    held_up = FRAME.copy()
    held_up[20:, 80:560] = grey[20:, 80:560]
    grey[:20, :200] = (0, 255, 255)  # The camera's caption.
    assert check.liveness(grey, box) is None and check.liveness(grey[..., 0], box) is None
    assert check.liveness(held_up, box) is not None


def test_threads_can_share_it(check):
    boxes = [Box.around(200 + 5 * number, 240, 100) for number in range(24)]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda box: check.liveness(FRAME, box), boxes))
    assert together == [check.liveness(FRAME, box) for box in boxes]


def test_a_gallery_follows_the_files_without_a_restart(enrolled, tmp_path, monkeypatch):
    site, gallery = enrolled
    assert gallery.serving.passive is None
    source = stand_ins(tmp_path / "source", monkeypatch)
    shutil.copytree(source, site.folder / "models", dirs_exist_ok=True)
    assert isinstance(loaded := gallery.serving.passive, passive.PassiveCheck)
    assert gallery.update().passive is loaded
    (site.folder / "models" / models.PASSIVE[1].file).write_bytes(b"damaged")
    assert gallery.serving.passive is None


@pytest.mark.skipif(not REAL.is_dir(), reason="the makers' files are not here")
def test_the_makers_samples_score_as_they_should(runtime):
    check = passive.PassiveCheck([model.read(REAL) for model in models.PASSIVE])
    # The boxes are fixed, since a shift of one pixel changes the aliasing that the networks read.
    for name, box, expected in (
        ("T1", Box(118.27, 110.87, 172.98, 253.0), [0.96, 1]),
        ("F1", Box(187.98, 104.57, 194.45, 252.7), [0, 0.13]),
        ("F2", Box(139.84, 210.71, 216.14, 317.4), [0, 0.49]),
    ):
        assert check.scores(read_photo(REAL / f"image_{name}.jpg"), box) == pytest.approx(expected, abs=0.02)
