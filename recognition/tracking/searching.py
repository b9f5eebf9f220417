"""Searches a video for new faces, within a budget.

Each part of the picture that has changed gets a glance several times a second. Someone far off changes a small part,
which is seen finely. Someone near changes a large one, but has a large face. Once a second, a sweep also cuts the large
parts into tiles. It finds a small face within a large movement, and whatever came too slowly to be noticed moving.
Every few seconds the whole frame is searched, as a photo would be.
"""

import math
from collections.abc import Sequence

from recognition.engines.engine import Detector
from recognition.faces import Box, Face, Image
from recognition.tracking import changes
from recognition.tracking.changes import Region

_GLANCE_SECONDS, _SWEEP_SECONDS, _STILL_SECONDS = 0.15, 1.0, 1.0
# Now and then the whole frame is searched in full, for faces that are tiny or faint, or that have come into focus.
_WHOLE_SECONDS, _TINY = 5.0, 0.6
# In multiples of the smallest face worth describing: the most that a glance finds it in, and how far parts overlap.
_TILE, _MARGIN = 13, 2
# The side of a head with its hair, as a multiple of the face's.
_HEAD = 1.6


class Searcher:
    def __init__(self, detector: Detector, cells: Image) -> None:
        self._detector, self.shape = detector, cells.shape
        self._glanced = self._swept = cells
        self._next_glance = self._next_sweep = self._next_whole = -math.inf
        self._moved_at = -math.inf
        self.is_still = False
        """Whether the searches of the last second saw no movement."""

    def search(
        self, image: Image, cells: Image, seconds: float, known: Sequence[Box], *, at_once: bool
    ) -> list[Face]:
        """Returns possible faces beside the ``known`` ones, if a search is due or is wanted ``at_once``."""
        if seconds < self._next_glance and not at_once:
            return []
        self._next_glance = seconds + _GLANCE_SECONDS
        changed = changes.changed(cells, self._glanced)
        if changed.any():
            self._glanced, self._moved_at = cells, seconds
        self.is_still = seconds - self._moved_at > _STILL_SECONDS
        if seconds >= self._next_whole:
            self._next_whole, self._next_sweep = seconds + _WHOLE_SECONDS, seconds + _SWEEP_SECONDS
            self._swept = cells
            return self._detector.search(image, _TINY * self._detector.smallest)
        if seconds >= self._next_sweep:
            self._next_sweep = seconds + _SWEEP_SECONDS
            regions = self._to_sweep(changed, cells, known)
        else:
            regions = self._around(changed, [Box.around(*box.centre, box.size * _HEAD) for box in known])
        return [
            face.scaled(1, x, y)
            for x, y, width, height in regions
            for face in self._detector.glance(image[y : y + height, x : x + width])
        ]

    def _to_sweep(self, changed: Image, cells: Image, known: Sequence[Box]) -> list[Region]:
        changed |= changes.changed(cells, self._swept)
        if changed.any():
            self._swept = cells
        regions = self._around(changed, known)
        side, overlap = (times * self._detector.smallest for times in (_TILE, _MARGIN))
        tiles = [tile for one in regions if max(one[2:]) > side for tile in changes.tiles(one, side, overlap)]
        return regions + [tile for tile in tiles if changed[changes.cells_under(Box(*tile))].any()]

    def _around(self, changed: Image, left_out: Sequence[Box]) -> list[Region]:
        """Clears the cells that are left out, and returns the regions around the rest."""
        for box in left_out:
            changed[changes.cells_under(box)] = 0
        return changes.regions(changed, _MARGIN * self._detector.smallest) if changed.any() else []
