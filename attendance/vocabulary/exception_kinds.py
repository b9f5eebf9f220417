"""The kinds of exception, by their codes. Quick to import, so that the command line's help can list them."""

from typing import NamedTuple

from resources.language import mark, tr


class Kind(NamedTuple):
    title: str
    note: str = ""
    """The words beside a day in the daily report."""
    accept: str = tr("It is right")
    """What accepting it as it is means, for a button."""
    reason: str = tr("Checked, and it is right")
    """The reason for accepting it, unless another is given."""


KINDS = {
    mark("incomplete"): Kind(
        tr("Punch missing"),
        "",  # The status says so already.
        tr("Leave the day with no hours"),
        tr("The hours are not known"),
    ),
    mark("unpaired"): Kind(
        tr("In or out unpaired"), tr("a punch has no pair"), tr("Pay it from the first punch to the last")
    ),
    mark("outside shift"): Kind(tr("Outside any shift"), tr("punches outside any shift")),
    mark("on leave"): Kind(
        tr("Punched on leave"), tr("punched while on leave"), tr("Keep both the leave and the hours")
    ),
    mark("short"): Kind(tr("Short day"), tr("short day")),
    mark("brief"): Kind(tr("Brief visit"), tr("brief visit")),
    mark("long"): Kind(tr("Long day"), tr("long day")),
    mark("paid while out"): Kind(tr("Paid while out"), tr("paid while out")),
    mark("doubtful"): Kind(tr("Unclear day"), tr("unclear punches")),
    mark("after closing"): Kind(
        tr("After closing"),
        tr("punches came after closing"),
        tr("Leave these punches uncounted"),
        tr("The period was already paid"),
    ),
    mark("unsure sighting"): Kind(
        tr("Unsure sighting"), "", tr("Dismiss it, and make no punch"), tr("Not sure that it was them")
    ),
    mark("other face"): Kind(
        tr("Another face at the PIN"), "", tr("Keep the punch"), tr("They typed it themselves")
    ),
    mark("kiosk down"): Kind(tr("Kiosk was down"), "", tr("Leave the day as it is")),
    mark("unknown ID"): Kind(
        tr("Unknown ID"), "", tr("Leave these punches uncounted"), tr("Not one of our people")
    ),
}
VOID_REASON = tr("Not shown to be them")
"""The reason for voiding a punch of the kind "other face", unless another is given."""
SIGHTING_CAUSES = {
    "no turn": tr("The prompts were not followed, so it could have been a photo or a video."),
    "not live": tr(
        "The face matched, but may have been a photo or a screen. Poor light can also cause this."
    ),
    "cannot turn": tr("They give a PIN in place of a head turn. The face matched, but no PIN was typed."),
}
"""What a reviewer should know of a sighting whose face did match."""
