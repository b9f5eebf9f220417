"""Ten thousand people, and a hundred thousand frames."""

import itertools
import multiprocessing
import resource
import sys
import threading
import time
from pathlib import Path

import numpy as np

from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from attendance.faces import enrolment
from attendance.faces.gallery import Gallery
from attendance.faces.gallery_updater import GalleryUpdater
from attendance.people import roster
from attendance.site import Site
from benchmarks.support import common
from benchmarks.support.common import ENROLLED_PHOTOS, header, row
from benchmarks.visits import view
from recognition.faces import unit
from storage.tables import people as stored_people
from storage.tables.biometric import faces, features
from tests.support import props

PEOPLE = 10_000
CONSENT = enrolment.Consent("on record", "Benchmark data.")


def fill(site, count=PEOPLE):
    """Synthetic embeddings and blank crops, which say nothing about accuracy."""
    random, now = np.random.default_rng(0), site.now()
    everyone = [roster.Person(f"{number:05}", f"Person {number}") for number in range(count)]
    with site.store.write():
        stored_people.save(site.store, everyone, now)
        for person in everyone:
            consent = faces.add_consent(site.store, person.uuid, CONSENT, now)
            rows = unit(random.normal(size=128) + 0.6 * random.normal(size=(ENROLLED_PHOTOS, 8, 128)))
            for sample in rows.astype("<f2"):
                uuid = faces.add_sample(site.store, site.vault, person.uuid, consent, bytes(10_000), now)
                features.add(site.store, site.vault, uuid, person.uuid, "neural", sample.tobytes())


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def peak_megabytes():
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


def newcomers(folder, photos_of, launched):
    """In a process of its own, as a kiosk that has just started."""
    random = np.random.default_rng(0)
    with Site(folder) as site:
        gallery = Gallery(site)
        watcher = Watcher(site, gallery, Post("Door"), turn=False)
        watcher.step(Frame(view(next(iter(photos_of.values()))[0]), 0, time.monotonic()))
        row("From launch to ready to recognise", f"{time.time() - launched:.1f} s")
        matcher, probes = gallery.serving.matcher, unit(random.normal(size=(1000, 128)))
        began = time.perf_counter()
        for probe in probes:
            matcher.match(probe)
        row("Matching one face", f"{time.perf_counter() - began:.2f} ms")
        keeper, waits, pauses = GalleryUpdater(gallery, sys.excepthook), [], []
        for name, paths in photos_of.items():

            def enrol(name=name, paths=paths):
                ready = common.prepared(gallery, name, paths[:ENROLLED_PHOTOS])
                enrolment.enrol(site, gallery, roster.Person(name, name), ready, CONSENT)

            enrolling, began = threading.Thread(target=enrol), time.monotonic()
            enrolling.start()
            # The newcomer stands in view all along, and the last one's refit is still running.
            for image in itertools.cycle(list(props.filmed(view(paths[-1]), random, 25))):
                now = time.monotonic()
                step = watcher.step(Frame(image, 0, now))
                pauses.append(time.monotonic() - now)
                if name in step.names.values():
                    break
                time.sleep(max(0.04 - pauses[-1], 0))
            waits.append(time.monotonic() - began)
            enrolling.join()
        keeper.close()
        row("From starting to enrol someone to their name, slowest", f"{max(waits):.1f} s")
        row("Slowest frame meanwhile, refits included", f"{1000 * max(pauses):.0f} ms")
        row("Peak memory", f"{peak_megabytes():.0f} MB")


def large(root):
    with common.throwaway_site("neural") as (site, gallery):
        fill(site)
        began = time.perf_counter()
        gallery.update()
        row("Loading the engine and fitting 10,000 people afresh", f"{time.perf_counter() - began:.1f} s")
        photos_of = dict(list(common.photos_by_person(root / "gt").items())[:10])
        process = multiprocessing.get_context("spawn").Process(
            target=newcomers, args=(site.folder, photos_of, time.time())
        )
        process.start()
        process.join()


def long(root):
    random, everyone = np.random.default_rng(0), common.photos_by_person(root / "gt")
    with common.throwaway_site("neural") as (site, gallery):
        common.enrol(
            site, gallery, {name: paths[:ENROLLED_PHOTOS] for name, paths in list(everyone.items())[:20]}
        )
        photos = [view(path) for paths in everyone.values() for path in paths[ENROLLED_PHOTOS::3]]
        empty = np.full((360, 640, 3), 90, np.uint8)

        def frames():
            for _ in range(4000):
                yield from props.filmed(photos[random.integers(len(photos))], random, 12, (640, 360))
                yield from (props.noisy(empty, random) for _ in range(13))

        steps = enumerate(common.watch(site, gallery, frames(), 10), 1)
        sizes = [megabytes() for count, _ in steps if count in (10_000, 50_000, 100_000)]
        row(
            "Memory after 10,000, 50,000 and 100,000 frames (4,000 visits)",
            ", ".join(f"{size:.0f}" for size in sizes) + " MB",
        )


if __name__ == "__main__":
    options = common.arguments(__doc__, "large", "long")
    header("Neural engine", "")
    for part in (large, long):
        if part.__name__ in options.parts:
            part(options.faces)
