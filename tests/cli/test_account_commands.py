import click
import pytest

from attendance.access import accounts
from attendance.access.rights import ROLES
from attendance.people import roster


@pytest.fixture(autouse=True)
def typed_password(monkeypatch):
    monkeypatch.setattr(click, "prompt", lambda *_, **__: "typed twice")


def test_accounts_teams_and_teachers_are_set_up_by_command(site, rollbook):
    rollbook("people", "add", "1", "Ana", "--department", "Sales")
    rollbook("people", "add", "2", "Sam", "--department", "Sales")
    rollbook("class", "add", "Maths")
    assert "always be an owner" in rollbook("accounts", "add", "Sam", "--role", "viewer", code=1).err
    assert rollbook("accounts", "add", "Olga", "--role", "owner").out.strip()
    assert not rollbook("accounts", "add", "Sam", "--role", "supervisor", "--person", "2").out
    rollbook("teams", "assign", "sam", "--department", "Sales")
    rollbook("teams", "remove", "2")
    assert rollbook("teams", "list", "--json").rows == [
        {"person_id": "1", "name": "Ana", "supervisor": "Sam"}
    ]
    assert rollbook("accounts", "teachers", "Maths", "Sam", "--json").rows == [{"name": "Sam"}]
    assert [one.name for one in roster.everyone(accounts.sign_in(site, "Sam", "typed twice"))] == ["Ana"]
    rollbook("accounts", "edit", "Sam", "--disable")
    sam = {
        "name": "Sam",
        "role": "supervisor",
        "state": "disabled",
        "person_id": "2",
        "team": 1,
        "classes": "Maths",
    }
    assert rollbook("accounts", "list", "--json").rows[1] == sam
    rollbook("accounts", "edit", "Sam", "--no-person")
    assert rollbook("accounts", "teachers", "Maths", "--none", "--json").rows == []
    assert rollbook("accounts", "list", "--json").rows[1] == sam | {"person_id": None, "classes": ""}
    rollbook("accounts", "edit", "Sam", "--person", "1")
    for role in ROLES:
        rollbook("accounts", "edit", "Sam", "--role", role)
    assert rollbook("accounts", "list", "--json").rows[1]["person_id"] == "1"
    assert "always be an owner" in rollbook("accounts", "edit", "Olga", "--disable", code=1).err


def test_the_password_command_means_the_first_owner(site, rollbook):
    for name in ("Zoe", "Omar"):
        accounts.add(site, accounts.Account(name, "owner"), "the old one")
    rollbook("password")
    assert accounts.sign_in(site, "Zoe", "typed twice") and accounts.sign_in(site, "Omar", "the old one")
    code = rollbook("accounts", "password", "Omar").out
    assert accounts.recover(site, code, "another one")[0].actor == "Omar"
