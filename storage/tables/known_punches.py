"""What an import compares its rows with, so as to add none twice."""

from datetime import datetime

from storage import values
from storage.database import Store
from storage.tables.imports import IN_EFFECT
from storage.tables.punches import Direction


def between(store: Store, person: str, start: datetime, end: datetime) -> list[tuple[int, str, Direction]]:
    """Returns (Unix second, UUID, direction) of a person's punches, voided ones too, but none for a class."""
    return store.rows(
        f"""SELECT at, uuid, direction FROM punches
        WHERE person = ? AND at BETWEEN ? AND ? AND meeting IS NULL AND NOT void AND {IN_EFFECT}""",
        [person, values.seconds(start), values.seconds(end)],
    )
