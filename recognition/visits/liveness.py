"""Checks that a visit's face is a live person's, and notices if another face takes over during the head turn."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from recognition.faces import Box, Face, Features, Image
from recognition.liveness.head_turn import BothSides, Depth
from recognition.liveness.passive import REFUSED_BELOW, PassiveCheck, is_well_sized
from recognition.liveness.prompts import Challenge, Tries
from recognition.tracking.tracker import Track

Turn = Literal["none", "prompted", "any order"]
Proof = Literal["turn", "PIN", "nothing"]

# A ``Track.change`` above these may be another person. A head that was asked to turn is allowed more, but less
# so into or out of a frame that is recognised, which is when a photo and an accomplice would change places.
_JUMP, _JUMP_AT_THE_FRONT, _JUMP_WHILE_TURNED = 7, 11, 15
# The passive check's mean is trusted after this many frames, or sooner if it is this high.
_PASSIVE_FRAMES, _PLAINLY_LIVE = 5, 0.9
# Once this many frames have that high a mean, no more are scored.
_LEAST_PASSIVE_FRAMES = 3


@dataclass
class Checks:
    """What one source asks of the faces that it sees."""

    turn: Turn = "none"
    proof: Callable[[str], Proof] = lambda label: "turn"
    """What a recognised person must give, where the turn is prompted."""
    passive: PassiveCheck | None = None
    tries: Tries = field(default_factory=Tries)
    paused: bool = False
    """Whether prompts cannot be seen just now. Where the turn is prompted, everyone then waits."""


class Veto:
    """Collects the passive check's scores of the frames that match one person, and refuses if their mean is low.

    Scores of a face that is very small or large refuse more real people, so they count only while there are no others.
    """

    def __init__(self, label: str | None = None) -> None:
        self.label = label
        self._judged, self._rough = _Mean(), _Mean()

    def add(self, check: PassiveCheck, image: Image, box: Box) -> None:
        mean = self._judged if is_well_sized(image, box) else self._rough
        if mean.count < _LEAST_PASSIVE_FRAMES or mean.is_under(_PLAINLY_LIVE):
            mean.add(check.liveness(image, box))

    @property
    def is_undecided(self) -> bool:
        mean = self._mean
        return mean.count < _PASSIVE_FRAMES and mean.is_under(_PLAINLY_LIVE)

    @property
    def refuses(self) -> bool:
        return self._mean.is_under(REFUSED_BELOW)

    @property
    def _mean(self) -> "_Mean":
        return self._judged if self._judged.count else self._rough


@dataclass
class _Mean:
    count: int = 0
    total: float = 0

    def add(self, score: float | None) -> None:
        if score is not None:
            self.count, self.total = self.count + 1, self.total + score

    def is_under(self, level: float) -> bool:
        return self.total < level * self.count


class Liveness:
    """One track's evidence of being a live person: its head turn, and the passive check's scores."""

    def __init__(self, track: Track, checks: Checks, same_head: float | None) -> None:
        self._track, self._checks, self._same_head = track, checks, same_head
        self.recently_recognised: deque[bool] = deque(maxlen=2)
        self.reset()

    def reset(self) -> None:
        self.last_features: Features | None = None
        self.forget_proof()

    def forget_proof(self) -> None:
        self.both_sides = BothSides() if self._checks.turn == "any order" else None
        self.challenge: Challenge | None = None
        self.veto = Veto()
        self._depth, self._vouched = Depth(), True

    @property
    def is_following_turn(self) -> bool:
        return bool(self.challenge or self.both_sides)

    @property
    def has_turned(self) -> bool:
        turn = self.challenge or self.both_sides
        return turn is not None and turn.passed

    @property
    def jumped(self) -> bool:
        """Whether the face changed so much since the last frame that it may be someone else's."""
        turning = _JUMP_AT_THE_FRONT if any(self.recently_recognised) else _JUMP_WHILE_TURNED
        return self._track.change > (turning if self.is_following_turn else _JUMP)

    def judge(self, image: Image, face: Face, label: str) -> None:
        """Gives the passive check a frame in which the face matches this person."""
        if label != self.veto.label:
            # One person's live face must not speak for a print of another.
            self.veto = Veto(label)
        if self._checks.passive:
            self.veto.add(self._checks.passive, image, face.box)

    def ask(self, label: str, seconds: float) -> None:
        """Starts a prompted try at the head turn."""
        self.challenge = Challenge(seconds, failed=self._checks.tries.has_failed(label, seconds))
        self._vouched = True

    def end_try(self, label: str, seconds: float) -> None:
        """Stops following the turn. A prompted try that did not pass is counted, however it ended."""
        challenge, self.challenge, self.both_sides = self.challenge, None, None
        if challenge and challenge.passed:
            self._checks.tries.forget(label)
        elif challenge and (challenge.was_asked or challenge.fault):
            self._checks.tries.add(label, seconds, failed=challenge.was_answered)

    def follow(self, image: Image, box: Box, seconds: float, turn: float, *, vouched: bool) -> None:
        """Takes a frame of the head turn. ``vouched`` means that it is known to show the same person.

        After each move, the next counts only once there has been such a frame.
        """
        if self.both_sides:
            self.both_sides.observe(image, box, turn, vouched=vouched)
        elif self.challenge:
            view, moves = self._depth.add(image, box, turn), self.challenge.moves
            self._vouched |= vouched
            self.challenge.observe(
                seconds, turn, lambda: self._depth.shows(view, turn), vouched=self._vouched
            )
            self._vouched &= self.challenge.moves == moves

    def is_someone_else(self, features: Features | None, *, has_candidate: bool) -> bool:
        """Whether the track now shows a different person, at a moment when the matcher cannot tell."""
        if self.is_following_turn and self._same_head is not None and features is not None:
            return self.last_features is not None and float(features @ self.last_features) < self._same_head
        return self.jumped and (self.is_following_turn or (features is None and has_candidate))
