"""The prompts of a live head turn, which a recording cannot foresee, and the count of each person's tries.

A round is a random wait and then two moves, each to a random side. A recording must guess the sides and also the wait,
since an answer can be on time for only one wait. docs/programmer/recognition.md gives its chances.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from recognition.liveness.head_turn import SIDES, Side

Fault = Literal["early", "wrong way", "late"]


@dataclass(frozen=True, slots=True)
class Round:
    waits: tuple[float, ...]
    """The seconds before the first prompt are drawn from these."""
    on_time: tuple[float, float]
    """The seconds from that prompt until the head has turned. The span is no longer than the step between waits."""


QUICK = Round((0, 0, 0, 0, 0.7, 0.7, 0.7, 1.4), (0.6, 1.3))
"""Every first try starts with this. Someone who does not answer it on time is given a slow round as well."""
SLOW = Round((0.8, 3.0, 5.2), (0.3, 2.5))
MOVE_SECONDS = 3.5
# In a quick round. It stops a slow loop of turns from passing.
_SECOND_MOVE_SECONDS = 1.9
# After a mistake, people swing to the side that they should have turned to. That is not a second mistake.
_SETTLING_SECONDS = 1.0
_HELD_FRAMES = 2
# A head that has turned is back once its measure of turn is below this.
_BACK = 0.8

_MOST_FAILED, _MOST_ASKED = 2, 4
REMEMBERED_SECONDS = 15 * 60

choose = secrets.choice


class Challenge:
    """One try at the head turn: a quick round, or two slow rounds for someone who has ``failed`` before."""

    def __init__(self, seconds: float, *, failed: bool = False) -> None:
        self.side: Side | None = None
        """The prompt to show. None means to face the camera."""
        self.fault: Fault | None = None
        self.was_asked = False
        self._rounds = [SLOW, SLOW] if failed else [QUICK]
        self._since, self._settled = seconds, seconds + _SETTLING_SECONDS * failed
        self.moves = 0
        """How many have been made as asked."""
        self._next: Side = choose(SIDES)
        self._due: float | None = None
        self._turn: float | None = None
        self._away: Side | None = None
        """The side that the head must come back from before a turn to it is a new one."""
        self._held = 0

    @property
    def passed(self) -> bool:
        return self.moves == 2 * len(self._rounds)

    @property
    def was_answered(self) -> bool:
        """Whether the head was seen to turn, rightly or wrongly."""
        return self.moves > 0 or self.fault in ("early", "wrong way")

    @property
    def progress(self) -> float:
        """From 0 to 1. It also follows the head within a move."""
        begun = min(max(_towards(self.side, self._turn or 0), 0), 1) if self.side else 0
        return (self.moves + 0.8 * begun) / (2 * len(self._rounds))

    def observe(
        self, seconds: float, turn: float, has_depth: Callable[[], bool], *, vouched: bool = True
    ) -> None:
        """Takes one frame's measure of turn. ``has_depth`` says whether the frame shows a real head that is turned.

        A turn in a frame that is not ``vouched`` to show the same person can fail the try, but cannot be a move.
        """
        if self.fault or self.passed:
            return
        side: Side = "left" if turn > 0 else "right"
        if abs(turn) >= _BACK and (self._turn is None or seconds < self._settled):
            self._away, self._due = side, None
            # Waiting for the front would put a looped video in step with a quick round.
            if abs(turn) >= 1:
                self._add_slow_round()
        elif self._away and _towards(self._away, turn) < _BACK:
            self._away = None
        held = self._held if _towards(side, self._turn or 0) > 0 else 0
        self._held = held + 1 if abs(turn) >= 1 and side != self._away and has_depth() else 0
        self._turn = turn
        # One test serves for right and wrong moves, so that no recording can try both sides for free.
        if self._held >= _HELD_FRAMES and side != self.side:
            self.fault = "wrong way" if self.side else "early"
        elif self._held >= _HELD_FRAMES and vouched:
            self._count_move(seconds, side)
        if not (self.fault or self.passed):
            self._prompt(seconds)

    def _count_move(self, seconds: float, side: Side) -> None:
        current, taken = self._rounds[self.moves // 2], seconds - self._since
        soonest, latest = (0, _SECOND_MOVE_SECONDS) if self.moves % 2 else current.on_time
        if not soonest <= taken < latest:
            self._add_slow_round()
            if current is SLOW and self.moves % 2 == 0:
                self.fault = "early" if taken < soonest else "late"
        self.moves += 1
        self._away, self._next = side, choose(SIDES)
        self.side, self._due, self._since = None, None, seconds

    def _add_slow_round(self) -> None:
        if self._rounds == [QUICK]:
            self._rounds.append(SLOW)

    def _prompt(self, seconds: float) -> None:
        starts_round = self.moves % 2 == 0
        if self._due is None and (self._away is None or (not starts_round and self._away != self._next)):
            wait = choose(self._rounds[self.moves // 2].waits) if starts_round else 0
            # Answers are timed from when the prompt was due, so that the frame rate cannot widen their span.
            self._due = self._since = seconds + wait
        if self._due is not None and seconds >= self._due:
            self.side, self.was_asked = self._next, True
        if seconds - self._since > MOVE_SECONDS:
            self.fault = "late"


def _towards(side: Side, turn: float) -> float:
    return turn if side == "left" else -turn


@dataclass(frozen=True, slots=True)
class _Count:
    latest: float = 0
    asked: int = 0
    failed: int = 0


class Tries:
    """Counts each person's tries that did not pass, so that stepping out of view does not start them afresh.

    One in which the head never turned is not held against the next, as the person may only have been walking past.
    """

    def __init__(self) -> None:
        self._counts: dict[str, _Count] = {}

    def add(self, label: str, seconds: float, *, failed: bool) -> None:
        count = self._count(label, seconds)
        self._counts[label] = _Count(seconds, count.asked + 1, count.failed + failed)

    def has_failed(self, label: str, seconds: float) -> bool:
        return self._count(label, seconds).failed > 0

    def are_used_up(self, label: str, seconds: float) -> bool:
        count = self._count(label, seconds)
        return count.failed >= _MOST_FAILED or count.asked >= _MOST_ASKED

    def latest(self, label: str) -> float | None:
        """Returns when the person's last try ended, if any is counted."""
        return self._counts[label].latest if label in self._counts else None

    def forget(self, label: str) -> None:
        self._counts.pop(label, None)

    def _count(self, label: str, seconds: float) -> _Count:
        count = self._counts.get(label, _Count())
        return count if seconds - count.latest < REMEMBERED_SECONDS else _Count()
