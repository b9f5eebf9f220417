"""One class: its meetings, members and timetable."""

from datetime import datetime, time
from functools import partial

from PySide6.QtWidgets import QComboBox

from attendance.access.rights import Right
from attendance.classes import clashes, courses, meetings, rooms, timetable
from attendance.classes.courses import Course, Membership
from attendance.classes.meetings import Meeting
from attendance.classes.terms import Term
from attendance.classes.timetable import Lesson
from attendance.clock import EARLIEST, LATEST
from attendance.people.roster import Person
from attendance.reports import overview
from attendance.reports.overview import Turnout
from gui.admin.classes.roll import RollView, turnout_columns
from gui.admin.dialogs import Change, EditDialog
from gui.admin.people.importing import import_roster
from gui.admin.picker import Picker
from gui.admin.views import AdminPage, View, job
from gui.jobs import Work
from gui.widgets.basic import Banner, EmptyState, button, field, label, row
from gui.widgets.date_fields import DateField, OptionalDate, Stepper, TimeField, Weekdays, readable
from gui.widgets.fields import Choice, check_box, number, row_button, suggestion_field, while_selected
from gui.widgets.tables import Column, Table
from gui.widgets.words import date_column, day_text, headcount, person_columns, weekday
from resources.language import tr, trn


def _add_room(view: View, dialog: EditDialog, room: str) -> QComboBox:
    """Adds a field for a room, which offers the known ones once they have been read."""
    made = dialog.form.add(tr("Room"), suggestion_field([], room))

    def offer(known: list[str]) -> None:
        typed = made.currentText()
        made.addItems(known)
        made.setCurrentIndex(made.findText(typed))
        made.setEditText(typed)

    view.jobs.load(dialog, job(rooms.listing, view.site), offer, title=None)
    return made


class MeetingsView(View):
    def __init__(self, page: AdminPage, course: Course) -> None:
        super().__init__(page)
        self._course, self._month = course, Stepper(self.today)
        self._month.changed.connect(self.refresh)
        columns: list[Column[Turnout]] = [
            date_column(tr("Date"), lambda one: one.roll.meeting.day),
            *turnout_columns(self),
            Column(tr("Room"), lambda one: one.roll.meeting.room, 140),
            Column(tr("Note"), lambda one: timetable.note_of(one.roll.meeting)),
        ]
        text = tr("Add its weekly times under Timetable, or choose Take roll call to start one now.")
        if not self.may(Right.CLASSES):
            text = tr("Choose Take roll call to start one now.")
        empty = EmptyState("calendar", tr("No meetings this month"), text)
        self.table = Table(tr("Meetings"), columns, empty=empty, identity=lambda one: one.roll.meeting.uuid)
        self.table.chosen.connect(self._open)
        self._cancel = row_button(self.table, tr("Cancel the meeting…"), self._call_off, icon="close")
        self._reinstate = row_button(self.table, tr("Reinstate"), self._bring_back, icon="undo")
        self.table.selection_changed.connect(self._update_buttons)
        add = button(tr("Add a meeting…"), self._add, icon="add")
        open_roll = row_button(self.table, tr("Open the roll"), self._open, icon="roll-call")
        move = row_button(self.table, tr("Move to another room…"), self._move, icon="edit")
        foot = row(open_roll, move, self._cancel, self._reinstate, None)
        self.stack(row(self._month, None, add), self.table, foot)
        self._update_buttons()

    def refresh(self) -> None:
        self.load(job(overview.turnouts_of, self.site, self._course, *self._month.span), self.table.set_rows)

    def _update_buttons(self) -> None:
        cancelled = bool((turnout := self.table.current()) and turnout.roll.meeting.cancelled)
        self._cancel.setVisible(not cancelled)
        self._reinstate.setVisible(cancelled)

    def _open(self, turnout: Turnout) -> None:
        self.page.open(RollView(self.page, latest_course(self, self._course), turnout.roll.meeting))

    def _add(self) -> None:
        dialog = EditDialog(self, tr("Add a meeting"), tr("One outside the timetable, past or future."))
        day = dialog.form.add(tr("Date"), DateField(self.today))
        at = dialog.form.add(tr("Starts"), TimeField(time(9)))
        length = dialog.form.add(tr("Lasts"), number(meetings.USUAL_MINUTES, 1, 1440, tr("minutes")))
        usual = next((one.roll.meeting.room for one in self.table.rows), "")
        room = _add_room(self, dialog, usual)

        def read() -> Work[Meeting]:
            start = datetime.combine(day.value, at.value)
            return job(meetings.add, self.site, self._course, start, length.value(), room.currentText())

        dialog.submit(readable(read), self._placed)

    def _move(self, turnout: Turnout) -> None:
        meeting = turnout.roll.meeting
        title = tr("Move the meeting on {day}").format(day=day_text(meeting.day))
        dialog = EditDialog(self, title, tr("Only this meeting moves."), action=tr("Move"))
        room = _add_room(self, dialog, meeting.room)
        dialog.submit(lambda: job(meetings.move, self.site, meeting, room.currentText()), self._placed)

    def _placed(self, meeting: Meeting) -> None:
        def warn(found: list[str]) -> None:
            if found:
                self.context.toast(" ".join(found), "warning")

        self.saved(tr("Saved."))
        self.load(job(clashes.of_meeting, self.site, meeting), warn, "clashes")

    def _call_off(self, turnout: Turnout) -> None:
        meeting = turnout.roll.meeting
        title = tr("Cancel the meeting on {day}?").format(day=day_text(meeting.day))
        dialog = EditDialog(self, title, tr("It then counts for no one."), action=tr("Call it off"))
        note = dialog.form.add(tr("Note"), field(""))
        dialog.save(lambda: job(meetings.cancel, self.site, meeting, note.text()), tr("Cancelled."))

    def _bring_back(self, turnout: Turnout) -> None:
        self.act(job(meetings.cancel, self.site, turnout.roll.meeting, cancelled=False), tr("Reinstated."))


