"""Builds Minivision's MiniFASNet from its weights. Layers have the names that they have in the makers' files."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from recognition.engines.onnx_graph import Graph
from recognition.liveness.passive_weights import Weights

SIDE = 80
# Each stage's bottleneck that halves the picture, and the name and number of its residual ones.
_STAGES = (("conv_23", "conv_3", 4), ("conv_34", "conv_4", 6), ("conv_45", "conv_5", 2))
_EPSILON = 1e-5


def to_onnx(weights: Weights) -> bytes:
    """Returns a network from a (1, 3, SIDE, SIDE) picture, BGR from 0 to 255, to (1, 3, 1, 1) logits."""
    layers = _Layers(weights)
    graph = layers.graph
    x = layers.block(layers.block(graph.input, "conv1", stride=2), "conv2_dw")
    for halving, residual, count in _STAGES:
        x = layers.bottleneck(x, halving, stride=2)
        for number in range(count):
            x = graph.add("Add", x, layers.bottleneck(x, f"{residual}.model.{number}"))
    x = layers.block(layers.block(x, "conv_6_sep"), "conv_6_dw")
    # The picture is now one pixel, so the two linear layers are 1×1 convolutions.
    x = layers.convolution(x, "linear", "bn")
    x = graph.add("Conv", x, weights["prob.weight"][..., None, None], kernel_shape=(1, 1))
    return graph.to_bytes((1, 3, SIDE, SIDE), x, (1, 3, 1, 1))


class _Layers:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self.graph = Graph()

    def bottleneck(self, x: str, name: str, stride: int = 1) -> str:
        x = self.block(self.block(x, f"{name}.conv"), f"{name}.conv_dw", stride)
        x = self.block(x, f"{name}.project")
        if f"{name}.se_module.fc1.weight" in self._weights:
            return self._squeeze_and_excite(x, f"{name}.se_module")
        return x

    def block(self, x: str, name: str, stride: int = 1) -> str:
        x = self.convolution(x, f"{name}.conv", f"{name}.bn", stride)
        slopes = self._weights.get(f"{name}.prelu.weight")
        return x if slopes is None else self.graph.add("PRelu", x, slopes[:, None, None])

    def convolution(self, x: str, name: str, norm: str, stride: int = 1) -> str:
        """Adds a convolution, with the batch normalisation that follows it folded in."""
        kernels = self._weights[f"{name}.weight"]
        kernels = kernels if kernels.ndim == 4 else kernels[..., None, None]
        count, channels, side, _ = kernels.shape
        scale, bias = self._scale_and_bias(norm)
        return self.graph.add(
            "Conv",
            x,
            kernels * scale[:, None, None, None],
            bias,
            kernel_shape=(side, side),
            strides=(stride, stride),
            pads=[1 if side == 3 else 0] * 4,
            group=count if channels == 1 else 1,
        )

    def _squeeze_and_excite(self, x: str, name: str) -> str:
        add = self.graph.add
        squeezed = add("Relu", self.convolution(add("GlobalAveragePool", x), f"{name}.fc1", f"{name}.bn1"))
        return add("Mul", x, add("Sigmoid", self.convolution(squeezed, f"{name}.fc2", f"{name}.bn2")))

    def _scale_and_bias(self, norm: str) -> tuple[NDArray[Any], NDArray[Any]]:
        weight, bias, mean, variance = (
            self._weights[f"{norm}.{part}"] for part in ("weight", "bias", "running_mean", "running_var")
        )
        scale = weight / np.sqrt(variance + _EPSILON)
        return scale, bias - mean * scale
