"""What the rules take and give. Instants are Unix minutes.

They are named tuples, because a report makes them by the hundred thousand.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from typing import Literal, NamedTuple

Status = Literal["present", "late", "incomplete", "absent", "leave", "holiday", "off", "expected", "in"]
Fault = Literal[
    "incomplete", "unpaired", "on leave", "outside shift", "paid while out", "long", "short", "brief",
    "doubtful", "after closing",
]  # fmt: skip
Span = tuple[int, int]

HOUR = 60
LONG_DAY, LONGEST_STINT = 12 * HOUR, 16 * HOUR
BEFORE_START, AFTER_END = 4 * HOUR, 6 * HOUR
"""How far from a shift a punch can be and still be taken for one of its own."""
SMALL_HOURS = 5 * HOUR
"""How long after midnight a punch is more likely to end the night's work than to start the day's."""
SLOW_REPEAT = 20
"""A punch this soon after another may be from someone who doubted that the first had worked."""


def exception_key(kind: str, day: date, *parts: str) -> str:
    """Returns an exception's key. It changes with the parts, so that an acknowledgement covers only what was seen."""
    return f"{day:%Y%m%d}-{sha256(' '.join((kind, *parts)).encode()).hexdigest()[:10]}"


def overlap(start: int, end: int, other_start: int, other_end: int) -> int:
    """Returns how many minutes two spans share."""
    # Three times as quick as min and max, and a month's report asks this 100,000 times.
    shared = (end if end < other_end else other_end) - (start if start > other_start else other_start)
    return shared if shared > 0 else 0


class Stamp(NamedTuple):
    """A punch, as the rules see it."""

    minute: int
    direction: str
    uuid: str
    origin: Literal["scan", "correction", "passing", "unpaid"] = "scan"
    """A "passing" punch is from a camera that people only walk past. Only days closed under v1 have "unpaid" ones."""


class Stint(NamedTuple):
    """An in and its out. If a punch has no partner, the other is None."""

    came: Stamp | None
    left: Stamp | None
    doubtful: bool = False
    """Another way of pairing the punches is nearly as likely."""
    running: bool = False
    """It has no out because they are still here."""

    @property
    def stamps(self) -> list[Stamp]:
        return [stamp for stamp in (self.came, self.left) if stamp]


@dataclass(frozen=True, slots=True)
class Rules:
    """The site's settings for hours, as they are on one date."""

    cool_down: int = 5
    early_counts: bool = True
    minimum_overtime: int = 0
    weekly: bool = False
    week_start: int = 0
    rounding: int = 0


class Terms(NamedTuple):
    """A person's pay policy, as it is on one date. ``storage.tables.hours.pay.Policy`` explains the fields."""

    by_schedule: bool = True
    daily: int | None = None
    double: int | None = None
    weekly: int | None = None
    seventh_day: bool = False
    paid_break: int = 0
    pays_holidays: bool = True


class Slot(NamedTuple):
    """A shift on one date."""

    name: str
    start: int
    end: int
    grace: int = 0
    unpaid_break: int = 0
    pairs: bool = True
    """False for a first-to-last shift, which also pays the time between its stints."""
    break_after: int | None = None
    """The work past which the break is taken. None is the lesser of 6 hours and 3/4 of the scheduled work."""

    def with_paid_break(self, longest: int) -> "Slot":
        """Returns it with no unpaid break, if its break is short enough to be paid."""
        return self._replace(unpaid_break=0) if self.unpaid_break <= longest else self

    @property
    def scheduled(self) -> int:
        return max(self.end - self.start - self.unpaid_break, 0)


def in_order(slots: Iterable[Slot]) -> tuple[Slot, ...]:
    """Sorts one date's shifts. Where two overlap, the later starts when the earlier ends."""
    ordered: list[Slot] = []
    for slot in sorted(slots, key=lambda slot: slot.start):
        if not ordered or slot.end > ordered[-1].end:
            ordered.append(slot._replace(start=max(slot.start, ordered[-1].end)) if ordered else slot)
    return tuple(ordered)


