"""The demo, which enrols, watches and reports on sample faces."""

from pathlib import Path

import click

from cli import window
from cli.base import progress_bar, root, say, show
from resources.language import tr


@root.command()
@click.option("--no-window", is_flag=True, help="Run in the terminal even if there is a display.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the report here, with no window.",
)
def demo(no_window: bool, output: Path | None) -> None:
    """Try Rollbook on sample faces. Needs no camera and no download."""
    if no_window or output or not window.has_display():
        in_terminal(output)
    else:
        window.open_window(demo=True)


def in_terminal(output: Path | None) -> None:
    from attendance import demo
    from attendance.checkin import punching, review
    from attendance.checkin.watching import read_recording
    from attendance.people import roster

    enrolling = tr("Enrolling {count} sample people from 5 photos each. {credit}")
    say(enrolling.format(count=len(demo.ENROLLED), credit=demo.CREDIT))
    with progress_bar(tr("Enrolling")) as progress:
        sample = click.get_current_context().with_resource(demo.Demo(progress))
    site = sample.site
    watching = tr("Watching {visitors} visitors in unseen photos; {strangers} of them are strangers.")
    say(watching.format(visitors=len(demo.VISITORS), strangers=len(demo.STRANGERS)))
    for _, step in sample.watcher().run(read_recording(sample.video)):
        for receipt in step.receipts:
            say("  " + tr("Recorded {name}").format(name=receipt.person.name))
    arrived = {person.uuid: f"{at:%H:%M}" for person, at in punching.arrivals(site)}
    rows = (
        {"person_id": one.person_id, "name": one.name, "arrived": arrived.get(one.uuid, tr("not recorded"))}
        for one in roster.everyone(site)
    )
    show(rows, as_json=False)
    unsure = len(review.waiting(site))
    say(tr("Unsure sightings, which wait for review and count for nothing: {unsure}.").format(unsure=unsure))
    say(
        tr(
            "The demo uses the basic engine, which is the weaker one. `rollbook models install` gets the better."
        )
    )
    click.echo(tr("The report is kept at {path}").format(path=sample.keep_report(output)))
