"""The key to the face data, which is kept outside the data folder."""

import secrets
from contextlib import suppress
from pathlib import Path

import keyring
import platformdirs

from storage import files, values
from storage.database import Store
from storage.errors import KeyUnavailable
from storage.tables import settings

_SERVICE = "Rollbook"
_KEYRING = "keyring"
WAYS_FORWARD = (
    "Hours and PINs are not affected. Log in as the user who set Rollbook up, put the key back, or restore a "
    "portable backup. Failing those, run 'rollbook discard-faces' and enrol everyone again."
)


def load_or_create(store: Store, folder: Path | None = None) -> bytes:
    """The data folder's key. It is made once: in ``folder`` if given, else in the best place there is."""
    if settings.get(store, "key") is None:
        settings.keep_first(store, "key", _record_of(secrets.token_bytes(32), folder))
    return load(store)


def load(store: Store) -> bytes:
    record = settings.get(store, "key")
    if record is None:
        raise KeyUnavailable(f"The database does not say where the key to the face data is. {WAYS_FORWARD}")
    key, place = _find(record["id"], record["place"])
    if not key:
        raise KeyUnavailable(
            f"The key to the face data cannot be read from {_in_words(place)}. {WAYS_FORWARD}"
        )
    return key


def place(store: Store) -> str | None:
    """Where the key is kept, in words. None until the first face is enrolled."""
    record = settings.get(store, "key")
    return _in_words(_find(record["id"], record["place"])[1]) if record else None


def adopt(store: Store, key: bytes, folder: Path | None) -> None:
    """Keeps on this computer a key that came in a backup."""
    settings.put(store, "key", _record_of(key, folder))


def forget(store: Store) -> None:
    """The next enrolment makes a new key. The old one stays where it is, for any copy that needs it."""
    with store.write() as db:
        db.execute("DELETE FROM settings WHERE name = 'key'")


def _record_of(key: bytes, folder: Path | None) -> dict[str, str]:
    # The key is saved before it is named, so that nothing is ever encrypted with an unsaved one.
    key_id = values.new_uuid()
    return {"id": key_id, "place": _save(key_id, key.hex(), folder)}


def _in_words(place: str) -> str:
    return "this user's keyring" if place == _KEYRING else place


def _save(key_id: str, key: str, folder: Path | None) -> str:
    if folder is None:
        # Back ends raise errors of their own, such as pywintypes.error on Windows.
        with suppress(Exception):
            keyring.set_password(_SERVICE, key_id, key)
            # Some back ends accept a secret and keep nothing.
            if keyring.get_password(_SERVICE, key_id) == key:
                return _KEYRING
        folder = _users_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder.resolve() / f"{key_id}.key"
    files.append(path, key)
    return str(path)


def _users_folder() -> Path:
    # Not the data folder's default, which on Windows and macOS is the configuration folder itself.
    return platformdirs.user_config_path("rollbook-keys", appauthor=False)


def _find(key_id: str, recorded: str) -> tuple[bytes, str]:
    """The key and its place, or no bytes. It may have moved with the home folder since it was recorded."""
    for place in (recorded, str(_users_folder() / f"{key_id}.key")):
        with suppress(Exception):
            text = keyring.get_password(_SERVICE, key_id) if place == _KEYRING else _read(Path(place))
            if len(key := bytes.fromhex(text or "")) == 32:
                return key, place
    return b"", recorded


def _read(path: Path) -> str:
    # The place may come from a restored file, and must not lead to a pipe or to something endless.
    return path.read_text() if path.is_file() and path.stat().st_size < 100 else ""
