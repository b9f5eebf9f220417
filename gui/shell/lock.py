"""The screen for signing in, and noticing that whoever signed in has walked away."""

import time

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeyEvent, QShowEvent, QWindow
from PySide6.QtWidgets import QFrame, QLineEdit

from attendance.access import accounts
from gui.access import Access
from gui.context import Context
from gui.forms import NewPassword, OneJobAtATime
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


class LockScreen(QFrame, OneJobAtATime):
    opened = Signal(object, str)
    """Emitted on signing in with the ``Access``, and a new recovery code if the old one was used."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("screen")
        self._site, self._jobs = context.site, context.jobs
        self._needs_name = self._recovering = False
        self.name = field(tr("Account name"), hint=tr("Account name"))
        self._password = field(tr("Password"), hint=tr("Password"), secret=True)
        form = Form()
        self._code = form.add(tr("Recovery code"), field(""))
        self._new = NewPassword(form, tr("New password"))
        text = tr("Only owners have a recovery code. Anyone else asks an owner to reset their password.")
        self._whose_code = label(text, "muted", wrap=True)
        self._recovery, self.problem = holder(column(self._whose_code, form)), Banner(tone="error")
        self._forgotten = button(
            tr("Forgotten the password?"), lambda: self._ask(recovering=True), kind="quiet"
        )
        self._cancel = button(tr("Use the password"), lambda: self._ask(recovering=False), kind="quiet")
        card = Card(
            row(None, Glyph("rollbook", 48), None),
            label(tr("Rollbook is locked"), "title", centre=True),
            self.name,
            self._password,
            self._recovery,
            self.problem,
            button(tr("Unlock"), self._submit, kind="primary"),
            button(tr("Open the kiosk"), context.kiosk_wanted.emit, icon="kiosk"),
            self._forgotten,
            self._cancel,
            margin=28,
        )
        card.setFixedWidth(440)
        middle = row(None, column(None, card, None), CameraThumbnail(context, 480, 360), None, spacing=32)
        self.setLayout(column(None, middle, None))
        context.changed.connect(self._count_accounts)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask(recovering=False)
        self._count_accounts()

    def hideEvent(self, event: QHideEvent) -> None:
        for entry in (self.name, self._password, self._code, self._new.first, self._new.again):
            entry.setText("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._submit()

    def _count_accounts(self) -> None:
        def show(needs_name: bool) -> None:
            if needs_name != self._needs_name:
                self._needs_name = needs_name
                self._show_fields()

        self._jobs.load(self, lambda _: accounts.needs_name(self._site), show, title=None)

    def _ask(self, *, recovering: bool) -> None:
        self.problem.say("")
        self._recovering = recovering
        self._show_fields()

    def _show_fields(self) -> None:
        recovering = self._recovering
        self.name.setVisible(self._needs_name and not recovering)
        self._password.setVisible(not recovering)
        self._forgotten.setVisible(not recovering)
        self._whose_code.setVisible(self._needs_name)
        self._recovery.setVisible(recovering)
        self._cancel.setVisible(recovering)
        if self.isVisible():
            self._first_empty().setFocus()

    def _first_empty(self) -> QLineEdit:
        if self._recovering:
            return self._code
        return self.name if self._needs_name and not self.name.text().strip() else self._password

    def _submit(self) -> None:
        site, code = self._site, self._code.text()
        name, password = self.name.text() if self._needs_name else "", self._password.text()

        def recover(new: str) -> tuple[Access, str]:
            signed_in, new_code = accounts.recover(site, code, new)
            return Access.read(signed_in), new_code

        def sign_in(_: object) -> tuple[Access, str]:
            return Access.read(accounts.sign_in(site, name, password)), ""

        def done(found: tuple[Access, str]) -> None:
            self.opened.emit(*found)

        if self._recovering:
            self.run_job(self._new.given_to(recover), done)
        elif self._first_empty() is self.name or not password:
            self._first_empty().setFocus()
        elif not self._job:
            self._password.setText("")
            self.run_job(sign_in, done)
            # A command or another station may have added an account since this screen was shown.
            self._count_accounts()
