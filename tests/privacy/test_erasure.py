import csv
import io
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from attendance.backup import backups
from attendance.faces.gallery import Gallery
from attendance.faces.samples import pictures
from attendance.maintenance import upkeep
from attendance.people import consent, roster
from attendance.privacy import erasure
from attendance.site import Site
from storage import erasures
from storage.tables.biometric import faces, features
from tests.privacy.traces import all_bytes, ciphertext, pieces, present, punch_count, ruin, samples
from tests.support import sample_site


def test_no_picture_feature_key_or_pin_is_in_the_folders_bytes(site, data, key, rollbook, tmp_path):
    frames = sample_site.write_frames(tmp_path / "frames", [1, 20])
    assert rollbook("watch", frames, "--start", "2020-03-03T09:00", "--json").rows
    rollbook("backup", data / "portable")
    plain = [features.load_fitted(site.store, site.vault, "basic")[1]]
    for person in roster.everyone(site):
        plain += [
            *pictures(site, person),
            features.of_person(site.store, site.vault, "basic", person.uuid),
        ]
    varied = [piece for piece in pieces(plain) if len(set(piece)) > 12]
    assert len(varied) > 100 and backups.listing(data)
    secrets = [key.read_bytes(), bytes.fromhex(key.read_text()), b"493817"]
    assert present([*varied, *secrets, b"JFIF\0", b"\x89PNG\r\n", b"\x93NUMPY"], data) == 0


def test_a_sample_needs_recorded_consent(site):
    with pytest.raises(sqlite3.IntegrityError):
        faces.add_sample(site.store, site.vault, roster.require(site, "1").uuid, "none", b"face", site.now())


def test_erasing_leaves_no_ciphertext_while_a_kiosk_runs_and_keeps_the_hours(site, data, rollbook):
    kiosk, person = Gallery(site), roster.require(site, "1")
    assert person.uuid in kiosk.serving.matcher.labels
    backups.make_daily(site)
    # Brings the faces into the log too.
    site.store.rows("VACUUM")
    theirs = ciphertext(data, "1")
    assert present(theirs, data) > 0.9 * len(theirs)

    assert "portable backup" in rollbook("people", "erase-face", "1", "--yes").err

    assert present(theirs, data) == 0
    assert person.uuid not in kiosk.catch_up().matcher.labels
    assert samples(rollbook) == {"1": 0, "2": 5, "3": 5}
    assert punch_count(data) == 3
    assert all(given.withdrawn_at for given in consent.history(site, person))
    assert {copy.kind for copy in backups.listing(data)} == {"spare", "daily"}


def test_nothing_is_erased_without_a_yes(data, rollbook, monkeypatch):
    for command in (["people", "erase-face", "1"], ["people", "delete", "1"], ["discard-faces"]):
        monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
        rollbook(*command, code=1)
    assert samples(rollbook) == {"1": 5, "2": 5, "3": 5}


