"""The copies of the database that Rollbook makes by itself. Callers that change any hold ``locks.copying``.

Faces never leave the data folder in one, so an unplugged disk cannot keep a face from being erased.
"""

import re
import secrets
import shutil
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from resources.language import mark
from storage import erasures, errors, files, integrity
from storage.database import DRAFT, Store, copies_folder, draft_in
from storage.erasures import Erasure

DAYS_KEPT, MONTHS_KEPT = 7, 6
FACE_DAYS = 30
"""How long faces stay in data that was set aside, where no one can see them to ask for their erasure."""
_KINDS = mark("daily"), mark("spare"), mark("before-upgrade"), mark("set-aside"), mark("damaged")
_NAME = re.compile(rf"({'|'.join(_KINDS)})-(\d{{4}}-\d\d-\d\d)(-[\w-]+)?\.db")


@dataclass(frozen=True, slots=True)
class Copy:
    path: Path
    kind: str
    """One of ``_KINDS``. Any but "daily" may hold faces."""
    day: date


def within(*folders: Path) -> list[Copy]:
    """Lists the copies in these folders, the newest first. Files with other names are ignored."""
    names = ((path, _NAME.fullmatch(path.name)) for folder in folders for path in folder.glob("*.db"))
    found = [Copy(path, name[1], date.fromisoformat(name[2])) for path, name in names if name]
    return sorted(found, key=lambda copy: (copy.day, copy.path.name), reverse=True)


def spares(folder: Path) -> list[Path]:
    """Lists the spare copies, from which a restore takes the faces if the database cannot be read."""
    return [copy.path for copy in within(copies_folder(folder)) if copy.kind == "spare"]


def retire_spares(folder: Path) -> None:
    """Keeps the spare as data set aside, since it may hold the only copy of some faces."""
    for copy in within(copies_folder(folder)):
        if copy.kind == "spare":
            copy.path.rename(set_aside_path(folder, copy.day))


def set_aside_path(folder: Path, day: date, *, damaged: bool = False) -> Path:
    """Returns a new name under which to keep data that is about to be replaced."""
    return copies_folder(folder) / f"{'damaged' if damaged else 'set-aside'}-{day}-{secrets.token_hex(3)}.db"


def spare_path(folder: Path, day: date) -> Path:
    return copies_folder(folder) / f"spare-{day}.db"


def daily_path(destination: Path, day: date) -> Path:
    return destination / f"daily-{day}.db"


def make_spare(store: Store, day: date) -> Path:
    """Replaces the spare with a new snapshot, unless the database is damaged."""
    path = spare_path(store.folder, day)
    with draft_in(path.parent) as draft:
        store.snapshot(draft)
        with Store.of_file(draft) as copy:
            integrity.require_sound(copy)
            integrity.drop_foreign_triggers(copy)
        remove_logs(path)
        files.publish(draft, path)
    for older in set(spares(store.folder)) - {path}:
        remove(older)
    return path


def make_daily(spare: Path, destination: Path, day: date) -> Path:
    """Writes the day's backup, which is the spare without its faces, and removes old ones."""
    path = daily_path(destination, day)
    with draft_in(spare.parent) as draft:
        shutil.copyfile(spare, draft)
        with Store.of_file(draft) as copy:
            # The draft is thrown away, and only its live rows are copied on.
            for pragma in ("journal_mode", "synchronous", "secure_delete"):
                copy.rows(f"PRAGMA {pragma} = OFF")
            erasures.drop_faces(copy)
            remove_logs(path)
            copy.copy_to(path)
    _rotate(destination, day)
    return path


def _rotate(destination: Path, today: date) -> None:
    """Removes old daily backups. It goes by count, so that a wrong clock or a long holiday cannot remove them all."""
    dailies = [copy for copy in within(destination) if copy.kind == "daily" and copy.day <= today]
    last_of_month = {copy.day.replace(day=1): copy for copy in reversed(dailies)}
    for copy in {*dailies[DAYS_KEPT:]} - {*list(last_of_month.values())[-MONTHS_KEPT:]}:
        remove(copy.path)


def remove(path: Path) -> None:
    remove_logs(path)
    path.unlink(missing_ok=True)


def remove_logs(path: Path) -> None:
    """Removes a database's journal and log. SQLite would otherwise play them into a new file of that name."""
    for ending in ("-journal", "-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)


def sweep(folder: Path) -> None:
    """Removes the drafts of a process that was killed."""
    for path in folder.glob(f"{DRAFT}*"):
        path.unlink()


def clean(
    copy: Copy, done: Sequence[Erasure], *, every_face: bool = False, unmatched: Sequence[str] = ()
) -> bool:
    """Repeats in a copy the erasures that it has missed. Returns False if it was damaged, and so was deleted.

    ``unmatched`` names a deleted person's imported punches, which in an older copy belong to no one yet.
    """
    if copy.kind != "damaged":
        try:
            _clean(copy.path, done, every_face, unmatched)
            return True
        except sqlite3.Error as error:
            if not errors.is_garbled(error):
                raise
    remove(copy.path)
    return False


def _clean(path: Path, done: Sequence[Erasure], every_face: bool, unmatched: Sequence[str]) -> None:
    with Store.of_file(path.resolve()) as store:
        unfinished = erasures.unwiped(store)
        if not (unfinished or erasures.missed(store, done) or (every_face and integrity.has_faces(store))):
            return
        with store.write() as db:
            integrity.drop_foreign_triggers(store)
            removed = erasures.apply(store, done) + (erasures.drop_faces(store) if every_face else 0)
            removed += db.executemany("DELETE FROM unmatched_punches WHERE uuid = ?", zip(unmatched)).rowcount
        if removed or unfinished:
            # Without its faces a copy is a fraction of the size, which only a rewrite gives back.
            wipe = _replace_with_snapshot if every_face or erasures.needs_rewrite(store) else erasures.wipe
            wipe(store)
    with Store.of_file(path) as store:
        erasures.mark_wiped(store, erasures.unwiped(store))


def _replace_with_snapshot(store: Store) -> None:
    """Rewrites a copy and closes it. This writes each page once, where VACUUM in place would three times."""
    erasures.require_empty_log(store)
    with draft_in(store.folder) as draft:
        store.snapshot(draft)
        store.close()
        files.publish(draft, store.path)
