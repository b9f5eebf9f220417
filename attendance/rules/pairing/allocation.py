"""Step 2: gives each stint, whole, to the shift that it fits, or else to the date on which it starts."""

from collections.abc import Sequence
from typing import NamedTuple

from attendance.rules.model import (
    AFTER_END,
    BEFORE_START,
    HOUR,
    LONG_DAY,
    LONGEST_STINT,
    SLOW_REPEAT,
    SMALL_HOURS,
    Plan,
    Slot,
    Span,
    Stamp,
    Stint,
    overlap,
)
from attendance.rules.pairing import habits
from attendance.rules.timeline import Timeline

_LONGEST_BREAK = 2 * HOUR
_MORNING = 12 * HOUR
_HANDOVER = 2 * HOUR


class Share(NamedTuple):
    """The stints of one date."""

    stints: list[Stint]
    doubts: list[Stamp]
    """Punches that may have been misread in a way that changes this date's hours. One may be listed twice."""


class _Guess(NamedTuple):
    """What a lone punch is taken for."""

    is_out: bool
    date: int
    other_date: int | None = None
    """A date that it could belong to instead."""


def allocate(stints: Sequence[Stint], spans: Sequence[Span], timeline: Timeline) -> list[Share]:
    """Returns one share for each of the timeline's plans. ``spans`` are the times of the whole stints."""
    shares = [Share([], []) for _ in timeline.plans]
    for stint in stints:
        came, left, _, running = stint
        if came and left:
            date = _date_of_shift(came.minute, left.minute, timeline)
            if date is None:
                date = timeline.date_at(came.minute)
                for its_date in _nights_it_may_end(came, spans, timeline):
                    shares[its_date].doubts.append(came)
                is_long = left.minute - came.minute > LONG_DAY
                is_odd = is_long and not habits.recurs(came.minute, left.minute, spans)
                if is_odd and came.direction == "unspecified" and not shares[date].stints:
                    _doubt_empty_day_before(came, date, shares, spans, timeline)
            elif came.minute < timeline.plans[date].midnight and _is_far_too_early(
                came, timeline.plans[date]
            ):
                shares[timeline.date_at(came.minute)].doubts.append(came)
            shares[date].stints.append(stint)
            if left.minute - came.minute < HOUR and _may_be_a_night_break(came, spans, timeline.plans[date]):
                for its_date in (max(date - 1, 0), date):
                    shares[its_date].doubts.append(came)
            continue
        [stamp] = stint.stamps
        guess = _at_a_shift(stamp, spans, timeline) or _away_from_shifts(stamp, spans, timeline)
        shares[guess.date].stints.append(Stint(None, stamp) if guess.is_out else stint)
        if guess.other_date is not None and guess.other_date != guess.date:
            shares[guess.other_date].doubts.append(stamp)
        if not running:
            _doubt_beside_lone_punch(stamp, guess.date, shares, spans, timeline)
    return shares


def _is_far_too_early(came: Stamp, plan: Plan) -> bool:
    """Whether a punch is so long before a date's shifts that it may not be an in at all."""
    return came.direction == "unspecified" and came.minute < plan.slots[0].start - BEFORE_START


def _doubt_beside_lone_punch(
    lone: Stamp, date: int, shares: Sequence[Share], spans: Sequence[Span], timeline: Timeline
) -> None:
    """Adds doubts to the dates beside ``date``, whose share has just been given a punch with no partner."""
    own, its_date = shares[date].stints, timeline.date_at(lone.minute)
    is_a_guess = its_date > date and timeline.plans[date].kind == "no shift"
    if is_a_guess and any(len(stint.stamps) == 1 for stint in own[:-1]):
        # That date lacks another punch already, so this one may as well be its own date's.
        shares[its_date].doubts.append(lone)
    if date == 0 or lone.minute > timeline.plans[date].next_midnight + AFTER_END:
        return
    _doubt_empty_day_before(own[0].stamps[0], date, shares, spans, timeline)
    slots, before = timeline.plans[date - 1].slots, shares[date - 1].stints
    if slots and before and (left := before[-1].left) and left.direction == "unspecified":
        # An out that is long after the shift may be the in that this punch lacks.
        is_late = left.minute > slots[-1].end + HOUR
        if is_late and len(own) == 1 and lone.direction != "in" and lone.minute - left.minute < AFTER_END:
            shares[date - 1].doubts.append(left)


def _doubt_empty_day_before(
    first: Stamp, date: int, shares: Sequence[Share], spans: Sequence[Span], timeline: Timeline
) -> None:
    """Adds a doubt to the date before, if it has no punches and a suspect date's first may be its out."""
    if date == 0 or shares[date - 1].stints or first.direction == "in":
        return
    plan, minute = timeline.plans[date - 1], first.minute
    if plan.slots:
        # They stayed on after their shift, or worked a night instead.
        is_off_shift = not timeline.slots_between(minute, minute + BEFORE_START)
        is_its_out = minute - plan.slots[-1].start <= LONGEST_STINT or (
            is_off_shift and minute - plan.next_midnight < _MORNING
        )
    else:
        is_its_out = plan.kind == timeline.plans[date].kind == "no shift" and any(
            habits.apart_by_the_clock(minute, left) <= HOUR and minute - (left - came) < plan.next_midnight
            for came, left in habits.around(minute, spans)
        )
    if is_its_out:
        shares[date - 1].doubts.append(first)


