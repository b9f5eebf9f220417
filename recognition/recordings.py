"""Frames from a video file or a folder of pictures: every one of them, as fast as they are taken."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2

from recognition.errors import RecognitionError
from recognition.faces import Image
from recognition.photos import photos_in, read_photo

USUAL_FPS = 25.0


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    image: Image
    index: int
    seconds: float
    """From the start of a recording, or on a live camera's steady clock."""


def read_recording(
    path: Path, fps: float | None = None, warn: Callable[[str], object] = lambda _: None
) -> Iterator[Frame]:
    """``fps`` times a folder, or overrides a video's own timing. ``warn`` hears of pictures that are skipped."""
    if not path.exists():
        raise RecognitionError(
            f"{path} does not exist. Give a camera number, a stream address, a video or a folder."
        )
    empty = True
    for frame in _folder(path, fps or USUAL_FPS, warn) if path.is_dir() else _video(path, fps):
        empty = False
        yield frame
    if empty:
        raise RecognitionError(
            f"{path} holds no {'pictures' if path.is_dir() else 'video that can be read'}."
        )


def _folder(path: Path, fps: float, warn: Callable[[str], object]) -> Iterator[Frame]:
    for index, file in enumerate(photos_in(path)):
        try:
            yield Frame(read_photo(file), index, index / fps)
        except RecognitionError as error:
            warn(f"{error} It was skipped.")


def _video(path: Path, fps: float | None) -> Iterator[Frame]:
    # An absolute path, or FFmpeg takes a name such as "09:00.mp4" for an address.
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    try:
        step = 1 / (fps or max(capture.get(cv2.CAP_PROP_FPS), 0) or USUAL_FPS)
        index, seconds = 0, -step
        while (read := capture.read())[0]:
            # Phones and motion-triggered cameras vary their rate, so a frame's own time comes first.
            stamped = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            seconds = stamped if fps is None and stamped > seconds else seconds + step
            yield Frame(read[1], index, seconds)
            index += 1
    finally:
        capture.release()
