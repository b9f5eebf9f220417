"""Runs the two networks on OpenVINO, which needs about a quarter of the time that OpenCV does."""

import sys
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

# OpenVINO reports its use on import, unless this package cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

ANY_SIZE = -1
_FIRST_INFERENCE = threading.Lock()


class Network:
    """Runs a network on a square BGR picture, or with ANY_SIZE on any shape. Safe to share between threads."""

    def __init__(self, file: bytes, side: int, *, rgb: bool = False, halve: bool = False) -> None:
        core = openvino.Core()
        model = core.read_model(file)
        # SFace as published lists its weights as further inputs, which no one feeds.
        for unused in model.get_parameters()[1:]:
            model.remove_parameter(unused)
        model.reshape([1, 3, side, side])
        steps = openvino.preprocess.PrePostProcessor(model)
        steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
        steps.input().model().set_layout(openvino.Layout("NCHW"))
        self._rgb = rgb
        # bfloat16 nearly halves SFace's time and keeps its output to a cosine of 0.9999.
        halve = halve and "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        options = {
            "INFERENCE_PRECISION_HINT": "bf16" if halve else "f32",
            # More threads would spin between frames, and cost more than they save.
            "INFERENCE_NUM_THREADS": 1,
            "ENABLE_CPU_PINNING": False,
        }
        self._model = core.compile_model(steps.build(), "CPU", options)
        self._local = threading.local()
        # OpenVINO's bindings deadlock, holding the GIL, if two threads make a process's first inference.
        with _FIRST_INFERENCE:
            self(np.zeros((64, 64, 3) if side == ANY_SIZE else (side, side, 3), np.uint8))

    def __call__(self, image: NDArray[Any]) -> tuple[NDArray[Any], ...]:
        if not hasattr(self._local, "request"):
            self._local.request = self._model.create_infer_request()
        picture = image[None, ..., ::-1] if self._rgb else image[None]
        outputs: tuple[NDArray[Any], ...] = self._local.request.infer(picture.copy()).to_tuple()
        return outputs
