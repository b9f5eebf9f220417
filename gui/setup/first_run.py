"""The steps that set Rollbook up. They come back at each start until there is an owner."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QFrame, QLineEdit, QRadioButton, QStackedWidget, QWidget

from attendance import settings
from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.errors import AttendanceError
from attendance.faces import models
from attendance.schedules import zone
from attendance.site import Site
from gui.access import Access
from gui.cameras.form import CameraForm
from gui.context import Context
from gui.forms import NewPassword, OneJobAtATime
from gui.setup import pay
from gui.setup.models import InstallButtons
from gui.setup.recovery_code import RecoveryCode
from gui.setup.restore import offer_restore
from gui.stations import forms
from gui.widgets.basic import Banner, Card, EmptyState, Glyph, Part, button, column, holder, label, row
from gui.widgets.dialogs import Dialog, Form
from gui.widgets.languages import WindowLanguage
from gui.widgets.steps import Steps
from resources.language import WINDOW_LANGUAGES, speaking, spoken, tr

WELCOME, ORGANISATION, PASSWORD, CODE, CAMERA, MODELS, READY = range(7)


def _panel(title: str, text: str, *parts: Part) -> QWidget:
    heading = column(label(title, "title"), label(text, "muted", wrap=True), spacing=2)
    return holder(column(heading, *parts, spacing=16))


def _language_title() -> str:
    """Returns "Language" in each of the window's languages, for someone who cannot read the one it opened in."""
    words = []
    for code in WINDOW_LANGUAGES:
        with speaking(code):
            words.append(tr("Language"))
    return " · ".join(words)


def add_first_owner(site: Site, name: str, password: str) -> tuple[Access, str]:
    """Returns the owner, signed in, and their recovery code. Call it in a job."""
    # Otherwise a window left at this step could add an owner to a site that has since been set up.
    if accounts.has_password(site):
        raise AttendanceError(tr("There is an owner already."), tr("Start Rollbook again."))
    account, code = accounts.add(site, Account(name, "owner"), password)
    return Access.read(site.signed_in_as(account)), code


class _SearchBox(QComboBox):
    """A list that is searched by typing any part of an item. What is typed replaces what it shows."""

    def __init__(self) -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        if completer := self.completer():
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        # Afterwards, since the click that gives it the focus would clear the selection.
        if event.reason() == Qt.FocusReason.MouseFocusReason and (text := self.lineEdit()):
            QTimer.singleShot(0, self, text.selectAll)


