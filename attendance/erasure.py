"""Erasing faces, deleting people, and purging the faces of those who have left."""

from collections.abc import Sequence
from datetime import timedelta

from attendance import backups
from attendance.clock import DAY, Clock
from attendance.consent import RETENTION_DAYS
from attendance.errors import AttendanceError, KeyUnavailable, explain
from attendance.progress import Progress, silent
from attendance.schedules.planner import last_day_of
from attendance.site import Site
from storage import copies, erasures, faces, locks, people, punches, values
from storage.database import copies_folder
from storage.erasures import Erasure
from storage.people import Person

PORTABLE_WARNING = (
    "A portable backup made before now still holds this data, and restored on another computer would bring it "
    "back. Delete such backups, and make a new one."
)
"""For the question that comes before an erasure or a deletion."""


class Unfinished(AttendanceError):
    """An erasure will happen, but some of its bytes are still on disk. Upkeep tries again."""


def erase_face(site: Site, person: Person, progress: Progress = silent) -> None:
    """Withdraws their consent and destroys their face data. Their hours and PIN stay. Needs no key."""
    _erase(site, [person], "face", "erase face", site.actor)
    finish(site, progress)


def delete_person(site: Site, person: Person, progress: Progress = silent) -> None:
    """Destroys all that is held on them, their hours too, even in closed pay periods and in daily backups."""
    _erase(site, [person], "person", "delete person", site.actor)
    finish(site, progress)


def _erase(site: Site, whom: Sequence[Person], extent: str, action: str, actor: str) -> None:
    done = [Erasure(values.new_uuid(), person.uuid, extent, values.seconds(site.now())) for person in whom]
    is_listed = False
    try:
        with site.store.write():
            for person in whom:
                if people.by_uuid(site.store, person.uuid) is None:
                    raise AttendanceError(f"{person.person_id} has already been deleted.")
                site.audit(action, person=person.uuid, actor=actor)
            erasures.apply(site.store, done)
            # Listed before the commit, so that no erasure is ever in force without being on the list.
            erasures.add_to_list(site.folder, done)
            is_listed = True
    except Exception as error:
        if not is_listed:
            raise
        raise Unfinished(
            f"The erasure is noted, and Rollbook will carry it out as soon as it can. {explain(error)}"
        ) from error


def leavers_due(site: Site) -> list[Person]:
    """Those whose faces have been kept for the whole of the time allowed after leaving."""
    clock, enrolled, kept = Clock(site), faces.sample_counts(site.store), timedelta(RETENTION_DAYS.get(site))

    def is_due(person: Person) -> bool:
        left = last_day_of(person, clock)
        if left is None or clock.today() - left <= kept:
            return False
        # Someone who still comes has an end date that is mistyped, or was not extended.
        recently = site.now() - kept - DAY, site.now() + DAY
        return bool(person.archived_at) or not punches.between(site.store, *recently, person.uuid)

    return [person for person in people.everyone(site.store) if person.uuid in enrolled and is_due(person)]


def purge_leavers(site: Site) -> None:
    """``finish`` comes next."""
    if leavers_due(site):
        with site.store.write():
            _erase(site, leavers_due(site), "face", "purge leaver's face", "Rollbook")


def finish(site: Site, progress: Progress = silent) -> None:
    """Wipes what has been erased from the database's files and from every copy within reach."""
    with locks.copying(site.folder):
        pending = erasures.unwiped(site.store)
        try:
            _wipe(site, pending, progress)
        except Exception as error:
            if not (pending and explain(error)):
                raise
            raise Unfinished(
                "The erased data is out of use, but could not yet be wiped from every file. "
                f"Rollbook will try again by itself. {explain(error)}"
            ) from error


def _wipe(site: Site, pending: Sequence[str], progress: Progress) -> None:
    store, today, own = site.store, Clock(site).today(), copies_folder(site.folder)
    done = [*{*erasures.listed(site.folder), *erasures.known(store)}]
    copies.sweep(own)
    # The spare is quicker made again than cleaned, and a damaged file cannot be cleaned at all.
    stale = [copy for copy in copies.within(own) if pending and copy.kind in ("spare", "damaged")]
    for copy in stale:
        copies.remove(copy.path)
    chosen = backups.chosen_folder(site)
    here, away = copies.within(own), copies.within(chosen) if chosen else []
    steps = len(here) + 1 + len(away)
    for step, copy in enumerate(here):
        progress(step, steps)
        copies.clean(copy, done, today)
    if pending:
        progress(len(here), steps)
        erasures.wipe(store)
        erasures.mark_wiped(store, pending)
    if any(copy.kind == "spare" for copy in stale):
        copies.make_spare(store, today)
    # These hold no face, so a disk that is away holds nothing up. Deletions reach it when it is back.
    for step, copy in enumerate(away, len(here) + 1):
        progress(step, steps)
        copies.clean(copy, done, today)
    if chosen:
        copies.sweep(chosen)


def discard_unreadable_faces(site: Site) -> int:
    """Gives up every face if the key is lost, or else the damaged ones. Returns how many people must enrol again.

    It is not an erasure: a portable backup that turns up later brings them back.
    """
    from storage import keys, sealed
    from storage.vault import Vault

    store = site.store
    with locks.copying(site.folder), store.write():
        try:
            vault = Vault(sealed.proven_key(store))
            lost = sealed.unreadable(store, vault)
            sealed.drop(store, lost, sealed.spoilt_engines(store, vault))
        except KeyUnavailable:
            lost = [*faces.sample_counts(store)]
            erasures.drop_faces(store)
            keys.forget(store)
            copies.retire_spares(site.folder)
        site.audit("discard unreadable faces", f"{len(lost)} people")
    return len(lost)
