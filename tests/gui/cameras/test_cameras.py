import os
import shutil
import socket
import subprocess
import threading

import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit

from attendance.checkin import cameras as camera_list
from attendance.maintenance import autostart
from recognition.sources import cameras, webcams
from tests.gui import door
from tests.support import faces

SECRET = "s3cret/@word"


@pytest.fixture(autouse=True)
def no_webcams(monkeypatch):
    monkeypatch.setattr(webcams, "attached", list)


class Stream:
    """A real server on loopback, which plays a video to one client."""

    def __init__(self):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.address = f"http://127.0.0.1:{probe.getsockname()[1]}/door"
        self._server = None

    def start(self, video, form="avi"):
        source = ["-re", "-stream_loop", "-1", "-i", video]
        sink = ["-c", "copy", "-f", form, "-listen", "1", self.address]
        self._server = subprocess.Popen(["ffmpeg", "-nostdin", "-loglevel", "quiet", *source, *sink])

    def stop(self):
        if self._server:
            self._server.kill()
            self._server.wait()


@pytest.fixture
def stream():
    if not shutil.which("ffmpeg") and not os.environ.get("CI"):
        pytest.skip("ffmpeg, which serves the stream, is not installed")
    served = Stream()
    yield served
    served.stop()


def begin_adding(user, kind):
    user.go("cameras")
    user.click("Add a camera")
    user.settle()
    door.choose(user.find("Camera", QComboBox), kind)


def test_a_stream_reconnects_and_its_password_is_nowhere(stream, open_window, site, caplog):
    first, second = door.enrol(site, 1, 2)
    user = open_window()
    begin_adding(user, "Network camera")
    user.type("Address", stream.address)
    user.type("User name", "admin")
    user.type("Password", SECRET)
    user.click("Ask for a head turn")
    user.click("Save")
    user.sees("No picture. Reconnecting…")
    stream.start(door.film(site, 1))
    user.sees("Working")
    user.until(lambda: door.punched(site))
    stream.stop()
    user.sees("No picture. Reconnecting…")
    stream.start(door.film(site, 2))
    user.sees("Working")
    user.until(lambda: [punch.person for punch in door.punched(site)] == [first.uuid, second.uuid])

    shown = user.text()
    user.click("Edit")
    user.settle()
    shown += "".join(entry.text() + entry.placeholderText() for entry in user.top.findChildren(QLineEdit))
    user.type("Name", "Side door", enter=True)
    user.until(lambda: camera_list.listing(site)[0].name == "Side door")
    assert "admin:s3cret%2F%40word@127.0.0.1" in camera_list.source_of(site, camera_list.listing(site)[0])
    assert "s3cret" not in shown + caplog.text
    assert not [path for path in site.folder.rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()]


@pytest.mark.parametrize(
    ("codec", "form", "freezes"), [("libx264", "mpegts", False), ("mjpeg", "mpjpeg", True)]
)
def test_equal_frames_mean_frozen_only_where_each_is_a_whole_picture(
    stream, tmp_path, monkeypatch, codec, form, freezes
):
    monkeypatch.setattr(cameras, "_FROZEN_SECONDS", 0.2)
    still = ["ffmpeg", "-v", "error", "-nostdin", "-f", "lavfi", "-i", "color=gray:d=20", "-c:v", codec]
    subprocess.run([*still, tmp_path / "still.mkv"], check=True)
    stream.start(tmp_path / "still.mkv", form)
    states, frames, enough = [], [], threading.Event()

    def take(frame):
        frames.append(frame)
        if frame.seconds - frames[0].seconds > 1:
            enough.set()

    def hear(state):
        states.append(state)
        if state == "frozen":
            enough.set()

    camera = cameras.Camera(stream.address, take, hear)
    try:
        assert enough.wait(60)
    finally:
        camera.close()
    assert (frames[-1].image == frames[-2].image).all()
    assert ("frozen" in states) == freezes


@pytest.mark.parametrize("typed", ["rtsp://me:se", "rtsp://me:12@", "http://127.0.0.1/video?pwd"])
def test_an_address_that_may_hold_a_password_is_masked_as_it_is_typed(user, typed):
    begin_adding(user, "Network camera")
    user.type("Address", "rtsp://127.0.0.1:554/live")
    assert user.find("Address").displayText() == "rtsp://127.0.0.1:554/live"
    user.type("Address", typed)
    assert len(set(user.find("Address").displayText())) == 1


def test_an_entry_and_an_exit_record_at_once(open_window, site, tmp_path):
    first, second = door.enrol(site, 1, 2)
    door.add_camera(site, door.film(site, 1), "Way in", direction="in", turn=False)
    user = open_window()
    begin_adding(user, "Video file or folder")
    user.type("Name", "way IN")
    user.type("Video or folder", str(tmp_path / "missing"), enter=True)
    user.sees("that exists")
    faces.save(tmp_path / "frames/1.png", faces.photo(2, 6))
    user.will_choose(tmp_path / "frames")
    user.click("Choose a folder…")
    door.choose(user.find("Used for"), "Exit only")
    user.click("Ask for a head turn")
    user.click("Save")
    user.sees("already a camera named Way in")
    user.type("Name", "Way out", enter=True)
    user.until(lambda: len(door.punched(site)) == 2)
    assert {(punch.person, punch.camera, punch.direction) for punch in door.punched(site)} == {
        (first.uuid, "Way in", "in"),
        (second.uuid, "Way out", "out"),
    }
    user.click("Show in the kiosk")
    user.until(lambda: user.window.context.cameras.at_kiosk.camera.name == "Way out")
    feed = user.window.context.cameras.feeds[1]
    user.click("Remove")
    user.sees("Remove Way in?")
    user.click("Remove")
    user.until(lambda: feed.state == "off")
    assert [camera.name for camera in camera_list.listing(site)] == ["Way out"]


@pytest.mark.skipif(os.name == "nt", reason="it would write to the real Startup folder")
def test_the_kiosk_can_start_at_login(user, site):
    user.go("cameras")
    for wanted in (True, False):
        user.click("Open the kiosk when this computer's user logs in")
        user.settle()
        assert autostart.is_on(site) == wanted
