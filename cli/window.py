"""Opens the window, or says why it cannot."""

import os
import sys
from typing import NoReturn

import click

from cli import failures
from cli.base import data_folder


def has_display() -> bool:
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def open_window(*, demo: bool = False, kiosk: bool = False) -> NoReturn:
    """Runs the window, and exits when it closes. With no terminal, a failure to start is shown in a box."""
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
