"""Several stations in the window, against a real server."""

import threading
from datetime import timedelta

import psycopg
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from attendance.access import accounts
from attendance.people import roster
from attendance.stations import joining, syncing
from attendance.timekeeping import periods
from storage.sharing import sync_state
from tests.gui import door
from tests.gui.admin_user import Administrator
from tests.support.firm import PASSPHRASE, punch
from tests.support.postgres import PASSWORD, make_certificate


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    """Shortens the waits between tries."""
    monkeypatch.setattr(syncing, "_LOOK_SECONDS", 0.03)
    monkeypatch.setattr(syncing, "_FETCH_SECONDS", {"office": 0.1, "door": 0.1})
    monkeypatch.setattr(syncing, "_RETRY_SECONDS", (0.1,))
    monkeypatch.setattr("gui.sync._WATCH_MS", 30)
    monkeypatch.setattr("gui.sync._REST_MS", 100)


@pytest.fixture
def at(firm, open_window):
    """Opens a window on a station's folder, and returns its user."""
    yield lambda station, **options: Administrator(open_window(on=station, **options))
    # Or the network's threads would be taken for ones that the window left behind.
    firm.network.set("down")
    for thread in threading.enumerate():
        if "_pass_on" in thread.name:
            thread.join()


def add(site, *names):
    return [roster.save(site, roster.Person(name[0], name)) for name in names]


def refused(me, action, message):
    me.click(action)
    assert message in me.top.problem.text()


def give_invitation(me, path, passphrase=PASSPHRASE):
    me.will_choose(path)
    me.click("Choose the invitation…")
    me.type("Passphrase", passphrase)


def station_row(me, name):
    return next((row for row in me.rows("Stations") if row[0] == name), [""] * 8)


def test_connecting_refuses_each_bad_input_and_then_invites_revokes_and_leaves(firm, site, at, tmp_path):
    server, odd = firm.postgres, "a/b @c?%41"
    with server.connect() as admin:
        admin.execute(psycopg.sql.SQL(f'CREATE ROLE "{odd}" LOGIN CREATEROLE PASSWORD {{}}').format(odd))
        admin.execute(f'CREATE DATABASE "{odd}" OWNER "{odd}"')
    with server.connect(firm.database) as admin:
        admin.execute("CREATE TABLE invoices (id int)")
    add(site, "Ana")
    me = at(site)
    me.go("stations")
    me.sees("A server lets several computers")
    me.click("Connect to a server…")
    refused(me, "Connect", "Fill in the server")
    firm.network.set("down")
    me.fill(Server=f"127.0.0.1:{firm.network.port}", Database=odd, Login=odd, Password="wrong")
    refused(me, "Connect", "cannot be reached")
    me.fill(Server="localhost", Port=str(server.port))
    refused(me, "Connect", "refused the login or its password")
    me.fill(Password=odd)
    me.will_choose(make_certificate(tmp_path / "other.crt"))
    me.click("Choose the certificate…")
    refused(me, "Connect", "is not trusted")
    me.will_choose(server.certificate)
    me.click("Choose the certificate…")
    me.fill(Server=server.url(firm.database, "localhost").replace("owner", "wrong"), Password=PASSWORD)
    refused(me, "Connect", "is not empty")
    assert site.station is None
    me.fill(Server="localhost", Password=odd)
    me.click("Connect")
    me.until(lambda: station_row(me, "Office (this computer)")[1:3] == ["Office", "Online"])
    with server.connect(odd) as admin:
        assert admin.execute("SELECT name FROM rollbook.people").fetchall() == [("Ana",)]

    me.click("Invite…")
    me.fill(Name="Gate", Passphrase=PASSPHRASE, Passphrase_again="another")
    refused(me, "Save the invitation…", "not the same")
    me.fill(Passphrase_again=PASSPHRASE)
    refused(me, "Save the invitation…", "other computers reach")
    me.type("Server's name", "localhost")
    me.will_choose(path := tmp_path / "gate.invitation")
    me.click("Save the invitation…")
    me.sees("Delete the file")
    me.click("OK")
    me.until(lambda: station_row(me, "Gate")[2] == "Invited")
    joining.join(gate := firm.open("gate"), path, PASSPHRASE)
    gate.now = lambda: site.now() + timedelta(minutes=10)
    syncing.once(gate)
    me.until(lambda: station_row(me, "Gate")[6] == "10 min fast")
    me.select("Stations", "Gate")
    me.click("Revoke…")
    me.click("Revoke")
    me.until(lambda: station_row(me, "Gate")[2] == "Revoked")
    me.click("Leave the server…")
    me.click("Leave the server")
    me.sees("This computer works on its own")
    assert site.station is None


