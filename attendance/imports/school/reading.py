"""Reads a timetable file that has one row for each lesson. Rows that cannot be read are set aside."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, time
from pathlib import Path

from attendance import names
from attendance.classes import courses, rooms
from attendance.clock import LATEST, check_dates
from attendance.errors import AttendanceError
from attendance.imports import columns, dates, ids
from attendance.imports.columns import Format, Layout, Options
from attendance.imports.school import cells
from attendance.imports.sheets import Limits, Reading
from attendance.progress import Progress, silent
from resources.language import tr
from storage.tables.people import department_key

CLASS_HEADERS = (
    "class, class name, classes, class code, course, course name, courses, course title, course code, module, "
    "module name, modules, module code, activity, clase, clases"
)
SUBJECT_HEADERS = "subject, subject name, subjects, asignatura, asignaturas, materia, materias"
TERM_HEADERS = "term, term name, semester, trimester, trimestre, semestre, cuatrimestre"
_HEADERS = {
    "class": CLASS_HEADERS,
    "subject": SUBJECT_HEADERS,
    "day": "day, days, weekday, weekdays, day of week, day of the week, meeting days, dia, dias, dia de la semana",
    "start": "start time, begin time, time from, from time, hora de inicio, hora inicio, start, starts, begin, "
    "begins, inicio",
    "end": "end time, finish time, time to, to time, hora de fin, hora fin, end, ends, finish, fin",
    "time": "time, times, meeting time, time slot, hours, when, schedule, hora, horas, horario",
    "length": "duration, length, minutes, duracion",
    "room": "room, room name, room number, room no, rooms, classroom, location, venue, aula, sala, salon",
    "teacher": "teacher, teachers, teacher name, instructor, instructors, lecturer, lecturers, tutor, professor, "
    "staff, profesor, profesora, profesor/a, profesores, docente",
    "group": "group, groups, student group, form, cohort, grupo, grupos, department, dept, departamento, section",
    "term": TERM_HEADERS,
    "first": "start date, first date, from date, date from, first day, fecha de inicio, fecha inicio, from, desde",
    "last": "end date, last date, to date, date to, last day, fecha de fin, fecha fin, to, until, hasta",
    "date": "date, fecha",
    "weeks": "week, weeks, week pattern, teaching weeks, semana, semanas",
}
_EVERY_WEEK = "all", "every", "every week", "weekly", "both", "ab", "a/b", "todas"
_DATES = "date", "first", "last"


def _is_header(row: list[str]) -> bool:
    found = {*map(columns.plain, row)} - {""}
    groups = ("class", "subject"), ("day", "date", "start")
    wanted = (",".join(_HEADERS[name] for name in group).split(",") for group in groups)
    return all(found.intersection(map(columns.plain, headers)) for headers in wanted)


def _weekdays_in(line: list[str]) -> list[int]:
    return [day for cell in line if (day := cells.weekday_named(cell.strip().partition(" ")[0])) is not None]


def _refusing_grids(readings: list[Reading]) -> list[Reading]:
    """Raises if the file has no list of lessons, and has the weekdays along its top or down its side."""
    tops = [[row for _, row in columns.first_rows(reading)] for reading in readings]
    if any(_is_header(row) and len(_weekdays_in(row)) < 3 for top in tops for row in top):
        return readings
    for top in tops:
        down = _weekdays_in([row[0] for row in top])
        periods = any(sum(bool(re.search(r"\d", cell)) for cell in row[1:]) > 2 for row in top[:3])
        across = any(len(set(_weekdays_in(row))) > 2 for row in top[:5])
        if across or (periods and len(down) == len(set(down)) > 2):
            raise AttendanceError(
                tr("This timetable is a grid, with a column or a row for each weekday."),
                tr(
                    "Rollbook needs a list with one row for each lesson, and the columns Class, Day, Start, End, "
                    "Room and Teacher. Export it as a list, or type it as one."
                ),
            )
    return readings


FORMAT = Format(
    Limits(20_000_000, 100_000),
    _HEADERS,
    (("class", "subject"), ("start", "time", "first")),
    adapt=_refusing_grids,
)


@dataclass(frozen=True, slots=True)
class Entry:
    """One row of the file."""

    row: int
    name: str
    """The class's."""
    weekdays: frozenset[int]
    start: time
    end: time
    room: str
    teachers: tuple[str, ...]
    group: str
    term: str
    first: date | None
    last: date | None


@dataclass(frozen=True, slots=True)
class Timetable:
    layout: Layout
    entries: list[Entry]
    causes: dict[int, str]
    """What is wrong with each row that could not be read."""
    incomplete: set[str]
    """The classes, in lower case, that those rows may be about."""


