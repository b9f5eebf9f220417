"""The keypad: an ID and a PIN, or only a PIN for a face that the camera is unsure of."""

import math
import time
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from attendance import settings
from attendance.checkin import own_record, pin_punching
from attendance.checkin.greeting import Greeting, greet
from attendance.checkin.punching import Sighting
from attendance.errors import AttendanceError
from attendance.people import roster
from attendance.people.roster import Person
from gui.context import Context
from gui.feeds.attendance_task import News
from gui.feeds.feed import Feed
from gui.feeds.overlay import NEEDS_PIN
from gui.kiosk.audience import Witness
from gui.kiosk.failures import explained_in
from gui.kiosk.panels.pads import DeskPad, Request, TouchPad
from gui.kiosk.wording import WHY_PIN
from gui.theme import Tone
from gui.widgets.basic import column, field, timer
from gui.widgets.toasts import announce
from resources.language import speaking, spoken, tr

_ABANDONED_MS = 15_000
# People look down to type, and the camera loses them.
_LOOKING_DOWN_MS = 6000
_BADGE_SECONDS_A_KEY = 0.04
_MOST_QUESTIONS = 50
# For this long after someone's PIN, a doubt about their face does not ask for it again.
_SETTLED_SECONDS = 20


class _Question(NamedTuple):
    track: int
    sighting: Sighting
    since: float


class Identified(NamedTuple):
    """Someone who has given their PIN."""

    person: Person
    language: str
    greeting: Greeting | None
    """None if they only asked to see their own record."""


