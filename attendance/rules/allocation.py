"""Step 2: gives each stint, whole, to the shift that it fits, or else to the date on which it starts."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from attendance.rules import habits
from attendance.rules.model import (
    AFTER_END,
    BEFORE_START,
    HOUR,
    LONGEST_STINT,
    Plan,
    Slot,
    Span,
    Stamp,
    Stint,
    overlap,
)
from attendance.rules.timeline import Timeline

_LONGEST_BREAK = 2 * HOUR
_LONGEST_MORNING = 12 * HOUR
_HANDOVER = 2 * HOUR
_USUAL_STINT = 8 * HOUR


class Share(NamedTuple):
    """The stints of one date."""

    stints: list[Stint]
    maybe: list[Stamp]
    """Lone punches that were given to a neighbouring date, but could as well be this one's."""


class _Reading(NamedTuple):
    """What a lone punch is taken for."""

    is_out: bool
    date: int
    other_date: int | None = None


def allocate(stints: Sequence[Stint], spans: Sequence[Span], timeline: Timeline) -> list[Share]:
    """Returns one share for each of the timeline's plans. ``spans`` are the times of the whole stints."""
    shares = [Share([], []) for _ in timeline.plans]
    for stint in stints:
        if stint.came and stint.left:
            shares[_date_of(stint.came.minute, stint.left.minute, timeline)].stints.append(stint)
            continue
        [stamp] = stint.stamps
        reading = _at_a_shift(stamp, spans, timeline) or _away_from_shifts(stamp, spans, timeline)
        shares[reading.date].stints.append(Stint(None, stamp) if reading.is_out else stint)
        if reading.other_date is not None and reading.other_date != reading.date:
            shares[reading.other_date].maybe.append(stamp)
    return shares


def claim(start: int, end: int, slot: Slot, plan: Plan) -> int:
    """Returns the minutes by which a stint fits a shift. Zero means that it does not."""
    inside = overlap(start, end, slot.start, slot.end)
    if start >= plan.midnight and slot.end <= plan.next_midnight:
        return inside
    mostly_inside = max(2 * inside - (end - start), 0)
    if start < plan.midnight:
        return mostly_inside
    # Someone who comes in the last hours of a night shift and stays on is there for the morning.
    handover = min(max(slot.end - _HANDOVER, plan.next_midnight), slot.end)
    return max(overlap(start, end, slot.start, handover), mostly_inside)


def _date_of(start: int, end: int, timeline: Timeline) -> int:
    best, best_claim = None, 0.0
    for slot, date in timeline.slots_between(start - AFTER_END, end + BEFORE_START):
        its_claim: float = claim(start, end, slot, timeline.plans[date])
        # A first-to-last shift takes all that is near it, unless another shift has a real claim.
        if not slot.pairs and slot.start - BEFORE_START <= start and end <= slot.end + AFTER_END:
            its_claim += 0.5
        if its_claim > best_claim:
            best, best_claim = date, its_claim
    return timeline.date_at(start) if best is None else best


def _at_a_shift(stamp: Stamp, spans: Sequence[Span], timeline: Timeline) -> _Reading | None:
    """Reads a lone punch as one of the nearest shift's. None if there is none, or if it has both its ends."""
    minute = stamp.minute

    def distance(slot: Slot) -> int:
        # No one comes after the end, or leaves before the start, so those count as further off.
        before, after = max(slot.start - minute, 0), max(minute - slot.end, 0)
        return before * (4 if stamp.direction == "out" else 1) + after * (4 if stamp.direction == "in" else 1)

    near = timeline.slots_between(minute - AFTER_END, minute + BEFORE_START)
    if not near:
        return None
    edge = "end" if stamp.direction == "out" else "start"
    slot, date = min(near, key=lambda one: (distance(one[0]), abs(minute - getattr(one[0], edge))))
    worked = [(start, end) for start, end in spans if start < slot.end and end > slot.start]
    has_start = any(start <= slot.start + HOUR for start, _ in worked)
    has_end = any(end >= slot.end - HOUR for _, end in worked)
    if slot.pairs and ((minute > slot.end and has_end) or (minute < slot.start and has_start)):
        return None
    if stamp.direction != "unspecified":
        return _Reading(stamp.direction == "out", date)
    if minute >= slot.end - HOUR or minute <= slot.start + HOUR:
        return _Reading(2 * minute > slot.start + slot.end, date)
    if worked:
        return _Reading(worked[0][0] >= minute, date)
    return _Reading(False, date)


def _away_from_shifts(stamp: Stamp, spans: Sequence[Span], timeline: Timeline) -> _Reading:
    """Reads a lone punch by the person's usual hours. An out belongs to the date on which its stint began."""
    minute, date = stamp.minute, timeline.date_at(stamp.minute)
    if timeline.plans[date].kind != "no shift" or stamp.direction == "in":
        return _Reading(stamp.direction == "out", date)

    off_by = partial(habits.apart_by_the_clock, minute)
    usual = habits.around(minute, spans)
    last_out = max([end for _, end in usual if end <= minute], default=minute - LONGEST_STINT)
    like = min(usual, key=lambda span: off_by(span[1]), default=(0, _USUAL_STINT))
    midnight = timeline.plans[date].midnight
    # Someone who works nights began before midnight, unless they have punched since.
    works_nights = any(timeline.date_at(start) < timeline.date_at(end) for start, end in usual)
    likely_start = (
        midnight - 1
        if works_nights and minute - midnight < _LONGEST_MORNING
        else minute - (like[1] - like[0])
    )
    began = timeline.date_at(max(likely_start, last_out))
    if stamp.direction == "out" or any(0 <= start - minute <= _LONGEST_BREAK for start, _ in usual):
        return _Reading(True, began)
    if not usual or minute - last_out <= _LONGEST_BREAK:
        return _Reading(False, date)
    as_in, as_out = min(off_by(start) for start, _ in usual), off_by(like[1])
    is_close = max(as_in, as_out) <= _LONGEST_BREAK
    if as_out < min(as_in, 3 * HOUR):
        return _Reading(True, began, date if is_close else None)
    return _Reading(False, date, began if is_close else None)
