"""Kills Rollbook at random moments of its work, and checks what is left.

    python -m benchmarks.kills [--kills 40] [--seed 0] [--punches 2000]

Each kill is of a process working on a fresh copy of one site. A process that finishes first is not counted.
"""

import argparse
import tempfile
from pathlib import Path

from tests.support.kills import stress


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=40, help="for each job")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--punches", type=int, default=2000, help="for each of six people")
    options = parser.parse_args()
    print("| Killed during | Kills | Punches acknowledged before a kill | Checks |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, killed, told in stress(Path(folder), options.kills, options.seed, options.punches):
            print(f"| {name} | {killed} | {told if name == 'watching' else ''} | all passed |", flush=True)


if __name__ == "__main__":
    main()
