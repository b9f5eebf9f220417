"""The likely fixes for an exception, with the hours that each would give, and carrying one out."""

from dataclasses import dataclass
from datetime import UTC, datetime

from attendance.errors import AttendanceError
from attendance.rules import fixes as rules
from attendance.rules.fixes import Change
from attendance.rules.model import Day
from attendance.schedules import assignments, leave
from attendance.site import Site
from attendance.timekeeping import corrections, exceptions
from attendance.timekeeping.days import Calculator
from attendance.timekeeping.exceptions import Item
from resources.language import tr
from storage.tables.punches import Direction
from storage.tables.schedules import Shift

# Days on each side from which a person's habits are read.
_MARGIN = 12


@dataclass(frozen=True, slots=True)
class Fix:
    change: Change
    before: Day
    after: Day
    shift: Shift | None = None
    """The one that was worked instead, or as well."""


def offered(site: Site, item: Item) -> list[Fix]:
    """Returns the fixes for an exception about a day's hours, the likeliest first."""
    if item.person is None or item.sighting:
        return []
    calculator = Calculator(site, item.day, item.day)
    before = next((day for day in calculator.days(item.person) if day.day == item.day), None)
    if before is None or before.closed or before.flag is None or before.key_of(before.flag) != item.key:
        return []
    plans, stamps, _ = calculator.evidence(item.person, _MARGIN)
    shifts = calculator.planner(_MARGIN).shifts_on(item.day)
    proposals = rules.propose(plans, (item.day - plans[0].day).days, stamps, [*shifts], calculator.now)
    return [
        Fix(change, before, after, shifts[change.slot] if change.slot else None)
        for change, after in proposals
    ]


def apply(site: Site, item: Item, fix: Fix, reason: str, *, author: str = "") -> None:
    """Carries out a fix, unless the day has changed since it was offered."""
    change, person, day = fix.change, item.person, item.day
    with site.store.write():
        if person is None or fix not in offered(site, item):
            raise AttendanceError(tr("That day has changed in the meantime."), tr("Look at it again."))
        if change.added:
            moment = datetime.fromtimestamp(change.added.minute * 60, UTC)
            direction: Direction = "in" if change.added.direction == "in" else "out"
            corrections.add(site, person, moment, reason, direction, author=author)
        for stamp in change.voided:
            corrections.void(site, stamp.uuid, reason, author=author)
        if fix.shift:
            assignments.change_date(site, fix.shift, person, day, as_well=change.kind == "as well")
        if change.kind == "remove leave":
            leave.remove(site, person, day, day)
        if change.kind == "accept":
            exceptions.acknowledge(site, [item], reason, author=author)
