"""The rules of a class register. They work on sets of people, so that a whole school's term is quick."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import takewhile
from typing import Literal, get_args

Status = Literal["present", "late", "excused", "absent", "unsure", "unmarked"]
STATUSES: tuple[Status, ...] = get_args(Status)
Times = Mapping[str, int]
"""A Unix second for each person."""


def decide(
    members: frozenset[str],
    live: Times,
    in_photo: Times,
    by_hand: Mapping[str, tuple[Status | Literal["cleared"], int, str]],
    sighted: Times,
    on_leave: Set[str],
    too_late: Set[str],
    taken: bool,
) -> tuple[dict[Status, set[str]], set[str]]:
    """Returns who has each status at a meeting, visitors included, and whose status was given by hand.

    ``live`` and ``in_photo`` have first check-ins, ``by_hand`` each one's latest entry with its time, and
    ``sighted`` the latest sightings that wait for review. ``too_late`` are those of ``live`` who missed the grace.
    """
    found: dict[Status, set[str]] = {status: set() for status in STATUSES}
    # A photo is never late.
    found["late"] = {one for one in too_late if in_photo.get(one, live[one]) >= live[one]}
    found["present"] = {*live, *in_photo}
    rest = {*(members - found["present"])}
    found["present"] -= found["late"]
    handled = set()
    for person, (status, at, _) in by_hand.items():
        arrived = min((times[person] for times in (live, in_photo) if person in times), default=None)
        # Someone who was written down as away, and then walked in, was there.
        walked_in = arrived is not None and arrived > at and status in ("absent", "excused")
        may_have = arrived is None and sighted.get(person, at) > at and status == "absent"
        if status != "cleared" and not walked_in and not may_have:
            for whom in (found["present"], found["late"], rest):
                whom.discard(person)
            found[status].add(person)
            handled.add(person)
    for person in rest:
        doubted = person in sighted and (person not in by_hand or sighted[person] > by_hand[person][1])
        if person in on_leave:
            found["excused"].add(person)
        else:
            found["unsure" if doubted else "absent" if taken else "unmarked"].add(person)
    return found, handled


def percentage(counts: Mapping[str, int]) -> float | None:
    """Returns the share of meetings attended. Excused, unsure and unmarked ones count neither for nor against."""
    attended = counts["present"] + counts["late"]
    due = attended + counts["absent"]
    return 100 * attended / due if due else None


def absences_running(statuses: Sequence[str]) -> int:
    """Counts someone's absences since they last came. Marks that count in no percentage are passed over."""
    return [*takewhile(lambda one: one not in ("present", "late"), reversed(statuses))].count("absent")


class Tally:
    """Counts each member's marks over a class's meetings, which must be added in order."""

    def __init__(self) -> None:
        # Nearly everyone is present, so that is counted as what the other statuses leave.
        self._others: dict[Status, Counter[str]] = {one: Counter() for one in STATUSES if one != "present"}
        self._meetings_of: Counter[frozenset[str]] = Counter()
        self._running: Counter[str] = Counter()

    def add(self, having: Mapping[Status, set[str]], members: frozenset[str]) -> None:
        """Adds a meeting, at which every member has one status."""
        self._meetings_of[members] += 1
        for status, counted in self._others.items():
            if having[status]:
                counted.update(having[status] & members)
        for person in members.intersection(self._running):
            if person in having["present"] or person in having["late"]:
                self._running.pop(person)
        self._running.update(having["absent"] & members)

    def counts(self, people: Set[str]) -> dict[str, dict[str, int]]:
        """Returns how many times each of these people had each status."""
        none: dict[str, int] = dict.fromkeys(STATUSES, 0)
        found: dict[str, dict[str, int]] = {person: {**none} for person in people}
        for members, count in self._meetings_of.items():
            for person in members & people:
                found[person]["present"] += count
        for status, counted in self._others.items():
            for person in counted.keys() & people:
                found[person][status] = counted[person]
                found[person]["present"] -= counted[person]
        return found

    def running(self, person: str) -> int:
        """Returns what ``absences_running`` would for a person's marks."""
        return self._running.get(person, 0)
