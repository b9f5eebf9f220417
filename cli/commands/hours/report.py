"""Reports and exports, printed or saved."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from attendance.vocabulary.report_list import REPORTS, Report
from cli import options
from cli.base import json_option, open_site, progress_bar, root, say
from cli.options import (
    DATE,
    class_named,
    output_option,
    person_with,
)
from cli.reporting import print_or_save
from resources.language import tr, trn


@root.group()
def report() -> None:
    """Daily detail, timesheets, grids and class registers, as CSV, Excel or PDF."""


@root.group()
def export() -> None:
    """Files for your payroll service, Frappe HRMS, Odoo and Moodle to import."""


_COVERING = {
    "dates": options.together(options.range_options, options.who_options),
    "now": options.who_options,
    "term": options.together(
        click.option("--term", metavar="NAME", help="This term, not the current one."),
        options.from_option("The first date. The term's unless given."),
        click.option("--to", "last", type=DATE, help="The last date. The term's unless given."),
        options.who_options,
    ),
    "class": options.together(
        click.argument("course", metavar="CLASS"), options.class_range_options, options.person_option
    ),
}
_OWN_OPTIONS = {
    "by_id": click.option(
        "--by-id", is_flag=True, help="Write payroll numbers, or else IDs, for Odoo's External ID."
    ),
    "level": click.option(
        "--level", type=click.IntRange(0, 100), help="Flag percentages under this, not the setting's."
    ),
    "running": click.option(
        "--running", type=click.IntRange(0, 99), help="Flag this many absences in a row, not the setting's."
    ),
    "only_below": click.option(
        "--below", "only_below", is_flag=True, help="List only those under the level."
    ),
}


def _add_command(listed: Report) -> None:
    """Adds the command that prints or saves a report."""

    @(export if listed.export else report).command(listed.name, help=listed.summary)
    @options.together(_COVERING[listed.covers], *(_OWN_OPTIONS[name] for name in listed.options))
    @output_option
    @json_option
    def command(
        course: str | None, ids: tuple[str, ...], output: Path | None, as_json: bool, **typed: Any
    ) -> None:
        from attendance.classes import standings
        from attendance.reports import Who, catalogue

        site = open_site()
        first, last, month = (typed.pop(name, None) for name in ("first", "last", "month"))
        who = Who(typed.pop("department", None), class_named(site, course) if course else None, ids)
        if who.course and listed.covers == "class":
            first, last = options.class_range(site, who.course, typed.pop("term"), first, last)
        elif listed.covers == "term":
            begins, ends = standings.usual_dates(site, typed.pop("term"))
            first, last = first or begins, last or ends
        else:
            first, last = options.date_range(site, first, last, month)
        request = catalogue.Request(listed.name, first, last, who, **typed)
        for_program = as_json or bool(output and output.suffix.lower() == ".csv")
        with progress_bar(tr("Working out")) as progress:
            table = catalogue.make(site, request, progress, for_program=for_program)
        print_or_save(table, output, as_json)


for _listed in REPORTS.values():
    # Moodle's export is a folder of files, so it has a command of its own, below.
    if _listed.name != "moodle":
        _add_command(_listed)


@report.command()
@click.argument("person_id", metavar="ID")
@click.argument("day", metavar="DATE", type=DATE)
@output_option
@json_option
def explain(person_id: str, day: date, output: Path | None, as_json: bool) -> None:
    """Show one day's punches, and the sum that gives its hours."""
    from attendance import reports

    site = open_site()
    print_or_save(reports.explain(site, person_with(site, person_id), day), output, as_json)


@export.command(help=REPORTS["moodle"].summary)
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
def moodle(course: str, folder: Path, **dates: Any) -> None:
    from attendance import reports

    site = open_site()
    chosen = class_named(site, course)
    paths = reports.save_moodle(site, chosen, *options.class_range(site, chosen, **dates), folder)
    click.echo("\n".join(map(str, paths)))
    say(trn("Wrote {count:,} file.", "Wrote {count:,} files.", len(paths)))
