"""Proposes the likely fixes for a flagged day, and works out what each would make of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import Literal, NamedTuple

from attendance.rules.model import HOUR, Day, Plan, Slot, Stamp, in_order, overlap
from attendance.rules.reading import read

_MOST_OFFERED = 4
_MATCHES = HOUR
"""How near a punch must be to a shift's start or end to be taken for it."""
_SHORT_VISIT = 30
# Costs, in minutes of distance from the expected day. They order fixes that fit it about as well.
_VOIDING, _OTHER_SHIFT, _ANY_OLD_HOURS, _NO_HOURS = 10, -HOUR, 3 * HOUR, 24 * HOUR


class Change(NamedTuple):
    """One thing to do about a day. Accepting it changes nothing."""

    kind: Literal["add", "void", "instead", "as well", "remove leave", "accept"]
    added: Stamp | None = None
    basis: Literal["schedule", "break", "habit", ""] = ""
    """Where the time of an added punch comes from."""
    voided: tuple[Stamp, ...] = ()
    slot: Slot | None = None
    """The shift that was worked instead, or as well."""


class Proposal(NamedTuple):
    change: Change
    after: Day


class _Expected(NamedTuple):
    """What the day would have been with no mishap: by its schedule, or else by the person's habit."""

    first_in: int
    last_out: int
    worked: int


def propose(
    plans: Sequence[Plan], index: int, stamps: Sequence[Stamp], shifts: Sequence[Slot], now: int
) -> list[Proposal]:
    """Returns fixes for the day of ``plans[index]``, the likeliest first.

    The plans around it show the person's habits. ``shifts`` are all the site's, laid out on that date.
    """
    days = read(plans, stamps, now).days
    plan, day = plans[index], days[index]
    if day.flag is None:
        return []
    usual, usual_worked = _habit(plans, days, index)
    expected = None
    if day.start is not None and day.end is not None:
        expected = _Expected(day.start, day.end, day.scheduled)
    elif usual:
        expected = _Expected(usual[0], usual[-1], usual_worked)
    costed = [(_cost_of_accepting(day), Proposal(Change("accept"), day))]
    for change in dict.fromkeys(_changes(plan, day, stamps, usual, shifts, now)):
        after = _outcome(plans, index, stamps, change, now)
        # A fix that leaves the same thing wrong is none.
        if not (after.flag and after.flag.stamps == day.flag.stamps and after.flag.fault == day.flag.fault):
            costed.append((_cost(change, after, expected), Proposal(change, after)))
    ranked = [proposal for _, proposal in sorted(costed, key=lambda one: one[0])]
    return [p for rank, p in enumerate(ranked) if rank < _MOST_OFFERED - 1 or p.change.kind == "accept"]


def _habit(plans: Sequence[Plan], days: Sequence[Day], index: int) -> tuple[list[int], int]:
    """Returns the times at which the person usually punches, moved to this date, and the minutes that gives."""
    alike = [
        (plans[index].midnight - plan.midnight, day)
        for plan, day in zip(plans, days, strict=True)
        if day.worked and not day.flag and day.shift == days[index].shift
    ]
    if not alike:
        return [], 0
    [(count, _)] = Counter(len(day.stints) for _, day in alike).most_common(1)
    alike = [(shift, day) for shift, day in alike if len(day.stints) == count == len(day.spans)]
    times = [[stamp.minute + shift for stamp in day.counted] for shift, day in alike]
    worked = median_low([day.worked or 0 for _, day in alike] or [0])
    return [median_low(column) for column in zip(*times, strict=True)], worked


def _changes(
    plan: Plan, day: Day, stamps: Sequence[Stamp], usual: list[int], shifts: Sequence[Slot], now: int
) -> Iterator[Change]:
    assert day.flag
    fault, counted = day.flag.fault, day.counted
    if fault == "on leave":
        yield Change("remove leave")
        yield Change("void", voided=day.punches)
        return
    if plan.kind in ("shift", "off"):
        yield from _other_shifts(plan, day, stamps, shifts)
    if fault in ("incomplete", "unpaired"):
        minutes = [stamp.minute for stamp in counted]
        for minute, basis in _missing_times(plan, minutes, usual):
            if minute <= now and min(abs(minute - other) for other in minutes) > plan.rules.cool_down:
                direction = "out" if sum(other < minute for other in minutes) % 2 else "in"
                yield Change("add", Stamp(minute, direction, "", "correction"), basis)
        yield from (_void(day, [stamp]) for stamp in counted)
    elif fault == "outside shift" or (fault in ("long", "paid while out") and len(day.stints) > 1):
        yield from (_void(day, s.stamps) for s in day.stints if s.stamps[0] in day.flag.stamps)


