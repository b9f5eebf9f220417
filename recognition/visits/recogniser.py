"""Tracks the faces in a run of frames, and decides who they are. The caller owns the frame loop."""

from recognition.engines.engine import Engine
from recognition.faces import Image
from recognition.matching.matcher import Matcher
from recognition.tracking.tracker import Track, Tracker
from recognition.visits.liveness import Turn
from recognition.visits.visit import Decision, View, Visit

# Someone this nearly as close as the person just greeted is next, and need not wait for them to leave.
_NEARLY_AS_NEAR = 0.8


class Recogniser:
    """Recognises the faces of one source. Use it from one thread."""

    def __init__(self, engine: Engine, turn: Turn = "none") -> None:
        self.engine = engine
        self._turn = turn
        self._tracker = Tracker(engine.detector)
        self._visits: dict[Track, Visit] = {}
        self._decisions: list[Decision] = []
        self._served: Track | None = None

    def step(self, image: Image, seconds: float, matcher: Matcher) -> tuple[list[View], list[Decision]]:
        """Returns the faces in this frame, the nearest first, and any new decisions."""
        tracks = self._tracker.update(image, seconds)
        for track in self._visits.keys() - tracks:
            self._visits.pop(track).end()
        seen = sorted((track for track in tracks if not track.missed), key=lambda track: -track.face.box.size)
        for track in seen:
            if track not in self._visits:
                self._visits[track] = Visit(self.engine, track, self._turn, self._decisions)
        self._served = self._next_to_serve(seen)
        for track in seen:
            self._visits[track].step(image, seconds, matcher, served=track is self._served)
        return [self._visits[track].view() for track in seen], self._take_decisions()

    def finish(self) -> list[Decision]:
        """Ends every visit when the frames end, and returns the decisions on those that had none."""
        for visit in self._visits.values():
            visit.end()
        self._visits, self._tracker = {}, Tracker(self.engine.detector)
        return self._take_decisions()

    def _take_decisions(self) -> list[Decision]:
        decisions = self._decisions.copy()
        self._decisions.clear()
        return decisions

    def _next_to_serve(self, seen: list[Track]) -> Track | None:
        """Returns the nearest face that still needs the screen."""
        undecided = (track for track in seen if self._visits[track].state in ("looking", "turn", "waiting"))
        near = [
            track for track in undecided if track.face.box.size >= _NEARLY_AS_NEAR * seen[0].face.box.size
        ]
        # Two people side by side must not take turns frame by frame.
        return self._served if self._served in near else next(iter(near), None)
