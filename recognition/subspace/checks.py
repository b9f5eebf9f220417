"""Turns what a caller passes into arrays that the mathematics can rely on."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recognition.errors import RecognitionError
from resources.language import tr

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]


class SubspaceError(RecognitionError, ValueError):
    """Samples, labels or parameters that cannot be used."""


def checked_samples(samples: ArrayLike) -> Floats:
    """Returns a finite (N, D) array: float64, or float32 if it was, so that large galleries are not copied."""
    try:
        array = np.asarray(samples)
    except ValueError as error:
        raise SubspaceError(tr("The samples must all have the same number of features.")) from error
    if array.dtype.kind not in "biuf":
        raise SubspaceError(tr("The samples must be a dense array of real numbers."))
    if array.ndim != 2 or not array.size:
        cause = tr("The samples must be the rows of a table, but their shape is {shape}.")
        raise SubspaceError(cause.format(shape=array.shape))
    floats: Floats = array if array.dtype == np.float32 else array.astype(np.float64, copy=False)
    largest = np.maximum(-floats.min(), floats.max())
    if not np.isfinite(largest):
        row = np.isfinite(floats).all(axis=1).argmin()
        cause = tr("The sample at index {row} holds NaN or infinity.").format(row=row)
        raise SubspaceError(cause, tr("Remove it or fill it in."))
    limits = np.finfo(floats.dtype)
    if largest and not limits.tiny**0.25 < largest < limits.max**0.25:
        cause = tr("Values of about {largest:.0e} cannot be squared safely.").format(largest=largest)
        raise SubspaceError(cause, tr("Rescale the samples."))
    return floats


def checked_labels(labels: ArrayLike, count: int) -> Ints:
    """Numbers the labels from 0 in sorted order. They may be of any one kind, such as numbers or names."""
    array = np.asarray(labels)
    if array.shape != (count,):
        cause = tr("{count} samples need {count} labels, but the labels' shape is {shape}.")
        raise SubspaceError(cause.format(count=count, shape=array.shape))
    if array.dtype.kind in "fO" and (array != array).any():
        raise SubspaceError(tr("A label is NaN."), tr("Give every sample a label."))
    try:
        return np.unique(array, return_inverse=True)[1]
    except TypeError as error:
        raise SubspaceError(tr("The labels must be all numbers or all text, with none missing.")) from error


def check_number(name: str, value: object, least: float, most: float = math.inf, whole: bool = False) -> None:
    kind = Integral if whole else Real
    if not (isinstance(value, kind) and math.isfinite(number := float(value)) and least <= number <= most):
        message = {
            (False, False): tr("{name} must be a number of {least} or more, not {value!r}."),
            (False, True): tr("{name} must be a number from {least} to {most}, not {value!r}."),
            (True, False): tr("{name} must be a whole number of {least} or more, not {value!r}."),
            (True, True): tr("{name} must be a whole number from {least} to {most}, not {value!r}."),
        }[whole, most < math.inf]
        raise SubspaceError(message.format(name=name, least=least, most=most, value=value))
