"""What the rules take and give. Named tuples, because a report makes them by the hundred thousand."""

from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from typing import Literal, NamedTuple

Status = Literal["present", "late", "incomplete", "absent", "leave", "holiday", "off", "expected", "in"]
Fault = Literal["incomplete", "unpaired", "outside shift", "on leave", "after closing"]
Stamp = tuple[int, str, str]
"""A punch: its minute, direction and UUID."""
Span = tuple[int, int]

BEFORE_START = 4 * 60
AFTER_END = 6 * 60
LONGEST_SPAN = 16 * 60
ONE_VISIT = 15


def exception_key(kind: str, day: date, *parts: str) -> str:
    """Returns an exception's key. It changes with the punches, so acknowledging covers only those seen."""
    return f"{day:%Y%m%d}-{sha256(' '.join((kind, *parts)).encode()).hexdigest()[:10]}"


@dataclass(frozen=True, slots=True)
class Rules:
    cool_down: int = 2
    early_counts: bool = True
    minimum_overtime: int = 0
    weekly: bool = False
    week_start: int = 0
    rounding: int = 0


class Slot(NamedTuple):
    """A shift on one date. It takes punches from ``opens`` to ``closes``."""

    name: str
    start: int
    end: int
    opens: int
    closes: int
    grace: int
    unpaid_break: int
    pairs: bool


class Plan(NamedTuple):
    """What is asked of one person on one date."""

    day: date
    midnight: int
    next_midnight: int
    kind: Literal["shift", "off", "no shift", "not employed"]
    slot: Slot | None = None
    holiday: str = ""
    leave: tuple[tuple[str, float], ...] = ()
    """Each type of leave, with its share of the day."""
    rules: Rules = Rules()
    agreed_work: tuple[str, ...] = ()
    """The keys of exceptions whose punches outside the shift someone has agreed to be work."""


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
    spans: tuple[Span, ...] = ()
    """The ins and outs behind ``worked``."""
    counted: tuple[Stamp, ...] = ()
    repeats: tuple[Stamp, ...] = ()
    """Punches within the cool-down of another."""
    unpaid: tuple[Stamp, ...] = ()
    """Punches outside the shift of a working day."""
    faults: tuple[tuple[Fault, tuple[Stamp, ...]], ...] = ()
    inside: bool = False
    """On the premises now, as far as punches tell."""
    closed: bool = False

    @property
    def leave_days(self) -> float:
        return sum(share for _, share in self.leave)

    @property
    def ins_and_outs(self) -> dict[int | None, str]:
        """For each minute at which work began or ended, which of the two."""
        ways = {self.first_in: "in", self.last_out: "out"}
        for start, end in self.spans:
            ways |= {start: "in", end: "out"}
        return ways

    @property
    def punches(self) -> tuple[Stamp, ...]:
        """Every punch that belongs to this day."""
        return tuple(sorted(self.counted + self.repeats + self.unpaid))
