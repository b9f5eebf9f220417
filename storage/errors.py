"""Failures of storage, and their plain messages."""

import errno
import sqlite3

DISK_FULL = (
    "The disk is full, so this was not saved. Nothing recorded earlier is lost. Make room and try again."
)
READ_ONLY = (
    "The data folder is read-only, or belongs to another user, so nothing can be saved in it. "
    "Nothing recorded earlier is lost. Allow writing to it, or log in as the user who set Rollbook up."
)
WAY_OUT_OF_DAMAGE = (
    "Restore the newest backup: 'rollbook doctor' names it. "
    "A restore keeps the punches that can still be read, and sets the damaged file aside."
)
DAMAGED = f"The database is damaged. {WAY_OUT_OF_DAMAGE}"
_MESSAGES = {
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_PERM: READ_ONLY,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_CANTOPEN: (
        "The database cannot be opened for writing, so this was not saved. "
        "Check that the data folder is not read-only and its disk is not full."
    ),
    sqlite3.SQLITE_IOERR: (
        "The disk could not be read or written, so this was not saved. It may be full, unplugged or failing. "
        "Check it, then run 'rollbook doctor'."
    ),
    sqlite3.SQLITE_BUSY: "Another program has been using the database for too long. Try again when it is done.",
}


class StorageError(Exception):
    """A failure whose message is fit to show to the user."""


class KeyUnavailable(StorageError):
    """The key to the face data cannot be reached. Everything but faces still works."""


class Damaged(StorageError):
    """The database is not as Rollbook left it."""


class TooNew(StorageError):
    """The database was written by a later version."""


class InUse(StorageError):
    """Another window or command is in the way."""


def code(error: BaseException) -> int:
    """SQLite's primary result code, or 0."""
    return int(getattr(error, "sqlite_errorcode", None) or 0) & 0xFF


def is_damage(error: BaseException) -> bool:
    """As against a failure of the disk or of permissions, which says nothing about the data."""
    return isinstance(error, Damaged) or _MESSAGES.get(code(error)) == DAMAGED


def is_garbled(error: BaseException) -> bool:
    """As ``is_damage``, for SQL known to be right: a ruined schema or text gives a general error, or no code."""
    return is_damage(error) or code(error) in (0, sqlite3.SQLITE_ERROR)


def is_unwritable(error: BaseException) -> bool:
    """Whether the disk is full or read-only, so that the data may still be readable."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES, errno.EPERM)
    return _is_full(error) or code(error) in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


def _is_full(error: BaseException) -> bool:
    # The second is what a full disk gives on opening, when there is no room for the log's index.
    return getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)


def cause(error: sqlite3.Error) -> str:
    """Why the database took no write, in one short sentence."""
    if _is_full(error):
        return "The disk is full."
    if is_damage(error):
        return "The database is damaged."
    return "The data folder cannot be written to."


def explain(error: BaseException) -> str | None:
    """The plain message for a failure of the database, or None if it is something else."""
    if isinstance(error, StorageError):
        return str(error)
    if isinstance(error, sqlite3.Error):
        if _is_full(error):
            return DISK_FULL
        return _MESSAGES.get(code(error), f"The database could not be used: {error}. Run 'rollbook doctor'.")
    return None
