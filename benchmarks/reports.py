"""Times reports from the command line, in databases that hold years of punches.

python -m benchmarks.reports [--people 1000 10000] [--years 5] [--keep FOLDER] [--only month|pay]

The pay report's memory is read from Linux's /proc.
"""

import argparse
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time as timer
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from attendance.clock import Clock, dates
from attendance.pay import policies
from attendance.people.roster import Person
from attendance.schedules import assignments, holidays, rotations, shifts, zone
from attendance.site import Site
from attendance.timekeeping import exceptions, periods
from attendance.timekeeping.planner import Planner
from attendance.timekeeping.unmatched import import_uuid
from storage.tables import people, punches
from storage.tables.hours.schedules import LEAVE, Leave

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
PAY_PERIODS = [(date(2025, 10, first), date(2025, 10, last)) for first, last in ((1, 5), (6, 19), (20, 31))]
PAY_SPANS = {"a fortnight": PAY_PERIODS[1], "a month": (PAY_PERIODS[0][0], PAY_PERIODS[-1][1])}
PAY_FORMATS = "csv", "xlsx", "pdf"
MOST_SECONDS, MOST_MEGABYTES = 2, 300
# Runs the command and prints its peak memory. The system's own count for a child includes its parent's.
_MEASURED = """
import atexit, runpy
atexit.register(lambda: print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line)))
runpy.run_path("main.py", run_name="__main__")
"""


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


def put_under_california(folder: Path) -> None:
    with Site(folder) as site:
        terms = replace(policies.from_preset("california"), night_start=time(22), night_end=time(6))
        policies.assign(site, policies.add(site, terms), None, date(2025, 9, 1))


def close_periods(folder: Path) -> None:
    with Site(folder) as site:
        for first, last in PAY_PERIODS:
            while found := exceptions.between(site, first, last):
                exceptions.acknowledge(site, found, "Benchmark")
            periods.close(site, first, last)


def measure_pay(folder: Path, span: tuple[date, date], output: Path, runs: int) -> tuple[float, float]:
    """Returns the pay report's median seconds, and the most megabytes that it took."""
    command = [sys.executable, "-c", _MEASURED, "--data", str(folder), "report", "pay"]
    command += ["--from", str(span[0]), "--to", str(span[1]), "-o", str(output)]
    seconds, kibibytes = [], []
    for _ in range(runs):
        began = timer.perf_counter()
        done = subprocess.run(command, check=True, capture_output=True, cwd=Path(__file__).parents[1])
        seconds.append(timer.perf_counter() - began)
        kibibytes.append(int(done.stdout))
    return statistics.median(seconds), max(kibibytes) * 1024 / 1e6


def print_month(folders: dict[int, Path], scratch: Path, runs: int) -> None:
    print("| People | Punches stored | " + " | ".join(f"{name} {kind}" for name, kind in REPORTS) + " |")
    print("|---:" * (2 + len(REPORTS)) + "|")
    for count, folder in folders.items():
        with Site(folder) as site:
            [(stored,)] = site.store.rows("SELECT max(rowid) FROM punches")
        times = (seconds_for(folder, name, scratch / f"out.{kind}", runs) for name, kind in REPORTS)
        print(f"| {count:,} | {stored:,} | " + " | ".join(f"{t:.2f} s" for t in times) + " |", flush=True)
    print()


def print_pay(count: int, built: Path, scratch: Path, runs: int) -> None:
    """Works on a copy, since a policy and closed periods would change the other timings of a kept database."""
    folder = shutil.copytree(built, scratch / "pay")
    print("| People | Pay report for | " + " | ".join(PAY_FORMATS) + " |")
    print("|---:|---" + "|---:" * len(PAY_FORMATS) + "|")
    missed = []
    for state, prepare in (("open", put_under_california), ("closed", close_periods)):
        prepare(folder)
        for name, span in PAY_SPANS.items():
            found = {kind: measure_pay(folder, span, scratch / f"pay.{kind}", runs) for kind in PAY_FORMATS}
            cells = (f"{seconds:.2f} s, {size:.0f} MB" for seconds, size in found.values())
            print(f"| {count:,} | {name}, {state} | " + " | ".join(cells) + " |", flush=True)
            missed += [
                f"{name}, {state}, {kind}"
                for kind, (seconds, size) in found.items()
                if seconds >= MOST_SECONDS or size >= MOST_MEGABYTES
            ]
    print(f"\nOver the target of {MOST_SECONDS} s and {MOST_MEGABYTES} MB: {'; '.join(missed) or 'none'}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--people", type=int, nargs="+", default=[1000, 10_000], help="the pay report is timed for the first"
    )
    parser.add_argument("--years", type=int, default=5)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="keep the databases here, and use them again")
    parser.add_argument("--only", choices=("month", "pay"))
    options = parser.parse_args()
    counts = options.people[:1] if options.only == "pay" else options.people
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        folders = {n: (options.keep or scratch) / f"{n}-people-{options.years}-years" for n in counts}
        for count, folder in folders.items():
            if not folder.exists():
                build(folder, count, options.years)
        if options.only != "pay":
            print_month(folders, scratch, options.runs)
        if options.only != "month":
            print_pay(counts[0], folders[counts[0]], scratch, options.runs)


if __name__ == "__main__":
    main()
