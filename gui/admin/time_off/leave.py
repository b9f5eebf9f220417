"""Listing, adding and changing leave."""

from dataclasses import replace
from datetime import date
from functools import partial

from attendance.access.rights import Right
from attendance.clock import hours_and_minutes
from attendance.errors import AttendanceError
from attendance.pay import leave_balances
from attendance.pay.leave_balances import Forecast
from attendance.people import roster, search
from attendance.people.roster import Person
from attendance.progress import Progress
from attendance.schedules import leave
from attendance.schedules.leave import Half, Leave
from attendance.timekeeping.changes import Effect
from attendance.vocabulary.leave_words import SCHOOL_KINDS, USUAL_KINDS, kind_text
from gui.admin.dialogs import Change, EditDialog
from gui.admin.picker import Picker
from gui.admin.views import AdminPage, View
from gui.widgets.basic import Banner, EmptyState, button, field, row, timer
from gui.widgets.date_fields import HoursField, Stepper, add_dates, readable
from gui.widgets.fields import Choice, row_button, search_field, suggestion_field
from gui.widgets.tables import Column, Table
from gui.widgets.words import date_column, person_columns, pydate, with_name
from resources.language import tr, trn

Row = tuple[Person, Leave, str]
"""A person, their leave, and the words that a search matches."""
_FORECAST_MS = 150
_HALVES: dict[Half | None, str] = {
    None: tr("Whole days"),
    "first": tr("First half"),
    "second": tr("Second half"),
}


class _LeaveDialog(EditDialog):
    """Adds or changes leave, and shows the balance that it would leave."""

    def __init__(self, view: View, person: Person | None, taken: Leave, kinds: list[str]) -> None:
        title = with_name(tr("Leave for {name}"), person.name) if person else tr("Add leave")
        text = tr("Days off and holidays within it use none up.")
        if view.school:
            text = tr("Whole days excuse them from school and from every class.")
        super().__init__(view, title, text, width=520 if person else 960)
        self._person, self._taken, form = person, taken, self.form
        self._picker = None if person else Picker(view, many=False, right=Right.CORRECT).beside(self)
        self._kinds = {kind_text(kind).lower(): kind for kind in (*kinds, taken.kind)}
        self._kind = form.add(tr("Type"), suggestion_field(map(kind_text, kinds), kind_text(taken.kind)))
        self._first, self._last = add_dates(form, taken.first, taken.last)
        self._half = form.add(tr("Part of the day"), Choice("", _HALVES).choose(taken.half))
        self._hours = form.add(tr("Hours a day"), HoursField(taken.minutes, tr("Such as 8 or 7:30")))
        self._note = form.add(tr("Note"), field("", taken.note))
        form.setRowVisible(self._hours, taken.minutes is not None)
        self._outcome = Banner()
        self.body.addWidget(self._outcome)
        self._forecast_of: Leave | str = ""
        if not view.school:
            timer(self, _FORECAST_MS, self._forecast).start()
            self._forecast()
        self.propose(self._change, tr("The leave is saved."))

    def _typed_kind(self) -> str:
        typed = self._kind.currentText()
        return self._kinds.get(typed.strip().lower(), typed)

    @property
    def starts(self) -> date:
        return pydate(self._first.date())

    def _typed(self, first: date, last: date) -> Leave | str:
        whom = next(iter(self._picker.chosen), None) if self._picker else self._person
        if not whom:
            return tr("Choose someone.")
        dated = replace(self._taken, person=whom.uuid, first=first, last=last, half=self._half.value)
        return replace(dated, kind=self._typed_kind(), minutes=self._hours.value, note=self._note.text())

    def _forecast(self) -> None:
        """Works out the balance again, if the person or a field has changed."""
        # Not the fields' ``value``, which would take in a date that is half typed.
        typed = readable(lambda: self._typed(pydate(self._first.date()), pydate(self._last.date())))()
        if typed == self._forecast_of:
            return
        self._forecast_of, site = typed, self._view.site

        def work(_: Progress) -> Forecast | None:
            return None if isinstance(typed, str) else leave_balances.forecast(site, typed)

        self._jobs.load(self, work, self._show, title=None, failed=lambda _: self._show(None))

    def _show(self, forecast: Forecast | None) -> None:
        if forecast is None:
            self._outcome.say("")
            return
        self.form.setRowVisible(self._hours, bool(forecast.unscheduled or self._hours.text()))
        worth = tr("This comes to {hours} hours.").format(hours=hours_and_minutes(forecast.minutes))
        if forecast.unscheduled:
            no_shift = trn(
                "They have no shift on {count:,} date, so it counts as Hours a day.",
                "They have no shift on {count:,} dates. Each counts as Hours a day, even at a weekend.",
                forecast.unscheduled,
            )
            worth = f"{no_shift} {worth}" if self._hours.text() else no_shift
        after = tr("Once it is saved, their balance is:") if forecast.balances else ""
        lines = f"{worth} {after}", *(one.sentence for one in forecast.balances[:2])
        self._outcome.say("\n".join(lines), "warning" if forecast.is_overdrawn else "info")

    def _change(self) -> Change | str:
        typed = self._typed(self._first.value, self._last.value)
        if isinstance(typed, str):
            return typed
        site, needs_no_hours = self._view.site, self._view.school or typed.minutes is not None

        def save(*, preview: bool) -> Effect:
            # Save may be pressed before the forecast has shown the field.
            if preview and not needs_no_hours and leave_balances.forecast(site, typed).unscheduled:
                raise AttendanceError(tr("Give the hours that a day of this leave is worth."))
            return leave.save(site, typed, preview=preview)

        return save


