"""The error tables of docs/programmer/method.md.

python -m benchmarks.subspace_errors FOLDER [published] [methods] [ablation]

FOLDER holds Deng Cai's ORL_32x32.mat, Yale_32x32.mat and YaleB_32x32.mat.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from recognition.subspace.experiment.datasets import Faces, read_faces
from recognition.subspace.experiment.evaluation import Protocol, Result, evaluate
from recognition.subspace.methods import METHODS, Method, sodsp
from recognition.subspace.projection import Parameters

TITLES = {"ORL": "ORL", "Yale": "Yale", "YaleB": "Extended Yale B"}
TRAIN = {"ORL": 5, "Yale": 5, "YaleB": 10}
PUBLISHED = [
    ("neighbour", "Yale", {2: 56.6}),
    ("neighbour", "YaleB", {5: 63.6, 10: 46.4}),
    ("centroid", "ORL", {2: 32.6, 3: 25.9, 4: 22.1, 5: 19.3}),
    ("centroid", "Yale", {2: 57.2, 3: 48.9, 4: 43.4, 5: 39.8}),
]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def published(sets: dict[str, Faces]) -> None:
    head("Classifier", "Data", "p", "Published", "Measured")
    for classifier, name, figures in PUBLISHED:
        runs = [evaluate(sets[name], [None], Protocol(p, 200, classifier=classifier))[0] for p in figures]
        lists = figures, figures.values(), [f"{run.errors.mean():.1f}" for run in runs]
        row(classifier, TITLES[name], *(", ".join(map(str, values)) for values in lists))


def across(sets: dict[str, Faces], title: str, chosen: Sequence[Method | None]) -> list[tuple[Result, ...]]:
    """Prints a table's head, and returns each method's results on the three sets."""
    head(title, *(f"{TITLES[name]}, p = {p}" for name, p in TRAIN.items()))
    return list(zip(*(evaluate(sets[name], chosen, Protocol(p)) for name, p in TRAIN.items()), strict=True))


def methods(sets: dict[str, Faces]) -> None:
    for results in across(sets, "Method", [None, *METHODS.values()]):
        cells = (f"{r.errors.mean():.1f} ± {r.deviation:.1f} ({r.dimensions})" for r in results)
        row(results[0].method, *cells)


def ablation(sets: dict[str, Faces]) -> None:
    def variant(name: str, **weights: float | None) -> Method:
        candidates: list[Parameters] = [{"alpha": alpha, **weights} for alpha in (10, 1, 3, 30)]
        return Method(name, sodsp, candidates)

    variants = [
        variant("Starting weights"),
        Method("Starting weights, α = 1", sodsp, [{"alpha": 1}]),
        Method("Starting weights, α = 10", sodsp, [{"alpha": 10}]),
        variant("No neighbourhoods (γ = 1)", gamma=1),
        variant("Neighbours only (γ = 0)", gamma=0),
        variant("Flat (γ = 1, no heat kernel)", gamma=1, heat=None),
        variant("Starting weights and rivals", rivals=1),
        variant("Flat and rivals", gamma=1, heat=None, rivals=1),
        Method("Either of the last two, as `tune` chooses", sodsp, METHODS["sodsp"].candidates),
    ]
    start, *others = across(sets, "Weights", variants)
    row(start[0].method, *(f"{result.errors.mean():.2f}" for result in start))
    for results in others:
        changes = [result.errors - base.errors for result, base in zip(results, start, strict=True)]
        cells = (
            f"{change.mean():+.2f} ± {change.std(ddof=1) / len(change) ** 0.5:.2f}" for change in changes
        )
        row(results[0].method, *cells)


def main() -> None:
    tables = {table.__name__: table for table in (published, methods, ablation)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tables", nargs="*", default=list(tables))
    arguments = parser.parse_args()
    sets = {name: read_faces(arguments.folder / f"{name}_32x32.mat") for name in TRAIN}
    for name in arguments.tables:
        tables[name](sets)
        print()


if __name__ == "__main__":
    main()
