"""Proposes the likely fixes for a flagged day, and works out what each would make of it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import Literal, NamedTuple

from attendance.rules.closed import Closed, read
from attendance.rules.figures import with_leave
from attendance.rules.flags import BRIEF
from attendance.rules.model import HOUR, SLOW_REPEAT, Day, Plan, Slot, Span, Stamp, in_order, overlap

Basis = Literal["schedule", "break", "habit", ""]
_MOST_OFFERED = 4
_MATCHES = HOUR
"""How near a punch must be to a shift's start or end to be taken for it."""
_USUAL_BREAK = 30
# Costs, in minutes of distance from the expected day. They order fixes that fit it about as well.
_VOIDING, _VOIDING_A_REPEAT, _OTHER_SHIFT, _NOT_A_WORKING_DAY = 30, -15, -50, 20
_STILL_SUSPECT, _AGAINST_HABIT, _NO_HOURS = 3 * HOUR, 8 * HOUR, 24 * HOUR


class Change(NamedTuple):
    """One thing to do about a day. To turn a punch is to reverse its direction. Accepting changes nothing."""

    kind: Literal["add", "void", "turn", "instead", "as well", "remove leave", "accept"]
    added: Stamp | None = None
    basis: Basis = ""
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


class _Habit(NamedTuple):
    """What the person does on other days, moved to this date."""

    day: _Expected | None
    stints: list[Span]
    breaks: list[Span]


def propose(
    plans: Sequence[Plan],
    index: int,
    stamps: Sequence[Stamp],
    closed: Closed,
    shifts: Sequence[Slot],
    now: int,
) -> list[Proposal]:
    """Returns fixes for the day of ``plans[index]``, the likeliest first.

    The plans around it show the person's habits. ``shifts`` are all the site's, laid out on that date.
    """
    days = read(plans, stamps, closed, now).reading.days()
    plan, day = plans[index], days[index]
    if day.flag is None:
        return []
    habit = _habit(plans, days, index)
    expected = habit.day if plan.kind == "no shift" else None
    if day.start is not None and day.end is not None:
        expected = _Expected(day.start, day.end, day.scheduled)
    settled = {stamp for other in days if not other.flag for stamp in other.counted}
    costed = [(_cost_of_accepting(day), Proposal(Change("accept"), day))]
    for change in dict.fromkeys(_changes(plan, day, stamps, habit, shifts, now)):
        after = _outcome(plans, index, stamps, closed, change, now)
        # A fix that leaves the same thing wrong is none.
        is_futile = after.flag and (after.flag.stamps, after.flag.fault) == (day.flag.stamps, day.flag.fault)
        # Nor is a punch that would change another day instead.
        is_astray = change.added and change.added not in after.counted
        if not (is_futile or is_astray or (change.kind == "turn" and after.flag)):
            # Taking a punch from a day that is in order, or voiding one made at a usual time, is seldom right.
            is_odd = not settled.isdisjoint(after.counted) or (
                plan.kind == "no shift" and _voids_a_usual_punch(change, day, habit)
            )
            cost = _cost(change, day, after, expected) + _AGAINST_HABIT * is_odd
            costed.append((cost, Proposal(change, after)))
    ranked = [proposal for _, proposal in sorted(costed, key=lambda one: one[0])]
    if ranked[0].after.worked is not None:
        # Half a fix is worth offering only when there is no whole one.
        ranked = [p for p in ranked if p.after.worked is not None or p.change.kind == "accept"]
    return [p for rank, p in enumerate(ranked) if rank < _MOST_OFFERED - 1 or p.change.kind == "accept"]


def _habit(plans: Sequence[Plan], days: Sequence[Day], index: int) -> _Habit:
    alike = [
        (plans[index].midnight - plan.midnight, day)
        for plan, day in zip(plans, days, strict=True)
        if day.worked and not day.flag
    ]
    if not alike:
        return _Habit(None, [], [])
    figures = [(day.spans[0][0] + moved, day.spans[-1][1] + moved, day.worked or 0) for moved, day in alike]
    # With the dates on each side too, since a night's stints can start on either.
    stints = [
        (came + moved + step, left + moved + step)
        for moved, day in alike
        for came, left in day.spans
        for step in (-24 * HOUR, 0, 24 * HOUR)
    ]
    breaks = [
        (left.minute + moved, back.minute + moved)
        for moved, day in alike
        for left, back in zip(day.counted[1::2], day.counted[2::2], strict=False)
        if day.shift == days[index].shift
    ]
    return _Habit(_Expected(*map(median_low, zip(*figures, strict=True))), stints, breaks)


