"""Tracks the faces in a run of frames, and decides who they are. The caller owns the frame loop."""

import math
from collections.abc import Sequence
from dataclasses import replace

from recognition.engines.engine import Engine
from recognition.faces import Image
from recognition.matching.matcher import Matcher
from recognition.tracking.tracker import Track, Tracker
from recognition.visits.liveness import Checks
from recognition.visits.queue import Queue
from recognition.visits.visit import Decision, View, Visit

# The least seconds between the frames that are used, unless a face is about to be named. From a camera of 30 frames a
# second they leave 15, which the prompts are timed for; 10 while every face is at rest; and 6 of a still, empty room.
_USUAL_GAP, _RESTING_GAP, _IDLE_GAP = 0.045, 0.075, 0.15


class Recogniser:
    """Recognises the faces of one source. Use it from one thread."""

    def __init__(self, engine: Engine, checks: Checks | None = None) -> None:
        self.engine = engine
        self._checks = checks or Checks()
        self._tracker = Tracker(engine.detector)
        self._visits: dict[Track, Visit] = {}
        self._decisions: list[Decision] = []
        self._queue = Queue()
        self._views: list[View] = []
        self._seconds = -math.inf
        self.next_frame = -math.inf
        """Frames before this time are passed over."""

    def step(self, image: Image, seconds: float, matcher: Matcher) -> tuple[list[View], list[Decision]]:
        """Returns the faces in this frame, the nearest first, and any new decisions."""
        if not self._seconds < seconds < self.next_frame:
            self._seconds, self._views = seconds, self._use(image, seconds, matcher)
            self.next_frame = seconds + self._gap()
        return self._views, self._take_decisions()

    def _gap(self) -> float:
        if any(visit.wants_every_frame for visit in self._visits.values()):
            return 0
        if self._visits and all(
            track.is_at_rest and visit.state != "turn" for track, visit in self._visits.items()
        ):
            return _RESTING_GAP
        return _IDLE_GAP if self._tracker.is_idle else _USUAL_GAP

    def _use(self, image: Image, seconds: float, matcher: Matcher) -> list[View]:
        tracks = self._tracker.update(image, seconds)
        for track in self._visits.keys() - tracks:
            self._visits.pop(track).end()
        seen = sorted((track for track in tracks if not track.missed), key=lambda track: -track.face.box.size)
        for track in seen:
            if track not in self._visits:
                self._visits[track] = Visit(self.engine, track, self._checks, self._decisions)
        served = self._served(seen, seconds)
        for track in seen:
            self._visits[track].step(image, seconds, matcher, served=track in served)
        views = [self._visits[track].view() for track in seen]
        if self._queue.is_front_empty and views[0].state in ("looking", "waiting"):
            # If whoever was in front has really gone, this is all that the next person need do.
            views[0] = replace(views[0], hint="closer")
        return views

    def check_again(self, label: str, seconds: float) -> None:
        """Starts the visit of someone who is in view again, as if they had just come."""
        for visit in self._visits.values():
            if visit.view().label == label:
                visit.start_over(seconds)
                self.next_frame = -math.inf

    def finish(self) -> list[Decision]:
        """Ends every visit when the frames end, and returns the decisions on those that had none."""
        for visit in self._visits.values():
            visit.end()
        self._visits, self._tracker, self._queue = {}, Tracker(self.engine.detector), Queue()
        self.next_frame = -math.inf
        return self._take_decisions()

    def _take_decisions(self) -> list[Decision]:
        decisions = self._decisions.copy()
        self._decisions.clear()
        return decisions

    def _served(self, seen: list[Track], seconds: float) -> Sequence[Track | None]:
        """Returns the faces that may be decided on: one at a time where there are prompts, and otherwise all."""
        if self._checks.turn != "prompted":
            return seen
        states = {track: visit.state for track, visit in self._visits.items()}
        undecided = [track for track, state in states.items() if state in ("looking", "turn", "waiting")]
        recorded = [track for track, state in states.items() if state == "match"]
        front = self._queue.serve(seen, undecided, recorded, seconds)
        return [] if self._checks.paused else [front]
