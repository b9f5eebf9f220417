"""Decides when to look at a tracked face again, since each look costs processor time."""

import math
from dataclasses import dataclass

from recognition.visits.identity import WINDOW, Identity

_RECHECK_SECONDS = 1.0


@dataclass
class Pacing:
    next_look: float = -math.inf
    fruitless_looks: int = 0
    """How many looks in a row have shown nothing new."""

    def plan(self, seconds: float, identity: Identity, *, poor_picture: bool) -> None:
        """Sets the time of the next look, after one that was taken at ``seconds``."""
        if identity.matched:
            self.next_look = seconds + _RECHECK_SECONDS
        elif poor_picture or identity.last_look_matched:
            self.next_look = seconds
        else:
            # A face that stays undecided is looked at less and less often.
            self.next_look = seconds + min(0.05 * (self.fruitless_looks - 2 * WINDOW), 0.5)
