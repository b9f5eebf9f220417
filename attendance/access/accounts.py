"""Accounts: signing in, their passwords, and whom each supervises or teaches.

A door has no accounts. There, the functions for signing in and for passwords use the door's own password.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from attendance import edits, names, roles
from attendance.access import credentials, passwords, teacher_names
from attendance.errors import AttendanceError
from attendance.site import ROLLBOOK, Right, Site
from resources.language import mark, tr
from storage import kinds
from storage.backlog import Audited
from storage.tables import people
from storage.tables.access import accounts as stored
from storage.tables.access import credentials as stored_credentials
from storage.tables.access.accounts import ACCOUNTS, TEACHING, TEAMS, Teaching, TeamMember
from storage.tables.access.accounts import Account as Account
from storage.tables.people import Person
from storage.tables.school.classes import COURSES, Course

FIRST_OWNER = "Owner"


class WrongPassword(AttendanceError):
    """The name or the password is wrong."""


class _Secrets(NamedTuple):
    """The names under which a password and its recovery code are stored."""

    password: str
    code: str


def _secrets_of(account: Account | None) -> _Secrets:
    """Returns where an account's secrets are stored, or with None the door's."""
    if account is None:
        return _Secrets(*kinds.DOOR_SECRETS)
    if account.uuid == "v1-owner":
        return _Secrets("administrator", "recovery code")
    return _Secrets(f"password {account.uuid}", f"recovery code {account.uuid}")


def _enabled(site: Site) -> list[Account]:
    return ACCOUNTS.find(site.store, disabled=False)


def _owners(site: Site) -> list[Account]:
    return ACCOUNTS.find(site.store, disabled=False, role="owner")


def has_password(site: Site) -> bool:
    """Whether there is anything to sign in to: an owner, or at a door its own password."""
    if site.is_door:
        return stored_credentials.get(site.store, _secrets_of(None).password) is not None
    return bool(_owners(site))


def needs_name(site: Site) -> bool:
    """Whether signing in takes a name. With one account, and at a door, the password is enough."""
    return not site.is_door and len(_enabled(site)) > 1


def sign_in(site: Site, name: str, password: str) -> Site:
    """Returns the site with the account's rights. Raises ``WrongPassword``, or ``Locked`` after too many.

    It needs no server, and works on a full or read-only disk.
    """
    enabled, at_door = _enabled(site), site.is_door
    account = None
    if not at_door:
        account = enabled[0] if len(enabled) == 1 and not name.strip() else names.named(enabled, name)
    acting = site.signed_in_as(account) if account else site.acting_as(site.actor)
    tried = [_secrets_of(account).password] if account or at_door else []
    opened = credentials.check(site, tried, passwords.as_typed_anywhere(password))
    # An unknown name stays out of the log, since it may be a password typed in the wrong box.
    site.backlog.add(Audited(site.now(), acting.actor, mark("unlock") if opened else mark("wrong password")))
    if not opened:
        either = tr("The name or the password is wrong.")
        raise WrongPassword(either if name.strip() or needs_name(site) else tr("That is not the password."))
    return acting


def set_password(site: Site, password: str, account: Account | None = None) -> str:
    """Sets an account's password without the old one, and lifts any lock.

    With no account it sets the door's, or the first owner's, who is added if there is none.
    Returns a new recovery code, seen only this once, or "" for an account that is not an owner.
    """
    is_doors = account is None and site.is_door
    right = Right.THIS_STATION if is_doors else Right.ACCOUNTS
    site.require(right)
    if is_doors:
        return _store_password(site, None, password, mark("set password"))
    with site.store.write():
        site.require(right)
        account = account or next(iter(_owners(site)), None) or _save(site, Account(FIRST_OWNER, "owner"))
        return _store_password(site, _stored(site, account), password, mark("set password"))


def change_password(site: Site, old: str, new: str) -> str:
    """Changes the password of whoever is signed in. Returns what ``set_password`` does."""
    passwords.check_form(new)
    account = site.account
    site = sign_in(site, account.name if account else "", old)
    return _store_password(site, site.account, new, mark("set password"))


def recover(site: Site, code: str, new_password: str) -> tuple[Site, str]:
    """Sets the password of the owner or door whose recovery code this is.

    Returns the site, signed in, and a new code.
    """
    passwords.check_form(new_password)
    holders: list[Account | None] = [None] if site.is_door else [*_owners(site)]
    holder_of = {_secrets_of(holder).code: holder for holder in holders}
    if opened := credentials.check(site, list(holder_of), passwords.plain_code(code)):
        account, used = holder_of[opened[0]], _hash(site, opened[0])
        with site.store.write_to("credentials", opened[0]):
            # Another station may have used or replaced the code.
            if _hash(site, opened[0]) == used:
                acting = site.signed_in_as(account) if account else site.acting_as(site.actor)
                return acting, _store_password(acting, account, new_password, mark("recover password"))
    site.backlog.add(Audited(site.now(), site.actor, mark("wrong recovery code")))
    raise AttendanceError(tr("That is not the recovery code. Only the newest one works."))


def _hash(site: Site, name: str) -> str | None:
    held = stored_credentials.get(site.store, name)
    return held.hash if held else None


def _store_password(site: Site, account: Account | None, password: str, action: str) -> str:
    secrets = _secrets_of(account)
    hashes, code = {secrets.password: passwords.hashed(password)}, ""
    if account is None or account.role == "owner":
        code = passwords.new_code()
        hashes[secrets.code] = credentials.HASHER.hash(passwords.plain_code(code))
    with site.store.write_to("credentials", secrets.password):
        for name, hashed in hashes.items():
            stored_credentials.put(site.store, name, hashed, None)
        site.audit(action, account=account and account.name)
    return code


def listing(site: Site) -> list[Account]:
    """Returns all accounts, disabled ones too, the oldest first."""
    site.require(Right.ACCOUNTS)
    return ACCOUNTS.find(site.store)


def require(site: Site, name: str) -> Account:
    return names.require(listing(site), name, tr("There is no account called {name}."))


def add(site: Site, account: Account, password: str) -> tuple[Account, str]:
    """Adds an account. Returns it, with its recovery code if it is an owner. The first must be one."""
    site.require(Right.ACCOUNTS)
    with site.store.write():
        site.require(Right.ACCOUNTS)
        if ACCOUNTS.one(site.store, uuid=account.uuid):
            raise AttendanceError(tr("That account has been added already."))
        account = _save(site, account)
        return account, _store_password(site, account, password, mark("set password"))


def edit(site: Site, account: Account) -> Account:
    """Saves the fields that were edited: the name, the role, whose hours are its own, and whether it is disabled."""
    site.require(Right.ACCOUNTS)
    with site.store.write():
        site.require(Right.ACCOUNTS)
        return _save(site, edits.merged(account, _stored(site, account), account.name))


def disable(site: Site, account: Account, disabled: bool = True) -> Account:
    """Takes all rights from an account, or gives them back. It is never deleted, as the log names it."""
    site.require(Right.ACCOUNTS)
    return edit(site, replace(_stored(site, account), disabled=disabled))


def _stored(site: Site, account: Account) -> Account:
    if found := ACCOUNTS.one(site.store, uuid=account.uuid):
        return found
    raise AttendanceError(tr("There is no account called {name}.").format(name=account.name))


def _save(site: Site, account: Account) -> Account:
    known = ACCOUNTS.one(site.store, uuid=account.uuid)
    others = [*ACCOUNTS.find(site.store), Account(ROLLBOOK, "viewer")]
    account = replace(account, name=names.free_name(account, others))
    if account.role not in roles.RIGHTS:
        raise AttendanceError(tr("Give one of {choices}.").format(choices=", ".join(roles.RIGHTS)))
    if account.person:
        _require_person(site, account.person)
    if account.role != "owner" or account.disabled:
        if all(owner.uuid == account.uuid for owner in _owners(site)):
            raise AttendanceError(tr("There must always be an owner."), tr("Add another owner first."))
        stored_credentials.delete(site.store, _secrets_of(account).code)
    if account != known:
        site.audit(
            mark("edit account") if known else mark("add account"),
            account=account.name,
            role=account.role,
            code=account.disabled and mark("disabled"),
            was=known and known.name != account.name and known.name,
        )
        # Unchecked, since an owner may be giving up that role.
        with teacher_names.following(site.unchecked(), take_away=False):
            stored.save(site.store, account, site.now())
    return account.as_stored()


def _require_person(site: Site, uuid: str) -> None:
    if people.by_uuid(site.store, uuid) is None:
        raise edits.Removed(tr("That person has been deleted in the meantime, so nothing was saved."))


def leaders(site: Site) -> list[Account]:
    """Returns the accounts that can be given a team or a class: all but viewers and the disabled."""
    site.require(Right.PEOPLE)
    return [account for account in _enabled(site) if account.role != "viewer"]


def _require_leader(site: Site, account: Account) -> None:
    if account.uuid not in {leader.uuid for leader in leaders(site)}:
        cause = tr("{name} is a viewer or is disabled, and so cannot have a team or a class.")
        raise AttendanceError(cause.format(name=account.name))


def supervisors(site: Site) -> dict[str, Account]:
    """Returns the supervisor of each person who has one, by the person's UUID."""
    site.require(Right.NAMES)
    by_uuid = {account.uuid: account for account in ACCOUNTS.find(site.store)}
    members = site.within_reach(Right.NAMES, TEAMS.find(site.store), lambda member: member.person)
    return {member.person: by_uuid[member.account] for member in members}


