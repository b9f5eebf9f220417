"""The pay calendar: which dates make up each pay period."""

from calendar import monthrange
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from attendance import settings
from attendance.clock import DAY, EARLIEST, Clock, check_dates, has_past
from attendance.errors import AttendanceError
from attendance.schedules import work_rules
from attendance.site import Right, Site
from attendance.timekeeping import changes
from resources.language import tr
from storage.tables import settings as stored
from storage.tables.hours.periods import PERIODS, Period

Span = tuple[date, date]
FREQUENCIES = {
    "weekly": tr("Every week"),
    "fortnightly": tr("Every two weeks"),
    "twice-monthly": tr("Twice a month"),
    "monthly": tr("Every month"),
}
LENGTHS = {"weekly": 7, "fortnightly": 14}
"""The days in a period, for the calendars that are made of whole weeks."""
_SETTING = "pay calendar"
_HALF_MONTH = 15


class Calendar(NamedTuple):
    frequency: str = "monthly"
    start: date = EARLIEST
    """The first date of any one period, past or future."""

    @property
    def weekday(self) -> str:
        """The weekday of ``start``, as the setting for the week's start names it."""
        return settings.WEEKDAYS[self.start.weekday()]

    def period_of(self, day: date, closed: Sequence[Period] = ()) -> Span:
        """Returns the first and last dates of the period that a date is in.

        A closed period stays as it was closed, and one beside it is cut short to meet it.
        """
        first, last = self._regular_period_of(day)
        for period in closed:
            if period.last < day:
                first = max(first, period.last + DAY)
            elif period.first > day:
                last = min(last, period.first - DAY)
            else:
                return period.first, period.last
        return first, last

    def _regular_period_of(self, day: date) -> Span:
        if length := LENGTHS.get(self.frequency):
            first = day - (day - self.start).days % length * DAY
            return first, first + (length - 1) * DAY
        numbers = [self.start.day]
        if self.frequency == "twice-monthly":
            numbers.append(self.start.day + (_HALF_MONTH if self.start.day <= _HALF_MONTH else -_HALF_MONTH))
        starts = [_day_in_month(day, months, number) for months in (-1, 0, 1) for number in numbers]
        return max(one for one in starts if one <= day), min(one for one in starts if one > day) - DAY


def _day_in_month(day: date, months_later: int, number: int) -> date:
    """Returns the date with this number in a later or earlier month, or the month's last if it is too short."""
    year, month = divmod(day.year * 12 + day.month - 1 + months_later, 12)
    return date(year, month + 1, min(number, monthrange(year, month + 1)[1]))


def current(site: Site) -> Calendar:
    """Returns the site's calendar: whole months, until another is chosen."""
    found = stored.get(site.store, _SETTING)
    return Calendar(found[0], date.fromisoformat(found[1])) if found else Calendar()


def periods(site: Site) -> Callable[[date], Span]:
    """Reads the calendar and the closed periods once, and returns a function that gives any date's period."""
    return partial(current(site).period_of, closed=PERIODS.find(site.store))


def period_of(site: Site, day: date) -> Span:
    """Returns the first and last dates of the pay period that a date is in."""
    check_dates(day)
    return periods(site)(day)


def this_period(site: Site) -> Span:
    return period_of(site, Clock(site).today())


def last_period(site: Site) -> Span:
    return period_of(site, this_period(site)[0] - DAY)


def week_follows(site: Site) -> bool:
    """Whether choosing a calendar of whole weeks moves the start of the overtime week too, unless told not to.

    It does while the site has no past days, unless someone has chosen the week's start. Later, a move would cut a
    week in two, which can take away overtime.
    """
    old, week = current(site), settings.WEEK_START
    if has_past(site):
        return False
    if old.frequency in LENGTHS:
        return week.get(site) == old.weekday
    return stored.get(site.store, week.name) is None and len(week.history(site)) == 1


def choose(
    site: Site, calendar: Calendar, move_week: bool | None = None, *, preview: bool = False
) -> changes.Effect:
    """Sets the calendar for every date that is not closed.

    ``move_week`` starts the overtime week on the same weekday, from this period on; `week_follows` is its default.
    """
    site.require(Right.PAYROLL)
    check_dates(calendar.start)
    if calendar.frequency not in FREQUENCIES:
        cause = tr("There is no pay calendar {name}.").format(name=calendar.frequency)
        raise AttendanceError(cause, tr("Give one of {choices}.").format(choices=", ".join(FREQUENCIES)))
    with site.store.write(preview=preview):
        moves = week_follows(site) if move_week is None else move_week
        stored.put(site.store, _SETTING, [calendar.frequency, str(calendar.start)])
        site.audit("change setting", setting=_SETTING, value=f"{calendar.frequency} {calendar.start}")
        first = this_period(site)[0]
        if moves and calendar.frequency in LENGTHS and settings.WEEK_START.get(site) != calendar.weekday:
            since = first if has_past(site) else None
            return work_rules.change(site, {settings.WEEK_START: calendar.weekday}, since)
        return changes.Effect(first)
