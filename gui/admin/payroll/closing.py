"""Closing a pay period: what is left to do first, the form that closes it, and the list of closed periods."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from attendance.errors import AttendanceError
from attendance.pay import adjustments
from attendance.progress import Progress
from attendance.time_cards import approvals, cards, closing
from attendance.time_cards.cards import Card
from attendance.timekeeping import periods
from attendance.timekeeping.periods import Obstacles, Period
from gui.admin.dialogs import EditDialog
from gui.admin.payroll.cards import card_columns, open_card
from gui.admin.payroll.period_picker import PeriodPicker, Span, span_text
from gui.admin.views import AdminPage, View, job
from gui.sync import FACES_AND_PINS
from gui.widgets.basic import Banner, EmptyState, button, column, field, label, row, scrolling, set_text
from gui.widgets.date_fields import DateField
from gui.widgets.dialogs import confirm, tell
from gui.widgets.fields import check_box, row_button
from gui.widgets.tables import Column, Table
from gui.widgets.words import date_column, day_text, with_name
from resources.language import tr, trn

_MOST_IN_VIEW = 5
_CLOSE = tr("Close the period")


class _CloseDialog(EditDialog):
    """Closes a period, once the manager has been told of any silent station and any card that is not approved."""

    def __init__(
        self, view: View, period: PeriodPicker, show_exceptions: Callable[[], object], *, asks_dates: bool
    ) -> None:
        text = tr("Its figures are frozen. A mistake that is found later is adjusted in the next period.")
        title = tr("Close {dates}").format(dates=span_text(*period.span))
        super().__init__(view, tr("Close a pay period") if asks_dates else title, text, action=_CLOSE)
        self._period, self._show_exceptions = period, show_exceptions
        self._ends = [DateField(day) for day in period.span]
        for name, end in zip((tr("From"), tr("To")), self._ends, strict=True):
            self.form.setRowVisible(self.form.add(name, end), asks_dates)
            end.dateChanged.connect(lambda _: self.warn([]))
        self._without: dict[str, QCheckBox] = {}
        self._named: set[str] = set()
        """The UUIDs of those whose cards the manager has been told are not approved."""
        self._boxes = column(spacing=0)
        self._listed = scrolling(self._boxes)
        self.body.addWidget(self._listed)
        self._listed.hide()
        self.ok.clicked.connect(self._close)

    def warn(self, unapproved: Sequence[Card]) -> None:
        self._named = {card.person.uuid for card in unapproved}
        self.problem.say(approvals.notice(unapproved), "warning")
        set_text(self.ok, tr("Close without approval") if unapproved else _CLOSE)

    def _close(self) -> None:
        site, span = self._view.site, (self._ends[0].value, self._ends[1].value)
        passed, named = [name for name, box in self._without.items() if box.isChecked()], self._named

        def work(progress: Progress) -> Obstacles | list[Card] | None:
            review = closing.attempt(site, *span, progress, without=passed, waived=named)
            found = review.obstacles
            if found.over and (found.unreported or (found.open_exceptions and not found.still_working)):
                return found
            if found.message:
                raise AttendanceError(found.message)
            return None if review.is_closed else approvals.unapproved(review.cards)

        self.run_job(work, partial(self._answered, span))

    def _answered(self, span: Span, found: Obstacles | list[Card] | None) -> None:
        if isinstance(found, list):
            self.warn(found)
        elif found and found.unreported:
            self._offer_to_go_on(found)
        else:
            self.accept()
            self._period.turn_to(span)
            if found:
                confirm(
                    self._view, tr("Not closed yet"), found.message, tr("Show them"), self._show_exceptions
                )
            else:
                self._view.saved(tr("Closed {dates}.").format(dates=span_text(*span)))

    def _offer_to_go_on(self, found: Obstacles) -> None:
        for name in found.unreported:
            if name not in self._without:
                self._without[name] = check_box(with_name(tr("Go on without {name}"), name))
                self._boxes.addWidget(self._without[name])
        height = self._without[name].sizeHint().height()
        self._listed.setFixedHeight(min(len(self._without), _MOST_IN_VIEW) * height + 4)
        self._listed.show()
        advice = tr("Wait until they are back, or tick each one to go on without it. That is logged.")
        self.problem.say(f"{found.message} {advice}", "warning")


class CloseView(View):
    """Says what stands in the way of closing the chosen period, and lists whose cards are not approved."""

    unshown = FACES_AND_PINS

    def __init__(
        self,
        page: AdminPage,
        period: PeriodPicker,
        show_exceptions: Callable[[], object],
        go_on: Callable[[], object],
    ) -> None:
        """``go_on`` turns to the payroll file."""
        super().__init__(page)
        self._period, self._show_exceptions = period, show_exceptions
        self._to_exceptions = button(tr("Show them"), show_exceptions)
        self._to_file = button(tr("Go on to the payroll file"), go_on, kind="primary")
        self._status = Banner("", "info", self._to_exceptions, self._to_file)
        self._heading = label("", "heading")
        empty = EmptyState("success", tr("Every time card is approved"), "")
        self.table = Table(
            tr("Not approved"), card_columns(), empty=empty, identity=lambda card: card.person.uuid
        )
        self.table.chosen.connect(self._open)
        self._closing = button(tr("Close the period…"), self._close, icon="lock", kind="primary")
        self.offer(self._closing)
        opening = row_button(self.table, tr("Open the card"), self._open, icon="file")
        self.stack(self._status, self._heading, self.table, row(opening, None))

    def refresh(self) -> None:
        site, span = self.site, self._period.span

        def read(progress: Progress) -> tuple[Period | Obstacles, list[Card]]:
            closed = [one for one in periods.listing(site) if one.first <= span[1] and span[0] <= one.last]
            if closed:
                return closed[0], cards.between(site, *span, progress=progress)
            review = closing.review(site, *span, progress)
            return review.obstacles, review.cards

        self._closing.setEnabled(False)
        self.load(read, lambda found: self._show(*found))

    def _show(self, state: Period | Obstacles, found: list[Card]) -> None:
        unapproved = approvals.unapproved(found)
        self.table.set_rows(unapproved)
        count = len(unapproved)
        heading = trn("{count:,} time card is not approved", "{count:,} time cards are not approved", count)
        self._heading.setText(heading)
        self._heading.setVisible(bool(count))
        self._to_file.setVisible(isinstance(state, Period))
        self._to_exceptions.hide()
        if isinstance(state, Period):
            day = day_text(self.page.basics.clock.local(state.closed_at).date(), "d MMM yyyy")
            text = tr("{dates} was closed by {name} on {day}.")
            dates = span_text(state.first, state.last)
            self._status.say(text.format(dates=dates, name=state.closed_by, day=day), "success")
            return
        # The form offers to go on without a station, so that one is left for it to explain.
        waiting = replace(state, unreported=[]).message
        self._closing.setEnabled(not waiting)
        self._to_exceptions.setVisible(bool(state.over and state.open_exceptions and not state.still_working))
        ready = tr("The period is over and has no open exception, so it can be closed.")
        self._status.say(waiting or state.message or ready, "warning" if state.message else "info")

    def _open(self, card: Card) -> None:
        open_card(self.page, card, self.table.rows)

    def _close(self) -> None:
        dialog = _CloseDialog(self, self._period, self._show_exceptions, asks_dates=False)
        dialog.open()
        dialog.warn(self.table.rows)


class PeriodsView(View):
    def __init__(self, page: AdminPage, period: PeriodPicker, show_exceptions: Callable[[], object]) -> None:
        super().__init__(page)
        columns: list[Column[Period]] = [
            date_column(tr("From"), lambda period: period.first),
            date_column(tr("To"), lambda period: period.last),
            date_column(
                tr("Closed on"), lambda period: self.page.basics.clock.local(period.closed_at).date()
            ),
            Column(tr("Closed by"), lambda period: period.closed_by, icon=lambda _: ("lock", "muted")),
        ]
        text = tr("Close a period before you pay it. Its figures are then frozen, whatever changes later.")
        empty = EmptyState("lock", tr("No period has been closed"), text)
        self.table = Table(tr("Closed periods"), columns, empty=empty, identity=lambda period: period.uuid)
        form = partial(_CloseDialog, self, period, show_exceptions, asks_dates=True)
        self.offer(button(tr("Close a period…"), lambda: form().open(), icon="lock"))
        self.stack(self.table, row(row_button(self.table, tr("Reopen…"), self._reopen, icon="unlock"), None))

    def refresh(self) -> None:
        self.load(lambda _: periods.listing(self.site)[::-1], self.table.set_rows)

    def _reopen(self, period: Period) -> None:
        site, title = self.site, tr("Reopen {dates}").format(dates=span_text(period.first, period.last))
        text = tr(
            "To put one mistake right, open that day and choose Adjust instead. Reopening works the figures out "
            "afresh, so they may differ from what was paid, and takes back the adjustments for it. This is logged."
        )
        dialog = EditDialog(self, title, text, action=tr("Reopen"))
        reason = dialog.form.add(tr("Reason"), field(""))

        def reopen(why: str) -> str:
            return adjustments.taken_back_notice(site, periods.reopen(site, period, why))

        def done(notice: str) -> None:
            self.saved(tr("The period is open again."))
            if notice:
                tell(self, tr("Adjustments are taken back"), notice)

        dialog.submit(lambda: job(reopen, reason.text()), done)
