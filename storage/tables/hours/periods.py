"""Closed pay periods, their frozen days, and what has been decided about exceptions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from storage import values
from storage.database import Store
from storage.records import Records
from storage.tables.imports import IN_EFFECT
from storage.tables.punches import Direction


@dataclass(frozen=True, slots=True)
class Period:
    first: date
    last: date
    closed_at: datetime
    closed_by: str
    uuid: str = field(default_factory=values.new_uuid)


@dataclass(frozen=True, slots=True)
class Acknowledgement:
    key: str
    person: str | None
    day: date
    as_work: bool
    author: str
    reason: str
    at: datetime


@dataclass(frozen=True, slots=True)
class UnmatchedPunch:
    uuid: str
    person_id: str
    at: datetime
    direction: Direction
    device: str
    note: str
    person: str | None = None
    batch: int | None = None
    """The import that brought it, at this station."""
    import_key: str | None = None
    """The same, at every station."""
    undone: bool = False


PERIODS = Records("periods", Period, order="first")
ACKNOWLEDGEMENTS = Records("acknowledgements", Acknowledgement, key="key")
UNMATCHED = Records("unmatched_punches", UnmatchedPunch, order="at")

_STILL_UNMATCHED = f"person IS NULL AND NOT undone AND {IN_EFFECT}"
_MINUTES = "start", "end", "scheduled", "first_in", "last_out", "worked", "overtime", "late", "early"
_FROZEN = "day", "status", "shift", *_MINUTES, "holiday", "detail"
_FROZEN_COLUMNS = ", ".join(f'"{name}"' for name in _FROZEN)


def overlapping(store: Store, first: date, last: date) -> list[Period]:
    return PERIODS.where(store, "first <= ? AND last >= ?", last, first)


def freeze(store: Store, period: str, person: str, days: Iterable[Mapping[str, object]]) -> None:
    """Stores a person's days for a closed period. Each day has a value for each name in ``_FROZEN``."""
    with store.write() as db:
        db.executemany(
            f"INSERT INTO frozen_days (period, person, {_FROZEN_COLUMNS}) VALUES (?, ?{', ?' * len(_FROZEN)})",
            ((period, person, *[day[name] for name in _FROZEN]) for day in days),
        )


def frozen(store: Store, person: str, first: date, last: date) -> list[dict[str, Any]]:
    """Returns the days that ``freeze`` stored, in order of date."""
    query = f"SELECT {_FROZEN_COLUMNS} FROM frozen_days WHERE person = ? AND day BETWEEN ? AND ? ORDER BY day"
    rows = store.rows(query, [person, first.isoformat(), last.isoformat()])
    return [dict(zip(_FROZEN, row, strict=True)) for row in rows]


def freeze_people(store: Store, period: str) -> None:
    """Stores everyone's ID, name and department for a closed period."""
    with store.write() as db:
        db.execute(
            "INSERT INTO frozen_people SELECT ?, uuid, person_id, name, department FROM people", [period]
        )


def changed_people(store: Store, period: str) -> list[tuple[str, str, str, str]]:
    """Returns (UUID, ID, name, department) as at closing, for those whose details have changed since."""
    return store.rows(
        """SELECT person, was.person_id, was.name, was.department
        FROM frozen_people was JOIN people ON people.uuid = person
        WHERE period = ?
        AND (was.person_id, was.name, was.department) != (people.person_id, people.name, people.department)""",
        [period],
    )


def has_figures(store: Store, person: str, first: date, last: date) -> bool:
    """Whether any frozen day of theirs is more than a day of rest."""
    return bool(
        store.rows(
            """SELECT 1 FROM frozen_days
            WHERE person = ? AND day BETWEEN ? AND ? AND status NOT IN ('off', 'holiday') LIMIT 1""",
            [person, first.isoformat(), last.isoformat()],
        )
    )


def acknowledged(store: Store, first: date, last: date) -> list[Acknowledgement]:
    return ACKNOWLEDGEMENTS.where(store, "day BETWEEN ? AND ?", first, last)


def unmatched_between(store: Store, start: datetime, end: datetime) -> list[UnmatchedPunch]:
    """Returns the imported punches that still belong to no one."""
    return UNMATCHED.where(store, f"{_STILL_UNMATCHED} AND at >= ? AND at < ?", start, end)


def imported_under(store: Store, person_id: str) -> list[UnmatchedPunch]:
    """Returns the punches imported when no one had this ID, whether or not someone has been given them since."""
    return UNMATCHED.where(store, f"person_id = ? AND {IN_EFFECT}", person_id)


def given_to(store: Store, person: str) -> list[str]:
    """Returns the UUIDs of the punches that were imported under an unknown ID, and are now this person's."""
    return [uuid for (uuid,) in store.rows("SELECT uuid FROM unmatched_punches WHERE person = ?", [person])]


def unmatched_ids(store: Store) -> list[str]:
    rows = store.rows(f"SELECT DISTINCT person_id FROM unmatched_punches WHERE {_STILL_UNMATCHED}")
    return [id_ for (id_,) in rows]
