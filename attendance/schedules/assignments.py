"""Which shift or rotation each person works, and between which dates."""

from collections.abc import Sequence
from datetime import date

from attendance import names
from attendance.clock import Clock
from attendance.errors import AttendanceError
from attendance.schedules import versions
from attendance.site import Site
from attendance.timekeeping import changes
from storage.tables import schedules
from storage.tables.people import Person
from storage.tables.schedules import ASSIGNMENTS, Rotation, Shift
from storage.tables.schedules import Assignment as Assignment

NO_SHIFT = "no shift"


def choices(site: Site, day: date | None = None) -> list[Shift | Rotation]:
    """Everything that someone can be assigned to."""
    return versions.everything(site, day)


def require(site: Site, name: str, day: date | None = None) -> Shift | Rotation:
    return names.require(choices(site, day), name, "shift or rotation")


def listing(site: Site, person: Person | None = None) -> list[Assignment]:
    """Oldest first. Where two overlap, the later in this list wins."""
    return ASSIGNMENTS.find(site.store, person=person.uuid) if person else ASSIGNMENTS.find(site.store)


def on(site: Site, day: date) -> dict[str, Assignment]:
    """The assignment in force for each person's UUID."""
    return {a.person: a for a in schedules.assignments_between(site.store, day, day)}


def schedule_names(site: Site) -> dict[str | None, str]:
    """The name for each value of ``Assignment.schedule``."""
    return {None: NO_SHIFT, **{schedule.uuid: schedule.name for schedule in choices(site)}}


def _crew(schedule: Shift | Rotation | None, crew: str) -> str:
    crews = {name.casefold(): name for name, _ in schedule.crews} if isinstance(schedule, Rotation) else {}
    if not crews and crew:
        raise AttendanceError("There are no crews to choose from. Leave the crew out.")
    if crews and names.tidy(crew).casefold() not in crews:
        raise AttendanceError(f"Choose one of the rotation's crews: {', '.join(crews.values())}.")
    return crews.get(names.tidy(crew).casefold(), "")


def assign(
    site: Site,
    schedule: Shift | Rotation | None,
    people: Sequence[Person],
    first: date | None = None,
    last: date | None = None,
    *,
    crew: str = "",
    preview: bool = False,
) -> changes.Effect:
    """From today unless given. A schedule of None leaves them with no shift."""
    first, crew = first or Clock(site).today(), _crew(schedule, crew)
    whom = dict.fromkeys(person.uuid for person in people)
    if not whom:
        raise AttendanceError("Choose at least one person.")
    new = [Assignment(uuid, schedule.uuid if schedule else None, crew, first, last) for uuid in whom]
    detail = f"{schedule.name if schedule else NO_SHIFT} {crew}".strip()
    return changes.make(
        site,
        "assign shift",
        detail,
        lambda: ASSIGNMENTS.save(site.store, new),
        first,
        last,
        whom,
        preview,
        personal=True,
    )


def add_gap(site: Site, person: Person, first: date, last: date) -> None:
    """For someone who left and came back."""
    ASSIGNMENTS.save(site.store, [Assignment(person.uuid, None, "", first, last)])


def remove(site: Site, assignment: Assignment, *, preview: bool = False) -> changes.Effect:
    """As if it had never been made."""
    return changes.make(
        site,
        "remove assignment",
        schedule_names(site)[assignment.schedule],
        lambda: ASSIGNMENTS.delete(site.store, uuid=assignment.uuid),
        assignment.first,
        assignment.last,
        {assignment.person},
        preview,
        personal=True,
    )
