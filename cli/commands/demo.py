"""The whole job on sample faces."""

from pathlib import Path

import click

from cli import window
from cli.base import progress_bar, root, say, show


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

    say(f"Enrolling {len(demo.ENROLLED)} sample people from 5 photos each. {demo.CREDIT}")
    with progress_bar("Enrolling") as progress:
        sample = click.get_current_context().with_resource(demo.Demo(progress))
    site = sample.site
    say(
        f"Watching {len(demo.VISITORS)} visitors in unseen photos; {len(demo.STRANGERS)} of them are strangers."
    )
    for _, step in sample.watcher().run(read_recording(sample.video)):
        for receipt in step.receipts:
            say(f"  Recorded {receipt.person.name}")
    arrived = {person.uuid: f"{at:%H:%M}" for person, at in punching.arrivals(site)}
    show(
        (
            {
                "person_id": person.person_id,
                "name": person.name,
                "arrived": arrived.get(person.uuid, "not recorded"),
            }
            for person in roster.everyone(site)
        ),
        as_json=False,
    )
    say(f"Unsure sightings, which wait for review and count for nothing: {len(review.waiting(site))}.")
    say("The demo uses the basic engine, which is the weaker one. `rollbook models install` gets the better.")
    click.echo(f"The report is kept at {sample.keep_report(output)}")
