import sqlite3


class StorageError(Exception):
    """A failure whose message is fit to show to the user."""


class KeyUnavailable(StorageError):
    """The key to the face data cannot be reached. Everything but faces still works."""


def explain(error: BaseException) -> str | None:
    """The plain message for a failure of the database, or None if it is something else."""
    if isinstance(error, StorageError):
        return str(error)
    if isinstance(error, sqlite3.Error):
        return f"The database could not be used: {error}."
    return None
