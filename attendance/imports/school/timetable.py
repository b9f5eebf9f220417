"""Imports a timetable: its classes, lessons, teachers and terms, and the members that its groups give."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import date

from attendance.access import teacher_names
from attendance.classes import clashes, courses, rooms, terms, timetable
from attendance.classes.courses import Course, Membership
from attendance.classes.terms import Term
from attendance.classes.timetable import Lesson
from attendance.clock import LATEST, Clock, check_dates
from attendance.errors import AttendanceError
from attendance.imports.bad_rows import BadRows
from attendance.imports.school import joining, lessons
from attendance.imports.school.changes import ClassPlan, Preview
from attendance.imports.school.lessons import Span, span_of, touches
from attendance.imports.school.reading import FORMAT as FORMAT
from attendance.imports.school.reading import Entry, Timetable
from attendance.imports.school.reading import read as read
from attendance.people import roster
from attendance.people.roster import Person, department_key
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from attendance.timekeeping.planner import grouped
from resources.language import tr
from storage.tables.school.classes import TIMETABLE

_MOST_NAMED = 5
_Row = tuple[Entry, Span, Span, list[Lesson]]
"""A good row, its dates, those in which it replaces lessons, and its lessons."""


class _Planner:
    """Plans each class of a file against the site's data, which it reads once."""

    def __init__(self, site: Site, file: Timetable, term: Term | None, since: date | None) -> None:
        self.site, self.file, self.causes = site, file, dict(file.causes)
        self.now = Clock(site).local(site.now())
        self.since, self.term = since or self.now.date(), term or terms.to_plan(site)
        self.courses = {course.name.casefold(): course for course in courses.listing(site, archived=True)}
        self.lessons = grouped(TIMETABLE.find(site.store), "course")
        self.rooms = {rooms.key(room): room for room in rooms.listing(site)}
        self.doors = rooms.last_watched(site)
        self.groups: dict[str, list[Person]] = defaultdict(list)
        for person in roster.everyone(site):
            if not person.archived_at:
                self.groups[department_key(person.department)].append(person)
        self.empty_groups: dict[str, None] = {}
        self.terms = {one.name.casefold(): one for one in terms.listing(site)}
        self.new_terms = []
        dated = [entry for entry in file.entries if entry.first and entry.last and entry.last < LATEST]
        self.dated = sorted({day for entry in dated for day in (entry.first, entry.last) if day})
        for name, its in grouped(dated, "term").items():
            if name and name.casefold() not in self.terms:
                days = [day for entry in its for day in (entry.first, entry.last) if day]
                self.new_terms.append(
                    self.terms.setdefault(name.casefold(), Term(name, min(days), max(days)))
                )

    def _dates(self, entry: Entry, known: list[Lesson]) -> tuple[Span, Span]:
        """Returns a row's dates, and those in which the file replaces its class's lessons."""
        term = self.terms.get(entry.term.casefold()) if entry.term else self.term
        if entry.term and not term:
            cause = tr("There is no term named {name}.").format(name=entry.term)
            raise AttendanceError(cause, tr("Add it first, or give the row a start date and an end date."))
        if (
            term
            and not entry.term
            and not term.first <= (entry.first or entry.last or term.first) <= term.last
        ):
            term = None
        usual = (term.first, term.last) if term else (self.since, LATEST)
        own = entry.first or usual[0], entry.last or usual[1]
        check_dates(*own)
        if own[0] == own[1] and self.dated:
            # A file with a row for each date replaces all the lessons from its first date to its last.
            return own, (min(own[0], self.dated[0]), max(own[1], self.dated[-1]))
        if not (entry.first or entry.last):
            return own, own
        # A lesson whose dates have changed is replaced whole, but one that is running goes on until the new start.
        old = [span_of(lesson) for lesson in known if touches(lesson, own)]
        first = min([own[0], *(first for first, _ in old if first >= self.since)])
        return own, (first, max(last for _, last in (own, *old)))

    def _rows(self, course: Course, entries: list[Entry]) -> list[_Row]:
        """Returns the good rows of a class. The others go in ``causes``."""
        found = []
        taken: dict[Lesson, int] = {}
        for entry in sorted(entries, key=lambda entry: entry.first or date.min):
            try:
                own, span = self._dates(entry, self.lessons[course.uuid])
                room = self.rooms.setdefault(rooms.key(entry.room), entry.room)
                weekly = (
                    Lesson(course.uuid, day, entry.start, entry.end, *own, room) for day in entry.weekdays
                )
                its = [part for lesson in weekly for part in timetable.part_of(lesson, *own)]
                if entry.first:
                    taken = {one: row for one, row in taken.items() if touches(one, (entry.first, LATEST))}
                for other, row in taken.items():
                    if any(one.overlaps(other) and lessons.slot(one) != lessons.slot(other) for one in its):
                        cause = tr("{name} already meets on {lesson}, in row {row}.")
                        lesson = f"{timetable.describe(other)} {other.room}".strip()
                        raise AttendanceError(
                            cause.format(name=course.name, lesson=lesson, row=row),
                            tr("If these are two classes, give each its own name."),
                        )
            except AttendanceError as error:
                self.causes[entry.row] = str(error)
            else:
                taken |= {replace(one, uuid=""): entry.row for one in its}
                found.append((entry, own, span, its))
        return found

    def plan(self, entries: list[Entry]) -> ClassPlan | None:
        old = self.courses.get(name := entries[0].name.casefold())
        course = old or Course(entries[0].name)
        if not (rows := self._rows(course, entries)):
            return None
        known, spans = self.lessons[course.uuid], [span for _, _, span, _ in rows]
        whole = len(rows) == len(entries) and name not in self.file.incomplete
        wanted = [lesson for *_, its in rows for lesson in its]
        watched = joining.last_watched(wanted, self.doors)
        change = lessons.change(known, wanted, spans, self.since, self.now, watched, whole)
        teachers = courses.tidy_teachers(teacher for entry, *_ in rows for teacher in entry.teachers)
        # Next term's file does not take a class from whoever is teaching it now.
        running = (one for one in known if touches(one, (self.now.date(), LATEST)))
        if not (whole and teachers) or any(not any(touches(one, span) for span in spans) for one in running):
            teachers = courses.tidy_teachers([*course.teachers, *teachers])
        if set(map(teacher_names.key, teachers)) != set(map(teacher_names.key, course.teachers)):
            course = replace(course, teachers=teachers)
        if change.started:
            course = replace(course, archived=False)
        return ClassPlan(old, course, known, change, self._joined(course, rows, watched))

    def _joined(self, course: Course, rows: list[_Row], watched: date) -> list[Membership]:
        spans: dict[tuple[str, str], Span] = {}
        for entry, own, *_ in rows:
            if entry.group:
                first, last = spans.get((entry.group, entry.term), own)
                spans[entry.group, entry.term] = min(first, own[0]), max(last, own[1])
        joined: list[Membership] = []
        for (cell, _), span in spans.items():
            groups = [cell] if self.groups[department_key(cell)] else re.split(r"\s*[,;|/+&]\s*", cell)
            found = {group: self.groups[department_key(group)] for group in groups if group}
            self.empty_groups |= {group: None for group, whom in found.items() if not whom}
            whom = (person for its in found.values() for person in its)
            joined += joining.newcomers(self.site, course, whom, span, self.since, watched, joined)
        return joined

    def notes(self, plans: list[ClassPlan]) -> list[str]:
        added = tr("The term {name} is added, from {first} to {last}.")
        said = [added.format(name=one.name, first=one.first, last=one.last) for one in self.new_terms]
        if self.term and any(not (entry.term or entry.first) for entry in self.file.entries):
            said.append(tr("Lessons with no dates are for the term {name}.").format(name=self.term.name))
        listed = {one.uuid: one.name for one in self.courses.values() if not one.archived}
        listed |= {plan.new.uuid: plan.new.name for plan in plans if not plan.new.archived}
        after = self.lessons | {plan.new.uuid: plan.change.lessons for plan in plans}
        coming = [
            part
            for uuid in listed
            for one in after[uuid]
            for part in timetable.part_of(one, self.since, LATEST)
        ]
        in_file = {plan.new.uuid for plan in plans}
        teachers = {name: None for plan in plans for name in plan.new.teachers}
        have_accounts = teacher_names.accounts_of(self.site, teachers)
        for text, found in (
            (tr("No one has these groups as their department, so no one joins: {names}."), self.empty_groups),
            (
                tr("No account clearly has these teachers' names yet: {names}."),
                teachers.keys() - have_accounts,
            ),
            (
                tr("These classes are not in the file, and stay as they are: {names}."),
                {listed[lesson.course] for lesson in coming if lesson.course not in in_file},
            ),
        ):
            if found:
                more = "; …" * (len(found) > _MOST_NAMED)
                said.append(text.format(names="; ".join(sorted(found)[:_MOST_NAMED]) + more))
        # The window shows only the first few notes, which should not all be of one kind.
        clashing = clashes.among(coming, listed, in_file)
        return [*clashing[:1], *said, *clashing[1:]]


