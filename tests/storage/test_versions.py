import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from attendance import reports
from attendance.access import accounts
from attendance.backup import backups, restoring
from attendance.checkin import pin_punching, punching
from attendance.people import roster
from attendance.site import Site
from storage import integrity, migrations
from storage.backup import portable
from storage.database import Store
from storage.sharing import outbox
from tests.storage.released import make
from tests.support.firm import Firm
from tests.support.firm import contents as shared_contents
from tests.support.kills import next_version

FIXTURES = sorted(Path(__file__).with_name("released").glob("*.db"))
STATIONS = [path for path in FIXTURES if path.stem.endswith("-station")]
RELEASED = [path for path in FIXTURES if path not in STATIONS]
UNRELEASED = []
each_release = pytest.mark.parametrize("fixture", RELEASED, ids=lambda path: path.stem)
each_station = pytest.mark.parametrize("fixture", STATIONS, ids=lambda path: path.stem)


def contents(store):
    return {table.name: list(table.rows) for table in store.db.tables if table.name != "_sqlite_migrations"}


def place(fixture, folder):
    folder.mkdir()
    shutil.copyfile(fixture, folder / "rollbook.db")
    return folder


def owner_of(fixture):
    """What its owner types as a name. The first release had only a password."""
    return "" if fixture.stem == "v1" else "Owner"


def assert_kept(fixture, store):
    """Every row of the fixture is in the store, in its order and with its values."""
    assert integrity.faults(store) == []
    with Store.of_file(fixture, "immutable=1") as released:
        before, after = contents(released), contents(store)
    for table, rows in before.items():
        assert len(after[table]) == len(rows)
        assert all(row.items() <= now.items() for row, now in zip(rows, after[table], strict=True))


def test_each_released_version_has_a_fixture(site):
    assert [path.stem for path in RELEASED] + UNRELEASED == migrations.applied(site.store.db)
    # The first release had no stations.
    assert [path.stem for path in STATIONS] == [f"{path.stem}-station" for path in RELEASED[1:]]


@each_release
def test_a_released_database_opens_whole(fixture, site, tmp_path):
    with Site(place(fixture, tmp_path / "old")) as old:
        assert migrations.schema(old.store.db) == migrations.schema(site.store.db), (
            "Released SQL has changed. Put the change in a new version; "
            "only before a release, run python -m tests.storage.released.make"
        )
        assert_kept(fixture, old.store)
        monday = reports.daily(old, date(2026, 3, 2), date(2026, 3, 2), reports.Who(person_ids=("1",)))
        assert [row["worked_minutes"] for row in monday.records()] == [450]
        kept = old.store.rows("SELECT person_id, name, department FROM frozen_people ORDER BY 1")
        assert kept == [(one.person_id, one.name, one.department) for one in roster.everyone(old)]
        assert accounts.sign_in(old, owner_of(fixture), "example password")
        assert pin_punching.punch(old, "1", "1234", punching.Post("Keypad")).new


@each_release
def test_a_released_database_restores_from_a_portable_backup_and_goes_to_a_server_whole(
    fixture, postgres, tmp_path
):
    portable.write(tmp_path / "backup", "a passphrase", None, {"rollbook.db": fixture}, lambda *_: None)
    restoring.restore(tmp_path / "old", tmp_path / "backup", "a passphrase")
    with (
        Site(tmp_path / "old", key_folder=tmp_path / "keys") as old,
        closing(Firm(postgres, old, tmp_path)) as firm,
    ):
        before = shared_contents(old.store)
        firm.start()
        desk = firm.join("Desk", "office")
        after = shared_contents(desk.store)
        assert [table for table, rows in before.items() if not rows <= after[table]] == []
        assert accounts.sign_in(desk, owner_of(fixture), "example password").account.role == "owner"


@each_station
def test_a_released_station_opens_whole_and_goes_on_recording_without_its_server(fixture, tmp_path):
    with Site(place(fixture, tmp_path / "old")) as old:
        assert_kept(fixture, old.store)
        assert (old.station.name, old.station.role) == ("Office", "office")
        assert outbox.waiting_punches(old.store, old.backlog)[0] == 1
        assert pin_punching.punch(old, "1", "1234", punching.Post("Keypad")).new
        assert outbox.waiting_punches(old.store, old.backlog)[0] == 2


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_a_fixture_fills_every_table_but_holds_no_face_and_nothing_of_a_machine(fixture):
    with Store.of_file(fixture, "immutable=1") as store:
        held = contents(store)
    unfilled = (
        make.FACE_TABLES | make.PASSING_TABLES | (set() if fixture in STATIONS else make.STATION_TABLES)
    )
    assert {table for table, rows in held.items() if not rows} == unfilled & held.keys()
    assert {row["actor"] for row in held["audit"]} == {"admin"}
    assert not any(part in fixture.read_bytes() for part in (b"/tmp", b"/home", b".key", b"JFIF"))


def test_a_backup_is_made_before_a_migration_and_an_older_rollbook_can_go_back_to_it(rollbook, tmp_path):
    folder = place(RELEASED[0], tmp_path / "data")
    with Site(folder) as site:
        roster.save(site, roster.Person("2", "Added since"))
        assert not migrations.migrations.pending(site.store.db)
    [copy] = backups.listing(folder)
    with Store.of_file(copy.path) as backup, Store.of_file(RELEASED[0], "immutable=1") as released:
        assert copy.kind == "before-upgrade" and contents(backup) == contents(released)
    rollbook("restore", copy.path)
    assert len(rollbook("people", "list", "--json").rows) == 2


def test_a_newer_database_is_refused_untouched(rollbook, tmp_path):
    path = tmp_path / "data" / "rollbook.db"
    with next_version():
        Site(path.parent).close()
    before = path.read_bytes(), path.stat().st_mtime_ns
    assert "newer version" in rollbook("people", "list", code=1).err
    assert "newer version" in rollbook("doctor").out
    assert "newer version" in rollbook("restore", path, "--data", tmp_path / "other", code=1).err
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


def test_another_programs_database_is_left_alone(rollbook, tmp_path):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(path := tmp_path / "data" / "rollbook.db")) as db:
        db.execute("CREATE TABLE notes (text)")
    before = path.read_bytes()
    assert "not a Rollbook database" in rollbook("people", "list", code=1).err
    assert path.read_bytes() == before


def test_processes_can_make_and_use_one_folder_at_once(tmp_path):
    script = """import sys, pathlib
from attendance.maintenance import upkeep
from attendance.people import roster
from attendance.site import Site
sys.stdin.read()
with Site(pathlib.Path(sys.argv[1])) as site:
    roster.save(site, roster.Person(sys.argv[2], "Example"))
    assert upkeep.run(site) == []"""
    runs = [
        subprocess.Popen([sys.executable, "-c", script, tmp_path, name], stdin=subprocess.PIPE)
        for name in "abc"
    ]
    for run in runs:
        run.stdin.close()
    assert [run.wait() for run in runs] == [0, 0, 0]
    with Site(tmp_path) as site:
        assert len(roster.everyone(site)) == 3
