"""The log of administrative acts."""

from datetime import datetime

from storage import values
from storage.database import Store


def append(store: Store, at: datetime, actor: str, action: str, person: str | None, detail: str) -> None:
    with store.write() as db:
        db.execute(
            "INSERT INTO audit (at, actor, action, person, detail) VALUES (?, ?, ?, ?, ?)",
            [values.seconds(at), actor, action, person, detail],
        )


def between(
    store: Store, start: datetime, end: datetime, person: str | None = None
) -> list[tuple[int, str, str, str | None, str | None, str]]:
    """Unix second, actor, action, the person's ID and name, and detail, in the order in which they were done."""
    return store.rows(
        """SELECT at, actor, action, person_id, name, detail FROM audit LEFT JOIN people ON uuid = person
        WHERE at >= ?1 AND at < ?2 AND (?3 IS NULL OR person = ?3) ORDER BY id""",
        [values.seconds(start), values.seconds(end), person],
    )
