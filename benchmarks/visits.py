"""Whole visits through ``watch``: strangers, a recording of an office, and a queue at a kiosk."""

import itertools
import sys
import time
from collections import defaultdict
from datetime import timedelta
from random import Random

import cv2
import numpy as np

from attendance.checkin import review
from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from benchmarks.support import common
from benchmarks.support.common import ENROLLED_PHOTOS, header, row, share
from recognition.engines.engine import find_faces
from recognition.faces import Box, square
from recognition.liveness import prompts
from recognition.sources.photos import photos_in, read_photo
from tests.support import props

FPS = 10
SIZE = (320, 240)


def view(path):
    """At about the size at which a webcam shows someone at a door."""
    photo = read_photo(path)
    scale = {"gt": 0.5, "orl": 1.2}.get(path.parts[-3], 0.9)
    return cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def visit(paths, random):
    """15 frames: three of the person's photos if there are that many, each filmed for half a second."""
    chosen = random.choice(len(paths), 3, replace=len(paths) < 3)
    return [frame for row in chosen for frame in props.filmed(view(paths[row]), random, 5, SIZE)]


def sites(root):
    """The enrolled people's photos, the strangers' photos, and how many visits they make."""
    for name, galleries in (("gt", 3), ("orl", 2)):
        people = common.photos_by_person(root / name)
        for number in range(galleries):
            strangers = list(people)[number::galleries]
            enrolled = {person: paths for person, paths in people.items() if person not in strangers}
            yield name, enrolled, [people[person] for person in strangers], 250
    yield (
        "lfw",
        common.photos_by_person(root / "lfw"),
        [[path] for path in photos_in(root / "lfw-strangers")],
        750,
    )


def recorded(site, gallery, frames, hour):
    """Who the visitor was recorded as, and whether a bystander was. LFW labels only the central face."""
    names, bystander = set(), False
    for step in common.watch(site, gallery, frames, FPS, start=common.START + timedelta(hours=hour)):
        for receipt in step.receipts:
            box = next(view.box for view in step.views if view.label == receipt.person.uuid)
            if abs(box.centre[0] - SIZE[0] / 2) > 60 and len(step.views) > 1:
                bystander = True
            else:
                names.add(receipt.person.person_id)
    return names, bystander


def strangers(root, engine):
    random, hours, results = np.random.default_rng(0), itertools.count(), defaultdict(list)
    for name, enrolled, others, visits in sites(root):
        with common.throwaway_site(engine) as (site, gallery):
            common.enrol(
                site, gallery, {person: paths[:ENROLLED_PHOTOS] for person, paths in enrolled.items()}
            )
            visitors = [(None, paths) for paths in itertools.islice(itertools.cycle(others), visits)]
            visitors += [(person, paths[ENROLLED_PHOTOS:]) for person, paths in enrolled.items()]
            for person, paths in visitors:
                names, bystander = recorded(site, gallery, visit(paths, random), next(hours))
                results[name].append((person, names, bystander))
                if names - {person}:
                    print(f"{paths[0]} was recorded as {names}", file=sys.stderr)
    for name, found in results.items():
        punched = [bool(names) for person, names, _ in found if person is None]
        right = [person in names for person, names, _ in found if person]
        wrong = [bool(names - {person}) for person, names, _ in found if person]
        cells = (share(sum(some), len(some)) for some in (punched, right, wrong))
        row(engine, name, *cells, sum(bystander for *_, bystander in found))


def office(root, engine):
    """Twenty people's unseen photos and ten strangers', cut together with no gaps."""
    people = common.photos_by_person(root / "gt")
    enrolled = list(people)[:20]
    for frames in (1, 5):
        shots = [
            (person, path)
            for person in np.random.default_rng(0).permutation(list(people))
            for path in people[person][ENROLLED_PHOTOS * (person in enrolled) :]
            for _ in range(frames)
        ]
        with common.throwaway_site(engine) as (site, gallery):
            common.enrol(site, gallery, {person: people[person][:ENROLLED_PHOTOS] for person in enrolled})
            steps = common.watch(site, gallery, (read_photo(path) for _, path in shots), FPS)
            named = [
                (receipt.person.person_id, shown)
                for (shown, _), step in zip([*shots, shots[-1]], steps, strict=True)
                for receipt in step.receipts
            ]
            recorded = {name for name, shown in named if name == shown}
            candidates = recorded | {person.person_id for _, person in review.waiting(site)}
            row(engine, frames, len(recorded), len(candidates), sum(name != shown for name, shown in named))


