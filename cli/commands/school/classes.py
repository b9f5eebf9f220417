"""Classes and their members."""

from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from cli import options
from cli.base import json_option, open_site, root, say, show
from cli.options import DATE, chosen_people, class_named, from_option, preview_option, to_option
from resources.language import tr, trn

if TYPE_CHECKING:
    from attendance.classes.meetings import Meeting

class_argument = click.argument("name", metavar="CLASS")
_GRACE = "Minutes after the start that are not late."


@root.group("class")
def class_group() -> None:
    """Classes, their members, timetables and roll calls."""


@class_group.command()
@class_argument
@click.option("--grace", type=int, default=5, show_default=True, metavar="MIN", help=_GRACE)
@click.option("--teacher", "teachers", multiple=True, metavar="NAME", help="Who teaches it. Repeatable.")
def add(name: str, grace: int, teachers: tuple[str, ...]) -> None:
    """Add a class."""
    from attendance.classes import courses

    course = courses.save(open_site(), courses.Course(name, grace, teachers=teachers))
    say(tr("Added {name}.").format(name=course.name))


@class_group.command()
@click.argument("known", metavar="CLASS")
@click.option("--name", help="A new name.")
@click.option("--grace", type=int, metavar="MIN", help=_GRACE)
@click.option("--archive/--restore", "archived", default=None, help="An archived class keeps its register.")
@click.option(
    "--teacher",
    "teachers",
    multiple=True,
    metavar="NAME",
    help='Replaces its teachers. Repeatable; "" is none.',
)
def edit(known: str, teachers: tuple[str, ...], **typed: Any) -> None:
    """Rename or archive a class, or change its grace or teachers."""
    from attendance.classes import courses

    site = open_site()
    course = courses.save(
        site, replace(class_named(site, known), **options.given(teachers=teachers or None, **typed))
    )
    say(tr("Changed {name}.").format(name=course.name))


@class_group.command()
@class_argument
def remove(name: str) -> None:
    """Remove a class that has no marks."""
    from attendance.classes import courses

    site = open_site()
    courses.remove(site, class_named(site, name))
    say(tr("Removed {name}.").format(name=name))


@class_group.command("list")
@click.option("--all", "archived", is_flag=True, help="Archived classes too.")
@json_option
def list_classes(archived: bool, as_json: bool) -> None:
    """List the classes, with their timetables."""
    from attendance.classes import courses, timetable

    site = open_site()
    until = " until {last}" if as_json else " " + tr("until {last}")
    rows = (
        {
            "name": course.name,
            "members": len(courses.members(site, course)),
            "grace": course.grace,
            "teachers": "; ".join(course.teachers),
            "timetable": ", ".join(
                timetable.describe(lesson) + (until.format(last=lesson.last) if lesson.last else "")
                for lesson in timetable.listing(site, course)
            ),
        }
        for course in courses.listing(site, archived=archived)
    )
    show(rows, as_json, tr('There are no classes yet. Add one with "rollbook class add".'))


@class_group.command()
@class_argument
@click.option("--on", "day", type=DATE, help="On this date. Today unless given.")
@json_option
def members(name: str, day: date | None, as_json: bool) -> None:
    """List a class's members."""
    from attendance.classes import courses

    site = open_site()
    found = courses.members(site, class_named(site, name), day)
    show(({"person_id": one.person_id, "name": one.name} for one in found), as_json, tr("It has no members."))


def _tell(affected: list["Meeting"], done: str, preview: bool) -> None:
    """Reports a change of members, with the past meetings that it affects."""
    count, dates = len(affected), ", ".join(str(meeting.day) for meeting in affected)
    if preview:
        done = tr("Nothing was changed.")
        past = trn("It would affect {count:,} past meeting", "It would affect {count:,} past meetings", count)
    else:
        past = trn("It affects {count:,} past meeting", "It affects {count:,} past meetings", count)
    say(f"{done} {past}: {dates}." if count else f"{done} {past}." if preview else done)


@class_group.command()
@class_argument
@options.people_options
@from_option()
@to_option()
@preview_option
def join(name: str, ids: tuple[str, ...], department: str | None, preview: bool, **dates: Any) -> None:
    """Make people members. For many classes at once, see "class import"."""
    from attendance.classes import courses

    site = open_site()
    whom = chosen_people(site, ids, department)
    affected = courses.join(site, class_named(site, name), whom, preview=preview, **dates)
    done = trn(
        "{count:,} person joined {name}.", "{count:,} people joined {name}.", len(set(whom)), name=name
    )
    _tell(affected, done, preview)


@class_group.command()
@class_argument
@options.people_options
@from_option("The first date on which they are not members. Today unless given.")
@preview_option
def drop(name: str, ids: tuple[str, ...], department: str | None, first: date | None, preview: bool) -> None:
    """End people's membership. Their earlier marks still count."""
    from attendance.classes import courses

    site = open_site()
    course, whom = class_named(site, name), chosen_people(site, ids, department)
    affected = courses.leave(site, course, whom, first, preview=preview)
    _tell(affected, tr("They have left {name}.").format(name=name), preview)
