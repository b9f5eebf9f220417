import os
import shutil
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from attendance.backup import backups, restoring
from attendance.checkin import cameras, punching
from attendance.maintenance import upkeep
from attendance.people import roster
from attendance.site import Site
from cli import chores
from storage.backup import portable
from storage.crypto import sealed
from storage.tables import settings
from storage.tables.punches import Punch
from tests.privacy.traces import ciphertext, present, punch_count, ruin, samples

EVERYONE = {"1": 5, "2": 5, "3": 5}


@pytest.fixture
def backup(data, rollbook, tmp_path):
    rollbook("backup", tmp_path / "portable")
    return tmp_path / "portable"


def edit(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_a_portable_backup_restores_on_another_computer_with_its_faces(
    data, key, backup, rollbook, photos, tmp_path
):
    before = rollbook("identify", photos / "2" / "1.png", "--json").rows
    assert before[0]["person_id"] == "2"
    assert not any(word in backup.read_bytes() for word in (b"Quillon", b"SQLite", key.read_bytes()))
    assert os.name != "posix" or backup.stat().st_mode & 0o077 == 0
    shutil.rmtree(data)
    key.unlink()
    elsewhere = "--data", tmp_path / ("elsewhere #1?" if os.name == "posix" else "elsewhere #1%")
    rollbook("restore", backup, *elsewhere)
    assert rollbook("identify", photos / "2" / "1.png", "--json", *elsewhere).rows == before
    assert punch_count(elsewhere[1]) == 3
    rollbook("doctor", *elsewhere)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda whole: whole[:-1], "damaged or incomplete"),
        (lambda whole: whole[:30], "damaged or incomplete"),
        (lambda whole: whole + b"\0", "damaged or incomplete"),
        (lambda whole: whole[:9000] + bytes([whole[9000] ^ 1]) + whole[9001:], "damaged or incomplete"),
        (lambda whole: whole.replace(b"backup 1", b"backup 2", 1), "newer version"),
        (lambda whole: b"", "not a Rollbook backup"),
        (lambda whole: b"SQLite format 3\0" + whole, "cannot be restored"),
    ],
)
def test_a_spoilt_backup_is_refused_and_changes_nothing(data, backup, rollbook, spoil, said):
    before = (data / "rollbook.db").read_bytes(), sorted(data.rglob("*"))
    backup.write_bytes(spoil(backup.read_bytes()))
    assert said in rollbook("restore", backup, code=1).err
    assert ((data / "rollbook.db").read_bytes(), sorted(data.rglob("*"))) == before


def test_a_cameras_address_survives_a_restore_of_a_site_with_no_faces(tmp_path):
    address = "rtsp://admin:hunter2@camera.invalid/1"
    with Site(tmp_path / "here", key_folder=tmp_path / "keys") as site:
        camera = cameras.save(site, cameras.pointed_at(site, cameras.ListedCamera("Door"), address))
        backups.make_portable(site, tmp_path / "portable", "correct horse")
        daily = backups.make_daily(site)
    assert present([b"hunter2"], tmp_path) == 0
    for folder, backup in (("here", daily), ("there", tmp_path / "portable")):
        restoring.restore(tmp_path / folder, backup, "correct horse", key_folder=tmp_path / "new keys")
        with Site(tmp_path / folder) as site:
            assert cameras.source_of(site, camera) == address
        shutil.rmtree(tmp_path / "keys", ignore_errors=True)


def test_passphrases(data, rollbook, tmp_path, monkeypatch):
    def given(passphrase, command, code):
        monkeypatch.setenv("ROLLBOOK_PASSPHRASE", passphrase)
        return rollbook(command, tmp_path / "portable", code=code).err

    assert "8 to" in given("short", "backup", 1)
    given("caf\u00e9 au lait", "backup", 0)
    assert "passphrase is wrong" in given("cafe au lait", "restore", 1)
    given("cafe\u0301 au lait", "restore", 0)


def test_a_backup_cannot_name_a_path_or_pass_the_limit(data, backup, rollbook, tmp_path, monkeypatch):
    odd = tmp_path / "odd"
    portable.write(odd, "correct horse", None, {"../../escaped": backup}, lambda *_: None)
    assert "damaged" in rollbook("restore", odd, code=1).err
    assert not any(tmp_path.rglob("escaped"))
    monkeypatch.setattr(sealed, "MOST_BYTES", 1000)
    assert "at most" in rollbook("restore", backup, code=1).err


def test_a_backup_brings_no_trigger_and_no_backup_folder(data, rollbook, tmp_path):
    shutil.copy(data / "rollbook.db", odd := tmp_path / "odd.db")
    edit(
        odd,
        f"""CREATE TRIGGER odd AFTER INSERT ON audit BEGIN DELETE FROM people; END;
        INSERT INTO settings VALUES ('backup folder', json_quote('{tmp_path}'))""",
    )
    rollbook("restore", odd)
    with Site(data) as site:
        assert len(roster.everyone(site)) == 3 and backups.chosen_folder(site) is None
    edit(odd, "DROP TRIGGER punches_never_change")
    assert "missing or altered" in rollbook("restore", odd, code=1).err


def test_a_backup_never_overwrites_the_data(data, rollbook):
    rollbook("backup", data / "rollbook.db", code=1)
    rollbook("restore", data / "rollbook.db", code=1)
    assert samples(rollbook) == EVERYONE


def test_a_restore_refuses_while_the_folder_is_open(site, data, backup, rollbook):
    assert "Close its window" in rollbook("restore", backup, code=1).err
    assert restoring.check(data, backup, "correct horse").faces == 3
    site.close()
    with closing(sqlite3.connect(data / "rollbook.db")) as other:
        other.execute("SELECT * FROM people").fetchall()
        assert "Another program" in rollbook("restore", backup, code=1).err


