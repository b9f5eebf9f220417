"""Erasing faces and deleting people, in the database and in every copy within reach."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from attendance.backup import backups
from attendance.clock import Clock
from attendance.errors import AttendanceError, KeyUnavailable, explain
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from resources.language import mark, tr
from resources.problems import Problem
from storage import erasures, locks, values
from storage.backup import copies, identities
from storage.backup.copies import Copy
from storage.database import copies_folder
from storage.erasures import Erasure
from storage.sharing.link import REJOIN
from storage.tables import people
from storage.tables.biometric import faces
from storage.tables.hours import periods
from storage.tables.people import Person

PORTABLE_WARNING = tr(
    "A portable backup made before now still holds this data, and restored on another computer would bring it "
    "back. Delete such backups, and make a new one."
)
"""For the question that comes before an erasure or a deletion."""
DAMAGED_WARNING = tr("The damaged database {path} cannot be cleaned, so it will be deleted whole.")
"""For the same question, once for each of ``damaged_files``."""


def damaged_files(site: Site) -> list[Path]:
    """Lists the damaged databases that were set aside. They cannot be cleaned, so the next erasure deletes them."""
    return [copy.path for copy in copies.within(copies_folder(site.folder)) if copy.kind == "damaged"]


def erase_face(site: Site, person: Person, progress: Progress = silent) -> list[str]:
    """Withdraws their consent and destroys their face data. Their hours and PIN stay. Needs no key.

    Returns what the user should know about the copies.
    """
    site.require(Right.PEOPLE)
    return _erase(site, [person], "face", mark("erase face")) + finish(site, progress)


def delete_person(site: Site, person: Person, progress: Progress = silent) -> list[str]:
    """Destroys all that is held on them, their hours too, even in closed pay periods and in daily backups.

    Returns what the user should know about the copies.
    """
    site.require(Right.DELETE_PERSON)
    unmatched = periods.given_to(site.store, person.uuid)
    notes = _erase(site, [person], "person", mark("delete person")) + finish(site, progress, unmatched)
    text = tr(
        "The backup folder {folder} cannot be reached, and may still hold this person. "
        "Rollbook removes them from it when it is next plugged in."
    )
    return notes + [
        text.format(folder=folder) for folder in backups.used_folders(site) if not folder.is_dir()
    ]


def purge(site: Site, leavers: Sequence[Person]) -> None:
    """Destroys leavers' face data. Their consent expires, and is not withdrawn. Call ``finish`` afterwards."""
    site.require(Right.PEOPLE)
    _erase(site, leavers, "face", mark("purge leaver's face"), is_purge=True)


def _erase(
    site: Site, whom: Sequence[Person], extent: str, action: str, *, is_purge: bool = False
) -> list[str]:
    uuids, notes = _all_uuids(site, whom)
    prefix = erasures.PURGE if is_purge else ""
    done = [Erasure(prefix + values.new_uuid(), uuid, extent, values.seconds(site.now())) for uuid in uuids]
    is_listed = False
    try:
        with site.store.write():
            for person in whom:
                if people.by_uuid(site.store, person.uuid) is None:
                    raise AttendanceError(tr("{id} has already been deleted.").format(id=person.person_id))
                site.audit(action, person=person.uuid)
            erasures.apply(site.store, done)
            # Listed before the commit, so that no erasure is ever in force without being on the list.
            erasures.add_to_list(site.folder, done)
            is_listed = True
    except Exception as error:
        if not is_listed:
            raise
        noted = tr("The erasure is noted, and Rollbook will carry it out as soon as it can.")
        raise (explain(error) or Problem("")).after(noted) from error
    return notes


def _all_uuids(site: Site, whom: Sequence[Person]) -> tuple[list[str], list[str]]:
    """Returns every UUID that these people have, here or in a copy, and a note on any record that is in doubt."""
    found = copies.within(copies_folder(site.folder), *backups.used_folders(site))
    current, rosters = identities.roster(site.store), identities.rosters(copy.path for copy in found)
    uuids, notes = [], []
    for person in whom:
        others, in_doubt = identities.other_uuids(person.uuid, current, rosters)
        uuids += [person.uuid, *others]
        if in_doubt:
            text = tr("Someone with the same ID or the same name, but not both, was left in these copies.")
            remedy = tr("If that is the same person, delete them: {files}")
            notes.append(f"{text} {remedy.format(files=', '.join(map(str, in_doubt)))}")
    return uuids, notes


