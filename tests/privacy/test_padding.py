"""Erasing a face rewrites no file, so no page that stays in use may ever have held a byte of one."""

import random
import sqlite3
from contextlib import closing

import pytest

from attendance.backup import backups
from attendance.people import roster
from attendance.privacy import erasure
from attendance.site import Site
from storage import erasures, integrity
from storage.backup import copies
from storage.database import Store
from storage.tables.biometric import faces
from tests.privacy.traces import all_bytes, ciphertext, present, ruin

SIZES = 16, 300, 2076, 3600, 4059, 4060, 4061, 4092, 4100, 8120, 8184, 10_000, 40_000
FACE_TABLES = "samples", "features", "fitted"


def mark(number):
    return b"<%05d>" % number


def add_face(site, number, size):
    """Adds someone whose face is one mark over and over, so that even a few bytes of it can be found."""
    person, face = roster.save(site, roster.Person(f"n{number}", "Example")), (mark(number) * size)[:size]
    with site.store.write() as db:
        agreed = faces.add_consent(site.store, person.uuid, faces.Consent("on record", "on file"), site.now())
        for sample in (f"{number}-{count}" for count in range(3)):
            db.execute("INSERT INTO samples VALUES (?, ?, ?, 0, ?)", [sample, person.uuid, agreed, face])
            db.execute("INSERT INTO features VALUES (NULL, ?, ?, 'other', ?)", [sample, person.uuid, face])
        db.execute("INSERT OR REPLACE INTO fitted VALUES ('other', ?, ?)", [" " * (97 * number), face])
    return person


def set_page_size(path, size):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"PRAGMA journal_mode = DELETE; PRAGMA page_size = {size}; VACUUM")


def test_no_byte_of_a_face_of_any_size_is_in_a_tables_own_pages(site, tmp_path):
    for number, size in enumerate(SIZES * 4):
        add_face(site, number, size)
    site.store.copy_to(tmp_path / "copy" / "snapshot")
    held = all_bytes(tmp_path / "copy")
    # A table's leaf starts with 13. An overflow page starts with the high byte of a page's number.
    leaves = b"".join(held[start : start + 4096] for start in range(0, len(held), 4096) if held[start] == 13)
    assert b"Example" in leaves and b"<00" in held and b"<00" not in leaves


@pytest.mark.parametrize("made_by", ["this version", "version 1", "other pages"])
def test_erasures_in_any_order_leave_nothing_of_rows_that_sqlite_has_moved(data, as_version_1, made_by):
    chance = random.Random(1)
    with Site(data) as site:
        people = {number: add_face(site, number, chance.choice(SIZES[:5])) for number in range(60)}
    if made_by == "version 1":
        as_version_1(data / "rollbook.db")
    if made_by == "other pages":
        set_page_size(data / "rollbook.db", 16_384)
    with Site(data) as site:
        backups.make_daily(site)
        assert erasures.needs_rewrite(site.store) == (made_by == "other pages")
        for number in chance.sample(sorted(people), 30):
            erasure.erase_face(site, people.pop(number))
            assert mark(number) not in all_bytes(data)
        assert present(map(mark, people), data) == len(people)
        assert integrity.faults(site.store) == []


def test_a_free_page_that_another_tool_left_is_wiped_too(site, data):
    person = add_face(site, 1, 40_000)
    with closing(sqlite3.connect(site.store.path)) as tool:
        tool.executescript("PRAGMA secure_delete = OFF; DELETE FROM features WHERE sample = '1-0'")
    erasure.erase_face(site, person)
    assert mark(1) not in all_bytes(data)


def test_an_upgrade_keeps_every_face_and_its_numbers(data, as_version_1):
    def contents(store):
        columns = {table: ", ".join(store.db[table].columns_dict) for table in FACE_TABLES}
        rows = [store.rows(f"SELECT {columns[table]} FROM {table} ORDER BY rowid") for table in FACE_TABLES]
        return *rows, store.rows("SELECT seq FROM sqlite_sequence WHERE name = 'features'")

    as_version_1(data / "rollbook.db")
    with Store.of_file(data / "rollbook.db") as old:
        old.rows("UPDATE sqlite_sequence SET seq = 900 WHERE name = 'features'")
        before = contents(old)
    with Site(data) as site:
        assert all(before) and contents(site.store) == before


@pytest.mark.parametrize("fault", ["damaged", "no room"])
def test_a_spare_that_cannot_be_cleaned_is_made_again(site, data, monkeypatch, fault):
    def no_room(store):
        raise OSError(28, "No space left on device")

    theirs = [*ciphertext(data, "1"), b"Quillon"]
    backups.make_daily(site).unlink()
    [spare] = copies.spares(data)
    if fault == "damaged":
        ruin(spare)
    else:
        monkeypatch.setattr(copies, "_replace_with_snapshot", no_room)
    assert erasure.delete_person(site, roster.require(site, "1")) == []
    assert present(theirs, data) == 0
    with Store.for_reading(spare) as store:
        assert integrity.summary(store).faces == 2


def test_a_new_copy_is_not_spoilt_by_the_journal_of_an_interrupted_erasure(site):
    add_face(site, 1, 40_000)
    backups.make_daily(site)
    for copy in copies.within(site.folder / "backups"):
        journal = copy.path.with_name(f"{copy.path.name}-journal")
        with closing(sqlite3.connect(copy.path, isolation_level=None)) as db:
            for sql in ("PRAGMA cache_size = 1", "BEGIN", "CREATE TABLE half AS SELECT zeroblob(1000000)"):
                db.execute(sql)
            left_by_a_kill = journal.read_bytes()
        journal.write_bytes(left_by_a_kill)
    add_face(site, 2, 40_000)
    backups.make_daily(site)
    for copy in copies.within(site.folder / "backups"):
        with Store.of_file(copy.path) as store:
            assert (integrity.faults(store), store.rows("SELECT count(*) FROM people")) == (
                [],
                site.store.rows("SELECT count(*) FROM people"),
            )
