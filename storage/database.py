"""Opens the database and gives each thread its own connection to it."""

import errno
import os
import secrets
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, Literal, Self

from sqlite_utils import Database

from storage import errors, files, locks
from storage.locks import Connection
from storage.migrations import applied, migrations

FILE_NAME = "rollbook.db"
# Long enough to wait out the largest import that another process may be writing.
BUSY_SECONDS = 60
DRAFT = ".draft-"

Access = Literal["mode=rw", "mode=ro", "immutable=1"]


def copies_folder(folder: Path) -> Path:
    """Where a data folder keeps copies of its database."""
    return folder / "backups"


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An empty private file, removed at the end unless it has been published. Hold ``locks.copying``."""
    files.make_private_folder(folder)
    draft = folder / f"{DRAFT}{secrets.token_hex(8)}"
    try:
        files.make_private(draft)
        yield draft
    finally:
        for path in folder.glob(f"{draft.name}*"):
            path.unlink()


class Store:
    """The database in one data folder, which is made on first use. Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._point_at(folder / FILE_NAME, "mode=rw")
        try:
            self._open_folder()
        except BaseException as error:
            self.close()
            if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise errors.StorageError(f"{folder}: {errors.READ_ONLY}") from error
            raise

    @classmethod
    def of_file(cls, path: Path, access: Access = "mode=rw") -> Self:
        """A database file just as it is: not made, locked or migrated."""
        store = cls.__new__(cls)
        store._point_at(path, access)
        return store

    @classmethod
    def for_reading(cls, path: Path) -> Self:
        """As ``of_file``, also in a read-only folder, where SQLite cannot make the files that go with a log."""
        logged = path.with_name(f"{path.name}-wal").exists()
        return cls.of_file(path, "mode=ro" if logged or os.access(path.parent, os.W_OK) else "immutable=1")

    def _point_at(self, path: Path, access: Access) -> None:
        self.folder, self.path = path.parent, path
        # An empty authority, so that a Windows share's server is read as part of the path.
        place = path.absolute().as_uri().removeprefix("file:")
        self._address = f"file:{'' if place.startswith('///') else '//'}{place}?{access}"
        self._local = threading.local()
        self._connections: weakref.WeakSet[Connection] = weakref.WeakSet()
        self._lock: Connection | None = None

    def _open_folder(self) -> None:
        files.make_private_folder(self.folder)
        self._lock = locks.share(self.folder, BUSY_SECONDS)
        require_present(self.folder)
        files.make_private(self.path)
        if applied(self.db) and not migrations.pending(self.db) and self.db.journal_mode == "wal":
            return
        with locks.copying(self.folder):
            versions = applied(self.db)
            if not versions and self.db.table_names():
                raise errors.Damaged(f"{self.path} is not a Rollbook database. Choose another data folder.")
            self.db.enable_wal()
            if versions and migrations.pending(self.db):
                self.copy_to(copies_folder(self.folder) / f"before-upgrade-{date.today()}-{versions[-1]}.db")
            with self.write():
                migrations.apply(self.db)

    @property
    def db(self) -> Database:
        """This thread's connection."""
        db: Database | None = getattr(self._local, "db", None)
        if db is None:
            connection = sqlite3.connect(
                self._address,
                BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                factory=Connection,
                uri=True,
            )
            self._connections.add(connection)
            db = Database(connection, execute_plugins=False)
            # FULL makes a commit survive a power cut, with fullfsync on macOS; secure_delete overwrites what is erased.
            for pragma in ("foreign_keys = ON", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
                db.execute(f"PRAGMA {pragma}")
            self._local.db = db
        return db

    @property
    def has_written(self) -> bool:
        """Whether this thread has changed any row."""
        return self.db.conn.total_changes > 0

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

    def snapshot(self, empty: Path) -> None:
        """Writes the database as it is at one moment, without its free pages. Others can go on writing."""
        self.rows("VACUUM INTO ?", [str(empty.absolute())])

    def copy_to(self, path: Path) -> None:
        """A snapshot that appears whole or not at all."""
        with draft_in(path.parent) as draft:
            self.snapshot(draft)
            files.publish(draft, path)

    def close(self) -> None:
        for connection in list(self._connections):
            connection.close()
        if self._lock:
            self._lock.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def is_made(folder: Path) -> bool:
    path = folder / FILE_NAME
    return path.exists() and path.stat().st_size > 0


def require_present(folder: Path) -> None:
    """Starting afresh where a database has vanished would hide the loss, and in time rotate its backups away."""
    if not is_made(folder) and any(copies_folder(folder).glob("*.db")):
        raise errors.Damaged(
            f"The database {folder / FILE_NAME} is missing or empty. {errors.WAY_OUT_OF_DAMAGE}"
        )
