"""When each camera, and each kiosk's keypad, was able to record people."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from storage import values
from storage.database import Store
from storage.records import Records
from storage.tables import settings

BEAT = timedelta(seconds=60)
Source = Literal["camera", "keypad", "recording"]


@dataclass(frozen=True, slots=True)
class Span:
    camera: str
    since: datetime
    until: datetime
    station: str
    room: str
    source: Source


_SPANS = Records("uptime", Span, order="since")
_TOUCHING = "until >= ? AND since < ?"


def beat(
    store: Store,
    camera: str,
    at: datetime,
    room: str = "",
    source: Source = "camera",
    exit_only: bool = False,
) -> None:
    """Records that a door worked at a time. Beats that come about every ``BEAT`` join into one span."""
    door = [settings.station(store), camera, room, source, exit_only]
    with store.write_here() as db:
        joined = db.execute(
            """UPDATE uptime SET until = max(until, ?1) WHERE since <= ?1 AND until >= ?2
            AND (station, camera, room, source, exit_only) = (?, ?, ?, ?, ?)""",
            [values.seconds(at), values.seconds(at - 2 * BEAT), *door],
        )
        if not joined.rowcount:
            db.execute(
                """INSERT INTO uptime (since, until, uuid, station, camera, room, source, exit_only)
                VALUES (?1, ?1, ?, ?, ?, ?, ?, ?)""",
                [values.seconds(at), values.new_uuid(), *door],
            )


def between(store: Store, start: datetime, end: datetime) -> list[Span]:
    """Returns the spans of live cameras."""
    return _SPANS.where(store, f"{_TOUCHING} AND source = 'camera'", start, end)


def of_entrances(store: Store, start: datetime, end: datetime) -> list[Span]:
    """Returns the spans of all cameras, keypads and recordings at which someone could arrive."""
    return _SPANS.where(store, f"{_TOUCHING} AND NOT exit_only", start, end)


def last_in_rooms(store: Store) -> list[tuple[str, datetime]]:
    """Returns each room that has had a door, with when one last worked, the latest last."""
    rows = store.rows("SELECT room, max(until) FROM uptime WHERE room != '' GROUP BY room ORDER BY 2")
    return [(room, values.instant(until)) for room, until in rows]
