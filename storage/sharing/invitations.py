"""The file that lets one computer join once. It is sealed as a portable backup is."""

import json
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from resources.language import tr
from storage.crypto import sealed
from storage.errors import StorageError
from storage.sharing import membership
from storage.sharing.membership import Membership

_HEADER = b"Rollbook invitation 1\n"
_PART = "invitation"


@dataclass(frozen=True, slots=True)
class Invitation:
    organisation: str
    station: str
    membership: Membership
    password: str
    """Of a login that can only join, and only once."""
    key: bytes
    """To the face data."""


def write(path: Path, passphrase: str, invitation: Invitation, models: Mapping[str, Path]) -> None:
    details = json.dumps(asdict(invitation) | {"key": None}).encode()
    sealed.write(_HEADER, path, passphrase, invitation.key, {_PART: details, **models}, lambda *_: None)


def read(path: Path, passphrase: str, models: Mapping[str, Path]) -> Invitation:
    """Returns the invitation, and writes each model that came with it to the place given."""
    with path.open("rb") as file:
        if file.read(len(_HEADER)) != _HEADER:
            cause = tr("{path} is not an invitation for this version of Rollbook.").format(path=path)
            raise StorageError(cause, tr("Make one at an office station."))
    with tempfile.TemporaryDirectory() as scratch:
        details = Path(scratch, _PART)
        key = sealed.read(_HEADER, path, passphrase, {_PART: details, **models}, lambda *_: None)
        found = json.loads(details.read_bytes())
    return Invitation(**found | {"key": key, "membership": membership.from_json(found["membership"])})
