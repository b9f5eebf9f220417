"""The payroll file, and its layout."""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import click

from cli import options, reporting
from cli.base import json_option, open_site, progress_bar, say, show
from cli.commands.hours.report import export
from resources.language import tr


def _pair(text: str) -> tuple[str, str]:
    key, name = text.split("=", 1)
    return key.strip(), name


@export.command()
@options.range_options
@click.option("--department", metavar="NAME", help="Only this department.")
@options.person_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .csv or .xlsx file to write. Without it, the table is printed.",
)
@click.option("--anyway", is_flag=True, help="Write it even if the period is not closed, or has exceptions.")
@json_option
def payroll(
    first: date | None,
    last: date | None,
    month: date | str | None,
    department: str | None,
    ids: tuple[str, ...],
    output: Path | None,
    anyway: bool,
    as_json: bool,
) -> None:
    """Hours by pay code, for your payroll service. It covers the last pay period unless dates are given."""
    from attendance.errors import AttendanceError
    from attendance.pay import export_layout
    from attendance.reports import Who
    from attendance.reports.payroll import payroll_file
    from cli.importing import can_ask

    if output and output.suffix.lower() not in (".csv", ".xlsx"):
        raise AttendanceError(tr("This can be saved only as .csv or .xlsx."))
    site = open_site()
    span = options.date_range(site, first, last, month or (None if first or last else "last"))
    with progress_bar(tr("Working out")) as progress:
        hours = payroll_file.read(site, *span, Who(department, person_ids=ids), progress)
    made = payroll_file.lay_out(hours, export_layout.current(site))
    for line in (made.table.caption, *made.cautions):
        say(line)
    needs_asking = output and made.cautions and not anyway
    if needs_asking and not (can_ask() and click.confirm(tr("Write the file anyway?"), err=True)):
        raise AttendanceError(tr("The file was not written."), tr("Put that right first, or give --anyway."))
    reporting.print_or_save(made.table, output, as_json)


@export.command("payroll-layout")
@click.option(
    "--rows", type=click.Choice(["person", "code"]), help="A row for each person, or each person and code."
)
@click.option("--hours", type=click.Choice(["decimal", "h:mm", "minutes"]), help="How hours are written.")
@click.option("--dates", type=click.Choice(["ymd", "dmy", "mdy"]), help="How dates are written.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD[=HEADING]",
    help="Give every column, in order: number, id, name, department, first, last, fixed, code or hours.",
)
@click.option("--company-code", metavar="TEXT", help="What the column 'fixed' holds in every row.")
@click.option(
    "--code",
    "named",
    multiple=True,
    type=options.Parsed("code=name", _pair, "overtime=OT"),
    help="What payroll calls a pay code. Repeatable.",
)
@click.option("--leave-out", multiple=True, metavar="CODE", help="A pay code not to write. Repeatable.")
@click.option("--order", metavar="CODE,...", help="The pay codes that come first, in order.")
@click.option("--headings/--no-headings", default=None, help="Whether the first row has the headings.")
@click.option(
    "--adjustments-apart/--adjustments-added",
    default=None,
    help="Whether adjustments have codes of their own. Usually they add to the code that they adjust.",
)
@click.option("--reset", is_flag=True, help="Start again from the usual layout.")
@click.option("--preview", is_flag=True, help="Show the last pay period in this layout, and change nothing.")
@json_option
def payroll_layout(
    columns: tuple[str, ...],
    named: tuple[tuple[str, str], ...],
    leave_out: tuple[str, ...],
    order: str | None,
    reset: bool,
    preview: bool,
    as_json: bool,
    **typed: Any,
) -> None:
    """Show or change the payroll file's layout. What is not given stays as it is."""
    from attendance.pay import calendar, export_layout
    from attendance.reports.payroll import payroll_file

    site = open_site()
    changes = {name: value for name, value in typed.items() if value is not None}
    if columns:
        pairs = [_pair(one) if "=" in one else (one, export_layout.FIELDS.get(one, one)) for one in columns]
        changes["columns"] = dict(pairs)
        if len(changes["columns"]) < len(pairs):
            raise click.UsageError(tr("Give each field only once."))
    layout = replace(export_layout.Layout() if reset else export_layout.current(site), **changes)
    first_codes = [code.strip() for code in order.split(",")] if order else []
    layout = export_layout.with_names(site, layout, dict(named) | dict.fromkeys(leave_out), first_codes)
    if preview:
        made = payroll_file.lay_out(payroll_file.read(site, *calendar.last_period(site)), layout)
        reporting.print_or_save(made.table, None, as_json)
        say(tr("Nothing was changed."))
        return
    if changes or named or leave_out or order or reset:
        export_layout.save(site, layout)
        say(tr("The layout is saved."))
    settings = {name: getattr(layout, name) for name in sorted(typed)}
    rows = (
        {"part": part, "name": name.replace("_", "-") if part == "option" else name, "value": value}
        for part, values in (("option", settings), ("column", layout.columns), ("code", layout.codes))
        for name, value in values.items()
    )
    show(
        (row if as_json or row["value"] is not None else row | {"value": tr("(left out)")} for row in rows),
        as_json,
    )
