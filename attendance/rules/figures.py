"""Works out one day's status and minutes from its stints."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from attendance.rules.model import (
    AFTER_END,
    BEFORE_START,
    HOUR,
    LONGEST_STINT,
    Day,
    Plan,
    Slot,
    Span,
    Stamp,
    Status,
    Stint,
    overlap,
)
from attendance.rules.overtime import beyond_schedule
from attendance.rules.pairing.allocation import claim
from attendance.rules.timeline import Timeline

_FOR_EVER = 10**12


def with_leave(plan: Plan, kind: str, half: str | None) -> Plan:
    """Adds leave to a plan. It is used up only on a day that would have been worked."""
    plan = plan._replace(booked=(*plan.booked, (kind, half)))
    if not plan.slots and (plan.kind != "no shift" or plan.holiday):
        return plan
    slots = other_half(plan.slots, half) if half and not plan.leave else plan.slots
    leave = (*plan.leave, (kind, 0.5 if half else 1.0))
    return plan._replace(slots=slots, leave=leave, before_leave=plan.before_leave or plan.slots)


def other_half(slots: Sequence[Slot], half: str) -> tuple[Slot, ...]:
    """Returns what is left to work when half of the scheduled work is freed, from the start or the end."""
    due, left = sum(slot.scheduled for slot in slots) // 2, []
    for slot in reversed(slots) if half == "first" else slots:
        if due >= slot.scheduled:
            left.append(slot)
        elif due > 0:
            start, end = (slot.end - due, slot.end) if half == "first" else (slot.start, slot.start + due)
            left.append(slot._replace(start=start, end=end, unpaid_break=0))
        due -= slot.scheduled
    return tuple(sorted(left, key=lambda slot: slot.start))


def work_out(
    plan: Plan, stints: Sequence[Stint], ignored: tuple[Stamp, ...], timeline: Timeline, now: int
) -> Day:
    """Returns the day's figures, with no flag yet."""
    slots, rules = plan.slots, plan.rules
    shift, start, end, scheduled = _outline(slots)
    on_leave = bool(plan.leave) and sum(share for _, share in plan.leave) >= 1
    status: Status
    if not stints:
        if end is None:
            status = "holiday" if plan.holiday else "leave" if plan.leave else "off"
        else:
            status = "leave" if on_leave else "expected" if now < end else "absent"
        scheduled = 0 if on_leave else scheduled
        return Day(plan.day, status, shift, start, end, scheduled, holiday=plan.holiday, leave=plan.leave)
    paid = stints
    for slot in slots:
        if not slot.pairs:
            paid = _first_to_last(paid, slot, slots)
    spans = tuple([(came.minute, left.minute) for came, left, _, _ in paid if came and left])
    inside = _is_inside(stints, ignored, end, now)
    late, early = (0, 0) if on_leave or not slots else _late_and_early(paid, slots, now)
    worked = overtime = None
    too_early = break_taken = paid_breaks = 0
    if len(spans) == len(paid):
        unpaid = [] if rules.early_counts else timeline.just_before_shifts(spans[0][0], spans[-1][1])
        present, at_work = 0, _across_paid_breaks(spans, plan.terms.paid_break)
        if len(at_work) < len(spans):
            paid_breaks = sum(b - a for a, b in at_work) - sum(b - a for a, b in spans)
        for came, left in at_work:
            present += left - came
            for early_for_shift in unpaid:
                too_early += overlap(came, left, *early_for_shift)
        for slot in slots:
            if slot.unpaid_break:
                break_taken += _break(at_work, unpaid, slot, plan)
        worked = _rounded(present - too_early - break_taken, rules.rounding)
        overtime = beyond_schedule(worked, scheduled, plan)
        status = "in" if end is not None and now < end else "late" if late else "present"
    else:
        status = "in" if inside else "incomplete"
    first, last = paid[0].came, paid[-1].left
    return Day(
        day=plan.day,
        status=status,
        shift=shift,
        start=start,
        end=end,
        scheduled=scheduled,
        first_in=first.minute if first else None,
        last_out=last.minute if last else None,
        worked=worked,
        overtime=overtime,
        late=late,
        early=early,
        holiday=plan.holiday,
        leave=plan.leave,
        stints=tuple(stints),
        spans=spans,
        break_taken=break_taken,
        too_early=too_early,
        ignored=ignored,
        inside=inside,
        paid_breaks=paid_breaks,
    )


