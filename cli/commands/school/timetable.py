"""Terms, rooms and timetables, and importing a timetable or class lists."""

from dataclasses import replace
from datetime import date, time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli import importing, options
from cli.base import json_option, open_site, root, say, show
from cli.commands.school.classes import class_argument, class_group
from cli.options import DATE, TIME, class_named, from_option, to_option
from resources.language import tr

if TYPE_CHECKING:
    from attendance.classes.timetable import Lesson
    from attendance.imports.school import changes, members
    from attendance.site import Site


@root.group("term")
def term_group() -> None:
    """The school's terms."""


@term_group.command("add")
@click.argument("name")
@click.option("--from", "first", type=DATE, required=True, help="Its first date.")
@click.option("--to", "last", type=DATE, required=True, help="Its last date.")
def add_term(name: str, first: date, last: date) -> None:
    """Add a term."""
    from attendance.classes import terms

    say(tr("Added {name}.").format(name=terms.save(open_site(), terms.Term(name, first, last)).name))


@term_group.command("edit")
@click.argument("known", metavar="TERM")
@click.option("--name", help="A new name.")
@from_option("Its first date.")
@to_option("Its last date.")
def edit_term(known: str, **typed: Any) -> None:
    """Rename a term or change its dates. Its lessons and members follow, but lose no day that is past."""
    from attendance.classes import terms

    site = open_site()
    term = terms.save(site, replace(terms.require(site, known), **options.given(**typed)))
    say(tr("Changed {name}.").format(name=term.name))


@term_group.command("remove")
@click.argument("name", metavar="TERM")
def remove_term(name: str) -> None:
    """Remove a term. Its lessons and marks stay."""
    from attendance.classes import terms

    site = open_site()
    terms.remove(site, terms.require(site, name))
    say(tr("Removed {name}.").format(name=name))


@term_group.command("list")
@json_option
def list_terms(as_json: bool) -> None:
    """List the terms."""
    from attendance.classes import terms

    rows = ({"name": one.name, "first": one.first, "last": one.last} for one in terms.listing(open_site()))
    show(rows, as_json, tr('There are no terms yet. Add one with "rollbook term add".'))


@class_group.command("rooms")
@json_option
def list_rooms(as_json: bool) -> None:
    """List the rooms, and point out any that has two classes at once."""
    from attendance.classes import clashes, rooms

    site = open_site()
    show(({"room": room} for room in rooms.listing(site)), as_json, tr("No lesson has a room yet."))
    importing.notes(clashes.in_timetable(site))


@class_group.group("timetable")
def timetable_group() -> None:
    """A class's weekly meetings. There are none on holidays."""


_days_option = click.option("--days", required=True, metavar="DAYS", help="Such as tue, mon,wed or mon-fri.")
_start_option = click.option("--start", type=TIME, help="Only those that start then.")
_ROOM = "Where it meets. A check-in there marks the meeting."


@timetable_group.command("list")
@click.argument("name", metavar="[CLASS]", required=False)
@json_option
def list_lessons(name: str | None, as_json: bool) -> None:
    """List the lessons of one class, or of all."""
    from attendance.classes import courses, timetable
    from attendance.settings import WEEKDAYS

    site = open_site()
    rows = (
        {
            "class": course.name,
            "day": WEEKDAYS[lesson.weekday],
            "start": f"{lesson.start:%H:%M}",
            "end": f"{lesson.end:%H:%M}",
            "room": lesson.room,
            "teacher": "; ".join(course.teachers),
            "from": lesson.first,
            "to": lesson.last,
        }
        for course in ([class_named(site, name)] if name else courses.listing(site))
        for lesson in timetable.listing(site, course)
    )
    show(rows, as_json, tr("There are no lessons yet."))


@timetable_group.command("add")
@class_argument
@_days_option
@click.option("--start", type=TIME, required=True, help="When it starts.")
@click.option("--end", type=TIME, required=True, help="When it ends.")
@from_option()
@to_option()
@options.term_option
@click.option("--room", default="", metavar="ROOM", help=_ROOM)
def add_lessons(
    name: str,
    days: str,
    start: time,
    end: time,
    room: str,
    term: str | None,
    first: date | None,
    last: date | None,
) -> None:
    """Add weekly meetings."""
    from attendance.classes import clashes, terms, timetable
    from attendance.schedules.shifts import parse_days

    site = open_site()
    course = class_named(site, name)
    if term:
        begins, ends = timetable.dates_in(site, course, terms.require(site, term), room)
        first, last = first or begins, last or ends
    lessons = timetable.add(site, course, parse_days(days), start, end, first, last, room)
    say(tr("{name} meets on {times}.").format(name=name, times=", ".join(map(timetable.describe, lessons))))
    importing.notes(clashes.in_timetable(site, [course.uuid]))


