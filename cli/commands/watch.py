"""Recording attendance from a camera or a recording."""

import functools
import json
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.base import data_folder, json_option, open_site, root, say
from cli.commands.people.faces import open_gallery
from cli.failures import REMEDIES
from cli.options import MOMENT, together
from resources.language import tr

if TYPE_CHECKING:
    from attendance.checkin.punching import Receipt
    from attendance.checkin.watching import Frame, Watcher
    from attendance.faces.gallery import Gallery
    from attendance.site import Site

_ANSWER_SECONDS = 120


def _checking_start(command: Callable[..., None]) -> Callable[..., None]:
    """Makes a command refuse a --start that is not a valid time in the past, before it changes anything."""

    @functools.wraps(command)
    def checked(**options: Any) -> None:
        if options["start"]:
            from attendance.site import Site
            from attendance.timekeeping.corrections import past_instant

            with Site(data_folder()) as site:
                past_instant(site, options["start"])
        command(**options)

    return checked


source_options = together(
    click.option("--start", type=MOMENT, metavar="TIME", help="When a recording began, as 2026-03-02T09:00."),
    click.option(
        "--fps", type=click.FloatRange(0.001, 1000), help="Frames a second in a folder; 25 unless given."
    ),
    _checking_start,
)


@root.command()
@click.argument("source")
@source_options
@click.option(
    "--supervised", is_flag=True, help="Someone is watching a live camera, so ask for no head turn."
)
@click.option("--liveness", is_flag=True, help="In a recording, require a head turn both ways.")
@click.option(
    "--direction", type=click.Choice(["in", "out"]), help="The camera sees only entries, or only exits."
)
@click.option("--meeting", metavar="UUID", help="Take this class meeting's roll instead of work hours.")
@click.option(
    "--room", metavar="ROOM", help="It is at this room's door, and marks the class that is on there."
)
@json_option
def watch(source: str, as_json: bool, **options: Any) -> None:
    """Record attendance from a webcam, stream address, video file or folder of frames.

    A webcam is a number, or a source from "cameras attached".
    Prints each punch as soon as it is on disk. Stop a live source with Ctrl+C.
    """
    from attendance.checkin.greeting import greet
    from attendance.clock import Clock

    site = open_site()
    clock = Clock(site)

    def tell(receipt: "Receipt", frame: int) -> None:
        person, time = receipt.person, clock.local(receipt.punch.at)
        row = {"person_id": person.person_id, "name": person.name, "time": time.isoformat(), "frame": frame}
        line = f"{time:%Y-%m-%d %H:%M:%S}  {person.person_id}  {person.name}"
        if options["room"]:
            told = greet(site, receipt)
            row["class"] = told.course or None
            line += "  " + (
                tr("Not marked: no class of theirs is on here.") if told.has_no_class else told.course
            )
        click.echo(json.dumps(row) if as_json else line.rstrip())

    watch_source(site, source, tell, **options)


def watch_source(
    site: "Site",
    source: str,
    tell: Callable[["Receipt", int], None],
    *,
    start: datetime | None = None,
    fps: float | None = None,
    supervised: bool = False,
    liveness: bool = False,
    direction: Any = None,
    meeting: str | None = None,
    room: str | None = None,
) -> None:
    """Calls ``tell`` with each new punch and its frame, until the source ends or Ctrl+C is pressed."""
    from attendance.checkin import webcams
    from attendance.checkin.punching import Post
    from attendance.checkin.watching import Watcher, is_live, read_recording, safe_name, skip_future_frames
    from attendance.classes import meetings
    from attendance.classes.doors import door
    from attendance.clock import Clock
    from attendance.faces import models

    live = is_live(source) and not Path(source).is_dir()
    if supervised and liveness:
        raise click.UsageError(tr("Give --supervised or --liveness, not both."))
    if live and (start or fps):
        raise click.UsageError(tr("--start and --fps are for recordings, and this source is live."))
    if not live and not start and Path(source).exists():
        raise click.UsageError(tr("A recording needs --start TIME, which says when it began."))
    if meeting and room:
        raise click.UsageError(tr("Give --meeting or --room, not both."))
    room = "" if room is None else door.require_room(site, room)
    if meeting:
        meetings.get(site, meeting)
    source = webcams.lasting_source(source) if live else source
    gallery = open_gallery(site, wait=not live)
    if live and (fault := models.photo_check_fault(models.folder(site))):
        say(fault.worded(REMEDIES))
    post = Post(safe_name(source), direction or "unspecified", meeting, room)
    turn = not supervised if live else liveness
    began = start and Clock(site).instant(start)
    watcher = Watcher(site, gallery, post, turn=turn, start=began)
    frames = (
        _live_frames(source, gallery, watcher)
        if live
        else skip_future_frames(site, read_recording(Path(source), fps, say), began or site.now(), say)
    )
    if not gallery.serving.matcher.labels:
        say(tr("No one is enrolled yet, so everyone is a stranger."))
    queued, asked = 0, None
    for index, step in watcher.run(_until_interrupted(frames)):
        queued += sum(question.queued for question in step.questions)
        for receipt in step.receipts:
            if receipt.new:
                tell(receipt, index)
        side = next((view.side for view in step.views if view.side), None)
        if live and side and side != asked:
            say(tr("Turn your head to the left.") if side == "left" else tr("Turn your head to the right."))
        elif live and asked and not side and any(view.state == "turn" for view in step.views):
            say(tr("Look at the camera"))
        asked = side
    if queued:
        say(
            tr("Sightings that were not sure enough to count: {queued}. See: rollbook review list").format(
                queued=queued
            )
        )


def _until_interrupted(frames: "Iterator[Frame | None]") -> "Iterator[Frame | None]":
    """Yields frames until Ctrl+C. The current frame is finished, and undecided faces are kept for review."""
    import signal

    stopped: list[int] = []
    stops = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(stop, lambda number, _: stopped.append(number)) for stop in stops]
    try:
        for frame in frames:
            if stopped:
                return
            yield frame
    finally:
        for stop, handler in zip(stops, before, strict=True):
            signal.signal(stop, handler)


def _live_frames(source: str, gallery: "Gallery", watcher: "Watcher") -> "Iterator[Frame | None]":
    from attendance.checkin.watching import Camera, safe_name
    from attendance.checkin.webcams import ask_permission, trouble
    from attendance.errors import AttendanceError, explain
    from attendance.faces.gallery_updater import GalleryUpdater

    context, name = click.get_current_context(), safe_name(source)
    ask_permission(source)
    camera = Camera(source)
    context.call_on_close(camera.close)
    state = camera.state_after("connecting")
    if state == "asking":
        say(trouble(name, state, source))
        state = camera.state_after("asking", _ANSWER_SECONDS)
    if state != "running":
        raise AttendanceError(trouble(name, state, source))
    camera.on_state = lambda state: say(
        tr("{name} is back.").format(name=name)
        if state == "running"
        else tr("{problem} Retrying.").format(problem=trouble(name, state, source))
    )
    context.call_on_close(
        GalleryUpdater(gallery, lambda error: say(str(explain(error) or repr(error)))).close
    )
    say(tr("Watching {name}. Press Ctrl+C to stop.").format(name=name))

    def frames() -> "Iterator[Frame | None]":
        for frame in camera.frames():
            yield frame
            camera.next_frame = watcher.next_frame

    return frames()
