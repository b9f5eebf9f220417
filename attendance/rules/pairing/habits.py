"""Compares a stint with a person's other days. For someone with no shift, habit is all there is to go by."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from attendance.rules.model import HOUR, Span, Stamp, Stint

REACH = 7 * 24 * HOUR
"""How far to look on each side for a person's usual hours."""
_DAY = 24 * HOUR
_LONG_ABSENCE, _REST = 2 * HOUR, 8 * HOUR
_SHORT_BREAK, _SHORT_DAY = 20, 4 * HOUR
_FEWEST_DAYS = 4


def around(minute: int, spans: Sequence[Span]) -> list[Span]:
    """Returns the spans that start within a week of a time."""
    return [span for span in spans if abs(span[0] - minute) <= REACH]


def apart_by_the_clock(one: int, other: int) -> int:
    """Returns the minutes between two times of day, whatever their dates."""
    return min((one - other) % _DAY, (other - one) % _DAY)


def oddities(stints: Sequence[Stint], spans: Sequence[Span]) -> dict[tuple[Stamp, Stamp], bool]:
    """Returns pairs of punches that may be two mishaps cancelling out, and whether each is unlike the person.

    They are a long absence, a very short break, a short stint by itself, and a day that ends when they usually come.
    With directions, none can be misread. ``spans`` are the times of the stints that have both punches.
    """
    whole = [(came, left) for came, left, _, _ in stints if came and left]
    gaps = [(one.left, other.came) for one, other in pairwise(stints) if one.left and other.came]
    short_breaks = [
        (left.minute, back.minute) for left, back in gaps if back.minute - left.minute <= _SHORT_BREAK
    ]
    found = {}
    for left, back in filter(_has_no_directions, gaps):
        if _LONG_ABSENCE < back.minute - left.minute < _REST:
            found[left, back] = is_usually_at_work(left.minute, back.minute, spans)
        elif back.minute - left.minute <= _SHORT_BREAK:
            is_the_only_one = len(around(left.minute, short_breaks)) == 1
            found[left, back] = is_the_only_one and len(around(left.minute, spans)) > 2 * _FEWEST_DAYS
    for index, (came, left) in enumerate(whole):
        start, end = spans[index]
        rests_after = index + 1 == len(spans) or spans[index + 1][0] - end >= _REST
        if not (rests_after and _has_no_directions((came, left))):
            continue
        is_by_itself = index == 0 or start - spans[index - 1][1] >= _REST
        if (at_a_start := _ends_at_a_start(end, spans)) or (end - start < _SHORT_DAY and is_by_itself):
            is_seldom = _is_seldom_at_work(start, end, spans, most_days=1 if at_a_start else 0)
            found[came, left] = is_seldom and not recurs(start, end, spans)
    return found


def recurs(start: int, end: int, spans: Sequence[Span]) -> bool:
    """Whether the person worked about the same hours on another day, up to the same weekday before or after."""
    return any(
        _REST < abs(came - start) <= REACH + HOUR
        and max(apart_by_the_clock(came, start), apart_by_the_clock(left, end)) <= HOUR
        for came, left in spans
    )


def _has_no_directions(pair: tuple[Stamp, Stamp]) -> bool:
    return pair[0].direction == pair[1].direction == "unspecified"


def _ends_at_a_start(end: int, spans: Sequence[Span]) -> bool:
    """Whether the person came to work at about this time on the day before or the day after."""
    return any(
        bisect_left(spans, (then - HOUR,)) < bisect_left(spans, (then + HOUR,))
        for then in (end - _DAY, end + _DAY)
    )


def _is_seldom_at_work(start: int, end: int, spans: Sequence[Span], most_days: int) -> bool:
    """Whether the person has other days near this one, and at most ``most_days`` cover the middle of these hours."""
    others, middle = [span for span in around(start, spans) if span != (start, end)], (start + end) // 2
    at_work = sum((middle - came) % _DAY < left - came for came, left in others)
    return len(others) >= _FEWEST_DAYS and at_work <= most_days


def is_usually_at_work(start: int, end: int, spans: Sequence[Span]) -> bool:
    """Whether the person was at work for most of this time of day on two in three of their working days nearby."""
    usual, at_work, away = around(start, spans), 0, 0
    for shift in range(-REACH, REACH + 1, _DAY):
        since, until = start + shift, end + shift
        if shift and any(came < until + _REST and left > since - _REST for came, left in usual):
            worked = sum(max(min(left, until) - max(came, since), 0) for came, left in usual)
            at_work += 3 * worked > 2 * (end - start)
            away += 3 * worked <= 2 * (end - start)
    return at_work >= _FEWEST_DAYS and at_work >= 2 * away
