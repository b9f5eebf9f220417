"""Looking at the payroll file, and saving it."""

from datetime import date

from PySide6.QtWidgets import QWidget

from attendance import reports
from attendance.errors import AttendanceError
from attendance.pay import export_layout
from attendance.pay.export_layout import Layout
from attendance.progress import Progress
from attendance.reports.payroll import payroll_file
from attendance.reports.payroll.payroll_file import Hours, PayrollFile
from attendance.reports.selection import CLOSED
from gui.admin.payroll.file.export_layout import LayoutDialog, no_hours
from gui.admin.sheets import Sheet, TotalsRow, file_name
from gui.context import Context
from gui.forms import OneJobAtATime
from gui.widgets.basic import Banner, button, column, label, set_text
from gui.widgets.dialogs import Dialog, file_to_save
from gui.widgets.words import with_name
from resources.language import tr


def save_payroll_file(parent: QWidget, context: Context, first: date, last: date) -> None:
    """Shows the payroll file of these dates, with any reason not to pay from it yet, and offers to save it."""
    _FileDialog(parent, context, first, last).open()


class _FileDialog(Dialog, OneJobAtATime):
    def __init__(self, parent: QWidget, context: Context, first: date, last: date) -> None:
        super().__init__(parent, tr("Payroll file"), width=1120)
        self._context, self._jobs, self._dates = context, context.jobs, (first, last)
        self._found: tuple[Hours, Layout] | None = None
        self._file: PayrollFile | None = None
        self._caption, self._notes = label("", "strong"), label("", "muted", wrap=True)
        self._cautions, self._sheet = Banner(tone="warning"), Sheet(tr("Preview"), no_hours())
        self._sheet.setMinimumHeight(200)
        self._totals = TotalsRow(self._sheet)
        self.body.addWidget(self._caption)
        self.body.addWidget(self._cautions)
        self.body.addLayout(column(self._sheet, self._totals, spacing=0), 1)
        self.body.addWidget(self._notes)
        self._change = button(tr("Change the layout…"), self._change_layout, icon="edit")
        self._save = button(tr("Save the file…"), self._choose_place, icon="download", kind="primary")
        self.buttons.insertWidget(0, self._change)
        self.buttons.addWidget(button(tr("Cancel"), self.reject))
        self.buttons.addWidget(self._save)
        self._change.setEnabled(False)
        self.resize(1120, 640)
        context.changed.connect(self._load)
        self._load()

    def _load(self) -> None:
        site, dates = self._context.site, self._dates

        def read(progress: Progress) -> tuple[Hours, Layout]:
            return payroll_file.read(site, *dates, progress=progress), export_layout.current(site)

        self._save.setEnabled(False)
        self._jobs.load(self, read, self._show, failed=self.problem.say)

    def _show(self, found: tuple[Hours, Layout]) -> None:
        self._found = found
        self._change.setEnabled(True)
        try:
            self._file = made = payroll_file.lay_out(*found)
            self.problem.say("")
        except AttendanceError as error:
            self._file, made = None, PayrollFile(reports.Table("", "", (), []), [])
            self.problem.say(str(error))
        self._caption.setText(made.table.caption)
        self._cautions.say("\n".join(made.cautions))
        self._notes.setText(made.table.note)
        self._sheet.put(made.table)
        self._sheet.setVisible(bool(self._file))
        self._totals.put(made.table.sums())
        set_text(self._save, tr("Save it anyway…") if made.cautions else tr("Save the file…"))
        self._save.setEnabled(bool(made.table.rows))

    def _change_layout(self) -> None:
        if self._found:
            LayoutDialog(self, self._context, *self._found)

    def _choose_place(self) -> None:
        if not (made := self._file):
            return
        first, last = self._dates
        name = (
            tr("Payroll {first} – {last} draft")
            if made.table.state != CLOSED
            else tr("Payroll {first} – {last}")
        )
        name = file_name(name.format(first=first, last=last)) + ".csv"
        if not (path := file_to_save(self, tr("Save"), name, "CSV (*.csv);;Excel (*.xlsx)")):
            return

        def saved(_: object) -> None:
            self.accept()
            self._context.toast(with_name(tr("Saved {name}."), path.name))

        self.run_job(lambda progress: reports.save(made.table, path, progress=progress), saved, tr("Saving…"))
