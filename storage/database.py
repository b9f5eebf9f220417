"""Opens the database and gives each thread its own connection to it."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from storage.migrations import migrations

FILE_NAME = "rollbook.db"
# Long enough to wait out the largest import that another process may be writing.
BUSY_SECONDS = 60


class _Connection(sqlite3.Connection):
    """Can be weakly referenced, and closes when its thread ends."""

    def __del__(self) -> None:
        self.close()


class Store:
    """The database in one data folder, which is made on first use. Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        self._local = threading.local()
        self._connections: weakref.WeakSet[_Connection] = weakref.WeakSet()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.touch(mode=0o600)
        self.db.enable_wal()
        if migrations.pending(self.db):
            with self.write():
                migrations.apply(self.db)

    @property
    def db(self) -> Database:
        """This thread's connection."""
        db: Database | None = getattr(self._local, "db", None)
        if db is None:
            connection = sqlite3.connect(
                self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False, factory=_Connection
            )
            self._connections.add(connection)
            db = Database(connection, execute_plugins=False)
            # FULL makes a commit survive a power cut; secure_delete overwrites what is erased.
            for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
                db.execute(f"PRAGMA {pragma}")
            self._local.db = db
        return db

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return self.db.conn.execute(sql, values).fetchall()

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the outermost block ends. Blocks may nest."""
        db = self.db
        if db.conn.in_transaction:
            with db.atomic():
                yield db.conn
            return
        # Take the lock first: a transaction that reads and then writes fails at once instead of waiting.
        db.conn.execute("BEGIN IMMEDIATE")
        with db.conn:
            yield db.conn

    def close(self) -> None:
        for connection in list(self._connections):
            connection.close()
