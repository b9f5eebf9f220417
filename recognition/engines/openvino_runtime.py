"""Runs the two networks on OpenVINO, which needs about a quarter of the time that OpenCV does."""

import sys
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

# OpenVINO reports its use on import, unless this package cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402
from openvino import opset13, passes  # noqa: E402

ANY_SIZE = -1
_FIRST_INFERENCE = threading.Lock()
# Batch normalisation keeps what goes into each of SFace's layers within about this range, in steps of 1/20.
_LEAST_VALUE, _MOST_VALUE = -3.75, 9.0
# Weights use half of their range, since sums of larger ones overflow on processors without VNNI.
_HEADROOM = 2


class Network:
    """Runs a network on a square BGR picture, or with ANY_SIZE on any shape. Safe to share between threads.

    Two options trade exactness for time: ``halve`` uses bfloat16 where the processor has it, and ``int8``
    runs SFace's heaviest layers on 8-bit integers.
    """

    def __init__(
        self, file: bytes, side: int, *, rgb: bool = False, halve: bool = False, int8: bool = False
    ) -> None:
        core = openvino.Core()
        model = core.read_model(file)
        # SFace as published lists its weights as further inputs, which no one feeds.
        for unused in model.get_parameters()[1:]:
            model.remove_parameter(unused)
        model.reshape([1, 3, side, side])
        # The gain has been measured only on Intel's and AMD's processors.
        if int8 and core.get_property("CPU", "DEVICE_ARCHITECTURE") == "intel64":
            _round_to_integers(model)
        steps = openvino.preprocess.PrePostProcessor(model)
        steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
        steps.input().model().set_layout(openvino.Layout("NCHW"))
        self._rgb = rgb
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


def _round_to_integers(model: Any) -> None:
    """Marks the 1×1 convolutions to be run on integers. Rounding the other layers saves little and costs accuracy."""
    passes.ConstantFolding().run_on_model(model)
    for layer in model.get_ordered_ops():
        if layer.get_type_name() == "Convolution" and layer.get_input_shape(1)[-1] == 1:
            weights = layer.input_value(1).get_node().data
            largest = _HEADROOM * np.abs(weights).max(axis=(1, 2, 3), keepdims=True) + 1e-9
            ranges = (_LEAST_VALUE, _MOST_VALUE, 256), (-largest, largest, 255)
            for port, (least, most, levels) in zip(layer.inputs(), ranges, strict=True):
                limits = [np.float32(least), np.float32(most)] * 2
                rounded = opset13.fake_quantize(port.get_source_output(), *limits, levels)
                port.replace_source_output(rounded.output(0))
