"""The review list: faces that were seen but not sure enough for a punch."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from storage import values
from storage.database import Store
from storage.records import Records
from storage.tables import settings
from storage.tables.punches import Direction

Cause = Literal["unsure", "no turn", "twin", "not live", "cannot turn"]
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
    room: str = ""


_SIGHTINGS = Records("sightings", Sighting, order="at")


def add(store: Store, sighting: Sighting) -> None:
    _SIGHTINGS.save(store, [sighting], update=False, station=settings.station(store))


def between(store: Store, start: datetime, end: datetime, candidate: str | None = None) -> list[Sighting]:
    """Returns the sightings in any state, from start up to but not including end."""
    condition = "at >= ?1 AND at < ?2 AND (?3 IS NULL OR candidate = ?3)"
    return _SIGHTINGS.where(store, condition, start, end, candidate)


def still_open(store: Store) -> list[Sighting]:
    return _SIGHTINGS.find(store, state="open")


def at_meeting(store: Store, meeting: str, state: State) -> list[Sighting]:
    return _SIGHTINGS.find(store, meeting=meeting, state=state)


def close(store: Store, uuid: str, state: State) -> bool:
    """Accepts or dismisses a sighting. Returns False if it was no longer open."""
    sql = "UPDATE sightings SET state = ? WHERE uuid = ? AND state = 'open'"
    with store.write_here() as db:
        return db.execute(sql, [state, uuid]).rowcount > 0
