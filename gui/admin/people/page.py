"""The People page: a searchable list of everyone, with actions on those selected."""

from collections.abc import Callable, Sequence
from functools import partial

from attendance.access import accounts
from attendance.access.rights import Right
from attendance.faces.samples import needing_fresh_samples
from attendance.people import search
from attendance.people.roster import Person
from attendance.people.search import Entry
from gui.admin import teams
from gui.admin.past_imports import PastImports
from gui.admin.people import details, pins
from gui.admin.people.identifying import identify_photos
from gui.admin.people.importing import import_roster
from gui.admin.people.photos.choosing import enrol_photos
from gui.admin.people.record import Record
from gui.admin.shifts.assignments import assign
from gui.admin.views import AdminPage, View
from gui.context import Context
from gui.widgets.basic import EmptyState, button, holder, label, row
from gui.widgets.fields import (
    Choice,
    department_options,
    menu_button,
    row_button,
    search_field,
    while_selected,
)
from gui.widgets.tables import Column, Table
from gui.widgets.words import headcount, person_columns
from resources.language import tr

_SHOWN: dict[str, Callable[[Entry], bool]] = {
    tr("Everyone current"): lambda entry: not entry.person.archived_at,
    tr("No face yet"): lambda entry: not (entry.samples or entry.person.archived_at),
    tr("Need fresh samples"): lambda entry: entry.stale,
    tr("No PIN"): lambda entry: not (entry.has_pin or entry.person.archived_at),
    tr("Archived"): lambda entry: entry.person.archived_at is not None,
}
_FACES = (
    (tr("Not enrolled"), ("minus", "muted")),
    (tr("Enrolled"), ("success", "success")),
    (tr("Needs fresh samples"), ("warning", "warning")),
)


def _face(entry: Entry) -> tuple[str, tuple[str, str]]:
    return _FACES[2 if entry.stale else entry.samples > 0]


class Directory(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._entries: Sequence[Entry] = []
        self._supervisors: dict[str, str] = {}
        self._manages = self.may(Right.PEOPLE)
        self._search = search_field(self._filter)
        self._department = Choice(tr("Department"), department_options([]), self._filter)
        self._shown = Choice(tr("Show"), {name: name for name in _SHOWN}, self._filter)
        self._shown.setMinimumContentsLength(17)
        self._start = holder(
            row(
                button(tr("Import a roster…"), partial(import_roster, self), icon="upload"),
                button(tr("Enrol someone"), self.context.enrol, icon="camera", kind="primary"),
            )
        )
        self._empty = EmptyState("people", "", "", self._start)
        columns: list[Column[Entry]] = [
            *person_columns(lambda entry: entry.person),
            Column(tr("Department"), lambda entry: entry.person.department, 150),
            Column(tr("Shift"), lambda entry: entry.shift, 130),
            Column(tr("Supervisor"), lambda entry: self._supervisors.get(entry.person.uuid, ""), 130),
            Column(tr("Face"), lambda entry: _face(entry)[0], 190, icon=lambda entry: _face(entry)[1]),
            Column(tr("PIN"), lambda entry: tr("Yes") if entry.has_pin else tr("No"), 70),
        ]
        self.table = Table(
            tr("People"),
            columns if self._manages else columns[:3],
            empty=self._empty,
            many=True,
            identity=lambda e: e.person.uuid,
        )
        self.table.chosen.connect(self._open)
        self._count = label("", "muted")
        self._assign = button(tr("Assign a shift…"), lambda: assign(self, self._selected()), icon="clock")
        if self._manages:
            self.offer(
                menu_button(tr("More"), self._more, "more"),
                button(tr("Import…"), partial(import_roster, self), icon="upload"),
                button(
                    tr("Add a person"), partial(details.edit_person, self), icon="person-add", kind="primary"
                ),
            )
        enrol = button(tr("Enrol…"), lambda: self.context.enrol(self._selected()), icon="camera")
        issue = button(tr("New PINs…"), lambda: pins.issue_for(self, self._selected()), icon="keypad")
        show = row_button(self.table, tr("Open"), self._open, icon="person")
        team = button(
            tr("Set the supervisor…"), lambda: teams.choose_supervisor(self, self._selected()), icon="people"
        )
        acts = (
            self.needing(Right.PEOPLE, while_selected(self.table, one))
            for one in (enrol, issue, self._assign, team)
        )
        self.stack(
            row(self._search, self._department, self.needing(Right.PEOPLE, self._shown)),
            self.table,
            row(show, *acts, None, self._count),
        )

    def _more(self) -> dict[str, Callable[[], object]]:
        return {
            tr("Make PINs for everyone without one"): partial(pins.issue_lacking, self),
            tr("Enrol from photos…"): partial(enrol_photos, self),
            tr("Who is in a photo…"): partial(identify_photos, self),
            tr("Undo an import…"): lambda: self.page.open(PastImports(self.page)),
        }

    def _selected(self) -> list[Person]:
        return [entry.person for entry in self.table.selected()]

    def _open(self, entry: Entry) -> None:
        self.page.open(Record(self.page, entry.person))

    def refresh(self) -> None:
        site = self.site

        def read(_: object) -> tuple[list[Entry], dict[str, str]]:
            if not self._manages:
                return search.names(site), {}
            entries = search.everyone(site, {person.uuid for person in needing_fresh_samples(site)})
            return entries, {uuid: account.name for uuid, account in accounts.supervisors(site).items()}

        self.load(read, self._show)

    def _show(self, found: tuple[list[Entry], dict[str, str]]) -> None:
        self._entries, self._supervisors = found
        self._department.offer(department_options(self.page.basics.departments))
        self.table.setColumnHidden(3, self.school)
        self.table.setColumnHidden(4, not self._supervisors)
        self._assign.setVisible(self.may(Right.SCHEDULES) and not self.school)
        self._filter()

    def _filter(self) -> None:
        department, shown = self._department.value, _SHOWN[self._shown.value]
        found = search.search(self._entries, self._search.text(), lambda entry: entry.words)
        found = [entry for entry in found if shown(entry) and department in (None, entry.person.department)]
        anyone = bool(self._entries)
        self._start.setVisible(self._manages and not anyone)
        self._empty.title.setText(tr("No one matches") if anyone else tr("No one is here yet"))
        self._empty.text.setText(
            tr("Try fewer letters, or change what the lists above show.")
            if anyone
            else tr("Import a spreadsheet with a column of IDs and one of names, or enrol people one by one.")
            if self._manages
            else tr("The people in your team and your classes appear here. A manager chooses them.")
        )
        self.table.set_rows(found)
        self._count.setText(headcount(len(found)))


class PeoplePage(AdminPage):
    def __init__(self, context: Context) -> None:
        subtitle = tr("Open someone to see their calendar, face and PIN.")
        if not context.may(Right.PEOPLE):
            subtitle = tr("The people whom you look after. Open someone to see their record.")
        super().__init__(context, tr("People"), subtitle, Directory)
