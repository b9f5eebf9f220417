"""Runs the data folder's syncer, and tells the window what it has fetched and how the stations are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from attendance.errors import Refused
from attendance.site import Site
from attendance.stations import status, syncing
from gui.jobs import Jobs
from gui.text import REMEDIES
from gui.widgets.basic import timer
from resources.language import tr
from resources.problems import Problem

_RECORDED = {"punches", "sightings", "marks", "finished_rolls", "meetings", "unmatched_punches"}
_ROUTINE = {"stations", "uptime", "audit"}
FACES_AND_PINS = frozenset({"samples", "twins", "consents", "credentials", "erasures"})
# A server that restarts fails a try or two, and needs no one's attention.
_FAILURES_TO_WARN = 3
_WATCH_MS, _LOOK_MS, _REST_MS = 250, 5000, 2000
_MOST_LINES = 3


@dataclass(frozen=True)
class State:
    is_station: bool = False
    is_ready: bool = True
    is_out_of_touch: bool = False
    own_warnings: str = ""
    other_warnings: str = ""
    is_refused: bool = False
    """Whether the server no longer accepts this station."""
    name: str = ""


def _lines(problems: Sequence[Problem]) -> str:
    lines = [problem.worded(REMEDIES) for problem in problems[:_MOST_LINES]]
    if more := len(problems) - len(lines):
        lines.append(tr("And {count:,} more, which an owner can see under Stations.").format(count=more))
    return "\n".join(lines)


def _read(site: Site, failure: Problem | None) -> State:
    if not (station := site.station):
        return State()
    own, others = _lines(status.own_warnings(site, failure)), _lines(status.warnings(site))
    return State(
        True,
        syncing.is_ready(site),
        status.is_out_of_touch(site),
        own,
        others,
        isinstance(failure, Refused),
        station.name,
    )


class Sync(QObject):
    """Syncs from when the folder is opened until it is closed, whatever screen shows. Its site has no account."""

    changed = Signal()
    """Another station has changed a shared record, or corrected something."""
    recorded = Signal()
    """Another station has recorded someone."""
    looked = Signal()
    """``state`` has been read again. On a station that happens every few seconds."""

    def __init__(self, parent: QObject, window: QWidget, site: Site, jobs: Jobs) -> None:
        super().__init__(parent)
        self.state = State()
        self._window, self._site, self._jobs = window, site, jobs
        self._failure: Problem | None = None
        self._failures = 0
        self._waiting: set[str] = set()
        self._announcing: set[str] = set()
        self._rest = timer(self, _REST_MS, self._announce_change, once=True)
        self._next_look = timer(self, _LOOK_MS, self.look, once=True)
        self._syncer = syncing.Syncer(site, lambda tables: jobs.soon(partial(self._fetched, tables)))
        self._syncer.start()
        timer(self, _WATCH_MS, self._count_failures).start()
        self.look()

    @property
    def failure(self) -> str:
        """Why the last try failed, if it did."""
        return self._failure.worded(REMEDIES) if self._failure and self._failures else ""

    def brings_only(self, tables: frozenset[str]) -> bool:
        """Whether ``changed`` is being emitted for other stations' changes to these tables and no others."""
        return bool(self._announcing) and self._announcing <= tables

    def look(self) -> None:
        """Reads ``state`` again, from this computer's own database."""
        failure = self._failure if self._failures >= _FAILURES_TO_WARN else None
        self._jobs.load(
            self._window,
            lambda _: _read(self._site, failure),
            self._keep,
            key="sync",
            title=None,
            failed=lambda _: self._next_look.start(),
        )

    def mended(self) -> None:
        """Drops the warning about the last failure, because the server has just answered."""
        self._failure, self._failures = self._syncer.problem, 0
        self.look()

    def close(self) -> None:
        """Waits for the syncer's thread. Any thread may call it."""
        self._syncer.close()

    def _keep(self, state: State) -> None:
        # A door that is back may have brought punches for earlier days.
        if self.state.other_warnings and not state.other_warnings:
            self._waiting.add("punches")
        self.state = state
        if state.is_station:
            self._next_look.start()
        self.looked.emit()
        self._announce_change()

    def _count_failures(self) -> None:
        # Each failed try makes a new problem.
        if (problem := self._syncer.problem) is not self._failure:
            self._failure, self._failures = problem, self._failures + 1 if problem else 0
            self.look()

    def _fetched(self, tables: set[str]) -> None:
        if tables & _RECORDED:
            self.recorded.emit()
        # A correction is a punch that comes with an entry in the audit log.
        self._waiting |= tables - _ROUTINE if "audit" in tables else tables - _ROUTINE - _RECORDED
        self._announce_change()
        if "stations" in tables or not (self.state.is_station and self.state.is_ready):
            self.look()

    def _announce_change(self) -> None:
        """Emits ``changed`` if it is due, but not so often that a long import elsewhere keeps restarting a report."""
        if self._waiting and not self._rest.isActive():
            self._announcing, self._waiting = self._waiting, set()
            self._rest.start()
            self.changed.emit()
            self._announcing = set()
