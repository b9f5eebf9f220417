"""Overtime on a weekly basis."""

from collections.abc import Container, Iterable, Mapping
from datetime import date, timedelta
from itertools import groupby

from attendance.rules.model import Day, Rules


def week_of(day: date, week_start: int) -> date:
    return day - timedelta(days=(day.weekday() - week_start) % 7)


def by_week(days: Iterable[Day], rules_on: Mapping[date, Rules], days_off: Container[date]) -> list[Day]:
    """Works overtime out again by the week, so that short days offset long ones.

    Overtime falls on the days that take the week past its scheduled time, so a swapped day is none.
    Work on a holiday stays overtime, and a day with a missing punch is left out of both sides.
    Days on a daily basis stay as they are, and a change of basis or of the week's start ends a week.
    """

    def its_week(day: Day) -> date | None:
        rules = rules_on[day.day]
        return week_of(day.day, rules.week_start) if rules.weekly else None

    def is_pooled(day: Day) -> bool:
        return day.worked is not None and bool(day.shift or (day.day in days_off and not day.holiday))

    result = []
    for start, group in groupby(days, its_week):
        week = list(group)
        if start is None:
            result += week
            continue
        pooled = [day for day in week if is_pooled(day)]
        scheduled = sum(day.scheduled for day in pooled)
        beyond = sum(day.worked or 0 for day in pooled) - scheduled
        # What a closed period has already paid is not paid again.
        owed = beyond - sum(day.overtime or 0 for day in pooled if day.closed)
        owed = max(owed, 0) if beyond >= rules_on[week[0].day].minimum_overtime else 0
        for index in reversed(range(len(week))):
            day = week[index]
            if is_pooled(day) and day.worked is not None and not day.closed:
                week[index] = day._replace(overtime=min(owed, day.worked))
                owed -= min(owed, day.worked)
        result += week
    return result
