"""Processor time is spent only while a decision is open. These count looks, and time nothing."""

import numpy as np
import pytest

from recognition.liveness import prompts
from recognition.visits.liveness import Checks
from recognition.visits.recogniser import Recogniser
from tests.support.faces import EMPTY, photo
from tests.support.props import noisy

pytestmark = pytest.mark.parametrize("name", ["neural"])
FPS, ENROLLED, STRANGER = 30, 2, 14


class Door:
    def __init__(self, gallery, monkeypatch, turn="none"):
        engine, self.matcher = gallery.serving.engine, gallery.serving.matcher
        self.recogniser, self.random = Recogniser(engine, Checks(turn)), np.random.default_rng(0)
        self.frames = self.used = self.looks = 0
        describe = engine.describe

        def counted(image, face):
            self.looks += 1
            return describe(image, face)

        monkeypatch.setattr(engine, "describe", counted)

    def show(self, image, seconds):
        """Returns the state of the nearest face in each frame."""
        states = []
        for _ in range(round(seconds * FPS)):
            self.frames += 1
            self.used += self.frames / FPS >= self.recogniser.next_frame
            views, _ = self.recogniser.step(noisy(image, self.random), self.frames / FPS, self.matcher)
            states.append(views[0].state if views else None)
        return states


@pytest.mark.parametrize(("person", "state", "most"), [(ENROLLED, "match", 7), (STRANGER, "unknown", 13)])
def test_someone_who_stands_there_is_seldom_described(enrolled, monkeypatch, person, state, most):
    door = Door(enrolled[1], monkeypatch)
    assert set(door.show(photo(person, 6), 10)[FPS // 2 :]) == {state}
    assert door.looks <= most
    assert door.used <= 10 * 11


def test_an_empty_room_needs_few_frames(enrolled, monkeypatch):
    door = Door(enrolled[1], monkeypatch)
    door.show(EMPTY, 10)
    assert door.used <= 10 * 6


@pytest.mark.parametrize("before", [None, STRANGER, 4])
@pytest.mark.parametrize("late", range(5))
def test_a_name_comes_within_300_ms_whoever_was_there_before(enrolled, monkeypatch, before, late):
    door = Door(enrolled[1], monkeypatch)
    door.show(photo(before, 6) if before else EMPTY, 3 + late / FPS)
    door.show(photo(ENROLLED, 6), 0.27)
    views, _ = door.recogniser.step(photo(ENROLLED, 6), (door.frames + 0.5) / FPS, door.matcher)
    engine = enrolled[1].serving.engine
    face = engine.detector.refine(photo(ENROLLED, 6), engine.detector.glance(photo(ENROLLED, 6))[0])
    assert views[0].label == door.matcher.match(engine.describe(photo(ENROLLED, 6), face)).label is not None


def test_a_head_that_waits_for_its_prompt_is_not_described_in_every_frame(enrolled, monkeypatch):
    monkeypatch.setattr(prompts, "choose", lambda among: among[0])
    door = Door(enrolled[1], monkeypatch, "prompted")
    assert door.show(photo(ENROLLED, 6), 3)[-1] == "turn"
    assert door.looks <= 6
