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
from attendance.site import Right, Site, user_name
from recognition.engines.models import every_model
from resources.language import count_text, mark, tr
from resources.problems import Problem, Remedy
from storage import erasures, files, integrity, locks
from storage.backup import copies, portable, salvage, swap
from storage.backup.carry_over import Carried, Carrier
from storage.crypto import keys, readability, sealed
from storage.crypto.vault import Vault
from storage.database import FILE_NAME, Store, copies_folder, draft_in, is_made
from storage.sharing import link, membership, sync_state
from storage.tables import settings
from storage.tables.access import audit

_SQLITE = b"SQLite format 3\0"
# What the user calls the tables that a rescue may not have read whole.
_PARTS = {
    tr("People"): ("people", "twins", "teams"),
    tr("Leave"): ("leave", "leave_types", "leave_allowances"),
    tr("Classes"): ("classes", "memberships", "timetable", "terms", "teaching", "meetings"),
    tr("Marks made by hand"): ("marks", "day_marks", "finished_rolls"),
    tr("Payroll"): ("policies", "policy_assignments", "adjustments", "approvals", "acknowledgements"),
    tr("Closed pay periods"): ("periods", "frozen_days", "frozen_people"),
    tr("Schedules"): ("zones", "shifts", "rotations", "assignments", "holidays"),
    tr("Imports"): ("unmatched_punches", "past_imports", "roster_changes"),
    tr("Accounts and PINs"): ("accounts", "credentials"),
    tr("Review"): ("sightings",),
    tr("Cameras"): ("uptime",),
    tr("Settings"): ("settings",),
    tr("Audit log"): ("audit",),
}


@dataclass(frozen=True, slots=True)
class Restored:
    summary: integrity.Summary
    set_aside: Path | None
    """What the folder held before. Unless it was damaged, restoring it undoes this restore."""
    notes: list[Problem]


@dataclass(slots=True)
class _Unpacked:
    store: Store
    is_portable: bool
    key: bytes | None = None
    notes: list[Problem] = field(default_factory=list)

    def note(self, text: str, remedy: str | Remedy = "", **values: object) -> None:
        self.notes.append(Problem(text.format(**values), remedy))


def needs_passphrase(path: Path) -> bool:
    """Whether a file is a portable backup and not an automatic one. Raises if it is neither."""
    if not path.is_file():
        raise AttendanceError(tr("There is no file {path}.").format(path=path))
    if path.name == FILE_NAME:
        # Not read here: closing it would drop the locks of a site that has it open.
        return False
    if portable.is_portable(path):
        return True
    with path.open("rb") as file:
        if file.read(len(_SQLITE)) != _SQLITE:
            raise AttendanceError(
                tr("{path} is not a Rollbook backup. Nothing was changed.").format(path=path)
            )
    return False


def check(folder: Path, path: Path, passphrase: str = "", progress: Progress = silent) -> integrity.Summary:
    """Returns what a backup holds, or raises if it cannot be restored. Changes nothing, and the site may be open."""
    files.make_private_folder(folder)
    with (
        tempfile.TemporaryDirectory() as scratch,
        _unpack(folder, path, passphrase, Path(scratch), progress) as backup,
    ):
        return integrity.summary(backup.store)


def require_allowed(site: Site) -> None:
    """Raises if the account may not restore. Ask before closing the site, which ``restore`` needs."""
    site.require(Right.RESTORE, at_door=True)


def restore(
    folder: Path,
    path: Path,
    passphrase: str = "",
    progress: Progress = silent,
    *,
    key_folder: Path | None = None,
) -> Restored:
    """Replaces the folder's data with a backup, wholly or not at all. Close every site on the folder first."""
    files.make_private_folder(folder)
    with tempfile.TemporaryDirectory() as scratch:
        with locks.alone(folder), _unpack(folder, path, passphrase, Path(scratch), progress) as backup:
            damaged = swap.is_damaged(folder)
            _refuse_at_sound_station(folder, damaged=damaged)
            _carry_over(folder, backup, key_folder, damaged=damaged)
            _settle_station(backup, damaged=damaged)
            summary = integrity.summary(backup.store)
            progress(1, 1)
            _audit(backup.store, mark("restore backup"), people=summary.people, punches=summary.punches)
            if not damaged and (newer := swap.punches_left_behind(folder, backup.store)):
                backup.note(tr("Punches that are now only in the data set aside: {count:,}."), count=newer)
            aside = swap.replace(folder, backup.store, date.today(), damaged=damaged)
        if damaged and aside:
            text = tr("The damaged file is deleted after {days} days or at the next erasure.")
            backup.note(text, tr("Copy it elsewhere if someone is to examine it."), days=copies.FACE_DAYS)
        return Restored(summary, aside, backup.notes + _install_models_and_spare(folder, Path(scratch)))


