"""Keys for a touch screen."""

from collections.abc import Callable
from string import ascii_uppercase

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QSizePolicy, QStackedWidget

from gui.widgets.basic import button, holder, set_text
from resources.language import tr


class Keys(QStackedWidget):
    """On-screen keys for a field. They never take its focus, so a keyboard or badge reader works at any time."""

    def __init__(self, entry: QLineEdit, enter: Callable[[], None]) -> None:
        super().__init__()
        self._entry = entry
        self.setMinimumHeight(170)
        digits = [self._character_key(digit) for digit in "1234567890"]
        digits.insert(9, self._delete_key())
        digits[9].setIconSize(QSize(28, 28))
        digits.append(button(tr("OK"), enter, kind="primary"))
        digits[-1].setProperty("role", "large")
        self._add(digits, 3)
        self._letters = [self._character_key(letter, small=True) for letter in f"{ascii_uppercase}-_./"]
        case = button("Aa", self._change_case)
        case.setAccessibleName(tr("Change case"))
        self._add([*self._letters, case, self._delete_key(), button(tr("OK"), enter, kind="primary")], 7)

    def _delete_key(self) -> QPushButton:
        return button(tr("Delete"), self._entry.backspace, icon="backspace", bare=True)

    def _character_key(self, character: str, *, small: bool = False) -> QPushButton:
        key = button(character, kind="" if small else "key")
        key.clicked.connect(lambda: self._entry.insert(key.text()))
        return key

    def _change_case(self) -> None:
        for key in self._letters:
            set_text(key, key.text().swapcase())

    def _add(self, keys: list[QPushButton], across: int) -> None:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8 if across == 3 else 4)
        for number, key in enumerate(keys):
            key.setProperty("bare", True)
            key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            line, place = divmod(number, across)
            grid.addWidget(key, line, place, 1, across - place if key is keys[-1] else 1)
        self.addWidget(holder(grid))
