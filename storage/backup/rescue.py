"""Brings a backup up to date with the records that can still be read from the database that it replaces.

Those records are first copied to a scratch database and upgraded, so that every version is read alike. A table that
was read whole then replaces the backup's. From any other, only the rows that the backup lacks are added.
Punches and faces are left to ``carry_over``.
"""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from storage import migrations
from storage.backup import salvage
from storage.backup.salvage import UNREADABLE, Source
from storage.database import Store, draft_in
from storage.errors import TooNew
from storage.sharing import incoming, shapes
from storage.sharing.shapes import Row, Shape, listed
from storage.tables.imports import IN_EFFECT

_LEFT_TO_CARRY_OVER = {"punches", "consents", "samples", "erasures"}
# The restore settles these itself: which station this is, and where its backups go.
_SETTINGS_LEFT = "station", "server", "login", "key", salvage.FOLDER_SETTING, salvage.USED_SETTING
# The tables of each set make sense only together, so all of them are taken or none.
_TOGETHER = (
    {"shifts", "rotations", "assignments"},
    {"policies", "policy_assignments"},
    {"periods", "frozen_days", "frozen_people", "adjustments"},
)


@dataclass(frozen=True, slots=True)
class _Rebuilt:
    """A sound database of the newest version, made from the rows that a source could give."""

    store: Store
    whole: set[str]
    partial: set[str]
    """The tables of which some row is missing. One that the source's version never had is in neither set."""


class Rescue:
    """Make it before anyone or any audit entry is added to the backup. ``deleted`` are deleted people's UUIDs."""

    def __init__(self, backup: Store, deleted: Collection[str]) -> None:
        self._backup, self._deleted = backup, deleted
        self._people = {uuid for (uuid,) in backup.rows("SELECT uuid FROM people")} - {*deleted}
        self._last_entry = backup.rows("SELECT uuid FROM audit ORDER BY id DESC LIMIT 1")

    def take_records(self, source: Source) -> set[str] | None:
        """Takes in a source's changes. Returns the tables that may lack some, or None if any table may."""
        wanted = [one for one in shapes.of_kind("fact", "shared") if one.name not in _LEFT_TO_CARRY_OVER]
        with _rebuild(source, wanted, self._backup) as rebuilt:
            is_later = self._is_later(source, rebuilt)
            # Their other rows stay here, and are dropped as orphans when they are taken into the backup.
            rebuilt.store.db.conn.executemany("DELETE FROM people WHERE uuid = ?", zip(self._deleted))
            incomplete = {*rebuilt.partial}
            skipped = {name for tables in _TOGETHER if tables & incomplete for name in tables}
            for shape in wanted:
                if shape.name in skipped or not (is_later or shape.sharing.kind == "fact"):
                    continue
                try:
                    _take(rebuilt.store, self._backup, shape, whole=is_later and shape.name in rebuilt.whole)
                except sqlite3.IntegrityError:
                    incomplete.add(shape.name)
            return incomplete if is_later and rebuilt.whole else None

    def _is_later(self, source: Source, rebuilt: _Rebuilt) -> bool:
        """Whether the source went on from where the backup stops. An older one must not undo the backup's changes."""
        has_everyone = "people" in rebuilt.partial or self._people <= source.people.keys()
        # A restore keeps the later log but takes the records back, so a source restored since then proves nothing.
        follows = """SELECT 1 FROM audit last WHERE uuid = ?
            AND NOT EXISTS (SELECT 1 FROM audit WHERE id > last.id AND action = 'restore backup')"""
        return has_everyone and all(rebuilt.store.rows(follows, entry) for entry in self._last_entry)


def keep_audit_log(source: Source, backup: Store) -> None:
    """Adds the audit entries that the backup lacks, so that a restore hides no act."""
    audit = shapes.named("audit")
    # The upgrade of version 1's entries needs the settings. A newer Rollbook's entries cannot be read.
    with suppress(TooNew), _rebuild(source, [shapes.named("settings"), audit], backup) as rebuilt:
        _take(rebuilt.store, backup, audit, whole=False)


@contextmanager
def _rebuild(source: Source, wanted: list[Shape], backup: Store) -> Iterator[_Rebuilt]:
    """Copies some tables of a source to a scratch database beside the backup."""
    with draft_in(backup.folder) as draft, Store.of_file(draft) as scratch:
        for pragma in ("journal_mode", "synchronous", "foreign_keys"):
            scratch.rows(f"PRAGMA {pragma} = OFF")
        migrations.apply_only(scratch.db, _versions(source))
        present = [shape for shape in wanted if shape.name in scratch.db.table_names()]
        with scratch.write_here():
            for row in source.rows("unfinished_imports"):
                salvage.insert(scratch, "unfinished_imports", row)
            whole = {shape.name for shape in present if _copy(source, scratch, shape)}
            migrations.migrations.apply(scratch.db)
        yield _Rebuilt(scratch, whole, {shape.name for shape in present} - whole)


def _versions(source: Source) -> list[str]:
    """Returns the source's schema versions. If their list is damaged, tells them by a table that version 2 added."""
    with suppress(*UNREADABLE):
        if versions := migrations.applied(source.store.db):
            return versions
    return ["v1", "v2"] if source.has("accounts") else ["v1"]


def _copy(source: Source, scratch: Store, shape: Shape) -> bool:
    """Copies a table's readable rows. Returns whether those were all of them."""
    if not source.has(shape.name):
        return False
    is_whole = True
    for row in source.rows(shape.name):
        # A torn page leaves zeros in a text. Only an imported file may have brought them.
        is_torn = not shape.is_imported and any(
            isinstance(cell, str) and "\0" in cell for cell in row.values()
        )
        if is_torn or not salvage.insert(scratch, shape.name, row):
            is_whole = False
    # The index of keys, if it can be read, shows a row that has vanished or whose key is garbled.
    with suppress(*UNREADABLE):
        key = ", ".join(shape.key)
        is_whole &= {*source.keys(shape.name, key)} == {*scratch.rows(f"SELECT {key} FROM {shape.name}")}
    return is_whole and shape.name not in source.gaps


def _take(scratch: Store, backup: Store, shape: Shape, *, whole: bool) -> None:
    """Makes a table of the backup the same as a ``whole`` one. Otherwise only adds the rows that it lacks."""
    condition = f"name NOT IN {_SETTINGS_LEFT}" if shape.name == "settings" else "true"
    rows: Iterator[Row] = scratch.db.conn.execute(
        f"""SELECT {listed(shape.columns)} FROM {shape.name} NOT INDEXED
        WHERE {IN_EFFECT if shape.is_imported else condition}"""
    )
    keys = f"SELECT {listed(shape.key)} FROM {shape.name}"
    with incoming.gathering(backup) as new:
        if not whole:
            held = {*backup.rows(keys)}
            rows = (row for row in rows if shape.key_of(row) not in held)
        elif shape.name == "classes":
            # ``apply`` keeps a class that is merely absent, since meetings refer to it.
            new.delete(shape, {*backup.rows(keys)} - {*scratch.rows(keys)})
        new.add(shape, rows)
        with backup.write():
            new.apply(is_whole=whole)
