"""One student's day at school: its mark, the check-ins behind it, and marking it by hand."""

from collections.abc import Sequence
from datetime import date

from attendance.access.rights import Right
from attendance.classes import school_day
from attendance.classes.school_day import DayMark, MarkStatus
from attendance.clock import DAY, Clock
from attendance.people.roster import Person
from attendance.reports import evidence
from attendance.site import Site
from attendance.timekeeping.corrections import Punch
from gui.admin.dialogs import EditDialog
from gui.admin.payroll import day as working_day
from gui.admin.views import AdminPage, View, job
from gui.widgets.basic import EmptyState, Glyph, button, field, label, row
from gui.widgets.dialogs import Dialog
from gui.widgets.fields import Choice
from gui.widgets.tables import Column, Table
from gui.widgets.words import STATUSES, day_text, headcount, time_of_day
from resources.language import tr, trn

_BY_HAND: tuple[MarkStatus, ...] = "present", "late", "excused", "absent"
_SOURCES = {
    "gate": tr("They checked in at the gate."),
    "class": tr("They were seen in a room or a class."),
    "hand": tr("This was marked by hand."),
    "leave": tr("This day is listed under Time off."),
}


def _read(site: Site, person: Person, day: date) -> tuple[DayMark | None, list[Punch]]:
    found, clock = school_day.between(site, [person], day, day, other_dates=True)[person.uuid], Clock(site)
    history = evidence.history(site, clock.midnight(day), clock.midnight(day + DAY), person)
    return next(iter(found), None), [punch for punch, fate in history if not fate]


def _explained(mark: DayMark) -> str:
    if mark.status == "unmarked":
        return mark.note or tr("The gate was not working when students arrived, so this day does not count.")
    late = trn("They were {count} minute late.", "They were {count} minutes late.", mark.late)
    return " ".join(filter(None, (_SOURCES.get(mark.source), late if mark.late else "", mark.note)))


def mark_day(view: View, whom: Sequence[Person], day: date) -> None:
    """Asks for a mark and its reason, and gives it to these people for the whole day."""
    who = whom[0].name if len(whom) == 1 else headcount(len(whom))
    dialog = EditDialog(view, tr("Mark the day"), f"{who} · {day_text(day)}")
    choices = {status: STATUSES[status][0] for status in _BY_HAND if day <= view.today or status == "excused"}
    status = dialog.form.add(tr("Mark"), Choice("", choices))
    reason = dialog.form.add(tr("Reason"), field("", hint=tr("Such as: at the dentist")))
    dialog.save(lambda: job(school_day.mark, view.site, whom, day, status.value, reason.text()), tr("Saved."))


class SchoolDayView(View):
    live = True

    def __init__(self, page: AdminPage, person: Person, day: date) -> None:
        super().__init__(page)
        self._person, self._day = person, day
        self._heading, self._why = label("", "heading"), label("", "muted", wrap=True)
        self._glyph, self._status = Glyph("circle", 20), label("", "strong")
        columns: list[Column[Punch]] = [
            Column(
                tr("Time"),
                lambda one: time_of_day(page.basics.clock.local(one.at)),
                104,
                order=lambda one: one.at,
            ),
            Column(tr("Where"), lambda one: one.room or one.camera),
            Column(tr("Method"), lambda one: tr(one.method), 130),
        ]
        empty = EmptyState("clock", tr("No check-ins"), "")
        self.table = Table(tr("Check-ins"), columns, empty=empty, identity=lambda one: one.uuid)
        self._mark = button(tr("Mark the day…"), lambda: mark_day(self, [person], self._day), icon="edit")
        self._clear = button(tr("Clear the mark"), self._clear_mark, icon="close")
        self.stack(self._heading, row(self._glyph, self._status, None), self._why)
        self.body.addWidget(self.table, 1)
        self.stack(row(self._mark, self._clear, None))
        self.body.setSpacing(8)
        self._mark.hide()
        self._clear.hide()

    def turn_to(self, day: date) -> None:
        self._day = day
        self.refresh()

    def refresh(self) -> None:
        self.load(job(_read, self.site, self._person, self._day), lambda found: self._show(*found))

    def _show(self, mark: DayMark | None, punches: list[Punch]) -> None:
        words, icon, ink = STATUSES[mark.status] if mark else (tr("No mark is due"), "circle", "muted")
        self._heading.setText(day_text(self._day, tr("dddd d MMMM yyyy")))
        self._glyph.change(icon, ink)
        self._status.setText(words)
        self._why.setText(_explained(mark) if mark else "")
        self.table.set_rows(punches)
        corrects = self.may(Right.CORRECT, self._person)
        self._mark.setVisible(bool(corrects and mark and mark.status != "in"))
        self._clear.setVisible(bool(corrects and mark and mark.source == "hand"))

    def _clear_mark(self) -> None:
        self.act(job(school_day.mark, self.site, [self._person], self._day, None), tr("The mark is cleared."))


def open_day(view: View, person: Person, day: date) -> Dialog:
    """Opens a person's day: at a school its mark, and at a workplace its hours."""
    if not view.school:
        return working_day.open_day(view, person, day)
    dialog, shown = Dialog(view, person.name, width=560), SchoolDayView(view.page, person, day)
    shown.setMinimumHeight(380)
    dialog.body.addWidget(shown)
    dialog.buttons.addWidget(button(tr("Close"), dialog.accept))
    dialog.open()
    return dialog
