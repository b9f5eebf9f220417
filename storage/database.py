"""Opens the database and gives each thread its own connection to it."""

import errno
import os
import secrets
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, Self

from filelock import BaseFileLock
from sqlite_utils import Database

from resources.language import tr
from resources.problems import Remedy
from storage import errors, files, kinds, locks
from storage.migrations import applied, migrations

FILE_NAME = "rollbook.db"
# Long enough to wait out the rewrite of a large database that follows the deletion of a person.
BUSY_SECONDS = 60
_POLL_SECONDS = 0.004
_LOG_TRY_SECONDS = 0.1
_RECONNECT_SECONDS = 1
DRAFT = ".draft-"


def copies_folder(folder: Path) -> Path:
    """Returns the folder in which a data folder keeps copies of its database."""
    return folder / "backups"


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """Yields an empty private file, and removes it unless it was renamed. Hold ``locks.copying``."""
    files.make_private_folder(folder)
    draft = folder / f"{DRAFT}{secrets.token_hex(8)}"
    try:
        files.make_private(draft)
        yield draft
    finally:
        for path in folder.glob(f"{draft.name}*"):
            path.unlink()


class Connection(sqlite3.Connection):
    """A connection that can be weakly referenced, and closes when it is dropped, as at the end of its thread."""

    def __del__(self) -> None:
        # One that failed to open cannot be closed.
        with suppress(sqlite3.ProgrammingError):
            self.close()


class _Handle(NamedTuple):
    """One thread's connection."""

    db: Database
    unwritable: sqlite3.Error | None
    """Why it could be opened only for reading. Such a connection is soon replaced."""
    made_at: float


class _Undo(Exception):
    """Rolls a transaction back."""


def _begin(connection: sqlite3.Connection, patience: float) -> None:
    """Starts a transaction with the write lock, waiting up to ``patience`` seconds for it.

    Take the lock first: a transaction that reads and then writes fails at once instead of waiting.
    """
    deadline = time.monotonic() + patience
    # SQLite's own wait looks only ten times a second, and would miss the short gaps that an import leaves.
    with _waiting_at_most(connection, 0):
        while not connection.in_transaction:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if errors.code(error) != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                    raise
                time.sleep(_POLL_SECONDS)


@contextmanager
def _waiting_at_most(connection: sqlite3.Connection, seconds: float) -> Iterator[None]:
    connection.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")


