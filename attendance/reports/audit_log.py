"""The log of administrative acts, as a table to show or save."""

import json
from collections.abc import Callable
from datetime import date

from attendance import settings
from attendance.clock import DAY, EARLIEST, LATEST, Clock, check_dates
from attendance.people import roster
from attendance.reports.output.table import Code, Column, Table
from attendance.reports.selection import PERSON_COLUMNS
from attendance.site import Right, Site
from resources.language import tr
from storage import values
from storage.tables.access import audit
from storage.tables.people import Person
from storage.tables.school.classes import MEETINGS

_COLUMNS = (
    Column("time", tr("Time"), "second"),
    Column("actor", tr("By")),
    Column("action", tr("Action")),
    *PERSON_COLUMNS[:2],
    Column("detail", tr("Detail")),
)

_FACTS = {
    "name": "{}",
    "code": "{}",
    "account": tr("account {}"),
    "role": tr("role {}"),
    "was": tr("formerly {}"),
    "on": "{}",
    "setting": "{}",
    "value": tr("set to {}"),
    "first": tr("from {}"),
    "last": tr("to {}"),
    "due": tr("due on {}"),
    "back_dated": tr("back-dated"),
    "all_dates": tr("for all dates"),
    "people": tr("people: {}"),
    "punches": tr("punches: {}"),
    "samples": tr("samples: {}"),
    "added": tr("added: {}"),
    "changed": tr("changed: {}"),
    "unknown": tr("with unknown IDs: {}"),
    "minutes": tr("minutes: {}"),
    "direction": tr("direction {}"),
    "meeting": tr("meeting {}"),
    "room": tr("room {}"),
    "punch": tr("punch {}"),
    "crew": tr("crew {}"),
    "reason": tr("reason: {}"),
}
"""The words for each kind of fact that ``Site.audit`` takes. A "code" is translated, and a false fact is left out."""


def _in_words(stored: str | None) -> str:
    return ", ".join(
        _FACTS[kind].format(tr(fact) if kind in ("code", "direction", "role") else fact)
        for kind, fact in json.loads(stored or "{}").items()
        if not (fact is None or fact is False or fact == "")
    )


def _about_own_people(site: Site) -> Callable[[str | None, str | None], bool]:
    """Returns a test, on an entry's person ID and facts, of whether it is about the actor's team or classes."""
    team = {person.person_id for person in roster.everyone(site, Right.AUDIT)}
    taught = site.classes_in_reach() or ()
    meetings = {meeting.uuid for course in taught for meeting in MEETINGS.find(site.store, course=course)}
    return lambda person_id, facts: person_id in team or json.loads(facts or "{}").get("meeting") in meetings


def table(
    site: Site, first: date | None = None, last: date | None = None, person: Person | None = None
) -> Table:
    """Returns the log, oldest first, for all dates unless given. Save it with ``reports.save``."""
    site.require(Right.AUDIT)
    check_dates(first, last)
    clock = Clock(site)
    start, end = clock.midnight(first or EARLIEST), clock.midnight((last or LATEST) + DAY)
    entries = audit.between(site.store, start, end, person.uuid if person else None)
    if site.is_limited:
        is_theirs = _about_own_people(site)
        entries = [entry for entry in entries if is_theirs(entry[3], entry[-1])]
    rows = [
        (
            clock.local(values.instant(at)).replace(tzinfo=None),
            by,
            Code(action),
            *who,
            text or _in_words(facts),
        )
        for at, by, action, *who, text, facts in entries
    ]
    parts = [_FACTS[end].format(day) for end, day in (("first", first), ("last", last)) if day]
    parts += [person.name] if person else []
    return Table(
        tr("Audit log"), " · ".join(filter(None, [settings.ORGANISATION.get(site), *parts])), _COLUMNS, rows
    )
