"""Dates, times and other options that the attendance commands share."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cli.base import progress_bar, say, show

if TYPE_CHECKING:
    from attendance.classes.courses import Course
    from attendance.people.roster import Person
    from attendance.progress import Progress
    from attendance.reports import Table, Who
    from attendance.site import Site
    from attendance.timekeeping.changes import Effect

F = TypeVar("F", bound=Callable[..., Any])
_MOST_SHOWN = 5


class Parsed(click.ParamType):  # type: ignore[type-arg]
    def __init__(self, name: str, parse: Callable[[str], object], example: str) -> None:
        self.name, self._parse, self._example = name, parse, example

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> object:
        try:
            return self._parse(value.strip()) if isinstance(value, str) else value
        except ValueError:
            self.fail(f"{value!r} was not understood. Write it like {self._example}.", param, ctx)


def _time_of_day(text: str) -> time:
    return time() if text == "24:00" else datetime.strptime(text, "%H:%M").time()


def _moment(text: str) -> datetime:
    if ":" not in text:
        raise ValueError("A date alone would be taken as midnight.")
    return datetime.fromisoformat(text)


DATE = Parsed("date", lambda text: datetime.strptime(text, "%Y-%m-%d").date(), "2026-03-31")
TIME = Parsed("hh:mm", _time_of_day, "09:00 or 17:30")
MOMENT = Parsed("time", _moment, "'2026-03-31 17:30'")


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def from_option(help_: str = "The first date. Today unless given.") -> Callable[[F], F]:
    return click.option("--from", "first", type=DATE, help=help_)


def to_option(help_: str = "The last date. Until further notice unless given.") -> Callable[[F], F]:
    return click.option("--to", "last", type=DATE, help=help_)


def month_option(command: F) -> F:
    month = Parsed("yyyy-mm", lambda text: datetime.strptime(text, "%Y-%m").date(), "2026-03")
    return click.option("--month", type=month, help="A whole month, instead of --from and --to.")(command)


def range_options(command: F) -> F:
    return from_option()(to_option("The last date. Today unless given.")(month_option(command)))


def date_range(site: "Site", first: date | None, last: date | None, month: date | None) -> tuple[date, date]:
    from calendar import monthrange

    from attendance.clock import Clock

    if month:
        if first or last:
            raise click.UsageError("Give either --month, or --from and --to.")
        return month, month.replace(day=monthrange(month.year, month.month)[1])
    today = Clock(site).today()
    return first or min(today, last or today), last or max(today, first or today)


def _check_format(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path:
        from attendance.reports.saving import check_format

        check_format(path)
    return path


output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_format,
    help="A .csv, .xlsx or .pdf file to write. Without it, the table is printed.",
)


def _write_pdf(table: "Table", path: Path, progress: "Progress") -> None:
    from gui import libraries

    libraries.require(window=False)
    from gui import pdf

    pdf.write(table, path, progress)


def print_table(table: "Table", as_json: bool = False, empty: str = "") -> None:
    """For people, without the columns that are empty or only repeat another."""
    rows = table.records()
    if not as_json:
        names = [c.name for c in table.columns if c.printed or c.name == "key"]
        names = [name for name in names if any(row[name] not in (None, "") for row in rows)]
        rows = [{name: row[name] for name in names} for row in rows]
    show(rows, as_json, empty)


def deliver(table: "Table", output: Path | None, as_json: bool) -> None:
    from attendance import reports

    if output is None or as_json:
        print_table(table, as_json, "There is nothing to report.")
    if table.note:
        say(table.note)
    if output:
        with progress_bar("Saving") as progress:
            reports.save(table, output, pdf=_write_pdf, progress=progress)
        say(f"Wrote {counted(len(table.rows), 'row')} to {output}.")


preview_option = click.option("--preview", is_flag=True, help="Show what would change, and change nothing.")


def tell(effect: "Effect", done: str, preview: bool = False) -> None:
    """Reports a dated change, with the past days that it affects."""
    from attendance import reports

    table = reports.effect(effect)
    count = len(table.rows)
    print_table(table if preview else replace(table, rows=table.rows[:_MOST_SHOWN]))
    affected = counted(count, "past day")
    if count > _MOST_SHOWN:
        whom = counted(len({change.person.uuid for change in effect.changed}), "person", "people")
        days = sorted({change.day for change in effect.changed})
        affected += f" of {whom}, " + (f"from {days[0]} to {days[-1]}" if days[1:] else f"on {days[0]}")
    if preview:
        say(f"Nothing was changed. It would affect {affected}.")
    else:
        shown = f"; the first {_MOST_SHOWN} are shown" if count > _MOST_SHOWN else ""
        say(f"{done} It affects {affected}{shown}." if count else done)
    if table.note:
        say(table.note)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def given(**options: Any) -> dict[str, Any]:
    """The options that were typed, for a command that edits."""
    typed = {name: value for name, value in options.items() if value is not None}
    if not typed:
        raise click.UsageError("Say what to change. --help lists the options.")
    return typed


def people_options(command: F) -> F:
    command = click.option("--department", metavar="NAME", help="Everyone now in this department.")(command)
    return click.argument("ids", metavar="ID...", nargs=-1)(command)


def chosen_people(site: "Site", ids: tuple[str, ...], department: str | None) -> list["Person"]:
    """Those with the IDs, and everyone now in the department."""
    from attendance.people import roster
    from attendance.reports import Who

    if not ids and department is None:
        raise click.UsageError("Give at least one ID, or --department.")
    colleagues = [] if department is None else Who(department).people(site, date.min, date.max)
    return [roster.require(site, id_) for id_ in ids] + [one for one in colleagues if not one.archived_at]


def who_options(command: F) -> F:
    return together(
        click.option("--department", metavar="NAME", help="Only this department."),
        click.option("--class", "course", metavar="NAME", help="Only this class's members."),
        click.option("--person", "ids", multiple=True, metavar="ID", help="Only this person. Repeatable."),
    )(command)


def who(site: "Site", department: str | None, course: str | None, ids: tuple[str, ...]) -> "Who":
    from attendance.reports import Who

    return Who(department, class_named(site, course) if course else None, ids)


def class_named(site: "Site", name: str) -> "Course":
    from attendance.classes import courses

    return courses.require(site, name)
