"""Making backups: the daily ones, and the portable one that has a passphrase."""

from contextlib import ExitStack
from pathlib import Path

from attendance.access import passwords
from attendance.clock import Clock
from attendance.errors import AttendanceError, KeyUnavailable
from attendance.faces import models
from attendance.files import replacing
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from recognition.engines.models import MODELS, every_model, is_sound
from resources.language import mark, tr
from resources.problems import Problem, Remedy
from storage import errors, files, integrity, locks
from storage.backlog import Audited
from storage.backup import copies, portable, salvage
from storage.backup.copies import Copy as Copy
from storage.backup.salvage import FOLDER_SETTING, USED_SETTING
from storage.database import FILE_NAME, Store, copies_folder, draft_in
from storage.tables import settings

SAME_DISK = Problem(tr("The daily backups are on the same disk as the data."), Remedy.CHOOSE_BACKUP_FOLDER)


def chosen_folder(site: Site) -> Path | None:
    """Returns the folder chosen for the daily backups. Without one, or while it is away, they go to the data folder."""
    place = settings.get(site.store, FOLDER_SETTING)
    return Path(place) if place else None


def used_folders(site: Site) -> list[Path]:
    """Returns the chosen folder and every earlier one, whether or not their disks are plugged in."""
    return [*map(Path, salvage.backup_folders(site.store))]


def on_another_disk(site: Site) -> bool:
    """Whether the daily backups go to another disk than the data. If not, show ``SAME_DISK``."""
    return on_different_disks(site.folder, _destination(site))


def on_different_disks(one: Path, other: Path) -> bool:
    return other.is_dir() and one.stat().st_dev != other.stat().st_dev


def choose_folder(site: Site, parent: Path | None, progress: Progress = silent) -> Path:
    """Sends the daily backups to a folder in ``parent``, or with None to the data folder. Makes one at once."""
    site.require(Right.BACKUP)
    place = ""
    if parent:
        if not parent.is_dir():
            cause = tr("There is no folder {path}.").format(path=parent)
            raise AttendanceError(cause, tr("Check its name, and that its disk is plugged in."))
        # A folder of its own lets two sites share a disk, and is not there in an empty mount point.
        folder = parent.resolve() / f"rollbook-backups-{settings.station(site.store)[:8]}"
        files.make_private_folder(folder)
        with locks.copying(site.folder), draft_in(folder):
            place = str(folder)
    with site.store.write_here():
        settings.put(site.store, USED_SETTING, salvage.backup_folders(site.store))
        settings.put(site.store, FOLDER_SETTING, place)
        site.audit("choose backup folder", name=place, code=None if place else mark("the data folder"))
    return make_daily(site, progress)


def _destination(site: Site) -> Path:
    folder = chosen_folder(site)
    return folder if folder and folder.is_dir() else copies_folder(site.folder)


def is_due(site: Site) -> bool:
    """Whether there are people, and today's backup has not been made."""
    today = Clock(site).today()
    path = (
        copies.spare_path(site.folder, today)
        if site.is_door
        else copies.daily_path(_destination(site), today)
    )
    return not path.exists() and integrity.has_people(site.store)


def make_daily(site: Site, progress: Progress = silent) -> Path:
    """Makes today's backup, or makes it again, and rotates the older ones."""
    site.require(Right.BACKUP)
    today = Clock(site).today()
    with locks.copying(site.folder):
        progress(0, 2)
        spare = copies.make_spare(site.store, today)
        progress(1, 2)
        # A door keeps only its spare. Dailies would hold months of punches that it has no need of.
        return spare if site.is_door else copies.make_daily(spare, _destination(site), today)


def listing(folder: Path) -> list[Copy]:
    """Lists the copies that a data folder can be restored from, the best first, even if it cannot be opened."""
    chosen = remembered_folder(folder)
    found = copies.within(copies_folder(folder), *([Path(chosen)] if chosen else []))
    usable = [copy for copy in found if copy.kind != "damaged"]
    return sorted(usable, key=lambda copy: copy.kind not in ("spare", "daily"))


def remembered_folder(folder: Path) -> str | None:
    """Reads the chosen backup folder from the database, or else from its spare. None if neither can be read."""
    for path in filter(Path.exists, (folder / FILE_NAME, *copies.spares(folder))):
        with Store.for_reading(path) as store:
            if isinstance(place := salvage.setting(store, FOLDER_SETTING), str):
                return place
    return None


def make_portable(site: Site, path: Path, passphrase: str, progress: Progress = silent) -> list[Problem]:
    """Saves everything, with the faces, their key and the models, for any computer. Returns warnings."""
    site.require(Right.BACKUP)
    passwords.check_form(passphrase, "passphrase")
    if path.resolve().is_relative_to(site.folder.resolve()) and (
        path.name.startswith(FILE_NAME) or (path.exists() and not portable.is_portable(path))
    ):
        cause = tr("{path} is part of Rollbook's own data.").format(path=path)
        raise AttendanceError(cause, tr("Choose another place for the backup."))
    with ExitStack() as stack:
        copy, contents = _snapshot(site, stack)
        integrity.require_sound(copy)
        key, warnings = _key_of(copy)
        parts: dict[str, Path | bytes] = {FILE_NAME: contents, **sound_models(site)}
        with replacing(path, private=True) as draft:
            portable.write(draft, passwords.as_typed_anywhere(passphrase), key, parts, progress)
    site.backlog.add(Audited(site.now(), site.actor, mark("make portable backup")))
    return warnings


def _snapshot(site: Site, stack: ExitStack) -> tuple[Store, Path | bytes]:
    """Copies the database, with the backlog's punches. Returns the open copy, and its file or its bytes.

    It is not encrypted, so it is made in the data folder or else in memory, and never on the backup's disk.
    """
    # Read first, since they may move into the database just after the snapshot is taken.
    waiting = site.backlog.entries()
    try:
        with ExitStack() as on_disk:
            on_disk.enter_context(locks.copying(site.folder))
            draft = on_disk.enter_context(draft_in(copies_folder(site.folder)))
            site.store.snapshot(draft)
            copy = on_disk.enter_context(Store.of_file(draft))
            site.backlog.copy_into(copy, waiting)
            stack.push(on_disk.pop_all())
            return copy, draft
    except Exception as error:
        if not errors.is_unwritable(error):
            raise
    copy = stack.enter_context(site.store.in_memory())
    site.backlog.copy_into(copy, waiting)
    return copy, copy.db.conn.serialize()


def _key_of(store: Store) -> tuple[bytes | None, list[Problem]]:
    from storage.crypto import readability

    try:
        return readability.proven_key(store), []
    except KeyUnavailable as error:
        warning = error.after(tr("The faces in this backup cannot be used without their key."))
        return None, [warning] if integrity.has_faces(store) else []


def sound_models(site: Site) -> dict[str, Path]:
    """Returns the model files if they are intact, so that a computer with no network keeps the same engine."""
    folder = models.folder(site)
    sound = [model for model in every_model() if is_sound(folder, model)]
    return {model.file: folder / model.file for model in sound} if {*MODELS} <= {*sound} else {}
