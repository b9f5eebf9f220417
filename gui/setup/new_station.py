"""The screens that a station which has just joined shows in place of first run."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QProgressBar

from attendance.access import accounts
from gui.cameras.form import CameraForm
from gui.context import Context
from gui.forms import NewPassword, OneJobAtATime
from gui.setup.first_run import add_first_owner
from gui.stations import forms
from gui.widgets.basic import Banner, Card, Part, button, column, field, holder, label, row
from gui.widgets.dialogs import Form
from resources.language import tr


class _Screen(QFrame, OneJobAtATime):
    """A card in the middle of the window."""

    finished = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("screen")
        self._context, self._jobs, self.problem = context, context.jobs, Banner(tone="error")

    def _lay_out(self, title: str, text: str, width: int, *parts: Part) -> None:
        card = Card(label(title, "title"), label(text, "muted", wrap=True), *parts, margin=28)
        card.setFixedWidth(width)
        self.setLayout(column(None, row(None, card, None), None))


class Fetching(_Screen):
    """Shows until the first fetch has finished, with the reason while it fails."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        bar = QProgressBar(maximum=0, textVisible=False)
        bar.setAccessibleName(tr("Fetching"))
        again = button(tr("Join again…"), partial(forms.join_again, self, context))
        address = button(tr("Change the server's address…"), partial(forms.change_address, self, context))
        self._remedies = holder(row(None, again, address))
        self._remedies.hide()
        text = tr(
            "This computer has joined, so delete the invitation. "
            "A large organisation's data takes a minute or so to arrive."
        )
        self._lay_out(tr("Fetching from the server…"), text, 620, bar, self.problem, self._remedies)
        context.sync.looked.connect(self._follow)

    def _follow(self) -> None:
        sync = self._context.sync
        self.problem.say(sync.failure and f"{sync.failure} {tr('Rollbook goes on trying.')}")
        self._remedies.setVisible(bool(sync.failure))
        if sync.state.is_ready:
            self.finished.emit()


class FirstOwner(_Screen):
    """For an office of an organisation that was set up by commands, and so has no account to sign in to."""

    made = Signal(object, str)
    """Emitted with the owner's ``Access`` and recovery code. ``finished`` means that another station made one."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        form = Form()
        self._name = form.add(tr("Your name"), field(""))
        self._password = NewPassword(form, tr("Password"))
        self._password.again.returnPressed.connect(self._save)
        text = tr("Make the first account, which may do everything. It works at every office station.")
        save = row(None, button(tr("Save"), self._save, kind="primary"))
        self._lay_out(tr("This organisation has no owner yet"), text, 560, form, self.problem, save)
        context.changed.connect(self._look_for_owner)

    def showEvent(self, event: QShowEvent) -> None:
        self._name.setFocus()

    def _save(self) -> None:
        name = self._name.text().strip()
        work = self._password.given_to(partial(add_first_owner, self._context.site, name))
        self.run_job(work if name else tr("Type your name."), lambda made: self.made.emit(*made))

    def _look_for_owner(self) -> None:
        def follow(has_one: bool) -> None:
            if has_one and not self._job:
                self.finished.emit()

        self._jobs.load(self, lambda _: accounts.has_password(self._context.site), follow, title=None)


class DoorPassword(_Screen):
    """Asks for a door's password, if the door has none yet."""

    made = Signal(str)
    """Emitted with the door's recovery code."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        form = Form()
        self._password = NewPassword(form, tr("Password"))
        self._password.again.returnPressed.connect(self._save)
        text = tr("It is needed to leave the kiosk and to set up the cameras. It opens no one's records.")
        save = row(None, button(tr("Save"), self._save, kind="primary"))
        self._lay_out(tr("Choose this door's password"), text, 560, form, self.problem, save)

    def showEvent(self, event: QShowEvent) -> None:
        self._password.first.setFocus()

    def _save(self) -> None:
        work = self._password.given_to(partial(accounts.set_password, self._context.site))
        self.run_job(work, self.made.emit)


class DoorCamera(_Screen):
    """The last step before a new door opens its kiosk."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        camera = CameraForm(context)
        skip = button(tr("Skip for now"), self.finished.emit, kind="quiet")
        save = button(
            tr("Save and open the kiosk"),
            lambda: self.run_job(camera.read(), lambda _: self.finished.emit()),
            kind="primary",
        )
        text = tr("Without one, people use their ID and PIN. It can be changed later, under Cameras.")
        self._lay_out(tr("Choose this door's camera"), text, 900, camera, self.problem, row(None, skip, save))