class Store:
    """The database in one data folder, which is made on first use. Safe to share between threads.

    On a full or read-only disk it can still be read, and it can be written again as soon as the disk allows.
    """

    def __init__(self, folder: Path) -> None:
        self._point_at(folder / FILE_NAME, "mode=rw")
        try:
            self._open_folder()
        except BaseException as error:
            self.close()
            if isinstance(error, PermissionError) or getattr(error, "errno", None) == errno.EROFS:
                raise errors.READ_ONLY.after(f"{folder}:") from error
            raise

    @classmethod
    def of_file(cls, path: Path, access: str = "mode=rw") -> Self:
        """Opens a database file as it is, without making, locking or upgrading it."""
        store = cls.__new__(cls)
        store._point_at(path, access)
        return store

    @classmethod
    def for_reading(cls, path: Path) -> Self:
        """Opens a database file as it is, for reading only."""
        return cls.of_file(path, "mode=ro")

    def _point_at(self, path: Path, access: str) -> None:
        self.folder, self.path, self._access = path.parent, path, access
        # An empty authority, so that a Windows share's server is read as part of the path.
        place = path.absolute().as_uri().removeprefix("file:")
        self._address = f"file:{'' if place.startswith('///') else '//'}{place}"
        self._local = threading.local()
        self._connections: weakref.WeakSet[Connection] = weakref.WeakSet()
        self._lock: BaseFileLock | None = None
        self._upgraded_in_memory: Database | None = None
        self.shared_write: Callable[[], AbstractContextManager[sqlite3.Connection]] = self.write_here
        """How ``write`` starts. A ``storage.sharing.link.Link`` replaces it, to bring in the server."""

    def _open_folder(self) -> None:
        files.make_private_folder(self.folder)
        # Where the lock's file cannot be made, no restore can start either.
        with suppress(OSError):
            self._lock = locks.share(self.folder, BUSY_SECONDS)
        require_present(self.folder)
        files.make_private(self.path)
        if applied(self.db) and not migrations.pending(self.db) and self.db.journal_mode == "wal":
            return
        try:
            self._upgrade()
        except (OSError, sqlite3.Error) as error:
            if not (errors.is_unwritable(error) and applied(self.db)):
                raise
            if migrations.pending(self.db):
                self._upgrade_in_memory()

    def _upgrade(self) -> None:
        with locks.copying(self.folder):
            versions = applied(self.db)
            if not versions and self.db.table_names():
                cause = tr("{path} is not a Rollbook database.").format(path=self.path)
                raise errors.Damaged(cause, tr("Choose another data folder."))
            self.db.enable_wal()
            if versions and migrations.pending(self.db):
                self.copy_to(copies_folder(self.folder) / f"before-upgrade-{date.today()}-{versions[-1]}.db")
            with self.write():
                migrations.apply(self.db)

    def _upgrade_in_memory(self) -> None:
        """Lets an older database be read where it cannot be upgraded. The copy in memory takes no writes."""
        with self.in_memory() as copy:
            migrations.apply(copy.db)
            self._address, self._access = copy._address, f"{copy._access}&mode=ro"
            self._local = threading.local()
            self._upgraded_in_memory = self.db

    @property
    def db(self) -> Database:
        """This thread's connection."""
        handle: _Handle | None = getattr(self._local, "handle", None)
        if handle is None or (handle.unwritable and time.monotonic() - handle.made_at > _RECONNECT_SECONDS):
            handle = self._reconnect()
        return handle.db

    def _reconnect(self) -> _Handle:
        if old := getattr(self._local, "handle", None):
            self._local.handle = None
            old.db.close()
        try:
            handle = _Handle(self._connect(self._access), None, time.monotonic())
        except sqlite3.Error as error:
            if not errors.is_unwritable(error):
                raise
            # SQLite reads through an index file that it cannot make here. These two ways do without it.
            log = self.path.with_name(f"{self.path.name}-wal")
            access = "mode=ro&readonly_shm=1" if log.exists() and log.stat().st_size else "immutable=1"
            handle = _Handle(self._connect(access), error, time.monotonic())
        self._local.handle = handle
        return handle

    def _connect(self, access: str) -> Database:
        connection = sqlite3.connect(
            f"{self._address}?{access}",
            BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            factory=Connection,
            uri=True,
        )
        try:
            # FULL makes a commit survive a power cut, with fullfsync on macOS; secure_delete overwrites what is erased.
            for pragma in ("foreign_keys = ON", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        self._connections.add(connection)
        return Database(connection, execute_plugins=False)

    @property
    def in_transaction(self) -> bool:
        return self.db.conn.in_transaction

    @property
    def has_written(self) -> bool:
        """Whether this thread has changed any row."""
        return self.db.conn.total_changes > 0

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return self.db.conn.execute(sql, values).fetchall()

    def write(self, *, preview: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        """Runs the block as a transaction, which is on disk when the outermost block ends. Blocks may nest.

        At a station, the block starts up to date with the server and is committed there too.
        A ``preview`` is only rehearsed.
        """
        if preview:
            return self.rehearse()
        return self.write_here() if self.in_transaction else self.shared_write()

    def write_to(self, table: str, name: str = "") -> AbstractContextManager[sqlite3.Connection]:
        """Runs the block with ``write`` or ``write_here``, as the table needs. See ``kinds.needs_server``."""
        return self.write() if kinds.needs_server(table, name) else self.write_here()

    @contextmanager
    def write_here(self, patience: float = BUSY_SECONDS) -> Iterator[sqlite3.Connection]:
        """Like ``write``, for a block that changes only facts and this station's own data. It needs no server.

        ``patience`` is how many seconds to wait for another writer.
        """
        db = self.db
        if db.conn.in_transaction:
            with db.atomic():
                yield db.conn
            return
        if self._local.handle.unwritable:
            db, unwritable, _ = self._reconnect()
            if unwritable:
                raise unwritable
        _begin(db.conn, patience)
        with db.conn:
            yield db.conn

    @contextmanager
    def rehearse(self) -> Iterator[sqlite3.Connection]:
        """Runs a block that may write anything, and then undoes it. It needs no server."""
        with suppress(_Undo), self.write_here() as db:
            db.execute("INSERT INTO write_mode VALUES ('rehearsing')")
            yield db
            raise _Undo

    def write_if_possible(self, write: Callable[[], object]) -> None:
        """Runs a write that may be skipped, as for a cache, unless the database is busy, full or read-only."""
        with suppress(sqlite3.OperationalError), self.write_here(patience=0.5):
            write()

    def widen_cache(self) -> None:
        """Lets this thread keep 64 MB of pages in place of 2, for work that comes back to the same pages often."""
        self.rows("PRAGMA cache_size = -64000")

    @contextmanager
    def with_pragmas(self, **pragmas: object) -> Iterator[None]:
        """Changes pragmas of this thread's connection for a block. Use it outside any transaction."""
        before = {name: self.rows(f"PRAGMA {name}")[0][0] for name in pragmas}
        try:
            for name, value in pragmas.items():
                self.rows(f"PRAGMA {name} = {value}")
            yield
        finally:
            for name, value in before.items():
                self.rows(f"PRAGMA {name} = {value}")

    def checkpoint(self) -> None:
        """Copies what it can of the write-ahead log into the database, and keeps no one waiting."""
        self.rows("PRAGMA wal_checkpoint(PASSIVE)")

    def empty_log(self, patience: float = 0) -> bool:
        """Moves the write-ahead log into the database and empties it.

        Returns False if a reader or writer is still in the way after ``patience`` seconds.
        """
        deadline = time.monotonic() + patience
        # Each try keeps writers out while it waits for readers, so it waits only briefly.
        with _waiting_at_most(self.db.conn, _LOG_TRY_SECONDS):
            while self.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(_LOG_TRY_SECONDS)
        return True

    def snapshot(self, empty: Path) -> None:
        """Writes the database as it is at one moment, without its free pages. Others can go on writing."""
        if self._upgraded_in_memory:
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(empty))
        self.rows("VACUUM INTO ?", [str(empty.absolute())])

    @contextmanager
    def in_memory(self) -> Iterator["Store"]:
        """Yields a snapshot of up to 1 GB in memory, for when the disk is full or read-only."""
        with self.of_file(self.path) as copy:
            copy._address, copy._access = f"file:/{secrets.token_hex(8)}", "vfs=memdb"
            # The copy lasts only while it has a connection.
            _ = copy.db
            self.rows("VACUUM INTO ?", [f"{copy._address}?{copy._access}"])
            yield copy

    def copy_to(self, path: Path) -> None:
        """Saves a snapshot, which appears whole or not at all."""
        with draft_in(path.parent) as draft:
            self.snapshot(draft)
            files.publish(draft, path)

    def close(self) -> None:
        for connection in list(self._connections):
            connection.close()
        if self._lock:
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def is_made(folder: Path) -> bool:
    """Whether the data folder has a database file that is not empty."""
    path = folder / FILE_NAME
    return path.exists() and path.stat().st_size > 0


def require_present(folder: Path) -> None:
    """Refuses a folder that has backups but no database. A new one would hide the loss and rotate them away."""
    if not is_made(folder) and any(copies_folder(folder).glob("*.db")):
        raise errors.Damaged(
            tr("The database {path} is missing or empty.").format(path=folder / FILE_NAME),
            Remedy.RESTORE_BACKUP,
        )
