"""The panel beside a group photo, which shows a face beside an enrolled picture and asks who it is."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from attendance.checkin.photo_roll import Face
from attendance.people.roster import Person
from attendance.people.search import search, words_of
from gui import theme
from gui.admin.classes.roll_faces import NameCells, Portraits, draw_picture
from gui.widgets.basic import EmptyState, button, column, label, row
from gui.widgets.fields import search_field
from gui.widgets.tables import Column, Table
from gui.widgets.words import with_name
from resources.language import tr

_SIDE, _WIDTH = 128, 320
_QUESTIONS = {
    "recognised": tr("Recognised as {name}"),
    "named": tr("Confirmed as {name}"),
    "unsure": tr("Is this {name}?"),
    "unknown": tr("Who is this?"),
    "no one": tr("No one in the class"),
}


class _Pair(QWidget):
    """The face from the photo, and someone's enrolled picture."""

    def __init__(self, portraits: Portraits) -> None:
        super().__init__()
        self._portraits = portraits
        self.crop = QImage()
        self.person: Person | None = None
        self.setFixedHeight(_SIDE + 20)
        portraits.arrived.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        half = self.width() / 2
        left, right = (QRectF(start + (half - _SIDE) / 2, 0, _SIDE, _SIDE) for start in (0, half))
        with QPainter(self) as painter:
            captions = ["", ""]
            if not self.crop.isNull():
                draw_picture(painter, left, self.crop)
                captions[0] = tr("In the photo")
            if self.person:
                self._portraits.draw(painter, right, self.person)
                captions[1] = tr("Enrolled") if self._portraits.has(self.person) else tr("No picture")
            painter.setPen(theme.colour("muted"))
            for start, text in zip((0, half), captions, strict=True):
                painter.drawText(QRectF(start, _SIDE, half, 20), Qt.AlignmentFlag.AlignCenter, text)


class FacePanel(QWidget):
    answered = Signal(object)
    """The face is this ``Person``, or with None no one in the class."""

    def __init__(self, portraits: Portraits) -> None:
        super().__init__()
        self.setFixedWidth(_WIDTH)
        self._face: Face | None = None
        self._members: Sequence[Person] = []
        self._placed: set[str] = set()
        self._question, self._pair = label("", "heading", wrap=True), _Pair(portraits)
        self._yes = button(tr("Confirm"), self.confirm, icon="check", kind="primary")
        self._no = button(tr("Not in the class"), lambda: self.answered.emit(None))
        self.search = search_field(self._list)
        self.search.returnPressed.connect(self._take_highlighted)
        columns: list[Column[Person]] = [
            Column(tr("Name"), lambda person: person.name),
            Column(tr("ID"), lambda person: person.person_id, 84),
            Column(
                "",
                lambda _: "",
                36,
                icon=lambda one: ("check", "success") if one.uuid in self._placed else None,
            ),
        ]
        empty = EmptyState("search", tr("No member matches"), "")
        self.table = Table(tr("Who it is"), columns, empty=empty, identity=lambda person: person.uuid)
        self.table.horizontalHeader().hide()
        self.table.setItemDelegateForColumn(0, NameCells(self.table, portraits, self._at))
        self.table.setMouseTracking(True)
        self.table.entered.connect(lambda index: self._compare_with(self._at(index.row())))
        self.table.selection_changed.connect(lambda: self._compare_with(self.table.current()))
        self.table.clicked.connect(lambda index: self.answered.emit(self._at(index.row())))
        self.table.chosen.connect(self.answered)
        for watched in (self._yes, self._no, self.search, self.table, self.table.viewport()):
            watched.installEventFilter(self)
        parts = self._question, self._pair, row(self._yes, self._no), self.search, self.table
        self.setLayout(column(*parts, spacing=8, grow=self.table))

    def ask(self, face: Face | None, crop: QImage, members: Sequence[Person], placed: set[str]) -> None:
        """Shows a face. ``placed`` has the UUIDs of the members who are already here, who are listed last."""
        self._face, self._pair.crop, self._placed = face, crop, placed
        self._members = sorted(members, key=lambda person: person.uuid in placed)
        name = face.person.name if face and face.person else ""
        if face and face.person and face.person.uuid not in {person.uuid for person in members}:
            name = tr("{name} (not in this class)").format(name=name)
        self._question.setText(with_name(_QUESTIONS[face.state], name) if face else tr("Click a face"))
        self._yes.setEnabled(bool(face and face.state in ("recognised", "unsure")))
        for control in (self._no, self.search, self.table):
            control.setEnabled(face is not None)
        self.search.clear()
        self._list()
        self.table.scrollToTop()

    def forget(self) -> None:
        """Lets go of the face from the photo. It can be called after Qt has deleted the widget."""
        self._pair.crop = QImage()

    def confirm(self) -> None:
        if self._face and self._face.person:
            self.answered.emit(self._face.person)

    def _at(self, number: int) -> Person:
        return self.table.rows[number]

    def _list(self) -> None:
        typed = self.search.text()
        self.table.clearSelection()
        self.table.set_rows(search(self._members, typed, words_of))
        if typed.strip() and self.table.rows:
            self.table.selectRow(0)

    def _take_highlighted(self) -> None:
        if person := self.table.current():
            self.answered.emit(person)

    def _compare_with(self, person: Person | None) -> None:
        self._pair.person = person or (self._face.person if self._face else None)
        self._pair.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # An answer moves on to the next face, which a double click or a held key must not answer too.
        if event.type() == QEvent.Type.MouseButtonDblClick:
            return watched is not self.search
        if event.type() == QEvent.Type.Leave:
            self._compare_with(self.table.current())
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                return event.isAutoRepeat()
            if watched is self.search and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                QApplication.sendEvent(self.table, event)
                return True
        return False
