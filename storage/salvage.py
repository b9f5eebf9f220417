"""Carries what a backup lacks into it, from a database that may be damaged."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from storage import errors, integrity, settings
from storage.database import Store
from storage.erasures import Erasure

_UNREADABLE = (sqlite3.Error, UnicodeDecodeError)
_MOST_FAILURES = 3000
_HAS_PUNCH = "SELECT 1 FROM punches WHERE uuid = ?"


def _rows(store: Store, table: str) -> Iterator[dict[str, Any]]:
    """Each row that can be read, in order. One query a row, so that a damaged page costs only its own."""
    start, failures = 0, 0
    while failures < _MOST_FAILURES:
        try:
            cursor = store.db.conn.execute(
                f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1", [start]
            )
            row = cursor.fetchone()
        except _UNREADABLE:
            failures += 1
            # Row by row at first, then in strides that cross any stretch of damage.
            start += 1 + failures**3 // 10**7
            continue
        if row is None:
            return
        start, failures = max(start, row[0]) + 1, 0
        yield {column[0]: value for column, value in zip(cursor.description[1:], row[1:], strict=True)}


def _insert(store: Store, table: str, row: dict[str, Any]) -> int:
    """A row that is there already, is garbled or belongs to no one here is left out."""
    columns = ", ".join('"{}"'.format(name.replace('"', '""')) for name in row)
    try:
        sql = f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})"
        return store.db.conn.execute(sql, [*row.values()]).rowcount
    except sqlite3.Error as error:
        if errors.code(error) not in (sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_ERROR):
            raise
        return 0


def setting(source: Store, name: str) -> Any:
    with suppress(*_UNREADABLE, json.JSONDecodeError):
        return settings.get(source, name)
    return None


def erasures(source: Store) -> list[Erasure]:
    return [Erasure(*(row[name] for name in Erasure._fields)) for row in _rows(source, "erasures")]


def punches(source: Store, target: Store, deleted: Collection[str]) -> int:
    """Adds the punches, and the people, that a backup of the same site lacks. Returns how many punches."""
    people = [row for row in _rows(source, "people") if row["uuid"] not in deleted]
    ours = {uuid for (uuid,) in target.rows("SELECT uuid FROM people")}
    with target.write():
        if any(row["uuid"] in ours for row in people):
            for row in people:
                _insert(target, "people", row)
        newer = (row for row in _rows(source, "punches") if not target.rows(_HAS_PUNCH, [row["uuid"]]))
        return sum(_insert(target, "punches", row) for row in newer if not _is_garbled(source, row))


def _is_garbled(source: Store, punch: dict[str, Any]) -> bool:
    """Two indexes hold the time as well. If both can be read and neither agrees, the row's time is wrong."""
    with suppress(*_UNREADABLE):
        return not source.rows(
            """SELECT 1 FROM punches INDEXED BY punches_by_time WHERE at = ?1 UNION ALL
            SELECT 1 FROM punches INDEXED BY punches_by_person WHERE person = ?2 AND at = ?1 LIMIT 1""",
            [punch["at"], punch["person"]],
        )
    return False


def faces(source: Store, target: Store, erased: Collection[str]) -> None:
    """Adds the samples of the people whom the target has, with their consent and the name of their key."""
    key = setting(source, "key")
    if key is None or (integrity.has_faces(target) and key != settings.get(target, "key")):
        return
    with target.write():
        for table in ("consents", "samples", "features"):
            for row in _rows(source, table):
                if row["person"] not in erased:
                    _insert(target, table, row)
        if integrity.has_faces(target):
            settings.put(target, "key", key)
