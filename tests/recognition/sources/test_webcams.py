"""Which webcam a source means, with each system's answers made up. tests/gui/cameras/with_webcams.py has real ones."""

import itertools
import math
import os
import shutil
import sys
import threading
from contextlib import nullcontext
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from attendance.checkin import cameras as camera_list
from attendance.checkin.cameras import ListedCamera
from attendance.errors import AttendanceError
from recognition.sources import cameras, webcam_access, webcams


def pretend(monkeypatch, system, listed):
    """``listed`` gives each back end's (name, path) pairs."""

    def enumerate_(backend):
        return [
            SimpleNamespace(index=n, name=name, path=path) for n, (name, path) in enumerate(listed[backend])
        ]

    monkeypatch.setattr(webcams, "_enumerate", enumerate_)
    for module in (webcams, webcam_access):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform=system))


@pytest.fixture
def plug(monkeypatch, tmp_path):
    """Attaches just these (socket, serial) webcams of one model, numbered in order. Returns what is listed."""
    if os.name == "nt":
        pytest.skip("needs symbolic links")
    root, listed = tmp_path / "machine", []
    monkeypatch.setattr(webcams, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(webcams, "_DEV", root / "dev")
    monkeypatch.setattr(webcams, "_SYS", root / "class")
    monkeypatch.setattr(webcams, "_enumerate", {cv2.CAP_V4L2: listed}.get)

    def link(path, target):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.symlink_to(target)

    def attach(*plugged):
        shutil.rmtree(root, ignore_errors=True)
        listed.clear()
        for number, (socket, serial) in enumerate(plugged):
            node, usb = root / f"dev/video{number}", root / f"usb/{socket}"
            (usb / "interface").mkdir(parents=True)
            if serial:
                (usb / "serial").write_text(serial)
            node.parent.mkdir(exist_ok=True)
            node.touch()
            link(root / f"class/video{number}/device", usb / "interface")
            link(root / f"dev/v4l/by-id/usb-Cam_{serial}-video-index0", node)
            link(root / f"dev/v4l/by-path/pci-usb-0:{socket}:1.0-video-index0", node)
            listed.append(SimpleNamespace(index=number, name="Cam", path=f"/dev/video{number}", vid=1, pid=2))
        return webcams.attached()

    return attach


def add(site, name, place):
    return camera_list.save(site, camera_list.pointed_at(site, ListedCamera(name), place))


def numbers(site):
    found = (webcams.find(camera.place, webcams.attached()) for camera in camera_list.listing(site))
    return [webcam and webcam.index for webcam in found]


def test_webcams_with_serial_numbers_are_followed_to_each_others_sockets(plug, site):
    for name, webcam in zip(("In", "Out"), plug((1, "A"), (2, "B")), strict=True):
        add(site, name, webcam.source)
    plug((1, "B"), (2, "A"))
    assert numbers(site) == [1, 0]
    plug((2, "B"))
    assert numbers(site) == [None, 0]


@pytest.mark.parametrize("serial", ["0001", ""])
def test_identical_webcams_keep_to_their_sockets(plug, site, serial):
    add(site, "In", plug((1, serial))[0].source)
    plug((3, serial))
    assert numbers(site) == [0]
    both = plug((1, serial), (2, serial))
    assert camera_list.free_webcams(site, ListedCamera()) == {both[1].source: both[1].name}
    assert both[0].name != both[1].name
    add(site, "Out", both[1].source)
    for plugged, expected in (([2, 1], [1, 0]), ([2], [None, 0]), ([1], [0, None]), ([3], [None, None])):
        plug(*((socket, serial) for socket in plugged))
        camera_list.pin_webcams(site)
        assert numbers(site) == expected


def test_a_webcam_that_moved_as_an_identical_one_came_is_not_guessed(plug, site):
    add(site, "In", plug((1, "0001"))[0].source)
    for plugged in ([2, 3], [3]):
        plug(*((socket, "0001") for socket in plugged))
        camera_list.pin_webcams(site)
        assert numbers(site) == [None]


def test_an_open_webcam_notices_an_identical_one_and_does_not_pass_to_it(plug, monkeypatch):
    source, noticed, noise = plug((1, "0001"))[0].source, [], np.random.default_rng(0)
    frames = itertools.count()

    def read():
        frame = next(frames)
        if frame == 1:
            plug((1, "0001"), (2, "0001"))
        if frame == 100:
            plug((2, "0001"))
        return frame != 100, noise.integers(0, 255, (32, 32, 3), np.uint8)

    capture = SimpleNamespace(grab=lambda: True, retrieve=read, set=lambda *_: None, release=lambda: None)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: capture)
    camera = cameras.Camera(source, on_source=lambda: noticed.append(True))
    try:
        camera.state_after("connecting")
        assert (camera.state_after("running", 30), noticed) == ("unplugged", [True])
    finally:
        camera.close()