def _void(day: Day, stamps: Sequence[Stamp]) -> Change:
    """Voids these punches with their repeats, one of which would otherwise take the place of each."""
    order = [stamp.uuid for stamp in day.punches]
    counted, chosen = {stamp.uuid for stamp in day.counted}, {stamp.uuid for stamp in stamps}
    voided, is_chosen = [], False
    for uuid, stamp in zip(order, day.punches, strict=True):
        is_chosen = uuid in chosen if uuid in counted else is_chosen and stamp.origin != "passing"
        if is_chosen:
            voided.append(stamp)
    return Change("void", voided=tuple(voided))


def _missing_times(
    plan: Plan, minutes: list[int], usual: list[int]
) -> Iterator[tuple[int, Literal["schedule", "break", "habit"]]]:
    for slot in plan.slots:
        yield from ((slot.start, "schedule"), (slot.end, "schedule"))
    if usual and not plan.slots:
        yield from ((usual[0], "habit"), (usual[-1], "habit"))
    breaks = {back - away for away, back in zip(usual[1::2], usual[2::2], strict=False)}
    for length in breaks or {slot.unpaid_break for slot in plan.slots}:
        for minute in minutes:
            # Beside a usual break if they have one, and never outside the day's own punches.
            times = [time for time in (minute + length, minute - length) if minutes[0] < time < minutes[-1]]
            if minutes[0] < minute < minutes[-1] and times:
                yield min(times, key=lambda time: min((abs(time - one) for one in usual), default=0)), "break"


def _other_shifts(plan: Plan, day: Day, stamps: Sequence[Stamp], shifts: Sequence[Slot]) -> Iterator[Change]:
    """Yields the shifts whose start and end the punches match."""

    def is_punched(minute: int) -> bool:
        return any(abs(stamp.minute - minute) <= _MATCHES for stamp in stamps)

    on_shift = sum(overlap(*span, slot.start, slot.end) for span in day.spans for slot in plan.slots)
    kept_own = 2 * on_shift > day.scheduled
    for shift in shifts:
        if any((shift.start, shift.end) == (own.start, own.end) for own in plan.slots):
            continue
        shared = sum(overlap(shift.start, shift.end, own.start, own.end) for own in plan.slots)
        joins = [
            abs(a.end - b.start) <= _MATCHES for own in plan.slots for a, b in ((own, shift), (shift, own))
        ]
        starts, ends = is_punched(shift.start), is_punched(shift.end)
        if kept_own and shared <= _MATCHES and (starts or any(joins[::2])) and (ends or any(joins[1::2])):
            yield Change("as well", slot=shift)
        elif starts and ends:
            yield Change("instead", slot=shift)


def _outcome(plans: Sequence[Plan], index: int, stamps: Sequence[Stamp], change: Change, now: int) -> Day:
    plan, voided = plans[index], {stamp.uuid for stamp in change.voided}
    if change.slot:
        kept = plan.slots if change.kind == "as well" else ()
        plan = plan._replace(kind="shift", slots=in_order([*kept, change.slot]))
    if change.kind == "remove leave":
        plan = plan._replace(leave=(), slots=plan.before_leave or plan.slots)
    stamps = [stamp for stamp in (*stamps, change.added) if stamp and stamp.uuid not in voided]
    changed = [*plans[:index], plan, *plans[index + 1 :]]
    return read(changed, sorted(stamps, key=lambda stamp: stamp.minute), now, slice(index, index + 1)).days[0]


def _cost_of_accepting(day: Day) -> float:
    assert day.flag
    if day.worked is None:
        return 2 * _NO_HOURS
    if day.flag.fault == "outside shift":
        # A visit of a few minutes is more likely for a forgotten bag than for work.
        longest = max((b.minute - a.minute for a, b in list(pairwise(day.flag.stamps))[::2]), default=0)
        return _ANY_OLD_HOURS if longest < _SHORT_VISIT else 0
    return _ANY_OLD_HOURS if day.flag.fault in ("unpaired", "paid while out", "on leave") else 0


def _cost(change: Change, after: Day, expected: _Expected | None) -> float:
    """Returns how unlikely a fix is, by how far the day then is from what was expected."""
    if after.worked is None:
        return _NO_HOURS
    if change.kind == "remove leave":
        return 0
    if change.slot:
        return _OTHER_SHIFT + abs(after.worked - after.scheduled) / 4 + _ANY_OLD_HOURS * bool(after.flag)
    cost = _VOIDING * bool(change.voided) + _ANY_OLD_HOURS * bool(after.flag)
    if expected is None:
        return cost
    if after.first_in is None or after.last_out is None:
        # With no punches left, someone who was due at work is absent.
        return cost + (expected.worked if after.shift else _ANY_OLD_HOURS)
    away = abs(after.first_in - expected.first_in) + abs(after.last_out - expected.last_out)
    return cost + (away + abs(after.worked - expected.worked)) / 2
