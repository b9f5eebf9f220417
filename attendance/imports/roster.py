"""Adds and updates people from a roster. An empty cell leaves what is known, and no one is ever removed."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial

from attendance.classes import courses
from attendance.clock import Clock, check_dates, refuse_if_closed
from attendance.errors import AttendanceError
from attendance.imports import ids
from attendance.imports.bad_rows import BadRow, BadRows
from attendance.imports.rosters import jobs, undoing
from attendance.imports.rosters.jobs import NewJob
from attendance.imports.rosters.reading import DETAILS, Roster
from attendance.imports.rosters.reading import FIELDS as FIELDS
from attendance.imports.rosters.reading import FORMAT as FORMAT
from attendance.imports.rosters.reading import read as read
from attendance.people import rehires
from attendance.people import roster as people
from attendance.people.roster import Person, department_key
from attendance.progress import Progress, silent
from attendance.reports.output.table import Code, Column, Table
from attendance.reports.selection import PERSON_COLUMNS
from attendance.site import Right, Site
from attendance.timekeeping import changes, unmatched
from attendance.timekeeping.changes import Effect
from resources.language import mark, tr
from storage.tables import past_imports
from storage.tables import people as stored
from storage.tables.past_imports import Import


@dataclass(frozen=True, slots=True)
class Preview:
    roster: Roster
    added: list[Person]
    changed: list[tuple[Person, Person]]
    """Before and after."""
    unchanged: list[Person]
    proposals: dict[str, Person]
    """IDs in the file that differ only by leading zeros from this person's. Unless matched, they are new."""
    matched: dict[str, Person]
    """The same, where it was accepted or the name is the same too."""
    notes: list[str] = field(default_factory=list)
    """Sentences about start dates that are not stored, because that would drop an earlier spell of work."""
    returning: set[str] = field(default_factory=set)
    """The UUIDs of those who had left, and whose new start date brings them back."""
    jobs: dict[str, NewJob] = field(default_factory=dict)
    """New shifts and supervisors, by the person's UUID."""
    skipped: list[BadRow] = field(default_factory=list)

    @property
    def listed(self) -> list[Person]:
        return [*self.added, *self.unchanged, *(new for _, new in self.changed)]

    def joining(self, course: courses.Course) -> list[Person]:
        """Returns those whom importing into a class makes its members."""
        left_out = self.roster.not_joining(course.name)
        in_file = {person.uuid: id_ for id_, person in self.matched.items()}
        return [one for one in self.listed if in_file.get(one.uuid, one.person_id) not in left_out]

    def table(self) -> Table:
        rows = [(Code(mark("add")), p.person_id, p.name, self._change(None, p)) for p in self.added]
        rows += [
            (Code(mark("change")), new.person_id, new.name, self._change(old, new))
            for old, new in self.changed
        ]
        heads = Column("action", tr("Action")), *PERSON_COLUMNS[:2], Column("detail", tr("Detail"))
        return Table(tr("Roster import"), "", heads, rows)

    def _change(self, old: Person | None, new: Person) -> str:
        said = []
        if old and new.uuid in self.returning:
            said.append(tr("back on {day}").format(day=new.employed_from))
            new = replace(new, employed_from=old.employed_from)
        said += [
            f"{DETAILS[name]}: {f'{was} → ' if was else ''}{getattr(new, name)}"
            for name in list(DETAILS)[old is None :]
            if getattr(new, name) and (was := old and getattr(old, name)) != getattr(new, name)
        ]
        return "; ".join([*said, *self.jobs.get(new.uuid, NewJob()).in_words()])


@dataclass(frozen=True, slots=True)
class _Row:
    """What one good row comes to."""

    entry: Person
    old: Person | None
    new: Person
    job: NewJob


