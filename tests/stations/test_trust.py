"""What the server allows a station's own login, and what a door holds."""

from datetime import date, timedelta

import psycopg
import pytest

from attendance.access import accounts, pins
from attendance.checkin import punching
from attendance.checkin.punching import Post
from attendance.errors import ServerError
from attendance.people import roster
from attendance.people.roster import Person
from attendance.reports import audit_log
from attendance.schedules import leave
from attendance.schedules.leave import Leave
from attendance.stations import joining, syncing
from attendance.timekeeping import corrections
from storage.sharing import invitations, shapes
from storage.tables import punches, settings
from storage.tables.punches import Punch
from tests.privacy.traces import present
from tests.support.firm import PASSPHRASE, punch

PRIVATE = "a private matter"
REFUSED = psycopg.errors.InsufficientPrivilege
ADD_PUNCH = """INSERT INTO punches (uuid, station, person, at, method, direction, camera, void, author, reason,
    recorded_at, corrects, room) VALUES (gen_random_uuid(), %s, %s, now(), %s, 'in', '', 0, '', '', now(), %s, '')"""


@pytest.fixture
def ana(firm):
    office = firm.start()
    accounts.set_password(office, "the owner's own")
    person = roster.save(office, Person("1", "Ana", f"{PRIVATE} dept", f"{PRIVATE}@example.org"))
    pins.set_pin(office, person, "1234")
    leave.save(office, Leave(person.uuid, "sick", date(2030, 1, 1), date(2030, 1, 2), note=PRIVATE))
    corrections.add(office, person, office.now() - timedelta(hours=2), PRIVATE)
    punch(office, person, office.now() - timedelta(days=10), camera=PRIVATE)
    return person


def all_it_can_read(firm, login):
    """Every value, of every column of every table, that a login is given."""
    found = []
    columns = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'rollbook'"
    for table, column in firm.on_server(columns):
        try:
            found += [value for (value,) in login.execute(f'SELECT "{column}"::text FROM {table}')]
        except REFUSED:
            continue
    return found


def test_a_door_is_given_only_what_it_needs_and_holds_no_more(firm, ana):
    door = firm.join("Door", "door")
    login = firm.login_of(door)
    with pytest.raises(REFUSED):
        login.execute("SELECT note FROM leave")
    seen = " ".join(filter(None, all_it_can_read(firm, login)))
    assert "Ana" in seen and PRIVATE not in seen and seen.count("$argon2") == 1
    assert PRIVATE in " ".join(filter(None, all_it_can_read(firm, firm.login_of(firm.office))))
    assert present([b"Ana"], door.folder) and not present([PRIVATE.encode()], door.folder)
    assert door.store.rows("SELECT person FROM credentials") == [(ana.uuid,)]


def test_the_server_refuses_a_door_every_edit(firm, ana):
    door = firm.join("Door", "door")
    login, me = firm.login_of(door), settings.station(door.store)
    for table in (
        "organisation",
        "editions",
        "logins",
        "tombstones",
        *(shape.name for shape in shapes.on_server()),
    ):
        for sql in (f"DELETE FROM {table}", f"TRUNCATE {table}", f"DROP TABLE {table}"):
            with pytest.raises(REFUSED):
                login.execute(sql)
    for shape in shapes.on_server():
        for column in set(shape.columns) - set(shape.sharing.merged if shape.sharing.door_changes else ()):
            with pytest.raises(REFUSED):
                login.execute(f'UPDATE {shape.name} SET "{column}" = NULL')
        if not shape.sharing.door_adds:
            with pytest.raises(REFUSED):
                login.execute(f"INSERT INTO {shape.name} DEFAULT VALUES")
    [(corrected,)] = login.execute("SELECT uuid FROM punches").fetchall()
    for method, corrects in (("manual", None), ("import", None), ("face", corrected)):
        with pytest.raises(REFUSED):
            login.execute(ADD_PUNCH, [me, ana.uuid, method, corrects])
    for call in (
        "start_change()",
        "start_mending(1)",
        "invite('x', 'x', 'office', 'x', 1)",
        "add_station('x', 'x', 'office', 'x', 1)",
    ):
        with pytest.raises(REFUSED):
            login.execute(f"SELECT {call}")
    with pytest.raises(ServerError, match="is a door"), door.store.write():
        pass


