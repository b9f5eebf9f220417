"""The types of leave, their allowances and the leave year."""

from typing import cast

from attendance.clock import hours_and_minutes
from attendance.pay import leave_types, leave_year
from attendance.pay.leave_types import Changes, Terms
from attendance.vocabulary.leave_words import kind_text
from gui.admin.dialogs import EditDialog
from gui.admin.time_off.years import YearChoice
from gui.admin.views import AdminPage, View, job
from gui.jobs import Work
from gui.widgets.basic import button, field, row
from gui.widgets.date_fields import DateField, HoursField
from gui.widgets.dialogs import confirm
from gui.widgets.fields import check_box, row_button
from gui.widgets.tables import Column, Table
from gui.widgets.words import with_name
from resources.language import tr


def _hours(minutes: int | None) -> str:
    return tr("None") if minutes is None else hours_and_minutes(minutes)


class TypesView(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._year = YearChoice(self)
        columns: list[Column[Terms]] = [
            Column(tr("Type"), lambda one: kind_text(one.name)),
            Column(tr("Paid"), lambda one: tr("Paid") if one.paid else tr("Unpaid"), 140),
            Column(
                tr("Hours a year"), lambda one: _hours(one.yearly), 170, True, lambda one: one.yearly or 0
            ),
            Column(
                tr("Most carried over"),
                lambda one: _hours(one.carry_over or None),
                190,
                True,
                lambda one: one.carry_over,
            ),
        ]
        self.table = Table(tr("Leave types"), columns, identity=lambda one: one.name)
        self.table.chosen.connect(self._edit)
        self.offer(
            button(tr("Start of the leave year…"), self._move_start, icon="calendar"),
            button(tr("Add a type"), self._edit, icon="add", kind="primary"),
        )
        change = row_button(self.table, tr("Change…"), self._edit, icon="edit")
        remove = row_button(self.table, tr("Remove…"), self._remove, icon="delete")
        self.stack(row(self._year, None), self.table, row(change, remove, None))

    def refresh(self) -> None:
        self._year.load(lambda year, _: leave_types.listing(self.site, year), self.table.set_rows)

    def _edit(self, old: Terms | None = None) -> None:
        site, year, shown = self.site, self._year.value, old or Terms("")
        text = tr("The hours hold from the leave year {year} on. Closed pay periods stay as they are.")
        title = with_name(tr("Change {name}"), kind_text(old.name)) if old else tr("Add a type of leave")
        dialog = EditDialog(self, title, text.format(year=self._year.years.name(year)), width=560)
        name = dialog.form.add(tr("Name"), field("", kind_text(shown.name)))
        paid = dialog.form.add("", check_box(tr("It is paid"), shown.paid))
        note = tr("Someone who joins or leaves during the year gets their share.")
        yearly = dialog.form.add(tr("Hours a year"), HoursField(shown.yearly, tr("No allowance")), note)
        note = tr("The most hours that come from the year before.")
        carried = dialog.form.add(tr("Carry over"), HoursField(shown.carry_over or None, tr("None")), note)

        def read() -> Work[object]:
            typed = shown.name if name.text() == kind_text(shown.name) else name.text()
            new = Terms(typed, paid.isChecked(), yearly.value, carried.value or 0)
            if old is None:
                return job(leave_types.add, site, new, year)
            edited = {key: value for key, value in new._asdict().items() if value != getattr(old, key)}
            return job(leave_types.save, site, old.name, year, **cast(Changes, edited))

        dialog.save(read, tr("Saved."))

    def _remove(self, terms: Terms) -> None:
        title, text = (
            with_name(tr("Remove {name}?"), kind_text(terms.name)),
            tr("Its allowances are removed too."),
        )
        remove = job(leave_types.remove, self.site, terms.name)
        confirm(self, title, text, tr("Remove"), lambda: self.act(remove, tr("Removed.")), danger=True)

    def _move_start(self) -> None:
        text = tr("Every leave year starts on this day and month. All balances are worked out again.")
        dialog = EditDialog(self, tr("Start of the leave year"), text)
        years = self._year.years
        start = dialog.form.add(tr("Starts on"), DateField(years.span(years.of(self.today))[0]))
        dialog.save(
            lambda: job(leave_year.start_on, self.site, start.value.month, start.value.day), tr("Saved.")
        )
