"""Listing, adding, editing and removing shifts."""

import re
from collections.abc import Container, Iterable
from dataclasses import replace
from datetime import date, time

from attendance import names
from attendance.clock import Clock
from attendance.errors import AttendanceError
from attendance.schedules import versions
from attendance.settings import WEEKDAYS
from attendance.site import Right, Site
from attendance.timekeeping.changes import Effect
from resources.language import tr
from storage.tables.hours.schedules import SHIFTS
from storage.tables.hours.schedules import Shift as Shift

_WHOLE_DAY = 24 * 60
_DAY_NAMES = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
_DAY_SETS = {"daily": "mon-sun", "all": "mon-sun", "weekdays": "mon-fri", "weekends": "sat-sun"}


def parse_days(text: str) -> tuple[int, ...]:
    """Returns the weekdays, with Monday as 0, in "mon-fri", "sun-thu", "mon,wed,fri" or "daily"."""

    def number(word: str) -> int:
        for index, name in enumerate(_DAY_NAMES):
            if len(word) > 1 and name.startswith(word):
                return index
        cause = tr("{text!r} does not name days of the week.").format(text=text)
        raise AttendanceError(cause, tr("Write mon-fri, mon,wed,fri or daily."))

    days: set[int] = set()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text.strip(" ,").lower())):
        first, dash, last = _DAY_SETS.get(part, part).partition("-")
        start, end = number(first), number(last if dash else first)
        days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return tuple(sorted(days))


def days_text(days: tuple[int, ...]) -> str:
    if len(days) > 2 and days[-1] - days[0] == len(days) - 1:
        return f"{WEEKDAYS[days[0]]}-{WEEKDAYS[days[-1]]}"
    return ",".join(WEEKDAYS[day] for day in days)


def listing(site: Site, day: date | None = None) -> list[Shift]:
    """Each shift as it is on a date, today unless given."""
    return versions.current(site, SHIFTS, day)


def require(site: Site, name: str, day: date | None = None) -> Shift:
    return names.require(listing(site, day), name, tr("There is no shift named {name}."))


def with_hours(
    shift: Shift, days: Iterable[int], start: time, end: time, unpaid_break: int | None = None
) -> Shift:
    """Returns the shift with other hours on some weekdays. Each keeps the break that it had, unless given."""
    other = {hours[0]: hours for hours in shift.other_hours}
    for day in days:
        minutes = shift.hours_on(day)[2] if unpaid_break is None else unpaid_break
        other[day] = day, f"{start:%H:%M}", f"{end:%H:%M}", minutes
    return replace(shift, other_hours=tuple(sorted(other.values())))


def with_usual_hours(shift: Shift, days: Container[int]) -> Shift:
    """Returns the shift with its usual hours and break on some weekdays."""
    return replace(shift, other_hours=tuple(hours for hours in shift.other_hours if hours[0] not in days))


def _check_hours(start: time, end: time, grace: int, unpaid_break: int, remedy: str = "") -> None:
    length = ((end.hour - start.hour) * 60 + end.minute - start.minute) % _WHOLE_DAY or _WHOLE_DAY
    for minutes, cause in (
        (grace, tr("The grace must be shorter than the shift, which lasts {length} minutes.")),
        (unpaid_break, tr("The break must be shorter than the shift, which lasts {length} minutes.")),
    ):
        if not 0 <= minutes < length:
            raise AttendanceError(cause.format(length=length), remedy)


def _checked(shift: Shift) -> Shift:
    if not shift.days or not set(shift.days) <= set(range(7)):
        raise AttendanceError(tr("Choose at least one day of the week for the shift."))
    _check_hours(shift.start, shift.end, shift.grace, shift.unpaid_break)
    differing = [hours[0] for hours in shift.other_hours]
    if len(set(differing) & set(range(7))) < len(differing):
        raise AttendanceError(tr("Give each day of the week one set of hours."))
    for day in differing:
        remedy = tr("Check its hours on {weekday}.").format(weekday=WEEKDAYS[day])
        try:
            start, end, unpaid_break = shift.hours_on(day)
        except ValueError:
            raise AttendanceError(tr("Write times like 09:00 or 17:30."), remedy) from None
        _check_hours(start, end, shift.grace, unpaid_break, remedy)
    if not 0 <= (shift.break_after or 0) <= _WHOLE_DAY:
        raise AttendanceError(
            tr("The break can be taken after 0 to {most} minutes of work.").format(most=_WHOLE_DAY)
        )
    return replace(shift, days=tuple(sorted(set(shift.days))), other_hours=tuple(sorted(shift.other_hours)))


def add(site: Site, shift: Shift) -> Shift:
    site.require(Right.SCHEDULES)
    return versions.add(site, SHIFTS, _checked(shift))


def edit(site: Site, shift: Shift, since: date | None = None, *, preview: bool = False) -> Effect:
    """Saves the fields that were edited in ``shift``, from ``since`` (today unless given)."""
    site.require(Right.SCHEDULES)
    with site.store.write(preview=preview):
        edited = versions.edited(site, SHIFTS, shift, since or Clock(site).today())
        return versions.store(site, SHIFTS, [*map(_checked, edited)], preview)


def remove(site: Site, shift: Shift) -> None:
    versions.remove(site, SHIFTS, shift)
