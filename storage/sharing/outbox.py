"""The facts that wait to be sent. An entry names a row, which is read as it is when its turn comes."""

from collections.abc import Iterable, Iterator

from storage import values
from storage.backlog import Backlog
from storage.database import Store
from storage.sharing import shapes, tracking
from storage.sharing.shapes import Row, Shape, listed
from storage.tables import settings
from storage.tables.imports import IN_EFFECT
from storage.tables.punches import Punch

_BATCH = 5000
Batch = dict[Shape, list[tuple[int, Row | None]]]
"""Each table's entries by number, with their rows. None is a row that has been deleted since."""


def batches(store: Store) -> Iterator[Batch]:
    """Yields the entries that wait now, the oldest first."""
    after, last = 0, newest(store)
    while numbers := store.rows(
        'SELECT number, "table" FROM outbox WHERE number > ? AND number <= ? ORDER BY number LIMIT ?',
        [after, last, _BATCH],
    ):
        tables, until = {table for _, table in numbers}, numbers[-1][0]
        yield {
            shape: _entries(store, shape, after, until)
            for shape in shapes.of_kind("fact")
            if shape.name in tables
        }
        after = until


def _entries(store: Store, shape: Shape, after: int, until: int) -> list[tuple[int, Row | None]]:
    found = store.rows(
        f"""SELECT o.number, t.rowid, {listed(shape.columns, "t.")}
        FROM outbox o LEFT JOIN {shape.name} t ON {tracking.matches_key(shape, "o.key")}
        WHERE o.number > ? AND o.number <= ? AND o."table" = ? ORDER BY o.number""",
        [after, until, shape.name],
    )
    return [(row[0], None if row[1] is None else row[2:]) for row in found]


def remove(store: Store, numbers: Iterable[int]) -> None:
    with store.write_here() as db:
        db.executemany("DELETE FROM outbox WHERE number = ?", zip(numbers))


def newest(store: Store) -> int:
    """Returns the highest number that waits, or 0. No number is used twice."""
    return store.rows("SELECT max(number) FROM outbox")[0][0] or 0


def waiting_punches(store: Store, backlog: Backlog) -> tuple[int, int]:
    """Returns how many punches are unsent, here or in the backlog, and the Unix second of the earliest or 0."""
    # The backlog is read first, so that a punch on its way from there to the outbox is not missed.
    kept_aside = [values.seconds(punch.at) for punch in backlog.waiting(Punch)]
    [(count, earliest)] = store.rows(
        f"""SELECT count(*), min(t.at) FROM outbox o
        CROSS JOIN punches t ON {tracking.matches_key(shapes.named("punches"), "o.key")} WHERE o."table" = 'punches'"""
    )
    return count + len(kept_aside), min([*kept_aside, *([earliest] if count else [])], default=0)


def add_all(store: Store, *, is_door: bool) -> None:
    """Puts facts in the outbox again: all that an office holds, or those that a door made."""
    with store.write_here() as db:
        for shape in shapes.of_kind("fact"):
            if not is_door:
                db.execute(tracking.enqueue_sql(shape, IN_EFFECT if shape.is_imported else "true"))
            elif "station" in shape.columns:
                db.execute(tracking.enqueue_sql(shape, "station = ?"), [settings.station(store)])
            elif shape.sharing.door_adds:
                db.execute(tracking.enqueue_sql(shape, shape.sharing.door_adds))
