"""Stand-ins for the passive check's files: the makers' format and layers, with few channels and random weights."""

import hashlib
import pickle
import sys
import types
from collections import OrderedDict
from dataclasses import replace
from io import BytesIO
from unittest import mock

import numpy as np

from recognition.engines import models
from tests.support import ROOT

REAL = ROOT.parent / "shared" / "anti-spoof"
STAGES = (("conv_23", "conv_3", 4), ("conv_34", "conv_4", 6), ("conv_45", "conv_5", 2))


def random_weights(seed, *, excited):
    random, weights = np.random.default_rng(seed), {}

    def layer(name, norm, *shape, gain=1.0):
        weights[f"{name}.weight"] = random.normal(0, gain / np.sqrt(np.prod(shape[1:])), shape)
        for part in ("weight", "running_var"):
            weights[f"{norm}.{part}"] = random.uniform(0.5, 1.5, shape[0])
        for part in ("bias", "running_mean"):
            weights[f"{norm}.{part}"] = random.normal(0, 0.1, shape[0])

    def block(name, count, channels, side, *, prelu=True, gain=1.0):
        layer(f"{name}.conv", f"{name}.bn", count, channels, side, side, gain=gain)
        if prelu:
            weights[f"{name}.prelu.weight"] = random.uniform(0, 0.5, count)

    def bottleneck(name):
        block(f"{name}.conv", 5, 8, 1)
        block(f"{name}.conv_dw", 5, 1, 3)
        block(f"{name}.project", 8, 5, 1, prelu=False)

    block("conv1", 8, 3, 3, gain=0.01)
    block("conv2_dw", 8, 1, 3)
    for halving, residual, count in STAGES:
        for name in (halving, *(f"{residual}.model.{number}" for number in range(count))):
            bottleneck(name)
        if excited:
            layer(f"{name}.se_module.fc1", f"{name}.se_module.bn1", 3, 8, 1, 1)
            layer(f"{name}.se_module.fc2", f"{name}.se_module.bn2", 8, 3, 1, 1)
    block("conv_6_sep", 12, 8, 1)
    block("conv_6_dw", 12, 1, 5, prelu=False)
    layer("linear", "bn", 6, 12)
    weights["prob.weight"] = random.normal(0, 0.5, (3, 6))
    counted = {"bn.num_batches_tracked": np.array(7, np.int64)}
    return {name: array.astype(np.float32) for name, array in weights.items()} | counted


def torch_file(weights):
    """Saves arrays as ``torch.save`` did before version 1.6, with made-up modules in place of PyTorch's."""
    torch, utils = types.ModuleType("torch"), types.ModuleType("torch._utils")
    for module, name in ((torch, "FloatStorage"), (torch, "LongStorage"), (utils, "_rebuild_tensor_v2")):
        setattr(module, name, type(name, (), {"__module__": module.__name__}))

    class Tensor:
        def __init__(self, name):
            self.name, self.array = name, weights[name]

        def __reduce__(self):
            kind = torch.FloatStorage if self.array.dtype == np.float32 else torch.LongStorage
            storage = ("storage", kind, self.name, "cuda:0", self.array.size, None)
            strides = tuple(stride // self.array.itemsize for stride in self.array.strides)
            return utils._rebuild_tensor_v2, (storage, 0, self.array.shape, strides, False, OrderedDict())

    class Pickler(pickle.Pickler):
        def persistent_id(self, value):
            is_storage = isinstance(value, tuple) and value[:1] == ("storage",)
            return list(value) if is_storage else None

    file, state = BytesIO(), OrderedDict((f"module.{name}", Tensor(name)) for name in weights)
    with mock.patch.dict(sys.modules, {"torch": torch, "torch._utils": utils}):
        for part in (0x1950A86A20F9469CFC6C, 1001, {"little_endian": True}, state, sorted(weights)):
            Pickler(file, protocol=2).dump(part)
    for name in sorted(weights):
        file.write(weights[name].size.to_bytes(8, "little") + weights[name].tobytes())
    return file.getvalue()


def stand_ins(folder, monkeypatch):
    """Writes two stand-in files into the folder, and makes them the ones that Rollbook expects."""
    folder.mkdir(parents=True, exist_ok=True)
    expected = []
    for number, model in enumerate(models.PASSIVE):
        data = torch_file(random_weights(number, excited=bool(number)))
        (folder / model.file).write_bytes(data)
        expected.append(replace(model, size=len(data), sha256=hashlib.sha256(data).hexdigest()))
    monkeypatch.setattr(models, "PASSIVE", tuple(expected))
    return folder


def only_from(*addresses):
    """Stands in for ``models.SOURCES``, so that no maker's own address is asked."""
    return dict.fromkeys(models.SOURCES, addresses)