def latest_course(view: View, course: Course) -> Course:
    """Returns the class as the page last read it, since it may have been renamed or archived."""
    return next((one for one in view.page.basics.courses if one.uuid == course.uuid), course)


class MembersView(View):
    def __init__(self, page: AdminPage, course: Course) -> None:
        super().__init__(page)
        self._course, self._count = course, label("", "muted")
        self._former = check_box(tr("Show former members too"), changed=self.refresh)
        columns: list[Column[tuple[Person, Membership]]] = [
            *person_columns(lambda pair: pair[0]),
            date_column(tr("From"), lambda pair: pair[1].first),
            date_column(tr("To"), lambda pair: pair[1].last, tr("No end")),
        ]
        text = tr(
            "Add people who are in Rollbook already, or import the class list from Canvas, Moodle or a spreadsheet."
        )
        empty = EmptyState(
            "people", tr("No members yet"), text if self.may(Right.CLASSES) else tr("A manager adds them.")
        )
        self.table = Table(tr("Members"), columns, empty=empty, many=True, identity=lambda pair: pair[1].uuid)
        from_file = button(tr("Import a class list…"), partial(import_roster, self, course), icon="upload")
        add = button(tr("Add members…"), self._join, icon="person-add")
        enrol = button(tr("Enrol…"), lambda: self.context.enrol(self._selected()), icon="camera")
        drop = button(tr("Take out of the class…"), self._drop, icon="close")
        for control in (from_file, add, drop):
            self.needing(Right.CLASSES, control)
        self.needing(Right.PEOPLE, enrol)
        foot = row(while_selected(self.table, enrol), while_selected(self.table, drop), None, self._count)
        self.stack(row(self._former, None, from_file, add), self.table, foot)

    def refresh(self) -> None:
        def show(found: list[tuple[Person, Membership]]) -> None:
            self.table.set_rows(found)
            self._count.setText(headcount(len({person.uuid for person, _ in found})))

        first = EARLIEST if self._former.isChecked() else self.today
        self.load(job(courses.memberships, self.site, self._course, first, LATEST), show)

    def _selected(self) -> list[Person]:
        return list(dict.fromkeys(person for person, _ in self.table.selected()))

    def _join(self) -> None:
        dialog = EditDialog(self, tr("Add members"), action=tr("Add"), width=920)
        picker = Picker(self).beside(dialog)
        first = dialog.form.add(tr("From"), DateField(self.today))
        last = dialog.form.add(tr("To"), OptionalDate(tr("To"), tr("No end"), None, self.today))

        def read() -> Change | str:
            if not picker.chosen:
                return tr("Choose someone.")
            return partial(courses.join, self.site, self._course, picker.chosen, first.value, last.value)

        dialog.propose(read, tr("They have joined the class."))

    def _drop(self) -> None:
        whom = self._selected()
        title = trn(
            "Take {count:,} person out of the class", "Take {count:,} people out of the class", len(whom)
        )
        dialog = EditDialog(self, title, tr("Their earlier marks still count."), action=tr("Take out"))
        first = dialog.form.add(tr("Not members from"), DateField(self.today))
        dialog.propose(
            lambda: partial(courses.leave, self.site, self._course, whom, first.value),
            tr("They have left the class."),
        )