def preview(
    site: Site,
    roster: Roster,
    match: Collection[str] = (),
    progress: Progress = silent,
    *,
    since: date | None = None,
    skip_bad: bool = False,
) -> Preview:
    """Returns what importing would do. Raises ``BadRows`` with every bad row, unless ``skip_bad``.

    ``match`` holds the proposals that were accepted. Shifts start on ``since``, which is today unless given.
    """
    site.require(Right.PEOPLE)
    check_dates(since)
    known = {person.person_id: person for person in people.everyone(site)}
    alike = ids.lookalikes({entry.person_id for _, entry in roster.entries}, known)
    departments = {department_key(name): name for name in people.departments(site)}
    finder = jobs.Finder(site, since or Clock(site).today())
    rows, causes = {}, {}
    for count, (number, entry) in enumerate(roster.entries):
        progress(count, len(roster.entries))
        entry = replace(entry, department=departments.get(department_key(entry.department), entry.department))
        old, lookalike = known.get(entry.person_id), alike.get(entry.person_id)
        if lookalike and (entry.person_id in match or lookalike.name.casefold() == entry.name.casefold()):
            old = lookalike
        try:
            if not old:
                _refuse_second_record(entry, known.get(entry.payroll_number))
            new = _updated(site, old, entry) if old else people.checked(entry)
            is_back = old and rehires.first_day_back(site, old, new)
            job = finder.changes(replace(new, archived_at=None) if is_back else new, roster.jobs[number])
            rows[number] = _Row(entry, old, new, job)
        except AttendanceError as error:
            causes[number] = str(error)
    while shared := _shared_payroll_numbers(rows, known.values()):
        causes |= shared
        rows = {number: row for number, row in rows.items() if number not in shared}
    result = Preview(roster, [], [], [], {}, {}, skipped=roster.bad_rows(causes))
    if result.skipped and not skip_bad:
        raise BadRows(result.skipped)
    if not rows:
        raise AttendanceError(tr("No row of {file} can be imported.").format(file=roster.name))
    for row in rows.values():
        _include(site, result, row, alike.get(row.entry.person_id))
    if starts := [job.shift.first for job in result.jobs.values() if job.shift]:
        refuse_if_closed(site, min(starts), None)
    return result


def _refuse_second_record(entry: Person, holder: Person | None) -> None:
    """Raises if someone new is already here, with their payroll number as their ID."""
    if holder and holder.name.casefold() == entry.name.casefold():
        cause = tr("{name} is already here, with the ID {id}.").format(name=holder.name, id=holder.person_id)
        raise AttendanceError(
            cause, tr("Choose the column of payroll numbers as the ID, or change their ID.")
        )


def _updated(site: Site, old: Person, entry: Person) -> Person:
    given = {name: value for name in DETAILS if (value := getattr(entry, name))}
    new = _keeping_first_spell(site, old, replace(old, **given))
    if new != old:
        people.dates_affected(site, old, new)
    return new


def _shared_payroll_numbers(rows: dict[int, _Row], known: Collection[Person]) -> dict[int, str]:
    """Returns a cause for each row whose new payroll number someone else would have too. People may swap theirs."""
    holders = defaultdict(list)
    for person in ({p.uuid: p for p in known} | {row.new.uuid: row.new for row in rows.values()}).values():
        holders[person.payroll_number.casefold()].append(person)
    causes = {}
    for number, row in rows.items():
        wanted = row.new.payroll_number
        if wanted and wanted != (row.old and row.old.payroll_number):
            for other in holders[wanted.casefold()][:2]:
                if other.uuid != row.new.uuid:
                    cause = tr("{name} has the payroll number {number} too.")
                    causes[number] = cause.format(name=other.name, number=wanted)
    return causes


def _include(site: Site, result: Preview, row: _Row, lookalike: Person | None) -> None:
    entry, old, new = row.entry, row.old, row.new
    if lookalike:
        (result.matched if old else result.proposals)[entry.person_id] = lookalike
    if any(row.job):
        result.jobs[new.uuid] = row.job
    if old is None:
        result.added.append(new)
        return
    if entry.employed_from and entry.employed_from != new.employed_from:
        result.notes.append(rehires.start_kept_note(new))
    if new == old and not any(row.job):
        result.unchanged.append(old)
        return
    result.changed.append((old, new))
    if rehires.first_day_back(site, old, new):
        result.returning.add(old.uuid)


def _keeping_first_spell(site: Site, old: Person, new: Person) -> Person:
    """Returns the checked details to save. A roster's start date never drops days that were worked."""
    if rehires.first_day_back(site, old, new):
        # Saving the new start date brings them back.
        end = rehires.with_first_spell(site, old, new).employed_to
        return people.checked(replace(new, employed_to=end))
    new = rehires.with_first_spell(site, old, new)
    if rehires.would_drop_work(site, old, new):
        new = replace(people.checked(new), employed_from=old.employed_from)
    return people.checked(new)


