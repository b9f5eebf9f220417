"""The log of administrative acts."""

import json
from collections.abc import Mapping
from datetime import datetime

from storage import values
from storage.database import Store
from storage.tables import settings


def append(
    store: Store,
    at: datetime,
    actor: str,
    action: str,
    person: str | None = None,
    facts: Mapping[str, object] | None = None,
) -> None:
    with store.write_here() as db:
        db.execute(
            """INSERT INTO audit (uuid, station, at, actor, action, person, detail, facts)
            VALUES (?, ?, ?, ?, ?, ?, '', ?)""",
            [
                *(values.new_uuid(), settings.station(store), values.seconds(at), actor, action, person),
                json.dumps(facts or {}, default=str),
            ],
        )


def between(
    store: Store, start: datetime, end: datetime, person: str | None = None
) -> list[tuple[int, str, str, str | None, str | None, str, str | None]]:
    """Returns each entry's Unix second, actor, action, person's ID and name, detail and facts, the oldest first.

    An entry from a door says so after its actor, since the server vouches only for the station.
    """
    return store.rows(
        """SELECT at, actor || coalesce(' (' || stations.name || ')', ''), action, person_id, people.name, detail, facts
        FROM audit LEFT JOIN people ON people.uuid = person
        LEFT JOIN stations ON stations.uuid = station AND role = 'door'
        WHERE at >= ?1 AND at < ?2 AND (?3 IS NULL OR person = ?3) ORDER BY at, id""",
        [values.seconds(start), values.seconds(end), person],
    )


def first_time(store: Store, person: str, action: str) -> datetime | None:
    """Returns when an action was first logged about a person."""
    [(at,)] = store.rows("SELECT min(at) FROM audit WHERE person = ? AND action = ?", [person, action])
    return None if at is None else values.instant(at)