def _lessons(site: "Site", name: str, days: str, start: time | None) -> list["Lesson"]:
    from attendance.classes import timetable
    from attendance.schedules.shifts import parse_days

    weekdays, lessons = parse_days(days), timetable.listing(site, class_named(site, name))
    if found := [one for one in lessons if one.weekday in weekdays and start in (None, one.start)]:
        return found
    raise click.ClickException(tr("{name} does not meet then.").format(name=name))


@timetable_group.command("remove")
@class_argument
@_days_option
@_start_option
@from_option()
def remove_lessons(name: str, days: str, start: time | None, first: date | None) -> None:
    """Stop weekly meetings from a date. Those that were taken stay."""
    from attendance.classes import timetable

    site = open_site()
    lessons = _lessons(site, name, days, start)
    for lesson in lessons:
        timetable.remove(site, lesson, first)
    say(tr("Removed {name}.").format(name=", ".join(map(timetable.describe, lessons))))


@timetable_group.command("move")
@class_argument
@_days_option
@_start_option
@click.option("--room", required=True, metavar="ROOM", help=_ROOM)
@from_option()
def move_lessons(name: str, days: str, start: time | None, room: str, first: date | None) -> None:
    """Put weekly meetings in another room from a date."""
    from attendance.classes import clashes, timetable

    site = open_site()
    moved = timetable.move(site, _lessons(site, name, days, start), room, first)
    say(tr("Changed {name}.").format(name=", ".join(map(timetable.describe, moved))))
    importing.notes(clashes.in_timetable(site, [moved[0].course]))


_term_option = click.option(
    "--term",
    metavar="NAME",
    help="The term of rows that name none. The one that is on, or next, unless given.",
)


def _tell(result: "changes.Preview | members.Preview", preview: bool) -> None:
    importing.skipped(result.skipped)
    if preview:
        options.print_table(result.table())
    say(
        tr("Nothing was changed. It would be: {counts}").format(counts=result.summary)
        if preview
        else result.summary
    )


@timetable_group.command("import")
@importing.file_options
@importing.date_order_option
@_term_option
@from_option("When changes to the lessons that a class has already start. Today unless given.")
def import_timetable(
    file: Path, preview: bool, skip_bad: bool, term: str | None, first: date | None, **typed: Any
) -> None:
    """Add or update classes and their lessons from a CSV, TSV, xlsx, xls or ods file with one row for each lesson.

    The fields are class (or subject), day, start and end (or time, or length), room, teacher, group, term, first
    and last (or date), and weeks.
    """
    from attendance.classes import terms
    from attendance.imports.school import timetable

    site = open_site()
    chosen = terms.require(site, term) if term else None
    found = importing.read(partial(timetable.read, file), **typed)
    importing.describe(found.layout, [*timetable.FORMAT.headers], preview)
    with importing.listing_bad_rows():
        result = (timetable.preview if preview else timetable.apply)(
            site, found, chosen, first, skip_bad=skip_bad
        )
    importing.notes(result.notes)
    _tell(result, preview)


@class_group.command("import")
@importing.file_options
@importing.zeros_option
@_term_option
@from_option("When newcomers join a class that has members and has met. Today unless given.")
def import_members(
    file: Path,
    preview: bool,
    skip_bad: bool,
    match_zeros: bool,
    term: str | None,
    first: date | None,
    **typed: Any,
) -> None:
    """Put students in their classes, from a file of IDs and classes. A cell may list several classes.

    The fields are person_id, class and term.
    """
    from attendance.classes import terms
    from attendance.imports.school import members

    site = open_site()
    chosen = terms.require(site, term) if term else None
    found = importing.read(partial(members.read, file), **typed)
    importing.describe(found.layout, [*members.FORMAT.headers], preview)
    with importing.listing_bad_rows():
        proposals = members.preview(site, found, chosen, first, skip_bad=skip_bad).proposals
        match = importing.accepted(proposals, match_zeros, preview)
        act = members.preview if preview else members.apply
        _tell(act(site, found, chosen, first, match=match, skip_bad=skip_bad), preview)
