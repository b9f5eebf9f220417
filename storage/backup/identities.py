"""Finds one person in several databases. Someone who is added again after a restore has a new UUID."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from storage.backup.salvage import UNREADABLE, Row, Source
from storage.database import Store

Roster = Mapping[str, Row]
"""A database's people, by UUID."""


def _id_and_name(person: Row) -> tuple[str, str]:
    # Neither is enough alone: IDs are handed on, and names are shared.
    return person["person_id"], str(person["name"]).casefold()


def matched(ours: Roster, theirs: Roster) -> dict[str, str]:
    """Maps the UUID of each person who is in both rosters to the UUID that they have in ``theirs``."""
    others = {_id_and_name(row): uuid for uuid, row in theirs.items() if uuid not in ours}
    found = {uuid: uuid if uuid in theirs else others.get(_id_and_name(row)) for uuid, row in ours.items()}
    return {uuid: there for uuid, there in found.items() if there}


def roster(store: Store) -> Roster:
    """Reads everyone's ID and name, or from a damaged database as many as can be read."""
    try:
        rows = store.rows("SELECT uuid, person_id, name FROM people")
    except UNREADABLE:
        return Source(store).people
    return {uuid: {"person_id": id_, "name": name} for uuid, id_, name in rows}


def rosters(paths: Iterable[Path]) -> dict[Path, Roster]:
    found: dict[Path, Roster] = {}
    for path in paths:
        with Store.for_reading(path) as store:
            found[path] = roster(store)
    return found


def other_uuids(person: str, current: Roster, copies: Mapping[Path, Roster]) -> tuple[set[str], list[Path]]:
    """Returns the UUIDs that a person has only in copies, and the copies with someone who may or may not be them."""
    beside = [roster for roster in (current, *copies.values()) if person in roster]
    labels = {_id_and_name(roster[person]) for roster in beside}
    ids, names = ({label[part] for label in labels} for part in (0, 1))
    # Whoever is listed beside them anywhere is someone else.
    known = {uuid for roster in beside for uuid in roster}
    strangers = [
        (path, uuid, _id_and_name(row))
        for path, roster in copies.items()
        for uuid, row in roster.items()
        if uuid not in known
    ]
    same = {uuid for _, uuid, label in strangers if label in labels}
    alike = {
        path for path, uuid, (id_, name) in strangers if uuid not in same and (id_ in ids or name in names)
    }
    return same, sorted(alike)
