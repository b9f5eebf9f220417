"""Opens the window, or says why it cannot."""

import os
import sys

import click

from cli import failures
from cli.base import data_folder, say


def has_display() -> bool:
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def open_window(*, demo: bool = False, kiosk: bool = False) -> None:
    """Runs the window until it closes. A failure to start is told even where there is no terminal."""
    folder = None
    try:
        folder = data_folder()
        from gui import libraries

        libraries.require(window=True)
        from gui.app import run

        sys.exit(run(folder, demo=demo, kiosk=kiosk))
    except Exception as error:
        message = failures.describe(error, folder)
        if failures.has_no_terminal():
            failures.show_in_box(message)
        raise click.ClickException(message) from error


def open_window_or_demo(*, kiosk: bool) -> None:
    """With no screen, a newcomer still gets to see what Rollbook does."""
    if has_display():
        open_window(kiosk=kiosk)
        return
    from attendance.errors import AttendanceError
    from attendance.site import is_unused
    from cli.commands.demo import in_terminal

    if is_unused(data_folder()):
        say("There is no display, so the demo runs here. See rollbook --help for the other commands.")
        in_terminal(None)
    else:
        raise AttendanceError(
            "There is no display to open the window on. See rollbook --help for the commands."
        )
