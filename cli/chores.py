"""Upkeep for sites that never open the window."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from attendance import upkeep
from attendance.errors import explain
from attendance.site import Site

POLL_SECONDS = 60.0


@contextmanager
def looked_after(site: Site, warn: Callable[[str], None]) -> Iterator[None]:
    """Does what is due after the command, so that its results come first, and during one that runs on."""
    ended = threading.Event()

    def catch_up(*, back_up: bool) -> None:
        try:
            warnings = upkeep.run(site, back_up=back_up) if upkeep.is_due(site, back_up=back_up) else []
        except Exception as error:
            # It is not the command that failed, and a watch must have its next turn.
            warnings = [explain(error) or f"The daily upkeep failed: {error!r}"]
        for warning in warnings:
            warn(f"Warning: {warning}")

    def repeat() -> None:
        while not ended.wait(POLL_SECONDS):
            catch_up(back_up=True)

    thread = threading.Thread(target=repeat, name="upkeep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
    # A report has nothing new to back up, and on a large site should not wait for it.
    catch_up(back_up=site.store.has_written)
