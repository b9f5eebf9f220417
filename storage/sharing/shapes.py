"""Each table's columns, key and references, read from the SQLite schema. The server's tables are made from them."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from sqlite_utils import Database

from storage.kinds import TABLES, Sharing
from storage.migrations import migrations

Row = tuple[Any, ...]


class Parent(NamedTuple):
    """A column that refers to a row of another table, or of its own."""

    column: str
    table: str
    key: str
    is_optional: bool
    """Whether the row stays, with no reference, when its parent is deleted."""


@dataclass(frozen=True, eq=False)
class Shape:
    """One table, as it is exchanged with the server."""

    name: str
    sharing: Sharing
    types: dict[str, str]
    """The SQLite type of each column that is sent, in the order of a ``Row``."""
    required: frozenset[str]
    key: tuple[str, ...]
    parents: tuple[Parent, ...]
    unique: tuple[str, ...]
    """Other columns in which no two rows may be alike, such as a person's ID."""
    zeroed: tuple[str, ...]
    """A station's own columns that need a value in a new row."""

    @property
    def columns(self) -> list[str]:
        return [*self.types]

    @property
    def is_imported(self) -> bool:
        """Whether a row may belong to an unfinished import, and so count for nothing yet."""
        return "batch" in self.sharing.own_columns

    @property
    def has_editions(self) -> bool:
        """Whether the server notes on each row the edition that last changed it."""
        return self.sharing.kind == "shared" or self.sharing.is_edited

    @cached_property
    def is_replaceable(self) -> bool:
        """Whether a row may be deleted because another copy lacks it. Not so a fact, or a row that facts refer to."""
        facts_parents = {one.table for fact in of_kind("fact") for one in fact.parents}
        return self.sharing.kind != "fact" and self.name not in facts_parents

    @property
    def changes_parent(self) -> bool:
        """Whether a row may be given its parent later. It then needs a tombstone, for stations that missed that."""
        return any(one.column in self.sharing.merged for one in self.parents)

    @property
    def has_tombstones(self) -> bool:
        """Whether the server keeps the keys of deleted rows, for the other stations to fetch."""
        return self.sharing.kind == "shared" or self.changes_parent

    def key_of(self, row: Row) -> Row:
        columns = self.columns
        return tuple(row[columns.index(name)] for name in self.key)

    def is_sent(self, prefix: str = "") -> str:
        """Returns the SQL condition for a row that is not the station's own."""
        names = ", ".join(f"'{name}'" for name in self.sharing.own_names)
        return f"{prefix}name NOT IN ({names})" if names else "true"

    def parents_exist(self, prefix: str, *, own_table: bool = False) -> str:
        """Returns the SQL condition, for either database, that what a row cannot do without is there."""
        return all_of(
            f'({prefix}"{one.column}" IS NULL OR {_parent_key(one, prefix)} IS NOT NULL)'
            for one in self.parents
            if not one.is_optional and (own_table or one.table != self.name)
        )

    def value(self, column: str, prefix: str) -> str:
        """Returns the SQL for a column of a new row. An optional reference to a row that has gone is dropped."""
        optional = (
            _parent_key(one, prefix) for one in self.parents if one.is_optional and one.column == column
        )
        return next(optional, f'{prefix}"{column}"')


def _parent_key(parent: Parent, prefix: str) -> str:
    """Returns the SQL that gives the key of a row's parent, or null if that is not there."""
    return f'(SELECT p."{parent.key}" FROM "{parent.table}" p WHERE p."{parent.key}" = {prefix}"{parent.column}")'


def all_of(conditions: Iterable[str]) -> str:
    return " AND ".join(conditions) or "true"


def listed(columns: Iterable[str], prefix: str = "") -> str:
    """Returns column names for SQL: quoted, and joined with commas."""
    return ", ".join(f'{prefix}"{name}"' for name in columns)


@cache
def everything() -> tuple[Shape, ...]:
    """Returns the tables that hold data, each after those that it refers to."""
    with closing(Database(memory=True, execute_plugins=False)) as db:
        migrations.apply(db)
        shapes = {
            name: _read(db, name)
            for name in db.table_names()
            if name in TABLES and TABLES[name].kind != "bookkeeping"
        }
    order = TopologicalSorter(
        {name: [one.table for one in shape.parents if one.table != name] for name, shape in shapes.items()}
    )
    return tuple(shapes[name] for name in order.static_order())


def of_kind(*kinds: str) -> list[Shape]:
    return [shape for shape in everything() if shape.sharing.kind in kinds]


def named(name: str) -> Shape:
    return next(shape for shape in everything() if shape.name == name)


def on_server() -> list[Shape]:
    return of_kind("fact", "shared", "server")


def _read(db: Database, name: str) -> Shape:
    sharing, table = TABLES[name], db.table(name)
    sent = [column for column in table.columns if column.name not in sharing.own_columns]
    key = sharing.key or tuple(table.pks)
    links = db.execute('SELECT "from", "table", on_delete FROM pragma_foreign_key_list(?)', [name]).fetchall()
    parents = tuple(Parent(column, to, db.table(to).pks[0], how == "SET NULL") for column, to, how in links)
    single = (index.columns[0] for index in table.indexes if index.unique and len(index.columns) == 1)
    return Shape(
        name,
        sharing,
        {column.name: column.type for column in sent},
        frozenset(column.name for column in sent if column.notnull),
        key,
        parents,
        tuple(column for column in single if column not in (*key, *(one.column for one in parents))),
        tuple(
            column.name
            for column in table.columns
            if column not in sent and column.notnull and column.default_value is None
        ),
    )
