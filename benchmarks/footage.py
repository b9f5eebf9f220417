"""CPU time on real video at 720p, beside both peers in one run: a table of docs/installer/speed.md."""

import itertools
import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import timedelta
from random import Random

import cv2
import numpy as np

from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from benchmarks.support import common, peers
from benchmarks.support.common import header, row, share, timed
from recognition import quality
from recognition.engines.engine import find_faces
from recognition.faces import Box, square
from recognition.liveness import prompts
from recognition.sources.recordings import read_recording

HEIGHT = 720
# The site at which each way of watching is tried, and whether it asks for the head turn.
WAYS = {"enrolled": ("own", False), "strangers": ("other", False), "head turn": ("own", True)}
# A face is good once it would be matched in this many frames in a row, each judged alone.
GOOD_FRAMES = 3
SMALL, SAME_PERSON = 48, 0.45


def clips(root):
    return sorted(path for path in (root / "clips").rglob("*") if path.is_file())


def frames(clip):
    for frame in read_recording(clip):
        scale = HEIGHT / len(frame.image)
        yield frame.seconds, cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)


def enrol_those_in(site, gallery, paths):
    """Enrols each face from its clip's clearest frame, unless it resembles someone who is enrolled already."""
    engine = gallery.serving.engine
    clearest = []
    for clip in paths:
        seen = [
            (find_faces(engine.detector, image), image)
            for _, image in itertools.islice(frames(clip), 4, 80, 5)
        ]
        faces, image = max(seen, key=lambda one: sum(face.confidence * face.box.size**0.2 for face in one[0]))
        clearest += [(face, image) for face in faces]
    for number, (face, image) in enumerate(sorted(clearest, key=lambda one: -one[0].confidence)):
        if gallery.serving.matcher.match(engine.describe(image, face)).score < SAME_PERSON:
            side = face.box.size * 1.8
            common.enrol(
                site,
                gallery,
                {f"Clip {number}": [square(image, Box.around(*face.box.centre, side), round(side))]},
            )


def matched_alone(serving, image, faces):
    """Whom the matcher names in this one frame."""
    engine = serving.engine
    good = (face for face in faces if not quality.hint(image, face, engine.detector.smallest))
    verdicts = (serving.matcher.match(engine.describe(image, face)) for face in good)
    return {verdict.label for verdict in verdicts if verdict.result == "match"}


@dataclass
class Truth:
    """What the peers spent on a clip, and what a full search of every frame finds in it."""

    opencv: float = 0
    openvino: float = 0
    boxes: list = field(default_factory=list)
    good_from: dict = field(default_factory=dict)


def truth_of(clip, serving, opencv, openvino):
    truth, matched = Truth(), []
    # Compiling for a new size is not counted.
    openvino(next(frames(clip))[1])
    for seconds, image in frames(clip):
        truth.opencv += timed(opencv, image)[1]
        truth.openvino += timed(openvino, image)[1]
        faces = find_faces(serving.engine.detector, image)
        truth.boxes.append([face.box for face in faces])
        matched.append((seconds, matched_alone(serving, image, faces)))
        if len(last := matched[-GOOD_FRAMES:]) == GOOD_FRAMES:
            for label in set.intersection(*(labels for _, labels in last)):
                truth.good_from.setdefault(label, last[0][0])
    return truth


@dataclass
class Watched:
    cpu: float = 0
    shown: list = field(default_factory=list)
    """For each face in each frame: its size, and whether Rollbook showed it too."""
    named_at: dict = field(default_factory=dict)
    punches: int = 0


