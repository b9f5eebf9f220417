"""Reads a roster file. Rows that cannot be read are set aside, each with its cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from attendance.errors import AttendanceError
from attendance.imports import columns, dates, ids
from attendance.imports.bad_rows import BadRow
from attendance.imports.columns import Format, Layout, Options
from attendance.imports.rosters.name_order import natural
from attendance.imports.sheets import Limits
from attendance.names import tidy
from attendance.progress import Progress, silent
from resources.language import tr
from storage.tables.people import Person, department_key, usual_spellings

# A payroll number is the ID only in a file that has no other.
_ID_HEADERS = ", ".join(sorted(columns.ID_HEADERS.split(", "), key=lambda header: "payroll" in header))
FORMAT = Format(
    Limits(20_000_000, 100_000),
    {
        "person_id": f"{_ID_HEADERS}, sourced id",
        "first_name": "first name, given name, given names, forename, forenames, first, vorname, prenom",
        "last_name": "last name, family name, surname, last, nachname, apellidos",
        "name": "name, full name, employee name, student name, staff name, student, employee, nom, nombre",
        "department": "department, dept, department name, division, team, abteilung, section, groups, group",
        "email": "email, email address, work email, mail",
        "employed_from": "employed from, start date, hire date, date of joining, joining date, joined",
        "employed_to": "employed to, end date, leaving date, termination date, relieving date, last day",
        "payroll_number": "payroll number, payroll no, payroll id, payroll ref, payroll reference",
        "shift": "shift, shift name, shift or rotation",
        "rotation": "rotation, rotation name",
        "crew": "crew",
        "supervisor": "supervisor, supervisor name",
        "sourced_id": "sourced id",
        "role": "role",
        "status": "status",
    },
    (("person_id",), ("name", "first_name", "last_name")),
)
FIELDS = tuple(name for name in FORMAT.headers if name not in ("sourced_id", "role", "status"))
"""Those worth offering when asking which column is which. The rest are OneRoster's."""
_CLASS_HEADERS = "class, classes, class name, form, homeroom, clase, klasse, classe"
DETAILS = {
    "name": tr("name"),
    "department": tr("department"),
    "email": tr("email"),
    "employed_from": tr("employed from"),
    "employed_to": tr("employed to"),
    "payroll_number": tr("payroll number"),
}
_DATES = "employed_from", "employed_to"
_MAY_SAY_NONE = *_DATES, "payroll_number", "shift", "rotation", "crew", "supervisor"


class Job(NamedTuple):
    """The names of someone's shift or rotation, crew and supervisor, as the file gives them."""

    shift: str
    rotation: str
    crew: str
    supervisor: str


_JOB_WORDS = Job(tr("shift"), tr("rotation"), tr("crew"), tr("supervisor"))


@dataclass(frozen=True, slots=True)
class Roster:
    name: str
    """The file's."""
    layout: Layout
    entries: list[tuple[int, Person]]
    """Each with its row."""
    jobs: dict[int, Job]
    """By row."""
    left_out: list[str]
    """The rows that are about no one who attends, and why."""
    teachers: frozenset[str]
    """IDs that the file gives a role other than student. They do not join a class."""
    classes: dict[str, set[str]]
    """The names, in lower case, that Class columns give for each ID."""
    causes: dict[int, str]
    """What is wrong with each row that could not be read."""

    def not_joining(self, class_name: str) -> set[str]:
        """Returns the IDs that stay out of a class: teachers and, if the file names it, those of other classes."""
        name = class_name.casefold()
        others = {id_ for id_, theirs in self.classes.items() if name not in theirs}
        return {*self.teachers, *(others if len(others) < len(self.classes) else ())}

    def bad_rows(self, more: dict[int, str]) -> list[BadRow]:
        """Returns the rows that could not be read, and those with ``more`` causes, in order."""
        return self.layout.bad_rows(self.causes | more)


def _name(cells: dict[str, str]) -> str:
    whole, first, last = (cells.get(part, "") for part in ("name", "first_name", "last_name"))
    if first and last:
        return f"{first} {last}"
    # "Name" beside "Surname", or "Nom" beside "Prénom", is the other half.
    if whole and (first or last) and f" {first or last} " not in f" {whole.replace(',', ' ')} ":
        return f"{first or whole} {last or whole}"
    return natural(whole) or first or last


def _why_left_out(cells: dict[str, str], id_: str, name: str) -> str:
    if not id_ and name.casefold() in ("points possible", "test student", ""):
        return name or tr("no ID and no name")
    if "sourced_id" in cells:
        if cells.get("status", "").lower() == "tobedeleted":
            return tr("marked to be deleted")
        if cells.get("role", "").lower() in ("parent", "guardian", "relative"):
            return tr("a parent, guardian or relative")
    return ""


