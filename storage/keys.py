"""The key to the face data, which is kept outside the data folder."""

import os
import secrets
from pathlib import Path

import keyring
import keyring.errors
import platformdirs

from storage import settings, values
from storage.database import Store
from storage.errors import KeyUnavailable

_SERVICE = "Rollbook"
_KEYRING = "keyring"


def load_or_create(store: Store, folder: Path | None = None) -> bytes:
    """The data folder's key. It is made once: in ``folder`` if given, else in the best place there is."""
    if settings.get(store, "key") is None:
        key_id = values.new_uuid()
        # The key is saved before it is named, so that nothing is ever encrypted with an unsaved one.
        settings.keep_first(
            store, "key", {"id": key_id, "place": _save(key_id, secrets.token_hex(32), folder)}
        )
    record = settings.get(store, "key")
    return _load(record["id"], record["place"])


def _save(key_id: str, key: str, folder: Path | None) -> str:
    if folder is None:
        try:
            keyring.set_password(_SERVICE, key_id, key)
            # Some back ends accept a secret and keep nothing.
            if keyring.get_password(_SERVICE, key_id) == key:
                return _KEYRING
        except keyring.errors.KeyringError:
            pass
        # Not the data folder's default, which on Windows and macOS is the configuration folder itself.
        folder = platformdirs.user_config_path("rollbook-keys", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder.resolve() / f"{key_id}.key"
    path.touch(mode=0o600, exist_ok=False)
    with path.open("w") as file:
        file.write(key)
        file.flush()
        os.fsync(file.fileno())
    return str(path)


def _load(key_id: str, place: str) -> bytes:
    try:
        text = keyring.get_password(_SERVICE, key_id) if place == _KEYRING else Path(place).read_text()
        key = bytes.fromhex(text or "")
    except (OSError, ValueError, keyring.errors.KeyringError):
        key = b""
    if len(key) != 32:
        where = "this user's keyring" if place == _KEYRING else place
        raise KeyUnavailable(
            f"The key to the face data cannot be read from {where}. Log in as the user who set Rollbook up, "
            "or put the key back. Hours and PINs are not affected."
        )
    return key
