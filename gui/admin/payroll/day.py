"""One person's day, traced to its punches, and correcting them."""

from datetime import date, datetime, time
from typing import NamedTuple

from PySide6.QtCore import Qt

from attendance.access.rights import Right
from attendance.clock import LATEST
from attendance.pay import adjustments
from attendance.pay.adjustments import Adjustment
from attendance.people.roster import Person
from attendance.reports import overview
from attendance.reports.explanation import Explanation, explanation
from attendance.site import Site
from attendance.timekeeping import corrections, periods
from attendance.timekeeping.corrections import Direction
from gui.admin.dialogs import EditDialog
from gui.admin.payroll.adjusting import adjust, in_words
from gui.admin.payroll.timeline import Timeline
from gui.admin.views import AdminPage, View, job
from gui.jobs import Work
from gui.widgets.basic import EmptyState, Role, button, clear, column, field, holder, label, row, scrolling
from gui.widgets.date_fields import DateField, TimeField
from gui.widgets.dialogs import Dialog
from gui.widgets.fields import Choice, row_button
from gui.widgets.tables import Column, WrappingTable
from gui.widgets.words import NOT_YOURS_TO_CHANGE, day_text
from resources.language import tr

PunchRow = dict[str, str]
_DIRECTIONS: dict[Direction, str] = {
    "unspecified": tr("Let Rollbook work it out"),
    "in": tr("In"),
    "out": tr("Out"),
}


class _Facts(NamedTuple):
    explained: Explanation
    missing_time: datetime | None
    is_closed: bool
    adjustments: list[Adjustment]
    """Those that people have made for this date."""


def _read(site: Site, person: Person, day: date) -> _Facts:
    return _Facts(
        explanation(site, person, day),
        overview.missing_punch(site, person, day),
        any(period.first <= day <= period.last for period in periods.listing(site)),
        [
            one
            for one in adjustments.between(site, day, LATEST, person)
            if one.about == day and one.origin != "week"
        ],
    )


def _adjusted(one: Adjustment) -> str:
    return tr("Adjusted by {name}: {hours}, paid in the period from {day}. {reason}").format(
        name=one.author, hours=in_words([one]), day=day_text(one.day, "d MMM yyyy"), reason=one.reason
    )


