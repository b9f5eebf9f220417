"""Classes and their dated membership. In code a class is a ``Course``."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from attendance import edits, names
from attendance.access import teacher_names
from attendance.clock import DAY, LATEST, Clock, check_dates
from attendance.errors import AttendanceError
from attendance.site import Right, Site
from attendance.timekeeping.planner import grouped, last_day_of
from resources.language import mark, tr
from storage.tables import people, punches
from storage.tables.people import Person
from storage.tables.school import classes, marks
from storage.tables.school.classes import COURSES, MARKS, MEETINGS, MEMBERSHIPS, Meeting
from storage.tables.school.classes import Course as Course
from storage.tables.school.classes import Membership as Membership

LONGEST_GRACE = 240


def listing(site: Site, *, archived: bool = False) -> list[Course]:
    site.require(Right.NAMES, at_door=True)
    reach = site.classes_in_reach()
    found = [course for course in COURSES.find(site.store) if reach is None or course.uuid in reach]
    return [course for course in found if archived or not course.archived]


def require(site: Site, name: str) -> Course:
    return names.require(listing(site, archived=True), name, tr("There is no class named {name}."))


def get(site: Site, uuid: str) -> Course:
    site.require(Right.NAMES, course=uuid, at_door=True)
    course = COURSES.one(site.store, uuid=uuid)
    if course is None:
        raise AttendanceError(tr("That class has been removed."))
    return course


def save(site: Site, course: Course) -> Course:
    """Adds the class, or saves the fields that were edited, which may archive it.

    A teacher who is named gets the class on their account, and one who is no longer named loses it.
    """
    return save_all(site, [course])[0]


def save_all(site: Site, edited: Sequence[Course]) -> list[Course]:
    """Like ``save``, for several classes at once."""
    site.require(Right.CLASSES)
    saved = []
    with site.store.write(), teacher_names.following(site, take_away=True):
        known = {course.uuid: course for course in COURSES.find(site.store)}
        for course in edited:
            check_grace(course.grace)
            stored = known.get(course.uuid)
            course = edits.merged(course, stored, course.name)
            name, teachers = names.free_name(course, known.values()), tidy_teachers(course.teachers)
            course = known[course.uuid] = replace(course, name=name, teachers=teachers)
            COURSES.save(site.store, [course])
            site.audit(mark("edit class") if stored else mark("add class"), name=course.name)
            saved.append(course)
    return [course.as_stored() for course in saved]


def check_grace(minutes: int) -> None:
    if not 0 <= minutes <= LONGEST_GRACE:
        raise AttendanceError(tr("The grace can be from 0 to {most} minutes.").format(most=LONGEST_GRACE))


def tidy_teachers(typed: Iterable[str]) -> tuple[str, ...]:
    """Returns teachers' names tidied, each once, without empty ones."""
    request = tr("A teacher's name can have at most {most} characters.")
    found: dict[str, str] = {}
    for name in filter(names.tidy, typed):
        found.setdefault(teacher_names.key(name), names.checked(name, request))
    return tuple(found.values())


def remove(site: Site, course: Course) -> None:
    site.require(Right.CLASSES)
    with site.store.write():
        for meeting in MEETINGS.find(site.store, course=course.uuid):
            if punches.at_meeting(site.store, meeting.uuid) or MARKS.one(site.store, meeting=meeting.uuid):
                cause = tr("{name} has marks, so it has to stay.").format(name=course.name)
                raise AttendanceError(cause, tr("Archive it instead."))
        COURSES.delete(site.store, uuid=course.uuid)
        site.audit("remove class", name=course.name)


def memberships(site: Site, course: Course, first: date, last: date) -> list[tuple[Person, Membership]]:
    """Returns the memberships that touch these dates, by name. Each ends when its person leaves, if sooner."""
    site.require(Right.NAMES, course=course.uuid, at_door=True)
    clock = Clock(site)
    found = []
    for membership in classes.memberships_between(site.store, course.uuid, first, last):
        if person := people.by_uuid(site.store, membership.person):
            end = min(filter(None, (membership.last, last_day_of(person, clock))), default=None)
            if end is None or end >= max(first, membership.first):
                found.append((person, replace(membership, last=end)))
    return sorted(found, key=lambda pair: pair[0].name.casefold())


