"""The accounts that sign in, with the people whom each supervises and the classes that it teaches."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from storage import values
from storage.database import Store
from storage.records import Editable, Records

Role = Literal["owner", "manager", "supervisor", "teacher", "viewer"]


@dataclass(frozen=True, slots=True)
class Account(Editable):
    name: str
    role: Role
    person: str | None = None
    """The UUID of the person whose hours are the account's own."""
    disabled: bool = False
    uuid: str = field(default_factory=values.new_uuid)


@dataclass(frozen=True, slots=True)
class TeamMember:
    person: str
    account: str


@dataclass(frozen=True, slots=True)
class Teaching:
    course: str
    account: str


ACCOUNTS = Records("accounts", Account, order="added_at")
TEAMS = Records("teams", TeamMember, key="person")
TEACHING = Records("teaching", Teaching, key="course, account")


def save(store: Store, account: Account, now: datetime) -> None:
    """Adds or updates an account. A new one comes after all the others, whatever the clock says."""
    [(latest,)] = store.rows("SELECT coalesce(max(added_at), 0) FROM accounts")
    ACCOUNTS.save(store, [account], added_at=max(values.seconds(now), latest + 1))


def team(store: Store, account: str) -> set[str]:
    """Returns the UUIDs of the people whom an account supervises."""
    return {person for (person,) in store.rows("SELECT person FROM teams WHERE account = ?", [account])}


def classes(store: Store, account: str) -> set[str]:
    """Returns the UUIDs of the classes that an account teaches."""
    return {course for (course,) in store.rows("SELECT course FROM teaching WHERE account = ?", [account])}


def pupils(store: Store, account: str) -> set[str]:
    """Returns the UUIDs of everyone who is or was in a class that an account teaches."""
    rows = store.rows(
        "SELECT person FROM memberships JOIN teaching USING (course) WHERE account = ?", [account]
    )
    return {person for (person,) in rows}
