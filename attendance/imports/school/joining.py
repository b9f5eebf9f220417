"""Works out from when imported students are members of a class, and saves their memberships."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from attendance.classes import rooms
from attendance.classes.courses import Course, Membership
from attendance.classes.terms import Term
from attendance.classes.timetable import Lesson
from attendance.clock import DAY, LATEST
from attendance.imports.school.lessons import Span, span_of, touches
from attendance.people.roster import Person
from attendance.site import Right, Site
from storage.tables.school import classes
from storage.tables.school.classes import MEMBERSHIPS


def last_watched(lessons: Iterable[Lesson], doors: Mapping[str, date]) -> date:
    """Returns the last date on which a door worked for any of the lessons. ``doors`` is ``rooms.last_watched``."""
    return max((doors.get(rooms.key(one.room), date.min) for one in lessons), default=date.min)


def span_for(lessons: Sequence[Lesson], term: Term | None, since: date) -> Span:
    """Returns the dates for a class's members: the term, and on to the end of lessons that outlast it.

    With no term, they are from the start of the lessons that are running or to come, with no end. A class that
    begins only after the term gives the dates of its lessons.
    """
    if term is None:
        return min([since, *(one.first for one in lessons if touches(one, (since, LATEST)))]), LATEST
    later = [span_of(one) for one in lessons if one.first > term.last]
    ends = [one.last or LATEST for one in lessons if touches(one, (term.first, term.last))]
    if later and not ends:
        return min(later)[0], max(last for _, last in later)
    return term.first, max([term.last, *ends])


def newcomers(
    site: Site,
    course: Course,
    whom: Iterable[Person],
    span: Span,
    since: date,
    watched: date,
    planned: Iterable[Membership],
) -> list[Membership]:
    """Returns memberships for those who have none in these dates, stored or ``planned``.

    Someone who was taken out of the class therefore stays out. A class that has members and has met, or that a
    door has ``watched``, is joined only from ``since``, so that no one becomes absent from earlier meetings.
    """
    site.require(Right.CLASSES)
    first, last = span
    known = classes.memberships_between(site.store, course.uuid, first, last)
    held = classes.meetings_between(site.store, [course.uuid], first, since - DAY)
    if first <= watched or (known and not all(meeting.cancelled for meeting in held)):
        first = max(first, since)
    taken = {m.person for m in (*known, *planned) if m.first <= last and span[0] <= (m.last or LATEST)}
    found = []
    for person in {person.uuid: person for person in whom if person.uuid not in taken}.values():
        begins = max(first, person.employed_from or first)
        if begins <= min(last, person.employed_to or last):
            found.append(Membership(course.uuid, person.uuid, begins, None if last == LATEST else last))
    return found


def save(site: Site, course: Course, joined: Sequence[Membership]) -> None:
    """Saves what ``newcomers`` returned, within the same ``store.write()``."""
    site.require(Right.CLASSES)
    if joined:
        MEMBERSHIPS.save(site.store, joined)
        site.audit("join class", name=course.name, people=len(joined), first=min(m.first for m in joined))
