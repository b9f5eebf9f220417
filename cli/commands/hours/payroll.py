"""Exceptions and pay periods."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attendance.errors import AttendanceError
from attendance.vocabulary.exception_kinds import KINDS
from cli import options
from cli.base import json_option, open_site, progress_bar, root, say, show
from cli.options import DATE, person_with
from cli.reporting import print_or_save
from resources.language import tr, trn

if TYPE_CHECKING:
    from attendance.fixes import Fix
    from attendance.site import Site
    from attendance.timekeeping.exceptions import Item


@root.group("exceptions")
def exceptions_group() -> None:
    """What needs a look before payroll. Fix each, or acknowledge it."""


_filters = options.together(
    options.from_option("The first date. Everything that is still open unless given."),
    options.month_option,
    options.to_option("The last date."),
    click.option("--kind", type=click.Choice(KINDS, case_sensitive=False), help="Only this kind."),
    click.option("--department", metavar="NAME", help="Only this department."),
)


def _selected(
    site: "Site",
    first: date | None,
    last: date | None,
    month: date | None,
    kind: str | None,
    department: str | None,
    acknowledged: bool,
) -> tuple[list["Item"], str]:
    """Returns the exceptions that the options select, and in words, any dates that they chose."""
    from attendance.reports import Who
    from attendance.timekeeping import exceptions

    dates = tr("the start to {last}").format(last=last) if last else ""
    if first or month:
        first, last = options.date_range(site, first, last, month)
        dates = tr("{first} to {last}").format(first=first, last=last)
    chosen = None if department is None else Who(department).people(site, date.min, date.max)
    with progress_bar(tr("Looking")) as progress:
        items = exceptions.between(site, first, last, chosen, acknowledged=acknowledged, progress=progress)
    return [item for item in items if kind in (None, item.kind)], dates


@exceptions_group.command("list")
@_filters
@click.option("--all", "acknowledged", is_flag=True, help="Those that were acknowledged too.")
@options.output_option
@json_option
def list_exceptions(output: Path | None, as_json: bool, **filters: Any) -> None:
    """List days that may be wrong, unsure sightings, PINs to check, kiosk downtime and unknown IDs."""
    from attendance import reports

    items, dates = _selected(open_site(), **filters)
    if items or output:
        print_or_save(reports.exceptions(items, dates), output, as_json)
    if any(item.sighting for item in items):
        say(tr("To turn a sighting into a punch: rollbook review accept SIGHTING"))
    if any(item.punches and not item.acknowledged for item in items):
        say(tr("To see what to do about one: rollbook exceptions fixes KEY"))
    count = len(items)
    dated = trn("{count:,} exception from {dates}.", "{count:,} exceptions from {dates}.", count, dates=dates)
    say(dated if dates else trn("{count:,} exception.", "{count:,} exceptions.", count))


def _offered(site: "Site", key: str) -> tuple["Item", list["Fix"]]:
    from attendance import fixes
    from attendance.timekeeping import exceptions

    item = exceptions.require(site, key)
    if offered := fixes.offered(site, item):
        return item, offered
    if item.kind == "after closing":
        remedy = tr("To pay the difference in the next period: rollbook adjust hours {id} {day} --reason WHY")
        raise AttendanceError(item.detail, remedy.format(id=item.person_id, day=item.day))
    if item.may_be_day_off:
        remedy = tr("Acknowledge it, or take the leave back: rollbook leave remove {id} {day}")
        raise AttendanceError(item.detail, remedy.format(id=item.person_id, day=item.day))
    if item.kind == "other face":
        remedy = tr("Acknowledge it, or void the punch: rollbook exceptions void {key} --reason WHY")
        raise AttendanceError(item.detail, remedy.format(key=key))
    cause = tr("{detail} There is no ready fix for this.").format(detail=item.detail)
    raise AttendanceError(cause, tr("Put it right with another command, or acknowledge it."))


@exceptions_group.command("fixes")
@click.argument("key")
@json_option
def list_fixes(key: str, as_json: bool) -> None:
    """Show an exception's likely fixes, the likeliest first, with the hours before and after."""
    item, offered = _offered(open_site(), key)
    say(item.detail)
    rows = []
    for number, one in enumerate(offered, 1):
        row: dict[str, object] = {
            "number": number,
            "fix": one.words,
            "hours": one.effect,
            "reason": one.reason,
        }
        minutes = {
            "kind": one.change.kind,
            "worked_minutes_before": one.before.worked,
            "worked_minutes_after": one.after.worked,
            "overtime_minutes_before": one.overtime[0],
            "overtime_minutes_after": one.overtime[1],
        }
        rows.append(row | minutes if as_json else row)
    show(rows, as_json)
    say(tr("To apply one: rollbook exceptions fix {key} NUMBER").format(key=key))


