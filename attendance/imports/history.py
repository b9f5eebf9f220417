"""Lists past imports, and undoes one. An undo leaves closed periods alone, and whatever was done since."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from attendance.clock import DAY, Clock
from attendance.errors import AttendanceError
from attendance.imports.rosters import undoing
from attendance.privacy import erasure
from attendance.reports.output.table import Code, Column, Table
from attendance.reports.selection import PERSON_COLUMNS
from attendance.site import Right, Site
from attendance.timekeeping import changes, days, frozen
from attendance.timekeeping.planner import grouped
from resources.language import mark, tr, trn
from storage import erasures, values
from storage.tables import past_imports, people, settings
from storage.tables.hours import pay, periods
from storage.tables.past_imports import IMPORTS
from storage.tables.past_imports import Import as Import
from storage.tables.people import Person
from storage.tables.stations import STATIONS

_RIGHTS = {"punches": Right.PAYROLL, "roster": Right.PEOPLE}
_KINDS = {"punches": mark("punches"), "roster": mark("roster")}
_REMOVE, _RESTORE, _KEEP = Code(mark("remove")), Code(mark("change back")), Code(mark("keep"))
_IN_TOUCH = timedelta(minutes=5)
_MOST_TIMES = 3
_Row = tuple[Code, str, str, str]


@dataclass(frozen=True, slots=True)
class Undo:
    """What undoing an import does, or would do."""

    rows: list[_Row]
    """An action, an ID, a name and the details."""
    summary: str
    notes: list[str]

    @property
    def changes_anything(self) -> bool:
        return any(row[0] != _KEEP for row in self.rows)

    def table(self) -> Table:
        """Returns the rows, with what is kept first."""
        heads = Column("action", tr("Action")), *PERSON_COLUMNS[:2], Column("detail", tr("Detail"))
        return Table(
            tr("Undo an import"), "", heads, sorted(self.rows, key=lambda row: (row[0] != _KEEP, row[1]))
        )


def listing(site: Site) -> list[Import]:
    """Returns the imports that changed something, the newest first."""
    site.require(Right.PEOPLE)
    return IMPORTS.find(site.store)[::-1]


def table(site: Site) -> Table:
    """Returns ``listing`` as a report."""
    found, clock = listing(site), Clock(site)
    heads = (
        Column("key", tr("Key"), printed=False),
        Column("time", tr("Imported"), "time"),
        *(Column("kind", tr("Kind")), Column("file", tr("File")), Column("by", tr("By"))),
        *(Column("added", tr("Added"), "count"), Column("changed", tr("Changed"), "count")),
        *(Column("skipped", tr("Bad rows"), "count"), Column("undone", tr("Undone"), "time")),
    )
    rows: list[tuple[Any, ...]] = []
    for one in found:
        at, undone = (when and clock.wall(values.seconds(when) // 60) for when in (one.at, one.undone_at))
        kind = Code(_KINDS[one.kind])
        rows.append((one.key, at, kind, one.file, one.author, one.added, one.updated, one.skipped, undone))
    return Table(tr("Past imports"), "", heads, rows)


def undo(site: Site, key: str, *, preview: bool = False) -> Undo:
    """Undoes all of an import that can be undone. Undoing it again takes back whatever has become free since."""
    site.require(Right.PEOPLE)
    store, erased = site.store, []
    with store.write(preview=preview):
        made = IMPORTS.one(store, key=key.strip().lower())
        if made is None:
            raise AttendanceError(tr("No import has the key {key}.").format(key=key))
        site.require(_RIGHTS[made.kind])
        if made.kind == "punches":
            done = _undo_punches(site, made, preview)
        else:
            done, removed = _undo_roster(site, made)
            # As erasures, they also hold at a station that is away, and on a server that is restored.
            at = values.seconds(site.now())
            erased = [erasures.Erasure(values.new_uuid(), uuid, "person", at) for uuid in removed]
        if preview or not done.changes_anything:
            return done
        IMPORTS.save(store, [replace(made, undone_at=made.undone_at or site.now())])
        site.audit(
            "undo import",
            code=_KINDS[made.kind],
            on=Clock(site).local(made.at).date(),
            people=len(erased) or None,
        )
        erasures.apply(store, erased)
        erasures.add_to_list(site.folder, erased)
    return replace(done, notes=[*done.notes, *erasure.finish(site)]) if erased else done


def _undo_roster(site: Site, made: Import) -> tuple[Undo, list[str]]:
    """Returns what was done, and the UUIDs of those who are to be removed."""
    outcomes: list[undoing.Outcome] = []
    dated, first = undoing.days_affected(site, made)
    past = changes.compare(
        site, lambda: outcomes.extend(undoing.take_back(site, made)), first, None, dated, False
    )
    rows: list[_Row] = []
    # A rehire's time away leaves their employment again, which changes no figure.
    counts = Counter(
        change.person.uuid
        for change in past.changed
        if change.after or (change.before and change.before.status not in ("off", "holiday"))
    )
    for person, is_removed, taken_back, left in outcomes:
        if count := counts[person.uuid]:
            taken_back.append(trn("{count:,} past day changes", "{count:,} past days change", count))
        who = person.person_id, person.name
        rows += [(_REMOVE, *who, tr("added by this import"))] if is_removed else []
        rows += [
            (action, *who, "; ".join(said))
            for action, said in ((_RESTORE, taken_back), (_KEEP, left))
            if said
        ]
    actions = Counter(row[0] for row in rows)
    summary = tr(
        "People removed: {removed:,}. Changed back: {restored:,}. Kept, wholly or in part: {kept:,}."
    )
    summary = summary.format(removed=actions[_REMOVE], restored=actions[_RESTORE], kept=actions[_KEEP])
    removed = [one.person.uuid for one in outcomes if one.is_removed]
    text = tr(
        "{file} was imported later and may give some of the same details. Import it again to get those back."
    )
    later = [text.format(file=one.file) for one in _later(site, made) if actions[_RESTORE]]
    return Undo(rows, summary, later + (_absent_offices(site) if removed else [])), removed


def _later(site: Site, made: Import) -> list[Import]:
    """Returns the imports of the same kind that came after one, and still stand."""
    everything = IMPORTS.find(site.store, kind=made.kind)
    after = everything[[one.key for one in everything].index(made.key) + 1 :]
    return [one for one in after if not one.undone_at]


def _absent_offices(site: Site) -> list[str]:
    """Warns of offices that may hold punches for those who are removed. A door cannot, as they have no face or PIN."""
    here, recently = settings.get(site.store, "station"), site.now() - _IN_TOUCH
    text = tr(
        "{name} is out of touch. Any punches that it has imported meanwhile for these people go with them."
    )
    return [
        text.format(name=one.name)
        for one in STATIONS.find(site.store, revoked_at=None, role="office")
        if one.joined_at and one.uuid != here and (one.waiting or (one.seen_at or one.joined_at) < recently)
    ]


def _undo_punches(site: Site, made: Import, preview: bool) -> Undo:
    store, clock = site.store, Clock(site)
    by_person = defaultdict(list)
    for owner, second, uuid, is_corrected in past_imports.punches_of(store, made):
        by_person[owner].append((second, uuid, is_corrected))
    whom = [person for person in people.everyone(store) if person.uuid in by_person]
    rows: list[_Row] = []
    voided, kept, paid = [], 0, _Paid(site, made)
    for person in whom:
        settled, groups = paid.of(person), defaultdict(list)
        for second, uuid, is_corrected in by_person[person.uuid]:
            why = (
                tr("corrected since") if is_corrected else tr("in a closed period") if uuid in settled else ""
            )
            groups[why].append(second)
            if not why:
                voided.append(uuid)
        for why, seconds in groups.items():
            kept += len(seconds) if why else 0
            detail = _punches(clock, seconds)
            rows.append(
                (
                    _KEEP if why else _REMOVE,
                    person.person_id,
                    person.name,
                    f"{why}: {detail}" if why else detail,
                )
            )
    waiting = past_imports.waiting_of(store, made)
    rows += [(_REMOVE, id_, tr("(unknown ID)"), _counted(count)) for id_, count in waiting]
    if (voided or waiting) and not preview:
        past_imports.undo_punches(store, made, voided, site.actor, tr("Import undone"), site.now())
    summary = tr("Punches removed: {removed:,}. Kept: {kept:,}.")
    summary = summary.format(removed=len(voided) + sum(count for _, count in waiting), kept=kept)
    return Undo(rows, summary, _later_files(site, made) if voided or waiting else [])


def _counted(count: int) -> str:
    return trn("{count:,} punch", "{count:,} punches", count)


def _punches(clock: Clock, seconds: list[int]) -> str:
    """Gives the times of a few punches, or the number and dates of more."""
    if len(seconds) <= _MOST_TIMES:
        return ", ".join(f"{clock.wall(second // 60):%Y-%m-%d %H:%M}" for second in seconds)
    first, last = (clock.wall(seconds[end] // 60).date() for end in (0, -1))
    return tr("{punches}, {first} to {last}").format(punches=_counted(len(seconds)), first=first, last=last)


def _later_files(site: Site, made: Import) -> list[str]:
    """Names the later files that may have held the same punches, which are stored only once."""
    text = tr(
        "{file} was imported later and may hold some of the same punches. Import it again to get those back."
    )
    return [
        text.format(file=one.file)
        for one in _later(site, made)
        if one.known and one.since and one.until and made.since and made.until
        if one.since <= made.until and made.since <= one.until
    ]


class _Paid:
    """Finds the punches, around an import's dates, on which a closed period's figures or its adjustments rest."""

    def __init__(self, site: Site, made: Import) -> None:
        self._site, clock = site, Clock(site)
        first, last = (clock.local(at or made.at).date() for at in (made.since, made.until))
        # A night's last punch belongs to the date before.
        self._span = first - 2 * DAY, last + 2 * DAY
        self._is_closed = bool(periods.overlapping(site.store, *self._span))
        adjustments = (one for one in pay.about_between(site.store, *self._span) if one.origin != "week")
        self._adjustments = grouped(adjustments, "person")

    def of(self, person: Person) -> set[str]:
        if not self._is_closed:
            return set()
        found = {
            stamp.uuid
            for day in frozen.recall(self._site, person.uuid, *self._span).values()
            for stamp in day.punches
        }
        for about in {one.about for one in self._adjustments[person.uuid]}:
            found |= {
                stamp.uuid for day in days.of(self._site, person, about, about) for stamp in day.after_closing
            }
        return found
