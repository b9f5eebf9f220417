"""Takes one person's punches through the steps: to stints, to dates, to figures and flags."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property

from attendance.rules import flags
from attendance.rules.figures import work_out
from attendance.rules.model import HOUR, LONG_DAY, Day, Flag, Plan, Stamp
from attendance.rules.pairing import habits, stints
from attendance.rules.pairing.allocation import Share, allocate
from attendance.rules.pairing.repeats import without_repeats
from attendance.rules.timeline import Timeline

# A punch this near the edge of what was loaded may have a partner beyond it.
_EDGE = 32 * HOUR
# How far from itself a stint can change a date's figures or flag.
_INFLUENCE = 30 * HOUR


class Reading:
    """The days of ``plans[wanted]``. ``stamps`` are all the punches within ``plans``, in order of time.

    Making one only pairs the punches, so that it costs little to find that more plans are needed.
    """

    def __init__(
        self, plans: Sequence[Plan], stamps: Sequence[Stamp], now: int, wanted: slice = slice(None)
    ) -> None:
        self._plans, self._now, self._wanted = plans, now, range(len(plans))[wanted]
        self._timeline = timeline = Timeline(plans)
        counted, self._ignored = without_repeats(stamps, timeline)
        self._chains = chains = list(stints.chains(counted, timeline))
        self._stints = [
            stint for chain in chains for stint in stints.pair(chain, now if chain is chains[-1] else None)
        ]
        self._spans = [(came.minute, left.minute) for came, left, _, _ in self._stints if came and left]

    def _has_no_shift(self, stamp: Stamp) -> bool:
        return self._plans[self._timeline.date_at(stamp.minute)].kind == "no shift"

    @cached_property
    def _odd(self) -> dict[tuple[Stamp, Stamp], bool]:
        """What ``habits.oddities`` finds on dates with no shift, where there is no schedule to judge punches by."""
        if all(plan.kind != "no shift" for plan in self._plans):
            return {}
        found = habits.oddities(self._stints, self._spans)
        return {pair: is_odd for pair, is_odd in found.items() if self._has_no_shift(pair[0])}

    @property
    def is_settled(self) -> bool:
        """False if punches before or after the plans could change the days. Read again with more plans."""
        suspects = (
            stint.stamps[0]
            for stint in self._stints
            if not (stint.came and stint.left) or stint.left.minute - stint.came.minute > LONG_DAY
        )
        needs_habits = any(map(self._has_no_shift, suspects)) or bool(self._odd)
        reach = _INFLUENCE + habits.REACH * needs_habits
        sure_from, sure_until = _certain_span(self._chains, self._plans)
        first, last = self._plans[self._wanted[0]], self._plans[self._wanted[-1]]
        return sure_from <= first.midnight - reach and last.next_midnight + reach <= sure_until

    @cached_property
    def _shares(self) -> list[Share]:
        return allocate(self._stints, self._spans, self._timeline)

    @cached_property
    def dates(self) -> dict[str, date]:
        """The date that each punch belongs to, by its UUID."""
        found = {
            stamp.uuid: plan.day
            for plan, share in zip(self._plans, self._shares, strict=True)
            for stint in share.stints
            for stamp in stint.stamps
        }
        return found | {stamp.uuid: found[uuid] for uuid, its in self._ignored.items() for stamp in its}

    def days(self) -> list[Day]:
        plans, timeline, ignored, now = self._plans, self._timeline, self._ignored, self._now
        shares = self._shares
        unusual = {stamp for pair, is_odd in self._odd.items() if is_odd for stamp in pair}
        first, stop = self._wanted.start, self._wanted.stop
        days: list[Day] = []
        # A flag can pass from one day to the next, so go back to the first day that could have passed one on.
        start = max(first - 1, 0)
        while start and flags.may_pass_on(shares[start].stints, plans[start + 1]):
            start -= 1
        for index in range(start, stop):
            plan, (own, misread) = plans[index], shares[index]
            extra = (
                [s for stint in own for stamp in stint.stamps for s in ignored.get(stamp.uuid, ())]
                if ignored
                else []
            )
            day = work_out(plan, own, tuple(extra), timeline, now)
            flag = flags.own_flag(plan, day, now) if own else None
            if flag is None and (misread or unusual):
                doubts = (*dict.fromkeys(misread), *(stamp for stamp in day.counted if stamp in unusual))
                flag = Flag("doubtful", doubts) if doubts else None
            if flag is None and days and days[-1].flag:
                flag = flags.flag_from_day_before(plan, days[-1], self._spans)
            days.append(day._replace(flag=flag) if flag else day)
        return days[first - start :]


def _certain_span(chains: Sequence[stints.Chain], plans: Sequence[Plan]) -> tuple[int, int]:
    """Returns the span whose stints are the same whatever was punched before or after the plans."""
    since, until = plans[0].midnight + _EDGE, plans[-1].next_midnight - _EDGE
    return (
        max([since, *[chain.stamps[-1].minute for chain in chains if chain.stamps[0].minute < since]]),
        min([until, *[chain.stamps[0].minute for chain in chains if chain.stamps[-1].minute > until]]),
    )
