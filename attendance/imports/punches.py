"""Imports punches from another clock or system. A file that is imported twice adds nothing."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from attendance.clock import DAY, LATEST, Clock
from attendance.imports import ids
from attendance.imports.entries import Entries
from attendance.imports.punch_file import FIELDS as FIELDS
from attendance.imports.punch_file import PunchFile
from attendance.imports.punch_file import read as read
from attendance.people import roster
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.output.table import Column, Table
from attendance.reports.selection import PERSON_COLUMNS
from attendance.site import Right, Site
from attendance.timekeeping import unmatched
from resources.language import tr
from storage import values
from storage.tables import imports, known_punches, punches
from storage.tables.hours import periods
from storage.tables.hours.periods import UnmatchedPunch
from storage.tables.past_imports import IMPORTS, Import
from storage.tables.punches import ImportedRow

_ROWS_AT_ONCE = 5000


@dataclass(frozen=True, slots=True)
class Group:
    person_id: str
    person: Person | None
    new: Entries
    known: int
    undone: set[str]
    """The UUIDs that punches of undone imports have taken."""

    @property
    def owner(self) -> str:
        """The person's UUID, or else the unknown ID."""
        return self.person.uuid if self.person else self.person_id


@dataclass(frozen=True, slots=True)
class Preview:
    groups: list[Group]
    added: int
    unknown: int
    """New punches whose ID no one has. They become exceptions."""
    known: int
    """Already stored, or repeated in the file."""
    closed: int
    """Of those added, how many are dated in a closed period. They become exceptions."""
    future: int
    clock: Clock

    def table(self) -> Table:
        heads = (
            *PERSON_COLUMNS[:2],
            *(Column("new", tr("New"), "count"), Column("known", tr("Already there"), "count")),
            *(Column("first", tr("First"), "time"), Column("last", tr("Last"), "time")),
        )
        rows = [
            (
                *(group.person_id, group.person.name if group.person else tr("(unknown ID)")),
                *(len(group.new), group.known),
                *(self.clock.wall(group.new[end][0] // 60) if group.new else None for end in (0, -1)),
            )
            for group in self.groups
        ]
        return Table(tr("Punch import"), "", heads, rows)


def _group(site: Site, id_: str, person: Person | None, entries: Entries) -> Group:
    span = values.instant(entries[0][0]) - unmatched.MARGIN, values.instant(entries[-1][0]) + unmatched.MARGIN
    had = known_punches.between(site.store, person.uuid, *span) if person else []
    # Also those waiting under an unknown ID, or since given to someone else by hand.
    imported = periods.imported_under(site.store, id_)
    had += [(values.seconds(p.at), p.uuid, p.direction, p.undone) for p in imported if not person or p.person]
    seen, new = unmatched.Seen(had), entries
    if had or not np.diff(entries.seconds).all():
        ending = unmatched.uuid_ending(person.uuid if person else id_)
        uuids = unmatched.import_uuids(repeat(ending), entries.written, repeat("unspecified"))
        new = entries.at(np.flatnonzero([*map(seen.admit, entries.seconds.tolist(), uuids, entries.ways)]))
    return Group(id_, person, new, len(entries) - len(new), seen.undone)


def proposals(site: Site, file: PunchFile) -> dict[str, Person]:
    """Returns the person for each unknown ID that differs from theirs only by leading zeros."""
    site.require(Right.PAYROLL)
    return ids.lookalikes(file.entries.keys(), {person.person_id: person for person in roster.everyone(site)})


def preview(site: Site, file: PunchFile, match: Collection[str] = (), progress: Progress = silent) -> Preview:
    """Returns what importing would do. ``match`` holds the proposals that were accepted."""
    site.require(Right.PAYROLL)
    known = {person.person_id: person for person in roster.everyone(site)}
    known |= {id_: person for id_, person in proposals(site, file).items() if id_ in match}
    groups = []
    for done, (id_, entries) in enumerate(file.entries.items()):
        progress(done, len(file.entries))
        groups.append(_group(site, id_, known.get(id_), entries))
    clock = Clock(site)
    seconds = np.concatenate(
        [np.empty(0, np.int64), *(group.new.seconds for group in groups if group.person)]
    )

    def count(start: datetime, end: datetime) -> int:
        return int(np.count_nonzero((values.seconds(start) <= seconds) & (seconds < values.seconds(end))))

    closed = [
        (clock.midnight(p.first), clock.midnight(p.last + DAY)) for p in periods.PERIODS.find(site.store)
    ]
    return Preview(
        groups,
        added=sum(len(group.new) for group in groups if group.person),
        unknown=sum(len(group.new) for group in groups if not group.person),
        known=sum(group.known for group in groups),
        closed=sum(count(*span) for span in closed),
        future=count(site.now(), clock.midnight(LATEST)),
        clock=clock,
    )


def apply(
    site: Site, file: PunchFile, match: Collection[str] = (), progress: Progress = silent, *, name: str = ""
) -> Preview:
    """Imports the whole file or none of it, and returns what was done. Cameras go on recording meanwhile.

    ``name`` is the file's, for the list of past imports.
    """
    site.require(Right.PAYROLL)
    store = site.store
    with imports.batch(store) as batch:
        done = preview(site, file, match, lambda count, total: progress(count, 5 * total))
        total = done.added + done.unknown
        made = _record(site, name, file, done)

        def report(written: int) -> None:
            progress(total + 4 * written, 5 * total)

        imports.in_slices(
            store,
            _rows([group for group in done.groups if group.person]),
            lambda rows: punches.append_imported(store, rows, site.actor, site.now(), batch, made.key),
            report,
            skip_constraints=True,
        )
        imports.in_slices(
            store,
            (
                punch
                for group in done.groups
                if not group.person
                for punch in _unmatched(group, batch, made.key)
            ),
            lambda rows: periods.UNMATCHED.save(store, rows),
            lambda written: report(done.added + written),
        )
        with store.write_here():
            imports.finish(store, batch)
            # Someone may have been added under an unknown ID while the file was being written.
            now_known = {person.person_id: person for person in roster.everyone(site)}
            for group in done.groups:
                person = group.person or now_known.get(group.person_id)
                if person and (not group.person or group.person_id != person.person_id):
                    unmatched.assign_to(site, group.person_id, person)
            if total:
                # After the punches, so that another office lists the import only once it has them all.
                IMPORTS.save(store, [made])
                site.audit("import punches", added=done.added, unknown=done.unknown)
    return done


def _record(site: Site, name: str, file: PunchFile, done: Preview) -> Import:
    ends = [values.instant(entries[end][0]) for entries in file.entries.values() for end in (0, -1)]
    counts = done.added + done.unknown, 0, done.known, len(file.skipped)
    span = min(ends, default=None), max(ends, default=None)
    return Import("punches", name, site.now(), site.actor, *counts, *span)


def _rows(groups: Sequence[Group]) -> Iterator[ImportedRow]:
    """Yields the groups' new punches in order of time, so that a month's lie together on disk."""
    if not groups:
        return iter(())
    entries = Entries(np.concatenate([group.new.records for group in groups]), groups[0].new.texts)
    group_of = np.repeat(np.arange(len(groups), dtype=np.int32), [len(group.new) for group in groups])
    owners = np.array([group.owner for group in groups], object)
    endings = np.array([*map(unmatched.uuid_ending, owners)], object)
    undone = {uuid for group in groups for uuid in group.undone}

    def rows_at(places: NDArray[np.intp]) -> Iterator[ImportedRow]:
        some, whose = entries.at(places), group_of[places]
        ways = some.ways
        uuids = unmatched.import_uuids(endings[whose].tolist(), some.written, ways)
        if undone:
            uuids = [unmatched.free_uuid(uuid, undone) for uuid in uuids]
        return zip(uuids, owners[whose].tolist(), some.seconds.tolist(), ways, *some.notes, strict=True)

    order = np.argsort(entries.seconds, kind="stable")
    return chain.from_iterable(map(rows_at, np.array_split(order, len(order) // _ROWS_AT_ONCE + 1)))


def _unmatched(group: Group, batch: int, key: str) -> Iterator[UnmatchedPunch]:
    for uuid, id_, second, way, device, doubt in _rows([group]):
        yield UnmatchedPunch(uuid, id_, values.instant(second), way, device, doubt, None, batch, key)
