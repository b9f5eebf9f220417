"""One organisation's data folder: what every use of Rollbook starts from."""

import copy
import getpass
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

import platformdirs
import tzlocal

from attendance import names, roles
from attendance.roles import NotAllowed
from attendance.roles import Right as Right
from resources.language import tr
from storage import erasures, integrity
from storage.backlog import Backlog
from storage.database import FILE_NAME, Store
from storage.errors import ServerError
from storage.sharing import membership
from storage.sharing.link import Link
from storage.tables import settings
from storage.tables.access import accounts, audit
from storage.tables.access.accounts import Account

if TYPE_CHECKING:
    from storage.crypto.vault import Vault

T = TypeVar("T")

ROLLBOOK = "Rollbook"
"""The actor for what happens by itself."""


def default_folder() -> Path:
    return platformdirs.user_data_path("rollbook", appauthor=False)


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        # A container may run as a user who has only a number.
        return "unknown"


def is_unused(folder: Path) -> bool:
    """Whether no one has been added to the data folder. Does not make the folder."""
    if not (folder / FILE_NAME).exists():
        return True
    with Site(folder) as site:
        return not integrity.has_people(site.store)


class Site:
    """An open data folder, and who is acting on it. Safe to share between threads.

    The actor never changes. To act as someone else, pass on the site that ``acting_as`` or signing in returns.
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
        self._actor = user_name()
        self._account: Account | None = None
        self._is_checked = True
        self._last_check = threading.local()
        self.store = Store(folder)
        self.link = Link(self.store)
        self.backlog = Backlog(self.store, lambda: self.now())
        self._vault: tuple[object, Vault] | None = None
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    @property
    def actor(self) -> str:
        """Who the audit log and corrections name: the account, or else the OS user, unless ``acting_as`` said."""
        return account.name if (account := self.account) else self._actor

    def author(self, typed: str) -> str:
        """Returns the name that a correction carries. A typed one counts only where no account is signed in."""
        return self.actor if self._account else names.tidy(typed) or self.actor

    def acting_as(self, actor: str) -> Self:
        """Returns the same open folder under another actor's name. A signed-in account keeps its name and rights."""
        site = copy.copy(self)
        site._actor = actor
        return site

    def signed_in_as(self, account: Account) -> Self:
        """Returns the same open folder with an account's name and rights. ``accounts.sign_in`` checks the password."""
        site = copy.copy(self)
        site._account, site._is_checked, site._last_check = account, True, threading.local()
        return site

    def unchecked(self) -> Self:
        """Returns the same folder and actor with every right, for the inner steps of an act that has been allowed."""
        site = copy.copy(self)
        site._is_checked = False
        return site

    @property
    def account(self) -> Account | None:
        """The account that is signed in, as it is stored now. None for commands, cameras, upkeep and doors."""
        if self._account is None:
            return None
        stored = accounts.ACCOUNTS.one(self.store, uuid=self._account.uuid)
        return stored or replace(self._account, disabled=True)

    def may(self, right: Right, *, person: str | None = None, course: str | None = None) -> bool:
        """Whether ``require`` would allow it."""
        return self._refusal(right, person, course, False) is None

    def require(
        self, right: Right, *, person: str | None = None, course: str | None = None, at_door: bool = False
    ) -> None:
        """Raises ``NotAllowed`` unless the actor has the right, over this person and class (UUIDs) if given.

        ``at_door`` lets a door through as well, for what it needs in order to record.
        """
        if refusal := self._refusal(right, person, course, at_door):
            raise refusal

    def _refusal(
        self, right: Right, person: str | None, course: str | None, at_door: bool
    ) -> NotAllowed | None:
        if not self._is_checked:
            return None
        if not (at_door or right in roles.AT_A_DOOR) and self.is_door:
            return NotAllowed(tr("This station is a door."), tr("Use an office station for that."))
        if (account := self.account) is None:
            return None
        if not self.store.in_transaction:
            self._last_check.role = account.role
        if refusal := roles.refusal(account, right, person):
            return refusal
        if course and (taught := self.classes_in_reach()) is not None:
            return None if course in taught else NotAllowed(tr("That is not one of your classes."))
        if person and (people := self.people_in_reach(right)) is not None and person not in people:
            return NotAllowed(tr("That person is not in your team."))
        return None

    @property
    def is_limited(self) -> bool:
        """Whether the actor's rights reach only their own team and classes."""
        return self._limited_account() is not None

    def _limited_account(self) -> str | None:
        account = self.account if self._is_checked else None
        return account.uuid if account and account.role in roles.LIMITED else None

    def people_in_reach(self, right: Right) -> set[str] | None:
        """Returns the UUIDs of the people over whom the actor has a right, or None if that is everyone."""
        if (account := self._limited_account()) is None:
            return None
        pupils = accounts.pupils(self.store, account) if right in roles.OVER_PUPILS else set()
        return accounts.team(self.store, account) | pupils

    def within_reach(self, right: Right, found: Iterable[T], person_of: Callable[[T], str]) -> list[T]:
        """Returns those items whose person the actor has a right over. ``person_of`` gives an item's UUID."""
        reach = self.people_in_reach(right)
        return [one for one in found if reach is None or person_of(one) in reach]

    def classes_in_reach(self) -> set[str] | None:
        """Returns the UUIDs of the classes that the actor may see, or None if that is all of them."""
        account = self._limited_account()
        return None if account is None else accounts.classes(self.store, account)

    @property
    def station(self) -> membership.Membership | None:
        """This computer's name and role among the stations, or None if it has no server."""
        return membership.get(self.store)

    @property
    def is_door(self) -> bool:
        """Whether this computer is a station that only records people."""
        return bool((station := self.station) and station.is_door)

    def _prepare(self) -> None:
        if settings.get(self.store, "timezone") is None:
            settings.put_if_missing(self.store, "timezone", tzlocal.get_localzone_name() or "UTC")
        self.repeat_erasures()
        self.backlog.flush()

    def repeat_erasures(self) -> None:
        """Carries out erasures that the database lacks: one was cut short, or an older file was put back."""
        if missed := erasures.missed(self.store, erasures.listed(self.folder)):
            # A station whose server is away must still open. Upkeep tries again.
            with suppress(ServerError), self.store.write():
                if found := erasures.apply(self.store, missed):
                    self.acting_as(ROLLBOOK).audit("repeat erasures", people=found)

    @property
    def vault(self) -> "Vault":
        """Encrypts and decrypts faces. It opens on first use, so hours and PINs work without the key."""
        from storage.crypto import keys
        from storage.crypto.vault import Vault

        # Another process may have replaced a lost key, and the old one must then encrypt nothing more.
        record = settings.get(self.store, "key")
        if self._vault is None or self._vault[0] != record:
            vault = Vault(keys.load_or_create(self.store, self.key_folder))
            self._vault = record or settings.get(self.store, "key"), vault
        return self._vault[1]

    def audit(self, action: str, *, person: str | None = None, **facts: object) -> None:
        """Logs an administrative act. Call it inside the act's own ``store.write()``.

        ``action`` is a code that never changes, ``person`` is a UUID, and ``reports.audit_log`` has words for
        each kind of fact. Keep people's names and IDs, and secrets, out of the facts.
        """
        # The transaction may have fetched a change to the account that the act's own check could not yet see.
        account = self.account
        if account and (account.disabled or getattr(self._last_check, "role", account.role) != account.role):
            raise NotAllowed(tr("Your account has just been changed, so nothing was saved."))
        audit.append(self.store, self.now(), self.actor, action, person, facts)

    def close(self) -> None:
        self.backlog.close()
        self.link.close()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
