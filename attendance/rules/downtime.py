"""When no camera was working, and whose arrival that may have hidden."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from attendance.rules.model import Day, Span

ARRIVAL = 15
"""People are taken to arrive from this long before their shift."""
SHORTEST_GAP = 3
"""Cameras report once a minute, so anything shorter may be no gap at all."""


def gaps(up: Iterable[Span], now: int) -> list[Span]:
    """Returns the times when no camera worked, given in order those when one did. None comes before the first."""
    found: list[Span] = []
    covered = None
    for since, until in [*up, (now, now)]:
        if covered is not None and since - covered >= SHORTEST_GAP:
            found.append((covered, since))
        covered = max(until, covered or until)
    return found


def during_arrival(day: Day, down: Sequence[Span]) -> Span | None:
    """The gap that could explain why someone is late, absent or has no punch in."""
    missed = day.first_in is None and day.status in ("absent", "incomplete", "in")
    if day.start is None or not (day.late or missed):
        return None
    index = bisect_right(down, day.start - ARRIVAL, key=lambda gap: gap[1])
    if index == len(down):
        return None
    # A gap that began after the start still counts if they punched as soon as it ended.
    if down[index][0] <= day.start + ARRIVAL and (missed or down[index][0] < day.start + day.late):
        return down[index]
    if day.first_in is not None:
        index = bisect_right(down, day.first_in - SHORTEST_GAP - 1, key=lambda gap: gap[1])
        if index < len(down) and down[index][0] < day.first_in:
            return down[index]
    return None
