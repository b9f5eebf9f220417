"""Turns the frames of one tracked face into decisions, by joining identity, liveness and pacing."""

import math
from dataclasses import dataclass
from typing import Literal

from recognition import quality
from recognition.engines.engine import Engine
from recognition.faces import Box, Image
from recognition.liveness.head_turn import Challenge, Fault, Side
from recognition.matching.matcher import Matcher, Verdict
from recognition.tracking.tracker import Track
from recognition.visits.identity import WINDOW, Candidate, Identity, Outcome
from recognition.visits.liveness import Liveness, Turn

State = Literal["looking", "unknown", "turn", "waiting", Outcome]

_PATIENCE_SECONDS = 1.0
_RECHECK_SECONDS = 1.0
# How long before a decision it may be timed. Time spent far off, unknown or waiting is not attendance.
_EARLIEST_SECONDS = 3.0
# Below this measure of turn, a face should be as recognisable as it was before it turned.
_FACING = 0.6


@dataclass(frozen=True, slots=True, eq=False)
class Decision:
    outcome: Outcome
    label: str
    score: float
    first_seen: float
    """The time to record, in the frames' seconds: when the face appeared, but at most 3 before it was decided."""
    turned: bool
    """It passed the head turn."""
    crop: Image
    track: int


@dataclass(frozen=True, slots=True)
class View:
    """One face, as it should be shown now."""

    track: int
    box: Box
    state: State
    label: str | None
    """Set only when the face is a match, never for a mere candidate."""
    hint: quality.Hint | None
    side: Side | None
    """Where to turn, in the state "turn". None then means to face the camera and wait."""
    progress: float = 0
    """How much of the head turn is done, from 0 to 1."""
    fault: Fault | None = None
    """Why the last try failed, until the next one asks for its first move."""


@dataclass
class Pacing:
    """Decides when to look at a tracked face again, since each look costs processor time."""

    next_look: float = -math.inf
    fruitless_looks: int = 0
    """How many looks in a row have shown nothing new."""

    def plan(self, seconds: float, identity: Identity, *, poor_picture: bool) -> None:
        """Sets the time of the next look, after one that was taken at ``seconds``."""
        if identity.matched:
            self.next_look = seconds + _RECHECK_SECONDS
        elif poor_picture or identity.last_look_matched:
            self.next_look = seconds
        else:
            # A face that stays undecided is looked at less and less often.
            self.next_look = seconds + min(0.05 * (self.fruitless_looks - 2 * WINDOW), 0.5)


