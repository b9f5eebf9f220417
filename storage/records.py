"""Keeps frozen dataclasses in tables whose columns have the same names as their fields."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any, Generic, Self, TypeVar, get_args, get_origin, get_type_hints

from storage import values
from storage.database import Store

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Editable:
    """A record that remembers the values it was read with, as do the copies that ``replace`` makes of it."""

    _as_read: dict[str, Any] | None = field(default=None, compare=False, repr=False, kw_only=True)
    _saved: list[tuple[str, Any]] = field(default_factory=list, compare=False, repr=False, kw_only=True)
    """The fields and values that have been saved from any copy of it."""

    def as_stored(self) -> Self:
        """Marks a record that has just been read or saved as unedited, and returns it."""
        object.__setattr__(self, "_as_read", self.values())
        object.__setattr__(self, "_saved", [])
        return self

    def values(self) -> dict[str, Any]:
        """Returns its fields by name."""
        names: tuple[str, ...] = self.__match_args__
        return {name: getattr(self, name) for name in names}

    def edits(self) -> dict[str, Any] | None:
        """Returns the fields changed since it was read. None for a new record, or a copy with a new UUID."""
        if self._as_read is None:
            return None
        changes = {
            name: getattr(self, name) for name, was in self._as_read.items() if getattr(self, name) != was
        }
        return None if "uuid" in changes else changes

    def clashes_with(self, current: Self) -> list[str]:
        """Returns the edited fields to which someone else has meanwhile given a third value."""
        edits = self.edits() or {}
        ours = [*(self._as_read or {}).items(), *edits.items(), *self._saved]
        return [name for name in edits if (name, getattr(current, name)) not in ours]

    def note_saving(self) -> None:
        """Remembers its edits, so that a later edit of the same copy does not clash with them."""
        self._saved.extend((self.edits() or {}).items())


E = TypeVar("E", bound=Editable)


def _tuples(value: Any) -> Any:
    """Turns the lists that JSON gives into tuples, at every depth."""
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


_READERS: dict[Any, Callable[[Any], Any]] = {
    datetime: values.instant,
    date: date.fromisoformat,
    time: time.fromisoformat,
    bool: bool,
    tuple: lambda text: _tuples(json.loads(text)),
}


def _reader(hint: Any) -> Callable[[Any], Any] | None:
    kinds = get_origin(hint), hint, *get_args(hint)
    return next((_READERS[kind] for kind in kinds if kind in _READERS), None)


def _stored(value: object) -> object:
    if isinstance(value, datetime):
        return values.seconds(value)
    if isinstance(value, date | time):
        return value.isoformat()
    return json.dumps(value) if isinstance(value, tuple) else value


class Records(Generic[T]):
    """One table of records. ``key`` names the columns that identify one, and ``order`` sorts results."""

    def __init__(self, table: str, kind: type[T], *, key: str = "uuid", order: str = "rowid") -> None:
        hints = {name: hint for name, hint in get_type_hints(kind).items() if not name.startswith("_")}
        self._table, self._kind, self._key, self._order = table, kind, key, order
        self._names = list(hints)
        self._columns = ", ".join(f'"{name}"' for name in hints)
        # Setting a key, even to itself, makes SQLite go through every row that may refer to it.
        self._updated = [
            f'"{name}"' for name in [one for one in hints if one not in key.split(", ")] or hints
        ]
        self._readers = [_reader(hint) for hint in hints.values()]

    def where(self, store: Store, condition: str, *arguments: object) -> list[T]:
        """Returns the records that meet an SQL condition. Only for use within ``storage``."""
        rows = store.rows(
            f"SELECT {self._columns} FROM {self._table} WHERE {condition} ORDER BY {self._order}",
            [*map(_stored, arguments)],
        )
        # By column, so that those which are stored as they are cost nothing.
        found = map(self._kind, *map(_read, self._readers, zip(*rows, strict=True))) if rows else ()
        return [record.as_stored() if isinstance(record, Editable) else record for record in found]

    def find(self, store: Store, **equal: object) -> list[T]:
        """Returns the records that have these values, or all records if none is given."""
        return self.where(store, _matching(equal), *equal.values())

    def one(self, store: Store, **equal: object) -> T | None:
        return next(iter(self.find(store, **equal)), None)

    def save(self, store: Store, records: Iterable[T], *, update: bool = True, **when_new: object) -> None:
        """Adds each record, or with ``update`` changes the one with its key. ``when_new`` fills other columns."""
        # sqlite-utils' upsert_all is five times slower, and an import can bring millions of rows.
        new = ", ".join(f"{name} = excluded.{name}" for name in self._updated)
        sql = f"""INSERT INTO {self._table} ({", ".join([self._columns, *when_new])})
            VALUES ({", ".join("?" * (len(self._names) + len(when_new)))})
            ON CONFLICT ({self._key}) DO {f"UPDATE SET {new}" if update else "NOTHING"}"""
        rows = ([*(getattr(record, name) for name in self._names), *when_new.values()] for record in records)
        with store.write_to(self._table) as db:
            db.executemany(sql, ([*map(_stored, row)] for row in rows))

    def delete(self, store: Store, **equal: object) -> None:
        with store.write_to(self._table):
            store.db.table(self._table).delete_where(_matching(equal), [*map(_stored, equal.values())])


def _read(reader: Callable[[Any], Any] | None, column: Sequence[object]) -> Sequence[object]:
    return [None if value is None else reader(value) for value in column] if reader else column


def _matching(names: Iterable[str]) -> str:
    return " AND ".join(f'"{name}" IS ?' for name in names) or "1"