class LeaveView(View):
    def __init__(self, page: AdminPage, person: Person | None = None) -> None:
        super().__init__(page)
        self._person = person
        self._rows: list[Row] = []
        self._usual = SCHOOL_KINDS if self.school else USUAL_KINDS
        self._kinds = list(self._usual)
        self._year, self._search = Stepper(self.today, years=True), search_field(self._filter)
        self._year.changed.connect(self.refresh)
        columns: list[Column[Row]] = [
            *([] if person else person_columns(lambda row: row[0])),
            Column(tr("Type"), lambda row: kind_text(row[1].kind), 110),
            date_column(tr("From"), lambda row: row[1].first),
            date_column(tr("To"), lambda row: row[1].last),
            Column(tr("Part of the day"), lambda row: _HALVES[row[1].half], 130),
            Column(tr("Note"), lambda row: row[1].note),
        ]
        text = tr("Choose Add leave, so that those days do not count as absence.")
        if not self.sees_hours:
            text = tr("Your team's leave would appear here. To excuse a member of a class, open the meeting.")
        empty = EmptyState("leave", tr("No leave to show"), text if self.may(Right.CORRECT, person) else "")
        self.table = Table(tr("Leave"), columns, empty=empty, identity=lambda row: row[1].uuid)
        self.table.chosen.connect(lambda one: self._edit(one) if self.may(Right.CORRECT, one[0]) else None)
        if self.sees_hours and self.may(Right.CORRECT, person):
            self.offer(button(tr("Add leave"), self._edit, icon="add", kind="primary"))
        change = row_button(self.table, tr("Change…"), self._edit, icon="edit")
        remove = row_button(self.table, tr("Remove…"), self._remove, icon="delete")
        self._on_row = [self.needing(Right.CORRECT, control, person) for control in (change, remove)]
        self.table.selection_changed.connect(self._update_buttons)
        filters = row(self._year, None if person else self._search, spacing=16)
        self.stack(filters, self.table, row(change, remove, None))

    def refresh(self) -> None:
        site, year = self.site, self._year.span

        def read(_: Progress) -> tuple[list[Row], list[str]]:
            known = {one.uuid: one for one in roster.everyone(site)}
            taken = reversed(leave.between(site, *year, self._person))
            rows = [
                (person, one, search.words_of(person)) for one in taken if (person := known.get(one.person))
            ]
            return rows, leave.kinds(site)

        def show(found: tuple[list[Row], list[str]]) -> None:
            self._rows, self._kinds = found
            self._filter()

        self.load(read, show)

    def _update_buttons(self) -> None:
        chosen = self.table.current()
        for control in self._on_row:
            control.setEnabled(bool(chosen and self.may(Right.CORRECT, chosen[0])))

    def _filter(self) -> None:
        self.table.set_rows(search.search(self._rows, self._search.text(), lambda row: row[2]))

    def _edit(self, chosen: Row | None = None) -> None:
        usual = self._usual[0]
        kind = next((one for one in (usual, *self._kinds) if one in self._kinds), usual)
        taken = chosen[1] if chosen else Leave("", kind, self.today, self.today)
        dialog = _LeaveDialog(self, chosen[0] if chosen else self._person, taken, self._kinds)
        dialog.accepted.connect(lambda: self._show_year_of(dialog.starts))

    def _show_year_of(self, day: date) -> None:
        self._year.put(day)
        self.refresh()

    def _remove(self, chosen: Row) -> None:
        person, taken, _ = chosen
        text = tr("All their leave on these dates is removed, and the rest is kept.")
        dialog = EditDialog(
            self, with_name(tr("Remove leave of {name}"), person.name), text, action=tr("Remove")
        )
        first, last = add_dates(dialog.form, taken.first, taken.last)
        dialog.propose(
            lambda: partial(leave.remove, self.site, person, first.value, last.value), tr("Removed.")
        )
