"""The review list: faces that were seen but not sure enough for a punch."""

from dataclasses import astuple, dataclass, field, fields
from datetime import datetime
from typing import Literal

from storage import values
from storage.database import Store
from storage.tables.punches import Direction

Cause = Literal["unsure", "no turn", "twin"]
State = Literal["open", "accepted", "dismissed"]


@dataclass(frozen=True, slots=True)
class Sighting:
    at: datetime
    candidate: str
    """The UUID of the person whom the face was most like."""
    camera: str
    direction: Direction
    meeting: str | None
    engine: str
    score: float
    cause: Cause
    state: State = "open"
    uuid: str = field(default_factory=values.new_uuid)


_NAMES = [column.name for column in fields(Sighting)]


def add(store: Store, sighting: Sighting) -> None:
    with store.write() as db:
        db.execute(
            f"INSERT INTO sightings ({', '.join(_NAMES)}) VALUES ({', '.join('?' * len(_NAMES))}) "
            "ON CONFLICT (uuid) DO NOTHING",
            (values.seconds(sighting.at), *astuple(sighting)[1:]),
        )


def _select(store: Store, condition: str, *arguments: object) -> list[Sighting]:
    rows = store.rows(f"SELECT {', '.join(_NAMES)} FROM sightings WHERE {condition} ORDER BY at", arguments)
    return [Sighting(values.instant(row[0]), *row[1:]) for row in rows]


def between(store: Store, start: datetime, end: datetime, candidate: str | None = None) -> list[Sighting]:
    """In any state, from start up to but not including end."""
    span = values.seconds(start), values.seconds(end)
    return _select(store, "at >= ?1 AND at < ?2 AND (?3 IS NULL OR candidate = ?3)", *span, candidate)


def still_open(store: Store) -> list[Sighting]:
    return _select(store, "state = 'open'")


def close(store: Store, uuid: str, state: State) -> bool:
    """False if it was no longer open."""
    with store.write() as db:
        changed = db.execute(
            "UPDATE sightings SET state = ? WHERE uuid = ? AND state = 'open'", [state, uuid]
        )
        return changed.rowcount > 0
