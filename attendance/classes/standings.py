"""How each student stands in each class over some dates, and who is at risk."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import chain
from typing import NamedTuple

from attendance import names, settings
from attendance.classes import courses, marks, meetings, school_day, school_hours, terms
from attendance.classes.courses import Course
from attendance.classes.marks import Sheets
from attendance.clock import LATEST, Clock
from attendance.people import roster
from attendance.progress import Progress, silent
from attendance.rules.marks import Tally, absences_running, percentage
from attendance.site import Right, Site
from attendance.timekeeping.planner import last_day_of
from resources.language import tr
from storage.tables.people import Person
from storage.tables.school import classes

USUAL_DAYS = 365
"""How far back to look at a school that has no terms."""


class Limits(NamedTuple):
    """What puts a student at risk in a class. A limit of 0 puts no one at risk."""

    level: int
    """A percentage under this."""
    run: int
    """This many absences running, up to the latest meeting."""

    @classmethod
    def of(cls, site: Site, level: int | None = None, run: int | None = None) -> "Limits":
        """Returns the site's limits, except for those that are given."""
        site.require(Right.REPORTS)
        return cls(
            settings.ATTENDANCE_LEVEL.get(site) if level is None else level,
            settings.ABSENCES_RUNNING.get(site) if run is None else run,
        )


@dataclass(frozen=True, slots=True)
class Standing:
    """One student's figures in one class."""

    person: Person
    course: Course | None
    """None for the school day, which counts as one more class."""
    counts: Mapping[str, int]
    run: int
    """Their absences since they last came."""

    @property
    def name(self) -> str:
        return self.course.name if self.course else tr("School day")

    @property
    def percentage(self) -> float | None:
        return percentage(self.counts)

    def is_below(self, limits: Limits) -> bool:
        return (percent := self.percentage) is not None and percent < limits.level

    def stays_away(self, limits: Limits) -> bool:
        return 0 < limits.run <= self.run


class Entry(NamedTuple):
    """One mark in a student's record."""

    day: date
    meeting: meetings.Meeting | None
    """None for a school day."""
    status: str
    source: str
    at: datetime | None
    """The local time at which they checked in."""
    note: str


def usual_dates(site: Site, term_name: str | None = None) -> tuple[date, date]:
    """Returns the dates of the named term, or else of the current one, or else of the last year, up to today."""
    site.require(Right.REPORTS)
    term, today = terms.require(site, term_name) if term_name else terms.current(site), Clock(site).today()
    first, last = (term.first, term.last) if term else (today - timedelta(USUAL_DAYS - 1), today)
    return first, max(first, min(last, today))


def at_risk(
    site: Site,
    first: date,
    last: date,
    limits: Limits,
    only: Course | None = None,
    progress: Progress = silent,
    among: Set[str] | None = None,
) -> list[list[Standing]]:
    """Lists the students at risk by surname, each as their standings in the classes concerned, the lowest first.

    Someone who has left a class is no longer at risk in it, and nor is anyone once it is archived.
    ``among`` holds the UUIDs of the students to look at, if not everyone.
    """
    site.require(Right.REPORTS, course=only.uuid if only else None)
    today = Clock(site).today()
    listed = [only] if only else courses.listing(site, archived=last < today)
    if among is not None:
        theirs = classes.joined_by(site.store, among)
        listed = [course for course in listed if course.uuid in theirs]
    every = _in_classes(site, listed, first, last, progress)
    if not only:
        every = chain(every, _at_school(site, first, last, progress, among))
    found = defaultdict(list)
    for standing in every:
        is_wanted = among is None or standing.person.uuid in among
        if is_wanted and (standing.is_below(limits) or standing.stays_away(limits)):
            found[standing.person.uuid].append(standing)
    students = (sorted(its, key=lambda one: one.percentage or 0) for its in found.values())
    return sorted(students, key=lambda its: (names.by_surname(its[0].person.name), its[0].person.person_id))


def _in_classes(
    site: Site, listed: Sequence[Course], first: date, last: date, progress: Progress
) -> Iterator[Standing]:
    """Yields the standings of each class's members: today's or, if the dates are over, those of its last meeting."""
    held, today = meetings.of_classes(site, listed, first, last), Clock(site).today()
    sheets = Sheets(site, listed, held)
    for done, course in enumerate(listed):
        progress(done, len(listed))
        if not held[course.uuid]:
            continue
        tally = Tally()
        for sheet in sheets.of(course):
            if sheet.counts:
                tally.add(sheet.having, sheet.members)
        members = sheets.members(course, today if today <= last else held[course.uuid][-1].day)
        for uuid, counts in tally.counts(members).items():
            if person := sheets.person(uuid):
                yield Standing(person, course, counts, tally.running(uuid))


def _at_school(
    site: Site, first: date, last: date, progress: Progress, among: Set[str] | None
) -> Iterator[Standing]:
    """Yields the standings at the gate of those who have not left, if the school has a school day."""
    clock = Clock(site)
    last = min(last, clock.today())
    if first <= last and school_hours.between(site, first, last):
        everyone = (one for one in roster.everyone(site, Right.REPORTS) if among is None or one.uuid in among)
        whom = [one for one in everyone if (last_day_of(one, clock) or LATEST) >= last]
        days = school_day.between(site, whom, first, last, progress)
        for person in whom:
            yield _standing(person, None, [one.status for one in days[person.uuid]])


def _standing(person: Person, course: Course | None, statuses: Sequence[str]) -> Standing:
    return Standing(person, course, Counter(statuses), absences_running(statuses))


def of_student(site: Site, person: Person, first: date, last: date) -> list[tuple[Standing, list[Entry]]]:
    """Returns a student's figures and marks for the school day and in each class that the actor may see."""
    site.require(Right.NAMES, person=person.uuid)
    clock, found = Clock(site), list[tuple[Course | None, list[Entry]]]()
    until = min(last, clock.today())
    if first <= until and site.may(Right.REPORTS, person=person.uuid):
        days = school_day.between(site, [person], first, until)[person.uuid]
        entries = [
            Entry(one.day, None, one.status, one.source, clock.wall(one.at) if one.at else None, one.note)
            for one in days
        ]
        found += [(None, entries)] if entries else []
    joined = courses.of_person(site, person)
    listed = {one.uuid: one for one, its in joined if its.first <= last and first <= (its.last or LATEST)}
    for course in sorted(listed.values(), key=lambda one: one.name.casefold()):
        entries = []
        for meeting, one in marks.of_member(site, course, person, first, last):
            at = clock.local(one.at) if one.at and one.source == "camera" else None
            entries.append(Entry(meeting.day, meeting, one.status, one.source, at, one.note))
        found.append((course, entries))
    return [(_standing(person, course, [one.status for one in its]), its) for course, its in found]
