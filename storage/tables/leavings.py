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
    """The UUIDs of the people who have a face, and an end date or have been archived."""
    rows = store.rows(
        """SELECT uuid FROM people WHERE (employed_to IS NOT NULL OR archived_at IS NOT NULL)
        AND EXISTS (SELECT 1 FROM samples WHERE person = people.uuid) ORDER BY person_id"""
    )
    return [uuid for (uuid,) in rows]


def announce_again(store: Store) -> None:
    """Makes every purge wait for a whole new period of warnings."""
    with store.write() as db:
        db.execute("UPDATE leavings SET warned = NULL")
