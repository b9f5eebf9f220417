"""The shifts and supervisors that a roster names: finding them, and giving them to its people."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from attendance import names
from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.clock import EARLIEST, LATEST, Clock
from attendance.errors import AttendanceError
from attendance.imports.rosters.reading import Job
from attendance.schedules import assignments
from attendance.site import Right, Site
from attendance.timekeeping.planner import grouped, last_day_of
from resources.language import tr
from storage.tables.hours.schedules import Rotation, Shift
from storage.tables.people import Person


class NewShift(NamedTuple):
    schedule: Shift | Rotation
    crew: str
    first: date


class NewJob(NamedTuple):
    """What changes for one person. None is no change."""

    shift: NewShift | None = None
    supervisor: Account | None = None

    def in_words(self) -> list[str]:
        said = []
        if self.shift:
            name = " · ".join(filter(None, (self.shift.schedule.name, self.shift.crew)))
            said.append(tr("shift: {name} from {day}").format(name=name, day=self.shift.first))
        if self.supervisor:
            said.append(tr("supervisor: {name}").format(name=self.supervisor.name))
        return said


class Finder:
    """Looks up what rows name, reading the site's schedules and accounts only once. Shifts start on ``since``."""

    def __init__(self, site: Site, since: date) -> None:
        site.require(Right.PEOPLE)
        self._since, self._clock = since, Clock(site)
        self._schedules, self._leaders = assignments.choices(site, since), accounts.leaders(site)
        self._assigned = grouped(assignments.listing(site), "person")
        self._supervisors = accounts.supervisors(site)

    def changes(self, person: Person, job: Job) -> NewJob:
        """Returns what a row changes for someone. Raises if it names something that the site lacks."""
        causes, shift, supervisor = [], None, None
        try:
            shift = self._shift(person, job) if job.shift or job.rotation else None
        except AttendanceError as error:
            causes.append(str(error))
        if job.supervisor and not (supervisor := names.named(self._leaders, job.supervisor)):
            cause = tr(
                "No account named {name} can supervise. An owner can add one under Accounts. "
                "Or empty the cell."
            )
            causes.append(cause.format(name=job.supervisor[:60]))
        if causes:
            raise AttendanceError(" ".join(causes))
        return NewJob(shift, None if supervisor == self._supervisors.get(person.uuid) else supervisor)

    def _shift(self, person: Person, job: Job) -> NewShift | None:
        if job.shift and job.rotation:
            raise AttendanceError(tr("It has both a shift and a rotation."), tr("Empty one of them."))
        missing = tr("There is no shift or rotation named {name}.")
        schedule = names.require(self._schedules, job.shift or job.rotation, missing)
        crews = (
            {name.casefold(): name for name, _ in schedule.crews} if isinstance(schedule, Rotation) else {}
        )
        crew = crews.get(job.crew.casefold(), "")
        if crews and not crew:
            cause = tr("{name} needs one of its crews: {crews}.")
            raise AttendanceError(cause.format(name=schedule.name, crews=", ".join(crews.values())))
        if job.crew and not crews:
            raise AttendanceError(
                tr("{name} has no crews.").format(name=schedule.name), tr("Empty that cell.")
            )
        first = max(self._since, person.employed_from or EARLIEST)
        # Only a lasting assignment is compared, so that importing again wipes out no cover and no planned move.
        lasting = [
            (one.schedule, one.crew)
            for one in self._assigned[person.uuid]
            if one.first <= first and not (one.last or one.as_well)
        ]
        has_left = (last_day_of(person, self._clock) or LATEST) < first
        return (
            None if has_left or lasting[-1:] == [(schedule.uuid, crew)] else NewShift(schedule, crew, first)
        )


def give(site: Site, jobs: Iterable[tuple[Person, NewJob]]) -> None:
    site.require(Right.PEOPLE)
    shifts, teams = defaultdict(list), defaultdict(list)
    for person, job in jobs:
        shifts[job.shift].append(person)
        teams[job.supervisor].append(person)
    for shift, whom in shifts.items():
        if shift:
            assignments.assign(site, shift.schedule, whom, shift.first, crew=shift.crew)
    for account, whom in teams.items():
        if account:
            accounts.set_supervisors(site, whom, account)
