"""Who is in, late, absent and on leave."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from attendance.access.rights import Right
from attendance.classes.marks import Mark
from attendance.people import search
from attendance.reports import overview
from attendance.reports.overview import Standing, Turnout
from attendance.timekeeping.days import Day
from gui.admin.classes.page import ClassesView
from gui.admin.classes.roll import RollView, turnout_columns
from gui.admin.payroll.day import open_day
from gui.admin.today.board import Board, Tile
from gui.admin.today.gate import GateBoard
from gui.admin.views import AdminPage, Tab, Tabs
from gui.context import Context
from gui.widgets.basic import Banner, EmptyState, button, column
from gui.widgets.fields import row_button, search_field
from gui.widgets.tables import Column, Table
from gui.widgets.words import person_columns, status_column
from resources.language import tr

_COUNTED: dict[str, Callable[[Day], bool]] = {
    "in": lambda day: day.inside,
    "late": lambda day: day.late > 0,
    "expected": lambda day: day.status == "expected",
    "absent": lambda day: day.status == "absent",
    "leave": lambda day: bool(day.leave),
}


def _status(one: Standing) -> str:
    return "late" if one.day.late else "in" if one.day.inside else one.day.status


class DoorBoard(Board):
    def __init__(self, page: AdminPage) -> None:
        tiles = {status: Tile(status, tr("In now") if status == "in" else "") for status in _COUNTED}
        super().__init__(page, tiles, overview.door_trend, tr("On leave"))
        self._standings: list[Standing] = []
        self._search = search_field(self.filter)
        self._add = button(
            tr("Add people"), partial(self.context.go, "people"), icon="person-add", kind="primary"
        )
        self._empty = EmptyState("people", "", "", self._add)
        columns: list[Column[Standing]] = [
            *person_columns(lambda one: one.person),
            status_column(_status, 146),
            self._time_column(tr("In"), lambda day: day.first_in),
            self._time_column(tr("Out"), lambda day: None if day.inside else day.last_out),
        ]
        self.table = Table(tr("Today"), columns, empty=self._empty, identity=lambda one: one.person.uuid)
        self.table.chosen.connect(lambda one: open_day(self, one.person, one.day.day))
        self.lay_out(column(self._search, self.table, spacing=8))

    def _time_column(self, title: str, minute: Callable[[Day], int | None]) -> Column[Standing]:
        def text(one: Standing) -> str:
            return f"{self.page.basics.clock.wall(at):%H:%M}" if (at := minute(one.day)) else ""

        return Column(title, text, 72, order=lambda one: minute(one.day) or 0)

    def refresh(self) -> None:
        self.load(partial(overview.standings, self.site), self._show)

    def _show(self, standings: list[Standing]) -> None:
        self._standings = standings
        days = [one.day for one in standings]
        for status, tile in self.tiles.items():
            tile.put(sum(map(_COUNTED[status], days)))
        self.filter()
        today = self.today
        self.chart(Counter(overview.trend_status(day) for day in days if day.day == today))

    def filter(self) -> None:
        found = search.search(self._standings, self._search.text(), lambda one: one.words)
        if counted := _COUNTED.get(self.pressed):
            found = [one for one in found if counted(one.day)]
        anyone = bool(self._standings)
        adds = self.may(Right.PEOPLE)
        self._add.setVisible(adds and not anyone)
        self._empty.title.setText(tr("No one to show") if anyone else tr("No one is here yet"))
        self._empty.text.setText(
            tr("Clear the search, or press the figure again, to see everyone.")
            if anyone
            else tr("Add or import your people. They appear here as they arrive.")
            if adds
            else tr("The people in your team appear here. A manager chooses who is in it.")
        )
        self.table.set_rows(found)


class ClassBoard(Board):
    """Lists today's meetings or, while a figure is pressed, the people whom it counts."""

    def __init__(self, page: AdminPage) -> None:
        tiles = {status: Tile(status) for status in ("present", "late", "absent", "excused")}
        super().__init__(page, tiles, overview.class_trend, tr("Excused"))
        self._turnouts: list[Turnout] = []
        go = button(
            tr("Go to Classes"),
            partial(self.context.go, "classes", ClassesView),
            icon="class",
            kind="primary",
        )
        text = tr("Give a class a timetable, or start a roll call on the spot.")
        if not self.may(Right.CLASSES):
            text = tr("Only the classes that you teach are listed. A roll call can be started on the spot.")
        columns = [Column(tr("Class"), lambda one: one.course.name), *turnout_columns(self)]
        self.table: Table[Turnout] = Table(
            tr("Today's classes"),
            columns,
            empty=EmptyState("class", tr("No class meets today"), text, go),
            identity=lambda one: one.roll.meeting.uuid,
        )
        self.table.chosen.connect(self._open)
        self._marks: Table[tuple[Turnout, Mark]] = Table(
            tr("People"),
            [
                *person_columns(lambda pair: pair[1].person),
                Column(tr("Class"), lambda pair: pair[0].course.name),
            ],
            empty=EmptyState(
                "people", tr("No one to show"), tr("Press the figure again to see today's classes.")
            ),
        )
        self._marks.chosen.connect(lambda pair: self._open(pair[0]))
        self._marks.hide()
        self.offer(row_button(self.table, tr("Open roll call"), self._open, kind="primary"))
        self.lay_out(column(self.table, self._marks))

    def _open(self, turnout: Turnout) -> None:
        self.context.go("classes", lambda page: RollView(page, turnout.course, turnout.roll.meeting))

    def refresh(self) -> None:
        self.load(partial(overview.turnouts, self.site, self.today, self.today), self._show)

    def _show(self, turnouts: list[Turnout]) -> None:
        self._turnouts = turnouts
        counts: Counter[str] = sum((one.counts for one in turnouts), Counter())
        for status, tile in self.tiles.items():
            tile.put(counts[status])
        self.table.set_rows(turnouts)
        self.filter()
        self.chart(counts + Counter(leave=counts["excused"]))

    def filter(self) -> None:
        status = self.pressed
        self.table.setVisible(not status)
        self._marks.setVisible(bool(status))
        taken = [one for one in self._turnouts if status and one.roll.counts]
        self._marks.set_rows(
            [(one, mark) for one in taken for mark in one.roll.members if mark.status == status]
        )


def _tabs(page: AdminPage) -> Tabs:
    """A school that has only a gate opens there, and a teacher with no team has only classes."""
    school = [Tab(tr("Classes"), ClassBoard, "school")]
    if page.basics.team != set():
        school.insert(0 if page.basics.only_gate else 1, Tab(tr("At the gate"), GateBoard, "school"))
    return Tabs(page, [*school, Tab(tr("At the door"), DoorBoard, "workplace")])


class TodayPage(AdminPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("Today"), "", _tabs)
        self._stations = Banner(tone="warning")
        self.body.addWidget(self._stations)
        context.sync.looked.connect(self._warn_of_stations)
        self._warn_of_stations()

    def _warn_of_stations(self) -> None:
        self._stations.say(self.context.sync.state.other_warnings)
