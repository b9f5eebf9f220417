"""Everyone's balances of leave."""

from functools import partial

from attendance.access.rights import Right
from attendance.clock import hours_and_minutes
from attendance.pay import leave_balances, leave_types
from attendance.pay.leave_balances import Balance
from attendance.people import search
from attendance.reports import Table as Report
from attendance.reports import leave as leave_report
from attendance.vocabulary.leave_words import kind_text
from gui.admin.dialogs import EditDialog
from gui.admin.sheets import save_button
from gui.admin.time_off.years import YearChoice
from gui.admin.views import AdminPage, View, job
from gui.jobs import Work
from gui.widgets.basic import EmptyState, label, row
from gui.widgets.date_fields import DateField, HoursField
from gui.widgets.fields import row_button, search_field
from gui.widgets.tables import Column, Table
from gui.widgets.words import person_columns, with_name
from resources.language import tr

_WIDTHS = {"carried": 110, "taken": 84, "booked": 118}


def _figure(name: str, title: str) -> Column[Balance]:
    def text(one: Balance) -> str:
        minutes = getattr(one, name)
        return hours_and_minutes(minutes) if minutes or name in ("allowance", "left") else ""

    def icon(one: Balance) -> tuple[str, str] | None:
        return ("warning", "error") if name == "left" and one.left < 0 else None

    return Column(
        title, text, _WIDTHS.get(name, 100), right=True, order=lambda one: getattr(one, name), icon=icon
    )


class BalancesView(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._rows: list[Balance] = []
        self._year, self._search = YearChoice(self), search_field(self._filter)
        columns: list[Column[Balance]] = [
            *person_columns(lambda one: one.person),
            Column(tr("Type"), lambda one: kind_text(one.kind), 100),
            *(_figure(name, title) for name, title in leave_report.FIGURES.items()),
        ]
        text = (
            tr("Give a type of leave its hours a year, under Leave types.") if self.may(Right.PAYROLL) else ""
        )
        empty = EmptyState("leave", tr("No balances to show"), text)
        self.table = Table(
            tr("Balances"), columns, empty=empty, identity=lambda one: (one.person.uuid, one.kind)
        )
        self.offer(save_button(self, self._report))
        self.stack(row(self._year, self._search, spacing=16), self.table)
        if self.may(Right.PAYROLL):
            self.table.chosen.connect(self._set_left)
            left = row_button(self.table, tr("Set the balance…"), self._set_left, icon="edit")
            own = row_button(self.table, tr("Their own allowance…"), self._allow, icon="person")
            hint = label(tr("For leave taken before you used Rollbook, set the balance."), "muted")
            self.stack(row(left, own, None, hint))

    def refresh(self) -> None:
        def show(found: list[Balance]) -> None:
            self._rows = found
            self._filter()

        self._year.load(partial(leave_balances.of, self.site, None), show)

    def _filter(self) -> None:
        found = search.search(self._rows, self._search.text(), lambda one: search.words_of(one.person))
        self.table.set_rows(found)

    def _report(self) -> tuple[str, Work[Report]]:
        year = self._year.value
        name = tr("Leave balances {year}").format(year=self._year.years.name(year))
        return name, partial(leave_report.balances, self.site, None, year)

    def _set_left(self, balance: Balance) -> None:
        text = tr("What they have left of {kind} leave as that date starts. Leave from then on comes off it.")
        title = with_name(tr("Balance of {name}"), balance.person.name)
        dialog = EditDialog(self, title, text.format(kind=kind_text(balance.kind)))
        first, last = self._year.years.span(balance.year)
        day, minutes = balance.typed or (self.today if first <= self.today <= last else first, None)
        left = dialog.form.add(tr("Hours left"), HoursField(minutes, tr("As Rollbook works it out")))
        on = dialog.form.add(tr("On"), DateField(day))
        dialog.save(
            lambda: job(leave_types.set_left, self.site, balance.person, balance.kind, left.value, on.value),
            tr("The balance is set."),
        )

    def _allow(self, balance: Balance) -> None:
        text = tr("Their {kind} leave for a whole year, from the leave year {year} on.")
        title = with_name(tr("Allowance of {name}"), balance.person.name)
        dialog = EditDialog(self, title, text.format(kind=kind_text(balance.kind), year=balance.year_name))
        hours = dialog.form.add(
            tr("Hours a year"), HoursField(balance.own_yearly, tr("The same as everyone's"))
        )
        dialog.save(
            lambda: job(
                leave_types.allow, self.site, [balance.person], balance.kind, hours.value, balance.year
            ),
            tr("The allowance is set."),
        )
