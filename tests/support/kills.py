"""Kills Rollbook at random moments of each job, and checks what is left. ``benchmarks.kills`` runs it at length."""

import json
import multiprocessing
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import datetime
from multiprocessing.connection import Connection
from pathlib import Path

from sqlite_utils import Database

from attendance.backup import backups, restoring
from attendance.faces import samples
from attendance.maintenance import doctor, upkeep
from attendance.people import roster
from attendance.site import Site
from cli.app import main as rollbook
from storage import erasures, integrity, values
from storage.database import Store
from storage.migrations import migrations
from tests.support import sample_site

ENROLLED, NEWCOMERS = range(1, 7), range(7, 10)
PASSPHRASE = "only for this script"
_OURS = ("attendance.", "cli.", "tests.support.sample_site")


class Failure(Exception):
    pass


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def _punches(site: Site) -> set[tuple[str, int]]:
    return set(site.store.rows("SELECT person_id, at FROM punches JOIN people ON people.uuid = person"))


@contextmanager
def next_version() -> Iterator[None]:
    """Stands in for a later version whose migration rewrites a large table."""

    @migrations()
    def rehearsal(db: Database) -> None:
        db.execute("CREATE TABLE rehearsal AS SELECT * FROM punches")
        db.execute("CREATE INDEX rehearsal_by_time ON rehearsal (at)")
        db.execute("ALTER TABLE people ADD COLUMN rehearsed TEXT")

    try:
        yield
    finally:
        migrations._migrations.pop()


@dataclass
class Stage:
    """The files that the jobs use. ``data`` is copied afresh from ``original`` for each."""

    folder: Path
    each: int
    """Punches for each person: in the site, and as many again in the file to import."""

    @property
    def data(self) -> Path:
        return self.folder / "data"

    def build(self) -> None:
        folder = self.folder
        with Site(self.data, key_folder=folder / "keys") as site:
            sample_site.enrol(site, sample_site.write_photos(folder / "first", ENROLLED))
            backups.make_portable(site, folder / "without punches", PASSPHRASE)
        first = sample_site.write_punches(folder / "first.csv", ENROLLED, datetime(2020, 1, 1), self.each)
        with (folder / "built").open("w") as log, redirect_stdout(log), redirect_stderr(log):
            self.command("punches", "import", first)
        with Site(self.data) as site:
            self.before = _punches(site)
            self.samples = samples.sample_counts(site)
            self.erased = roster.require(site, "1").uuid
            self.crops = [
                c for (c,) in site.store.rows("SELECT crop FROM samples WHERE person = ?", [self.erased])
            ]
        shutil.copytree(self.data, folder / "original")
        sample_site.write_photos(folder / "newcomers", NEWCOMERS)
        sample_site.write_frames(folder / "frames", ENROLLED)
        sample_site.write_punches(folder / "more.csv", ENROLLED, datetime(2023, 1, 1), self.each)

    def reset(self) -> None:
        shutil.rmtree(self.data)
        shutil.copytree(self.folder / "original", self.data)
        shutil.copy(self.folder / "without punches", self.folder / "portable")

    def command(self, *arguments: object) -> None:
        try:
            rollbook(["--data", str(self.data), *map(str, arguments)])
        except SystemExit as stop:
            expect(not stop.code, f"rollbook {arguments[0]} failed")


def enrolment(stage: Stage) -> None:
    stage.command("enroll", stage.folder / "newcomers", "--consent", "on file")


def watching(stage: Stage) -> None:
    stage.command("watch", stage.folder / "frames", "--start", "2019-03-04T09:00", "--fps", 15, "--json")


def importing(stage: Stage) -> None:
    stage.command("punches", "import", stage.folder / "more.csv")


def backup(stage: Stage) -> None:
    with Site(stage.data) as site:
        backups.make_daily(site)
        backups.make_portable(site, stage.folder / "portable", PASSPHRASE)


def migration(stage: Stage) -> None:
    with next_version():
        Site(stage.data).close()


def erasure(stage: Stage) -> None:
    stage.command("people", "erase-face", "1", "--yes")


def restore(stage: Stage) -> None:
    restoring.restore(stage.data, stage.folder / "portable", PASSPHRASE, key_folder=stage.folder / "keys")


