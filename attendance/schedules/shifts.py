"""Listing, adding, editing and removing shifts."""

import re
from dataclasses import replace
from datetime import date

from attendance import names
from attendance.clock import Clock
from attendance.errors import AttendanceError
from attendance.schedules import versions
from attendance.settings import WEEKDAYS
from attendance.site import Site
from attendance.timekeeping.changes import Effect
from resources.language import tr
from storage.tables.schedules import SHIFTS
from storage.tables.schedules import Shift as Shift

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


def _checked(shift: Shift) -> Shift:
    start, end = (moment.hour * 60 + moment.minute for moment in (shift.start, shift.end))
    length = (end - start) % (24 * 60) or 24 * 60
    if not shift.days or not set(shift.days) <= set(range(7)):
        raise AttendanceError(tr("Choose at least one day of the week for the shift."))
    for minutes, cause in (
        (shift.grace, tr("The grace must be shorter than the shift, which lasts {length} minutes.")),
        (shift.unpaid_break, tr("The break must be shorter than the shift, which lasts {length} minutes.")),
    ):
        if not 0 <= minutes < length:
            raise AttendanceError(cause.format(length=length))
    return replace(shift, days=tuple(sorted(set(shift.days))))


def add(site: Site, shift: Shift) -> Shift:
    return versions.add(site, SHIFTS, _checked(shift))


def edit(site: Site, shift: Shift, since: date | None = None, *, preview: bool = False) -> Effect:
    """Saves the fields that were edited in ``shift``, from ``since`` (today unless given)."""
    with site.store.write():
        edited = versions.edited(site, SHIFTS, shift, since or Clock(site).today())
        return versions.store(site, SHIFTS, [*map(_checked, edited)], preview)


def remove(site: Site, shift: Shift) -> None:
    versions.remove(site, SHIFTS, shift)
