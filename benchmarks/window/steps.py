"""The steps that timed actions are made of. Each method returns one, to be taken later."""

from PySide6.QtTest import QTest

from gui.widgets.tables import Table


class Steps:
    def __init__(self, user, scratch):
        self.user, self.scratch = user, scratch

    @property
    def table(self):
        """The first table of the view that shows."""
        view = next(page for page in self.user.window.shell.pages.values() if page.isVisible()).trail[-1]
        return next(table for table in view.findChildren(Table) if table.isVisible())

    def go(self, key):
        return lambda: self.user.window.context.go(key)

    def tab(self, title):
        return lambda: self.user.tab(title)

    def click(self, name):
        return lambda: self.user.click(name)

    def menu(self, name, item):
        return lambda: self.user.menu(name, item)

    def choose(self, name, text):
        # Not by the arrow keys, which would also start each choice on the way.
        return lambda: self.user.find(name).setCurrentText(text)

    def type(self, name, text):
        return lambda: self.user.find(name).setText(text)

    def date(self, name, day):
        return lambda: self.user.find(name).put(day)

    def select(self, row=0):
        return lambda: self.table.selectRow(row)

    def select_all(self):
        return lambda: self.table.selectAll()

    def open(self, row=0):
        def step():
            self.table.selectRow(row)
            self.table.chosen.emit(self.table.rows[row])

        return step

    def close(self):
        return lambda: self.user.top.reject()

    def file(self, name):
        """Names the file that the next dialog opens or saves."""
        return lambda: self.user.will_choose(self.scratch / name)

    def save_as(self, kind, name):
        return lambda: self.user.save(kind, self.scratch / name)

    def sign_in(self, name):
        return lambda: self.user.sign_in(name)

    def sign_out(self):
        return self.menu("Your account", "Sign out")

    def punch(self):
        """Tells the window that someone has punched. It waits 0.3 s before it looks."""

        def step():
            self.user.window.context.recorded.emit()
            self.user.pause(0.31)

        return step

    def own_record(self, button, person_id, pin):
        def step():
            self.user.click(button)
            QTest.keyClicks(self.user.window.focusWidget(), f"{person_id}\r")
            self.user.settle()
            QTest.keyClicks(self.user.window.focusWidget(), f"{pin}\r")

        return step
