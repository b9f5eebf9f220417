"""Terms: named ranges of dates, for lessons and registers. They may overlap, as a year and its halves do."""

from dataclasses import replace

from attendance import edits, names
from attendance.clock import Clock, check_dates
from attendance.site import Right, Site
from resources.language import mark, tr
from storage.tables.classes import TERMS
from storage.tables.classes import Term as Term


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


def save(site: Site, term: Term) -> Term:
    """Adds the term, or saves the fields that were edited."""
    site.require(Right.CLASSES)
    with site.store.write():
        stored = TERMS.one(site.store, uuid=term.uuid)
        term = edits.merged(term, stored, term.name)
        check_dates(term.first, term.last)
        term = replace(term, name=names.free_name(term, listing(site)))
        TERMS.save(site.store, [term])
        action = mark("edit term") if stored else mark("add term")
        site.audit(action, name=term.name, first=term.first, last=term.last)
    return term.as_stored()


def remove(site: Site, term: Term) -> None:
    """Removes a term. Its lessons keep their dates."""
    site.require(Right.CLASSES)
    with site.store.write():
        TERMS.delete(site.store, uuid=term.uuid)
        site.audit("remove term", name=term.name)
