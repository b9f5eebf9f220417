"""Step 1: pairs punches into stints, in the same way for everyone.

Two punches in a row may be an in and its out. Each such pair gets a score for how likely it is as a stint, and
the reading with the highest total wins. A punch that is left over scores nothing.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from attendance.rules.model import HOUR, LONGEST_STINT, Stamp, Stint, overlap
from attendance.rules.timeline import Timeline

_ORDINARY = 200.0
"""The score of a stint of 2 to 10 hours, with no schedule to compare it with. The others are relative to it."""
_STATED = 1000.0
# The last punch of someone who may still be here needs no partner yet.
_STILL_HERE = 25.0
_DOUBT = 20.0
_NEAR = 2 * HOUR
_LONGEST_EVER = 28 * HOUR
_nearness = {minutes: 1 - abs(minutes) / _NEAR for minutes in range(-_NEAR, _NEAR)}.get
"""Gives 1 for no distance, falling to 0 at two hours."""


class Chain(NamedTuple):
    """Punches that could be paired with their neighbours. No reading of one chain affects another."""

    stamps: Sequence[Stamp]
    scores: Sequence[float]
    """Of pairing each punch with the next."""


def chains(stamps: Sequence[Stamp], timeline: Timeline) -> Iterator[Chain]:
    """Cuts a person's punches apart wherever two in a row cannot be one stint."""
    scores = [_score(came, left, timeline) for came, left in pairwise(stamps)]
    first = 0
    for last, score in enumerate([*scores, 0] if stamps else []):
        if score <= 0:
            yield Chain(stamps[first : last + 1], scores[first:last])
            first = last + 1


def _score(came: Stamp, left: Stamp, timeline: Timeline) -> float:
    """Returns how likely two punches are to be one stint. Zero or less rules it out."""
    start, end = came.minute, left.minute
    length = end - start
    if length > _LONGEST_EVER or came.direction == "out" or left.direction == "in":
        return 0
    on_shift, fit = 0, 0.0
    for slot, _ in timeline.slots_between(start - _NEAR, end + _NEAR):
        on_shift += overlap(start, end, slot.start, slot.end)
        # People come near the start of a shift and leave near its end, and seldom the other way round.
        fit += 30 * (_nearness(start - slot.start, 0) + _nearness(end - slot.end, 0))
        fit -= 40 * (_nearness(start - slot.end, 0) + _nearness(end - slot.start, 0))
    if length > LONGEST_STINT and length > on_shift + _NEAR:
        return 0
    if came.direction == "in" and left.direction == "out":
        return _STATED
    if on_shift < length:
        plan = timeline.plans[timeline.date_at(start)]
        if plan.kind != "no shift":
            fit -= min(length - on_shift, 450) / 10
    # A long shift makes a long stint ordinary.
    unusual = length - (on_shift - 8 * HOUR if on_shift > 8 * HOUR else 0) - 10 * HOUR
    if unusual > 0:
        # Such a stretch overnight is more likely the time at home.
        is_overnight = not on_shift and end >= plan.next_midnight
        fit -= min(0.9 * unusual, 190 if is_overnight else 150)
    elif length < _NEAR:
        # Such a stretch is more likely a break.
        fit -= 30 * (1 - length / _NEAR)
    # Of two readings that are otherwise as good, the one with shorter stints wins.
    return _ORDINARY + fit - length / 200


def pair(chain: Chain, now: int | None = None) -> list[Stint]:
    """Returns a chain's likeliest stints. Give ``now`` for the person's last chain.

    A punch with no partner is given as an in, unless it states otherwise. Step 2 takes a closer look at it.
    """
    stamps, scores = chain
    if len(scores) == 1 and scores[0] >= _STILL_HERE + _DOUBT:
        return [Stint(stamps[0], stamps[1])]
    since_last = math.inf if now is None or stamps[-1].direction == "out" else now - stamps[-1].minute
    # Staying is scored as a pairing with a punch that is yet to come.
    scores = [*scores, _STILL_HERE if since_last <= LONGEST_STINT else 0]
    before, after = _best_totals(scores), _best_totals(scores[::-1])[::-1]
    stints, index = [], 0
    while index < len(stamps):
        stamp = stamps[index]
        if index + 1 < len(stamps) and scores[index] + after[index + 2] >= after[index + 1]:
            # The best reading in which these two are not a pair.
            rival = before[index + 1] + after[index + 1]
            stints.append(Stint(stamp, stamps[index + 1], doubtful=after[0] - rival < _DOUBT))
            index += 2
        else:
            index += 1
            running = index == len(stamps) and since_last <= _LONGEST_EVER
            stints.append(
                Stint(None, stamp) if stamp.direction == "out" else Stint(stamp, None, running=running)
            )
    return stints


def _best_totals(scores: Sequence[float]) -> list[float]:
    """Returns the best total score of the first 0, 1, 2... punches by themselves."""
    totals = [0.0, 0.0]
    for score in scores:
        totals.append(max(totals[-1], totals[-2] + score))
    return totals
