"""Keeps track of the faces in a video, looking only where and when something has changed."""

import itertools
import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from recognition.engines.engine import Detector
from recognition.faces import Box, Face, Image, grey, square_matrix

_CELL = 8
# In grey levels of a cell's average, which sensor noise hardly moves.
_CHANGED = 9
_SEARCH_SECONDS, _SWEEP_SECONDS = 0.07, 2.0
_LOST_SECONDS, _LOST_FRAMES = 0.6, 3
# A pause between two frames may be a break from the first of these lengths, and always is from the second.
_BREAK_SECONDS, _CERTAIN_BREAK_SECONDS = 5.0, 300.0
# Each search has a fixed cost, so past this many one search of them all is cheaper.
_MOST_REGIONS = 3


@dataclass(eq=False)
class Track:
    number: int
    face: Face
    first_seen: float
    last_seen: float
    missed: int = 0
    """For how many frames it has not been seen."""
    change: float = 0
    """How different it looks from the frame before, in grey levels. A head that turns 15° gives about 5."""
    _cells: Image | None = None
    _bands: Image | None = None


class Tracker:
    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self._tracks: list[Track] = []
        self._numbers = itertools.count()
        self._searched: Image | None = None
        self._next_search = self._next_sweep = -math.inf
        self._seconds: float | None = None
        self._interval = 0.0

    def update(self, image: Image, seconds: float) -> list[Track]:
        """Takes a frame and returns the current tracks. Those with ``missed`` above 0 were not seen in it."""
        cells = _cells(image)
        if self._is_break(seconds) or self._searched is None or self._searched.shape != cells.shape:
            self._tracks, self._searched = [], cells
            self._next_search = self._next_sweep = -math.inf
        for track in self._tracks:
            self._follow(track, image, cells, seconds)
        if seconds >= self._next_sweep:
            # Finds what was too small, or came too slowly, to be noticed moving.
            self._next_sweep = seconds + _SWEEP_SECONDS
            self._adopt(self._detector.search(image, self._detector.smallest * 0.6), image, cells, seconds)
        elif seconds >= self._next_search or any(track.missed == 1 for track in self._tracks):
            self._next_search = seconds + _SEARCH_SECONDS
            self._adopt(self._search_changes(image, cells, self._searched), image, cells, seconds)
        self._tracks = [
            track
            for track in self._tracks
            if track.missed < _LOST_FRAMES or seconds - track.last_seen < _LOST_SECONDS
        ]
        return self._tracks

    def _is_break(self, seconds: float) -> bool:
        """Notes a frame's time, and returns whether time went back, or jumped far more than it did last time."""
        interval = 0 if self._seconds is None else seconds - self._seconds
        longest = min(max(_BREAK_SECONDS, 3 * self._interval), _CERTAIN_BREAK_SECONDS)
        self._seconds, self._interval = seconds, interval
        return not 0 <= interval <= longest

    def _follow(self, track: Track, image: Image, cells: Image, seconds: float) -> None:
        track.change = 0
        place = _cells_of(track.face.box)
        before = None if track.missed else track._cells
        if before is not None and not _changes(cells[place], before[place]).any():
            track.last_seen = seconds
            return
        face = self._detector.follow(image, track.face.box)
        # Of two tracks that meet on one face, the older keeps it.
        older = (other for other in self._tracks if other.number < track.number and not other.missed)
        if face and all(face.box.overlap(other.face.box) < 0.7 for other in older):
            _mark_seen(track, face, image, cells, seconds)
        else:
            track.missed += 1

    def _search_changes(self, image: Image, cells: Image, searched: Image) -> list[Face]:
        changes = _changes(cells, searched)
        if not changes.any():
            return []
        self._searched = cells
        for track in self._tracks:
            if not track.missed:
                changes[_cells_of(track.face.box)] = 0
        smallest = self._detector.smallest
        return [
            face.scaled(1, x, y)
            for x, y, width, height in _regions(changes, 2 * smallest // _CELL)
            for face in self._detector.search(image[y : y + height, x : x + width], smallest)
        ]

    def _adopt(self, found: list[Face], image: Image, cells: Image, seconds: float) -> None:
        for rough in found:
            if self._is_tracked(rough) or not (face := self._detector.follow(image, rough.box)):
                continue
            if self._is_tracked(face):
                continue
            lost = [
                track for track in self._tracks if track.missed and _distance(track, face) < face.box.size
            ]
            if lost:
                track = min(lost, key=lambda track: _distance(track, face))
            else:
                track = Track(next(self._numbers), face, seconds, seconds)
                self._tracks.append(track)
            _mark_seen(track, face, image, cells, seconds)

    def _is_tracked(self, face: Face) -> bool:
        return any(not track.missed and track.face.box.overlap(face.box) > 0.5 for track in self._tracks)


def _cells(image: Image) -> Image:
    """The frame in grey, one value a cell. Sampling a quarter of the pixels is enough, and far quicker."""
    rows, columns = (max(side // _CELL, 1) for side in image.shape[:2])
    sampled = grey(cv2.resize(image, (columns * 2, rows * 2)))
    return cv2.resize(sampled, (columns, rows), interpolation=cv2.INTER_AREA)


def _changes(cells: Image, earlier: Image) -> Image:
    return (np.abs(cells.astype(np.int16) - earlier) > _CHANGED).view(np.uint8)


def _regions(changes: Image, margin: int) -> list[list[int]]:
    """Rectangles of pixels around the changed cells. The margin is there since only a face's edge may have moved."""
    grown = cv2.dilate(changes, np.ones((2 * margin + 1,) * 2, np.uint8))
    outlines, _ = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    patches = outlines if len(outlines) <= _MOST_REGIONS else [grown]
    return [[value * _CELL for value in cv2.boundingRect(patch)] for patch in patches]


def _cells_of(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (
        max(int(edge / _CELL), 0) for edge in (box.x, box.y, box.x + box.width, box.y + box.height)
    )
    return slice(top, bottom + 1), slice(left, right + 1)


def _distance(track: Track, face: Face) -> float:
    return math.dist(track.face.box.centre, face.box.centre)


def _bands(image: Image, box: Box) -> Image:
    """The mean colours of 24 bands from hair to collar, which a turn of the head leaves much the same.

    (3, 7, colours, 24): for small shifts down and across, with no shift in the middle.
    """
    matrix = square_matrix(Box.around(*box.centre, box.size * 2.7), 72)
    pixels = cv2.warpAffine(image, matrix, (72, 72), borderMode=cv2.BORDER_REPLICATE)
    means = cv2.blur(pixels, (20, 2))[11:63:2, 30:43:2].astype(np.float32)
    return sliding_window_view(means, 24, axis=0)


def _mark_seen(track: Track, face: Face, image: Image, cells: Image, seconds: float) -> None:
    bands = _bands(image, face.box)
    if track._bands is not None:
        # The head may have moved, or only the detector's box around it.
        either = np.stack([bands, _bands(image, track.face.box)])
        track.change = float(np.abs(either - track._bands).mean(axis=(3, 4)).min())
    track.face, track.last_seen, track.missed = face, seconds, 0
    track._cells, track._bands = cells, bands[1, 3]
