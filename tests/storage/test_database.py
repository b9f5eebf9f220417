import sqlite3
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from attendance.people import roster
from attendance.site import Site
from storage.errors import KeyUnavailable, StorageError
from storage.tables import people, punches, uptime
from storage.tables.punches import Punch

NINE = datetime(2026, 3, 2, 9, tzinfo=UTC)
HOUR = timedelta(hours=1)


@pytest.fixture
def ana(site):
    return roster.save(site, roster.Person("007", "Ana"))


def test_saving_a_person_does_not_go_through_their_punches(site, ana):
    def steps_to_rename(name):
        steps = []
        site.store.db.conn.set_progress_handler(lambda: steps.append(1), 1)
        people.save(site.store, [replace(ana, name=name)], NINE)
        site.store.db.conn.set_progress_handler(None, 1)
        return len(steps)

    with_none = steps_to_rename("Anna")
    punches.append(site.store, (Punch(NINE + n * HOUR, ana.uuid, "PIN") for n in range(500)), NINE)
    assert steps_to_rename("Anne") < with_none + 500
    assert roster.require(site, "007").name == "Anne"


def test_commits_are_durable_and_foreign_keys_hold(site):
    assert site.store.rows("PRAGMA journal_mode") == [("wal",)]
    assert site.store.rows("PRAGMA synchronous") == [(2,)]
    with pytest.raises(sqlite3.IntegrityError):
        punches.append(site.store, [Punch(NINE, "nobody", "manual")], NINE)


def test_ids_are_text(site, ana):
    assert roster.find(site, "007") == ana
    assert roster.find(site, "7") is None


@pytest.mark.parametrize("sql", ["UPDATE punches SET at = 0", "DELETE FROM punches"])
def test_punches_cannot_be_changed(site, ana, sql):
    punches.append(site.store, [Punch(NINE, ana.uuid, "manual")], NINE)
    with pytest.raises(sqlite3.IntegrityError, match="never"):
        site.store.rows(sql)


def test_a_correction_hides_its_punch_and_deleting_the_person_takes_both(site, ana):
    first = Punch(NINE, ana.uuid, "face")
    second = Punch(NINE + HOUR, ana.uuid, "manual", corrects=first.uuid, author="Bo", reason="wrong clock")
    assert punches.append(site.store, [first, second, first], NINE) == 2
    assert punches.between(site.store, NINE, NINE + 2 * HOUR) == [second]
    assert punches.between(site.store, NINE, NINE + 2 * HOUR, history=True) == [first, second]
    site.store.rows("DELETE FROM people")
    assert site.store.rows("SELECT * FROM punches") == []


def test_a_failed_write_leaves_nothing(site):
    with pytest.raises(ZeroDivisionError), site.store.write():
        roster.save(site, roster.Person("1", "Ana"))
        raise ZeroDivisionError
    assert roster.everyone(site) == []


def test_threads_write_at_once(site):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: roster.save(site, roster.Person(str(n), "Ana")), range(20)))
    assert len(roster.everyone(site)) == 20


def test_beats_join_into_spans(site):
    for minute in (0, 1, 2, 30, 31):
        uptime.beat(site.store, "Door", NINE + timedelta(minutes=minute))
    spans = uptime.between(site.store, NINE, NINE + HOUR)
    assert [(span.since.minute, span.until.minute) for span in spans] == [(0, 2), (30, 31)]


def test_sealed_data_opens_only_for_its_owner(site):
    sealed = site.vault.seal(b"a face", "ana")
    assert b"a face" not in sealed
    assert site.vault.open(sealed, "ana") == b"a face"
    with pytest.raises(StorageError):
        site.vault.open(sealed, "bo")


def test_a_lost_key_is_an_error_and_no_other_is_made(site):
    site.vault.seal(b"", "")
    (key,) = site.key_folder.iterdir()
    key.unlink()
    with Site(site.folder, key_folder=site.key_folder) as again, pytest.raises(KeyUnavailable):
        again.vault.seal(b"", "")
    assert list(site.key_folder.iterdir()) == []
