"""Who was seen at school on each date, and marks for a whole day that were made by hand."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from storage import values
from storage.database import Store
from storage.records import Records
from storage.tables.classes import MarkStatus
from storage.tables.imports import IN_EFFECT
from storage.tables.punches import STANDING

AT_GATE, IN_CLASS, LEAVING = range(3)
"""The kinds of check-in: arriving at the gate, any punch in a room or a class, and leaving by the gate."""
_FEW = 200
"""Up to this many people, it is quicker to look up each one's punches than to read everyone's."""
_COUNTS = f"{STANDING} AND {IN_EFFECT}"


@dataclass(frozen=True, slots=True)
class HandDayMark:
    person: str
    day: date
    status: MarkStatus
    author: str
    reason: str
    at: datetime


DAY_MARKS = Records("day_marks", HandDayMark, key="person, day", order="day")


def marked_between(store: Store, first: date, last: date) -> list[HandDayMark]:
    return DAY_MARKS.where(store, "day BETWEEN ? AND ?", first, last)


def check_ins(
    store: Store, people: Collection[str], start: datetime, end: datetime
) -> list[tuple[str, int, int]]:
    """Returns the person, Unix second and kind of each punch, in order of time. Other people's may be among them."""
    whose = (
        ["person IN (SELECT value FROM json_each(?))", json.dumps([*people])]
        if len(people) <= _FEW
        else ["?", 1]
    )
    return store.rows(
        f"""SELECT person, at, CASE WHEN room != '' OR meeting IS NOT NULL THEN {IN_CLASS}
            WHEN direction = 'out' THEN {LEAVING} ELSE {AT_GATE} END
        FROM punches WHERE at >= ? AND at < ? AND {whose[0]} AND {_COUNTS} ORDER BY at""",
        [values.seconds(start), values.seconds(end), whose[1]],
    )


def marked_in_class(store: Store, first: date, last: date) -> list[tuple[str, str]]:
    """Returns the ISO date and the person of each standing mark by hand that says that someone was in a class."""
    # With max(), SQLite takes the other columns from the row that has it.
    return store.rows(
        """SELECT day, person FROM (
            SELECT day, person, status, max(position) FROM meetings JOIN marks ON meeting = meetings.uuid
            WHERE day BETWEEN ? AND ? GROUP BY meeting, person
        ) WHERE status IN ('present', 'late')""",
        [str(first), str(last)],
    )


def has_imported(store: Store, start: int, end: int) -> bool:
    """Whether another system's terminal recorded anyone between two Unix seconds."""
    query = f"SELECT 1 FROM punches WHERE at BETWEEN ? AND ? AND method = 'import' AND {_COUNTS} LIMIT 1"
    return bool(store.rows(query, [start, end]))


def last_gate(store: Store, person: str, start: datetime, end: datetime) -> str | None:
    """Returns the UUID of the station at whose gate someone last arrived between two instants."""
    found = store.rows(
        """SELECT station FROM punches WHERE person = ? AND at >= ? AND at < ? AND room = '' AND meeting IS NULL
        AND direction != 'out' AND method NOT IN ('manual', 'import') ORDER BY at DESC LIMIT 1""",
        [person, values.seconds(start), values.seconds(end)],
    )
    return found[0][0] if found else None


def known_since(store: Store) -> dict[str, int]:
    """Returns the Unix second at which each person was added or, if that is earlier, of their first punch."""
    first_punch = "(SELECT min(at) FROM punches WHERE person = people.uuid)"
    return dict(store.rows(f"SELECT uuid, min(added_at, coalesce({first_punch}, added_at)) FROM people"))