@contextmanager
def _unpack(
    folder: Path, path: Path, passphrase: str, model_files: Path, progress: Progress
) -> Iterator[_Unpacked]:
    is_portable = needs_passphrase(path)
    if path.resolve() == (folder / FILE_NAME).resolve():
        raise AttendanceError(tr("{path} is the database itself.").format(path=path), tr("Choose a backup."))
    sealed.require_room(path.stat().st_size, folder)
    with (
        locks.copying(folder),
        draft_in(copies_folder(folder)) as draft,
        Store.of_file(draft) as store,
    ):
        backup = _Unpacked(store, is_portable)
        if is_portable:
            parts = {FILE_NAME: draft} | {model.file: model_files / model.file for model in every_model()}
            backup.key = portable.read(path, passwords.as_typed_anywhere(passphrase), parts, progress)
            _require_sound(store, path)
        else:
            with Store.for_reading(path) as source:
                _require_sound(source, path)
                source.snapshot(draft)
        swap.bring_up_to_date(store)
        yield backup


def _refuse_at_sound_station(folder: Path, *, damaged: bool) -> None:
    if is_made(folder) and not damaged:
        with Store.for_reading(folder / FILE_NAME) as current:
            if membership.get(current):
                cause = tr("This computer is a station, and its data is the server's. Nothing was changed.")
                raise AttendanceError(cause, tr("Restore into a new data folder, or leave the server first."))


def _settle_station(backup: _Unpacked, *, damaged: bool) -> None:
    """Keeps a station's backup linked to its server only if it is repairing that station.

    Anywhere else it is unlinked, so that no two computers are one station.
    """
    store = backup.store
    if not membership.get(store):
        return
    if damaged and not backup.is_portable:
        sync_state.start_again(store, sync_state.State())
        backup.note(tr("This station now fetches from its server whatever the backup lacks, faces included."))
    else:
        link.unlink(store)
        text = tr("The backup was made at a station. This computer is on its own, with no server.")
        backup.note(text, tr("To rebuild the organisation, connect it to a new, empty server."))


def _audit(store: Store, action: str, **facts: object) -> None:
    audit.append(store, datetime.now(UTC), user_name(), action, facts=facts)


def _require_sound(store: Store, path: Path) -> None:
    if faults := integrity.faults(store):
        cause = tr("{path} cannot be restored: {fault}. Nothing was changed.")
        raise AttendanceError(cause.format(path=path, fault=faults[0]), tr("Try another backup."))


def _carry_over(folder: Path, backup: _Unpacked, key_folder: Path | None, *, damaged: bool) -> None:
    """Copies into the backup what must be kept from the current data, and notes what is lost."""
    now = datetime.now(UTC)
    waiting = swap.take_in_backlog(folder, now, damaged=damaged)
    with swap.sources(folder) as sources:
        # The database knows of erasures that came with an earlier restore, or whose list has been lost.
        for source in sources:
            erasures.add_to_list(folder, source.erasures)
        carrier = Carrier(sources, backup.store, erasures.listed(folder))
        carried = carrier.carry(damaged=damaged, is_portable=backup.is_portable)
        _finish_erasures(backup, carried.erasures)
        if damaged:
            _note_rescue(backup, carrier, carried)
        if any(source.twins is None for source in sources):
            text = tr("The damaged database's twin marks could not be read, so no face was taken from it.")
            backup.note(text, tr("Check that all twins are marked."))
        if count := carried.twins_added:
            backup.note(tr("People kept because their twin is in the backup: {count:,}."), count=count)
        if ids := ", ".join(carried.leavers):
            backup.note(tr("People with a face who keep their last day or stay archived: {ids}."), ids=ids)
        _settle_faces(backup, key_folder)
        # A sound database has them too, so they are counted with the rest of the data set aside.
        if (lost := carrier.add_backlog(waiting, now)) and damaged:
            text = tr("Punches that were kept aside for people who could not be kept: {count:,}.")
            backup.note(text, count=lost)
        for old, new in carried.new_ids:
            backup.note(tr("The ID {old} was taken, so its holder is now {new}."), old=old, new=new)
        if not damaged and (people := carrier.people_lost()):
            backup.note(tr("People who are now only in the data set aside: {count:,}."), count=people)
        if faces := carrier.faces_lost():
            backup.note(tr("People whose face could not be kept: {count:,}."), count=faces)
            backup.note(tr("The data set aside loses its faces after {days} days."), days=copies.FACE_DAYS)
        used = [place for source in sources for place in salvage.backup_folders(source.store)]
    _settle_backup_folders(folder, backup, [*dict.fromkeys(used)])