def test_a_restore_sets_the_data_aside_and_can_be_undone(data, backup, rollbook):
    rollbook("punches", "add", "1", "2020-03-02 17:00", "--reason", "forgot")
    assert "only in the data set aside: 1" in rollbook("restore", backup).err
    assert punch_count(data) == 3
    rollbook("restore", next(data.glob("backups/set-aside*")))
    assert punch_count(data) == 4 and samples(rollbook) == EVERYONE


def test_a_cancelled_restore_changes_nothing(data, backup):
    def cancel(done, total):
        if (done, total) == (1, 1):
            raise KeyboardInterrupt

    before = (data / "rollbook.db").read_bytes()
    with pytest.raises(KeyboardInterrupt):
        restoring.restore(data, backup, "correct horse", cancel)
    assert (data / "rollbook.db").read_bytes() == before and not any(data.glob("backups/.*"))


def test_a_restore_keeps_the_newer_punches_that_a_damaged_database_still_gives(data, rollbook):
    rollbook("backups", "now")
    with Site(data) as site, site.store.write():
        person = roster.save(site, roster.Person("4", "New Example"))
        for hour in range(500):
            punching.record(
                site,
                Punch(
                    datetime(2021, 1, 1, tzinfo=UTC) + timedelta(hours=hour),
                    person.uuid,
                    "PIN",
                    reason=f"#{hour}#",
                ),
            )
    page = (data / "rollbook.db").read_bytes().index(b"#250#") // 4096 * 4096
    on_that_page = (data / "rollbook.db").read_bytes()[page : page + 4096].count(b"PIN")
    ruin(data / "rollbook.db", page)
    rollbook("doctor", code=1)
    rollbook("restore", next(data.glob("backups/daily*")))
    assert 503 - on_that_page - 1 <= punch_count(data) < 503
    assert samples(rollbook) == EVERYONE | {"4": 0}
    rollbook("doctor")


def test_a_punch_whose_time_is_garbled_is_not_rescued(data, rollbook):
    rollbook("backups", "now")
    for time_of_day in ("17:00", "18:00"):
        rollbook("punches", "add", "1", f"2020-03-02 {time_of_day}Z", "--reason", "forgot")
    stored = int(datetime(2020, 3, 2, 17, tzinfo=UTC).timestamp()).to_bytes(4) + b"manual"
    ruin(data / "rollbook.db", (data / "rollbook.db").read_bytes().index(stored) + 2, 1)
    assert "damaged database: 1." in rollbook("restore", next(data.glob("backups/daily*"))).err
    assert punch_count(data) == 4


def test_commands_that_change_something_back_up_once_a_day_and_say_nothing(data, rollbook):
    assert rollbook("people", "list").err == ""
    assert not list(data.glob("backups/daily*"))
    assert "backup" not in rollbook("people", "add", "90", "Ana").err
    [daily] = data.glob("backups/daily*")
    made = daily.stat().st_mtime_ns
    (data / "upkeep.json").unlink()
    assert "backup" not in rollbook("people", "add", "91", "Bo").err
    assert daily.stat().st_mtime_ns == made


def test_a_command_that_runs_on_backs_up_each_day(site, data, monkeypatch):
    monkeypatch.setattr(chores, "POLL_SECONDS", 0.01)
    start, warnings = site.now(), []
    with chores.with_upkeep(site, warnings.append):
        for day in (0, 1):
            site.now = lambda day=day: start + timedelta(day)
            deadline = time.monotonic() + 30
            while len(list(data.glob("backups/daily*"))) <= day:
                assert time.monotonic() < deadline
                time.sleep(0.01)
    assert warnings == []


def test_rotation_keeps_a_week_and_the_ends_of_months_and_other_files(site, data):
    folder = data / "backups"
    folder.mkdir()
    today = datetime(2031, 8, 20, 12, tzinfo=UTC)
    for name in ["mine", *(f"daily-{(today - timedelta(n)).date()}" for n in range(1, 300))]:
        (folder / f"{name}.db").touch()
    settings.put(site.store, "timezone", "UTC")
    site.now = lambda: today
    backups.make_daily(site)
    ends = ["03-31", "04-30", "05-31", "06-30", "07-31", *(f"08-{day}" for day in range(14, 21))]
    assert sorted(path.stem for path in folder.iterdir()) == [
        *(f"daily-2031-{end}" for end in ends),
        "mine",
        "spare-2031-08-20",
    ]


def test_a_damaged_database_never_replaces_a_good_backup(data, rollbook):
    rollbook("backups", "now")
    good = {path: path.read_bytes() for path in data.glob("backups/*")}
    ruin(data / "rollbook.db", (data / "rollbook.db").read_bytes().index(b"unspecified") // 4096 * 4096)
    with Site(data, now=lambda: datetime.now(UTC) + timedelta(1)) as site:
        assert any(
            "backup was not made. The database is damaged" in str(warning) for warning in upkeep.run(site)
        )
    assert {path: path.read_bytes() for path in data.glob("backups/*")} == good


def test_data_set_aside_loses_its_faces_after_a_month_and_not_to_a_wrong_clock(data, backup, rollbook):
    theirs = ciphertext(data, "1")
    rollbook("restore", backup)
    [aside] = data.glob("backups/set-aside*")
    for days in (365, 0, 730, 1, 40, 2, 23, 26, 29, 33):
        assert restoring.check(data, aside).faces == 3
        with Site(data, now=lambda days=days: datetime.now(UTC) + timedelta(days)) as site:
            upkeep.run(site, back_up=False)
    assert present(theirs, data) and not any(piece in aside.read_bytes() for piece in theirs)
    assert restoring.check(data, aside).punches == 3
