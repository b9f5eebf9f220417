"""Looking for things in a folder's bytes."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from attendance.people import roster
from attendance.site import Site

# A running database server deletes files of its own between their listing and their reading.
_READ = """import contextlib, pathlib, sys
for name in sys.argv[1:]:
    with contextlib.suppress(FileNotFoundError):
        sys.stdout.buffer.write(pathlib.Path(name).read_bytes())"""


def all_bytes(*folders):
    """Read by another process: closing a database's file here would drop this one's locks on it."""
    # Windows lets no one read a lock file while it is held, and they are empty.
    files = [
        path for folder in folders for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"
    ]
    return subprocess.run([sys.executable, "-Sc", _READ, *files], capture_output=True, check=True).stdout


def pieces(blobs):
    """About one from each page that a blob spreads over."""
    found = [blob[start : start + 24] for blob in blobs for start in range(0, len(blob) - 24, 4000)]
    assert found
    return found


def present(wanted, *folders):
    held = all_bytes(*folders)
    return sum(piece in held for piece in wanted)


def ciphertext(folder, person_id):
    """Pieces of a person's crops and features, and of the model fitted on them."""
    with Site(folder) as site:
        rows = site.store.rows(
            """SELECT crop FROM samples WHERE person = ?1 UNION ALL SELECT data FROM features WHERE person = ?1
            UNION ALL SELECT data FROM fitted""",
            [roster.require(site, person_id).uuid],
        )
    return pieces(blob for (blob,) in rows)


def samples(rollbook, *options):
    return {
        row["person_id"]: row["face_samples"] for row in rollbook("people", "list", "--json", *options).rows
    }


def punch_count(folder):
    with Site(folder) as site:
        return site.store.db["punches"].count


def ruin(path, start=0, length=4096):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * length)


def damage(data, *names):
    """Ruins the first page of each of these tables and indexes."""
    with closing(sqlite3.connect(data / "rollbook.db")) as db:
        pages = dict(db.execute("SELECT name, rootpage FROM sqlite_schema"))
    for name in names:
        ruin(data / "rollbook.db", (pages[name] - 1) * 4096)
