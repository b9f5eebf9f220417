"""What becomes of one tracked face: who it is, whether it is alive, and when to look again."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Literal

from recognition import quality
from recognition.engines.engine import Engine
from recognition.enrolment.samples import cut
from recognition.faces import Box, Face, Features, Image
from recognition.liveness import head_turn
from recognition.liveness.head_turn import Challenge, Side
from recognition.matching.matcher import Matcher, Verdict
from recognition.tracking.tracker import Track
from recognition.visits.evidence import WINDOW, Evidence

Turn = Literal["none", "prompted", "any order"]
Outcome = Literal["match", "unsure", "no turn"]
State = Literal["looking", "unknown", "turn", "waiting", Outcome]

_RECHECK_SECONDS = 1.0
_PATIENCE_SECONDS = 1.0
# How long before a decision it may be timed. Time spent far off, unknown or waiting is not attendance.
_EARLIEST_SECONDS = 3.0
# Below this measure of turn, a face should be as recognisable as it was before it turned.
_FACING = 0.6
# A change of look that may be another person. A head that was asked to turn is allowed more, but less so
# into or out of a frame that is recognised, which is when a photo and an accomplice would change places.
_JUMP, _JUMP_AT_THE_FRONT, _JUMP_WHILE_TURNED = 7, 11, 15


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
    """Where to turn, in the state "turn"."""


@dataclass(eq=False)
class _Guest:
    """The person whom the track seems to show. A track may show several, one after another."""

    label: str
    since: float
    score: float
    crop: Image
    latest: float
    """When a look last resembled them."""
    matched: bool = False
    told: Outcome | None = None


class Visit:
    def __init__(self, engine: Engine, track: Track, turn: Turn) -> None:
        self._engine = engine
        self._track = track
        self._turn = turn
        self._decisions: list[Decision] = []
        self._guest: _Guest | None = None
        self._hint: quality.Hint | None = None
        self._at_the_front: deque[bool] = deque(maxlen=2)
        self._start_over(track.first_seen)

    def _start_over(self, seconds: float) -> None:
        self._dismiss()
        self._since: float | None = seconds
        self._evidence = Evidence()
        self._next_look = -math.inf
        self._fruitless = 0
        self._previous: Features | None = None
        self._challenge = Challenge(None) if self._turn == "any order" else None
        self._deadline = math.inf
        self._tries = 0

    @property
    def settled(self) -> bool:
        """It no longer needs the screen."""
        return self._state() in ("match", "no turn", "unsure", "unknown")

    @property
    def _jumped(self) -> bool:
        turning = _JUMP_AT_THE_FRONT if any(self._at_the_front) else _JUMP_WHILE_TURNED
        return self._track.change > (turning if self._challenge else _JUMP)

    def view(self) -> View:
        state, guest = self._state(), self._guest
        side = self._challenge.remaining[:1] if self._challenge and state == "turn" else []
        label = guest.label if guest and guest.matched else None
        hint = self._hint if state in ("looking", "unknown", "unsure") else None
        return View(self._track.number, self._track.face.box, state, label, hint, next(iter(side), None))

    def _state(self) -> State:
        guest = self._guest
        if guest and guest.matched and guest.told in (None, "unsure"):
            return "turn" if self._challenge else "waiting"
        if guest and guest.told:
            return guest.told
        return "unknown" if not guest and self._evidence.count >= WINDOW else "looking"

    def step(self, image: Image, seconds: float, matcher: Matcher, *, served: bool) -> list[Decision]:
        """Takes a frame in which the track was seen. Only the face being ``served`` is asked to turn."""
        if self._turn == "prompted":
            self._prompt(seconds, served)
        if self._challenge or self._jumped or seconds >= self._next_look:
            self._look(image, seconds, matcher)
        self._decide(seconds)
        return self._take_decisions()

    def end(self) -> list[Decision]:
        self._dismiss()
        return self._take_decisions()

    def _take_decisions(self) -> list[Decision]:
        decisions, self._decisions = self._decisions, []
        return decisions

    def _prompt(self, seconds: float, served: bool) -> None:
        if self._challenge and (seconds > self._deadline or not served):
            self._tries += served
            self._challenge = None
            if self._tries >= head_turn.TRIES:
                self._tell("no turn", seconds)
        if served and self._state() == "waiting":
            self._challenge = Challenge(head_turn.random_order())
            self._deadline = seconds + head_turn.SECONDS

    def _look(self, image: Image, seconds: float, matcher: Matcher) -> None:
        engine, rough = self._engine, self._track.face
        too_small = rough.box.size < engine.detector.smallest * 0.8
        face = None if too_small else engine.detector.refine(image, rough)
        self._hint = quality.hint(image, face or rough, engine.detector.smallest) or (
            None if face else "straight"
        )
        features = engine.describe(image, face) if face and (self._challenge or not self._hint) else None
        verdict = matcher.match(features) if features is not None and not self._hint else None
        recognised = verdict.label if verdict and verdict.result == "match" else None
        self._at_the_front.append(recognised is not None)
        if self._is_someone_else(features):
            self._start_over(seconds)
        if features is not None:
            self._previous = features
        turn = engine.turn(image, face or rough) if self._challenge and not too_small else 0
        if face and verdict and not (self._guest and self._guest.matched and abs(turn) >= _FACING):
            self._weigh(verdict, image, face, seconds)
        if self._challenge and not too_small:
            # Features that cannot follow a turning head must recognise it as it passes the middle.
            vouched = engine.rule.same_head is not None or bool(
                self._guest and self._guest.label == recognised
            )
            self._challenge.observe(image, (face or rough).box, turn, vouched=vouched)
        self._next_look = seconds + self._pause()

    def _is_someone_else(self, features: Features | None) -> bool:
        """Whether a head turn, or a name that cannot be checked just now, has lost its owner."""
        same_head = self._engine.rule.same_head
        if self._challenge and same_head is not None and features is not None:
            return self._previous is not None and float(features @ self._previous) < same_head
        return self._jumped and (
            self._challenge is not None or (features is None and self._guest is not None)
        )

    def _weigh(self, verdict: Verdict, image: Image, face: Face, seconds: float) -> None:
        guest = self._guest
        if guest and guest.matched:
            if verdict.label == guest.label and (verdict.result == "match" or not self._jumped):
                guest.latest = seconds
                return
            self._start_over(seconds)
        self._evidence.add(verdict, seconds)
        is_news = self._jumped or (self._guest is not None and verdict.label not in (None, self._guest.label))
        self._fruitless = 0 if is_news else self._fruitless + 1
        label = self._evidence.candidate()
        if label is None:
            if self._jumped and self._guest is None:
                self._since = seconds
            return
        if label != verdict.label:
            return
        looks = self._evidence.of(label)
        if self._guest is None or self._guest.label != label:
            if self._guest and self._challenge:
                self._challenge = Challenge(None)
            self._dismiss()
            since = looks[0].seconds if self._since is None else self._since
            self._guest, self._since = _Guest(label, since, 0, cut(image, face.box), seconds), None
        self._guest.latest = seconds
        self._guest.score = max(self._guest.score, sum(look.verdict.score for look in looks) / len(looks))
        self._guest.matched = self._evidence.is_match()

    def _pause(self) -> float:
        if self._guest and self._guest.matched:
            return _RECHECK_SECONDS
        if self._hint or self._evidence.promising:
            return 0
        # A face that stays undecided is looked at less and less often.
        return min(0.05 * (self._fruitless - 2 * WINDOW), 0.5)

    def _decide(self, seconds: float) -> None:
        guest, challenge = self._guest, self._challenge
        if guest is None or guest.told in ("match", "no turn"):
            return
        if not guest.matched:
            if (
                seconds - guest.since >= _PATIENCE_SECONDS
                and self._evidence.count >= WINDOW
                and not guest.told
            ):
                self._tell("unsure", seconds)
        elif self._turn == "none" or (challenge and not challenge.remaining):
            self._tell("match", seconds)

    def _tell(self, outcome: Outcome, seconds: float) -> None:
        if guest := self._guest:
            guest.told = outcome
            turned = outcome == "match" and self._turn != "none"
            if turned:
                self._challenge = None
            at = max(guest.since, seconds - _EARLIEST_SECONDS)
            self._decisions.append(
                Decision(outcome, guest.label, guest.score, at, turned, guest.crop, self._track.number)
            )

    def _dismiss(self) -> None:
        """Someone who leaves undecided still goes to the review list."""
        if self._guest and not self._guest.told:
            self._tell("no turn" if self._guest.matched else "unsure", self._guest.latest)
        self._guest = None
