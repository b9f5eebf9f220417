"""The dialog in which a class's group photos are shown and corrected. Only it holds them, until it closes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QMargins, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent
from PySide6.QtWidgets import QTabBar

from attendance.checkin import photo_roll
from attendance.checkin.photo_roll import Face
from attendance.classes import marks, meetings
from attendance.classes.marks import Roll
from attendance.classes.meetings import Meeting
from attendance.names import some_of
from attendance.people.roster import Person
from attendance.progress import Progress
from gui.admin.classes.photos.canvas import ZOOM_STEP, PhotoCanvas
from gui.admin.classes.photos.panel import FacePanel
from gui.admin.classes.roll_faces import Portraits
from gui.admin.people.identifying import choose_photos
from gui.admin.views import View
from gui.context import Context
from gui.jobs import Cancelled, Work, message_for
from gui.text import tooltip
from gui.widgets.basic import button, column, label, row
from gui.widgets.dialogs import Dialog, confirm
from gui.widgets.words import with_name
from resources.language import tr, trn
from resources.problems import Problem

T = TypeVar("T")
_EDGE = QMargins(16, 16, 16, 16)
# As much around the face as an enrolled picture is shown with.
_CROP_MARGIN = 1.35
_HINT = tr(
    "Click a face to name it, or double-click one that has no box. Scroll to zoom, and drag to move. "
    "Keys: arrows choose a face, Enter confirms, Delete says no one, and letters find a name. Photos are not kept."
)
_STAYS_UNSURE = tr(
    "The photos are not kept. Anyone with no other mark stays Unsure on the roll until you mark them."
)
_STAYS_ABSENT = tr("Members with no enrolled face are absent unless you name or mark them: {names}.")
_MOST_NAMED = 10


@dataclass(frozen=True)
class _Shown:
    key: str
    file_name: str
    image: QImage


class _Found(NamedTuple):
    photos: list[tuple[_Shown, list[Face]]]
    problems: list[str]
    roll: Roll


def _in_reading_order(faces: Sequence[Face]) -> list[Face]:
    """Sorts one photo's faces into rows, each from the left."""
    rows: list[list[Face]] = []
    for face in sorted(faces, key=lambda face: face.box[1]):
        if not rows or face.box[1] > rows[-1][0].box[1] + rows[-1][0].box[3]:
            rows.append([])
        rows[-1].append(face)
    return [face for faces in rows for face in sorted(faces, key=lambda face: face.box[0])]


def _read(context: Context, meeting: Meeting, paths: Sequence[Path], progress: Progress) -> _Found:
    """Marks those who are recognised in the photos. One that cannot be read stops no other."""
    from gui.feeds.pictures import fitted

    site, photos, problems = context.site, [], []
    context.gallery.update(progress)
    meeting = meetings.for_marking(site, meeting)
    # After Cancel, the photos that have made marks must still be shown.
    with suppress(Cancelled):
        for done, path in enumerate(paths):
            progress(done, len(paths))
            try:
                photo = photo_roll.mark_from_photo(site, meeting.uuid, path, context.gallery)
            except Problem as problem:
                problems.append(message_for(problem))
            else:
                shown = _Shown(photo.key, path.name, fitted(photo.image, *photo.image.shape[1::-1]))
                photos.append((shown, _in_reading_order(photo.faces)))
    return _Found(photos, problems, marks.roll(site, meeting))


def _forget(photos: list[_Shown], canvas: PhotoCanvas, panel: FacePanel, *_: object) -> None:
    photos.clear()
    canvas.forget()
    panel.forget()


