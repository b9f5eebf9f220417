"""The file that a payroll service imports: each person's hours by pay code, in the site's own layout."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date

from attendance.clock import hours_and_minutes
from attendance.errors import AttendanceError
from attendance.pay import adjustments, codes, export_layout
from attendance.pay.export_layout import Layout
from attendance.people import roster
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.exports import payroll_numbers, without_numbers
from attendance.reports.output.table import Column, Kind, Table
from attendance.reports.payroll import pay
from attendance.reports.selection import CLOSED, EVERYONE, Who, state_of
from attendance.site import Right, Site
from attendance.timekeeping import exceptions
from resources.language import tr, trn
from storage.tables.hours import periods

_HOURS: dict[str, tuple[Kind, Callable[[int], float]]] = {
    "decimal": ("decimal", lambda minutes: round(minutes / 60, 2)),
    "h:mm": ("duration", int),
    "minutes": ("count", int),
}


@dataclass(frozen=True, slots=True)
class Hours:
    """All that a payroll file is made from. It is read once, so that trying a layout is instant."""

    first: date
    last: date
    subtitle: str
    state: str
    paid: list[tuple[Person, dict[str, int]]]
    """Each person's minutes by pay code."""
    everyone: list[Person]
    codes: list[str]
    """Every code that the site has, or that has hours on these dates."""
    cautions: list[str]


@dataclass(frozen=True, slots=True)
class PayrollFile:
    table: Table
    cautions: list[str]
    """Why it may not be ready to pay from. Show them, and ask, before saving it."""


def read(site: Site, first: date, last: date, who: Who = EVERYONE, progress: Progress = silent) -> Hours:
    site.require(Right.PAYROLL)
    everyone = roster.everyone(site)
    found = pay.statements(site, first, last, who, progress, with_days=who == EVERYONE)
    if who == EVERYONE:
        known = {one.person.uuid: one.days for one in found}
        theirs = [known.get(person.uuid, []) for person in everyone]
        still_open = exceptions.of_days(site, everyone, first, last, theirs, whole_site=True)
    else:
        # A department's statements leave out the days that its people spent in another.
        still_open = exceptions.between(site, first, last, [one.person for one in found])
    state = state_of(site, first, last)
    cautions = [_not_one_closed_period(site, first, last, state)]
    if still_open:
        cautions.append(
            trn(
                "{count:,} exception on these dates is still open.",
                "{count:,} exceptions on these dates are still open.",
                len(still_open),
            )
        )
    cautions += pay.cautions(found).splitlines()
    used = {codes.adjusted(code) for one in found for code in one.minutes}
    return Hours(
        first,
        last,
        who.subtitle(site, first, last),
        state,
        [(one.person, one.minutes) for one in found],
        everyone,
        codes.in_order({*adjustments.choices(site), *used}),
        list(filter(None, cautions)),
    )


def _not_one_closed_period(site: Site, first: date, last: date, state: str) -> str:
    if state != CLOSED:
        return tr("These dates are not all closed, so their hours can still change.")
    [period, *others] = periods.overlapping(site.store, first, last)
    if others:
        return tr("These dates are in more than one pay period. Check that none has been paid already.")
    if (period.first, period.last) != (first, last):
        text = tr("These dates are only part of the pay period {first} to {last}.")
        return text.format(first=period.first, last=period.last)
    return ""


