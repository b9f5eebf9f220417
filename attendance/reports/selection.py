"""Whom a report is about."""

from dataclasses import dataclass
from datetime import date

from attendance import settings
from attendance.errors import AttendanceError
from attendance.people import roster
from attendance.people.roster import Person
from attendance.reports.table import Column
from attendance.site import Site
from storage.tables import classes
from storage.tables.classes import Course

PERSON_COLUMNS = Column("person_id", "ID"), Column("name", "Name"), Column("department", "Department")


@dataclass(frozen=True, slots=True)
class Who:
    """People who meet every condition that is given."""

    department: str | None = None
    course: Course | None = None
    person_ids: tuple[str, ...] = ()

    def people(self, site: Site, first: date, last: date) -> list[Person]:
        chosen = [roster.require(site, id_) for id_ in dict.fromkeys(self.person_ids)] or roster.everyone(
            site
        )
        if self.department is not None:
            wanted = roster.tidy(self.department).casefold()
            if wanted and wanted not in map(str.casefold, roster.departments(site)):
                raise AttendanceError(f"No one is in the department {self.department}.")
            chosen = [person for person in chosen if person.department.casefold() == wanted]
        if self.course:
            members = {
                m.person for m in classes.memberships_between(site.store, self.course.uuid, first, last)
            }
            chosen = [person for person in chosen if person.uuid in members]
        return chosen

    def subtitle(self, site: Site, first: date, last: date) -> str:
        parts = (
            settings.ORGANISATION.get(site),
            str(first) if first == last else f"{first} to {last}",
            self.department,
            self.course.name if self.course else "",
            ", ".join(self.person_ids) if len(self.person_ids) <= 5 else f"{len(self.person_ids)} people",
        )
        return " · ".join(filter(None, parts))


EVERYONE = Who()
