"""How long each kind of command takes from the shell, start-up included, on small and large sites."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.commands import everyday, first_use
from benchmarks.support import inputs, sample_sites
from benchmarks.support.common import header, row
from benchmarks.support.sample_firm import NOW
from tests.support.user import User

COMMANDS = {"new": first_use.COMMANDS, **everyday.COMMANDS}
SIZES = {"new": first_use.SIZES, **sample_sites.SIZES}
# Runs a command with the clock stopped on the samples' last day.
_ON_LAST_DAY = f"""
import datetime
from attendance.site import Site
from cli.app import main
Site.__init__.__kwdefaults__["now"] = lambda: {NOW!r}
main()
"""


@contextmanager
def prepared(kind, size, options):
    """Yields the folder to work in, and the words that start a command."""
    if kind == "new":
        with tempfile.TemporaryDirectory() as folder:
            first_use.lay_out(Path(folder), size, options.faces)
            yield folder, [Path(sys.executable).with_name("rollbook")]
    else:
        with sample_sites.copy_of(kind, size, options) as data:
            yield data.parent, [sys.executable, "-c", _ON_LAST_DAY]


def run(words, folder):
    """Returns what a command printed, its seconds, and its seconds of CPU."""
    began, used = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(
        words,
        cwd=folder,
        env=inputs.environment(folder) | {"PYTHONPATH": str(Path(__file__).parents[2])},
        input=f"{User.password}\n" * 2,
        capture_output=True,
        text=True,
        check=False,
        # With no terminal, a password is read from the input.
        start_new_session=True,
    )
    if done.returncode:
        raise SystemExit(f"{words}: {done.stderr}")
    return done.stdout, time.perf_counter() - began, sum(os.times()[2:4]) - used


def timings(kind, size, options):
    keys = {}
    with prepared(kind, size, options) as (folder, program):
        for command in COMMANDS[kind]:
            words = [keys.get(word, word) for word in shlex.split(command)]
            printed, seconds, used = run([*program, *words], folder)
            if "--json" in words:
                found = [json.loads(line).get("key") for line in printed.splitlines()]
                keys = {"FIRST_KEY": found[0], "LAST_KEY": found[-1]}
            yield f"{seconds:.2f} ({used:.2f})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "faces", type=Path, nargs="?", help="the folder of face sets, which the new site needs"
    )
    parser.add_argument("--only", choices=COMMANDS, help="only this site")
    sample_sites.add_options(parser)
    options = parser.parse_args()
    kinds = [options.only] if options.only else [*COMMANDS]
    if "new" in kinds and not options.faces:
        parser.error("give the folder of face sets, or --only firm or school")
    for kind in kinds:
        sizes = options.people or SIZES[kind]
        columns = [[*timings(kind, size, options)] for size in sizes]
        header(f"The {kind} site: seconds (CPU)", *(f"{size:,} people" for size in sizes))
        for command, *cells in zip(COMMANDS[kind], *columns, strict=True):
            row(f"`{command}`", *cells)
