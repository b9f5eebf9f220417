"""Enrols people one after another. Nothing is written before Save, so cancelling leaves nothing behind."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QImage, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from attendance.people.roster import Person
from gui.cameras.chooser import CameraChooser
from gui.context import Context
from gui.enrol import draft as drafts
from gui.enrol import panels
from gui.enrol.draft import Draft, Shot
from gui.forms import OneJobAtATime
from gui.text import isolated
from gui.widgets import dialogs
from gui.widgets.basic import button, row, set_text
from gui.widgets.steps import Steps
from resources.language import tr

if TYPE_CHECKING:
    from attendance.faces.enrolment import Photo

WHO, CONSENT, CAPTURE, CHECK, PIN, TEST = range(6)
_PHOTO_KINDS = "*.jpg *.jpeg *.png *.webp *.heic *.avif *.bmp *.tif *.tiff *.pgm"


class Wizard(dialogs.Dialog, OneJobAtATime):
    """The enrolment dialog. It borrows the camera while open, so that whoever stands there is not punched in."""

    _draft: Draft

    def __init__(self, context: Context, people: Sequence[Person]) -> None:
        super().__init__(context.window, tr("Enrol someone"), width=880)
        self.resize(880, 620)
        self.setAcceptDrops(True)
        self._context, self._queue, self._place = context, list(people), 0
        self._jobs = context.jobs
        self._step, self._generation = WHO, 0
        self._steps = Steps([tr("Person"), tr("Consent"), tr("Capture"), tr("Review"), tr("PIN"), tr("Test")])
        self._who, self._consent = panels.WhoPanel(context), panels.ConsentPanel()
        self._capture = panels.CapturePanel(self._choose_photos)
        self._check = panels.CheckPanel(self._remove, self._retake, self._choose_photos)
        self._pin, self._test = panels.PinPanel(), panels.TestPanel()
        self._stack, self._camera = QStackedWidget(), CameraChooser(context)
        for panel in (self._who, self._consent, self._capture, self._check, self._pin, self._test):
            self._stack.addWidget(panel)
        self._camera.setFixedWidth(520)
        # Otherwise the widest step would set the width of those beside the camera.
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.body.addWidget(self._steps)
        self.body.addLayout(row(self._camera, self._stack, spacing=24), 1)
        self._cancel = button(tr("Cancel"), self.reject)
        self._skip = button(tr("Skip this person"), self._next_person)
        self._back = button(tr("Back"), self._go_back)
        self._forward = button(tr("Next"), self._go_forward, kind="primary")
        self.buttons.insertWidget(0, self._cancel)
        self.buttons.insertWidget(1, self._skip)
        self.buttons.addWidget(self._back)
        self.buttons.addWidget(self._forward)
        self._forward.setDefault(True)
        self._who.picker.table.chosen.connect(self._go_forward)
        self._camera.switched.connect(self._use_camera)
        self._start_person()

    def reject(self) -> None:
        if self._job:
            self._job.cancel()
            # The save may be too far on to cancel, so stay open to show its result.
            if self._step == PIN:
                return
        super().reject()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._use_camera()

    def hideEvent(self, event: QHideEvent) -> None:
        """Gives the camera back, whether the wizard was closed or hidden by the lock screen."""
        self._generation += 1
        self._camera.stop()
        self._context.cameras.enrolling.clear()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(
            self._step in (CAPTURE, CHECK) and any(url.isLocalFile() for url in event.mimeData().urls())
        )

    def dropEvent(self, event: QDropEvent) -> None:
        self._add_files([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def _show(self, step: int) -> None:
        self._step, queued = step, bool(self._queue)
        self._steps.reach(step)
        self._stack.setCurrentIndex(step)
        self.problem.say("")
        self.heading.setText(self._title())
        last = self._place + 1 == len(self._queue)
        forward = {PIN: tr("Save"), TEST: tr("Finish") if last else tr("Next person")}.get(step, tr("Next"))
        set_text(self._forward, forward)
        set_text(self._cancel, tr("Close") if step == TEST else tr("Cancel"))
        self._forward.setVisible(step != CAPTURE)
        self._back.setVisible(WHO + queued < step < TEST)
        self._skip.setVisible(len(self._queue) > 1 and step != TEST)
        self._use_camera()
        {CONSENT: self._consent.notice.text, PIN: self._pin.pin}.get(step, self._forward).setFocus()

    def _title(self) -> str:
        if self._step == WHO:
            return tr("Enrol someone")
        title = tr("Fresh samples for {name}") if self._draft.has_face else tr("Enrol {name}")
        title = title.format(name=isolated(self._draft.person.name))
        if len(self._queue) > 1:
            numbered = tr("{title} ({number} of {count})")
            return numbered.format(title=title, number=self._place + 1, count=len(self._queue))
        return title

    def _use_camera(self) -> None:
        if not self.isVisible():
            return
        self._generation += 1
        if self._step == WHO:
            self._context.cameras.enrolling.clear()
        else:
            self._context.cameras.enrolling.add(self._draft.person.uuid)
        generation, testing = self._generation, self._step == TEST and not self._draft.declined

        def if_current(call: Callable[..., None]) -> Callable[..., None]:
            # A frame that was in hand when the step changed must not land in the next person's photos.
            return lambda *news: call(*news) if generation == self._generation else None

        with QSignalBlocker(self._camera):
            if self._step == CAPTURE:
                self._camera.start(partial(drafts.CaptureTask, self._draft, if_current(self._taken)))
            elif testing:
                self._camera.start(
                    partial(drafts.TrialTask, self._draft, if_current(self._test.show_finding))
                )
            else:
                self._camera.start()
        working = self._camera.feed is not None
        self._camera.setVisible(self._step == CAPTURE or (testing and working))
        self._capture.reset(camera=working)
        if self._step == TEST:
            self._test.reset(self._draft, camera=testing and working)

    def _start_person(self) -> None:
        self._show(WHO)
        if self._queue:
            self._who.setEnabled(False)
            self._begin(self._queue[self._place], new=False)
        else:
            self._who.reset()

    def _begin(self, person: Person, *, new: bool) -> None:
        def begun(draft: Draft) -> None:
            self._draft = draft
            self._consent.reset(draft)
            self._show(CONSENT)

        self.run_job(lambda _: drafts.begin(self._context, person, new=new), begun)

    def _next_person(self) -> None:
        if self._job:
            return
        self._place += 1
        if self._place == len(self._queue):
            self.accept()
        else:
            self._start_person()

    def _go_back(self) -> None:
        if self._job:
            return
        if self._step == PIN and not self._draft.declined:
            self._show(CHECK)
        else:
            self._show(WHO if self._step == CONSENT else CONSENT)

    def _go_forward(self) -> None:
        if self._job:
            return
        if self._step == WHO:
            if person := self._who.person():
                self._begin(person, new=self._who.new)
            else:
                self.problem.say(tr("Pick someone, or choose Someone new."))
        elif self._step == CONSENT:
            self._take_consent()
        elif self._step == CHECK and not self._draft.shots:
            self.problem.say(tr("At least one photo is needed."))
        elif self._step == CHECK:
            self._ask_pin()
        elif self._step == PIN:
            self._save()
        elif self._step == TEST:
            self._next_person()

    def _take_consent(self) -> None:
        consent, draft = self._consent, self._draft
        language, cannot_turn = consent.notice.language.value, consent.cannot_turn.isChecked()
        draft.person = replace(draft.person, language=language, cannot_turn=cannot_turn)
        draft.notice = consent.notice.shown.text
        draft.declined = consent.declines.isChecked()
        draft.guardian = consent.guardian.text().strip() if consent.by_guardian.isChecked() else ""
        if draft.declined:
            draft.shots = []
            self._ask_pin()
        elif consent.agrees.isChecked() or draft.guardian:
            self._show(CHECK if draft.shots else CAPTURE)
        elif consent.by_guardian.isChecked():
            self.problem.say(tr("Type the guardian's name."))
        else:
            self.problem.say(tr("Choose their answer. A face is kept only with consent."))

    def _taken(self, photos: list["Photo"], complete: bool) -> None:
        self._capture.show_shots([QImage.fromData(photo.samples[0].jpeg) for photo in photos])
        if complete:
            draft = self._draft
            self.run_job(lambda _: draft.with_photos(photos), self._review)

    def _choose_photos(self) -> None:
        kinds = tr("Photos") + f" ({_PHOTO_KINDS});;" + tr("All files") + " (*)"
        # The camera must not finish its own shots behind the file dialog.
        self._generation += 1
        if paths := dialogs.files_to_open(self, tr("Choose photos"), kinds):
            self._add_files(paths)
        else:
            self._use_camera()

    def _add_files(self, paths: list[Path]) -> None:
        self._check.show_shots(self._draft.shots, [])
        self._show(CHECK)
        self.run_job(partial(self._draft.with_files, paths), self._review, tr("Reading the photos…"))

    def _review(self, found: tuple[list[Shot], list[str]]) -> None:
        self._draft.shots = found[0]
        self._check.show_shots(*found)
        self._show(CHECK)

    def _remove(self, shot: Shot) -> None:
        self._review(([other for other in self._draft.shots if other is not shot], []))

    def _retake(self) -> None:
        if not self._job:
            self._draft.shots = []
            self._show(CAPTURE)

    def _ask_pin(self) -> None:
        self._pin.reset(self._draft)
        self._show(PIN)

    def _save(self, twin: Person | None = None) -> None:
        pin, draft = self._pin.pin.text(), self._draft
        if pin != self._pin.again.text():
            self.problem.say(tr("The two PINs differ."))
        elif not (pin or draft.has_pin) and (draft.declined or twin or draft.person.cannot_turn):
            self.problem.say(
                tr("They cannot be recorded at the kiosk without a PIN. Type one, and save again.")
            )
        else:
            self.run_job(partial(draft.save, pin, twin), self._saved, tr("Saving…"))

    def _saved(self, other: Person | None) -> None:
        if other is None:
            self._context.changed.emit()
            self._show(TEST)
            return
        text = tr(
            "This face is already enrolled as {name}, under the ID {id}, so nothing was saved.\n\n"
            "If they really are two people, mark them as twins. Both will then always give a PIN."
        ).format(name=isolated(other.name), id=isolated(other.person_id))
        dialogs.confirm(
            self, tr("Already enrolled"), text, tr("They are twins"), partial(self._save, other), danger=True
        )
