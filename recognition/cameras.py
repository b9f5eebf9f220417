"""Live frames from a webcam or a stream: always the newest, and back by itself after a fault."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import cv2

from recognition.errors import RecognitionError
from recognition.faces import Image
from recognition.recordings import Frame, read_recording

CameraState = Literal["connecting", "running", "lost", "frozen"]

_TIMEOUT_MS = 4000
_RETRY_SECONDS = 1.0
_FROZEN_SECONDS = 5.0


def is_live(source: str) -> bool:
    return source.isdecimal() or "://" in source


def safe_name(source: str) -> str:
    """A name for screens and records. Streams carry passwords in every part but the host."""
    if source.isdecimal():
        return f"Camera {source}"
    if "://" not in source:
        return Path(source).name
    scheme, rest = source.split("://", 1)
    place, *after = re.split(r"[/?#;]", rest, maxsplit=1)
    # A password typed as it is may hold any of those marks, and then the host cannot be told from it.
    return f"{scheme} stream" if "@" in "".join(after) else f"{scheme}://{place.rpartition('@')[2]}"


def attached() -> list[tuple[str, str]]:
    """Each webcam's source and its maker's name for it."""
    from cv2_enumerate_cameras import enumerate_cameras

    # One camera is listed once for each back end, which the hundreds of its index select.
    found = {camera.index % 100: camera for camera in reversed(enumerate_cameras())}
    return [(str(camera.index), camera.name) for _, camera in sorted(found.items())]


def ask_permission(source: str) -> None:
    """macOS asks the user for the camera only if it is first opened on the main thread."""
    if sys.platform == "darwin" and source.isdecimal():
        cv2.VideoCapture(int(source)).release()


class Camera:
    """Reads on a thread of its own, on which it also calls ``on_frame`` and ``on_state``.

    A video file or folder stands in for a camera: it plays at its own speed, again and again.
    """

    def __init__(
        self,
        source: str,
        on_frame: Callable[[Frame], None] | None = None,
        on_state: Callable[[CameraState], None] | None = None,
    ) -> None:
        self.state: CameraState = "connecting"
        self._source = source
        self.on_frame, self.on_state = on_frame, on_state
        self._newest: Frame | None = None
        self._count = 0
        self._news = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()

    def require(self) -> None:
        """Waits for the first frame, for callers that would rather fail than keep trying."""
        with self._news:
            self._news.wait_for(lambda: self.state != "connecting")
        if self._count == 0:
            advice = "the address, user name and password are right"
            if self._source.isdecimal():
                advice = "it is plugged in, that no other program is using it, and that Rollbook may use it"
            raise RecognitionError(f"{safe_name(self._source)} gives no picture. Check that {advice}.")

    def frames(self) -> Iterator[Frame | None]:
        """Until it is closed, skipping what came while the caller was busy. None is a second with no frame."""
        while not self._closed.is_set():
            with self._news:
                self._news.wait_for(lambda: self._newest or self._closed.is_set(), timeout=1)
                frame, self._newest = self._newest, None
            yield frame

    def close(self, *, wait: bool = True) -> None:
        self._closed.set()
        with self._news:
            self._news.notify_all()
        if wait:
            self._thread.join()

    def _run(self) -> None:
        while not self._closed.is_set():
            self._set_state(self._read_until_fault())
            self._closed.wait(_RETRY_SECONDS)

    def _read_until_fault(self) -> CameraState:
        last, changed_at = b"", time.monotonic()
        for image in self._device_images() if is_live(self._source) else self._replayed_images():
            if self._closed.is_set():
                break
            now = time.monotonic()
            # A real sensor's noise changes every frame; an unplugged camera may repeat its last for ever.
            pixels = image[::16, ::16].tobytes()
            if pixels != last or not is_live(self._source):
                last, changed_at = pixels, now
            elif now - changed_at > _FROZEN_SECONDS:
                return "frozen"
            frame = Frame(image, self._count, now)
            with self._news:
                self._newest, self._count = frame, self._count + 1
                self._news.notify_all()
            self._set_state("running")
            if self.on_frame:
                self.on_frame(frame)
        return "lost"

    def _device_images(self) -> Iterator[Image]:
        if self._source.isdecimal():
            capture = cv2.VideoCapture(int(self._source))
            # Uncompressed, most webcams manage only ten frames a second at this size.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
        else:
            timeouts = [
                cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
                _TIMEOUT_MS,
                cv2.CAP_PROP_READ_TIMEOUT_MSEC,
                _TIMEOUT_MS,
            ]
            capture = cv2.VideoCapture(self._source, cv2.CAP_FFMPEG, timeouts)
        try:
            while (read := capture.read())[0]:
                yield read[1]
        except cv2.error:
            return
        finally:
            capture.release()

    def _replayed_images(self) -> Iterator[Image]:
        try:
            while True:
                start = time.monotonic()
                for frame in read_recording(Path(self._source)):
                    self._closed.wait(start + frame.seconds - time.monotonic())
                    yield frame.image
        except RecognitionError:
            return

    def _set_state(self, state: CameraState) -> None:
        if state == self.state or self._closed.is_set():
            return
        with self._news:
            self.state = state
            self._news.notify_all()
        if self.on_state:
            self.on_state(state)
