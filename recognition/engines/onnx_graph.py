"""Writes a network as an ONNX file, which both runtimes read. It saves depending on the onnx package.

The field numbers are those of onnx.proto.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_IR_VERSION, _OPERATOR_SET = 7, 11
_FLOAT, _INT, _INTS = 1, 2, 7


class Graph:
    """A network of 32-bit floats with one input and one output. Values are passed around by name."""

    input = "input"

    def __init__(self) -> None:
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: int | Sequence[int]) -> str:
        """Adds an operation on named values and constant arrays, and returns the name of its result."""
        result = f"node{len(self._nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        settings = [_attribute(name, value) for name, value in attributes.items()]
        self._nodes.append(
            _field(1, *names)
            + _field(2, result)
            + _field(3, result)
            + _field(4, operator)
            + _field(5, *settings)
        )
        return result

    def to_bytes(self, input_shape: Sequence[int], output: str, output_shape: Sequence[int]) -> bytes:
        graph = _field(1, *self._nodes) + _field(2, "network") + _field(5, *self._constants)
        graph += _field(11, _declaration(self.input, input_shape)) + _field(
            12, _declaration(output, output_shape)
        )
        return _field(1, _IR_VERSION) + _field(7, graph) + _field(8, _field(2, _OPERATOR_SET))

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        values = np.asarray(array, "<f4").tobytes()
        self._constants.append(
            _field(1, *array.shape) + _field(2, _FLOAT) + _field(8, name) + _field(9, values)
        )
        return name


def _attribute(name: str, value: int | Sequence[int]) -> bytes:
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, _INT)
    return _field(1, name) + _field(8, *value) + _field(20, _INTS)


def _declaration(name: str, shape: Sequence[int]) -> bytes:
    dimensions = _field(1, *(_field(1, size) for size in shape))
    return _field(1, name) + _field(2, _field(1, _field(1, _FLOAT) + _field(2, dimensions)))


def _field(number: int, *values: int | str | bytes) -> bytes:
    """Encodes a Protocol Buffers field once for each value. Integers must not be negative."""
    parts = []
    for value in values:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
