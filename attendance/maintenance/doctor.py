"""Checks a data folder without changing its data, whatever state it is in."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from attendance.backup import backups
from attendance.checkin import cameras
from attendance.checkin.webcams import trouble
from attendance.errors import KeyUnavailable, explain, is_damage
from attendance.faces import models
from attendance.maintenance import upkeep
from attendance.progress import Progress, silent
from recognition.engines.models import MODELS, installed
from recognition.sources import webcams
from resources.language import mark, tr
from resources.problems import Problem, Remedy
from storage import erasures, errors, integrity
from storage.crypto import keys, readability
from storage.crypto.vault import Vault
from storage.database import FILE_NAME, Store, is_made, require_present
from storage.tables import people, settings, uptime

# Only data can be damaged: a missing camera or model is a warning.
OK, WARNING, DAMAGED = mark("ok"), mark("warning"), mark("damaged")
_Results = Iterator[tuple[str, str | Problem]]
_STALE_DAYS = 3
_PICTURE_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    state: str
    problem: Problem
    """What was found. It has no remedy if all is well."""


def examine(folder: Path, progress: Progress = silent) -> list[Finding]:
    """Runs every check, but leaves out the key and the clock if the database cannot be read."""
    findings: list[Finding] = []
    checks = {mark("folder"): _folder, mark("database"): _database, mark("key"): _key, mark("clock"): _clock}
    checks |= {mark("backups"): _backups, mark("models"): _models, mark("photo check"): _photo_check}
    checks |= {mark("cameras"): _cameras}
    for done, (name, check) in enumerate(checks.items()):
        progress(done, len(checks))
        readable = any(found.check == "database" and found.state == OK for found in findings)
        try:
            for state, said in check(folder) if readable or check not in (_key, _clock) else ():
                findings.append(Finding(name, state, Problem(said) if isinstance(said, str) else said))
        except Exception as error:
            unknown = Problem(tr("It could not be checked: {error}").format(error=repr(error)))
            findings.append(
                Finding(name, DAMAGED if is_damage(error) else WARNING, explain(error) or unknown)
            )
    return findings


def _folder(folder: Path) -> _Results:
    if not folder.exists():
        yield OK, tr("{folder} will be made on first use.").format(folder=folder)
        return
    path = folder / FILE_NAME
    if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        yield WARNING, errors.READ_ONLY
    if os.name == "posix" and folder.stat().st_mode & 0o077:
        text = tr("Other users can look into {folder}. Rollbook closes it to them if its disk allows that.")
        yield WARNING, text.format(folder=folder)
    if warning := next(upkeep.low_space(folder, path.stat().st_size if path.exists() else 0), None):
        yield WARNING, warning
    else:
        free = shutil.disk_usage(folder).free / 10**9
        yield OK, tr("{folder} has {size:.1f} GB free.").format(folder=folder, size=free)


def _database(folder: Path) -> _Results:
    require_present(folder)
    if not is_made(folder):
        yield WARNING, tr("There is no data here yet.")
        return
    with Store.for_reading(folder / FILE_NAME) as store:
        if faults := integrity.faults(store):
            cause = tr("The database is damaged: {fault}.").format(fault=faults[0])
            raise errors.Damaged(cause, Remedy.RESTORE_BACKUP)
        text = tr("It is sound. People: {people:,}. With faces: {faces:,}. Punches: {punches:,}.")
        yield OK, text.format(**asdict(integrity.summary(store)))
        if erasures.unwiped(store) or erasures.missed(store, erasures.listed(folder)):
            yield WARNING, tr("An erasure is unfinished. Rollbook finishes it when it is next used.")


def _key(folder: Path) -> _Results:
    with Store.for_reading(folder / FILE_NAME) as store:
        has_faces = integrity.has_faces(store)
        if not has_faces and keys.place(store) is None:
            yield OK, tr("It will be made when the first face is enrolled.")
            return
        try:
            vault = Vault(readability.proven_key(store))
        except KeyUnavailable as error:
            yield DAMAGED if has_faces else WARNING, error
            return
        if lost := [people.by_uuid(store, uuid) for uuid in readability.unreadable(store, vault)]:
            ids = ", ".join(person.person_id for person in lost if person)
            cause = tr("Face samples are damaged for: {ids}. They will have to enrol again.")
            yield DAMAGED, Problem(cause.format(ids=ids), Remedy.DISCARD_FACES)
        elif readability.damaged_engines(store, vault):
            cause = tr("Features calculated from the faces are damaged. They are made again once discarded.")
            yield DAMAGED, Problem(cause, Remedy.DISCARD_FACES)
        else:
            yield OK, tr("It is in {place}, and opens all the face data.").format(place=keys.place(store))


def _clock(folder: Path) -> _Results:
    with Store.for_reading(folder / FILE_NAME) as store:
        behind = integrity.last_written(store) - int(time.time())
    if behind > upkeep.SLIP_SECONDS:
        yield WARNING, upkeep.clock_set_back(behind)
    else:
        yield OK, tr("It is not behind anything recorded.")


def _backups(folder: Path) -> _Results:
    found, chosen = backups.listing(folder), backups.remembered_folder(folder)
    has_dailies = any(copy.kind == "daily" for copy in found)
    if not found:
        yield WARNING, tr("There is none yet. One is made on each day that Rollbook is used.")
    else:
        with Store.for_reading(path := found[0].path) as store:
            sound = not integrity.faults(store)
        if sound:
            fresh = (date.today() - found[0].day).days <= _STALE_DAYS
            yield OK if fresh else WARNING, tr("The newest is {path}").format(path=path)
        else:
            cause = tr("The newest, {path}, is damaged.").format(path=path)
            yield WARNING, Problem(cause, Remedy.CHOOSE_OTHER_BACKUP)
    if chosen and not Path(chosen).is_dir():
        yield WARNING, upkeep.out_of_reach(Path(chosen))
    elif has_dailies and not backups.on_different_disks(folder, Path(chosen or folder)):
        yield WARNING, backups.SAME_DISK


def _models(folder: Path) -> _Results:
    if installed(place := folder / models.FOLDER_NAME):
        for model in MODELS:
            model.read(place)
        yield OK, tr("They are installed, and their checksums are right.")
    else:
        cause = tr("They are not installed, so the weaker engine is in use.")
        yield WARNING, Problem(cause, Remedy.INSTALL_MODELS)


def _photo_check(folder: Path) -> _Results:
    if fault := models.photo_check_fault(folder / models.FOLDER_NAME):
        yield WARNING, fault
    else:
        yield OK, tr("It is installed, and its checksums are right.")


def _cameras(folder: Path) -> _Results:
    present = webcams.attached()
    listed, running = _cameras_in_use(folder)
    for webcam in present:
        names = [camera.name for camera in listed if webcams.find(camera.place, present) is webcam]
        state = _try_webcam(webcam)
        # Only Linux says that a webcam is busy.
        held = state == "busy" or (state == "lost" and sys.platform != "linux")
        if state == "running":
            yield OK, tr("{name} gives a picture.").format(name=webcam.name)
        elif held and running & {*names, webcams.name_in(webcam.source)}:
            text = tr("{name} is in use. Rollbook was recording from it within the last minute or so.")
            yield OK, text.format(name=webcam.name)
        elif held:
            cause = tr("{name} gave no picture to this check.").format(name=webcam.name)
            sure = tr("Another program, or Rollbook's own window, is using it.")
            unsure = tr("Another program, or Rollbook's own window, may be using it.")
            yield WARNING, f"{cause} {sure if state == 'busy' else unsure}"
        else:
            yield WARNING, trouble(webcam.name, state, webcam.source)
    for camera in listed:
        if camera.is_webcam and len(found := webcams.matching(camera.place, present)) != 1:
            yield WARNING, trouble(camera.name, "ambiguous" if found else "unplugged", camera.place)
    if not present:
        yield WARNING, tr("No webcam was found. Streams, recordings and PINs work without one.")


def _try_webcam(webcam: webcams.Webcam) -> str:
    from recognition.sources.cameras import Camera

    camera = Camera(webcam.source)
    state = camera.state_after("connecting", _PICTURE_SECONDS)
    # A driver that hangs must not hang the check.
    camera.close(wait=state != "connecting")
    return "lost" if state == "connecting" else state


def _cameras_in_use(folder: Path) -> tuple[list[cameras.ListedCamera], set[str]]:
    """Returns the listed cameras, and the names of those that Rollbook has just had frames from."""
    # The database's own check reports any fault in it, and webcams can be tried without it.
    with suppress(Exception):
        if is_made(folder):
            with Store.for_reading(folder / FILE_NAME) as store:
                now, here = datetime.now(UTC), settings.get(store, "station")
                spans = uptime.between(store, now - 1.25 * uptime.BEAT, now + uptime.BEAT)
                return cameras.stored_in(store), {span.camera for span in spans if span.station == here}
    return [], set()
