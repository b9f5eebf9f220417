"""Terms: named ranges of dates, for lessons and registers. They may overlap, as a year and its halves do."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from attendance import edits, names
from attendance.classes import timetable
from attendance.clock import DAY, LATEST, Clock, check_dates
from attendance.site import Right, Site
from attendance.timekeeping.planner import grouped
from resources.language import mark, tr
from storage.tables.school.classes import MEMBERSHIPS, TERMS, TIMETABLE, Lesson, Membership
from storage.tables.school.classes import Term as Term

Dated = TypeVar("Dated", Lesson, Membership)


def listing(site: Site) -> list[Term]:
    """Returns the terms, the earliest first."""
    site.require(Right.NAMES, at_door=True)
    return TERMS.find(site.store)


def require(site: Site, name: str) -> Term:
    return names.require(listing(site), name, tr("There is no term named {name}."))


def current(site: Site) -> Term | None:
    """Returns the shortest term that today is in or, between terms, the last to end. None if none has begun."""
    today = Clock(site).today()
    begun = [term for term in listing(site) if term.first <= today]
    return max(begun, key=lambda term: (min(term.last, today), term.first - term.last), default=None)


def to_plan(site: Site) -> Term | None:
    """Returns the term that new lessons and members are likely for: the one that today is in, or else the next."""
    today, term = Clock(site).today(), current(site)
    if term and today <= term.last:
        return term
    coming = (one for one in listing(site) if today < one.first)
    return min(coming, key=lambda one: (one.first, one.last), default=None)


def save(site: Site, term: Term) -> Term:
    """Adds the term, or saves the fields that were edited.

    Lessons and memberships that began or ended with the term follow its new dates, but lose no day that is past.
    """
    site.require(Right.CLASSES)
    with site.store.write():
        stored = TERMS.one(site.store, uuid=term.uuid)
        term = edits.merged(term, stored, term.name)
        check_dates(term.first, term.last)
        term = replace(term, name=names.free_name(term, listing(site)))
        if stored and (stored.first, stored.last) != (term.first, term.last):
            _move_with_term(site, stored, term)
        TERMS.save(site.store, [term])
        action = mark("edit term") if stored else mark("add term")
        site.audit(action, name=term.name, first=term.first, last=term.last)
    return term.as_stored()


def _move_with_term(site: Site, old: Term, new: Term) -> None:
    """Gives the term's new dates to the lessons and memberships that began or ended with it."""
    today = Clock(site).today()
    first = new.first if today <= old.first else min(old.first, new.first)
    last = max(new.last, min(old.last, today - DAY))
    shorter = [one for one in listing(site) if one.last - one.first < old.last - old.first]

    def moved(records: Sequence[Dated], collide: Callable[[Dated, Dated], bool]) -> dict[Dated, Dated]:
        """Returns the new form of each of the term's records, unless that would collide with another."""
        found = {}
        for one in records:
            if _is_within(one, old) and not any(_is_within(one, term) for term in shorter):
                begins = first if one.first == old.first else one.first
                ends = last if one.last == old.last else one.last or last
                changed = replace(one, first=begins, last=ends)
                if begins <= ends and not any(
                    collide(changed, other) for other in records if other is not one
                ):
                    found[one] = changed
        return found

    lessons: dict[Lesson, Lesson] = {}
    for its in grouped(TIMETABLE.find(site.store), "course").values():
        lessons |= moved(its, Lesson.overlaps)
    timetable.exchange(site, [*lessons], [*lessons.values()])
    by_person = grouped(MEMBERSHIPS.find(site.store), "person").values()
    MEMBERSHIPS.save(site.store, (one for theirs in by_person for one in moved(theirs, _overlap).values()))


def _is_within(record: Lesson | Membership, term: Term) -> bool:
    return term.first <= record.first and (record.last or LATEST) <= term.last


def _overlap(one: Membership, other: Membership) -> bool:
    is_during = one.first <= (other.last or LATEST) and other.first <= (one.last or LATEST)
    return is_during and one.course == other.course


def remove(site: Site, term: Term) -> None:
    """Removes a term. Its lessons keep their dates."""
    site.require(Right.CLASSES)
    with site.store.write():
        TERMS.delete(site.store, uuid=term.uuid)
        site.audit("remove term", name=term.name)