class DayView(View):
    live = True

    def __init__(self, page: AdminPage, person: Person, day: date, *, wide: bool = False) -> None:
        """With ``wide``, the punches are beside the sum and not under it."""
        super().__init__(page)
        self._person, self._day = person, day
        self._missing_time: datetime | None = None
        self._is_closed = False
        self._heading, self._working = label("", "heading"), label("", "muted", wrap=True)
        self._working.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._timeline, self._sum = Timeline(), column(spacing=2)
        columns: list[Column[PunchRow]] = [
            Column(tr("Time"), self._time, 104, order=lambda punch: punch["time"]),
            Column(tr("Counts as"), lambda punch: tr(punch["state"]).capitalize(), 170),
            Column(tr("Source"), self._origin),
        ]
        corrects = self.may(Right.CORRECT, person)
        self._empty = empty = EmptyState("clock", tr("No punches"), "")
        self.table = WrappingTable(tr("Punches"), columns, empty=empty, identity=lambda punch: punch["punch"])
        buttons = row(
            button(tr("Add a punch"), self._correct, icon="add"),
            row_button(self.table, tr("Change"), self._correct, icon="edit"),
            row_button(self.table, tr("Void"), self._void, icon="close"),
            None,
        )
        if corrects:
            for signal in (self.table.chosen, self.table.entered_on):
                signal.connect(lambda punch: None if self._is_closed else self._correct(punch))
        adjusting = button(tr("Adjust…"), lambda: adjust(self, person, self._day), icon="edit")
        can, cannot = (
            tr("The period is closed, so a change is paid in the next one."),
            tr("The period is closed. Ask a manager to adjust this day."),
        )
        why = label(can if self.may(Right.PAYROLL) else cannot, "muted", wrap=True)
        self._when_open = holder(buttons)
        self._when_closed = holder(row(self.needing(Right.PAYROLL, adjusting), why, spacing=12, grow=why))
        self._when_open.hide()
        self._when_closed.hide()
        # The sum and the table scroll apart, so that a long day never pushes the table under the buttons.
        summed = scrolling(column(self._timeline, self._sum, self._working, None, spacing=8))
        punches = column(self.table, self._when_open, self._when_closed, spacing=8, grow=self.table)
        both = row(summed, punches, spacing=16) if wide else column(summed, punches, spacing=8)
        both.setStretch(0, 4)
        both.setStretch(1, 5)
        self.stack(self._heading)
        self.body.addLayout(both, 1)
        if self.may(Right.CORRECT) and not corrects:
            self.stack(label(NOT_YOURS_TO_CHANGE, "muted", wrap=True))
        self.body.setSpacing(8)

    def _time(self, punch: PunchRow) -> str:
        moment = datetime.fromisoformat(punch["time"])
        return (
            f"{moment:%H:%M:%S}"
            if moment.date() == self._day
            else f"{day_text(moment, 'ddd')} {moment:%H:%M}"
        )

    def _origin(self, punch: PunchRow) -> str:
        return " · ".join(
            filter(None, (tr(punch["method"]), punch["camera"], punch["reason"], punch["author"]))
        )

    def turn_to(self, day: date) -> None:
        self._day = day
        self.table.set_rows([])
        self.refresh()

    def refresh(self) -> None:
        site, person, day = self.site, self._person, self._day

        def show(found: _Facts) -> None:
            explained, self._missing_time, self._is_closed, adjusted = found
            corrects = self.may(Right.CORRECT, person)
            self._when_open.setVisible(corrects and not self._is_closed)
            self._when_closed.setVisible(corrects and self._is_closed)
            advice = tr("If they were here, add the punches that were missed.")
            self._empty.text.setText(advice if corrects and not self._is_closed else "")
            self._heading.setText(day_text(day, tr("dddd d MMMM yyyy")))
            self._timeline.put(explained, self.page.basics.clock)
            clear(self._sum)
            for text, amount in explained.lines:
                role: Role = "strong" if text == tr("Worked") else ""
                self._sum.addLayout(row(label(text, role), None, label(amount, role), margin=(0, 0, 20, 0)))
            self._working.setText("\n".join([*explained.notes, *map(_adjusted, adjusted)]))
            self.table.set_rows(explained.punches.records())

        self.load(job(_read, site, person, day), show)

    def _correct(self, punch: PunchRow | None = None) -> None:
        site, person = self.site, self._person
        start = datetime.fromisoformat(punch["time"]) if punch else self._missing_time
        start = start or datetime.combine(self._day, time(9))
        text = tr("The original stays on record.") if punch else ""
        dialog = EditDialog(self, tr("Change a punch") if punch else tr("Add a punch"), text)
        day = dialog.form.add(tr("Date"), DateField(start.date()))
        at = dialog.form.add(tr("Time"), TimeField(start.time()))
        way = dialog.form.add(tr("Direction"), Choice("", _DIRECTIONS))
        way.choose(next((one for one in _DIRECTIONS if punch and one == punch["direction"]), "unspecified"))
        reason = dialog.form.add(tr("Reason"), field("", hint=tr("Such as: forgot to punch out")))
        at.setFocus()

        def read() -> Work[object]:
            typed = datetime.combine(day.value, at.value), reason.text(), way.value
            if punch:
                return job(corrections.replace, site, punch["punch"], *typed)
            return job(corrections.add, site, person, *typed)

        dialog.save(read, tr("The punch is saved."))

    def _void(self, punch: PunchRow) -> None:
        text = tr("The punch at {time} will count for nothing. It stays on record.").format(
            time=self._time(punch)
        )
        dialog = EditDialog(self, tr("Void a punch"), text, action=tr("Void"))
        reason = dialog.form.add(tr("Reason"), field(""))
        dialog.save(
            lambda: job(corrections.void, self.site, punch["punch"], reason.text()),
            tr("The punch is void."),
        )


def open_day(view: View, person: Person, day: date) -> Dialog:
    dialog, shown = Dialog(view, person.name, width=1000), DayView(view.page, person, day, wide=True)
    shown.setMinimumHeight(min(450, view.window().height() - 190))
    dialog.body.addWidget(shown)
    dialog.buttons.addWidget(button(tr("Close"), dialog.accept))
    dialog.open()
    return dialog
