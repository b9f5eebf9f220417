"""Today's meetings in order of time. A teacher sees only their own."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QApplication

from attendance.access import teacher_names
from attendance.classes import clashes
from attendance.clock import Clock
from attendance.progress import Progress
from attendance.reports import overview
from attendance.reports.overview import Turnout
from gui.admin.classes.roll import RollView, turnout_columns
from gui.admin.views import AdminPage, View
from gui.widgets.basic import EmptyState, label, row, timer
from gui.widgets.fields import search_field
from gui.widgets.tables import Column, Table
from gui.widgets.words import day_text
from resources.language import tr

_MINUTE_MS = 60_000


class _Today(NamedTuple):
    turnouts: list[Turnout]
    teachers: dict[str, str]
    clashing: set[str]
    """The UUIDs of the meetings that share a room."""


class TodayView(View):
    live = True

    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        self._found, self._date = _Today([], {}, set()), label("", "heading")
        self._search = search_field(self._filter, tr("Search by class, room or teacher"))
        self._search.setFixedWidth(280)
        hours, state = turnout_columns(self)
        columns: list[Column[Turnout]] = [
            Column(hours.title, hours.text, 150, icon=self._when),
            Column(tr("Class"), lambda one: one.course.name),
            Column(tr("Room"), self._room, 190, icon=self._room_warning),
            Column(tr("Teacher"), self._teacher),
            state,
        ]
        self._empty = EmptyState("today", "", "")
        self.table = Table(
            tr("Today's meetings"), columns, empty=self._empty, identity=lambda one: one.roll.meeting.uuid
        )
        self.table.chosen.connect(self._open)
        self.table.clicked.connect(self._clicked)
        self.stack(
            row(self._date, None, self._search), self.table, label(tr("Click a class for its roll."), "muted")
        )
        # What is on changes with no change to the data, and the window may stay open overnight.
        timer(self, _MINUTE_MS, self.refresh_soon).start()

    def _when(self, turnout: Turnout) -> tuple[str, str]:
        meeting = turnout.roll.meeting
        is_on = meeting.starts_at <= self.site.now() < meeting.ends_at and not meeting.cancelled
        return ("play", "success") if is_on else ("clock", "faint")

    def _room(self, turnout: Turnout) -> str:
        room = turnout.roll.meeting.room
        return tr("{room} (clash)").format(room=room) if self._room_warning(turnout) else room

    def _room_warning(self, turnout: Turnout) -> tuple[str, str] | None:
        return ("warning", "warning") if turnout.roll.meeting.uuid in self._found.clashing else None

    def _teacher(self, turnout: Turnout) -> str:
        return self._found.teachers.get(turnout.course.uuid, "")

    def refresh(self) -> None:
        site = self.site

        def read(progress: Progress) -> _Today:
            today = Clock(site).today()
            found = overview.turnouts(site, today, today, progress)
            return _Today(
                found, teacher_names.shown(site), clashes.of_meetings(one.roll.meeting for one in found)
            )

        self.load(read, self._show)

    def _show(self, found: _Today) -> None:
        self._found = found
        self._date.setText(day_text(self.today, tr("dddd d MMMM yyyy")))
        self._filter()

    def _filter(self) -> None:
        words, found = self._search.text().casefold().split(), self._found.turnouts
        texts = (
            f"{one.course.name} {one.roll.meeting.room} {self._teacher(one)}".casefold() for one in found
        )
        self.table.set_rows(
            [one for one, text in zip(found, texts, strict=True) if all(w in text for w in words)]
        )
        self._empty.title.setText(tr("Nothing matches") if found else tr("No class meets today"))
        self._empty.text.setText(
            "" if found else tr("To take a roll anyway, open the class under All classes.")
        )

    def _clicked(self, index: QModelIndex) -> None:
        self._open(self.table.rows[index.row()])

    def _open(self, turnout: Turnout) -> None:
        if self.isVisible():
            self.page.open(roll := RollView(self.page, turnout.course, turnout.roll.meeting))
            # The second half of a double click must not land on one of the roll's marks.
            deaf = partial(roll.setAttribute, Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            deaf(True)
            QTimer.singleShot(QApplication.doubleClickInterval(), roll, lambda: deaf(False))