def claim(start: int, end: int, slot: Slot, plan: Plan) -> int:
    """Returns how strongly a stint belongs to a shift: roughly, the minutes that they share. Zero is not at all."""
    inside = overlap(start, end, slot.start, slot.end)
    if start >= plan.midnight and slot.end <= plan.next_midnight:
        return inside
    mostly_inside = max(2 * inside - (end - start), 0)
    if start < plan.midnight:
        return mostly_inside
    # Someone who comes in the last hours of a night shift and stays on is there for the morning.
    handover = min(max(slot.end - _HANDOVER, plan.next_midnight), slot.end)
    return max(overlap(start, end, slot.start, handover), mostly_inside)


def _date_of_shift(start: int, end: int, timeline: Timeline) -> int | None:
    best, best_claim = None, 0.0
    for slot, date in timeline.slots_between(start - AFTER_END, end + BEFORE_START):
        its_claim: float = claim(start, end, slot, timeline.plans[date])
        # A first-to-last shift takes all that is near it, unless another shift has a real claim.
        if not slot.pairs and slot.start - BEFORE_START <= start and end <= slot.end + AFTER_END:
            its_claim += 0.5
        if its_claim > best_claim:
            best, best_claim = date, its_claim
    return best


def _nights_it_may_end(came: Stamp, spans: Sequence[Span], timeline: Timeline) -> list[int]:
    """Returns the dates of night shifts, with no other work in them, that end at about the time of this punch."""
    return [
        date
        for slot, date in timeline.slots_between(came.minute - _HANDOVER, came.minute + HOUR)
        if came.direction == "unspecified"
        and date < timeline.date_at(came.minute)
        and not any(slot.start < end and start < came.minute for start, end in spans)
    ]


def _at_a_shift(stamp: Stamp, spans: Sequence[Span], timeline: Timeline) -> _Guess | None:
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
        return _Guess(stamp.direction == "out", date)
    if minute >= slot.end - HOUR or minute <= slot.start + HOUR:
        return _Guess(2 * minute > slot.start + slot.end, date)
    if worked:
        return _Guess(worked[0][0] >= minute, date)
    return _Guess(False, date)


def _away_from_shifts(stamp: Stamp, spans: Sequence[Span], timeline: Timeline) -> _Guess:
    """Reads a lone punch that is no shift's. An out belongs to the date on which its stint began."""
    minute, date = stamp.minute, timeline.date_at(stamp.minute)
    plan, usual, yesterday = timeline.plans[date], habits.around(minute, spans), max(date - 1, 0)
    if stamp.direction == "in":
        return _Guess(False, date)
    is_out = stamp.direction == "out" or (plan.kind == "no shift" and _is_like_an_out(minute, usual))
    if not _may_end_last_night(minute, spans, plan):
        return _Guess(is_out, date)
    if plan.kind == "no shift" and any(timeline.date_at(a) < timeline.date_at(b) for a, b in usual):
        # They work nights.
        is_usual = any(habits.apart_by_the_clock(minute, end) <= _LONGEST_BREAK for _, end in usual)
        goes_on = any(0 < start - minute <= _LONGEST_BREAK for start, _ in usual)
        may_start_a_break = goes_on and minute - plan.midnight >= SMALL_HOURS
        return _Guess(True, yesterday, None if is_out and is_usual and not may_start_a_break else date)
    is_early = stamp.direction == "out" or minute - plan.midnight < SMALL_HOURS
    is_likely = is_early and (plan.kind != "no shift" or not usual or not _is_like_an_out(minute, usual))
    return _Guess(is_out, date, yesterday if is_likely else None)


def _may_be_a_night_break(came: Stamp, spans: Sequence[Span], plan: Plan) -> bool:
    """Whether a short stint could be the break of a night whose first punch was forgotten."""
    is_unclear = plan.kind == "no shift" and came.direction == "unspecified"
    is_at_night = came.minute - plan.midnight < SMALL_HOURS
    return is_unclear and is_at_night and _may_end_last_night(came.minute, spans, plan)


def _may_end_last_night(minute: int, spans: Sequence[Span], plan: Plan) -> bool:
    """Whether it is morning, and no stint has ended since midnight."""
    return minute - plan.midnight < _MORNING and not any(plan.midnight <= end <= minute for _, end in spans)


def _is_like_an_out(minute: int, usual: Sequence[Span]) -> bool:
    """Whether a break follows it, or it is nearer to a time at which they leave than to one at which they come."""
    if any(SLOW_REPEAT < start - minute <= _LONGEST_BREAK for start, _ in usual):
        return True
    if not usual or any(0 <= minute - end <= _LONGEST_BREAK for _, end in usual):
        return False
    as_in, as_out = (min(habits.apart_by_the_clock(minute, span[edge]) for span in usual) for edge in (0, 1))
    return as_out < min(as_in, 3 * HOUR)
