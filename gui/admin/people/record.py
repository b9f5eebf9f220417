"""One person's record."""

from collections.abc import Callable
from datetime import date
from functools import partial

from attendance.access.rights import Right
from attendance.people import search
from attendance.people.roster import Person
from gui.admin.people import details, privacy
from gui.admin.people.calendar import CalendarView
from gui.admin.people.face import FaceView
from gui.admin.people.marks import MarksView
from gui.admin.shifts.assignments import AssignmentsView
from gui.admin.time_off import LeaveView
from gui.admin.views import AdminPage, Tab, Tabs, job
from gui.text import isolated
from gui.widgets.basic import button
from gui.widgets.fields import menu_button
from gui.widgets.words import day_text
from resources.language import tr


class Record(Tabs):
    def __init__(
        self, page: AdminPage, person: Person, day: date | None = None, span: tuple[date, date] | None = None
    ) -> None:
        """``day`` is where the calendar opens, and ``span`` the dates for their classes, if not this term."""
        self.person = person
        tabs = (
            Tab(tr("Classes"), lambda page: MarksView(page, self.person, span), "school"),
            Tab(
                tr("Calendar"),
                lambda page: CalendarView(page, self.person, day or page.basics.clock.today()),
                right=Right.ATTENDANCE,
            ),
            Tab(tr("Face and PIN"), lambda page: FaceView(page, self.person), right=Right.PEOPLE),
            Tab(tr("Shifts"), lambda page: AssignmentsView(page, self.person), "workplace", Right.ATTENDANCE),
            Tab(tr("Leave"), lambda page: LeaveView(page, self.person), right=Right.ATTENDANCE),
        )
        super().__init__(page, tabs, person)
        if self.may(Right.PEOPLE):
            self.offer(
                button(tr("Edit details…"), lambda: details.edit_person(self, self.person), icon="edit"),
                menu_button(tr("More"), self._more, "more"),
            )

    def _more(self) -> dict[str, Callable[[], object]]:
        back, archive = (tr("Bring back…"), details.bring_back), (tr("Archive…"), details.archive)
        acts = (
            back if self.person.archived_at else archive,
            (tr("Export all their data…"), privacy.export),
            (tr("Erase the face…"), privacy.erase_face),
            *([(tr("Delete entirely…"), privacy.delete)] if self.may(Right.DELETE_PERSON) else []),
        )
        return {name: partial(act, self, self.person) for name, act in acts}

    def refresh(self) -> None:
        self._show(self.person)
        self.load(job(search.current, self.site, self.person), self._show)

    def _show(self, person: Person | None) -> None:
        if not person:
            self.page.back()
            return
        self.person = person
        # That tab's dialogs show the person's name, which may just have changed.
        for view in self.findChildren(FaceView):
            view.person = person
        archived = tr("Archived, last day {day}").format(day=day_text(person.employed_to))
        parts = (
            tr("ID {id}").format(id=person.person_id),
            person.department,
            person.email,
            person.payroll_number and tr("Payroll number {number}").format(number=person.payroll_number),
            person.archived_at and archived,
        )
        self.page.name(person.name, " · ".join(isolated(part) for part in parts if part))
