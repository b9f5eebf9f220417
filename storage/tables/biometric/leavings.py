"""The wait between someone's leaving and the purge of their face."""

from dataclasses import dataclass
from datetime import date

from storage.database import Store
from storage.records import Records


@dataclass(frozen=True, slots=True)
class Leaving:
    person: str
    last_day: date
    since: date
    seen: date
    warned: int | None


LEAVINGS = Records("leavings", Leaving, key="person")


def candidates(store: Store) -> list[str]:
    """Returns the UUIDs of the people with a face who have a last day or are archived."""
    rows = store.rows(
        """SELECT uuid FROM people WHERE (employed_to IS NOT NULL OR archived_at IS NOT NULL)
        AND EXISTS (SELECT 1 FROM samples WHERE person = people.uuid) ORDER BY person_id"""
    )
    return [uuid for (uuid,) in rows]
