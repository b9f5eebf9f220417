"""What the administration screens need beyond ``User``: tabs, lists, tables and menus, by mouse and keys."""

import csv
from datetime import UTC, datetime

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QMenu, QTabBar, QTableView

from attendance.schedules import zone

LEFT = Qt.MouseButton.LeftButton


def set_clock(site, moment):
    """In London's winter, when its time is UTC."""
    site.now = lambda: datetime.fromisoformat(moment).replace(tzinfo=UTC)
    if zone.current(site) != "Europe/London":
        zone.change(site, "Europe/London")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Administrator:
    def __init__(self, user):
        self.user = user

    def __getattr__(self, name):
        return getattr(self.user, name)

    def click(self, name):
        self.user.click(name)
        self.settle()

    def fill(self, **fields):
        for name, text in fields.items():
            name = name.replace("_", " ")
            self.type(name, text)
            QTest.keyClick(self.find(name), Qt.Key.Key_End)

    def tab(self, title):
        bar = self.find("Sections", QTabBar)
        [number] = [n for n in range(bar.count()) if bar.tabText(n) == title and bar.isTabVisible(n)]
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(number).center())
        self.settle()

    def choose(self, name, text):
        box = self.find(name, QComboBox)
        wanted = box.findText(text)
        assert wanted >= 0, [box.itemText(n) for n in range(box.count())]
        if abs(wanted - box.currentIndex()) > 12:
            QTest.keyClicks(box, text.split()[0])
        for _ in range(abs(wanted - box.currentIndex())):
            QTest.keyClick(box, Qt.Key.Key_Down if wanted > box.currentIndex() else Qt.Key.Key_Up)
        assert box.currentText() == text
        self.settle()

    def menu(self, name, item):
        self.user.click(name)
        [menu] = [menu for menu in self.window.findChildren(QMenu) if menu.isVisible()]
        [action] = [action for action in menu.actions() if action.text() == item]
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        self.settle()

    def rows(self, name):
        """As they read on screen."""
        model = self.find(name, QTableView).model()
        columns = range(model.columnCount())
        return [[model.index(row, column).data() for column in columns] for row in range(model.rowCount())]

    def row(self, name, text):
        return next(row for row in self.rows(name) if text in row)

    def select(self, name, text, modifier=Qt.KeyboardModifier.NoModifier):
        table = self.find(name, QTableView)
        index = table.model().index(self.rows(name).index(self.row(name, text)), 1)
        table.scrollTo(index)
        QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(index).center())
        return table

    def open(self, name, text):
        QTest.keyClick(self.select(name, text), Qt.Key.Key_Return)
        self.settle()

    def save(self, kind, path):
        self.will_choose(path)
        self.menu("Save as…", kind)
        return path

    def give(self, path, text):
        path.write_text(text, encoding="utf-8")
        self.will_choose(path)
