"""Checks for the Linux libraries without which Qt aborts with no useful message. Imports no Qt."""

import ctypes
import os
import sys

from attendance.errors import AttendanceError
from resources.language import tr

# Each with its package on Debian and Ubuntu, and on Fedora.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_ON_X11 = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
}


def require(*, window: bool) -> None:
    """Raises if a library is missing, and names the packages to install. A PDF needs fewer than the window."""
    if sys.platform != "linux":
        return
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    platform = os.environ.get("QT_QPA_PLATFORM") or usual
    needed = _ALWAYS | _ON_X11 if window and platform == "xcb" else _ALWAYS
    if missing := [packages for library, packages in needed.items() if not _loads(library)]:
        debian, fedora = map(" ".join, zip(*missing, strict=True))
        raise AttendanceError(
            tr("The window needs system libraries that are not installed.")
            if window
            else tr("A PDF needs system libraries that are not installed."),
            tr("On Debian or Ubuntu, run: {apt}. On Fedora: {dnf}").format(
                apt=f"sudo apt install {debian}", dnf=f"sudo dnf install {fedora}"
            ),
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
