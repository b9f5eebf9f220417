"""Approvals of time cards."""

from dataclasses import dataclass
from datetime import date, datetime

from storage.records import Records


@dataclass(frozen=True, slots=True)
class Approval:
    person: str
    first: date
    last: date
    fingerprint: str
    """Of the card as it was approved."""
    author: str
    at: datetime


APPROVALS = Records("approvals", Approval, key="person, first, last")
