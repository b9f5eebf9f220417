"""Lists the attached webcams, and finds one again by what it is, whatever its number is now.

A webcam's source is ``webcam:NAME:DEVICE``. The name is only for people. DEVICE is a short digest of the
system's lasting name for it. On Linux a digest of its socket follows, since webcams of one model often share
a serial number: ``+SOCKET`` while it has only been seen alone, and ``@SOCKET`` once it has been seen beside
an identical one. After ``@``, it is looked for in that socket only.
"""

import hashlib
import re
import sys
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from resources.language import tr

# OpenCV's numbers for its back ends. Its headless wheel has neither GStreamer nor Media Foundation.
_V4L2, _DIRECTSHOW, _AVFOUNDATION, _MEDIA_FOUNDATION = 200, 700, 1200, 1400
_SOURCE = re.compile(r"webcam:(?P<name>[^:/]*):(?P<device>\w+)(?:(?P<mark>[+@])(?P<socket>\w+))?")
_NUMBER = re.compile(r"\d{1,9}")
_NODE = re.compile(r"/dev/(video\d+|v4l/by-(id|path)/[^/]+)")
_DEV, _SYS = Path("/dev"), Path("/sys/class/video4linux")
# Every camera's thread lists the webcams, and the enumerator does not say that it can be shared.
_LISTING = threading.Lock()


@dataclass(frozen=True)
class Webcam:
    name: str
    index: int
    """Its number for the back end, until something is next plugged in or out."""
    backend: int
    path: str
    devices: tuple[str, ...]
    """Digests of the names that say what it is, the most lasting first."""
    sockets: tuple[str, ...] = ()
    """Digests of the names that say where it is plugged in, likewise."""
    twin: bool = False
    """An identical one is attached too."""

    @property
    def source(self) -> str:
        name = re.sub(r"[^\w.-]+", "_", self.name).strip("_")
        socket = ("@" if self.twin else "+") + self.sockets[0] if self.sockets else ""
        return f"webcam:{name}:{self.devices[0]}{socket}"


def is_webcam(source: str) -> bool:
    return any(form.fullmatch(source) for form in (_SOURCE, _NUMBER, _NODE))


def is_number(source: str) -> bool:
    """Whether the source means whichever webcam has that number just now."""
    return bool(_NUMBER.fullmatch(source)) or source.startswith("/dev/video")


def name_in(source: str) -> str:
    """A readable name for a webcam's source, attached or not."""
    if known := _SOURCE.fullmatch(source):
        return known["name"].replace("_", " ") or tr("Webcam")
    return tr("Camera {number}").format(number=source) if _NUMBER.fullmatch(source) else tr("Webcam")


def attached() -> list[Webcam]:
    """Lists the webcams in the order of their numbers. Equal names get 1, 2 and so on after them."""
    backend = {"win32": _DIRECTSHOW, "darwin": _AVFOUNDATION}.get(sys.platform, _V4L2)
    with _LISTING:
        listed = _enumerate(backend)
        if backend == _V4L2:
            found = _linux_webcams(listed)
        else:
            found = [Webcam(one.name, one.index, backend, one.path or "", (_device(one),)) for one in listed]
    names, seen = Counter(webcam.name for webcam in found), Counter[str]()
    named = []
    for webcam in sorted(found, key=lambda webcam: (webcam.sockets[:1] * webcam.twin, webcam.devices)):
        seen[webcam.name] += 1
        suffix = f" {seen[webcam.name]}" if names[webcam.name] > 1 else ""
        named.append(replace(webcam, name=webcam.name + suffix))
    return sorted(named, key=lambda webcam: webcam.index)


