"""The rota as a table, to print and pin up."""

from collections import defaultdict
from datetime import date

from attendance.clock import Clock
from attendance.reports.output.table import Column, Table
from attendance.reports.selection import EVERYONE, PERSON_COLUMNS, Who
from attendance.rules.model import Slot
from attendance.schedules import rota
from attendance.site import Right, Site
from attendance.vocabulary import date_words
from resources.language import tr


def hours_text(clock: Clock, slot: Slot) -> str:
    return f"{clock.wall(slot.start):%H:%M}–{clock.wall(slot.end):%H:%M}"


def _day_label(day: date) -> str:
    return f"{date_words.weekday(day)} {day.day}"


def _key_to_shifts(clock: Clock, found: rota.Rota) -> list[str]:
    """Returns a sentence for each shift, with its usual hours and the dates on which they differ."""
    worked = {
        (cell.plan.day, slot)
        for line in found.lines
        for cell in line.cells
        for slot in cell.worked
        if not cell.plan.leave
    }
    days: defaultdict[str, defaultdict[str, list[date]]] = defaultdict(lambda: defaultdict(list))
    for day, slot in sorted(worked, key=lambda pair: (pair[0], pair[1].start)):
        days[slot.name][hours_text(clock, slot)].append(day)
    said = []
    for name, by_hours in sorted(days.items()):
        usual, *others = sorted(by_hours, key=lambda hours: -len(by_hours[hours]))
        odd = "; ".join(f"{', '.join(map(_day_label, by_hours[hours]))}: {hours}" for hours in others)
        said.append(f"{name} {usual} ({odd})." if odd else f"{name} {usual}.")
    return said


def table(site: Site, day: date, weeks: int = 1, who: Who = EVERYONE) -> Table:
    """A row for each person and a column for each date, from the start of a date's week."""
    site.require(Right.ATTENDANCE)
    # With no last date, people have today's departments, as they do on screen.
    found = rota.weeks_from(site, day, weeks, who.people(site, date.min, date.max))
    columns = (
        *PERSON_COLUMNS[:2],
        *(Column(str(day), _day_label(day)) for day in found.days),
        Column("scheduled", tr("Hours"), "duration"),
    )
    rows = [
        (person.person_id, person.name, *(cell.text + "*" * cell.changed for cell in cells), minutes)
        for person, cells, minutes in found.lines
    ]
    notes = _key_to_shifts(Clock(site), found)
    notes += [f"{_day_label(day)}: {name}." for day, name in sorted(found.holidays.items())]
    if any(cell.changed for line in found.lines for cell in line.cells):
        notes.append(tr("* Changed for that date."))
    return Table(
        tr("Rota"), who.subtitle(site, found.days[0], found.days[-1]), columns, rows, " ".join(notes)
    )
