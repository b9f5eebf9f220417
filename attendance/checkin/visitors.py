"""Decides what each person whom one camera recognises must prove, and stores their punch or sighting."""

import math
from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from attendance.checkin import punching
from attendance.checkin.presence import Presence
from attendance.checkin.punching import Post, Receipt, Sighting
from attendance.site import Right, Site
from recognition.faces import Image
from recognition.visits.liveness import Checks, Proof, Turn
from recognition.visits.visit import Decision
from storage.tables import people, punches
from storage.tables.biometric import twins
from storage.tables.people import Person
from storage.tables.punches import Direction, Liveness, Punch
from storage.tables.sightings import Cause

# A punch by face and PIN is timed up to 5 seconds before it is made.
_PUNCHES_LAG = timedelta(seconds=6)
_REDIRECTED_SECONDS = 30
_TIMETABLE_SECONDS = 5


@dataclass(frozen=True, eq=False)
class Question:
    """A face that needs a PIN if someone is at the screen, and otherwise a review."""

    sighting: Sighting
    queued: bool
    """It is on the review list. If not, its candidate is already there or already recorded."""
    crop: Image
    """Never stored."""
    track: int


class Visitors:
    """The people in front of one camera. A label is a person's UUID, and ``liveness`` is stored with each punch."""

    def __init__(
        self,
        site: Site,
        post: Post,
        origin: datetime,
        turn: Turn,
        liveness: Liveness,
        enrolling: Container[str],
    ) -> None:
        site.require(Right.RECORD)
        self._site, self._post, self._liveness, self._enrolling = site, post, liveness, enrolling
        self.origin = origin
        """The moment from which the frames' seconds count."""
        self.seconds = 0.0
        """The time of the present frame."""
        self.checks = Checks(turn, self._proof)
        self.presence = Presence()
        self._unsaved: deque[tuple[Decision, Sighting]] = deque()
        self._receipts: list[Receipt] = []
        self._questions: list[Question] = []
        self._next_timetable_check = -math.inf
        self._redirected: deque[tuple[str, Direction]] = deque()
        self._directions: dict[str, tuple[Direction, float]] = {}
        """The direction that each of some people asked for, and when."""
        self._repeats: dict[str, Receipt] = {}
        """The earlier receipts of those who were spared the turn."""

    def redirect(self, label: str, direction: Direction) -> None:
        """Gives someone's next punch this direction. It may be called from any thread."""
        self._redirected.append((label, direction))

    def to_check_again(self) -> Iterator[str]:
        """Yields those who have asked for another direction, or have stayed at a room until their next class."""
        while self._redirected:
            label, direction = self._redirected.popleft()
            self._directions[label] = direction, self.seconds
            self.presence.forget(label)
            yield label
        if self._post.room and self.seconds >= self._next_timetable_check:
            self._next_timetable_check = self.seconds + _TIMETABLE_SECONDS
            for receipt in self.presence.receipts(self.seconds):
                due, _ = punching.place(self._site, self._punch_now(receipt.person.uuid))
                if due.meeting not in (None, receipt.punch.meeting):
                    self.presence.forget(receipt.person.uuid)
                    yield receipt.person.uuid

    def add(self, decisions: list[Decision], engine: str) -> None:
        """Times the decisions, and keeps them until ``save`` succeeds."""
        for one in decisions:
            self._unsaved.append((one, self._sighting(one.label, one.first_seen, engine, one.score)))

    def save(self) -> tuple[list[Receipt], list[Question]]:
        """Stores a punch or a sighting for each decision. If it raises, the next call goes on from there."""
        while self._unsaved:
            decision, sighting = self._unsaved[0]
            if person := people.by_uuid(self._site.store, decision.label):
                self._save_one(decision, replace(sighting, cause=self._cause(decision, person)))
            self._unsaved.popleft()
        saved, self._receipts, self._questions = (self._receipts, self._questions), [], []
        return saved

    def _proof(self, label: str) -> Proof:
        """Decides what a recognised person must give before they are recorded."""
        person = people.by_uuid(self._site.store, label)
        if person is None or twins.of(self._site.store, label):
            return "PIN"
        earlier = punching.repeated_punch(self._site, self._punch_now(label))
        repeat = self.presence.repeat_receipt(label, self.seconds, punching.cool_down(self._site))
        if repeat := repeat or (Receipt(person, earlier, new=False) if earlier else None):
            self._repeats[label] = repeat
            return "nothing"
        if (tried := self.checks.tries.latest(label)) is not None and self._has_punched_since(label, tried):
            self.checks.tries.forget(label)
        return "PIN" if person.cannot_turn else "turn"

    def _has_punched_since(self, label: str, seconds: float) -> bool:
        """Whether they have been recorded since then, as by their PIN. Such a punch is timed a little earlier."""
        since = self.origin + timedelta(seconds=seconds) - _PUNCHES_LAG
        found = punches.between(self._site.store, since, self._site.now(), label)
        return bool(found) or any(one.at >= since for one in punching.waiting_punches(self._site, label))

    def _punch_now(self, label: str) -> Punch:
        """Returns the punch that someone would get in this frame, with no engine or score. Does not store it."""
        return punching.punch_of(self._sighting(label, self.seconds, "", 0))

    def _sighting(self, label: str, seconds: float, engine: str, score: float) -> Sighting:
        seen = self._post.sighting(self.origin + timedelta(seconds=seconds), label, engine, score)
        direction, asked = self._directions.get(label, (seen.direction, seconds))
        return replace(seen, direction=direction) if self.seconds - asked < _REDIRECTED_SECONDS else seen

    def _cause(self, decision: Decision, person: Person) -> Cause:
        """Returns why the decision would need a PIN or a review, if it does."""
        if twins.of(self._site.store, person.uuid):
            return "twin"
        if decision.outcome == "no turn" and person.cannot_turn:
            return "cannot turn"
        return "unsure" if decision.outcome == "match" else decision.outcome

    def _save_one(self, decision: Decision, sighting: Sighting) -> None:
        label = decision.label
        receipt = self.presence.repeat_receipt(label, decision.first_seen, punching.cool_down(self._site))
        if decision.outcome == "match" and sighting.cause != "twin" and label not in self._enrolling:
            if self.checks.turn == "prompted" and not decision.turned:
                # With no turn, a match must never make a punch, even if the cool-down has ended meanwhile.
                receipt = self._repeats[label]
            punch = replace(punching.punch_of(sighting), liveness=self._liveness)
            stated = punch.direction != self._post.direction
            receipt = receipt or punching.record(self._site, punch, stated=stated)
            self.presence.add(receipt, decision.first_seen)
            self._directions.pop(label, None)
            self._receipts.append(receipt)
        else:
            queued = not receipt and punching.queue(self._site, sighting)
            self._questions.append(Question(sighting, queued, decision.crop, decision.track))
