import functools

import cv2
import numpy as np
import pytest

from recognition import quality
from recognition.engines.engine import find_faces
from recognition.enrolment.samples import Sample, stored_features
from recognition.faces import unit
from recognition.matching.matcher import Matcher
from recognition.sources.photos import read_photo
from tests.support.faces import EMPTY, photo, sample_photo, together


@functools.cache
def samples(engine, person, count=5):
    images = (photo(person, number) for number in range(1, count + 1))
    taken = [
        Sample.take(engine, image, face.box)
        for image in images
        for face in find_faces(engine.detector, image)
    ]
    return stored_features(b"".join(one.with_copies(engine) for one in taken if one), engine.rule.dimensions)


@functools.cache
def probes(engine, person):
    images = (photo(person, number) for number in range(6, 11))
    return [engine.describe(image, face) for image in images for face in find_faces(engine.detector, image)]


def fit(engine, people, count=5):
    return Matcher.fit(engine.rule, [(str(person), samples(engine, person, count)) for person in people])


def verdicts(engine, matcher, people):
    return [(str(person), matcher.match(probe)) for person in people for probe in probes(engine, person)]


@pytest.mark.parametrize(("size", "count"), [(1, 1), (1, 5), (2, 5), (10, 1), (10, 5)])
def test_no_stranger_and_no_wrong_name(engine, size, count):
    found = verdicts(engine, fit(engine, range(1, size + 1), count), range(1, 21))
    assert len(found) > 90
    assert [
        person for person, verdict in found if verdict.result == "match" and verdict.label != person
    ] == []


@pytest.mark.parametrize(
    ("name", "size", "least"), [("neural", 1, 1), ("neural", 10, 0.97), ("basic", 10, 0.7)]
)
def test_enrolled_people_match(engine, size, least):
    people = range(1, size + 1)
    found = verdicts(engine, fit(engine, people), people)
    assert (
        np.mean([(verdict.result, verdict.label) == ("match", person) for person, verdict in found]) >= least
    )


def test_the_basic_engine_is_never_sure_of_one_person(engines):
    engine = engines("basic")
    assert {verdict.result for _, verdict in verdicts(engine, fit(engine, [1]), [1, 2])} == {"unsure"}


def test_an_empty_gallery_knows_no_one(engine):
    assert fit(engine, []).match(probes(engine, 1)[0]).result == "unknown"


def test_one_face_under_two_labels_is_unsure(engine):
    matcher = fit(engine, range(1, 11)).changed({"twin": samples(engine, 2)})
    assert {verdict.result for _, verdict in verdicts(engine, matcher, [2])} == {"unsure"}


def test_a_newcomer_matches_before_any_refit_and_a_leaver_does_not(engine):
    matcher = fit(engine, range(1, 11)).changed({"11": samples(engine, 11)}, removed={"2"})
    matched = {
        verdict.label for _, verdict in verdicts(engine, matcher, [2, 11]) if verdict.result == "match"
    }
    assert matched == {"11"}


def test_a_stored_matcher_answers_the_same(engine):
    matcher = fit(engine, range(1, 11))
    assert verdicts(engine, Matcher.from_bytes(matcher.to_bytes()), [1, 15]) == verdicts(
        engine, matcher, [1, 15]
    )


def test_the_neural_bar_only_rises(engines):
    rule, random = engines("neural").rule, np.random.default_rng(0)

    def bar(people, kinship=0.0):
        rows = unit(
            kinship + random.normal(size=(people, 1, 1, 128)) + random.normal(size=(people, 2, 8, 128)) / 2
        )
        return Matcher.fit(rule, zip(map(str, range(people)), rows, strict=True)).thresholds.match

    assert bar(1) == bar(50) == pytest.approx(0.56)
    assert bar(3000) > 0.6
    assert bar(50, kinship=1.2) > 0.6


def test_faces_are_found_in_groups_and_in_tight_crops(engine):
    assert len(find_faces(engine.detector, together(photo(1, 1), photo(2, 1)))) == 2
    assert len(find_faces(engine.detector, read_photo(sample_photo(2, 1)))) == 1
    assert find_faces(engine.detector, EMPTY) == find_faces(engine.detector, EMPTY[:1, :3]) == []


def test_poor_faces_get_a_hint(engine):
    image, smallest = photo(2, 1), engine.detector.smallest
    (face,) = find_faces(engine.detector, image)
    assert quality.hint(image, face, smallest) is None
    assert quality.hint(image // 3, face, smallest) is None
    assert quality.hint(image // 10, face, smallest) == "light"
    assert quality.hint(cv2.GaussianBlur(image, (0, 0), 12), face, smallest) == "still"
    assert quality.hint(image[::8, ::8], face.scaled(1 / 8), smallest) == "closer"
    assert quality.hint(image[:, :300], face, smallest) == "centre"
