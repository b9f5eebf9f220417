"""Portable backups that earlier releases really wrote, with faces, a closed period and class marks."""

import json
from pathlib import Path

import platformdirs
import pytest

from attendance.site import Site
from storage.backup import portable
from storage.database import Store
from storage.tables import settings
from tests.storage.released import drawings
from tests.storage.released.make_backup import ENROLLED, PASSPHRASE, REPORTS
from tests.support.systems import user_folders

BACKUPS = sorted(Path(__file__).with_name("released").glob("*.rollbook"))


def restore(backup, rollbook, tmp_path):
    rollbook("restore", backup)


def lay_out(backup, rollbook, tmp_path):
    """Puts the database and its key where that release kept them, as if this version were installed over it."""
    (tmp_path / "data").mkdir()
    path = tmp_path / "data" / "rollbook.db"
    key = portable.read(backup, PASSPHRASE, {path.name: path}, lambda *_: None)
    with Store.of_file(path, "immutable=1") as store:
        name = settings.get(store, "key")["id"]
    (folder := platformdirs.user_config_path("rollbook-keys", appauthor=False)).mkdir(parents=True)
    (folder / f"{name}.key").write_text(key.hex(), encoding="ascii")


def rows_of(store):
    left_out = ("_sqlite_migrations", "sqlite_sequence", "gallery_revision")
    return {table.name: list(table.rows) for table in store.db.tables if table.name not in left_out}


@pytest.mark.parametrize("bring", [restore, lay_out])
@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.stem)
def test_a_releases_rows_reports_and_faces_are_as_they_were(backup, bring, rollbook, tmp_path, monkeypatch):
    for name, value in (user_folders(tmp_path / "home") | {"ROLLBOOK_PASSPHRASE": PASSPHRASE}).items():
        monkeypatch.setenv(name, value)
    portable.read(backup, PASSPHRASE, {"rollbook.db": tmp_path / "then.db"}, lambda *_: None)
    with Store.of_file(tmp_path / "then.db", "immutable=1") as store:
        before = rows_of(store)
    assert all(before[table] for table in ("samples", "features", "fitted", "frozen_days", "marks"))

    bring(backup, rollbook, tmp_path)
    with Site(tmp_path / "data") as site:
        after = rows_of(site.store)
    # A restore saves the key afresh.
    before["settings"] = [row for row in before["settings"] if row["name"] != "key"]
    for table, rows in before.items():
        assert [row for row in rows if not any(row.items() <= now.items() for now in after[table])] == []

    printed = [json.loads(line) for line in backup.with_suffix(".jsonl").read_text("utf-8").splitlines()]
    for command in REPORTS:
        then = [line["row"] for line in printed if line["command"] == command]
        now = rollbook(*command.split(), "--json").rows
        assert then and [{field: row[field] for field in then[0]} for row in now] == then, command

    unseen = [drawings.save(tmp_path / "unseen", person, [7]) for person in ENROLLED]
    named = [(row["result"], row["person_id"]) for row in rollbook("identify", *unseen, "--json").rows]
    assert named == [("match", str(person)) for person in ENROLLED]
    rollbook("doctor")