def test_a_door_cannot_be_another_station(firm, ana):
    door, other = firm.join("Door", "door"), firm.join("Other door", "door")
    punching.queue(other, Post("Gate").sighting(other.now(), ana.uuid, "neural", 0.5))
    syncing.once(other)
    login, theirs = firm.login_of(door), settings.station(other.store)
    for sql, values in (
        (ADD_PUNCH, [theirs, ana.uuid, "face", None]),
        (
            "INSERT INTO audit (uuid, station, at, actor, action, detail) VALUES ('x', %s, now(), '', '', '')",
            [theirs],
        ),
        (
            "INSERT INTO uptime (uuid, station, camera, since, until) VALUES ('x', %s, '', now(), now())",
            [theirs],
        ),
        ("SELECT revoke_station(%s)", [theirs]),
        (f"SET ROLE {other.station.address.user}", None),
        (f"SET ROLE {firm.office.station.address.user}", None),
        ("SELECT * FROM stations", None),
    ):
        with pytest.raises(REFUSED):
            login.execute(sql, values)
    assert login.execute("UPDATE sightings SET state = 'dismissed'").rowcount == 0
    assert login.execute(ADD_PUNCH, [settings.station(door.store), ana.uuid, "face", None]).rowcount == 1
    door.acting_as("Owner").audit("add person")
    firm.sync()
    assert "Owner (Door)" in [row[1] for row in audit_log.table(firm.office).rows]


def test_what_the_server_would_refuse_holds_up_no_other_punch(firm, ana):
    door = firm.join("Door", "door")
    punches.append(door.store, [Punch(door.now(), ana.uuid, "manual")], door.now())
    made = punch(door, ana, door.now() - timedelta(hours=1))
    firm.sync()
    assert firm.on_server("SELECT uuid FROM punches WHERE station = %s", settings.station(door.store)) == [
        (made.uuid,)
    ]


@pytest.mark.parametrize("role", ["door", "office"])
def test_a_revoked_login_gets_nothing(firm, ana, role):
    station = firm.join("Stolen", role)
    login = firm.login_of(station)
    joining.revoke(firm.office, "stolen")
    with pytest.raises(psycopg.OperationalError):
        login.execute("SELECT 1")
    with pytest.raises(psycopg.OperationalError):
        firm.login_of(station)
    made = punch(station, ana)
    with pytest.raises(ServerError, match="no longer accepts"):
        syncing.once(station)
    assert firm.on_server("SELECT 1 FROM punches WHERE uuid = %s", made.uuid) == []
    # As on a server that trusts every local login, or if a session had outlived the revoking.
    firm.on_server(f"ALTER ROLE {station.station.address.user} LOGIN PASSWORD 'again'")
    with firm.postgres.connect(firm.database, station.station.address.user, "again") as login:
        login.execute("SET search_path = rollbook")
        assert all_it_can_read(firm, login) == []
        with pytest.raises(REFUSED):
            login.execute(ADD_PUNCH, [settings.station(station.store), ana.uuid, "face", None])


def test_an_invitations_login_reads_nothing(firm, ana):
    invitation = invitations.read(firm.invite("Desk", "office"), PASSPHRASE, {})
    with firm.postgres.connect(
        firm.database, invitation.membership.address.user, invitation.password
    ) as login:
        login.execute("SET search_path = rollbook")
        assert all_it_can_read(firm, login) == []


def test_a_reporting_login_reads_the_tables_that_it_is_granted(firm, ana):
    firm.sync()
    name = f"{firm.database}_reports"
    firm.on_server(f"CREATE ROLE {name} LOGIN PASSWORD 'read'; GRANT USAGE ON SCHEMA rollbook TO {name}")
    firm.on_server(f"GRANT SELECT ON people, punches TO {name}")
    with firm.postgres.connect(firm.database, name, "read") as login:
        query = (
            "SELECT name, count(*) FROM rollbook.punches JOIN rollbook.people p ON p.uuid = person GROUP BY 1"
        )
        assert login.execute(query).fetchall() == [("Ana", 2)]


def test_a_door_forgets_old_punches_once_they_are_sent(firm, ana):
    door = firm.join("Door", "door")
    start = door.now()
    for days in (50, 10):
        door.now = lambda days=days: start - timedelta(days)
        punch(door, ana, camera=f"{days} days")
    door.now = lambda: start
    firm.sync()
    assert {camera for (camera,) in door.store.rows("SELECT camera FROM punches")} == {"", "10 days"}
    assert firm.office.store.rows("SELECT count(*) FROM punches") == [(4,)]