class FirstRun(QFrame, OneJobAtATime):
    demo_wanted = Signal()
    joined = Signal()
    """The data folder has become a station, here or by a command, so these steps no longer apply."""
    finished = Signal(bool)
    """Emitted with whether to enrol someone now."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("screen")
        self._context, self._jobs, self._has_models = context, context.jobs, False
        self.owner: Access | None = None
        """The first owner, signed in, once their account has been made."""
        self._steps = Steps(
            [tr("Organisation"), tr("Account"), tr("Recovery code"), tr("Camera"), tr("Models"), tr("Ready")]
        )
        self._stack, self.problem = QStackedWidget(), Banner(tone="error")
        self._code, self._camera_place = RecoveryCode(context.jobs), column()
        self._camera: CameraForm | None = None
        for panel in (
            self._welcome(),
            self._organisation(),
            self._password(),
            _panel(tr("Your recovery code"), tr("Your account is made."), self._code, None),
            _panel(tr("Choose a camera"), tr("More can be added later, under Cameras."), self._camera_place),
            self._models(),
            self._ready(),
        ):
            self._stack.addWidget(panel)
        self._back = button(tr("Back"), lambda: self._show(self._step - 1))
        self._skip = button(tr("Skip for now"), self._advance, kind="quiet")
        self._next = button(tr("Next"), self._go_forward, kind="primary")
        self._install = InstallButtons(context, self._advance, self.problem.say, "primary")
        buttons = row(self._back, None, self._skip, self._install, self._next)
        card = Card(self._steps, self._stack, self.problem, buttons, margin=28)
        card.body.setSpacing(18)
        card.setFixedWidth(900)
        card.setMinimumHeight(560)
        self.setLayout(column(None, row(None, card, None), None, margin=8, spacing=0))
        self._show(WELCOME)
        context.sync.looked.connect(self._notice_joining)
        site = context.site
        context.jobs.load(
            self,
            lambda _: (
                settings.ORGANISATION.get(site),
                settings.KIND.get(site),
                zone.choices(),
                zone.current(site),
                models.are_installed(site),
                pay.read(site),
            ),
            self._fill,
        )

    @property
    def _step(self) -> int:
        return self._stack.currentIndex()

    def showEvent(self, event: QShowEvent) -> None:
        # Focus that was given before it had a window is lost.
        if self._step == WELCOME:
            self._start.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._step in (ORGANISATION, PASSWORD):
            self._go_forward()

    def _notice_joining(self) -> None:
        # While a dialog is open, joining may not have finished.
        is_busy = any(dialog.isVisible() for dialog in self.window().findChildren(Dialog))
        if self._context.sync.state.is_station and self.isVisible() and not (self.owner or is_busy):
            self.joined.emit()

    def _welcome(self) -> QWidget:
        context = self._context
        self._start = button(tr("Set up Rollbook"), self._advance, kind="primary")
        demo = button(tr("Try the demo first"), self.demo_wanted.emit, icon="play")
        restore = button(
            tr("Restore a backup…"),
            lambda: offer_restore(self, context.jobs, context.site.folder, context.reopen),
            kind="quiet",
        )
        join = button(tr("Join with an invitation…"), partial(forms.join, self, context), kind="quiet")
        text = tr("Attendance by face, for a workplace or a school.\nEverything stays on this computer.")
        about_demo = tr(
            "The demo is a made-up workplace or school to look around. It needs no camera and no download."
        )
        language = WindowLanguage()
        language.setFixedWidth(260)
        choosing = Form()
        choosing.add(_language_title(), language)
        return holder(
            column(
                row(None, holder(choosing)),
                None,
                row(None, Glyph("rollbook", 76), None),
                label(tr("Welcome to Rollbook"), "figure", centre=True),
                label(text, "large", centre=True),
                row(None, self._start, demo, None, margin=12),
                label(about_demo, "muted", centre=True),
                None,
                row(None, join, restore, None),
            )
        )

    def _organisation(self) -> QWidget:
        form = Form()
        self._name = form.add(
            tr("Organisation"), QLineEdit(), tr("It appears on reports, the kiosk and the consent notice.")
        )
        self._name.setMaxLength(120)
        self._workplace = QRadioButton(tr("A workplace, with shifts and hours"))
        self._school = QRadioButton(tr("A school, with classes and roll call"))
        form.add(tr("This is"), holder(row(self._workplace, self._school, None, spacing=16)))
        self._zone = form.add(tr("Time zone"), _SearchBox(), tr("Type a city to search."))
        self._pay = pay.PayQuestions(form)
        self._zone.currentTextChanged.connect(self._pay.follow_zone)
        self._school.toggled.connect(lambda school: self._pay.show_for(workplace=not school))
        return _panel(tr("About your organisation"), tr("All of this can be changed later."), form, None)

    def _password(self) -> QWidget:
        form = Form()
        self._owner_name = form.add(
            tr("Your name"), QLineEdit(), tr("The audit log and your corrections show it.")
        )
        self._secret = NewPassword(form, tr("Password"))
        text = tr("You are the owner, who may do everything. Accounts for others can be added later.")
        return _panel(tr("Make your account"), text, form, None)

    def _models(self) -> QWidget:
        def card(title: str, tone: str, *points: str) -> Card:
            lines = (row(Glyph(tone, 20, tone), label(point, wrap=True), spacing=10) for point in points)
            return Card(*lines, None, title=title)

        better = card(
            tr("With the models (recommended)"),
            "success",
            tr("Recognises people far more reliably"),
            tr("Suits thousands of people"),
            tr("One download of 15 MB, and then it works offline"),
        )
        basic = card(
            tr("Without them: the basic engine"),
            "info",
            tr("Is often unsure, and then asks for a PIN"),
            tr("Suits a small group"),
            tr("Can be upgraded later, and no one enrols again"),
        )
        text = tr("If this computer has no internet, bring the model files in a folder.")
        return _panel(tr("Install the face models"), text, row(better, basic, spacing=16), None)

    def _ready(self) -> QWidget:
        self._enrol = button(tr("Enrol the first person"), lambda: self.finished.emit(True), kind="primary")
        later = button(tr("Later"), lambda: self.finished.emit(False))
        text = tr("Enrolling someone takes about half a minute. The Today page lists what is left to set up.")
        return EmptyState("success", tr("Rollbook is ready"), text, self._enrol, later)

    def _fill(self, found: tuple[str, str, list[str], str, bool, pay.Found]) -> None:
        name, kind, zones, place, self._has_models, about_pay = found
        self._pay.fill(about_pay)
        self._name.setText(name)
        (self._school if kind == "school" else self._workplace).setChecked(True)
        with QSignalBlocker(self._zone):
            self._zone.addItems(zones)
            self._zone.setCurrentText(place)
        self._pay.follow_zone(place)

    def _show(self, step: int) -> None:
        if step == CAMERA and not self._camera:
            self._camera = CameraForm(self._context)
            self._camera_place.addWidget(self._camera)
        self._stack.setCurrentIndex(step)
        self.problem.say("")
        self._steps.setVisible(step != WELCOME)
        self._steps.reach(max(step - 1, 0))
        self._back.setVisible(step in (ORGANISATION, PASSWORD, CAMERA))
        self._skip.setVisible(step in (CAMERA, MODELS))
        self._install.setVisible(step == MODELS)
        self._next.setVisible(ORGANISATION <= step <= CAMERA)
        first: dict[int, QWidget] = {
            WELCOME: self._start,
            ORGANISATION: self._name,
            PASSWORD: self._owner_name,
            # Not Next, or a second Enter would skip the only showing of the code.
            CODE: self._code,
            MODELS: self._install.download,
            READY: self._enrol,
        }
        first.get(step, self._next).setFocus()

    def _advance(self, *_: object) -> None:
        # A download that was skipped may finish while the last step shows.
        step = min(self._step + 1, READY)
        self._show(step + (step == MODELS and self._has_models))

    def _go_forward(self) -> None:
        if self._step == ORGANISATION:
            self._save_organisation()
        elif self._step == PASSWORD:
            self._add_owner()
        elif self._step == CAMERA and self._camera:
            self.run_job(self._camera.read(), self._advance)
        else:
            self._advance()

    def _add_owner(self) -> None:
        name = self._owner_name.text().strip()
        add = partial(add_first_owner, self._context.site, name)

        def show_code(made: tuple[Access, str]) -> None:
            self.owner = made[0]
            self._code.code.setText(made[1])
            self._advance()

        self.run_job(self._secret.given_to(add) if name else tr("Type your name."), show_code)

    def _save_organisation(self) -> None:
        site, name, place = self._context.site, self._name.text().strip(), self._zone.currentText()
        kind = "school" if self._school.isChecked() else "workplace"
        answers = self._pay.answers()

        def save(_: object) -> None:
            if place != zone.current(site):
                zone.change(site, place)
            settings.ORGANISATION.set(site, name)
            settings.KIND.set(site, kind)
            if settings.LANGUAGE.get(site) == settings.LANGUAGE.default != spoken():
                settings.LANGUAGE.set(site, spoken())
            if kind == "workplace":
                pay.save(site, answers)

        self.run_job(save if name else tr("Type your organisation's name."), self._advance)
