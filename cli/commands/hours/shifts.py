"""Shifts, rotations, and who works them."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

import click

from cli import options
from cli.base import json_option, open_site, root, say, show
from cli.options import DATE, TIME, chosen_people, from_option, given, preview_option, tell, to_option
from resources.language import mark, tr, trn


@root.group()
def shift() -> None:
    """Add and change shifts, and assign people to them."""


@root.group()
def rotation() -> None:
    """Repeating lists of shifts and days off. Assign people with "shift assign"."""


def _shift_options(new: bool) -> Callable[[options.F], options.F]:
    return options.together(
        click.option("--start", type=TIME, required=new, help="When it starts."),
        click.option("--end", type=TIME, required=new, help="When it ends, the next day if need be."),
        click.option(
            "--days",
            metavar="DAYS",
            help="The days on which it starts: mon-fri (the usual), sat,sun or daily.",
        ),
        click.option("--grace", type=int, metavar="MIN", help="Minutes after the start that are not late."),
        click.option("--break", "unpaid_break", type=int, metavar="MIN", help="Minutes of unpaid break."),
        click.option(
            "--pairs/--first-to-last",
            default=None,
            help="Sum in/out pairs, or (the usual) first in to last out.",
        ),
        click.option(
            "--works-holidays/--rests-holidays",
            default=None,
            help="Whether it is worked on holidays. Usually not.",
        ),
    )


def _shift_fields(typed: dict[str, Any]) -> dict[str, Any]:
    from attendance.schedules import shifts

    return given(**typed | {"days": None if typed["days"] is None else shifts.parse_days(typed["days"])})


@shift.command("add")
@click.argument("name")
@_shift_options(new=True)
@from_option("The first date on which it is worked. Any date unless given.")
def add_shift(name: str, first: date | None, **typed: Any) -> None:
    """Add a shift."""
    from attendance.schedules import shifts

    added = shifts.add(open_site(), shifts.Shift(name, since=first or date.min, **_shift_fields(typed)))
    message = tr("Added {name}: {start:%H:%M} to {end:%H:%M}, {days}.")
    say(message.format(name=added.name, start=added.start, end=added.end, days=shifts.days_text(added.days)))


@shift.command("edit")
@click.argument("shift_name", metavar="NAME")
@click.option("--name", help="A new name.")
@_shift_options(new=False)
@from_option()
@preview_option
def edit_shift(shift_name: str, first: date | None, preview: bool, **typed: Any) -> None:
    """Change a shift from a date. Earlier days stay as they are."""
    from attendance.schedules import shifts

    site = open_site()
    wanted = replace(shifts.require(site, shift_name, first), **_shift_fields(typed))
    effect = shifts.edit(site, wanted, first, preview=preview)
    tell(effect, tr("Changed {name} from {first}.").format(name=wanted.name, first=effect.first), preview)


@shift.command("list")
@click.option("--on", "day", type=DATE, help="As they are on this date. Today unless given.")
@json_option
def list_shifts(day: date | None, as_json: bool) -> None:
    """List the shifts."""
    from attendance.schedules import shifts

    rows = (
        {
            "name": one.name,
            "start": f"{one.start:%H:%M}",
            "end": f"{one.end:%H:%M}",
            "days": shifts.days_text(one.days),
            "grace": one.grace,
            "break": one.unpaid_break,
            "hours": mark("pairs") if one.pairs else mark("first to last"),
            "holidays": mark("worked") if one.works_holidays else mark("off"),
        }
        for one in shifts.listing(open_site(), day)
    )
    empty = tr('There are no shifts yet. Add one with "rollbook shift add".')
    show(rows, as_json, empty, codes=("hours", "holidays"))


@shift.command("remove")
@click.argument("name")
def remove_shift(name: str) -> None:
    """Remove a shift that no one is assigned to."""
    from attendance.schedules import shifts

    site = open_site()
    shifts.remove(site, shifts.require(site, name))
    say(tr("Removed {name}.").format(name=name))


_assignment_options = options.together(options.people_options, from_option(), to_option(), preview_option)


@shift.command()
@click.argument("name")
@_assignment_options
@click.option("--crew", default="", help="Their crew, if NAME is a rotation that has crews.")
def assign(name: str, ids: tuple[str, ...], department: str | None, first: date | None, **typed: Any) -> None:
    """Put people on a shift or rotation. Where assignments overlap, the one made last wins."""
    from attendance.schedules import assignments

    site = open_site()
    schedule, whom = assignments.require(site, name, first), chosen_people(site, ids, department)
    effect = assignments.assign(site, schedule, whom, first, **typed)
    count, name = len(set(whom)), schedule.name
    done = trn(
        "Assigned {count:,} person to {name}.", "Assigned {count:,} people to {name}.", count, name=name
    )
    tell(effect, done, typed["preview"])


@shift.command()
@_assignment_options
def unassign(ids: tuple[str, ...], department: str | None, preview: bool, **dates: Any) -> None:
    """Leave people with no shift, so that they are never late or absent."""
    from attendance.schedules import assignments

    site = open_site()
    effect = assignments.assign(site, None, chosen_people(site, ids, department), preview=preview, **dates)
    tell(effect, tr("They have no shift from {first}.").format(first=effect.first), preview)


@shift.command("assignments")
@click.argument("person_id", metavar="[ID]", required=False)
@json_option
def list_assignments(person_id: str | None, as_json: bool) -> None:
    """List assignments, oldest first."""
    from attendance.people import roster
    from attendance.schedules import assignments

    site = open_site()
    everyone, names = {one.uuid: one for one in roster.everyone(site)}, assignments.schedule_names(site)
    rows = (
        {
            "person_id": everyone[one.person].person_id,
            "name": everyone[one.person].name,
            "shift": names[one.schedule],
            "crew": one.crew,
            "from": one.first,
            "to": one.last,
        }
        for one in assignments.listing(site, roster.require(site, person_id) if person_id else None)
    )
    show(rows, as_json, tr("No one is assigned to a shift."))


def _crew(text: str) -> tuple[str, int]:
    name, _, offset = text.rpartition("=")
    return name, int(offset)


_STEPS = "Shifts' names and off, one for each day: Day,Day,Night,Night,off,off."
_crew_option = click.option(
    "--crew",
    "crews",
    type=options.Parsed("name=days", _crew, "B=2"),
    multiple=True,
    help="A crew, and how many days after the anchor it works the first step. Repeatable.",
)


@rotation.command("add")
@click.argument("name")
@click.option("--steps", required=True, help=_STEPS)
@click.option("--anchor", type=DATE, required=True, help="A date on which the list starts.")
@_crew_option
def add_rotation(name: str, steps: str, anchor: date, crews: tuple[tuple[str, int], ...]) -> None:
    """Add a rotation."""
    from attendance.schedules import rotations

    site = open_site()
    cycle = rotations.steps_from(site, steps.split(","))
    added = rotations.add(site, rotations.Rotation(name, anchor, cycle, crews))
    days = trn("{count:,} day", "{count:,} days", len(added.steps))
    say(tr("Added {name}, which repeats every {days}.").format(name=added.name, days=days))


@rotation.command("edit")
@click.argument("known", metavar="NAME")
@click.option("--name", help="A new name.")
@click.option("--steps", help=_STEPS)
@click.option("--anchor", type=DATE, help="A date on which the list starts.")
@_crew_option
@from_option()
@preview_option
def edit_rotation(known: str, steps: str | None, first: date | None, preview: bool, **typed: Any) -> None:
    """Change a rotation from a date. Crews that are given take the place of all the earlier ones."""
    from attendance.schedules import rotations

    site = open_site()
    typed["steps"] = rotations.steps_from(site, steps.split(",")) if steps else None
    changes = given(**typed | {"crews": typed["crews"] or None})
    wanted = replace(rotations.require(site, known, first), **changes)
    effect = rotations.edit(site, wanted, first, preview=preview)
    tell(effect, tr("Changed {name} from {first}.").format(name=known, first=effect.first), preview)


@rotation.command("list")
@json_option
def list_rotations(as_json: bool) -> None:
    """List the rotations."""
    from attendance.schedules import rotations

    site = open_site()
    rows = (
        {
            "name": one.name,
            "anchor": one.anchor,
            "steps": ",".join(rotations.step_names(site, one)),
            "crews": ", ".join(f"{name}={offset}" for name, offset in one.crews),
        }
        for one in rotations.listing(site)
    )
    show(rows, as_json, tr('There are no rotations yet. Add one with "rollbook rotation add".'))


@rotation.command("remove")
@click.argument("name")
def remove_rotation(name: str) -> None:
    """Remove a rotation that no one is assigned to."""
    from attendance.schedules import rotations

    site = open_site()
    rotations.remove(site, rotations.require(site, name))
    say(tr("Removed {name}.").format(name=name))
