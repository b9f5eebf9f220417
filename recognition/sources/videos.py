"""Reads a video file past any damage, and gives each picture its time."""

from collections import deque
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import cv2

from recognition.faces import Image
from recognition.sources import containers

USUAL_FPS = 25.0
# A shorter loss hides no one and shifts no time by much.
_GAP_SECONDS = 1.0
# Some streams never have another key frame, and mend themselves bit by bit.
_KEY_FRAME_SECONDS = 10.0
_RETRIES = 1000
_MOST_GAPS_LISTED = 5
_FRAMES_TO_CONFIRM = 4
# MPEG's clock wraps after 26.5 hours, so FFmpeg gives a step back of one hour as a step on of 25.5.
_LONGEST_MPEG_PAUSE = 20 * 3600


class _Picture(NamedTuple):
    image: Image
    stamp: float
    lost: float
    """The seconds of damage just before it."""


class Video:
    """To be read once. ``fps`` overrides the file's own timing. ``warn`` is told of damage and doubtful times."""

    def __init__(self, path: Path, fps: float | None, warn: Callable[[str], object]) -> None:
        self._path, self._fps, self._warn = path, fps, warn
        # An absolute path, or FFmpeg takes a name such as "09:00.mp4" for an address.
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        self._own_fps = max(self._capture.get(cv2.CAP_PROP_FPS), 0) or USUAL_FPS
        self._count = max(self._capture.get(cv2.CAP_PROP_FRAME_COUNT), 0)
        self._kind = containers.kind_of(path) if self._capture.isOpened() and path.is_file() else None
        self._stops_early = False

    @cached_property
    def _fault(self) -> containers.Fault | None:
        return containers.first_fault(self._path, self._kind) if self._kind else None

    def frames(self) -> Iterator[tuple[Image, float]]:
        """Each picture, with its seconds from the start."""
        gaps, last = [], None
        try:
            for picture, seconds in self._counted(self._fps) if self._fps else self._stamped():
                if picture.lost:
                    gaps.append(f"from {_clock(last or 0)} to {_clock(seconds)}")
                last = seconds
                yield picture.image, seconds
        finally:
            self._capture.release()
        if gaps:
            more = len(gaps) - _MOST_GAPS_LISTED
            where = ", ".join(gaps[:_MOST_GAPS_LISTED]) + f" and in {more} more places" * (more > 0)
            self._warn(f"{self._path} is damaged, and has no picture {where}. The rest was read.")
        if self._stops_early and last is not None:
            # Without its index, which is at its end, an AVI's frames can only be counted.
            doubt = " If it has other damage, times after that are too early." * (self._kind == "avi")
            self._warn(
                f"{self._path} is damaged or cut short. Its last readable picture is at {_clock(last)}, "
                f"and no one who came later was recorded.{doubt}"
            )

    def _counted(self, fps: float) -> Iterator[tuple[_Picture, float]]:
        number = -1
        for picture in self._pictures():
            number += max(round(picture.lost * self._own_fps), 1)
            yield picture, number / fps

    def _stamped(self) -> Iterator[tuple[_Picture, float]]:
        """Times pictures by their own stamps, since phones and motion-triggered cameras vary their rate."""
        step = min(1 / self._own_fps, _GAP_SECONDS)
        seconds = latest = -step
        offset, pause_began = 0.0, None
        for picture, stamps in _with_next_stamps(self._pictures()):
            stamp = picture.stamp
            wrapped = self._kind in ("ts", "mpg") and stamp - latest > _LONGEST_MPEG_PAUSE
            if stamp > latest and not wrapped:
                if stamp - latest > _GAP_SECONDS:
                    pause_began = latest
                seconds, latest = max(stamp + offset, seconds), stamp
            elif not wrapped and not _carries_on_before(stamps, latest - _GAP_SECONDS):
                seconds += step
            elif not wrapped and pause_began is not None and stamp > pause_began:
                # It goes back to a time that has not been shown, so the pieces are only out of order.
                seconds, latest = stamp + offset, stamp
            else:
                # The recorder's clock was set back or restarted. A slight step back marks the break.
                seconds -= step / 2
                offset, latest, pause_began = seconds - stamp, stamp, None
                self._warn(
                    f"The clock in {self._path} goes back at {_clock(seconds)}. "
                    "Later times are counted on from there, and are too early if recording had paused."
                )
            yield picture, seconds

    def _pictures(self) -> Iterator[_Picture]:
        capture, step = self._capture, 1 / self._own_fps
        # A read fails in the same way for one damaged frame as at the end. These two formats count their frames.
        listed = min(self._count, self._path.stat().st_size // 16) if self._kind in ("mp4", "avi") else 0
        tried, failures, failed, any_lost = 0, 0, False, False
        previous, furthest = -step, 0.0
        resumed: float | None = None
        while failures < _RETRIES or tried < listed:
            tried += 1
            is_read, image = capture.read()
            if not is_read:
                failures, failed = failures + 1, True
                continue
            failures, stamp = 0, capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            furthest = max(furthest, stamp)
            is_gap = stamp - previous > _GAP_SECONDS + step
            if resumed is None and is_gap and (failed or self._fault == "hole"):
                resumed, any_lost = stamp, True
            is_key = capture.get(cv2.CAP_PROP_FRAME_TYPE) == ord("I")
            # Until a key frame, the decoder paints over the last picture, and so shows whoever was in that.
            if resumed is not None and stamp < resumed + (0 if is_key else _KEY_FRAME_SECONDS):
                continue
            yield _Picture(image, stamp, 0 if resumed is None else stamp - previous)
            previous, resumed, failed = stamp, None, False
        is_short = self._count * step - furthest > _GAP_SECONDS + step
        # An MPEG stream does not state its length, and an unfinished Matroska file need not.
        is_unstated = self._kind in ("ts", "mpg") or not self._count
        self._stops_early = resumed is not None or (
            (is_short or (is_unstated and not any_lost)) and self._fault is not None
        )


def _with_next_stamps(pictures: Iterator[_Picture]) -> Iterator[tuple[_Picture, list[float]]]:
    """Each picture, with its own stamp and those of the next few."""
    ahead: deque[_Picture] = deque()
    while True:
        ahead.extend(islice(pictures, _FRAMES_TO_CONFIRM - len(ahead)))
        if not ahead:
            return
        stamps = [picture.stamp for picture in ahead]
        yield ahead.popleft(), stamps


def _carries_on_before(stamps: list[float], limit: float) -> bool:
    """Whether these stamps run on steadily below ``limit``, unlike missing or garbled ones."""
    return len(stamps) == _FRAMES_TO_CONFIRM and all(a < b for a, b in pairwise([*stamps, limit]))


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=max(round(seconds), 0)))
