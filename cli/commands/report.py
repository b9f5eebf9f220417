"""Reports, printed or saved."""

from datetime import date
from pathlib import Path

from cli.base import json_option, open_site, progress_bar, root
from cli.options import date_range, deliver, output_option, range_options


@root.group()
def report() -> None:
    """Daily detail, timesheets, grids and class registers, as CSV, Excel or PDF."""


@report.command()
@range_options
@output_option
@json_option
def daily(
    first: date | None, last: date | None, month: date | None, output: Path | None, as_json: bool
) -> None:
    """A row for each person and date, with the punches behind it."""
    from attendance import reports

    site = open_site()
    with progress_bar("Working out") as progress:
        table = reports.daily(site, *date_range(site, first, last, month), progress=progress)
    deliver(table, output, as_json)
