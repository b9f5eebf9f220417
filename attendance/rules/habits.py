"""Compares a stint with a person's other days. For someone with no shift, habit is all there is to go by."""

from collections.abc import Sequence
from itertools import pairwise

from attendance.rules.model import HOUR, Span, Stamp, Stint

REACH = 7 * 24 * HOUR
"""How far to look on each side for a person's usual hours."""
_DAY = 24 * HOUR
_LONG_ABSENCE, _REST = 2 * HOUR, 8 * HOUR
_FEWEST_DAYS = 4


def around(minute: int, spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if abs(span[0] - minute) <= REACH]


def apart_by_the_clock(one: int, other: int) -> int:
    """Returns the minutes between two times of day, whatever their dates."""
    return min((one - other) % _DAY, (other - one) % _DAY)


def long_absences(stints: Sequence[Stint]) -> list[tuple[Stamp, Stamp]]:
    """Returns the out and in around each gap that is too long for a break and too short for a night's rest."""
    gaps = [(one.left, other.came) for one, other in pairwise(stints) if one.left and other.came]
    return [
        (left, back)
        for left, back in gaps
        if _LONG_ABSENCE < back.minute - left.minute < _REST
        and left.direction == back.direction == "unspecified"
    ]


def is_usually_at_work(start: int, end: int, spans: Sequence[Span]) -> bool:
    """Whether the person worked through most of this time of day on nearly every other day that they worked near it."""
    usual, at_work, away = around(start, spans), 0, 0
    for shift in range(-REACH, REACH + 1, _DAY):
        since, until = start + shift, end + shift
        if shift and any(came < until + _REST and left > since - _REST for came, left in usual):
            worked = sum(max(min(left, until) - max(came, since), 0) for came, left in usual)
            at_work += 3 * worked > 2 * (end - start)
            away += 3 * worked <= 2 * (end - start)
    return at_work >= _FEWEST_DAYS and at_work >= 2 * away
