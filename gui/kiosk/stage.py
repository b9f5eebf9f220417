"""Lays the kiosk's parts out, on a screen of any size and either way up."""

from datetime import datetime

from PySide6.QtCore import QEasingCurve, QPropertyAnimation, QRect, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStyle, QWidget

from gui.kiosk import wording
from gui.kiosk.panels.parts import BLUE, PLATE, YELLOW, Key, Text
from gui.kiosk.panels.prompt import Prompt, PromptBand
from gui.kiosk.picture import Picture
from gui.widgets.toasts import announce
from resources.language import tr

# Lengths are in units that make the screen at least 800 by 480.
_LONG, _SHORT = 800, 480
_SIDE_WIDTH, _SIDE_HEIGHT, _BAND, _KEY, _EDGE = 350, 430, 116, 60, 10
_SLIDE_MS = 140


class Stage(QWidget):
    """The picture with the clock and keys over it, and beside it (or below it) the keypad or a sheet."""

    pin_wanted, record_wanted, languages_wanted, leave_wanted = Signal(), Signal(), Signal(), Signal()

    def __init__(self) -> None:
        super().__init__()
        self.picture, self.band = Picture(), PromptBand()
        self.time, self.date = Text(0.72, bold=True, plate=PLATE), Text(0.56, plate=PLATE)
        self.invitation, self.warning = Text(0.46, plate=PLATE), Text(0.27, YELLOW, plate=PLATE)
        self.pin = Key(self.pin_wanted.emit, icon="keypad", colour=BLUE, share=0.32)
        self.record = Key(self.record_wanted.emit, icon="clock", colour=PLATE, share=0.32)
        self.languages = Key(self.languages_wanted.emit, icon="language", colour=PLATE)
        self.leave = Key(self.leave_wanted.emit, icon="lock", colour=PLATE)
        self.organisation = Text(0.56, bold=True, plate=PLATE)
        texts = self.organisation, self.time, self.date, self.invitation, self.warning
        self.add(self.picture, *texts, self.pin, self.record, self.languages, self.leave, self.band)
        self.band.hide()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._side: QWidget | None = None
        self._cover: QWidget | None = None
        self._has_picture = True
        self._slide = QPropertyAnimation(self)
        self._slide.setPropertyName(b"pos")
        self._slide.setDuration(_SLIDE_MS)
        self._slide.setEasingCurve(QEasingCurve.Type.OutCubic)

    def add(self, *parts: QWidget) -> None:
        for part in parts:
            part.setParent(self)

    def present(
        self, keypad: QWidget | None, sheet: QWidget | None, *, has_picture: bool, mirrored: bool
    ) -> None:
        """Shows the keypad, a sheet, both or neither. With both, the sheet takes the picture's place."""
        side, cover = keypad or sheet, sheet if keypad else None
        if (side, cover, has_picture, mirrored) == (
            self._side,
            self._cover,
            self._has_picture,
            self.isRightToLeft(),
        ):
            return
        slides = keypad is not None and self._side is None and has_picture
        for gone in {self._side, self._cover} - {side, cover}:
            if gone:
                gone.hide()
        self._side, self._cover, self._has_picture = side, cover, has_picture
        self.setLayoutDirection(
            Qt.LayoutDirection.RightToLeft if mirrored else Qt.LayoutDirection.LeftToRight
        )
        self._slide.stop()
        self._arrange()
        for part in filter(None, (side, cover)):
            part.show()
        self.setFocusProxy(keypad)  # type: ignore[arg-type]
        if self.isVisible():
            # Qt would hand a hidden field's focus to a key, which a badge's Enter would then press.
            self.setFocus()
        if keypad and slides:
            start = keypad.geometry()
            if self.height() > self.width():
                start.translate(0, start.height())
            else:
                start.translate(-start.width() if mirrored else start.width(), 0)
            self._slide.setTargetObject(keypad)
            self._slide.setStartValue(start.topLeft())
            self._slide.setEndValue(keypad.pos())
            self._slide.start()

    def prompt(self, prompt: Prompt | None) -> None:
        had_prompt = self.band.prompt is not None
        self.band.say(prompt)
        if had_prompt != (prompt is not None):
            self._arrange()

    def word_keys(self, own_record: str) -> None:
        self.pin.say(tr("ID and PIN"))
        self.record.say(own_record)
        self.languages.say("", tr("Language"))
        self.leave.say("", tr("Administration"))

    def show_time(self, now: datetime) -> None:
        self.time.say(wording.time_of_day(now))
        self.date.say(wording.long_date(now))

    def warn(self, *, is_cut_off: bool, is_blind: bool) -> None:
        cut_off = tr(
            "This door has been disconnected, and the office does not get its punches. Tell the administrator."
        )
        blind = tr("Faces are not being recorded just now. Use your ID and PIN, and tell the administrator.")
        warning = " ".join(text for text, holds in ((cut_off, is_cut_off), (blind, is_blind)) if holds)
        if warning and warning != self.warning.text():
            announce(self, warning)
        self.warning.say(warning)

    def minimumSizeHint(self) -> QSize:
        return QSize(_SHORT // 2, _SHORT // 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._slide.stop()
        self._arrange()

    def _arrange(self) -> None:
        short, long = sorted((self.width(), self.height()))
        unit = max(min(short / _SHORT, long / _LONG), 0.01)
        whole_width, whole_height = width, height = self.width() / unit, self.height() / unit

        def at(x: float, y: float, across: float, down: float) -> QRect:
            left, top = round(x * unit), round(y * unit)
            place = QRect(left, top, round((x + across) * unit) - left, round((y + down) * unit) - top)
            return QStyle.visualRect(self.layoutDirection(), self.rect(), place)

        if self._side and height > width:
            height -= _SIDE_HEIGHT
            self._side.setGeometry(at(0, height, width, whole_height - height))
        elif self._side:
            width -= _SIDE_WIDTH
            self._side.setGeometry(at(width, 0, whole_width - width, height))
        if self._cover:
            self._cover.setGeometry(at(0, 0, width, height))
        self.picture.setGeometry(self.rect())
        covered = _BAND if self.band.prompt else 0
        self.picture.fill(at(0, 0, width, height), at(0, covered, width, height - covered))
        self.band.setGeometry(at(0, 0, width, _BAND))

        foot, line = height - _KEY - _EDGE / 2, min(width - 2 * _EDGE, 520)
        if self._has_picture:
            self.time.setGeometry(at(_EDGE, _EDGE, 210, 66))
            self.date.setGeometry(at(_EDGE, 80, 210, 28))
            self.organisation.setGeometry(at(width - _EDGE - 210, _EDGE, 210, 36))
        else:
            self.time.setGeometry(at((width - line) / 2, foot / 2 - 105, line, 100))
            self.date.setGeometry(at((width - line) / 2, foot / 2 - 5, line, 38))
            self.organisation.setGeometry(at((width - line) / 2, _EDGE, line, 42))
        self.warning.setGeometry(at((width - line) / 2, foot - 118, line, 68))
        self.invitation.setGeometry(at((width - line) / 2, foot - 46, line, 42))
        wide = min((width - _EDGE) / 2 - _KEY, 190)
        self.record.setGeometry(at(_EDGE / 2 + wide, foot, wide, _KEY))
        self.pin.setGeometry(at(_EDGE / 2, foot, wide, _KEY))
        self.languages.setGeometry(at(width - _EDGE / 2 - 2 * _KEY, foot, _KEY, _KEY))
        self.leave.setGeometry(at(width - _EDGE / 2 - _KEY, foot, _KEY, _KEY))
