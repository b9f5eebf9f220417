"""A class's meetings, and taking the roll by camera, from a photo or by hand."""

from datetime import date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli import importing, options
from cli.base import json_option, open_site, say, show
from cli.commands.people.faces import open_gallery
from cli.commands.school.classes import class_argument, class_group
from cli.commands.watch import source_options, watch_source
from cli.options import DATE, MOMENT, TIME, class_named
from cli.reporting import print_or_save
from resources.language import mark, tr, trn

if TYPE_CHECKING:
    from attendance.checkin.punching import Receipt
    from attendance.classes.marks import MarkStatus
    from attendance.classes.meetings import Meeting
    from attendance.site import Site

_minutes_option = click.option(
    "--minutes",
    type=int,
    default=60,
    show_default=True,
    help="The length of a meeting outside the timetable.",
)
_which_meeting = options.together(
    click.option("--date", "day", type=DATE, help="The meeting's date. Today unless given."),
    click.option("--time", "start", type=TIME, help="Its start, if the class meets twice that day."),
)


def _meeting(site: "Site", name: str, day: date | None, start: time | None) -> "Meeting":
    from attendance.classes import meetings

    return meetings.find(site, class_named(site, name), day, start)


def _show_missing(site: "Site", meeting: "Meeting", as_json: bool) -> None:
    from attendance.classes import marks

    roll = marks.roll(site, meeting)
    here = sum(one.status in ("present", "late") for one in roll.members)
    if roll.visitors:
        say(tr("Visitors: {names}.").format(names=", ".join(one.person.name for one in roll.visitors)))
    counts = tr("{here} of {members} are here.").format(here=here, members=len(roll.members))
    absent = [one for one in roll.members if one.status in ("absent", "unmarked", "unsure")]
    say(counts + " " + (tr("Still missing:") if absent else tr("No one is missing.")))
    show(({"person_id": one.person.person_id, "name": one.person.name} for one in absent), as_json)


@class_group.command("meetings")
@class_argument
@options.class_range_options
@json_option
def list_meetings(name: str, as_json: bool, **dates: Any) -> None:
    """List a class's meetings."""
    from attendance.classes import marks
    from attendance.clock import Clock

    site = open_site()
    course, local = class_named(site, name), Clock(site).local
    taken = {True: mark("taken"), False: mark("not taken")}
    rows = (
        {
            "date": roll.meeting.day,
            "start": f"{local(roll.meeting.starts_at):%H:%M}",
            "state": mark("cancelled") if roll.meeting.cancelled else taken[roll.taken],
            "absent": sum(one.status == "absent" for one in roll.members) if roll.counts else None,
            "room": roll.meeting.room,
            "note": roll.meeting.note,
            "meeting": roll.meeting.uuid,
        }
        for roll in marks.between(site, course, *options.class_range(site, course, **dates))
    )
    show(rows, as_json, tr("It has no meetings then."), codes=["state"])


@class_group.command()
@class_argument
@click.argument("start", metavar="TIME", type=MOMENT)
@_minutes_option
@click.option("--room", default="", metavar="ROOM", help="Where it is held.")
def extra(name: str, start: datetime, minutes: int, room: str) -> None:
    """Add a meeting outside the timetable, past or future. TIME is like '2026-03-04 14:00'."""
    from attendance.classes import clashes, meetings

    site = open_site()
    meeting = meetings.add(site, class_named(site, name), start, minutes, room)
    click.echo(meeting.uuid)
    importing.notes(clashes.of_meeting(site, meeting))


@class_group.command()
@class_argument
@click.option("--room", required=True, metavar="ROOM", help="Where it is held instead.")
@_which_meeting
def move(name: str, room: str, day: date | None, start: time | None) -> None:
    """Move one meeting to another room."""
    from attendance.classes import clashes, meetings

    site = open_site()
    meeting = meetings.move(site, _meeting(site, name, day, start), room)
    say(tr("Moved."))
    importing.notes(clashes.of_meeting(site, meeting))


@class_group.command("start")
@class_argument
@_minutes_option
def start_meeting(name: str, minutes: int) -> None:
    """Open roll call for the meeting that is on, or start one on the spot. Prints its UUID, for "watch"."""
    from attendance.classes import meetings

    site = open_site()
    click.echo(meetings.start(site, class_named(site, name), minutes).uuid)


