"""Frames in, decisions out. The caller owns the frame loop."""

from recognition.engines.engine import Engine
from recognition.faces import Image
from recognition.matching.matcher import Matcher
from recognition.tracking.tracker import Track, Tracker
from recognition.visits.visit import Decision, Turn, View, Visit

# Someone this nearly as close as the person just greeted is next, and need not wait for them to leave.
_NEARLY_AS_NEAR = 0.8


class Recogniser:
    """For one camera, on one thread."""

    def __init__(self, engine: Engine, turn: Turn = "none") -> None:
        self.engine = engine
        self._turn = turn
        self._tracker = Tracker(engine.detector)
        self._visits: dict[Track, Visit] = {}
        self._served: Track | None = None

    def step(self, image: Image, seconds: float, matcher: Matcher) -> tuple[list[View], list[Decision]]:
        """The faces in this frame, the nearest first, and whatever it has decided."""
        tracks = self._tracker.update(image, seconds)
        decisions = []
        for track in self._visits.keys() - tracks:
            decisions += self._visits.pop(track).end()
        seen = sorted((track for track in tracks if not track.missed), key=lambda track: -track.face.box.size)
        for track in seen:
            if track not in self._visits:
                self._visits[track] = Visit(self.engine, track, self._turn)
        self._served = self._whose_turn(seen)
        for track in seen:
            decisions += self._visits[track].step(image, seconds, matcher, served=track is self._served)
        return [self._visits[track].view() for track in seen], decisions

    def finish(self) -> list[Decision]:
        """At the end of the frames: what is still undecided."""
        visits, self._visits, self._tracker = self._visits, {}, Tracker(self.engine.detector)
        return [decision for visit in visits.values() for decision in visit.end()]

    def _whose_turn(self, seen: list[Track]) -> Track | None:
        near = [
            track
            for track in seen
            if track.face.box.size >= _NEARLY_AS_NEAR * seen[0].face.box.size
            and not self._visits[track].settled
        ]
        # Two people side by side must not take turns frame by frame.
        return self._served if self._served in near else next(iter(near), None)
