"""The methods. Each returns its directions on the principal axes, as columns, the most useful first."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from recognition.subspace.checks import Floats, SubspaceError, check_number, checked_labels, checked_samples
from recognition.subspace.eigen import best_orthogonal_ratios, best_ratios, descending, fixed_signs
from recognition.subspace.graphs import margin_pairs, nearest, pair_scatter, reconstruction_errors
from recognition.subspace.projection import Parameters, Projection
from recognition.subspace.sodsp import criterion
from recognition.subspace.training import Training
from recognition.subspace.weights import Weights, local_scatter
from resources.language import tr


def sodsp(
    data: Training,
    alpha: float = 10,
    neighbours: float = Weights.neighbours,
    gamma: float = Weights.gamma,
    heat: float | None = Weights.heat,
    rivals: int = Weights.rivals,
) -> Floats:
    weights = Weights(neighbours, gamma, heat, rivals)
    return descending(criterion(data.points, data.labels, data.total, alpha, weights))[1]


def pca(data: Training) -> Floats:
    return np.eye(data.rank)


def mmc(data: Training, alpha: float = 1) -> Floats:
    check_number("alpha", alpha, 0)
    return descending(data.between - alpha * (data.total - data.between))[1]


def lda(data: Training, kept: float | None = None, ridge: float = 0) -> Floats:
    _need_two_classes(data)
    return _ratio(data, data.between, data.total, kept, ridge)[:, : data.classes - 1]


def olda(data: Training, kept: float | None = None, ridge: float = 0) -> Floats:
    return np.linalg.qr(lda(data, kept, ridge))[0]


def lpp(
    data: Training, kept: float | None = None, ridge: float = 0, neighbours: float = 1, heat: float | None = 1
) -> Floats:
    return _ratio(data, *_locality(data, neighbours, heat), kept, ridge)


def olpp(
    data: Training, kept: float | None = None, ridge: float = 0, neighbours: float = 1, heat: float | None = 1
) -> Floats:
    # Each direction is an eigenproblem of its own, so only as many are found as can be of use.
    count = data.wanted or 2 * (data.classes - 1) or data.rank
    signal, whole = _locality(data, neighbours, heat)
    return _ratio(data, signal, whole, kept, ridge, lambda a, b: best_orthogonal_ratios(a, b, count))


def npe(data: Training, kept: float | None = None, ridge: float = 0, k: int = 10) -> Floats:
    check_number("k", k, 1, whole=True)
    errors = reconstruction_errors(data.points, data.labels, k)
    return _ratio(data, data.total - errors.T @ errors, data.total, kept, ridge)


def mfa(data: Training, kept: float | None = None, ridge: float = 0, k: int = 10, pairs: int = 40) -> Floats:
    _need_two_classes(data)
    check_number("k", k, 1, whole=True)
    check_number("pairs", pairs, 1, whole=True)
    intrinsic = pair_scatter(data.points, nearest(data.points, data.labels, k, same_class=True).pairs())
    penalty = pair_scatter(data.points, margin_pairs(data.points, data.labels, pairs))
    return _ratio(data, penalty, penalty + intrinsic, kept, ridge)


def _need_two_classes(data: Training) -> None:
    if data.classes < 2:
        raise SubspaceError(tr("This method needs samples of at least two classes."))


def _locality(data: Training, neighbours: float, heat: float | None) -> tuple[Floats, Floats]:
    """XᵀWX and Xᵀ·diag(W·1)·X. A sample with no neighbour is its own, so that it still counts."""
    local, degrees = local_scatter(data.points, data.labels, data.total, Weights(neighbours, 0, heat))
    whole = data.points.T @ (np.where(degrees > 0, degrees, 1)[:, None] * data.points)
    return whole - local, whole


def _ratio(
    data: Training,
    signal: Floats,
    whole: Floats,
    kept: float | None,
    ridge: float,
    solve: Callable[[Floats, Floats], Floats] = best_ratios,
) -> Floats:
    """Maximises signal / whole, with the two usual cures for small samples.

    ``kept`` keeps that share of the N − classes leading principal axes. ``ridge`` adds that many times
    the mean eigenvalue to the denominator.
    """
    check_number("ridge", ridge, 0)
    size = data.rank
    if kept is not None:
        check_number("kept", kept, 0, 1)
        size = max(1, round(kept * min(size, len(data.points) - data.classes)))
    padding = ridge * np.trace(whole) / data.rank * np.eye(size)
    vectors = solve(signal[:size, :size], whole[:size, :size] + padding)
    return np.pad(vectors, ((0, data.rank - size), (0, 0)))


@dataclass(frozen=True)
class Method:
    name: str
    directions: Callable[..., Floats]
    candidates: Sequence[Parameters]
    """What tuning chooses from. The first is used unless another is clearly better."""

    def projection(self, data: Training, parameters: Parameters, vectors: Floats) -> Projection:
        return Projection(self.name, dict(parameters), data.span.mean, fixed_signs(data.span.axes @ vectors))


def _grid(name: str, values: Sequence[float], *graphs: Parameters) -> list[Parameters]:
    return [{name: value, **graph} for graph in graphs or [{}] for value in values]


# Every method that has parameters gets eight candidates.
_RIDGES = (0.03, 0.005, 0.1, 0.3)
_FISHER = _grid("ridge", (0.03, 0.003, 0.01, 0.1, 0.3, 1)) + _grid("kept", (0.35, 0.7))
_KERNELS = _grid("ridge", _RIDGES, {"heat": 1}, {"heat": 0.4})
_NEIGHBOURS = _grid("ridge", _RIDGES, {"k": 10}, {"k": 2})
_WEIGHTS = _grid("alpha", (10, 1, 3, 30), {"rivals": 1}, {"rivals": 1, "gamma": 1, "heat": None})

METHODS = {
    method.name: method
    for method in (
        Method("pca", pca, [{}]),
        Method("lda", lda, _FISHER),
        Method("olda", olda, _FISHER),
        Method("mmc", mmc, _grid("alpha", (16, 1, 2, 4, 8, 32, 64, 256))),
        Method("lpp", lpp, _KERNELS),
        Method("olpp", olpp, _KERNELS),
        Method("npe", npe, _NEIGHBOURS),
        Method("mfa", mfa, _NEIGHBOURS),
        Method("sodsp", sodsp, _WEIGHTS),
    )
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        cause = tr("There is no method {name!r}.").format(name=name)
        raise SubspaceError(cause, tr("Choose from {names}.").format(names=", ".join(METHODS)))
    return METHODS[name]


def fit(
    samples: ArrayLike,
    labels: ArrayLike,
    method: str = "sodsp",
    *,
    dimensions: int | None = None,
    **parameters: float | None,
) -> Projection:
    """Fits (N, D) samples and their N labels with the parameters given; ``tune`` chooses them instead.

    ``dimensions`` defaults to one less than the number of classes, or to all that there are if that is
    fewer or there is one class.
    """
    chosen = method_named(method)
    known = list(inspect.signature(chosen.directions).parameters)[1:]
    if unknown := sorted(parameters.keys() - known):
        cause = tr("{method} has no parameter {name}.").format(method=method, name=unknown[0])
        raise SubspaceError(cause, tr("It has: {names}.").format(names=", ".join(known) or tr("none")))
    if dimensions is not None:
        check_number("dimensions", dimensions, 1, whole=True)
    array = checked_samples(samples)
    data = Training(array, checked_labels(labels, len(array)), dimensions)
    vectors = chosen.directions(data, **parameters)
    if dimensions and dimensions > vectors.shape[1]:
        cause = tr("{method} finds only {found} dimensions in these samples, not {dimensions}.")
        raise SubspaceError(cause.format(method=method, found=vectors.shape[1], dimensions=dimensions))
    return chosen.projection(data, parameters, vectors[:, : dimensions or data.classes - 1 or None])
