"""Every row about one person. Tables are found by their reference to people, so a new one is never missed."""

from typing import Any

from storage.database import Store

# Face data is read through the vault, and a short PIN could be guessed from its hash.
_LEFT_OUT = {"crop", "hash"}
_NAMED = """SELECT uuid, name FROM classes UNION ALL SELECT uuid, name FROM rotations
    UNION ALL SELECT uuid, name FROM shifts UNION ALL SELECT uuid, first || ' to ' || last FROM periods
    UNION ALL SELECT meetings.uuid, name || ', ' || day FROM meetings JOIN classes ON classes.uuid = course"""


def rows_about(store: Store, person: str) -> dict[str, tuple[list[str], list[Any]]]:
    """Returns the column names and rows of each table that has rows about this person."""
    links = store.rows(
        """SELECT name, min("from") FROM sqlite_schema, pragma_foreign_key_list(name)
        WHERE type = 'table' AND "table" = 'people' GROUP BY name"""
    )
    found = {}
    for table, link in [("people", "uuid"), *links]:
        columns = [name for name in store.db.table(table).columns_dict if name not in {link, *_LEFT_OUT}]
        listed = ", ".join(f'"{name}"' for name in columns)
        if rows := store.rows(f'SELECT {listed} FROM "{table}" WHERE "{link}" = ?', [person]):
            found[table] = columns, rows
    return found


def names(store: Store) -> dict[str, str]:
    """Returns a readable name for the UUID of each class, meeting, schedule and pay period."""
    return dict(store.rows(_NAMED))


def engines(store: Store, person: str) -> list[str]:
    return [name for (name,) in store.rows("SELECT DISTINCT engine FROM features WHERE person = ?", [person])]
