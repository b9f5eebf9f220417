"""The keypad's two looks: for a touch screen, and for a desk that has a keyboard."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from gui.kiosk.panels.keys import Keys
from gui.kiosk.panels.parts import BLACK, DARK, SOFT, WHITE, YELLOW, Key, Panel, Text, across, down
from gui.theme import Tone
from gui.widgets.basic import Banner, button, column, label, row, set_text
from resources.language import tr

# The keys type Latin letters in every language, so this is not translated.
_LETTERS_SIGN = "ABC"


class Request(NamedTuple):
    """What the keypad is asking for, in words."""

    title: str
    note: str
    tone: Tone
    back: str
    """The button that goes back a step, or "" for none."""
    wants_pin: bool


class TouchPad(Panel):
    def __init__(self, entry: QLineEdit, enter: Callable[[], None], back: Callable[[], None]) -> None:
        super().__init__()
        self._entry, self._keys = entry, Keys(entry, enter)
        self._title, self._note = Text(bold=True), Text(0.36, SOFT)
        self._back, self._letters = Key(back, colour=BLACK), Key(self._swap_keys, colour=BLACK)
        entry.setAlignment(Qt.AlignmentFlag.AlignCenter)
        entry.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        entry.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        field = across((None, 1), (entry, 88), (None, 1))
        foot = across((self._back, 2), (self._letters, 1))
        parts = (
            (self._title, 44),
            (self._note, 50),
            (None, 4),
            (field, 52),
            (None, 6),
            (self._keys, 256),
            (foot, 56),
        )
        self.setLayout(across((None, 1), (down((None, 8), *parts, (None, 8)), 32), (None, 1)))

    def ask(self, request: Request) -> None:
        self._title.say(request.title)
        self._note.say(request.note, YELLOW if request.tone == "error" else SOFT)
        self._back.say(request.back)
        self._back.setVisible(bool(request.back))
        self._letters.setVisible(not request.wants_pin)
        self._keys.translate()
        if request.wants_pin or not self._entry.text():
            self._keys.setCurrentIndex(0)
        self._name_letters_key()

    def resizeEvent(self, event: QResizeEvent) -> None:
        unit = self.height() / 480
        self._entry.setStyleSheet(
            f"background: {WHITE}; color: {DARK}; border: 0; border-radius: {round(10 * unit)}px;"
            f"padding: 0; min-height: 0; font-size: {max(round(30 * unit), 1)}px"
        )

    def _swap_keys(self) -> None:
        self._keys.setCurrentIndex(1 - self._keys.currentIndex())
        self._name_letters_key()

    def _name_letters_key(self) -> None:
        self._letters.say("123" if self._keys.currentIndex() else _LETTERS_SIGN, tr("Letters or digits"))


class DeskPad(QWidget):
    def __init__(self, entry: QLineEdit, back: Callable[[], None]) -> None:
        super().__init__()
        self._title, self._note, self._back = label("", "heading"), Banner(), button("", back, kind="quiet")
        entry.setProperty("role", "large")
        heading = row(self._title, None, self._back)
        heading.addStrut(36)
        self.setLayout(column(heading, entry, self._note, spacing=8))

    def ask(self, request: Request) -> None:
        self._title.setText(request.title)
        self._note.say("" if request.tone == "info" else request.note, request.tone)
        set_text(self._back, request.back)
        self._back.setVisible(request.wants_pin)
