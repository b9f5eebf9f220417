"""Times this checkout's commands beside an earlier release's, on the same inputs. Linux only.

    python -m benchmarks.release FACES RELEASED_FOLDER [--only import|erase|enrol]

Each version sets up a site of its own with its own commands, and only then is one timed. CPU seconds include a
command's child processes. Peak memory is that of its largest process.
"""

import argparse
import compileall
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from benchmarks.support import common, inputs

HERE = Path(__file__).parents[1]
PACKAGES = "attendance", "cli", "recognition", "resources", "storage"
PUNCH_DAYS, DAILY_BACKUPS = 35, 7
CROP_BYTES, FEATURE_BYTES = 10_000, 2048
TRIES = 3
# Linux starts a process's peak memory at its parent's, so a small process stands between.
METER = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
try:
    done = subprocess.run(sys.argv[2:], stdout=subprocess.DEVNULL, timeout=float(sys.argv[1]))
except subprocess.TimeoutExpired:
    sys.exit()
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6]))
sys.exit(done.returncode)
"""


class Cost(NamedTuple):
    clock: float
    cpu: float
    megabytes: float


class Hung(Exception):
    """A command did not end in time."""


class Version(NamedTuple):
    """One version's code, with a site of its own."""

    code: Path
    files: Path
    home: Path
    patience: float

    def run(self, command):
        # What the last command left to be written would otherwise be charged to this one.
        os.sync()
        words = [sys.executable, "-c", METER, str(self.patience), sys.executable, self.code / "main.py"]
        done = subprocess.run(
            [*words, *command.split()],
            cwd=self.files,
            env=inputs.environment(self.home),
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise SystemExit(f"{self.code}: {command}: {done.stderr}")
        if not done.stdout:
            raise Hung(command)
        return Cost(*json.loads(done.stdout))


def time_import(version, people):
    version.run("people import roster.csv")
    return {f"Importing a year of punches, {people:,} people": version.run("punches import punches.csv")}


def time_enrolment(version, people):
    version.run(f"models install --from {common.MODELS}")
    version.run("people import roster.csv")
    return {f"Enrolling {people:,} people, a photo each": version.run("enroll photos --consent Research")}


def time_erasure(version, people):
    version.run("people import roster.csv")
    version.run("punches import punches.csv")
    add_faces(version.home / "data/rollbook.db")
    version.run("backups now")
    [latest] = version.home.glob("data/backups/daily-*.db")
    for age in range(1, DAILY_BACKUPS):
        day = date.fromisoformat(latest.stem.removeprefix("daily-")) - timedelta(age)
        shutil.copyfile(latest, latest.with_stem(f"daily-{day}"))
    return {
        f"Erasing a face, {people:,} people": version.run("people erase-face 3 --yes"),
        f"Deleting a person, {people:,} people": version.run("people delete 4 --yes"),
    }


def add_faces(database):
    """Gives everyone samples and features. They are random bytes, as encrypted ones are to an erasure."""
    with closing(sqlite3.connect(database)) as db, db:
        for (person,) in db.execute("SELECT uuid FROM people").fetchall():
            consent = str(uuid4())
            db.execute(
                """INSERT INTO consents (uuid, person, given_by, guardian, text, at)
                VALUES (?, ?, 'on record', '', 'Benchmark data.', 0)""",
                [consent, person],
            )
            for sample in (str(uuid4()) for _ in range(common.ENROLLED_PHOTOS)):
                db.execute(
                    "INSERT INTO samples (uuid, person, consent, taken_at, crop) VALUES (?, ?, ?, 0, ?)",
                    [sample, person, consent, os.urandom(CROP_BYTES)],
                )
                db.execute(
                    "INSERT INTO features (sample, person, engine, data) VALUES (?, ?, 'neural', ?)",
                    [sample, person, os.urandom(FEATURE_BYTES)],
                )


PARTS = {"import": (time_import, 1500), "erase": (time_erasure, 10_000), "enrol": (time_enrolment, 1500)}


def lay_out(folder, part, people, faces):
    inputs.write_roster(folder / "roster.csv", people)
    if part == "enrol":
        inputs.link_photos(folder / "photos", people, faces)
    else:
        inputs.write_punches(folder / "punches.csv", people, PUNCH_DAYS if part == "erase" else inputs.DAYS)


def measure(job, people, code, files, patience):
    """Runs a job on a new site, and again on another if it hangs, as the first release's enrolment can."""
    for _ in range(TRIES):
        with tempfile.TemporaryDirectory() as home:
            try:
                return job(Version(code, files, Path(home), patience), people)
            except Hung as hung:
                print(f"{code}: `{hung}` had not ended after {patience:.0f} s.", file=sys.stderr)
    raise SystemExit(f"{code} hung {TRIES} times.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "faces", type=Path, help="the folder of face sets that docs/programmer/accuracy.md describes"
    )
    parser.add_argument("released", type=Path, help="a checkout of an earlier release")
    parser.add_argument("--only", choices=PARTS, help="only this part")
    parser.add_argument("--people", type=int, help="another size of site")
    parser.add_argument("--patience", type=float, default=600, help="seconds after which a command has hung")
    options = parser.parse_args()
    for code in (options.released, HERE):
        # As installing does. Otherwise each command might spend a tenth of a second compiling.
        for package in PACKAGES:
            compileall.compile_dir(code / package, quiet=1)
    common.header("Released, now (ratio)", "Clock seconds", "CPU seconds", "Peak MB")
    for part in [options.only] if options.only else PARTS:
        job, usual = PARTS[part]
        people = options.people or usual
        with tempfile.TemporaryDirectory() as files:
            lay_out(Path(files), part, people, options.faces)
            released, current = (
                measure(job, people, code.resolve(), Path(files), options.patience)
                for code in (options.released, HERE)
            )
        for name in current:
            figures = zip(released[name], current[name], (2, 2, 0), strict=True)
            common.row(name, *(f"{old:.{n}f}, {new:.{n}f} ({old / new:.1f}x)" for old, new, n in figures))


if __name__ == "__main__":
    main()
