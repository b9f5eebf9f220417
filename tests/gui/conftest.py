import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel, QWidget

from attendance.access import passwords
from attendance.site import Site
from gui import theme
from gui.shell.window import MainWindow

PASSWORD = "correct horse"


class User:
    """Works a window as a person would, finding things by their accessible names.

    Everything looks in the dialog on top, or else in the window, and waits for what it needs.
    """

    password = PASSWORD

    def __init__(self, qtbot, window, monkeypatch):
        self.qtbot, self.window, self._monkeypatch = qtbot, window, monkeypatch

    @property
    def top(self):
        dialogs = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        return dialogs[-1] if dialogs else self.window

    def until(self, condition, seconds=15):
        """Returns the condition's first true value."""
        found = []

        def check():
            found[:] = [condition()]
            assert found[0], f"Gave up waiting. The screen says: {self.text()}"

        self.qtbot.waitUntil(check, timeout=seconds * 1000)
        return found[0]

    def settle(self):
        """Waits until no job is running."""
        window = self.window
        self.until(lambda: window.jobs.idle and (not window.context or window.context.jobs.idle))

    def find(self, name, kind=QWidget):
        def named(widget):
            text = widget.text().strip() if isinstance(widget, QAbstractButton) else None
            return name in (widget.accessibleName(), text) and widget.isVisible() and widget.isEnabled()

        # The last, so that a page's own button comes before the sidebar's.
        return self.until(lambda: [widget for widget in self.top.findChildren(kind) if named(widget)])[-1]

    def click(self, name):
        found = self.find(name, QAbstractButton)
        spot = found.rect().center()
        spot.setX(min(spot.x(), 14))
        self.qtbot.mouseClick(found, Qt.MouseButton.LeftButton, pos=spot)

    def type(self, name, text, *, enter=False):
        """Replaces what the field holds."""
        found = self.find(name)
        found.setFocus()
        self.qtbot.keyClick(found, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        self.qtbot.keyClick(found, Qt.Key.Key_Delete)
        if text.isascii():
            self.qtbot.keyClicks(found, text)
        else:
            found.insert(text)
        if enter:
            self.qtbot.keyClick(found, Qt.Key.Key_Return)

    def text(self):
        return "\n".join(shown.text() for shown in self.top.findChildren(QLabel) if shown.isVisible())

    def sees(self, text, seconds=15):
        self.until(lambda: text in self.text(), seconds)

    def go(self, key):
        """Returns the page, loaded."""
        self.window.context.go(key)
        self.until(lambda: key in self.window.shell.pages)
        self.settle()
        return self.window.shell.pages[key]

    def will_choose(self, *paths):
        """What the system's file and folder dialogs answer from now on."""
        names = [str(path) for path in paths]
        for dialog, answer in {
            "getSaveFileName": (names[0], ""),
            "getOpenFileName": (names[0], ""),
            "getOpenFileNames": (names, ""),
            "getExistingDirectory": names[0],
        }.items():
            self._monkeypatch.setattr(QFileDialog, dialog, lambda *_, answer=answer: answer)


@pytest.fixture
def open_window(qtbot, site, monkeypatch, caplog):
    """Opens a window on the ``site`` fixture's folder and clock, and returns its ``User``.

    Afterwards it is closed, and the test fails if a thread is left or an unexpected error was logged.
    """
    before, windows = set(threading.enumerate()), []

    def open_(*, set_up=True, unlock=True, **options):
        if set_up and not passwords.has_password(site):
            passwords.set_password(site, PASSWORD)
        theme.apply("light")
        window = MainWindow(
            site.folder,
            lambda folder: Site(folder, key_folder=site.key_folder, now=lambda: site.now()),
            **options,
        )
        windows.append(window)
        window.resize(1366, 730)
        window.show()
        user = User(qtbot, window, monkeypatch)
        if not options.get("demo"):
            user.settle()
        if unlock and window.desk and not options.get("kiosk"):
            window.desk.unlock()
            user.settle()
        return user

    yield open_
    for window in windows:
        window.shut_down()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [thread.name for thread in set(threading.enumerate()) - before] == []
    assert [record.exc_info for record in caplog.get_records("call") if record.exc_info] == []


@pytest.fixture
def user(open_window):
    """At the administration screens of a site that has been set up. Fill ``site`` first, or emit ``changed``."""
    return open_window()


@pytest.fixture
def window(user):
    return user.window
