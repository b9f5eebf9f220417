"""How soon each screen shows its data, and the longest that the GUI thread is held up meanwhile."""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

from benchmarks.support import sample_sites
from benchmarks.support.common import header, row
from benchmarks.window import office
from benchmarks.window.session import ACTIONS, work_through
from benchmarks.window.stopwatch import launch_seconds

SIZES = {"office": office.SIZES, **sample_sites.SIZES}


def measure(kind, count, options):
    with office.built(count) if kind == "office" else sample_sites.copy_of(kind, count, options) as folder:
        launched = {
            f"From launch to the password screen, in {name}": f"{launch_seconds(folder, code):.2f} s"
            for code, name in (("en", "English"), ("es", "Spanish"))
        }
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return launched | process.submit(work_through, kind, folder).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=ACTIONS, help="only this site")
    sample_sites.add_options(parser)
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["QT_LOGGING_RULES"] = "default.warning=false"
    for kind in [options.only] if options.only else ACTIONS:
        sizes = options.people or SIZES[kind]
        columns = [measure(kind, size, options) for size in sizes]
        header(f"The {kind}: time to finish (CPU), longest stall", *(f"{size:,} people" for size in sizes))
        for name in columns[0]:
            row(name, *(column[name] for column in columns))
