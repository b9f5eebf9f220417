"""Takes one person's punches through the steps: to stints, to dates, to figures and flags."""

from collections.abc import Sequence
from typing import NamedTuple

from attendance.rules import flags, habits, stints
from attendance.rules.allocation import allocate
from attendance.rules.figures import work_out
from attendance.rules.model import HOUR, Day, Flag, Plan, Stamp
from attendance.rules.repeats import without_repeats
from attendance.rules.timeline import Timeline

# A punch this near the edge of what was loaded may have a partner beyond it.
_EDGE = 32 * HOUR
# How far from itself a stint can change a date's figures or flag.
_INFLUENCE = 30 * HOUR


class Reading(NamedTuple):
    days: list[Day]
    is_settled: bool
    """False if punches before or after the plans could change these days. Read again with more plans."""


def read(plans: Sequence[Plan], stamps: Sequence[Stamp], now: int, wanted: slice = slice(None)) -> Reading:
    """Works out the days of ``plans[wanted]``. ``stamps`` are all the punches within ``plans``, in order of time."""
    timeline = Timeline(plans)
    counted, ignored = without_repeats(stamps, timeline)
    chains = list(stints.chains(counted, timeline))
    found = [stint for chain in chains for stint in stints.pair(chain, now if chain is chains[-1] else None)]
    spans = [(came.minute, left.minute) for came, left, _, _ in found if came and left]
    shares = allocate(found, spans, timeline)

    def has_no_shift(stamp: Stamp) -> bool:
        return plans[timeline.date_at(stamp.minute)].kind == "no shift"

    # With no shift to compare a day with, two wrong punches that cancel out show only as a break with habit.
    is_free = any(plan.kind == "no shift" for plan in plans)
    odd = (
        {pair: is_odd for pair, is_odd in habits.oddities(found, spans).items() if has_no_shift(pair[0])}
        if is_free
        else {}
    )
    unusual = {stamp for pair, is_odd in odd.items() if is_odd for stamp in pair}
    first, stop, _ = wanted.indices(len(plans))
    days: list[Day] = []
    # The day before is worked out too, since its flag can spill over.
    for index in range(max(first - 1, 0), stop):
        plan, (own, elsewhere) = plans[index], shares[index]
        extra = (
            [s for stint in own for stamp in stint.stamps for s in ignored.get(stamp.uuid, ())]
            if ignored
            else []
        )
        day = work_out(plan, own, tuple(extra), timeline, now)
        flag = flags.own_flag(plan, day, now) if own else None
        if flag is None and (elsewhere or unusual):
            doubts = (*elsewhere, *(stamp for stamp in day.counted if stamp in unusual))
            flag = Flag("doubtful", doubts) if doubts else None
        if flag is None and days and days[-1].flag:
            flag = flags.flag_from_day_before(plan, days[-1], spans)
        days.append(day._replace(flag=flag) if flag else day)
    lone = [stint.stamps[0] for stint in found if not (stint.came and stint.left)]
    needs_habits = bool(odd) or any(map(has_no_shift, lone))
    reach = _INFLUENCE + habits.REACH * needs_habits
    sure_from, sure_until = _certain_span(chains, plans)
    is_settled = (
        sure_from <= plans[first].midnight - reach and plans[stop - 1].next_midnight + reach <= sure_until
    )
    return Reading(days[first > 0 :], is_settled)


def _certain_span(chains: Sequence[stints.Chain], plans: Sequence[Plan]) -> tuple[int, int]:
    """Returns the span whose stints are the same whatever was punched before or after the plans."""
    since, until = plans[0].midnight + _EDGE, plans[-1].next_midnight - _EDGE
    return (
        max([since, *[chain.stamps[-1].minute for chain in chains if chain.stamps[0].minute < since]]),
        min([until, *[chain.stamps[0].minute for chain in chains if chain.stamps[-1].minute > until]]),
    )
