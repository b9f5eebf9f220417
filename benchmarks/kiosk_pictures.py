"""Saves a contact sheet of every state of the kiosk, for each of three screens, in one language.

The window is the real one, and recognition is scripted. The face is from the ORL database, by AT&T Laboratories
Cambridge.
"""

import argparse
import os
import tempfile
from datetime import time
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from attendance import settings
from attendance.access import accounts, pins
from attendance.checkin import cameras
from attendance.classes import courses, marks, meetings
from attendance.site import Site
from recognition.faces import Box
from resources.language import LANGUAGES
from tests.attendance.office import Office, at, on
from tests.gui import door
from tests.gui.scripted_camera import ScriptedCamera, face
from tests.support import faces
from tests.support.user import User, show_window

SCREENS = {(800, 480): 4, (1080, 1920): 8, (3840, 2160): 4}
"""Each size, with the number of pictures across its sheet."""
SHEET_WIDTH, CAPTION = 2400, 28


def prepare(office, language):
    site = office.site
    accounts.set_password(site, User.password)
    settings.LANGUAGE.set(site, language)
    settings.ORGANISATION.set(site, "Sample Works")
    ana = office.hire("1", office.day, "Ana Maria Fernandes")
    pins.set_pin(site, ana, door.PIN)
    for day in range(2, 7):
        office.punch(ana, f"2026-03-0{day}", *["08:56", f"17:1{day}"][: 1 if day == 4 else 2])
    office.it_is("2026-03-09 08:57")
    door.add_camera(site, faces.video(site.folder.parent / "door.avi", [faces.photo(1, 6)] * 900, 15))
    return ana


def make_pupil(office, person):
    site = office.site
    settings.KIND.set(site, "school")
    for name, hour, status in (("Mathematics", 9, "late"), ("History", 11, "present"), ("Art", 14, "absent")):
        course = courses.save(site, courses.Course(name))
        courses.join(site, course, [person], on("2026-03-01"))
        for day, mark in (("2026-03-05", "present"), ("2026-03-09", status)):
            marks.mark(site, meetings.add(site, course, at(f"{day} {time(hour)}")), [person], mark)


def states(user, office, ana):
    """Brings the kiosk into each state, and yields its name."""
    camera, kiosk, context = ScriptedCamera(user), user.window.desk.kiosk, user.window.context

    def enter(*lines):
        for line in lines:
            kiosk.keypad.entry.insert(line)
            kiosk.keypad.enter()
        user.settle()

    yield "idle"
    camera.sees(face("looking", hint="straight"))
    yield "hint"
    camera.sees(face("turn", ana, side="left"))
    yield "turn left"
    camera.sees(face("turn", ana, side="right", progress=0.5))
    yield "turn right, half done"
    camera.sees(face("turn", ana, box=Box(200, 10, 240, 420), fault="wrong way"))
    yield "second try, very near"
    for name, moment in (
        ("in", "08:57"),
        ("already in", "08:58"),
        ("out", "17:04"),
        ("already out", "17:05"),
    ):
        office.it_is(f"2026-03-09 {moment}")
        camera.sees(face("looking", track=9))
        camera.records(ana)
        yield name
    camera.sees(face("unknown", track=2))
    user.pause(2.1)
    yield "stranger"
    camera.doubts(ana, "not live", 3)
    yield "needs a PIN"
    enter("0000")
    yield "wrong PIN"
    camera.doubts(ana, "cannot turn", 4)
    yield "cannot turn"
    office.it_is("2026-03-09 19:00")
    enter(door.PIN)
    yield "in by PIN"
    camera.sees()
    kiosk.pin.click()
    yield "keypad"
    kiosk.keypad._pad._swap_keys()
    kiosk.keypad.entry.insert("E07")
    yield "letters"
    kiosk.record.click()
    enter("1", door.PIN)
    yield "own hours"
    make_pupil(office, ana)
    context.changed.emit()
    kiosk.record.click()
    enter("1", door.PIN)
    yield "own classes"
    kiosk.pin.click()
    kiosk.keypad.put_away()
    kiosk.languages.click()
    yield "languages"
    kiosk.languages.click()
    camera.feed.problem = "Broken"
    camera.feed.changed.emit()
    yield "camera fault"
    cameras.remove(office.site, camera.feed.camera)
    context.changed.emit()
    yield "no camera"
    office.it_is("2026-03-09 20:00")
    enter("1", door.PIN)
    yield "no camera, out"


def contact_sheet(shots, across):
    cell = shots[0][1].size() + QSize(8, CAPTION + 8)
    sheet = QImage(
        cell.width() * across, cell.height() * -(-len(shots) // across), QImage.Format.Format_RGB32
    )
    sheet.fill(Qt.GlobalColor.white)
    with QPainter(sheet) as painter:
        for number, (name, picture) in enumerate(shots):
            x, y = number % across * cell.width(), number // across * cell.height()
            painter.drawText(QRect(x, y, cell.width(), CAPTION), Qt.AlignmentFlag.AlignCenter, name)
            painter.drawImage(x + 4, y + CAPTION, picture)
    return sheet


def photograph(size, language, width):
    """Returns each state's name and its picture, scaled to a width."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        Site(Path(scratch, "data"), key_folder=Path(scratch, "keys")) as site,
    ):
        office, shots = Office(site), []
        ana = prepare(office, language)
        user = User(window := show_window(site, kiosk=True), patience=120)
        kiosk = user.until(lambda: window.desk and window.desk.kiosk)
        window.showNormal()
        window.resize(*size)
        try:
            for name in states(user, office, ana):
                user.settle()
                user.pause(0.6)
                shots.append(
                    (
                        name,
                        kiosk.grab()
                        .toImage()
                        .scaledToWidth(width, Qt.TransformationMode.SmoothTransformation),
                    )
                )
        finally:
            window.shut_down()
    return shots


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder for the sheets")
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication([])
    options.output.mkdir(parents=True, exist_ok=True)
    for (width, height), across in SCREENS.items():
        path = options.output / f"kiosk-{options.language}-{width}x{height}.png"
        shots = photograph((width, height), options.language, SHEET_WIDTH // across)
        contact_sheet(shots, across).save(str(path))
        print(path)
