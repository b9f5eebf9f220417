"""The school day, for attendance at the gate."""

from dataclasses import replace
from datetime import date
from typing import Any

import click

from cli import options
from cli.base import json_option, open_site, root, say, show
from cli.options import DATE, TIME, from_option
from resources.language import tr


@root.group("school-day")
def school_day_group() -> None:
    """The hours by which a school's gate marks students present, late or absent."""


@school_day_group.command("set")
@click.option("--start", type=TIME, help="When school starts. 08:30 at first.")
@click.option("--end", type=TIME, help="When it ends. 15:30 at first.")
@click.option(
    "--grace", type=int, metavar="MIN", help="Minutes after the start that are not late. 5 at first."
)
@click.option("--days", metavar="DAYS", help="The days with school: mon-fri at first.")
@from_option()
def set_hours(days: str | None, first: date | None, **typed: Any) -> None:
    """Set the school day from a date on. What is not given stays as it is."""
    from attendance.classes import school_hours
    from attendance.schedules import shifts

    site = open_site()
    changes = options.given(**typed, weekdays=None if days is None else shifts.parse_days(days))
    hours = replace(school_hours.current(site) or school_hours.SchoolHours(), **changes)
    school_hours.change(site, hours, first)
    say(tr("The school day is {hours}.").format(hours=hours))


@school_day_group.command()
@from_option("The first date with no attendance at the gate. Today unless given.")
def stop(first: date | None) -> None:
    """Stop taking attendance at the gate. Earlier days keep their marks."""
    from attendance.classes import school_hours

    school_hours.change(open_site(), None, first)
    say(tr("Attendance is no longer taken at the gate."))


@school_day_group.command("list")
@json_option
def list_hours(as_json: bool) -> None:
    """List each school day that has been set, with its first date."""
    from attendance.classes import school_hours

    rows = [
        {"from": str(since), "hours": hours and str(hours), "grace": hours and hours.grace}
        for since, hours in school_hours.history(open_site())
    ]
    show(rows, as_json, tr("No school day is set."))


@school_day_group.command("mark")
@click.argument("status", type=click.Choice(["present", "late", "excused", "absent", "clear"]))
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--date", "day", type=DATE, help="Today unless given.")
@click.option("--reason", default="", help="Why.")
def mark_by_hand(status: Any, ids: tuple[str, ...], day: date | None, reason: str) -> None:
    """Mark people's whole day by hand, or clear such a mark."""
    from attendance.classes import school_day
    from attendance.clock import Clock

    site, status = open_site(), None if status == "clear" else status
    school_day.mark(site, options.chosen_people(site, ids, None), day or Clock(site).today(), status, reason)
    say(tr("Marked {status}.").format(status=tr(status)) if status else tr("The mark is cleared."))
