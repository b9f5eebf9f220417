"""Shares a week's hours out between regular time, overtime and double time."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby

from attendance.rules.model import Day, Plan

SHARES = REGULAR, OVERTIME, DOUBLE_TIME = "regular", "overtime", "double_time"
Minutes = tuple[tuple[str, int], ...]
"""Pay codes, each with its minutes."""
_NEVER = 10**9


def week_of(day: date, week_start: int) -> date:
    return day - timedelta(days=(day.weekday() - week_start) % 7)


def beyond_schedule(worked: int, scheduled: int, plan: Plan) -> int:
    """Returns a day's overtime by its schedule alone."""
    beyond = worked - scheduled if plan.slots or plan.kind == "off" or plan.holiday else 0
    return beyond if beyond >= plan.rules.minimum_overtime and beyond > 0 else 0


def shares(day: Day) -> Minutes:
    """Returns the three codes that add up to the hours worked."""
    overtime = day.overtime or 0
    return (
        (REGULAR, (day.worked or 0) - overtime),
        (OVERTIME, overtime - day.double_time),
        (DOUBLE_TIME, day.double_time),
    )


def weeks(days: Iterable[Day], plans: Mapping[date, Plan]) -> list[list[Day]]:
    """Groups days by week. A change of the week's start ends a week."""
    return [
        list(week) for _, week in groupby(days, lambda day: week_of(day.day, plans[day.day].rules.week_start))
    ]


def by_week(days: Iterable[Day], plans: Mapping[date, Plan], adjusted: Mapping[date, Minutes]) -> list[Day]:
    """Works out the overtime that depends on a whole week. Closed days stay as they are.

    ``adjusted`` is what has been paid for closed days since. If a week that is partly closed comes to something
    else when it is worked out whole, the difference goes on one of its open days, as ``carried``.
    """
    result = []
    for week in weeks(days, plans):
        opened = [index for index, day in enumerate(week) if not day.closed]
        if len(opened) == len(week):
            week = _share_out(week, plans)
        elif opened:
            as_paid, owed = settle(week, plans, adjusted)
            week = [day if day.closed else new for day, new in zip(week, as_paid, strict=True)]
            # The open dates before a site's first closed period may never be paid from.
            index = next((index for index in opened if index and week[index - 1].closed), opened[-1])
            week[index] = week[index]._replace(carried=owed)
        result += week
    return result


def settle(
    week: Sequence[Day], plans: Mapping[date, Plan], adjusted: Mapping[date, Minutes]
) -> tuple[list[Day], Minutes]:
    """Returns a partly closed week as it is paid, and the adjustments that make its codes right for the whole week.

    It is shared out twice: with its closed days held at what they have been paid, and as if none were closed.
    """
    adjusted_days = [
        _adjusted(day, plans[day.day], adjusted.get(day.day, ())) if day.closed else day for day in week
    ]
    as_paid = _share_out(adjusted_days, plans)
    # Until the week is over, a day that is still to come would look like one that was missed.
    if any(day.status in ("expected", "in") and _is_pooled(day, plans[day.day]) for day in week):
        return as_paid, ()
    as_if_open = []
    for day, now in zip(week, adjusted_days, strict=True):
        if now.worked is not None and now.worked != day.worked:
            day = now._replace(overtime=beyond_schedule(now.worked, now.scheduled, plans[day.day]))
        as_if_open.append(day._replace(closed=False))
    owed = dict.fromkeys(SHARES, 0)
    for sign, days in ((1, _share_out(as_if_open, plans)), (-1, as_paid)):
        for code, minutes in (share for day in days for share in shares(day)):
            owed[code] += sign * minutes
    return as_paid, tuple((code, minutes) for code, minutes in owed.items() if minutes)


def _adjusted(day: Day, plan: Plan, adjustments: Minutes) -> Day:
    """Returns a closed day with the hours that adjustments have added to it."""
    for code, minutes in adjustments:
        day = day._replace(
            worked=(day.worked or 0) + minutes,
            overtime=(day.overtime or 0) + minutes * (code != REGULAR),
            double_time=day.double_time + minutes * (code == DOUBLE_TIME),
        )
    if day.status == "leave" and day.worked:
        # Work takes the place of leave, which had left nothing scheduled.
        day = day._replace(scheduled=min(day.worked, sum(slot.scheduled for slot in plan.slots)))
    return day


def _share_out(week: Sequence[Day], plans: Mapping[date, Plan]) -> list[Day]:
    """Gives each open day its overtime, by its own policy."""
    week, regular, days_worked = _past_schedule(week, plans), 0, 0
    for index, day in enumerate(week):
        terms, worked = plans[day.day].terms, day.worked or 0
        days_worked += bool(worked or day.worked is None)
        if terms.by_schedule or day.worked is None:
            regular += worked - (day.overtime or 0)
            continue
        daily, double = terms.daily or _NEVER, terms.double or _NEVER
        if terms.seventh_day and days_worked == 7:
            daily, double = 0, min(daily, double)
        # Daily overtime does not count towards the week's threshold too.
        its_regular = max(min(worked, daily, double, (terms.weekly or _NEVER) - regular), 0)
        regular, beyond = regular + its_regular, (worked - its_regular, max(worked - double, 0))
        if not day.closed and beyond != (day.overtime, day.double_time):
            week[index] = day._replace(overtime=beyond[0], double_time=beyond[1])
    return week


def _is_pooled(day: Day, plan: Plan) -> bool:
    """Whether a day's hours are set against the whole week's schedule, and not only its own."""
    if not (plan.terms.by_schedule and plan.rules.weekly) or day.worked is None:
        return False
    return bool(day.shift or (plan.kind == "off" and not day.holiday))


def _past_schedule(days: Sequence[Day], plans: Mapping[date, Plan]) -> list[Day]:
    """Works overtime beyond the schedule out by the week, where that is the basis, so that short days offset long ones.

    Overtime falls on the days that take the week past its scheduled time, so a swapped day is none.
    Work on a holiday stays overtime, and a day with a missing punch is left out of both sides.
    """
    week = list(days)
    pooled = [index for index, day in enumerate(week) if _is_pooled(day, plans[day.day])]
    if not pooled:
        return week
    beyond = sum((week[index].worked or 0) - week[index].scheduled for index in pooled)
    # What a closed period has already paid is not paid again.
    owed = beyond - sum(week[index].overtime or 0 for index in pooled if week[index].closed)
    owed = max(owed, 0) if beyond >= plans[week[pooled[0]].day].rules.minimum_overtime else 0
    for index in reversed(pooled):
        if not (day := week[index]).closed:
            week[index] = day._replace(overtime=min(owed, day.worked or 0))
            owed -= min(owed, day.worked or 0)
    return week