def test_frames_that_are_not_wanted_are_not_decoded(plug, monkeypatch):
    source, noise, calls = plug((1, "0001"))[0].source, np.random.default_rng(0), []
    skipped = threading.Event()

    def grab():
        calls.append("grab")
        if calls[-3:] == ["grab"] * 3:
            skipped.set()
        return True

    def retrieve():
        calls.append("decode")
        return True, noise.integers(0, 255, (32, 32, 3), np.uint8)

    capture = SimpleNamespace(grab=grab, retrieve=retrieve, set=lambda *_: None, release=lambda: None)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: capture)
    camera = cameras.Camera(source)
    camera.next_frame = math.inf
    try:
        assert skipped.wait(30)
    finally:
        camera.close()
    assert calls[-3:] == ["grab"] * 3


@pytest.mark.parametrize("base", [0, 200, 1800])
def test_numbers_are_pinned_only_when_every_listed_webcam_is_there(plug, site, base):
    plug()
    add(site, "In", str(base))
    add(site, "Out", str(base + 1))
    plug((2, "B"))
    camera_list.pin_webcams(site)
    assert [camera.place for camera in camera_list.listing(site)] == [str(base), str(base + 1)]
    plug((1, "A"), (2, "B"))
    camera_list.pin_webcams(site)
    plug((2, "B"), (1, "A"))
    assert numbers(site) == [1, 0]


def test_one_webcam_never_serves_two_listed_cameras(plug, site):
    plug()
    entry = add(site, "In", "1800")
    add(site, "Out", plug((1, "A"), (2, "B"))[1].source)
    with pytest.raises(AttendanceError, match="already listed, as Out"):
        add(site, "Again", "1801")
    plug((2, "B"))
    with pytest.raises(AttendanceError, match="now belongs to Out"):
        camera_list.source_of(site, entry)


def test_windows_uses_directshow_and_translates_media_foundations_numbers(monkeypatch):
    def usb(serial, kind):
        return "Cam", rf"\\?\usb#vid_046d&pid_0825#{serial}#{{{kind}}}\global"

    listed = {
        cv2.CAP_DSHOW: [("Virtual", ""), usb("a", "65e8773d"), usb("b", "65e8773d")],
        cv2.CAP_MSMF: [usb("B", "e5323777"), usb("A", "e5323777")],
    }
    pretend(monkeypatch, "win32", listed)
    before = webcams.attached()
    assert {webcam.backend for webcam in before} == {cv2.CAP_DSHOW}
    assert [webcams.find(number, before).index for number in ("1400", "1401", "701", "0")] == [2, 1, 1, 0]
    listed[cv2.CAP_DSHOW].reverse()
    assert [webcams.find(webcam.source, webcams.attached()).index for webcam in before] == [2, 1, 0]


@pytest.mark.parametrize(("switch", "expected"), [("Deny", "forbidden"), ("Allow", None)])
def test_windows_privacy_switch_is_read(monkeypatch, switch, expected):
    pretend(monkeypatch, "win32", {cv2.CAP_DSHOW: [("Cam", "path")]})
    registry = SimpleNamespace(
        HKEY_LOCAL_MACHINE=1,
        HKEY_CURRENT_USER=2,
        OpenKey=lambda _, name: nullcontext(name),
        QueryValueEx=lambda key, _: (switch if key.endswith("NonPackaged") else "Allow", 1),
    )
    monkeypatch.setattr(webcam_access, "import_module", {"winreg": registry}.get)
    assert webcam_access.refusal(webcams.attached()[0]) == expected


@pytest.mark.parametrize(("answer", "state"), [(3, "running"), (2, "forbidden")])
def test_macos_is_waited_for_while_it_asks_and_mjpg_is_set_last(monkeypatch, answer, state):
    pretend(monkeypatch, "darwin", {cv2.CAP_AVFOUNDATION: [("FaceTime HD Camera", "0x1420")]})
    status, opened, settings, noise = [0], [], [], np.random.default_rng(0)
    device = SimpleNamespace(authorizationStatusForMediaType_=lambda _: status[0])
    system = SimpleNamespace(AVCaptureDevice=device, AVMediaTypeVideo="vide")
    monkeypatch.setitem(sys.modules, "AVFoundation", system)

    def capture(*arguments):
        opened.append(arguments)
        allowed = status == [3]
        return SimpleNamespace(
            grab=lambda: allowed,
            retrieve=lambda: (True, noise.integers(0, 255, (32, 32, 3), np.uint8)),
            set=lambda setting, _: settings.append(setting),
            release=lambda: None,
        )

    monkeypatch.setattr(cv2, "VideoCapture", capture)
    source = webcams.attached()[0].source
    webcam_access.ask_permission(source)
    assert len(opened) == 1
    camera = cameras.Camera(source)
    try:
        assert camera.state_after("connecting") == "asking"
        status[0] = answer
        assert camera.state_after("asking", 30) == state
    finally:
        camera.close()
    assert (set(opened), settings[-1]) == ({(0, cv2.CAP_AVFOUNDATION)}, cv2.CAP_PROP_FOURCC)
    assert cameras.safe_name(source) == "FaceTime HD Camera"
