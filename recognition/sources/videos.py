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
from resources.language import tr, trn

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
    """Its time in seconds, as the file gives it."""
    lost: float
    """The seconds of damage just before it."""


class Video:
    """A video file, to be read once. ``fps`` overrides its timing. ``warn`` is told of damage and doubtful times."""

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
        """Yields each picture with its seconds from the start, and then warns of any damage."""
        gaps, last = [], None
        try:
            for picture, seconds in self._timed_by_count(self._fps) if self._fps else self._timed_by_stamps():
                if picture.lost:
                    gaps.append(
                        tr("from {start} to {end}").format(start=_clock(last or 0), end=_clock(seconds))
                    )
                last = seconds
                yield picture.image, seconds
        finally:
            self._capture.release()
        if gaps:
            self._warn(_gaps_warning(self._path, gaps))
        if self._stops_early and last is not None:
            warning = tr(
                "{path} is damaged or cut short. Its last readable picture is at {time}, "
                "and no one who came later was recorded."
            ).format(path=self._path, time=_clock(last))
            # Without its index, which is at its end, an AVI's frames can only be counted.
            doubt = tr("If it has other damage, times after that are too early.")
            self._warn(f"{warning} {doubt}" if self._kind == "avi" else warning)

    def _timed_by_count(self, fps: float) -> Iterator[tuple[_Picture, float]]:
        number = -1
        for picture in self._undamaged_pictures():
            number += max(round(picture.lost * self._own_fps), 1)
            yield picture, number / fps

    def _timed_by_stamps(self) -> Iterator[tuple[_Picture, float]]:
        """Times pictures by their own stamps, since phones and motion-triggered cameras vary their rate.

        A picture's time is its stamp plus ``offset``, which changes whenever the recorder's clock goes back.
        """
        step = min(1 / self._own_fps, _GAP_SECONDS)
        seconds = trusted_stamp = -step
        offset, pause_began = 0.0, None
        for picture, stamps in _with_next_stamps(self._undamaged_pictures()):
            stamp = picture.stamp
            wrapped = self._kind in ("ts", "mpg") and stamp - trusted_stamp > _LONGEST_MPEG_PAUSE
            if not wrapped and stamp > trusted_stamp:
                # The usual case: time goes on, perhaps after a pause.
                if stamp - trusted_stamp > _GAP_SECONDS:
                    pause_began = trusted_stamp
                seconds, trusted_stamp = max(stamp + offset, seconds), stamp
            elif not wrapped and not _rise_steadily_below(stamps, trusted_stamp - _GAP_SECONDS):
                # The stamp is missing or garbled, so the picture follows the last at the usual rate.
                seconds += step
            elif not wrapped and pause_began is not None and stamp > pause_began:
                # It goes back into the last pause, so the pieces of the file are only out of order.
                seconds, trusted_stamp = stamp + offset, stamp
            else:
                # The recorder's clock was set back or restarted. A slight step back marks the break.
                seconds -= step / 2
                offset, trusted_stamp, pause_began = seconds - stamp, stamp, None
                warning = tr(
                    "The clock in {path} goes back at {time}. "
                    "Later times are counted on from there, and are too early if recording had paused."
                )
                self._warn(warning.format(path=self._path, time=_clock(seconds)))
            yield picture, seconds

    def _decoded(self) -> Iterator[tuple[Image, float, bool] | None]:
        """Yields each picture, its stamp and whether it is a key frame, or None for a read that fails."""
        capture, tried, failures = self._capture, 0, 0
        # A read fails in the same way for one damaged frame as at the end. These two formats count their frames.
        listed = min(self._count, self._path.stat().st_size // 16) if self._kind in ("mp4", "avi") else 0
        while failures < _RETRIES or tried < listed:
            is_read, image = capture.read()
            tried, failures = tried + 1, 0 if is_read else failures + 1
            if is_read:
                is_key = capture.get(cv2.CAP_PROP_FRAME_TYPE) == ord("I")
                yield image, capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, is_key
            else:
                yield None

    def _undamaged_pictures(self) -> Iterator[_Picture]:
        """Yields the pictures that damage has not spoilt, and then notes whether the file stops early."""
        step = 1 / self._own_fps
        previous, furthest = -step, 0.0
        read_failed = any_lost = False
        damage_ended: float | None = None
        for decoded in self._decoded():
            if decoded is None:
                read_failed = True
                continue
            image, stamp, is_key = decoded
            furthest = max(furthest, stamp)
            # A gap with no sign of damage is only a pause in the recording.
            is_gap = stamp - previous > _GAP_SECONDS + step
            if damage_ended is None and is_gap and (read_failed or self._fault == "hole"):
                damage_ended, any_lost = stamp, True
            # Until a key frame, the decoder paints over the last picture, and so shows whoever was in that.
            if damage_ended is not None and stamp < damage_ended + (0 if is_key else _KEY_FRAME_SECONDS):
                continue
            yield _Picture(image, stamp, 0 if damage_ended is None else stamp - previous)
            previous, damage_ended, read_failed = stamp, None, False
        is_short = self._count * step - furthest > _GAP_SECONDS + step
        # An MPEG stream does not state its length, and an unfinished Matroska file need not.
        is_unstated = self._kind in ("ts", "mpg") or not self._count
        may_be_cut = is_short or (is_unstated and not any_lost)
        self._stops_early = damage_ended is not None or (may_be_cut and self._fault is not None)


def _gaps_warning(path: Path, gaps: list[str]) -> str:
    where, more = ", ".join(gaps[:_MOST_GAPS_LISTED]), len(gaps) - _MOST_GAPS_LISTED
    if more <= 0:
        return tr("{path} is damaged, and has no picture {gaps}. The rest was read.").format(
            path=path, gaps=where
        )
    return trn(
        "{path} is damaged, and has no picture {gaps} and in {count} more place. The rest was read.",
        "{path} is damaged, and has no picture {gaps} and in {count} more places. The rest was read.",
        more,
        path=path,
        gaps=where,
    )


def _with_next_stamps(pictures: Iterator[_Picture]) -> Iterator[tuple[_Picture, list[float]]]:
    """Yields each picture with its own stamp and those of the next few."""
    ahead: deque[_Picture] = deque()
    while True:
        ahead.extend(islice(pictures, _FRAMES_TO_CONFIRM - len(ahead)))
        if not ahead:
            return
        stamps = [picture.stamp for picture in ahead]
        yield ahead.popleft(), stamps


def _rise_steadily_below(stamps: list[float], limit: float) -> bool:
    """Whether these stamps run on steadily below ``limit``, unlike missing or garbled ones."""
    return len(stamps) == _FRAMES_TO_CONFIRM and all(a < b for a, b in pairwise([*stamps, limit]))


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=max(round(seconds), 0)))
