"""Keys for a touch screen."""

from collections.abc import Callable
from string import ascii_uppercase

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QStackedWidget

from gui.kiosk.panels.parts import BLUE, Key
from gui.widgets.basic import holder
from resources.language import tr

# The keys type Latin letters in every language, so this is not translated.
_CASE_SIGN = "Aa"


class Keys(QStackedWidget):
    """On-screen keys for a field: a page of digits, and one of letters."""

    def __init__(self, entry: QLineEdit, enter: Callable[[], None]) -> None:
        super().__init__()
        self._entry = entry
        # Digits run the same way on an Arabic keypad.
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._deletes = [Key(entry.backspace, icon="backspace") for _ in range(2)]
        self._oks = [Key(enter, colour=BLUE, share=0.42) for _ in range(2)]
        self._case = Key(self._change_case)
        self._letters = [self._character_key(letter) for letter in f"{ascii_uppercase}-_./"]
        *digits, zero = map(self._character_key, "1234567890")
        self._add([*digits, self._deletes[0], zero, self._oks[0]], 3)
        self._add([*self._letters, self._case, self._deletes[1], self._oks[1]], 7)

    def translate(self) -> None:
        self._case.say(_CASE_SIGN, tr("Change case"))
        for delete, ok in zip(self._deletes, self._oks, strict=True):
            delete.say("", tr("Delete"))
            ok.say(tr("OK"))

    def _character_key(self, character: str) -> Key:
        key: Key = Key(lambda: self._entry.insert(key.text()), share=0.5)
        key.say(character)
        return key

    def _change_case(self) -> None:
        for key in self._letters:
            key.say(key.text().swapcase())

    def _add(self, keys: list[Key], across: int) -> None:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for number, key in enumerate(keys):
            key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            line, place = divmod(number, across)
            grid.addWidget(key, line, place, 1, across - place if key is keys[-1] else 1)
            grid.setColumnStretch(place, 1)
        self.addWidget(holder(grid))