def watch(site, gallery, clip, truth, turn):
    """Plays a clip to a live camera that has just started. Matching, the photo check and saving are counted."""
    # An hour on, so that everyone is recorded afresh.
    later = site.now() + timedelta(hours=1)
    site.now = lambda: later
    watcher, began = Watcher(site, gallery, Post("Door"), turn=turn), time.monotonic()
    watched, busy_until = Watched(), 0
    for index, ((seconds, image), boxes) in enumerate(zip(frames(clip), truth.boxes, strict=True)):
        step, cpu, clock = timed(watcher.step, Frame(image, index, began + seconds))
        watched.cpu += cpu
        watched.punches += sum(receipt.new for receipt in step.receipts)
        busy_until = max(busy_until, seconds) + clock
        watched.shown += [
            (box.size, any(view.box.overlap(box) > 0.5 for view in step.views)) for box in boxes
        ]
        for label in step.names:
            watched.named_at.setdefault(label, busy_until)
    watched.cpu += timed(watcher.finish)[1]
    return watched


def ratios(truths, watched):
    cpu = sum(one.cpu for one in watched)
    return [f"{sum(getattr(one, peer) for one in truths) / cpu:.1f}×" for peer in ("opencv", "openvino")]


def report(truths, results):
    header("Clip", "Frames", "OpenCV, ms a frame", "OpenVINO", *(f"Rollbook, {way}" for way in results))
    for clip, truth in truths.items():
        count = len(truth.boxes)
        ours = (
            f"{1000 * of[clip].cpu / count:.2f} ({', '.join(ratios([truth], [of[clip]]))})"
            for of in results.values()
        )
        row(
            clip.name,
            count,
            f"{1000 * truth.opencv / count:.1f}",
            f"{1000 * truth.openvino / count:.1f}",
            *ours,
        )
    header("Less CPU", "Than OpenCV", "Than OpenVINO", "Worst clip: OpenCV", "OpenVINO", "Punches")
    for way, of in results.items():
        worst = (
            min(getattr(truths[clip], peer) / of[clip].cpu for clip in of) for peer in ("opencv", "openvino")
        )
        punches = sum(one.punches for one in of.values())
        row(way, *ratios(truths.values(), of.values()), *(f"{ratio:.1f}×" for ratio in worst), punches)
    enrolled = results["enrolled"]
    shown = [face for one in enrolled.values() for face in one.shown]
    small = [seen for size, seen in shown if size < SMALL]
    waits = [
        1000 * (enrolled[clip].named_at.get(label, np.inf) - since)
        for clip, truth in truths.items()
        for label, since in truth.good_from.items()
    ]
    header("With the people enrolled", "")
    row(
        "Faces shown, of those that a full search of each frame finds",
        share(sum(seen for _, seen in shown), len(shown)),
    )
    row(f"Of those under {SMALL} pixels", share(sum(small), len(small)))
    row("Good faces that were named", share(int(np.isfinite(waits).sum()), len(waits)))
    row("From a good face to its name: median, longest", f"{np.median(waits):.0f} ms, {max(waits):.0f} ms")


def open_sites(stack, options):
    """Two sites with the same 30 people. Those in the clips are enrolled at only one."""
    people = common.photos_by_person(options.faces / "gt")
    sites = {
        name: stack.enter_context(common.throwaway_site("neural", options.passive))
        for name in ("own", "other")
    }
    for site, gallery in sites.values():
        site.now = lambda: common.START
        common.enrol(site, gallery, {name: paths[:2] for name, paths in people.items()})
        assert gallery.serving.passive, "The photo check's two files must be in anti-spoof/, beside FACES."
    enrol_those_in(*sites["own"], clips(options.faces))
    return sites


def main():
    options = common.arguments(__doc__)
    prompts.choose = Random(0).choice
    with ExitStack() as stack:
        # Loading an engine also sets OpenCV, and so the peer, to one thread.
        sites, truths, results = open_sites(stack, options), {}, defaultdict(dict)
        both = peers.YuNetSFace(), peers.OpenVinoYuNetSFace()
        for clip in clips(options.faces):
            truths[clip] = truth_of(clip, sites["own"][1].serving, *both)
            for way, (site, turn) in WAYS.items():
                results[way][clip] = watch(*sites[site], clip, truths[clip], turn)
        report(truths, results)


if __name__ == "__main__":
    main()
