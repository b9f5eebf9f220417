"""The part of the Review page for PINs that were typed while the camera showed someone else."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from attendance.timekeeping import exceptions
from attendance.timekeeping.exceptions import Item
from attendance.vocabulary.exception_kinds import KINDS, VOID_REASON
from gui.context import Context
from gui.forms import FormDialog
from gui.jobs import Work
from gui.text import isolated
from gui.widgets.basic import column, field, label, row
from gui.widgets.fields import row_button
from gui.widgets.tables import Column, WrappingTable
from gui.widgets.words import day_text
from resources.language import tr

_KIND = KINDS["other face"]


class FlaggedPins(QWidget):
    """Lists them here as well as under Exceptions, which a school does not have. Hidden while there are none."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        columns = [
            Column[Item](
                tr("Date"), lambda item: day_text(item.day, "d MMM"), 80, order=lambda item: item.day
            ),
            Column[Item](tr("Whose PIN"), lambda item: item.person.name if item.person else "", 150),
            Column[Item](tr("What happened"), lambda item: item.detail),
        ]
        self.table = WrappingTable(tr("PINs to check"), columns, identity=lambda item: item.key)
        heading = label(tr("PINs to check"), "heading")
        accept = row_button(self.table, _KIND.accept, self._accept, icon="check")
        void = row_button(self.table, tr("Void the punch"), self._void, icon="close")
        self.setLayout(column(row(heading, None, accept, void), self.table, spacing=6))
        self.hide()

    def refresh(self) -> None:
        def show(items: list[Item]) -> None:
            self.table.set_rows(items)
            self.setVisible(bool(items))

        self._context.jobs.load(self, lambda _: exceptions.flagged_pins(self._context.site), show, title=None)

    def _accept(self, item: Item) -> None:
        self._settle(
            item, _KIND.accept, _KIND.reason, partial(exceptions.acknowledge, self._context.site, [item])
        )

    def _void(self, item: Item) -> None:
        self._settle(
            item, tr("Void the punch"), VOID_REASON, partial(exceptions.void, self._context.site, item)
        )

    def _settle(self, item: Item, action: str, usual_reason: str, act: Callable[[str], object]) -> None:
        whose = isolated(item.person.name if item.person else item.person_id)
        dialog = FormDialog(self, self._context.jobs, whose, item.detail, action=action)
        reason = dialog.form.add(tr("Reason"), field("", hint=usual_reason))

        def read() -> Work[object]:
            given = reason.text().strip() or usual_reason
            return lambda _: act(given)

        dialog.submit(read, lambda _: self._context.changed.emit())
