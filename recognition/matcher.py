"""One matcher for both engines: SODSP fitted on the enrolled people, and bars that it sets itself."""

import io
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from recognition.faces import Features, unit
from recognition.subspace.sodsp import spectrum

Result = Literal["match", "unsure", "unknown"]
Samples = NDArray[Any]
"""One person's features: (samples, 8, dimensions). Of the eight, the first is the sample itself."""

# A sample and its mirror image say what the person looks like; the worse copies only lean on that.
_COPY_WEIGHTS = np.array([1, 1, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3], np.float32)
_FOLDS = 4
# One fold of this many people shows a site's strangers as well as four do.
_ENOUGH_HELD_OUT = 10


@dataclass(frozen=True, slots=True)
class Verdict:
    result: Result
    label: str | None
    """The best candidate; None when the face is unknown."""
    score: float


@dataclass(frozen=True, slots=True)
class Bars:
    """Cosines to clear. A match must pass ``match``, and also ``lead + slope × runner-up``."""

    match: float
    unsure: float
    lead: float
    slope: float
    duplicate: float
    """Samples that average this against someone enrolled are of that person."""


@dataclass(frozen=True)
class Rule:
    """What the matcher needs to know about an engine's features."""

    dimensions: int
    alpha: float
    dropped: int
    """At most this many of SODSP's most negative directions are projected away."""
    fitted_samples: int
    """SODSP learns nothing more from samples past this many."""
    bars: Callable[[int, Features], Bars]
    """From the number of people, and the best scores of enrolled people held out as strangers."""
    same_person: float
    """Two photos with a lower plain cosine are of different people."""
    same_head: float | None
    """The same for successive frames of a turning head; None if the features cannot tell."""


@dataclass(frozen=True, eq=False)
class Matcher:
    """Never changes, so one thread can match while another fits the next."""

    labels: Sequence[str]
    templates: Features
    """(people, dimensions), already projected."""
    dropped: Features
    """(dimensions, k). All else is kept, since what lies outside the gallery's span tells strangers apart."""
    bars: Bars

    @staticmethod
    def fit(rule: Rule, people: Iterable[tuple[str, Samples]]) -> "Matcher":
        """Reads ``people`` once, and holds only the first ones whole."""
        labels: list[str] = []
        sums: list[Features] = []
        fitted: list[Samples] = []
        room = rule.fitted_samples
        for label, samples in people:
            labels.append(label)
            sums.append(_sum(samples))
            if room > 0:
                fitted.append(samples)
                room -= len(samples)
        means = np.array(sums, np.float32).reshape(-1, rule.dimensions)
        dropped = _directions(rule, fitted)
        bars = rule.bars(len(labels), _held_out_scores(rule, fitted, means))
        return Matcher(labels, _project(means, dropped), dropped, bars)

    def changed(self, added: Mapping[str, Samples], removed: Collection[str] = ()) -> "Matcher":
        """With people added, replaced or removed under the present projection, which is quick."""
        kept = [row for row, label in enumerate(self.labels) if label not in added and label not in removed]
        templates = [self.templates[kept], *(_project(_sum(one), self.dropped) for one in added.values())]
        return replace(
            self, labels=[*(self.labels[row] for row in kept), *added], templates=np.vstack(templates)
        )

    def scores(self, features: Features) -> Features:
        """The cosine of each face to each person."""
        return _project(features, self.dropped) @ self.templates.T

    def match(self, features: Features) -> Verdict:
        if not self.labels:
            return Verdict("unknown", None, 0)
        scores = self.scores(features)
        row = int(scores.argmax())
        best, scores[row] = float(scores[row]), -1
        if best < self.bars.unsure:
            return Verdict("unknown", None, best)
        sure = best >= max(self.bars.match, self.bars.lead + self.bars.slope * float(scores.max()))
        return Verdict("match" if sure else "unsure", self.labels[row], best)

    def duplicates(self, features: Features) -> list[str]:
        """Those already enrolled whom these samples of one person show, the likeliest first."""
        scores = self.scores(features).mean(axis=0)
        rows = np.flatnonzero(scores >= self.bars.duplicate)
        return [self.labels[row] for row in rows[np.argsort(-scores[rows])]]

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(
            file,
            labels=np.array(self.labels, str),
            templates=self.templates,
            dropped=self.dropped,
            bars=np.array(astuple(self.bars)),
        )
        return file.getvalue()

    @staticmethod
    def from_bytes(data: bytes) -> "Matcher":
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            return Matcher(
                file["labels"].tolist(), file["templates"], file["dropped"], Bars(*file["bars"].tolist())
            )


def _sum(samples: Samples) -> Features:
    return np.asarray(_COPY_WEIGHTS @ samples.sum(axis=0, dtype=np.float32))


def _project(features: Features, dropped: Features) -> Features:
    return unit(features - features @ dropped @ dropped.T)


def _directions(rule: Rule, people: Sequence[Samples]) -> Features:
    """The directions in which a person varies more than people differ."""
    if len(people) < 2:
        return np.zeros((rule.dimensions, 0), np.float32)
    rows = [samples.reshape(-1, rule.dimensions) for samples in people]
    labels = np.repeat(np.arange(len(rows)), [len(some) for some in rows])
    values, vectors = spectrum(np.concatenate(rows, dtype=np.float32), labels, alpha=rule.alpha)
    return np.ascontiguousarray(vectors[:, values < 0][:, -rule.dropped :], np.float32)


def _held_out_scores(rule: Rule, people: Sequence[Samples], means: Features) -> Features:
    """How well the site's own faces would score as strangers: out of the gallery and of the fit alike."""
    best: list[float] = []
    folds = 1 if len(people) >= _FOLDS * _ENOUGH_HELD_OUT else min(_FOLDS, len(people))
    for fold in range(folds if len(people) > 1 else 0):
        held = range(fold, len(people), _FOLDS)
        dropped = _directions(rule, [samples for row, samples in enumerate(people) if row not in held])
        templates = _project(np.delete(means, held, axis=0), dropped)
        for row in held:
            best += (_project(people[row][:, 0], dropped) @ templates.T).max(axis=1).tolist()
    return np.array(best, np.float32)
