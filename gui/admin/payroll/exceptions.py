"""The list of exceptions, where each is resolved or accepted before payroll."""

from datetime import date
from functools import partial

from attendance import reports
from attendance.exception_kinds import KINDS
from attendance.timekeeping import exceptions
from attendance.timekeeping.exceptions import Item
from gui.admin.dialogs import EditDialog
from gui.admin.payroll.day import open_day
from gui.admin.payroll.punch_import import import_punches
from gui.admin.picker import pick_one
from gui.admin.sheets import save_button
from gui.admin.views import AdminPage, View, job
from gui.jobs import Work
from gui.widgets.basic import EmptyState, button, field, label, row
from gui.widgets.date_fields import DateRange
from gui.widgets.fields import Choice, check_box, row_button, while_selected
from gui.widgets.tables import Column, Table
from gui.widgets.words import date_column
from resources.language import tr, trn


def _detail(item: Item) -> str:
    if seen := item.acknowledged:
        return tr("Accepted by {name}: {reason}").format(name=seen.author, reason=seen.reason)
    return item.detail


class ExceptionsView(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._items: list[Item] = []
        self.dates = DateRange(lambda: self.today, "both")
        self.dates.changed.connect(self.refresh)
        kinds = {code: kind.title for code, kind in KINDS.items()}
        self._kind = Choice(tr("Kind"), {"": tr("All kinds"), **kinds}, self._filter)
        self._all = check_box(tr("Show accepted ones too"), changed=self._filter)
        columns: list[Column[Item]] = [
            date_column(tr("Date"), lambda item: item.day),
            Column(tr("ID"), lambda item: item.person_id, 84),
            Column(tr("Name"), lambda item: item.person.name if item.person else "", 190),
            Column(
                tr("Kind"),
                lambda item: KINDS[item.kind].title,
                176,
                icon=lambda item: ("success", "success") if item.acknowledged else ("warning", "warning"),
            ),
            Column(tr("Detail"), _detail),
        ]
        text = tr("Nothing in these dates needs a look. When a period is over, close it under Pay periods.")
        empty = EmptyState("success", tr("All clear"), text)
        self.table = Table(tr("Exceptions"), columns, empty=empty, many=True, identity=lambda item: item.key)
        self.table.chosen.connect(self._resolve)
        self._count = label("", "muted")
        self._withdraw = row_button(self.table, tr("Open again"), self._reopen, icon="undo")
        self._withdraw.hide()
        self.offer(
            button(tr("Import punches…"), partial(import_punches, self), icon="upload"),
            save_button(self, self._report),
        )
        resolve = row_button(self.table, tr("Resolve…"), self._resolve, icon="edit")
        accept = while_selected(self.table, button(tr("Accept as it is…"), self._acknowledge, icon="check"))
        foot = row(resolve, accept, self._withdraw, None, self._count)
        self.stack(row(self.dates, self._kind, self._all, None), self.table, foot)

    def show_dates(self, first: date, last: date) -> None:
        self.dates.put(first, last)
        self._kind.choose("")
        self.refresh()

    def refresh(self) -> None:
        site, span = self.site, self.dates.span

        def show(items: list[Item]) -> None:
            self._items = items
            self._filter()

        self.load(
            lambda progress: exceptions.between(site, *span, acknowledged=True, progress=progress), show
        )

    def _filter(self) -> None:
        kind, everything = self._kind.value, self._all.isChecked()
        shown = [
            item for item in self._items if kind in ("", item.kind) and (everything or not item.acknowledged)
        ]
        self.table.set_rows(shown)
        self._withdraw.setVisible(everything)
        count = sum(not item.acknowledged for item in shown)
        self._count.setText(trn("{count:,} to look at", "{count:,} to look at", count))

    def _report(self) -> tuple[str, Work[reports.Table]]:
        items, dates = self.table.rows, "{} – {}".format(*self.dates.span)
        return f"{tr('Exceptions')} {dates}", lambda _: reports.exceptions(items, dates)

    def _resolve(self, item: Item) -> None:
        if item.sighting:
            self.context.go("review")
        elif item.person:
            open_day(self, item.person, item.day)
        else:
            text = tr("Whoever you choose gets every punch that was imported under the ID {id}.")
            pick_one(
                self,
                tr("Whose punches are these?"),
                text.format(id=item.person_id),
                tr("Give them the punches"),
                partial(exceptions.match, self.site, item.person_id),
                tr("The punches are theirs now."),
            )

    def _acknowledge(self) -> None:
        site, items = self.site, self.table.selected()
        title = trn("Accept {count:,} exception", "Accept {count:,} exceptions", len(items))
        text = tr("The figures stay as they are, and no longer hold up closing the period.")
        if any(item.kind == "incomplete" for item in items):
            text += " " + tr("A day with a punch missing has no hours. To pay it, resolve it instead.")
        if any(item.sighting for item in items):
            text += " " + tr("An unsure sighting is dismissed, and makes no punch.")
        dialog = EditDialog(self, title, text, action=tr("Accept"))
        reason = dialog.form.add(tr("Reason"), field(""))
        dialog.save(lambda: job(exceptions.acknowledge, site, items, reason.text()), tr("Accepted."))

    def _reopen(self, item: Item) -> None:
        self.act(job(exceptions.withdraw, self.site, item), tr("It is open again."))
