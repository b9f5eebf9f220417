"""When the school day starts and ends, and on which dates there is school."""

from dataclasses import dataclass
from datetime import date, time

from attendance.classes import courses
from attendance.clock import Clock, check_dates, dates
from attendance.errors import AttendanceError
from attendance.schedules.shifts import days_text
from attendance.site import Right, Site
from attendance.timekeeping import holiday_calendar
from resources.language import tr
from storage.tables import settings
from storage.tables.school.classes import TERMS

_SETTING = "school day"


@dataclass(frozen=True, slots=True)
class SchoolHours:
    start: time = time(8, 30)
    end: time = time(15, 30)
    grace: int = 5
    weekdays: tuple[int, ...] = (0, 1, 2, 3, 4)
    """Monday is 0."""

    def __str__(self) -> str:
        return f"{days_text(self.weekdays)} {self.start:%H:%M}-{self.end:%H:%M}"


def history(site: Site) -> list[tuple[date, SchoolHours | None]]:
    """Returns each school day that has been set, with its first date, in order. None ends attendance at the gate."""
    site.require(Right.NAMES, at_door=True)
    return [
        (date.fromisoformat(since), _read(*hours) if hours else None)
        for since, *hours in settings.get(site.store, _SETTING, [])
    ]


def _read(start: str, end: str, grace: int, weekdays: list[int]) -> SchoolHours:
    return SchoolHours(time.fromisoformat(start), time.fromisoformat(end), grace, tuple(weekdays))


def in_force(changes: list[tuple[date, SchoolHours | None]], day: date) -> SchoolHours | None:
    """Returns the school day that a ``history`` gives for a date."""
    return next((hours for since, hours in reversed(changes) if since <= day), None)


def current(site: Site) -> SchoolHours | None:
    """Returns the school day that is in force today, whether or not there is school today."""
    return in_force(history(site), Clock(site).today())


def change(site: Site, hours: SchoolHours | None, since: date | None = None) -> None:
    """Sets the school day from a date on, today unless given. None ends attendance at the gate."""
    site.require(Right.SCHEDULES)
    today = Clock(site).today()
    since = since or today
    check_dates(since)
    row = _checked(hours) if hours else []
    with site.store.write():
        kept = [old for old in settings.get(site.store, _SETTING, []) if old[0] < str(since)]
        settings.put(site.store, _SETTING, [*kept, [str(since), *row]])
        if hours:
            site.audit(
                "set school day", on=str(hours), minutes=hours.grace, first=since, back_dated=since < today
            )
        else:
            site.audit("end school day", first=since, back_dated=since < today)


def _checked(hours: SchoolHours) -> list[object]:
    """Returns the hours as they are stored, or raises."""
    if hours.end <= hours.start:
        cause = tr("The school day must end after it starts.")
        raise AttendanceError(cause, tr("Write 14:00 for two in the afternoon."))
    courses.check_grace(hours.grace)
    if not hours.weekdays or not {*hours.weekdays} <= {*range(7)}:
        raise AttendanceError(tr("Choose the weekdays on which there is school."))
    return [f"{hours.start:%H:%M}", f"{hours.end:%H:%M}", hours.grace, sorted({*hours.weekdays})]


def between(site: Site, first: date, last: date) -> dict[date, SchoolHours]:
    """Returns the dates with school, in order: its weekdays that are no holiday and, if there are terms, in one."""
    changes = history(site)
    check_dates(first, last)
    if not changes:
        return {}
    terms = TERMS.find(site.store)
    holidays = holiday_calendar.between(site, first, last)
    made_up = holiday_calendar.make_up_days(site, first, last)
    # A school that starts to list its terms keeps the days that it had before the first.
    terms_from = min((term.first for term in terms), default=date.max)
    return {
        day: hours
        for day in dates(first, last)
        if (hours := in_force(changes, day))
        and {day.weekday(), made_up.get(day, day).weekday()} & {*hours.weekdays}
        and day not in holidays
        and (day < terms_from or any(term.first <= day <= term.last for term in terms))
    }
