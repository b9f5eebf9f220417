"""Writes an import in many short transactions, and lets it take effect whole or not at all.

Its rows carry a batch number, and count for nothing until the last transaction takes that number off the list
of unfinished imports. Other writers get their turn between the transactions.
"""

import secrets
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import TypeVar

from storage import errors, locks
from storage.database import Store

T = TypeVar("T")

IN_EFFECT = "(batch IS NULL OR batch NOT IN unfinished_imports)"
"""The SQL condition for a row of ``punches`` or ``unmatched_punches`` that counts."""
_TABLES = ("punches", "unmatched_punches")
_SLICE_SECONDS = 0.2
# Longer than the shortest sleep on Windows, so that a waiting writer wakes within it.
_GAP_SECONDS = 0.02
_FIRST_SLICE_ROWS, _MOST_SLICE_ROWS = 2000, 80_000
_SLICES_PER_LOG = 4
# Not ``Store.widen_cache``: to save memory, an import takes half as much and gives it back afterwards.
_CACHE_KILOBYTES = 32_000


@contextmanager
def batch(store: Store) -> Iterator[int]:
    """Starts an import and yields its number. Unless the block calls ``finish``, its rows are removed again."""
    with locks.importing(store.folder, seconds=1):
        _remove_unfinished(store)
        # Random, so that the rows that a rescue brings from another database cannot have the same.
        number = secrets.randbits(47)
        with store.write_here() as db:
            db.execute("INSERT INTO unfinished_imports VALUES (?)", [number])
        try:
            yield number
        finally:
            # If this fails too, the rows still count for nothing, and upkeep removes them.
            with suppress(sqlite3.Error):
                _remove_unfinished(store)


def finish(store: Store, number: int) -> None:
    """Makes an import's rows count."""
    with store.write_here() as db:
        db.execute("DELETE FROM unfinished_imports WHERE batch = ?", [number])


def in_slices(
    store: Store,
    rows: Iterable[T],
    write: Callable[[list[T]], object],
    written: Callable[[int], object] = lambda _: None,
    *,
    skip_constraints: bool = False,
) -> None:
    """Calls ``write`` with a few rows at a time, each time in a transaction of about a fifth of a second.

    With ``skip_constraints``, SQLite does not test foreign keys or CHECK constraints, which would take nearly half of
    its time. The caller must give only valid rows.
    """
    # The rows count for nothing until ``finish``, whose commit also brings all before it to disk.
    pragmas = {"synchronous": "NORMAL", "wal_autocheckpoint": 0}
    pragmas |= {"foreign_keys": "OFF", "ignore_check_constraints": "ON"} if skip_constraints else {}
    rest, size, count, free_since = iter(rows), _FIRST_SLICE_ROWS, 0, 0.0
    checkpoints: list[Future[None]] = []
    with store.with_pragmas(cache_size=-_CACHE_KILOBYTES), ThreadPoolExecutor(1, "import") as background:
        while some := list(islice(rest, size)):
            if len(checkpoints) == _SLICES_PER_LOG:
                # SQLite reuses its log only after a checkpoint that kept writers out, or it grows by gigabytes.
                while checkpoints:
                    checkpoints.pop().result()
                store.empty_log()
            time.sleep(max(free_since + _GAP_SECONDS - time.monotonic(), 0))
            with store.with_pragmas(**pragmas), store.write_here():
                start = time.monotonic()
                write(some)
                speed_up = _SLICE_SECONDS / max(time.monotonic() - start, _SLICE_SECONDS / 4)
            free_since, count = time.monotonic(), count + len(some)
            # On another thread, the wait for the disk passes while the next slice is made and written.
            checkpoints.append(background.submit(store.checkpoint))
            size = min(max(int(size * speed_up), _FIRST_SLICE_ROWS), _MOST_SLICE_ROWS)
            # Frees this slice before the next is made.
            del some
            written(count)
    if count:
        store.empty_log()


def remove_abandoned(store: Store) -> None:
    """Removes the rows of an import that was killed."""
    if store.rows("SELECT 1 FROM unfinished_imports"):
        with suppress(errors.InUse), locks.importing(store.folder, seconds=0):
            _remove_unfinished(store)


def _remove_unfinished(store: Store) -> None:
    for (number,) in store.rows("SELECT batch FROM unfinished_imports"):
        for table in _TABLES:
            uuids = store.rows(f"SELECT uuid FROM {table} WHERE batch = ?", [number])
            sql = f"DELETE FROM {table} WHERE uuid = ? AND batch = {number}"
            in_slices(store, uuids, partial(store.db.conn.executemany, sql))
        finish(store, number)
