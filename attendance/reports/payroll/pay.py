"""Hours by pay code."""

from dataclasses import dataclass, replace
from datetime import date

from attendance.clock import DAY, check_dates
from attendance.names import some_of
from attendance.pay import adjustments, codes
from attendance.pay.adjustments import Adjustment
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.output.table import Column, Table
from attendance.reports.selection import EVERYONE, PERSON_COLUMNS, Who, state_of
from attendance.site import Site
from attendance.timekeeping.days import Day
from attendance.timekeeping.planner import grouped
from resources.language import tr
from storage.tables.hours import pay, periods

_MOST_NAMED = 10


@dataclass(frozen=True, slots=True)
class Statement:
    """What one person is to be paid for, between two dates."""

    person: Person
    days: list[Day]
    adjustments: list[Adjustment]
    minutes: dict[str, int]
    """By pay code, in order."""
    unsettled: list[date]
    """The dates with an exception about their hours that no one has settled."""
    without_hours: list[date]
    """The dates whose missing punch was accepted, and that no adjustment has put right."""
    leave_without_hours: list[date]
    """The dates of paid leave that is worth nothing, because there was no shift and no hours were given."""


def statements(
    site: Site,
    first: date,
    last: date,
    who: Who = EVERYONE,
    progress: Progress = silent,
    *,
    with_days: bool = False,
) -> list[Statement]:
    """Returns one for each person who was employed, or has an adjustment, in order of ID.

    Their ``days`` are left empty unless asked for, since holding them all slows a large report by a tenth.
    """
    adjusted = grouped(adjustments.between(site, first, last), "person")
    check_dates(first, last)
    accepted = {entry.key for entry in periods.acknowledged(site.store, first - DAY, last)}
    put_right = {(one.person, one.about) for one in pay.about_between(site.store, first, last)}

    def statement(person: Person, days: list[Day]) -> Statement:
        unsettled = [day.day for day in days if day.flag and not day.closed and day.is_unsettled(accepted)]
        missing = (day.day for day in days if day.worked is None and day.flag)
        return Statement(
            person,
            days if with_days else [],
            adjusted[person.uuid],
            codes.totals(days, adjusted[person.uuid]),
            unsettled,
            [day for day in missing if day not in unsettled and (person.uuid, day) not in put_right],
            [
                day.day
                for day in days
                for code, minutes in day.beside
                if not minutes and code.startswith(codes.LEAVE)
            ],
        )

    found = [
        statement(parts[-1][0], [day for _, its in parts for day in its])
        for parts in who.days(site, first, last, progress)
    ]
    # Someone who has left may still be owed an adjustment.
    if owed := adjusted.keys() - {one.person.uuid for one in found}:
        found += (statement(one, []) for one in who.people(site, first, last) if one.uuid in owed)
    return sorted(found, key=lambda one: one.person.person_id)


def cautions(found: list[Statement]) -> str:
    """Says whose hours are not ready to pay from. Empty if everyone's are."""
    unsettled = tr("Exceptions are open, so these people's hours may be wrong or missing: {names}.")
    no_hours = tr("These people have paid leave with no hours, on dates with no shift: {names}.")
    no_punch = tr("These people have a day that pays nothing, because a punch is missing: {names}.")
    lines = []
    for text, whom in (
        (unsettled, [one for one in found if one.unsettled]),
        (no_punch, [one for one in found if one.without_hours]),
        (no_hours, [one for one in found if one.leave_without_hours]),
    ):
        if whom:
            lines.append(text.format(names=some_of([one.person.name for one in whom], _MOST_NAMED)))
    return "\n".join(lines)


def by_code(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Table:
    """A row for each person and pay code. People read it as a row for each person, with a column for each code."""
    found = statements(site, first, last, who, progress)
    columns = (
        *PERSON_COLUMNS,
        Column("code", tr("Code"), printed=False),
        Column("description", tr("Paid as")),
        Column("minutes", tr("Minutes"), "count", printed=False),
        Column("hours", tr("Hours"), "decimal"),
    )
    rows = [
        (
            one.person.person_id,
            one.person.name,
            one.person.department,
            code,
            codes.label(code),
            minutes,
            round(minutes / 60, 2),
        )
        for one in found
        for code, minutes in one.minutes.items()
    ]
    title, subtitle = tr("Hours by pay code"), who.subtitle(site, first, last)
    table = Table(title, subtitle, columns, rows, cautions(found), state=state_of(site, first, last))
    return replace(table, rearranged=_by_person(table, found))


def _by_person(table: Table, found: list[Statement]) -> Table:
    """Puts the hours to be paid first, then their total, and then the codes that are no part of it."""
    used = codes.in_order({codes.REGULAR, *(code for one in found for code in one.minutes)})
    paid = [code for code in used if codes.is_paid_time(code)]
    beside = [code for code in used if code not in paid]
    columns = (
        *PERSON_COLUMNS,
        *(Column(code, codes.label(code), "decimal") for code in paid),
        Column("paid", tr("Total to pay"), "decimal"),
        *(Column(code, codes.label(code), "decimal") for code in beside),
    )
    rows = []
    for one in found:
        hours = {code: round(minutes / 60, 2) for code, minutes in one.minutes.items()}
        total = round(sum(hours.get(code, 0) for code in paid), 2)
        details = one.person.person_id, one.person.name, one.person.department
        rows.append((*details, *map(hours.get, paid), total, *map(hours.get, beside)))
    note = "\n".join(filter(None, (table.note, tr("Figures are decimal hours: 7.50 is 7 hours 30 minutes."))))
    return replace(table, columns=columns, rows=rows, note=note, signed=True, totalled=True)
