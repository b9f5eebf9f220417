"""Restoring over a damaged database loses only what the damage took. No restore shortens the audit log."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date, time, timedelta

import pytest

from attendance import settings
from attendance.access import accounts, pins
from attendance.backup import backups, restoring
from attendance.checkin import cameras
from attendance.classes import courses, marks, meetings, timetable
from attendance.faces.samples import mark_twins
from attendance.people import roster
from attendance.schedules import assignments, leave, shifts
from attendance.site import Site
from attendance.timekeeping import corrections, exceptions, periods
from storage import integrity
from storage.sharing import shapes
from storage.tables.hours.schedules import LEAVE, Leave, Shift
from storage.tables.school.classes import Course
from tests.privacy.traces import damage, ruin
from tests.support.firm import contents

MONDAY, TUESDAY = date(2021, 2, 1), date(2021, 2, 2)
ADDRESS = "rtsp://admin:hunter2@camera.invalid/1"


@pytest.fixture
def data(tmp_path):
    """A data folder that has changed in every way since its daily backup, which is beside it."""
    with Site(tmp_path / "data", key_folder=tmp_path / "keys") as site:
        ana, ben = (roster.save(site, roster.Person(id_, name)) for id_, name in (("1", "Ana"), ("2", "Ben")))
        accounts.set_password(site, "the old password")
        pins.set_pin(site, ana, "1111")
        mark_twins(site, ana, ben)
        leave.save(site, Leave(ana.uuid, "annual", MONDAY, MONDAY))
        dropped = courses.save(site, Course("Dropped"))
        shutil.copy(backups.make_daily(site), tmp_path / "daily")

        cy = roster.save(site, roster.Person("3", "Cy"))
        roster.save(site, replace(ana, person_id="spare"))
        roster.save(site, replace(ben, person_id="1", department="Sales"))
        accounts.set_password(site, "the new password")
        pins.set_pin(site, ana, "2222")
        mark_twins(site, ana, ben, alike=False)
        settings.ORGANISATION.set(site, "Example Ltd")
        cameras.save(site, cameras.pointed_at(site, cameras.ListedCamera("Door"), ADDRESS))
        leave.remove(site, ana, MONDAY, MONDAY)
        leave.save(site, Leave(cy.uuid, "sick", MONDAY, MONDAY))
        assignments.assign(site, shifts.add(site, Shift("Day", time(9), time(17))), [ana, cy], MONDAY)
        courses.remove(site, dropped)
        course = courses.save(site, Course("First aid"))
        courses.join(site, course, [ben], MONDAY)
        timetable.add(site, course, (0,), time(10), time(11), MONDAY)
        marks.mark(site, meetings.find(site, course, MONDAY), [ben], "late", "bus")
        corrections.add(site, ana, site.now() - timedelta(hours=1), "forgot")
        exceptions.acknowledge(site, exceptions.between(site, MONDAY, TUESDAY), "seen")
        periods.close(site, MONDAY, TUESDAY)
    return tmp_path / "data"


def held(data):
    """Everything but the entries that a restore itself makes."""
    with Site(data) as site:
        assert integrity.faults(site.store) == []
        found = contents(site.store)
    action = shapes.named("audit").columns.index("action")
    return found | {"audit": {row for row in found["audit"] if row[action] != "restore backup"}}


def restore(data, name="daily"):
    return " ".join(map(str, restoring.restore(data, data.with_name(name)).notes))


@pytest.mark.parametrize("part", ["punches_by_time", "sqlite_autoindex_leave_1", "_sqlite_migrations"])
def test_a_rescue_keeps_every_change_that_the_damage_missed(data, part):
    before = held(data)
    damage(data, part)
    assert "again" not in restore(data).replace("Enrol people again", "")
    assert held(data) == before
    with Site(data) as site:
        assert cameras.source_of(site, *cameras.listing(site)) == ADDRESS


def test_a_rescue_reads_a_database_of_the_first_release(data, as_version_1, tmp_path):
    for path in (data / "rollbook.db", tmp_path / "daily", *data.glob("backups/*.db")):
        as_version_1(path)
    upgraded = held(shutil.copytree(data, tmp_path / "sound"))
    damage(data, "punches_by_time")
    restore(data)
    assert held(data) == upgraded and upgraded["marks"] and upgraded["frozen_days"]


@pytest.mark.parametrize(
    ("table", "named", "as_in_backup"),
    [
        ("leave", "Leave", {"leave"}),
        ("shifts", "Schedules", {"shifts", "assignments"}),
        ("frozen_days", "Closed pay periods", {"periods", "frozen_days", "frozen_people"}),
    ],
)
def test_a_table_that_cannot_be_read_stays_as_in_the_backup_and_is_named(data, table, named, as_in_backup):
    before = held(data)
    restoring.restore(data.with_name("then"), data.with_name("daily"))
    then = held(data.with_name("then"))
    damage(data, table)
    assert f"since the backup, in: {named}." in restore(data)
    assert held(data) == before | {name: then[name] for name in as_in_backup}


def test_a_garbled_key_removes_nothing_from_the_backup(data):
    with Site(data) as site:
        shutil.copy(backups.make_daily(site), data.with_name("later"))
        [sick] = LEAVE.find(site.store)
    ruin(
        data / "rollbook.db",
        (data / "rollbook.db").read_bytes().index(f"{sick.uuid}{sick.person}".encode()),
        4,
    )
    assert "in: Leave." in restore(data, "later")
    with Site(data) as site:
        assert LEAVE.find(site.store) == [sick]


def test_the_spare_brings_an_older_backup_up_to_date_when_the_database_is_gone(data):
    with Site(data) as site:
        backups.make_daily(site)
    before = held(data)
    (data / "rollbook.db").unlink()
    assert "have to be made again" in restore(data)
    assert held(data) == before


def test_a_damaged_database_that_is_older_than_the_backup_undoes_nothing(data, tmp_path):
    stale = shutil.copytree(data, tmp_path / "stale")
    with Site(data) as site:
        leave.save(site, Leave(roster.require(site, "3").uuid, "annual", date(2021, 3, 1), date(2021, 3, 1)))
        shutil.copy(backups.make_daily(site), tmp_path / "later")
    damage(stale, "punches_by_time")
    restore(stale, "later")
    assert held(stale) == held(data)


def test_every_table_that_a_rescue_takes_has_a_name_for_the_user():
    named = {table for tables in restoring._PARTS.values() for table in tables}
    tables = {shape.name for shape in shapes.of_kind("fact", "shared")}
    assert tables - named == {"punches", "consents", "samples", "erasures"}


@pytest.mark.parametrize("version", [1, 2])
def test_a_restore_keeps_the_audit_entries_made_since_the_backup(data, as_version_1, version):
    if version == 1:
        for path in (data / "rollbook.db", data.with_name("daily")):
            as_version_1(path)

    def actions():
        with closing(sqlite3.connect(data / "rollbook.db")) as db:
            return [action for (action,) in db.execute("SELECT action FROM audit ORDER BY id")]

    before = actions()
    restore(data)
    assert actions() == [*before, "restore backup"]
    with Site(data) as site:
        assert [one.kind for one in LEAVE.find(site.store)] == ["annual"]


@pytest.mark.parametrize("part", ["punches_by_time", "audit"])
def test_a_database_that_is_behind_the_backup_takes_none_of_its_records_away(data, part):
    with Site(data) as site:
        shutil.copy(backups.make_daily(site), data.with_name("newer"))
    newer = held(data)
    restore(data)
    damage(data, part)
    assert "have to be made again" in restore(data, "newer")
    now = held(data)
    assert [now[table] for table in ("leave", "periods")] == [newer["leave"], newer["periods"]]
