"""Which shift or rotation each person works, and between which dates."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any

from attendance import names
from attendance.clock import Clock
from attendance.errors import AttendanceError
from attendance.schedules.versions import choices as choices
from attendance.site import Site
from attendance.timekeeping import changes
from resources.language import mark, tr
from storage.tables import schedules
from storage.tables.people import Person
from storage.tables.schedules import ASSIGNMENTS, Rotation, Shift
from storage.tables.schedules import Assignment as Assignment


def require(site: Site, name: str, day: date | None = None) -> Shift | Rotation:
    return names.require(choices(site, day), name, tr("There is no shift or rotation named {name}."))


def listing(site: Site, person: Person | None = None) -> list[Assignment]:
    """Returns the assignments, oldest first. Where two overlap, the later one wins."""
    return ASSIGNMENTS.find(site.store, person=person.uuid) if person else ASSIGNMENTS.find(site.store)


def on(site: Site, day: date) -> dict[str, Assignment]:
    """The assignment in force for each person's UUID."""
    return {a.person: a for a in schedules.assignments_between(site.store, day, day)}


def schedule_names(site: Site) -> dict[str | None, str]:
    """The name for each value of ``Assignment.schedule``."""
    return {None: tr("no shift"), **{schedule.uuid: schedule.name for schedule in choices(site)}}


def _crew(schedule: Shift | Rotation | None, crew: str) -> str:
    crews = {name.casefold(): name for name, _ in schedule.crews} if isinstance(schedule, Rotation) else {}
    if not crews and crew:
        raise AttendanceError(tr("There are no crews to choose from."), tr("Leave the crew out."))
    if crews and names.tidy(crew).casefold() not in crews:
        cause = tr("Choose one of the rotation's crews: {crews}.")
        raise AttendanceError(cause.format(crews=", ".join(crews.values())))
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
    """Gives people a schedule, from today unless given. None leaves them with no shift."""
    first, crew = first or Clock(site).today(), _crew(schedule, crew)
    whom = dict.fromkeys(person.uuid for person in people)
    if not whom:
        raise AttendanceError(tr("Choose at least one person."))
    new = [Assignment(uuid, schedule.uuid if schedule else None, crew, first, last) for uuid in whom]
    write = partial(ASSIGNMENTS.save, site.store, new)
    facts: dict[str, Any] = {"name": schedule.name, "crew": crew} if schedule else {"code": mark("no shift")}
    return changes.make(site, mark("assign shift"), write, first, last, whom, preview, personal=True, **facts)


def change_date(
    site: Site,
    shift: Shift | None,
    person: Person,
    day: date,
    *,
    as_well: bool = False,
    preview: bool = False,
) -> changes.Effect:
    """Gives someone a shift on one date, whatever the weekday, instead of their own or as well. None is a day off."""
    change = Assignment(
        person.uuid, shift.uuid if shift else None, "", day, day, as_well=as_well, one_date=True
    )
    write = partial(ASSIGNMENTS.save, site.store, [change])
    facts: dict[str, Any] = {"name": shift.name} if shift else {"code": mark("off")}
    action = mark("add shift for one date") if as_well else mark("change shift for one date")
    return changes.make(site, action, write, day, day, {person.uuid}, preview, personal=True, **facts)


def add_gap(site: Site, person: Person, first: date, last: date) -> None:
    """Gives someone no shift for the dates between leaving and coming back."""
    ASSIGNMENTS.save(site.store, [Assignment(person.uuid, None, "", first, last)])


def remove(site: Site, assignment: Assignment, *, preview: bool = False) -> changes.Effect:
    """Removes an assignment as if it had never been made."""
    write = partial(ASSIGNMENTS.delete, site.store, uuid=assignment.uuid)
    span, name = (assignment.first, assignment.last), schedule_names(site)[assignment.schedule]
    return changes.make(
        site, mark("remove assignment"), write, *span, {assignment.person}, preview, personal=True, name=name
    )
