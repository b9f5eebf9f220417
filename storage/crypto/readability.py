"""Whether the stored faces can still be opened."""

from collections.abc import Callable
from functools import partial

from resources.language import tr
from storage.crypto import keys
from storage.crypto.vault import Vault
from storage.database import Store
from storage.errors import StorageError
from storage.tables.biometric import faces, features


def _opens(read: Callable[[], object]) -> bool:
    try:
        read()
    except StorageError:
        return False
    return True


def proven_key(store: Store) -> bytes:
    """Returns the key. Raises ``KeyUnavailable`` if it cannot be reached, or opens no one's face."""
    key = keys.load(store)
    vault, people = Vault(key), faces.sample_counts(store)
    if people and not any(_opens(partial(list, faces.crops(store, vault, person))) for person in people):
        where = keys.place(store)
        raise keys.unavailable(tr("The key in {place} opens none of the faces.").format(place=where))
    return key


def unreadable(store: Store, vault: Vault) -> list[str]:
    """Returns the people who have a damaged sample."""
    people = faces.sample_counts(store)
    return [person for person in people if not _opens(partial(list, faces.crops(store, vault, person)))]


def damaged_engines(store: Store, vault: Vault) -> set[str]:
    """Returns the engines whose cached features or fitted model are damaged."""
    described = store.rows("SELECT DISTINCT engine, person FROM features")
    return {
        engine
        for engine, person in described
        if not _opens(partial(features.of_person, store, vault, engine, person))
    } | {
        engine
        for (engine,) in store.rows("SELECT engine FROM fitted")
        if not _opens(partial(features.load_fitted, store, vault, engine))
    }


def drop_damaged(store: Store, vault: Vault) -> list[str]:
    """Deletes the face data that will not open. Returns the people who lost their samples."""
    people, engines = unreadable(store, vault), damaged_engines(store, vault)
    with store.write() as db:
        db.executemany("DELETE FROM samples WHERE person = ?", zip(people))
        for engine in engines:
            features.drop(store, engine)
            db.execute("DELETE FROM fitted WHERE engine = ?", [engine])
    return people
