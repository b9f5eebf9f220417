"""Reads every frame of a video file or a folder of pictures, as fast as the caller takes them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from recognition.errors import RecognitionError
from recognition.faces import Image
from recognition.sources.photos import photos_in, read_photo
from recognition.sources.videos import USUAL_FPS, Video
from resources.language import tr


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    image: Image
    index: int
    seconds: float
    """From the start of a recording, or on a live camera's steady clock. It goes back only at a break."""


def read_recording(
    path: Path, fps: float | None = None, warn: Callable[[str], object] = lambda _: None
) -> Iterator[Frame]:
    """Yields the frames, and tells ``warn`` of what cannot be read. ``fps`` overrides the recording's timing."""
    if not path.exists():
        cause = tr("{path} does not exist.").format(path=path)
        raise RecognitionError(cause, tr("Give a camera number, a stream address, a video or a folder."))
    frames = _folder(path, fps or USUAL_FPS, warn) if path.is_dir() else _video(path, fps, warn)
    frame = None
    for frame in frames:
        yield frame
    if frame is None and path.is_dir():
        raise RecognitionError(tr("{path} holds no pictures.").format(path=path))
    if frame is None:
        raise RecognitionError(tr("{path} holds no video that can be read.").format(path=path))


def _folder(path: Path, fps: float, warn: Callable[[str], object]) -> Iterator[Frame]:
    for index, file in enumerate(photos_in(path)):
        try:
            yield Frame(read_photo(file), index, index / fps)
        except RecognitionError as error:
            warn(tr("{problem} It was skipped.").format(problem=error))


def _video(path: Path, fps: float | None, warn: Callable[[str], object]) -> Iterator[Frame]:
    for index, (image, seconds) in enumerate(Video(path, fps, warn).frames()):
        yield Frame(image, index, seconds)
