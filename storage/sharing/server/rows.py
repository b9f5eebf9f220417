"""Reads and writes the rows of the server's tables."""

import json
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import NamedTuple, cast

from storage.sharing import shapes
from storage.sharing.server.connecting import Server
from storage.sharing.server.schema import as_stored_here, from_json
from storage.sharing.shapes import Row, Shape, all_of, listed

_UNSEEN = """changed >= pg_snapshot_xmin(%(seen)s::pg_snapshot)
    AND NOT pg_visible_in_snapshot(changed, %(seen)s::pg_snapshot)"""
_AT_ONCE = 5000
_PICTURES_AT_ONCE = 200


class News(NamedTuple):
    """The server's state, as a fetch needs it."""

    epoch: str
    edition: int
    snapshot: str
    tables: list[str]
    """Those with rows that the station has not seen, "tombstones" among them."""


def readable(*, is_door: bool) -> list[Shape]:
    """Returns the tables that a station may fetch."""
    return [shape for shape in shapes.on_server() if shape.sharing.door_reads or not is_door]


def news(server: Server, seen: str, *, is_door: bool) -> News:
    """Asks which tables have rows that the snapshot ``seen`` did not see."""
    # The ORDER BY keeps the planner to the index, where EXISTS might scan a million punches.
    looks = ", ".join(
        f"(SELECT '{name}' FROM {name} WHERE {_UNSEEN} ORDER BY changed LIMIT 1)"
        for name in ("tombstones", *(shape.name for shape in readable(is_door=is_door)))
    )
    query = f"""SELECT epoch, edition, pg_current_snapshot()::text, array_remove(ARRAY[{looks}], NULL)
        FROM server_state()"""
    [row] = server.execute(query, {"seen": seen}).fetchall()
    return News(*row)


@contextmanager
def unseen(server: Server, shape: Shape, seen: str, *, is_door: bool) -> Iterator[Iterator[Row]]:
    """Gives the rows that were written since a snapshot, in the order in which they were added."""
    hidden = shape.sharing.hidden if is_door else {}
    columns = (
        f"'{hidden[name]}'::text" if name in hidden else as_stored_here(shape, name) for name in shape.columns
    )
    query = f"SELECT {', '.join(columns)} FROM {shape.name} WHERE {_UNSEEN} AND {shape.is_sent()} ORDER BY arrival"
    stream = server.cursor(binary=True).stream(query, {"seen": seen}, size=_at_once(shape))
    # A stream that is left half read keeps the connection's lock, and the rollback would wait on that for ever.
    with closing(cast("Generator[Row]", stream)):
        yield stream


def unseen_deletions(server: Server, seen: str) -> Iterator[tuple[Shape, Row]]:
    shared = {shape.name: shape for shape in shapes.on_server() if shape.has_tombstones}
    for table, key in server.execute(f'SELECT "table", key FROM tombstones WHERE {_UNSEEN}', {"seen": seen}):
        if table in shared and key[0] not in shared[table].sharing.own_names:
            yield shared[table], tuple(key)


def editions(server: Server, shape: Shape) -> tuple[dict[Row, int], dict[Row, int]]:
    """Returns the edition of each of a table's rows, and of each of its tombstones, by key."""
    key = ", ".join(as_stored_here(shape, name) for name in shape.key)
    held = {row[1:]: row[0] for row in server.execute(f"SELECT edition, {key} FROM {shape.name}")}
    buried = server.execute('SELECT key, edition FROM tombstones WHERE "table" = %s', [shape.name])
    return held, {tuple(key): edition for key, edition in buried}


def add(server: Server, shape: Shape, rows: Sequence[Row], *, is_door: bool = False) -> set[int]:
    """Adds the rows that the server lacks, and merges the rest. Returns the indexes of any that it cannot take yet."""
    return _put(server, shape, rows, None, is_door=is_door) if rows else set()


