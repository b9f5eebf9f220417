"""Runs recognition on one camera's or one recording's frames, and passes its decisions to ``Visitors``."""

import math
import time
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from attendance.checkin import punching
from attendance.checkin.presence import STILL_THERE
from attendance.checkin.punching import Post, Receipt
from attendance.checkin.visitors import Question, Visitors
from attendance.classes import meetings
from attendance.clock import Clock
from attendance.faces.gallery import Gallery
from attendance.site import Right, Site
from recognition.sources.cameras import Camera as Camera
from recognition.sources.cameras import is_live as is_live
from recognition.sources.cameras import safe_name as safe_name
from recognition.sources.recordings import Frame as Frame
from recognition.sources.recordings import read_recording as read_recording
from recognition.visits.liveness import Turn
from recognition.visits.recogniser import Recogniser
from recognition.visits.visit import View
from resources.language import tr
from storage.tables import people, uptime
from storage.tables.biometric import twins
from storage.tables.punches import Direction, Liveness

# A recorder's clock may run a little ahead of this computer's.
_CLOCKS_DIFFER = timedelta(minutes=2)


@dataclass(frozen=True)
class Step:
    """What came of one frame."""

    views: list[View] = field(default_factory=list)
    """The nearest face first."""
    names: dict[str, str] = field(default_factory=dict)
    """For each view's label."""
    receipts: list[Receipt] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


class Watcher:
    """Records the people in frames, on one thread. ``start`` is when a recording began, or None if live.

    With ``turn``, a match counts only after a head turn: prompted if live, in any order in a recording.
    A live match is also put to the passive check, if that is installed.
    While someone's UUID is in ``enrolling``, a match with them is only unsure.
    """

    def __init__(
        self,
        site: Site,
        gallery: Gallery,
        post: Post,
        *,
        turn: bool = True,
        start: datetime | None = None,
        enrolling: Container[str] = (),
    ) -> None:
        if post.meeting and site.account:
            meetings.require_marking(site, post.meeting)
            # A teacher may record at this meeting, though not at a door.
            site = site.unchecked()
        asked: Turn = "none" if not turn else "any order" if start else "prompted"
        liveness: Liveness = "passed" if turn else "recording" if start else "supervised"
        site.require(Right.RECORD)
        self._site, self._gallery, self._post, self._start = site, gallery, post, start
        self._enrolling = enrolling
        self._visitors = Visitors(site, post, start or self._live_origin(), asked, liveness, enrolling)
        self._recogniser = Recogniser(gallery.serving.engine, self._visitors.checks)
        self._names: dict[str, str | None] = {}
        self._next_beat = -math.inf

    @property
    def next_frame(self) -> float:
        """Frames before this time, in their own seconds, would be passed over. A camera need not decode them."""
        return self._recogniser.next_frame

    def step(self, frame: Frame) -> Step:
        """Recognises and records. If the database cannot even be read this raises, and the next step tries again."""
        serving, visitors = self._gallery.serving, self._visitors
        visitors.seconds = frame.seconds
        if self._start is None:
            self._follow_clock()
            if frame.seconds >= self.next_frame:
                visitors.checks.passive = serving.passive
        for label in visitors.to_check_again():
            self._recogniser.check_again(label, frame.seconds)
        if serving.engine is not self._recogniser.engine:
            self._end_visits()
            self._recogniser = Recogniser(serving.engine, visitors.checks)
        views, decisions = self._recogniser.step(frame.image, frame.seconds, serving.matcher)
        visitors.add(decisions, serving.engine.name)
        self._note_uptime(frame.seconds)
        receipts, questions = visitors.save()
        self._names = {view.label: self._name(view.label) for view in views if view.label}
        for label in self._names:
            visitors.presence.see(label, frame.seconds)
        names = {label: name for label, name in self._names.items() if name and label not in self._enrolling}
        return Step([_unsure_unless_named(view, names) for view in views], names, receipts, questions)

    def pause_prompts(self, paused: bool) -> None:
        """While prompts are paused, faces are still recognised, but a camera that prompts decides on none."""
        self._visitors.checks.paused = paused

    def redirect(self, person: str, direction: Direction) -> None:
        """Checks someone in view afresh, and gives their punch this direction. It may be called from any thread."""
        self._visitors.redirect(person, direction)

    def run(self, frames: Iterable[Frame | None]) -> Iterator[tuple[int, Step]]:
        """Yields each frame's index and step. None among the frames means that the camera has gone quiet."""
        index = 0
        for frame in frames:
            index = frame.index if frame else index
            yield index, self.step(frame) if frame else self.finish()
        yield index, self.finish()

    def finish(self) -> Step:
        """Sends the faces that are still undecided to the review list. Call it when the frames end or stop coming."""
        self._end_visits()
        return Step([], {}, *self._visitors.save())

    def _end_visits(self) -> None:
        self._visitors.add(self._recogniser.finish(), self._recogniser.engine.name)

    def _live_origin(self) -> datetime:
        return self._site.now() - timedelta(seconds=time.monotonic())

    def _follow_clock(self) -> None:
        """Keeps frame times in step with the clock, and ends all visits if the computer has slept."""
        origin = self._live_origin()
        if abs(origin - self._visitors.origin) > STILL_THERE:
            self._end_visits()
            self._visitors.presence.clear()
        self._visitors.origin = origin

    def _note_uptime(self, seconds: float) -> None:
        if seconds >= self._next_beat:
            self._next_beat = seconds + uptime.BEAT.total_seconds()
            at = self._start + timedelta(seconds=seconds) if self._start else self._site.now()
            punching.beat(self._site, self._post, at, "recording" if self._start else "camera")

    def _name(self, label: str) -> str | None:
        """Returns the name to show, or None for a twin, who cannot be named by their face alone."""
        if label in self._names:
            return self._names[label]
        person = people.by_uuid(self._site.store, label)
        return person.name if person and not twins.of(self._site.store, label) else None


def skip_future_frames(
    site: Site, frames: Iterable[Frame], start: datetime, warn: Callable[[str], object]
) -> Iterator[Frame]:
    """Yields a recording's frames, except those timed later than now, which would give punches in the future."""
    skipped = 0
    for frame in frames:
        if frame.seconds <= (site.now() + _CLOCKS_DIFFER - start).total_seconds():
            yield frame
        else:
            skipped += 1
    if skipped:
        warning = tr(
            "Frames that would be later than now, {now}: {count:,}. No one in them was recorded. "
            "Check the start time. If the recording's own clock jumps, give its frames a second."
        )
        warn(warning.format(now=f"{Clock(site).local(site.now()):%Y-%m-%d %H:%M}", count=skipped))


def _unsure_unless_named(view: View, names: dict[str, str]) -> View:
    if view.label is None or view.label in names:
        return view
    return replace(view, label=None, state="unsure" if view.state == "match" else view.state)
