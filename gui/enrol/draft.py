"""One enrolment before it is saved, and the slow work on it. Everything here runs off the GUI thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

from attendance.access import pins
from attendance.errors import AttendanceError
from attendance.faces import samples
from attendance.people.roster import Person
from attendance.progress import Progress
from gui.context import Context
from gui.feeds import overlay
from gui.feeds.feed import Feed, Task
from gui.feeds.overlay import FaceBox, Overlay
from gui.text import isolated
from resources.language import tr

if TYPE_CHECKING:
    from attendance.checkin.watching import Frame
    from attendance.faces.enrolment import Photo
    from attendance.people.consent import Notice
    from recognition.engines.engine import Engine

MOST_PHOTOS = 30
_POSES = {
    "ahead": tr("Look straight at the camera"),
    "left": tr("Turn a little to the left"),
    "right": tr("Turn a little to the right"),
}


@dataclass(frozen=True, eq=False)
class Shot:
    photo: "Photo"
    picture: QImage


@dataclass(eq=False)
class Draft:
    """What the wizard has gathered about one person. It is only in memory until ``save``."""

    context: Context
    person: Person
    has_face: bool
    has_pin: bool
    notices: dict[str, "Notice"]
    notice: str = ""
    """The text that was on screen when they answered."""
    guardian: str = ""
    declined: bool = False
    shots: list[Shot] = field(default_factory=list)
    _engine: "Engine | None" = None

    @property
    def engine(self) -> "Engine":
        """The engine for all of this draft's photos. It stays the same even if models are installed meanwhile."""
        self._engine = self._engine or self.context.gallery.serving.engine
        return self._engine

    def with_photos(self, photos: Sequence["Photo"]) -> tuple[list[Shot], list[str]]:
        """Returns the shots worth keeping once these photos are added, and why any others were refused."""
        from attendance.faces.enrolment import select

        offered = [*(shot.photo for shot in self.shots), *photos]
        chosen = select(self.context.gallery, self.engine, self.person, offered)
        same = tr("{photo} is enrolled already.")
        return (
            [Shot(photo, QImage.fromData(photo.samples[0].jpeg)) for photo in chosen if photo.samples],
            [photo.problem or same.format(photo=photo.name) for photo in chosen if not photo.samples],
        )

    def with_files(self, paths: Sequence[Path], progress: Progress) -> tuple[list[Shot], list[str]]:
        from attendance.faces.enrolment import examine_file

        inside = ([*sorted(path.glob("[!.]*.*"))] if path.is_dir() else [path] for path in paths)
        have = {shot.photo.name for shot in self.shots}
        files = [file for group in inside for file in group if str(file) not in have]
        if len(have) + len(files) > MOST_PHOTOS:
            raise AttendanceError(
                tr("Give at most {count} photos. Five are enough.").format(count=MOST_PHOTOS)
            )
        photos = []
        for done, file in enumerate(files):
            progress(done, len(files))
            photos.append(examine_file(self.engine, file))
        shots, problems = self.with_photos(photos)
        for file in files:
            problems = [problem.replace(str(file), isolated(file.name)) for problem in problems]
        return shots, problems

    def save(self, pin: str, twin: Person | None, progress: Progress) -> Person | None:
        """Saves the person. If someone else has this face already, saves nothing and returns them."""
        from attendance.faces import enrolment, wizard_saving

        site = self.context.site
        if pin:
            pins.check_form(pin)
        if self.declined:
            wizard_saving.save_without_face(site, self.person, pin)
            return None
        prepared = enrolment.prepare(self.engine, [shot.photo for shot in self.shots])
        consent = enrolment.Consent("guardian" if self.guardian else "person", self.notice, self.guardian)
        # The last moment at which Cancel can leave nothing behind.
        progress(1, 1)
        gallery = self.context.gallery
        other = wizard_saving.save_with_face(site, gallery, self.person, prepared, consent, pin, twin)
        if not other:
            self.context.cameras.keep_gallery()
        return other


def begin(context: Context, person: Person, *, new: bool) -> Draft:
    from attendance.faces import wizard_saving
    from attendance.people import consent

    site, person = context.site, wizard_saving.checked(context.site, person, new=new)
    has_face, has_pin = person.uuid in samples.sample_counts(site), person.uuid in pins.holders(site)
    return Draft(context, person, has_face, has_pin, consent.notices(site))


class CaptureTask(Task):
    """Takes the shots. After each, calls ``taken`` on the GUI thread with all so far and whether it is done."""

    def __init__(self, draft: Draft, taken: Callable[[list["Photo"], bool], None], _: Feed) -> None:
        from attendance.faces.capture import Capture

        self._capture = Capture(draft.engine, can_turn=not draft.person.cannot_turn)
        self._taken, self._soon = taken, draft.context.jobs.soon

    def step(self, frame: "Frame") -> Overlay:
        before = len(self._capture.photos)
        guidance = self._capture.step(frame)
        if len(self._capture.photos) > before:
            self._soon(partial(self._taken, list(self._capture.photos), guidance.pose is None))
        marks = [FaceBox(guidance.box)] if guidance.box and guidance.hint else []
        if guidance.hint or not guidance.pose:
            return Overlay(marks, overlay.HINTS.get(guidance.hint or "", ""), outline=True)
        return Overlay(marks, _POSES[guidance.pose], "" if guidance.pose == "ahead" else guidance.pose, True)


class TrialTask(Task):
    """Tests the new enrolment, recording nothing. Calls ``found`` on the GUI thread when the result improves."""

    def __init__(self, draft: Draft, found: Callable[[str], None], _: Feed) -> None:
        from attendance.faces.trial_match import TrialMatch

        context, self._names = draft.context, {draft.person.uuid: draft.person.name}
        self._trial = TrialMatch(context.site, context.gallery, draft.person)
        self._found, self._soon = found, context.jobs.soon

    def step(self, frame: "Frame") -> Overlay:
        before = self._trial.finding
        views = self._trial.step(frame)
        if self._trial.finding and self._trial.finding != before:
            self._soon(partial(self._found, self._trial.finding))
        # A tick on someone else's face would look as if the test had passed.
        shown = [one if one.label in (None, *self._names) else replace(one, state="looking") for one in views]
        return overlay.of_faces(shown, self._names)
