"""Closing a pay period, which freezes its figures, IDs, names and departments, and reopening it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date

from attendance import names
from attendance.clock import DAY, Clock, check_dates
from attendance.errors import AttendanceError
from attendance.progress import Progress, silent
from attendance.site import ROLLBOOK, Right, Site
from attendance.timekeeping import days, exceptions, frozen
from resources.language import tr, trn
from storage.tables import people, settings
from storage.tables.hours import pay, periods
from storage.tables.hours.pay import Adjustment
from storage.tables.hours.periods import PERIODS
from storage.tables.hours.periods import Period as Period
from storage.tables.people import Person
from storage.tables.stations import STATIONS

LONGEST = 366


@dataclass(frozen=True, slots=True)
class Obstacles:
    """What stands in the way of closing."""

    over: bool
    """Whether the last date has passed."""
    still_working: list[Person]
    open_exceptions: list[exceptions.Item]
    unreported: list[str]
    """The stations that may still hold punches from the period."""

    @property
    def message(self) -> str:
        """Why the period cannot be closed, or nothing if it can."""
        if not self.over:
            return tr("The period is not over yet.")
        if self.unreported:
            text = tr(
                "These stations have not reported since the period ended, and may hold punches from it: {names}."
            )
            return text.format(names=", ".join(self.unreported))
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


class NotReady(AttendanceError):
    """A period could not be closed, because of its ``obstacles``."""

    def __init__(self, found: Obstacles) -> None:
        super().__init__(found.message)
        self.obstacles = found


def listing(site: Site) -> list[Period]:
    """The closed periods, in order."""
    site.require(Right.REPORTS)
    return PERIODS.find(site.store)


def containing(site: Site, day: date) -> Period:
    site.require(Right.REPORTS)
    for period in periods.overlapping(site.store, day, day):
        return period
    raise AttendanceError(tr("{day} is not in a closed period.").format(day=day))


def check_length(first: date, last: date) -> None:
    if (last - first).days >= LONGEST:
        raise AttendanceError(tr("A pay period can last up to {most} days.").format(most=LONGEST))


def obstacles(
    site: Site,
    first: date,
    last: date,
    known: Mapping[str, list[days.Day]],
    *,
    without: Collection[str] = (),
) -> Obstacles:
    """Returns what stands in the way of closing. ``without`` names stations that are not to be waited for.

    ``known`` has everyone's days by their UUID.
    """
    require_open(site, first, last)
    everyone = people.everyone(site.store)
    found = [known.get(person.uuid, []) for person in everyone]
    working = [
        person
        for person, its in zip(everyone, found, strict=True)
        if any(day.status in ("expected", "in") or day.inside for day in its if day.day >= last - DAY)
    ]
    passed_over = {names.tidy(name).casefold() for name in without}
    return Obstacles(
        last < Clock(site).today(),
        working,
        exceptions.of_days(site, everyone, first, last, found, whole_site=True),
        [name for name in _unreported(site, last) if name.casefold() not in passed_over],
    )


def require_open(site: Site, first: date, last: date) -> None:
    """Raises unless these dates could be a period, and none of them is closed."""
    site.require(Right.PAYROLL)
    check_dates(first, last)
    check_length(first, last)
    for period in periods.overlapping(site.store, first, last):
        cause = tr("{first} to {last} is already closed.")
        raise AttendanceError(cause.format(first=period.first, last=period.last))


def _unreported(site: Site, last: date) -> list[str]:
    """Names the other doors, and offices with cameras, that have not sent all their punches up to a date's end."""
    end, here = Clock(site).midnight(last + DAY), settings.get(site.store, "station")
    return [
        one.name
        for one in STATIONS.find(site.store, revoked_at=None)
        if one.joined_at and one.uuid != here and (one.role == "door" or one.cameras or one.waiting)
        if not one.complete_at or one.complete_at < end
    ]


def close(
    site: Site,
    first: date,
    last: date,
    progress: Progress = silent,
    *,
    without: Collection[str] = (),
    known: Mapping[str, list[days.Day]] | None = None,
) -> Period:
    """Closes a period, or raises ``NotReady``.

    ``without`` names stations that are not to be waited for, which the audit log records.
    ``known`` has everyone's days by their UUID, if they have been worked out in the caller's transaction.
    """
    site.require(Right.PAYROLL)
    period = Period(first, last, site.now(), site.actor)
    with site.store.write():
        require_open(site, first, last)
        if known is None:
            found = days.between(site, people.everyone(site.store), first, last, progress)
            known = {person.uuid: its for person, its in found}
        if (in_the_way := obstacles(site, first, last, known, without=without)).message:
            raise NotReady(in_the_way)
        PERIODS.save(site.store, [period])
        periods.freeze_people(site.store, period.uuid)
        for person, its in known.items():
            frozen.keep(site, period.uuid, person, its)
            _keep_carried(site, period, person, its)
        site.audit("close period", first=first, last=last)
        for name in _unreported(site, last):
            site.audit("close period without station", name=name, first=first, last=last)
    return period


def _keep_carried(site: Site, period: Period, person: str, its: list[days.Day]) -> None:
    """Stores the adjustments for a week that straddles periods, so that they are paid only once."""
    made = [
        Adjustment(person, day.day, day.day, code, minutes, "week", ROLLBOOK, "", site.now(), period.uuid)
        for day in its
        for code, minutes in day.carried
    ]
    if made:
        pay.ADJUSTMENTS.save(site.store, made)


def reopen(site: Site, period: Period, reason: str) -> list[Adjustment]:
    """Reopens a period. Its days are worked out afresh, with any punches that came after closing.

    Adjustments for it are taken back, or they would be paid on top. Returns those.
    """
    site.require(Right.PAYROLL)
    reason = names.checked(reason, tr("Give a reason for reopening, of at most {most} characters."))
    with site.store.write():
        taken_back = [
            one for one in pay.about_between(site.store, period.first, period.last) if one.origin != "week"
        ]
        for one in taken_back:
            _take_back(site, one)
        PERIODS.delete(site.store, uuid=period.uuid)
        site.audit("reopen period", first=period.first, last=period.last, reason=reason)
    return taken_back


def _take_back(site: Site, adjustment: Adjustment) -> None:
    for later in periods.overlapping(site.store, adjustment.day, adjustment.day):
        cause = tr("An adjustment for this period has been paid in {first} to {last}.")
        remedy = tr("Make another adjustment, or reopen that period first.")
        raise AttendanceError(cause.format(first=later.first, last=later.last), remedy)
    pay.ADJUSTMENTS.delete(site.store, uuid=adjustment.uuid)
    site.audit(
        "take back adjustment", person=adjustment.person, on=adjustment.about, minutes=adjustment.minutes
    )
