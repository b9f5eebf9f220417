"""The list of classes, and what can be done to a whole class."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from attendance.access.rights import Right
from attendance.classes import courses, meetings, timetable
from attendance.classes.courses import Course
from attendance.progress import Progress
from gui.admin import teams
from gui.admin.classes.course import MeetingsView, MembersView, TimetableView, latest_course
from gui.admin.classes.register import RegisterView
from gui.admin.classes.roll import RollView
from gui.admin.dialogs import EditDialog
from gui.admin.views import AdminPage, Tab, Tabs, View, job
from gui.context import Context
from gui.widgets.basic import EmptyState, button, field, row
from gui.widgets.dialogs import confirm
from gui.widgets.fields import check_box, menu_button, number, row_button
from gui.widgets.tables import Column, Table
from gui.widgets.words import weekday, with_name
from resources.language import tr, trn

Row = tuple[Course, int, str]
"""A class, how many members it has, and when it meets."""


def _edit(view: View, known: Course | None, then: Callable[[Course], object] = lambda _: None) -> None:
    course = known or Course("")
    dialog = EditDialog(view, tr("Change the class") if known else tr("Add a class"))
    name = dialog.form.add(tr("Name"), field("", course.name))
    grace = dialog.form.add(
        tr("Late after"),
        number(course.grace, 0, courses.LONGEST_GRACE, tr("minutes")),
        tr("Counted from its start, or from when you start the camera if that is later."),
    )

    def saved(course: Course) -> None:
        view.saved(tr("Saved."))
        then(course)

    dialog.submit(
        lambda: job(courses.save, view.site, replace(course, name=name.text(), grace=grace.value())), saved
    )


def _take_roll(view: View, course: Course) -> None:
    page = view.page
    view.jobs.run(
        view, job(meetings.on_the_spot, view.site, course), lambda now: page.open(RollView(page, course, now))
    )


class CourseView(Tabs):
    def __init__(self, page: AdminPage, course: Course) -> None:
        tabs = (
            Tab(tr("Meetings"), lambda page: MeetingsView(page, course)),
            Tab(tr("Members"), lambda page: MembersView(page, course)),
            Tab(tr("Timetable"), lambda page: TimetableView(page, course)),
        )
        super().__init__(page, tabs)
        self._course = course
        self.offer(
            self.needing(Right.CLASSES, menu_button(tr("More"), self._more, "more")),
            button(tr("Register"), self._register, icon="report"),
            button(
                tr("Take roll call"), lambda: _take_roll(self, self._course), icon="roll-call", kind="primary"
            ),
        )

    def refresh(self) -> None:
        self._show()
        self.load(lambda _: None, lambda _: self._show())

    def _show(self) -> None:
        self._course = course = latest_course(self, self._course)
        grace = trn("Late after {count} minute", "Late after {count} minutes", course.grace)
        self.page.name(course.name, tr("Archived") if course.archived else grace)

    def _more(self) -> dict[str, Callable[[], object]]:
        course = self._course
        flip = job(courses.save, self.site, replace(course, archived=not course.archived))
        return {
            tr("Rename or change…"): partial(_edit, self, course),
            tr("Choose the teachers…"): partial(teams.choose_teachers, self, course),
            tr("Bring back") if course.archived else tr("Archive"): partial(self.act, flip, tr("Saved.")),
            tr("Remove…"): self._remove,
        }

    def _register(self) -> None:
        self.page.open(RegisterView(self.page, self._course))

    def _remove(self) -> None:
        def remove() -> None:
            self.jobs.run(self, job(courses.remove, self.site, self._course), lambda _: self.page.back())

        text = tr("Only a class with no marks can be removed. Archive one whose term is over.")
        confirm(
            self, with_name(tr("Remove {name}?"), self._course.name), text, tr("Remove"), remove, danger=True
        )


class ClassesView(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._archived = check_box(tr("Show archived classes too"), changed=self.refresh)
        columns: list[Column[Row]] = [
            Column(tr("Class"), lambda row: row[0].name),
            Column(tr("Members"), lambda row: f"{row[1]:,}", 110, True, lambda row: row[1]),
            Column(tr("Meets"), lambda row: tr("Archived") if row[0].archived else row[2]),
        ]
        advice = tr("Add a class, then its members and its timetable.")
        if not self.may(Right.CLASSES):
            advice = tr("The classes that you teach appear here. A manager chooses them.")
        empty = EmptyState("class", tr("No classes yet"), advice)
        self.table = Table(tr("Classes"), columns, empty=empty, identity=lambda row: row[0].uuid)
        self.table.chosen.connect(lambda row: self._open(row[0]))
        add = button(tr("Add a class"), partial(_edit, self, None, self._added), icon="add", kind="primary")
        self.offer(self.needing(Right.CLASSES, add))
        show = row_button(self.table, tr("Open"), lambda row: self._open(row[0]), icon="class")
        take = row_button(
            self.table, tr("Take roll call"), lambda row: _take_roll(self, row[0]), icon="roll-call"
        )
        self.stack(self.table, row(show, take, None, self._archived))

    def refresh(self) -> None:
        site, today, archived = self.site, self.today, self._archived.isChecked()

        def read(progress: Progress) -> list[Row]:
            rows, listed = [], courses.listing(site, archived=archived)
            for done, course in enumerate(listed):
                progress(done, len(listed))
                lessons = [one for one in timetable.listing(site, course) if (one.last or today) >= today]
                meets = ", ".join(f"{weekday(one.weekday)} {one.start:%H:%M}" for one in lessons)
                rows.append((course, len(courses.members(site, course)), meets))
            return rows

        self.load(read, self.table.set_rows)

    def _open(self, course: Course) -> CourseView:
        self.page.open(view := CourseView(self.page, course))
        return view

    def _added(self, course: Course) -> None:
        self._open(course).bar.setCurrentIndex(1)


class ClassesPage(AdminPage):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context, tr("Classes"), tr("Open a class for its meetings, members and timetable."), ClassesView
        )
