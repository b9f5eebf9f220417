"""The school's terms."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from attendance.classes import terms
from attendance.classes.terms import Term
from gui.admin.dialogs import EditDialog
from gui.admin.views import AdminPage, View, job
from gui.widgets.basic import EmptyState, button, field, row
from gui.widgets.date_fields import DateField
from gui.widgets.dialogs import confirm
from gui.widgets.fields import row_button
from gui.widgets.tables import Column, Table
from gui.widgets.words import date_column, with_name
from resources.language import tr

_USUAL_LENGTH = timedelta(weeks=13)


class TermsView(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        columns: list[Column[Term]] = [
            Column(tr("Term"), lambda term: term.name),
            date_column(tr("From"), lambda term: term.first),
            date_column(tr("To"), lambda term: term.last),
        ]
        text = tr("Add a term before you import its timetable. Registers then show the current term.")
        empty = EmptyState("calendar", tr("No terms yet"), text)
        self.table = Table(tr("Terms"), columns, empty=empty, identity=lambda term: term.uuid)
        self.table.chosen.connect(self._edit)
        self.offer(button(tr("Add a term"), self._edit, icon="add", kind="primary"))
        change = row_button(self.table, tr("Change…"), self._edit, icon="edit")
        self.stack(
            self.table, row(change, row_button(self.table, tr("Remove…"), self._remove, icon="delete"), None)
        )

    def refresh(self) -> None:
        self.load(job(terms.listing, self.site), self.table.set_rows)

    def _edit(self, known: Term | None = None) -> None:
        term = known or Term("", self.today, self.today + _USUAL_LENGTH)
        text = tr("Its lessons and members follow new dates, but lose no day that is past.") if known else ""
        dialog = EditDialog(self, tr("Change the term") if known else tr("Add a term"), text)
        name = dialog.form.add(tr("Name"), field("", term.name))
        first, last = (
            dialog.form.add(tr("From"), DateField(term.first)),
            dialog.form.add(tr("To"), DateField(term.last)),
        )
        dialog.save(
            lambda: job(
                terms.save, self.site, replace(term, name=name.text(), first=first.value, last=last.value)
            ),
            tr("Saved."),
        )

    def _remove(self, term: Term) -> None:
        remove = partial(self.act, job(terms.remove, self.site, term), tr("Removed."))
        title, text = (
            with_name(tr("Remove {name}?"), term.name),
            tr("Its lessons and marks stay, with their dates."),
        )
        confirm(self, title, text, tr("Remove"), remove, danger=True)
