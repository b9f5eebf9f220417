"""What takes the keypad's place beside the picture: a result, someone's own record, or the list of languages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout

from attendance.checkin.greeting import Greeting
from gui.kiosk import wording
from gui.kiosk.panels.parts import (
    GREEN,
    ORANGE,
    PLATE,
    SLATE,
    SOFT,
    YELLOW,
    Key,
    Panel,
    Sign,
    Text,
    across,
    down,
)
from gui.widgets.basic import clear
from resources.language import LANGUAGES, tr

_FEWEST_ROWS = 6
_DOUBLE_TAP_MS = 500


class _Sheet(Panel):
    def _ignore_taps_briefly(self) -> None:
        """Turns the keys off for a moment, since the second half of a double tap on OK would land on one."""
        self.setEnabled(False)
        QTimer.singleShot(_DOUBLE_TAP_MS, self, lambda: self.setEnabled(True))


class ResultSheet(_Sheet):
    def __init__(self, disagree: Callable[[], None], look: Callable[[], None]) -> None:
        super().__init__()
        self.sign, self._headline = Sign(), Text(0.7, bold=True)
        self._name, self._summary = Text(0.66, bold=True), Text(0.56)
        self._disagree, self._look = Key(disagree, colour=PLATE), Key(look, icon="clock", colour=PLATE)
        words = (self._headline, 88), (self._name, 58), (self._summary, 44)
        keys = (self._disagree, 64), (self._look, 56)
        self.setLayout(
            across(
                (None, 1),
                (down((None, 16), (self.sign, 136), *words, (None, 8), *keys, (None, 10)), 28),
                (None, 1),
            )
        )

    def show_greeting(self, greeting: Greeting, *, may_disagree: bool, look: str) -> None:
        """``look`` is the name of the button for their own record, or "" if they may not see it."""
        self._ignore_taps_briefly()
        way = "in" if greeting.coming_in else "out"
        self.ground = SLATE if not greeting.new else GREEN if greeting.coming_in else ORANGE
        self.sign.change(way if greeting.new else f"already {way}", self.ground)
        if greeting.has_no_class:
            self.ground = SLATE
            self.sign.change("not recorded", SLATE)
        self._headline.say(wording.headline(greeting))
        self._name.say(greeting.name)
        self._summary.say(wording.summary(greeting))
        self._disagree.say(tr("No, I am leaving") if greeting.coming_in else tr("No, I am arriving"))
        self._disagree.setVisible(may_disagree)
        self._look.say(look)
        self._look.setVisible(bool(look))
        self.update()


class RecordSheet(_Sheet):
    def __init__(self, close: Callable[[], None]) -> None:
        super().__init__()
        self._name, self._figure = Text(0.66, bold=True), Text(0.74, bold=True)
        self._title, self._note = Text(0.5, SOFT), Text(0.32, YELLOW)
        self._rows, self._close = down(), Key(close)
        heading = (self._name, 44), (self._figure, 80), (self._title, 40)
        parts = *heading, (self._rows, 190), (self._note, 54), (self._close, 56)
        self.setLayout(across((None, 1), (down((None, 8), *parts, (None, 8)), 20), (None, 1)))

    def show_statement(self, name: str, statement: wording.Statement) -> None:
        self._ignore_taps_briefly()
        self._name.say(name)
        self._figure.say(statement.figure)
        self._figure.setVisible(bool(statement.figure))
        self._title.say(statement.title)
        self._note.say(statement.note)
        self._close.say(tr("Close"))
        clear(self._rows)
        for texts in statement.rows:
            start, end = (
                Text(0.54, side=Qt.AlignmentFlag.AlignLeading),
                Text(0.54, side=Qt.AlignmentFlag.AlignTrailing),
            )
            start.say(texts[0])
            end.say(texts[1])
            self._rows.addLayout(across((start, len(texts[0]) + 4), (end, len(texts[1]) + 4)), 1)
        if spare := max(_FEWEST_ROWS - len(statement.rows), 0):
            self._rows.addStretch(spare)


class LanguageSheet(Panel):
    """Each language under its own name."""

    def __init__(self, choose: Callable[[str], None]) -> None:
        super().__init__()
        grid = QGridLayout()
        grid.setSpacing(0)
        for number, (code, name) in enumerate(LANGUAGES.items()):
            key = Key(partial(choose, code), share=0.27)
            key.say(name)
            grid.addWidget(key, *divmod(number, 2))
        self.setLayout(grid)