def finish(site: Site, progress: Progress = silent, unmatched: Sequence[str] = ()) -> list[str]:
    """Wipes what has been erased from the database's files and from every copy within reach.

    Returns a note on each copy that had to be deleted, and each backup folder that could not be cleaned.
    ``unmatched`` is as for ``copies.clean``.
    """
    with locks.copying(site.folder):
        pending = erasures.unwiped(site.store)
        try:
            return _wipe(site, pending, progress, unmatched)
        except Exception as error:
            if not (pending and (problem := explain(error))):
                raise
            text = tr(
                "The erased data is out of use, but could not yet be wiped from every file. "
                "Rollbook will try again by itself."
            )
            raise problem.after(text) from error


def _wipe(site: Site, pending: Sequence[str], progress: Progress, unmatched: Sequence[str]) -> list[str]:
    store, own, away = site.store, copies_folder(site.folder), backups.used_folders(site)
    done = [*{*erasures.listed(site.folder), *erasures.known(store)}]
    copies.sweep(own)
    spares = copies.spares(site.folder)
    steps = 2 + len(away)
    progress(0, steps)
    _clean_spare(site, done, unmatched)
    # A damaged copy can only be deleted, so it is left until there is a new erasure.
    left = ("spare",) if pending else ("spare", "damaged")
    here = [copy for copy in copies.within(own) if copy.kind not in left]
    notes = _clean(here, done, unmatched)
    if pending:
        progress(1, steps)
        erasures.wipe(store)
        erasures.mark_wiped(store, pending)
    if spares and not copies.spares(site.folder):
        copies.make_spare(store, Clock(site).today())
    # These hold no face, so a disk that is away or failing holds nothing up. Upkeep comes back to it.
    for step, folder in enumerate(away, 2):
        progress(step, steps)
        try:
            notes += _clean(copies.within(folder), done, unmatched)
            copies.sweep(folder)
        except Exception as error:
            if not explain(error):
                raise
            text = tr("The backups in {folder} could not be changed, and may still hold deleted people.")
            notes.append(
                text.format(folder=folder) + " " + tr("Check that its disk is not full or read-only.")
            )
    return notes


def _clean_spare(site: Site, done: Sequence[Erasure], unmatched: Sequence[str]) -> None:
    """Cleans the spare, or else removes it to be made again. On a full disk, that makes room to wipe the database."""
    for spare in (copy for copy in copies.within(copies_folder(site.folder)) if copy.kind == "spare"):
        try:
            copies.clean(spare, done, unmatched=unmatched)
        except Exception as error:
            if not (explain(error) and erasures.unwiped(site.store)):
                raise
            copies.remove(spare.path)


def _clean(found: Iterable[Copy], done: Sequence[Erasure], unmatched: Sequence[str]) -> list[str]:
    text = tr("{path} was deleted: it was damaged, so no one could be erased from it.")
    return [
        text.format(path=copy.path) for copy in found if not copies.clean(copy, done, unmatched=unmatched)
    ]


def discard_unreadable_faces(site: Site) -> int:
    """Gives up every face if the key is lost, or else the damaged ones. Returns how many people must enrol again.

    It is not an erasure: a portable backup that turns up later brings them back.
    """
    from storage.crypto import keys, readability
    from storage.crypto.vault import Vault

    site.require(Right.RESTORE)
    if site.station:
        cause = tr("At a station, that would discard the faces everywhere.")
        raise AttendanceError(cause, REJOIN)
    store = site.store
    with locks.copying(site.folder), store.write():
        try:
            lost = readability.drop_damaged(store, Vault(readability.proven_key(store)))
        except KeyUnavailable:
            lost = [*faces.sample_counts(store)]
            erasures.drop_faces(store)
            keys.forget(store)
            copies.retire_spares(site.folder)
        site.audit("discard unreadable faces", people=len(lost))
    return len(lost)
