"""The Shifts page, and its lists of shifts and rotations."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Generic, TypeVar

from attendance.access.rights import Right
from attendance.progress import Progress
from attendance.schedules import assignments, rotations, shifts
from attendance.schedules.rotations import Rotation
from attendance.schedules.shifts import Shift
from attendance.site import Site
from gui.admin.shifts.assignments import AssignmentsView, assign
from gui.admin.shifts.forms import edit_rotation, edit_shift
from gui.admin.shifts.rota import RotaView
from gui.admin.views import AdminPage, Tab, Tabs, View, job
from gui.context import Context
from gui.text import isolated
from gui.widgets.basic import EmptyState, button, row
from gui.widgets.dialogs import confirm, tell
from gui.widgets.fields import row_button
from gui.widgets.tables import Column, Table
from gui.widgets.words import weekday, weekdays, with_name
from resources.language import tr

S = TypeVar("S", bound=Shift | Rotation)


def _number_column(title: str, form: str, count: Callable[[S], int], width: int) -> Column[S]:
    return Column(title, lambda one: form.format(count=count(one)), width, right=True, order=count)


def _hours(shift: Shift) -> str:
    other = (f"{weekday(day)} {start}–{end}" for day, start, end, _ in shift.other_hours)
    return ", ".join((f"{shift.start:%H:%M}–{shift.end:%H:%M}", *other))


class _Schedules(View, Generic[S]):
    def __init__(
        self,
        page: AdminPage,
        add: str,
        columns: list[Column[S]],
        empty: EmptyState,
        listing: Callable[[Site], list[S]],
        remove: Callable[[Site, S], None],
    ) -> None:
        super().__init__(page)
        self._listing, self._removing = listing, remove
        self._people: Counter[str | None] = Counter()
        self.shifts: list[Shift] = []
        count: Column[S] = _number_column(tr("People"), "{count:,}", lambda one: self._people[one.uuid], 90)
        columns = [Column(tr("Name"), lambda one: one.name), *columns, count]
        self.table: Table[S] = Table(tr("Shifts"), columns, empty=empty, identity=lambda one: one.uuid)
        self.table.chosen.connect(self.edit)
        self.offer(button(add, self.edit, icon="add", kind="primary"))
        people = row_button(self.table, tr("Assign people…"), partial(assign, self, ()), icon="people")
        change = row_button(self.table, tr("Change…"), self.edit, icon="edit")
        delete = row_button(self.table, tr("Remove…"), self._remove, icon="delete")
        self.stack(self.table, row(people, change, delete, None))

    def edit(self, known: S | None = None) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        site, today = self.site, self.today

        def read(_: Progress) -> tuple[list[S], list[Shift], Counter[str | None]]:
            working = Counter(
                uuid
                for held in assignments.on(site, today).values()
                for uuid in {one.schedule for one in held}
            )
            return self._listing(site), shifts.listing(site), working

        def show(found: tuple[list[S], list[Shift], Counter[str | None]]) -> None:
            rows, self.shifts, self._people = found
            self.table.set_rows(rows)
            # The first shift is ready to have people assigned.
            if len(self.table.rows) == 1:
                self.table.selectRow(0)

        self.load(read, show)

    def _remove(self, one: S) -> None:
        remove = partial(self.act, job(self._removing, self.site, one), tr("Removed."))
        text = tr("It can be removed only if no one is assigned to it.")
        confirm(self, with_name(tr("Remove {name}?"), one.name), text, tr("Remove"), remove, danger=True)


class ShiftsView(_Schedules[Shift]):
    def __init__(self, page: AdminPage) -> None:
        minutes = tr("{count} min")
        columns: list[Column[Shift]] = [
            Column(tr("Hours"), _hours, 300),
            Column(tr("Days"), lambda shift: weekdays(shift.days), 180),
            _number_column(tr("Late after"), minutes, lambda shift: shift.grace, 120),
            _number_column(tr("Break"), minutes, lambda shift: shift.unpaid_break, 100),
        ]
        text = tr("Add a shift, then assign people to it. Only then can they be late or absent.")
        empty = EmptyState("clock", tr("No shifts yet"), text)
        super().__init__(page, tr("Add a shift"), columns, empty, shifts.listing, shifts.remove)

    def edit(self, known: Shift | None = None) -> None:
        edit_shift(self, known)


class RotationsView(_Schedules[Rotation]):
    def __init__(self, page: AdminPage) -> None:
        columns: list[Column[Rotation]] = [
            Column(tr("Pattern"), self._pattern, 440),
            Column(tr("Crews"), lambda rotation: ", ".join(name for name, _ in rotation.crews), 180),
        ]
        text = tr("Add one if people work a repeating pattern, such as two days, two nights and four off.")
        empty = EmptyState("refresh", tr("No rotations"), text)
        super().__init__(page, tr("Add a rotation"), columns, empty, rotations.listing, rotations.remove)

    def _pattern(self, rotation: Rotation) -> str:
        names: dict[str | None, str] = {shift.uuid: isolated(shift.name) for shift in self.shifts}
        return ", ".join(
            f"{len(list(same))} × {names.get(step, tr('Off'))}" for step, same in groupby(rotation.steps)
        )

    def edit(self, known: Rotation | None = None) -> None:
        if self.shifts:
            edit_rotation(self, self.shifts, known)
        else:
            tell(self, tr("Add a shift first"), tr("A rotation is a repeating list of shifts and days off."))


class ShiftsPage(AdminPage):
    def __init__(self, context: Context) -> None:
        tabs = (
            Tab(tr("Shifts"), ShiftsView, right=Right.SCHEDULES),
            Tab(tr("Rota"), RotaView),
            Tab(tr("Rotations"), RotationsView, right=Right.SCHEDULES),
            Tab(tr("Assignments"), AssignmentsView, right=Right.SCHEDULES),
        )
        super().__init__(
            context, tr("Shifts"), tr("Who is expected, and when."), lambda page: Tabs(page, tabs)
        )
