"""Opens the window, or says why it cannot."""

import os
import sys

from cli.base import data_folder, say


def has_display() -> bool:
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def open_window(*, demo: bool = False, kiosk: bool = False) -> None:
    from gui import libraries

    libraries.require(window=True)
    from gui.app import run

    sys.exit(run(data_folder(), demo=demo, kiosk=kiosk))


def open_window_or_demo(*, kiosk: bool) -> None:
    """With no screen, a newcomer still gets to see what Rollbook does."""
    from attendance.errors import AttendanceError
    from attendance.site import is_unused
    from cli.commands.demo import in_terminal

    if has_display():
        open_window(kiosk=kiosk)
    elif is_unused(data_folder()):
        say("There is no display, so the demo runs here. See rollbook --help for the other commands.")
        in_terminal(None)
    else:
        raise AttendanceError(
            "There is no display to open the window on. See rollbook --help for the commands."
        )