class Queue:
    """People walk up, do as the kiosk asks after half a second, and leave when greeted. Three wait behind."""

    FPS = 15
    PLACES = ((640, 380, 430), (250, 250, 200), (1020, 220, 150), (420, 110, 110))

    def __init__(self, folder, detector):
        self._folder, self._detector, self._heads = folder, detector, {}
        self._random = np.random.default_rng(0)

    def head(self, name, pan):
        if (name, pan) not in self._heads:
            photo = read_photo(self._folder / name / f"s2_tilt+0_pan{pan:+}.jpg")
            box = find_faces(self._detector, read_photo(self._folder / name / "s2_tilt+0_pan+0.jpg"))[0].box
            self._heads[name, pan] = square(photo, Box.around(*box.centre, box.size * 1.8), 430)
        return self._heads[name, pan]

    def frame(self, line, pan, walked):
        """``walked`` goes from 0 to 1 as the front person leaves and the others move up."""
        image = np.full((720, 1280, 3), 150, np.uint8)
        ahead = [(1500, 380, 430), *self.PLACES]
        for place, name in reversed(list(enumerate(line[: len(self.PLACES)]))):
            x, y, side = np.add(
                np.multiply(self.PLACES[place], 1 - walked), np.multiply(ahead[place], walked)
            )
            props.paste(image, self.head(name, pan * (place == 0)), x, y, side)
        return props.noisy(image, self._random)


def queue(root, engine):
    """pointing04 has the only real turns, and 8 people, so each joins the queue five times, an hour apart."""
    folder = root / "pointing04"
    names = list(common.photos_by_person(folder))
    with common.throwaway_site(engine) as (site, gallery):
        poses = ((0, 0), (0, 15), (0, -15), (15, 0), (-15, 0))
        own = {
            name: [folder / name / f"s1_tilt{tilt:+}_pan{pan:+}.jpg" for tilt, pan in poses] for name in names
        }
        others = {
            name: paths[:ENROLLED_PHOTOS] for name, paths in common.photos_by_person(root / "gt").items()
        }
        common.enrol(
            site,
            gallery,
            own | others | {"s31": photos_in(root / "orl/s1"), "s32": photos_in(root / "orl/s2")},
        )
        scene, frames, right, wrong, asked = Queue(folder, gallery.serving.engine.detector), 0, 0, 0, 0
        turns = []
        for hour in range(5):
            site.now = lambda hour=hour: common.START + timedelta(hours=hour)
            watcher, line, began = (
                Watcher(site, gallery, Post("Kiosk")),
                list(np.roll(names, hour)),
                time.monotonic(),
            )
            began -= frames / scene.FPS
            while line:
                pan, sides, left, prompted = 0, [None] * (scene.FPS // 2), None, 0
                for tick in itertools.count():
                    # Half a second to read the greeting, and one to walk away.
                    walked = 0 if left is None else max((tick - left) / scene.FPS - 0.5, 0)
                    if walked > 1:
                        break
                    goal = {"left": -45, "right": 45, None: 0}[sides.pop(0)]
                    pan += 15 * int(np.sign(goal - pan)) * (tick % 2)
                    step = watcher.step(
                        Frame(scene.frame(line, pan, walked), frames, began + frames / scene.FPS)
                    )
                    frames += 1
                    sides.append(next((view.side for view in step.views if view.side), None))
                    prompted += left is None and sides[-1] is not None
                    new = [receipt.person.person_id for receipt in step.receipts if receipt.new]
                    right, wrong = right + new.count(line[0]), wrong + len(new) - new.count(line[0])
                    stuck = tick > 15 * scene.FPS or (step.views[:1] and step.views[0].state == "no turn")
                    if left is None and (new or stuck):
                        left, asked = tick, asked + (not new)
                        turns += [prompted / scene.FPS] * bool(new)
                line.pop(0)
        row(engine, right, wrong, asked, f"{np.median(turns):.1f} s", f"{frames / scene.FPS:.0f} s")


if __name__ == "__main__":
    options = common.arguments(__doc__, "strangers", "office", "queue")
    prompts.choose = Random(0).choice
    tables = {
        strangers: (
            "Set",
            "Stranger visits that punch",
            "Own visits recorded",
            "As someone else",
            "Bystanders recorded",
        ),
        office: ("Frames a photo", "Recorded, of 20", "Recorded or candidate", "Wrong names"),
        queue: ("Right punches, of 40", "Wrong", "Left to give a PIN", "Median turn", "Video time"),
    }
    for part, columns in tables.items():
        if part.__name__ in options.parts:
            header("Engine", *columns)
            for engine in options.engines:
                part(options.faces, engine)
