"""Sets aside the punches that add nothing, before the rest are paired."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from attendance.rules.model import HOUR, LONGEST_STINT, Stamp, overlap
from attendance.rules.timeline import Timeline

Ignored = dict[str, list[Stamp]]
"""For the UUID of a punch that counts, the punches that it stands for."""
# A passing camera that sees someone this soon before they punch in saw the same arrival. Likewise for leaving.
_SAME_TRIP = HOUR


def without_repeats(stamps: Sequence[Stamp], timeline: Timeline) -> tuple[list[Stamp], Ignored]:
    """Returns the punches that count, in order, and the others."""
    ignored: Ignored = {}
    if any(stamp.origin == "passing" for stamp in stamps):
        stamps = [kept for run in _runs(stamps, timeline) for kept in _first_and_last_passing(run, ignored)]
    longest = max([plan.rules.cool_down for plan in timeline.plans])
    counted = list(stamps[:1])
    for stamp in stamps[1:]:
        last = counted[-1]
        gap = stamp.minute - last.minute
        # The first comparison spares nearly every punch the search for its date.
        if gap <= longest and _repeats(stamp, last, timeline):
            ignored.setdefault(last.uuid, []).extend([stamp, *ignored.pop(stamp.uuid, [])])
            if last.direction == "unspecified":
                counted[-1] = last._replace(direction=stamp.direction)
        elif gap == 0 and stamp.direction == "out" and _is_open(counted[-2:]):
            # An out and an in at one moment end the open stint first, in whichever order they were stored.
            counted.insert(-1, stamp)
        else:
            counted.append(stamp)
    return counted, ignored


def _is_open(last_two: Sequence[Stamp]) -> bool:
    """Whether an in has come while an earlier one still waits for its out."""
    directions = [stamp.direction for stamp in last_two]
    return directions == ["in", "in"] and last_two[1].minute - last_two[0].minute <= LONGEST_STINT


def _repeats(stamp: Stamp, last: Stamp, timeline: Timeline) -> bool:
    cool_down = timeline.plans[timeline.date_at(last.minute)].rules.cool_down
    is_opposite = {stamp.direction, last.direction} == {"in", "out"} and stamp.origin != "passing"
    return stamp.minute - last.minute <= cool_down and not is_opposite and stamp.origin != "correction"


def _runs(stamps: Sequence[Stamp], timeline: Timeline) -> Iterator[Sequence[Stamp]]:
    """Splits punches into working days, by cutting at the longest rest until no run lasts over 16 hours."""

    def on_duty(start: int, end: int) -> int:
        return sum(
            overlap(start, end, slot.start, slot.end) for slot, _ in timeline.slots_between(start, end)
        )

    rests = [b.minute - a.minute - on_duty(a.minute, b.minute) for a, b in pairwise(stamps)]
    pending = [(0, len(stamps) - 1)]
    while pending:
        first, last = pending.pop()
        start, end = stamps[first].minute, stamps[last].minute
        shifts = [slot.end - slot.start + 2 * HOUR for slot, _ in timeline.slots_between(start, start + HOUR)]
        if end - start <= max([LONGEST_STINT, *shifts]):
            yield stamps[first : last + 1]
        else:
            cut = max(range(first, last), key=rests.__getitem__)
            pending += [(cut + 1, last), (first, cut)]


def _first_and_last_passing(run: Sequence[Stamp], ignored: Ignored) -> list[Stamp]:
    """Keeps a passing punch only as the day's first in or its last out, so that it never starts a break."""
    first, last = run[0], run[-1]
    if len(run) == 1:
        return [first]
    kept = [stamp for stamp in run if stamp.origin != "passing"]
    opening = [first._replace(direction="in")] if first.origin == "passing" else []
    closing = [last._replace(direction="out")] if last.origin == "passing" else []
    if opening and kept and _is_same_trip(opening[0], kept[0]):
        kept.pop(0)
    if closing and kept and _is_same_trip(closing[0], kept[-1]) and (opening or len(kept) > 1):
        kept.pop()
    kept = opening + kept + closing
    uuids = {stamp.uuid for stamp in kept}
    ignored[kept[0].uuid] = [stamp for stamp in run if stamp.uuid not in uuids]
    return kept


def _is_same_trip(passing: Stamp, punched: Stamp) -> bool:
    if punched.direction != "unspecified":
        return punched.direction == passing.direction
    return abs(punched.minute - passing.minute) <= _SAME_TRIP