def members(site: Site, course: Course, day: date | None = None) -> list[Person]:
    day = day or Clock(site).today()
    return [person for person, _ in memberships(site, course, day, day)]


def headcounts(site: Site) -> Counter[str]:
    """Returns how many are in each class or are yet to start it, by its UUID."""
    clock, listed = Clock(site), [course.uuid for course in listing(site, archived=True)]
    today, everyone = clock.today(), people.everyone(site.store)
    staying = {person.uuid for person in everyone if (last_day_of(person, clock) or today) >= today}
    found = defaultdict[str, set[str]](set)
    for uuid, _, _, whom in marks.members(site.store, listed, today, LATEST):
        found[uuid] |= whom & staying
    return Counter({uuid: len(whom) for uuid, whom in found.items()})


def of_person(site: Site, person: Person) -> list[tuple[Course, Membership]]:
    site.require(Right.NAMES, person=person.uuid)
    known = {course.uuid: course for course in listing(site, archived=True)}
    found = MEMBERSHIPS.find(site.store, person=person.uuid)
    return [(known[membership.course], membership) for membership in found if membership.course in known]


def join(
    site: Site,
    course: Course,
    whom: Sequence[Person],
    first: date | None = None,
    last: date | None = None,
    *,
    preview: bool = False,
) -> list[Meeting]:
    """Makes people members, from today unless given. Returns the past meetings that this affects."""
    return _set_members(site, course, whom, first or Clock(site).today(), last, True, preview)


def leave(
    site: Site, course: Course, whom: Sequence[Person], first: date | None = None, *, preview: bool = False
) -> list[Meeting]:
    """Ends their membership from a date, today unless given. Returns the past meetings that this affects."""
    return _set_members(site, course, whom, first or Clock(site).today(), None, False, preview)


def _set_members(
    site: Site,
    course: Course,
    whom: Sequence[Person],
    first: date,
    last: date | None,
    member: bool,
    preview: bool,
) -> list[Meeting]:
    """Does ``join`` if ``member``, and otherwise ``leave``."""
    site.require(Right.CLASSES)
    check_dates(first, last)
    store, today, end = site.store, Clock(site).today(), last or LATEST
    action = mark("join class") if member else mark("leave class")
    affected = {}
    with store.write(preview=preview):
        past = classes.meetings_between(store, [course.uuid], first, min(end, today - DAY))
        existing = grouped(classes.memberships_between(store, course.uuid, first, end), "person")
        for uuid in dict.fromkeys(person.uuid for person in whom):
            old = existing[uuid]
            is_covered = any(m.first <= first and end <= (m.last or LATEST) for m in old)
            if is_covered if member else not old:
                continue
            for meeting in past:
                if any(m.first <= meeting.day <= (m.last or LATEST) for m in old) != member:
                    affected[meeting.uuid] = meeting
            if not preview:
                _rewrite(site, old, Membership(course.uuid, uuid, first, last), member)
                site.audit(
                    action, person=uuid, name=course.name, first=first, last=last, back_dated=first < today
                )
    return sorted((m for m in affected.values() if not m.cancelled), key=lambda meeting: meeting.starts_at)


def _rewrite(site: Site, old: list[Membership], change: Membership, member: bool) -> None:
    """Replaces a person's ``old`` memberships of a class, so that none overlap after the change."""
    for membership in old:
        MEMBERSHIPS.delete(site.store, uuid=membership.uuid)
    if member:
        first = min(m.first for m in (*old, change))
        last = max((m.last for m in (*old, change)), key=lambda day: day or LATEST)
        MEMBERSHIPS.save(site.store, [replace(change, first=first, last=last)])
    else:
        ended = [replace(m, last=change.first - DAY) for m in old if m.first < change.first]
        MEMBERSHIPS.save(site.store, ended)
