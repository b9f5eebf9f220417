"""The speed table of docs/programmer/method.md.

python -m benchmarks.subspace_speed ORL_FOLDER

ORL_FOLDER holds the 400 photos of 92×112, a folder a person. Each row runs in a process of its own, on
one core. The direct solution takes over a minute and 4 GB.
"""

import argparse
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import scipy.linalg
from threadpoolctl import threadpool_limits

from benchmarks.subspace_errors import head, row
from recognition.subspace import fit
from recognition.subspace.checks import Floats, Ints
from recognition.subspace.experiment.datasets import read_faces
from recognition.subspace.scatter import total_scatter
from recognition.subspace.sodsp import STARTING_WEIGHTS, criterion, spectrum

Data = tuple[Floats, Ints]


def photos(folder: Path) -> Data:
    faces = read_faces(folder, (92, 112))
    return faces.samples, faces.labels


def clusters(count: int, features: int, classes: int, dtype: type[np.floating]) -> Data:
    random = np.random.default_rng(0)
    labels = random.integers(classes, size=count)
    samples = random.standard_normal((count, features), dtype)
    samples += random.standard_normal((classes, features), dtype)[labels]
    return samples, labels


def direct(samples: Floats, labels: Ints) -> Floats:
    """The D×D problem, with every help: only the wanted eigenvectors are found."""
    matrix = criterion(samples, labels, total_scatter(samples, samples.mean(axis=0)), 10, STARTING_WEIGHTS)
    wanted = (len(matrix) - labels.max(), len(matrix) - 1)
    return scipy.linalg.eigh(matrix, subset_by_index=wanted, overwrite_a=True)[1]


def fisherfaces(samples: Floats, labels: Ints, solver: str) -> object:
    from sklearn.decomposition import PCA
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    kept = len(samples) - labels.max() - 1 if solver == "full" else 100
    return LinearDiscriminantAnalysis().fit(PCA(kept, svd_solver=solver).fit_transform(samples), labels)


def measure(load: Callable[[], Data], work: Callable[..., object], runs: int) -> tuple[float, float]:
    """The best time in seconds, and the whole process's peak memory in MB."""
    data, times = load(), []
    with threadpool_limits(1):
        for _ in range(runs):
            start = time.perf_counter()
            work(*data)
            times.append(time.perf_counter() - start)
    return min(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    orl = "ORL, 400 × 10,304", partial(photos, parser.parse_args().folder)
    every_pair = "`spectrum`, float32", partial(spectrum, alpha=2)
    cases = [
        (*orl, "`fit`", fit, 5),
        (*orl, "Direct D×D solution", direct, 1),
        (*orl, "scikit-learn: PCA to N − c, LDA", partial(fisherfaces, solver="full"), 5),
        (*orl, "scikit-learn: randomised PCA to 100, LDA", partial(fisherfaces, solver="randomized"), 5),
        (
            "100,000 × 128, 10,000 classes",
            partial(clusters, 100_000, 128, 10_000, np.float64),
            "`fit`",
            fit,
            3,
        ),
        (
            "250,000 × 128, 10,000 classes",
            partial(clusters, 250_000, 128, 10_000, np.float32),
            *every_pair,
            3,
        ),
        ("12,000 × 2,048, 220 classes", partial(clusters, 12_000, 2048, 220, np.float32), *every_pair, 3),
    ]
    head("Samples", "Work", "Seconds", "Peak MB")
    for samples, load, title, work, runs in cases:
        with ProcessPoolExecutor(1) as pool:
            seconds, megabytes = pool.submit(measure, load, work, runs).result()
        row(samples, title, f"{seconds:.2f}", f"{megabytes:,.0f}")


if __name__ == "__main__":
    main()
