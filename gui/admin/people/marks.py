"""A student's classes, each with its marks and percentage."""

from datetime import date

from attendance.classes import standings
from attendance.classes.standings import Entry, Limits, Standing
from attendance.people.roster import Person
from attendance.progress import Progress
from gui.admin.pay_dates import PayDateRange
from gui.admin.views import AdminPage, View
from gui.widgets.basic import EmptyState, label, row
from gui.widgets.tables import Column, Table
from gui.widgets.words import STATUSES, date_column, status_column
from resources.language import tr, trn

Row = tuple[Standing, list[Entry]]
SOURCES = {
    "camera": tr("Checked in"),
    "gate": tr("At the gate"),
    "class": tr("In class"),
    "photo": tr("Photo"),
    "hand": tr("By hand"),
    "leave": tr("On leave"),
}


def percent_text(percent: float | None) -> str:
    """Returns the percentage rounded down, so that someone just under the level does not seem to reach it."""
    return "" if percent is None else f"{int(percent)}%"


def _count_column(status: str) -> Column[Row]:
    return Column(
        STATUSES[status][0],
        lambda one: str(one[0].counts[status]),
        96,
        True,
        lambda one: one[0].counts[status],
    )


def _how(entry: Entry) -> str:
    parts = SOURCES.get(entry.source), entry.at and f"{entry.at:%H:%M}", entry.note
    return " · ".join(part for part in parts if part)


class MarksView(View):
    def __init__(self, page: AdminPage, person: Person, span: tuple[date, date] | None) -> None:
        super().__init__(page)
        self._person, self._limits = person, Limits(0, 0)
        self._dates = PayDateRange(self, "year")
        if span and span != self._dates.span:
            self._dates.put(*span)
        self._dates.changed.connect(self.refresh)
        columns: list[Column[Row]] = [
            Column(tr("Class"), lambda one: one[0].name),
            Column(
                "%", lambda one: percent_text(one[0].percentage), 76, True, lambda one: one[0].percentage or 0
            ),
            *map(_count_column, ("present", "late", "excused", "absent")),
            Column(
                tr("At risk"),
                self._risk,
                220,
                icon=lambda one: ("warning", "error") if self._risk(one) else None,
            ),
        ]
        advice = tr("Choose other dates, or open a class under Classes and add them as a member.")
        empty = EmptyState("class", tr("In no class on these dates"), advice)
        self._classes = Table(tr("Their classes"), columns, empty=empty, identity=lambda one: one[0].name)
        self._classes.selection_changed.connect(self._show_marks)
        self._heading = label("", "strong")
        details: list[Column[Entry]] = [
            date_column(tr("Date"), lambda entry: entry.day),
            Column(tr("Time"), self._start, 90),
            status_column(lambda entry: entry.status),
            Column(tr("Marked"), _how),
        ]
        self._marks = Table(tr("Their marks"), details)
        self.stack(row(self._dates, None), self._classes, self._heading, self._marks)
        self.body.setSpacing(8)
        self.body.setStretchFactor(self._classes, 4)
        self.body.setStretchFactor(self._marks, 3)

    def _risk(self, one: Row) -> str:
        standing, limits = one[0], self._limits
        if standing.stays_away(limits):
            return trn("Absent the last time", "Absent the last {count} times", standing.run)
        return tr("Under {level}%").format(level=limits.level) if standing.is_below(limits) else ""

    def _start(self, entry: Entry) -> str:
        return f"{self.page.basics.clock.local(entry.meeting.starts_at):%H:%M}" if entry.meeting else ""

    def refresh(self) -> None:
        site, person, span = self.site, self._person, self._dates.span

        def read(_: Progress) -> tuple[Limits, list[Row]]:
            return Limits.of(site), standings.of_student(site, person, *span)

        self.load(read, lambda found: self._show(*found))

    def _show(self, limits: Limits, rows: list[Row]) -> None:
        self._limits = limits
        self._classes.set_rows(rows)
        if rows and not self._classes.current():
            self._classes.selectRow(0)

    def _show_marks(self) -> None:
        chosen = self._classes.current()
        self._heading.setText(
            tr("Marks in {name}, the latest first").format(name=chosen[0].name) if chosen else ""
        )
        self._marks.set_rows(chosen[1][::-1] if chosen else [])
        self._marks.setVisible(bool(self._classes.rows))
