"""Reads the newest frame from a webcam or a stream, and reconnects after a fault."""

import math
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

import cv2

from recognition.errors import RecognitionError
from recognition.faces import Image
from recognition.sources import webcams
from recognition.sources.recordings import Frame, read_recording
from recognition.sources.webcam_access import Refusal, refusal
from resources.language import tr

CameraState = Literal["connecting", "running", "lost", "frozen", "unplugged", "ambiguous"] | Refusal

_TIMEOUT_MS = 4000
_RETRY_SECONDS = 1.0
_FROZEN_SECONDS = 5.0
_LOOK_EVERY_FRAMES = 15
# DirectShow does not wait for a frame that is only grabbed, so skipping would otherwise spin.
_SKIP_SECONDS = 0.005
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")


def is_live(source: str) -> bool:
    return webcams.is_webcam(source) or "://" in source


def safe_name(source: str) -> str:
    """Returns a name that is safe to show and store. Any part of a stream's address but the host may be secret."""
    if webcams.is_webcam(source):
        return webcams.name_in(source)
    if "://" not in source:
        return Path(source).name
    scheme, rest = source.split("://", 1)
    place, *after = re.split(r"[/?#;]", rest, maxsplit=1)
    # A password typed as it is may hold any of those marks, and then the host cannot be told from it.
    if "@" in "".join(after):
        return tr("{scheme} stream").format(scheme=scheme)
    return f"{scheme}://{place.rpartition('@')[2]}"


class Camera:
    """Reads on a thread of its own, on which it also calls ``on_frame`` and ``on_state``.

    A webcam is looked for afresh at each opening. ``on_source`` is called when it gets a more exact source.
    A video file or folder stands in for a camera: it plays at its own speed, again and again.
    """

    def __init__(
        self,
        source: str,
        on_frame: Callable[[Frame], None] | None = None,
        on_state: Callable[[CameraState], None] | None = None,
        on_source: Callable[[], None] | None = None,
    ) -> None:
        self.state: CameraState = "connecting"
        self._source = source
        self.on_frame, self.on_state, self._on_source = on_frame, on_state, on_source
        self.next_frame = -math.inf
        """Frames before this time on the steady clock are skipped, and a webcam's are not even decoded."""
        self._newest: Frame | None = None
        self._count = 0
        self._news = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()

    def state_after(self, state: CameraState, seconds: float | None = None) -> CameraState:
        """Waits until the camera leaves this state or the time is up, and returns the state then."""
        with self._news:
            self._news.wait_for(lambda: self.state != state, seconds)
            return self.state

    def frames(self) -> Iterator[Frame | None]:
        """Yields the newest frame until the camera is closed, or None after a second with no frame."""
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
        if webcams.is_webcam(self._source):
            return self._read_webcam()
        if not is_live(self._source):
            return self._deliver(self._replayed_images(), may_repeat=True)
        timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _TIMEOUT_MS]
        capture = cv2.VideoCapture(self._source, cv2.CAP_FFMPEG, timeouts)
        try:
            # H.264 and its kin send only what changes, so a still scene decodes to equal frames.
            return self._deliver(self._images(capture), may_repeat=capture.get(cv2.CAP_PROP_FOURCC) != _MJPG)
        finally:
            capture.release()

    def _read_webcam(self) -> CameraState:
        state: CameraState = "lost"
        try:
            nodes = webcams.nodes()
            if len(found := self._look_for_webcam()) == 1:
                state = self._read_from(found[0], nodes)
                found = self._look_for_webcam()
            if len(found) != 1:
                return "ambiguous" if found else "unplugged"
            return refusal(found[0]) or state
        except (OSError, RuntimeError, cv2.error):
            # A device can go while it is being listed or set up.
            return state

    def _look_for_webcam(self) -> list[webcams.Webcam]:
        present = webcams.attached()
        before, self._source = self._source, webcams.lasting_source(self._source, present)
        if self._source != before and self._on_source:
            self._on_source()
        return webcams.matching(self._source, present)

    def _read_from(self, webcam: webcams.Webcam, nodes: set[Path]) -> CameraState:
        def images(known: set[Path]) -> Iterator[Image]:
            for count, image in enumerate(self._images(capture)):
                # An identical webcam must be noticed now, or it would pass for this one when this is unplugged.
                if count % _LOOK_EVERY_FRAMES == 0 and known != (known := webcams.nodes()):
                    self._look_for_webcam()
                yield image

        capture = cv2.VideoCapture(webcam.index, webcam.backend)
        try:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
            # Uncompressed, most webcams manage only ten frames a second at this size.
            # It is set last, since DirectShow forgets it at each change of size.
            capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
            return self._deliver(images(nodes), may_repeat=False)
        finally:
            capture.release()

    def _images(self, capture: cv2.VideoCapture) -> Iterator[Image]:
        with suppress(cv2.error):
            while not self._closed.is_set() and capture.grab():
                if time.monotonic() < self.next_frame:
                    self._closed.wait(_SKIP_SECONDS)
                elif (read := capture.retrieve())[0]:
                    yield read[1]
                else:
                    return

    def _deliver(self, images: Iterator[Image], *, may_repeat: bool) -> CameraState:
        last, changed_at = b"", time.monotonic()
        for image in images:
            if self._closed.is_set():
                break
            now = time.monotonic()
            # A real sensor's noise changes every frame; an unplugged camera may repeat its last for ever.
            if may_repeat or last != (last := image[::16, ::16].tobytes()):
                changed_at = now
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

    def _replayed_images(self) -> Iterator[Image]:
        try:
            while True:
                start = time.monotonic()
                for frame in read_recording(Path(self._source)):
                    self._closed.wait(start + frame.seconds - time.monotonic())
                    if time.monotonic() >= self.next_frame:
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
