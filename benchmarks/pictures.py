"""Makes the README's pictures of the real window. Every name and punch in them is made up.

The faces are from the ORL database, by AT&T Laboratories Cambridge.
"""

import argparse
import io
import os
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import cv2
import PIL.Image
from PySide6.QtCore import QBuffer
from PySide6.QtWidgets import QApplication

from attendance import demo
from attendance.checkin import cameras
from attendance.faces import enrolment, models
from attendance.faces.gallery import Gallery
from attendance.people import roster
from attendance.site import Site
from benchmarks.support import common, sample_office
from gui import theme
from recognition.sources.photos import read_photo
from tests.support.user import User, show_window

NOW = datetime(2026, 3, 25, 9, 20, tzinfo=UTC)
STAFF = 150


def photo(person, number):
    return demo.staged(read_photo(demo.sample_photo(person, number)))


def prepare(site):
    """The last two have not come in yet, and have the faces of the first two in ORL."""
    staff = [roster.Person(f"S{number:03}", f"Sample person {number}") for number in range(1, STAFF + 1)]
    staff[:-2] = sample_office.staff_an_office(site, staff[:-2], 35)
    models.install(site, common.MODELS)
    gallery = Gallery(site)
    for number in demo.ENROLLED:
        ready = common.prepared(gallery, "", [photo(number, shot) for shot in range(1, 6)])
        enrolment.enrol(site, gallery, staff[-number], ready, enrolment.Consent("on record", demo.CREDIT))
    gallery.update()


def stand_at_the_door(site, person):
    """A film of a photo that was not enrolled. It cannot turn its head, so the camera does not ask for that."""
    path = site.folder.parent / f"{person}.avi"
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), demo.FPS, (640, 480))
    for _ in range(10 * demo.FPS):
        video.write(photo(person, 6))
    video.release()
    camera = next(iter(cameras.listing(site)), cameras.ListedCamera("Front door", turn=False, always=False))
    cameras.save(site, cameras.pointed_at(site, camera, str(path)))


def save(user, path):
    user.settle()
    user.pause(0.4)
    if focused := user.window.focusWidget():
        focused.clearFocus()
    buffer = QBuffer()
    user.window.grab().save(buffer, "PNG")
    picture = PIL.Image.open(io.BytesIO(buffer.data().data())).convert("RGB")
    picture.quantize(256, PIL.Image.Quantize.MAXCOVERAGE, kmeans=2, dither=PIL.Image.Dither.NONE).save(
        path, optimize=True
    )
    print(f"{path.name}: {path.stat().st_size // 1000} kB")


def await_greeting(user, person):
    user.sees(f"Sample person {STAFF + 1 - person}", 60)


def main(folder):
    began = time.monotonic()

    def now():
        return NOW + timedelta(seconds=time.monotonic() - began)

    with (
        tempfile.TemporaryDirectory() as scratch,
        Site(Path(scratch, "data"), key_folder=Path(scratch, "keys"), now=now) as site,
    ):
        prepare(site)
        QApplication([])
        theme.CHOICE.set(site, "light")
        user = User(window := show_window(site), patience=600)
        user.until(lambda: window.desk)
        context = window.context
        user.unlock()
        user.click("Hide this notice")
        save(user, folder / "today.png")
        context.go("reports")
        save(user, folder / "reports.png")
        stand_at_the_door(site, 1)
        context.changed.emit()
        context.go("live")
        await_greeting(user, 1)
        save(user, folder / "live.png")
        size = window.size()
        window.desk.open_kiosk()
        window.showNormal()
        window.resize(size)
        stand_at_the_door(site, 2)
        context.changed.emit()
        await_greeting(user, 2)
        save(user, folder / "kiosk.png")
        window.shut_down()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "docs" / "images")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["QT_LOGGING_RULES"] = "default.warning=false"
    main(parser.parse_args().output)
