"""Whom a report is about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from operator import itemgetter

from attendance import settings
from attendance.errors import AttendanceError
from attendance.names import tidy
from attendance.people import roster
from attendance.people.roster import Person
from attendance.progress import Progress
from attendance.reports.output.table import Column
from attendance.site import Right, Site
from attendance.timekeeping import days
from attendance.timekeeping.days import Day
from resources.language import tr, trn
from storage.tables import people
from storage.tables.hours import periods
from storage.tables.school import classes
from storage.tables.school.classes import Course

PERSON_COLUMNS = (
    Column("person_id", tr("ID")),
    Column("name", tr("Name")),
    Column("department", tr("Department")),
)
CLOSED, PARTLY_CLOSED, DRAFT = tr("Closed"), tr("Partly closed"), tr("Draft")


class _Details:
    """People's IDs, names and departments over a range: as at closing on closed dates, and today's on the rest."""

    def __init__(self, site: Site, first: date, last: date) -> None:
        self._closed = [
            (period, {uuid: was for uuid, *was in periods.changed_people(site.store, period.uuid)})
            for period in periods.overlapping(site.store, first, last)
        ]
        self._changed = {uuid for _, changes in self._closed for uuid in changes}
        self.former_departments = {was[2] for _, changes in self._closed for was in changes.values()}
        self._last = last

    def has_changed(self, person: Person) -> bool:
        return person.uuid in self._changed

    def on(self, day: date, person: Person) -> Person:
        for period, changes in self._closed:
            if period.first <= day <= period.last and person.uuid in changes:
                person_id, name, department = changes[person.uuid]
                return replace(person, person_id=person_id, name=name, department=department)
        return person

    def owner(self, site: Site, person_id: str) -> str:
        """Returns the UUID of who had an ID on the last date, or else today, or else earlier in the range."""
        wanted = tidy(person_id)
        for period, changes in reversed(self._closed):
            for uuid, (had, *_) in changes.items():
                if had == wanted and (period.last >= self._last or not roster.find(site, wanted)):
                    return uuid
        return roster.require(site, person_id).uuid


@dataclass(frozen=True, slots=True)
class Who:
    """People who meet every condition that is given."""

    department: str | None = None
    course: Course | None = None
    person_ids: tuple[str, ...] = ()
    uuids: tuple[str, ...] = ()
    """Chooses people whatever their IDs were. With these, ``person_ids`` is only for the subtitle."""

    def people(self, site: Site, first: date, last: date) -> list[Person]:
        """Returns the people, with the ID, name and department that each had on the last date."""
        details = _Details(site, first, last)
        found = (details.on(last, person) for person in self._candidates(site, first, last, details))
        return [person for person in found if self._takes(person.department)]

    def days(
        self, site: Site, first: date, last: date, progress: Progress
    ) -> Iterator[list[tuple[Person, list[Day]]]]:
        """Yields each person's days, split wherever their ID, name or department changed.

        With a department, it leaves out the dates on which they were in another, and so no day is in two.
        """
        details = _Details(site, first, last)
        chosen = self._candidates(site, first, last, details)
        for person, found in days.between(site, chosen, first, last, progress):
            parts = [(person, found)]
            if details.has_changed(person):
                runs = groupby([(details.on(day.day, person), day) for day in found], itemgetter(0))
                parts = [
                    (then, [day for _, day in run]) for then, run in runs if self._takes(then.department)
                ]
            if found and parts:
                yield parts

    def _takes(self, department: str) -> bool:
        return self.department is None or people.department_key(department) == people.department_key(
            self.department
        )

    def _candidates(self, site: Site, first: date, last: date, details: _Details) -> list[Person]:
        """Returns, with today's details, the people who may meet the conditions on some date."""
        site.require(Right.REPORTS, course=self.course.uuid if self.course else None)
        if self.uuids or self.person_ids:
            uuids = self.uuids or [details.owner(site, id_) for id_ in self.person_ids]
            found_people = (people.by_uuid(site.store, uuid) for uuid in dict.fromkeys(uuids))
            chosen = [person for person in found_people if person]
            days.require_sight_of(site, chosen)
        else:
            everyone = roster.everyone(site, Right.REPORTS)
            chosen = sorted(everyone, key=lambda person: details.on(last, person).person_id)
        if self.department is not None:
            if not any(map(self._takes, {"", *roster.departments(site), *details.former_departments})):
                cause = tr("No one is in the department {department}.")
                raise AttendanceError(cause.format(department=self.department))
            chosen = [one for one in chosen if self._takes(one.department) or details.has_changed(one)]
        if self.course:
            found = classes.memberships_between(site.store, self.course.uuid, first, last)
            members = {membership.person for membership in found}
            chosen = [person for person in chosen if person.uuid in members]
        return chosen

    def subtitle(self, site: Site, first: date, last: date) -> str:
        count = len(self.person_ids)
        parts = (
            settings.ORGANISATION.get(site),
            str(first) if first == last else tr("{first} to {last}").format(first=first, last=last),
            self.department,
            self.course.name if self.course else "",
            ", ".join(self.person_ids) if count <= 5 else trn("{count} person", "{count} people", count),
        )
        return " · ".join(filter(None, parts))


EVERYONE = Who()


def state_of(site: Site, first: date, last: date) -> str:
    """Says whether these dates are closed. A school that closes no periods has no drafts, and gets ""."""
    site.require(Right.REPORTS)
    closed = periods.overlapping(site.store, first, last)
    if not closed:
        is_used = settings.KIND.get(site) != "school" or periods.PERIODS.find(site.store)
        return DRAFT if is_used else ""
    count = sum((min(one.last, last) - max(one.first, first)).days + 1 for one in closed)
    return CLOSED if count > (last - first).days else PARTLY_CLOSED


def holder_of(site: Site, person_id: str, first: date, last: date) -> Person:
    """Returns, with today's details, the person whom a report of these dates shows under an ID."""
    site.require(Right.REPORTS)
    uuid = _Details(site, first, last).owner(site, person_id)
    site.require(Right.REPORTS, person=uuid)
    return people.by_uuid(site.store, uuid) or roster.require(site, person_id)
