"""The command that lists this computer's webcams."""

from cli.base import json_option, root, show
from resources.language import tr


@root.group()
def cameras() -> None:
    """List webcams."""


@cameras.command()
@json_option
def attached(as_json: bool) -> None:
    """List the attached webcams. Each source is for "watch", and means the same webcam after a replug."""
    from attendance.checkin import webcams

    rows = [{"name": webcam.name, "source": webcam.source} for webcam in webcams.attached()]
    show(rows, as_json, tr("No webcam was found."))
