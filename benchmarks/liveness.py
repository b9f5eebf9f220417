"""Real head turns and simulated photos through ``watch --liveness``."""

import itertools
from collections import defaultdict
from datetime import timedelta

import numpy as np

from benchmarks.support import common
from benchmarks.support.common import header, row, share
from recognition.engines.engine import find_faces
from recognition.sources.photos import read_photo
from recognition.sources.recordings import read_recording
from tests.support import props

FPS = 15
TURN = (0, 15, 30, 45, 30, 15, 0, -15, -30, -45, -30, -15, 0)
# To each side and back, in degrees, with a pause at the front first.
SWING = [0, 0, 0, 15, 30, 40, 50, 60, 60, 60, 40, 20, 0, -20, -30, -40, -50, -60, -60, -60, -30, 0]
MOTIONS = ("moved", "turned", "rolled", "zoomed")


class Trials:
    """One series of pointing04, against a gallery of that series' frontal poses.

    So even the basic engine knows every face and every photo, and only the turn can stop them.
    """

    def __init__(self, folder, series, site, gallery, enrolled=None):
        self._folder, self._series, self._site, self._gallery = folder, series, site, gallery
        self._hours = itertools.count()
        self.random = np.random.default_rng(20 + series)
        self.people = list(common.photos_by_person(folder))
        self.enrolled = self.people[:enrolled]
        poses = ((0, 0), (15, 0), (-15, 0), (0, 15), (0, -15))
        common.enrol(
            site, gallery, {name: [self.pose(name, *pose) for pose in poses] for name in self.enrolled}
        )

    def pose(self, name, pan=0, tilt=0):
        return read_photo(self._folder / name / f"s{self._series}_tilt{tilt:+}_pan{pan:+}.jpg")

    def turn(self, name, tilt=0, way=1):
        return [
            self.pose(name, way * pan, tilt) for pan in TURN for _ in range(4 if pan in (0, 45, -45) else 2)
        ]

    def records(self, name, images, *, turn=True):
        start = common.START + timedelta(hours=next(self._hours))
        frames = (props.noisy(image, self.random) for image in images)
        steps = common.watch(self._site, self._gallery, frames, FPS, turn=turn, start=start)
        return any(receipt.person.person_id == name for step in steps for receipt in step.receipts)

    def swapped(self, name):
        """The photo gives way to an accomplice in their first turn, and may come back between the sides."""
        photo, random = self.pose(name), self.random
        accomplice = random.choice([other for other in self.people if other != name])
        images = [photo] * 4 + self.turn(accomplice, way=random.choice([-1, 1]))[random.integers(2, 9) : -4]
        if random.random() < 0.5:
            images[-16:-12] = [photo] * 4
        return images + [photo] * 4

    def flat(self, name, kind):
        random = self.random
        roll, shift = random.normal(0, 4), random.normal(0, 25, 2)
        motion = {
            "moved": lambda amount: {"degrees": 0, "shift": 2 * shift * amount, "roll": 2 * roll * amount},
            "turned": lambda amount: {"degrees": 65 * amount, "shift": shift * amount, "roll": roll * amount},
            "rolled": lambda amount: {"degrees": 8 * roll * amount, "roll": 50 * amount},
            "zoomed": lambda amount: {"degrees": 20 * amount, "zoom": 1.6**amount},
        }[kind]
        photo, reach = self.pose(name), random.uniform(0.6, 1)
        return [props.held_up(photo, **motion(reach * degrees / 60)) for degrees in SWING]

    def bent(self, name, bend):
        photo = self.pose(name)
        face = find_faces(self._gallery.serving.engine.detector, photo)[0]
        nose, roll = float(face.landmarks[:2, 0].mean()), self.random.normal(0, 3)
        return [props.held_up(photo, degrees, bend=bend, crease=nose, roll=roll) for degrees in SWING]


def stills(folder, engine):
    results = defaultdict(list)
    for series in (1, 2):
        with common.throwaway_site(engine) as (site, gallery):
            trials = Trials(folder, series, site, gallery)
            for name in trials.people:
                cases = {
                    "Real turns to 45°": (trials.turn(name, 0, way) for way in (1, -1)),
                    "The same, looking 15° up or down": (trials.turn(name, tilt) for tilt in (15, -15)),
                    "Flat photos: moved, turned, rolled or zoomed": (
                        trials.flat(name, kind) for kind in MOTIONS * 5
                    ),
                    "Photos bent 15° to 45° and turned 60°": (
                        trials.bent(name, bend) for bend in range(15, 46, 5)
                    ),
                }
                for case, recordings in cases.items():
                    results[case] += [trials.records(name, images) for images in recordings]
                control = trials.records(name, trials.flat(name, "turned"), turn=False)
                results["Flat photos when no turn is asked for"].append(control)
        # Three of the seven accomplices are strangers, whom the basic engine may take for the photo's owner.
        with common.throwaway_site(engine) as (site, gallery):
            trials = Trials(folder, series, site, gallery, enrolled=5)
            swaps = [trials.records(name, trials.swapped(name)) for name in trials.enrolled * 18]
            results["Flat photos swapped for someone else's turning head"] += swaps
    return {case: share(sum(found), len(found)) for case, found in results.items()}


def clips(folder, engine):
    """Each person is enrolled from a few frames of their own clip."""
    shown = {"female": "one turn far and one slight", "male": "no turn", "female-and-male": "tilts only"}
    recordings = {
        name: list(read_recording(folder / f"head-pose-face-detection-{name}.gif")) for name in shown
    }
    with common.throwaway_site(engine) as (site, gallery):
        own = {name: [frame.image for frame in recordings[name][-10::2]] for name in ("female", "male")}
        common.enrol(site, gallery, own)
        results = {}
        for hours, (name, frames) in enumerate(recordings.items()):
            fps, start = (len(frames) - 1) / frames[-1].seconds, common.START + timedelta(hours=hours)
            steps = common.watch(
                site, gallery, (frame.image for frame in frames), fps, turn=True, start=start
            )
            results[f"Video clip with {shown[name]}"] = (
                "yes" if any(step.receipts for step in steps) else "no"
            )
        return results


if __name__ == "__main__":
    options = common.arguments(__doc__)
    results = {
        engine: stills(options.faces / "pointing04", engine) | clips(options.faces / "clips", engine)
        for engine in options.engines
    }
    header("Recorded", *results)
    for case in results[options.engines[0]]:
        row(case, *(cases[case] for cases in results.values()))
