"""The kinds of exception, by their codes. Quick to import, so that the command line's help can list them."""

from typing import NamedTuple

from resources.language import mark, tr


class Kind(NamedTuple):
    title: str
    detail: str
    """The sentence in the list of exceptions."""
    note: str = ""
    """The words beside a day in the daily report."""


KINDS = {
    mark("incomplete"): Kind(
        tr("Punch missing"), tr("A punch is missing, so the day has no hours. Punched at {times}.")
    ),
    mark("unpaired"): Kind(
        tr("In or out unpaired"),
        tr("An in or out has no pair, so hours may be missing. Punched at {times}."),
        tr("a punch has no pair"),
    ),
    mark("outside shift"): Kind(
        tr("Outside any shift"), tr("Punched outside any shift at {times}."), tr("punches outside any shift")
    ),
    mark("on leave"): Kind(
        tr("Punched on leave"), tr("Punched while on leave at {times}."), tr("punched while on leave")
    ),
    mark("short"): Kind(
        tr("Short day"), tr("The day is over an hour short. Punched at {times}."), tr("short day")
    ),
    mark("long"): Kind(tr("Long day"), tr("The day is unusually long. Punched at {times}."), tr("long day")),
    mark("paid while out"): Kind(
        tr("Paid while out"),
        tr("Over an hour that was punched out is paid. Punched at {times}."),
        tr("paid while out"),
    ),
    mark("doubtful"): Kind(
        tr("Unclear punches"), tr("The punches at {times} can be read in two ways."), tr("unclear punches")
    ),
    mark("after closing"): Kind(
        tr("After closing"),
        tr("Punches came after the period was closed, and are not counted: {times}."),
        tr("punches came after closing"),
    ),
    mark("unsure sighting"): Kind(
        tr("Unsure sighting"),
        tr("May have been seen at {time}. Sighting {sighting} counts only if accepted."),
    ),
    mark("kiosk down"): Kind(tr("Kiosk was down"), tr("No camera was working from {since} to {until}.")),
    mark("unknown ID"): Kind(tr("Unknown ID"), tr("No one has this ID. Imported punches at {times}.")),
}
