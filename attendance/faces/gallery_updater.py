"""Keeps a gallery up to date in the background while cameras use it."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError

from attendance.faces.gallery import Gallery

_POLL_SECONDS = 0.3
_AFTER_FAILURE_SECONDS = 30


class GalleryUpdater:
    """Updates a gallery on two threads, so that a newcomer is recognised at once even during a long refit."""

    def __init__(self, gallery: Gallery, on_error: Callable[[Exception], None]) -> None:
        self._gallery = gallery
        self._on_error = on_error
        self._closed = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=[work], name="gallery", daemon=True)
            for work in (gallery.catch_up, self._update)
        ]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._closed.set()
        for thread in self._threads:
            thread.join()

    def _update(self) -> None:
        if self._gallery.needs_update():
            self._gallery.update(self._stop_if_closed)

    def _stop_if_closed(self, done: int, total: int) -> None:
        if self._closed.is_set():
            raise CancelledError

    def _repeat(self, work: Callable[[], object]) -> None:
        pause = 0.0
        while not self._closed.wait(pause):
            pause = _POLL_SECONDS
            try:
                work()
            except CancelledError:
                return
            except Exception as error:
                self._on_error(error)
                pause = _AFTER_FAILURE_SECONDS
