"""A fitted linear projection, and its file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import ArrayLike

from recognition.subspace.checks import Floats, SubspaceError, checked_samples
from resources.language import tr

Parameters = Mapping[str, float | None]


@dataclass(frozen=True, eq=False)
class Projection:
    method: str
    parameters: Parameters
    """Those that were given or chosen. The others had their defaults."""
    mean: Floats
    """(D,)"""
    basis: Floats
    """(D, d): unit columns, the most useful first."""

    @property
    def dimensions(self) -> int:
        return int(self.basis.shape[1])

    def transform(self, samples: ArrayLike) -> Floats:
        """(N, D) samples to (N, d) features."""
        data = checked_samples(samples)
        if data.shape[1] != len(self.mean):
            cause = tr("The projection was fitted on {fitted} features, but these have {given}.")
            raise SubspaceError(cause.format(fitted=len(self.mean), given=data.shape[1]))
        return (data - self.mean) @ self.basis

    def save(self, path: str | Path) -> None:
        """Writes a NumPy .npz archive, under exactly this name. It holds no pickle."""
        parameters = json.dumps(dict(self.parameters), default=np.generic.item)
        with Path(path).open("wb") as file:
            np.savez(file, method=self.method, parameters=parameters, mean=self.mean, basis=self.basis)

    @classmethod
    def load(cls, path: str | Path) -> "Projection":
        with Path(path).open("rb") as file:
            try:
                saved = np.lib.npyio.NpzFile(file, allow_pickle=False)
                mean, basis = saved["mean"], checked_samples(saved["basis"])
                if mean.shape != basis.shape[:1] or not np.isfinite(mean).all():
                    raise SubspaceError(tr("The mean does not fit the basis."))
                return cls(str(saved["method"]), dict(json.loads(str(saved["parameters"]))), mean, basis)
            except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
                cause = tr("{path} is not a saved projection, or it is damaged.")
                raise SubspaceError(cause.format(path=path)) from error
