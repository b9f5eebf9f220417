"""The test faces hold no head turns, so these script the pose cue; benchmarks/liveness.py has real turns."""

import itertools

import pytest

from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from attendance.faces.gallery import Gallery
from attendance.site import Site
from recognition.engines.engine import find_faces
from recognition.liveness import head_turn
from recognition.liveness.head_turn import Challenge
from recognition.visits.recogniser import Recogniser
from tests.support import faces
from tests.support.faces import photo, together
from tests.support.props import held_up

SWING = [0] * 4 + [20, 40, 50, 60, 60, 60, 40, 20, 0, -20, -40, -50, -60, -60, -60, -30, 0]


@pytest.mark.parametrize("bend", [0, 25, 40])
def test_a_turned_photo_is_known_but_not_recorded(enrolled, bend):
    frames = [held_up(photo(2, 1), degrees, bend=bend) for degrees in SWING]
    steps = faces.watch(*enrolled, frames, turn=True)
    assert any(step.names for step in steps)
    assert faces.recorded(steps) == []


def test_a_plane_is_refused_whatever_the_pose_cue_says(engines):
    challenge, detector = Challenge(None), engines("neural").detector
    for degrees in [0, *[35] * 4, *[-35] * 4]:
        image = held_up(photo(2, 1), degrees, bend=30)
        challenge.observe(image, find_faces(detector, image)[0].box, degrees, vouched=True)
    assert challenge.remaining == ["left", "right"]


class Kiosk:
    """The real engine and matcher, with the turn of every head set by the test."""

    def __init__(self, serving, monkeypatch):
        self._matcher, self._clock, self._turn = serving.matcher, itertools.count(), 0
        monkeypatch.setattr(serving.engine, "turn", lambda image, face: self._turn)
        monkeypatch.setattr(head_turn, "_flatness", lambda *_, **__: 0)
        self._recogniser = Recogniser(serving.engine, "prompted")
        self.decisions, self.views = [], []

    def show(self, image, side=None, frames=3):
        self._turn = {"left": 2, "right": -2, None: 0}[side]
        for _ in range(frames):
            self.views, decisions = self._recogniser.step(image, next(self._clock) / 10, self._matcher)
            self.decisions += [
                (decision.outcome, decision.turned, decision.first_seen) for decision in decisions
            ]
        return self.views[0].side


@pytest.fixture
def kiosk(template, name, tmp_path, monkeypatch):
    faces.copy_site(template(name), tmp_path)
    with Site(tmp_path / "data") as site:
        return Kiosk(Gallery(site).serving, monkeypatch)


def other(side):
    return "left" if side == "right" else "right"


def test_both_sides_in_the_order_asked_pass_and_are_timed_from_the_first_sighting(kiosk):
    face = photo(2, 6)
    first = kiosk.show(face, frames=5)
    assert kiosk.show(face, other(first)) == first
    assert kiosk.show(face, first, frames=2) == first
    assert kiosk.show(face, first, frames=1) == other(first)
    kiosk.show(face)
    assert kiosk.decisions == []
    kiosk.show(face, other(first))
    assert kiosk.decisions == [("match", True, 0)]


def test_someone_who_comes_back_later_and_turns_again_is_recorded_again(enrolled, monkeypatch):
    site, gallery = enrolled
    turns = itertools.cycle([0] * 3 + [2] * 3 + [0] * 3 + [-2] * 3)
    monkeypatch.setattr(gallery.serving.engine, "turn", lambda image, face: next(turns))
    monkeypatch.setattr(head_turn, "_flatness", lambda *_, **__: 0)
    watcher = Watcher(site, gallery, Post("Door"), turn=True, start=faces.START)
    frames = (Frame(photo(2, 6), n, 3600 * hour + n / 10) for hour in (0, 8) for n in range(30))
    assert faces.recorded(step for _, step in watcher.run(frames)) == ["2", "2"]


def test_someone_else_cannot_finish_the_turn(kiosk):
    first = kiosk.show(photo(2, 6), frames=5)
    for side in (first, None, other(first)):
        kiosk.show(photo(14, 6), side)
    kiosk.show(photo(2, 6), frames=5)
    assert "match" not in [outcome for outcome, *_ in kiosk.decisions]


def test_two_failed_tries_give_up(kiosk):
    kiosk.show(photo(2, 6), frames=round(10 * head_turn.SECONDS) + 10)
    assert kiosk.decisions == []
    kiosk.show(photo(2, 6), frames=round(10 * head_turn.SECONDS))
    assert kiosk.decisions == [("no turn", False, pytest.approx(7.5, abs=0.3))]


def test_only_one_face_is_asked_at_a_time(kiosk):
    kiosk.show(together(photo(2, 6), photo(4, 6)), frames=6)
    assert sorted(view.state for view in kiosk.views) == ["turn", "waiting"]


def test_the_order_varies():
    assert len({tuple(head_turn.random_order()) for _ in range(64)}) == 2
