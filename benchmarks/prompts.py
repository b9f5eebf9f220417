"""The prompted head turn at a live camera, answered by people and by recordings."""

import itertools
import random
import time
from datetime import timedelta
from functools import cache, partial
from unittest.mock import patch

import numpy as np

from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from benchmarks.support import common
from benchmarks.support.common import header, row, share
from recognition.engines.engine import find_faces
from recognition.liveness import prompts
from recognition.liveness.head_turn import SIDES
from recognition.sources.photos import read_photo
from tests.support import props, turning
from tests.support.turning import FPS

ATTEMPT_SECONDS = 30
GOAL = {"left": -45, "right": 45, None: 0}
ONE_TURN_EACH_WAY = (0, 0, 15, 30, 45, 45, 30, 15, 0, 0, -15, -30, -45, -45, -30, -15)
SPEEDS = (0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3)


class Door:
    """A kiosk at which the people of pointing04 are enrolled from one of their two series."""

    def __init__(self, folder, series, site, gallery):
        self._folder, self._site, self._gallery = folder, site, gallery
        self._hours, self.detector = itertools.count(), gallery.serving.engine.detector
        self.random = np.random.default_rng(series)
        self.people = list(common.photos_by_person(folder))
        poses = ((0, 0), (15, 0), (-15, 0), (0, 15), (0, -15))
        common.enrol(
            site, gallery, {name: [self.pose(name, series, *pose) for pose in poses] for name in self.people}
        )

    def pose(self, name, series, pan=0, tilt=0):
        return _photo(self._folder / name / f"s{series}_tilt{tilt:+}_pan{pan:+}.jpg")

    def attempt(self, name, picture, *, patient):
        """Shows ``picture(frame number, prompt)`` until a punch. Returns its seconds from the start and first prompt.

        Someone who is not ``patient`` stops when asked for their PIN, and then the first of these is None.
        """
        now, began = common.START + timedelta(hours=next(self._hours)), time.monotonic()
        with patch.object(self._site, "now", lambda: now + timedelta(seconds=time.monotonic() - began)):
            watcher, side, asked = Watcher(self._site, self._gallery, Post("Kiosk")), None, None
            for number in range(ATTEMPT_SECONDS * FPS):
                image = props.noisy(picture(number, side), self.random)
                step = watcher.step(Frame(image, number, began + number / FPS))
                side = next((view.side for view in step.views if view.side), None)
                asked = number if side and asked is None else asked
                if any(receipt.person.person_id == name for receipt in step.receipts):
                    return (number + 1) / FPS, (number - asked) / FPS
                if not patient and any(view.state in ("no turn", "not live") for view in step.views):
                    return None, (number + 1) / FPS
        return None, None


_photo = cache(read_photo)


class Person:
    """Follows the prompts after a human delay, at their own speed, and turns the wrong way 2 times in 100."""

    def __init__(self, random, pose):
        self._pose = pose
        self._random, self._usual = random, random.lognormal(np.log(0.5), 0.25)
        self._degrees_a_second = random.uniform(80, 160)
        self._prompt, self._plans, self._goal, self._pan = None, [], 0, 0.0

    def picture(self, number, prompt):
        if prompt != self._prompt:
            self._prompt, delay = prompt, self._usual * self._random.lognormal(0, 0.2)
            self._plans.append(
                (number + delay * FPS, GOAL[prompt] * (-1 if self._random.random() < 0.02 else 1))
            )
        while self._plans and self._plans[0][0] <= number:
            self._goal = self._plans.pop(0)[1]
        most = self._degrees_a_second / FPS
        self._pan += np.clip(self._goal - self._pan, -most, most)
        return self._pose(15 * round(self._pan / 15))


def doors(folder, engine, passive=None):
    for series in (1, 2):
        with common.throwaway_site(engine, passive) as (site, gallery):
            yield series, Door(folder, series, site, gallery)