class Visit:
    """What is known of one track. Each decision that it reaches is appended to ``decisions``."""

    def __init__(self, engine: Engine, track: Track, turn: Turn, decisions: list[Decision]) -> None:
        self._engine, self._track, self._turn, self._decisions = engine, track, turn, decisions
        self._hint: quality.Hint | None = None
        self._identity, self._pacing = Identity(track.first_seen), Pacing()
        self._liveness = Liveness(track, turn, engine.rule.same_head)

    @property
    def state(self) -> State:
        candidate = self._identity.candidate
        if candidate is None:
            return "unknown" if self._identity.has_enough_looks else "looking"
        if candidate.matched and candidate.outcome in (None, "unsure"):
            return "turn" if self._liveness.challenge else "waiting"
        return candidate.outcome or "looking"

    def view(self) -> View:
        state, matched, challenge = self.state, self._identity.matched, self._liveness.challenge
        side = next(iter(challenge.remaining), None) if challenge and state == "turn" else None
        hint = self._hint if state in ("looking", "unknown", "unsure") else None
        return View(
            self._track.number, self._track.face.box, state, matched.label if matched else None, hint, side
        )

    def step(self, image: Image, seconds: float, matcher: Matcher, *, served: bool) -> None:
        """Takes a frame in which the track was seen. Only the face being ``served`` is asked to turn."""
        liveness = self._liveness
        if self._turn == "prompted":
            if liveness.expire(seconds, served=served) and self._identity.candidate:
                self._decide(self._identity.candidate, "no turn", seconds)
            if served and self.state == "waiting":
                liveness.ask(seconds)
        if liveness.challenge or liveness.jumped or seconds >= self._pacing.next_look:
            self._look(image, seconds, matcher)
        self._decide_if_ready(seconds)

    def end(self) -> None:
        self._dismiss(self._identity.candidate)

    def _start_over(self, seconds: float) -> None:
        self.end()
        self._identity, self._pacing = Identity(seconds), Pacing()
        self._liveness.reset()

    def _look(self, image: Image, seconds: float, matcher: Matcher) -> None:
        engine, liveness, rough = self._engine, self._liveness, self._track.face
        too_small = rough.box.size < engine.detector.smallest * 0.8
        face = None if too_small else engine.detector.refine(image, rough)
        hint = quality.hint(image, face or rough, engine.detector.smallest)
        self._hint = hint or (None if face else "straight")
        features = engine.describe(image, face) if face and (liveness.challenge or not self._hint) else None
        verdict = matcher.match(features) if features is not None and not self._hint else None
        recognised = verdict.label if verdict and verdict.result == "match" else None
        liveness.recently_recognised.append(recognised is not None)
        if liveness.is_someone_else(features, has_candidate=self._identity.candidate is not None):
            self._start_over(seconds)
        if features is not None:
            liveness.last_features = features
        turn = engine.turn(image, face or rough) if liveness.challenge and not too_small else 0
        if face and verdict and not (self._identity.matched and abs(turn) >= _FACING):
            self._weigh(verdict, image, face.box, seconds)
        if liveness.challenge and not too_small:
            # Features that cannot follow a turning head must recognise it as it passes the middle.
            candidate = self._identity.candidate
            vouched = engine.rule.same_head is not None or bool(candidate and candidate.label == recognised)
            liveness.challenge.observe(image, (face or rough).box, turn, vouched=vouched)
        self._pacing.plan(seconds, self._identity, poor_picture=self._hint is not None)

    def _weigh(self, verdict: Verdict, image: Image, box: Box, seconds: float) -> None:
        """Adds a look to the identity. Starts over if it contradicts a match."""
        if matched := self._identity.matched:
            if verdict.label == matched.label and (verdict.result == "match" or not self._liveness.jumped):
                matched.latest = seconds
                return
            self._start_over(seconds)
        before, jumped = self._identity.candidate, self._liveness.jumped
        is_news = jumped or (before is not None and verdict.label not in (None, before.label))
        self._pacing.fruitless_looks = 0 if is_news else self._pacing.fruitless_looks + 1
        self._identity.add(verdict, seconds, image, box, jumped=jumped)
        if before and before is not self._identity.candidate:
            self._dismiss(before)
            if self._liveness.challenge:
                # What the previous candidate did of the head turn must not count for this one.
                self._liveness.challenge = Challenge(None)

    def _decide_if_ready(self, seconds: float) -> None:
        candidate, challenge = self._identity.candidate, self._liveness.challenge
        if candidate is None or candidate.outcome in ("match", "no turn"):
            return
        if not candidate.matched:
            has_waited = seconds - candidate.since >= _PATIENCE_SECONDS
            if has_waited and self._identity.has_enough_looks and not candidate.outcome:
                self._decide(candidate, "unsure", seconds)
        elif self._turn == "none" or (challenge and not challenge.remaining):
            self._liveness.challenge = None
            self._decide(candidate, "match", seconds)

    def _decide(self, who: Candidate, outcome: Outcome, seconds: float) -> None:
        who.outcome = outcome
        turned = outcome == "match" and self._turn != "none"
        at = max(who.since, seconds - _EARLIEST_SECONDS)
        self._decisions.append(
            Decision(outcome, who.label, who.score, at, turned, who.crop, self._track.number)
        )

    def _dismiss(self, candidate: Candidate | None) -> None:
        """Gives a decision to a candidate who leaves without one, so that they reach the review list."""
        if candidate and not candidate.outcome:
            self._decide(candidate, "no turn" if candidate.matched else "unsure", candidate.latest)
