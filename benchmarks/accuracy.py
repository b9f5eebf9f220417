"""How often photos get the right name, a wrong one or none: the first tables of docs/programmer/accuracy.md."""

import functools
import math
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from benchmarks.support import common, peers
from benchmarks.support.common import ENROLLED_PHOTOS, header, row, share
from recognition import quality
from recognition.engines.engine import find_faces
from recognition.enrolment.samples import stored_features
from recognition.faces import Box, unit
from recognition.matching.matcher import Matcher
from recognition.sources.photos import photos_in, read_photo
from tests.support import props


def read(path):
    """ORL is padded, since the peers miss tight crops."""
    image = read_photo(path)
    return cv2.copyMakeBorder(image, *[28] * 4, cv2.BORDER_REPLICATE) if path.suffix == ".pgm" else image


def central(image, faces, box=lambda face: face.box):
    middle = image.shape[1] / 2, image.shape[0] / 2
    return min(faces, key=lambda face: math.dist(box(face).centre, middle), default=None)


@dataclass(frozen=True)
class Trial:
    enrolled: list
    probes: list
    """Pairs of a path and its person, who is None for a stranger."""


class Faces:
    """One set through one engine. Each photo is described once, however many galleries it meets."""

    def __init__(self, root, name, gallery):
        self.name, self._gallery, self.engine = name, gallery, gallery.serving.engine
        self.people = common.photos_by_person(root / name)
        self._outsiders = photos_in(root / "lfw-strangers") if name == "lfw" else None
        self.samples, self.seen = functools.cache(self._samples), functools.cache(self._seen)

    def _samples(self, person):
        photos = map(read, self.people[person][:ENROLLED_PHOTOS])
        ready = common.prepared(self._gallery, person, photos)
        return stored_features(b"".join(ready.with_copies), self.engine.rule.dimensions)

    def _seen(self, path):
        image = read(path)
        face = central(image, find_faces(self.engine.detector, image))
        return face and (
            face,
            self.engine.describe(image, face),
            quality.hint(image, face, self.engine.detector.smallest),
        )

    def trial(self, enrolled):
        own = [(path, person) for person in enrolled for path in self.people[person][ENROLLED_PHOTOS:]]
        others = (path for person, paths in self.people.items() if person not in enrolled for path in paths)
        return Trial(list(enrolled), own + [(path, None) for path in self._outsiders or others])

    def trials(self, size, rounds=1):
        """Galleries of this size that take everyone in turn; for None, everyone who can be."""
        names = list(self.people)
        if size is None:
            held_out = [None] if self._outsiders else names
            return [self.trial([name for name in names if name != out]) for out in held_out]
        random = np.random.default_rng(0)
        orders = [random.permutation(names).tolist() for _ in range(rounds)]
        return [
            self.trial(order[at : at + size])
            for order in orders
            for at in range(0, len(names) - size + 1, size)
        ]

    def matcher(self, trial):
        people = ((person, self.samples(person)) for person in trial.enrolled)
        return Matcher.fit(
            self.engine.rule, ((person, samples) for person, samples in people if len(samples))
        )

    def count(self, trials):
        """As ``rollbook identify`` answers. A photo with no face found counts as a miss."""
        counts = Counter()
        for trial in trials:
            matcher = self.matcher(trial)
            for path, person in trial.probes:
                counts["own" if person else "strangers"] += 1
                if seen := self.seen(path):
                    verdict = matcher.match(seen[1])
                    match = verdict.result == "match" and not seen[2]
                    right = person is not None and verdict.label == person
                    counts["right"] += match and right
                    counts["candidate"] += right
                    counts["wrong" if person else "named"] += match and not right
                    if match and not right:
                        print(f"{path.parent.name}/{path.name} matched {verdict.label}", file=sys.stderr)
        return counts


def report(faces, label, counts):
    own = counts["own"]
    cells = (share(counts[key], own) for key in ("right", "candidate", "wrong"))
    row(faces.name, label, *cells, share(counts["named"], counts["strangers"]))


COLUMNS = "Set", "People", "Right match", "Right match or candidate", "Wrong person", "Strangers matched"


def neural(root, gallery):
    sets = [Faces(root, name, gallery) for name in ("lfw", "gt")]
    header(*COLUMNS)
    for faces in sets:
        for size in (1, 10, None):
            report(faces, size or "all", faces.count(faces.trials(size)))
    header("Set", "People", "OpenCV: right match", "Wrong person", "Strangers matched")
    curves = {"Rollbook": scored(sets[0], sets[0].trials(None), ours(sets[0]))}
    for faces in sets:
        scorer = opencv(faces)
        for size in (1, 10, None):
            right, wrong, strangers = result = scored(faces, faces.trials(size), scorer)
            cells = (share(int((scores >= peers.SFACE_THRESHOLD).sum()), len(scores)) for scores in result)
            row(faces.name, size or "all", *cells)
            if faces is sets[0]:
                curves["OpenCV"] = right, wrong, strangers
    degraded(sets)
    plot(curves, sets[0].matcher(sets[0].trials(None)[0]).thresholds.match)


def scored(faces, trials, scorer):
    """Best scores: of own photos where the candidate is right (else 0), where it is wrong, and of strangers."""
    right, wrong, strangers = [], [], []
    for trial in trials:
        labels, score = scorer(trial)
        for path, person in trial.probes:
            scores = score(path)
            best, label = (0, None) if scores is None else (scores.max(), labels[scores.argmax()])
            if person:
                right.append(best * (label == person))
                wrong.append(best * (label != person))
            else:
                strangers.append(best)
    return np.array(right), np.array(wrong), np.array(strangers)


