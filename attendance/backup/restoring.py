"""Restoring a backup. It takes a data folder and not a site, because the folder may be beyond opening."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path

from attendance.access import passwords
from attendance.backup import backups
from attendance.errors import AttendanceError, KeyUnavailable, explain
from attendance.faces import models
from attendance.progress import Progress, silent
from attendance.site import Site, user_name
from recognition.engines.models import MODELS
from storage import erasures, files, integrity, locks
from storage.backup import copies, portable, salvage, swap
from storage.backup.carry_over import Carrier
from storage.crypto import keys, readability
from storage.crypto.vault import Vault
from storage.database import FILE_NAME, Store, copies_folder, draft_in
from storage.integrity import Summary as Summary
from storage.tables import audit, settings

_SQLITE = b"SQLite format 3\0"
# What a rescue leaves behind: each table's key, and its name for the user.
_NOT_RESCUED = {
    "leave": ("uuid", "Leave"),
    "marks": ("position", "Marks made by hand"),
    "assignments": ("uuid", "Shift assignments"),
    "periods": ("uuid", "Closed pay periods"),
    "unmatched_punches": ("uuid", "Imported punches with no person"),
}


@dataclass(frozen=True, slots=True)
class Restored:
    summary: Summary
    set_aside: Path | None
    """What the folder held before. Unless it was damaged, restoring it undoes this restore."""
    notes: list[str]


@dataclass(slots=True)
class _Unpacked:
    store: Store
    is_portable: bool
    key: bytes | None = None
    notes: list[str] = field(default_factory=list)


def needs_passphrase(path: Path) -> bool:
    """True for a portable backup and False for an automatic one. Anything else is refused."""
    if not path.is_file():
        raise AttendanceError(f"There is no file {path}.")
    if path.name == FILE_NAME:
        # Not read here: closing it would drop the locks of a site that has it open.
        return False
    if portable.is_portable(path):
        return True
    with path.open("rb") as file:
        if file.read(len(_SQLITE)) != _SQLITE:
            raise AttendanceError(f"{path} is not a Rollbook backup. Nothing was changed.")
    return False


def check(folder: Path, path: Path, passphrase: str = "", progress: Progress = silent) -> Summary:
    """What a backup holds, or why it cannot be restored. Changes nothing, and the site may be open."""
    files.make_private_folder(folder)
    with (
        tempfile.TemporaryDirectory() as scratch,
        _unpack(folder, path, passphrase, Path(scratch), progress) as backup,
    ):
        return integrity.summary(backup.store)


def restore(
    folder: Path,
    path: Path,
    passphrase: str = "",
    progress: Progress = silent,
    *,
    key_folder: Path | None = None,
) -> Restored:
    """Close every site on the folder first. A failure at any point leaves either the old data or the new."""
    files.make_private_folder(folder)
    with tempfile.TemporaryDirectory() as scratch:
        with locks.alone(folder), _unpack(folder, path, passphrase, Path(scratch), progress) as backup:
            damaged = swap.is_damaged(folder)
            _carry_over(folder, backup, key_folder, damaged=damaged)
            summary = integrity.summary(backup.store)
            progress(1, 1)
            _audit(backup.store, "restore backup", f"{summary.people} people, {summary.punches} punches")
            if not damaged and (newer := swap.punches_left_behind(folder, backup.store)):
                backup.notes.append(f"Punches that are now only in the data set aside: {newer:,}.")
            aside = swap.replace(folder, backup.store, date.today(), damaged=damaged)
        if damaged and aside:
            backup.notes.append(
                f"The damaged file is deleted after {copies.FACE_DAYS} days or at the next erasure. "
                "Copy it elsewhere if someone is to examine it."
            )
        return Restored(summary, aside, backup.notes + _move_in(folder, Path(scratch)))


@contextmanager
def _unpack(
    folder: Path, path: Path, passphrase: str, model_files: Path, progress: Progress
) -> Iterator[_Unpacked]:
    is_portable = needs_passphrase(path)
    if path.resolve() == (folder / FILE_NAME).resolve():
        raise AttendanceError(f"{path} is the database itself. Choose a backup.")
    portable.require_room(path.stat().st_size, folder)
    with (
        locks.copying(folder),
        draft_in(copies_folder(folder)) as draft,
        Store.of_file(draft) as store,
    ):
        backup = _Unpacked(store, is_portable)
        if is_portable:
            parts = {FILE_NAME: draft} | {model.file: model_files / model.file for model in MODELS}
            backup.key = portable.read(path, passwords.as_typed_anywhere(passphrase), parts, progress)
            _require_sound(store, path)
        else:
            with Store.for_reading(path) as source:
                _require_sound(source, path)
                source.snapshot(draft)
        swap.bring_up_to_date(store)
        yield backup


def _audit(store: Store, action: str, detail: str) -> None:
    audit.append(store, datetime.now(UTC), user_name(), action, None, detail)


def _require_sound(store: Store, path: Path) -> None:
    if faults := integrity.faults(store):
        raise AttendanceError(
            f"{path} cannot be restored: {faults[0]}. Nothing was changed. Try another backup."
        )


def _carry_over(folder: Path, backup: _Unpacked, key_folder: Path | None, *, damaged: bool) -> None:
    """Brings into the backup what must outlive the data that it replaces, and notes what does not."""
    now = datetime.now(UTC)
    waiting = swap.take_in_backlog(folder, now, damaged=damaged)
    with swap.sources(folder) as sources:
        # The database knows of erasures that came with an earlier restore, or whose list has been lost.
        for source in sources:
            erasures.add_to_list(folder, source.erasures)
        carrier = Carrier(sources, backup.store, erasures.listed(folder))
        _repeat_erasures(carrier, backup)
        if damaged:
            _rescue(carrier, backup.notes)
        _carry_faces(carrier, backup, damaged=damaged)
        _settle_faces(backup, key_folder)
        # A sound database has them too, so they are counted with the rest of the data set aside.
        if (lost := carrier.waiting_punches(waiting, now)) and damaged:
            backup.notes.append(f"Punches that were kept aside for people who could not be kept: {lost:,}.")
        backup.notes += [
            f"The ID {old} was taken, so its holder is now {new}." for old, new in carrier.new_ids
        ]
        if not damaged and (people := carrier.people_lost()):
            backup.notes.append(f"People who are now only in the data set aside: {people:,}.")
        if faces := carrier.faces_lost():
            backup.notes.append(
                f"People whose face could not be kept: {faces:,}. "
                f"The data set aside loses its faces after {copies.FACE_DAYS} days."
            )
        used = [place for source in sources for place in salvage.backup_folders(source.store)]
    _settle_backup_folders(folder, backup, [*dict.fromkeys(used)])


def _repeat_erasures(carrier: Carrier, backup: _Unpacked) -> None:
    store = backup.store
    if erased := carrier.repeat_erasures(date.today().isoformat()):
        erasures.wipe(store)
        _audit(store, "repeat erasures", f"{erased} people")
        backup.notes.append(f"Erasures and deletions made since the backup stay in force: {erased}.")
    erasures.mark_wiped(store, erasures.unwiped(store))


def _rescue(carrier: Carrier, notes: list[str]) -> None:
    carrier.people()
    rescued, lost = carrier.punches()
    if rescued:
        notes.append(f"Punches newer than the backup, read from the damaged database: {rescued:,}.")
    for what, count in (("Punches", lost), ("People", carrier.people_lost())):
        if count != 0:
            number = "an unknown number" if count is None else f"{count:,}"
            notes.append(f"{what} newer than the backup that could not be read or kept: {number}.")
    counts = {name: carrier.rows_lost(table, key) for table, (key, name) in _NOT_RESCUED.items()}
    others = "".join(f" {name}: {count:,}." for name, count in counts.items() if count)
    notes.append(f"Other changes since the backup have to be made again.{others}")


def _carry_faces(carrier: Carrier, backup: _Unpacked, *, damaged: bool) -> None:
    """Carries the faces, and what guards them whether they come from here or from the backup."""
    before = len(carrier.added)
    if not carrier.twins():
        backup.notes.append(
            "The damaged database's twin marks could not be read, so no face was taken from it. "
            "Check that all twins are marked."
        )
    if twins := len(carrier.added) - before:
        backup.notes.append(f"People kept because their twin is in the backup: {twins:,}.")
    carrier.consents()
    if damaged or not backup.is_portable:
        carrier.faces(keep_key=backup.is_portable)
    carrier.pins()
    if leavers := carrier.leavers():
        backup.notes.append(
            f"People with a face who keep their last day or stay archived: {', '.join(leavers)}."
        )


def _settle_faces(backup: _Unpacked, key_folder: Path | None) -> None:
    store = backup.store
    has_faces = integrity.has_faces(store)
    if not has_faces and not backup.is_portable:
        backup.notes.append(
            "Daily backups hold no faces, and none were here. Enrol people again if they had any."
        )
    # Even without faces, since cameras' addresses are encrypted with it too.
    if backup.key:
        keys.adopt(store, backup.key, key_folder)
    try:
        vault = Vault(readability.proven_key(store))
    except KeyUnavailable as error:
        if has_faces:
            backup.notes.append(str(error))
        else:
            erasures.drop_faces(store)
            keys.forget(store)
        return
    lost = readability.unreadable(store, vault)
    readability.drop(store, lost, readability.spoilt_engines(store, vault))
    if lost:
        backup.notes.append(f"The face samples of {len(lost)} people were damaged. Enrol them again.")


def _settle_backup_folders(folder: Path, backup: _Unpacked, used: list[str]) -> None:
    """Keeps this computer's own: a file must not decide where copies of the data are written or changed."""
    here = backups.remembered_folder(folder) or ""
    if not here and settings.get(backup.store, backups.FOLDER_SETTING):
        backup.notes.append(f"Daily backups now go to the data folder. {backups.ADVICE}")
    if others := [place for place in salvage.backup_folders(backup.store) if place not in used]:
        backup.notes.append(
            f"Deleting someone here will not remove them from the older backups in: {', '.join(others)}"
        )
    settings.put(backup.store, backups.FOLDER_SETTING, here)
    settings.put(backup.store, backups.USED_SETTING, used)


def _move_in(folder: Path, model_files: Path) -> list[str]:
    """The restore has happened, so what fails here is only a note."""
    try:
        with Site(folder) as site:
            if any(model_files.iterdir()):
                models.install(site, model_files)
            with locks.copying(folder):
                copies.make_spare(site.store, date.today())
    except Exception as error:
        if not (message := explain(error)):
            raise
        return [str(message)]
    return []
