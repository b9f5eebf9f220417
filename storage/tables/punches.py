"""Punches are facts: appended, never changed."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Literal

from storage import values
from storage.database import Store
from storage.tables import settings
from storage.tables.imports import IN_EFFECT

Direction = Literal["in", "out", "unspecified"]
Method = Literal["face", "face and PIN", "PIN", "manual", "import"]
# "passed" is a head turn. The others say why there was none. "other face" is a PIN typed with someone else in view.
Liveness = Literal["passed", "supervised", "recording", "photo", "reviewed", "PIN", "other face"]
ImportedRow = tuple[str, str, int, Direction, str, str]
"""UUID, person, Unix second, direction, device and note."""
_ROWS_PER_STATEMENT = 100


@dataclass(frozen=True, slots=True)
class Punch:
    at: datetime
    person: str
    """The person's UUID."""
    method: Method
    direction: Direction = "unspecified"
    camera: str = ""
    meeting: str | None = None
    engine: str | None = None
    score: float | None = None
    liveness: Liveness | None = None
    corrects: str | None = None
    """The punch that this one replaces, or with ``void`` only cancels."""
    void: bool = False
    author: str = ""
    reason: str = ""
    uuid: str = field(default_factory=values.new_uuid)
    room: str = ""
    """The room at whose door it was made, if any."""


_NAMES = [column.name for column in fields(Punch)]
_COLUMNS = ", ".join(_NAMES)
_after_time = attrgetter(*_NAMES[1:])
_NO_TURN = "supervised", "recording"
# A punch stands unless it has been corrected, or only voids another.
STANDING = "NOT void AND NOT EXISTS (SELECT 1 FROM punches later WHERE later.corrects = punches.uuid)"


def voiding(old: Punch, author: str = "", reason: str = "") -> Punch:
    """Returns the row that cancels a punch. Does not store it."""
    void = Punch(
        old.at, old.person, "manual", old.direction, meeting=old.meeting, corrects=old.uuid, void=True
    )
    return replace(void, author=author, reason=reason)


def append(store: Store, punches: Iterable[Punch], now: datetime) -> int:
    """Saves the punches whose UUIDs are not stored yet, and returns how many those were."""
    station = settings.station(store)
    with store.write_here() as db:
        return db.executemany(
            f"""INSERT INTO punches ({_COLUMNS}, station, recorded_at) VALUES ({"?, " * len(_NAMES)}?, ?)
            ON CONFLICT (uuid) DO NOTHING""",
            (
                (values.seconds(punch.at), *_after_time(punch), station, values.seconds(now))
                for punch in punches
            ),
        ).rowcount


def _select(store: Store, condition: str, *arguments: object) -> list[Punch]:
    """Returns the punches that meet an SQL condition, in order of time."""
    rows = store.rows(
        f"SELECT {_COLUMNS} FROM punches WHERE {condition} AND {IN_EFFECT} ORDER BY at, rowid", arguments
    )
    return [Punch(values.instant(row[0]), *row[1:]) for row in rows]


def between(
    store: Store, start: datetime, end: datetime, person: str | None = None, *, history: bool = False
) -> list[Punch]:
    """Returns the punches from start up to but not including end. ``history`` adds corrected and voiding ones."""
    condition = f"at >= ? AND at < ? AND {'1' if history else STANDING}"
    span = values.seconds(start), values.seconds(end)
    if person is None:
        return _select(store, condition, *span)
    return _select(store, f"person = ? AND {condition}", person, *span)


def without_undone(history: Sequence[Punch]) -> list[Punch]:
    """Leaves out the punches of imports that were undone, and their voids, which only an undo makes by "import"."""
    undone = {punch.corrects for punch in history if punch.void and punch.method == "import"}
    return [punch for punch in history if punch.uuid not in undone and (punch.corrects or "") not in undone]


def at_meeting(store: Store, meeting: str) -> list[Punch]:
    return _select(store, f"meeting = ? AND {STANDING}", meeting)


def with_other_face(store: Store, start: datetime, end: datetime) -> list[Punch]:
    """Returns the standing punches whose PIN was typed while the camera showed someone else."""
    condition = f"liveness = 'other face' AND at >= ? AND at < ? AND {STANDING}"
    return _select(store, condition, values.seconds(start), values.seconds(end))


