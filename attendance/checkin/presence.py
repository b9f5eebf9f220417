"""Remembers who has stayed in a camera's view since they were recorded, so that a long stay is only one punch."""

from dataclasses import replace
from datetime import timedelta

from attendance.checkin.punching import Receipt

STILL_THERE = timedelta(seconds=60)
"""Someone who looks away for less than this has not left."""


class Presence:
    """People are given by UUID, and times in the frames' seconds."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[Receipt, float]] = {}
        """Each person's latest receipt, and when they were last seen."""

    def add(self, receipt: Receipt, seconds: float) -> None:
        self._last[receipt.person.uuid] = receipt, seconds

    def see(self, person: str, seconds: float) -> None:
        """Extends someone's stay, unless they have been away: they are then on a new visit."""
        if person in self._last:
            receipt, last_seen = self._last[person]
            if abs(seconds - last_seen) < STILL_THERE.total_seconds():
                self._last[person] = receipt, seconds

    def receipts(self, seconds: float) -> list[Receipt]:
        """Returns the latest receipt of everyone who has not left."""
        return [one for one, seen in self._last.values() if seconds - seen < STILL_THERE.total_seconds()]

    def repeat_receipt(self, person: str, seconds: float, cool_down: timedelta) -> Receipt | None:
        """Returns an "already recorded" receipt for someone who has stayed, and forgets all who have left."""
        gap = min(STILL_THERE, cool_down).total_seconds()
        self._last = {who: last for who, last in self._last.items() if abs(seconds - last[1]) < gap}
        last = self._last.get(person)
        return replace(last[0], new=False, repeat=None) if last else None

    def forget(self, person: str) -> None:
        self._last.pop(person, None)

    def clear(self) -> None:
        self._last = {}
