"""Approving time cards. An approval keeps the card's fingerprint, so any later change withdraws it."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from attendance.clock import refuse_if_closed
from attendance.errors import AttendanceError
from attendance.names import some_of
from attendance.progress import Progress, silent
from attendance.reports.selection import EVERYONE, Who
from attendance.site import Right, Site
from attendance.time_cards import cards
from attendance.time_cards.cards import Card
from resources.language import tr, trn
from storage.tables.hours.approvals import APPROVALS, Approval

_MOST_NAMED = 10


def approve(site: Site, shown: Sequence[Card], progress: Progress = silent) -> None:
    """Approves cards as they were shown. If one cannot be approved, or has changed since, none is."""
    site.require(Right.CORRECT)
    with site.store.write():
        for (first, last), run in groupby(shown, lambda card: (card.first, card.last)):
            seen = {card.person.uuid: card for card in run}
            for uuid in seen:
                site.require(Right.CORRECT, person=uuid)
            found = cards.between(site, first, last, Who(uuids=tuple(seen)), progress)
            current = {card.person.uuid: card for card in found}
            for uuid, card in seen.items():
                _approve(site, card, current.get(uuid))


def approve_ready(
    site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent
) -> list[Card]:
    """Approves every card that is ready, with no need to open each. Returns all the cards, as they were before."""
    site.require(Right.CORRECT)
    with site.store.write():
        found = cards.between(site, first, last, who, progress)
        for card in found:
            if card.is_ready:
                site.require(Right.CORRECT, person=card.person.uuid)
                _approve(site, card, card)
    return found


def _approve(site: Site, seen: Card, card: Card | None) -> None:
    if card is None or card.fingerprint != seen.fingerprint:
        cause = tr("The time card of {name} has changed since it was shown, so nothing was approved.")
        raise AttendanceError(cause.format(name=seen.person.name), tr("Look at it again."))
    if card.is_approved:
        return
    if card.obstacle:
        cause = tr("The time card of {name} cannot be approved yet. {obstacle}.")
        raise AttendanceError(cause.format(name=card.person.name, obstacle=card.obstacle))
    approval = Approval(card.person.uuid, card.first, card.last, card.fingerprint, site.actor, site.now())
    APPROVALS.save(site.store, [approval])
    site.audit("approve time card", person=card.person.uuid, first=card.first, last=card.last)


def withdraw(site: Site, card: Card) -> None:
    """Takes back a card's approval, unless its period is closed."""
    site.require(Right.CORRECT, person=card.person.uuid)
    which = {"person": card.person.uuid, "first": card.first, "last": card.last}
    with site.store.write():
        if not APPROVALS.one(site.store, **which):
            raise AttendanceError(tr("That time card has not been approved."))
        refuse_if_closed(site, card.first, card.last)
        APPROVALS.delete(site.store, **which)
        site.audit("withdraw approval", person=card.person.uuid, first=card.first, last=card.last)


def unapproved(found: Sequence[Card]) -> list[Card]:
    return [card for card in found if not card.is_approved]


def notice(found: Sequence[Card]) -> str:
    """Says whose cards are not approved. Empty if all are."""
    waiting = [card.person.name for card in unapproved(found)]
    if not waiting:
        return ""
    return trn(
        "{count:,} time card is not approved: {names}.",
        "{count:,} time cards are not approved: {names}.",
        len(waiting),
        names=some_of(waiting, _MOST_NAMED),
    )
