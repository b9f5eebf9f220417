"""Keeps a station in step with its server: once, or all the while in the background."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from attendance.checkin import cameras
from attendance.errors import explain
from attendance.privacy import erasure
from attendance.site import ROLLBOOK, Site
from resources.language import tr
from resources.problems import Problem
from storage import erasures, values
from storage.sharing import outbox, sync_state
from storage.tables import settings, uptime

REPORT_SECONDS = 30
_LOOK_SECONDS = 0.2
# A punch is on Today within two seconds, and a new face at the door within five.
_FETCH_SECONDS = {"office": 0.5, "door": 1.5}
_RETRY_SECONDS = (1, 2, 4, 8)


def once(site: Site) -> None:
    """Sends and fetches everything, wipes what was erased elsewhere, and tells the server how this station is."""
    site.backlog.flush()
    site.link.sync()
    try:
        if erasures.unwiped(site.store):
            _wipe(site)
    finally:
        _report(site)
    site.link.sync()


def is_ready(site: Site) -> bool:
    """Whether the data is here. A station's is not until its first exchange with the server has finished."""
    return not site.station or bool(sync_state.get(site.store).epoch)


def _wipe(site: Site) -> None:
    erasure.finish(site.acting_as(ROLLBOOK).unchecked())


def _report(site: Site) -> None:
    store, at, here = site.store, site.now(), settings.station(site.store)
    waiting, earliest = outbox.waiting_punches(store, site.backlog)
    spans = uptime.between(store, at - 2 * uptime.BEAT, at + uptime.BEAT)
    working = {span.camera for span in spans if span.station == here}
    listed = {*working, *(camera.name for camera in cameras.stored_in(store))}
    with site.link.talking() as exchange:
        exchange.report(
            clock=values.seconds(site.now()),
            complete_to=min(values.seconds(at), earliest) if waiting else values.seconds(at),
            waiting=waiting,
            cameras=json.dumps([(name, name in working) for name in sorted(listed)]),
            version=_version(),
        )


def _version() -> str:
    with suppress(PackageNotFoundError):
        return version("rollbook")
    return ""


class Syncer:
    """Syncs on a thread of its own until it is closed. On a computer with no server it does nothing.

    ``on_change`` is called on that thread, with the names of the tables that other stations have changed.
    """

    def __init__(self, site: Site, on_change: Callable[[set[str]], object] = lambda _: None) -> None:
        self._site, self._on_change = site, on_change
        self.problem: Problem | None = None
        """Why the last try failed, if it did."""
        self._failures, self._sent_to = 0, 0
        self._next_try = self._next_fetch = 0.0
        self._unwiped: list[str] = []
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._repeat, name="sync", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()

    def _repeat(self) -> None:
        while not self._closed.wait(_LOOK_SECONDS if self._next_fetch else 1):
            self.step()

    def step(self) -> None:
        """Does whatever is due. After a failure it waits a few seconds before it tries again."""
        if time.monotonic() < self._next_try:
            return
        try:
            self._do_what_is_due()
        except Exception as error:
            unexpected = Problem(tr("Talking to the server failed: {error!r}").format(error=error))
            self.problem = explain(error) or unexpected
            self._next_try = time.monotonic() + _RETRY_SECONDS[min(self._failures, len(_RETRY_SECONDS) - 1)]
            self._failures += 1

    def _do_what_is_due(self) -> None:
        site, started = self._site, time.monotonic()
        if not (station := site.station):
            self.problem, self._next_fetch = None, 0
            return
        newest, is_due = outbox.newest(site.store), started >= self._next_fetch
        if not (is_due or newest > self._sent_to):
            return
        site.link.sync(fetch=is_due)
        self._sent_to = newest
        if changed := site.link.take_changed():
            self._on_change(changed)
        if is_due:
            self._wipe_and_report()
            self._next_fetch = started + _FETCH_SECONDS[station.role]
        self.problem, self._failures = None, 0

    def _wipe_and_report(self) -> None:
        site = self._site
        # Each erasure is tried once here. Upkeep repeats one that fails, and says why.
        unwiped = erasures.unwiped(site.store)
        if is_new := unwiped not in ([], self._unwiped):
            self._unwiped = unwiped
            with suppress(Problem):
                _wipe(site)
        silent = abs(values.seconds(site.now()) - sync_state.get(site.store).contact_at)
        if is_new or self.problem or silent >= REPORT_SECONDS:
            _report(site)