def _finish_erasures(backup: _Unpacked, count: int) -> None:
    if count:
        erasures.wipe(backup.store)
        _audit(backup.store, mark("repeat erasures"), people=count)
        backup.note(tr("Erasures and deletions made since the backup stay in force: {count}."), count=count)
    erasures.mark_wiped(backup.store, erasures.unwiped(backup.store))


def _note_rescue(backup: _Unpacked, carrier: Carrier, carried: Carried) -> None:
    if saved := carried.punches:
        backup.note(
            tr("Punches newer than the backup, read from the damaged database: {count:,}."), count=saved
        )
    for text, count in (
        (tr("Punches newer than the backup that could not be read or kept: {count}."), carried.punches_lost),
        (tr("People newer than the backup that could not be read or kept: {count}."), carrier.people_lost()),
    ):
        if count != 0:
            backup.note(text, count=tr("an unknown number") if count is None else count_text(count))
    if carried.incomplete is None:
        backup.note(tr("Other changes since the backup have to be made again."))
    elif parts := [name for name, tables in _PARTS.items() if carried.incomplete & {*tables}]:
        text = tr("The damage may have cost some changes since the backup, in: {parts}.")
        backup.note(text, tr("Check those, and make again any that is missing."), parts=", ".join(parts))


def _settle_faces(backup: _Unpacked, key_folder: Path | None) -> None:
    """Installs the backup's key, drops the faces that are damaged, and notes any that cannot be used."""
    store = backup.store
    has_faces = integrity.has_faces(store)
    if not has_faces and not backup.is_portable:
        text = tr("Daily backups hold no faces, and none were here.")
        backup.note(text, tr("Enrol people again if they had any."))
    # Even without faces, since cameras' addresses are encrypted with it too.
    if backup.key:
        keys.adopt(store, backup.key, key_folder)
    try:
        vault = Vault(readability.proven_key(store))
    except KeyUnavailable as error:
        if has_faces:
            backup.notes.append(error)
        else:
            erasures.drop_faces(store)
            keys.forget(store)
        return
    if lost := len(readability.drop_damaged(store, vault)):
        backup.note(
            tr("People whose face samples were damaged: {count:,}."), tr("Enrol them again."), count=lost
        )


def _settle_backup_folders(folder: Path, backup: _Unpacked, used: list[str]) -> None:
    """Keeps this computer's backup folders, since a restored file must not decide where data is written."""
    here = backups.remembered_folder(folder) or ""
    if not here and settings.get(backup.store, salvage.FOLDER_SETTING):
        backup.note(tr("Daily backups now go to the data folder."), Remedy.CHOOSE_BACKUP_FOLDER)
    if others := [place for place in salvage.backup_folders(backup.store) if place not in used]:
        text = tr("Deleting someone here will not remove them from the older backups in: {folders}")
        backup.note(text, folders=", ".join(others))
    settings.put(backup.store, salvage.FOLDER_SETTING, here)
    settings.put(backup.store, salvage.USED_SETTING, used)


def _install_models_and_spare(folder: Path, model_files: Path) -> list[Problem]:
    """Installs any models and makes a spare. The restore is already done, so a failure is returned as a note."""
    try:
        with Site(folder) as site:
            if any(model_files.iterdir()):
                models.install(site, model_files)
            with locks.copying(folder):
                copies.make_spare(site.store, date.today())
    except Exception as error:
        if not (problem := explain(error)):
            raise
        return [problem]
    return []
