"""The Settings page, with the audit log and the checks."""

from dataclasses import replace
from functools import partial

from attendance import reports
from attendance.access.rights import Right
from attendance.maintenance import doctor
from attendance.maintenance.doctor import Finding
from attendance.progress import Progress
from attendance.reports import audit_log
from gui.admin.pay_dates import PayDateRange
from gui.admin.picker import PeopleButton
from gui.admin.school_hours import SchoolHoursView
from gui.admin.settings.backups import BackupsView
from gui.admin.settings.options import Appearance, ClassRules, General, Privacy, Security, WorkRules
from gui.admin.settings.pay_calendar import PayCalendarView
from gui.admin.sheets import Sheet, save_button
from gui.admin.views import AdminPage, Tab, Tabs, View, job
from gui.context import Context
from gui.jobs import Work
from gui.setup.models import InstallButtons
from gui.setup.restore import offer_discard
from gui.text import REMEDIES
from gui.widgets.basic import Card, EmptyState, Glyph, button, clear, column, label, row, scrolling
from resources.language import tr

_CHECKS = {
    "folder": tr("Data folder"),
    "database": tr("Database"),
    "key": tr("Key to the faces"),
    "clock": tr("Clock"),
    "backups": tr("Backups"),
    "models": tr("Models"),
    "photo check": tr("Photo check"),
    "cameras": tr("Cameras"),
}
_STATES = {
    "ok": (tr("Fine"), "success"),
    "warning": (tr("Warning"), "warning"),
    "damaged": (tr("Damaged"), "error"),
}


class AuditView(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._dates = PayDateRange(self, "week")
        self._dates.changed.connect(self.refresh)
        self._whom = PeopleButton(self, self.refresh, many=False)
        self._note = label("", "muted")
        empty = EmptyState("shield", tr("Nothing was done in these dates"), tr("Choose other dates above."))
        self.sheet = Sheet(tr("Audit log"), empty)
        self.offer(save_button(self, lambda: (tr("Audit log"), self._work())))
        self.stack(row(self._dates, self._whom, None), self.sheet, self._note)

    def _work(self) -> Work[reports.Table]:
        return job(audit_log.table, self.site, *self._dates.span, next(iter(self._whom.chosen), None))

    def refresh(self) -> None:
        read = self._work()

        def newest_first(progress: Progress) -> reports.Table:
            table = read(progress)
            return replace(table, rows=table.rows[::-1])

        def show(table: reports.Table) -> None:
            self.sheet.put(table)
            self._note.setText(self.sheet.cut_note or tr("Every administrative act, the newest first."))

        self.load(newest_first, show)


class ChecksView(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._lines = column(label(tr("Checking…"), "muted"), spacing=14)
        discard = partial(offer_discard, self, self.context)
        self._discard = button(tr("Discard unreadable faces…"), discard, kind="danger")
        self._install = InstallButtons(
            self.context, lambda: self.context.toast(tr("The models are installed."))
        )
        self.offer(button(tr("Check again"), self.refresh, icon="refresh"))
        self.stack(scrolling(column(Card(self._lines), row(self._discard, self._install, None), None)))
        self._discard.hide()
        self._install.hide()

    def refresh(self) -> None:
        self.load(partial(doctor.examine, self.site.folder), self._show)

    def _show(self, findings: list[Finding]) -> None:
        clear(self._lines)
        for finding in findings:
            words, tone = _STATES[finding.state]
            name, state = label(_CHECKS.get(finding.check, finding.check), "strong"), label(words)
            name.setFixedWidth(140)
            state.setFixedWidth(84)
            message = label(finding.problem.worded(REMEDIES), "muted", wrap=True)
            self._lines.addLayout(row(Glyph(tone, 20, tone), name, state, message, grow=message))
        troubled = {(finding.check, finding.state) for finding in findings}
        self._discard.setVisible(("key", "damaged") in troubled and self.may(Right.RESTORE))
        self._install.setVisible(not {("models", "ok"), ("photo check", "ok")} <= troubled)


class SettingsPage(AdminPage):
    def __init__(self, context: Context) -> None:
        tabs: tuple[Tab, ...] = (
            Tab(tr("General"), General, right=Right.SETTINGS),
            Tab(tr("Rules"), WorkRules, "workplace", Right.SETTINGS),
            Tab(tr("Pay calendar"), PayCalendarView, "workplace", Right.SETTINGS),
            Tab(tr("Rules"), ClassRules, "school", Right.SETTINGS),
            Tab(tr("School day"), SchoolHoursView, "school", Right.SCHEDULES),
            Tab(tr("Privacy"), Privacy, right=Right.SETTINGS),
            Tab(tr("Security"), Security, right=Right.SETTINGS),
            Tab(tr("Backups"), BackupsView, right=Right.BACKUP),
            Tab(tr("Audit log"), AuditView, right=Right.AUDIT),
            Tab(tr("Checks"), ChecksView),
        )
        subtitle = tr("The organisation's rules, and looking after its data.")
        if not context.may(Right.SETTINGS):
            tabs = Tab(tr("Appearance"), Appearance), *tabs
            subtitle = tr("This door's own. The organisation's settings are changed at an office station.")
        super().__init__(context, tr("Settings"), subtitle, lambda page: Tabs(page, tabs))
