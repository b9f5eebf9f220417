"""Who was seen at school on each date, and marks for a whole day that were made by hand."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from storage import values
from storage.database import Store
from storage.records import Records
from storage.tables.imports import IN_EFFECT
from storage.tables.punches import STANDING
from storage.tables.school.classes import MarkStatus
from storage.tables.school.marks import IN_PHOTO

AT_GATE, IN_CLASS, LEAVING = range(3)
"""The kinds of check-in: arriving at the gate, any punch in a room or a class, and leaving by the gate."""
_KIND = f"""CASE WHEN room != '' OR meeting IS NOT NULL THEN {IN_CLASS}
    WHEN direction = 'out' THEN {LEAVING} ELSE {AT_GATE} END"""
_COUNTS = f"{STANDING} AND {IN_EFFECT}"
_MANY = 500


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


def first_check_ins(
    store: Store,
    people: Collection[str],
    start: datetime,
    end: datetime,
    gate_closes: datetime,
    rush_ends: datetime,
) -> list[tuple[str, int, int]]:
    """Returns the person, Unix minute and kind of each one's first check-in between two instants.

    Arrivals at the gate are left out from ``gate_closes`` on. So are photos, which are timed when they are opened.
    ``rush_ends`` is a time by which most people have come. It changes only how long this takes.
    """
    counts = f"at >= ?1 AND at < ?2 AND (at < ?3 OR {_KIND} != {AT_GATE}) AND NOT {IN_PHOTO} AND {_COUNTS}"
    since, until, closes = map(values.seconds, (start, end, gate_closes))
    early = {}
    if len(people) > _MANY:
        # The rush's punches are stored side by side, so reading them all is quicker than a look-up for each person.
        query = f"SELECT person, at / 60, {_KIND} FROM punches WHERE {counts} ORDER BY at DESC, rowid DESC"
        rows = store.rows(query, [since, min(values.seconds(rush_ends), until), closes])
        early = {row[0]: row for row in rows if row[0] in people}
    first = f"SELECT at / 60 * 4 + {_KIND} FROM punches WHERE person = value AND {counts} ORDER BY at LIMIT 1"
    others = json.dumps([person for person in people if person not in early])
    found = store.rows(f"SELECT value, ({first}) FROM json_each(?4)", [since, until, closes, others])
    return [*early.values(), *((person, packed >> 2, packed & 3) for person, packed in found if packed)]


def marked_in_class(store: Store, first: date, last: date) -> list[tuple[str, str]]:
    """Returns the ISO date and the person of each standing mark, by hand or from a photo, that has them in a class."""
    # With max(), SQLite takes the other columns from the row that has it.
    return store.rows(
        f"""SELECT day, person FROM (
            SELECT day, person, status, max(position) FROM meetings JOIN marks ON meeting = meetings.uuid
            WHERE day BETWEEN ?1 AND ?2 GROUP BY meeting, person
        ) WHERE status IN ('present', 'late')
        UNION ALL SELECT day, person FROM meetings CROSS JOIN punches ON meeting = meetings.uuid
        WHERE day BETWEEN ?1 AND ?2 AND liveness IN ('photo', 'reviewed') AND {IN_PHOTO} AND {STANDING}""",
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
