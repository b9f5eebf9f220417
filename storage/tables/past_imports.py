"""The list of imports that were made, and what undoing one reads and writes."""

import json
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from storage import values
from storage.database import Store
from storage.records import Records
from storage.tables import settings

UNDONE = (
    """EXISTS (SELECT 1 FROM punches later WHERE later.corrects = punches.uuid AND later.method = 'import')"""
)
"""The SQL condition for a punch whose import was undone. Only an undo voids with the method "import"."""
_CORRECTED = "EXISTS (SELECT 1 FROM punches later WHERE later.corrects = punches.uuid)"
_OF_IMPORT = "at BETWEEN ? AND ? AND import_key = ?"
_ROWS_THAT_COUNT = {"punches": f"NOT (void AND method = 'import') AND NOT {UNDONE}"}


@dataclass(frozen=True, slots=True)
class Import:
    kind: Literal["punches", "roster"]
    file: str
    at: datetime
    author: str
    added: int
    updated: int
    known: int
    """Rows that were already there."""
    skipped: int
    since: datetime | None = None
    until: datetime | None = None
    """With ``since``, the times of a punch file's first and last punch."""
    undone_at: datetime | None = None
    key: str = field(default_factory=lambda: secrets.token_hex(5))


@dataclass(frozen=True, slots=True)
class RosterChange:
    import_key: str
    person: str
    added: bool
    changes: tuple[tuple[str, Any, Any], ...]
    """Each part of their record that changed, with its value before and after."""


IMPORTS = Records("past_imports", Import, key="key", order="at, rowid")
ROSTER_CHANGES = Records("roster_changes", RosterChange, key="import_key, person")


def _of(made: Import) -> list[object]:
    return [*(at and values.seconds(at) for at in (made.since, made.until)), made.key]


def punches_of(store: Store, made: Import) -> list[tuple[str, int, str, bool]]:
    """Returns (person, Unix second, UUID, whether corrected) of an import's punches that are not undone, by time."""
    query = (
        f"SELECT person, at, uuid, {_CORRECTED} FROM punches WHERE {_OF_IMPORT} AND NOT {UNDONE} ORDER BY at"
    )
    return store.rows(query, _of(made))


def waiting_of(store: Store, made: Import) -> list[tuple[str, int]]:
    """Returns each unknown ID of an import, with how many of its punches still wait for a person."""
    return store.rows(
        f"""SELECT person_id, count(*) FROM unmatched_punches
        WHERE {_OF_IMPORT} AND person IS NULL AND NOT undone GROUP BY person_id""",
        _of(made),
    )


def unclaimed_ids(store: Store) -> set[str]:
    """Returns the IDs under which punches were imported that no one has been given, undone ones too."""
    return {
        id_ for (id_,) in store.rows("SELECT DISTINCT person_id FROM unmatched_punches WHERE person IS NULL")
    }


def undo_punches(
    store: Store, made: Import, uuids: Iterable[str], author: str, reason: str, now: datetime
) -> None:
    """Voids these punches of an import, and takes back all that it brought under unknown IDs."""
    fixed = settings.station(store), author, reason, values.seconds(now)
    store.widen_cache()
    with store.write() as db:
        # An imported UUID starts with 0, 1 or 2, and its void's with 3, 4 or 5.
        db.executemany(
            """INSERT INTO punches
            (uuid, person, at, direction, camera, method, corrects, void, station, author, reason, recorded_at)
            SELECT char(unicode(uuid) + 3) || substr(uuid, 2), person, at, direction, '', 'import', uuid, 1, ?, ?, ?, ?
            FROM punches WHERE uuid = ?""",
            ((*fixed, uuid) for uuid in uuids),
        )
        db.execute("UPDATE unmatched_punches SET undone = 1 WHERE import_key = ? AND NOT undone", [made.key])


def added_people(store: Store) -> set[str]:
    """Returns the UUIDs of those whom undoing a roster might remove."""
    return {person for (person,) in store.rows("SELECT person FROM roster_changes WHERE added")}


def tables_about(store: Store, people: Collection[str], ignored: Collection[str]) -> dict[str, set[str]]:
    """Returns the names of the tables that have rows about each person, apart from undone punches.

    Tables are found by their reference to people, so a new one is never missed.
    """
    found: dict[str, set[str]] = {person: set() for person in people}
    links = """SELECT name, "from" FROM sqlite_schema, pragma_foreign_key_list(name)
        WHERE type = 'table' AND "table" = 'people'"""
    for table, link in store.rows(links):
        if table not in ignored:
            # Not a look-up for each person, which would go through a table with no index on them once for each.
            query = f"""SELECT DISTINCT "{link}" FROM "{table}" WHERE "{link}" IN (SELECT value FROM json_each(?))
                AND {_ROWS_THAT_COUNT.get(table, "1")}"""
            for (person,) in store.rows(query, [json.dumps([*people])]):
                found[person].add(table)
    return found
