"""The review of unsure sightings."""

import click

from cli.base import json_option, open_site, root, say, show
from cli.options import person_with
from resources.language import tr


@root.group()
def review() -> None:
    """Unsure sightings, which count for nothing until accepted."""


@review.command("list")
@json_option
def list_sightings(as_json: bool) -> None:
    """The sightings that are waiting, each with its likeliest person."""
    from attendance.checkin import review
    from attendance.clock import Clock

    site = open_site()
    clock = Clock(site)
    rows = (
        {
            "sighting": sighting.uuid[:8],
            "time": clock.local(sighting.at).isoformat(),
            "person_id": person.person_id,
            "name": person.name,
            "camera": sighting.camera,
            "cause": sighting.cause,
        }
        for sighting, person in review.waiting(site)
    )
    show(rows, as_json, tr("Nothing is waiting for review."), codes=["cause"])


@review.command()
@click.argument("sighting")
@click.option("--as", "person_id", metavar="ID", help="It was this person, not the likeliest one.")
def accept(sighting: str, person_id: str | None) -> None:
    """Turn a sighting into a punch."""
    from attendance.checkin import review

    site = open_site()
    receipt = review.accept(
        site, review.find(site, sighting), person_with(site, person_id) if person_id else None
    )
    message = tr("{name} is now recorded.") if receipt.new else tr("{name} was already recorded.")
    say(message.format(name=receipt.person.name))


@review.command()
@click.argument("sighting")
def dismiss(sighting: str) -> None:
    """Take a sighting off the list without a punch."""
    from attendance.checkin import review

    site = open_site()
    review.dismiss(site, review.find(site, sighting))