def set_supervisors(site: Site, team: Iterable[Person], account: Account | None) -> None:
    """Puts people in an account's team, or with None in no team."""
    site.require(Right.PEOPLE)
    with site.store.write():
        if account:
            _require_leader(site, account)
        before = {member.person: member.account for member in TEAMS.find(site.store)}
        for person in team:
            _require_person(site, person.uuid)
            if before.get(person.uuid) == (account and account.uuid):
                continue
            if account:
                TEAMS.save(site.store, [TeamMember(person.uuid, account.uuid)])
                site.audit("set supervisor", person=person.uuid, account=account.name)
            else:
                TEAMS.delete(site.store, person=person.uuid)
                site.audit("remove supervisor", person=person.uuid)


def teachers(site: Site, course: Course) -> list[Account]:
    site.require(Right.NAMES, course=course.uuid)
    teaching = {row.account for row in TEACHING.find(site.store, course=course.uuid)}
    return [account for account in ACCOUNTS.find(site.store) if account.uuid in teaching]


def set_teachers(site: Site, course: Course, wanted: Iterable[Account]) -> None:
    """Makes these accounts, and no others, the teachers of a class."""
    site.require(Right.CLASSES)
    with site.store.write():
        if COURSES.one(site.store, uuid=course.uuid) is None:
            raise edits.Removed(tr("It has been removed in the meantime, so nothing was saved."))
        before, after = ({a.uuid: a for a in group} for group in (teachers(site, course), wanted))
        for uuid, account in (before | after).items():
            if uuid not in before:
                _require_leader(site, account)
                TEACHING.save(site.store, [Teaching(course.uuid, uuid)])
                site.audit("add teacher", name=course.name, account=account.name)
            elif uuid not in after:
                TEACHING.delete(site.store, course=course.uuid, account=uuid)
                site.audit("remove teacher", name=course.name, account=account.name)
