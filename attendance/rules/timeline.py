"""Finds the date and the shifts at a given time, among one person's plans."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from attendance.rules.model import Plan, Slot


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
