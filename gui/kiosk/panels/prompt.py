"""The band across the top, which tells the person at the front what to do."""

from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from gui.kiosk.panels.parts import BLUE, DARK, RED, WHITE, Panel, Sign, Text, across, down
from gui.widgets.toasts import announce

_GROUNDS = {"left": BLUE, "right": BLUE, "not recorded": RED}


class Prompt(NamedTuple):
    words: str
    sign: str = "live"
    """A ``Sign``'s shape. "left" and "right" are the person's own, and so also the mirrored picture's."""
    detail: str = ""
    progress: float | None = None
    """How much of the head turn is done, from 0 to 1."""


class PromptBand(Panel):
    """It lies at the top, so that someone who reads it is facing the webcam. Nothing in it is animated."""

    def __init__(self) -> None:
        super().__init__()
        self.prompt: Prompt | None = None
        self.left, self.right, self._words, self._detail = Sign(), Sign(), Text(0.7, bold=True), Text(0.52)
        words = down((self._words, 6), (self._detail, 5))
        self._row = across(
            (None, 2), (self.left, 15), (None, 1), (words, 64), (None, 1), (self.right, 15), (None, 2)
        )
        self.setLayout(down((None, 5), (self._row, 100), (None, 13)))

    def say(self, prompt: Prompt | None) -> None:
        before, self.prompt = self.prompt, prompt
        if prompt and prompt != before:
            self.update()
            if before is None or prompt[:3] != before[:3]:
                self._change_words(prompt)
        self.setVisible(prompt is not None)

    def _change_words(self, prompt: Prompt) -> None:
        self.ground = _GROUNDS.get(prompt.sign, DARK)
        # Qt would put the left arrow on the right in Arabic.
        self._row.setDirection(
            self._row.Direction.RightToLeft if self.isRightToLeft() else self._row.Direction.LeftToRight
        )
        is_arrow = prompt.sign in ("left", "right")
        on_right = prompt.sign == "right" if is_arrow else self.isRightToLeft()
        for sign, is_used in ((self.left, not on_right), (self.right, on_right)):
            sign.change(prompt.sign if is_used else "", self.ground)
            # An arrow needs its room on both sides, so that the words do not jump between turns.
            sign.setVisible(is_used or is_arrow)
        self._words.say(prompt.words)
        self._detail.say(prompt.detail)
        self._detail.setVisible(bool(prompt.detail))
        announce(self, f"{prompt.words}. {prompt.detail}")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.prompt and self.prompt.progress is not None:
            height, done = self.height() // 12, round(self.width() * self.prompt.progress)
            bar = QRect(0, self.height() - height, self.width(), height)
            with QPainter(self) as painter:
                painter.fillRect(bar, QColor(Qt.GlobalColor.black))
                # It grows from the middle, so that it is not taken for a way to turn.
                painter.fillRect((self.width() - done) // 2, bar.top(), done, height, QColor(WHITE))
