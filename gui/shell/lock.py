"""The password screen, and noticing that the administrator has walked away."""

import time

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeyEvent, QShowEvent, QWindow
from PySide6.QtWidgets import QFrame

from attendance.access import passwords
from attendance.errors import AttendanceError
from gui.context import Context
from gui.kiosk.camera_thumbnail import CameraThumbnail
from gui.widgets.basic import Banner, Card, Glyph, button, column, field, holder, label, row
from gui.widgets.dialogs import Form
from resources.language import tr

_INPUT = {QEvent.Type[name] for name in ("KeyPress", "MouseButtonPress", "MouseMove", "Wheel", "TouchBegin")}


class Idleness(QObject):
    """Times how long there has been no input. It filters only windows, to keep paint events out of Python."""

    def __init__(self, parent: QObject, app: QGuiApplication) -> None:
        super().__init__(parent)
        self.since = time.time()
        """The last input, by the wall clock, which unlike the monotonic one runs on while a laptop sleeps."""
        app.focusWindowChanged.connect(self.watch)

    def watch(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)

    @property
    def seconds(self) -> float:
        return abs(time.time() - self.since)

    def touch(self) -> None:
        self.since = time.time()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT:
            self.touch()
        return False


class LockScreen(QFrame):
    opened = Signal(str)
    """Emitted on unlocking, with a new recovery code if the old one was used."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("screen")
        self._context, self._busy = context, False
        self._password = field(tr("Password"), hint=tr("Administrator's password"), secret=True)
        form = Form()
        self._code = form.add(tr("Recovery code"), field(""))
        self._new = form.add(tr("New password"), field("", secret=True))
        self._again = form.add(tr("Password again"), field("", secret=True))
        self._recovery, self._problem = holder(form), Banner(tone="error")
        self._forgotten = button(
            tr("Forgotten the password?"), lambda: self._ask(recovering=True), kind="quiet"
        )
        self._cancel = button(tr("Use the password"), lambda: self._ask(recovering=False), kind="quiet")
        card = Card(
            row(None, Glyph("rollbook", 48), None),
            label(tr("Rollbook is locked"), "title", centre=True),
            self._password,
            self._recovery,
            self._problem,
            button(tr("Unlock"), self._submit, kind="primary"),
            button(tr("Open the kiosk"), context.kiosk_wanted.emit, icon="kiosk"),
            self._forgotten,
            self._cancel,
            margin=28,
        )
        card.setFixedWidth(440)
        middle = row(None, column(None, card, None), CameraThumbnail(context, 480, 360), None, spacing=32)
        self.setLayout(column(None, middle, None))

    def showEvent(self, event: QShowEvent) -> None:
        self._ask(recovering=False)

    def hideEvent(self, event: QHideEvent) -> None:
        for entry in (self._password, self._code, self._new, self._again):
            entry.setText("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._submit()

    def _ask(self, *, recovering: bool) -> None:
        self._problem.say("")
        self._password.setVisible(not recovering)
        self._forgotten.setVisible(not recovering)
        self._recovery.setVisible(recovering)
        self._cancel.setVisible(recovering)
        (self._code if recovering else self._password).setFocus()

    def _submit(self) -> None:
        site, recovering = self._context.site, self._recovery.isVisible()
        password, code, new = self._password.text(), self._code.text(), self._new.text()
        if self._busy or not (recovering or password):
            return
        if recovering and new != self._again.text():
            self._problem.say(tr("The two passwords differ."))
            return

        def check(_: object) -> str:
            if recovering:
                return passwords.recover(site, code, new)
            if not passwords.check_password(site, password):
                raise AttendanceError(tr("That is not the password."))
            return ""

        def ended() -> None:
            self._busy = False
            self._password.setText("")

        self._busy = True
        self._context.jobs.run(self, check, self.opened.emit, failed=self._problem.say, ended=ended)
