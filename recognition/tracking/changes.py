"""Finds where a video has changed, on a grid of grey cells that costs far less to compare than frames do."""

import itertools
import math

import cv2
import numpy as np

from recognition.faces import Box, Image, grey

Region = tuple[int, int, int, int]
"""A rectangle of pixels: x, y, width and height."""

CELL = 8
# In grey levels of a cell's average, which sensor noise hardly moves.
_CHANGED = 9
# Each region costs a search, so past this many one holds them all.
_MOST_REGIONS = 3


def cells_of(image: Image) -> Image:
    """The frame in grey, one value a cell. Sampling a quarter of the pixels is enough, and far quicker."""
    rows, columns = (max(side // CELL, 1) for side in image.shape[:2])
    sampled = grey(cv2.resize(image, (columns * 2, rows * 2)))
    return cv2.resize(sampled, (columns, rows), interpolation=cv2.INTER_AREA)


def cells_under(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (
        max(int(edge / CELL), 0) for edge in (box.x, box.y, box.x + box.width, box.y + box.height)
    )
    return slice(top, bottom + 1), slice(left, right + 1)


def changed(cells: Image, earlier: Image) -> Image:
    """Returns 1 for each cell that has changed, and 0 for the rest."""
    return (np.abs(cells.astype(np.int16) - earlier) > _CHANGED).view(np.uint8)


def regions(changes: Image, margin: int) -> list[Region]:
    """Returns rectangles around the changed cells. The margin is there since only a face's edge may have moved."""
    grown = cv2.dilate(changes, np.ones((2 * (margin // CELL) + 1,) * 2, np.uint8))
    outlines, _ = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    patches = outlines if len(outlines) <= _MOST_REGIONS else [grown]
    return [(x * CELL, y * CELL, w * CELL, h * CELL) for x, y, w, h in map(cv2.boundingRect, patches)]


def tiles(region: Region, side: int, overlap: int) -> list[Region]:
    """Cuts a region into equal, overlapping tiles, with no side longer than ``side``."""

    def spans(start: int, length: int) -> list[tuple[int, int]]:
        count = max(math.ceil((length - overlap) / (side - overlap)), 1)
        step = math.ceil((length - overlap) / count)
        return [(start + number * step, step + overlap) for number in range(count)]

    across, down = spans(region[0], region[2]), spans(region[1], region[3])
    return [(x, y, width, height) for (x, width), (y, height) in itertools.product(across, down)]
