"""The test faces hold no head turns, so these script the pose cue; the benchmarks have real turns."""

import itertools
from dataclasses import replace
from datetime import timedelta

import pytest

from attendance.access import pins
from attendance.checkin import pin_punching, punching, review
from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from attendance.people import roster
from recognition.engines.engine import find_faces
from recognition.liveness import head_turn, passive, prompts
from recognition.liveness.head_turn import BothSides
from recognition.matching.matcher import Matcher
from recognition.visits import liveness
from storage.tables import punches
from tests.support import faces
from tests.support.faces import EMPTY, photo, together
from tests.support.props import held_up, paste

neural = pytest.mark.parametrize("name", ["neural"])
SWING = [0] * 4 + [20, 40, 50, 60, 60, 60, 40, 20, 0, -20, -40, -50, -60, -60, -60, -30, 0]


@pytest.mark.parametrize("bend", [0, 25, 40])
def test_a_turned_photo_is_known_but_not_recorded(enrolled, bend):
    frames = [held_up(photo(2, 1), degrees, bend=bend) for degrees in SWING]
    steps = faces.watch(*enrolled, frames, turn=True)
    assert any(step.names for step in steps)
    assert faces.recorded(steps) == []


def test_a_plane_is_refused_whatever_the_pose_cue_says(engines):
    challenge, detector = BothSides(), engines("neural").detector
    for degrees in [0, *[35] * 4, *[-35] * 4]:
        image = held_up(photo(2, 1), degrees, bend=30)
        challenge.observe(image, find_faces(detector, image)[0].box, degrees, vouched=True)
    assert challenge.remaining == ["left", "right"]


class Kiosk:
    """A live camera with the real engine and matcher, at which the test sets the turn of every head."""

    def __init__(self, site, gallery, monkeypatch, *, turn=True):
        self.site, self._seconds, self._turn = site, 0.0, 0
        monkeypatch.setattr(site, "now", lambda: faces.START + timedelta(seconds=self._seconds))
        monkeypatch.setattr(Watcher, "_live_origin", lambda _: faces.START)
        monkeypatch.setattr(gallery.serving.engine, "turn", lambda image, face: self._turn)
        monkeypatch.setattr(head_turn, "_flatness", lambda *_, **__: 0)
        monkeypatch.setattr(prompts, "choose", lambda among: among[0])
        self.watcher = Watcher(site, gallery, Post("Door"), turn=turn)
        self.receipts, self.questions, self.views = [], [], []

    def show(self, image, side=None, frames=3, apart=0.2):
        self._turn = {"left": 2, "right": -2, None: 0}[side]
        for _ in range(frames):
            self._seconds += apart
            step = self.watcher.step(Frame(image, 0, self._seconds))
            self.views = step.views
            self.receipts += step.receipts
            self.questions += [question.sighting.cause for question in step.questions]
        return self.views[0] if self.views else None

    def answer(self, image):
        """Does as the prompts say, and returns how many moves that took."""
        moves = 0
        while (view := self.show(image, frames=1)).state in ("looking", "turn"):
            if view.side:
                self.show(image, frames=2)
                self.show(image, view.side, frames=2)
                moves += 1
        return moves

    def fail(self, image):
        while not self.show(image, frames=1).side:
            pass
        return self.show(image, "right", frames=2)

    def leave(self, seconds=1):
        self.show(EMPTY, frames=5, apart=seconds / 5)

    def punched(self):
        return punches.between(self.site.store, faces.START, faces.START + timedelta(days=1))

    def for_review(self):
        return [(person.person_id, sighting.cause) for sighting, person in review.waiting(self.site)]


@pytest.fixture
def kiosk(enrolled, monkeypatch):
    return Kiosk(*enrolled, monkeypatch)


def test_someone_who_answers_the_prompts_is_recorded_from_when_they_came(kiosk):
    assert kiosk.answer(photo(2, 6)) == 2
    assert [(punch.liveness, punch.at) for punch in kiosk.punched()] == [("passed", faces.START)]


