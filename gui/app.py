"""Starts the application."""

import sys
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from attendance.site import Site
from gui import theme
from gui.window import MainWindow


def run(folder: Path, *, demo: bool, kiosk: bool) -> int:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    app.setApplicationName("Rollbook")
    theme.apply("system")
    window = MainWindow(partial(Site, folder))
    window.show()
    return app.exec()
