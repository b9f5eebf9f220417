"""Says which days need a look. A day gets one flag at most: the first thing to put right."""

from collections.abc import Sequence
from itertools import pairwise

from attendance.rules.figures import other_half
from attendance.rules.model import HOUR, LONG_DAY, SMALL_HOURS, Day, Flag, Plan, Span, Stamp, Stint, overlap
from attendance.rules.pairing import habits

SHORT_BY, LONG_BY, BRIEF = HOUR, 2 * HOUR, 30
_REST = 11 * HOUR
_NO_STINT = Stint(None, None)
# On a first-to-last shift: how far off its schedule a day with an odd punch may be, and how much time out it may pay.
_ODD_BUT_ON_TIME, _MOST_PAID_OUT = 15, HOUR
_INTO_LEAVE = 15
"""Work this far into half a day's leave is only the usual coming early or leaving late."""


def own_flag(plan: Plan, day: Day, now: int) -> Flag | None:
    """Returns what is wrong with a day that has punches, judging by itself alone."""
    stints, worked = day.stints, day.worked
    if worked is None:
        return Flag("incomplete", lone) if (lone := _lone_punches(day)) else None
    if day.leave and (day.leave_days >= 1 or _worked_in_half_day_leave(plan, day)):
        return Flag("on leave", tuple(day.counted))
    if plan.kind != "no shift" and (outside := _outside_shifts(plan, day)):
        return Flag("outside shift", outside)
    is_over = not day.inside and (day.end is None or now >= day.end)
    if len(day.spans) < len(stints) and is_over:
        lone = _lone_punches(day)
        if lone and abs(worked - day.scheduled) > _ODD_BUT_ON_TIME:
            return Flag("unpaired", lone)
        if not lone and (_paid_while_out(plan, day) > _MOST_PAID_OUT or _has_a_stint_off_shift(plan, day)):
            return Flag("paid while out", tuple(day.counted))
    is_long = (
        worked > day.scheduled + LONG_BY
        if plan.slots
        else worked > LONG_DAY and _longest_spell(day) > LONG_DAY
    )
    if is_long or (is_over and worked < day.scheduled - SHORT_BY):
        if not _are_odd_times_corrected(day):
            return Flag("long" if is_long else "short", tuple(day.counted))
    elif moved := _far_from_shifts(plan, day) if plan.slots else ():
        return Flag("outside shift", moved)
    if plan.kind == "no shift" and is_over and (brief := _brief_visit(day)):
        return Flag("brief", brief)
    for stint in stints:
        # A first-to-last shift pays the same however its punches are paired.
        if stint.doubtful and len(day.spans) == len(stints) and not _is_corrected(stint.stamps):
            return Flag("doubtful", tuple(stint.stamps))
    return None


def _worked_in_half_day_leave(plan: Plan, day: Day) -> bool:
    """Whether some of the day would count both as work and as leave."""
    if not plan.before_leave:
        # With no shift the leave has no times, so only the length of the other half can tell.
        half = sum(minutes for _, minutes in plan.leave_hours)
        return half > 0 and (day.worked or 0) > half + SHORT_BY
    _, which = plan.booked[0]
    freed = other_half(plan.before_leave, "second" if which == "first" else "first")
    return sum(overlap(*span, slot.start, slot.end) for span in day.spans for slot in freed) > _INTO_LEAVE


def _lone_punches(day: Day) -> tuple[Stamp, ...]:
    """Returns the punches with no partner, apart from the in of someone who is still here."""
    lone = [stint for stint in day.stints if len(stint.stamps) == 1 and not (stint.running and day.inside)]
    return tuple(stint.stamps[0] for stint in lone)


def _is_corrected(stamps: Sequence[Stamp]) -> bool:
    """Whether someone has set one of these times by hand, which explains it."""
    return any(stamp.origin == "correction" for stamp in stamps)


