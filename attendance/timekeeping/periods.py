"""Closing a pay period, which freezes its figures, IDs, names and departments, and reopening it."""

from dataclasses import dataclass
from datetime import date

from attendance import names
from attendance.clock import DAY, Clock, check_dates
from attendance.errors import AttendanceError
from attendance.progress import Progress, silent
from attendance.site import Site
from attendance.timekeeping import days, exceptions, frozen
from resources.language import tr, trn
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
        """Why the period cannot be closed, or nothing if it can."""
        if not self.over:
            return tr("The period is not over yet.")
        if self.still_working:
            whom = ", ".join(person.name for person in self.still_working[:5])
            return tr("Not every shift in the period is over. Still expected or in: {whom}.").format(
                whom=whom
            )
        if count := len(self.open_exceptions):
            return trn(
                "The period has {count} exception to resolve or acknowledge first.",
                "The period has {count:,} exceptions to resolve or acknowledge first.",
                count,
            )
        return ""


def listing(site: Site) -> list[Period]:
    """The closed periods, in order."""
    return PERIODS.find(site.store)


def containing(site: Site, day: date) -> Period:
    for period in periods.overlapping(site.store, day, day):
        return period
    raise AttendanceError(tr("{day} is not in a closed period.").format(day=day))


def obstacles(site: Site, first: date, last: date, progress: Progress = silent) -> Obstacles:
    check_dates(first, last)
    if (last - first).days >= LONGEST:
        raise AttendanceError(tr("A pay period can last up to {most} days.").format(most=LONGEST))
    for period in periods.overlapping(site.store, first, last):
        cause = tr("{first} to {last} is already closed.")
        raise AttendanceError(cause.format(first=period.first, last=period.last))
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
        periods.freeze_people(site.store, period.uuid)
        for person, its in found:
            frozen.keep(site, period.uuid, person.uuid, its)
        site.audit("close period", first=first, last=last)
    return period


def reopen(site: Site, period: Period, reason: str) -> None:
    """Reopens a period. Its days are worked out afresh, with any punches that came after closing."""
    reason = names.checked(reason, tr("Give a reason for reopening, of at most {most} characters."))
    with site.store.write():
        PERIODS.delete(site.store, uuid=period.uuid)
        site.audit("reopen period", first=period.first, last=period.last, reason=reason)