Job = Callable[[Stage], None]
JOBS: dict[str, Job] = {"enrolment": enrolment, "watching": watching, "import": importing, "backup": backup}
JOBS |= {"migration": migration, "erasure": erasure, "restore": restore}


def _work(job: Job, stage: Stage, started: Connection) -> None:
    with (stage.folder / "out").open("w") as sys.stdout, (stage.folder / "err").open("w") as sys.stderr:
        started.send(True)
        job(stage)
        started.send(True)


def _run(job: Job, stage: Stage, seconds: float) -> float | None:
    """How long the job took, or None if it was killed."""
    stage.reset()
    if sys.platform == "win32":
        context = multiprocessing.get_context("spawn")
    else:
        # A server that has done the imports, so that the kills land in the work.
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(
            ["attendance.checkin.watching", *(name for name in sys.modules if name.startswith(_OURS))]
        )
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(job, Stage(stage.folder, stage.each), theirs))
    process.start()
    theirs.close()
    ours.recv()
    start = time.monotonic()
    finished = ours.poll(seconds)
    took = time.monotonic() - start
    if not finished:
        process.kill()
    process.join()
    expect(not finished or not process.exitcode, (stage.folder / "err").read_text())
    return took if finished else None


def _check(job: Job, stage: Stage) -> int:
    """Returns how many punches the killed process had acknowledged."""
    lines = (stage.folder / "out").read_text().splitlines() if job is watching else []
    told = {
        (row["person_id"], values.seconds(datetime.fromisoformat(row["time"])))
        for row in map(json.loads, lines)
    }
    damage = [str(found.problem) for found in doctor.examine(stage.data) if found.state == "damaged"]
    expect(not damage, f"the doctor found damage: {damage}")
    with Site(stage.data) as site:
        expect(not upkeep.run(site), "upkeep had warnings")
        now, counts = _punches(site), samples.sample_counts(site)
        was_erased = bool(erasures.known(site.store))
        expect(job is not migration or "rehearsal" in site.store.db.table_names(), "it did not migrate")
    copies = {copy.path: copy.kind for copy in backups.listing(stage.data)}
    for path in copies:
        with Store.for_reading(path) as copy:
            expect(not integrity.faults(copy), f"{path.name} is damaged")
    expect(told <= now, "an acknowledged punch is missing")
    if job is restore and not now:
        [aside] = [path for path, kind in copies.items() if kind == "set-aside"]
        expect(restoring.check(stage.data, aside).punches == len(stage.before), "punches were not set aside")
    else:
        expect(stage.before <= now, "an earlier punch is missing")
    kept = {
        person: count for person, count in stage.samples.items() if not was_erased or person != stage.erased
    }
    expect(kept.items() <= counts.items(), "a face is missing")
    if job is enrolment:
        expect(set(counts.values()) == {len(sample_site.PHOTOS)}, "someone is half enrolled")
    if job is importing:
        expect(len(now) in (len(stage.before), 2 * len(stage.before)), "the file is half imported")
    if job is backup:
        restoring.check(stage.data, stage.folder / "portable", PASSPHRASE)
    if job is migration:
        expect("before-upgrade" in copies.values(), "there is no backup from before the migration")
    if was_erased:
        left = b"".join(path.read_bytes() for path in stage.data.rglob("*") if path.is_file())
        expect(not any(crop[:32] in left for crop in stage.crops), "an erased face is still there")
    return len(told)


def stress(folder: Path, kills: int, seed: int, each: int) -> Iterator[tuple[str, int, int]]:
    """Each job's name, kills and acknowledged punches. Raises ``Failure`` at the first thing that is wrong."""
    stage, chance = Stage(folder, each), random.Random(seed)
    stage.build()
    for name, job in JOBS.items():
        whole = _run(job, stage, 600)
        expect(whole, f"{name} does not end")
        killed = acknowledged = 0
        while killed < kills:
            took = _run(job, stage, chance.uniform(0, whole))
            whole = took or whole
            killed += took is None
            with next_version() if job is migration else nullcontext():
                acknowledged += _check(job, stage) * (took is None)
        yield name, killed, acknowledged
