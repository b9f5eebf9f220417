"""Upkeep: the backups, purges and warnings that happen by themselves every hour."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path

from attendance.clock import Clock
from attendance.errors import explain
from attendance.privacy.countdown import Countdown
from attendance.site import ROLLBOOK, Site
from resources.language import tr, trn
from resources.problems import Problem
from storage import erasures, errors, files, integrity, locks, values
from storage.backup import copies
from storage.database import copies_folder
from storage.tables import imports

_STATE = "upkeep.json"
_HOUR, _DAY = 3600, 86_400
_LOW_BYTES = 200_000_000
# Time servers move a clock by less than this.
SLIP_SECONDS = 120


@dataclass
class _State:
    """What upkeep remembers, in a file so that it never waits for the database. Times are Unix seconds."""

    ran: int = 0
    set_back_from: int = 0
    set_back_to: int = 0
    stuck: list[str] = field(default_factory=list)
    """Erasures that the last run could not wipe."""
    tried_backup: bool = True
    set_aside: dict[str, tuple[int, int, int | None]] = field(default_factory=dict)
    """The countdown for the faces in each file that was set aside, with its dates as ordinals."""


def _load(site: Site) -> _State:
    try:
        return _State(**json.loads((site.folder / _STATE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return _State()


def _save(site: Site, state: _State) -> None:
    # Without it, the only cost is that upkeep comes round again sooner.
    with suppress(OSError):
        files.make_private(site.folder / _STATE)
        (site.folder / _STATE).write_text(json.dumps(asdict(state)))


def run(site: Site, *, back_up: bool = True) -> list[Problem]:
    """Does whatever is due and returns warnings. Call it at start and hourly, off the GUI thread."""
    from attendance.backup import backups
    from attendance.privacy import erasure, leavers

    site, state = site.acting_as(ROLLBOOK).unchecked(), _load(site)
    warnings: list[Problem] = []
    failures: dict[str, Problem] = {}

    def attempt(failure: str, job: Callable[[], object]) -> None:
        try:
            job()
        except Exception as error:
            if not (problem := explain(error)):
                raise
            # On a full or read-only disk every job fails for the one reason, each in its own words.
            reason = "disk" if errors.is_unwritable(error.__cause__ or error) else str(problem)
            failures[reason] = problem.after(failure)

    def note_the_time() -> None:
        was = _newly_set_back_from(site, state)
        state.ran, state.tried_backup = values.seconds(site.now()), back_up
        if was:
            state.set_back_from, state.set_back_to = was, state.ran
        _save(site, state)
        if was:
            site.audit("notice clock set back", minutes=(was - state.ran) // 60)

    def wipe() -> None:
        try:
            site.repeat_erasures()
            warnings.extend(map(Problem, erasure.finish(site)))
            _expire_set_aside(site, state)
        finally:
            state.stuck = erasures.unwiped(site.store)
            _save(site, state)

    attempt("", note_the_time)
    attempt(tr("Leavers' faces could not be purged."), lambda: warnings.extend(leavers.purge(site)))
    attempt("", wipe)
    attempt("", lambda: imports.remove_abandoned(site.store))
    attempt(
        tr("Today's backup was not made."),
        lambda: back_up and backups.is_due(site) and backups.make_daily(site),
    )
    attempt("", lambda: warnings.extend(_warnings(site, state, backups.chosen_folder(site))))
    return [*failures.values(), *warnings]


def _expire_set_aside(site: Site, state: _State) -> None:
    """Takes the faces out of data that has been set aside for long enough, and deletes it if it is damaged."""
    today, earlier, state.set_aside = Clock(site).today(), state.set_aside, {}
    with locks.copying(site.folder):
        for copy in copies.within(copies_folder(site.folder)):
            if copy.kind in ("daily", "spare"):
                continue
            made = copy.day.toordinal()
            since, seen, warned = earlier.get(copy.path.name, (made, made, None))
            wait = Countdown(date.fromordinal(since), date.fromordinal(seen), warned)
            wait = wait.on(today, copies.FACE_DAYS)
            state.set_aside[copy.path.name] = wait.since.toordinal(), wait.seen.toordinal(), wait.warned
            if wait.is_over(copies.FACE_DAYS):
                copies.clean(copy, [], every_face=True)


def is_due(site: Site, *, back_up: bool = True) -> bool:
    """Whether ``run`` has anything to do. Quick enough to ask after every command."""
    from attendance.privacy import leavers

    state = _load(site)
    if erasures.unwiped(site.store) not in ([], state.stuck) or leavers.have_changed(site):
        return True
    late = values.seconds(site.now()) - state.ran >= _HOUR or (back_up and not state.tried_backup)
    return integrity.has_people(site.store) and (late or bool(_newly_set_back_from(site, state)))


def _newly_set_back_from(site: Site, state: _State) -> int:
    """Returns the time that the clock was set back from, if that has not been noticed yet. Otherwise 0."""
    written = integrity.last_written(site.store)
    latest = max(state.ran, written if written > state.set_back_from else 0)
    return latest if latest > values.seconds(site.now()) + SLIP_SECONDS else 0


def _warnings(site: Site, state: _State, backup_folder: Path | None) -> Iterator[Problem]:
    # For a day at most, since the clock may have been wrong before and right now.
    if values.seconds(site.now()) < min(state.set_back_from, state.set_back_to + _DAY):
        yield clock_set_back(state.set_back_from - state.set_back_to)
    yield from low_space(site.folder, site.store.path.stat().st_size)
    if backup_folder:
        yield from low_space(backup_folder, 0) if backup_folder.is_dir() else [out_of_reach(backup_folder)]


def clock_set_back(seconds: int) -> Problem:
    if seconds >= 2 * _DAY:
        span = trn("{count} day", "{count} days", seconds // _DAY)
    elif seconds >= 2 * _HOUR:
        span = trn("{count} hour", "{count} hours", seconds // _HOUR)
    else:
        span = trn("{count} minute", "{count} minutes", seconds // 60)
    cause = tr(
        "The computer's clock has been set back by at least {span}. Nothing recorded is lost, but "
        "punches take the time that the clock shows."
    )
    return Problem(
        cause.format(span=span), tr("Check the date and time, and correct any punch that is wrong.")
    )


def low_space(folder: Path, database_bytes: int) -> Iterator[Problem]:
    """Yields a warning if the folder's disk is nearly full."""
    # Deleting a person rewrites the database, and a backup copies it twice.
    if (free := shutil.disk_usage(folder).free) < _LOW_BYTES + 3 * database_bytes:
        cause = tr("The disk that holds {folder} has only {size} MB free.")
        yield Problem(cause.format(folder=folder, size=free // 10**6), tr("Make room on it."))


def out_of_reach(chosen: Path) -> Problem:
    cause = tr("The backup folder {folder} cannot be reached, so backups are going to the data folder.")
    return Problem(cause.format(folder=chosen), tr("Plug its disk in, or choose another folder."))
