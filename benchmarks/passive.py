"""Prints and real people at a live camera that asks for no turn, which only the photo check tells apart."""

import itertools
import shutil
import time
from collections import Counter, defaultdict
from datetime import timedelta

import cv2
import numpy as np

from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from attendance.faces import models
from attendance.people import roster
from benchmarks.support import common
from benchmarks.support.common import header, row, share
from recognition.engines.engine import find_faces
from recognition.engines.loading import load_engine
from recognition.faces import Box, square
from recognition.sources.photos import read_photo
from recognition.sources.recordings import read_recording

FPS = 15
VISIT_FRAMES = 15
# Too far off and too close for the check to judge: in pixels, and as a share of the frame's height.
FAR, CLOSE = 48, 0.7


class Door:
    """A gallery at a live camera, first without the photo check and then with it."""

    def __init__(self, site, gallery, check_folder):
        self._site, self._gallery, self._check_folder = site, gallery, check_folder
        self._hours = itertools.count()
        models.folder(site).mkdir(exist_ok=True)

    def count(self, visits):
        """``visits`` are pairs of the people in them and their pictures."""
        for path in models.folder(self._site).glob("*.pth"):
            path.unlink()
        counts = Counter(visits=sum(len(names) for names, _ in visits))
        counts["without"] = sum(len({*names} & self._watch(names, images)[0]) for names, images in visits)
        for path in self._check_folder.glob("*.pth"):
            shutil.copyfile(path, models.folder(self._site) / path.name)
        assert self._gallery.serving.passive, (
            "The photo check's two files must be in anti-spoof/, beside FACES."
        )
        for names, images in visits:
            recorded, refused = self._watch(names, images)
            counts["with"] += len(recorded & {*names})
            counts["refused"] += len(refused & {*names} - recorded)
            counts["wrong"] += len(recorded - {*names})
        return counts

    def _watch(self, names, images):
        """Returns the IDs of those who were recorded, and of those whom the check refused."""
        now = common.START + timedelta(hours=next(self._hours))
        self._site.now = lambda: now
        watcher, began = Watcher(self._site, self._gallery, Post("Benchmark"), turn=False), time.monotonic()
        ids = {person.uuid: person.person_id for person in roster.everyone(self._site)}
        recorded, refused = set(), set()
        for _, step in watcher.run(Frame(image, n, began + n / FPS) for n, image in enumerate(images)):
            recorded |= {receipt.person.person_id for receipt in step.receipts}
            refused |= {
                ids[one.sighting.candidate] for one in step.questions if one.sighting.cause == "not live"
            }
            if recorded >= {*names}:
                break
        return recorded, refused


def held(images):
    """Makes a second of video from a few stills."""
    return [images[n * len(images) // VISIT_FRAMES] for n in range(VISIT_FRAMES)]


def far(detector, images):
    scale = FAR / find_faces(detector, images[0])[0].box.size
    return [cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for image in images]


def close(detector, images):
    """Crops the frames until the face fills most of their height."""
    box, (height, width) = find_faces(detector, images[0])[0].box, images[0].shape[:2]
    tall = round(box.size / CLOSE)
    wide = min(tall * 4 // 3, width)
    left, top = (
        int(np.clip(at - side / 2, 0, whole - side))
        for at, side, whole in zip(box.centre, (wide, tall), (width, height), strict=True)
    )
    return [np.ascontiguousarray(image[top : top + tall, left : left + wide]) for image in images]


def takes(folder):
    """NUAA's takes, each with its person and frames."""
    return [(name[:4], [*map(read_photo, paths)]) for name, paths in common.photos_by_person(folder).items()]


def by_person(some):
    found = {}
    for person, images in some:
        found.setdefault(person, []).extend(images)
    return found


def ways(detector, label, some):
    """Each take as it is, from far off, and from very close."""
    return {
        f"{label}: takes": [([name], held(images)) for name, images in some],
        f"{label}: far off": [([name], held(far(detector, images))) for name, images in some],
        f"{label}: very close": [([name], held(close(detector, images))) for name, images in some],
    }


def nuaa(root, detector):
    live = takes(root / "nuaa/live")
    yield by_person(live), ways(detector, "NUAA prints", takes(root / "nuaa/prints"))
    own = [[take for take in live if take[0] == person] for person in by_person(live)]
    # Each person's first take is left out and tried, then their second, and so on. Those with one take cannot be.
    for number in range(max(map(len, own))):
        tried = [some[number] for some in own if len(some) > max(number, 1)]
        rest = [take for take in live if not any(take is one for one in tried)]
        yield by_person(rest), ways(detector, "NUAA live", tried)


def gt(root, _):
    people = common.photos_by_person(root / "gt")
    pairs = [(name, paths[at : at + 2]) for name, paths in people.items() for at in (5, 9, 13)]
    visits = [([name], held([*map(read_photo, pair)])) for name, pair in pairs]
    yield {name: paths[: common.ENROLLED_PHOTOS] for name, paths in people.items()}, {"gt": visits}


def pointing(root, _):
    def series(number):
        poses = [f"s{number}_tilt{pose}.jpg" for pose in ("+0_pan+0", "+0_pan+15", "+15_pan+0", "+0_pan-15")]
        folders = sorted((root / "pointing04").iterdir())
        return {folder.name: [read_photo(folder / pose) for pose in poses] for folder in folders}

    for enrolled, tried in itertools.permutations((series(1), series(2))):
        yield enrolled, {"pointing04": [([name], held(images)) for name, images in tried.items()]}


def clips(root, detector):
    """A clip is its people's only take, so they are enrolled from its first frame and tried on later ones."""
    for path in sorted(path for path in (root / "clips").rglob("*") if path.is_file()):
        images = [frame.image for frame in itertools.islice(read_recording(path, None, print), 38)]
        boxes = [face.box for face in find_faces(detector, images[0]) if face.box.size >= detector.smallest]
        heads = {
            f"{path.stem} {number}": [square(images[0], Box.around(*box.centre, 2 * box.size), 320)]
            for number, box in enumerate(boxes)
        }
        if heads:
            yield heads, {"Clips": [(list(heads), images[8:])]}


TRIALS = {"nuaa": nuaa, "gt": gt, "pointing04": pointing, "clips": clips}
"""Each yields who is enrolled from which photos, and the visits to try on them by their row in the table."""

if __name__ == "__main__":
    options = common.arguments(__doc__, *TRIALS)
    detector = load_engine("neural", common.MODELS).detector
    header("Engine", "Visits", "Recorded without the check", "With it", "Refused by it", "As someone else")
    for engine, part in itertools.product(options.engines, options.parts):
        totals = defaultdict(Counter)
        for photos_of, rows in TRIALS[part](options.faces, detector):
            with common.throwaway_site(engine) as (site, gallery):
                common.enrol(site, gallery, photos_of)
                door = Door(site, gallery, options.passive)
                for label, visits in rows.items():
                    totals[label].update(door.count(visits))
        for label, counts in totals.items():
            recorded = (share(counts[key], counts["visits"]) for key in ("without", "with"))
            row(engine, label, *recorded, counts["refused"], counts["wrong"])
