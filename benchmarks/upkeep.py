"""How long backups, erasure, restoring and an import take on a small site and a large one.

    python -m benchmarks.upkeep

The faces are random bytes the size of real crops and features, which is all that these jobs see of them.
"""

import itertools
import os
import tempfile
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from attendance.backup import backups, restoring
from attendance.checkin import punching
from attendance.imports import punches as imported
from attendance.maintenance import doctor, upkeep
from attendance.people import roster
from attendance.privacy import erasure
from attendance.site import Site
from storage.tables import people as stored_people
from storage.tables import punches
from storage.tables.biometric import faces, features
from storage.tables.punches import Punch

SITES = ((50, 25_000), (1000, 1_000_000))
SAMPLES, CROP_BYTES, FEATURE_BYTES = 5, 15_000, 1024
START = datetime(2020, 1, 1, tzinfo=UTC)
PUNCHES = itertools.count()
PASSPHRASE = "only for this script"


def fill(site, heads, punch_count):
    store, vault = site.store, site.vault
    everyone = [roster.Person(str(number), f"Person {number}") for number in range(heads)]
    with store.write():
        stored_people.save(store, everyone, START)
        for person in everyone:
            agreed = faces.add_consent(store, person.uuid, faces.Consent("on record", "on file"), START)
            for _ in range(SAMPLES):
                sample = faces.add_sample(store, vault, person.uuid, agreed, os.urandom(CROP_BYTES), START)
                features.add(store, vault, sample, person.uuid, "neural", os.urandom(FEATURE_BYTES))
        made = (
            Punch(START + timedelta(minutes=n), everyone[n % heads].uuid, "face") for n in range(punch_count)
        )
        punches.append(store, made, START)
    return everyone


def timed(job, *arguments, **options):
    start = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - start


def with_a_kiosk(site, person, job, *arguments):
    """The job's seconds, and the longest that a punch had to wait meanwhile."""
    waits, done = [0.0], threading.Event()

    def punch():
        while not done.wait(0.05):
            # Each is far from the last, so that it is really written.
            at = START - timedelta(days=9000, hours=-next(PUNCHES))
            waits.append(timed(punching.record, site, Punch(at, person.uuid, "PIN")))

    kiosk = threading.Thread(target=punch)
    kiosk.start()
    seconds = timed(job, *arguments)
    done.set()
    kiosk.join()
    return f"{seconds:.1f} s ({max(waits):.1f} s)"


def write_punch_file(path, heads, count):
    """Two punches a day for each person, from before the site's own."""
    with path.open("w") as file:
        file.write("id,time\n")
        for number in range(count):
            day, half = divmod(number // heads, 2)
            file.write(
                f"{number % heads},{START.date() - timedelta(day + 1)} {9 + 8 * half}:{number % 59:02}\n"
            )


def import_file(site, path):
    imported.apply(site, imported.read(site, path))


def measure(folder, heads, punch_count):
    data, keys, portable = folder / "data", folder / "keys", folder / "portable"
    with Site(data, key_folder=keys) as site:
        one, two, three, *_ = fill(site, heads, punch_count)
    with Site(data) as site:
        found = {
            "Database": f"{site.store.path.stat().st_size / 1e6:.0f} MB",
            "Daily upkeep, with its backup": with_a_kiosk(site, three, upkeep.run, site),
            "Asking whether upkeep is due": f"{timed(upkeep.is_due, site) * 1000:.1f} ms",
            "Portable backup": with_a_kiosk(site, three, backups.make_portable, site, portable, PASSPHRASE),
            "Erasing a face": with_a_kiosk(site, three, erasure.erase_face, site, one),
            "Deleting a person, with one daily backup": with_a_kiosk(
                site, three, erasure.delete_person, site, two
            ),
        }
    found["Doctor"] = f"{timed(doctor.examine, data):.1f} s"
    found["Restore"] = f"{timed(restoring.restore, data, portable, PASSPHRASE, key_folder=keys):.1f} s"
    write_punch_file(folder / "punches.csv", heads, 5 * punch_count)
    with Site(data) as site:
        found["Importing five times as many punches"] = with_a_kiosk(
            site, three, import_file, site, folder / "punches.csv"
        )
    return found


def main():
    columns = []
    for heads, punch_count in SITES:
        with tempfile.TemporaryDirectory() as folder:
            columns.append(measure(Path(folder), heads, punch_count))
    print("| |", " | ".join(f"{heads:,} people, {count:,} punches" for heads, count in SITES), "|")
    print("|---" * (len(SITES) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()