def effect(site: Site, found: Preview) -> Effect:
    """Returns the past days of known people that new employment dates and shifts would change. It changes nothing."""
    site.require(Right.PEOPLE)
    today, starts, moved = Clock(site).today(), [], []
    for old, new in found.changed:
        days = [first for first, _ in people.dates_affected(site, old, new)]
        if (shift := found.jobs.get(new.uuid, NewJob()).shift) and shift.first < today:
            days.append(shift.first)
        if days:
            starts += days
            moved.append((old, new))
    if not moved:
        return Effect(date.max)
    # Payroll numbers change no day, and may be freed only by rows that are not rehearsed here.
    moved = [(old, replace(new, payroll_number=old.payroll_number)) for old, new in moved]
    write = partial(_write, site, replace(found, added=[], changed=moved), silent)
    past = changes.compare(site, write, min(starts), None, {old.uuid for old, _ in moved}, True)
    return rehires.without_time_away(past) if found.returning else past


def _as_previewed(site: Site, shown: Preview) -> Preview:
    """Returns the shown changes, applied to people as they are now. Anyone deleted since is left out."""
    now = {person.uuid: person for person in people.everyone(site)}
    taken = {person.person_id for person in now.values()}
    for person in shown.added:
        if person.person_id in taken:
            cause = tr("The ID {id} was added after the preview.").format(id=person.person_id)
            raise AttendanceError(cause, tr("Import the file again."))
    changed = [(now[new.uuid], people.up_to_date(site, new)) for _, new in shown.changed if new.uuid in now]
    return replace(shown, changed=changed, unchanged=[now[p.uuid] for p in shown.unchanged if p.uuid in now])


def apply(
    site: Site,
    roster: Roster,
    match: Collection[str] = (),
    course: courses.Course | None = None,
    since: date | None = None,
    progress: Progress = silent,
    *,
    shown: Preview | None = None,
    skip_bad: bool = False,
) -> Preview:
    """Imports all or nothing, and returns what was done. Shifts, and membership of ``course``, start on ``since``.

    Given the preview that was ``shown``, it makes those changes and no others.
    """
    site.require(Right.PEOPLE)
    with site.store.write():
        if shown:
            done = _as_previewed(site, shown)
        else:
            done = preview(
                site, roster, match, lambda n, total: progress(n, 3 * total), since=since, skip_bad=skip_bad
            )
        whom = {person.uuid for person in done.listed}
        before = undoing.states(site, whom)
        _write(site, done, lambda count, total: progress(total + count, 3 * total))
        if done.added or done.changed:
            site.audit("import roster", added=len(done.added), changed=len(done.changed))
        progress(2, 3)
        if course:
            courses.join(site, course, done.joining(course), since)
        counts = len(done.added), len(done.changed), len(done.unchanged), len(done.skipped)
        made = Import("roster", roster.name, site.now(), site.actor, *counts)
        undoing.record_changes(site, made, before, undoing.states(site, whom))
        progress(3, 3)
    return done


def _write(site: Site, done: Preview, progress: Progress) -> None:
    stored.save(site.store, done.added, site.now())
    waiting = past_imports.unclaimed_ids(site.store)
    for person in done.added:
        if person.person_id in waiting:
            unmatched.assign_to(site, person.person_id, person)
    # Numbers are stored first and checked together, so that people can swap them.
    renumbered = [(old, new) for old, new in done.changed if old.payroll_number != new.payroll_number]
    stored.save(
        site.store, [replace(old, payroll_number=new.payroll_number) for old, new in renumbered], site.now()
    )
    for old, new in renumbered:
        if replace(old, payroll_number=new.payroll_number) == new:
            site.audit("edit person", person=new.uuid)
    for person in (*done.added, *(new for _, new in renumbered)):
        people.check_payroll_number(site, person)
    for count, (_, person) in enumerate(done.changed):
        progress(count, len(done.changed))
        people.save(site, person)
    listed = *done.added, *(new for _, new in done.changed)
    jobs.give(site, [(person, done.jobs[person.uuid]) for person in listed if person.uuid in done.jobs])