def test_a_door_joins_from_the_welcome_screen_and_joins_again_once_revoked(firm, site, at):
    [ana] = add(site, "Ana")
    firm.start()
    used, gate = firm.invite("Other", "door"), firm.open("gate")
    joining.join(firm.open("other"), used, PASSPHRASE)
    me, path = at(gate, set_up=False), firm.invite("Gate", "door")
    me.click("Join with an invitation…")
    give_invitation(me, used)
    refused(me, "Join", "has been used, has expired")
    give_invitation(me, path, "not the passphrase")
    refused(me, "Join", "passphrase")
    assert gate.station is None
    give_invitation(me, path)
    me.click("Join")
    me.sees("Choose this door's password")
    me.fill(Password=me.password, Password_again=me.password)
    me.click("Save")
    me.click("I have kept it")
    door.choose(me.find("Camera", QComboBox), "Video file or folder")
    me.type("Video or folder", str(door.film(gate, 1)))
    me.click("Save and open the kiosk")
    me.sees("Face not recognised")
    punch(gate, ana)
    me.until(lambda: firm.on_server("SELECT uuid FROM punches"))

    joining.revoke(site, "Gate")
    me.sees("the office does not get its punches")
    me.until(lambda: me.window.context.sync.failure)
    sync_state.update(gate.store, contact_at=int((site.now() - timedelta(31)).timestamp()))
    me.sees("Faces are not being recorded just now. Use your ID and PIN")
    assert "Face not recognised" not in me.text()
    punch(gate, ana, site.now() + timedelta(hours=1))
    me.unlock()
    me.go("stations")
    me.sees("It may have been revoked")
    me.until(lambda: me.find("Waiting punches").text() == "1")
    me.click("Join again…")
    give_invitation(me, firm.invite("Gate", "door"))
    me.click("Join")
    me.until(lambda: me.find("Waiting punches").text() == "0" and "revoked" not in me.text())
    assert len(firm.on_server("SELECT uuid FROM punches")) == 2


def test_a_folder_that_holds_people_does_not_join(firm, at):
    firm.start()
    add(other := firm.open("other"), "Ana")
    me = at(other, set_up=False)
    me.click("Join with an invitation…")
    give_invitation(me, firm.invite("Desk", "office"))
    refused(me, "Join", "already holds people")
    assert other.station is None and len(roster.everyone(other)) == 1


def test_an_office_that_joined_by_command_fetches_and_never_shows_first_run(firm, site, at):
    firm.start()
    joining.join(desk := firm.open("desk"), firm.invite("Desk", "office", remote=True), PASSPHRASE)
    firm.network.set("down")
    me = at(desk, set_up=False)
    me.sees("Fetching from the server…")
    me.sees("cannot be reached")
    me.click("Change the server's address…")
    me.type("Server", f"127.0.0.1:{firm.postgres.port}")
    me.click("Save")
    me.sees("This organisation has no owner yet")
    accounts.set_password(site, me.password)
    me.sees("Rollbook is locked")


def test_what_other_stations_do_reaches_the_pages_and_leaves_a_selection_alone(firm, site, at):
    ana, *_ = add(site, "Ana", "Ben", "Cy")
    firm.start()
    gate, desk = firm.join("Gate", "door"), firm.join("Desk", "office")
    me = at(site)
    punch(gate, ana)
    syncing.once(gate)
    me.until(lambda: "In" in me.row("Today", "Ana"))
    me.go("people")
    me.select("People", "Ana")
    table = me.select("People", "Cy", Qt.KeyboardModifier.ControlModifier)
    add(desk, "Dee")
    me.until(lambda: len(me.rows("People")) == 4)
    assert [one.person.name for one in table.selected()] == ["Ana", "Cy"]

    changes = []
    me.window.context.changed.connect(lambda: changes.append(1))
    me.go("today")
    gate.now = lambda: site.now() + timedelta(minutes=10)
    syncing.once(gate)
    me.sees("The clock of Gate is 10 minutes ahead")
    assert changes == []
    firm.on_server(
        "UPDATE stations SET seen_at = seen_at - interval '1 hour', changed = DEFAULT WHERE name = 'Gate'"
    )
    me.sees("Gate has not been heard from since")

    me.go("people")
    me.open("People", "Ben")
    me.menu("More", "Delete entirely…")
    me.click("Delete entirely")
    me.sees("have not confirmed the latest erasure yet: Desk, Gate")
    me.click("OK")
    me.go("stations")
    syncing.once(desk)
    me.sees("have not confirmed the latest erasure yet: Gate.")


def test_a_period_closes_without_a_station_only_by_name(firm, site, at):
    firm.start()
    for name in ("Back", "Gate"):
        joining.join(firm.open(name), firm.invite(name, "door"), PASSPHRASE)
    syncing.once(site)
    me = at(site)
    me.go("payroll")
    me.tab("Pay periods")
    me.click("Close a period…")
    refused(me, "Close the period", "may hold punches from it: Back, Gate.")
    me.click("Go on without Back")
    refused(me, "Close the period", "may hold punches from it: Gate.")
    assert periods.listing(site) == []
    me.click("Go on without Gate")
    me.click("Close the period")
    assert len(periods.listing(site)) == 1


def test_with_the_server_away_a_form_keeps_what_was_typed(firm, site, at, monkeypatch):
    accounts.set_password(site, Administrator.password)
    firm.start()
    desk, threads, talking = firm.join("Desk", "office", remote=True), set(), type(site.link).talking
    monkeypatch.setattr(
        type(site.link), "talking", lambda link: threads.add(threading.current_thread()) or talking(link)
    )
    me = at(desk)
    me.go("people")
    firm.network.set("down")
    me.sees("shared records are read-only")
    me.click("Add a person")
    me.fill(Name="Ana", ID="1")
    refused(me, "Save", "Nothing was saved")
    assert me.find("Name").text() == "Ana"
    me.until(lambda: me.top.height() >= me.top.heightForWidth(me.top.width()))
    firm.network.set("up")
    me.click("Save")
    me.until(lambda: "read-only" not in me.text() and me.rows("People"))
    assert firm.on_server("SELECT name FROM people") == [("Ana",)]
    assert threads and threading.main_thread() not in threads
