"""Locks between processes. They are SQLite's, so they work on every system and end with their process."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from storage import errors
from storage.files import make_private

_OPEN, _COPIES, _IMPORT = "open.lock", "copies.lock", "import.lock"


class Connection(sqlite3.Connection):
    """Can be weakly referenced, and closes when it is dropped, as at the end of its thread."""

    def __del__(self) -> None:
        # One that failed to open cannot be closed.
        with suppress(sqlite3.ProgrammingError):
            self.close()


def _take(path: Path, begin: str, seconds: float, refusal: str) -> Connection:
    make_private(path)
    lock = sqlite3.connect(path, seconds, isolation_level=None, check_same_thread=False, factory=Connection)
    try:
        lock.executescript(f"PRAGMA journal_mode = OFF; {begin}; SELECT * FROM sqlite_schema")
    except sqlite3.Error as error:
        lock.close()
        if errors.code(error) == sqlite3.SQLITE_BUSY:
            raise errors.InUse(refusal) from None
        if errors.is_damage(error):
            # The file holds nothing, so whatever ruined it must not stand in the way of a restore.
            path.write_bytes(b"")
            return _take(path, begin, seconds, refusal)
        raise
    return lock


def share(folder: Path, seconds: float) -> Connection:
    """Held by everyone who has the data folder open, until they close it."""
    return _take(folder / _OPEN, "BEGIN", seconds, "A backup is being restored. Try again when that is done.")


@contextmanager
def alone(folder: Path) -> Iterator[None]:
    refusal = "Rollbook is open on this data folder. Close its window and stop its commands, then try again."
    with closing(_take(folder / _OPEN, "BEGIN EXCLUSIVE", 1, refusal)):
        yield


@contextmanager
def copying(folder: Path, seconds: float = 600) -> Iterator[None]:
    """Held to make or clean copies of the database, so that none is made behind an erasure's back."""
    refusal = "Rollbook is busy with a backup. Try again when that is done."
    with closing(_take(folder / _COPIES, "BEGIN EXCLUSIVE", seconds, refusal)):
        yield


@contextmanager
def importing(folder: Path, seconds: float) -> Iterator[None]:
    """Held during an import of punches. Whoever holds it knows that any other unfinished import was cut short."""
    refusal = "Another import is running. Try again when it is done."
    with closing(_take(folder / _IMPORT, "BEGIN EXCLUSIVE", seconds, refusal)):
        yield
