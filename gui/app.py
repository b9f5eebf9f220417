"""Starts the application."""

import signal
import sys
import threading
from pathlib import Path
from typing import cast

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from attendance.demo.site import remove_abandoned
from attendance.maintenance import logs
from gui import qt_language, theme
from gui.jobs import message_for
from gui.shell.window import MainWindow
from gui.widgets.basic import timer
from gui.widgets.toasts import toast


def run(folder: Path, *, demo: bool, kiosk: bool) -> int:
    """Opens the window, and returns the exit code once it closes. The folder is opened only once a demo is left."""
    app = cast(QApplication, QApplication.instance() or QApplication(sys.argv[:1]))
    app.setApplicationName("Rollbook")
    logs.start(folder)
    qt_language.apply(app)
    theme.apply("system")
    window = MainWindow(folder, demo=demo, kiosk=kiosk)
    catch_errors(window)
    window.jobs.run(window, lambda _: remove_abandoned(), title=None)
    app.commitDataRequest.connect(window.allow_closing)
    app.aboutToQuit.connect(window.shut_down)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window.shut_down))
    # Python handles a signal only while it runs, so wake it regularly.
    timer(window, 500, lambda: None).start()
    window.show()
    return app.exec()


def catch_errors(window: MainWindow) -> None:
    """Logs and explains any error raised in a slot or a thread, and keeps the window open."""

    def tell(error: BaseException | None) -> None:
        if error:
            message = message_for(error)
            window.jobs.soon(lambda: toast(window, message, "error"))

    sys.excepthook = lambda _kind, error, _trace: tell(error)
    threading.excepthook = lambda raised: tell(raised.exc_value)
