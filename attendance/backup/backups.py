"""Making backups: the daily ones, and the portable one that has a passphrase."""

from contextlib import ExitStack, suppress
from pathlib import Path

from attendance.access import passwords
from attendance.clock import Clock
from attendance.errors import AttendanceError, KeyUnavailable
from attendance.faces import models
from attendance.files import replacing
from attendance.progress import Progress, silent
from attendance.site import Site
from recognition.engines.models import MODELS
from recognition.errors import RecognitionError
from storage import errors, files, integrity, locks, values
from storage.backlog import Audited
from storage.backup import copies, portable, salvage
from storage.backup.copies import Copy as Copy
from storage.database import FILE_NAME, Store, copies_folder, draft_in
from storage.tables import settings

FOLDER_SETTING, USED_SETTING = "backup folder", "backup folders used"
ADVICE = "Choose a folder on another disk for the daily backups, so that they outlive this one."


def chosen_folder(site: Site) -> Path | None:
    """Where the daily backups go. None means the data folder, as it also does while the chosen disk is away."""
    place = settings.get(site.store, FOLDER_SETTING)
    return Path(place) if place else None


def used_folders(site: Site) -> list[Path]:
    """The chosen folder and every earlier one, whether or not their disks are plugged in."""
    return [*map(Path, salvage.backup_folders(site.store))]


def on_another_disk(site: Site) -> bool:
    """If not, show ``ADVICE``."""
    return apart(site.folder, _destination(site))


def apart(one: Path, other: Path) -> bool:
    return other.is_dir() and one.stat().st_dev != other.stat().st_dev


def choose_folder(site: Site, parent: Path | None, progress: Progress = silent) -> Path:
    """Sends the daily backups to a folder in ``parent``, or with None to the data folder. Makes one at once."""
    place = ""
    if parent:
        if not parent.is_dir():
            raise AttendanceError(
                f"There is no folder {parent}. Check its name, and that its disk is plugged in."
            )
        # One of our own: two sites can share a disk, and an empty mount point is not mistaken for it.
        station = settings.keep_first(site.store, "station", values.new_uuid())
        folder = parent.resolve() / f"rollbook-backups-{station[:8]}"
        files.make_private_folder(folder)
        with locks.copying(site.folder), draft_in(folder):
            place = str(folder)
    with site.store.write():
        settings.put(site.store, USED_SETTING, salvage.backup_folders(site.store))
        settings.put(site.store, FOLDER_SETTING, place)
        site.audit("choose backup folder", place or "the data folder")
    return make_daily(site, progress)


def _destination(site: Site) -> Path:
    folder = chosen_folder(site)
    return folder if folder and folder.is_dir() else copies_folder(site.folder)


def is_due(site: Site) -> bool:
    made = copies.daily_path(_destination(site), Clock(site).today()).exists()
    return not made and integrity.has_people(site.store)


def make_daily(site: Site, progress: Progress = silent) -> Path:
    """Makes today's backup, or makes it again, and rotates the older ones."""
    today = Clock(site).today()
    with locks.copying(site.folder):
        progress(0, 2)
        spare = copies.make_spare(site.store, today)
        progress(1, 2)
        return copies.make_daily(spare, _destination(site), today)


def listing(folder: Path) -> list[Copy]:
    """The copies that a data folder can be restored from, the best first. Works if it cannot be opened."""
    chosen = remembered_folder(folder)
    found = copies.within(copies_folder(folder), *([Path(chosen)] if chosen else []))
    usable = [copy for copy in found if copy.kind != "damaged"]
    return sorted(usable, key=lambda copy: copy.kind not in ("spare", "daily"))


def remembered_folder(folder: Path) -> str | None:
    """The setting, from the database or else its spare. None if neither can say."""
    for path in filter(Path.exists, (folder / FILE_NAME, *copies.spares(folder))):
        with Store.for_reading(path) as store:
            if isinstance(place := salvage.setting(store, FOLDER_SETTING), str):
                return place
    return None


def make_portable(site: Site, path: Path, passphrase: str, progress: Progress = silent) -> list[str]:
    """Everything, with the faces, their key and the models, for any computer. Returns warnings."""
    passwords.check_form(passphrase, "passphrase")
    if path.resolve().is_relative_to(site.folder.resolve()) and (
        path.name.startswith(FILE_NAME) or (path.exists() and not portable.is_portable(path))
    ):
        raise AttendanceError(f"{path} is part of Rollbook's own data. Choose another place for the backup.")
    with ExitStack() as stack:
        copy, contents = _snapshot(site, stack)
        integrity.require_sound(copy)
        key, warnings = _key_of(copy)
        parts: dict[str, Path | bytes] = {FILE_NAME: contents, **_whole_models(site)}
        with replacing(path, private=True) as draft:
            portable.write(draft, passwords.as_typed_anywhere(passphrase), key, parts, progress)
    site.backlog.add(Audited(site.now(), site.actor, "make portable backup"))
    return warnings


def _snapshot(site: Site, stack: ExitStack) -> tuple[Store, Path | bytes]:
    """A copy of the database, with the punches that wait in the backlog, and its file or its bytes.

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


def _key_of(store: Store) -> tuple[bytes | None, list[str]]:
    from storage.crypto import readability

    try:
        return readability.proven_key(store), []
    except KeyUnavailable as error:
        warning = f"The faces in this backup cannot be used without their key. {error}"
        return None, [warning] if integrity.has_faces(store) else []


def _whole_models(site: Site) -> dict[str, Path]:
    """So that a computer with no network goes on with the same engine."""
    folder = models.folder(site)
    with suppress(OSError, RecognitionError):
        return {model.file: folder / model.file for model in MODELS if model.read(folder)}
    return {}
