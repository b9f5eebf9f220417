"""One organisation's data folder: what every use of Rollbook starts from."""

import getpass
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import platformdirs
import tzlocal

from storage import audit, people, settings
from storage.database import FILE_NAME, Store

if TYPE_CHECKING:
    from storage.vault import Vault


def default_folder() -> Path:
    return platformdirs.user_data_path("rollbook", appauthor=False)


def is_unused(folder: Path) -> bool:
    """No one has been added there. Does not make the folder."""
    if not (folder / FILE_NAME).exists():
        return True
    with Site(folder) as site:
        return not people.everyone(site.store)


class Site:
    """Safe to share between threads.

    ``key_folder`` keeps a new key in a file there and away from the keyring, for throwaway sites.
    """

    def __init__(
        self,
        folder: Path,
        *,
        key_folder: Path | None = None,
        now: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.folder = folder
        self.key_folder = key_folder
        self.now = now
        self.actor = getpass.getuser()
        self.store = Store(folder)
        if settings.get(self.store, "timezone") is None:
            settings.keep_first(self.store, "timezone", tzlocal.get_localzone_name() or "UTC")

    @cached_property
    def vault(self) -> "Vault":
        """Opened only when faces are needed, so that hours and PINs work without the key."""
        from storage import keys
        from storage.vault import Vault

        return Vault(keys.load_or_create(self.store, self.key_folder))

    def audit(self, action: str, detail: str = "", *, person: str | None = None) -> None:
        """Logs an administrative act. Call it inside the act's own ``store.write()``.

        ``person`` is a UUID. Keep names, IDs and secrets out of ``detail``.
        """
        audit.append(self.store, self.now(), self.actor, action, person, detail)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