class Keypad(QWidget):
    """Takes IDs and PINs. It never says whose face it might be, nor whether an ID exists."""

    greeted = Signal(object)
    """Emitted with a ``Greeting`` for whoever was recorded, by PIN or by its camera."""
    identified = Signal(object)
    """Emitted with an ``Identified`` for each right PIN."""
    changed = Signal()

    def __init__(self, context: Context, *, keys: bool = True) -> None:
        super().__init__()
        self._context = context
        self._feed: Feed | None = None
        self._witness = Witness()
        self._questions: dict[int, _Question] = {}
        self._question: _Question | None = None
        self._settled: tuple[Identified | None, float] = None, -math.inf
        """The last person to give a PIN, and when."""
        self._person_id = self._problem = ""
        self._checking = 0
        self._began = self._first_key = 0.0
        self._opened = self._stays = self._has_begun = False
        self._language = spoken()
        self.only_looking = False
        """The next PIN shows the person's own record, and makes no punch."""
        self.entry = field("")
        self.entry.setMaxLength(200)
        self.entry.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._pad = TouchPad(self.entry, self.enter, self._back) if keys else DeskPad(self.entry, self._back)
        self.setLayout(column(self._pad))
        self.setFocusProxy(self.entry)
        self._timeout = timer(self, _ABANDONED_MS, self.put_away, once=True)
        self.entry.returnPressed.connect(self.enter)
        self.entry.textEdited.connect(self._typed)
        self._reset()

    @property
    def in_use(self) -> bool:
        """Whether someone has begun to give an ID or a PIN."""
        return bool(self.entry.text() or self._person_id or self._checking or self.only_looking)

    @property
    def is_wanted(self) -> bool:
        return self._stays or self._opened or self.in_use or self._question is not None

    @property
    def question(self) -> Sighting | None:
        """The face whose PIN it is asking for."""
        return self._question.sighting if self._question else None

    def serve(self, feed: Feed | None) -> None:
        """Pairs it with the camera beside it, whose direction its punches take."""
        if feed is not self._feed:
            if self._feed:
                self._feed.stepped.disconnect(self._hear)
            self._feed, self._questions, self._witness = feed, {}, Witness()
            if feed:
                feed.stepped.connect(self._hear)
            self.put_away()

    def set_up(self, language: str, *, stays: bool) -> None:
        """Sets its language, and whether it is wanted all the time."""
        if (language, stays) != (self._language, self._stays):
            self._language, self._stays = language, stays
            self._word()

    def open(self, *, only_looking: bool = False) -> None:
        self._opened, self.only_looking = True, only_looking
        self._reset()

    def put_away(self) -> None:
        self._opened = self.only_looking = False
        self._reset()

    def forget_last_pin(self) -> None:
        """Lets the person who gave the last PIN be asked again at once, for another punch."""
        self._settled = None, -math.inf

    def hideEvent(self, event: QHideEvent) -> None:
        if not self.isHidden():
            self.put_away()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._back()
        # The field passes Enter on, and the kiosk would send it back.
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _hear(self, news: News) -> None:
        step, asked, now = news.step, self._question, time.monotonic()
        self._witness.see(step.views, news.frame_height, now)
        fresh = {new.track: _Question(new.track, new.sighting, now) for new in step.questions}
        self._questions = dict(list((self._questions | fresh).items())[-_MOST_QUESTIONS:])
        if self._feed:
            self._feed.answered -= set(fresh)
        if fresh and (last := self._settled[0]) and now - self._settled[1] < _SETTLED_SECONDS:
            self._stop_asking(last)
        is_attended = (parent := self.parentWidget()) is not None and parent.isVisible()
        is_answered = asked and any(one.person.uuid == asked.sighting.candidate for one in step.receipts)
        if is_answered or (any(one.new for one in step.receipts) and not self.in_use):
            self.put_away()
        elif step.views and is_attended and not self.in_use:
            nearest = step.views[0]
            question = self._questions.get(nearest.track) if nearest.state in NEEDS_PIN else None
            if question:
                if question is not asked:
                    self._reset(question)
                self._timeout.start(_LOOKING_DOWN_MS)
            elif asked and nearest.state != "waiting" and (nearest.label or nearest.state == "unknown"):
                self.put_away()
        for greeting in news.greetings:
            self.greeted.emit(greeting)

    def _reset(self, question: _Question | None = None, person_id: str = "") -> None:
        self._question, self._person_id, self._problem = question, person_id, ""
        self._has_begun &= bool(person_id)
        # Unlike clearing, this leaves nothing for Undo to bring back.
        self.entry.setText("")
        wants_pin = bool(question or person_id)
        self.entry.setEchoMode(QLineEdit.EchoMode.Password if wants_pin else QLineEdit.EchoMode.Normal)
        self._timeout.stop()
        self.changed.emit()
        request = self._word()
        if wants_pin or self._opened:
            self._timeout.start(_ABANDONED_MS)
            announce(self, f"{request.title}. {request.note}")
        if self.isVisible():
            self.entry.setFocus()

    def _word(self) -> Request:
        wants_pin = bool(self._question or self._person_id)
        tone: Tone = "info"
        with speaking(self._language):
            back = tr("Start again") if wants_pin else tr("Cancel")
            if self._stays and not (wants_pin or self.only_looking):
                back = ""
            if self.question:
                note, tone, back = tr(WHY_PIN[self.question.cause]), "warning", tr("Use my ID")
            elif self.only_looking:
                note = tr("This is only to look. It will not check you in or out.")
            elif wants_pin:
                note = tr("Then press OK.")
            else:
                note = tr("Then press OK, or use your badge instead. Your PIN comes next.")
            if self._problem:
                note, tone = self._problem, "error"
            request = Request(
                tr("Type your PIN") if wants_pin else tr("Type your ID"), note, tone, back, wants_pin
            )
            self.entry.setAccessibleName(tr("PIN") if wants_pin else tr("ID"))
            self._pad.ask(request)
        return request

    def _back(self) -> None:
        if self._question:
            self._questions.pop(self._question.track, None)
        if self._question or self._person_id:
            self.open(only_looking=self.only_looking)
        else:
            self.put_away()

    def _typed(self, text: str) -> None:
        if len(text) == 1:
            self._first_key = time.monotonic()
        if not self._has_begun:
            self._has_begun, self._began = True, time.monotonic()
        # It must not close under someone who deletes what they typed.
        self._opened = True
        self._timeout.start(_ABANDONED_MS)
        self.changed.emit()

    def enter(self) -> None:
        typed, question, person_id = self.entry.text().strip(), self._question, self._person_id
        if not typed:
            return
        if not (question or person_id) or (question and not _could_be_pin(typed)):
            self._reset(person_id=typed)
            return
        site, language, only_looking = self._context.site, self._language, self.only_looking
        post = self._context.cameras.keypad_post
        from_badge = time.monotonic() - self._first_key < _BADGE_SECONDS_A_KEY * len(typed)
        in_view = self._witness.recognised_since(self._began)

        def identify() -> tuple[Person, Greeting | None]:
            if only_looking:
                return pin_punching.identify(site, person_id, typed), None
            if question:
                stated = question.sighting.direction != post.direction
                receipt = pin_punching.confirm(site, question.sighting, typed, in_view, stated=stated)
            else:
                receipt = pin_punching.punch(site, person_id, typed, post, in_view)
            return receipt.person, greet(site, receipt)

        def check(_: object) -> Identified | None:
            """Checks the PIN. Returns None if it was really the next person's badge."""
            try:
                with explained_in(language):
                    person, greeting = identify()
            except AttendanceError:
                if from_badge and roster.find(site, typed):
                    return None
                raise
            return Identified(person, settings.language_for(site, person), greeting)

        def ended() -> None:
            self._checking -= 1

        self.entry.setText("")
        self._checking += 1
        self._timeout.start(_ABANDONED_MS)
        done = partial(self._checked, question, typed)
        self._context.jobs.run(self, check, done, failed=self._refused, ended=ended, title=None)

    def _checked(self, question: _Question | None, typed: str, found: Identified | None) -> None:
        if question:
            self._questions.pop(question.track, None)
        if found:
            self._settled = found, time.monotonic()
            self._stop_asking(found)
            if question and self._feed:
                self._feed.answered |= {question.track}
        # The next person may have begun to type.
        begun = self.entry.text()
        self._opened, self.only_looking = not found, False
        self._reset(person_id="" if found else typed)
        if begun:
            self.entry.insert(begun)
        if found:
            self.identified.emit(found)
            if found.greeting:
                self.greeted.emit(found.greeting)
                self._context.recorded.emit()

    def _refused(self, message: str) -> None:
        self._problem = message
        self._word()
        announce(self, message)

    def _stop_asking(self, found: Identified) -> None:
        """Stops asking for this person's PIN. A twin's other tracks are still asked, as they may be the other twin."""
        for track, sighting, since in list(self._questions.values()):
            if sighting.candidate != found.person.uuid or sighting.cause == "twin":
                continue
            del self._questions[track]
            if found.greeting and self._feed:
                self._feed.answered |= {track}
            # An earlier sighting may be an arrival, and stays for review.
            elif since >= self._began:
                self._excuse(sighting)

    def _excuse(self, sighting: Sighting) -> None:
        site = self._context.site
        self._context.jobs.run(
            self, lambda _: own_record.excuse(site, sighting), title=None, failed=self._refused
        )


def _could_be_pin(text: str) -> bool:
    return text.isdecimal() and len(text) <= 12
