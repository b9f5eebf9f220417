"""Works the real window from a script."""

import time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QTabBar, QWidget

from attendance.site import Site
from gui import theme
from gui.shell.window import MainWindow


class Driver:
    def __init__(self, site, look="light"):
        self.app = QApplication.instance() or QApplication([])
        theme.CHOICE.set(site, look)
        theme.apply(look)
        self.window = MainWindow(
            site.folder, lambda folder: Site(folder, key_folder=site.key_folder, now=site.now)
        )
        self.window.resize(1366, 730)
        self.window.show()
        self.wait(lambda: self.window.desk)
        self.context = self.window.context

    @property
    def top(self):
        return [self.window, *(dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible())][
            -1
        ]

    @property
    def view(self):
        """The innermost view of the page that is showing."""
        view = next(page for page in self.window.shell.pages.values() if page.isVisible()).trail[-1]
        return getattr(view, "current", view)

    def wait(self, condition, seconds=600):
        """In a real event loop, which sleeps as the application's does."""
        loop, timer, end = (
            QEventLoop(),
            QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer),
            time.monotonic() + seconds,
        )
        timer.timeout.connect(lambda: (condition() or time.monotonic() > end) and loop.quit())
        timer.start()
        loop.exec()
        if time.monotonic() > end:
            raise TimeoutError("The window did not get there.")

    def pause(self, seconds):
        end = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > end)

    def settle(self):
        self.wait(lambda: self.context.jobs.idle)

    def find(self, name, kind=QWidget):
        return [
            one for one in self.top.findChildren(kind) if one.accessibleName() == name and one.isVisible()
        ][-1]

    def click(self, name):
        self.find(name, QAbstractButton).click()

    def choose(self, name, text):
        box = self.find(name)
        box.setCurrentIndex(box.findText(text))

    def tab(self, title):
        bar = self.find("Sections", QTabBar)
        bar.setCurrentIndex(
            next(n for n in range(bar.count()) if bar.tabText(n) == title and bar.isTabVisible(n))
        )

    def open_row(self, table, number=0):
        table.selectRow(number)
        table.chosen.emit(table.rows[number])

    def close(self):
        self.window.shut_down()
        self.window.deleteLater()
