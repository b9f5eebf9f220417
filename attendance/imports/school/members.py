"""Imports who is in which class, from a file of student IDs and classes. No one is ever taken out of a class."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from attendance.classes import courses, rooms, terms
from attendance.classes.courses import Course, Membership
from attendance.classes.terms import Term
from attendance.clock import Clock, check_dates
from attendance.errors import AttendanceError
from attendance.imports import columns, ids
from attendance.imports.bad_rows import BadRow, BadRows
from attendance.imports.columns import Format, Layout, Options
from attendance.imports.school import cells, joining
from attendance.imports.school.reading import CLASS_HEADERS, SUBJECT_HEADERS, TERM_HEADERS
from attendance.imports.sheets import Limits
from attendance.people import roster
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.output.table import Column, Table
from attendance.site import Right, Site
from attendance.timekeeping.planner import grouped
from resources.language import tr
from storage.tables.school.classes import TIMETABLE

_NUMBERED = [
    f"{word} {n}" for n in range(1, 21) for word in ("class", "course", "subject", "option", "clase")
]
FORMAT = Format(
    Limits(20_000_000, 200_000),
    {
        "person_id": f"{columns.ID_HEADERS}, matricula, id alumno, id estudiante, student",
        "class": ", ".join([CLASS_HEADERS, SUBJECT_HEADERS, *_NUMBERED]),
        "term": TERM_HEADERS,
    },
    (("person_id",), ("class",)),
)
_MOST_COMMAS = 5


@dataclass(frozen=True, slots=True)
class ClassLists:
    layout: Layout
    rows: dict[int, tuple[str, list[str], str]]
    """By row: the ID, the cells that name classes, and the term."""
    causes: dict[int, str]
    """What is wrong with each row that could not be read."""


@dataclass(slots=True)
class Preview:
    joined: dict[Course, list[Membership]] = field(default_factory=dict)
    unchanged: int = 0
    proposals: dict[str, Person] = field(default_factory=dict)
    """IDs in the file that differ only by leading zeros from this person's. Unless matched, they are left out."""
    skipped: list[BadRow] = field(default_factory=list)

    @property
    def summary(self) -> str:
        text = tr("New places in classes: {new:,}. Unchanged: {same:,}.")
        return text.format(new=sum(map(len, self.joined.values())), same=self.unchanged)

    def table(self) -> Table:
        heads = (
            Column("class", tr("Class")),
            Column("joining", tr("Joining"), "count"),
            Column("first", tr("From"), "date"),
            Column("last", tr("To"), "date"),
        )
        rows = [
            (course.name, len(its), min(one.first for one in its), its[-1].last)
            for course, its in self.joined.items()
            if its
        ]
        return Table(tr("Class lists import"), "", heads, rows)


def read(path: Path, options: Options | None = None, progress: Progress = silent) -> ClassLists:
    """Reads a file of IDs and classes. Raises ``ColumnsNeeded`` or ``SheetNeeded`` if in doubt."""
    layout = columns.find(path, FORMAT, options or Options())
    where, rows = layout.columns, {}
    causes: dict[int, str] = {}
    class_columns = [where["class"], *layout.unused(",".join(_NUMBERED))]
    for number, row in layout.rows(progress, lambda number, error: causes.update({number: str(error)})):
        listed = [ids.cell_text(row[at].strip().replace("\n", ";")) for at in class_columns if at < len(row)]
        term = ids.cell_text(row[where["term"]]) if "term" in where else ""
        try:
            rows[number] = (
                ids.person_id(row[where["person_id"]]),
                listed,
                "" if cells.is_blank(term) else term,
            )
        except AttendanceError as error:
            causes[number] = str(error)
    if not (rows or causes):
        raise AttendanceError(tr("{file} has a header but no people.").format(file=path.name))
    return ClassLists(layout, rows, causes)