def read(path: Path, options: Options | None = None, progress: Progress = silent) -> Timetable:
    """Reads a timetable. Raises ``ColumnsNeeded``, ``SheetNeeded`` or ``DateOrderNeeded`` if in doubt."""
    options = options or Options()
    layout = columns.find(path, FORMAT, options)
    causes: dict[int, str] = {}
    rows = {}
    for number, row in layout.rows(progress, lambda number, error: causes.update({number: str(error)})):
        found = {name: _text(name, row[at]) for name, at in layout.columns.items()}
        rows[number] = _in_right_fields(dict.fromkeys(_HEADERS, "") | found)
    if not (rows or causes):
        raise AttendanceError(tr("{file} has a header but no lessons.").format(file=path.name))
    if not any(row["day"] or row["date"] or row["first"] for row in rows.values()) and not causes:
        cause = tr("{file} does not say on which days its lessons are.").format(file=path.name)
        raise columns.ColumnsNeeded(cause, layout.headers, "day")
    days = dates.in_rows({n: [row[d] for d in _DATES] for n, row in rows.items()}, options.date_order, causes)
    header = {name: columns.plain(layout.headers[at]) for name, at in layout.columns.items()}
    spanish = cells.are_spanish(header.get("day", ""), {row["day"] for row in rows.values()})
    by_subject = _name_classes(list(rows.values())) and not header.get("group", "").startswith("dep")
    entries = []
    for number, row_cells in rows.items():
        try:
            if number not in causes:
                entries.append(_entry(number, row_cells, days, spanish))
        except AttendanceError as error:
            causes[number] = str(error)
    named = _named_by_group(entries, by_subject)
    unread = {rows[number]["class"].casefold() for number in causes if number in rows}
    incomplete = {
        new.name.casefold() for old, new in zip(entries, named, strict=True) if old.name.casefold() in unread
    }
    return Timetable(layout, named, causes, incomplete | unread)


def _text(field: str, cell: str) -> str:
    """Returns a cell tidied. In one that may hold a list, a line break is between two items."""
    text = ids.cell_text(cell.strip().replace("\n", "; ") if field in ("teacher", "group") else cell)
    return "" if cells.is_blank(text) else text


def _in_right_fields(row: dict[str, str]) -> dict[str, str]:
    """Moves each text to its field. Start and From hold times in one file and dates in another, for example."""
    if not (row["start"] or row["time"]) and cells.holds_time(row["first"]):
        row.update(start=row["first"], end=row["end"] or row["last"], first="", last="")
    if row["time"] and cells.holds_date(row["start"]):
        row.update(first=row["start"], last=row["end"], start="", end="")
    row["start"] = row["start"] or row["time"]
    if cells.holds_date(row["day"]):
        row.update(date=row["day"], day="")
    elif cells.holds_date(row["start"]):
        row["date"] = row["date"] or row["start"]
    elif not row["day"] and (found := re.fullmatch(r"(\D+?),? (?:de )?(\d.*)", row["start"])):
        row.update(day=found[1], start=found[2])
    return row | {name: dates.split(row[name])[0] or row[name] for name in _DATES}


def _name_classes(rows: list[dict[str, str]]) -> bool:
    """Puts each row's class name under "class". Returns whether they are subjects, taught to each group apart."""
    subjects = defaultdict(set)
    for row in rows:
        subjects[row["class"].casefold()].add(row["subject"].casefold())
    if any(name and len(its - {""}) > 1 for name, its in subjects.items()):
        # A "class" that has several subjects is a group of students, such as 7A.
        for row in rows:
            row["group"] = row["class"]
    elif any(subjects):
        return False
    for row in rows:
        row["class"] = row["subject"]
    return True


def _entry(number: int, row: dict[str, str], days: dict[str, date], spanish: bool) -> Entry:
    if not row["class"]:
        raise AttendanceError(tr("it names no class."))
    for name in ("class", "room", "group", "term"):
        if row[name]:
            names.checked(row[name], tr("a name can have at most {most} characters."))
    if row["weeks"] and row["weeks"].casefold() not in _EVERY_WEEK:
        raise AttendanceError(
            tr("it is only for some weeks ({weeks}).").format(weeks=row["weeks"][:40]),
            tr("Export one row for each date, or leave out the column of weeks if it is held every week."),
        )
    first, last = (days.get(row["date"] or row[name]) for name in ("first", "last"))
    # Some programs write 9999-12-31 for no end.
    last = last and min(last, LATEST)
    check_dates(first, last)
    if row["day"]:
        weekdays = cells.weekdays(row["day"], spanish)
    elif first and first == last:
        weekdays = {first.weekday()}
    else:
        raise AttendanceError(tr("it has no day."))
    if first and first == last and first.weekday() not in weekdays:
        raise AttendanceError(tr("{date} is not a {day}.").format(date=first, day=row["day"]))
    start, end = cells.times(row["start"], row["end"], row["length"])
    teachers = courses.tidy_teachers(cells.teachers(row["teacher"]))
    where = row["room"], teachers, row["group"], row["term"]
    return Entry(number, row["class"], frozenset(weekdays), start, end, *where, first, last)


def _named_by_group(entries: list[Entry], by_subject: bool) -> list[Entry]:
    """Adds the group to a class's name, as in "Maths 7A", if it is a subject or its groups are taught apart."""
    lessons: dict[str, dict[str, set[object]]] = defaultdict(lambda: defaultdict(set))
    spelling: dict[str, str] = {}
    for entry in entries:
        if group := department_key(entry.group):
            spelling.setdefault(group, entry.group)
            when = ((day, entry.start, rooms.key(entry.room)) for day in entry.weekdays)
            lessons[entry.name.casefold()][group].update(when)
    suffixes = {}
    for name, groups in lessons.items():
        for group, its in groups.items():
            together = sorted(other for other in groups if groups[other] == its)
            suffix = ", ".join(spelling[other] for other in together)
            is_named = f" {suffix.casefold()} " in f" {name} "
            if len(together) < len(groups) or (by_subject and not is_named):
                suffixes[name, group] = f" {suffix}"
                if len(groups) == 1:
                    suffixes[name, ""] = f" {suffix}"
    keys = ((entry, (entry.name.casefold(), department_key(entry.group))) for entry in entries)
    return [replace(entry, name=entry.name + suffixes.get(key, "")) for entry, key in keys]
