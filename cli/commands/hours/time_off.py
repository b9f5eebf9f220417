"""Holidays and leave."""

from datetime import date
from typing import TYPE_CHECKING

import click

from cli.base import json_option, open_site, root, show
from cli.options import DATE, from_option, person_with, preview_option, tell, to_option
from resources.language import tr

if TYPE_CHECKING:
    from attendance.schedules.leave import Half
    from attendance.site import Site

_day_argument = click.argument("first", metavar="DATE", type=DATE)
_until_option = to_option("The last date, if it is more than one day.")
_year_option = click.option("--year", type=click.IntRange(1971, 2199), help="This year unless given.")


def _year_range(site: "Site", year: int | None) -> tuple[date, date]:
    from attendance.clock import Clock

    year = year or Clock(site).today().year
    return date(year, 1, 1), date(year, 12, 31)


@root.group()
def holiday() -> None:
    """Public holidays, and the site's own."""


@holiday.command()
@click.argument("country")
@click.argument("region", default="")
@from_option("The first date. Today unless given, or all dates if there are no earlier punches.")
@preview_option
def public(country: str, region: str, first: date | None, preview: bool) -> None:
    """Keep the public holidays of a country and region, such as GB ENG or US CA. "none" stops."""
    from attendance.clock import has_past
    from attendance.schedules import holidays

    site, country = open_site(), "" if country.lower() == "none" else country
    effect = holidays.set_region(site, country, region, first, preview=preview)
    dated = first or has_past(site)
    done = tr("Public holidays from {first}: {region}.") if dated else tr("Public holidays: {region}.")
    done = done.format(
        first=effect.first, region=" ".join(holidays.region(site, first)).strip() or tr("none")
    )
    if country and not region and (regions := ", ".join(holidays.regions(country))):
        national = tr("These are only the national ones. Its regions are: {regions}.")
        done += " " + national.format(regions=regions)
    tell(effect, done, preview)


@holiday.command("add")
@_day_argument
@click.argument("name")
@_until_option
@preview_option
def add_holiday(first: date, name: str, last: date | None, preview: bool) -> None:
    """Add a holiday of the site's own."""
    from attendance.schedules import holidays

    effect = holidays.add(open_site(), name, first, last, preview=preview)
    tell(effect, tr("Added {name}.").format(name=name), preview)


@holiday.command("remove")
@_day_argument
@_until_option
@preview_option
def remove_holiday(first: date, last: date | None, preview: bool) -> None:
    """Make a holiday, even a public one, an ordinary day."""
    from attendance.schedules import holidays

    effect = holidays.remove(open_site(), first, last, preview=preview)
    tell(effect, tr("It is no longer a holiday."), preview)


@holiday.command("list")
@_year_option
@json_option
def list_holidays(year: int | None, as_json: bool) -> None:
    """List a year's holidays."""
    from attendance.schedules import holidays

    site = open_site()
    found = holidays.between(site, *_year_range(site, year))
    rows = ({"date": day, "name": name} for day, name in found.items())
    show(rows, as_json, tr('There are no holidays. Choose a country with "rollbook holiday public".'))


@root.group("leave")
def leave_group() -> None:
    """Annual, sick and other leave, in whole or half days."""


@leave_group.command("add")
@click.argument("person_id", metavar="ID")
@_day_argument
@_until_option
@click.option("--type", "kind", default="annual", show_default=True, help="Any word, such as sick or unpaid.")
@click.option("--half", type=click.Choice(["first", "second"]), help="Only this half of each day.")
@click.option("--note", default="", help="For your own records.")
@preview_option
def add_leave(
    person_id: str, first: date, last: date | None, kind: str, half: "Half | None", note: str, preview: bool
) -> None:
    """Record leave. Days off and holidays within it use none up."""
    from attendance.schedules import leave

    site = open_site()
    person = person_with(site, person_id)
    wanted = leave.Leave(person.uuid, kind, first, last or first, half, note)
    effect = leave.save(site, wanted, preview=preview)
    tell(effect, tr("Recorded {kind} leave for {name}.").format(kind=kind, name=person.name), preview)


@leave_group.command("remove")
@click.argument("person_id", metavar="ID")
@_day_argument
@_until_option
@preview_option
def remove_leave(person_id: str, first: date, last: date | None, preview: bool) -> None:
    """Take dates out of someone's leave."""
    from attendance.schedules import leave

    site = open_site()
    effect = leave.remove(site, person_with(site, person_id), first, last or first, preview=preview)
    tell(effect, tr("Removed the leave."), preview)


@leave_group.command("list")
@click.argument("person_id", metavar="[ID]", required=False)
@_year_option
@json_option
def list_leave(person_id: str | None, year: int | None, as_json: bool) -> None:
    """List a year's leave."""
    from attendance.people import roster
    from attendance.schedules import leave

    site = open_site()
    everyone = {person.uuid: person for person in roster.everyone(site)}
    whose = roster.require(site, person_id) if person_id else None
    rows = (
        {
            "person_id": everyone[one.person].person_id,
            "name": everyone[one.person].name,
            "type": one.kind,
            "from": one.first,
            "to": one.last,
            "half": one.half,
            "note": one.note,
        }
        for one in leave.between(site, *_year_range(site, year), whose)
    )
    show(rows, as_json, tr("There is no leave in that year."), codes=["half"])
