"""What time a decision gets, after a long wait or a jump in the frames' times."""

from dataclasses import replace

import cv2
import pytest

from recognition.liveness import prompts
from recognition.visits.liveness import Checks
from recognition.visits.recogniser import Recogniser
from tests.support.faces import photo, together

pytestmark = pytest.mark.parametrize("name", ["neural"])


def shrunk(image, scale):
    """As from further off, in the same place."""
    width, height = 2 * round(320 * scale), 2 * round(240 * scale)
    small = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(small, *[240 - height // 2] * 2, *[320 - width // 2] * 2, cv2.BORDER_REPLICATE)


def walking_up(image):
    return [shrunk(image, 0.16 * (1 / 0.16) ** (step / 20)) for step in range(21)]


class Door:
    def __init__(self, gallery, turn="none"):
        self.matcher, self.recogniser = (
            gallery.serving.matcher,
            Recogniser(gallery.serving.engine, Checks(turn)),
        )
        self.now, self.decisions, self.views = 0, [], []

    def show(self, images, apart=0.1):
        for image in images:
            self.now += apart
            self.views, decisions = self.recogniser.step(image, self.now, self.matcher)
            self.decisions += decisions

    def outcomes(self):
        self.decisions += self.recogniser.finish()
        return [(decision.outcome, decision.first_seen) for decision in self.decisions]


def test_a_distant_face_is_timed_when_it_walks_up(enrolled):
    door, walk = Door(enrolled[1]), walking_up(photo(2, 6))
    door.show(walk[:1] * 300, apart=4)
    (far,) = door.views
    door.show(walk)
    assert (far.hint, door.views[0].track) == ("closer", far.track)
    assert door.outcomes() == [("match", pytest.approx(1200, abs=3))]


@pytest.mark.parametrize("before", ["unknown", "unsure"])
def test_a_face_that_was_not_matched_for_long_is_timed_when_it_is(enrolled, monkeypatch, before):
    door = Door(enrolled[1])
    real = type(door.matcher).match

    def doubting(matcher, features):
        verdict = real(matcher, features)
        return replace(verdict, result=before, label=verdict.label if before == "unsure" else None)

    with monkeypatch.context() as patch:
        patch.setattr(type(door.matcher), "match", doubting)
        door.show([photo(2, 6)] * 20, apart=3)
    door.show([photo(2, 6)] * 20)
    assert door.outcomes()[-1] == ("match", pytest.approx(60, abs=3))


def test_a_sighting_for_review_is_timed_when_the_face_was_last_recognised(enrolled):
    door = Door(enrolled[1], "any order")
    door.show([photo(2, 6)] * 20, apart=3)
    assert door.outcomes() == [("no turn", pytest.approx(57))]


def test_someone_who_waits_in_a_queue_is_timed_when_their_turn_ends(enrolled, monkeypatch):
    monkeypatch.setattr(prompts, "MOVE_SECONDS", 60)
    door = Door(enrolled[1], "prompted")
    door.show([together(photo(2, 6), photo(4, 6))] * 3)
    told = []
    for _ in range(50):
        door.show([together(photo(2, 6), photo(4, 6))], apart=3)
        told += [door.now] * (len(door.decisions) - len(told))
    assert told[1] > 120
    assert door.outcomes() == [("no turn", pytest.approx(at - 3)) for at in told]


@pytest.mark.parametrize("jump", [7200, -7200])
def test_no_visit_lasts_across_a_jump_in_time(enrolled, jump):
    door = Door(enrolled[1])
    door.show([photo(2, 6)] * 10)
    door.now += jump
    door.show([photo(2, 6)] * 10)
    assert door.outcomes() == [("match", pytest.approx(0.1)), ("match", pytest.approx(jump + 1.1))]
    assert door.decisions[0].track != door.decisions[1].track


def test_looks_on_each_side_of_a_jump_do_not_add_up(enrolled):
    door = Door(enrolled[1])
    for _ in range(3):
        door.show([photo(2, 6)] * 2)
        door.now += 3600
    assert door.outcomes() == []
