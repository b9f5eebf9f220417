"""The upkeep and syncing that go on around a command, since a site may never open the window."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from attendance.errors import explain
from attendance.maintenance import upkeep
from attendance.site import Site
from cli.failures import REMEDIES
from resources.language import tr
from resources.problems import Problem

POLL_SECONDS = 60.0
_BACKLOG_SECONDS = 0.5
_WARNING = tr("Warning: {text}")


@contextmanager
def with_upkeep(site: Site, warn: Callable[[str], None]) -> Iterator[None]:
    """Runs any upkeep that is due after the command, so that its results come first, and during a long one."""
    ended = threading.Event()

    def catch_up(*, back_up: bool) -> None:
        try:
            warnings = upkeep.run(site, back_up=back_up) if upkeep.is_due(site, back_up=back_up) else []
        except Exception as error:
            # The command itself has not failed, and a long one must try again later.
            warnings = [
                explain(error) or Problem(tr("The daily upkeep failed: {error!r}").format(error=error))
            ]
        for warning in warnings:
            warn(_WARNING.format(text=warning.worded(REMEDIES)))

    def repeat() -> None:
        while not ended.wait(POLL_SECONDS):
            catch_up(back_up=True)

    def empty_backlog() -> None:
        warned, is_over = "", False
        while not is_over:
            is_over = ended.wait(_BACKLOG_SECONDS)
            if site.backlog.flush() and warned:
                warn(tr("The punches that were kept aside are now in the database."))
            warning = site.backlog.warning
            if warning and warning != warned:
                warn(_WARNING.format(text=warning))
            warned = warning

    threads = [threading.Thread(target=job, name="upkeep", daemon=True) for job in (repeat, empty_backlog)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        ended.set()
        for thread in threads:
            thread.join()
    # A report has nothing new to back up, and on a large site should not wait for it.
    catch_up(back_up=site.store.has_written)


@contextmanager
def in_step(site: Site, warn: Callable[[str], None]) -> Iterator[None]:
    """Syncs a station before, during and after a command. If it cannot, the command uses the station's copy."""
    from attendance.stations import status
    from attendance.stations.syncing import Syncer

    syncer = Syncer(site)
    syncer.step()
    syncer.start()
    try:
        yield
    finally:
        syncer.close()
        syncer.step()
    for warning in status.own_warnings(site, syncer.problem):
        warn(_WARNING.format(text=warning.worded(REMEDIES)))
