"""Counts the days of a simulated workforce that are wrong, flagged, and put right by the first fix.

python -m benchmarks.hours [--days 100000] [--seed N] [--show N]
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from tests.support import hours_trial
from tests.support.hours_trial import Outcome


def grouped(outcomes: Iterable[Outcome], key: Callable[[Outcome], str]) -> dict[str, list[Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[key(outcome)].append(outcome)
    return dict(sorted(groups.items()))


def mishap(outcome: Outcome) -> str:
    """Names a day's mishap. A double scan is named only when it is alone."""
    names = outcome.mishaps - {"double scan"} or outcome.mishaps
    return "several" if len(names) > 1 else next(iter(names), "none")


def share(hits: list[bool]) -> str:
    return f"{sum(hits):,} of {len(hits):,} ({sum(hits) / len(hits):.1%})" if hits else ""


def print_table(title: str, groups: dict[str, list[Outcome]]) -> None:
    print(f"\n| {title} | Days | Wrong and unflagged | Clean and flagged | First fix right |")
    print("|---|---:|---:|---:|---:|")
    for name, group in groups.items():
        missed = sum(day.wrong and not day.flags for day in group)
        flagged = share([bool(day.flags) for day in group if day.clean])
        fixed = share([day.fixed for day in group if day.flags])
        print(f"| {name} | {len(group):,} | {missed:,} | {flagged} | {fixed} |")


def failure_class(outcome: Outcome) -> str:
    schedule = "no shift" if outcome.worker.kind.startswith("none") else "on a shift"
    return f"{outcome.failure}; mishap: {mishap(outcome)}; {schedule}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=100_000, help="person-days to simulate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=0, help="examples to print of each class of failure")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        outcomes = hours_trial.run(Path(folder), options.days, options.seed)
    print_table("Worker", {**grouped(outcomes, lambda day: day.worker.kind), "all": outcomes})
    print_table("Directions", grouped(outcomes, lambda day: "stated" if day.worker.directed else "none"))
    print_table("Mishap", grouped(outcomes, mishap))
    if options.show > 0:
        for name, group in grouped((day for day in outcomes if day.failure), failure_class).items():
            print(f"\n## {name} ({len(group):,})")
            for outcome in group[:: max(len(group) // options.show, 1)][: options.show]:
                print(outcome.describe())


if __name__ == "__main__":
    main()
