"""Switches between the lock screen, the kiosk and the administration pages."""

from collections.abc import Sequence
from typing import cast

import shiboken6
from PySide6.QtCore import QEvent, QObject, QSize, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QStackedWidget, QWidget

from attendance.access import passwords
from attendance.access.rights import Right
from attendance.people.roster import Person
from gui.access import Access
from gui.context import Context
from gui.enrol.wizard import Wizard
from gui.kiosk.awake import Awake
from gui.kiosk.camera_thumbnail import CameraThumbnail
from gui.kiosk.screen import Kiosk
from gui.setup.recovery_code import show_recovery_code
from gui.shell.account_button import account_button
from gui.shell.lock import Idleness, LockScreen
from gui.shell.notices import Notices
from gui.shell.sidebar import Sidebar
from gui.widgets import toasts
from gui.widgets.basic import button, clear, row, timer
from gui.widgets.dialogs import Dialog
from resources.language import tr

# Someone who touches Administration at the door and walks off must not leave the door without its kiosk.
_BACK_TO_KIOSK_SECONDS = 30


class ScreenSwitcher(QStackedWidget):
    """Shows one screen at a time, and starts locked. Once the kiosk has been opened, idleness returns to it."""

    def __init__(self, context: Context, *, fills_screen: bool = True) -> None:
        """Without ``fills_screen``, the kiosk stays within the window."""
        super().__init__()
        self._context, self._awake, self._fills_screen = context, Awake(self), fills_screen
        self.shell, self._lock = Sidebar(context), LockScreen(context)
        self.signed_in: Context | None = None
        """The context of the account whose pages are open. It is kept behind the lock, in case they come back."""
        self.kiosk: Kiosk | None = None
        self.guarded = False
        """Whether the kiosk has been opened, with no password given since."""
        self._put_away: list[QDialog] = []
        self._idle_minutes = passwords.IDLE_MINUTES.default
        self._was_maximised = False
        self.addWidget(self._lock)
        self.addWidget(self.shell)
        door = CameraThumbnail(context, 160, 80)
        self.shell.moved.connect(lambda key: door.want(key not in ("live", "cameras")))
        self._notices, self._who = Notices(context), row()
        self.shell.body.insertWidget(0, self._notices)
        self.shell.footer.addWidget(door)
        self.shell.footer.addLayout(self._who)
        lock = button(tr("Lock"), self.lock, icon="lock", bare=True)
        kiosk = button(tr("Open the kiosk"), self.open_kiosk, icon="kiosk")
        self.shell.footer.addLayout(row(kiosk, lock, spacing=6, grow=kiosk))
        QShortcut(QKeySequence("Ctrl+L"), self.shell).activated.connect(self.lock)
        self.idleness = Idleness(self, cast(QGuiApplication, QGuiApplication.instance()))
        self.idleness.watch(context.window.windowHandle())
        context.window.installEventFilter(self)
        self._lock.opened.connect(self.unlock)
        context.kiosk_wanted.connect(self.open_kiosk)
        context.enrolment_wanted.connect(self._enrol)
        context.changed.connect(self._read_settings)
        context.changed.connect(self._follow_account)
        timer(self, 1000, self._follow_account).start()
        timer(self, 1000, self._check_idleness).start()
        self._read_settings()
        self._put_dialogs_away()

    @property
    def locked(self) -> bool:
        return self.currentWidget() is not self.shell

    def lock(self) -> None:
        # Not at a door, where anyone could read it.
        if self.signed_in and (account := self.signed_in.access.account) and not self.guarded:
            self._lock.name.setText(account.name)
        self._show(self._lock)

    def sign_out(self) -> None:
        self._serve(None)
        self.lock()

    def unlock(self, access: Access, new_code: str = "") -> None:
        """Shows the pages of an account that has given its password. Those of any other are thrown away first."""
        if not self.signed_in or self.signed_in.access != access:
            self._serve(access)
        if self.guarded and self._fills_screen:
            window = self._context.window
            window.showMaximized() if self._was_maximised else window.showNormal()
        self.guarded = False
        self._show(self.shell)
        while self._put_away:
            if shiboken6.isValid(dialog := self._put_away.pop(0)):
                dialog.show()
        if new_code and self.signed_in:
            show_recovery_code(self, self.signed_in.jobs, new_code)

    def open_kiosk(self) -> None:
        if not self.kiosk:
            self.kiosk = Kiosk(self._context)
            self.kiosk.leave_wanted.connect(self.lock)
            self.addWidget(self.kiosk)
        window = self._context.window
        if not self.guarded:
            self.guarded, self._was_maximised = True, window.isMaximized()
        self._show(self.kiosk)
        if self._fills_screen:
            window.showFullScreen()

    def minimumSizeHint(self) -> QSize:
        """Leaves out the hidden pages at a door, since they would make the window larger than a small screen."""
        return self.kiosk.minimumSizeHint() if self.kiosk and self.guarded else super().minimumSizeHint()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A job that ends behind the lock may open a dialog.
        if event.type() == QEvent.Type.WindowBlocked and self.locked:
            QTimer.singleShot(0, self, self._put_dialogs_away)
        return False

    def _serve(self, access: Access | None, *, stay: bool = False) -> None:
        """Removes all that the last account had open or running, and starts afresh for this one, if any."""
        # Before anyone has signed in, a dialog can only be the outcome of a restore.
        if self.signed_in or not (access and Right.RESTORE in access.rights):
            self._discard_dialogs()
        if self.signed_in:
            self.signed_in.jobs.stop()
        for toast in toasts.showing(self):
            toast.dismiss()
        self.signed_in = self._context.signed_in(access) if access else None
        self.shell.serve(self.signed_in or self._context, stay=stay)
        self._notices.serve(self.signed_in or self._context)
        clear(self._who)
        if self.signed_in:
            self._who.addWidget(account_button(self.signed_in, self.sign_out))

    def _discard_dialogs(self) -> None:
        if popup := QApplication.activePopupWidget():
            popup.close()
        self._put_away.clear()
        for dialog in self._context.window.findChildren(Dialog):
            dialog.hide()
            dialog.deleteLater()

    def _follow_account(self) -> None:
        """Signs out an account that has been disabled, and starts afresh for one whose rights have changed."""
        if self.locked or not (context := self.signed_in):
            return

        def follow(access: Access) -> None:
            # A system dialog runs inside its page's code, so the page cannot be deleted until it closes.
            is_blocked = not isinstance(QApplication.activeModalWidget(), Dialog | None)
            if access == context.access or self.locked or is_blocked:
                return
            if access.account and access.account.disabled:
                self.sign_out()
                self._lock.problem.say(tr("Your account has been disabled. Ask an owner."))
            else:
                self._serve(access, stay=True)
                context.toast(tr("Your account has been changed. These are its pages now."), "info")

        context.jobs.load(
            self, lambda _: Access.read(context.site), follow, title=None, failed=lambda _: None
        )

    def _enrol(self, people: Sequence[Person]) -> None:
        if self.signed_in and self.signed_in.may(Right.PEOPLE):
            Wizard(self.signed_in, people).open()

    def _show(self, screen: QWidget) -> None:
        self.setCurrentWidget(screen)
        self.updateGeometry()
        self.idleness.touch()
        self._awake.keep(self.guarded)
        if self.locked:
            for toast in toasts.showing(self):
                toast.dismiss()
        self._put_dialogs_away()

    def _put_dialogs_away(self) -> None:
        """Hides any open dialogs while locked. Unlocking brings them back as they were."""
        if self.locked:
            if popup := QApplication.activePopupWidget():
                popup.close()
            for dialog in self._context.window.findChildren(QDialog):
                if dialog.isVisible():
                    dialog.hide()
                    # Qt's own dialogs block, and hiding one has cancelled it.
                    if isinstance(dialog, Dialog):
                        self._put_away.append(dialog)

    def _read_settings(self) -> None:
        def keep(minutes: int) -> None:
            self._idle_minutes = minutes

        self._context.jobs.load(
            self, lambda _: passwords.IDLE_MINUTES.get(self._context.site), keep, title=None
        )

    def _check_idleness(self) -> None:
        self._put_dialogs_away()
        idle = self.idleness.seconds
        if not self.locked and idle > 60 * self._idle_minutes:
            self.open_kiosk() if self.kiosk else self.lock()
        elif self.kiosk and self.currentWidget() is self._lock and idle > _BACK_TO_KIOSK_SECONDS:
            self.open_kiosk()
