"""The full-screen kiosk."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from attendance import settings
from attendance.checkin import own_record, punching
from attendance.checkin.greeting import Greeting, greet
from attendance.checkin.own_record import OwnRecord
from attendance.clock import Clock
from attendance.people.roster import Person
from gui.context import Context
from gui.feeds.attendance_task import News
from gui.feeds.feed import Feed
from gui.kiosk import prompts, wording
from gui.kiosk.audience import Addressee, Shown, front
from gui.kiosk.failures import explained_in
from gui.kiosk.greeting import SOUND
from gui.kiosk.keypad import Identified, Keypad
from gui.kiosk.panels.prompt import Prompt
from gui.kiosk.panels.sheets import LanguageSheet, RecordSheet, ResultSheet
from gui.kiosk.stage import Stage
from gui.widgets.basic import timer
from gui.widgets.toasts import announce
from resources.language import is_right_to_left, speaking, tr

if TYPE_CHECKING:
    from recognition.visits.visit import View

_RESULT_MS, _RECORD_MS, _BEAT_MS = 6000, 10_000, 30_000
_LANGUAGES_MS, _CHOSEN_LANGUAGE_MS, _NOTICE_MS = 10_000, 45_000, 5000


class _Settings(NamedTuple):
    organisation: str = ""
    language: str = "en"
    is_school: bool = False
    sound: bool = False
    clock: Clock | None = None


class Kiosk(Stage):
    """The screen for the door. Once made, it keeps its camera recording, even while another screen shows."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._settings = context, _Settings()
        self._feed: Feed | None = None
        self._views: Sequence[View] = ()
        self._front_state: tuple[object, float] = None, 0.0
        """The track and state of the face at the front, and since when."""
        self._shown: Shown | None = None
        self._notice: Prompt | None = None
        self._face_language = self._chosen_language = ""
        self._worded: object = None
        self.keypad, self._choices = Keypad(context), LanguageSheet(self._choose_language)
        self._result, self._record = ResultSheet(self._disagree, self._look), RecordSheet(self._dismiss)
        for part in (self.keypad, self._result, self._record, self._choices):
            self.add(part)
            part.hide()
        self._tick = timer(self, 1000, self._refresh)
        timer(self, _BEAT_MS, self._beat).start()
        self._showing = timer(self, _RESULT_MS, self._dismiss, once=True)
        self._choosing = timer(self, _LANGUAGES_MS, self._refresh, once=True)
        self._noticing = timer(self, _NOTICE_MS, self._refresh, once=True)
        self._language_kept = timer(self, _CHOSEN_LANGUAGE_MS, lambda: self._choose_language(""), once=True)
        self.pin_wanted.connect(self._open_keypad)
        self.record_wanted.connect(lambda: self._open_keypad(only_looking=True))
        self.languages_wanted.connect(self._offer_languages)
        self.picture.changed.connect(self._refresh)
        self.keypad.changed.connect(self._refresh)
        self.keypad.entry.textEdited.connect(self._make_way)
        self.keypad.identified.connect(self._identified)
        context.cameras.listed.connect(self._choose_camera)
        context.sync.looked.connect(self._refresh)
        context.changed.connect(self._read_settings)
        self._choose_camera()

    def showEvent(self, event: QShowEvent) -> None:
        self._read_settings()
        self._tick.start()
        self._refresh()
        self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._tick.stop()
        self._make_way()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Sends typing to the keypad, so that a badge is read even while that is put away."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.keypad.enter()
        elif event.text().strip() and event.text().isprintable():
            self.keypad.entry.insert(event.text())
            self.keypad.entry.setFocus()

    def _beat(self) -> None:
        if self.isVisible():
            self._context.cameras.note_kiosk_open()

    def _read_settings(self) -> None:
        site = self._context.site

        def read(_: object) -> _Settings:
            is_school, sound = settings.KIND.get(site) == "school", SOUND.get(site) == "yes"
            return _Settings(
                settings.ORGANISATION.get(site), settings.language_for(site), is_school, sound, Clock(site)
            )

        def keep(found: _Settings) -> None:
            self._settings = found
            self._refresh()

        self._context.jobs.load(self, read, keep, title=None)

    def _choose_camera(self) -> None:
        feed = self._context.cameras.at_kiosk
        if feed is not self._feed:
            if self._feed:
                self._feed.stepped.disconnect(self._hear)
                self._feed.prompts_paused = False
                self._feed.release(self)
            self._feed, self._views = feed, ()
            self.keypad.serve(feed)
            if feed:
                feed.stepped.connect(self._hear)
                feed.hold(self)
        self.picture.show_source(feed)
        self._refresh()

    def _hear(self, news: News) -> None:
        self._views, now = news.step.views, time.monotonic()
        if not self.isVisible():
            return
        served = front(self._views)
        self.picture.follow(served)
        if (state := served and (served.track, served.state, bool(served.hint))) != self._front_state[0]:
            self._front_state = state, now
        if served:
            self._face_language = news.languages.get(served.label or "", "")
        if self._shown and self._shown.addressee.has_given_way(self._views, now):
            self._dismiss()
        for greeting in news.greetings:
            person = greeting.receipt.person
            # Someone who has just given their PIN may then be recognised, which is no news to them.
            if greeting.new or not (self._shown and self._shown.person.uuid == person.uuid):
                self._show(person, news.languages[person.uuid], greeting, gave_pin=False)
        self._refresh()

    def _identified(self, found: Identified) -> None:
        if found.greeting:
            self._show(found.person, found.language, found.greeting, gave_pin=True)
        else:
            self._look_up(found.person, found.language)

    def _show(self, person: Person, language: str, content: Greeting | OwnRecord, *, gave_pin: bool) -> None:
        if not self.isVisible():
            return
        addressee = Addressee(person.uuid, self._views, time.monotonic(), typed=gave_pin)
        greeting = content if isinstance(content, Greeting) else None
        is_two_way = not self._feed or self._feed.camera.direction == "unspecified"
        may_disagree = bool(
            greeting and is_two_way and greeting.receipt.takes_direction and not greeting.course
        )
        self._shown = Shown(
            person, self._chosen_language or language, addressee, content, gave_pin, may_disagree
        )
        self._chosen_language = ""
        self._showing.start(_RESULT_MS if greeting else _RECORD_MS)
        self._noticing.stop()
        self._choosing.stop()
        self._refresh()
        if greeting and greeting.new and self._settings.sound:
            QApplication.beep()

    def _dismiss(self) -> None:
        shown, self._shown = self._shown, None
        if shown and shown.gave_pin and isinstance(shown.content, Greeting) and self._feed:
            # A face that the camera does not know must not now be told that it was not recorded.
            self._feed.answered |= shown.addressee.tracks
        self._refresh()

    def _make_way(self) -> None:
        self._choosing.stop()
        self._dismiss()

    def _open_keypad(self, *, only_looking: bool = False) -> None:
        self._make_way()
        self.keypad.open(only_looking=only_looking)

    def _offer_languages(self) -> None:
        self._choosing.stop() if self._choosing.isActive() else self._choosing.start()
        self._refresh()

    def _choose_language(self, code: str) -> None:
        self._chosen_language = code
        self._choosing.stop()
        if code:
            self._language_kept.start()
        self._refresh()

    def _disagree(self) -> None:
        shown, site = self._shown, self._context.site
        if not (shown and shown.may_disagree and isinstance(greeting := shown.content, Greeting)):
            return
        direction: punching.Direction = "out" if greeting.coming_in else "in"
        waiting = self._shown = replace(shown, may_disagree=False)

        def store(_: object) -> Greeting:
            with explained_in(shown.language):
                return greet(site, punching.state_direction(site, greeting.receipt, direction))

        def stored(stated: Greeting) -> None:
            self._context.recorded.emit()
            if self._shown is waiting:
                self._show(shown.person, shown.language, stated, gave_pin=shown.gave_pin)

        if greeting.new or shown.gave_pin:
            self._context.jobs.run(self, store, stored, failed=self._fail, title=None)
            self._refresh()
        elif self._feed:
            # A photo could have got this far, so the head turn comes first.
            self._feed.redirect(shown.person.uuid, direction)
            self.keypad.forget_last_pin()
            with speaking(shown.language):
                self._tell(prompts.for_turn(None))

    def _look(self) -> None:
        if self._shown and self._shown.gave_pin:
            self._look_up(self._shown.person, self._shown.language)

    def _look_up(self, person: Person, language: str) -> None:
        site, before = self._context.site, self._shown

        def found(record: OwnRecord) -> None:
            if self._shown is before and not self.keypad.in_use:
                self._dismiss()
                self._show(person, language, record, gave_pin=True)

        def read(_: object) -> OwnRecord:
            with explained_in(language):
                return own_record.of(site, person)

        self._context.jobs.load(self, read, found, key="own", failed=self._fail, title=None)

    def _fail(self, message: str) -> None:
        with speaking(self._language):
            self._tell(Prompt(tr("That did not work"), "not recorded", message))

    def _tell(self, notice: Prompt) -> None:
        """Shows a prompt for a few seconds, in place of the result."""
        self._notice = notice
        self._noticing.start()
        self._dismiss()

    @property
    def _language(self) -> str:
        own = self._shown.language if self._shown else self._face_language
        return self._chosen_language or own or self._settings.language

    def _refresh(self) -> None:
        """Brings the whole screen up to date. It runs for every frame with a face, so it sets only what changed."""
        if not (self._views or self.keypad.in_use or self.keypad.question):
            # They keep their language while they look down to type, and no longer.
            self._face_language = ""
        feed, shown, language, sync = self._feed, self._shown, self._language, self._context.sync.state
        has_picture = bool(feed and feed.state == "running")
        is_watching = bool(feed and feed.working and not feed.borrowed and not sync.is_out_of_touch)
        self.keypad.set_up(language, stays=not is_watching)
        if feed:
            is_reading = bool(shown and shown.addressee.keeps_others_waiting(self._views, time.monotonic()))
            feed.prompts_paused = self.isVisible() and (self.keypad.in_use or is_reading)
        keypad = self.keypad if self.keypad.is_wanted else None
        sheet: QWidget | None = self._choices if self._choosing.isActive() else None
        if shown and not sheet:
            sheet = self._result if isinstance(shown.content, Greeting) else self._record
        self.present(keypad, sheet, has_picture=has_picture, mirrored=is_right_to_left(language))
        with speaking(language):
            self.prompt(self._prompt(is_watching))
            self._show_texts(is_watching)
            if (worded := (language, shown, self._settings.is_school)) != self._worded:
                self._worded = worded
                self._word_keys_and_sheets()

    def _prompt(self, is_watching: bool) -> Prompt | None:
        feed, served = self._feed, front(self._views) if is_watching else None
        if feed and feed.borrowed:
            return prompts.for_turn(feed.overlay.side) if feed.overlay.side else None
        is_turning = served is not None and served.state == "turn"
        if is_turning or self.keypad.question:
            self._noticing.stop()
        if self._noticing.isActive():
            return self._notice
        if self.keypad.question and not is_turning:
            return prompts.for_question(self.keypad.question)
        if not (feed and served) or self._shown or self.keypad.in_use:
            return None
        if served.track in feed.answered and not is_turning:
            return None
        return prompts.for_face(served, time.monotonic() - self._front_state[1])

    def _show_texts(self, is_watching: bool) -> None:
        feed, sync = self._feed, self._context.sync.state
        if clock := self._settings.clock:
            self.show_time(clock.local(self._context.site.now()))
        self.organisation.say(self._context.cameras.keypad_post.room or self._settings.organisation)
        self.warn(is_cut_off=sync.is_refused, is_blind=bool(feed and (feed.advice or sync.is_out_of_touch)))
        is_busy = self._views or self._shown or self.keypad.is_wanted or self._choosing.isActive()
        self.invitation.say(
            tr("Look at the camera to check in or out.") if is_watching and not is_busy else ""
        )

    def _word_keys_and_sheets(self) -> None:
        shown, look = self._shown, tr("My classes") if self._settings.is_school else tr("My hours")
        self.word_keys(look)
        if shown and isinstance(shown.content, Greeting):
            self._result.show_greeting(
                shown.content, may_disagree=shown.may_disagree, look=look if shown.gave_pin else ""
            )
            announce(self, f"{shown.person.name}. {wording.summary(shown.content)}")
        elif shown and not isinstance(shown.content, Greeting):
            statement = wording.statement(shown.content)
            self._record.show_statement(shown.person.name, statement)
            announce(self, f"{statement.title}. {statement.figure} {statement.note}")
