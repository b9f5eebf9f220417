"""Keeps track of the faces in a video, looking only where and when something has changed."""

import itertools
import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from recognition.engines.engine import Detector
from recognition.faces import Box, Face, Image, square_matrix
from recognition.tracking import changes
from recognition.tracking.searching import Searcher

# For a while, a face is taken to be where it was if its cells have changed by less than this many grey levels on
# average, and by less than this share of their own spread, which is small in a dim room.
_AT_REST, _AT_REST_SHARE, _RESTING_SECONDS = 4, 0.13, 0.5
# A search's confidence from which a face is worth a second try at confirming it.
_LIKELY = 0.6
_LOST_SECONDS, _LOST_FRAMES = 0.6, 3
# A pause between two frames may be a break from the first of these lengths, and always is from the second.
_BREAK_SECONDS, _CERTAIN_BREAK_SECONDS = 5.0, 300.0


@dataclass(eq=False)
class Track:
    number: int
    face: Face
    first_seen: float
    last_seen: float
    missed: int = 0
    """For how many frames it has not been seen."""
    change: float = 0
    """How different it looks from when it was last followed, in grey levels. A head that turns 15° gives about 5."""
    is_at_rest: bool = False
    """Whether it has changed so little that its face was not looked for again."""
    _followed_at: float = 0
    _cells: Image | None = None
    _bands: Image | None = None


class Tracker:
    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self._tracks: list[Track] = []
        self._doubted: list[Face] = []
        self._numbers = itertools.count()
        self._searcher: Searcher | None = None
        self._seconds: float | None = None
        self._interval = 0.0

    @property
    def is_idle(self) -> bool:
        """Whether no face is in view, and nothing has moved for a while."""
        return not self._tracks and self._searcher is not None and self._searcher.is_still

    def update(self, image: Image, seconds: float) -> list[Track]:
        """Takes a frame and returns the current tracks. Those with ``missed`` above 0 were not seen in it."""
        cells = changes.cells_of(image)
        if self._is_break(seconds) or self._searcher is None or self._searcher.shape != cells.shape:
            self._tracks, self._doubted, self._searcher = [], [], Searcher(self._detector, cells)
        for track in self._tracks:
            self._follow(track, image, cells, seconds)
        known = [track.face.box for track in self._tracks if not track.missed]
        just_lost = any(track.missed == 1 for track in self._tracks)
        found = self._searcher.search(image, cells, seconds, known, at_once=just_lost)
        self._adopt(found + self._doubted, image, cells, seconds)
        # One that just failed to be confirmed may pass in the next frame, well before the next search.
        self._doubted = [face for face in found if face.confidence >= _LIKELY and not self._is_tracked(face)]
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
        track.change, track.is_at_rest = 0, _is_at_rest(track, cells, seconds)
        if track.is_at_rest:
            track.last_seen = seconds
            return
        face = self._detector.follow(image, track.face.box)
        # Of two tracks that meet on one face, the older keeps it.
        older = (other for other in self._tracks if other.number < track.number and not other.missed)
        if face and all(face.box.overlap(other.face.box) < 0.7 for other in older):
            _mark_seen(track, face, image, cells, seconds)
        else:
            track.missed += 1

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


def _is_at_rest(track: Track, cells: Image, seconds: float) -> bool:
    if track.missed or track._cells is None:
        return False
    place = changes.cells_under(track.face.box)
    now, before = cells[place], track._cells[place]
    if not changes.changed(now, before).any():
        return True
    most = min(_AT_REST, _AT_REST_SHARE * cv2.meanStdDev(before)[1].item())
    return (
        seconds - track._followed_at < _RESTING_SECONDS
        and cv2.norm(now, before, cv2.NORM_L1) < most * now.size
    )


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
    track._followed_at, track._cells, track._bands = seconds, cells, bands[1, 3]
