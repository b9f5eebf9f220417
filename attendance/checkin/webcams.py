"""The attached webcams, and words for a camera that gives no picture. Importing it loads no vision library."""

import sys

from recognition.sources import webcams
from recognition.sources.webcam_access import ask_permission as ask_permission
from recognition.sources.webcams import attached as attached
from recognition.sources.webcams import is_webcam as is_webcam
from recognition.sources.webcams import name_in as name_in
from resources.language import tr

_TROUBLES = {
    "lost": tr("{name} gives no picture."),
    "frozen": tr("The picture from {name} has frozen."),
    "unplugged": tr("{name} is not plugged in."),
    "busy": tr("{name} is in use by another program."),
    "forbidden": tr("Rollbook is not allowed to use {name}."),
    "asking": tr("Rollbook is waiting for permission to use {name}."),
    "ambiguous": tr("{name} cannot be told from an identical webcam."),
}
_HOW_TO_ALLOW = {
    "win32": tr("In Settings, under Privacy & security, Camera, let desktop apps use the camera."),
    "darwin": tr("Allow it in System Settings, under Privacy & Security, Camera."),
}
_WEBCAM_ADVICE = {
    "unplugged": tr(
        "Plug the camera in. If it is not found in a new socket, move it back or choose it again."
    ),
    "busy": tr("Close the video call, or whatever else has the camera."),
    "forbidden": _HOW_TO_ALLOW.get(sys.platform, tr("Add this user to the video group, and log in again.")),
    "asking": tr("Allow it when the system asks."),
    "ambiguous": tr("Put it back in its old socket, or choose it again."),
}


def advice(state: str, source: str) -> str:
    """Says what to do about a camera in this state. Empty if nothing is wrong."""
    if state not in _TROUBLES:
        return ""
    if is_webcam(source):
        return _WEBCAM_ADVICE.get(state, tr("Check its cable, and that no other program is using it."))
    return tr("Check that the camera is on, and that the address, user name and password are right.")


def trouble(name: str, state: str, source: str) -> str:
    """Says what is wrong with a live camera, and what to do."""
    return f"{_TROUBLES[state].format(name=name)} {advice(state, source)}"


def lasting_source(source: str) -> str:
    """Turns a webcam's number or device file into a source that always means it. Other sources are unchanged."""
    return webcams.lasting_source(source, webcams.attached()) if is_webcam(source) else source
