"""Balances of leave, as a table to show or save."""

from collections.abc import Sequence

from attendance import settings
from attendance.clock import Clock
from attendance.pay import leave_balances, leave_year
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.output.table import Code, Column, Table
from attendance.reports.selection import PERSON_COLUMNS
from attendance.site import Site
from attendance.vocabulary.leave_words import USUAL_KINDS
from resources.language import tr

FIGURES = {
    "allowance": tr("Allowance"),
    "carried": tr("Carried over"),
    "corrected": tr("Correction"),
    "taken": tr("Taken"),
    "booked": tr("Booked ahead"),
    "left": tr("Left"),
}
"""The headings of a balance's fields."""


def balances(
    site: Site, people: Sequence[Person] | None = None, year: int | None = None, progress: Progress = silent
) -> Table:
    """A row for each person and each type of leave for which they have an allowance, in decimal hours."""
    found = leave_balances.of(site, people, year, progress)
    years, today = leave_year.current(site), Clock(site).today()
    first, last = years.span(year or years.of(today))
    columns = (
        *PERSON_COLUMNS,
        Column("type", tr("Type")),
        *(Column(name, label, "decimal") for name, label in FIGURES.items()),
    )
    rows = [
        (
            one.person.person_id,
            one.person.name,
            one.person.department,
            Code(one.kind) if one.kind in USUAL_KINDS else one.kind,
            *(round(getattr(one, name) / 60, 2) for name in FIGURES),
        )
        for one in found
    ]
    dates = tr("Hours from {first} to {last}, as of {today}").format(first=first, last=last, today=today)
    subtitle = " · ".join(filter(None, (settings.ORGANISATION.get(site), dates)))
    return Table(tr("Leave balances"), subtitle, columns, rows)
