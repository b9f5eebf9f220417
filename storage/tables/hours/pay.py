"""Pay policies, who has which, and adjustments."""

from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Literal

from storage import values
from storage.database import Store
from storage.records import Editable, Records

Origin = Literal["hours", "week", "hand"]


@dataclass(frozen=True, slots=True)
class Policy(Editable):
    """One version of a pay policy. All versions share a UUID and a name. Durations are minutes."""

    name: str
    by_schedule: bool = False
    """Overtime is what is beyond the schedule, by the site's settings. The thresholds are then not used."""
    daily: int | None = None
    """Work past this in a day is overtime."""
    double: int | None = None
    """Work past this in a day is double time."""
    weekly: int | None = None
    """Regular work past this in a week is overtime."""
    seventh_day: bool = False
    """On a week's seventh day of work, what would be regular is overtime, and overtime is double time."""
    paid_break: int = 0
    """A break of up to this is work."""
    pays_holidays: bool = True
    night_start: time | None = None
    night_end: time | None = None
    since: date = date.min
    uuid: str = field(default_factory=values.new_uuid)


@dataclass(frozen=True, slots=True)
class PolicyAssignment:
    person: str | None
    """None for everyone who has no policy of their own."""
    policy: str | None
    """None takes a person's own policy away."""
    first: date
    last: date | None
    uuid: str = field(default_factory=values.new_uuid)


@dataclass(frozen=True, slots=True)
class Adjustment:
    person: str
    day: date
    """On which it is paid."""
    about: date
    code: str
    minutes: int
    origin: Origin
    author: str
    reason: str
    at: datetime
    period: str | None = None
    uuid: str = field(default_factory=values.new_uuid)


POLICIES = Records("policies", Policy, key="uuid, since", order="name, since")
POLICY_ASSIGNMENTS = Records("policy_assignments", PolicyAssignment, order="position")
ADJUSTMENTS = Records("adjustments", Adjustment, order="day, about, at, code")


def assignments_between(store: Store, first: date, last: date) -> list[PolicyAssignment]:
    return POLICY_ASSIGNMENTS.where(store, "first <= ? AND (last IS NULL OR last >= ?)", last, first)


def paid_between(store: Store, first: date, last: date) -> list[Adjustment]:
    return ADJUSTMENTS.where(store, "day BETWEEN ? AND ?", first, last)


def about_between(store: Store, first: date, last: date) -> list[Adjustment]:
    return ADJUSTMENTS.where(store, "about BETWEEN ? AND ?", first, last)
