"""Builds the sample firm or school once, and lends copies of it to the benchmarks of commands and of the window."""

import random
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from attendance.maintenance import upkeep
from attendance.site import Site
from benchmarks.support import sample_files, sample_firm, sample_school
from benchmarks.support.sample_firm import NOW

BUILDERS = {"firm": sample_firm.build, "school": sample_school.build}
SIZES = {"firm": (15, 1500), "school": (15, 5000)}


def add_options(parser):
    parser.add_argument("--people", type=int, nargs="+", help="these sizes, in place of the usual ones")
    parser.add_argument("--seed", type=int, default=1, help="of the sample firm and school")
    parser.add_argument("--keep", type=Path, help="keep the sample firm and school here, and use them again")


def open_site(folder):
    return Site(folder, key_folder=folder / "keys", now=lambda: NOW)


@contextmanager
def copy_of(kind, count, options):
    """Yields a data folder to work on. Its parent holds the files to import."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "data")
        built = options.keep / f"{kind}-{count}-{options.seed}" if options.keep else folder
        if not built.exists():
            with open_site(built) as site:
                site.store.rows("PRAGMA cache_size = -500000")
                BUILDERS[kind](site, count, random.Random(options.seed))
                # Or else the first job to be timed would wait for the day's backup.
                upkeep.run(site)
        sample_files.WRITERS[kind](folder.parent, count)
        yield shutil.copytree(built, folder) if options.keep else folder
