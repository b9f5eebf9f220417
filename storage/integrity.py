"""Whether a database is sound, and what it holds."""

import sqlite3
from dataclasses import dataclass

from sqlite_utils.db import quote_identifier

from resources.language import tr
from storage import errors, migrations
from storage.database import Store
from storage.tables import imports, settings

_MOST_FAULTS = 5


@dataclass(frozen=True, slots=True)
class Summary:
    people: int
    punches: int
    faces: int
    """How many people have face samples."""


def faults(store: Store) -> list[str]:
    """Lists the damage in a database. Raises only for other trouble, such as a newer version or a failing disk."""
    try:
        if not migrations.applied(store.db):
            return [tr("it is not a Rollbook database")]
        # Each row is looked up in each index, which thrashes the usual 2 MB cache.
        store.widen_cache()
        present = migrations.schema(store.db)
        expected = migrations.expected_schema(store.db)
        found = [
            tr("{name} is missing or altered").format(name=name)
            for (kind, name), sql in expected.items()
            if present.get((kind, name)) != sql
        ]
        found = found or [
            line for (line,) in store.rows(f"PRAGMA integrity_check({_MOST_FAULTS})") if line != "ok"
        ]
        if not found:
            fault = tr("rows of {table} refer to missing {parent}")
            orphans = store.rows('SELECT DISTINCT "table", parent FROM pragma_foreign_key_check')
            found = [fault.format(table=table, parent=parent) for table, parent in orphans]
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if not errors.is_garbled(error):
            raise
        found = [str(error)]
    return [" ".join(fault.split())[:200] for fault in found[:_MOST_FAULTS]]


def require_sound(store: Store) -> None:
    if faults(store):
        raise errors.Damaged(*errors.DAMAGED.args)


def drop_foreign_triggers(store: Store) -> None:
    """Drops any trigger that is not the schema's: a station's, which a copy must not have, or a stranger's."""
    for kind, name in migrations.schema(store.db).keys() - migrations.expected_schema(store.db).keys():
        if kind == "trigger":
            store.rows(f"DROP TRIGGER {quote_identifier(name)}")


def counted_punches(store: Store) -> str:
    """Returns the SQL condition that leaves out the punches of unfinished imports. Version 1 has none."""
    if "unfinished_imports" in store.db.table_names() and store.rows("SELECT 1 FROM unfinished_imports"):
        return imports.IN_EFFECT
    return "1"


def summary(store: Store) -> Summary:
    [counts] = store.rows(
        f"""SELECT (SELECT count(*) FROM people), (SELECT count(*) FROM punches WHERE {counted_punches(store)}),
        (SELECT count(DISTINCT person) FROM samples)"""
    )
    return Summary(*counts)


def has_people(store: Store) -> bool:
    return bool(store.rows("SELECT 1 FROM people LIMIT 1"))


def has_faces(store: Store) -> bool:
    return bool(store.rows("SELECT 1 FROM samples LIMIT 1"))


def last_written(store: Store) -> int:
    """Returns the latest Unix second that the computer's clock showed during recent writes."""
    [(latest,)] = store.rows(
        """SELECT max(at) FROM (
            SELECT * FROM (SELECT recorded_at AS at, station FROM punches ORDER BY rowid DESC LIMIT 200)
            UNION ALL SELECT * FROM (SELECT at, station FROM audit ORDER BY id DESC LIMIT 200))
        WHERE station IN ('', ?)""",
        [settings.get(store, "station")],
    )
    return latest or 0