@class_group.command()
@class_argument
@click.argument("source", default="0")
@source_options
@_minutes_option
@json_option
def camera(
    name: str, source: str, start: datetime | None, fps: float | None, minutes: int, as_json: bool
) -> None:
    """Take the roll with a camera (the first unless given) or a recording, then list who is missing.

    It uses the meeting that is on, or starts one. You are watching, so no one is asked to turn their head.
    Stop with Ctrl+C.
    """
    from attendance.classes import marks, meetings

    site = open_site()
    meeting = meetings.on_the_spot(site, class_named(site, name), minutes, start)

    def tell(receipt: "Receipt", _: int) -> None:
        # Opened only now, so that a camera that fails marks no one absent.
        roll = marks.roll(site, meetings.open_roll_call(site, meeting, start or began))
        status = next((one.status for one in roll.members if one.person == receipt.person), mark("a visitor"))
        message = tr("{name} is {status}. Still missing: {count}.")
        say(message.format(name=receipt.person.name, status=tr(status), count=len(roll.missing)))

    began = site.now()
    watch_source(site, source, tell, start=start, fps=fps, supervised=True, meeting=meeting.uuid)
    _show_missing(site, meeting, as_json)


@class_group.command()
@class_argument
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True, type=click.Path(path_type=Path))
@_which_meeting
@json_option
def photo(name: str, photos: tuple[Path, ...], day: date | None, start: time | None, as_json: bool) -> None:
    """Take the roll from group photos, then list who is missing. A photo never marks anyone late.

    Without --date or --time, it is for the meeting that is on, else today's, else one started on the spot.
    """
    from attendance.checkin.photo_roll import mark_from_photo
    from attendance.classes import meetings

    site = open_site()
    meeting, gallery = meetings.for_photo(site, class_named(site, name), day, start), open_gallery(site)
    for path in photos:
        results = [face.state for face in mark_from_photo(site, meeting.uuid, path, gallery).faces]
        known = results.count("recognised") + results.count("named")
        faces = trn("{count:,} face", "{count:,} faces", len(results))
        say(tr("{file}: recognised {known} of {faces}.").format(file=path.name, known=known, faces=faces))
        if unsure := results.count("unsure"):
            say(tr("Not sure about {unsure}. See: rollbook review list").format(unsure=unsure))
    _show_missing(site, meeting, as_json)


@class_group.command()
@class_argument
@_which_meeting
@json_option
def missing(name: str, day: date | None, start: time | None, as_json: bool) -> None:
    """List the members who are neither here nor excused."""
    site = open_site()
    _show_missing(site, _meeting(site, name, day, start), as_json)


@class_group.command("roll")
@class_argument
@_which_meeting
@options.output_option
@json_option
def show_roll(name: str, day: date | None, start: time | None, output: Path | None, as_json: bool) -> None:
    """Show or save one meeting's marks, with visitors."""
    from attendance import reports

    site = open_site()
    print_or_save(reports.roll_call(site, _meeting(site, name, day, start)), output, as_json)


@class_group.command("mark")
@class_argument
@click.argument("status", type=click.Choice(["present", "late", "excused", "absent"]))
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@_which_meeting
@click.option("--reason", default="", help="Why.")
def mark_by_hand(
    name: str, status: "MarkStatus", ids: tuple[str, ...], day: date | None, start: time | None, reason: str
) -> None:
    """Mark people by hand. They can be excused in advance, and "leave add" excuses them from every class."""
    from attendance.classes import marks

    site = open_site()
    marks.mark(site, _meeting(site, name, day, start), options.chosen_people(site, ids, None), status, reason)
    say(tr("Marked {status}.").format(status=tr(status)))


@class_group.command("clear")
@class_argument
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@_which_meeting
def clear_marks(name: str, ids: tuple[str, ...], day: date | None, start: time | None) -> None:
    """Take away people's marks, however they were made. In a roll that was taken, they are then absent."""
    from attendance.classes import marks

    site = open_site()
    marks.clear(site, _meeting(site, name, day, start), options.chosen_people(site, ids, None))
    say(tr("Cleared."))


@class_group.command()
@class_argument
@_which_meeting
@json_option
def finish(name: str, day: date | None, start: time | None, as_json: bool) -> None:
    """Finish a roll, so that members who have no mark are absent, then list who is missing."""
    from attendance.classes import marks

    site = open_site()
    meeting = _meeting(site, name, day, start)
    marks.finish(site, meeting)
    _show_missing(site, meeting, as_json)


@class_group.command()
@class_argument
@_which_meeting
@click.option("--note", default="", help="Why.")
@click.option("--undo", is_flag=True, help="Reinstate it.")
def cancel(name: str, day: date | None, start: time | None, note: str, undo: bool) -> None:
    """Cancel a meeting, so that it counts for no one."""
    from attendance.classes import meetings

    site = open_site()
    meeting = meetings.cancel(site, _meeting(site, name, day, start), note, cancelled=not undo)
    message = tr("Reinstated the meeting on {day}.") if undo else tr("Cancelled the meeting on {day}.")
    say(message.format(day=meeting.day))
