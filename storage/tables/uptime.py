"""When each live camera was delivering frames."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from storage import values
from storage.database import Store

BEAT = timedelta(seconds=60)


@dataclass(frozen=True, slots=True)
class Span:
    camera: str
    since: datetime
    until: datetime


def beat(store: Store, camera: str, now: datetime) -> None:
    """Says that the camera works. Beats that come about every ``BEAT`` join into one span."""
    at = values.seconds(now)
    with store.write() as db:
        joined = db.execute(
            "UPDATE uptime SET until = ?1 WHERE camera = ?2 AND until BETWEEN ?3 AND ?1",
            [at, camera, values.seconds(now - 2 * BEAT)],
        )
        if not joined.rowcount:
            db.execute("INSERT INTO uptime (camera, since, until) VALUES (?, ?, ?)", [camera, at, at])


def between(store: Store, start: datetime, end: datetime) -> list[Span]:
    rows = store.rows(
        "SELECT camera, since, until FROM uptime WHERE until >= ? AND since < ? ORDER BY since",
        [values.seconds(start), values.seconds(end)],
    )
    return [Span(camera, values.instant(since), values.instant(until)) for camera, since, until in rows]