def _classes_in(cell: str, known: Mapping[str, Course]) -> list[Course]:
    """Returns the classes that a cell lists. The longest name that fits is taken, since one may hold a comma."""
    pieces, found = re.split("([,;|])", cell), []
    while pieces:
        lengths = range(min(len(pieces), 2 * _MOST_COMMAS + 1), 0, -2)
        joined = ((length, "".join(pieces[:length]).strip().casefold()) for length in lengths)
        length, name = next((pair for pair in joined if pair[1] in known), (1, ""))
        if name:
            found.append(known[name])
        elif not cells.is_blank(unknown := pieces[0].strip()):
            cause = tr("There is no class named {name}.").format(name=unknown[:60])
            raise AttendanceError(cause, tr("Import the timetable first, or add the class."))
        del pieces[: length + 1]
    return found


def preview(
    site: Site,
    file: ClassLists,
    term: Term | None = None,
    since: date | None = None,
    progress: Progress = silent,
    *,
    match: Collection[str] = (),
    skip_bad: bool = False,
) -> Preview:
    """Returns what importing would do. Raises ``BadRows`` with every bad row, unless ``skip_bad``.

    Rows with no term are for ``term``, or else for the term that is on or comes next. A class that has members
    and has met is joined from ``since``, which is today unless given. ``match`` holds the accepted proposals.
    """
    site.require(Right.CLASSES)
    check_dates(since)
    since, term = since or Clock(site).today(), term or terms.to_plan(site)
    people = {person.person_id: person for person in roster.everyone(site)}
    known = {course.name.casefold(): course for course in courses.listing(site, archived=True)}
    named_terms = {one.name.casefold(): one for one in terms.listing(site)}
    result = Preview(proposals=ids.lookalikes({id_ for id_, _, _ in file.rows.values()}, people))
    people |= {id_: person for id_, person in result.proposals.items() if id_ in match}
    wanted: dict[tuple[Course, Term | None], dict[str, Person]] = defaultdict(dict)
    causes = dict(file.causes)
    for number, (id_, listed, term_name) in file.rows.items():
        try:
            if id_ not in people and id_ not in result.proposals:
                cause = tr("No one has the ID {id}.").format(id=id_) if id_ else tr("it has no ID.")
                raise AttendanceError(cause, tr("Import the roster first.") if id_ else "")
            if term_name and term_name.casefold() not in named_terms:
                raise AttendanceError(tr("There is no term named {name}.").format(name=term_name[:60]))
            for course in [course for cell in listed for course in _classes_in(cell, known)]:
                if id_ in people:
                    wanted[course, named_terms.get(term_name.casefold(), term)][id_] = people[id_]
        except AttendanceError as error:
            causes[number] = str(error)
    result.skipped = file.layout.bad_rows(causes)
    if result.skipped and not skip_bad:
        raise BadRows(result.skipped)
    lessons, doors = grouped(TIMETABLE.find(site.store), "course"), rooms.last_watched(site)
    for done, ((course, its_term), whom) in enumerate(wanted.items()):
        progress(done, len(wanted))
        planned, its = result.joined.setdefault(course, []), lessons[course.uuid]
        span, watched = joining.span_for(its, its_term, since), joining.last_watched(its, doors)
        new = joining.newcomers(site, course, whom.values(), span, since, watched, planned)
        planned += new
        result.unchanged += len(whom) - len(new)
    return result


def apply(
    site: Site,
    file: ClassLists,
    term: Term | None = None,
    since: date | None = None,
    progress: Progress = silent,
    *,
    match: Collection[str] = (),
    skip_bad: bool = False,
) -> Preview:
    """Imports all or nothing, as ``preview`` describes, and returns what was done."""
    site.require(Right.CLASSES)
    with site.store.write():
        done = preview(site, file, term, since, progress, match=match, skip_bad=skip_bad)
        for course, joined in done.joined.items():
            joining.save(site, course, joined)
    return done
