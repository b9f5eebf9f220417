"""One meeting's roll: by camera, from photos and by hand."""

from datetime import datetime, timedelta
from functools import partial

from PySide6.QtCore import QTimer

from attendance import reports
from attendance.access.rights import Right
from attendance.classes import marks, meetings, timetable
from attendance.classes.courses import Course
from attendance.classes.marks import Mark, MarkStatus, Roll
from attendance.classes.meetings import Meeting
from attendance.people.roster import Person
from attendance.reports.overview import Turnout
from gui.admin.classes.photos.dialog import PhotoDialog
from gui.admin.classes.roll_faces import Portraits
from gui.admin.classes.roll_table import ANSWERS, Answer, MarkWriter, RollTable, Row
from gui.admin.dialogs import EditDialog
from gui.admin.people.identifying import choose_photos
from gui.admin.people.marks import SOURCES
from gui.admin.sheets import save_button
from gui.admin.views import AdminPage, View, job
from gui.live.roll_call import RollCall
from gui.widgets.basic import Banner, EmptyState, button, field, holder, label, row, timer
from gui.widgets.dialogs import confirm
from gui.widgets.fields import check_box, while_selected
from gui.widgets.tables import Column
from gui.widgets.words import day_text
from resources.language import tr

# For check-ins that another program on this computer records, which no signal announces.
_POLL_MS = 5000
_SHORTEST = timedelta(minutes=15)


def hours_of(view: View, meeting: Meeting) -> str:
    local = view.page.basics.clock.local
    return f"{local(meeting.starts_at):%H:%M}–{local(meeting.ends_at):%H:%M}"


def how_marked(view: View, mark: Mark) -> str:
    at = f"{view.page.basics.clock.local(mark.at):%H:%M}" if mark.at and mark.source == "camera" else ""
    # Someone who stayed from the class before has no check-in, and the note says so.
    source = "" if mark.source == "camera" and not at else SOURCES.get(mark.source)
    return " · ".join(filter(None, (source, at, mark.note)))


def _state(turnout: Turnout) -> tuple[str, tuple[str, str]]:
    if turnout.roll.meeting.cancelled:
        return tr("Cancelled"), ("close", "muted")
    if not turnout.roll.taken:
        return tr("Partly marked") if turnout.roll.counts else tr("Not taken"), ("circle", "muted")
    here = turnout.counts["present"] + turnout.counts["late"]
    return tr("{here} of {all} here").format(here=here, all=len(turnout.roll.members)), ("success", "success")


def turnout_columns(view: View) -> list[Column[Turnout]]:
    return [
        Column(tr("Time"), lambda one: hours_of(view, one.roll.meeting), 124),
        Column(tr("Roll call"), lambda one: _state(one)[0], 180, icon=lambda one: _state(one)[1]),
    ]


def _unmarked(roll: Roll) -> list[Person]:
    """Returns the members who have no mark of their own, even if the roll counts them as absent or unsure."""
    return [mark.person for mark in roll.members if not mark.source]


