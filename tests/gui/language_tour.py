"""Starts Rollbook as a user does, opens its pages, dialogs and kiosk, and prints each one's texts as a JSON line.

``python -m tests.gui.language_tour DATA [PICTURES]`` shows them in the language that is chosen for the window. It runs
in a process of its own, since that language is fixed at the start. With PICTURES, it saves a screenshot of each there.
"""

import json
import re
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QStackedWidget,
    QTabBar,
    QTableView,
    QWidget,
)

from cli.app import main
from resources import catalogues, language

# The English of the buttons that only open something.
OPENS = re.compile(r"(?!Print|From a folder).*…|Add an? .*|Add leave|Enrol someone")


def texts_of(widget):
    yield from (widget.accessibleName(), widget.toolTip())
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QLineEdit):
        yield widget.placeholderText()
    elif isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    elif isinstance(widget, QComboBox) and widget.count() < 40:
        # The long lists are of countries and time zones, whose names are not ours.
        yield from map(widget.itemText, range(widget.count()))
    elif isinstance(widget, QTableView) and (model := widget.model()):
        for column in range(model.columnCount()):
            yield model.headerData(column, Qt.Orientation.Horizontal)
            yield from (model.index(row, column).data() for row in range(min(model.rowCount(), 40)))
    yield from (action.text() for action in widget.findChildren(QAction))


class Tour:
    def __init__(self, pictures):
        from gui.shell.window import MainWindow
        from tests.support.user import User

        [self.window] = [one for one in QApplication.topLevelWidgets() if isinstance(one, MainWindow)]
        self.window.resize(1280, 720)
        self.user, self.pictures, self.opened = User(self.window, patience=60), pictures, set()
        self.english = {forms[0]: text for text, forms in catalogues.load(language.spoken()).texts.items()}

    def run(self):
        from gui.setup.first_run import FirstRun
        from gui.shell.pages import PAGES

        self.user.until(lambda: self.window.context)
        self.user.settle()
        if not self.window.desk:
            return self.steps("first run", self.window.findChild(FirstRun).findChild(QStackedWidget))
        self.note("locked")
        self.user.unlock()
        self.user.settle()
        for entry in PAGES:
            if self.shown(QAbstractButton, name=entry.title):
                self.page(entry.key, self.user.go(entry.key))
        self.window.desk.open_kiosk()
        self.note("kiosk")
        QTest.keyClicks(self.window.focusWidget(), "404\r0000\r")
        return self.note("kiosk keypad")

    def shown(self, kind, inside=None, name=None):
        found = (one for one in (inside or self.user.top).findChildren(kind) if one.isVisible())
        return [one for one in found if name in (None, one.accessibleName())]

    def note(self, place):
        self.user.settle()
        self.user.pause(0.3 if self.pictures else 0)
        widgets = self.shown(QWidget)
        texts = {text for widget in widgets for text in texts_of(widget) if text and isinstance(text, str)}
        print(json.dumps({"place": place, "texts": sorted(texts)}))
        if self.pictures:
            self.user.top.grab().save(str(self.pictures / f"{re.sub(r'[^A-Za-z0-9]+', '-', place)}.png"))

    def page(self, place, page, deeper=True):
        bar = next(iter(self.shown(QTabBar, page)), None)
        for number in [n for n in range(bar.count()) if bar.isTabVisible(n)] if bar else [None]:
            if bar:
                bar.setCurrentIndex(number)
            here = f"{place} {self.english.get(bar.tabText(number), bar.tabText(number))}" if bar else place
            self.user.settle()
            for table in self.shown(QTableView, page):
                table.selectRow(0)
            self.note(here)
            self.dialogs(here, page)
        if deeper and place in ("people", "classes"):
            if bar:
                # The tab that lists the classes.
                bar.setCurrentIndex(1)
                self.user.settle()
            QTest.keyClick(self.shown(QTableView, page)[0], Qt.Key.Key_Return)
            self.user.settle()
            self.page(f"{place} record", page, deeper=False)
            if place == "classes":
                self.shown(QAbstractButton, page, language.tr("Take roll call"))[0].click()
                self.user.settle()
                self.page("roll", page, deeper=False)

    def dialogs(self, place, page):
        for name in [one.accessibleName() for one in self.shown(QAbstractButton, page) if one.isEnabled()]:
            english = self.english.get(name, name)
            if OPENS.fullmatch(english) and english not in self.opened:
                self.opened.add(english)
                for found in self.shown(QAbstractButton, page, name)[:1]:
                    found.click()
                self.user.settle()
                if popup := QApplication.activePopupWidget():
                    popup.close()
                while self.user.top is not self.window:
                    self.note(f"{place} {english}")
                    for stack in self.shown(QStackedWidget)[:1]:
                        self.steps(f"{place} {english}", stack)
                    self.user.top.reject()
                    self.user.settle()

    def steps(self, place, stack):
        for number in range(stack.count()):
            stack.setCurrentIndex(number)
            self.note(f"{place} step {number}")


def run(data, pictures=None):
    def tour(_):
        import recognition.sources.webcams

        recognition.sources.webcams._enumerate = lambda backend: []
        made = Tour(pictures and Path(pictures))
        try:
            made.run()
        finally:
            made.window.shut_down()
        return 0

    for dialog in ("getSaveFileName", "getOpenFileName"):
        setattr(QFileDialog, dialog, lambda *_: ("", ""))
    QFileDialog.getOpenFileNames, QFileDialog.getExistingDirectory = lambda *_: ([], ""), lambda *_: ""
    QApplication.exec = tour
    main(["--data", data])


if __name__ == "__main__":
    run(*sys.argv[1:])
