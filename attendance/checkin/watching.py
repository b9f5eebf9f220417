"""Recording attendance from one camera's or one recording's frames."""

import math
import time
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from attendance.checkin import punching
from attendance.checkin.punching import Post, Receipt, Sighting
from attendance.classes import meetings
from attendance.clock import Clock
from attendance.faces.gallery import Gallery
from attendance.site import Right, Site
from recognition.faces import Image
from recognition.sources.cameras import Camera as Camera
from recognition.sources.cameras import is_live as is_live
from recognition.sources.cameras import safe_name as safe_name
from recognition.sources.recordings import Frame as Frame
from recognition.sources.recordings import read_recording as read_recording
from recognition.visits.liveness import Checks, Proof, Turn
from recognition.visits.recogniser import Recogniser
from recognition.visits.visit import Decision, View
from resources.language import tr
from storage.tables import people, punches, uptime
from storage.tables.biometric import twins
from storage.tables.people import Person
from storage.tables.punches import Direction, Liveness, Punch
from storage.tables.sightings import Cause

# Someone who looks away for less than this has not left.
_STILL_THERE = timedelta(seconds=60)
# A recorder's clock may run a little ahead of this computer's.
_CLOCKS_DIFFER = timedelta(minutes=2)
# A punch by face and PIN is timed up to 5 seconds before it is made.
_PUNCHES_LAG = timedelta(seconds=6)
_REDIRECTED_SECONDS = 30
_TIMETABLE_SECONDS = 5


