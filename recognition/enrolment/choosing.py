"""Chooses which face in each of a person's enrolment photos is theirs."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from recognition.enrolment.samples import Sample
from recognition.faces import Features, unit

Doubt = Literal["other", "several", "split"]
"""Why a photo is not used: it shows someone else, or several likely faces, or the photos show two people."""

_DOMINANT = 1.4


def choose(photos: Sequence[Sequence[Sample]], known: Features, same_person: float) -> list[int | Doubt]:
    """Returns, for each photo, the index of the person's face, or why none can be taken.

    ``known`` are the features of samples that the person already has.
    """
    faces = [(number, face) for number, photo in enumerate(photos) for face in photo]
    if not faces:
        return []
    owners = np.array([number for number, _ in faces])
    features = np.array([face.features for _, face in faces])
    if len(known):
        reference = known
    else:
        alike = features @ features.T >= same_person
        support = np.array([len(set(owners[row])) for row in alike], float)
        dominant = np.array([_dominates(face, photos[number]) for number, face in faces])
        support += 0.5 * dominant
        anchor = int(support.argmax())
        reference = features[alike[anchor] & dominant if dominant[anchor] else alike[anchor]]
        rivals = features @ unit(reference.sum(axis=0)) < same_person
        if support[anchor] == 1 or support[rivals].max(initial=0) >= support[anchor]:
            return ["several" if len(photo) > 1 else "split" for photo in photos]
    return [_pick(photo, reference, same_person) for photo in photos]


def _dominates(face: Sample, photo: Sequence[Sample]) -> bool:
    return all(face.face_size >= _DOMINANT * other.face_size for other in photo if other is not face)


def _pick(photo: Sequence[Sample], reference: Features, same_person: float) -> int | Doubt:
    scores = [_likeness(face.features, reference) for face in photo]
    agreeing = [row for row, score in enumerate(scores) if score >= same_person]
    agreeing.sort(key=lambda row: -scores[row])
    if not agreeing:
        return "other"
    for row in agreeing:
        if _dominates(photo[row], [photo[other] for other in agreeing]):
            return row
    best, second = (1 - scores[row] for row in agreeing[:2])
    return agreeing[0] if best < 0.8 * second else "several"


def _likeness(features: Features, reference: Features) -> float:
    """Returns the cosine to the reference's mean, leaving out the face itself unless it is the only one."""
    others = reference[~(reference == features).all(axis=1)]
    return float(features @ unit((others if len(others) else reference).sum(axis=0)))
