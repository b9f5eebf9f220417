"""The types of leave, and their allowances."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from storage import values
from storage.database import Store
from storage.records import Editable, Records

Figure = Literal["yearly", "carry_over", "left"]


@dataclass(frozen=True, slots=True)
class LeaveType(Editable):
    name: str
    """In lower case, as leave names its type."""
    paid: bool = True
    earlier: tuple[tuple[str, str, bool], ...] = ()
    """The last date, name and ``paid`` of what it was before each change, oldest first."""

    @property
    def names(self) -> set[str]:
        """Every name that it has had."""
        return {self.name, *(name for _, name, _ in self.earlier)}

    def on(self, day: date) -> tuple[str, bool]:
        """Returns its name on a date, and whether it was paid."""
        then = ((name, paid) for until, name, paid in self.earlier if str(day) <= until)
        return next(then, (self.name, self.paid))


@dataclass(frozen=True, slots=True)
class Allowance:
    """A yearly allowance, a limit on carrying over or a known balance. The table's SQL explains the fields."""

    kind: str
    person: str | None
    figure: Figure
    day: date
    minutes: int | None
    uuid: str = field(default_factory=values.new_uuid)


LEAVE_TYPES = Records("leave_types", LeaveType, key="name", order="name")
ALLOWANCES = Records("leave_allowances", Allowance, order="day")


def lookup(store: Store) -> Callable[[str], LeaveType]:
    """Returns a function that gives a type by any name it has had. One never set up is paid, unless it says not."""
    stored = {name: kind for kind in LEAVE_TYPES.find(store) for name in kind.names}
    return lambda name: stored.get(name) or LeaveType(name, paid="unpaid" not in name)


def people_added(store: Store) -> dict[str, datetime]:
    """Returns when each person was put on the roster, by UUID."""
    return {uuid: values.instant(at) for uuid, at in store.rows("SELECT uuid, added_at FROM people")}
