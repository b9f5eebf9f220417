"""Reads what it can from a database that may be damaged, or of an earlier version."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from storage.database import Store
from storage.erasures import Erasure
from storage.tables import settings

Row = dict[str, Any]
UNREADABLE = (sqlite3.Error, UnicodeDecodeError)
_MOST_FAILURES = 3000


def setting(store: Store, name: str) -> Any:
    with suppress(*UNREADABLE, json.JSONDecodeError):
        return settings.get(store, name)
    return None


def backup_folders(store: Store) -> list[str]:
    """Every folder that has been chosen for this database's daily backups."""
    used = setting(store, "backup folders used")
    if used is None:
        # Version 1 kept them only in the audit log.
        with suppress(*UNREADABLE):
            chosen = store.rows("SELECT detail FROM audit WHERE action = 'choose backup folder'")
            used = [place for (place,) in chosen if place != "the data folder"]
    return [*filter(None, dict.fromkeys([*(used or []), setting(store, "backup folder")]))]


class Source:
    """A database to read from. ``gaps`` names the tables of which some part could not be read."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.gaps: set[str] = set()

    def rows(self, table: str) -> Iterator[Row]:
        """Each row that can be read, in order. One query a row, so that a damaged page costs only its own."""
        start, failures = 0, 0
        while failures < _MOST_FAILURES:
            try:
                cursor = self.store.db.conn.execute(
                    f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1", [start]
                )
                row = cursor.fetchone()
            except UNREADABLE as error:
                if str(error).startswith("no such table"):
                    return
                self.gaps.add(table)
                failures += 1
                # Row by row at first, then in strides that cross any stretch of damage.
                start += 1 + failures**3 // 10**7
                continue
            if row is None:
                return
            start, failures = max(start, row[0]) + 1, 0
            yield {column[0]: value for column, value in zip(cursor.description[1:], row[1:], strict=True)}

    def keys(self, table: str, columns: str = "uuid") -> Iterator[tuple[Any, ...]]:
        """A table's primary keys, from their index, which damage to the table spares. Raises if it is damaged."""
        return self.store.db.conn.execute(
            f"SELECT {columns} FROM {table} INDEXED BY sqlite_autoindex_{table}_1 ORDER BY {columns}"
        )

    @cached_property
    def people(self) -> dict[str, Row]:
        return {row["uuid"]: row for row in self.rows("people")}

    @cached_property
    def erasures(self) -> list[Erasure]:
        return [Erasure(*(row[name] for name in Erasure._fields)) for row in self.rows("erasures")]

    @cached_property
    def twins(self) -> list[tuple[str, ...]] | None:
        """The pairs of twins, or None if some may be missing."""
        pairs: list[tuple[str, ...]] = [(row["person"], row["twin"]) for row in self.rows("twins")]
        if "twins" not in self.gaps:
            return pairs
        with suppress(*UNREADABLE):
            return [*self.keys("twins", "person, twin")]
        return None

    def purges(self) -> set[str]:
        """The UUIDs of the erasures that its audit log shows to be purges. Version 1 has no other mark."""
        with suppress(*UNREADABLE):
            rows = self.store.rows(
                """SELECT uuid FROM erasures JOIN audit USING (person)
                WHERE extent = 'face' AND action = 'purge leaver''s face' AND abs(audit.at - erasures.at) < 2"""
            )
            return {uuid for (uuid,) in rows}
        return set()

    def has_garbled_time(self, punch: Row) -> bool:
        """Two indexes hold the time as well. If both can be read and neither agrees, the row's time is wrong."""
        with suppress(*UNREADABLE):
            return not self.store.rows(
                """SELECT 1 FROM punches INDEXED BY punches_by_time WHERE at = ?1 UNION ALL
                SELECT 1 FROM punches INDEXED BY punches_by_person WHERE person = ?2 AND at = ?1 LIMIT 1""",
                [punch["at"], punch["person"]],
            )
        return False
