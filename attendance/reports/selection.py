"""Whom a report is about."""

from dataclasses import dataclass
from datetime import date

from attendance import settings
from attendance.errors import AttendanceError
from attendance.people import roster
from attendance.people.roster import Person
from attendance.reports.table import Column
from attendance.site import Site
from resources.language import tr, trn
from storage.tables import classes
from storage.tables.classes import Course

PERSON_COLUMNS = (
    Column("person_id", tr("ID")),
    Column("name", tr("Name")),
    Column("department", tr("Department")),
)


@dataclass(frozen=True, slots=True)
class Who:
    """People who meet every condition that is given."""

    department: str | None = None
    course: Course | None = None
    person_ids: tuple[str, ...] = ()

    def people(self, site: Site, first: date, last: date) -> list[Person]:
        chosen = [roster.require(site, id_) for id_ in dict.fromkeys(self.person_ids)]
        chosen = chosen or roster.everyone(site)
        if self.department is not None:
            wanted = roster.tidy(self.department).casefold()
            if wanted and wanted not in map(str.casefold, roster.departments(site)):
                cause = tr("No one is in the department {department}.")
                raise AttendanceError(cause.format(department=self.department))
            chosen = [person for person in chosen if person.department.casefold() == wanted]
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
