"""Labelled faces for an experiment, from a MATLAB file or a folder of people."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from recognition.subspace.checks import Floats, Ints, SubspaceError, checked_labels, checked_samples
from resources.language import tr

USUAL_SIZE = (32, 32)


@dataclass(frozen=True, eq=False)
class Faces:
    samples: Floats
    """(N, D), each of unit length."""
    labels: Ints
    """(N,), from 0."""
    layout: Ints | None
    """(height, width): the feature at each pixel. None if the samples are not known to be pictures."""

    def with_more_than(self, count: int) -> "Faces":
        """Keeps only the people who have a photo left to test after ``count`` are taken for training."""
        sizes = np.bincount(self.labels)
        if np.count_nonzero(sizes > count) < 2:
            most = np.sort(sizes)[-2] - 1 if len(sizes) > 1 else 0
            cause = tr("At least two people must have more than {count} photos each.").format(count=count)
            remedy = tr("Train on {most} or fewer.") if most else tr("Add more people or photos.")
            raise SubspaceError(cause, remedy.format(most=most))
        kept = sizes[self.labels] > count
        return replace(self, samples=self.samples[kept], labels=checked_labels(self.labels[kept], kept.sum()))

    @property
    def people(self) -> int:
        return int(self.labels.max()) + 1


def read_faces(path: Path, size: tuple[int, int] | None = None) -> Faces:
    """Reads labelled faces. ``size`` is the (width, height) of a file's pictures, or to resize a folder's to."""
    return _read_folder(path, size or USUAL_SIZE) if path.is_dir() else _read_matlab(path, size)


def _faces(samples: ArrayLike, labels: ArrayLike, layout: Ints | None) -> Faces:
    array = checked_samples(samples).astype(np.float64)
    lengths = np.linalg.norm(array, axis=1, keepdims=True)
    array /= np.where(lengths > 0, lengths, 1)
    return Faces(array, checked_labels(labels, len(array)), layout)


def _read_matlab(path: Path, size: tuple[int, int] | None) -> Faces:
    from scipy.io import loadmat
    from scipy.sparse import issparse

    with path.open("rb") as file:
        try:
            saved = loadmat(file, squeeze_me=True)
        except NotImplementedError as error:
            cause = tr("{path} is in MATLAB's 7.3 format.").format(path=path)
            raise SubspaceError(cause, tr("Save it again with -v7.")) from error
        except Exception as error:  # scipy has no one error for a damaged file.
            cause = tr("{path} is not a MATLAB .mat file, or it is damaged.")
            raise SubspaceError(cause.format(path=path)) from error
    names = next((pair for pair in (("fea", "gnd"), ("X", "Y"), ("X", "y")) if saved.keys() >= {*pair}), None)
    if not names:
        found = ", ".join(name for name in saved if not name.startswith("__")) or tr("nothing")
        cause = tr("{path} must hold the samples as fea and their labels as gnd. It holds {found}.")
        raise SubspaceError(cause.format(path=path, found=found))
    samples, labels = (saved[name].toarray() if issparse(saved[name]) else saved[name] for name in names)
    samples, labels = np.atleast_2d(samples), np.squeeze(labels)
    if len(samples) != labels.size == samples.shape[1]:
        samples = samples.T
    features = samples.shape[1]
    width, height = size or (math.isqrt(features),) * 2
    if size and width * height != features:
        cause = tr("The samples in {path} have {features} values, so they are not {width}x{height}.")
        raise SubspaceError(cause.format(path=path, features=features, width=width, height=height))
    # MATLAB stores a picture column by column.
    layout = np.arange(features).reshape(width, height).T if width * height == features else None
    return _faces(samples, labels, layout)


def _read_folder(folder: Path, size: tuple[int, int]) -> Faces:
    import cv2

    from recognition.sources.photos import is_stray, photos_in, read_photo

    people = sorted(path for path in folder.iterdir() if path.is_dir() and not is_stray(path))
    photos = [(person.name, photo) for person in people for photo in photos_in(person)]
    if not photos:
        cause = tr("{folder} must hold a folder of photos for each person, but it has none.")
        raise SubspaceError(cause.format(folder=folder))
    greys = (cv2.cvtColor(read_photo(photo), cv2.COLOR_BGR2GRAY) for _, photo in photos)
    samples = [cv2.resize(grey, size, interpolation=cv2.INTER_AREA).ravel() for grey in greys]
    return _faces(samples, [name for name, _ in photos], np.arange(math.prod(size)).reshape(size[::-1]))
