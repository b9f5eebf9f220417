"""A class's register for a term, edited in place."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from attendance import reports, settings
from attendance.access.rights import Right
from attendance.classes import marks, meetings, terms, timetable
from attendance.classes.courses import Course
from attendance.classes.marks import Roll
from attendance.classes.meetings import Meeting
from attendance.classes.terms import Term
from attendance.people.roster import Person
from attendance.reports.school.registers import LETTERS
from gui import theme
from gui.admin.classes.register_grid import CANCELLED, FROZEN, VISITOR, MonthsRow, RegisterGrid
from gui.admin.classes.roll import RollView, hours_of, how_marked
from gui.admin.classes.roll_table import ANSWERS, Answer, MarkWriter, answer_for
from gui.admin.reports import ReportsView
from gui.admin.sheets import save_button
from gui.admin.views import AdminPage, View, job
from gui.jobs import Work
from gui.sync import FACES_AND_PINS
from gui.text import escape_shortcuts, isolated
from gui.widgets.basic import EmptyState, button, column, label
from gui.widgets.fields import Choice
from gui.widgets.words import STATUSES, day_text
from resources.language import tr

_HINT = tr("Click a cell to change it, or type its letter. Click a date to open its roll.")


class _Found(NamedTuple):
    terms: list[Term]
    term: Term | None
    span: tuple[date, date]
    rolls: list[Roll]
    level: int


class _MarksMenu(QMenu):
    """Offers each mark, by click or by its key, unless there is nothing to ``give`` it to."""

    def __init__(self, owner: QWidget, give: Callable[[Answer], object] | None) -> None:
        super().__init__(owner)
        self._give = give
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if give:
            for answer, text in ANSWERS.items():
                icon = theme.icon(*STATUSES[answer][1:]) if answer in STATUSES else theme.icon("close")
                key = LETTERS.get(answer) or QKeySequence(Qt.Key.Key_Delete).toString(
                    QKeySequence.SequenceFormat.NativeText
                )
                self.addAction(icon, f"{escape_shortcuts(text)}\t{key}", partial(give, answer))
            self.addSeparator()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._give and (answer := answer_for(event)):
            self.close()
            self._give(answer)
        else:
            super().keyPressEvent(event)


class RegisterView(View):
    live = True
    unshown = FACES_AND_PINS

    def __init__(self, page: AdminPage, course: Course) -> None:
        super().__init__(page)
        self._course, self._writer = course, MarkWriter(self)
        self._span: tuple[date, date] = self.today, self.today
        self._term: Choice[Term | None] = Choice(tr("Term"), {}, self.refresh)
        self._term.hide()
        self._about, self._note = label("", "muted"), label("", "caption", wrap=True)
        self._about.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        text = tr("The register needs members and meetings in these dates.")
        self.grid = RegisterGrid(EmptyState("report", tr("Nothing to show"), text))
        self._months = MonthsRow(self.grid)
        self.grid.answered.connect(lambda answer: self._writer.give(self._markable(), answer))
        self.grid.menu_wanted.connect(self._offer_marks)
        self.grid.roll_wanted.connect(self._open)
        self.grid.selection_changed.connect(self._describe)
        self.offer(
            self._term,
            button(tr("More reports"), lambda: page.open(ReportsView(page, course)), icon="report"),
            save_button(self, self._report_to_save),
        )
        self.body.addLayout(column(self._months, self.grid, spacing=0), 1)
        self.stack(self._about, self._note)
        self.body.setSpacing(4)
        self.setFocusProxy(self.grid)

    def _report_to_save(self) -> tuple[str, Work[reports.Table]]:
        first, last = self._span
        return f"{self._course.name} {first} – {last}", job(
            reports.register, self.site, self._course, first, last
        )

    def refresh(self) -> None:
        self.page.name(self._course.name, tr("Register"))
        site, course, is_first = self.site, self._course, not self._term.count()
        chosen = None if is_first else self._term.value

        def read(_: object) -> _Found:
            term = terms.current(site) if is_first else chosen
            span = (term.first, term.last) if term else meetings.whole_range(site, course)
            rolls = marks.between(site, course, *span)
            if is_first and not rolls:
                term, span = None, meetings.whole_range(site, course)
                rolls = marks.between(site, course, *span)
            return _Found(terms.listing(site), term, span, rolls, settings.ATTENDANCE_LEVEL.get(site))

        self.load(read, self._show)

    def _show(self, found: _Found) -> None:
        self._span = found.span
        self._term.offer({**{term: term.name for term in found.terms}, None: tr("All dates")})
        self._term.choose(found.term).setVisible(bool(found.terms))
        self.grid.put(found.rolls, found.level)
        self._months.update()
        meanings = {letter: STATUSES[status][0] for status, letter in LETTERS.items()}
        meanings |= {VISITOR: STATUSES["visitor"][0], CANCELLED: tr("Cancelled")}
        legend = "    ".join(f"{letter} {meaning}" for letter, meaning in meanings.items())
        self._note.setText(f"{legend}    " + tr("A triangle means under {level}%.").format(level=found.level))
        self._describe()

    def _describe(self) -> None:
        """Spells out the current cell, which has room for only a letter."""
        index = self.grid.currentIndex()
        if (at := index.column() - FROZEN) < 0:
            self._about.setText(_HINT if self.may(Right.MARK) else "")
            return
        person, meeting = self.grid.rows[index.row()], self.grid.rolls[at].meeting
        parts = [
            f"{isolated(person.name)} ({person.person_id})",
            day_text(meeting.day),
            hours_of(self, meeting),
        ]
        if meeting.cancelled:
            parts += tr("Cancelled"), timetable.note_of(meeting)
        elif mark := self.grid.mark_at(person, at):
            parts += STATUSES[mark.status][0], how_marked(self, mark)
        else:
            parts.append(tr("Not a member then"))
        self._about.setText(" · ".join(filter(None, parts)))

    def _markable(self) -> dict[Meeting, list[Person]]:
        return self.grid.selected_cells() if self.may(Right.MARK) else {}

    def _offer_marks(self) -> None:
        index = self.grid.currentIndex()
        if index.column() < FROZEN:
            return
        # Read now, since a check-in may change the rows while the menu is open.
        cells = self._markable()
        menu = _MarksMenu(self.grid, partial(self._writer.give, cells) if cells else None)
        menu.addAction(tr("Open the roll"), partial(self._open, self.grid.rolls[index.column() - FROZEN]))
        menu.popup(self.grid.viewport().mapToGlobal(self.grid.visualRect(index).bottomRight()))

    def _open(self, roll: Roll) -> None:
        self.page.open(RollView(self.page, self._course, roll.meeting))
