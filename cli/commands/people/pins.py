"""Setting and issuing PINs."""

import click

from cli.base import json_option, open_site, progress_bar, root, show
from cli.options import person_with
from resources.language import tr


@root.group()
def pins() -> None:
    """PINs, for when a face is not enough or not wanted."""


@pins.command("set")
@click.argument("person_id", metavar="ID")
def set_pin(person_id: str) -> None:
    """Ask for a new PIN for one person. Also lifts a lock after wrong tries."""
    from attendance.access import pins

    site = open_site()
    person = person_with(site, person_id)
    pins.set_pin(site, person, click.prompt(tr("PIN"), hide_input=True, confirmation_prompt=True, err=True))


@pins.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@json_option
def issue(ids: tuple[str, ...], as_json: bool) -> None:
    """Make and print random PINs: for these people, or for everyone who has none."""
    from attendance.access import pins

    site = open_site()
    whom = [person_with(site, person_id) for person_id in dict.fromkeys(ids)] or pins.without_pin(site)
    with progress_bar(tr("Making PINs")) as progress:
        issued = pins.issue(site, whom, progress)
    rows = ({"person_id": person.person_id, "name": person.name, "pin": pin} for person, pin in issued)
    show(rows, as_json, tr("Everyone has a PIN already."))
