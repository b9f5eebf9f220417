"""The likely fixes for an exception, with the hours that each would give, and carrying one out."""

from dataclasses import dataclass
from datetime import UTC, datetime

from attendance import names
from attendance.clock import Clock, hours_and_minutes
from attendance.errors import AttendanceError
from attendance.rules import fixes as rules
from attendance.rules.fixes import Change
from attendance.rules.model import Day
from attendance.schedules import assignments, leave
from attendance.site import Right, Site
from attendance.timekeeping import corrections, exceptions
from attendance.timekeeping.days import Calculator
from attendance.timekeeping.exceptions import Item
from attendance.timekeeping.wording import Wording
from attendance.vocabulary.exception_kinds import KINDS
from resources.language import tr
from storage.tables.hours.schedules import Shift
from storage.tables.punches import Direction

# Days on each side from which a person's habits are read.
_MARGIN = 12


@dataclass(frozen=True, slots=True)
class Fix:
    change: Change
    before: Day
    after: Day
    shift: Shift | None
    """The one that was worked instead, or as well."""
    words: str
    reason: str
    """The reason to record, unless another is given."""
    overtime: tuple[int, int]
    """Before and after. On a weekly basis it is the week's, since it may fall on another day."""
    is_weekly: bool

    @property
    def hours(self) -> tuple[str, str]:
        """The time worked, before and after."""
        before, after = (
            tr("no hours") if day.worked is None else hours_and_minutes(day.worked)
            for day in (self.before, self.after)
        )
        return before, after

    @property
    def effect(self) -> str:
        """The hours before and after, and the overtime if that changes."""
        before, after = self.hours
        parts = [tr("{before} → {after}") if before != after else tr("stays at {after}")]
        if self.overtime[0] != self.overtime[1]:
            text = tr("the week's overtime {} → {}") if self.is_weekly else tr("overtime {} → {}")
            parts.append(text.format(*map(hours_and_minutes, self.overtime)))
        if self.change.kind != "accept" and self.after.flag:
            parts.append(tr("still needs a look"))
        text = ", ".join(parts).format(before=before, after=after)
        return text[:1].upper() + text[1:]


def offered(site: Site, item: Item) -> list[Fix]:
    """Returns the fixes for an exception about a day's hours, the likeliest first."""
    site.require(Right.ATTENDANCE, person=item.person.uuid if item.person else None)
    if item.person is None or item.sighting:
        return []
    calculator = Calculator(site, item.day, item.day)
    # On a weekly basis, these are all the days of its week.
    week = calculator.days(item.person)
    before = next((day for day in week if day.day == item.day), None)
    if before is None or before.closed or before.flag is None or before.key_of(before.flag) != item.key:
        return []
    plans, stamps, closed = calculator.evidence(item.person, _MARGIN)
    shifts = calculator.planner(_MARGIN).shifts_on(item.day)
    index, wording = (item.day - plans[0].day).days, Wording(before, Clock(site))
    terms = plans[index].terms
    is_weekly = plans[index].rules.weekly if terms.by_schedule else bool(terms.weekly or terms.seventh_day)
    found = []
    for change, after in rules.propose(plans, index, stamps, closed, [*shifts], calculator.now):
        changed = calculator.days(item.person, instead=after)
        shift = shifts[change.slot] if change.slot else None
        words, reason = _words_and_reason(change, item, wording)
        overtime = sum(day.overtime or 0 for day in week), sum(day.overtime or 0 for day in changed)
        after = changed[week.index(before)]
        found.append(Fix(change, before, after, shift, words, reason, overtime, is_weekly))
    return sorted(found, key=lambda fix: not fix.change.voided) if item.was_unpaid else found


def _words_and_reason(change: Change, item: Item, wording: Wording) -> tuple[str, str]:
    if change.added and change.kind == "turn":
        an_in, an_out = tr("The {time} punch was an in"), tr("The {time} punch was an out")
        words = an_in if change.added.direction == "in" else an_out
        return words.format(time=wording.time(change.added.minute)), tr("Punched the wrong way")
    if change.added:
        texts = {
            ("in", "schedule"): tr("In at {time}, as scheduled"),
            ("out", "schedule"): tr("Out at {time}, as scheduled"),
            ("in", "habit"): tr("In at {time}, as usual"),
            ("out", "habit"): tr("Out at {time}, as usual"),
            ("in", "break"): tr("Back from a break at {time}"),
            ("out", "break"): tr("Out for a break at {time}"),
        }
        way = change.added.direction
        reason = tr("Forgot to punch in") if way == "in" else tr("Forgot to punch out")
        return texts[way, change.basis].format(time=wording.time(change.added.minute)), reason
    if change.voided:
        # Their repeats go too, and need no mention.
        uuids = {stamp.uuid for stamp in change.voided}
        stamps = [stamp for stamp in wording.day.counted if stamp.uuid in uuids]
        one, many = tr("The {times} punch was not work"), tr("The punches at {times} were not work")
        return (one if len(stamps) == 1 else many).format(times=wording.times(stamps)), tr("It was not work")
    if change.slot:
        instead, as_well = tr("They worked {shift} instead"), tr("They worked {shift} as well")
        words = (instead if change.kind == "instead" else as_well).format(shift=change.slot.name)
        return words, words[: names.LONGEST]
    if change.kind == "remove leave":
        return tr("They worked, so take back this day's leave"), tr("Worked instead of taking leave")
    return KINDS[item.kind].accept, KINDS[item.kind].reason


def apply(site: Site, item: Item, fix: Fix, reason: str, *, author: str = "") -> None:
    """Carries out a fix, unless the day has changed since it was offered."""
    exceptions.require_settling(site, item)
    change, person, day = fix.change, item.person, item.day
    with site.store.write():
        if person is None or fix not in offered(site, item):
            raise AttendanceError(tr("That day has changed in the meantime."), tr("Look at it again."))
        voided = list(change.voided)
        if change.added:
            moment = datetime.fromtimestamp(change.added.minute * 60, UTC)
            direction: Direction = "in" if change.added.direction == "in" else "out"
            if change.kind == "turn":
                corrections.replace(site, voided.pop(0).uuid, moment, reason, direction, author=author)
            else:
                corrections.add(site, person, moment, reason, direction, author=author)
        for stamp in voided:
            # A punch takes with it the one that stated its direction.
            if corrections.stands(site, stamp.uuid):
                corrections.void(site, stamp.uuid, reason, author=author)
        if fix.shift:
            assignments.change_date(site, fix.shift, person, day, as_well=change.kind == "as well")
        if change.kind == "remove leave":
            leave.remove(site, person, day, day)
        if fix.shift or change.kind == "remove leave":
            exceptions.keep_reason(site, item, reason, author=author)
        if change.kind == "accept":
            exceptions.acknowledge(site, [item], reason, author=author)
