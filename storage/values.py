"""How instants and identifiers are written in the database."""

from datetime import UTC, datetime
from uuid import uuid4


def new_uuid() -> str:
    return str(uuid4())


def seconds(instant: datetime) -> int:
    if instant.tzinfo is None:
        raise ValueError("An instant needs a time zone.")
    return int(instant.timestamp())


def instant(unix_seconds: int) -> datetime:
    return datetime.fromtimestamp(unix_seconds, UTC)