class PhotoDialog(Dialog):
    def __init__(self, view: View, roll: Roll) -> None:
        super().__init__(view, tr("Roll call from photos"), width=860)
        self._view, self._roll, self._portraits = view, roll, Portraits(view, self)
        self._photos: list[_Shown] = []
        self._faces: list[Face] = []
        self._is_busy = False
        self.canvas, self._panel = PhotoCanvas(), FacePanel(self._portraits)
        self._count = label("", "muted", wrap=True)
        self._tabs = QTabBar(expanding=False)
        self._tabs.setAccessibleName(tr("Photos"))
        self._tabs.currentChanged.connect(self._show_photo)
        self.canvas.picked.connect(self._pick)
        self.canvas.missed.connect(self._add_face)
        self._panel.answered.connect(self._answer)
        tools = row(
            self._tabs,
            button(tr("Add a photo…"), self._add_photos, icon="photo", kind="quiet"),
            None,
            button(tr("Add a missed face"), lambda: self._add_face(self.canvas.middle), icon="person-add"),
            button(tr("Zoom out"), partial(self.canvas.zoom, 1 / ZOOM_STEP), icon="minus", bare=True),
            button(tr("Zoom in"), partial(self.canvas.zoom, ZOOM_STEP), icon="add", bare=True),
        )
        left = column(tools, self.canvas, label(_HINT, "muted", wrap=True), spacing=6, grow=self.canvas)
        self.body.addLayout(row(left, self._panel, spacing=16, grow=left))
        self.heading.hide()
        self._next = button(tr("Next to check"), self._move_on, icon="arrow-right")
        self.buttons.insertWidget(0, self._count, 1000)
        self.buttons.addWidget(self._next)
        self.buttons.addWidget(button(tr("Done"), self.reject, kind="primary"))
        self.resize(view.window().size().boundedTo(self.screen().availableSize()).shrunkBy(_EDGE))
        # Python may keep these objects for a while after Qt has deleted the dialog, but not the pictures.
        self.destroyed.connect(partial(_forget, self._photos, self.canvas, self._panel))
        self._pick(None)

    def look_at(self, paths: Sequence[Path]) -> None:
        work = partial(_read, self._view.context, self._roll.meeting, paths)
        self._run(work, self._add_found, tr("Looking at the photos…"))

    def _add_found(self, found: _Found) -> None:
        self._roll, first = found.roll, len(self._photos)
        self.problem.say("\n".join(found.problems), "error")
        for photo, faces in found.photos:
            if all(photo.key != other.key for other in self._photos):
                self._photos.append(photo)
                self._faces += faces
                number = self._tabs.addTab(tr("Photo {number}").format(number=len(self._photos)))
                self._tabs.setTabToolTip(number, tooltip(photo.file_name))
        self._portraits.load([*self._members, *(face.person for face in self._faces if face.person)])
        self._tabs.setCurrentIndex(first)
        self._show_photo()

    def _run(self, work: Work[T], show: Callable[[T], object], title: str = "") -> None:
        """Runs one change at a time, since each starts from the faces that the last one left."""

        def ended() -> None:
            self._is_busy = False

        def work_and_tell(progress: Progress) -> T:
            try:
                return work(progress)
            finally:
                # Not in ``ended``, which is skipped if the dialog has been closed meanwhile.
                jobs.soon(changed.emit)

        jobs, changed = self._view.jobs, self._view.context.changed
        if not self._is_busy:
            self._is_busy = True
            self.problem.say("")
            failed = partial(self.problem.say, tone="error")
            job = jobs.run(self, work_and_tell, show, title=title, failed=failed, ended=ended)
            self.finished.connect(lambda _: job.cancel())

    def _add_photos(self) -> None:
        if not self._is_busy and (paths := choose_photos(self, tr("Choose photos of the class"))):
            self.look_at(paths)

    @property
    def _members(self) -> list[Person]:
        return [mark.person for mark in self._roll.members]

    @property
    def _here(self) -> set[str]:
        return {mark.person.uuid for mark in self._roll.members if mark.status in ("present", "late")}

    @property
    def _photo(self) -> _Shown | None:
        return self._photos[self._tabs.currentIndex()] if self._photos else None

    def _show_photo(self) -> None:
        if photo := self._photo:
            self.canvas.set_image(photo.image)
            self._pick(next((face for face in self._to_check() if face.photo == photo.key), None))

    def _to_check(self) -> list[Face]:
        """Returns the faces that need an answer: first those in doubt, and last the unsure who are here anyway."""
        waiting = (face for face in self._faces if face.needs_settling)
        return sorted(waiting, key=lambda face: (not self._is_in_doubt(face), face.state == "unsure"))

    def _is_in_doubt(self, face: Face) -> bool:
        """Whether it is an unsure face of someone who is not known to be here."""
        return bool(face.state == "unsure" and face.person and face.person.uuid not in self._here)

    def _move_on(self) -> None:
        waiting, current = self._to_check(), self.canvas.current
        if waiting:
            face = waiting[(waiting.index(current) + 1) % len(waiting) if current in waiting else 0]
            self._tabs.setCurrentIndex([photo.key for photo in self._photos].index(face.photo))
            self._pick(face)

    def _pick(self, face: Face | None) -> None:
        """Makes a face the current one, and shows everything afresh."""
        # A box that was added and never named was a slip.
        self._faces = [one for one in self._faces if one.engine or one.is_marked or one == face]
        face, photo, crop = face if face in self._faces else None, self._photo, QImage()
        self.canvas.set_faces([one for one in self._faces if photo and one.photo == photo.key], face)
        if face and photo:
            side = _CROP_MARGIN * (face.box[2] * face.box[3]) ** 0.5
            around = QRectF(0, 0, side, side)
            around.moveCenter(QRectF(*face.box).center())
            crop = photo.image.copy(around.toRect())
        here = self._here
        self._panel.ask(face, crop, self._members, here)
        states = [one.state for one in self._faces]
        text = tr("{here} of {all} here. Unsure faces: {unsure}. Faces with no name: {unknown}.")
        counts = {"unsure": states.count("unsure"), "unknown": states.count("unknown")}
        self._count.setText(text.format(here=len(here), all=len(self._members), **counts))
        self._next.setEnabled(any(one != face for one in self._to_check()))
        self.canvas.setFocus()

    def _add_face(self, point: QPointF) -> None:
        if (photo := self._photo) and not self._is_busy:
            side = median([face.box[2] for face in self.canvas.faces] or [photo.image.width() / 15])
            self._faces.append(
                face := Face(photo.key, (point.x() - side / 2, point.y() - side / 2, side, side))
            )
            self._pick(face)

    def _answer(self, person: Person | None) -> None:
        if not (face := self.canvas.current):
            return
        site, meeting, before = self._view.site, self._roll.meeting, list(self._faces)

        def work(_: object) -> tuple[list[Face], Roll]:
            return photo_roll.name_face(site, meeting, before, face, person), marks.roll(site, meeting)

        def show(result: tuple[list[Face], Roll]) -> None:
            self._faces, self._roll = result
            if person:
                self._explain(person, face, before)
            current = self.canvas.current
            self._pick(next((one for one in self._faces if current and one.key == current.key), None))
            if current == face and face.needs_settling:
                self._move_on()

        self._run(work, show)

    def _explain(self, person: Person, face: Face, before: Sequence[Face]) -> None:
        """Says so if naming a face took the name from another, or did not make the person present."""
        others = (one for one in before if one.photo == face.photo and one != face and one.is_marked)
        status = next((m.status for m in self._roll.members if m.person.uuid == person.uuid), "present")
        if status not in ("present", "late"):
            text = tr("{name} keeps the mark that was given by hand. You can change it on the roll.")
            self.problem.say(with_name(text, person.name), "warning")
        elif any(one.person and one.person.uuid == person.uuid for one in others):
            text = tr("Another face in this photo was named {name}. It now has no name.")
            self.problem.say(with_name(text, person.name), "info")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        face = self.canvas.current
        if event.key() == Qt.Key.Key_Escape and self._panel.search.hasFocus():
            self._pick(face)
        elif not self.canvas.hasFocus() or event.isAutoRepeat():
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Space:
            self._move_on()
        elif event.key() == Qt.Key.Key_Insert:
            self._add_face(self.canvas.middle)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._panel.confirm()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._answer(None)
        elif face and event.text().isalnum():
            self._panel.search.setFocus()
            self._panel.search.setText(event.text())
        else:
            super().keyPressEvent(event)

    def reject(self) -> None:
        """Closes, asking first if a face may still decide a mark, since it cannot be looked at afterwards."""
        title, said = tr("Not every face has a name"), []
        if unsure := sum(map(self._is_in_doubt, self._faces)):
            title = trn("{count:,} face is still unsure", "{count:,} faces are still unsure", unsure)
            said.append(_STAYS_UNSURE)
        absent = (mark.person for mark in self._roll.members if mark.status == "absent" and not mark.source)
        faceless = [person.name for person in absent if not self._portraits.has(person)]
        if faceless and any(face.state == "unknown" for face in self._faces):
            said.append(_STAYS_ABSENT.format(names=some_of(faceless, _MOST_NAMED)))
        if said:
            confirm(self, title, "\n\n".join(said), tr("Close anyway"), self.accept)
        else:
            self.accept()
