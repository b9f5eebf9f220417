"""A data folder's link to its server. With no server it opens no connection, and loads nothing that could."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from resources.language import tr
from storage import locks, values
from storage.database import Store
from storage.errors import KeyUnavailable, Refused, ServerError
from storage.sharing import membership, tracking
from storage.sharing.membership import Membership
from storage.tables import settings

if TYPE_CHECKING:
    from storage.sharing.exchange import Exchange

REJOIN = tr("Invite it again from an office station, and join with the new invitation. Its punches are kept.")


class Link:
    """Makes ``store.write`` go through the server, if there is one. Safe to share between threads."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._open: tuple[Membership, Exchange] | None = None
        self._turn = threading.RLock()
        self._changed: set[str] = set()
        store.shared_write = self._write
        if membership.get(store) and not tracking.is_installed(store):
            tracking.install(store)

    def sync(self, *, fetch: bool = True) -> None:
        with self.talking() as exchange:
            exchange.sync(fetch=fetch)

    def take_changed(self) -> set[str]:
        """Returns the names of the tables that fetching has changed since the last call."""
        with self._turn:
            changed = {*self._changed}
            self._changed.clear()
        return changed

    @contextmanager
    def talking(self) -> Iterator["Exchange"]:
        """Gives one thread or process at a time the connection. Raises ``ServerError`` for any failure of it."""
        from storage.sharing.server import connecting

        with self._turn, locks.syncing(self._store.folder):
            exchange = self._connected()
            try:
                with connecting.as_server_errors(exchange.server):
                    yield exchange
            except Refused:
                raise _revoked() from None

    def _connected(self) -> "Exchange":
        from storage.sharing.exchange import Exchange
        from storage.sharing.server import connecting

        member = membership.require(self._store)
        if self._open and self._open[0] == member and self._open[1].server.is_alive():
            return self._open[1]
        self.close()
        try:
            server = connecting.connect(member.address, password(self._store))
        except Refused:
            raise _revoked() from None
        self._open = member, Exchange(self._store, server, self._changed, is_door=member.is_door)
        return self._open[1]

    @contextmanager
    def _write(self) -> Iterator[sqlite3.Connection]:
        member = membership.get(self._store)
        if member is None:
            with self._store.write_here() as db:
                # A former station's copy is no longer the organisation as it was at that edition.
                db.execute("UPDATE sync_state SET edited = 1")
                yield db
            return
        if member.is_door:
            cause = tr("This computer is a door, which only records people.")
            raise ServerError(cause, tr("Make the change at an office station."))
        reached = threading.Event()
        try:
            with self.talking() as exchange, exchange.change(reached.set) as db:
                yield db
        except ServerError as error:
            unsure = tr("This may or may not have been saved: look before you repeat it.")
            refused = tr("Nothing was saved, since shared records can be changed only with the server.")
            raise ServerError(*error.after(unsure if reached.is_set() else refused).args) from None
        except sqlite3.IntegrityError as error:
            # The block starts with a fetch, which may take away the person that it is about.
            if reached.is_set() or error.sqlite_errorcode != sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
                raise
            cause = tr("Nothing was saved: what this is about has been deleted at another station.")
            raise ServerError(cause) from error

    def leave(self) -> None:
        with self._turn, locks.syncing(self._store.folder):
            self.close()
            unlink(self._store)

    def close(self) -> None:
        with self._turn:
            if self._open:
                self._open[1].server.close()
                self._open = None


def unlink(store: Store) -> None:
    """Makes a station's database that of a computer on its own.

    It keeps its edition, so that an office with a later one can still mend a server that is made from it.
    """
    with store.write_here() as db:
        tracking.remove(store)
        db.execute("DELETE FROM settings WHERE name IN ('server', 'login')")
        settings.put(store, "station", values.new_uuid())
        for table in ("outbox", "stations"):
            db.execute(f"DELETE FROM {table}")


def password(store: Store) -> str:
    """Returns this station's password for its server."""
    from storage.crypto import keys

    try:
        return keys.load(store, "login").hex()
    except KeyUnavailable:
        cause = tr("This station's login cannot be found. It is kept for the user who set Rollbook up.")
        raise ServerError(cause, REJOIN) from None


def _revoked() -> Refused:
    return Refused(tr("The server no longer accepts this station. It may have been revoked."), REJOIN)
