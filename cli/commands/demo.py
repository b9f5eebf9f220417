"""The demo, in the window or in the terminal."""

from pathlib import Path

import click

from cli import reporting, window
from cli.base import progress_bar, root, say, show
from resources.language import tr

_SHOWN = "person_id", "name", "shift", "status", "first_in"


@root.command()
@click.option("--no-window", is_flag=True, help="Run in the terminal even if there is a display.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the day's report here, with no window.",
)
def demo(no_window: bool, output: Path | None) -> None:
    """Try Rollbook on a made-up organisation. Needs no camera and no download."""
    if no_window or output or not window.has_display():
        in_terminal(output)
    else:
        window.open_window(demo=True)


def in_terminal(output: Path | None) -> None:
    """Enrols the made-up workplace, records the people in its film, and prints the day so far."""
    from attendance import reports
    from attendance.checkin import cameras, review
    from attendance.checkin.watching import Watcher, read_recording
    from attendance.clock import DAY, Clock
    from attendance.demo import cast, faces, organisation
    from attendance.demo.site import remove_abandoned
    from attendance.faces.gallery import Gallery
    from attendance.reports.output.saving import check_format
    from attendance.timekeeping import exceptions

    if output:
        check_format(output)
    remove_abandoned()
    enrolling = tr("Enrolling {count} made-up people from 5 photos each. {credit}")
    say(enrolling.format(count=cast.COUNT, credit=faces.CREDIT))
    with progress_bar(tr("Enrolling")) as progress:
        site = click.get_current_context().with_resource(organisation.build("workplace", progress))
    watching = tr("Watching {visitors} visitors in unseen photos; {strangers} of them are strangers.")
    say(watching.format(visitors=len(cast.FILM), strangers=len(cast.STRANGERS)))
    watcher = Watcher(site, Gallery(site), cameras.listing(site)[0].post, turn=False, start=site.now())
    for _, step in watcher.run(read_recording(organisation.film(site))):
        for receipt in step.receipts:
            say("  " + tr("Recorded {name}").format(name=receipt.person.name))
    today = Clock(site).today()
    table = reports.daily(site, today, today)
    columns = [(number, one) for number, one in enumerate(table.columns) if one.name in _SHOWN]
    show(
        (
            {one.label: reports.as_text(one.kind, cells[number]) for number, one in columns}
            for cells in table.rows
        ),
        as_json=False,
    )
    unsure = len(review.waiting(site))
    say(tr("Unsure sightings, which wait for review and count for nothing: {unsure}.").format(unsure=unsure))
    to_clear = len(exceptions.between(site, last=today - DAY))
    say(tr("Exceptions to clear before the last pay period can close: {count}.").format(count=to_clear))
    say(
        tr(
            "The demo uses the basic engine, which is the weaker one. `rollbook models install` gets the better."
        )
    )
    if output:
        reporting.save(table, output)
        click.echo(tr("The report is kept at {path}").format(path=output))
    else:
        say(tr("Nothing was kept. `rollbook demo -o report.xlsx` saves the day's report."))
