"""Time cards, and approving them."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attendance.errors import AttendanceError
from cli import options
from cli.base import json_option, open_site, progress_bar, root, say, show
from resources.language import tr, trn

if TYPE_CHECKING:
    from attendance.site import Site
    from attendance.time_cards.cards import Card


@root.group()
def card() -> None:
    """Time cards: each person's pay period on one page, to check, approve and sign.

    Unless dates are given, they are for the last pay period if it is not closed, and otherwise for this one.
    """


_dates = options.together(
    options.from_option("The first date."), options.to_option("The last date."), options.month_option
)


def _chosen(
    site: "Site",
    ids: tuple[str, ...],
    first: date | None,
    last: date | None,
    month: date | str | None,
    department: str | None = None,
    read: Callable[..., list["Card"]] | None = None,
) -> list["Card"]:
    """Returns the cards that the options choose. ``read`` takes the place of ``cards.between``."""
    from attendance.reports import Who
    from attendance.time_cards import cards, pay_periods

    if month or (first and last):
        first, last = options.date_range(site, first, last, month)
    elif first or last:
        raise click.UsageError(tr("Give both --from and --to."))
    else:
        first, last, _ = pay_periods.due(pay_periods.recent(site))
    with progress_bar(tr("Working out")) as progress:
        found = (read or cards.between)(site, first, last, Who(department, person_ids=ids), progress)
    if not found or len(found) < len({*ids}):
        cause = tr("Not everyone chosen has a time card from {first} to {last}.")
        none = tr("There is no time card from {first} to {last}.")
        raise AttendanceError((cause if found else none).format(first=first, last=last))
    return found


def _summary(one: "Card") -> dict[str, object]:
    return {
        "person_id": one.person.person_id,
        "name": one.person.name,
        "from": one.first,
        "to": one.last,
        "closed": one.is_closed,
        "state": one.state,
        "approved_by": one.approval.author if one.approval else None,
        "open_exceptions": len(one.exceptions),
        "minutes": one.minutes,
        "fingerprint": one.fingerprint,
    }


@card.command("list")
@options.people_options
@_dates
@json_option
def list_cards(as_json: bool, **which: Any) -> None:
    """List the time cards, with their hours and whether each is approved."""
    from attendance.clock import hours_and_minutes

    found = _chosen(open_site(), **which)
    rows = (
        {"person_id": one.person.person_id, "name": one.person.name}
        | {
            "worked": hours_and_minutes(one.worked),
            "to_pay": hours_and_minutes(one.paid),
            "status": one.status,
        }
        for one in found
    )
    show(map(_summary, found) if as_json else rows, as_json)
    text = tr("{approved:,} of {count:,} approved, from {first} to {last}.")
    approved = sum(one.is_approved for one in found)
    say(text.format(approved=approved, count=len(found), first=found[0].first, last=found[0].last))


@card.command("show")
@click.argument("person_id", metavar="ID")
@_dates
@json_option
def show_card(person_id: str, as_json: bool, **dates: Any) -> None:
    """Show one person's time card."""
    from dataclasses import asdict

    from attendance.time_cards.layout import LEGEND, layout

    site = open_site()
    [found] = _chosen(site, (person_id,), **dates)
    shown = layout(site, found)
    if as_json:
        show([_summary(found) | {"lines": [asdict(line) for line in shown.lines]}], as_json)
        return
    click.echo(f"{shown.title}\n{shown.subtitle}\n")
    show((dict(zip(shown.headings, shown.cells(line), strict=True)) for line in shown.lines), as_json)
    click.echo(f"\n{LEGEND}\n{shown.to_pay}\n{shown.approval}")
    if found.is_ready:
        text = tr(
            "To approve it as shown: rollbook card approve {id} --from {first} --to {last} --seen {code}"
        )
        say(text.format(id=person_id, first=found.first, last=found.last, code=found.fingerprint))


@card.command("print")
@options.people_options
@_dates
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The .pdf to write.",
)
def print_cards(output: Path, **which: Any) -> None:
    """Write time cards to a PDF, a page for each person, to sign. Everyone's unless people are given."""
    from attendance.time_cards.layout import layout
    from gui import libraries

    if output.suffix.lower() != ".pdf":
        raise AttendanceError(tr("End the name of {file} in .pdf.").format(file=output.name))
    libraries.require(window=False)
    from gui.pdf import time_cards

    site = open_site()
    found = _chosen(site, **which)
    with progress_bar(tr("Saving")) as progress:
        warning = time_cards.save([layout(site, one) for one in found], output, progress)
    say(
        trn(
            "Wrote {count:,} time card to {path}.",
            "Wrote {count:,} time cards to {path}.",
            len(found),
            path=output,
        )
    )
    if warning:
        say(warning)


@card.command()
@options.people_options
@click.option("--all", "every", is_flag=True, help="Every card that is ready.")
@click.option(
    "--seen", metavar="CODE", help='Refuse if the card has changed since "card show" gave this code.'
)
@_dates
def approve(every: bool, seen: str | None, **which: Any) -> None:
    """Approve time cards. Any later change to a card withdraws its approval."""
    from dataclasses import replace

    from attendance.time_cards import approvals

    if not (every or which["ids"] or which["department"] is not None):
        raise click.UsageError(tr("Give at least one ID, --department or --all."))
    if seen is not None and (every or len(which["ids"]) != 1):
        raise click.UsageError(tr("--seen goes with one ID."))
    site = open_site()
    if which["ids"]:
        found = _chosen(site, **which)
        chosen = [one for one in found if one.is_ready or not every]
        approvals.approve(site, chosen if seen is None else [replace(chosen[0], fingerprint=seen)])
    else:
        found = _chosen(site, **which, read=approvals.approve_ready)
        chosen = [one for one in found if one.is_ready]
    count, dates = len(chosen), tr("{first} to {last}").format(first=found[0].first, last=found[0].last)
    say(
        trn(
            "Approved {count:,} time card from {dates}.",
            "Approved {count:,} time cards from {dates}.",
            count,
            dates=dates,
        )
    )
    if notice := approvals.notice([one for one in found if one.obstacle]):
        say(notice)


@card.command()
@click.argument("person_id", metavar="ID")
@_dates
def withdraw(person_id: str, **dates: Any) -> None:
    """Take back a time card's approval."""
    from attendance.time_cards import approvals

    site = open_site()
    approvals.withdraw(site, *_chosen(site, (person_id,), **dates))
    say(tr("The approval is taken back."))
