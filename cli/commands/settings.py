"""Seeing and changing the site's settings."""

from datetime import date
from typing import TYPE_CHECKING, Any

import click

from cli.base import json_option, open_site, root, say, show
from cli.options import from_option, preview_option, tell

if TYPE_CHECKING:
    from attendance.settings import Setting


def _declared() -> dict[str, "Setting[Any]"]:
    from attendance import admin, consent, settings

    values = (value for module in (settings, admin, consent) for value in vars(module).values())
    return {value.name: value for value in values if isinstance(value, settings.Setting)}


@root.group("settings")
def settings_group() -> None:
    """The time zone, overtime rules and other settings."""


@settings_group.command("list")
@json_option
def list_settings(as_json: bool) -> None:
    """Show every setting."""
    from attendance.schedules import zone

    site = open_site()
    values = {"timezone": zone.current(site)} | {name: one.get(site) for name, one in _declared().items()}
    show(({"name": name, "value": value} for name, value in values.items()), as_json)


@settings_group.command("set")
@click.argument("name")
@click.argument("value")
@from_option("For the time zone: its first date. Today unless given, or all dates if nothing is earlier.")
@preview_option
def set_setting(name: str, value: str, first: date | None, preview: bool) -> None:
    """Change a setting. All but the time zone hold for every date that is not in a closed period.

    \b
    timezone            an IANA name, such as Europe/London
    organisation        the name printed on reports
    kind                workplace or school
    cool-down           minutes in which a second punch adds nothing
    early-counts        yes or no: whether arriving early is work
    minimum-overtime    minutes; less than this is regular time
    overtime-basis      daily or weekly
    week-start          mon to sun, for weekly overtime
    rounding            minutes to round each day to; 0 for none
    attendance-level    the percentage under which a register flags someone
    lock-after          idle minutes before the window locks
    keep-leavers-faces  days that an archived person's face data is kept
    """
    from attendance.errors import AttendanceError
    from attendance.schedules import zone

    name = name.lower().replace("_", "-")
    if name == "timezone":
        tell(zone.change(open_site(), value, first, preview=preview), "The time zone is set.", preview)
        return
    if first or preview:
        raise click.UsageError("--from and --preview are only for the time zone.")
    declared = _declared()
    if name not in declared:
        raise AttendanceError(f"There is no setting {name}. There are: timezone, {', '.join(declared)}.")
    site = open_site()
    declared[name].set(site, value)
    say(f"{name} is now {declared[name].get(site)}.")
