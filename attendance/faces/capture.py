"""Guided capture: takes enrolment shots of several poses by itself, from live frames."""

from dataclasses import dataclass
from typing import Literal

from attendance.faces.enrolment import STRICTER, Photo, Sample
from recognition import quality
from recognition.engines.engine import Engine
from recognition.faces import Box
from recognition.sources.recordings import Frame
from recognition.tracking.tracker import Tracker
from resources.language import tr

Pose = Literal["ahead", "left", "right"]
POSES: tuple[Pose, ...] = ("ahead", "left", "ahead", "right", "ahead")
"""Left and right are the person's own, and only slight."""

_APART_SECONDS = 0.5
# Not everyone can turn their head, so after this long any good frame will do.
_PATIENCE_SECONDS = 2.5
_SLIGHT_TURN = 0.45


@dataclass(frozen=True, slots=True)
class Guidance:
    box: Box | None
    hint: quality.Hint | Literal["no face", "alone"] | None
    pose: Pose | None
    """What to do next; None when all the shots are taken."""


class Capture:
    """Takes a shot of each pose, and keeps the shots in memory only. Use it from one thread."""

    def __init__(self, engine: Engine, *, can_turn: bool = True) -> None:
        self.engine = engine
        self._poses = POSES if can_turn else POSES[:1] * len(POSES)
        self.photos: list[Photo] = []
        self._tracker = Tracker(engine.detector)
        self._asked_at: float | None = None

    @property
    def _next_pose(self) -> Pose | None:
        return next(iter(self._poses[len(self.photos) :]), None)

    def step(self, frame: Frame) -> Guidance:
        pose = self._next_pose
        tracks = self._tracker.update(frame.image, frame.seconds)
        faces = sorted((track.face for track in tracks if not track.missed), key=lambda face: -face.box.size)
        if not faces:
            return Guidance(None, "no face", pose)
        box = faces[0].box
        if len(faces) > 1 and faces[1].box.size > 0.7 * box.size:
            return Guidance(box, "alone", pose)
        face = self.engine.detector.refine(frame.image, faces[0])
        hint = quality.hint(frame.image, face or faces[0], self.engine.detector.smallest * STRICTER)
        if hint or face is None or pose is None:
            return Guidance(box, hint or (None if face else "straight"), pose)
        if self._asked_at is None:
            self._asked_at = frame.seconds
        waited = frame.seconds - self._asked_at
        turn = self.engine.turn(frame.image, face)
        shown = "ahead" if abs(turn) < _SLIGHT_TURN else "left" if turn > 0 else "right"
        due = waited >= (_APART_SECONDS if shown == pose else _PATIENCE_SECONDS)
        if due and (sample := Sample.take(self.engine, frame.image, face.box)):
            self.photos.append(Photo(tr("Shot {number}").format(number=len(self.photos) + 1), [sample]))
            self._asked_at = frame.seconds
        return Guidance(box, None, self._next_pose)
