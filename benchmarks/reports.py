"""Times a month's report from the command line, in databases that hold years of punches.

python -m benchmarks.reports [--people 1000 10000] [--years 5] [--keep FOLDER]
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time as timer
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from attendance.clock import Clock, dates
from attendance.people.roster import Person
from attendance.schedules import assignments, holidays, rotations, shifts, zone
from attendance.site import Site
from attendance.timekeeping.planner import Planner
from attendance.timekeeping.unmatched import import_uuid
from storage.tables import people, punches
from storage.tables.schedules import LEAVE, Leave

LAST = date(2025, 12, 31)
# The clocks go back in it, and it is not the newest month on disk.
MONTH = "2025-10"
REPORTS = (
    ("daily", "csv"),
    ("daily", "xlsx"),
    ("timesheet", "csv"),
    ("timesheet", "xlsx"),
    ("timesheet", "pdf"),
)


def build(folder: Path, count: int, years: int) -> None:
    """Six in ten work days, two nights and two a rotation. Some are absent, forget a punch or punch at lunch."""
    first, chance = date(LAST.year - years + 1, 1, 1), random.Random(1)
    with Site(folder, now=lambda: datetime.combine(first, time(), UTC)) as site:
        staff = [Person(f"{n:05}", f"Person Number {n}", f"Department {n % 12}") for n in range(count)]
        people.save(site.store, staff, site.now())
        zone.change(site, "Europe/London")
        holidays.set_region(site, "GB", "ENG")
        day = shifts.add(site, shifts.Shift("Day", time(9), time(17), grace=5, unpaid_break=30))
        night = shifts.add(site, shifts.Shift("Night", time(22), time(6)))
        steps = day.uuid, day.uuid, night.uuid, night.uuid, None, None
        rota = rotations.add(site, rotations.Rotation("Rota", first, steps, (("A", 0), ("B", 3))))
        assignments.assign(site, day, staff, first)
        assignments.assign(site, night, staff[::5], first)
        assignments.assign(site, rota, staff[1::10], first, crew="A")
        assignments.assign(site, rota, staff[2::10], first, crew="B")
        for year in range(first.year, LAST.year + 1):
            starts = [date(year, 1, 1) + timedelta(chance.randrange(350)) for _ in staff]
            away = zip(staff, starts, strict=True)
            LEAVE.save(site.store, (Leave(p.uuid, "annual", at, at + timedelta(11)) for p, at in away))
        site.store.db.execute("PRAGMA cache_size = -500000")
        for start in dates(first, LAST)[::28]:
            planner = Planner(site, Clock(site), start, min(start + timedelta(27), LAST))
            rows = sorted(
                (import_uuid(person.uuid, 2 * second), person.uuid, second, "unspecified", "Door", "")
                for person in staff
                for second in _seconds(planner, person, chance)
            )
            punches.append_imported(site.store, rows, "benchmark", site.now())


def _seconds(planner: Planner, person: Person, chance: random.Random) -> Iterator[int]:
    for plan in planner.plans(person):
        luck = chance.random()
        if plan.slots and not plan.leave and luck > 0.02:
            [slot] = plan.slots
            minutes = [slot.start + chance.gauss(-4, 8)]
            minutes += [slot.start + 210, slot.start + 240] * (luck > 0.8)
            minutes += [slot.end + chance.gauss(8, 15)] * (luck > 0.03)
            yield from (int(60 * minute) for minute in minutes)


def seconds_for(folder: Path, report: str, output: Path, runs: int) -> float:
    command = [sys.executable, str(Path(__file__).parents[1] / "main.py"), "--data", str(folder)]
    command += ["report", report, "--month", MONTH, "-o", str(output)]
    taken = []
    for _ in range(runs):
        began = timer.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        taken.append(timer.perf_counter() - began)
    return statistics.median(taken)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--years", type=int, default=5)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="keep the databases here, and use them again")
    options = parser.parse_args()
    print("| People | Punches stored | " + " | ".join(f"{name} {kind}" for name, kind in REPORTS) + " |")
    print("|---:" * (2 + len(REPORTS)) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for count in options.people:
            folder = (options.keep or Path(scratch)) / f"{count}-people-{options.years}-years"
            if not folder.exists():
                build(folder, count, options.years)
            with Site(folder) as site:
                [(stored,)] = site.store.rows("SELECT max(rowid) FROM punches")
            times = (
                seconds_for(folder, name, Path(scratch, f"out.{kind}"), options.runs)
                for name, kind in REPORTS
            )
            print(f"| {count:,} | {stored:,} | " + " | ".join(f"{t:.2f} s" for t in times) + " |", flush=True)


if __name__ == "__main__":
    main()