def _changes(
    plan: Plan, day: Day, stamps: Sequence[Stamp], habit: _Habit, shifts: Sequence[Slot], now: int
) -> Iterator[Change]:
    assert day.flag
    fault, counted = day.flag.fault, day.counted
    if fault == "on leave":
        yield Change("remove leave")
        if day.leave_days >= 1:
            yield Change("void", voided=day.punches)
        return
    if plan.kind in ("shift", "off"):
        yield from _other_shifts(plan, day, stamps, shifts)
    if fault in ("incomplete", "unpaired"):
        minutes = [stamp.minute for stamp in counted]
        for minute, basis in _missing_times(plan, day, habit):
            if minute <= now and min(abs(minute - other.minute) for other in stamps) > plan.rules.cool_down:
                direction = "out" if sum(other < minute for other in minutes) % 2 else "in"
                # No one comes at the end of a shift, or leaves at its start.
                edges = [slot.start if direction == "in" else slot.end for slot in plan.slots]
                if basis != "schedule" or minute in edges:
                    yield Change("add", Stamp(minute, direction, "", "correction"), basis)
        for stamp in counted:
            yield (void := _void(day, [stamp]))
            if stamp.direction != "unspecified":
                turned = Stamp(stamp.minute, "in" if stamp.direction == "out" else "out", "", "correction")
                yield Change("turn", turned, voided=void.voided)
    elif fault in ("outside shift", "brief") or (fault in ("long", "paid while out") and len(day.stints) > 1):
        yield from (_void(day, s.stamps) for s in day.stints if s.stamps[0] in day.flag.stamps)


def _void(day: Day, stamps: Sequence[Stamp]) -> Change:
    """Voids these punches with their repeats, one of which would otherwise take the place of each."""
    counted, chosen = {stamp.uuid for stamp in day.counted}, {stamp.uuid for stamp in stamps}
    voided, is_chosen = [], False
    for stamp in day.punches:
        is_chosen = stamp.uuid in chosen if stamp.uuid in counted else is_chosen and stamp.origin != "passing"
        if is_chosen:
            voided.append(stamp)
    return Change("void", voided=tuple(voided))


