"""Turns one day's punches into its status and minutes."""

from collections.abc import Sequence
from typing import NamedTuple

from attendance.rules.allocation import Share, is_one_visit, nearer_end
from attendance.rules.model import (
    AFTER_END,
    BEFORE_START,
    LONGEST_SPAN,
    Day,
    Fault,
    Plan,
    Rules,
    Slot,
    Span,
    Stamp,
    Status,
    exception_key,
)

Faults = list[tuple[Fault, tuple[Stamp, ...]]]


class _Reading(NamedTuple):
    first_in: int | None
    last_out: int | None
    spans: tuple[Span, ...]
    """Empty if a punch is missing."""


def slot_for(name: str, start: int, end: int, grace: int, unpaid_break: int, pairs: bool) -> Slot:
    return Slot(name, start, end, start - BEFORE_START, end + AFTER_END, grace, unpaid_break, pairs)


def with_leave(plan: Plan, kind: str, half: str | None) -> Plan:
    """Returns the plan with leave added. Leave is used up only on a day that would have been worked."""
    slot = plan.slot
    if slot is None and (plan.kind != "no shift" or plan.holiday):
        return plan
    if slot and half and not plan.leave:
        middle = (slot.start + slot.end) // 2
        start, end = (middle, slot.end) if half == "first" else (slot.start, middle)
        # The window stays whole, so that someone who comes in anyway keeps their punches together.
        slot = slot._replace(start=start, end=end, unpaid_break=0)
    return plan._replace(slot=slot, leave=(*plan.leave, (kind, 0.5 if half else 1.0)))


def work_out(plan: Plan, share: Share, now: int) -> Day:
    return _shift_day(plan, plan.slot, share, now) if plan.slot else _other_day(plan, share, now)


def _read(stamps: Sequence[Stamp], slot: Slot | None) -> _Reading:
    first, direction, _ = stamps[0]
    last = stamps[-1][0]
    if is_one_visit(stamps):
        is_out = direction == "out" or (direction != "in" and slot is not None and nearer_end(slot, first))
        return _Reading(None, last, ()) if is_out else _Reading(first, None, ())
    first_in = first if direction != "out" else next((at for at, way, _ in stamps if way == "in"), None)
    last_out = (
        last if stamps[-1][1] != "in" else next((at for at, way, _ in stamps[::-1] if way == "out"), None)
    )
    if slot and slot.pairs:
        ins, outs = stamps[::2], stamps[1::2]
        if len(ins) > len(outs) or any(s[1] == "out" for s in ins) or any(s[1] == "in" for s in outs):
            return _Reading(
                first_in, None if len(ins) > len(outs) and stamps[-1][1] != "out" else last_out, ()
            )
        return _Reading(first, last, tuple((a[0], b[0]) for a, b in zip(ins, outs, strict=True)))
    if first_in is None or last_out is None or last_out <= first_in:
        return _Reading(first_in, last_out, ())
    return _Reading(first_in, last_out, ((first_in, last_out),))


def _is_unpaired(stamps: Sequence[Stamp]) -> bool:
    """Whether the punches start with an out or end with an in, so that some hours may be missing."""
    return stamps[0][1] == "out" or stamps[-1][1] == "in"


def _is_inside(stamps: Sequence[Stamp], slot: Slot | None, now: int) -> bool:
    minute, direction, _ = stamps[-1]
    if direction != "unspecified":
        return direction == "in"
    if slot and now >= slot.end and nearer_end(slot, minute) and not slot.pairs:
        return False
    return len(stamps) % 2 == 1 or is_one_visit(stamps)


def _rounded(minutes: int, step: int) -> int:
    return (2 * minutes + step) // (2 * step) * step if step else minutes


def _worked(spans: tuple[Span, ...], slot: Slot, rules: Rules) -> int:
    if not rules.early_counts:
        spans = tuple((max(start, slot.start), end) for start, end in spans if end > slot.start)
        if not spans:
            return 0
    present = sum([end - start for start, end in spans])
    # Time spent punched out is the break, or part of it.
    away = spans[-1][1] - spans[0][0] - present
    return max(present - max(slot.unpaid_break - away, 0), 0)


def _works_through_leave(spans: tuple[Span, ...], slot: Slot) -> bool:
    """Whether most of a half day's leave was worked, which would be both taken as leave and paid as overtime."""
    whole_start, whole_end = slot.opens + BEFORE_START, slot.closes - AFTER_END
    first, last = (whole_start, slot.start) if slot.start > whole_start else (slot.end, whole_end)
    return 2 * sum(max(min(end, last) - max(start, first), 0) for start, end in spans) > last - first


