"""Draws pictures that the basic engine takes for faces, so that a fixture can hold samples of no one."""

import cv2
import numpy as np


def draw(person, take):
    """Returns the same picture for the same two numbers. A person's takes differ by a shift and by noise."""
    own, chance = np.random.RandomState(person), np.random.RandomState(100 * person + take)
    picture = np.full((480, 480), 90, np.uint8)
    cv2.ellipse(picture, (240, 240), (100, 130), 0, 0, 360, 180, -1)
    for x in (198, 282):
        cv2.ellipse(picture, (x, 208), (26, 13), 0, 0, 360, 60, -1)
        cv2.line(picture, (x - 25, 183), (x + 25, 183), 80, 8)
    cv2.ellipse(picture, (240, 270), (20, 7), 0, 0, 360, 110, -1)
    cv2.ellipse(picture, (240, 308), (38, 9), 0, 0, 360, 80, -1)
    blotches = cv2.resize(own.normal(0, 14, (40, 40)), (480, 480), interpolation=cv2.INTER_CUBIC)
    moved = np.roll(cv2.GaussianBlur(picture, (0, 0), 3) + blotches, chance.randint(-9, 9, 2), (0, 1))
    return (moved + chance.normal(0, 3, moved.shape)).clip(0, 255).astype(np.uint8)


def save(folder, person, takes):
    """Writes a person's pictures as ``rollbook enroll`` takes them, and returns their folder."""
    (place := folder / str(person)).mkdir(parents=True)
    for take in takes:
        (place / f"{take}.png").write_bytes(cv2.imencode(".png", draw(person, take))[1].tobytes())
    return place
