"""The keypad: an ID and a PIN, or only a PIN for a face that the camera is unsure of."""

import time
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from attendance.checkin import pin_punching
from attendance.checkin.greeting import Greeting, greet
from attendance.checkin.punching import Sighting
from attendance.errors import AttendanceError
from attendance.people import roster
from gui.context import Context
from gui.feeds.attendance_task import News
from gui.feeds.feed import Feed
from gui.jobs import Work
from gui.kiosk.keys import Keys
from gui.widgets.basic import Banner, button, column, field, label, row, set_text, timer
from gui.widgets.toasts import announce
from resources.language import tr

_ABANDONED_MS = 15_000
_BEAT_MS = 30_000
# People look down to type, and the camera loses them.
_LOOKING_DOWN_MS = 6000
_BADGE_SECONDS_A_KEY = 0.04
_MOST_QUESTIONS = 50
_AFTER_ID = tr("Then press OK, or use your badge instead. Your PIN comes next.")
_WHY = {
    "unsure": tr("The camera is not sure that it is you."),
    "no turn": tr("The head turn was not seen."),
    "twin": tr("This face needs a PIN as well."),
    "not live": tr("The camera is not sure that it is you."),
    "cannot turn": tr("This face needs a PIN as well."),
}


class _Question(NamedTuple):
    track: int
    sighting: Sighting


class _Recorded(NamedTuple):
    person: str
    """Their UUID."""
    greeting: Greeting


