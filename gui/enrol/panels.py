"""What each step of the wizard shows. The wizard decides what happens."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QButtonGroup,
    QGridLayout,
    QLineEdit,
    QRadioButton,
    QTabWidget,
    QWidget,
)

from attendance.people.roster import Person
from gui.context import Context
from gui.enrol.draft import Draft, Shot
from gui.enrol.picker import PersonPicker
from gui.feeds.preview import Portrait
from gui.widgets.basic import Banner, EmptyState, button, clear, column, field, holder, label, row, scrolling
from gui.widgets.dialogs import Form
from gui.widgets.fields import check_box
from gui.widgets.languages import NoticeViewer, language_options
from resources.language import tr, trn

_SHOTS, _ACROSS = 5, 5


class WhoPanel(QTabWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.picker, form = PersonPicker(context), Form()
        self._fields = [form.add(name, QLineEdit()) for name in (tr("ID"), tr("Name"), tr("Department"))]
        self._fields[0].setPlaceholderText(tr("Staff or student number, or what their badge types"))
        self._fields[2].setPlaceholderText(tr("Optional"))
        self.addTab(holder(column(self.picker, margin=(0, 16, 0, 0))), tr("From the roster"))
        self.addTab(holder(column(form, None, margin=(0, 16, 0, 0))), tr("Someone new"))
        self.tabBar().setAccessibleName(tr("Who to enrol"))
        self.picker.loaded.connect(self._choose_tab)
        self._first = True

    @property
    def new(self) -> bool:
        return self.currentIndex() == 1

    def reset(self) -> None:
        for entry in (*self._fields, self.picker.search):
            entry.clear()
        self.picker.load()

    def person(self) -> Person | None:
        person_id, name, department = (entry.text() for entry in self._fields)
        return Person(person_id, name, department) if self.new else self.picker.table.current()

    def _choose_tab(self, count: int) -> None:
        self.setTabEnabled(0, count > 0)
        if self._first and not self.picker.anyone_waits:
            self.setCurrentIndex(1)
        self._first = False
        (self._fields[0] if self.new else self.picker.search).setFocus()


class ConsentPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.notice = NoticeViewer()
        self.cannot_turn = check_box(tr("Cannot turn their head (gives face and PIN)"))
        self.agrees = QRadioButton(tr("They have read this and agree"))
        self.by_guardian = QRadioButton(tr("A parent or guardian agrees for them"))
        self.declines = QRadioButton(tr("They do not agree, and will use an ID and PIN instead"))
        self._group = QButtonGroup(self)
        for choice in (self.agrees, self.by_guardian, self.declines):
            self._group.addButton(choice)
        self.guardian = field(tr("Guardian's name"), hint=tr("Guardian's name"))
        self.by_guardian.toggled.connect(self.guardian.setEnabled)
        choices = column(
            row(self.agrees, None), row(self.by_guardian, self.guardian), row(self.declines, None), spacing=0
        )
        self.setLayout(column(self.notice, choices, row(self.cannot_turn, None), spacing=8))
        # An answer is to the text that was on screen when it was given.
        self.notice.language.currentIndexChanged.connect(self._clear_answer)

    def reset(self, draft: Draft) -> None:
        """Shows the notice with no answer selected, since consent has to be given actively."""
        self.notice.language.offer(language_options(draft.person.language))
        self.notice.language.choose(draft.person.language)
        self.notice.offer(draft.notices)
        self.cannot_turn.setChecked(draft.person.cannot_turn)
        self.declines.setVisible(not draft.has_face)
        self.guardian.clear()
        self._clear_answer()

    def _clear_answer(self) -> None:
        self._group.setExclusive(False)
        for choice in self._group.buttons():
            choice.setChecked(False)
        self._group.setExclusive(True)
        self.guardian.setEnabled(False)


class CapturePanel(QWidget):
    def __init__(self, choose_photos: Callable[[], None]) -> None:
        super().__init__()
        self._title, self._text = label("", "heading", wrap=True), label("", "muted", wrap=True)
        self._count = label("", "strong")
        self._shots = [Portrait(tr("Shot {number}").format(number=n + 1), 52) for n in range(_SHOTS)]
        self._progress = holder(column(self._count, row(*self._shots, None, spacing=6), spacing=6))
        drop = label(tr("Or drop photos of them on this window."), "muted", wrap=True)
        choose = button(tr("Choose photos…"), choose_photos, icon="photo")
        self.setLayout(column(self._title, self._text, self._progress, None, drop, choose))

    def reset(self, *, camera: bool) -> None:
        self._title.setText(tr("Fit the face in the outline") if camera else tr("No camera is in use"))
        self._text.setText(
            tr("Follow the words on the picture. The shots are taken by themselves.")
            if camera
            else tr("Choose or add a camera, or use photos. Five clear ones from different days are ideal.")
        )
        self._progress.setVisible(camera)
        self.show_shots([])

    def show_shots(self, pictures: Sequence[QImage]) -> None:
        self._count.setText(tr("{done} of {count} shots").format(done=len(pictures), count=_SHOTS))
        for number, shot in enumerate(self._shots):
            shot.show_picture(pictures[number] if number < len(pictures) else None)


class CheckPanel(QWidget):
    def __init__(
        self, remove: Callable[[Shot], None], retake: Callable[[], None], add: Callable[[], None]
    ) -> None:
        super().__init__()
        self._remove, self._grid = remove, QGridLayout()
        self._count, self._skipped = label("", "heading"), Banner(tone="warning")
        self._empty = EmptyState("photo", tr("No usable photo"), tr("Retake the shots, or add other photos."))
        actions = button(tr("Retake"), retake, icon="refresh"), button(tr("Add photos…"), add, icon="photo")
        advice = label(tr("Remove any that is blurred or shows someone else."), "muted")
        photos = scrolling(column(self._skipped, row(self._grid, None), self._empty, None))
        self.setLayout(column(row(column(self._count, advice, spacing=2), None, *actions), photos))

    def show_shots(self, shots: Sequence[Shot], problems: Sequence[str]) -> None:
        clear(self._grid)
        for number, shot in enumerate(shots):
            name = tr("Photo {number}").format(number=number + 1)
            remove = button(tr("Remove"), partial(self._remove, shot), icon="delete", kind="quiet")
            remove.setAccessibleName(tr("Remove photo {number}").format(number=number + 1))
            self._grid.addLayout(
                column(Portrait(name, 150, shot.picture), remove, spacing=2), *divmod(number, _ACROSS)
            )
        self._count.setText(trn("{count} photo", "{count} photos", len(shots)))
        self._empty.setVisible(not shots)
        self._skipped.say("\n".join(problems))


class PinPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._text, form = label(wrap=True), Form()
        self.pin = form.add(tr("PIN"), field("", hint=tr("4 to 12 digits"), secret=True))
        self.again = form.add(tr("PIN again"), field("", secret=True))
        self.pin.setMaximumWidth(260)
        self.again.setMaximumWidth(260)
        self.setLayout(column(label(tr("Let them choose a PIN"), "heading"), self._text, form, None))

    def reset(self, draft: Draft) -> None:
        self.pin.setText("")
        self.again.setText("")
        if draft.has_pin:
            text = tr("They have a PIN already. Leave this empty to keep it.")
        elif draft.declined:
            text = tr("They will type their ID and this PIN at the kiosk. Nothing of their face is kept.")
        elif draft.person.cannot_turn:
            text = tr(
                "They cannot turn their head, so they need a PIN. The kiosk asks for it after their face."
            )
        else:
            text = tr(
                "The kiosk asks for it whenever it is unsure of their face. You can leave it empty, but then "
                "those visits wait for your review."
            )
        self._text.setText(text)


class TestPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._saved, self._finding = Banner(tone="success"), Banner()
        self._text = label("", "muted", wrap=True)
        self.setLayout(column(self._saved, self._text, self._finding, None))

    def reset(self, draft: Draft, *, camera: bool) -> None:
        self._saved.say(
            tr("Saved. They can use their ID and PIN.") if draft.declined else tr("Enrolled and saved.")
        )
        self._text.setText(tr("Now try it: look at the camera. This test records nothing.") if camera else "")
        self._finding.say(tr("Looking…") if camera else "", "info")

    def show_finding(self, finding: str) -> None:
        if finding == "recognised":
            self._finding.say(tr("Recognised. It works."), "success")
        else:
            self._finding.say(
                tr(
                    "The face was found, but the kiosk would ask for their PIN as well. That is usual for twins, "
                    "and with the basic engine."
                )
            )
