"""Keeps what happens at a door until the database can take it, so that recording never waits for storage.

While the database is busy, full or damaged, entries go to a small file beside it, which works on a full disk too.
If even that fails, they are kept in memory.
"""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import astuple, dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import TypeVar, get_args

from resources.language import mark, tr
from storage import errors, values
from storage.database import Store
from storage.reserved_file import ReservedFile
from storage.tables import people, punches, sightings, uptime
from storage.tables.access import audit, credentials
from storage.tables.punches import Punch
from storage.tables.school.classes import COURSES, MEETINGS, Meeting
from storage.tables.sightings import Sighting, State

FILE_NAME = "backlog.db"
_PATIENCE_SECONDS = 0.4
# Heartbeats come day and night. Beyond this many entries they would take the room that is for punches.
_MOST_FOR_HEARTBEATS = 2000


@dataclass(frozen=True, slots=True)
class SightingClosed:
    """A sighting was accepted or dismissed."""

    at: datetime
    sighting: str
    state: State


@dataclass(frozen=True, slots=True)
class Heartbeat:
    """A camera was delivering frames, or a kiosk with no camera was open."""

    at: datetime
    camera: str
    room: str = ""
    source: uptime.Source = "camera"
    exit_only: bool = False


@dataclass(frozen=True, slots=True)
class MeetingAttended:
    """A class meeting that a punch refers to, and that may be only in the timetable so far."""

    at: datetime
    """Its start."""
    course: str
    day: str
    ends_at: int
    room: str
    uuid: str

    @classmethod
    def of(cls, one: Meeting) -> "MeetingAttended":
        return cls(one.starts_at, one.course, str(one.day), values.seconds(one.ends_at), one.room, one.uuid)

    @property
    def meeting(self) -> Meeting:
        times = date.fromisoformat(self.day), self.at, values.instant(self.ends_at)
        return Meeting(self.course, *times, room=self.room, uuid=self.uuid)


@dataclass(frozen=True, slots=True)
class WrongTries:
    """How many wrong tries now count against a PIN or password, and when the last was."""

    at: datetime
    credential: str
    salt: str
    """Identifies the PIN or password that was tried, in case it has been replaced since."""
    failures: int


@dataclass(frozen=True, slots=True)
class Audited:
    """An entry for the audit log."""

    at: datetime
    actor: str
    action: str


Entry = Punch | Sighting | SightingClosed | Heartbeat | MeetingAttended | WrongTries | Audited
"""The first field of each is its time."""
_KINDS = {kind.__name__: kind for kind in get_args(Entry)}
E = TypeVar("E", bound=Entry)


def _encode(entry: Entry) -> str:
    return json.dumps([type(entry).__name__, values.seconds(entry.at), *astuple(entry)[1:]])


@lru_cache(maxsize=10_000)
def _decode(text: str) -> Entry:
    kind, at, *rest = json.loads(text)
    entry: Entry = _KINDS[kind](values.instant(at), *rest)
    return entry


def _save(store: Store, entry: Entry, now: datetime) -> None:
    """Writes one entry to the database, unless its person or class has been deleted meanwhile."""
    match entry:
        case Punch() if people.by_uuid(store, entry.person):
            punches.append(store, [entry], now)
        case Sighting() if people.by_uuid(store, entry.candidate):
            sightings.add(store, entry)
        case SightingClosed():
            sightings.close(store, entry.sighting, entry.state)
        case Heartbeat():
            uptime.beat(store, entry.camera, entry.at, entry.room, entry.source, entry.exit_only)
        case MeetingAttended() if COURSES.one(store, uuid=entry.course):
            MEETINGS.save(store, [entry.meeting], update=False)
        case WrongTries() if (held := credentials.get(store, entry.credential)) and held.salt == entry.salt:
            credentials.set_failures(store, entry.credential, entry.failures, entry.at)
        case Audited():
            audit.append(store, entry.at, entry.actor, entry.action)


def _failure_of(step: Callable[[], object]) -> sqlite3.Error | None:
    try:
        step()
    except sqlite3.Error as error:
        return error
    return None


