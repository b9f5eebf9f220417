"""Erasing a face or a person, for good.

Each erasure is listed in a file beside the database and in a table inside it. Any database whose table lacks a
listed erasure has it applied. That finishes an erasure that was cut short, cleans copies, and keeps a restore from
bringing anyone back, without relying on the clock.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from resources.language import tr
from storage import files
from storage.database import Store
from storage.errors import InUse

_LIST = "erasures.txt"
_LINE = re.compile(r"^([\w-]+) ([\w-]+) (face|person) (\d+);$", re.MULTILINE)
_PAGE_BYTES = 4096
"""The size of page that the padding of faces is made for. See ``schema/v2/05_face_padding.sql``."""
_FILLER_PAGES = 10_000
READER_SECONDS = 15.0
PURGE = "purge-"
"""Starts the UUID of a leaver's purge. The tables in version 1 copies have no other room for the mark."""


class Erasure(NamedTuple):
    uuid: str
    person: str
    extent: str
    """Their "face", or the whole "person"."""
    at: int

    @property
    def is_purge(self) -> bool:
        """Whether Rollbook made it because the person had left, and not because they asked."""
        return self.uuid.startswith(PURGE)


def listed(folder: Path) -> list[Erasure]:
    """Returns the erasures in the data folder's file."""
    path = folder / _LIST
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    return [Erasure(uuid, person, extent, int(at)) for uuid, person, extent, at in _LINE.findall(text)]


def add_to_list(folder: Path, erasures: Iterable[Erasure]) -> None:
    had = set(listed(folder))
    if lines := [f"{' '.join(map(str, erasure))};\n" for erasure in erasures if erasure not in had]:
        # The first line break parts these from a line that a power cut left unfinished.
        files.append(folder / _LIST, "".join(["\n", *lines]))


def known(store: Store) -> list[Erasure]:
    """Returns the erasures that this database has been through."""
    return [Erasure(*row) for row in store.rows("SELECT uuid, person, extent, at FROM erasures")]


def missed(store: Store, erasures: Sequence[Erasure]) -> list[Erasure]:
    """Returns those of the erasures that this database has not been through."""
    had = {erasure.uuid for erasure in known(store)} if erasures else set()
    return [erasure for erasure in erasures if erasure.uuid not in had]


def apply(store: Store, erasures: Sequence[Erasure]) -> int:
    """Carries out the erasures that this database has missed, and returns how many removed data. Call ``wipe`` next."""
    found = 0
    with store.write() as db:
        for erasure in missed(store, erasures):
            gone = db.execute("DELETE FROM samples WHERE person = ?", [erasure.person]).rowcount
            ended = "expired_at" if erasure.is_purge else "withdrawn_at"
            # A version 1 copy has no expired_at.
            if ended in store.db.table("consents").columns_dict:
                db.execute(
                    f"UPDATE consents SET {ended} = ? WHERE person = ? AND coalesce(withdrawn_at, {ended}) IS NULL",
                    [erasure.at, erasure.person],
                )
            if erasure.extent == "person":
                gone += db.execute("DELETE FROM people WHERE uuid = ?", [erasure.person]).rowcount
            db.execute("INSERT OR IGNORE INTO erasures VALUES (?, ?, ?, ?, 0)", erasure)
            found += gone > 0
        if found:
            db.execute("DELETE FROM fitted")
    return found


def drop_faces(store: Store) -> int:
    """Deletes everyone's samples but keeps their consent. Returns how many samples there were."""
    with store.write() as db:
        db.execute("DELETE FROM fitted")
        return db.execute("DELETE FROM samples").rowcount


def unwiped(store: Store) -> list[str]:
    """Returns the UUIDs of the erasures whose bytes may still be in the file or its log."""
    return [uuid for (uuid,) in store.rows("SELECT uuid FROM erasures WHERE NOT wiped")]


def mark_wiped(store: Store, uuids: Iterable[str]) -> None:
    with store.write_here() as db:
        db.executemany("UPDATE erasures SET wiped = 1 WHERE uuid = ?", ([uuid] for uuid in uuids))


def needs_rewrite(store: Store) -> bool:
    """Whether bytes of what has been erased may be left in pages that are still in use.

    secure_delete misses the stale copies that SQLite leaves in a page when it moves rows to another. Padding keeps
    faces out of those, but not names or punches. Version 1 has no padding.
    """
    return bool(
        store.rows("SELECT 1 FROM erasures WHERE NOT wiped AND extent = 'person'")
        or not store.rows("SELECT 1 FROM pragma_table_xinfo('samples') WHERE name = 'padding'")
        or store.rows("PRAGMA page_size") != [(_PAGE_BYTES,)]
    )


def wipe(store: Store) -> None:
    """Leaves no byte of what has been erased in the database's file or its log. Call ``mark_wiped`` next."""
    # First, so that a reader who is in the way costs no rewrite.
    require_empty_log(store)
    if needs_rewrite(store):
        store.rows("VACUUM")
    else:
        _zero_free_pages(store)
    require_empty_log(store)


def _zero_free_pages(store: Store) -> None:
    """Fills the free pages and frees them again. Rollbook zeroes a page as it frees it, but another tool may not."""
    with store.write_here() as db:
        db.execute("CREATE TABLE filler (zeros)")
        while free := store.rows("PRAGMA freelist_count")[0][0]:
            db.execute("INSERT INTO filler VALUES (zeroblob(?))", [min(free, _FILLER_PAGES) * _PAGE_BYTES])
        db.execute("DROP TABLE filler")


def require_empty_log(store: Store) -> None:
    """Empties the write-ahead log, which holds old pages. Raises if a reader stays in the way."""
    if not store.empty_log(READER_SECONDS):
        raise InUse(tr("Another program is reading the database."), tr("Close it."))
