"""Hashes of PINs and passwords, with a count of wrong tries."""

from dataclasses import dataclass
from datetime import datetime

from storage import values
from storage.database import Store
from storage.records import Records


@dataclass(frozen=True, slots=True)
class Credential:
    hash: str
    failures: int
    failed_at: datetime

    @property
    def salt(self) -> str:
        return self.hash.split("$")[-2]


_CREDENTIALS = Records("credentials", Credential, key="name")


def get(store: Store, name: str) -> Credential | None:
    return _CREDENTIALS.one(store, name=name)


def put(store: Store, name: str, hashed: str, person: str | None) -> None:
    with store.write_to("credentials", name) as db:
        db.execute(
            "INSERT OR REPLACE INTO credentials (name, person, hash) VALUES (?, ?, ?)", [name, person, hashed]
        )


def delete(store: Store, name: str) -> None:
    with store.write_to("credentials", name) as db:
        db.execute("DELETE FROM credentials WHERE name = ?", [name])


def set_failures(store: Store, name: str, failures: int, at: datetime) -> None:
    with store.write_here() as db:
        db.execute(
            "UPDATE credentials SET failures = ?, failed_at = ? WHERE name = ?",
            [failures, values.seconds(at), name],
        )


def holders(store: Store) -> set[str]:
    """Returns the UUIDs of the people who have a PIN."""
    return {person for (person,) in store.rows("SELECT person FROM credentials WHERE person IS NOT NULL")}