def _shift_day(plan: Plan, slot: Slot, share: Share, now: int) -> Day:
    own, strays, rules = share.own, share.strays, plan.rules
    faults: Faults = [("outside shift", tuple(span)) for span in strays]
    extra: tuple[Span, ...] = ()
    unpaid = tuple([stamp for span in strays for stamp in span])
    counted = tuple(own)
    if strays and exception_key("outside shift", plan.day, *(s[2] for s in unpaid)) in plan.agreed_work:
        own, extra = _join_strays(own, strays)
        counted, unpaid = tuple(sorted(counted + unpaid)), ()
    on_leave = bool(plan.leave) and sum(part for _, part in plan.leave) >= 1
    scheduled = max(slot.end - slot.start - slot.unpaid_break, 0)
    first_in = last_out = None
    spans: tuple[Span, ...] = ()
    worked: int | None = 0
    overtime: int | None = 0
    late = early = 0
    inside = False
    status: Status = "leave" if on_leave else "expected" if now < slot.end else "absent"
    if own:
        first_in, last_out, spans = _read(own, slot)
        inside = now <= slot.closes and _is_inside(own, slot, now)
        if on_leave:
            faults.append(("on leave", tuple(own)))
        else:
            if first_in is not None and first_in > slot.start + slot.grace:
                late = first_in - slot.start
            if last_out is not None and last_out < slot.end - slot.grace and now >= slot.end:
                early = slot.end - last_out
        if spans:
            worked = _worked(spans, slot, rules)
            status = "in" if now < slot.end else "late" if late else "present"
            if plan.leave and not on_leave and _works_through_leave(spans, slot):
                faults.append(("on leave", tuple(own)))
            if not inside and _is_unpaired(own):
                faults.append(("unpaired", tuple(own)))
        else:
            worked = overtime = None
            status = "in" if now <= slot.closes else "incomplete"
            if status == "incomplete":
                faults.append(("incomplete", tuple(own)))
    elif on_leave:
        scheduled = 0
    if worked is not None:
        if extra:
            worked += sum(end - start for start, end in extra)
            spans = tuple(sorted(spans + extra))
            first_in, last_out = spans[0][0], spans[-1][1]
            status = "present" if status == "absent" else status
        worked = _rounded(worked, rules.rounding)
        overtime = worked - scheduled if worked - scheduled >= max(rules.minimum_overtime, 1) else 0
    return Day(
        plan.day,
        status,
        shift=slot.name,
        start=slot.start,
        end=slot.end,
        scheduled=scheduled,
        first_in=first_in,
        last_out=last_out,
        worked=worked,
        overtime=overtime,
        late=late,
        early=early,
        holiday=plan.holiday,
        leave=plan.leave,
        spans=spans,
        counted=counted,
        repeats=tuple(share.repeats),
        unpaid=unpaid,
        faults=tuple(faults),
        inside=inside,
    )


def _join_strays(own: list[Stamp], strays: list[list[Stamp]]) -> tuple[list[Stamp], tuple[Span, ...]]:
    """Adds paid punches outside the shift: a pair as a span of its own, a lone one to the shift's."""
    extra: tuple[Span, ...] = ()
    for span in strays:
        if found := _read(span, None).spans:
            extra += found
        else:
            own = sorted(own + span)
    return own, extra


def _other_day(plan: Plan, share: Share, now: int) -> Day:
    """Works out a day off, a holiday, or any day of someone who has no shift."""
    groups = [(span, span[0][0] + LONGEST_SPAN) for span in share.strays]
    if share.own:
        groups.append((share.own, plan.next_midnight - 1))
    if not groups:
        resting: Status = "holiday" if plan.holiday else "leave" if plan.leave else "off"
        return Day(plan.day, resting, holiday=plan.holiday, leave=plan.leave)
    faults: Faults = [("outside shift", tuple(span)) for span in share.strays]
    if sum(part for _, part in plan.leave) >= 1:
        faults.append(("on leave", tuple(share.own)))
    readings = [_read(stamps, None) for stamps, _ in groups]
    status: Status = "present"
    inside = False
    for (stamps, closes), reading in zip(groups, readings, strict=True):
        inside = now <= closes and _is_inside(stamps, None, now)
        if reading.spans:
            if not inside and _is_unpaired(stamps):
                faults.append(("unpaired", tuple(stamps)))
        elif now > closes:
            status = "incomplete"
            faults.append(("incomplete", tuple(stamps)))
        elif status == "present":
            status = "in"
    spans = tuple([span for reading in readings for span in reading.spans])
    worked = overtime = None
    if status == "present":
        worked = _rounded(sum([end - start for start, end in spans]), plan.rules.rounding)
        overtime = worked if plan.kind == "off" or plan.holiday else 0
    return Day(
        plan.day,
        status,
        first_in=readings[0].first_in,
        last_out=readings[-1].last_out,
        worked=worked,
        overtime=overtime,
        holiday=plan.holiday,
        leave=plan.leave,
        spans=spans,
        counted=tuple([stamp for stamps, _ in groups for stamp in stamps]),
        repeats=tuple(share.repeats),
        faults=tuple(faults),
        inside=inside,
    )
