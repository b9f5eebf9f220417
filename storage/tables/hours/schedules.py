"""Who should work when: zones, shifts, rotations, assignments, holidays and leave."""

from dataclasses import dataclass, field
from datetime import date, time
from typing import Literal

from storage import values
from storage.database import Store
from storage.records import Editable, Records

Half = Literal["first", "second"]


@dataclass(frozen=True, slots=True)
class ZoneChange:
    since: date
    zone: str


@dataclass(frozen=True, slots=True)
class Shift(Editable):
    """One version of a shift. All versions share a UUID and a name."""

    name: str
    start: time
    end: time
    """On the next day, unless it is after the start."""
    days: tuple[int, ...] = (0, 1, 2, 3, 4)
    """Monday is 0. A rotation ignores these."""
    grace: int = 0
    unpaid_break: int = 0
    pairs: bool = True
    """Pay each stint. If False, pay from the first in to the last out."""
    works_holidays: bool = False
    since: date = date.min
    uuid: str = field(default_factory=values.new_uuid)
    other_hours: tuple[tuple[int, str, str, int], ...] = ()
    """The weekday, start and end as HH:MM, and unpaid break, for each weekday that differs."""
    break_after: int | None = None
    """The minutes of work past which the break is taken. None is the usual rule."""

    def hours_on(self, weekday: int) -> tuple[time, time, int]:
        """Returns the start, the end and the unpaid break."""
        for its_day, start, end, unpaid_break in self.other_hours:
            if its_day == weekday:
                return time.fromisoformat(start), time.fromisoformat(end), unpaid_break
        return self.start, self.end, self.unpaid_break


@dataclass(frozen=True, slots=True)
class Rotation(Editable):
    """One version of a repeating list of shifts and days off."""

    name: str
    anchor: date
    steps: tuple[str | None, ...]
    """Shift UUIDs, and None for a day off."""
    crews: tuple[tuple[str, int], ...] = ()
    """Each crew's name, and how many days after the anchor it works the first step."""
    since: date = date.min
    uuid: str = field(default_factory=values.new_uuid)


@dataclass(frozen=True, slots=True)
class Assignment:
    person: str
    schedule: str | None
    """The UUID of a shift or rotation, or None for no shift."""
    crew: str
    first: date
    last: date | None
    uuid: str = field(default_factory=values.new_uuid)
    as_well: bool = False
    """Worked as well as what earlier assignments give, and not instead."""
    one_date: bool = False
    """Holds whatever the weekday or holiday. With no schedule, it is a day off."""


@dataclass(frozen=True, slots=True)
class Holiday:
    day: date
    name: str
    observed: bool = True


@dataclass(frozen=True, slots=True)
class Leave(Editable):
    person: str
    kind: str
    first: date
    last: date
    half: Half | None = None
    note: str = ""
    uuid: str = field(default_factory=values.new_uuid)
    minutes: int | None = None
    """What a whole day of it is worth on a date with no shift."""


ZONES = Records("zones", ZoneChange, key="since", order="since")
SHIFTS = Records("shifts", Shift, key="uuid, since", order="name, since")
ROTATIONS = Records("rotations", Rotation, key="uuid, since", order="name, since")
ASSIGNMENTS = Records("assignments", Assignment, order="position")
HOLIDAYS = Records("holidays", Holiday, key="day", order="day")
LEAVE = Records("leave", Leave, order="first, half")


def assignments_between(store: Store, first: date, last: date) -> list[Assignment]:
    """Returns the assignments that cover any of the dates, the oldest first."""
    return ASSIGNMENTS.where(store, "first <= ? AND (last IS NULL OR last >= ?)", last, first)


def leave_between(store: Store, first: date, last: date) -> list[Leave]:
    return LEAVE.where(store, "first <= ? AND last >= ?", last, first)


def leave_kinds(store: Store) -> list[str]:
    return [kind for (kind,) in store.rows("SELECT DISTINCT kind FROM leave ORDER BY kind")]