def read(path: Path, options: Options | None = None, progress: Progress = silent) -> Roster:
    """Reads a roster. Raises ``ColumnsNeeded``, ``SheetNeeded`` or ``DateOrderNeeded`` if in doubt.

    Bad rows are raised by the preview, together with those that only the site's data shows to be bad.
    """
    options = options or Options()
    layout = columns.find(path, FORMAT, options)
    where = dict(layout.columns)
    if layout.headers[where["person_id"]].strip().lower() == "sourcedid":
        where["sourced_id"] = where["person_id"]
    rows, left_out, in_classes = {}, [], {}
    class_columns = layout.unused(_CLASS_HEADERS)
    causes: dict[int, str] = {}

    def refuse(number: int, error: AttendanceError) -> None:
        causes[number] = str(error)

    for number, row in layout.rows(progress, refuse):
        cells = {name: ids.cell_text(row[index]) for name, index in where.items()}
        try:
            cells["person_id"] = ids.person_id(cells["person_id"] or cells.get("sourced_id", ""))
            cells["name"] = _name(cells)
            if why := _why_left_out(cells, cells["person_id"], cells["name"]):
                left_out.append(tr("row {row} ({why})").format(row=number, why=why))
            else:
                rows[number] = _checked(cells)
                in_classes[number] = [row[index] for index in class_columns if index < len(row)]
        except AttendanceError as error:
            refuse(number, error)
    if not (rows or causes):
        raise AttendanceError(tr("{file} has a header but no people.").format(file=path.name))
    texts = {number: [cells[part] for part in _DATES] for number, cells in rows.items()}
    days = dates.in_rows(texts, options.date_order, causes)
    spellings = usual_spellings(Counter(cells.get("department", "") for cells in rows.values()))
    entries, jobs, staff = [], {}, set()
    classes: dict[str, set[str]] = {}
    for number, cells in rows.items():
        if number not in causes:
            person = Person(
                cells["person_id"],
                cells["name"],
                spellings[department_key(cells.get("department", ""))],
                cells.get("email", ""),
                days.get(cells["employed_from"]),
                days.get(cells["employed_to"]),
                payroll_number=cells["payroll_number"],
            )
            entries.append((number, person))
            jobs[number] = Job(*(cells[name] for name in Job._fields))
            classes.setdefault(person.person_id, set()).update(_class_names(in_classes[number]))
            if "sourced_id" in cells and cells.get("role", "").lower() not in ("student", ""):
                staff.add(person.person_id)
    entries = _distinct(entries, jobs, causes)
    return Roster(path.name, layout, entries, jobs, left_out, frozenset(staff), classes, causes)


def _class_names(cells: list[str]) -> set[str]:
    """Returns each cell whole, and the parts of one that lists several classes."""
    return {tidy(name).casefold() for cell in cells for name in (cell, *re.split("[;,|/]", cell))}


def _checked(cells: dict[str, str]) -> dict[str, str]:
    """Returns a row's cells with dashes emptied and dates without their times. Raises if it names no one."""
    id_, name = cells["person_id"], cells["name"]
    if not id_ or not name:
        cause = tr("{who} has no name.") if id_ else tr("{who} has no ID.")
        raise AttendanceError(cause.format(who=(name or id_)[:60]))
    for part in _MAY_SAY_NONE:
        cells[part] = "" if cells.get(part, "").lower() in ("", "-", "n/a") else cells[part]
    for part in _DATES:
        cells[part] = cells[part] and (dates.split(cells[part])[0] or cells[part])
    try:
        cells["payroll_number"] = ids.person_id(cells["payroll_number"])
    except AttendanceError:
        cause = tr("{text} is not a payroll number.").format(text=cells["payroll_number"][:60])
        raise AttendanceError(cause, tr("Format that column as text and save it again.")) from None
    return cells


def _distinct(
    entries: Iterable[tuple[int, Person]], jobs: dict[int, Job], causes: dict[int, str]
) -> list[tuple[int, Person]]:
    """Returns one entry for each ID. Where its rows differ, all go in ``causes``, since any may be the wrong one."""
    by_id = defaultdict(list)
    for number, person in entries:
        by_id[person.person_id].append((number, person))
    for (first_row, first), *others in by_id.values():
        for number, person in others:
            fields = [
                words for name, words in DETAILS.items() if getattr(first, name) != getattr(person, name)
            ]
            compared = zip(_JOB_WORDS, jobs[first_row], jobs[number], strict=True)
            fields += [words for words, one, other in compared if one.casefold() != other.casefold()]
            if fields:
                cause = tr("Rows {first} and {row} both have the ID {id}, but differ in {field}.")
                cause = cause.format(first=first_row, row=number, id=person.person_id, field=fields[0])
                causes.update(dict.fromkeys([first_row, *(row for row, _ in others)], cause))
                break
    return [found[0] for found in by_id.values() if found[0][0] not in causes]
