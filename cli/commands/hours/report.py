"""Reports and exports, printed or saved."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from cli import options
from cli.base import json_option, open_site, progress_bar, root, say
from cli.options import (
    DATE,
    class_named,
    date_range,
    deliver,
    output_option,
    person_with,
    range_options,
    who,
    who_options,
)
from resources.language import tr, trn


@root.group()
def report() -> None:
    """Daily detail, timesheets, grids and class registers, as CSV, Excel or PDF."""


@root.group()
def export() -> None:
    """Files for Frappe HRMS, Odoo and Moodle to import."""


def _add(group: click.Group, name: str, summary: str) -> click.Command:
    """Adds a command that runs the report of this name in ``attendance.reports``."""

    @group.command(name, help=summary)
    @range_options
    @who_options
    @output_option
    @json_option
    def command(
        first: date | None,
        last: date | None,
        month: date | None,
        department: str | None,
        course: str | None,
        ids: tuple[str, ...],
        output: Path | None,
        as_json: bool,
        **extra: Any,
    ) -> None:
        from attendance import reports

        site = open_site()
        span, whom = date_range(site, first, last, month), who(site, department, course, ids)
        with progress_bar(tr("Working out")) as progress:
            table = getattr(reports, name)(site, *span, whom, progress, **extra)
        deliver(table, output, as_json)

    return command


_add(report, "daily", "A row for each person and date, with the punches behind it.")
_add(report, "timesheet", "Each person's totals: regular, overtime, late, leave, absent and unresolved.")
_add(report, "grid", "A row for each person and a column for each date. Try it with --month.")
_add(report, "headcount", "How many people had each status on each date.")
_add(report, "punches", "Every punch as it was recorded, with corrections.")
_add(export, "frappe", "Employee Checkin rows for Frappe HRMS.")
_add(export, "odoo", "Attendances for Odoo, a row for each in and out.").params.append(
    click.Option(["--by-id"], is_flag=True, help="Write people's IDs instead of their names.")
)


@report.command("in")
@who_options
@output_option
@json_option
def in_now(
    department: str | None, course: str | None, ids: tuple[str, ...], output: Path | None, as_json: bool
) -> None:
    """Who is in now."""
    from attendance import reports

    site = open_site()
    deliver(reports.who_is_in(site, who(site, department, course, ids)), output, as_json)


@report.command()
@click.argument("person_id", metavar="ID")
@click.argument("day", metavar="DATE", type=DATE)
@output_option
@json_option
def explain(person_id: str, day: date, output: Path | None, as_json: bool) -> None:
    """Trace one day's figures to its punches."""
    from attendance import reports

    site = open_site()
    deliver(reports.explain(site, person_with(site, person_id), day), output, as_json)


@report.command()
@click.argument("course", metavar="CLASS")
@options.class_range_options
@options.person_option
@click.option("--level", type=click.IntRange(0, 100), help="Flag percentages under this, not the setting's.")
@click.option("--below", is_flag=True, help="List only those under the level.")
@output_option
@json_option
def register(
    course: str,
    first: date | None,
    last: date | None,
    ids: tuple[str, ...],
    level: int | None,
    below: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    """A class's marks at each meeting, with percentages."""
    from attendance import reports
    from attendance.classes import meetings

    site = open_site()
    chosen = class_named(site, course)
    span = meetings.whole_range(site, chosen, first, last)
    table = reports.register(site, chosen, *span, reports.Who(person_ids=ids), level=level, only_below=below)
    deliver(table, output, as_json)


@export.command()
@click.argument("course", metavar="CLASS")
@options.class_range_options
@click.option(
    "-o",
    "--output",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.",
)
def moodle(course: str, first: date | None, last: date | None, folder: Path) -> None:
    """A file for each meeting, for Moodle's attendance activity."""
    from attendance import reports
    from attendance.classes import meetings

    site = open_site()
    chosen = class_named(site, course)
    paths = reports.save_moodle(site, chosen, *meetings.whole_range(site, chosen, first, last), folder)
    click.echo("\n".join(map(str, paths)))
    say(trn("Wrote {count:,} file.", "Wrote {count:,} files.", len(paths)))
