"""Reads what it can from a database that may be damaged, or of an earlier version."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from sqlite_utils.db import quote_identifier

from storage import errors
from storage.database import Store
from storage.erasures import Erasure
from storage.tables import settings

Row = dict[str, Any]
UNREADABLE = (sqlite3.Error, UnicodeDecodeError)
FOLDER_SETTING, USED_SETTING = "backup folder", "backup folders used"
_LONGEST_GAP_ROWS = 2_000_000
_ROW_BY_ROW = 200


def setting(store: Store, name: str) -> Any:
    """Returns a setting, or None if it is missing or cannot be read."""
    with suppress(*UNREADABLE, json.JSONDecodeError):
        return settings.get(store, name)
    return None


def backup_folders(store: Store) -> list[str]:
    """Returns every folder that has ever been chosen for this database's daily backups."""
    used = setting(store, USED_SETTING)
    if used is None:
        # Version 1 kept them only in the audit log.
        with suppress(*UNREADABLE):
            chosen = store.rows("SELECT detail FROM audit WHERE action = 'choose backup folder'")
            used = [place for (place,) in chosen if place != "the data folder"]
    return [*filter(None, dict.fromkeys([*(used or []), setting(store, FOLDER_SETTING)]))]


def insert(store: Store, table: str, row: Row, on_conflict: str = "IGNORE") -> bool:
    """Inserts a salvaged row. Returns False if it is already there, is garbled, or belongs to no one here."""
    columns = ", ".join(map(quote_identifier, row))
    try:
        sql = f"INSERT OR {on_conflict} INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})"
        return store.db.conn.execute(sql, [*row.values()]).rowcount > 0
    except sqlite3.Error as error:
        if errors.code(error) not in (
            sqlite3.SQLITE_CONSTRAINT,
            sqlite3.SQLITE_MISMATCH,
            sqlite3.SQLITE_ERROR,
        ):
            raise
        return False


class Source:
    """A database to read from. ``gaps`` names the tables of which some part could not be read."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.gaps: set[str] = set()

    def rows(self, table: str) -> Iterator[Row]:
        """Yields each row that can be read, in order. One query a row, so that damage loses no other rows."""
        start, skipped = 0, 0
        while skipped < _LONGEST_GAP_ROWS:
            try:
                cursor = self.store.db.conn.execute(
                    f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1", [start + skipped]
                )
                row = cursor.fetchone()
            except UNREADABLE as error:
                if str(error).startswith("no such table"):
                    return
                if str(error) == "no such column: rowid":
                    yield from self._rows_until_damage(table)
                    return
                self.gaps.add(table)
                if errors.code(error) == sqlite3.SQLITE_NOTADB:
                    return
                # Row by row at first. Then each step is 0.5% of the gap so far, to cross a long one quickly.
                skipped += 1 + skipped // _ROW_BY_ROW
                continue
            if row is None:
                return
            start, skipped = max(start + skipped, row[0]) + 1, 0
            cells = zip(cursor.description[1:], row[1:], strict=True)
            # SQLite makes a face's padding itself, and refuses a row that brings its own.
            yield {column[0]: value for column, value in cells if column[0] != "padding"}

    def _rows_until_damage(self, table: str) -> Iterator[Row]:
        """Reads a table WITHOUT ROWID, in which there is no way to step over damage."""
        try:
            yield from self.store.db.query(f"SELECT * FROM {table}")
        except UNREADABLE:
            self.gaps.add(table)

    def has(self, table: str) -> bool:
        with suppress(*UNREADABLE):
            return table in self.store.db.table_names()
        return False

    def keys(self, table: str, columns: str = "uuid") -> Iterator[tuple[Any, ...]]:
        """Reads a table's primary keys from their index, which may outlast the table. Raises if it is damaged too."""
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
        """Returns the UUIDs of the erasures that the audit log shows as purges, the only sign in version 1."""
        with suppress(*UNREADABLE):
            rows = self.store.rows(
                """SELECT erasures.uuid FROM erasures JOIN audit USING (person)
                WHERE extent = 'face' AND action = 'purge leaver''s face' AND abs(audit.at - erasures.at) < 2"""
            )
            return {uuid for (uuid,) in rows}
        return set()

    def has_garbled_time(self, punch: Row) -> bool:
        """Whether a punch's time is wrong: the two indexes that also hold it can be read, and neither agrees."""
        with suppress(*UNREADABLE):
            return not self.store.rows(
                """SELECT 1 FROM punches INDEXED BY punches_by_time WHERE at = ?1 UNION ALL
                SELECT 1 FROM punches INDEXED BY punches_by_person WHERE person = ?2 AND at = ?1 LIMIT 1""",
                [punch["at"], punch["person"]],
            )
        return False
