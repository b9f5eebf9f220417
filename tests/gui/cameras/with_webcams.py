"""Tests that need the stand-in webcams, run by test_real_webcams.py. HD Webcam shows person 1, and Desk Cam 2."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import cv2
from PySide6.QtWidgets import QComboBox

from attendance.checkin import cameras
from attendance.demo import faces as demo_faces
from attendance.faces import capture
from attendance.maintenance import doctor
from tests.gui import door

FRAMES, MACHINE = Path(os.environ["WEBCAMS"]), Path(os.environ["UMOCKDEV_DIR"])


@contextmanager
def unplugged(*numbers):
    places = [folder / f"video{number}" for number in numbers for folder in (FRAMES, MACHINE / "dev")]
    for place in places:
        place.rename(place.with_name(f"away-{place.name}"))
    try:
        yield
    finally:
        for place in places:
            place.with_name(f"away-{place.name}").rename(place)


def exchange_numbers():
    """While both are unplugged: each will come back with the other's number."""
    for folder, prefix in ((FRAMES, "away-"), (MACHINE / "sys/class/video4linux", "")):
        first, second, spare = (folder / f"{prefix}video{end}" for end in ("0", "2", "-spare"))
        for old, new in ((first, spare), (second, first), (spare, second)):
            old.rename(new)
    for link in list((MACHINE / "dev/v4l/by-id").glob("*index0")):
        other = {"video0": "video2", "video2": "video0"}[link.readlink().name]
        link.unlink()
        link.symlink_to(MACHINE / "dev" / other)


def number_of(name):
    return next(number for number in (0, 2) if (FRAMES / f"video{number}/name").read_text() == name)


@contextmanager
def in_another_program(number):
    capture = cv2.VideoCapture(number, cv2.CAP_V4L2)
    assert capture.read()[0]
    try:
        yield
    finally:
        capture.release()


@contextmanager
def forbidden(number):
    nodes = [MACHINE / f"dev/video{node}" for node in (number, number + 1)]
    for node in nodes:
        node.chmod(0)
    try:
        yield
    finally:
        for node in nodes:
            node.chmod(0o644)


def checked(site):
    return [
        (found.state, str(found.problem)) for found in doctor.examine(site.folder) if found.check == "cameras"
    ]


def test_webcams_picked_from_the_list_say_their_trouble_and_never_swap(open_window, site):
    first, second = door.enrol(site, 1, 2)
    user = open_window()
    user.go("cameras")
    user.click("Add a camera")
    with in_another_program(number_of("Desk Cam")):
        user.settle()
        door.choose(user.find("Camera", QComboBox), "Desk Cam")
        user.sees("Close the video call")
    user.until(lambda: "Close the video call" not in user.text())
    for name, use in (("Way out", "Exit only"), ("Way in", "Entry only")):
        user.type("Name", name)
        door.choose(user.find("Used for"), use)
        user.click("Ask for a head turn")
        user.click("Save")
        user.sees(f"{use} · Supervised")
        if name == "Way out":
            user.click("Add a camera")
            user.settle()
            assert user.find("Camera", QComboBox).currentText() == "HD Webcam"
            assert user.find("Camera", QComboBox).findText("Desk Cam") == -1

    def punches():
        return sorted((punch.camera, punch.direction, punch.person) for punch in door.punched(site))

    right = [("Way in", "in", first.uuid), ("Way out", "out", second.uuid)]
    user.until(lambda: punches() == right, 60)
    assert [state for state, message in checked(site) if "Rollbook was recording" in message] == ["ok", "ok"]

    with unplugged(0, 2):
        user.until(lambda: user.text().count("The camera is not plugged in.") == 2)
        assert ("warning", "Way in is not plugged in") in [(s, m.split(".")[0]) for s, m in checked(site)]
        user.go("live")
        user.sees("Use your ID and PIN.")
        user.go("cameras")
        exchange_numbers()
    user.until(lambda: user.text().count("Working") == 2)
    for feed, person in zip(user.window.context.cameras.feeds, (second, first), strict=True):
        seen = []
        feed.stepped.connect(lambda news, seen=seen: seen.extend(news.step.names))
        assert set(user.until(lambda seen=seen: seen, 60)) == {person.uuid}
    assert punches() == right


def test_a_stored_number_is_pinned_and_a_forbidden_webcam_comes_back(open_window, site, rollbook):
    sources = {row["name"]: row["source"] for row in rollbook("cameras", "attached", "--json").rows}
    number = number_of("HD Webcam")
    with unplugged(number):
        door.add_camera(site, 1800 + number)
    with forbidden(number):
        assert len(rollbook("cameras", "attached", "--json").rows) == 2
        assert "not allowed to use HD Webcam" in rollbook("watch", 1800 + number, code=1).err
        user = open_window()
        user.go("cameras")
        user.sees("Rollbook is not allowed to use the camera. Add this user to the video group")
    user.sees("Working")
    user.until(lambda: cameras.listing(site)[0].place == sources["HD Webcam"])
    user.sees("HD Webcam")


def test_watch_names_the_webcam_and_follows_it(site, rollbook):
    door.enrol(site, 1, 2)
    sources = {row["name"]: row["source"] for row in rollbook("cameras", "attached", "--json").rows}
    with in_another_program(number_of("Desk Cam")):
        assert "Desk Cam is in use by another program" in rollbook("watch", sources["Desk Cam"], code=1).err
        states = {message.split(" g")[0]: state for state, message in checked(site)}
        assert states == {"HD Webcam": "ok", "Desk Cam": "warning"}
    command = ["main.py", "--data", site.folder, "watch", str(number_of("Desk Cam")), "--supervised"]
    with subprocess.Popen(
        [sys.executable, *command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watch:

        def says(words):
            return any(words in line for line in watch.stdout)

        try:
            assert says("Person 2")
            with unplugged(0, 2):
                assert says("Desk Cam is not plugged in")
                exchange_numbers()
            assert says("Desk Cam is back")
            assert "in use by another program" in rollbook("watch", sources["Desk Cam"], code=1).err
        finally:
            watch.terminate()
    assert [punch.camera for punch in door.punched(site)] == ["Desk Cam"]


def test_the_demo_enrols_its_visitor_at_the_webcam_and_forgets_them(open_window, monkeypatch):
    sample_photo = demo_faces.sample_photo
    # The webcams show the first two sample people, who must be strangers to the demo.
    monkeypatch.setattr(demo_faces, "sample_photo", lambda who, n: sample_photo(who + 32 * (who < 3), n))
    monkeypatch.setattr(capture, "_PATIENCE_SECONDS", 0.5)  # These heads never turn.
    user = open_window(set_up=False, demo=True)
    user.sees("Demo: a made-up workplace", 120)
    context = user.window.context
    user.click("Try your own face")
    assert "deleted when you leave the demo" in user.find("Consent notice").toPlainText()
    user.click("They have read this and agree")
    user.click("Next")
    user.sees("Remove any that is blurred", 60)
    user.click("Next")
    user.click("Save")
    user.sees("Recognised. It works.", 60)
    user.click("Finish")
    user.sees("Look at your webcam")
    feed = context.cameras.at_kiosk
    assert feed.camera.is_webcam and feed.camera.turn
    user.sees("Face the camera", 60)
    user.click("Today")
    user.until(lambda: feed.state == "off")
    user.click("Leave the demo")
    user.sees("Welcome to Rollbook")
    assert not context.site.scratch.exists()
