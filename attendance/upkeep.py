"""What has to happen by itself from time to time."""

import shutil

from attendance.site import Site

_LOW_BYTES = 200_000_000


def run(site: Site) -> list[str]:
    """Does whatever is due and returns plain warnings. Call it at start and hourly, off the GUI thread."""
    free = shutil.disk_usage(site.folder).free
    if free < _LOW_BYTES:
        return [f"The disk that holds {site.folder} has only {free // 10**6} MB free. Make room on it."]
    return []
