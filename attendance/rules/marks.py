"""The rules of a class register. They work on sets of people, so that a whole school's term is quick."""

from collections import Counter
from collections.abc import Mapping, Set
from typing import Literal, get_args

Status = Literal["present", "late", "excused", "absent", "unsure", "unmarked"]
Times = Mapping[str, int]
"""A Unix second for each person."""


def decide(
    members: Set[str],
    live: Times,
    in_photo: Times,
    by_hand: Mapping[str, tuple[Status | Literal["cleared"], int, str]],
    sighted: Times,
    on_leave: Set[str],
    late_from: int,
    taken: bool,
) -> tuple[dict[Status, set[str]], set[str]]:
    """Returns who has each status at a meeting, visitors included, and whose status was given by hand."""
    found: dict[Status, set[str]] = {status: set() for status in get_args(Status)}
    came = {*live, *in_photo}
    handled = set()
    for person, (status, at, _) in by_hand.items():
        arrived = min(live.get(person, in_photo.get(person, 0)), in_photo.get(person, live.get(person, 0)))
        # Someone who was written down as away, and then walked in, was there.
        if status == "cleared" or (status in ("absent", "excused") and arrived > at):
            continue
        if status == "absent" and not arrived and sighted.get(person, 0) > at:
            continue
        found[status].add(person)
        handled.add(person)
    rest = {*members} - came - handled
    came -= handled
    # A photo is never late.
    late = {person for person, at in live.items() if at >= late_from and in_photo.get(person, at) >= at}
    found["late"] |= late - handled
    found["present"] |= came - late
    found["excused"] |= rest & on_leave
    rest -= found["excused"]
    for person, at in sighted.items():
        if person in rest and (person not in by_hand or at > by_hand[person][1]):
            found["unsure"].add(person)
    found["absent" if taken else "unmarked"] |= rest - found["unsure"]
    return found, handled


def percentage(counts: Counter[str]) -> float | None:
    """Returns the share of meetings attended. Excused, unsure and unmarked ones count neither for nor against."""
    attended = counts["present"] + counts["late"]
    due = attended + counts["absent"]
    return 100 * attended / due if due else None
