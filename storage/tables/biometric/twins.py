"""People whom an administrator has marked as too alike to tell apart."""

from storage.database import Store


def of(store: Store, person: str) -> list[str]:
    return [twin for (twin,) in store.rows("SELECT twin FROM twins WHERE person = ?", [person])]


def mark(store: Store, one: str, other: str, *, alike: bool) -> None:
    add = "INSERT OR IGNORE INTO twins VALUES (?, ?)"
    remove = "DELETE FROM twins WHERE (person, twin) = (?, ?)"
    with store.write() as db:
        db.executemany(add if alike else remove, [(one, other), (other, one)])