def voided_at_meeting(store: Store, meeting: str) -> list[str]:
    """Returns the UUIDs of a meeting's punches that have been voided."""
    return [
        uuid for (uuid,) in store.rows("SELECT corrects FROM punches WHERE meeting = ? AND void", [meeting])
    ]


def by_uuid(store: Store, uuid: str) -> Punch | None:
    return next(iter(_select(store, "uuid = ?", uuid)), None)


def correction_of(store: Store, uuid: str) -> Punch | None:
    return next(iter(_select(store, "corrects = ?", uuid)), None)


def earliest(store: Store) -> datetime | None:
    """Returns the time of the first punch that stands."""
    [(at,)] = store.rows(f"SELECT min(at) FROM punches WHERE {STANDING} AND {IN_EFFECT}")
    return None if at is None else values.instant(at)


def for_hours(store: Store, person: str, start: int, end: int) -> list[tuple[int, Direction, str, str]]:
    """Returns (minute, direction, UUID, origin) of a person's standing punches between two Unix minutes.

    Rooms and classes are left out. Ties are ordered by what the punches say, and never by their order of arrival.
    """
    return store.rows(
        f"""SELECT at / 60, direction, uuid, CASE WHEN method = 'manual' THEN 'correction'
            WHEN direction = 'unspecified' AND liveness IN {_NO_TURN} THEN 'passing' ELSE 'scan' END
        FROM punches WHERE person = ? AND at >= ? AND at < ? AND meeting IS NULL AND room = ''
        AND {STANDING} AND {IN_EFFECT}
        ORDER BY at, direction, uuid""",
        [person, start * 60, end * 60],
    )


def for_hours_of(punch: Punch) -> tuple[int, Direction, str, str]:
    """Returns the row that ``for_hours`` will give for a door's punch, once it is stored."""
    is_passing = punch.direction == "unspecified" and punch.liveness in _NO_TURN
    return values.seconds(punch.at) // 60, punch.direction, punch.uuid, "passing" if is_passing else "scan"


def append_imported(
    store: Store,
    rows: Sequence[ImportedRow],
    author: str,
    now: datetime,
    batch: int | None = None,
    key: str | None = None,
) -> int:
    """Saves imported punches, and returns how many were new. With a ``batch``, they count once it is finished.

    ``key`` names the import, so that it can be undone. Inside a transaction, a failure must roll it all back.
    """
    fixed = settings.station(store), author, values.seconds(now), batch, key
    # A nested block would be a savepoint, which copies every page that changes.
    with nullcontext(store.db.conn) if store.in_transaction else store.write_here() as db:
        if batch is None:
            # The same punch in an import that may yet be abandoned must not keep this one out.
            db.executemany(f"DELETE FROM punches WHERE uuid = ? AND NOT {IN_EFFECT}", (r[:1] for r in rows))
        _require_people(store, {*map(itemgetter(1), rows)})
        added = 0
        for start in range(0, len(rows), _ROWS_PER_STATEMENT):
            some = rows[start : start + _ROWS_PER_STATEMENT]
            # OR FAIL spares SQLite a journal for each statement.
            added += db.execute(
                f"""INSERT OR FAIL INTO punches (station, author, recorded_at, batch, import_key, method, void,
                uuid, person, at, direction, camera, reason)
                SELECT ?, ?, ?, ?, ?, 'import', 0, * FROM (VALUES {", ".join(["(?, ?, ?, ?, ?, ?)"] * len(some))})
                WHERE true ON CONFLICT (uuid) DO NOTHING""",
                [*fixed, *chain.from_iterable(some)],
            ).rowcount
        return added


def _require_people(store: Store, people: set[str]) -> None:
    """Checks the foreign key once for each person, for ``imports.in_slices`` to turn off its check of each row."""
    missing = "SELECT 1 FROM json_each(?) WHERE value NOT IN (SELECT uuid FROM people) LIMIT 1"
    if store.rows(missing, [json.dumps([*people])]):
        raise sqlite3.IntegrityError("FOREIGN KEY constraint failed")


def standing_uuids(store: Store, start: datetime, end: datetime, person: str) -> set[str]:
    return {punch.uuid for punch in between(store, start, end, person)}
