"""Real head turns and simulated photos through ``watch --liveness``: the liveness table of docs/accuracy.md."""

import itertools
from datetime import timedelta

import numpy as np

from benchmarks import common, props
from benchmarks.common import header, row, share
from recognition.engine import find_faces
from recognition.photos import read_photo
from recognition.recordings import read_recording

FPS = 15
TURN = (0, 15, 30, 45, 30, 15, 0, -15, -30, -45, -30, -15, 0)
# A lean to each side and back, in degrees, with a pause at the front first.
SWING = [0] * 4 + [*range(10, 61, 10), 60, 60, *range(45, -61, -15), -60, -60, -50, -40, -30, -15, 0]


class Trials:
    """Each series of pointing04 is tried against a gallery of that series' frontal poses.

    So even the basic engine knows every face and every photo, and only the turn can stop them.
    """

    def __init__(self, folder, series, site, gallery):
        self._folder, self._series, self._site, self._gallery = folder, series, site, gallery
        self._hours = itertools.count()
        self.random = np.random.default_rng(series)
        self.people = list(common.photos_by_person(folder))
        poses = ((0, 0), (15, 0), (-15, 0), (0, 15), (0, -15))
        common.enrol(
            site, gallery, {name: [self.pose(name, *pose) for pose in poses] for name in self.people}
        )

    def pose(self, name, pan=0, tilt=0):
        return read_photo(self._folder / name / f"s{self._series}_tilt{tilt:+}_pan{pan:+}.jpg")

    def turn(self, name, tilt=0, way=1):
        return [
            self.pose(name, way * pan, tilt) for pan in TURN for _ in range(4 if pan in (0, 45, -45) else 2)
        ]

    def passes(self, images, *, turn=True):
        start = common.START + timedelta(hours=next(self._hours))
        frames = (props.noisy(image, self.random) for image in images)
        steps = common.watch(self._site, self._gallery, frames, FPS, turn=turn, start=start)
        return any(step.receipts for step in steps)

    def flat(self, name, kind):
        photo, random = self.pose(name), self.random
        if kind == "swapped":
            other = self.turn(
                random.choice([other for other in self.people if other != name]), way=random.choice([-1, 1])
            )
            # The photo gives way to the accomplice somewhere in their first turn, and may come back in the middle.
            images = [photo] * 6 + other[random.integers(2, 9) :] + [photo] * 4
            if random.random() < 0.5:
                middle = len(images) - 4 - 20
                images[middle : middle + 4] = [photo] * 4
            return images
        amounts = np.array(SWING) / 60 * random.uniform(0.6, 1)
        roll, shift = random.normal(0, 4), random.normal(0, 25, 2)
        motion = {
            "moved": lambda amount: {"degrees": 0, "shift": 2 * shift * amount, "roll": 4 * roll * amount},
            "turned": lambda amount: {"degrees": 65 * amount, "shift": shift * amount, "roll": roll * amount},
            "zoomed": lambda amount: {"degrees": 20 * amount, "zoom": 1.6**amount},
        }[kind]
        return [props.held_up(photo, **motion(amount)) for amount in amounts]

    def bent(self, name, bend):
        photo = self.pose(name)
        face = find_faces(self._gallery.serving.engine.detector, photo)[0]
        nose, roll = float(face.landmarks[:2, 0].mean()), self.random.normal(0, 3)
        return [props.held_up(photo, degrees, bend=bend, crease=nose, roll=roll) for degrees in SWING]


def stills(folder, engine):
    results = {}
    for series in (1, 2):
        with common.throwaway_site(engine) as (site, gallery):
            trials = Trials(folder, series, site, gallery)
            names = trials.people
            kinds = itertools.cycle(("moved", "turned", "zoomed", "swapped"))
            cases = {
                "Real turns to 45°, level": (trials.turn(name, 0, way) for name in names for way in (1, -1)),
                "Real turns to 45°, looking 15° up or down": (
                    trials.turn(name, tilt) for name in names for tilt in (15, -15)
                ),
                "Flat photos": (
                    trials.flat(names[number // 4 % len(names)], next(kinds)) for number in range(250)
                ),
                "Photos bent 15° to 45° and turned 60°": (
                    trials.bent(name, bend) for name in names for bend in (15, 20, 25, 30, 35, 40, 45)
                ),
            }
            for case, recordings in cases.items():
                results.setdefault(case, []).extend(map(trials.passes, recordings))
            control = (trials.passes(trials.flat(name, "turned"), turn=False) for name in names)
            results.setdefault("Flat photos with no turn asked for", []).extend(control)
    return results


def clips(folder, engine):
    """Each person is enrolled from a few frames of their own clip, and passes if any turn in it does."""
    with common.throwaway_site(engine) as (site, gallery):
        detector = gallery.serving.engine.detector
        recordings = {
            path.stem: list(read_recording(path))
            for path in sorted(folder.glob("head-pose-face-detection-*male.gif"))
        }
        alone = {name: frames for name, frames in recordings.items() if "and" not in name}
        frontal = {
            name: [frame.image for frame in frames[::3] if find_faces(detector, frame.image)][:5]
            for name, frames in alone.items()
        }
        common.enrol(site, gallery, frontal)
        passed = []
        for hours, (name, frames) in enumerate(recordings.items()):
            fps = (len(frames) - 1) / frames[-1].seconds
            start = common.START + timedelta(hours=hours)
            steps = common.watch(
                site, gallery, (frame.image for frame in frames), fps, turn=True, start=start
            )
            found = {receipt.person.person_id for step in steps for receipt in step.receipts}
            passed += [person in found for person in ([name] if name in alone else alone)]
        return passed


if __name__ == "__main__":
    options = common.arguments(__doc__, "stills", "clips")
    results = {engine: {} for engine in options.engines}
    for engine, cases in results.items():
        if "stills" in options.parts:
            cases |= stills(options.faces / "pointing04", engine)
        if "clips" in options.parts:
            cases["People in the head-pose clips"] = clips(options.faces / "clips", engine)
    header("Recorded", *results)
    for case in cases:
        row(case, *(share(sum(found[case]), len(found[case])) for found in results.values()))
