"""Who had no way to check in at a door: a camera needs an enrolled face, and a keypad needs a PIN."""

from collections.abc import Set
from datetime import datetime
from functools import cached_property

from attendance.timekeeping.planner import grouped
from resources.language import tr
from storage.database import Store
from storage.tables.access import audit, credentials
from storage.tables.biometric.consents import AGREEMENTS, Agreement
from storage.tables.uptime import Source

NO_MEANS = tr("They had no way to check in at this door.")
# From about this many look-ups, reading everyone's consent at once is quicker.
_MANY = 200


class Means:
    """Reads since when people have had a face or a PIN.

    A face is dated by its consent, which outlasts it, so that erasing a face changes no earlier mark.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._consents: dict[str, list[Agreement]] = {}
        self._first_pins: dict[str, datetime | None] = {}

    def lacking(self, people: Set[str], sources: Set[Source], start: datetime) -> set[str]:
        """Returns those of ``people`` whom a working door could not have recorded at ``start``.

        ``sources`` each worked throughout. With none, a camera and a keypad took turns, so a person needed both.
        """
        if not sources:
            return self.lacking(people, {"camera"}, start) | self.lacking(people, {"keypad"}, start)
        rest = {person for person in people if not self._had_face(person, sources, start)}
        return {person for person in rest if not ("keypad" in sources and self._had_pin(person, start))}

    def _had_pin(self, person: str, start: datetime) -> bool:
        if person not in self._with_pin:
            return False
        if person not in self._first_pins:
            self._first_pins[person] = audit.first_time(self._store, person, "set PIN")
        # A door station does not hold the offices' audit log.
        return (self._first_pins[person] or start) <= start

    @cached_property
    def _with_pin(self) -> set[str]:
        return credentials.holders(self._store)

    def _had_face(self, person: str, sources: Set[Source], start: datetime) -> bool:
        # A recording is watched later, with the faces that are enrolled by then.
        return any(
            "recording" in sources or ("camera" in sources and given.at <= start)
            for given in self._consents_of(person)
            if not given.ended_at or start < given.ended_at
        )

    def _consents_of(self, person: str) -> list[Agreement]:
        if len(self._consents) >= _MANY:
            return self._all_consents[person]
        if person not in self._consents:
            self._consents[person] = AGREEMENTS.find(self._store, person=person)
        return self._consents[person]

    @cached_property
    def _all_consents(self) -> dict[str, list[Agreement]]:
        return grouped(AGREEMENTS.find(self._store), "person")
