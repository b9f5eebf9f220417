"""Setting the school day."""

from datetime import date

from attendance.classes import courses, school_hours
from attendance.classes.school_hours import SchoolHours
from gui.admin.dialogs import EditDialog
from gui.admin.views import AdminPage, View, job
from gui.widgets.basic import Card, button, column, label, row
from gui.widgets.date_fields import DateField, TimeField, Weekdays
from gui.widgets.fields import number
from gui.widgets.words import day_text, weekdays
from resources.language import tr

_SINCE = tr("Earlier days stay as they are.")
_LISTED = 6


def edit_school_day(view: View) -> None:
    def ask(current: SchoolHours | None) -> None:
        hours = current or SchoolHours()
        text = tr("The gate marks each student by it. Holidays, and the dates between terms, have no school.")
        dialog = EditDialog(view, tr("The school day"), text, width=680)
        start = dialog.form.add(tr("Starts"), TimeField(hours.start))
        grace = dialog.form.add(
            tr("Late after"), number(hours.grace, 0, courses.LONGEST_GRACE, tr("minutes"))
        )
        end = dialog.form.add(tr("Ends"), TimeField(hours.end), tr("Whoever has not come by then is absent."))
        days = dialog.form.add(tr("Days"), Weekdays(hours.weekdays))
        since = dialog.form.add(tr("From"), DateField(view.today), _SINCE)
        dialog.save(
            lambda: job(
                school_hours.change,
                view.site,
                SchoolHours(start.value, end.value, grace.value(), days.value),
                since.value,
            ),
            tr("The school day is set."),
        )

    view.load(job(school_hours.current, view.site), ask, "school day")


def _in_words(since: date, hours: SchoolHours | None) -> str:
    if hours is None:
        return tr("From {day}: attendance is not taken at the gate.").format(day=day_text(since))
    return tr("From {day}: {weekdays}, {start:%H:%M} to {end:%H:%M}. Minutes of grace: {grace}.").format(
        day=day_text(since),
        weekdays=weekdays(hours.weekdays),
        start=hours.start,
        end=hours.end,
        grace=hours.grace,
    )


class SchoolHoursView(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        about = tr(
            "With a school day, one check-in at the gate marks a student present or late, and none marks them absent. "
            "A school that only takes class registers needs none."
        )
        self._history = label(wrap=True)
        self._stop = button(tr("Stop using the gate…"), self._ask_to_stop)
        self._stop.hide()
        buttons = row(
            button(tr("Set the school day…"), lambda: edit_school_day(self), kind="primary"), self._stop, None
        )
        card = Card(
            label(about, "muted", wrap=True), self._history, buttons, title=tr("Attendance at the gate")
        )
        card.setMaximumWidth(760)
        self.stack(column(card, None))

    def refresh(self) -> None:
        def show(history: list[tuple[date, SchoolHours | None]]) -> None:
            lines = [_in_words(*change) for change in history[-_LISTED:]]
            self._history.setText("\n".join(lines) or tr("No school day is set."))
            self._stop.setVisible(bool(history and history[-1][1]))

        self.load(job(school_hours.history, self.site), show)

    def _ask_to_stop(self) -> None:
        dialog = EditDialog(self, tr("Stop using the gate"), action=tr("Stop"))
        since = dialog.form.add(tr("From"), DateField(self.today), _SINCE)
        dialog.save(
            lambda: job(school_hours.change, self.site, None, since.value),
            tr("Attendance is no longer taken at the gate."),
        )