class Plan(NamedTuple):
    """What is asked of one person on one date."""

    day: date
    midnight: int
    next_midnight: int
    kind: Literal["shift", "off", "no shift", "not employed"]
    slots: tuple[Slot, ...] = ()
    """In order of time."""
    holiday: str = ""
    leave: tuple[tuple[str, float], ...] = ()
    """Each type of leave, with its share of the day."""
    rules: Rules = Rules()
    before_leave: tuple[Slot, ...] = ()
    """The shifts as they were before half a day's leave shortened them."""
    booked: tuple[tuple[str, str | None], ...] = ()
    """The type and half of all leave that covers the date, even on a day off, which uses none."""
    terms: Terms = Terms()
    nights: tuple[Span, ...] = ()
    """The policy's night hours around the date."""
    holiday_shifts: tuple[Slot, ...] = ()
    """What would have been scheduled if it were not a holiday."""
    leave_hours: tuple[tuple[str, int], ...] = ()
    """The pay code and minutes of each entry in ``leave``."""


class Flag(NamedTuple):
    """Why a day needs a look."""

    fault: Fault
    stamps: tuple[Stamp, ...]
    """The punches that it is about."""
    depends_on: str = ""
    """The key of another day's exception. Accepting that one settles this too."""


class Day(NamedTuple):
    """One person's figures for one date. ``Clock.wall`` turns its instants into local times."""

    day: date
    status: Status
    shift: str = ""
    start: int | None = None
    end: int | None = None
    scheduled: int = 0
    first_in: int | None = None
    last_out: int | None = None
    worked: int | None = 0
    """None while a punch is missing, as is the overtime."""
    overtime: int | None = 0
    late: int = 0
    early: int = 0
    holiday: str = ""
    leave: tuple[tuple[str, float], ...] = ()
    stints: tuple[Stint, ...] = ()
    spans: tuple[Span, ...] = ()
    """The time behind ``worked``: each whole stint, or for a first-to-last shift, first in to last out."""
    break_taken: int = 0
    """The minutes taken off for an unpaid break that was not punched."""
    too_early: int = 0
    """The minutes taken off because work before the shift does not count."""
    ignored: tuple[Stamp, ...] = ()
    """Punches that add nothing: those within the cool-down, and passing ones in the middle of the day."""
    flag: Flag | None = None
    inside: bool = False
    """On the premises now, as far as punches tell."""
    closed: bool = False
    after_closing: tuple[Stamp, ...] = ()
    """Punches that came after its period was closed, and so count for nothing."""
    double_time: int = 0
    """The part of the overtime that is double time."""
    paid_breaks: int = 0
    """The minutes between stints that are work, because the breaks were short."""
    beside: tuple[tuple[str, int], ...] = ()
    """Its other pay codes, with their minutes: nights, holidays and leave."""
    carried: tuple[tuple[str, int], ...] = ()
    """Adjustments that are paid on it, for the closed part of its week."""

    @property
    def flags(self) -> list[Flag]:
        after_closing = Flag("after closing", self.after_closing) if self.after_closing else None
        return [flag for flag in (self.flag, after_closing) if flag]

    @property
    def leave_days(self) -> float:
        return sum(share for _, share in self.leave)

    @property
    def counted(self) -> list[Stamp]:
        """The ins and outs of its stints, in order."""
        return [stamp for stint in self.stints for stamp in stint.stamps]

    @property
    def punches(self) -> tuple[Stamp, ...]:
        """Every punch that belongs to this day."""
        return tuple(sorted((*self.counted, *self.ignored)))

    def is_unsettled(self, accepted: Container[str]) -> bool:
        """Whether it has a flag that is not among the keys of the exceptions that have been accepted."""
        if not (self.flag or self.after_closing):
            return False
        return any(
            self.key_of(flag) not in accepted and flag.depends_on not in accepted for flag in self.flags
        )

    def key_of(self, flag: Flag) -> str:
        """Returns the key of a flag's exception. It changes with the punches or hours, which ends an acceptance."""
        stamps = flag.stamps if flag.fault == "after closing" else self.counted or flag.stamps
        hours = [] if self.worked is None or flag.fault == "after closing" else [str(self.worked)]
        return exception_key(flag.fault, self.day, *(stamp.uuid for stamp in stamps), *hours)
