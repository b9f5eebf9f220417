"""The usual experiment: train on a few random photos of each person, test on the rest, and repeat."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from recognition.subspace.checks import Floats, Ints
from recognition.subspace.classifiers import margins
from recognition.subspace.experiment.datasets import Faces
from recognition.subspace.methods import Method
from recognition.subspace.projection import Parameters, Projection
from recognition.subspace.tuning import Tuner

RAW = "raw"
_MOST_THREADS = 4


@dataclass(frozen=True)
class Protocol:
    train: int = 5
    """Training photos a person. Everyone must have more; see ``Faces.with_more_than``."""
    splits: int = 20
    seed: int = 0
    classifier: str = "neighbour"
    curves: bool = False
    """Whether the error is also measured in the dimensions that were not chosen, for plots."""


@dataclass(frozen=True)
class Trial:
    """One method on one split."""

    error: float
    """In percent."""
    dimensions: int
    parameters: Parameters
    curve: dict[int, float]
    projection: Projection | None = None
    """Kept for the first split only."""


@dataclass(frozen=True)
class Result:
    method: str
    trials: Sequence[Trial]

    @property
    def errors(self) -> Floats:
        return np.array([trial.error for trial in self.trials])

    @property
    def deviation(self) -> float:
        return float(self.errors.std(ddof=1)) if len(self.trials) > 1 else 0.0

    @property
    def dimensions(self) -> int:
        """The median of those chosen."""
        return sorted(trial.dimensions for trial in self.trials)[len(self.trials) // 2]


def evaluate(
    faces: Faces,
    methods: Sequence[Method | None],
    protocol: Protocol,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Result]:
    """Runs the experiment for each method, where None means the raw samples. Only the seed decides the splits."""
    done, lock, stopped = 0, threading.Lock(), threading.Event()

    def run(split: int) -> list[Trial]:
        nonlocal done
        trials = []
        for trial in _trials(faces, methods, protocol, split):
            if stopped.is_set():
                break
            trials.append(trial)
            with lock:
                done += 1
                progress(done, protocol.splits * len(methods))
        return trials

    # The matrices are too small for BLAS's own threads to help, so whole splits run side by side.
    with threadpool_limits(1), ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
        try:
            table = list(pool.map(run, range(protocol.splits)))
        finally:
            stopped.set()
    columns = zip(methods, zip(*table, strict=True), strict=True)
    return [Result(method.name if method else RAW, trials) for method, trials in columns]


def random_split(labels: Ints, protocol: Protocol, split: int) -> tuple[Ints, Ints]:
    """The row numbers for training and for testing."""
    shuffled = np.random.default_rng([protocol.seed, split]).permutation(len(labels))
    order = shuffled[np.argsort(labels[shuffled], kind="stable")]
    place = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
    return order[place < protocol.train], order[place >= protocol.train]


def _trials(
    faces: Faces, methods: Sequence[Method | None], protocol: Protocol, split: int
) -> Iterator[Trial]:
    train, test = random_split(faces.labels, protocol, split)
    samples, labels = faces.samples[train], faces.labels[train]

    def errors(gallery: Floats, probes: Floats, dimensions: Sequence[int]) -> dict[int, float]:
        found = margins(gallery, labels, probes, faces.labels[test], dimensions, protocol.classifier)
        return dict(zip(dimensions, (100 * (found <= 0).mean(axis=1)).tolist(), strict=True))

    tuner = None
    for method in methods:
        if method is None:
            features = samples.shape[1]
            yield Trial(errors(samples, faces.samples[test], [features])[features], features, {}, {})
            continue
        if tuner is None:
            tuner = Tuner(samples, labels, protocol.classifier)
            probes = tuner.data.coordinates(faces.samples[test])
        parameters, wanted = tuner.choose(method)
        vectors = method.directions(tuner.data, **parameters)
        most = vectors.shape[1]
        chosen = min(wanted, most)
        steps = {min(step, most) for step in tuner.dimensions} if protocol.curves else set()
        curve = errors(tuner.data.points @ vectors, probes @ vectors, sorted({chosen, *steps}))
        projection = None if split else method.projection(tuner.data, parameters, vectors[:, :chosen])
        yield Trial(curve[chosen], chosen, parameters, curve, projection)
