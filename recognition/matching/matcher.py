"""The matcher for every engine: SODSP fitted on the enrolled people, with thresholds that suit them."""

import io
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Literal

import numpy as np

from recognition.faces import Features
from recognition.matching.projection import Projection, Samples, template
from recognition.matching.rule import Rule, Thresholds

Result = Literal["match", "unsure", "unknown"]

_FOLDS = 4
# One fold of this many people shows a site's strangers as well as four do.
_ENOUGH_HELD_OUT = 10


@dataclass(frozen=True, slots=True)
class Verdict:
    result: Result
    label: str | None
    """The best candidate; None when the face is unknown."""
    score: float


@dataclass(frozen=True, eq=False)
class Matcher:
    """Compares features with the gallery. It never changes, so one thread can match while another fits the next."""

    labels: Sequence[str]
    templates: Features
    """(people, dimensions), already projected."""
    projection: Projection
    thresholds: Thresholds

    @staticmethod
    def fit(rule: Rule, people: Iterable[tuple[str, Samples]]) -> "Matcher":
        """Fits a matcher. To save memory, it reads ``people`` once and keeps only the first ones' samples."""
        labels: list[str] = []
        rows: list[Features] = []
        fitted: list[Samples] = []
        room = rule.fitted_samples
        for label, samples in people:
            labels.append(label)
            rows.append(template(samples))
            if room > 0:
                fitted.append(samples)
                room -= len(samples)
        templates = np.array(rows, np.float32).reshape(-1, rule.dimensions)
        projection = Projection.fit(rule, fitted)
        thresholds = rule.thresholds(len(labels), _held_out_scores(rule, fitted, templates))
        return Matcher(labels, projection(templates), projection, thresholds)

    def changed(self, added: Mapping[str, Samples], removed: Collection[str] = ()) -> "Matcher":
        """Returns a copy with people added, replaced or removed. It does not refit, and so is quick."""
        kept = [row for row, label in enumerate(self.labels) if label not in added and label not in removed]
        templates = [self.templates[kept], *(self.projection(template(one)) for one in added.values())]
        return replace(
            self, labels=[*(self.labels[row] for row in kept), *added], templates=np.vstack(templates)
        )

    def scores(self, features: Features) -> Features:
        """Returns the score of each face against each person."""
        return self.projection.scores(features, self.templates)

    def match(self, features: Features) -> Verdict:
        if not self.labels:
            return Verdict("unknown", None, 0)
        scores = self.scores(features)
        row = int(scores.argmax())
        best, scores[row] = float(scores[row]), -1
        least = self.thresholds
        if best < least.unsure:
            return Verdict("unknown", None, best)
        sure = best >= max(least.match, least.lead + least.slope * float(scores.max()))
        return Verdict("match" if sure else "unsure", self.labels[row], best)

    def duplicates(self, features: Features) -> list[str]:
        """Returns the enrolled people whom these samples of one person seem to show, the likeliest first."""
        scores = self.scores(features).mean(axis=0)
        rows = np.flatnonzero(scores >= self.thresholds.duplicate)
        return [self.labels[row] for row in rows[np.argsort(-scores[rows])]]

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        labels = np.array(self.labels, str)
        np.savez(file, labels, self.templates, *astuple(self.projection), astuple(self.thresholds))
        return file.getvalue()

    @staticmethod
    def from_bytes(data: bytes) -> "Matcher":
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            labels, templates, centre, shared, dropped, thresholds = file.values()
        projection = Projection(centre, float(shared), dropped)
        return Matcher(labels.tolist(), templates, projection, Thresholds(*thresholds.tolist()))


def _held_out_scores(rule: Rule, people: Sequence[Samples], templates: Features) -> Features:
    """Scores enrolled faces as if they were strangers, by leaving them out of both the gallery and the fit."""
    best: list[float] = []
    folds = 1 if len(people) >= _FOLDS * _ENOUGH_HELD_OUT else min(_FOLDS, len(people))
    for fold in range(folds if len(people) > 1 else 0):
        held = range(fold, len(people), _FOLDS)
        projection = Projection.fit(rule, [samples for row, samples in enumerate(people) if row not in held])
        others = projection(np.delete(templates, held, axis=0))
        for row in held:
            best += projection.scores(people[row][:, 0], others).max(axis=1).tolist()
    return np.array(best, np.float32)
