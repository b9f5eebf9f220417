"""Asks the system why a webcam gives no picture, which OpenCV does not say."""

import errno
import struct
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Literal

from recognition.sources.webcams import Webcam, is_webcam

Refusal = Literal["busy", "forbidden", "asking"]

# From videodev2.h: VIDIOC_REQBUFS, for one memory-mapped capture buffer.
_REQUEST_BUFFERS, _ONE_BUFFER = 0xC0145608, struct.pack("5I", 1, 1, 1, 0, 0)
_WINDOWS_CONSENT = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\webcam"
# AVAuthorizationStatus: not determined, restricted and denied.
_MACOS_REFUSALS: dict[int, Refusal] = {0: "asking", 1: "forbidden", 2: "forbidden"}


def ask_permission(source: str) -> None:
    """Makes macOS ask the user for the camera, without waiting for the answer. Call it on the main thread."""
    if sys.platform == "darwin" and is_webcam(source) and _macos_refusal() == "asking":
        import cv2

        cv2.VideoCapture(0, cv2.CAP_AVFOUNDATION).release()


def refusal(webcam: Webcam) -> Refusal | None:
    """Why the webcam could not be used, if the system says. Call it while the webcam is closed."""
    if sys.platform == "darwin":
        return _macos_refusal()
    if sys.platform == "win32":
        return _windows_refusal()
    return _linux_refusal(Path(webcam.path))


def _macos_refusal() -> Refusal | None:
    system = import_module("AVFoundation")
    status = system.AVCaptureDevice.authorizationStatusForMediaType_(system.AVMediaTypeVideo)
    return _MACOS_REFUSALS.get(status)


def _windows_refusal() -> Refusal | None:
    """Reads the three privacy switches: for the computer, for the user, and for desktop programs."""
    registry = import_module("winreg")
    for root, name in (
        (registry.HKEY_LOCAL_MACHINE, _WINDOWS_CONSENT),
        (registry.HKEY_CURRENT_USER, _WINDOWS_CONSENT),
        (registry.HKEY_CURRENT_USER, _WINDOWS_CONSENT + r"\NonPackaged"),
    ):
        with suppress(OSError), registry.OpenKey(root, name) as key:
            if registry.QueryValueEx(key, "Value")[0] == "Deny":
                return "forbidden"
    return None


def _linux_refusal(node: Path) -> Refusal | None:
    """Opens the device and asks it for buffers, since a busy webcam opens and refuses only that."""
    try:
        with node.open("r+b", buffering=0) as device:
            import_module("fcntl").ioctl(device, _REQUEST_BUFFERS, _ONE_BUFFER)
    except PermissionError:
        return "forbidden"
    except OSError as error:
        return "busy" if error.errno == errno.EBUSY else None
    return None