def lay_out(hours: Hours, chosen: Layout) -> PayrollFile:
    """Makes the file. People with no hours to write have no row."""
    used = {code for _, minutes in hours.paid for code in minutes}
    # A saved layout keeps its columns from one period to the next, and gains one only for a code with hours.
    layout = export_layout.checked(chosen.with_codes(used if chosen.codes else hours.codes))
    written = list(dict.fromkeys(filter(None, layout.codes.values())))
    by_name: list[tuple[Person, Counter[str | None]]] = []
    for person, minutes in hours.paid:
        sums: Counter[str | None] = Counter()
        for code, amount in minutes.items():
            sums[layout.name_of(code)] += amount
        if any(sums[name] for name in written):
            by_name.append((person, sums))
    people = [person for person, _ in by_name]
    numbers = payroll_numbers(people, hours.everyone) if "number" in layout.columns else {}
    if not layout.columns.keys() & {"number", "id"}:
        _refuse_namesakes(people, hours.everyone)

    kind, in_units = _HOURS[layout.hours]
    is_wide = layout.rows == "person"
    fields = [name for name in layout.columns if not (is_wide and name == "code")]
    columns = [
        Column(heading, heading, kind if name == "hours" else "text")
        for name in fields
        for heading in (written if is_wide and name == "hours" else [layout.columns[name]])
    ]
    same = {"first": layout.date_text(hours.first), "last": layout.date_text(hours.last)}
    rows = []
    for person, sums in by_name:
        texts = same | {"number": numbers.get(person.uuid, ""), "id": person.person_id, "name": person.name}
        texts |= {"department": person.department, "fixed": layout.company_code}
        for in_row in [written] if is_wide else [[name] for name in written if sums[name]]:
            cells: dict[str, list[object]] = {name: [text] for name, text in texts.items()}
            cells |= {"code": [*in_row], "hours": [in_units(sums[name]) for name in in_row]}
            rows.append(tuple(cell for name in fields for cell in cells[name]))

    notes = [*_about_codes(hours, layout)]
    if numbers and any(person.payroll_number for person in hours.everyone):
        notes.append(without_numbers(people))
    if idle := len(hours.paid) - len(people):
        notes.append(
            trn(
                "{count:,} person has no hours to write, and so no row.",
                "{count:,} people have no hours to write, and so no row.",
                idle,
            )
        )
    table = Table(
        tr("Payroll file"),
        hours.subtitle,
        tuple(columns),
        rows,
        "\n".join(filter(None, notes)),
        state=hours.state,
        for_import=True,
        byte_order_mark=False,
        headings=layout.headings,
    )
    return PayrollFile(table, [*hours.cautions, *_about_new_codes(used, chosen, layout)])


def _refuse_namesakes(people: list[Person], everyone: list[Person]) -> None:
    holders = Counter(name for _, name in {(one.uuid, one.name.casefold()) for one in (*people, *everyone)})
    for person in people:
        if holders[person.name.casefold()] > 1:
            raise AttendanceError(
                tr("Two people are named {name}, so one could be paid the other's hours.").format(
                    name=person.name
                ),
                tr("Add a column for the payroll number or the ID."),
            )


def _about_codes(hours: Hours, layout: Layout) -> Iterable[str]:
    """Says which hours are left out, and which of those written are not to be paid in full."""
    minutes: Counter[str] = Counter()
    for _, own in hours.paid:
        for code, amount in own.items():
            minutes[layout.counted_as(code)] += amount
    left_out: dict[bool, list[str]] = {True: [], False: []}
    for code in codes.in_order(minutes):
        name = layout.name_of(code)
        if name is None:
            left_out[codes.is_paid_time(code)].append(
                f"{codes.label(code)} {hours_and_minutes(minutes[code])}"
            )
        elif codes.adjusted(code).startswith(codes.UNPAID_LEAVE):
            yield tr("“{name}” is unpaid leave: payroll must not pay it.").format(name=name)
        elif not codes.is_paid_time(code):
            premium = tr(
                "“{name}” repeats hours that other codes hold: payroll must pay only a premium on it."
            )
            yield premium.format(name=name)
    if paid := "; ".join(left_out[True]):
        yield tr("Left out, although they are hours to be paid: {codes}.").format(codes=paid)
    if others := "; ".join(left_out[False]):
        yield tr("Left out, as unpaid or already counted: {codes}.").format(codes=others)


def _about_new_codes(used: set[str], chosen: Layout, layout: Layout) -> Iterable[str]:
    """Warns of codes that are written although the saved layout does not name them."""
    for code in codes.in_order({*map(layout.counted_as, used)} - chosen.codes.keys() if chosen.codes else ()):
        if name := layout.name_of(code):
            text = tr("“{name}” has hours but is not in the layout yet, so it is written under that name.")
            yield text.format(name=name)
