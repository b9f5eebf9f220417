"""Keeps the screen from dimming while the kiosk shows."""

import ctypes
import os
import sys

from PySide6.QtCore import QObject, QProcess
from PySide6.QtGui import QGuiApplication

from resources.language import tr

if sys.platform not in ("win32", "darwin"):
    from PySide6.QtDBus import QDBusConnection, QDBusMessage

_BUS = "rollbook-awake"


class Awake(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._on = False
        self._caffeinate = QProcess(self)

    def keep(self, on: bool) -> None:
        if on == self._on or QGuiApplication.platformName() == "offscreen":
            return
        self._on = on
        if sys.platform == "win32":
            continuous, system_and_display = 0x80000000, 0x3
            ctypes.windll.kernel32.SetThreadExecutionState(continuous | system_and_display * on)
        elif sys.platform == "darwin":
            if on:
                self._caffeinate.start("/usr/bin/caffeinate", ["-d", "-i", "-w", str(os.getpid())])
            else:
                self._caffeinate.kill()
                self._caffeinate.waitForFinished(100)
        else:
            _ask_desktop(on)


def _ask_desktop(on: bool) -> None:
    """Asks a Linux desktop to keep the screen on. Only disconnecting ends that, so it has its own connection."""
    if on:
        name = "org.freedesktop.ScreenSaver"
        request = QDBusMessage.createMethodCall(name, "/org/freedesktop/ScreenSaver", name, "Inhibit")
        request.setArguments(["Rollbook", tr("The kiosk is showing")])
        QDBusConnection.connectToBus(QDBusConnection.BusType.SessionBus, _BUS).send(request)
    else:
        QDBusConnection.disconnectFromBus(_BUS)
