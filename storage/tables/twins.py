"""People whom an administrator has marked as too alike to tell apart."""

from storage.database import Store


def of(store: Store, person: str) -> list[str]:
    return [twin for (twin,) in store.rows("SELECT twin FROM twins WHERE person = ?", [person])]


def mark(store: Store, one: str, other: str, *, alike: bool) -> None:
    sql = (
        "INSERT OR IGNORE INTO twins VALUES (?, ?)"
        if alike
        else "DELETE FROM twins WHERE person = ? AND twin = ?"
    )
    with store.write() as db:
        db.executemany(sql, [(one, other), (other, one)])
