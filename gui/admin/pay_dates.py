"""A range of dates that, at a workplace, also offers the pay periods, and at a school the terms."""

from collections.abc import Callable
from datetime import date

from PySide6.QtGui import QShowEvent

from attendance import settings
from attendance.pay import calendar
from attendance.progress import Progress
from gui.admin.views import View
from gui.widgets.date_fields import DateRange


class PayDateRange(DateRange):
    """Keeps its pay periods in step with the calendar and with closing."""

    def __init__(self, view: View, start: str) -> None:
        super().__init__(lambda: view.today, start)
        self._site, self._jobs = view.site, view.jobs
        if view.school:
            terms, current = view.page.basics.terms, view.page.basics.current_term
            self.offer_terms(
                {term.name: (term.first, term.last) for term in terms}, current.name if current else None
            )
        view.context.changed.connect(self._read)

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read(self) -> None:
        site = self._site

        def read(_: Progress) -> Callable[[date], calendar.Span] | None:
            return calendar.periods(site) if settings.KIND.get(site) == "workplace" else None

        if self.isVisible():
            self._jobs.load(self, read, self.offer_pay_periods, title=None)
