"""What real footage cannot show: how soon a face that appears at a known moment is found and named, near or far.

It also times photos and the basic engine beside OpenCV's usual pipelines.
"""

import numpy as np

from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from attendance.faces import enrolment
from attendance.faces.identify import identify
from benchmarks.support import common, peers
from benchmarks.support.common import ENROLLED_PHOTOS, header, row, timed
from benchmarks.support.scene import FACE_WIDTHS, FPS, Scene
from recognition.sources.photos import read_photo


def compare(name, ours, theirs):
    row(
        name,
        f"{1000 * np.mean(theirs):.1f}",
        f"{1000 * np.mean(ours):.2f}",
        f"{np.mean(theirs) / np.mean(ours):.1f}×",
    )


def basic_engine(site, gallery, peer, scene):
    watcher = Watcher(site, gallery, Post("Door"), turn=False, start=common.START)
    times = np.array(
        [
            [timed(watcher.step, Frame(image, index, index / FPS))[1], timed(peer, image)[1]]
            for index, (image, _) in enumerate(scene.frames())
        ]
    )
    compare("A frame of the doorway, basic engine", *times.T)


def arrivals(site, gallery, scene, enrolled):
    watcher = Watcher(site, gallery, Post("Door"), turn=False, start=common.START)
    came, found, named, busy_until = {}, {}, {}, 0
    for index, (image, faces) in enumerate(scene.frames()):
        step, _, clock = timed(watcher.step, Frame(image, index, index / FPS))
        busy_until = max(busy_until, index / FPS) + clock
        for person, box in faces.items():
            came.setdefault(person, index / FPS)
            if any(view.box.overlap(box) > 0.5 for view in step.views):
                found.setdefault(person, 1000 * (busy_until - came[person]))
        for person in step.names.values():
            named.setdefault(person, 1000 * (busy_until - came[person]))
    header("Faces", "Found", "After: median, longest", "Enrolled and named", "After: median, longest")
    for label, is_far in (("40 pixels wide", True), ("70 to 200 pixels", False)):
        people = {walker.name for walker in scene.walkers if (walker.width == min(FACE_WIDTHS)) == is_far}
        cells = []
        for waits, among in ((found, people), (named, people & enrolled)):
            some = [waits[person] for person in among if person in waits]
            cells += [f"{len(some)} of {len(among)}", f"{np.median(some):.0f} ms, {max(some):.0f} ms"]
        row(label, *cells)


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
                basic_engine(site, gallery, trained_lbph(known), Scene(visitors[:6]))
            else:
                photos(
                    site,
                    gallery,
                    peers.YuNetSFace(),
                    [path for paths in people.values() for path in paths[-4:]],
                )
                arrivals(site, gallery, Scene(visitors), known.keys())


if __name__ == "__main__":
    main()
