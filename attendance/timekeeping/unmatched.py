"""Tells imported punches apart, and gives a person those that came under an unknown ID."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from attendance.clock import DAY
from attendance.site import Right, Site
from storage import values
from storage.tables import known_punches, punches
from storage.tables.hours import periods
from storage.tables.known_punches import Known
from storage.tables.people import Person
from storage.tables.punches import Direction, ImportedRow

MARGIN = 2 * DAY
"""How far from a punch to look for the same row, imported under another time zone."""
_TIME_PART = slice(1, len("00000000-0000"))
_ROW_PART = slice(1, -4)
"""Names a row, even if its direction was read differently or it was imported again after an undo."""
_FIRST_DIGIT = {"unspecified": 0, "in": 1 << 44, "out": 2 << 44}
_IN, _OUT = 1, 2
_COVERS = {"in": _IN, "out": _OUT, "unspecified": _IN | _OUT}


@lru_cache(maxsize=100_000)
def uuid_ending(owner: str) -> str:
    """Returns how the UUIDs of the punches imported for a person, or under an unknown ID, end."""
    digest = sha256(owner.encode()).hexdigest()
    return f"-8{digest[:3]}-8{digest[3:6]}-{digest[6:18]}"


def import_uuids(endings: Iterable[str], written: Iterable[int], ways: Iterable[Direction]) -> list[str]:
    """Returns imported punches' UUIDs. Each is the same in any time zone, so no file adds a punch twice.

    ``written`` stands for the time as the file gives it. It comes early, which keeps a big import's writes
    to the index close together.
    """
    return [
        (_FIRST_DIGIT[way] | time).to_bytes(6).hex("-", -4) + ending
        for ending, time, way in zip(endings, written, ways, strict=False)
    ]


def import_uuid(owner: str, written: int, direction: Direction = "unspecified") -> str:
    """Returns one imported punch's UUID."""
    return import_uuids([uuid_ending(owner)], [written], [direction])[0]


def free_uuid(uuid: str, undone: Container[str]) -> str:
    """Returns the UUID or, if an undone punch has it, the next one. Every office arrives at the same."""
    while uuid in undone:
        uuid = f"{uuid[:-4]}{(int(uuid[-4:], 16) + 1) & 0xFFFF:04x}"
    return uuid


class Seen:
    """One person's punches so far. Another at the same time is new only if it has the opposite direction."""

    def __init__(self, stored: Iterable[Known]) -> None:
        self._seconds: dict[int, int] = {}
        self._rows: dict[str, int] = {}
        self.undone: set[str] = set()
        """The UUIDs of punches whose import was undone. They keep no punch out, but cannot be used again."""
        for second, uuid, direction, is_undone in stored:
            if is_undone:
                self.undone.add(uuid)
                continue
            self._seconds[second] = self._seconds.get(second, 0) | _COVERS[direction]
            self._rows[uuid[_ROW_PART]] = self._rows.get(uuid[_ROW_PART], 0) | _COVERS[direction]

    def admit(self, second: int, uuid: str, direction: Direction) -> bool:
        """Returns whether a punch is new, and if so notes it."""
        had = self._seconds.get(second, 0)
        if (had | self._rows.get(uuid[_ROW_PART], 0)) & _COVERS[direction]:
            return False
        self._seconds[second] = had | _COVERS[direction]
        return True


def assign_to(site: Site, person_id: str, person: Person) -> int:
    """Makes the punches that were imported under an ID a person's own, and returns how many were new."""
    site.require(Right.PAYROLL)
    with site.store.write_here():
        waiting = [punch for punch in periods.imported_under(site.store, person_id) if not punch.person]
        if not waiting:
            return 0
        span = waiting[0].at - MARGIN, waiting[-1].at + MARGIN
        seen = Seen(known_punches.between(site.store, person.uuid, *span))
        by_import: dict[str | None, list[ImportedRow]] = defaultdict(list)
        for punch in waiting:
            written = int(punch.uuid[_TIME_PART].replace("-", ""), 16)
            uuid = import_uuid(person.uuid, written, punch.direction)
            if not punch.undone and seen.admit(second := values.seconds(punch.at), uuid, punch.direction):
                row = (
                    free_uuid(uuid, seen.undone),
                    person.uuid,
                    second,
                    punch.direction,
                    punch.device,
                    punch.note,
                )
                by_import[punch.import_key].append(row)
        added = sum(
            punches.append_imported(site.store, rows, site.actor, site.now(), key=key)
            for key, rows in by_import.items()
        )
        # Undone ones are given too, so that they are deleted with the person.
        periods.UNMATCHED.save(site.store, (replace(punch, person=person.uuid) for punch in waiting))
        if not all(punch.undone for punch in waiting):
            site.audit("match imported punches", punches=added, person=person.uuid)
    return added
