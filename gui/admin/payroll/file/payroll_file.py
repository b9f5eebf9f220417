"""The last step: the period's totals by pay code, and saving its file."""

from collections import defaultdict

from attendance.clock import hours_and_minutes
from attendance.pay import codes
from attendance.progress import Progress
from attendance.reports.payroll import pay
from attendance.reports.payroll.pay import Statement
from attendance.reports.selection import CLOSED, state_of
from gui.admin.payroll.file.export import save_payroll_file
from gui.admin.payroll.period_picker import PeriodPicker
from gui.admin.views import AdminPage, View
from gui.sync import FACES_AND_PINS
from gui.widgets.basic import Banner, EmptyState, button
from gui.widgets.tables import Column, Table
from resources.language import tr

_Total = tuple[str, list[int]]
"""A pay code in words, and the minutes of each person who has some."""


class PayrollFileView(View):
    unshown = FACES_AND_PINS

    def __init__(self, page: AdminPage, period: PeriodPicker) -> None:
        super().__init__(page)
        self._period, self._status = period, Banner()
        columns: list[Column[_Total]] = [
            Column(tr("Paid as"), lambda total: total[0]),
            Column(tr("People"), lambda total: f"{len(total[1]):,}", 120, True, lambda total: len(total[1])),
            Column(tr("Hours"), lambda t: hours_and_minutes(sum(t[1])), 140, True, lambda t: sum(t[1])),
        ]
        empty = EmptyState("payroll", tr("No hours"), tr("No one has hours to be paid in this period."))
        self.table = Table(tr("Totals"), columns, empty=empty, identity=lambda total: total[0])
        self.offer(button(tr("Save the payroll file…"), self._save, icon="download", kind="primary"))
        self.stack(self._status, self.table)

    def refresh(self) -> None:
        site, span = self.site, self._period.span

        def read(progress: Progress) -> tuple[list[Statement], bool]:
            return pay.statements(site, *span, progress=progress), state_of(site, *span) == CLOSED

        self.load(read, lambda found: self._show(*found))

    def _show(self, found: list[Statement], is_closed: bool) -> None:
        by_code = defaultdict(list)
        for one in found:
            for code, minutes in one.minutes.items():
                by_code[code].append(minutes)
        totals = [(codes.label(code), by_code[code]) for code in codes.in_order(by_code)]
        paid = [codes.to_pay(one.minutes) for one in found]
        self.table.set_rows([*totals, (tr("Total to pay"), [*filter(None, paid)])] if totals else [])
        final, draft = (
            tr("The period is closed, so these hours are final."),
            tr("The period is not closed, so these hours are a draft and may still change."),
        )
        cautions = pay.cautions(found)
        text = f"{final if is_closed else draft}\n{cautions}".strip()
        self._status.say(text, "success" if is_closed and not cautions else "warning")

    def _save(self) -> None:
        save_payroll_file(self, self.context, *self._period.span)
