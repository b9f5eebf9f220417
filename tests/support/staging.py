"""Sample photos as a camera would see them."""

import cv2
import numpy as np

WIDTH, HEIGHT, WALL = 640, 480, 70


def staged(photo, x=0):
    """Places a photo in a camera-sized frame, ``x`` pixels from the middle. A detector needs the surroundings."""
    left, top = WIDTH / 2 - 1.1 * photo.shape[1] + x, HEIGHT / 2 - 1.1 * len(photo)
    matrix = np.array([[2.2, 0, left], [0, 2.2, top]])
    return cv2.warpAffine(photo, matrix, (WIDTH, HEIGHT), borderValue=(WALL,) * 3)


def passing(photos):
    """Yields frames of someone passing the camera, made from each photo in turn, and then of the empty room."""
    frames = [photo for photo in photos for _ in range(5)]
    for number, photo in enumerate(frames):
        yield staged(photo, 3 * (number - len(frames) / 2))
    yield from [np.full((HEIGHT, WIDTH, 3), WALL, np.uint8)] * 10