def _are_odd_times_corrected(day: Day) -> bool:
    """Whether corrections explain an unusual day.

    They do if each end that is far from the schedule was set by hand. If neither end is far, a break must have been.
    """
    first, *inner, last = day.counted
    ends = ((first, day.start), (last, day.end))
    odd = [stamp for stamp, due in ends if due is None or abs(stamp.minute - due) > SHORT_BY // 2]
    return all(stamp.origin == "correction" for stamp in odd) if odd else _is_corrected(inner)


def _outside_shifts(plan: Plan, day: Day) -> tuple[Stamp, ...]:
    """Returns the punches of work that touches no shift, or all of them if most of the work is off shift."""
    on_shift, present, apart = 0, 0, []
    for came, left in day.spans:
        before = on_shift
        for slot in plan.slots:
            on_shift += overlap(came, left, slot.start, slot.end)
        present += left - came
        if on_shift == before:
            apart.append((came, left))
    off_shift = present - on_shift
    # A short visit that overruns the shift is a short day, and not another shift.
    if not apart and (off_shift <= on_shift or off_shift <= LONG_BY):
        return ()
    spans = apart or day.spans
    stints = [s for s in day.stints if any(came <= s.stamps[0].minute <= left for came, left in spans)]
    return tuple(stamp for stint in stints if not _is_corrected(stint.stamps) for stamp in stint.stamps)


def _far_from_shifts(plan: Plan, day: Day) -> tuple[Stamp, ...]:
    """Returns the punches of a day of ordinary length in which a stint runs hours beyond its shift."""
    for came, left in day.spans:
        off_shift = left - came
        for slot in plan.slots:
            off_shift -= overlap(came, left, slot.start, slot.end)
        if off_shift > LONG_BY and not _are_odd_times_corrected(day):
            return tuple(day.counted)
    return ()


def _longest_spell(day: Day) -> int:
    """Returns the most work with no rest in it. A date can hold the end of one night and the start of the next."""
    spells = [0]
    for (_, rested_from), (came, left) in pairwise([day.spans[0], *day.spans]):
        if came - rested_from >= _REST:
            spells.append(0)
        spells[-1] += left - came
    return max(spells)


def _brief_visit(day: Day) -> tuple[Stamp, ...]:
    """Returns the punches of a stint that is too short to be work."""
    for stint, (came, left) in zip(day.stints, day.spans, strict=True):
        if left - came < BRIEF and not _is_corrected(stint.stamps):
            return tuple(stint.stamps)
    return ()


def _paid_while_out(plan: Plan, day: Day) -> int:
    """Returns the minutes between stints that a first-to-last shift pays, beyond its break."""
    gaps = [(one.stamps[-1].minute, other.stamps[0].minute) for one, other in pairwise(day.stints)]
    paid = [gap for gap in gaps if any(overlap(*gap, *span) for span in day.spans)]
    on_shift = sum(overlap(*gap, slot.start, slot.end) for gap in paid for slot in plan.slots)
    return sum(back - left for left, back in paid) - min(day.break_taken, on_shift)


def _has_a_stint_off_shift(plan: Plan, day: Day) -> bool:
    times = [(stint.stamps[0].minute, stint.stamps[-1].minute) for stint in day.stints]
    return not all(any(overlap(*span, slot.start, slot.end) for slot in plan.slots) for span in times)


def may_pass_on(stints: Sequence[Stint], next_plan: Plan) -> bool:
    """Whether a doubt about this day would spread to the next, because its last out may be that day's in."""
    left = stints[-1].left if stints and next_plan.kind == "no shift" else None
    return bool(left and left.direction == "unspecified" and left.minute >= next_plan.midnight)


def flag_from_day_before(plan: Plan, before: Day, spans: Sequence[Span]) -> Flag | None:
    """Flags a day whose first punch may have been taken for the end of a suspect stint on the day before.

    ``spans`` are all the person's stints, which show their habits.
    """
    flag, (came, left, _, _) = before.flag, before.stints[-1] if before.stints else _NO_STINT
    if not (flag and came and left) or left.minute < plan.midnight - HOUR:
        return None
    is_suspect = flag.fault in ("long", "outside shift", "doubtful") and left in flag.stamps
    is_unclear = left.direction == "unspecified"
    if plan.kind == "no shift":
        is_suspect = is_suspect or (
            is_unclear and not habits.is_usually_at_work(came.minute, left.minute, spans)
        )
        is_due = left.minute >= plan.midnight
    elif (
        flag.fault == "outside shift"
        and came.minute >= plan.midnight
        and flag.stamps[0] == before.counted[0] != came
    ):
        # That date began outside its shift, so they may not have worked the shift that took this stint.
        is_suspect = is_due = True
    elif flag.fault == "outside shift" and is_suspect and is_unclear and _may_end_shift(came, before):
        # Without that punch, the other would be all that is left of some work in the small hours.
        is_due = plan.midnight <= left.minute < plan.midnight + SMALL_HOURS
        is_due = is_due or _is_near_a_shift(left, plan)
    else:
        is_suspect = is_suspect or (
            is_unclear and flag.fault == "incomplete" and came.minute >= (before.end or 0)
        )
        is_due = _is_near_a_shift(left, plan)
    return Flag("doubtful", (left,), depends_on=before.key_of(flag)) if is_suspect and is_due else None


def _may_end_shift(stamp: Stamp, day: Day) -> bool:
    return day.end is not None and stamp.direction == "unspecified" and abs(stamp.minute - day.end) <= LONG_BY


def _is_near_a_shift(stamp: Stamp, plan: Plan) -> bool:
    return any(slot.start - LONG_BY <= stamp.minute <= slot.end + LONG_BY for slot in plan.slots)