def people(folder, engine, passive):
    """Each answers with the poses of their other series, a third of the time each looking level, up and down."""
    results = []
    for series, door in doors(folder, engine, passive):
        for name, tilt, _ in itertools.product(door.people, (0, 15, -15), range(4)):
            pose = partial(door.pose, name, 3 - series, tilt=tilt)
            results.append(door.attempt(name, Person(door.random, pose).picture, patient=False))
    whole, prompted = np.array([result for result in results if result[0]]).T
    times = np.median(prompted), np.median(whole), np.quantile(whole, 0.9)
    row(engine, share(len(whole), len(results)), *(f"{seconds:.1f} s" for seconds in times))


def plays(door, name, series, pans):
    """Whether a recording of these pans passes. None among them is a frame with no one in it."""
    empty = np.full_like(door.pose(name, series), 128)

    def picture(number, _):
        pan = pans[number % len(pans)]
        return empty if pan is None else door.pose(name, series, pan)

    return door.attempt(name, picture, patient=True)[0] is not None


def loops(folder, engine, _):
    """A turn each way, with or without 2 seconds at the front, from a random point of the loop."""
    results = {speed: [] for speed in SPEEDS}
    for series, door in doors(folder, engine):
        for (number, name), speed in itertools.product(enumerate(door.people), SPEEDS):
            rest = 15 * ((number + series) % 2)
            poses = np.array([*ONE_TURN_EACH_WAY, *[0] * rest]) * door.random.choice([-1, 1])
            pans = poses[(np.arange(2 * len(poses) / speed) * speed / 2).astype(int)]
            results[speed].append(plays(door, name, series, np.roll(pans, door.random.integers(len(pans)))))
    every = [passed for found in results.values() for passed in found]
    row(
        engine,
        *(f"{sum(found)} of {len(found)}" for found in results.values()),
        share(sum(every), len(every)),
    )


def fixed(folder, engine, _):
    """The best recording, against each of the 32 equal ways in which the quick round is drawn. The rest is chance."""
    results = []
    for series, door in doors(folder, engine):
        ways = [*itertools.product(SIDES, prompts.QUICK.waits, SIDES)] * 2
        for name, draws in zip(door.random.choice(door.people, len(ways)), ways, strict=True):
            first, later = list(draws), prompts.choose
            with patch.object(prompts, "choose", lambda among, a=first, b=later: a.pop(0) if a else b(among)):
                results.append(plays(door, name, series, turning.best_recording(lead=3)))
    row(engine, share(sum(results), len(results)))


def photos(folder, engine, _):
    """Someone turns a photo as the prompts say. It also times how soon such a face is asked for the PIN."""
    results = {}
    for series, door in doors(folder, engine):
        for name, bend in itertools.product(door.people, (0, 0, 0, 20, 30, 40)):
            photo = door.pose(name, series)
            nose = float(find_faces(door.detector, photo)[0].landmarks[:2, 0].mean())
            held = partial(props.held_up, photo, bend=bend, crease=nose, roll=door.random.normal(0, 3))
            person = Person(door.random, lambda pan, held=held: held(pan * 60 / 45))
            results.setdefault(bend > 0, []).append(door.attempt(name, person.picture, patient=False))
    cells = [share(sum(bool(passed) for passed, _ in found), len(found)) for found in results.values()]
    waits = [
        seconds or ATTEMPT_SECONDS for found in results.values() for passed, seconds in found if not passed
    ]
    row(engine, *cells, f"{np.median(waits):.1f} s", f"{max(waits):.1f} s")


if __name__ == "__main__":
    tables = {
        people: ("Passed", "Median from the prompt", "From coming into view", "Nine in ten within"),
        loops: (*(f"×{speed}" for speed in SPEEDS), "All"),
        fixed: ("The best fixed recording passed",),
        photos: ("Flat photos passed", "Bent photos passed", "Median time to the PIN", "Longest"),
    }
    options = common.arguments(__doc__, *(part.__name__ for part in tables))
    prompts.choose = random.Random(0).choice
    for part, columns in tables.items():
        if part.__name__ in options.parts:
            header("Engine", *columns)
            for engine in options.engines:
                part(options.faces / "pointing04", engine, options.passive)
