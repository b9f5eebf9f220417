"""A station's exchanges with the server: sending facts, fetching, and changing shared records.

The server's epoch changes when it has been restored, and its edition with each change to the shared records. It also
keeps a tally of each station's exchanges: one that has gone down shows that it has been restored.
"""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from resources.language import tr
from storage import erasures
from storage.database import Store
from storage.erasures import Erasure
from storage.errors import ServerError
from storage.sharing import forgetting, incoming, outbox, sync_state, tracking
from storage.sharing.server import mending, rows
from storage.sharing.server.connecting import Server, busy
from storage.sharing.server.schema import VERSION
from storage.sharing.shapes import Row, Shape
from storage.sharing.tracking import Changes

_LOCK_SECONDS = 30
_MOST_LOST_ERASURES = 1000


class Exchange:
    """Callers hold ``locks.syncing``. No method holds SQLite's write lock while it waits for the server."""

    def __init__(self, store: Store, server: Server, changed: set[str], *, is_door: bool) -> None:
        """``changed`` is given the name of each table that fetching changes."""
        self._store, self.server, self._changed, self._is_door = store, server, changed, is_door

    def sync(self, *, fetch: bool = True) -> None:
        """Sends the outbox, and fetches what is new."""
        if self._is_new_epoch():
            self._start_over()
        if outbox.newest(self._store):
            self._send()
        if fetch:
            state = sync_state.get(self._store)
            news = rows.news(self.server, state.snapshot, is_door=self._is_door)
            if news.tables or (news.edition != state.edition and not self._is_door):
                self._fetch()

    def _is_new_epoch(self) -> bool:
        """Whether this station has to start over. Starts an epoch if the server has lost what it once had."""
        state, server = sync_state.get(self._store), self.server
        version, epoch, _, tally, reloaded = server.one("SELECT * FROM server_state()")
        _require_same_version(version)
        if is_restored := reloaded or (epoch == state.epoch and tally < state.tally):
            with server.patiently():
                server.one("SELECT start_epoch(%s)", epoch)
        return bool(is_restored or epoch != state.epoch)

    def _start_over(self) -> None:
        """Sends a new or restored server the records that it lacks, and then fetches everything."""
        if not self._is_door:
            mending.mend(self._store, self.server)
        self._fetch(whole=True)

    def _send(self) -> None:
        for batch in outbox.batches(self._store):
            done: list[int] = []
            with self.server.transaction():
                for shape, entries in batch.items():
                    done += self._send_table(shape, entries)
                [tally] = self.server.one("SELECT add_to_tally()")
            with self._store.write_here():
                outbox.remove(self._store, done)
                sync_state.update(self._store, tally=tally)

    def _send_table(self, shape: Shape, entries: list[tuple[int, Row | None]]) -> list[int]:
        """Sends one table's outbox entries. Returns the numbers of those that can now be removed."""
        if self._is_door and not shape.sharing.door_adds:
            return []
        # A row that changed twice has two entries.
        distinct = [*dict.fromkeys(row for _, row in entries if row)]
        left = {distinct[index] for index in rows.add(self.server, shape, distinct, is_door=self._is_door)}
        return [number for number, row in entries if row not in left]

    def _fetch(self, *, whole: bool = False) -> None:
        store, server, is_door = self._store, self.server, self._is_door
        seen = sync_state.NOTHING_SEEN if whole else sync_state.get(store).snapshot
        with incoming.gathering(store) as new:
            with server.transaction():
                server.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                news = rows.news(server, seen, is_door=is_door)
                if not whole and news.epoch != sync_state.get(store).epoch:
                    return
                if "tombstones" in news.tables:
                    for shape, key in rows.unseen_deletions(server, seen):
                        new.delete(shape, [key])
                for shape in rows.readable(is_door=is_door):
                    if whole or shape.name in news.tables:
                        with rows.unseen(server, shape, seen, is_door=is_door) as found:
                            new.add(shape, found)
            # After a crash, PostgreSQL gives out again the transaction IDs that had not reached its disk, and this
            # snapshot would count their rows as seen. A later write that commits puts them all there.
            [tally] = server.one("SELECT add_to_tally()")
            with store.write_here():
                if whole:
                    outbox.add_all(store, is_door=is_door)
                self._changed |= new.apply(is_whole=whole)
                sync_state.update(
                    store,
                    epoch=news.epoch,
                    snapshot=news.snapshot,
                    edition=news.edition,
                    edited=False,
                    tally=tally,
                )

    def report(self, *, clock: int, complete_to: int, waiting: int, cameras: str, version: str) -> None:
        """Tells the server how this station is. Call it only after a fetch, since it counts as being in touch."""
        # A tally taken from a server that was restored since the fetch would hide that it was.
        if self._is_new_epoch():
            self._start_over()
        known = erasures.known(self._store)
        lost = self._unknown_to_server(known)
        confirmed = len(known) - len({*erasures.unwiped(self._store), *(one.uuid for one in lost)})
        named = json.dumps([one[1:] for one in lost[:_MOST_LOST_ERASURES]])
        values = clock, complete_to, waiting, cameras, version, confirmed, named
        ahead, tally = self.server.one("SELECT report(%s, %s, %s, %s, %s, %s, %s), add_to_tally()", *values)
        with self._store.write_here():
            sync_state.update(self._store, contact_at=clock, clock_ahead=ahead, tally=tally)
            if self._is_door:
                forgetting.forget_old_facts(self._store, clock - ahead)

    def _unknown_to_server(self, known: list[Erasure]) -> list[Erasure]:
        """Returns the erasures that a restored server has lost. A door may only report them, not repeat them there."""
        fetched = "FROM erasures WHERE pg_visible_in_snapshot(changed, %s::pg_snapshot)"
        if self.server.one(f"SELECT count(*) {fetched}", sync_state.get(self._store).snapshot) == (
            len(known),
        ):
            return []
        there = {uuid for (uuid,) in self.server.execute("SELECT uuid FROM erasures")}
        return [one for one in known if one.uuid not in there]

    def invite(self, station: str, name: str, role: str, password: str, days: int) -> str:
        """Makes a login that can only join, and returns its name."""
        return str(
            self.server.one("SELECT invite(%s, %s, %s, %s, %s)", station, name, role, password, days)[0]
        )

    def revoke(self, station: str) -> None:
        self.server.one("SELECT revoke_station(%s)", station)

    @contextmanager
    def change(self, committing: Callable[[], object]) -> Iterator[sqlite3.Connection]:
        """Runs a block on up-to-date data under the organisation's lock, and commits it there and then here.

        The block is rehearsed here and undone, so that its rows can be sent with SQLite's lock released.
        """
        store, server = self._store, self.server
        try:
            edition = self._lock()
            with store.rehearse() as db:
                db.execute("UPDATE write_mode SET mode = 'capturing'")
                yield db
                changes = tracking.captured(store)
            if not changes.rows:
                return
            self._upload(changes, edition)
            [tally] = server.one("SELECT add_to_tally()")
            committing()
            server.commit()
        finally:
            server.abandon()
        # A crash before this is done heals at the next fetch, which brings the same rows.
        with incoming.gathering(store) as new:
            for shape, written in changes.rows.items():
                new.add(shape, written)
                new.delete(shape, changes.deleted[shape])
            with store.write_here():
                new.apply()
                sync_state.update(store, edition=edition, tally=tally)

    def _lock(self) -> int:
        """Fetches until up to date, and starts a transaction with the organisation's lock. Returns its edition."""
        deadline = time.monotonic() + _LOCK_SECONDS
        while True:
            # Not fetched under the lock: a transaction's snapshot counts its own later writes as seen.
            self.sync()
            state = sync_state.get(self._store)
            self.server.execute("BEGIN")
            epoch, was, edition = self.server.one("SELECT * FROM start_change()")
            if (epoch, was) == (state.epoch, state.edition):
                return int(edition)
            self.server.rollback()
            if time.monotonic() > deadline:
                raise busy()

    def _upload(self, changes: Changes, edition: int) -> None:
        with self.server.patiently():
            for shape, keys in changes.deleted.items():
                if shape.has_tombstones:
                    rows.delete(self.server, shape, _sent(shape, keys, 0), edition)
            for shape, written in changes.rows.items():
                if shape.sharing.kind != "own":
                    sent = _sent(shape, written, shape.columns.index(shape.key[0]))
                    if rows.replace(self.server, shape, sent, edition):
                        cause = tr("The server does not have all that this refers to yet.")
                        raise ServerError(cause, tr("Try again in a moment."))


def _sent(shape: Shape, found: list[Row], name: int) -> Iterator[Row]:
    return (row for row in found if row[name] not in shape.sharing.own_names)


def _require_same_version(version: int) -> None:
    if version > VERSION:
        cause = tr("This station needs upgrading: the server is for a newer version of Rollbook.")
        raise ServerError(cause, tr("Install that version here."))
    if version < VERSION:
        cause = tr("The server is for an older version of Rollbook than this station's.")
        raise ServerError(cause, tr("Use the version that the other stations have."))
