"""Counts the days until faces are destroyed, without trusting the computer's clock.

Two things must both be true: the waiting time has passed, and Rollbook has been in use through a week of warnings.
No single change of the clock, in either direction, can supply that week.
"""

from dataclasses import dataclass
from datetime import date, timedelta

WARNING_DAYS = 7
# The warnings start early enough for a weekend or a holiday not to delay the end.
_LEAD_DAYS = 10
# A pause between two days of use counts for at most a weekend's worth of warning.
_WEEKEND_DAYS = 3
# A longer pause than a summer holiday is more likely a wrong clock, and counts as one day of the wait.
_LONGEST_PAUSE_DAYS = 45


@dataclass(frozen=True, slots=True)
class Countdown:
    since: date
    """The day from which the wait runs."""
    seen: date
    """The last day on which it was brought up to date."""
    warned: int | None = None
    """Days of warning so far, or None before the first."""

    def on(self, today: date, days: int, earliest: date = date.min) -> "Countdown":
        """Returns the countdown as of today, for a wait of ``days`` that starts no sooner than ``earliest``."""
        pause, since = (today - self.seen).days, self.since
        if abs(pause) > _LONGEST_PAUSE_DAYS:
            since += timedelta(pause - (1 if pause > 0 else -1))
        start = max(since, earliest)
        if (_end(start, days) - today).days > _LEAD_DAYS:
            return Countdown(start, today)
        if self.warned is None or pause < 0 or start > since:
            return Countdown(start, today, 0)
        return Countdown(start, today, self.warned + min(pause, _WEEKEND_DAYS))

    def ends(self, days: int) -> date:
        """Returns the day on which it runs out, if Rollbook stays in use."""
        return max(_end(self.since, days), self.seen + timedelta(WARNING_DAYS - (self.warned or 0)))

    def is_over(self, days: int) -> bool:
        return self.ends(days) <= self.seen


def _end(since: date, days: int) -> date:
    return since + timedelta(max(days, WARNING_DAYS) + 1)