def test_a_reader_in_the_way_is_reported_and_the_wipe_is_finished_later(site, data, rollbook, monkeypatch):
    monkeypatch.setattr(erasures, "READER_SECONDS", 0.1)
    theirs = ciphertext(data, "1")
    with closing(sqlite3.connect(site.store.path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM people")
        assert "could not yet be wiped" in rollbook("people", "erase-face", "1", "--yes", code=1).err
        assert samples(rollbook)["1"] == 0
        assert "unfinished" in rollbook("doctor").out
        assert not upkeep.is_due(site, back_up=False)
    assert upkeep.run(site) == []
    assert present(theirs, data) == 0


def test_an_erasure_cut_short_before_its_commit_is_finished_by_the_next_command(data, rollbook):
    theirs = ciphertext(data, "1")
    rollbook("backups", "now")
    with Site(data) as site:
        (data / "erasures.txt").write_text("a line cut sho")
        erasures.add_to_list(data, [erasures.Erasure("cut-short", roster.require(site, "1").uuid, "face", 1)])
    assert samples(rollbook)["1"] == 0
    assert present(theirs, data) == 0


@pytest.mark.parametrize("kind", ["portable", "daily", "spare"])
@pytest.mark.parametrize("damaged", [False, True])
def test_a_restore_here_brings_no_one_back(data, rollbook, tmp_path, kind, damaged):
    old = tmp_path / "old"
    if kind == "portable":
        rollbook("backup", old)
    else:
        rollbook("backups", "now")
        shutil.copy(next(data.glob(f"backups/{kind}*")), old)
    gone = [*ciphertext(data, "1"), *ciphertext(data, "2"), b"Zephyrine"]
    rollbook("people", "erase-face", "1", "--yes")
    rollbook("people", "delete", "2", "--yes")
    if damaged:
        ruin(data / "rollbook.db")
    rollbook("restore", old)
    assert present(gone, data) == 0
    assert samples(rollbook) == {"1": 0, "3": 5}


def test_an_older_database_put_back_by_hand_is_erased_again(data, rollbook, original):
    rollbook("people", "erase-face", "1", "--yes")
    shutil.copy(original / "data" / "rollbook.db", data)
    assert samples(rollbook)["1"] == 0


def test_a_face_enrolled_again_after_an_erasure_survives_a_restore(data, rollbook, photos, tmp_path):
    rollbook("backups", "now")
    shutil.copy(next(data.glob("backups/daily*")), tmp_path / "daily")
    rollbook("people", "erase-face", "1", "--yes")
    rollbook("enroll", photos, "--consent", "signed again", "--fresh-consent", "1")
    rollbook("backup", tmp_path / "portable")
    for backup in ("daily", "portable"):
        rollbook("restore", tmp_path / backup)
        assert samples(rollbook)["1"] == 5
    assert [bool(row["withdrawn"]) for row in rollbook("people", "consent", "1", "--json").rows] == [
        True,
        False,
    ]


def test_erasing_reaches_data_set_aside_and_the_backup_before_a_migration(data, rollbook, tmp_path):
    theirs = ciphertext(data, "1")
    shutil.copy(data / "rollbook.db", data.parent / "copy")
    rollbook("backup", tmp_path / "portable")
    rollbook("restore", tmp_path / "portable")
    ruin(data / "rollbook.db")
    rollbook("restore", tmp_path / "portable")
    shutil.copy(data.parent / "copy", data / "backups" / "before-upgrade-2199-01-01-v1.db")
    assert all(any(data.glob(f"backups/{kind}*")) for kind in ("set-aside", "damaged"))
    rollbook("people", "erase-face", "1", "--yes")
    assert present(theirs, data) == 0
    assert "Punches: 3" in rollbook("restore", "--check", next(data.glob("backups/set-aside*"))).err


def test_a_backup_disk_never_holds_a_face_and_loses_a_deleted_person_when_it_is_back(site, data, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    backups.choose_folder(site, disk)
    assert present(ciphertext(data, "1"), disk) == 0
    away = disk.rename(tmp_path / "unplugged")
    erasure.delete_person(site, roster.require(site, "1"))
    assert b"Quillon" in all_bytes(away) and b"Quillon" not in all_bytes(data)
    assert "cannot be reached" in str(upkeep.run(site)[0])
    assert not disk.exists() and any(data.glob("backups/daily*"))
    away.rename(disk)
    assert upkeep.run(site) == []
    assert b"Quillon" not in all_bytes(disk, data) and b"Ximeno" in all_bytes(disk)


def test_the_export_has_all_on_one_person_and_nothing_on_others(site, rollbook, tmp_path):
    person, path = roster.require(site, "3"), tmp_path / "out.zip"
    roster.save(site, replace(person, department="=1+1"))
    rollbook("people", "export", "3", "-o", path)
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert [files[name] for name in files if name.endswith(".jpg")] == pictures(site, person)
    assert {"consents.csv", "audit.csv", "credentials.csv", "faces/basic.features"} <= files.keys()
    [punch] = csv.DictReader(io.StringIO(files["punches.csv"].decode("utf-8-sig")))
    assert punch["at"].startswith("2020-03-0") and punch["method"] == "PIN"
    assert b"Ximeno Example,'=1+1" in files["people.csv"]
    assert not any(word in text for text in files.values() for word in (b"Quillon", b"argon2"))
    assert os.name != "posix" or path.stat().st_mode & 0o077 == 0


def test_acts_are_in_the_audit_log_which_forgets_a_deleted_name(data, rollbook, tmp_path):
    rollbook("people", "erase-face", "1", "--yes")
    rollbook("people", "delete", "2", "--yes")
    rollbook("people", "export", "3", "-o", tmp_path / "three.zip")
    rollbook("backup", tmp_path / "portable")
    acts = [(row["action"], row["person_id"]) for row in rollbook("audit", "--json").rows]
    assert acts[-4:] == [
        ("erase face", "1"),
        ("delete person", None),
        ("export person", "3"),
        ("make portable backup", None),
    ]
    assert {row["person_id"] for row in rollbook("audit", "--person", "1", "--json").rows} == {"1"}
    assert rollbook("audit", "--to", "2001-01-01", "--json").rows == []
    rollbook("audit", "-o", tmp_path / "audit.csv")
    text = (tmp_path / "audit.csv").read_text()
    assert "Quillon" in text and "Zephyrine" not in text