def replace(server: Server, shape: Shape, rows: Iterable[Row], edition: int) -> int:
    """Adds or overwrites rows, under the organisation's lock. Returns how many lack a row that they refer to."""
    left = 0
    for some in in_parts(shape, rows):
        left += len(_put(server, shape, some, edition, is_door=False))
        if shape.sharing.kind == "shared":
            server.execute(
                'DELETE FROM tombstones WHERE "table" = %s AND key IN (SELECT jsonb_array_elements(%s::jsonb))',
                [shape.name, _as_json([shape.key_of(row) for row in some])],
            )
    return left


def delete(server: Server, shape: Shape, keys: Iterable[Row], edition: int) -> None:
    """Deletes rows by key, and leaves a tombstone for each so that the other stations do too."""
    same = all_of(f'"{name}" = {from_json(shape, name, f"k ->> {n}")}' for n, name in enumerate(shape.key))
    for some in in_parts(shape, keys):
        server.execute(
            f"""WITH keys AS (SELECT jsonb_array_elements(%s::jsonb) AS k),
            deleted AS (DELETE FROM {shape.name} USING keys WHERE {same})
            INSERT INTO tombstones SELECT %s, k, %s FROM keys
            ON CONFLICT ("table", key) DO UPDATE SET edition = excluded.edition""",
            [_as_json(some), shape.name, edition],
        )


def in_parts(shape: Shape, rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Cuts rows into lists that are small enough for one statement."""
    rest = iter(rows)
    while some := list(islice(rest, _at_once(shape))):
        yield some


def _at_once(shape: Shape) -> int:
    return _PICTURES_AT_ONCE if "BLOB" in shape.types.values() else _AT_ONCE


def _put(
    server: Server, shape: Shape, rows: Sequence[Row], edition: int | None, *, is_door: bool
) -> set[int]:
    sharing, values = shape.sharing, [_as_json(rows)]
    read = {name: from_json(shape, name, f"r ->> {n}") for n, name in enumerate(shape.columns)}
    if is_door and "station" in read:
        # What it made before it joined again is its own too.
        read["station"] = "(SELECT station())"
    new = {name: shape.value(name, "g.") for name in shape.columns}
    new |= {"edition": str(edition)} if edition and shape.has_editions else {}
    # A row that the server would refuse is left out, so that it holds up no other.
    fits = all_of([shape.parents_exist("g."), *([sharing.door_adds] if is_door else [])])
    given = f"""WITH g AS MATERIALIZED (
        SELECT number - 1 AS number, {", ".join(f'{sql} AS "{name}"' for name, sql in read.items())}
        FROM jsonb_array_elements(%s::jsonb) WITH ORDINALITY AS given (r, number))"""
    left = server.execute(
        f"""{given}, added AS (INSERT INTO {shape.name} ({listed(new)})
            SELECT {", ".join(new.values())} FROM g WHERE {fits} ORDER BY number ON CONFLICT DO NOTHING)
        SELECT number FROM g WHERE NOT ({fits})""",
        values,
    )
    overwritten = [] if edition is None or sharing.is_final else new.keys() - {*shape.key}
    changes = {name: new[name] for name in new if name in overwritten}
    changes |= {name: sql.format(old=f't."{name}"', new=new[name]) for name, sql in sharing.merged.items()}
    if compared := [name for name in changes if name != "edition"]:
        # A statement of its own, so that it sees a row that another station added at the same moment.
        server.execute(
            f"""{given} UPDATE {shape.name} t SET ({listed(changes)}) = ROW({", ".join(changes.values())}) FROM g
            WHERE ({listed(shape.key, "t.")}) = ({listed(shape.key, "g.")}) AND {shape.parents_exist("g.")}
            AND ROW({listed(compared, "t.")}) IS DISTINCT FROM ROW({", ".join(map(changes.__getitem__, compared))})""",
            values,
        )
    return {number for (number,) in left}


def _as_json(rows: Sequence[Row]) -> str:
    text = json.dumps(rows, default=bytes.hex)
    if "\\u0000" not in text:
        return text
    # PostgreSQL's text cannot hold a zero, which an imported file may.
    cleaned = [[cell.replace("\0", "") if isinstance(cell, str) else cell for cell in row] for row in rows]
    return json.dumps(cleaned, default=bytes.hex)