def preview(
    site: Site,
    file: Timetable,
    term: Term | None = None,
    since: date | None = None,
    progress: Progress = silent,
    *,
    skip_bad: bool = False,
) -> Preview:
    """Returns what importing would do. Raises ``BadRows`` with every bad row, unless ``skip_bad``.

    Rows with no dates are for ``term``, or else for the term that is on or comes next. Lessons that a class has
    already change only from ``since``, which is today unless given.
    """
    site.require(Right.CLASSES)
    check_dates(since)
    planner, plans = _Planner(site, file, term, since), []
    by_class = defaultdict(list)
    for entry in file.entries:
        by_class[entry.name.casefold()].append(entry)
    for done, entries in enumerate(by_class.values()):
        progress(done, len(by_class))
        if plan := planner.plan(entries):
            plans.append(plan)
    skipped = file.layout.bad_rows(planner.causes)
    if skipped and not skip_bad:
        raise BadRows(skipped)
    if not plans:
        raise AttendanceError(tr("No row of the file can be imported."))
    return Preview(plans, planner.new_terms, planner.notes(plans), skipped)


def apply(
    site: Site,
    file: Timetable,
    term: Term | None = None,
    since: date | None = None,
    progress: Progress = silent,
    *,
    skip_bad: bool = False,
) -> Preview:
    """Imports all or nothing, as ``preview`` describes, and returns what was done."""
    site.require(Right.CLASSES)
    with site.store.write():
        done = preview(site, file, term, since, lambda n, total: progress(n, 2 * total), skip_bad=skip_bad)
        for new_term in done.new_terms:
            terms.save(site, new_term)
        changed = [plan for plan in done.classes if plan.changes_anything]
        courses.save_all(site, [plan.new for plan in changed if plan.new != plan.old])
        for count, plan in enumerate(changed):
            progress(len(changed) + count, 2 * len(changed))
            before, after = set(plan.known), set(plan.change.lessons)
            timetable.exchange(site, [*before - after], [*after - before])
            joining.save(site, plan.new, plan.joined)
        if changed:
            added = sum(plan.old is None for plan in changed)
            site.audit("import timetable", added=added, changed=len(changed) - added)
    return done
