"""The people whose attendance is kept."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime

from storage import values
from storage.database import Store
from storage.records import Editable


@dataclass(frozen=True, slots=True)
class Person(Editable):
    person_id: str
    """The ID that their organisation uses. It is text: 007 is not 7."""
    name: str
    department: str = ""
    email: str = ""
    employed_from: date | None = None
    employed_to: date | None = None
    archived_at: datetime | None = None
    uuid: str = field(default_factory=values.new_uuid)


_COLUMNS = "person_id, name, department, email, employed_from, employed_to, archived_at, uuid"


def _select(store: Store, condition: str, *arguments: object) -> list[Person]:
    rows = store.rows(f"SELECT {_COLUMNS} FROM people WHERE {condition} ORDER BY person_id", arguments)
    return [
        Person(
            id_,
            name,
            department,
            email,
            values.day(first),
            values.day(last),
            left and values.instant(left),
            uuid,
        ).as_stored()
        for id_, name, department, email, first, last, left, uuid in rows
    ]


def everyone(store: Store) -> list[Person]:
    """Archived people too, in order of ID."""
    return _select(store, "1")


def by_id(store: Store, person_id: str) -> Person | None:
    return next(iter(_select(store, "person_id = ?", person_id)), None)


def by_uuid(store: Store, uuid: str) -> Person | None:
    return next(iter(_select(store, "uuid = ?", uuid)), None)


def save(store: Store, people: Iterable[Person], now: datetime) -> None:
    """Adds each person, or updates the one with the same UUID."""
    with store.write() as db:
        db.executemany(
            f"""INSERT INTO people ({_COLUMNS}, added_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
            ON CONFLICT (uuid) DO UPDATE SET person_id = ?1, name = ?2, department = ?3, email = ?4,
                employed_from = ?5, employed_to = ?6, archived_at = ?7""",
            (
                (
                    person.person_id,
                    person.name,
                    person.department,
                    person.email,
                    values.day_text(person.employed_from),
                    values.day_text(person.employed_to),
                    person.archived_at and values.seconds(person.archived_at),
                    person.uuid,
                    values.seconds(now),
                )
                for person in people
            ),
        )


def departments(store: Store) -> list[str]:
    rows = store.rows("SELECT DISTINCT department FROM people WHERE department != '' ORDER BY 1")
    return [name for (name,) in rows]
