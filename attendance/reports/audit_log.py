"""The log of administrative acts, as a table to show or save."""

from datetime import date

from attendance.clock import DAY, EARLIEST, LATEST, Clock, check_dates
from attendance.reports.table import Column, Table
from attendance.site import Site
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


def table(
    site: Site, first: date | None = None, last: date | None = None, person: Person | None = None
) -> Table:
    """The oldest first, and all dates unless given. Save it with ``reports.save``."""
    check_dates(first, last)
    clock = Clock(site)
    start, end = clock.midnight(first or EARLIEST), clock.midnight((last or LATEST) + DAY)
    rows = [
        (clock.local(values.instant(at)).replace(tzinfo=None), *rest)
        for at, *rest in audit.between(site.store, start, end, person.uuid if person else None)
    ]
    parts = (f"from {first}" if first else "", f"to {last}" if last else "", person.name if person else "")
    return Table("Audit log", " · ".join(filter(None, parts)), _COLUMNS, rows)
