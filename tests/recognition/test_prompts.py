"""The prompts alone, against scripted heads. Chances are exact: every way of drawing the prompts is played."""

import itertools
from collections import Counter

import pytest

from recognition.liveness import prompts
from recognition.liveness.prompts import Challenge, Tries
from tests.support import turning
from tests.support.turning import FPS


class Undrawn(Exception):
    pass


def chance(monkeypatch, play, draws=()):
    """The probability that ``play`` returns True, over all that the prompts can draw."""
    left = list(draws)

    def choose(among):
        if not left:
            raise Undrawn(among)
        return left.pop(0)

    monkeypatch.setattr(prompts, "choose", choose)
    try:
        return play()
    except Undrawn as undrawn:
        among = undrawn.args[0]
        return sum(n * chance(monkeypatch, play, (*draws, one)) for one, n in Counter(among).items()) / len(
            among
        )


def passes(pans, failed):
    challenge = Challenge(0, failed=failed)
    for number, pan in enumerate(pans):
        challenge.observe(number / FPS, -pan / 25, lambda: True)
        if challenge.fault or challenge.passed:
            break
    return challenge.passed


def answered(monkeypatch, draws, delay):
    """Plays someone whose head is where the prompt said ``delay`` seconds ago. Returns the prompts that they saw."""
    draws = iter(draws)
    monkeypatch.setattr(prompts, "choose", lambda among: next(draws, among[0]))
    challenge, seen = Challenge(0), [None] * round(delay * FPS)
    for number in range(30 * FPS):
        challenge.observe(number / FPS, {"left": 2, "right": -2, None: 0}[seen[number]], lambda: True)
        seen.append(challenge.side)
    moves = [side for before, side in itertools.pairwise(seen) if side and side != before]
    return challenge.fault or moves


@pytest.mark.parametrize("wait", sorted(set(prompts.QUICK.waits)))
@pytest.mark.parametrize("second", ["left", "right"])
def test_a_prompt_answer_takes_two_moves_and_a_slow_one_four(monkeypatch, wait, second):
    assert answered(monkeypatch, ["left", wait, second], 0.8) == ["left", second]
    assert len(answered(monkeypatch, ["left", wait, second], 2.2)) == 4


@pytest.mark.parametrize(
    ("pans", "fault"),
    [
        ([0] * 5 + [-45] * 5, "early"),
        ([0] * 20 + [45] * 5, "wrong way"),
        ([0] * 90, "late"),
        ([45] * 60, "late"),
    ],
)
def test_what_fails_a_try(monkeypatch, pans, fault):
    monkeypatch.setattr(prompts, "choose", lambda among: "left" if "left" in among else 0.7)
    challenge = Challenge(0)
    for number, pan in enumerate(pans):
        challenge.observe(number / FPS, -pan / 25, lambda: True)
    assert challenge.fault == fault


def test_one_stray_frame_fails_nothing_and_a_flat_turn_earns_nothing(monkeypatch):
    monkeypatch.setattr(prompts, "choose", lambda among: among[0])
    challenge = Challenge(0)
    for number, turn in enumerate([0, -2, 0, 2, 2, 2, 2]):
        challenge.observe(number / FPS, turn, lambda: False)
    assert (challenge.fault, challenge.moves, challenge.side) == (None, 0, "left")


def test_no_timing_gives_a_recording_more_than_15_chances_in_100(monkeypatch):
    def best(failed):
        rounds = [turning.one_round(frames / FPS) for frames in range(2, 120, 3)]
        recordings = [one + other + [0] for one in rounds for other in rounds[::8]]
        return max(chance(monkeypatch, lambda pans=pans: passes(pans, failed)) for pans in recordings)

    first, second = best(failed=False), best(failed=True)
    assert 0.1 < first + (1 - first) * second <= 0.15


def test_tries_are_forgotten_after_a_while():
    tries = Tries()
    for seconds in (0, 60):
        tries.add("ana", seconds, failed=True)
    assert [tries.are_used_up("ana", 60 + later) for later in (0, 899, 900)] == [True, True, False]
    assert not tries.are_used_up("ben", 60)
