"""Reviews several sightings at once."""

from collections.abc import Sequence

from attendance.checkin import review
from attendance.checkin.punching import Sighting
from attendance.progress import Progress
from attendance.site import Site


def dismiss_all(site: Site, sightings: Sequence[Sighting], progress: Progress) -> None:
    """Dismisses the sightings in one transaction, so that a failure or a cancellation dismisses none."""
    with site.store.write():
        for done, sighting in enumerate(sightings):
            progress(done, len(sightings))
            review.dismiss(site, sighting)
