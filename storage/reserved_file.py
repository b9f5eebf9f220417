"""A queue of texts in a small SQLite file whose room is set aside in advance, so that it works on a full disk."""

import sqlite3
import threading
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from storage import errors, files
from storage.database import Connection

# Enough for about 4,000 punches.
_RESERVED_BYTES = 1_000_000
_BUSY_SECONDS = 2


class ReservedFile:
    """The queue, safe to share between threads and processes. It raises no disk error, so check-in goes on."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        self._db: Connection | None = None
        self.was_damaged = False
        """Whether the file could not be read, and was replaced by an empty one."""
        with suppress(OSError, sqlite3.Error):
            try:
                self._open(path)
            except sqlite3.Error as error:
                if not errors.is_damage(error):
                    raise
                self.close()
                path.unlink()
                self.was_damaged = True
                self._open(path)

    def _open(self, path: Path) -> None:
        files.make_private(path)
        self._db = sqlite3.connect(path, _BUSY_SECONDS, check_same_thread=False, factory=Connection)
        # A journal that is kept and written over needs no new room on the disk.
        self._db.executescript(
            """PRAGMA journal_mode = PERSIST; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
            CREATE TABLE IF NOT EXISTS entries (number INTEGER PRIMARY KEY AUTOINCREMENT, entry TEXT);
            CREATE TABLE IF NOT EXISTS reserve (zeros BLOB);
            SELECT * FROM entries"""
        )
        if path.stat().st_size < _RESERVED_BYTES:
            self._reserve()

    def read(self) -> dict[int, str]:
        """Returns the texts in order, by their numbers, which are never used twice."""
        with self._lock, suppress(sqlite3.Error):
            if self._db:
                return dict(self._db.execute("SELECT number, entry FROM entries ORDER BY number"))
        return {}

    def add(self, texts: Iterable[str]) -> bool:
        """Appends the texts, and returns whether they reached the disk."""
        return self._change("INSERT INTO entries (entry) VALUES (?)", [[text] for text in texts])

    def remove(self, numbers: Collection[int]) -> None:
        if numbers and self._change("DELETE FROM entries WHERE number = ?", [[n] for n in numbers]):
            self._reserve()

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()

    def _reserve(self) -> None:
        """Grows the file and its journal to their full size, and writes zeros over what the journal held."""
        if self._change("INSERT INTO reserve VALUES (zeroblob(?))", [[_RESERVED_BYTES]]):
            self._change("DELETE FROM reserve WHERE rowid", [[]])

    def _change(self, sql: str, rows: Sequence[Sequence[object]]) -> bool:
        with self._lock, suppress(sqlite3.Error):
            if self._db:
                with self._db:
                    self._db.executemany(sql, rows)
                return True
        return False
