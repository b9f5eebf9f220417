"""Closing a pay period, which freezes its figures, and reopening it."""

from dataclasses import dataclass
from datetime import date

from attendance import names
from attendance.clock import DAY, Clock, check_dates
from attendance.errors import AttendanceError
from attendance.progress import Progress, silent
from attendance.site import Site
from attendance.timekeeping import days, exceptions, frozen
from storage.tables import people, periods
from storage.tables.people import Person
from storage.tables.periods import PERIODS
from storage.tables.periods import Period as Period

LONGEST = 366


@dataclass(frozen=True, slots=True)
class Obstacles:
    """What stands in the way of closing."""

    over: bool
    """Whether the last date has passed."""
    still_working: list[Person]
    open_exceptions: list[exceptions.Item]

    @property
    def message(self) -> str:
        """Empty if the period can be closed."""
        if not self.over:
            return "The period is not over yet."
        if self.still_working:
            whom = ", ".join(person.name for person in self.still_working[:5])
            return f"Not every shift in the period is over. Still expected or in: {whom}."
        if count := len(self.open_exceptions):
            many = "1 exception" if count == 1 else f"{count:,} exceptions"
            return f"The period has {many} to resolve or acknowledge first."
        return ""


def listing(site: Site) -> list[Period]:
    """The closed periods, in order."""
    return PERIODS.find(site.store)


def containing(site: Site, day: date) -> Period:
    for period in periods.overlapping(site.store, day, day):
        return period
    raise AttendanceError(f"{day} is not in a closed period.")


def obstacles(site: Site, first: date, last: date, progress: Progress = silent) -> Obstacles:
    check_dates(first, last)
    if (last - first).days >= LONGEST:
        raise AttendanceError(f"A pay period can last up to {LONGEST} days.")
    for period in periods.overlapping(site.store, first, last):
        raise AttendanceError(f"{period.first} to {period.last} is already closed.")
    working = [
        person
        for person, found in days.between(site, people.everyone(site.store), max(first, last - DAY), last)
        if any(day.status in ("expected", "in") or day.inside for day in found)
    ]
    return Obstacles(
        last < Clock(site).today(), working, exceptions.between(site, first, last, progress=progress)
    )


def close(site: Site, first: date, last: date, progress: Progress = silent) -> Period:
    period = Period(first, last, site.now(), site.actor)
    with site.store.write():
        if message := obstacles(site, first, last, lambda done, total: progress(done, 2 * total)).message:
            raise AttendanceError(message)
        everyone = people.everyone(site.store)
        found = list(days.between(site, everyone, first, last, lambda done, n: progress(n + done, 2 * n)))
        PERIODS.save(site.store, [period])
        for person, its in found:
            frozen.keep(site, period.uuid, person.uuid, its)
        site.audit("close period", f"{first} to {last}")
    return period


def reopen(site: Site, period: Period, reason: str) -> None:
    """Its figures are worked out afresh, with any punches that came after it was closed."""
    reason = names.checked(reason, "a reason for reopening")
    with site.store.write():
        PERIODS.delete(site.store, uuid=period.uuid)
        site.audit("reopen period", f"{period.first} to {period.last}: {reason}")
