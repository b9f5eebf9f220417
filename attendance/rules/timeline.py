"""Finds the date and the shifts at a given time, among one person's plans."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from attendance.rules.model import BEFORE_START, Plan, Slot, Span

_FAR = 10**12


class Timeline:
    """``plans`` are for consecutive dates. A date is known by its index among them."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        self.plans = plans
        self._midnights = [plan.midnight for plan in plans]
        self._slots = [(slot, index) for index, plan in enumerate(plans) for slot in plan.slots]
        self._starts = [slot.start for slot, _ in self._slots]
        # A running maximum, since a long shift can outlast the start of the next.
        self._ends = list(accumulate([slot.end for slot, _ in self._slots], max))

    def date_at(self, minute: int) -> int:
        return bisect_right(self._midnights, minute, 1) - 1

    def slots_between(self, start: int, end: int) -> list[tuple[Slot, int]]:
        """Returns the shifts that reach into this span, each with its date."""
        return self._slots[bisect_left(self._ends, start) : bisect_right(self._starts, end)]

    def just_before_shifts(self, start: int, end: int) -> list[Span]:
        """Returns the times in this span at which someone at work would be early for a shift."""
        first, stop = bisect_right(self._starts, start), bisect_left(self._starts, end + BEFORE_START)
        # Between two shifts that are close, the first half of the time is staying late.
        ends = [self._ends[index - 1] if index else -_FAR for index in range(first, stop)]
        return [
            (max(opens - BEFORE_START, (ended + opens) // 2), opens)
            for ended, opens in zip(ends, self._starts[first:stop], strict=True)
        ]
