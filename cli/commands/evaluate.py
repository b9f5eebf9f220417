"""``rollbook evaluate``: compares SODSP with other subspace methods on a set of faces."""

import importlib.util
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.base import json_option, progress_bar, root, say, show
from resources.language import tr
from resources.problems import Problem

if TYPE_CHECKING:
    from recognition.subspace.experiment.datasets import Faces
    from recognition.subspace.experiment.evaluation import Result

# Spelt out, so that --help need not load numpy.
METHOD_NAMES = ("raw", "pca", "lda", "olda", "mmc", "lpp", "olpp", "npe", "mfa", "sodsp")
CLASSIFIER_NAMES = ("neighbour", "centroid", "cosine")

_LONGEST_SIDE = 512
_PROTOCOL_FIELDS = ("train", "splits", "seed", "classifier")


def _size(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d{1,9})\s*[xX×]\s*(\d{1,9})", text.strip())
    if not match or not all(1 <= int(side) <= _LONGEST_SIDE for side in match.groups()):
        message = tr("Give a width and a height from 1 to {most}, such as 32x32.")
        raise click.BadParameter(message.format(most=_LONGEST_SIDE))
    return int(match[1]), int(match[2])


@root.command()
@click.argument("source", metavar="DATA", type=click.Path(path_type=Path))
@click.option(
    "--method",
    "names",
    type=click.Choice([*METHOD_NAMES, "all"], case_sensitive=False),
    multiple=True,
    default=["all"],
    help="Repeat it for several. raw is the baseline, with no projection. All, unless given.",
)
@click.option(
    "--train", type=click.IntRange(1), default=5, show_default=True, help="Training photos a person."
)
@click.option(
    "--splits", type=click.IntRange(1, 10_000), default=20, show_default=True, help="Random splits."
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Decides the splits.")
@click.option(
    "--classifier",
    type=click.Choice(CLASSIFIER_NAMES, case_sensitive=False),
    default="neighbour",
    show_default=True,
    help="The nearest training photo, the nearest person's mean, or the photo at the smallest angle.",
)
@click.option(
    "--size",
    metavar="WxH",
    callback=_size,
    help="What a folder's photos are resized to (32x32 unless given), or the size of a .mat file's pictures.",
)
@click.option(
    "--plots",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write errors.png (error against dimension) and basis.png (the basis faces) in this folder.",
)
@json_option
def evaluate(
    source: Path,
    names: tuple[str, ...],
    train: int,
    size: tuple[int, int] | None,
    plots: Path | None,
    as_json: bool,
    **protocol: Any,
) -> None:
    """Measure SODSP's error beside other methods'.

    DATA is a .mat file that holds fea (a sample a row) and gnd (the labels), or a folder with a folder of
    cropped face photos for each person. Each split trains on a few random photos of each person and tests
    on the rest. Parameters and dimensions are chosen on the training photos alone.
    """
    from recognition.subspace import METHODS
    from recognition.subspace.experiment import evaluation
    from recognition.subspace.experiment.datasets import read_faces

    if plots and not importlib.util.find_spec("matplotlib"):
        install = tr('In Rollbook\'s source folder, run: pip install ".[plots]"')
        raise Problem(tr("Plots need matplotlib."), install)
    everyone = read_faces(source, size)
    faces = everyone.with_more_than(train)
    if left_out := everyone.people - faces.people:
        message = tr("Left out {count} of {people} people, who have no photo to test after {train}.")
        say(message.format(count=left_out, people=everyone.people, train=train))
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    methods = [METHODS.get(name) for name in (METHOD_NAMES if "all" in names else dict.fromkeys(names))]
    plan = evaluation.Protocol(train, **protocol, curves=bool(plots))
    with progress_bar(tr("Evaluating")) as progress:
        results = evaluation.evaluate(faces, methods, plan, progress)
    details = {"people": faces.people} | {name: getattr(plan, name) for name in _PROTOCOL_FIELDS}
    show((_summary(result) | (details | _by_split(result) if as_json else {}) for result in results), as_json)
    if plots:
        title = tr("{name}, {train} training photos a person").format(name=source.resolve().name, train=train)
        _draw(results, faces, plots, title)


def _summary(result: "Result") -> dict[str, object]:
    return {
        "method": result.method,
        "error_percent": round(float(result.errors.mean()), 2),
        "std_percent": round(result.deviation, 2),
        "dimensions": result.dimensions,
    }


def _by_split(result: "Result") -> dict[str, object]:
    splits = [
        {"error_percent": round(trial.error, 2), "dimensions": trial.dimensions, **trial.parameters}
        for trial in result.trials
    ]
    return {"by_split": splits}


def _draw(results: list["Result"], faces: "Faces", folder: Path, title: str) -> None:
    from attendance.files import replacing
    from recognition.subspace.experiment import plots

    figures = {"errors.png": plots.error_curves(results, title)}
    if faces.layout is None:
        say(tr("The samples are not square pictures. To draw the basis faces, give their --size."))
    elif any(result.trials[0].projection for result in results):
        figures["basis.png"] = plots.basis_faces(results, faces.layout)
    for name, figure in figures.items():
        with replacing(folder / name) as draft:
            figure.savefig(draft, dpi=100)
        say(tr("Wrote {path}").format(path=folder / name))