def matching(source: str, webcams: list[Webcam]) -> list[Webcam]:
    """Returns the webcams that a source may mean: none if it is unplugged, several if they cannot be told apart."""
    if known := _SOURCE.fullmatch(source):
        alike = [webcam for webcam in webcams if known["device"] in webcam.devices]
        in_place = [webcam for webcam in alike if known["socket"] in webcam.sockets]
        return in_place if in_place or known["mark"] == "@" else alike
    if _NODE.fullmatch(source):
        return [webcam for webcam in webcams if Path(webcam.path).name == Path(source).resolve().name]
    if not _NUMBER.fullmatch(source):
        return []
    # A number's hundreds name a back end. Only Media Foundation counts in an order of its own.
    hundreds, index = divmod(int(source), 100)
    if sys.platform == "win32" and hundreds * 100 == _MEDIA_FOUNDATION:
        devices = {_device(one) for one in _enumerate(_MEDIA_FOUNDATION) if one.index == index}
        return [webcam for webcam in webcams if webcam.devices[0] in devices]
    return [webcam for webcam in webcams if webcam.index == index]


def find(source: str, webcams: list[Webcam]) -> Webcam | None:
    """Returns the webcam that the source means, if that is certain."""
    found = matching(source, webcams)
    return found[0] if len(found) == 1 else None


def lasting_source(source: str, webcams: list[Webcam]) -> str:
    """Returns the source that will best find this webcam again, given what is attached now."""
    known, found = _SOURCE.fullmatch(source), matching(source, webcams)
    if len(found) != 1:
        # Neither of two identical webcams is in its socket, so it must not follow whichever is left later.
        return source.replace("+", "@") if found and known else source
    if known and (known["mark"] == "@" or source.rpartition(":")[2] == found[0].source.rpartition(":")[2]):
        return source
    return found[0].source


def nodes() -> set[Path]:
    """Linux's video devices: a cheap way to notice that something was plugged in."""
    return set(_DEV.glob("video*"))


def _enumerate(backend: int) -> list[Any]:
    from cv2_enumerate_cameras import enumerate_cameras

    return list(enumerate_cameras(backend))


def _digest(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode(errors="replace")).hexdigest()[:10]


def _device(listed: Any) -> str:
    # Windows' two back ends give one device paths that differ by a {class}. A virtual camera has no path.
    return _digest(re.sub(r"\{.*?\}", "", listed.path).lower() if listed.path else listed.name)


def _linux_webcams(listed: list[Any]) -> list[Webcam]:
    # The enumerator lists every node that it may not open, a webcam's second one for metadata included.
    listed = [one for one in listed if _sysfs(one, "index") in ("", "0") or _may_open(one)]
    makes = [_make_digest(one) for one in listed]
    found = []
    for one, make in zip(listed, makes, strict=True):
        alike = [other for other, its in zip(listed, makes, strict=True) if its == make]
        # Identical webcams have one by-id link between them, which goes to the last that was plugged in.
        devices = [link for other in alike for link in _links("by-id", other)]
        sockets = _links("by-path", one)
        if sockets or len(alike) > 1 or not _sysfs(one, "device/../serial"):
            sockets.append(_digest((_SYS / Path(one.path).name / "device").resolve(), _sysfs(one, "index")))
        found.append(
            Webcam(one.name, one.index, _V4L2, one.path, (*devices, make), tuple(sockets), len(alike) > 1)
        )
    return found


def _make_digest(listed: Any) -> str:
    """A digest of the model and serial number, which is equal for webcams that Linux cannot tell apart."""
    model = (listed.vid, listed.pid) if listed.vid else listed.name
    return _digest(model, _sysfs(listed, "device/../serial"), _sysfs(listed, "index"))


def _links(kind: str, listed: Any) -> list[str]:
    """Digests of the links in ``/dev/v4l/KIND`` that lead to this webcam."""
    found = []
    for link in sorted((_DEV / "v4l" / kind).glob("*")):
        # Another webcam's link goes when it is unplugged, which may be just now.
        with suppress(OSError):
            if link.readlink().name == Path(listed.path).name:
                found.append(_digest(link.name))
    return found


def _sysfs(listed: Any, name: str) -> str:
    try:
        return (_SYS / Path(listed.path).name / name).read_text(errors="replace").strip()
    except OSError:
        return ""


def _may_open(listed: Any) -> bool:
    try:
        (_DEV / Path(listed.path).name).open("rb").close()
    except OSError:
        return False
    return True
