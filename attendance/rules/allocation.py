"""Gives every punch to exactly one day."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from attendance.rules.model import LONGEST_SPAN, ONE_VISIT, Plan, Slot, Stamp


@dataclass(slots=True)
class Share:
    """The punches of one date."""

    own: list[Stamp] = field(default_factory=list)
    """The shift's or, for someone with no shift, the calendar day's."""
    strays: list[list[Stamp]] = field(default_factory=list)
    """Spans outside any shift that began on this date."""
    repeats: list[Stamp] = field(default_factory=list)


def allocate(plans: Sequence[Plan], stamps: Sequence[Stamp]) -> list[Share]:
    """Returns each plan's punches. Plans are for consecutive dates, and stamps are in order of time."""
    shares = [Share() for _ in plans]
    midnights = [plan.midnight for plan in plans]
    shifts = [(plan.slot, share) for plan, share in zip(plans, shares, strict=True) if plan.slot]
    longest_cool_down = max(plan.rules.cool_down for plan in plans)

    def date_index(minute: int) -> int:
        return max(bisect_right(midnights, minute) - 1, 0)

    passed = 0
    share, counted_at = Share(), None
    span: list[Stamp] = []
    for stamp in stamps:
        minute = stamp[0]
        # The first comparison spares nearly every punch the search for its date.
        if (
            counted_at is not None
            and minute - counted_at <= longest_cool_down
            and minute - counted_at <= plans[date_index(counted_at)].rules.cool_down
        ):
            share.repeats.append(stamp)
            continue
        counted_at = minute
        while passed < len(shifts) and shifts[passed][0].closes < minute:
            passed += 1
        # A window lasts at most 35 hours, so no more than three can hold one minute.
        takers = [
            shift for shift in shifts[passed : passed + 3] if shift[0].opens <= minute <= shift[0].closes
        ]
        if takers:
            share = takers[0][1] if len(takers) == 1 else _choose(takers, stamp)
            share.own.append(stamp)
            # A span that ran on through a shift would count the shift's hours twice.
            span = []
        elif span and minute - span[0][0] <= LONGEST_SPAN:
            span.append(stamp)
        else:
            index = date_index(minute)
            share = shares[index]
            if plans[index].kind == "no shift":
                share.own.append(stamp)
            else:
                span = [stamp]
                share.strays.append(span)
    return shares


def _choose(takers: list[tuple[Slot, Share]], stamp: Stamp) -> Share:
    minute, direction, _ = stamp
    # Once a later shift has begun, an earlier one takes nothing more: their hours would overlap.
    begun = max((index for index, (_, share) in enumerate(takers) if share.own), default=0)
    takers = takers[begun:]
    if direction == "in":
        return min(takers, key=lambda taker: abs(minute - taker[0].start))[1]
    if direction == "out":
        return min(takers, key=lambda taker: abs(minute - taker[0].end))[1]
    if _is_open(*takers[0]):
        return takers[0][1]
    # On a tie the later shift wins, since the earlier one is not waiting for an out.
    return min(reversed(takers), key=lambda taker: _distance(taker[0], minute))[1]


def _distance(slot: Slot, minute: int) -> int:
    return min(abs(minute - slot.start), abs(minute - slot.end))


def _is_open(slot: Slot, share: Share) -> bool:
    if not share.own:
        return False
    minute, direction, _ = share.own[-1]
    if direction != "unspecified":
        return direction == "in"
    if is_one_visit(share.own):
        return not nearer_end(slot, share.own[0][0])
    return len(share.own) % 2 == 1 and (slot.pairs or minute < slot.end - ONE_VISIT)


def is_one_visit(stamps: Sequence[Stamp]) -> bool:
    """Whether the punches amount to one: a lone punch, or undirected ones within a few minutes."""
    if stamps[-1][0] - stamps[0][0] > ONE_VISIT:
        return False
    return len(stamps) == 1 or all(stamp[1] == "unspecified" for stamp in stamps)


def nearer_end(slot: Slot, minute: int) -> bool:
    return 2 * minute > slot.start + slot.end


def is_settled(plans: Sequence[Plan], stamps: Sequence[Stamp], since: int, until: int) -> bool:
    """Whether punches before ``since`` can make no difference to those after ``until``.

    Each span outside a shift starts where the one before it stopped, so an unbroken run of them has to be
    read from its beginning, or a night's out would be taken for an in.
    """
    previous = since
    for minute, _, _ in stamps:
        if min(minute, until) - previous > LONGEST_SPAN:
            return True
        if minute >= until:
            return False
        for plan in plans:
            if plan.midnight > until:
                break
            if plan.slot and plan.slot.opens <= minute <= plan.slot.closes:
                return True
            if plan.kind == "no shift" and since <= plan.midnight < plan.next_midnight <= until:
                return True
        previous = minute
    return True
