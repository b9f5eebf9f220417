"""The schema's versions. A released version's SQL never changes: a later change is a new folder.

Erasure also runs on copies made by earlier versions, so its SQL must suit them all.
"""

from collections.abc import Iterable
from contextlib import closing
from functools import cache
from importlib.resources import files

from sqlite_utils import Database, Migrations

from resources.language import tr
from storage.errors import TooNew

migrations = Migrations("rollbook")

Schema = dict[tuple[str, str], str]
"""The SQL of each table, index and trigger, by its type and name."""


def _run(db: Database, version: str) -> None:
    scripts = files("storage").joinpath("schema", version).iterdir()
    for script in sorted(scripts, key=lambda path: path.name):
        db.executescript(script.read_text(encoding="utf-8"))


migrations(name="v1")(lambda db: _run(db, "v1"))
migrations(name="v2")(lambda db: _run(db, "v2"))


def applied(db: Database) -> list[str]:
    """Returns the versions that a database has been through, without writing. Refuses one from a later Rollbook."""
    if migrations.migrations_table not in db.table_names():
        return []
    names = [migration.name for migration in migrations.applied(db)]
    with closing(Database(memory=True, execute_plugins=False)) as empty:
        known = {migration.name for migration in migrations.pending(empty)}
    if not known.issuperset(names):
        raise TooNew(
            tr("This data was written by a newer version of Rollbook, and has been left untouched."),
            tr("Install the newer version to use it."),
        )
    return names


def apply_only(empty: Database, versions: Iterable[str]) -> None:
    """Gives an empty database the schema of an earlier or the present Rollbook."""
    later = {migration.name for migration in migrations.pending(empty)} - {*versions}
    migrations.apply(empty, stop_before=later)


def schema(db: Database) -> Schema:
    rows = db.execute(
        "SELECT type, name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' AND tbl_name != ?",
        [migrations.migrations_table],
    )
    return {(kind, name): sql for kind, name, sql in rows}


def expected_schema(db: Database) -> Schema:
    """Returns the schema that a new database of the same version has."""
    return _schema_after(tuple(applied(db)))


@cache
def _schema_after(versions: tuple[str, ...]) -> Schema:
    with closing(Database(memory=True, execute_plugins=False)) as fresh:
        apply_only(fresh, versions)
        return schema(fresh)
