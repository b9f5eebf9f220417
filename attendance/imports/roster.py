"""Adds and updates people from a roster. An empty cell leaves what is known, and no one is ever removed."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from attendance.classes import courses
from attendance.errors import AttendanceError
from attendance.imports import columns, dates, ids
from attendance.imports.columns import Format, Layout, Options
from attendance.imports.sheets import Limits
from attendance.people import roster as people
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.table import Column, Table
from attendance.site import Site
from attendance.timekeeping import unmatched
from storage.tables import people as stored
from storage.tables import periods

FORMAT = Format(
    Limits("a roster", 20_000_000, 100_000),
    {
        "person_id": f"{columns.ID_HEADERS}, sourced id",
        "first_name": "first name, given name, given names, forename, forenames, first, vorname, prenom",
        "last_name": "last name, family name, surname, last, nachname, apellidos",
        "name": "name, full name, employee name, student name, staff name, student, employee, nom, nombre",
        "department": "department, dept, department name, division, team, abteilung, section, groups, group",
        "email": "email, email address, work email, mail",
        "employed_from": "employed from, start date, hire date, date of joining, joining date, joined",
        "employed_to": "employed to, end date, leaving date, termination date, relieving date, last day",
        "sourced_id": "sourced id",
        "role": "role",
        "status": "status",
    },
    (("person_id",), ("name", "first_name", "last_name")),
)
FIELDS = tuple(FORMAT.headers)[:8]
"""Those worth offering when asking which column is which. The rest are OneRoster's."""
_DETAILS = "name", "department", "email", "employed_from", "employed_to"
_NAME_PART = r"[^,\d=<>()+@|]+"
_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv|phd|ph\.d|md|esq)\.?", re.I)


@dataclass(frozen=True, slots=True)
class Roster:
    layout: Layout
    entries: list[tuple[int, Person]]
    """Each with its row."""
    skipped: list[str]
    teachers: frozenset[str]
    """IDs that the file gives a role other than student. They do not join a class."""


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

    def table(self) -> Table:
        rows = [("add", p.person_id, p.name, _describe(None, p)) for p in self.added]
        rows += [("change", new.person_id, new.name, _describe(old, new)) for old, new in self.changed]
        names = ("action", "Action"), ("person_id", "ID"), ("name", "Name"), ("detail", "Detail")
        return Table("Roster import", "", tuple(Column(*pair) for pair in names), rows)


def _describe(old: Person | None, new: Person) -> str:
    return "; ".join(
        f"{name.replace('_', ' ')}: {f'{was} → ' if was else ''}{getattr(new, name)}"
        for name in _DETAILS[old is None :]
        if getattr(new, name) and (was := old and getattr(old, name)) != getattr(new, name)
    )


def _natural(name: str) -> str:
    """Turns "Last, First" round."""
    found = re.fullmatch(rf"({_NAME_PART}), ?({_NAME_PART})(, ?{_NAME_PART})?", name)
    if not found or _SUFFIX.fullmatch(found[2]) or (found[3] and not _SUFFIX.fullmatch(found[3].strip(", "))):
        return name
    return f"{found[2].strip()} {found[1].strip()}{found[3] or ''}"


def _name(cells: dict[str, str]) -> str:
    whole, first, last = (cells.get(part, "") for part in ("name", "first_name", "last_name"))
    if first and last:
        return f"{first} {last}"
    # "Name" beside "Surname", or "Nom" beside "Prénom", is the other half.
    if whole and (first or last) and f" {first or last} " not in f" {whole.replace(',', ' ')} ":
        return f"{first or whole} {last or whole}"
    return _natural(whole) or first or last


def _why_skipped(cells: dict[str, str], id_: str, name: str) -> str:
    if not id_ and name.casefold() in ("points possible", "test student", ""):
        return name or "no ID and no name"
    if "sourced_id" in cells:
        if cells.get("status", "").lower() == "tobedeleted":
            return "marked to be deleted"
        if (role := cells.get("role", "").lower()) in ("parent", "guardian", "relative"):
            return f"a {role}"
    return ""


