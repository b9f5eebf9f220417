"""A full disk, a read-only folder, a damaged database, a lost key and a clock set back."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import pytest

from attendance.checkin import pin_punching, punching
from attendance.errors import explain
from attendance.maintenance import upkeep
from attendance.people import roster
from attendance.site import Site
from attendance.timekeeping import corrections
from tests.privacy.traces import ciphertext, punch_count, ruin, samples

NOBODY = 65534


def states(result):
    return {row["check"]: row["state"] for row in result.rows}


def test_the_doctor_passes_a_sound_folder_without_cameras_or_models_and_makes_none(data, rollbook, tmp_path):
    found = states(rollbook("doctor", "--json"))
    assert (found["database"], found["key"], found["models"]) == ("ok", "ok", "warning")
    rollbook("doctor", "--data", tmp_path / "new")
    assert not (tmp_path / "new").exists()


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")
def test_only_its_owner_can_read_the_folder(data, key, rollbook):
    data.chmod(0o755)
    rollbook("people", "erase-face", "1", "--yes")
    assert [path for path in (data, key, *data.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_a_full_disk_is_explained_and_loses_nothing(site, data):
    site.store.rows("VACUUM")
    site.store.rows("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.OperationalError) as caught:
        for saved in range(1000):
            corrections.add(site, roster.require(site, "1"), site.now() - timedelta(hours=saved), "forgot")
    assert "disk is full" in str(explain(caught.value))
    assert punch_count(data) == 3 + saved


def test_a_nearly_full_disk_is_noticed(site, monkeypatch):
    usage = shutil.disk_usage(site.folder)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=50_000_000))
    assert "only 50 MB free" in str(upkeep.run(site)[0])


@contextmanager
def bound_by_permissions(folder):
    """Root may write anywhere, so it becomes the folder's ordinary owner for a while."""
    if os.getuid():
        yield
        return
    for path in (folder, *folder.rglob("*")):
        os.chown(path, NOBODY, NOBODY)
    os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


@pytest.mark.skipif(not hasattr(os, "setresuid"), reason="needs Linux's permissions")
def test_a_read_only_folder_is_explained_and_is_not_damage(rollbook):
    with tempfile.TemporaryDirectory() as name:
        folder, add = Path(name), ("punches", "add", "1", "--reason", "forgot", "--data", name)
        with Site(folder) as site:
            roster.save(site, roster.Person("1", "Example"))
        rollbook(*add, "2020-03-02 09:00")
        rollbook("doctor", "--data", name)
        Site(folder).close()
        for path in (folder, *folder.rglob("*")):
            path.chmod(path.stat().st_mode & 0o500)
        with bound_by_permissions(folder):
            assert "read-only" in rollbook(*add, "2020-03-02 17:00", code=1).err
            found = rollbook("doctor", "--data", name).out
        assert "read-only" in found and "It is sound. People: 1. With faces: 0. Punches: 1." in found


@pytest.mark.parametrize(
    "spoil", [ruin, Path.unlink, lambda path: os.truncate(path, 0), lambda path: os.truncate(path, 50_000)]
)
def test_a_damaged_database_is_explained_and_the_doctor_names_the_way_out(data, rollbook, spoil):
    rollbook("backups", "now")
    spoil(data / "rollbook.db")
    assert "Restore the newest backup" in rollbook("people", "list", code=1).err
    found = rollbook("doctor", "--json", code=1).rows
    assert any("Restore the newest backup: 'rollbook doctor'" in row["message"] for row in found)
    newest = next(row["message"] for row in found if row["check"] == "backups").removeprefix("The newest is ")
    rollbook("restore", newest)
    assert punch_count(data) == 3 and samples(rollbook) == {"1": 5, "2": 5, "3": 5}
    rollbook("doctor")


def test_one_damaged_face_is_named_and_discarded_alone(data, rollbook):
    ruin(data / "rollbook.db", (data / "rollbook.db").read_bytes().index(ciphertext(data, "2")[0]), 4)
    assert "damaged for: 2." in rollbook("doctor", code=1).err
    rollbook("discard-faces", "--yes")
    assert samples(rollbook) == {"1": 5, "2": 0, "3": 5}
    rollbook("doctor")


@pytest.mark.parametrize("way", ["put it back", "restore", "discard"])
def test_with_the_key_lost_hours_and_pins_work_and_there_is_a_way_forward(
    data, key, rollbook, photos, tmp_path, way
):
    rollbook("backup", tmp_path / "portable")
    key.rename(tmp_path / "mislaid")
    assert "discard-faces" in rollbook("identify", photos / "1", code=1).err
    assert states(rollbook("doctor", "--json", code=1))["key"] == "damaged"
    with Site(data) as site:
        assert pin_punching.punch(site, "3", "493817", punching.Post("Keypad")).new
    assert rollbook("report", "daily", "--from", "2020-03-02", "--to", "2020-03-02", "--json").rows
    if way == "put it back":
        assert "without their key" in rollbook("backup", tmp_path / "keyless").err
        assert "left out" in rollbook("people", "export", "1", "-o", tmp_path / "one.zip").err
        rollbook("people", "erase-face", "3", "--yes")
        (tmp_path / "mislaid").rename(key)
    elif way == "restore":
        rollbook("restore", tmp_path / "portable")
    else:
        assert "enrol again: 3" in rollbook("discard-faces", "--yes").err
        rollbook("enroll", photos, "--consent", "on file")
    assert rollbook("identify", photos / "1" / "1.png", "--json").rows[0]["person_id"] == "1"
    rollbook("doctor")


def test_another_key_in_its_place_is_not_taken_for_damaged_faces(data, key, rollbook):
    key.write_text("ab" * 32)
    assert "opens none of the faces" in rollbook("doctor", code=1).err


def test_a_clock_set_back_is_noticed_logged_once_and_loses_nothing(site, data, rollbook):
    start = site.now() + timedelta(hours=3, minutes=30)
    site.now = lambda: start
    pin_punching.punch(site, "3", "493817", punching.Post("Keypad"))
    assert upkeep.run(site) == []
    assert "set back by at least 3 hours" in rollbook("people", "list").err
    assert rollbook("people", "list").err == ""
    assert states(rollbook("doctor", "--json"))["clock"] == "warning"
    site.now = lambda: start - timedelta(hours=2)
    assert "set back" in str(upkeep.run(site)[0])
    assert pin_punching.punch(site, "3", "493817", punching.Post("Keypad")).new
    site.now = lambda: start + timedelta(minutes=1)
    assert upkeep.run(site) == []
    assert rollbook("audit").out.count("clock set back") == 1 and punch_count(data) == 5
