"""Choosing a report, looking at it and saving it."""

from datetime import date
from functools import partial
from pathlib import Path

from attendance import reports
from attendance.access.rights import Right
from attendance.classes.courses import Course
from attendance.people.roster import Person
from attendance.reports import catalogue, selection
from attendance.reports.catalogue import Request
from attendance.vocabulary.report_list import REPORTS
from gui.admin.pay_dates import PayDateRange
from gui.admin.people.record import Record
from gui.admin.people.school_day import open_day
from gui.admin.picker import PeopleButton
from gui.admin.sheets import Row, Sheet, TotalsRow, save_button
from gui.admin.views import AdminPage, View, job
from gui.context import Context
from gui.jobs import Work
from gui.sync import FACES_AND_PINS
from gui.widgets.basic import EmptyState, button, column, label, row
from gui.widgets.dialogs import folder_to_open
from gui.widgets.fields import Choice, check_box, department_options
from resources.language import tr, trn

_SUBTITLE = tr("Look first, then save as Excel, PDF or CSV.")


class ReportsView(View):
    unshown = FACES_AND_PINS

    def __init__(self, page: AdminPage, course: Course | None = None) -> None:
        super().__init__(page)
        self._report = Choice(tr("Report"), {"": ""}, self.refresh)
        self._report.setMinimumContentsLength(20)
        self._dates = PayDateRange(self, "year" if self.school else "month")
        self._dates.changed.connect(self.refresh)
        self._department = Choice(tr("Department"), department_options([]), self.refresh)
        self._course: Choice[str] = Choice(tr("Class"), {"": ""}, self.refresh)
        self._whom = PeopleButton(self, self.refresh)
        self._by_id = check_box(tr("Write IDs instead of names"), changed=self.refresh)
        self._below = check_box(tr("Only those below the level"), changed=self.refresh)
        self._empty, self._note = EmptyState("report", "", ""), label("", "muted", wrap=True)
        self.sheet = Sheet(tr("Preview"), self._empty)
        self.sheet.chosen.connect(self._trace)
        self._save = save_button(self, self._report_to_save)
        self._moodle = button(tr("Save the files…"), self._save_moodle, icon="download", kind="primary")
        self.offer(self._save, self._moodle)
        self._caption, self._totals = label("", "strong", wrap=True), TotalsRow(self.sheet)
        filters = row(self._course, self._department, self._whom, self._by_id, self._below, None)
        self.stack(row(self._report, self._dates, None), filters, self._caption)
        self.body.addLayout(column(self.sheet, self._totals, spacing=0), 1)
        self.body.addWidget(self._note)
        self.body.setSpacing(8)
        self._update_filters()
        if page.basics.only_gate:
            self._report.choose("school-days")
        self._course.choose(course.uuid if course else self._course.value)
        self.setFocusProxy(self._report)

    def _update_filters(self) -> None:
        basics = self.page.basics
        offered = [one for one in REPORTS.values() if one.only_for in ("", basics.kind)]
        if self.school and not self.sees_hours:
            offered = [one for one in offered if one.covers in ("class", "term")]
        self._report.offer({one.name: one.title for one in offered})
        report = REPORTS[name := self._report.value]
        classes = {one.uuid: one.name for one in sorted(basics.courses, key=lambda one: one.archived)}
        needs_class = report.covers == "class" and classes
        self._course.offer(classes if needs_class else {"": tr("All classes"), **classes})
        self._department.offer(department_options(basics.departments))
        for widget, used in (
            (self._course, self.school),
            (self._department, name != "moodle" and bool(basics.departments)),
            (self._whom, name != "moodle"),
            (self._dates, report.covers != "now"),
            (self._by_id, "by_id" in report.options),
            (self._below, "only_below" in report.options),
            (self._moodle, name == "moodle"),
            (self._save, name != "moodle"),
        ):
            widget.setVisible(used)

    def _request(self) -> Request:
        name, chosen = self._report.value, self._course.value if self.school else ""
        course = next((one for one in self.page.basics.courses if one.uuid == chosen), None)
        if name == "moodle":
            return Request(name, *self._dates.span, reports.Who(course=course))
        people = self._whom.chosen
        ids, uuids = tuple(one.person_id for one in people), tuple(one.uuid for one in people)
        who = reports.Who(self._department.value, course, ids, uuids)
        return Request(name, *self._dates.span, who, self._by_id.isChecked(), self._below.isChecked())

    def refresh(self) -> None:
        self.page.name(tr("Reports"), _SUBTITLE)
        self._update_filters()
        request = self._request()

        def show(table: reports.Table, left_out: int, problem: str) -> None:
            self._update_filters()
            if self._request() != request:
                self.refresh()
                return
            self._empty.title.setText(tr("No report yet") if problem else tr("Nothing in these dates"))
            self._empty.text.setText(problem or tr("Choose other dates or people above."))
            self.sheet.put(table)
            table = self.sheet.report
            self._caption.setText(table.caption)
            self._totals.put(
                table.sums() if table.totalled else (), tr("Total of those shown") if left_out else ""
            )
            more = trn(
                "This preview leaves out {count:,} person. A saved file has everyone.",
                "This preview leaves out {count:,} people. A saved file has everyone.",
                left_out,
            )
            trace = tr("Open a row to trace it to its punches.") if table.rows and self._traceable else ""
            self._note.setText(
                "   ".join(filter(None, (more if left_out else self.sheet.cut_note, table.note, trace)))
            )

        self.load(
            partial(catalogue.preview, self.site, request),
            lambda found: show(*found, ""),
            failed=partial(show, reports.Table("", "", (), []), 0),
        )

    @property
    def _traceable(self) -> bool:
        report = REPORTS[self._report.value]
        return (
            report.per_person
            and report.covers not in ("class", "term")
            and not report.export
            and self.may(Right.ATTENDANCE)
        )

    def _trace(self, chosen: Row) -> None:
        if not self._traceable:
            return
        heads = [self.sheet.report.columns[at] for at in self.sheet.shown]
        day = self.sheet.cell(chosen, "date")
        if (
            self._report.value in ("grid", "school-grid")
            and (under := heads[self.sheet.currentIndex().column()]).kind == "status"
        ):
            day = date.fromisoformat(under.name)
        is_now = REPORTS[self._report.value].covers == "now"
        first, last = (self.today, self.today) if is_now else self._dates.span

        def show(person: Person) -> None:
            open_day(self, person, day) if day else self.page.open(Record(self.page, person, first))

        # In a closed period, the ID shown may since have gone to someone else.
        shown_id, dates = self.sheet.cell(chosen, "person_id"), (day, day) if day else (first, last)
        self.load(job(selection.holder_of, self.site, shown_id, *dates), show, "trace")

    def _report_to_save(self) -> tuple[str, Work[reports.Table]]:
        request = self._request()
        parts = REPORTS[request.name].title, request.who.course.name if request.who.course else ""
        dates = self.today if REPORTS[request.name].covers == "now" else f"{request.first} – {request.last}"
        return " ".join([*filter(None, parts), str(dates)]), partial(catalogue.make, self.site, request)

    def _save_moodle(self) -> None:
        request = self._request()
        if not request.who.course:
            self.context.toast(tr("Add a class first."), "warning")
        elif folder := folder_to_open(self, tr("Choose a folder for the files")):
            save = partial(
                reports.save_moodle, self.site, request.who.course, request.first, request.last, folder
            )
            self.jobs.run(self, save, self._moodle_saved, title=tr("Saving…"))

    def _moodle_saved(self, paths: list[Path]) -> None:
        self.context.toast(tr("Files saved, one for each meeting: {count}.").format(count=len(paths)))


class ReportsPage(AdminPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("Reports"), _SUBTITLE, ReportsView)
