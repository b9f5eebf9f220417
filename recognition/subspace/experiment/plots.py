"""Pictures of an experiment. Needs matplotlib, from the ``plots`` extra."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from recognition.subspace.checks import Ints
from recognition.subspace.experiment.evaluation import RAW, Result
from resources.language import tr

_FACES_A_ROW = 8


def error_curves(results: Sequence[Result], title: str) -> Figure:
    """Mean test error against dimension, for results made with ``Protocol.curves``."""
    figure = Figure(figsize=(7.5, 4.5), layout="constrained")
    axes = figure.subplots()
    for result in results:
        if result.method == RAW:
            axes.axhline(result.errors.mean(), color="grey", linestyle="--", label=RAW)
            continue
        curves = [trial.curve for trial in result.trials]
        steps = sorted({step for curve in curves for step in curve})
        # A split whose method has fewer dimensions keeps its last error, so every mean is over all splits.
        errors = np.mean([np.interp(steps, list(curve), list(curve.values())) for curve in curves], axis=0)
        style = {"color": "black", "linewidth": 2} if result.method == "sodsp" else {"linewidth": 1}
        axes.plot(steps, errors, marker=".", markersize=3, label=result.method)[0].set(**style)
    axes.set(xscale="log", xlabel=tr("Dimensions"), ylabel=tr("Error (%)"), ylim=(0, None))
    axes.set_title(title, parse_math=False)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper")
    return figure


def basis_faces(results: Sequence[Result], layout: Ints) -> Figure:
    """A row for each method: its leading directions on the first split, as pictures."""
    fitted = [projection for result in results if (projection := result.trials[0].projection)]
    height = len(fitted) * math.sqrt(layout.shape[0] / layout.shape[1])
    figure = Figure(figsize=(0.8 * _FACES_A_ROW + 0.4, 0.8 * height), layout="constrained")
    rows = figure.subplots(len(fitted), _FACES_A_ROW, squeeze=False)
    for projection, row in zip(fitted, rows, strict=True):
        for axes in row:
            axes.set(xticks=[], yticks=[], frame_on=False)
        for axes, vector in zip(row, projection.basis.T, strict=False):
            axes.imshow(vector[layout], cmap="gray")
        row[0].set_ylabel(projection.method)
    return figure