class RollView(View):
    live = True

    def __init__(self, page: AdminPage, course: Course, meeting: Meeting) -> None:
        super().__init__(page)
        self._course, self._meeting = course, meeting
        self._roll: Roll | None = None
        self._camera: RollCall | None = None
        self._began: datetime | None = None
        self._portraits, self._writer = Portraits(self, self), MarkWriter(self)
        self._said, self._count = Banner(), label("", "heading")
        self._only_missing = check_box(tr("Only those still missing"), changed=self._list)
        self._empty = EmptyState("people", "", "")
        self.table = RollTable(self._portraits, lambda row: how_marked(self, row[0]), self._empty)
        self.table.answered.connect(lambda whom, answer: self._writer.give({self._meeting: whom}, answer))
        self._start = button(tr("Use the camera"), self._use_camera, kind="primary")
        self._stop = button(tr("Stop the camera"), self._stop_camera, kind="primary")
        self._photos = button(tr("From photos…"), self._from_photos, icon="photo")
        self.offer(
            save_button(
                self, lambda: (f"{course.name} {meeting.day}", job(reports.roll_call, self.site, meeting))
            ),
            self.needing(Right.MARK, self._photos),
            self.needing(Right.MARK, self._start),
            self._stop,
        )
        self._stop.hide()
        self._photos.setEnabled(False)
        by_hand = (
            while_selected(self.table, button(text, partial(self._mark_selected, answer)))
            for answer, text in ANSWERS.items()
        )
        self._rest_present = button(tr("Everyone else present"), partial(self._finish, "present"))
        self._rest_absent = button(tr("Everyone else absent"), self._finish_absent)
        self._foot = holder(
            row(label(tr("Selected:"), "muted"), *by_hand, None, self._rest_present, self._rest_absent)
        )
        self._middle = row(self.table, spacing=14)
        self.stack(self._said, row(self._count, None, self._only_missing))
        self.body.addLayout(self._middle, 1)
        self.body.addWidget(self.needing(Right.MARK, self._foot))
        self.setFocusProxy(self.table)
        timer(self, _POLL_MS, self.refresh_soon).start()

    def refresh(self) -> None:
        meeting = self._meeting
        self.page.name(
            self._course.name, f"{day_text(meeting.day, tr('dddd d MMMM yyyy'))} · {hours_of(self, meeting)}"
        )
        self.load(job(marks.roll, self.site, meeting), self._show)

    def _show(self, roll: Roll) -> None:
        self._roll, self._meeting = roll, roll.meeting
        meeting, statuses = roll.meeting, [mark.status for mark in roll.members]
        here, unsure = statuses.count("present") + statuses.count("late"), statuses.count("unsure")
        text = tr("{here} of {all} here, {missing} still missing")
        if unsure:
            text = tr("{here} of {all} here, {unsure} unsure, {missing} still missing")
        self._count.setText(
            text.format(here=here, all=len(statuses), unsure=unsure, missing=len(roll.missing))
        )
        cancelled = f"{tr('This meeting was cancelled, and counts for no one.')} {timetable.note_of(meeting)}"
        self._said.say(cancelled if meeting.cancelled else "", "warning")
        # The camera times each mark, so on another day it would make everyone late or early.
        is_on = meeting.day == self.today or meeting.starts_at <= self.site.now() <= meeting.ends_at
        self._start.setEnabled(is_on and not meeting.cancelled)
        is_held = meeting.day <= self.today and not meeting.cancelled
        self._photos.setEnabled(is_held)
        self._foot.setEnabled(not meeting.cancelled)
        self._rest_present.setEnabled(is_held and bool(_unmarked(roll)))
        self._rest_absent.setEnabled(is_held and (bool(_unmarked(roll)) or not roll.taken))
        self.table.arrange(can_mark=self.may(Right.MARK) and not meeting.cancelled, narrow=bool(self._camera))
        self._portraits.load(mark.person for mark in (*roll.members, *roll.visitors))
        self._list()

    def _list(self) -> None:
        if not (roll := self._roll):
            return
        rows: list[Row] = [
            (
                mark,
                "expected" if self._camera and mark.status == "absent" and not mark.source else mark.status,
            )
            for mark in roll.members
        ]
        rows += [(mark, "visitor") for mark in roll.visitors]
        self._empty.title.setText(tr("No one is missing") if rows else tr("No members on this date"))
        self._empty.text.setText(
            "" if rows or not self.may(Right.CLASSES) else tr("Go back, and add people under Members.")
        )
        if self._only_missing.isChecked():
            rows = [row for row in rows if row[0].status in ("absent", "unmarked", "unsure")]
        # Setting unchanged rows would disturb a selection that is being made.
        if not rows or set(rows) != set(self.table.rows):
            self.table.set_rows(rows)

    def _mark_selected(self, answer: Answer) -> None:
        whom = [row[0].person for row in self.table.selected()]
        if answer != "excused":
            self._writer.give({self._meeting: whom}, answer)
            return
        dialog = EditDialog(self, tr("Excuse"), tr("It then counts neither for nor against them."))
        reason = dialog.form.add(tr("Reason"), field(""))
        dialog.submit(
            lambda: job(marks.mark, self.site, self._meeting, whom, "excused", reason.text()),
            lambda _: self.context.changed.emit(),
        )

    def _finish_absent(self) -> None:
        finish = partial(self._finish, "absent")
        if self._roll and self._roll.counts:
            finish()
        else:
            title, text = tr("Mark the whole class absent?"), tr("No one has been marked as here.")
            confirm(self, title, text, tr("Mark them absent"), finish, danger=True)

    def _finish(self, status: MarkStatus) -> None:
        site, meeting = self.site, self._meeting

        def write() -> None:
            if status == "present":
                # Read again, so that a mark which has only just been made is not replaced.
                rest = _unmarked(marks.roll(site, meeting))
                rest = [one for one in rest if site.may(Right.MARK, person=one.uuid, course=meeting.course)]
                marks.mark(site, meeting, rest, status)
            marks.finish(site, meeting)

        self._writer.run(write, lambda _: self.context.toast(tr("The roll is finished.")))

    def _use_camera(self) -> None:
        def start(meeting: Meeting) -> None:
            if not self._camera:
                self._camera, self._began = RollCall(self.context), self.site.now()
                self._camera.setFixedWidth(520)
                self._camera.marked.connect(self._seen)
                self._middle.insertWidget(0, self._camera)
                self._camera.take(meeting.uuid)
                # The camera stops by itself, or it would mark whoever came to the next class.
                lasts = max(meeting.ends_at - self._began, _SHORTEST)
                QTimer.singleShot(round(1000 * lasts.total_seconds()), self._camera, self._stop_camera)
                self._update_for_camera()

        self.jobs.run(self, job(meetings.for_marking, self.site, self._meeting), start)

    def _seen(self) -> None:
        # The roll call opens at the first mark, so that a camera that fails makes no one absent.
        if self._began:
            self.jobs.run(
                self, job(meetings.open_roll_call, self.site, self._meeting, self._began), title=None
            )
            self._began = None
        self.refresh_soon()

    def _stop_camera(self) -> None:
        if self._camera:
            self._camera.stop()
            self._camera.hide()
            self._camera.deleteLater()
            self._camera = None
            self._update_for_camera()

    def _update_for_camera(self) -> None:
        on = self._camera is not None
        self._start.setVisible(not on)
        self._stop.setVisible(on)
        self._only_missing.setChecked(on)
        self.refresh()

    def _from_photos(self) -> None:
        if self._roll and (paths := choose_photos(self, tr("Choose photos of the class"))):
            dialog = PhotoDialog(self, self._roll)
            dialog.open()
            dialog.look_at(paths)
