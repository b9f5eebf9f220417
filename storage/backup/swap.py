"""The steps that put a checked backup in the database's place. Callers hold ``locks.alone`` and ``locks.copying``."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import date, datetime
from pathlib import Path

from resources.language import tr
from storage import files, integrity
from storage.backlog import Backlog
from storage.backup import copies
from storage.backup.salvage import Source
from storage.database import FILE_NAME, Store, copies_folder, is_made
from storage.errors import InUse, TooNew
from storage.migrations import migrations
from storage.tables.punches import Punch


def bring_up_to_date(backup: Store) -> None:
    """Upgrades an unpacked backup to this version's schema, and drops any unfinished import."""
    integrity.drop_foreign_triggers(backup)
    # With a log of its own, part of it would stay behind when it is moved into place.
    backup.db.disable_wal()
    with backup.write():
        migrations.apply(backup.db)
        # An import that was under way can never finish here, and its rows would hide rescued ones.
        if backup.rows("SELECT 1 FROM unfinished_imports"):
            for table in ("unmatched_punches", "punches", "unfinished_imports"):
                backup.rows(f"DELETE FROM {table} WHERE batch IN (SELECT batch FROM unfinished_imports)")


def is_damaged(folder: Path) -> bool:
    """Whether the folder's database fails its checks, or is missing although it has backups."""
    if not is_made(folder):
        return any(copies_folder(folder).glob("*.db"))
    try:
        with Store.for_reading(folder / FILE_NAME) as current:
            return bool(integrity.faults(current))
    except TooNew:
        return False


@contextmanager
def sources(folder: Path) -> Iterator[list[Source]]:
    """Opens the spare, which was checked when it was made, and then the database, which may be damaged."""
    paths = [*copies.spares(folder), *([folder / FILE_NAME] if is_made(folder) else [])]
    with ExitStack() as stack:
        yield [Source(stack.enter_context(Store.for_reading(path))) for path in paths]


def take_in_backlog(folder: Path, now: datetime, *, damaged: bool) -> list[Punch]:
    """Returns the punches in the backlog, and copies them into a sound database, to be set aside with it."""
    with Store.of_file(folder / FILE_NAME) as current, closing(Backlog(current, lambda: now)) as backlog:
        waiting = backlog.waiting(Punch)
        if waiting and is_made(folder) and not damaged:
            backlog.copy_into(current, backlog.entries())
        return waiting


def punches_left_behind(folder: Path, backup: Store) -> int:
    """Counts the punches that a sound database has and the backup lacks."""
    if not is_made(folder):
        return 0
    with Store.for_reading(folder / FILE_NAME) as current:
        counted = integrity.counted_punches(current)
        current.rows("ATTACH ? AS backup", [str(backup.path.absolute())])
        [(count,)] = current.rows(
            f"SELECT count(*) FROM punches WHERE {counted} AND uuid NOT IN (SELECT uuid FROM backup.punches)"
        )
        return int(count)


def replace(folder: Path, backup: Store, today: date, *, damaged: bool) -> Path | None:
    """Sets the database aside and puts the backup in its place. Returns where the old one is, if there was one."""
    path, aside = folder / FILE_NAME, None
    log = folder / f"{FILE_NAME}-wal"
    if is_made(folder):
        aside = copies.set_aside_path(folder, today, damaged=damaged)
        if damaged:
            for part in filter(Path.exists, (path, log)):
                shutil.copy(part, f"{aside}{part.name.removeprefix(FILE_NAME)}")
        else:
            with Store.of_file(path) as current:
                current.copy_to(aside)
            # The last connection to close folds the log into the database and removes it.
            if log.exists():
                copies.remove(aside)
                raise InUse(tr("Another program has the database open."), tr("Close it, then try again."))
    if damaged:
        copies.retire_spares(folder)
    backup.close()
    copies.remove_logs(path)
    files.publish(backup.path, path)
    for spare in copies.spares(folder):
        copies.remove(spare)
    return aside
