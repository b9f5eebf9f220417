"""The options that several commands share, and the printing of reports and of changes."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, time
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cli.base import say, show
from resources.language import tr, trn

if TYPE_CHECKING:
    from attendance.classes.courses import Course
    from attendance.people.roster import Person
    from attendance.reports import Table
    from attendance.site import Site
    from attendance.timekeeping.changes import Effect

F = TypeVar("F", bound=Callable[..., Any])
_MOST_SHOWN = 5


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """An option's type, read by a function. If that raises ValueError, the user is shown an example."""

    def __init__(self, name: str, parse: Callable[[str], object], example: str) -> None:
        self.name, self._parse, self._example = name, parse, example

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> object:
        try:
            return self._parse(value.strip()) if isinstance(value, str) else value
        except ValueError:
            message = tr("{value!r} was not understood. Write it like {example}.")
            self.fail(message.format(value=value, example=self._example), param, ctx)


def time_of_day(text: str) -> time:
    return time() if text == "24:00" else datetime.strptime(text, "%H:%M").time()


def _moment(text: str) -> datetime:
    if ":" not in text:
        raise ValueError("A date alone would be taken as midnight.")
    return datetime.fromisoformat(text)


def minutes_in(hours: str) -> int:
    from attendance import clock

    return clock.minutes_in(hours)


