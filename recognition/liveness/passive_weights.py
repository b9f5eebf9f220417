"""Reads the weights in a file of PyTorch's legacy format, without PyTorch and without running any of its code."""

import io
import pickle
from collections import OrderedDict
from typing import Any

import numpy as np
from numpy.typing import NDArray

Weights = dict[str, NDArray[Any]]

_ALLOWED = {
    ("collections", "OrderedDict"): OrderedDict,
    ("torch", "FloatStorage"): np.dtype("<f4"),
    ("torch", "LongStorage"): np.dtype("<i8"),
    ("torch._utils", "_rebuild_tensor_v2"): lambda storage, offset, shape, *_: (*storage, offset, shape),
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"{module}.{name} has no place in a file of weights")
        return _ALLOWED[module, name]

    def persistent_load(self, reference: Any) -> Any:
        _, number_type, key, *_ = reference
        return key, number_type


def read_weights(file: bytes) -> Weights:
    """Returns the arrays by name. Check the file's hash first: this reads only contiguous tensors."""
    stream = io.BytesIO(file)
    # Three pickles of header come first. After the last, each storage is a count and its values.
    *_, tensors, keys = (_Unpickler(stream).load() for _ in range(5))
    number_types = {key: number_type for key, number_type, _, _ in tensors.values()}
    storages = {}
    for key in keys:
        size = int.from_bytes(stream.read(8), "little") * number_types[key].itemsize
        storages[key] = np.frombuffer(stream.read(size), number_types[key])
    return {
        name.removeprefix("module."): storages[key][offset : offset + int(np.prod(shape))].reshape(shape)
        for name, (key, _, offset, shape) in tensors.items()
    }