@dataclass(frozen=True, eq=False)
class Question:
    """A face that needs a PIN if someone is at the screen, and otherwise a review."""

    sighting: Sighting
    queued: bool
    """It is on the review list. If not, its candidate is already there or already recorded."""
    crop: Image
    """Never stored."""
    track: int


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
        site.require(Right.RECORD)
        self._site, self._gallery, self._post, self._start = site, gallery, post, start
        self._enrolling = enrolling
        self._origin = start or self._live_origin()
        """The moment from which the frames' seconds count."""
        asked: Turn = "none" if not turn else "any order" if start else "prompted"
        self._checks = Checks(asked, self._proof)
        self._liveness: Liveness = "passed" if turn else "recording" if start else "supervised"
        self._recogniser = Recogniser(gallery.serving.engine, self._checks)
        self._unsaved: deque[tuple[Decision, Sighting]] = deque()
        self._saved = Step()
        self._present: dict[str, tuple[Receipt, float]] = {}
        self._names: dict[str, str | None] = {}
        self._next_beat = self._next_timetable_check = -math.inf
        self._seconds = 0.0
        self._redirected: deque[tuple[str, Direction]] = deque()
        self._directions: dict[str, tuple[Direction, float]] = {}
        """The direction that each of some people asked for, and when."""
        self._repeats: dict[str, Receipt] = {}
        """The earlier receipts of those who were spared the turn."""

    @property
    def next_frame(self) -> float:
        """Frames before this time, in their own seconds, would be passed over. A camera need not decode them."""
        return self._recogniser.next_frame

    def step(self, frame: Frame) -> Step:
        """Recognises and records. If the database cannot even be read this raises, and the next step tries again."""
        serving, self._seconds = self._gallery.serving, frame.seconds
        if self._start is None:
            self._follow_clock()
        if self._start is None and frame.seconds >= self.next_frame:
            self._checks.passive = serving.passive
        self._follow_redirections()
        self._follow_timetable()
        if serving.engine is not self._recogniser.engine:
            self._hold(self._recogniser.finish())
            self._recogniser = Recogniser(serving.engine, self._checks)
        views, decisions = self._recogniser.step(frame.image, frame.seconds, serving.matcher)
        self._hold(decisions)
        if frame.seconds >= self._next_beat:
            self._next_beat = frame.seconds + uptime.BEAT.total_seconds()
            if self._start:
                punching.beat(
                    self._site, self._post, self._start + timedelta(seconds=frame.seconds), "recording"
                )
            else:
                punching.beat(self._site, self._post, self._site.now(), "camera")
        step = self._save()
        self._names = {view.label: self._name(view.label) for view in views if view.label}
        names = {label: name for label, name in self._names.items() if name and label not in self._enrolling}
        for view in views:
            # Someone who has been away is named again before they have turned, and that is a new visit.
            if view.label in self._present:
                receipt, last_seen = self._present[view.label]
                if abs(frame.seconds - last_seen) < _STILL_THERE.total_seconds():
                    self._present[view.label] = receipt, frame.seconds
        return replace(step, views=[_unsure_unless_named(view, names) for view in views], names=names)

    def pause_prompts(self, paused: bool) -> None:
        """While prompts are paused, faces are still recognised, but a camera that prompts decides on none."""
        self._checks.paused = paused

    def redirect(self, person: str, direction: Direction) -> None:
        """Checks someone in view afresh, and gives their punch this direction. It may be called from any thread."""
        self._redirected.append((person, direction))

    def run(self, frames: Iterable[Frame | None]) -> Iterator[tuple[int, Step]]:
        """Yields each frame's index and step. None among the frames means that the camera has gone quiet."""
        index = 0
        for frame in frames:
            index = frame.index if frame else index
            yield index, self.step(frame) if frame else self.finish()
        yield index, self.finish()

    def finish(self) -> Step:
        """Sends the faces that are still undecided to the review list. Call it when the frames end or stop coming."""
        self._hold(self._recogniser.finish())
        return self._save()

    def _live_origin(self) -> datetime:
        return self._site.now() - timedelta(seconds=time.monotonic())

    def _follow_clock(self) -> None:
        """Keeps frame times in step with the clock, and ends all visits if the computer has slept."""
        origin = self._live_origin()
        if abs(origin - self._origin) > _STILL_THERE:
            self._hold(self._recogniser.finish())
            self._present = {}
        self._origin = origin

    def _follow_redirections(self) -> None:
        while self._redirected:
            person, direction = self._redirected.popleft()
            self._directions[person] = direction, self._seconds
            self._present.pop(person, None)
            self._recogniser.check_again(person, self._seconds)

    def _follow_timetable(self) -> None:
        """Checks afresh anyone who has stayed at a room's door until another class of theirs is due."""
        if not self._post.room or self._seconds < self._next_timetable_check:
            return
        self._next_timetable_check = self._seconds + _TIMETABLE_SECONDS
        for label, (receipt, last_seen) in list(self._present.items()):
            if self._seconds - last_seen < _STILL_THERE.total_seconds():
                due, _ = punching.place(self._site, self._punch_now(label))
                if due.meeting not in (None, receipt.punch.meeting):
                    del self._present[label]
                    self._recogniser.check_again(label, self._seconds)

    def _proof(self, label: str) -> Proof:
        """Decides what a recognised person must give before they are recorded."""
        person = people.by_uuid(self._site.store, label)
        if person is None or twins.of(self._site.store, label):
            return "PIN"
        earlier = punching.repeated_punch(self._site, self._punch_now(label))
        repeat = self._receipt_if_still_here(label, self._seconds)
        if repeat := repeat or (Receipt(person, earlier, new=False) if earlier else None):
            self._repeats[label] = repeat
            return "nothing"
        if (tried := self._checks.tries.latest(label)) is not None and self._has_punched_since(label, tried):
            self._checks.tries.forget(label)
        return "PIN" if person.cannot_turn else "turn"

    def _has_punched_since(self, label: str, seconds: float) -> bool:
        """Whether they have been recorded since then, as by their PIN. Such a punch is timed a little earlier."""
        since = self._origin + timedelta(seconds=seconds) - _PUNCHES_LAG
        found = punches.between(self._site.store, since, self._site.now(), label)
        return bool(found) or any(one.at >= since for one in punching.waiting_punches(self._site, label))

    def _punch_now(self, label: str) -> Punch:
        """Returns the punch that someone would get in this frame. Does not store it."""
        return punching.punch_of(self._sighting(label, self._seconds, 0))

    def _sighting(self, label: str, seconds: float, score: float) -> Sighting:
        at = self._origin + timedelta(seconds=seconds)
        seen = self._post.sighting(at, label, self._recogniser.engine.name, score)
        direction, asked = self._directions.get(label, (seen.direction, seconds))
        return replace(seen, direction=direction) if self._seconds - asked < _REDIRECTED_SECONDS else seen

    def _name(self, label: str) -> str | None:
        """Returns the name to show, or None for a twin, who cannot be named by their face alone."""
        if label in self._names:
            return self._names[label]
        person = people.by_uuid(self._site.store, label)
        return person.name if person and not twins.of(self._site.store, label) else None

    def _hold(self, decisions: list[Decision]) -> None:
        for decision in decisions:
            self._unsaved.append(
                (decision, self._sighting(decision.label, decision.first_seen, decision.score))
            )

    def _save(self) -> Step:
        while self._unsaved:
            decision, sighting = self._unsaved[0]
            if person := people.by_uuid(self._site.store, decision.label):
                self._save_one(decision, replace(sighting, cause=self._cause(decision, person)))
            self._unsaved.popleft()
        step, self._saved = self._saved, Step()
        return step

    def _cause(self, decision: Decision, person: Person) -> Cause:
        """Returns why the decision would need a PIN or a review, if it does."""
        if twins.of(self._site.store, person.uuid):
            return "twin"
        if decision.outcome == "no turn" and person.cannot_turn:
            return "cannot turn"
        return "unsure" if decision.outcome == "match" else decision.outcome

    def _save_one(self, decision: Decision, sighting: Sighting) -> None:
        label = decision.label
        receipt = self._receipt_if_still_here(label, decision.first_seen)
        if decision.outcome == "match" and sighting.cause != "twin" and label not in self._enrolling:
            if self._checks.turn == "prompted" and not decision.turned:
                # With no turn, a match must never make a punch, even if the cool-down has ended meanwhile.
                receipt = self._repeats[label]
            punch = replace(punching.punch_of(sighting), liveness=self._liveness)
            stated = punch.direction != self._post.direction
            receipt = receipt or punching.record(self._site, punch, stated=stated)
            self._present[label] = receipt, decision.first_seen
            self._directions.pop(label, None)
            self._saved.receipts.append(receipt)
        else:
            queued = not receipt and punching.queue(self._site, sighting)
            self._saved.questions.append(Question(sighting, queued, decision.crop, decision.track))

    def _receipt_if_still_here(self, label: str, seconds: float) -> Receipt | None:
        """Returns the last receipt of someone who has stayed in view, so that a long stay is only one punch."""
        gap = min(_STILL_THERE, punching.cool_down(self._site)).total_seconds()
        self._present = {who: seen for who, seen in self._present.items() if abs(seconds - seen[1]) < gap}
        present = self._present.get(label)
        return replace(present[0], new=False, repeat=None) if present else None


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
