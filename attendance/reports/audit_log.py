"""The log of administrative acts, as a table to show or save."""

import json
from datetime import date

from attendance.clock import DAY, EARLIEST, LATEST, Clock, check_dates
from attendance.reports.table import Column, Table
from attendance.site import Site
from resources.language import tr
from storage import values
from storage.tables import audit
from storage.tables.people import Person

_COLUMNS = (
    Column("time", "Time", "second"),
    Column("actor", "By"),
    Column("action", "Action"),
    Column("person_id", "ID"),
    Column("name", "Name"),
    Column("detail", "Detail"),
)

_FACTS = {
    "name": "{}",
    "code": "{}",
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
    "punch": tr("punch {}"),
    "crew": tr("crew {}"),
    "reason": tr("reason: {}"),
}
"""The words for each kind of fact that ``Site.audit`` takes. A "code" is translated, and a false fact is left out."""


def _in_words(stored: str | None) -> str:
    return ", ".join(
        _FACTS[kind].format(tr(fact) if kind in ("code", "direction") else fact)
        for kind, fact in json.loads(stored or "{}").items()
        if not (fact is None or fact is False or fact == "")
    )


def table(
    site: Site, first: date | None = None, last: date | None = None, person: Person | None = None
) -> Table:
    """The oldest first, and all dates unless given. Save it with ``reports.save``."""
    check_dates(first, last)
    clock = Clock(site)
    start, end = clock.midnight(first or EARLIEST), clock.midnight((last or LATEST) + DAY)
    rows = [
        (clock.local(values.instant(at)).replace(tzinfo=None), *rest, detail or _in_words(facts))
        for at, *rest, detail, facts in audit.between(site.store, start, end, person.uuid if person else None)
    ]
    parts = (f"from {first}" if first else "", f"to {last}" if last else "", person.name if person else "")
    return Table("Audit log", " · ".join(filter(None, parts)), _COLUMNS, rows)