def read(path: Path, options: Options | None = None, progress: Progress = silent) -> Roster:
    """May raise ``ColumnsNeeded``, ``SheetNeeded`` or ``DateOrderNeeded``, each of which says what to ask."""
    options = options or Options()
    layout = columns.find(path, FORMAT, options)
    where = dict(layout.columns)
    if layout.headers[where["person_id"]].strip().lower() == "sourcedid":
        where["sourced_id"] = where["person_id"]
    rows, skipped = [], []
    date_rows: dict[str, int] = {}
    for number, row in layout.rows(progress):
        cells = {name: ids.cell_text(row[index]) for name, index in where.items()}
        try:
            id_, name = ids.person_id(cells["person_id"] or cells.get("sourced_id", "")), _name(cells)
        except ValueError as error:
            raise AttendanceError(f"Row {number}: {error}.") from None
        if why := _why_skipped(cells, id_, name):
            skipped.append(f"row {number} ({why})")
            continue
        if not id_ or not name:
            raise AttendanceError(f"Row {number}: {(name or id_)[:60]} has no {'name' if id_ else 'ID'}.")
        for part in ("employed_from", "employed_to"):
            cells[part] = (
                "" if cells.get(part, "").lower() in ("", "-", "n/a") else dates.split(cells[part])[0]
            )
            if cells[part]:
                date_rows.setdefault(cells[part], number)
        rows.append((number, id_, name, cells))
    if not rows:
        raise AttendanceError(f"{path.name} has a header but no people.")
    days = dates.resolve(date_rows, options.date_order)
    entries, staff = [], set()
    for number, id_, name, cells in rows:
        employed = days.get(cells["employed_from"]), days.get(cells["employed_to"])
        entries.append(
            (number, Person(id_, name, cells.get("department", ""), cells.get("email", ""), *employed))
        )
        if "sourced_id" in cells and cells.get("role", "").lower() not in ("student", ""):
            staff.add(id_)
    return Roster(layout, _distinct(entries), skipped, frozenset(staff))


def _distinct(entries: Iterable[tuple[int, Person]]) -> list[tuple[int, Person]]:
    found: dict[str, tuple[int, Person]] = {}
    for number, person in entries:
        first_row, first = found.setdefault(person.person_id, (number, person))
        for name in _DETAILS:
            if getattr(first, name) != getattr(person, name):
                raise AttendanceError(
                    f"Rows {first_row} and {number} both have the ID {person.person_id}, "
                    f"but differ in {name.replace('_', ' ')}."
                )
    return list(found.values())


def preview(site: Site, roster: Roster, match: Collection[str] = (), progress: Progress = silent) -> Preview:
    """Changes nothing. ``match`` holds the proposals that were accepted."""
    known = {person.person_id: person for person in people.everyone(site)}
    alike = ids.lookalikes({entry.person_id for _, entry in roster.entries}, known)
    result = Preview(roster, [], [], [], {}, {})
    for count, (number, entry) in enumerate(roster.entries):
        progress(count, len(roster.entries))
        old = known.get(entry.person_id)
        if twin := alike.get(entry.person_id):
            if entry.person_id in match or twin.name.casefold() == entry.name.casefold():
                old = result.matched[entry.person_id] = twin
            else:
                result.proposals[entry.person_id] = twin
        given = {name: value for name in _DETAILS if (value := getattr(entry, name))}
        try:
            new = people.checked(replace(old, **given) if old else entry)
            if old is None:
                result.added.append(new)
            elif new == old:
                result.unchanged.append(old)
            else:
                people.check_employment(site, old, new)
                result.changed.append((old, new))
        except AttendanceError as error:
            raise AttendanceError(f"Row {number}: {error}") from None
    return result


def _as_previewed(site: Site, shown: Preview) -> Preview:
    """Only the changes that were shown, on people as they are now. Anyone deleted since is left out."""
    now = {person.uuid: person for person in people.everyone(site)}
    taken = {person.person_id for person in now.values()}
    for person in shown.added:
        if person.person_id in taken:
            raise AttendanceError(
                f"The ID {person.person_id} was added after the preview. Import the file again."
            )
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
) -> Preview:
    """All or nothing. With ``course``, its people join that class from ``since``. Returns what was done.

    Given the preview that was ``shown``, it makes those changes and no others.
    """
    with site.store.write():
        if shown:
            done = _as_previewed(site, shown)
        else:
            done = preview(site, roster, match, lambda count, total: progress(count, 3 * total))
        stored.save(site.store, done.added, site.now())
        waiting = set(periods.unmatched_ids(site.store))
        for person in done.added:
            if person.person_id in waiting:
                unmatched.give(site, person.person_id, person)
        for count, (_, person) in enumerate(done.changed):
            progress(len(done.changed) + count, 3 * len(done.changed))
            people.save(site, person)
        if done.added or done.changed:
            site.audit("import roster", f"{len(done.added)} added, {len(done.changed)} changed")
        progress(2, 3)
        if course:
            listed = [*done.added, *done.unchanged, *(new for _, new in done.changed)]
            courses.join(site, course, [p for p in listed if p.person_id not in roster.teachers], since)
        progress(3, 3)
    return done