class Backlog:
    """The entries that wait for the database. Threads may share it, and processes share its file."""

    def __init__(self, store: Store, now: Callable[[], datetime]) -> None:
        self._store, self._now = store, now
        self._file = ReservedFile(store.folder / FILE_NAME)
        self._in_memory: list[Entry] = [self._note_of_loss()] if self._file.was_damaged else []
        self._writing = threading.Lock()
        self._failure: sqlite3.Error | None = None

    @property
    def warning(self) -> str:
        """Why entries are waiting, in words. Empty if none are, or if the database is only busy."""
        if self._failure is None:
            return ""
        risk = tr("They are lost if Rollbook is closed first.") if self._in_memory else tr("None is lost.")
        kept = tr("Punches are being kept aside until that is put right.")
        return f"{errors.cause(self._failure)} {kept} {risk}"

    def waiting(self, kind: type[E]) -> list[E]:
        """Returns the entries of one kind that are not in the database yet, the oldest first."""
        return [entry for entry in self.entries() if isinstance(entry, kind)]

    @contextmanager
    def writing(self) -> Iterator[list[Entry]]:
        """Gives a list to add entries to. When the block ends they are in the database, or else in the backlog.

        Where it can, the block runs inside the transaction, so that what it reads is still true when it writes.
        """
        new: list[Entry] = []
        if self._store.in_transaction:
            yield new
            self._save(new)
            return
        with self._writing, ExitStack() as transaction:
            filed = self._file.read()
            earlier = [*map(self._parse, filed.values()), *self._in_memory]
            # In a queue of people, only the first waits for the database.
            write = self._store.write_here(0 if earlier else _PATIENCE_SECONDS)
            failure = _failure_of(lambda: transaction.enter_context(write))
            yield new

            def commit() -> None:
                with transaction.pop_all():
                    self._save(earlier + new)

            if failure := failure or _failure_of(commit):
                self._failure = None if errors.code(failure) == sqlite3.SQLITE_BUSY else failure
                is_crowded = len(earlier) >= _MOST_FOR_HEARTBEATS
                self._keep([entry for entry in new if not (is_crowded and isinstance(entry, Heartbeat))])
            else:
                self._in_memory, self._failure = [], None
                self._file.remove(filed)

    def add(self, entry: Entry) -> None:
        with self.writing() as new:
            new.append(entry)

    def flush(self) -> bool:
        """Moves waiting entries into the database. Returns whether there were some, and all have moved."""
        if self.is_empty():
            self._failure = None
            return False
        with self.writing():
            pass
        return self.is_empty()

    def copy_into(self, copy: Store, entries: Sequence[Entry]) -> None:
        """Writes entries into a snapshot, so that a backup has them too."""
        with copy.write():
            for entry in entries:
                _save(copy, entry, self._now())

    def entries(self) -> list[Entry]:
        """Returns every entry that is not in the database yet, the oldest first."""
        return [*map(self._parse, self._file.read().values()), *self._in_memory]

    def _parse(self, text: str) -> Entry:
        """Decodes an entry. A garbled one becomes a note in the audit log, so that it holds up no other."""
        try:
            return _decode(text)
        except (ValueError, KeyError, TypeError):
            return self._note_of_loss()

    def _note_of_loss(self) -> Audited:
        return Audited(self._now(), "Rollbook", mark("lose damaged backlog entry"))

    def is_empty(self) -> bool:
        return not (self._in_memory or self._file.read())

    def close(self) -> None:
        if self._in_memory and not self.flush() and self._in_memory:
            # This is their last chance, so it waits as long for the database as any other write.
            with suppress(sqlite3.Error), self._store.write_here():
                self._save(self._in_memory)
        self._file.close()

    def _save(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            _save(self._store, entry, self._now())

    def _keep(self, new: list[Entry]) -> None:
        self._in_memory = self._in_memory + new
        if self._in_memory and self._file.add(map(_encode, self._in_memory)):
            self._in_memory = []