@exceptions_group.command()
@click.argument("key")
@click.argument("number", type=click.IntRange(1))
@click.option("--reason", help='Why. The one that "exceptions fixes" shows unless given.')
def fix(key: str, number: int, reason: str | None) -> None:
    """Apply one of an exception's fixes, by its number in "exceptions fixes"."""
    from attendance import fixes

    site = open_site()
    item, offered = _offered(site, key)
    if number > len(offered):
        cause = tr("There is no fix {number}.").format(number=number)
        raise AttendanceError(cause, tr("The last is {number}.").format(number=len(offered)))
    chosen = offered[number - 1]
    fixes.apply(site, item, chosen, chosen.reason if reason is None else reason)
    say(f"{chosen.words}. {chosen.effect}.")


@exceptions_group.command()
@click.argument("keys", metavar="[KEY]...", nargs=-1)
@click.option("--all", "every", is_flag=True, help="Every open one that the other options select.")
@_filters
@click.option("--reason", required=True, help="Why it can stand.")
@click.option("--as-work", is_flag=True, help="Confirm work outside a shift, and refuse any other kind.")
def acknowledge(keys: tuple[str, ...], every: bool, reason: str, as_work: bool, **filters: Any) -> None:
    """Let exceptions stand, by the keys in the list. An unsure sighting is dismissed."""
    from attendance.timekeeping import exceptions

    if bool(keys) == every:
        raise click.UsageError(tr("Give keys from the list, or --all."))
    site = open_site()
    if every:
        items, _ = _selected(site, acknowledged=False, **filters)
    else:
        items = [exceptions.require(site, key) for key in keys]
    exceptions.acknowledge(site, items, reason, as_work=as_work)
    say(trn("Acknowledged {count:,} exception.", "Acknowledged {count:,} exceptions.", len(items)))


@exceptions_group.command()
@click.argument("key")
@click.option("--reason", required=True, help="Why it should not count.")
def void(key: str, reason: str) -> None:
    """Void a punch or class check-in whose PIN was typed with another face in view."""
    from attendance.timekeeping import exceptions

    site = open_site()
    exceptions.void(site, exceptions.require(site, key), reason)
    say(tr("Voided the punch."))


@exceptions_group.command()
@click.argument("key")
def withdraw(key: str) -> None:
    """Take back an acknowledgement."""
    from attendance.timekeeping import exceptions

    site = open_site()
    exceptions.withdraw(site, exceptions.require(site, key))
    say(tr("It is open again."))


@exceptions_group.command()
@click.argument("unknown_id")
@click.argument("person_id", metavar="ID")
def match(unknown_id: str, person_id: str) -> None:
    """Give a person the punches that were imported under an unknown ID."""
    from attendance.timekeeping import exceptions

    site = open_site()
    person = person_with(site, person_id)
    count = exceptions.match(site, unknown_id, person)
    say(trn("Gave {count:,} punch to {name}.", "Gave {count:,} punches to {name}.", count, name=person.name))


@root.group()
def period() -> None:
    """Close a pay period to freeze its figures, or reopen it."""


@period.command()
@options.from_option("The first date.")
@options.to_option("The last date.")
@options.month_option
@click.option("--without", multiple=True, metavar="STATION", help="Do not wait for this station's punches.")
def close(first: date | None, last: date | None, month: date | None, without: tuple[str, ...]) -> None:
    """Freeze a period's figures. Its shifts must be over, and its exceptions resolved or acknowledged.

    It names those whose time cards are not approved, and closes all the same.
    """
    from attendance.time_cards import approvals, closing

    if not (month or (first and last)):
        raise click.UsageError(tr("Give --period or --month, or both --from and --to."))
    site = open_site()
    first, last = options.date_range(site, first, last, month)
    with progress_bar(tr("Closing")) as progress:
        found = closing.attempt(site, first, last, progress, without=without)
    if not found.is_closed:
        raise AttendanceError(found.obstacles.message)
    say(tr("Closed {first} to {last}.").format(first=first, last=last))
    if notice := approvals.notice(found.cards):
        say(notice)


@period.command()
@click.argument("day", metavar="DATE", type=DATE)
@click.option("--reason", required=True, help="Why, for the log.")
def reopen(day: date, reason: str) -> None:
    """Reopen the closed period that holds DATE. Its figures are worked out afresh.

    To put one mistake right, use "adjust" instead, which pays the difference in the next period.
    """
    from attendance.pay import adjustments
    from attendance.timekeeping import periods

    site = open_site()
    closed = periods.containing(site, day)
    taken_back = periods.reopen(site, closed, reason)
    say(tr("Reopened {first} to {last}.").format(first=closed.first, last=closed.last))
    if notice := adjustments.taken_back_notice(site, taken_back):
        say(notice)


@period.command("list")
@json_option
def list_periods(as_json: bool) -> None:
    """List the closed periods."""
    from attendance.clock import Clock
    from attendance.timekeeping import periods

    site = open_site()
    local = Clock(site).local
    rows = (
        {
            "from": one.first,
            "to": one.last,
            "closed_at": f"{local(one.closed_at):%Y-%m-%d %H:%M}",
            "by": one.closed_by,
        }
        for one in periods.listing(site)
    )
    show(rows, as_json, tr("No period has been closed."))
