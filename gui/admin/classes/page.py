"""The list of classes, and what can be done to a whole class."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from attendance.access import teacher_names
from attendance.access.rights import Right
from attendance.classes import clashes, courses, meetings, timetable
from attendance.classes.courses import Course
from attendance.progress import Progress
from gui.admin import teams
from gui.admin.classes.at_risk import AtRiskView
from gui.admin.classes.course import MeetingsView, MembersView, TimetableView, latest_course
from gui.admin.classes.importing import import_members, import_timetable
from gui.admin.classes.register import RegisterView
from gui.admin.classes.roll import RollView
from gui.admin.classes.terms import TermsView
from gui.admin.classes.today import TodayView
from gui.admin.dialogs import EditDialog
from gui.admin.views import AdminPage, Tab, Tabs, View, job
from gui.context import Context
from gui.jobs import Work
from gui.widgets.basic import Banner, EmptyState, button, field, row
from gui.widgets.dialogs import confirm
from gui.widgets.fields import check_box, menu_button, number, row_button, search_field
from gui.widgets.tables import Column, Table
from gui.widgets.words import weekday, with_name
from resources.language import tr, trn

_MOST_CLASHES = 2


class _Row(NamedTuple):
    course: Course
    members: int
    meets: str
    rooms: str
    teachers: str


def _edit(view: View, known: Course | None, then: Callable[[Course], object] = lambda _: None) -> None:
    course = known or Course("")
    dialog = EditDialog(view, tr("Change the class") if known else tr("Add a class"))
    name = dialog.form.add(tr("Name"), field("", course.name))
    teachers = dialog.form.add(
        tr("Teachers"),
        field("", "; ".join(course.teachers)),
        tr("Put a semicolon between two. An account with a teacher's name gets the class."),
    )
    grace = dialog.form.add(
        tr("Late after"),
        number(course.grace, 0, courses.LONGEST_GRACE, tr("minutes")),
        tr("Counted from its start, or from when you start the camera if that is later."),
    )

    def saved(course: Course) -> None:
        view.saved(tr("Saved."))
        then(course)

    def read() -> Work[Course]:
        named = tuple(filter(None, map(str.strip, teachers.text().split(";"))))
        return job(
            courses.save, view.site, replace(course, name=name.text(), grace=grace.value(), teachers=named)
        )

    dialog.submit(read, saved)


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
        self.page.name(
            course.name, " · ".join([*course.teachers, tr("Archived") if course.archived else grace])
        )

    def _more(self) -> dict[str, Callable[[], object]]:
        course = self._course
        flip = job(courses.save, self.site, replace(course, archived=not course.archived))
        return {
            tr("Rename or change…"): partial(_edit, self, course),
            tr("Choose the teachers' accounts…"): partial(teams.choose_teachers, self, course),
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
        self._rows: list[_Row] = []
        self._archived = check_box(tr("Show archived classes too"), changed=self.refresh)
        self._clashes = Banner(tone="warning")
        self._search = search_field(self._filter, tr("Search by class, room or teacher"))
        self._search.setFixedWidth(280)
        columns: list[Column[_Row]] = [
            Column(tr("Class"), lambda one: one.course.name),
            Column(tr("Members"), lambda one: f"{one.members:,}", 110, True, lambda one: one.members),
            Column(tr("Meets"), lambda one: tr("Archived") if one.course.archived else one.meets),
            Column(tr("Room"), lambda one: one.rooms, 130),
            Column(tr("Teacher"), lambda one: one.teachers, 190),
        ]
        self._advice = tr("Import the timetable from a spreadsheet, or add a class by hand.")
        if not self.may(Right.CLASSES):
            self._advice = tr("The classes that you teach appear here. A manager chooses them.")
        self._empty = EmptyState("class", "", "")
        self.table = Table(tr("Classes"), columns, empty=self._empty, identity=lambda one: one.course.uuid)
        self.table.chosen.connect(lambda one: self._open(one.course))
        add = button(tr("Add a class"), partial(_edit, self, None, self._added), icon="add", kind="primary")
        imports = {
            tr("A timetable…"): partial(import_timetable, self),
            tr("Class lists…"): partial(import_members, self),
        }
        from_file = menu_button(tr("Import"), lambda: imports, "upload")
        self.offer(self.needing(Right.CLASSES, from_file), self.needing(Right.CLASSES, add))
        show = row_button(self.table, tr("Open"), lambda one: self._open(one.course), icon="class")
        take = row_button(
            self.table, tr("Take roll call"), lambda one: _take_roll(self, one.course), icon="roll-call"
        )
        self.stack(self._clashes, row(self._search, None, self._archived), self.table, row(show, take, None))

    def refresh(self) -> None:
        site, today, archived = self.site, self.today, self._archived.isChecked()

        def read(progress: Progress) -> tuple[list[_Row], list[str]]:
            rows, listed, teachers = [], courses.listing(site, archived=archived), teacher_names.shown(site)
            counts = courses.headcounts(site)
            for done, course in enumerate(listed):
                progress(done, len(listed))
                lessons = [one for one in timetable.listing(site, course) if (one.last or today) >= today]
                meets = dict.fromkeys(f"{weekday(one.weekday)} {one.start:%H:%M}" for one in lessons)
                rooms = dict.fromkeys(one.room for one in lessons if one.room)
                about = ", ".join(meets), ", ".join(rooms), teachers.get(course.uuid, "")
                rows.append(_Row(course, counts[course.uuid], *about))
            return rows, clashes.in_timetable(site)

        self.load(read, lambda found: self._show(*found))

    def _show(self, rows: list[_Row], clashing: list[str]) -> None:
        self._rows, lines = rows, clashing[:_MOST_CLASHES]
        if more := len(clashing) - len(lines):
            lines.append(tr("And {count:,} more like these.").format(count=more))
        self._clashes.say(" ".join(lines))
        self._filter()

    def _filter(self) -> None:
        words = self._search.text().casefold().split()
        texts = ((one, f"{one.course.name} {one.rooms} {one.teachers}".casefold()) for one in self._rows)
        self.table.set_rows([one for one, text in texts if all(word in text for word in words)])
        self._empty.title.setText(tr("Nothing matches") if self._rows else tr("No classes yet"))
        self._empty.text.setText("" if self._rows else self._advice)

    def _open(self, course: Course) -> CourseView:
        self.page.open(view := CourseView(self.page, course))
        return view

    def _added(self, course: Course) -> None:
        self._open(course).bar.setCurrentIndex(1)


def _sections(page: AdminPage) -> Tabs:
    sections = (
        Tab(tr("Today"), TodayView),
        Tab(tr("All classes"), ClassesView),
        Tab(tr("At risk"), AtRiskView),
        Tab(tr("Terms"), TermsView, right=Right.CLASSES),
    )
    tabs = Tabs(page, sections)
    # The office has today's classes on its Today page, and comes here to change them.
    tabs.bar.setCurrentIndex(1 if tabs.may(Right.CLASSES) else 0)
    return tabs


class ClassesPage(AdminPage):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context, tr("Classes"), tr("Open a class for its meetings, members and timetable."), _sections
        )
