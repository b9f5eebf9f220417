"""Checks a data folder without changing its data, whatever state it is in."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Literal

from attendance.backup import backups
from attendance.checkin import cameras
from attendance.checkin.webcams import trouble
from attendance.errors import KeyUnavailable, explain, is_damage
from attendance.maintenance import upkeep
from attendance.progress import Progress, silent
from recognition.engines.models import MODELS, installed
from recognition.sources import webcams
from storage import erasures, errors, integrity
from storage.crypto import keys, readability
from storage.crypto.vault import Vault
from storage.database import FILE_NAME, Store, is_made, require_present
from storage.tables import people, uptime

State = Literal["ok", "warning", "damaged"]
_Said = Iterator[tuple[State, str]]
_STALE_DAYS = 3
_PICTURE_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    state: State
    """Only data can be "damaged": a missing camera or model is a warning."""
    message: str


def examine(folder: Path, progress: Progress = silent) -> list[Finding]:
    findings: list[Finding] = []
    checks = {"folder": _folder, "database": _database, "key": _key, "clock": _clock}
    checks |= {"backups": _backups, "models": _models, "cameras": _cameras}
    for done, (name, check) in enumerate(checks.items()):
        progress(done, len(checks))
        readable = any(found.check == "database" and found.state == "ok" for found in findings)
        if readable or check not in (_key, _clock):
            findings += [Finding(name, *said) for said in _guarded(check, folder)]
    return findings


def _guarded(check: Callable[[Path], _Said], folder: Path) -> _Said:
    try:
        yield from check(folder)
    except Exception as error:
        yield (
            "damaged" if is_damage(error) else "warning",
            str(explain(error) or f"It could not be checked: {error!r}"),
        )


def _folder(folder: Path) -> _Said:
    if not folder.exists():
        yield "ok", f"{folder} will be made on first use."
        return
    path = folder / FILE_NAME
    if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        yield "warning", str(errors.READ_ONLY)
    if os.name == "posix" and folder.stat().st_mode & 0o077:
        yield (
            "warning",
            f"Other users can look into {folder}. Rollbook closes it to them if its disk allows that.",
        )
    if warning := upkeep.low_space(folder, path.stat().st_size if path.exists() else 0):
        yield "warning", warning
    else:
        yield "ok", f"{folder} has {shutil.disk_usage(folder).free / 10**9:.1f} GB free."


def _database(folder: Path) -> _Said:
    require_present(folder)
    if not is_made(folder):
        yield "warning", "There is no data here yet."
        return
    with Store.for_reading(folder / FILE_NAME) as store:
        if faults := integrity.faults(store):
            yield (
                "damaged",
                str(errors.Damaged(f"The database is damaged: {faults[0]}.", errors.DAMAGED.remedy)),
            )
            return
        held = integrity.summary(store)
        yield (
            "ok",
            f"It is sound. People: {held.people:,}. With faces: {held.faces:,}. Punches: {held.punches:,}.",
        )
        if erasures.unwiped(store) or erasures.missed(store, erasures.listed(folder)):
            yield "warning", "An erasure is unfinished. Opening the window or running a command finishes it."


def _key(folder: Path) -> _Said:
    with Store.for_reading(folder / FILE_NAME) as store:
        has_faces = integrity.has_faces(store)
        if not has_faces and keys.place(store) is None:
            yield "ok", "It will be made when the first face is enrolled."
            return
        try:
            vault = Vault(readability.proven_key(store))
        except KeyUnavailable as error:
            yield "damaged" if has_faces else "warning", str(error)
            return
        mend = "Run 'rollbook discard-faces', which removes only what is damaged."
        if lost := [people.by_uuid(store, uuid) for uuid in readability.unreadable(store, vault)]:
            ids = ", ".join(person.person_id for person in lost if person)
            yield "damaged", f"Face samples are damaged for: {ids}. {mend} Then enrol them again."
        elif readability.spoilt_engines(store, vault):
            yield (
                "damaged",
                f"Features calculated from the faces are damaged. {mend} They are then made again.",
            )
        else:
            yield "ok", f"It is in {keys.place(store)}, and opens all the face data."


def _clock(folder: Path) -> _Said:
    with Store.for_reading(folder / FILE_NAME) as store:
        behind = integrity.last_written(store) - int(time.time())
    if behind > upkeep.SLIP_SECONDS:
        yield "warning", upkeep.clock_set_back(behind)
    else:
        yield "ok", "It is not behind anything recorded."


def _backups(folder: Path) -> _Said:
    found, chosen = backups.listing(folder), backups.remembered_folder(folder)
    if not found:
        yield "warning", "There is none yet. One is made on each day that Rollbook is used."
    else:
        with Store.for_reading(found[0].path) as store:
            sound = not integrity.faults(store)
        fresh = (date.today() - found[0].day).days <= _STALE_DAYS
        if sound:
            yield "ok" if fresh else "warning", f"The newest is {found[0].path}"
        else:
            yield (
                "warning",
                f"The newest, {found[0].path}, is damaged. 'rollbook backups list' shows the others.",
            )
    if chosen and not Path(chosen).is_dir():
        yield "warning", upkeep.out_of_reach(Path(chosen))
    elif found and not backups.apart(folder, Path(chosen or folder)):
        yield "warning", f"{backups.ADVICE} Run: rollbook backups folder FOLDER"


def _models(folder: Path) -> _Said:
    place = folder / "models"
    if installed(place):
        for model in MODELS:
            model.read(place)
        yield "ok", "They are installed, and their checksums are right."
    else:
        yield (
            "warning",
            "They are not installed, so the weaker engine is in use. Run: rollbook models install",
        )


def _cameras(folder: Path) -> _Said:
    present = webcams.attached()
    listed, recording = _cameras_in_use(folder)
    for webcam in present:
        names = [camera.name for camera in listed if webcams.find(camera.place, present) is webcam]
        state = _try_webcam(webcam)
        # Only Linux says that a webcam is busy.
        held = state == "busy" or (state == "lost" and sys.platform != "linux")
        if state == "running":
            yield "ok", f"{webcam.name} gives a picture."
        elif held and recording & {*names, webcams.name_in(webcam.source)}:
            yield (
                "ok",
                f"{webcam.name} is in use. Rollbook was recording from it within the last minute or so.",
            )
        elif held:
            yield (
                "warning",
                f"{webcam.name} gave no picture to this check. Another program, or Rollbook's own window, "
                f"{'is' if state == 'busy' else 'may be'} using it.",
            )
        else:
            yield "warning", trouble(webcam.name, state, webcam.source)
    for camera in listed:
        if camera.is_webcam and len(found := webcams.matching(camera.place, present)) != 1:
            yield "warning", trouble(camera.name, "ambiguous" if found else "unplugged", camera.place)
    if not present:
        yield "warning", "No webcam was found. Streams, recordings and PINs work without one."


def _try_webcam(webcam: webcams.Webcam) -> str:
    from recognition.sources.cameras import Camera

    camera = Camera(webcam.source)
    state = camera.state_after("connecting", _PICTURE_SECONDS)
    # A driver that hangs must not hang the check.
    camera.close(wait=state != "connecting")
    return "lost" if state == "connecting" else state


def _cameras_in_use(folder: Path) -> tuple[list[cameras.ListedCamera], set[str]]:
    """The listed cameras, and the names of those that Rollbook has just had pictures from."""
    # The database's own check reports any fault in it, and webcams can be tried without it.
    with suppress(Exception):
        if is_made(folder):
            with Store.for_reading(folder / FILE_NAME) as store:
                now = datetime.now(UTC)
                spans = uptime.between(store, now - 1.25 * uptime.BEAT, now + uptime.BEAT)
                return cameras.stored_in(store), {span.camera for span in spans}
    return [], set()
