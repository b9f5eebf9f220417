"""Signing in, passwords, and the rules that keep a site from losing its owner."""

import shutil
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from attendance.access import accounts
from attendance.access.accounts import Account, WrongPassword
from attendance.access.credentials import FREE_TRIES, Locked
from attendance.classes import courses
from attendance.errors import AttendanceError, ServerError
from attendance.people import roster
from attendance.reports import audit_log
from attendance.roles import NotAllowed, Right
from attendance.site import Site
from storage import kinds
from storage.sharing import membership

PASSWORD = "long enough"


@pytest.fixture
def code(site):
    return accounts.set_password(site, PASSWORD)


def signed_in(site, name, role):
    accounts.add(site, Account(name, role), PASSWORD)
    return accounts.sign_in(site, name, PASSWORD)


def server_goes_away(site):
    def refuse():
        raise ServerError("The server is away.")

    site.store.shared_write = refuse


def test_one_account_needs_no_name_and_two_do(site, code):
    assert not accounts.needs_name(site)
    assert accounts.sign_in(site, "", PASSWORD).account.role == "owner"
    accounts.add(site, Account("Zoë", "viewer"), "another one")
    assert accounts.needs_name(site)
    assert accounts.sign_in(site, " ZOË ", "another one").actor == "Zoë"
    for name, password in (("", PASSWORD), ("Zoë", PASSWORD), ("my secret", "another one")):
        with pytest.raises(WrongPassword, match="name or the password"):
            accounts.sign_in(site, name, password)
    assert site.account is None
    assert "my secret" not in str(audit_log.table(site).rows)


def test_wrong_tries_lock_only_that_account_until_an_owner_sets_its_password(site, code):
    mia = signed_in(site, "Mia", "manager").account
    for _ in range(FREE_TRIES):
        with pytest.raises(WrongPassword):
            accounts.sign_in(site, "Mia", "a guess")
    with pytest.raises(Locked):
        accounts.sign_in(site, "Mia", PASSWORD)
    assert accounts.set_password(accounts.sign_in(site, "Owner", PASSWORD), "a new one", mia) == ""
    assert accounts.sign_in(site, "Mia", "a new one").account == mia


def test_the_released_password_is_the_first_owners(tmp_path):
    (tmp_path / "old").mkdir()
    shutil.copy(Path(__file__).parents[1] / "storage/released/v1.db", tmp_path / "old/rollbook.db")
    with Site(tmp_path / "old") as old:
        owner = accounts.sign_in(old, "", "example password")
        assert [(one.name, one.role) for one in accounts.listing(owner)] == [("Owner", "owner")]
        assert all(map(owner.may, Right))
        before = dict(old.store.rows("SELECT name, hash FROM credentials WHERE person IS NULL"))
        accounts.change_password(owner, "example password", PASSWORD)
        after = dict(old.store.rows("SELECT name, hash FROM credentials WHERE person IS NULL"))
        assert before.keys() == after.keys() and all(before[name] != after[name] for name in before)


def test_there_is_always_an_owner(site):
    with pytest.raises(AttendanceError, match="always be an owner"):
        accounts.add(site, Account("Mia", "manager"), PASSWORD)
    first = signed_in(site, "Olga", "owner")
    for change in ({"role": "manager"}, {"disabled": True}):
        with pytest.raises(AttendanceError, match="always be an owner"):
            accounts.edit(first, replace(first.account, **change))
    second = signed_in(first, "Omar", "owner")
    accounts.edit(first, replace(first.account, role="manager"))
    with pytest.raises(AttendanceError, match="always be an owner"):
        accounts.disable(second, second.account)
    assert [one.role for one in accounts.listing(second)] == ["manager", "owner"]


