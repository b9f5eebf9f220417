"""CPU time beside OpenCV's usual pipelines, in one run, on one thread each: the tables of docs/speed.md."""

import time
from collections import defaultdict

import numpy as np

from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from attendance.faces import enrolment
from attendance.faces.identify import identify
from benchmarks.support import common, peers
from benchmarks.support.common import ENROLLED_PHOTOS, header, row, share
from benchmarks.support.scene import FPS, Scene
from recognition.faces import Box
from recognition.sources.photos import read_photo


def timed(work, *arguments):
    """What it returns, its CPU time over all threads, and its time on the clock."""
    cpu, clock = time.process_time(), time.perf_counter()
    return work(*arguments), time.process_time() - cpu, time.perf_counter() - clock


def compare(name, ours, theirs):
    row(
        name,
        f"{1000 * np.mean(theirs):.1f}",
        f"{1000 * np.mean(ours):.2f}",
        f"{np.mean(theirs) / np.mean(ours):.1f}×",
    )


def video(name, site, gallery, peer, frames):
    """Returns how many of the peer's faces we showed in the same frame, and each person's wait for a name."""
    watcher = Watcher(site, gallery, Post("Door"), turn=False, start=common.START)
    ours, theirs, shown, first, waits, busy_until = [], [], defaultdict(list), {}, {}, 0
    for index, (image, faces) in enumerate(frames):
        step, cpu, clock = timed(watcher.step, Frame(image, index, index / FPS))
        found, peer_cpu, _ = timed(peer, image)
        ours.append(cpu)
        theirs.append(peer_cpu)
        busy_until = max(busy_until, index / FPS) + clock
        for person, box in faces.items():
            first.setdefault(person, index)
            if isinstance(peer, peers.YuNetSFace) and any(Box(*face).overlap(box) > 0.5 for face, _ in found):
                shown[person].append(any(view.box.overlap(box) > 0.5 for view in step.views))
        for person in step.names.values():
            waits.setdefault(person, (index - first[person] + 1, 1000 * (busy_until - first[person] / FPS)))
    compare(name, ours, theirs)
    return shown, waits


def photos(site, gallery, peer, paths):
    serving = gallery.serving
    times = np.array(
        [
            [
                timed(identify, site, serving, image)[1],
                timed(enrolment.examine, serving.engine, image, "")[1],
                timed(peer, image)[1],
            ]
            for image in map(read_photo, paths)
        ]
    )
    compare("Identifying a 640×480 photo", times[:, 0], times[:, 2])
    compare("Enrolling from one, before its copies", times[:, 1], times[:, 2])


def trained_lbph(known):
    peer = peers.HaarFaces("LBPH")
    crops = [
        (crop, label)
        for label, paths in enumerate(known.values())
        for path in paths
        for crop in peer.crops(read_photo(path))[:1]
    ]
    peer.train(*zip(*crops, strict=True))
    return peer


def main():
    options = common.arguments(__doc__)
    people = common.photos_by_person(options.faces / "gt")
    known = {
        name: paths[:ENROLLED_PHOTOS] for number, (name, paths) in enumerate(people.items()) if number % 5
    }
    visitors = [(name, paths[ENROLLED_PHOTOS]) for name, paths in people.items()]
    header("CPU time", "Peer, ms", "Rollbook, ms", "Ratio")
    for engine in sorted(options.engines):
        with common.throwaway_site(engine) as (site, gallery):
            # Loading an engine also sets OpenCV, and so the peer, to one thread.
            common.enrol(site, gallery, known)
            if engine == "basic":
                video(
                    "Doorway, basic engine", site, gallery, trained_lbph(known), Scene(visitors[:6]).frames()
                )
                continue
            peer, scene = peers.YuNetSFace(), Scene(visitors)
            shown, waits = video("Doorway", site, gallery, peer, scene.frames())
            video("Empty room", site, gallery, peer, scene.empty(250))
            photos(site, gallery, peer, [path for paths in people.values() for path in paths[-4:]])
            every = [seen for frames in shown.values() for seen in frames]
            frames, milliseconds = np.percentile(list(waits.values()), 95, axis=0, method="higher")
            header("In the doorway", "")
            row("The peer's faces that Rollbook found", share(sum(map(any, shown.values())), len(shown)))
            row("Frame by frame", share(sum(every), len(every)))
            row(
                "Longest delay in finding one, in frames",
                f"{max(seen.index(True) for seen in shown.values())}",
            )
            row("Enrolled people named", share(len(waits), len(known)))
            row("From first frame to name, 95th percentile", f"{frames:.0f} frames, {milliseconds:.0f} ms")


if __name__ == "__main__":
    main()
