"""Turns the frames of one tracked face into decisions, by joining identity, liveness and pacing."""

from dataclasses import dataclass
from typing import Literal

from recognition import quality
from recognition.engines.engine import Engine
from recognition.faces import Box, Face, Image
from recognition.liveness.head_turn import Side
from recognition.liveness.prompts import Fault
from recognition.matching.matcher import Matcher, Verdict
from recognition.tracking.tracker import Track
from recognition.visits.identity import Candidate, Identity, Outcome
from recognition.visits.liveness import Checks, Liveness
from recognition.visits.pacing import Pacing

State = Literal["looking", "unknown", "turn", "waiting", Outcome]

_PATIENCE_SECONDS = 1.0
# How long before a decision it may be timed. Time spent far off, unknown or waiting is not attendance.
_EARLIEST_SECONDS = 3.0
# Below this measure of turn, a face should be as recognisable as it was before it turned.
_FACING = 0.6
# A smaller face than this, in pixels, is too far off to be at the kiosk, and for the passive check.
_AT_THE_KIOSK = 64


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


class Visit:
    """What is known of one track. Each decision that it reaches is appended to ``decisions``."""

    def __init__(self, engine: Engine, track: Track, checks: Checks, decisions: list[Decision]) -> None:
        self._engine, self._track, self._checks, self._decisions = engine, track, checks, decisions
        self._hint: quality.Hint | None = None
        self._identity, self._pacing = Identity(track.first_seen), Pacing()
        self._liveness = Liveness(track, checks, engine.rule.same_head)
        self._fault: Fault | None = None
        self._was_facing = False
        """Whether the last frame of the head turn faced the camera."""
        self._was_served = False
        """False while the person waits in a queue, which is no reason for a review."""

    @property
    def state(self) -> State:
        candidate = self._identity.candidate
        if candidate is None:
            return "unknown" if self._identity.is_unknown else "looking"
        is_cleared = candidate.outcome == "not live" and not self._liveness.veto.refuses
        if candidate.matched and (candidate.outcome in (None, "unsure") or is_cleared):
            return "turn" if self._liveness.is_following_turn else "waiting"
        return candidate.outcome or "looking"

    @property
    def wants_every_frame(self) -> bool:
        """Whether a decision is near, or waits on a recording's turn, which may be held only briefly."""
        is_eager = (
            self._pacing.is_eager or self._waits_for_passive_check or self._liveness.both_sides is not None
        )
        return is_eager and not self._track.missed

    def view(self) -> View:
        state, matched, challenge = self.state, self._identity.matched, self._liveness.challenge
        hint = self._hint if state in ("looking", "unknown", "unsure") else None
        if state in ("looking", "waiting") and self._is_too_far:
            hint = "closer"
        side, progress = (challenge.side, challenge.progress) if challenge else (None, 0)
        if self._liveness.both_sides and state == "turn":
            side = next(iter(self._liveness.both_sides.remaining), None)
        fault = self._fault if challenge and not challenge.was_asked else None
        label = matched.label if matched else None
        return View(self._track.number, self._track.face.box, state, label, hint, side, progress, fault)

    def step(self, image: Image, seconds: float, matcher: Matcher, *, served: bool) -> None:
        """Takes a frame in which the track was seen. Nothing is asked or decided unless it is being ``served``."""
        liveness = self._liveness
        served = served and (liveness.challenge is not None or not self._is_too_far)
        if not served:
            self._end_try()
            self._was_served = False
        is_due = self._pacing.is_due(self._track, seconds) or liveness.jumped or self._waits_for_passive_check
        if liveness.is_following_turn:
            self._follow_turn(image, seconds, matcher, is_due=is_due)
        elif is_due:
            self._look(image, self._refined(image), seconds, matcher)
        if served:
            self._decide_if_ready(seconds)

    def end(self) -> None:
        """Ends the visit. A candidate who has no decision yet is given one."""
        self._end_try()
        self._dismiss(self._identity.candidate)

    def start_over(self, seconds: float) -> None:
        """Ends the visit, and begins a new one on the same track."""
        self.end()
        self._identity, self._pacing = Identity(seconds), Pacing()
        self._fault, self._was_facing, self._was_served = None, False, False
        self._liveness.reset()

    @property
    def _waits_for_passive_check(self) -> bool:
        return (
            self.state != "match" and self._identity.matched is not None and self._liveness.veto.is_undecided
        )

    @property
    def _is_too_far(self) -> bool:
        return self._checks.turn == "prompted" and self._track.face.box.size < _AT_THE_KIOSK

    def _end_try(self) -> None:
        if candidate := self._identity.candidate:
            self._liveness.end_try(candidate.label, self._track.last_seen)

    @property
    def _is_too_small(self) -> bool:
        """Whether the face is so small that no closer measure of it could find it large enough."""
        return self._track.face.box.size < self._engine.detector.smallest * 0.9

    def _refined(self, image: Image) -> Face | None:
        return None if self._is_too_small else self._engine.detector.refine(image, self._track.face)

    def _follow_turn(self, image: Image, seconds: float, matcher: Matcher, *, is_due: bool) -> None:
        """Measures the head's turn. A head that goes on facing the camera is described only when that is due."""
        engine, liveness, rough, face = self._engine, self._liveness, self._track.face, self._refined(image)
        turn = 0 if self._is_too_small else engine.turn(image, face or rough)
        can_follow_head, is_facing = engine.rule.same_head is not None, abs(turn) < _FACING
        is_needless = can_follow_head and is_facing and self._was_facing and not is_due
        recognised = None if is_needless else self._look(image, face, seconds, matcher, turn)
        self._was_facing = is_facing
        if liveness.challenge or (liveness.both_sides and not self._is_too_small):
            # Features that cannot follow a turning head must recognise it as it passes the middle.
            candidate = self._identity.candidate
            vouched = can_follow_head or bool(candidate and candidate.label == recognised)
            liveness.follow(image, (face or rough).box, seconds, turn, vouched=vouched)

    def _look(
        self, image: Image, face: Face | None, seconds: float, matcher: Matcher, turn: float = 0
    ) -> str | None:
        """Describes and matches the refined face. Returns whom this one look matches, if anyone."""
        engine, liveness, rough = self._engine, self._liveness, self._track.face
        hint = quality.hint(image, face or rough, engine.detector.smallest)
        self._hint = hint or (None if face else "straight")
        features = (
            engine.describe(image, face) if face and (liveness.is_following_turn or not self._hint) else None
        )
        verdict = matcher.match(features) if features is not None and not self._hint else None
        recognised = verdict.label if verdict and verdict.result == "match" else None
        liveness.recently_recognised.append(recognised is not None)
        if liveness.is_someone_else(features, has_candidate=self._identity.candidate is not None):
            self.start_over(seconds)
        if features is not None:
            liveness.last_features = features
        if face and verdict and not (self._identity.matched and abs(turn) >= _FACING):
            self._weigh(verdict, image, face.box, seconds)
            is_sure = verdict.result == "match" or self._identity.matched is not None
            if verdict.label is not None and is_sure and self.state != "match":
                liveness.judge(image, face, verdict.label)
        self._pacing.plan(rough, seconds, self._identity, is_poor=self._hint is not None)
        return recognised

    def _weigh(self, verdict: Verdict, image: Image, box: Box, seconds: float) -> None:
        """Adds a look to the identity. Starts over if it contradicts a match."""
        if matched := self._identity.matched:
            if verdict.label == matched.label and (verdict.result == "match" or not self._liveness.jumped):
                matched.latest = seconds
                return
            self.start_over(seconds)
        before, jumped = self._identity.candidate, self._liveness.jumped
        if jumped or (before is not None and verdict.label not in (None, before.label)):
            self._pacing.forget_fruitless_looks()
        self._identity.add(verdict, seconds, image, box, jumped=jumped)
        if before and before is not self._identity.candidate:
            self._dismiss(before)
            # What the previous candidate showed of being live must not count for this one.
            self._liveness.forget_proof()

    def _decide_if_ready(self, seconds: float) -> None:
        candidate, liveness = self._identity.candidate, self._liveness
        if candidate is None or candidate.outcome in ("match", "no turn"):
            return
        self._was_served |= not (candidate.matched and self._checks.turn == "prompted")
        if not candidate.matched:
            has_waited = seconds - candidate.since >= _PATIENCE_SECONDS
            if has_waited and self._identity.has_enough_looks and not candidate.outcome:
                self._decide(candidate, "unsure", seconds)
        elif liveness.veto.refuses and not liveness.veto.is_undecided:
            self._end_try()
            if candidate.outcome != "not live":
                self._decide(candidate, "not live", seconds)
        elif self._checks.turn == "none" or liveness.has_turned:
            if not liveness.veto.is_undecided:
                self._decide(candidate, "match", seconds, turned=liveness.has_turned)
                self._end_try()
        elif self._checks.turn == "prompted":
            self._prompt(candidate, seconds)

    def _prompt(self, who: Candidate, seconds: float) -> None:
        """Starts a try, or ends one that has failed."""
        challenge = self._liveness.challenge
        if challenge:
            self._was_served |= challenge.was_asked
            if not challenge.fault:
                return
            self._fault = challenge.fault
            self._end_try()
        proof = self._checks.proof(who.label)
        # If no turn was seen at all, as behind a mask, another try would only keep the person from the PIN.
        cannot_be_followed = challenge is not None and not challenge.was_answered
        if proof == "nothing":
            self._decide(who, "match", seconds)
        elif proof == "PIN" or cannot_be_followed or self._checks.tries.are_used_up(who.label, seconds):
            self._decide(who, "no turn", seconds)
        else:
            self._was_served |= challenge is not None
            self._liveness.ask(who.label, seconds)

    def _decide(self, who: Candidate, outcome: Outcome, seconds: float, *, turned: bool = False) -> None:
        who.outcome = outcome
        at = max(who.since, seconds - _EARLIEST_SECONDS)
        self._decisions.append(
            Decision(outcome, who.label, who.score, at, turned, who.crop, self._track.number)
        )

    def _dismiss(self, candidate: Candidate | None) -> None:
        """Gives a decision to a candidate who leaves without one, so that they reach the review list."""
        if candidate is None or not self._was_served:
            return
        if candidate.matched and self._checks.turn == "none" and candidate.outcome in (None, "unsure"):
            # They walked past before the passive check had all its frames, so it goes by those that it has.
            self._decide(candidate, "not live" if self._liveness.veto.refuses else "match", candidate.latest)
        elif not candidate.outcome:
            self._decide(candidate, "no turn" if candidate.matched else "unsure", candidate.latest)
