"""Which shift or rotation each person works, and between which dates."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from attendance import edits, names
from attendance.clock import Clock, check_dates
from attendance.errors import AttendanceError
from attendance.schedules import needless
from attendance.schedules.versions import choices as choices
from attendance.site import Right, Site
from attendance.timekeeping import changes
from attendance.timekeeping.planner import deciding, grouped
from resources.language import mark, tr
from storage import values
from storage.tables.hours import schedules
from storage.tables.hours.schedules import ASSIGNMENTS, Rotation, Shift
from storage.tables.hours.schedules import Assignment as Assignment
from storage.tables.people import Person


def require(site: Site, name: str, day: date | None = None) -> Shift | Rotation:
    return names.require(choices(site, day), name, tr("There is no shift or rotation named {name}."))


def listing(site: Site, person: Person | None = None) -> list[Assignment]:
    """Returns the assignments, oldest first. Where two overlap, the later one wins unless it is as well."""
    site.require(Right.ATTENDANCE, person=person.uuid if person else None)
    found = ASSIGNMENTS.find(site.store, person=person.uuid) if person else ASSIGNMENTS.find(site.store)
    return site.within_reach(Right.ATTENDANCE, found, lambda one: one.person)


def on(site: Site, day: date) -> dict[str, list[Assignment]]:
    """Returns the assignments in force for each person's UUID: the one that won, then any that are as well."""
    site.require(Right.ATTENDANCE)
    held = schedules.assignments_between(site.store, day, day)
    found = grouped(site.within_reach(Right.ATTENDANCE, held, lambda one: one.person), "person")
    return {person: deciding(theirs, day) for person, theirs in found.items()}


def kind_of(assignment: Assignment) -> str:
    """Returns a code for how an assignment applies. It is empty for an ordinary one."""
    if assignment.as_well:
        return mark("as well")
    if assignment.one_date:
        return mark("instead") if assignment.schedule else mark("day off")
    return ""


def in_words(held: Sequence[Assignment], named: Mapping[str | None, str]) -> str:
    """Names one person's shifts from ``on``, such as "Day + Dinner". ``named`` is from ``schedule_names``."""
    worked = [" · ".join(filter(None, (named[one.schedule], one.crew))) for one in held if one.schedule]
    return " + ".join(worked) or (tr("Day off") if any(one.one_date for one in held) else "")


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
    as_well: bool = False,
    preview: bool = False,
) -> changes.Effect:
    """Gives people a schedule, from today unless given, instead of their own or as well. None is no shift.

    A shift for a single date is worked on that date, whatever its weekdays.
    Nothing is stored for anyone for whom it would change nothing, and the result's ``notes`` say why.
    """
    site.require(Right.SCHEDULES)
    first, crew = first or Clock(site).today(), _crew(schedule, crew)
    one_date = first == last and isinstance(schedule, Shift)
    uuid = schedule.uuid if schedule else None
    wanted = Assignment("", uuid, crew, first, last, as_well=as_well, one_date=one_date)
    return _give(site, wanted, people, preview)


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
    wanted = Assignment("", shift.uuid if shift else None, "", day, day, as_well=as_well, one_date=True)
    return _give(site, wanted, [person], preview)


def give_day_off(site: Site, people: Sequence[Person], day: date, *, preview: bool = False) -> changes.Effect:
    """Makes one date a day off for people. It uses no leave."""
    return _give(site, Assignment("", None, "", day, day, one_date=True), people, preview)


def _give(site: Site, wanted: Assignment, people: Sequence[Person], preview: bool) -> changes.Effect:
    """Stores a copy of ``wanted`` for each person for whom it changes something."""
    if wanted.one_date:
        # A change for one date corrects that day's hours, so it is a supervisor's to make, and no one's own.
        site.require(Right.CORRECT)
        for person in people:
            site.require(Right.CORRECT, person=person.uuid)
    check_dates(wanted.first, wanted.last)
    if not people:
        raise AttendanceError(tr("Choose at least one person."))
    if wanted.as_well and not wanted.schedule:
        raise AttendanceError(tr("Choose the shift that they work as well."))
    if wanted.one_date:
        action = mark("add shift for one date") if wanted.as_well else mark("change shift for one date")
    else:
        action = mark("assign shift as well") if wanted.as_well else mark("assign shift")
    with site.store.write(preview=preview):
        name = schedule_names(site).get(wanted.schedule)
        if name is None:
            raise edits.Removed(tr("It has been removed in the meantime, so nothing was saved."))
        facts: dict[str, Any] = {"name": name, "crew": wanted.crew}
        if not wanted.schedule:
            facts = {"code": mark("off") if wanted.one_date else mark("no shift")}
        new = {one.uuid: replace(wanted, person=one.uuid, uuid=values.new_uuid()) for one in people}
        left_out = needless.reasons(site, list(new.values()))
        whom = [uuid for uuid in new if uuid not in left_out]
        effect = changes.Effect(wanted.first)
        if whom:
            write = partial(ASSIGNMENTS.save, site.store, [new[uuid] for uuid in whom])
            effect = changes.make(
                site,
                action,
                write,
                wanted.first,
                wanted.last,
                dict.fromkeys(whom),
                preview,
                personal=True,
                **facts,
            )
    return replace(effect, notes=needless.notes(people, left_out), left_out=len(left_out))


def gaps(site: Site, person: Person) -> list[tuple[date, date]]:
    """Returns the first and last date of each stretch for which someone was given no shift, as by ``add_gap``."""
    theirs = listing(site, person)
    return [(one.first, one.last) for one in theirs if one.last and not (one.schedule or one.one_date)]


def add_gap(site: Site, person: Person, first: date, last: date) -> None:
    """Gives someone no shift for the dates between leaving and coming back."""
    site.require(Right.SCHEDULES)
    ASSIGNMENTS.save(site.store, [Assignment(person.uuid, None, "", first, last)])


def key_of(assignment: Assignment) -> str:
    """Returns a short name for an assignment, to type in a command."""
    return assignment.uuid[-10:]


def with_key(site: Site, key: str) -> Assignment:
    for assignment in listing(site):
        if key_of(assignment) == key.strip().lower():
            return assignment
    raise AttendanceError(tr("No assignment has the key {key}.").format(key=key))


def remove(site: Site, assignment: Assignment, *, preview: bool = False) -> changes.Effect:
    """Removes an assignment as if it had never been made."""
    if assignment.one_date:
        site.require(Right.CORRECT, person=assignment.person)
    else:
        site.require(Right.SCHEDULES)
    write = partial(ASSIGNMENTS.delete, site.store, uuid=assignment.uuid)
    span, name = (assignment.first, assignment.last), schedule_names(site)[assignment.schedule]
    return changes.make(
        site, mark("remove assignment"), write, *span, {assignment.person}, preview, personal=True, name=name
    )
