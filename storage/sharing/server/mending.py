"""Sends an office's shared records to a server that is new, or has been restored from a backup.

The office's copy is the organisation as it was at one edition. If the server has lost that edition, and no office has
sent a later one, the copy replaces whatever the server has from then or before. Changes made since are kept.
"""

from collections.abc import Iterator

from storage.database import Store
from storage.sharing import shapes, sync_state
from storage.sharing.incoming import ERASED
from storage.sharing.server import rows
from storage.sharing.server.connecting import Server
from storage.sharing.shapes import Row, Shape, listed


def mend(store: Store, server: Server) -> None:
    """Sends the server the shared records, erasures and revocations that it lacks, in one transaction."""
    with server.patiently(), server.transaction(), Store.for_reading(store.path) as copy:
        copy.rows("BEGIN")
        state = sync_state.get(copy)
        now, is_latest = server.one("SELECT * FROM start_mending(%s)", state.edition)
        for shape in shapes.on_server():
            if is_latest and shape.has_editions:
                _replace_older(copy, server, shape, state.edition, now if state.edited else state.edition)
            elif shape.has_editions:
                _add_what_must_last(copy, server, shape)
            if shape.has_editions:
                _make_unique(server, shape)
        erasures = shapes.named("erasures")
        rows.add(server, erasures, [*_ours(copy, erasures)])
        for table, condition in ERASED.items():
            erased = server.execute(f"SELECT uuid FROM {table} WHERE {condition}").fetchall()
            rows.delete(server, shapes.named(table), erased, now)
        for (station,) in copy.rows("SELECT uuid FROM stations WHERE revoked_at"):
            server.one("SELECT revoke_station(%s)", station)


def _ours(copy: Store, shape: Shape) -> Iterator[Row]:
    """Yields a table's rows in the order in which they were added."""
    return copy.db.conn.execute(
        f"SELECT {listed(shape.columns)} FROM {shape.name} NOT INDEXED WHERE {shape.is_sent()}"
    )


def _replace_older(copy: Store, server: Server, shape: Shape, edition: int, stamp: int) -> None:
    """Makes the server's rows of up to ``edition`` the same as the copy's. ``stamp`` is the edition that they get."""
    there, deleted = rows.editions(server, shape)
    not_ours = {key for key, its in there.items() if its <= edition}
    for some in rows.in_parts(shape, _ours(copy, shape)):
        newer_here, newer_there = [], []
        for row in some:
            not_ours.discard(key := shape.key_of(row))
            if max(there.get(key, 0), deleted.get(key, 0)) <= edition:
                newer_here.append(row)
            elif key in there and shape.sharing.merged:
                newer_there.append(row)
        rows.replace(server, shape, newer_here, stamp)
        rows.add(server, shape, newer_there)
    if shape.is_replaceable:
        rows.delete(server, shape, not_ours, edition)


def _add_what_must_last(copy: Store, server: Server, shape: Shape) -> None:
    """Sends what is needed even from an outdated copy: the rows that its facts refer to, and ended consents."""
    if shape.is_replaceable and not shape.sharing.merged:
        return
    there, deleted = rows.editions(server, shape)

    def is_wanted(row: Row) -> bool:
        key = shape.key_of(row)
        return key in there or not (shape.is_replaceable or key in deleted)

    for some in rows.in_parts(shape, filter(is_wanted, _ours(copy, shape))):
        rows.add(server, shape, some)


def _make_unique(server: Server, shape: Shape) -> None:
    """Adds a suffix to an ID or name that was given out again while the server had forgotten its holder."""
    for column in shape.unique:
        server.execute(
            f"""UPDATE {shape.name} t SET "{column}" = "{column}" || '-' || arrival WHERE EXISTS (
                SELECT 1 FROM {shape.name} other WHERE other."{column}" = t."{column}" AND other.arrival < t.arrival)"""
        )