def test_someone_who_comes_back_later_and_turns_again_is_recorded_again(enrolled, monkeypatch):
    site, gallery = enrolled
    turns = itertools.cycle([0] * 3 + [2] * 3 + [0] * 3 + [-2] * 3)
    monkeypatch.setattr(gallery.serving.engine, "turn", lambda image, face: next(turns))
    monkeypatch.setattr(head_turn, "_flatness", lambda *_, **__: 0)
    watcher = Watcher(site, gallery, Post("Door"), turn=True, start=faces.START)
    frames = (Frame(photo(2, 6), n, 3600 * hour + n / 10) for hour in (0, 8) for n in range(30))
    assert faces.recorded(step for _, step in watcher.run(frames)) == ["2", "2"]


def test_someone_else_cannot_finish_the_turn(kiosk):
    assert kiosk.show(photo(2, 6), frames=6).side == "left"
    for side in ("left", None, "left"):
        kiosk.show(photo(14, 6), side)
    kiosk.show(photo(2, 6), frames=5)
    assert kiosk.receipts == []


@neural
def test_a_mistake_gets_a_longer_second_try_and_leaves_nothing_to_review(kiosk):
    assert kiosk.fail(photo(2, 6)).fault == "wrong way"
    assert kiosk.answer(photo(2, 6)) == 4
    assert (len(kiosk.punched()), kiosk.for_review()) == (1, [])


@neural
def test_stepping_out_of_view_gives_no_fresh_tries_but_a_pin_does(kiosk):
    face = photo(2, 6)
    for _ in range(2):
        kiosk.fail(face)
        kiosk.leave()
    assert kiosk.answer(face) == 0
    assert (kiosk.views[0].state, kiosk.for_review(), kiosk.punched()) == ("no turn", [("2", "no turn")], [])
    pins.set_pin(kiosk.site, roster.require(kiosk.site, "2"), "1234")
    pin_punching.punch(kiosk.site, "2", "1234", Post("Keypad"))
    kiosk.leave(7 * 60)
    assert kiosk.answer(face) == 2


@neural
def test_leaving_at_an_unwelcome_prompt_cannot_be_repeated_without_end(kiosk):
    asked = []
    for _ in range(6):
        asked.append(kiosk.show(photo(2, 6), frames=5).side is not None)
        kiosk.leave()
    assert asked == [True] * 4 + [False] * 2


@neural
def test_a_face_whose_turn_is_not_seen_reaches_the_pin_in_five_seconds(kiosk):
    assert kiosk.show(photo(2, 6), frames=25).state == "no turn"
    assert kiosk.questions == ["no turn"]


@neural
def test_someone_who_cannot_turn_is_asked_for_their_pin_at_once(kiosk):
    roster.save(kiosk.site, replace(roster.require(kiosk.site, "2"), cannot_turn=True))
    assert (kiosk.answer(photo(2, 6)), kiosk.questions, kiosk.punched()) == (0, ["cannot turn"], [])


@neural
def test_someone_already_in_need_not_turn_unless_they_say_that_they_are_leaving(kiosk):
    face = photo(2, 6)
    kiosk.answer(face)
    kiosk.leave(120)
    assert (kiosk.answer(face), kiosk.receipts[-1].new, kiosk.receipts[-1].is_proven) == (0, False, False)
    kiosk.watcher.redirect(kiosk.receipts[-1].person.uuid, "out")
    assert kiosk.answer(face) == 2
    assert [punch.direction for punch in kiosk.punched()] == ["unspecified", "in", "out"]


@neural
def test_only_one_face_is_asked_at_a_time(kiosk):
    kiosk.show(together(photo(2, 6), photo(4, 6)), frames=6)
    assert sorted(view.state for view in kiosk.views) == ["turn", "waiting"]


@neural
def test_someone_beside_the_person_just_recorded_waits_while_the_result_is_read(kiosk):
    pair = together(photo(2, 6), photo(4, 6))
    kiosk.show(pair, frames=6)
    for side in ("left", None, None, "left"):
        kiosk.show(pair, side, frames=2)
    assert len(kiosk.receipts) == 1
    kiosk.show(pair, frames=8)
    assert sorted(view.state for view in kiosk.views) == ["match", "waiting"]
    kiosk.show(pair, frames=4)
    assert sorted(view.state for view in kiosk.views) == ["match", "turn"]


@neural
def test_someone_whose_pin_was_typed_by_another_still_gets_a_punch_of_their_own(kiosk):
    person = roster.require(kiosk.site, "2")
    punching.record(kiosk.site, punches.Punch(faces.START, person.uuid, "PIN", liveness="other face"))
    kiosk.leave(60)
    assert kiosk.answer(photo(2, 6)) == 2
    assert [punch.liveness for punch in kiosk.punched()] == ["other face", "passed"]


