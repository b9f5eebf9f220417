"""Reads punches beside a closed period, so that closing it changes no other day.

Paid punches stay in the reading, since they show that a shift was worked, where a stint ended and what is usual.
Punches are taken out only where the reading would undo the closing: by counting a paid punch on an open date,
or by adding another to a closed one.
"""

from collections.abc import Mapping, Sequence, Set
from datetime import date
from functools import cache
from typing import NamedTuple

from attendance.rules.model import Day, Plan, Stamp
from attendance.rules.reading import Reading


class Closed(NamedTuple):
    """The closed dates around some plans, and the days that one person has stored for them."""

    dates: Set[date]
    days: Mapping[date, Day]


class Found(NamedTuple):
    """What ``read`` makes of one person's punches."""

    reading: Reading
    """Only its open days are to be used."""
    late: dict[Stamp, date]
    """The punches that came after closing, each with its closed date."""
    is_settled: bool
    """False if more plans must be read: see ``Reading.is_settled``."""


def read(
    plans: Sequence[Plan], stamps: Sequence[Stamp], closed: Closed, now: int, wanted: slice = slice(None)
) -> Found:
    """Reads punches as ``Reading`` does, and sets aside those that came after their date was closed.

    ``stamps`` include those that a closed period has already paid.
    """
    if not closed.dates:
        reading = Reading(plans, stamps, now, wanted)
        return Found(reading, {}, reading.is_settled)
    paid = {stamp.uuid: on for on, day in closed.days.items() for stamp in (*day.counted, *day.ignored)}
    unpaid = [stamp for stamp in stamps if stamp.uuid not in paid]
    within = _within_paid_hours(unpaid, closed)
    # The reading without the paid punches, which an open day seldom needs.
    alone = cache(lambda: Reading(plans, [stamp for stamp in unpaid if stamp not in within], now, wanted))
    asked = {plan.day for plan in plans[wanted]}
    if asked <= closed.dates and asked.isdisjoint([*within.values(), *alone().dates.values()]):
        # Nothing can be late, which spares a report on a closed period the pairing of all its punches.
        return Found(alone(), {}, alone().is_settled)
    late: dict[Stamp, date] = {}
    is_settled = True
    while True:
        reading = Reading(plans, stamps, now, wanted)
        is_settled, dates = is_settled and reading.is_settled, reading.dates
        added = [stamp for stamp in unpaid if dates.get(stamp.uuid) in closed.dates]
        moved = [stamp for stamp in stamps if stamp.uuid in paid and dates[stamp.uuid] not in closed.dates]
        if not (added or moved):
            return Found(reading, late, is_settled)
        is_settled = is_settled and alone().is_settled
        upset = {dates[stamp.uuid] for stamp in added} | {paid[stamp.uuid] for stamp in moved}
        # A late punch within hours that are already paid must not start a stint on the next date.
        more = {stamp: on for stamp, on in within.items() if on in upset and stamp not in late}
        # Any other is late only if it is also a closed date's with no paid punch to pair it with.
        more = more or {
            s: on for s in added if (on := within.get(s) or alone().dates[s.uuid]) in closed.dates
        }
        standing = [stamp for stamp in stamps if stamp.uuid in paid]
        if not (more or standing):
            more = {stamp: dates[stamp.uuid] for stamp in added}
        late |= more
        out = {stamp.uuid for stamp in more} or {
            uuid for stamp in (*moved, *added) for uuid in _nearest_stint(stamp, standing, closed, paid)
        }
        stamps = [stamp for stamp in stamps if stamp.uuid not in out]


def _within_paid_hours(stamps: Sequence[Stamp], closed: Closed) -> dict[Stamp, date]:
    """Returns the punches between a closed day's first in and its last out, each with that date."""
    hours = [(day.spans[0][0], day.spans[-1][1], on) for on, day in closed.days.items() if day.spans]
    return {stamp: on for since, until, on in hours for stamp in stamps if since < stamp.minute < until}


def _nearest_stint(
    stamp: Stamp, standing: Sequence[Stamp], closed: Closed, paid: Mapping[str, date]
) -> list[str]:
    """Returns the UUIDs of the paid punch that is nearest to this one, and of its partner."""
    nearest = min(standing, key=lambda one: (abs(one.minute - stamp.minute), one != stamp)).uuid
    stints = ([one.uuid for one in stint.stamps] for stint in closed.days[paid[nearest]].stints)
    return next((uuids for uuids in stints if nearest in uuids), [nearest])
