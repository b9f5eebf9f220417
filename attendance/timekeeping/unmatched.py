"""Imported punches whose ID no one had."""

from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from attendance.site import Site
from storage import values
from storage.tables import periods, punches
from storage.tables.people import Person

_TIME_PART = len("00000000-0000")


@lru_cache(maxsize=100_000)
def _owner_part(owner: str) -> str:
    digest = sha256(owner.encode()).hexdigest()
    return f"-8{digest[:3]}-8{digest[3:6]}-{digest[6:18]}"


def import_uuid(owner: str, written: int) -> str:
    """Returns an imported punch's UUID. It is the same in any time zone, so no file adds a punch twice.

    ``written`` stands for the time as the file gives it. It comes first, which keeps a big import's writes
    to the index close together.
    """
    return f"{written >> 16:08x}-{written & 0xFFFF:04x}{_owner_part(owner)}"


def assign_to(site: Site, person_id: str, person: Person) -> int:
    """Makes the punches that were imported under an ID a person's own, and returns how many were new."""
    with site.store.write():
        waiting = [punch for punch in periods.imported_under(site.store, person_id) if not punch.person]
        if not waiting:
            return 0
        had = {at for at, _ in punches.known(site.store, person.uuid, waiting[0].at, waiting[-1].at)}
        rows = [
            (p.uuid[:_TIME_PART] + _owner_part(person.uuid), person.uuid, at, p.direction, p.device, p.note)
            for p in waiting
            if (at := values.seconds(p.at)) not in had
        ]
        added = punches.append_imported(site.store, rows, site.actor, site.now())
        periods.UNMATCHED.save(site.store, (replace(punch, person=person.uuid) for punch in waiting))
        site.audit("match imported punches", punches=added, person=person.uuid)
    return added
