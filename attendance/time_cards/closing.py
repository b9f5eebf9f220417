"""Closing a pay period with its time cards in view. Everyone's days are worked out once, for both."""

from collections.abc import Collection, Container
from datetime import date
from typing import NamedTuple

from attendance.progress import Progress, silent
from attendance.site import Right, Site
from attendance.time_cards import approvals, cards
from attendance.time_cards.cards import Card
from attendance.timekeeping import periods
from attendance.timekeeping.days import Day
from attendance.timekeeping.periods import Obstacles


class Review(NamedTuple):
    obstacles: Obstacles
    cards: list[Card]
    is_closed: bool = False


def _days_on(found: list[Card]) -> dict[str, list[Day]]:
    return {card.person.uuid: card.days for card in found}


def review(site: Site, first: date, last: date, progress: Progress = silent) -> Review:
    """Returns an open period's cards, and what stands in the way of closing it."""
    periods.require_open(site, first, last)
    found = cards.between(site, first, last, progress=progress)
    return Review(periods.obstacles(site, first, last, _days_on(found)), found)


def attempt(
    site: Site,
    first: date,
    last: date,
    progress: Progress = silent,
    *,
    without: Collection[str] = (),
    waived: Container[str] | None = None,
) -> Review:
    """Closes a period unless something stands in the way, and returns what was found.

    With ``waived``, an unapproved card stands in the way too, unless its person's UUID is there.
    """
    site.require(Right.PAYROLL)
    with site.store.write():
        periods.require_open(site, first, last)
        found = cards.between(site, first, last, progress=progress)
        known = _days_on(found)
        if waived is not None and any(card.person.uuid not in waived for card in approvals.unapproved(found)):
            return Review(periods.obstacles(site, first, last, known, without=without), found)
        try:
            periods.close(site, first, last, without=without, known=known)
        except periods.NotReady as refusal:
            return Review(refusal.obstacles, found)
    return Review(
        Obstacles(over=True, still_working=[], open_exceptions=[], unreported=[]), found, is_closed=True
    )