def _missing_times(plan: Plan, day: Day, habit: _Habit) -> Iterator[tuple[int, Basis]]:
    """Yields the times at which a forgotten punch may have been."""
    for slot in plan.slots:
        yield from ((slot.start, "schedule"), (slot.end, "schedule"))
    for came, left, _, _ in () if plan.slots else day.stints:
        # The other end of the stints that they usually begin, or end, at about this time.
        if came and not left:
            usual = [end for start, end in habit.stints if abs(start - came.minute) <= _MATCHES]
        else:
            usual = [
                start
                for start, end in habit.stints
                if left and not came and abs(end - left.minute) <= _MATCHES
            ]
        if usual:
            yield median_low(usual), "habit"
    if habit.day and not plan.slots:
        yield from ((habit.day.first_in, "habit"), (habit.day.last_out, "habit"))
    length = max([slot.unpaid_break for slot in plan.slots], default=0) or _USUAL_BREAK
    middle = (day.counted[0].minute + day.counted[-1].minute) // 2
    for stamp in day.counted[1:-1]:
        # The other end of a break, which is as long as the one that they take nearest to this time.
        like = [
            (abs(stamp.minute - edge), stamp.minute + step)
            for left, back in habit.breaks or [(middle - length // 2, middle + length - length // 2)]
            for edge, step, way in ((left, back - left, "out"), (back, left - back, "in"))
            if stamp.direction in (way, "unspecified")
        ]
        yield min(like)[1], "break"


def _other_shifts(plan: Plan, day: Day, stamps: Sequence[Stamp], shifts: Sequence[Slot]) -> Iterator[Change]:
    """Yields the shifts whose start and end the punches match."""

    def is_punched(minute: int) -> bool:
        return any(abs(stamp.minute - minute) <= _MATCHES for stamp in stamps)

    on_shift = sum(overlap(*span, slot.start, slot.end) for span in day.spans for slot in plan.slots)
    kept_own = 2 * on_shift > day.scheduled
    for shift in shifts:
        if any(
            (shift.start, shift.end, shift.pairs) == (own.start, own.end, own.pairs) for own in plan.slots
        ):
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


def _outcome(
    plans: Sequence[Plan], index: int, stamps: Sequence[Stamp], closed: Closed, change: Change, now: int
) -> Day:
    plan, voided = plans[index], {stamp.uuid for stamp in change.voided}
    if change.slot or change.kind == "remove leave":
        booked = plan.booked
        plan = plan._replace(slots=plan.before_leave or plan.slots, leave=(), before_leave=(), booked=())
        if change.slot:
            kept = plan.slots if change.kind == "as well" else ()
            plan = plan._replace(kind="shift", slots=in_order([*kept, change.slot]))
            for kind, half in booked:
                plan = with_leave(plan, kind, half)
    stamps = [stamp for stamp in (*stamps, change.added) if stamp and stamp.uuid not in voided]
    changed = [*plans[:index], plan, *plans[index + 1 :]]
    stamps = sorted(stamps, key=lambda stamp: stamp.minute)
    return read(changed, stamps, closed, now, slice(index, index + 1)).reading.days()[0]


def _cost_of_accepting(day: Day) -> float:
    assert day.flag
    if day.worked is None:
        return 2 * _NO_HOURS
    if day.flag.fault == "brief":
        return _NO_HOURS
    if day.flag.fault == "outside shift":
        # A visit of a few minutes is more likely for a forgotten bag than for work.
        longest = max((b.minute - a.minute for a, b in list(pairwise(day.flag.stamps))[::2]), default=0)
        return _STILL_SUSPECT if longest < BRIEF else 0
    return _STILL_SUSPECT if day.flag.fault in ("unpaired", "paid while out", "on leave") else 0


def _cost(change: Change, before: Day, after: Day, expected: _Expected | None) -> float:
    """Returns how unlikely a fix is, by how far the day then is from what was expected."""
    if after.worked is None:
        return _NO_HOURS
    if change.kind == "remove leave":
        # Someone who only overran into half a day's leave still took most of it.
        return 2 * _STILL_SUSPECT if before.leave_days < 1 and after.flag else 0
    cost: float = (
        _STILL_SUSPECT if after.flag and not (change.voided and after.flag.fault == "doubtful") else 0
    )
    if change.slot and after.start is not None and after.end is not None:
        # Someone who came at the start of their own shift most likely came for it.
        came_for_own = change.kind == "instead" and abs((after.first_in or 0) - (before.start or 0)) <= BRIEF
        cost += HOUR if came_for_own else _OTHER_SHIFT
        expected = _Expected(after.start, after.end, after.scheduled)
    if change.voided:
        cost += _VOIDING_A_REPEAT if _is_slow_repeat(change.voided[0], before) else _VOIDING
    if expected is None:
        # On a day off, a lone punch is more likely a stray than half of a day's work.
        return cost + HOUR * bool(change.added)
    if after.first_in is None or after.last_out is None:
        # With no punches left, someone who was due at work is absent.
        return cost + (expected.worked if after.shift else _NOT_A_WORKING_DAY)
    away = abs(after.first_in - expected.first_in) + abs(after.last_out - expected.last_out)
    return cost + (away + abs(after.worked - expected.worked)) / 2


def _voids_a_usual_punch(change: Change, day: Day, habit: _Habit) -> bool:
    """Whether a fix voids one punch, far from the day's others, at a time when they usually come or leave."""
    if len({*change.voided} & {*day.counted}) != 1 or _is_slow_repeat(stamp := change.voided[0], day):
        return False
    if any(0 < abs(other.minute - stamp.minute) <= 2 * _MATCHES for other in day.counted):
        return False
    edges = [edge for edge, way in enumerate(("in", "out")) if stamp.direction in (way, "unspecified")]
    return any(abs(stint[edge] - stamp.minute) <= _MATCHES for stint in habit.stints for edge in edges)


def _is_slow_repeat(stamp: Stamp, day: Day) -> bool:
    """Whether it comes so soon after another punch that they may only have doubted that the first had worked."""
    return any(
        0 < stamp.minute - other.minute <= SLOW_REPEAT and other.direction == stamp.direction
        for other in day.counted
    )
