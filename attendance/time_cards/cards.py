"""Each person's time card for a period, and whether it is approved."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from typing import Literal

from attendance.clock import check_dates, unix_minute
from attendance.errors import AttendanceError
from attendance.pay import codes
from attendance.pay.adjustments import Adjustment
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.payroll.pay import Statement, statements
from attendance.reports.selection import CLOSED, EVERYONE, Who, state_of
from attendance.rules.model import Day
from attendance.rules.overtime import week_of
from attendance.site import Right, Site
from attendance.timekeeping import exceptions, periods
from attendance.timekeeping.exceptions import Item
from attendance.timekeeping.planner import rules_on
from resources.language import tr, trn
from storage.tables.hours.approvals import APPROVALS
from storage.tables.hours.approvals import Approval as Approval

State = Literal["approved", "changed", "exceptions", "not over", "ready"]


@dataclass(frozen=True, slots=True)
class Card:
    person: Person
    first: date
    last: date
    days: list[Day]
    weeks: Mapping[date, date]
    """The first date of each date's overtime week."""
    adjustments: list[Adjustment]
    """Without those for a week that straddles periods, which are in ``carried``."""
    carried: dict[str, int]
    """What moves between codes because such a week was worked out whole."""
    minutes: dict[str, int]
    """By pay code, as the pay report has them."""
    exceptions: list[Item]
    """Those that are open."""
    is_over: bool
    """Whether all its shifts have ended."""
    is_closed: bool
    fingerprint: str
    """Changes whenever its shifts, counted punches, hours or adjustments do."""
    approval: Approval | None
    """The latest, even if the card has changed since."""

    @property
    def is_approved(self) -> bool:
        return self.approval is not None and self.approval.fingerprint == self.fingerprint

    @property
    def is_ready(self) -> bool:
        """Whether it waits for approval, and nothing stands in the way."""
        return not (self.is_approved or self.obstacle)

    @property
    def obstacle(self) -> str:
        """Why it cannot be approved, or nothing if it can."""
        if count := len(self.exceptions):
            return trn("{count:,} open exception", "{count:,} open exceptions", count)
        return "" if self.is_over else tr("A shift is not over")

    @property
    def state(self) -> State:
        if self.approval:
            return "approved" if self.is_approved else "changed"
        return "exceptions" if self.exceptions else "ready" if self.is_over else "not over"

    @property
    def status(self) -> str:
        """Its state in words."""
        if self.approval and self.is_approved:
            return tr("Approved by {name}").format(name=self.approval.author)
        if self.approval:
            return " · ".join(filter(None, (tr("Changed since approved"), self.obstacle)))
        return self.obstacle or tr("Ready to approve")

    @property
    def worked(self) -> int:
        return codes.worked(self.minutes)

    @property
    def paid(self) -> int:
        return codes.to_pay(self.minutes)


def between(
    site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent
) -> list[Card]:
    """Returns a card for each person who was employed or has an adjustment, in order of ID."""
    site.require(Right.ATTENDANCE)
    check_dates(first, last)
    periods.check_length(first, last)
    found = statements(site, first, last, who, progress, with_days=True)
    items = exceptions.of_days(site, [one.person for one in found], first, last, [one.days for one in found])
    open_ones = defaultdict(list)
    for item in items:
        open_ones[item.person and item.person.uuid].append(item)
    approved = {one.person: one for one in APPROVALS.find(site.store, first=first, last=last)}
    weeks = {day: week_of(day, rules.week_start) for day, rules in rules_on(site, first, last).items()}
    is_closed = state_of(site, first, last) == CLOSED
    now, made = unix_minute(site.now()), []
    for one in found:
        adjustments, carried = [each for each in one.adjustments if each.origin != "week"], _carried(one)
        made.append(
            Card(
                one.person,
                first,
                last,
                one.days,
                weeks,
                adjustments,
                carried,
                one.minutes,
                open_ones[one.person.uuid],
                all(_is_over(day, now) for day in one.days),
                is_closed,
                _fingerprint(one.days, weeks, adjustments, carried),
                approved.get(one.person.uuid),
            )
        )
    return made


def of(site: Site, person: Person, first: date, last: date) -> Card:
    site.require(Right.ATTENDANCE, person=person.uuid)
    for card in between(site, first, last, Who(uuids=(person.uuid,))):
        return card
    cause = tr("{name} was not employed from {first} to {last}, and so has no time card.")
    raise AttendanceError(cause.format(name=person.name, first=first, last=last))


def _is_over(day: Day, now: int) -> bool:
    # Someone who has punched out before their shift ends may be at lunch.
    is_due = day.status in ("expected", "in") or day.inside or (bool(day.stints) and (day.end or 0) > now)
    return day.closed or not is_due


def _carried(statement: Statement) -> dict[str, int]:
    """Adds up what a straddling week moves. Closing turns that from a day's figure into stored adjustments."""
    minutes = Counter[str]()
    for code, amount in (
        *(pair for day in statement.days for pair in day.carried),
        *((one.code, one.minutes) for one in statement.adjustments if one.origin == "week"),
    ):
        minutes[code] += amount
    return {code: minutes[code] for code in codes.in_order(minutes) if minutes[code]}


def _fingerprint(
    days: list[Day], weeks: Mapping[date, date], adjustments: list[Adjustment], carried: dict[str, int]
) -> str:
    """Hashes what a card shows. Stored approvals depend on it, so a change here withdraws them all.

    It leaves out what closing changes, a shift's name, and a holiday's, which may differ by language.
    """
    figures = [
        (
            (day.day.toordinal(), weeks[day.day].toordinal(), day.status, day.start, day.end),
            (day.worked, day.overtime, day.double_time, day.late, day.early, bool(day.holiday)),
            sorted(day.beside),
            [(kind, float(share)) for kind, share in day.leave],
            [
                stamp and (stamp.minute, stamp.uuid if stamp.origin == "correction" else "")
                for stint in day.stints
                for stamp in (stint.came, stint.left)
            ],
        )
        for day in days
        # A punch that comes after closing can bring an empty day with it.
        if day.status != "off" or day.stints or day.beside
    ]
    shown = figures, sorted(one.uuid for one in adjustments), sorted(carried.items())
    return sha256(ascii(shown).encode()).hexdigest()[:16]
