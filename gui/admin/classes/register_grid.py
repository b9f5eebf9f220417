"""A register as a grid of students by meetings, with cells narrow enough for a term."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from functools import partial
from itertools import groupby

from PySide6.QtCore import QLocale, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from attendance import names
from attendance.classes.marks import Mark, Roll
from attendance.classes.meetings import Meeting
from attendance.people.roster import Person
from attendance.reports.school.registers import LETTERS
from attendance.rules.marks import percentage
from gui import theme
from gui.admin.classes.roll_table import answer_for
from gui.admin.people.marks import percent_text
from gui.widgets.frozen_table import FrozenTable
from gui.widgets.tables import Column, Index
from gui.widgets.words import STATUSES, day_text
from resources.language import tr

FROZEN = 2
VISITOR, CANCELLED = "v", "/"
_NAME, _PERCENT, _NARROWEST, _WIDEST = 176, 78, 16, 36
_STYLE = """
QHeaderView::section { padding: 3px 0; font-size: 10px; }
QHeaderView::section:first { padding: 3px 11px; font-size: 12px; }
#table::item:focus { border-bottom: 1px solid transparent; }
"""


class _MarkCells(QStyledItemDelegate):
    """Draws a meeting's cells. Presence is quiet and absence is solid, so that neither depends on colour."""

    def __init__(self, grid: "RegisterGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, place, letter = self._grid, QRectF(option.rect), index.data()
        at = index.column() - FROZEN
        mark = grid.mark_at(grid.rows[index.row()], at)
        tone = STATUSES[mark.status][2] if mark and letter not in (VISITOR, CANCELLED) else "faint"
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected or index.row() == grid.currentIndex().row():
            is_selected = option.state & QStyle.StateFlag.State_Selected
            painter.fillRect(place, theme.colour("info_soft" if is_selected else "hover"))
        painter.setPen(theme.colour("line"))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        if grid.starts_a_week(at):
            painter.drawLine(option.rect.topLeft(), option.rect.bottomLeft())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_absent, is_quiet = letter == LETTERS["absent"], tone in ("success", "muted", "faint")
        if not is_quiet:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(tone if is_absent else f"{tone}_soft"))
            painter.drawRoundedRect(place.adjusted(1, 4, -1, -5), 4, 4)
        font = painter.font()
        font.setPixelSize(12)
        font.setBold(not is_quiet)
        painter.setFont(font)
        painter.setPen(theme.colour("surface" if is_absent else tone))
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, letter)
        if index == grid.currentIndex():
            painter.setPen(QPen(theme.colour("info"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(place.adjusted(1, 1, -1, -2), 4, 4)
        painter.restore()


class RegisterGrid(FrozenTable[Person]):
    frozen = FROZEN
    answered = Signal(str)
    """A key gave this ``Answer`` to the selected cells."""
    menu_wanted = Signal()
    roll_wanted = Signal(object)
    """The heading of this ``Roll`` was clicked."""

    def __init__(self, empty: QWidget) -> None:
        self.rolls: Sequence[Roll] = []
        super().__init__(tr("Register"), empty=empty, identity=lambda person: person.uuid)
        self._marks: list[dict[str, Mark]] = []
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._visitors: set[tuple[str, int]] = set()
        self._level, self._cells = 0, _MarkCells(self)
        self._sorted_by = -1, Qt.SortOrder.AscendingOrder
        self.setStyleSheet(_STYLE)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.verticalHeader().setDefaultSectionSize(28)
        self.horizontalHeader().setMinimumSectionSize(_NARROWEST)
        self.horizontalHeader().sortIndicatorChanged.connect(self._sort_only_by_frozen)
        self.horizontalHeader().sectionClicked.connect(self._heading_clicked)

    def put(self, rolls: Sequence[Roll], level: int) -> None:
        """Shows the rolls. If only marks have changed, the order and the selection stay as they are."""
        are_same_meetings = [one.meeting.uuid for one in rolls] == [one.meeting.uuid for one in self.rolls]
        self.rolls, self._level = rolls, level
        self._marks = [{one.person.uuid: one for one in (*roll.members, *roll.visitors)} for roll in rolls]
        self._visitors = {(one.person.uuid, at) for at, roll in enumerate(rolls) for one in roll.visitors}
        self._counts.clear()
        for roll in rolls:
            for one in roll.members if roll.counts else ():
                self._counts[one.person.uuid][one.status] += 1
        listed = {one.person.uuid: one.person for marks in self._marks for one in marks.values()}
        if not (are_same_meetings and rolls):
            self._set_meetings()
        if set(listed.values()) != set(self.rows) or not listed:
            self.set_rows(sorted(listed.values(), key=_by_surname))
        self.repaint_cells()

    def set_rows(self, rows: Sequence[Person]) -> None:
        """Keeps the current cell. A table would select its whole row, which the next key would then mark."""
        index = self.currentIndex()
        uuid, number = self.rows[index.row()].uuid if index.isValid() else None, index.column()
        self.clearSelection()
        super().set_rows(rows)
        for at, person in enumerate(self.rows):
            if person.uuid == uuid:
                self.setCurrentIndex(self.model().index(at, number))

    def _set_meetings(self) -> None:
        # The space stands in for the padding that the narrow headings cannot have.
        attended = tr("Attended") + "\N{EM SPACE}"
        columns: list[Column[Person]] = [
            Column(tr("Name"), lambda person: person.name, _NAME, order=_by_surname),
            Column(attended, self._percent_text, _PERCENT, True, self._percent_order, self._warning),
        ]
        for at, roll in enumerate(self.rolls):
            day = roll.meeting.day
            title = f"{_weekday_letter(day)}\n{day.day}"
            columns.append(Column(title, partial(self._letter, at), _NARROWEST, centred=True))
            self.setItemDelegateForColumn(FROZEN + at, self._cells)
        self.set_columns(columns)
        self._fit()

    def mark_at(self, person: Person, at: int) -> Mark | None:
        """Returns a person's mark at a meeting, by its number. None if they were neither a member nor there."""
        return self._marks[at].get(person.uuid)

    def starts_a_week(self, at: int) -> bool:
        weeks = [self.rolls[number].meeting.day.isocalendar()[:2] for number in (at - 1, at)]
        return at == 0 or weeks[0] != weeks[1]

    def selected_cells(self) -> dict[Meeting, list[Person]]:
        """Returns each meeting with the people selected in it, without the cells that cannot be marked."""
        chosen = defaultdict(list)
        for index in self.selectedIndexes():
            person, at = self.rows[index.row()], index.column() - FROZEN
            if at >= 0 and self.mark_at(person, at) and not self.rolls[at].meeting.cancelled:
                chosen[at].append(person)
        return {self.rolls[at].meeting: whom for at, whom in chosen.items()}

    def _letter(self, at: int, person: Person) -> str:
        if not (mark := self.mark_at(person, at)):
            return ""
        if self.rolls[at].meeting.cancelled:
            return CANCELLED
        return VISITOR if (person.uuid, at) in self._visitors else LETTERS[mark.status]

    def _percent_text(self, person: Person) -> str:
        return percent_text(percentage(self._counts[person.uuid]))

    def _percent_order(self, person: Person) -> tuple[bool, float]:
        percent = percentage(self._counts[person.uuid])
        return percent is None, percent or 0

    def _warning(self, person: Person) -> tuple[str, str] | None:
        percent = percentage(self._counts[person.uuid])
        return STATUSES["below"][1:] if percent is not None and percent < self._level else None

    def _fit(self) -> None:
        """Shares the width among the meetings, and gives the names some of what is left."""
        spare = self.viewport().width() - _NAME - _PERCENT
        width = min(max(spare // max(len(self.rolls), 1), _NARROWEST), _WIDEST)
        self.setColumnWidth(0, _NAME + min(max(spare - width * len(self.rolls), 0), _NAME // 2))
        for at in range(len(self.rolls)):
            self.setColumnWidth(FROZEN + at, width)

    def _sort_only_by_frozen(self, number: int, order: Qt.SortOrder) -> None:
        """Puts the sorting back when a meeting's heading is clicked, since that opens its roll."""
        if number < FROZEN:
            self._sorted_by = number, order
        else:
            self.horizontalHeader().setSortIndicator(*self._sorted_by)

    def _heading_clicked(self, number: int) -> None:
        if number >= FROZEN:
            self.roll_wanted.emit(self.rolls[number - FROZEN])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        is_one = len(self.selectedIndexes()) == 1 and not event.modifiers()
        is_on_cell = self.indexAt(event.position().toPoint()).isValid()
        if is_on_cell and (is_one or event.button() == Qt.MouseButton.RightButton):
            self.menu_wanted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space, Qt.Key.Key_Menu):
            self.menu_wanted.emit()
        elif not (answer := answer_for(event)):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.answered.emit(answer)
            below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
            if len(self.selectedIndexes()) == 1 and below.isValid():
                self.setCurrentIndex(below)

    def keyboardSearch(self, search: str) -> None:
        """Does nothing: typing a name would give marks as well as move the selection."""


def _weekday_letter(day: date) -> str:
    narrow = QLocale().dayName(day.isoweekday(), QLocale.FormatType.NarrowFormat)
    # Some regions' narrow names are digits, which would be mistaken for dates.
    return day_text(day, "ddd")[0] if narrow.isdigit() else narrow


def _by_surname(person: Person) -> tuple[object, str]:
    return names.by_surname(person.name), person.person_id


class MonthsRow(QWidget):
    """Goes above a grid, and names each month over its meetings."""

    def __init__(self, grid: RegisterGrid) -> None:
        super().__init__()
        self._grid = grid
        self.setFixedHeight(20)
        grid.horizontalScrollBar().valueChanged.connect(lambda _: self.update())
        grid.horizontalHeader().sectionResized.connect(lambda *_: self.update())

    def paintEvent(self, event: QPaintEvent) -> None:
        grid, font = self._grid, self.font()
        font.setPixelSize(12)
        months = groupby(enumerate(grid.rolls, FROZEN), lambda pair: pair[1].meeting.day.replace(day=1))
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(theme.colour("muted"))
            for month, within in months:
                numbers = [number for number, _ in within]
                left = max(grid.columnViewportPosition(numbers[0]), grid.frozen_width) + 3
                width = grid.columnViewportPosition(numbers[-1]) + grid.columnWidth(numbers[-1]) - left
                texts = (day_text(month, form) for form in ("MMMM yyyy", "MMM"))
                text = next(
                    (one for one in texts if painter.fontMetrics().horizontalAdvance(one) <= width), ""
                )
                painter.drawText(QRect(grid.viewport().x() + left, 0, width, self.height()), 0, text)
