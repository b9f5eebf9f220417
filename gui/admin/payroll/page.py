"""The Payroll page: the steps from exceptions to the payroll file, for one pay period."""

from collections.abc import Callable

from attendance.access.rights import Right
from attendance.time_cards import pay_periods
from attendance.time_cards.pay_periods import PayPeriod
from gui.admin.payroll.cards import CardsView
from gui.admin.payroll.closing import CloseView, PeriodsView
from gui.admin.payroll.exceptions import ExceptionsView
from gui.admin.payroll.file.payroll_file import PayrollFileView
from gui.admin.payroll.period_picker import PeriodPicker
from gui.admin.payroll.policies import PoliciesTab
from gui.admin.views import AdminPage, Tab, Tabs, View, job
from gui.context import Context
from gui.widgets.basic import row
from resources.language import tr

_EXCEPTIONS, _CARDS, _CLOSE, _FILE = range(4)


class _Steps(View):
    """The tabs, which are made once the pay periods are known, beside the choice of one."""

    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._period = PeriodPicker(self)
        self._tabs: Tabs | None = None

    def refresh(self) -> None:
        self.load(job(pay_periods.recent, self.site), self._show)

    def _show(self, listed: list[PayPeriod]) -> None:
        period = self._period
        period.put(listed)
        if self._tabs:
            return

        def to(step: int) -> Callable[[], None]:
            return lambda: tabs.bar.setCurrentIndex(step)

        def turned(step: int) -> None:
            # The hidden tab hands its focus on, and a key meant for the new one would change the period.
            if period.hasFocus():
                tabs.bar.setFocus()
            period.setEnabled(step <= _FILE)

        def for_payroll(title: str, view: Callable[[AdminPage], View]) -> Tab:
            return Tab(title, view, right=Right.PAYROLL)

        self._tabs = tabs = Tabs(
            self.page,
            (
                Tab(tr("1. Exceptions"), lambda page: ExceptionsView(page, period, to(_CARDS))),
                Tab(tr("2. Time cards"), lambda page: CardsView(page, period)),
                for_payroll(tr("3. Close"), lambda page: CloseView(page, period, to(_EXCEPTIONS), to(_FILE))),
                for_payroll(tr("4. Payroll file"), lambda page: PayrollFileView(page, period)),
                for_payroll(tr("Policies"), PoliciesTab),
                for_payroll(tr("Pay periods"), lambda page: PeriodsView(page, period, to(_EXCEPTIONS))),
            ),
        )
        tabs.body.removeWidget(tabs.bar)
        tabs.body.insertLayout(0, row(tabs.bar, period, spacing=16, grow=tabs.bar))
        tabs.bar.currentChanged.connect(turned)
        period.changed.connect(lambda: tabs.current.refresh())
        self.stack(tabs)
        self.setFocusProxy(tabs)


class PayrollPage(AdminPage):
    def __init__(self, context: Context) -> None:
        subtitle = tr("Choose the pay period, and take the four steps in order.")
        if not context.may(Right.PAYROLL):
            subtitle = tr("Settle your team's exceptions, and then approve their time cards.")
        super().__init__(context, tr("Payroll"), subtitle, _Steps)