class Keypad(QWidget):
    """Takes IDs and PINs. It never says whose face it might be, nor whether an ID exists."""

    greeted = Signal(object)
    """Emitted with a ``Greeting`` for whoever was recorded, by PIN or by its camera."""
    asking = Signal(str)
    """Emitted with the prompt for the face at the camera, or "" when there is none."""

    def __init__(self, context: Context, *, keys: bool = True) -> None:
        super().__init__()
        self._context = context
        self._feed: Feed | None = None
        self._questions: dict[int, _Question] = {}
        self._question: _Question | None = None
        self._person_id = ""
        self._checking = 0
        self._first_key = 0.0
        self._title, self._note = label("", "heading"), Banner()
        self.entry = field("")
        self.entry.setProperty("role", "large")
        self.entry.setMaxLength(200)
        self.entry.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._back = button(tr("Start again"), self._decline, kind="quiet")
        self._letters = button("ABC", self._swap_keys, kind="quiet")
        self._letters.setAccessibleName(tr("Letters or digits"))
        self._keys = Keys(self.entry, self._enter)
        self._has_keys = keys
        heading = row(self._title, None, self._back, self._letters)
        heading.addStrut(36)
        note = row(self._note)
        if keys:
            # Its room is always kept, so that the keys never move under a finger.
            self._note.setFixedHeight(62)
            note.addStrut(62)
        self.setLayout(
            column(heading, self.entry, note, self._keys, spacing=8, grow=self._keys if keys else None)
        )
        self._keys.setVisible(keys)
        self._timeout = timer(self, _ABANDONED_MS, self._reset, once=True)
        timer(self, _BEAT_MS, self._beat).start()
        self.entry.returnPressed.connect(self._enter)
        self.entry.textEdited.connect(self._typed)
        self._reset()

    def serve(self, feed: Feed | None) -> None:
        """Pairs it with the camera beside it, whose direction its punches take."""
        if feed is not self._feed:
            if self._feed:
                self._feed.stepped.disconnect(self._hear)
            self._feed, self._questions = feed, {}
            if feed:
                feed.stepped.connect(self._hear)
            self._reset()

    def _beat(self) -> None:
        if self._has_keys and self.isVisible():
            self._context.cameras.note_kiosk_open()

    def hideEvent(self, event: QHideEvent) -> None:
        self._reset()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._decline()
        else:
            super().keyPressEvent(event)

    def _hear(self, news: News) -> None:
        for greeting in news.greetings:
            self.greeted.emit(greeting)
        step, asked = news.step, self._question
        fresh = {new.track: _Question(new.track, new.sighting) for new in step.questions}
        self._questions = dict(list((self._questions | fresh).items())[-_MOST_QUESTIONS:])
        if self._feed:
            self._feed.answered -= set(fresh)
        if asked and any(receipt.person.uuid == asked.sighting.candidate for receipt in step.receipts):
            self._reset()
        elif step.views and self.isVisible() and not (self.entry.text() or self._person_id or self._checking):
            nearest = step.views[0]
            question = self._questions.get(nearest.track) if nearest.state in ("unsure", "no turn") else None
            if question:
                if question is not asked:
                    self._reset(question)
                self._timeout.start(_LOOKING_DOWN_MS)
            elif asked and (nearest.label or nearest.state == "unknown"):
                self._reset()

    def _reset(self, question: _Question | None = None, person_id: str = "") -> None:
        self._question, self._person_id = question, person_id
        wants_pin = bool(question or person_id)
        title = tr("Type your PIN") if wants_pin else tr("Type your ID")
        self._title.setText(title)
        if question:
            self._note.say(_WHY[question.sighting.cause], "warning")
        else:
            self._note.say((tr("Then press OK.") if wants_pin else _AFTER_ID) * self._has_keys, "info")
        self.asking.emit(title if question else "")
        # Unlike clearing, this leaves nothing for Undo to bring back.
        self.entry.setText("")
        self.entry.setAccessibleName(tr("PIN") if wants_pin else tr("ID"))
        self.entry.setEchoMode(QLineEdit.EchoMode.Password if wants_pin else QLineEdit.EchoMode.Normal)
        set_text(self._back, tr("Use my ID") if question else tr("Start again"))
        self._back.setVisible(wants_pin)
        self._letters.setVisible(self._has_keys and not wants_pin)
        self._letters.setText("ABC")
        self._keys.setCurrentIndex(0)
        self._timeout.stop()
        if wants_pin:
            self._timeout.start(_ABANDONED_MS)
            announce(self, title)
        if self.isVisible():
            self.entry.setFocus()

    def _decline(self) -> None:
        if self._question:
            self._questions.pop(self._question.track, None)
        self._reset()

    def _swap_keys(self) -> None:
        self._keys.setCurrentIndex(1 - self._keys.currentIndex())
        self._letters.setText("123" if self._keys.currentIndex() else "ABC")
        self._timeout.start(_ABANDONED_MS)

    def _typed(self, text: str) -> None:
        if len(text) == 1:
            self._first_key = time.monotonic()
        self._timeout.start(_ABANDONED_MS)

    def _enter(self) -> None:
        typed, question, person_id = self.entry.text().strip(), self._question, self._person_id
        if not typed:
            return
        if not (question or person_id) or (question and not _could_be_pin(typed)):
            self._reset(person_id=typed)
            return
        site = self._context.site
        post = self._context.cameras.keypad_post
        from_badge = time.monotonic() - self._first_key < _BADGE_SECONDS_A_KEY * len(typed)

        def check(_: object) -> _Recorded | None:
            """Checks the PIN and records the person. Returns None if it was really the next person's badge."""
            try:
                if question:
                    receipt = pin_punching.confirm(site, question.sighting, typed)
                else:
                    receipt = pin_punching.punch(site, person_id, typed, post)
            except AttendanceError:
                if from_badge and roster.find(site, typed):
                    return None
                raise
            return _Recorded(receipt.person.uuid, greet(site, receipt))

        self.entry.setText("")
        self._check(check, question, typed)

    def _check(self, work: Work[_Recorded | None], question: _Question | None, typed: str) -> None:
        def ended() -> None:
            self._checking -= 1

        def done(recorded: _Recorded | None) -> None:
            if question:
                self._questions.pop(question.track, None)
            if recorded:
                self._stop_asking(recorded.person, question)
            # The next person may have begun to type.
            begun = self.entry.text()
            self._reset(person_id="" if recorded else typed)
            self.entry.insert(begun)
            if recorded:
                self.greeted.emit(recorded.greeting)
                self._context.recorded.emit()

        def failed(message: str) -> None:
            self._note.say(message, "error")
            announce(self, message)

        self._checking += 1
        self._timeout.start(_ABANDONED_MS)
        self._context.jobs.run(self, work, done, failed=failed, ended=ended, title=None)

    def _stop_asking(self, person: str, answered: _Question | None) -> None:
        """Stops asking for this person's PIN. A twin's other tracks are still asked, as they may be the other twin."""
        tracks = {answered.track} if answered else set()
        for track, sighting in list(self._questions.values()):
            if sighting.candidate == person and sighting.cause != "twin":
                tracks.add(self._questions.pop(track).track)
        if self._feed:
            self._feed.answered |= tracks


def _could_be_pin(text: str) -> bool:
    return text.isdecimal() and len(text) <= 12