HOURS = Parsed("hours", minutes_in, "8, 7:30 or 7.5")
DATE = Parsed("date", lambda text: datetime.strptime(text, "%Y-%m-%d").date(), "2026-03-31")
TIME = Parsed("hh:mm", time_of_day, tr("09:00 or 17:30"))
MOMENT = Parsed("time", _moment, "'2026-03-31 17:30'")


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """Combines several options into one decorator."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def from_option(help_: str = "The first date. Today unless given.") -> Callable[[F], F]:
    return click.option("--from", "first", type=DATE, help=help_)


def to_option(help_: str = "The last date. Until further notice unless given.") -> Callable[[F], F]:
    return click.option("--to", "last", type=DATE, help=help_)


_MONTH = Parsed("yyyy-mm", lambda text: datetime.strptime(text, "%Y-%m").date(), "2026-03")


def _keep_period(context: click.Context, _: click.Parameter, period: str | None) -> None:
    context.meta["period"] = period


def _month_or_period(context: click.Context, _: click.Parameter, month: date | None) -> date | str | None:
    period: str | None = context.meta.get("period")
    if month and period:
        raise click.UsageError(tr("Give either --month or --period."))
    return month or period


month_option = together(
    click.option(
        "--month", type=_MONTH, callback=_month_or_period, help="A whole month, instead of --from and --to."
    ),
    click.option(
        "--period",
        type=click.Choice(["this", "last"], case_sensitive=False),
        is_eager=True,
        expose_value=False,
        callback=_keep_period,
        help="This pay period or the last one, instead of --from and --to.",
    ),
)
"""--month and --period. Either reaches the command as ``month``, to be passed to `date_range`."""
until_today_option = to_option("The last date. Today unless given.")
range_options = together(from_option(), until_today_option, month_option)
term_option = click.option("--term", metavar="NAME", help="A term, instead of --from and --to.")
class_range_options = together(
    from_option("The first date. The current term's, or else the class's, unless given."),
    until_today_option,
    term_option,
)


def class_range(
    site: "Site", course: "Course", term: str | None, first: date | None, last: date | None
) -> tuple[date, date]:
    """Returns the first and last dates that `class_range_options` choose."""
    from attendance.classes import meetings, terms

    if term:
        named = terms.require(site, term)
        first, last = first or named.first, last or named.last
    return meetings.whole_range(site, course, first, last)


def date_range(
    site: "Site", first: date | None, last: date | None, month: date | str | None
) -> tuple[date, date]:
    """Returns the first and last dates that the options choose. A missing one is today, if that keeps them in order."""
    from calendar import monthrange

    from attendance.clock import Clock
    from attendance.pay import calendar

    if month and (first or last):
        option = "--period" if isinstance(month, str) else "--month"
        raise click.UsageError(tr("Give either {option}, or --from and --to.").format(option=option))
    if isinstance(month, str):
        return calendar.this_period(site) if month == "this" else calendar.last_period(site)
    if month:
        return month, month.replace(day=monthrange(month.year, month.month)[1])
    today = Clock(site).today()
    return first or min(today, last or today), last or max(today, first or today)


def _check_format(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path:
        from attendance.reports.output.saving import check_format

        check_format(path)
    return path


output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_format,
    help="A .csv, .xlsx or .pdf file to write. Without it, the table is printed.",
)


def print_table(table: "Table", as_json: bool = False, empty: str = "") -> None:
    """Prints a report. Except in JSON, leaves out the columns that are empty or only repeat another."""
    from attendance.reports.output.table import NUMBERS, as_text

    if as_json:
        show(table.records(), as_json)
        return
    printed = [(at, c) for at, c in enumerate(table.columns) if c.printed or c.name == "key"]
    filled = [(at, c) for at, c in printed if any(row[at] not in (None, "") for row in table.rows)]
    rows = (
        {c.name: row[at] if c.kind in NUMBERS else as_text(c.kind, row[at]) for at, c in filled}
        for row in table.rows
    )
    show(rows, as_json, empty)


preview_option = click.option("--preview", is_flag=True, help="Show what would change, and change nothing.")


def tell(effect: "Effect", done: str, preview: bool = False) -> None:
    """Reports a dated change, with the past days that it affects."""
    from attendance import reports

    table = reports.effect(effect)
    count = len(table.rows)
    print_table(table if preview else replace(table, rows=table.rows[:_MOST_SHOWN]))
    days = trn("{count:,} past day", "{count:,} past days", count)
    message = tr("{done} It affects {days}.") if count else "{done}"
    if count > _MOST_SHOWN:
        people = trn("{count:,} person", "{count:,} people", len({one.person.uuid for one in effect.changed}))
        dates = sorted({change.day for change in effect.changed})
        extent = tr("{days} of {people}, on {first}")
        if len(dates) > 1:
            extent = tr("{days} of {people}, from {first} to {last}")
        days = extent.format(days=days, people=people, first=dates[0], last=dates[-1])
        message = tr("{done} It affects {days}; the first {most} are shown.")
    if preview:
        message = tr("Nothing was changed. It would affect {days}.")
    say(message.format(done=done, days=days, most=_MOST_SHOWN))
    for note in filter(None, (table.note, *effect.notes)):
        say(note)


def given(**options: Any) -> dict[str, Any]:
    """Returns the options that were typed, for a command that edits. Fails if there are none."""
    typed = {name: value for name, value in options.items() if value is not None}
    if not typed:
        raise click.UsageError(tr("Say what to change. --help lists the options."))
    return typed


people_options = together(
    click.argument("ids", metavar="ID...", nargs=-1),
    click.option("--department", metavar="NAME", help="Everyone now in this department."),
)


def person_with(site: "Site", person_id: str) -> "Person":
    """Returns the person with this ID, or fails."""
    from attendance.people import roster

    return roster.require(site, person_id)


def chosen_people(site: "Site", ids: tuple[str, ...], department: str | None) -> list["Person"]:
    """Returns the people with these IDs, and everyone now in the department."""
    from attendance.reports import Who

    if not ids and department is None:
        raise click.UsageError(tr("Give at least one ID, or --department."))
    colleagues = [] if department is None else Who(department).people(site, date.min, date.max)
    return [person_with(site, id_) for id_ in ids] + [one for one in colleagues if not one.archived_at]


person_option = click.option(
    "--person", "ids", multiple=True, metavar="ID", help="Only this person. Repeatable."
)
who_options = together(
    click.option("--department", metavar="NAME", help="Only this department."),
    click.option("--class", "course", metavar="NAME", help="Only this class's members."),
    person_option,
)


def class_named(site: "Site", name: str) -> "Course":
    from attendance.classes import courses

    return courses.require(site, name)
