"""Links accounts to the classes that name them as a teacher. An ambiguous name is linked to no account."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from attendance import names
from attendance.site import Right, Site
from storage.tables import people
from storage.tables.access.accounts import ACCOUNTS, TEACHING, Account, Teaching
from storage.tables.school.classes import COURSES, Course

_TITLES = "dr", "dra", "prof", "profa", "professor"


def key(name: str) -> str:
    """Returns what the spellings of one name share, such as "Dr. José Ruiz" and "RUIZ, Jose"."""
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", names.tidy(name).casefold()))
    if "@" in text:
        return text
    surname, _, given = text.partition(",")
    words = f"{given} {surname}".replace(".", " ").split()
    while len(words) > 2 and words[0] in _TITLES:
        del words[0]
    return " ".join(words)


def accounts_of(site: Site, teachers: Iterable[str]) -> dict[str, Account]:
    """Returns the account that each name surely means, if there is one that can have a class.

    An account goes by its own name, and by the name, ID and email of its own record.
    """
    site.require(Right.CLASSES)
    if not (keys := {name: key(name) for name in teachers}):
        return {}
    everyone = {person.uuid: person for person in people.everyone(site.store)}
    namesakes = Counter(key(person.name) for person in everyone.values())
    meant = defaultdict(list)
    for account in ACCOUNTS.find(site.store):
        own = everyone.get(account.person or "")
        for known in set(map(key, [account.name, *((own.name, own.person_id, own.email) if own else ())])):
            meant[known].append(account)
    sure = {name: meant[k][0] for name, k in keys.items() if k and len(meant[k]) == 1 and namesakes[k] < 2}
    return {name: one for name, one in sure.items() if one.role != "viewer" and not one.disabled}


def _named_accounts(site: Site) -> dict[Teaching, tuple[Course, Account]]:
    listed = COURSES.find(site.store)
    found = accounts_of(site, {name for course in listed for name in course.teachers})
    pairs = ((course, found[name]) for course in listed for name in course.teachers if name in found)
    return {Teaching(course.uuid, account.uuid): (course, account) for course, account in pairs}


@contextmanager
def following(site: Site, *, take_away: bool) -> Iterator[None]:
    """Gives each account the classes that come to name it in the block. Use it inside ``store.write()``.

    With ``take_away``, an account also loses a class that stops naming it. Other choices made by hand stay.
    """
    before = _named_accounts(site)
    yield
    after, held = _named_accounts(site), set(TEACHING.find(site.store))
    for link, (course, account) in (before | after).items():
        if link not in before and link not in held:
            TEACHING.save(site.store, [link])
            site.audit("add teacher", name=course.name, account=account.name)
        elif take_away and link not in after and link in held:
            TEACHING.delete(site.store, course=link.course, account=link.account)
            site.audit("remove teacher", name=course.name, account=account.name)


def shown(site: Site) -> dict[str, str]:
    """Returns each class's teachers as one text, by its UUID: those that it names, or else its accounts."""
    site.require(Right.NAMES)
    account_names = {account.uuid: account.name for account in ACCOUNTS.find(site.store)}
    chosen, reach = defaultdict(list), site.classes_in_reach()
    for link in TEACHING.find(site.store):
        chosen[link.course].append(account_names[link.account])
    listed = (course for course in COURSES.find(site.store) if reach is None or course.uuid in reach)
    return {course.uuid: "; ".join(course.teachers or chosen[course.uuid]) for course in listed}