class TimetableView(View):
    def __init__(self, page: AdminPage, course: Course) -> None:
        super().__init__(page)
        self._course = course
        columns: list[Column[Lesson]] = [
            Column(
                tr("Day"), lambda lesson: weekday(lesson.weekday), 110, order=lambda lesson: lesson.weekday
            ),
            Column(tr("Time"), lambda lesson: f"{lesson.start:%H:%M}–{lesson.end:%H:%M}"),
            Column(tr("Room"), lambda lesson: lesson.room),
            date_column(tr("From"), lambda lesson: lesson.first),
            date_column(tr("To"), lambda lesson: lesson.last, tr("No end")),
        ]
        advice = tr("Add the times at which it meets each week.")
        empty = EmptyState(
            "calendar", tr("No timetable"), advice if self.may(Right.CLASSES) else tr("A manager sets it.")
        )
        self.table = Table(tr("Timetable"), columns, empty=empty, identity=lambda lesson: lesson.uuid)
        note = label(tr("There are no meetings on holidays."), "muted")
        add = button(tr("Add a weekly time…"), self._add, icon="add")
        stop = row_button(self.table, tr("Stop meeting then…"), self._remove, icon="close")
        move = row_button(self.table, tr("Change the room…"), self._move, icon="edit")
        self._clashes = Banner(tone="warning")
        for control in (add, move, stop):
            self.needing(Right.CLASSES, control)
        self.stack(self._clashes, row(note, None, add), self.table, row(move, stop, None))

    def refresh(self) -> None:
        self.load(job(timetable.listing, self.site, self._course), self.table.set_rows)
        clashing = job(clashes.in_timetable, self.site, [self._course.uuid])
        self.load(clashing, lambda found: self._clashes.say(" ".join(found[:3])), "clashes")

    def _add(self) -> None:
        dialog = EditDialog(self, tr("Add a weekly time"), width=620)
        form = dialog.form
        days = form.add(tr("Days"), Weekdays(()))
        start, end = form.add(tr("Starts"), TimeField(time(9))), form.add(tr("Ends"), TimeField(time(10)))
        room = _add_room(self, dialog, next((lesson.room for lesson in self.table.rows), ""))
        terms: dict[Term | None, str] = {one: one.name for one in self.page.basics.terms}
        term = form.add(
            tr("Term"), Choice("", terms | {None: tr("Other dates")}).choose(self.page.basics.planned_term)
        )
        first = form.add(tr("From"), DateField(self.today))
        last = form.add(tr("To"), OptionalDate(tr("To"), tr("No end"), None, self.today))

        def show_dates() -> None:
            for one in (first, last):
                form.setRowVisible(one, term.value is None)

        form.setRowVisible(term, bool(terms))
        term.currentIndexChanged.connect(lambda _: show_dates())
        show_dates()

        def read() -> Work[object] | str:
            if not days.value:
                return tr("Tick at least one day.")
            site, course, chosen, where = self.site, self._course, term.value, room.currentText()
            when, typed = (days.value, start.value, end.value), (first.value, last.value)

            def work(_: object) -> None:
                dates = timetable.dates_in(site, course, chosen, where) if chosen else typed
                timetable.add(site, course, *when, *dates, where)

            return work

        dialog.save(read, tr("Added."))

    def _move(self, lesson: Lesson) -> None:
        title = tr("The room on {day} at {time}").format(
            day=weekday(lesson.weekday), time=f"{lesson.start:%H:%M}"
        )
        dialog = EditDialog(self, title)
        room = _add_room(self, dialog, lesson.room)
        first = dialog.form.add(tr("From"), DateField(max(self.today, lesson.first)))
        dialog.save(
            lambda: job(timetable.move, self.site, [lesson], room.currentText(), first.value), tr("Saved.")
        )

    def _remove(self, lesson: Lesson) -> None:
        title = tr("Stop meeting on {day} at {time}").format(
            day=weekday(lesson.weekday), time=f"{lesson.start:%H:%M}"
        )
        dialog = EditDialog(self, title, tr("Meetings that were taken stay."), action=tr("Stop"))
        first = dialog.form.add(tr("From"), DateField(self.today))
        dialog.save(lambda: job(timetable.remove, self.site, lesson, first.value), tr("Stopped."))
