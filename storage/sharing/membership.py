"""What a data folder remembers about being a station. Reading it opens no connection."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from resources.language import tr
from storage.database import Store
from storage.errors import ServerError
from storage.tables import settings

Role = Literal["door", "office"]
ORGANISATION = "organisation UUID"
"""The shared setting by which a station knows its organisation on a new server."""


@dataclass(frozen=True, slots=True)
class Address:
    """Where the server is, and the login to use there. The password is kept apart."""

    host: str
    port: int
    database: str
    user: str
    certificate: str = ""
    """In PEM form: the server's own, or its issuer's. If empty, the usual public issuers are trusted."""


@dataclass(frozen=True, slots=True)
class Membership:
    name: str
    role: Role
    address: Address

    @property
    def is_door(self) -> bool:
        return self.role == "door"


def get(store: Store) -> Membership | None:
    """Returns this station's name, role and server, or None for a computer that has no server."""
    found = settings.get(store, "server")
    return from_json(found) if found else None


def from_json(found: dict[str, Any]) -> Membership:
    return Membership(found["name"], found["role"], Address(**found["address"]))


def require(store: Store) -> Membership:
    if member := get(store):
        return member
    raise ServerError(
        tr("This computer has no server."), tr("Connect it to one, or join with an invitation.")
    )


def put(store: Store, membership: Membership) -> None:
    settings.put(store, "server", asdict(membership))