def _across_paid_breaks(spans: Sequence[Span], longest: int) -> Sequence[Span]:
    """Joins the spans that have only a paid break between them."""
    if not longest:
        return spans
    joined = [spans[0]]
    for came, left in spans[1:]:
        if came - joined[-1][1] <= longest:
            came, _ = joined.pop()
        joined.append((came, left))
    return joined


@lru_cache(maxsize=4096)
def _outline(slots: tuple[Slot, ...]) -> tuple[str, int | None, int | None, int]:
    """Returns the name, start, end and scheduled minutes of a date's shifts together. Many people share them."""
    if not slots:
        return "", None, None, 0
    name = " + ".join(slot.name for slot in slots)
    return name, slots[0].start, slots[-1].end, sum(slot.scheduled for slot in slots)


def _first_to_last(stints: Sequence[Stint], slot: Slot, slots: Sequence[Slot]) -> Sequence[Stint]:
    """Joins the stints near a first-to-last shift into one, unless it starts with an out or ends with an in."""
    since, until = _territory(slot, slots)
    since, until = max(since, slot.start - BEFORE_START), min(until, slot.end + AFTER_END)
    own = [stint for stint in stints if stint.stamps[-1].minute >= since and stint.stamps[0].minute <= until]
    if len(own) < 2:
        return stints
    first, last = own[0].stamps[0], own[-1].stamps[-1]
    if first.direction == "out" or last.direction == "in":
        return stints
    before = stints.index(own[0])
    return [*stints[:before], Stint(first, last), *stints[before + len(own) :]]


def _territory(slot: Slot, slots: Sequence[Slot]) -> Span:
    """Returns the part of the day that is nearer to this shift than to the day's others."""
    if len(slots) == 1:
        return 0, _FOR_EVER
    borders = [0, *((one.end + other.start) // 2 for one, other in pairwise(slots)), _FOR_EVER]
    index = slots.index(slot)
    return borders[index], borders[index + 1]


def _break(spans: Sequence[Span], unpaid: Sequence[Span], slot: Slot, plan: Plan) -> int:
    """Returns the minutes to take off, to top the time punched out during a shift up to its unpaid break."""
    since, until = _territory(slot, plan.slots)
    present = on_shift = punched_out = 0
    for came, left in spans:
        present += overlap(came, left, since, until)
        on_shift += claim(came, left, slot, plan)
        for early in unpaid:
            present -= overlap(max(came, since), min(left, until), *early)
    for (_, left), (back, _) in pairwise(spans):
        if slot.start < left and back < slot.end:
            punched_out += back - left
    threshold = min(6 * HOUR, 3 * slot.scheduled // 4) if slot.break_after is None else slot.break_after
    # It comes in minute by minute, past the threshold and as work reaches into the shift,
    # so that working longer never pays less.
    return max(min(slot.unpaid_break - punched_out, present - threshold, on_shift), 0)


def _late_and_early(stints: Sequence[Stint], slots: Sequence[Slot], now: int) -> tuple[int, int]:
    """Returns the minutes of coming late and of leaving early, over the day's shifts."""
    late = early = 0
    for slot in slots:
        first = last = None
        for stint in stints:
            came, left, _, _ = stint
            if (not came or came.minute < slot.end) and (not left or left.minute > slot.start):
                first, last = first or stint, stint
        if first and first.came and first.came.minute > slot.start + slot.grace:
            late += first.came.minute - slot.start
        if last and last.left and last.left.minute < slot.end - slot.grace and now >= slot.end:
            early += slot.end - last.left.minute
    return late, early


def _is_inside(stints: Sequence[Stint], ignored: Sequence[Stamp], end: int | None, now: int) -> bool:
    came, left, _, running = stints[-1]
    if left:
        # A passing camera cannot see anyone leave, so until the shift ends every other pass is taken for a return.
        return left.origin == "passing" and now < (end or left.minute + 4 * HOUR) and len(ignored) % 2 == 1
    assert came
    return running and now <= (end + AFTER_END if end and came.minute < end else came.minute + LONGEST_STINT)


def _rounded(minutes: int, step: int) -> int:
    return (2 * minutes + step) // (2 * step) * step if step else minutes
