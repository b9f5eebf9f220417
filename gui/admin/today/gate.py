"""A school's Today at the gate: who is present, late, absent and excused."""

from collections import Counter
from functools import partial

from attendance.access.rights import Right
from attendance.people import search
from attendance.reports import overview
from attendance.reports.overview import Arrival, GateToday
from gui.admin.people.school_day import mark_day, open_day
from gui.admin.school_hours import edit_school_day
from gui.admin.today.board import Board, Tile
from gui.admin.views import AdminPage
from gui.widgets.basic import Banner, EmptyState, button, column
from gui.widgets.fields import row_button, search_field
from gui.widgets.tables import Column, Table
from gui.widgets.words import person_columns, status_column, time_of_day
from resources.language import tr


def _figure(one: Arrival) -> str:
    """Returns the status of the tile that counts someone."""
    return "present" if one.mark.status == "in" else one.mark.status


class GateBoard(Board):
    def __init__(self, page: AdminPage) -> None:
        tiles = {status: Tile(status) for status in ("present", "late", "expected", "absent", "excused")}
        super().__init__(page, tiles, overview.gate_trend, tr("Excused"))
        self._arrivals: list[Arrival] = []
        self._search = search_field(self.filter)
        self._set = button(tr("Set the school day…"), partial(edit_school_day, self))
        self._notice, self._empty = Banner("", "info", self._set), EmptyState("people", "", "")
        columns: list[Column[Arrival]] = [
            *person_columns(lambda one: one.person),
            status_column(lambda one: one.mark.status, 146),
            Column(tr("Checked in"), self._time, 116, order=lambda one: one.mark.at or 0),
        ]
        self.table = Table(tr("Today"), columns, empty=self._empty, identity=lambda one: one.person.uuid)
        self.table.chosen.connect(lambda one: open_day(self, one.person, one.mark.day))
        self._mark = row_button(
            self.table,
            tr("Mark the day…"),
            lambda one: mark_day(self, [one.person], one.mark.day),
            icon="edit",
        )
        self.offer(self._mark)
        self.body.addWidget(self._notice)
        self.lay_out(column(self._search, self.table, spacing=8))

    def _time(self, one: Arrival) -> str:
        return time_of_day(self.page.basics.clock.wall(one.mark.at)) if one.mark.at else ""

    def refresh(self) -> None:
        self.load(partial(overview.at_the_gate, self.site), self._show)

    def _show(self, today: GateToday) -> None:
        self._arrivals, counts = today.arrivals, Counter(map(_figure, today.arrivals))
        for status, tile in self.tiles.items():
            tile.put(counts[status])
        if not today.is_set:
            self._notice.say(tr("No school day is set, so the gate marks no one late or absent."), "info")
        elif not today.has_school:
            self._notice.say(tr("There is no school today."), "info")
        else:
            down = tr(
                "The gate was not working when students arrived, so those without a mark are not absent."
            )
            self._notice.say(down if counts["unmarked"] else "", "warning")
        self._set.setVisible(not today.is_set and self.may(Right.SCHEDULES))
        self._mark.setVisible(today.has_school and self.may(Right.CORRECT))
        self.filter()
        self.chart(counts + Counter(leave=counts["excused"]))

    def filter(self) -> None:
        found = search.search(self._arrivals, self._search.text(), lambda one: one.words)
        self._empty.title.setText(tr("No one to show") if self._arrivals else tr("No one yet today"))
        self._empty.text.setText(
            tr("Clear the search, or press the figure again, to see everyone.")
            if self._arrivals
            else tr("People appear here as they arrive.")
        )
        self.table.set_rows([one for one in found if self.pressed in ("", _figure(one))])
