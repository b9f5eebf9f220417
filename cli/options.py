"""Dates, times and other options that the attendance commands share."""

from collections.abc import Callable
from datetime import date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cli.base import progress_bar, say, show

if TYPE_CHECKING:
    from attendance.reports import Table
    from attendance.site import Site

F = TypeVar("F", bound=Callable[..., Any])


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


def together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def from_option(help_: str = "The first date. Today unless given.") -> Callable[[F], F]:
    return click.option("--from", "first", type=DATE, help=help_)


def to_option(help_: str = "The last date. Until further notice unless given.") -> Callable[[F], F]:
    return click.option("--to", "last", type=DATE, help=help_)


def range_options(command: F) -> F:
    month = Parsed("yyyy-mm", lambda text: datetime.strptime(text, "%Y-%m").date(), "2026-03")
    command = click.option("--month", type=month, help="A whole month, instead of --from and --to.")(command)
    command = to_option("The last date. Today unless given.")(command)
    return from_option()(command)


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


def deliver(table: "Table", output: Path | None, as_json: bool) -> None:
    from attendance import reports

    if output is None or as_json:
        show(table.records(), as_json, "There is nothing to report.")
    if output:
        with progress_bar("Saving") as progress:
            reports.save(table, output, progress=progress)
        say(f"Wrote {len(table.rows):,} {'row' if len(table.rows) == 1 else 'rows'} to {output}.")