def ours(faces, features=None):
    features = features or (lambda path: (seen := faces.seen(path)) and seen[1])

    def scorer(trial):
        matcher = faces.matcher(trial)
        return matcher.labels, lambda path: None if (row := features(path)) is None else matcher.scores(row)

    return scorer


def cosine(template, features):
    def scorer(trial):
        templates = unit(np.array([template(person) for person in trial.enrolled]))
        return trial.enrolled, lambda path: None if (row := features(path)) is None else templates @ row

    return scorer


def opencv(faces):
    peer = peers.YuNetSFace()

    @functools.cache
    def features(path):
        image = read(path)
        face = central(image, peer.detect(image), lambda face: Box(*face[:4]))
        return None if face is None else peer.describe(image, face)

    def template(person):
        return sum(row for row in map(features, faces.people[person][:ENROLLED_PHOTOS]) if row is not None)

    return cosine(template, features)


def degraded(sets):
    header("Set", "Faces", "Strangers matched", "Misses: plain cosine", "SODSP", "Fewer by")
    for faces in sets:
        random, engine = np.random.default_rng(0), faces.engine

        @functools.cache
        def poor(draw, faces=faces, random=random, engine=engine):
            path = draw[0]
            if not (seen := faces.seen(path)):
                return None
            scale = 24 / seen[0].box.width
            image, rough = props.dim_and_small(read(path), scale, random), seen[0].scaled(scale)
            return engine.describe(image, engine.detector.refine(image, rough) or rough)

        def clean(path, faces=faces):
            return (seen := faces.seen(path)) and seen[1]

        def template(person, faces=faces):
            return faces.samples(person)[:, 0].sum(axis=0, dtype=np.float32)

        trials = faces.trials(None)
        # Two or three strangers set a threshold of 0.1%, so each photo is degraded several times over.
        redrawn = [
            Trial(
                trial.enrolled, [((path, draw), person) for path, person in trial.probes for draw in range(4)]
            )
            for trial in trials
        ]
        for kind, features, some in (("dim, 24 pixels", poor, redrawn), ("clean", clean, trials)):
            results = [
                scored(faces, some, scorer) for scorer in (cosine(template, features), ours(faces, features))
            ]
            for rate in (0.001, 0.01) if features is poor else (0.001,):
                plain, sodsp = (
                    int((right <= np.quantile(others, 1 - rate)).sum()) for right, _, others in results
                )
                total = len(results[0][0])
                fewer = f"{1 - sodsp / plain:.0%}" if plain else ""
                row(faces.name, kind, f"{rate:.1%}", share(plain, total), share(sodsp, total), fewer)


def plot(curves, our_bar):
    import matplotlib.figure

    figure = matplotlib.figure.Figure((6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for (name, (right, _, strangers)), bar in zip(
        curves.items(), (our_bar, peers.SFACE_THRESHOLD), strict=True
    ):
        bars = np.append(np.linspace(0.25, 0.62, 200), bar)
        named, missed = (100 * (strangers >= bars[:, None]).mean(1), 100 * (right < bars[:, None]).mean(1))
        (line,) = axes.plot(
            named[:-1], missed[:-1], label=name, linestyle="-" if name == "Rollbook" else "--"
        )
        axes.plot(named[-1], missed[-1], "o", color=line.get_color(), label=f"{name} at its own threshold")
    axes.set_xscale("symlog", linthresh=0.05)
    axes.set_xticks([0, 0.1, 1, 10, 100], ["0", "0.1", "1", "10", "100"])
    axes.set(
        xlim=(-0.01, 100),
        ylim=(0, 5),
        xlabel="Strangers given a name (%)",
        ylabel="Enrolled people missed (%)",
    )
    axes.set_title("LFW, everyone enrolled")
    axes.legend()
    figure.savefig(Path(__file__).parents[1] / "docs/images/strangers.png", dpi=110)


def basic(root, gallery):
    sets = [Faces(root, name, gallery) for name in ("gt", "orl")]
    header(*COLUMNS)
    for faces in sets:
        for size, rounds in ((2, 2), (5, 3), (20, 8)):
            report(faces, size, faces.count(faces.trials(size, rounds)))
    header("Set", "Best candidate wrong: Rollbook", "LBPH", "Fisherfaces")
    for faces in sets:
        trial = faces.trial(faces.people)
        right = scored(faces, [trial], ours(faces))[0]
        errors = [int((right == 0).sum()), *(peer_errors(faces, trial, kind) for kind in ("LBPH", "Fisher"))]
        row(faces.name, *(share(count, len(right)) for count in errors))


def peer_errors(faces, trial, kind):
    peer = peers.HaarFaces(kind)
    known = [
        (crop, label)
        for label, person in enumerate(trial.enrolled)
        for path in faces.people[person][:ENROLLED_PHOTOS]
        for crop in peer.crops(read(path))[:1]
    ]
    peer.train(*zip(*known, strict=True))
    return sum(
        [trial.enrolled[peer.name(crop)] for crop in peer.crops(read(path))[:1]] != [person]
        for path, person in trial.probes
    )


def basic_at_its_limit(root, gallery):
    faces, filler = (Faces(root, name, gallery) for name in ("lfw", "orl"))
    for name, paths in [*filler.people.items(), *common.photos_by_person(root / "gt").items()]:
        if len(faces.people) < faces.engine.most_people:
            faces.people[f"{paths[0].parts[-3]} {name}"] = paths
    header(*COLUMNS)
    faces.name = "lfw, orl and gt"
    report(faces, len(faces.people), faces.count(faces.trials(None)))


if __name__ == "__main__":
    options = common.arguments(__doc__)
    for engine in options.engines:
        with common.throwaway_site(engine) as (_, gallery):
            for part in [neural] if engine == "neural" else [basic, basic_at_its_limit]:
                part(options.faces, gallery)
