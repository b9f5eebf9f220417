"""The triggers that notice what a station writes, whichever process or code writes it.

They go by the row in ``write_mode``. With none, a fact is put in the outbox and a shared record is refused.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from storage.database import Store
from storage.sharing import shapes
from storage.sharing.shapes import Row, Shape, all_of, listed

_PREFIX = "sharing_"
_NO_MODE = "NOT EXISTS (SELECT 1 FROM write_mode)"
_CAPTURING = "EXISTS (SELECT 1 FROM write_mode WHERE mode = 'capturing')"


@dataclass(slots=True)
class Changes:
    """The rows that a transaction wrote, as they ended up, and the keys of those that it deleted."""

    rows: dict[Shape, list[Row]] = field(default_factory=dict)
    deleted: dict[Shape, list[Row]] = field(default_factory=dict)


@contextmanager
def mode(db: sqlite3.Connection, name: Literal["fetching", "forgetting"]) -> Iterator[None]:
    """Sets the triggers' mode for a block. Use it inside a transaction, which an error must roll back."""
    db.execute("INSERT INTO write_mode VALUES (?)", [name])
    yield
    db.execute("DELETE FROM write_mode")


def install(store: Store) -> None:
    with store.write_here() as db:
        remove(store)
        for sql in _wanted().values():
            db.execute(sql)


def is_installed(store: Store) -> bool:
    """Whether the database has exactly the right triggers. It does not after a restore, or an upgrade of its tables."""
    return _installed(store) == _wanted()


def _wanted() -> dict[str, str]:
    return dict(trigger for shape in shapes.everything() for trigger in _triggers(shape))


def remove(store: Store) -> None:
    with store.write_here() as db:
        for name in _installed(store):
            db.execute(f"DROP TRIGGER {name}")


def _installed(store: Store) -> dict[str, str]:
    query = "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND name GLOB ?"
    return dict(store.rows(query, [f"{_PREFIX}*"]))


def _triggers(shape: Shape) -> Iterator[tuple[str, str]]:
    def trigger(name: str, event: str, *body: str, table: str = shape.name) -> tuple[str, str]:
        name = f"{_PREFIX}{shape.name}_{name}"
        return name, f"CREATE TRIGGER {name} AFTER {event} ON {table} BEGIN {''.join(body)} END"

    def note(log: str, row: str, condition: str) -> str:
        return f"""INSERT INTO {log} ("table", key)
            SELECT '{shape.name}', json_array({listed(shape.key, row)}) WHERE {condition};"""

    def noticed(row: str, captured: str = "true") -> str:
        sql = note("changed_rows", row, f"{_CAPTURING} AND {captured}")
        if shape.sharing.kind == "fact":
            counts = (
                f"{row}batch IS NULL OR {row}batch NOT IN unfinished_imports" if shape.is_imported else "1"
            )
            sql += note("outbox", row, f"{_NO_MODE} AND ({counts})")
        elif shape.sharing.kind != "own":
            refusal = f"RAISE(ABORT, '{shape.name} can be changed only with the server')"
            sql += f"SELECT {refusal} WHERE {_NO_MODE} AND {shape.is_sent(row)};"
        return sql

    yield trigger("added", "INSERT", noticed("new."))
    if not shape.sharing.is_final:
        old_key = note("changed_rows", "old.", _CAPTURING)
        yield trigger("changed", f"UPDATE OF {listed(shape.columns)}", old_key, noticed("new."))
    if shape.changes_parent:
        yield trigger("deleted", "DELETE", note("changed_rows", "old.", _CAPTURING))
    elif shape.sharing.kind != "fact":
        # A row that goes with its parent goes with it everywhere, and needs no word of its own.
        yield trigger("deleted", "DELETE", noticed("old.", shape.parents_exist("old.")))
    if shape.is_imported:
        finished = enqueue_sql(shape, f"batch = old.batch AND NOT {_CAPTURING}")
        yield trigger("imported", "DELETE", f"{finished};", table="unfinished_imports")


def enqueue_sql(shape: Shape, condition: str) -> str:
    """Returns the SQL that puts a table's facts in the outbox, in the order in which they were stored."""
    return f"""INSERT INTO outbox ("table", key)
        SELECT '{shape.name}', json_array({listed(shape.key)}) FROM {shape.name} NOT INDEXED WHERE {condition}"""


def matches_key(shape: Shape, key: str) -> str:
    """Returns the SQL condition that row ``t`` has a key that is given as a JSON list."""
    return all_of(f"""t."{name}" = json_extract({key}, '$[{n}]')""" for n, name in enumerate(shape.key))


def captured(store: Store) -> Changes:
    """Returns what the open transaction has changed in the mode "capturing"."""
    changes, tables = Changes(), {name for (name,) in store.rows('SELECT DISTINCT "table" FROM changed_rows')}
    for shape in shapes.everything():
        if shape.name in tables:
            found = store.rows(
                f"""SELECT c.key, t."{shape.key[0]}" IS NULL, {listed(shape.columns, "t.")}
                FROM (SELECT key, min(rowid) AS number FROM changed_rows WHERE "table" = ? GROUP BY key) c
                LEFT JOIN {shape.name} t ON {matches_key(shape, "c.key")} ORDER BY c.number""",
                [shape.name],
            )
            changes.rows[shape] = [row[2:] for row in found if not row[1]]
            changes.deleted[shape] = [tuple(json.loads(row[0])) for row in found if row[1]]
    return changes
