"""What is known about people's faces, without loading any vision library."""

from collections.abc import Collection
from contextlib import suppress
from statistics import median

from attendance.errors import AttendanceError
from attendance.faces import models
from attendance.people.roster import Person, everyone
from attendance.site import Right, Site
from resources.language import mark, tr
from storage.errors import StorageError
from storage.tables import people
from storage.tables.biometric import faces, twins

_PUNCHES_COMPARED = 10
_DRIFT_RATIO = 1.4


def sample_counts(site: Site) -> dict[str, int]:
    """Counts each person's samples, by UUID. People with none are left out."""
    site.require(Right.NAMES, at_door=True)
    counts = faces.sample_counts(site.store).items()
    return dict(site.within_reach(Right.NAMES, counts, lambda pair: pair[0]))


def pictures(site: Site, person: Person) -> list[bytes]:
    """Returns a person's samples as JPEG files, the oldest first."""
    site.require(Right.ATTENDANCE)
    site.require(Right.NAMES, person=person.uuid)
    return [jpeg for _, jpeg in faces.crops(site.store, site.vault, person.uuid)]


def portraits(site: Site, uuids: Collection[str]) -> dict[str, bytes]:
    """Returns people's first samples as JPEG files, by UUID. Leaves out those out of reach or not readable."""
    site.require(Right.ATTENDANCE)
    found = {}
    if wanted := sample_counts(site).keys() & uuids:
        with suppress(StorageError):
            vault = site.vault
            for uuid in wanted:
                with suppress(StorageError, StopIteration):
                    found[uuid] = next(faces.crops(site.store, vault, uuid))[1]
    return found


def twins_of(site: Site, person: Person) -> list[Person]:
    site.require(Right.ATTENDANCE)
    site.require(Right.NAMES, person=person.uuid)
    uuids = site.within_reach(Right.NAMES, twins.of(site.store, person.uuid), str)
    return [twin for uuid in uuids if (twin := people.by_uuid(site.store, uuid))]


def mark_twins(site: Site, one: Person, other: Person, *, alike: bool = True) -> None:
    """Marks or unmarks two people as twins. Twins may both be enrolled, and then always give a PIN."""
    site.require(Right.PEOPLE)
    if one.uuid == other.uuid:
        raise AttendanceError(tr("Twins are two different people."))
    with site.store.write():
        twins.mark(site.store, one.uuid, other.uuid, alike=alike)
        for person in (one, other):
            site.audit(mark("mark as twin") if alike else mark("unmark as twin"), person=person.uuid)


def needing_fresh_samples(site: Site) -> list[Person]:
    """Lists the people whose scores have sunk since enrolment. Samples are never renewed from live faces."""
    site.require(Right.NAMES, at_door=True)
    scores = faces.scores_since_enrolment(site.store, models.best_engine(site), _PUNCHES_COMPARED)
    sinking = {
        person for person, first, last in scores if 1 - median(last) > _DRIFT_RATIO * (1 - median(first))
    }
    return [person for person in everyone(site) if person.uuid in sinking and not person.archived_at]
