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