def in_line(*heads):
    """Each head is a person's number, and the middle and side of their picture."""
    image = EMPTY.copy()
    for person, x, side in heads:
        paste(image, photo(person, 6)[80:400, 160:480], x, 240, side)
    return image


@neural
def test_someone_waiting_behind_is_not_asked_or_listed_while_the_first_looks_down_to_type(kiosk):
    front, behind = (14, 200, 400), (4, 520, 220)
    kiosk.show(in_line(front, behind), frames=10)
    view = kiosk.show(in_line(behind), frames=20, apart=0.5)
    assert (view.state, view.hint) == ("waiting", "closer")
    kiosk.leave()
    assert (kiosk.questions, kiosk.for_review()) == ([], [])


@neural
def test_the_next_in_line_is_asked_when_they_step_up(kiosk):
    kiosk.show(in_line((14, 200, 400), (4, 520, 220)), frames=10)
    states = [kiosk.show(in_line((4, 520, side)), frames=2).state for side in (220, 240, 260, 280, 280)]
    assert (states[0], states[-1]) == ("waiting", "turn")


@neural
def test_an_unsure_face_that_someone_steps_in_front_of_is_not_listed(kiosk, monkeypatch):
    monkeypatch.setattr(Matcher, "match", lambda *given, match=Matcher.match: unsure(match(*given)))
    front, behind = (14, 200, 400), (4, 520, 220)
    kiosk.show(in_line(behind), frames=4)
    kiosk.show(in_line(front, behind), frames=10)
    kiosk.leave()
    assert kiosk.for_review() == []


def unsure(verdict):
    return replace(verdict, result="unsure") if verdict.result == "match" else verdict


class Scores:
    """Stands in for the passive check, since the test faces are grey and it judges only colour."""

    def __init__(self, monkeypatch, score, *, in_range=True):
        self.score = score
        monkeypatch.setattr(passive, "load", lambda folder: self)
        monkeypatch.setattr(liveness, "is_well_sized", lambda image, box: in_range)

    def liveness(self, image, box):
        return self.score


@neural
@pytest.mark.parametrize(("turn", "in_range"), [(True, True), (False, True), (False, False)])
def test_the_passive_check_refuses_at_any_live_camera(enrolled, monkeypatch, turn, in_range):
    Scores(monkeypatch, 0.1, in_range=in_range)
    kiosk = Kiosk(*enrolled, monkeypatch, turn=turn)
    assert kiosk.show(photo(2, 6), frames=12).state == "not live"
    assert (kiosk.punched(), kiosk.for_review()) == ([], [("2", "not live")])
    assert faces.recorded(faces.watch(*enrolled, faces.visit(4))) == ["4"]


@neural
@pytest.mark.parametrize("frames", [1, 2, 4])
def test_a_live_face_does_not_speak_for_the_print_that_takes_its_place(enrolled, monkeypatch, frames):
    scores = Scores(monkeypatch, 1)
    kiosk = Kiosk(*enrolled, monkeypatch, turn=False)
    kiosk.show(photo(4, 6), frames=frames)
    scores.score = 0
    assert kiosk.show(photo(2, 6), frames=15).state == "not live"
    assert "2" not in [receipt.person.person_id for receipt in kiosk.receipts]


@neural
@pytest.mark.parametrize(("score", "punches_made"), [(0.1, 0), (0.6, 1)])
def test_someone_who_passes_quickly_is_judged_on_the_frames_there_were(
    enrolled, monkeypatch, score, punches_made
):
    Scores(monkeypatch, score)
    kiosk = Kiosk(*enrolled, monkeypatch, turn=False)
    kiosk.show(photo(2, 6), frames=3)
    kiosk.leave()
    assert (len(kiosk.punched()), len(kiosk.for_review())) == (punches_made, 1 - punches_made)


@neural
def test_a_refused_face_is_recorded_once_the_whole_visit_looks_live(enrolled, monkeypatch):
    scores = Scores(monkeypatch, 0.2)
    kiosk = Kiosk(*enrolled, monkeypatch, turn=False)
    kiosk.show(photo(2, 6), frames=8)
    scores.score = 1
    kiosk.show(photo(2, 6), frames=10)
    assert (kiosk.questions, len(kiosk.punched()), kiosk.for_review()) == (["not live"], 1, [])
