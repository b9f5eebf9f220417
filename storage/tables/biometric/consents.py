"""Consent as it was recorded."""

from dataclasses import dataclass
from datetime import datetime

from storage.records import Records


@dataclass(frozen=True, slots=True)
class Agreement:
    person: str
    given_by: str
    """The "person", a "guardian", or "on record" if ``text`` says where the agreement is kept."""
    guardian: str
    text: str
    at: datetime
    withdrawn_at: datetime | None
    expired_at: datetime | None
    """When the purge of a leaver's face ended it."""

    @property
    def ended_at(self) -> datetime | None:
        return self.withdrawn_at or self.expired_at


AGREEMENTS = Records("consents", Agreement)
