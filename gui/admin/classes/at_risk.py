"""The students at risk, across every class that the account may see."""

from functools import partial

from attendance import names
from attendance.classes import standings
from attendance.classes.standings import Limits, Standing
from attendance.progress import Progress
from attendance.reports import Table as Report
from attendance.reports.school import at_risk
from gui.admin.pay_dates import PayDateRange
from gui.admin.people.marks import percent_text
from gui.admin.people.record import Record
from gui.admin.sheets import save_button
from gui.admin.views import AdminPage, View
from gui.jobs import Work
from gui.sync import FACES_AND_PINS
from gui.widgets.basic import Banner, EmptyState, label, row
from gui.widgets.fields import row_button
from gui.widgets.tables import Column, WrappingTable
from resources.language import tr, trn

Row = list[Standing]
"""One student's standings in the classes in which they are at risk, the lowest first."""


class AtRiskView(View):
    unshown = FACES_AND_PINS

    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._limits = Limits(0, 0)
        self._dates = PayDateRange(self, "year")
        self._dates.changed.connect(self.refresh)
        self._count, self._rule = label("", "strong"), label("", "muted", wrap=True)
        self._lacking = Banner(tone="warning")
        columns: list[Column[Row]] = [
            Column(tr("ID"), lambda its: its[0].person.person_id, 96),
            Column(
                tr("Name"),
                lambda its: its[0].person.name,
                190,
                order=lambda its: names.by_surname(its[0].person.name),
            ),
            Column(
                tr("Lowest"),
                lambda its: percent_text(its[0].percentage),
                90,
                True,
                lambda its: its[0].percentage,
            ),
            Column(tr("Why"), lambda its: "\n".join(at_risk.why(one, self._limits) for one in its)),
            Column(
                tr("Email"),
                lambda its: its[0].person.email or tr("No email"),
                200,
                icon=lambda its: None if its[0].person.email else ("warning", "warning"),
            ),
        ]
        empty = EmptyState("success", tr("No one is at risk"), tr("Only meetings that were marked count."))
        self.table = WrappingTable(
            tr("Students at risk"), columns, empty=empty, identity=lambda its: its[0].person.uuid
        )
        self.table.chosen.connect(self._open)
        self.table.entered_on.connect(self._open)
        self.offer(save_button(self, self._report_to_save))
        foot = row(
            row_button(self.table, tr("Open their record"), self._open, icon="person"),
            self._rule,
            grow=self._rule,
        )
        self.stack(row(self._dates, None, self._count), self._lacking, self.table, foot)

    def refresh(self) -> None:
        site, span = self.site, self._dates.span

        def read(progress: Progress) -> tuple[Limits, list[Row]]:
            limits = Limits.of(site)
            return limits, standings.at_risk(site, *span, limits, progress=progress)

        self.load(read, lambda found: self._show(*found))

    def _show(self, limits: Limits, rows: list[Row]) -> None:
        self._limits = limits
        self._count.setText(trn("{count:,} student", "{count:,} students", len(rows)))
        self._rule.setText(at_risk.rule(limits))
        self._lacking.say(at_risk.lacking_email(rows))
        self.table.set_rows(rows)

    def _open(self, its: Row) -> None:
        self.page.open(Record(self.page, its[0].person, span=self._dates.span))

    def _report_to_save(self) -> tuple[str, Work[Report]]:
        first, last = self._dates.span
        make = partial(at_risk.students, self.site, first, last)
        return f"{tr('Students at risk')} {first} – {last}", lambda progress: make(progress=progress)