@pytest.mark.parametrize(
    ("account", "password"),
    [
        (Account("owner", "viewer"), PASSWORD),
        (Account("rollbook", "viewer"), PASSWORD),
        (Account(" ", "viewer"), PASSWORD),
        (Account("Val", "king"), PASSWORD),
        (Account("Val", "viewer", "no one"), PASSWORD),
        (Account("Val", "viewer"), "short"),
    ],
)
def test_a_bad_account_is_not_added(site, code, account, password):
    with pytest.raises(AttendanceError):
        accounts.add(site, account, password)
    assert len(accounts.listing(site)) == 1


def test_a_change_reaches_an_account_that_is_signed_in(site, code):
    mia = signed_in(site, "Mia", "manager")
    accounts.edit(site, replace(mia.account, role="viewer", name="Mia B"))
    assert not mia.may(Right.PEOPLE) and mia.may(Right.REPORTS) and mia.actor == "Mia B"
    accounts.disable(site, mia.account)
    assert not any(map(mia.may, Right))
    with pytest.raises(WrongPassword):
        accounts.sign_in(site, "Mia B", PASSWORD)
    with pytest.raises(WrongPassword):
        accounts.change_password(mia, PASSWORD, "another one")


@pytest.mark.parametrize("change", ["role = 'viewer'", "disabled = 1"])
def test_a_change_that_is_fetched_after_the_check_still_stops_the_act(site, code, change):
    mia = signed_in(site, "Mia", "manager")

    @contextmanager
    def fetch_first():
        with site.store.write_here() as db:
            db.execute(f"UPDATE accounts SET {change} WHERE name = 'Mia'")
        with site.store.write_here() as db:
            yield db

    site.store.shared_write = fetch_first
    with pytest.raises(NotAllowed):
        courses.save(mia, courses.Course("Maths"))
    assert courses.listing(site) == []


def test_each_owner_has_a_recovery_code_and_loses_it_with_the_role(site, code):
    omar, his = accounts.add(site, Account("Omar", "owner"), PASSWORD)
    acting, his = accounts.recover(site, his, "remembered")
    assert acting.account == omar == accounts.sign_in(site, "Omar", "remembered").account
    assert accounts.sign_in(site, "Owner", PASSWORD)
    accounts.edit(site, replace(accounts.edit(site, replace(omar, role="manager")), role="owner"))
    with pytest.raises(AttendanceError, match="not the recovery code"):
        accounts.recover(site, his, "a third one")


def test_anyone_changes_their_own_password_with_the_old_one(site, code):
    val = signed_in(site, "Val", "viewer")
    with pytest.raises(WrongPassword):
        accounts.change_password(val, "a guess", "another one")
    assert accounts.change_password(val, PASSWORD, "another one") == ""
    assert accounts.sign_in(site, "Val", "another one") and accounts.sign_in(site, "Owner", PASSWORD)


def test_signing_in_needs_no_server(site, code):
    server_goes_away(site)
    with pytest.raises(WrongPassword):
        accounts.sign_in(site, "", "a guess")
    assert accounts.sign_in(site, "", PASSWORD).may(Right.REPORTS)
    with pytest.raises(ServerError):
        accounts.recover(site, code, "another one")
    assert accounts.sign_in(site, "", PASSWORD)


def test_a_door_has_its_own_password_and_only_its_own_rights(site, monkeypatch):
    monkeypatch.setattr(
        Site, "station", membership.Membership("Gate", "door", membership.Address("", 0, "", ""))
    )
    server_goes_away(site)
    assert not accounts.has_password(site)
    accounts.recover(site, accounts.set_password(site, "forgotten one"), "remembered")
    accounts.change_password(site, "remembered", PASSWORD)
    door = accounts.sign_in(site, "", PASSWORD)
    assert accounts.has_password(site) and door.account is None
    assert {right for right in Right if door.may(right)} == {Right.THIS_STATION, Right.RECORD}
    assert {name for (name,) in site.store.rows("SELECT name FROM credentials")} == {*kinds.DOOR_SECRETS}
    with pytest.raises(NotAllowed, match=r"is a door.*office station"):
        roster.save(door, roster.Person("1", "Ana"))
