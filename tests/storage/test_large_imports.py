"""A large import lets other writers in, and still takes effect whole or not at all."""

import sqlite3
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta

import pytest

from attendance import reports
from attendance.imports import punches
from attendance.people import roster
from attendance.site import Site
from attendance.timekeeping import corrections, exceptions
from storage import integrity
from storage.errors import InUse
from storage.tables import imports

NINE = datetime(2020, 1, 1, 9, tzinfo=UTC)
EVER = date(2020, 1, 1), date(2020, 12, 31)
ROWS = 2500


@pytest.fixture
def file(site, tmp_path):
    roster.save(site, roster.Person("1", "Ana"))
    times = [f"{NINE + timedelta(hours=3 * number):%Y-%m-%d %H:%M}" for number in range(ROWS)]
    (path := tmp_path / "clock.csv").write_text(
        "\n".join(["id,time", *(f"{i},{t}" for i in "12" for t in times)])
    )
    return path


def in_effect(site):
    unknown = [item for item in exceptions.between(site, *EVER) if item.person is None]
    return len(reports.punches(site, *EVER).rows), bool(unknown)


def rows_held(site):
    return site.store.db["punches"].count + site.store.db["unmatched_punches"].count


def during(site, act):
    """A progress callback that acts, from another connection, each time that more rows have been written."""

    def progress(done, total):
        with Site(site.folder) as other:
            if rows_held(other):
                act(other)

    return progress


def test_others_write_during_an_import_and_see_none_of_it_until_the_end(site, file):
    seen = []

    def correct(other):
        seen.append(in_effect(other))
        corrections.add(other, roster.require(other, "1"), NINE + timedelta(minutes=len(seen)), "forgot")

    punches.apply(site, punches.read(site, file), progress=during(site, correct))
    assert len(seen) > 2 and seen == [(number, False) for number in range(len(seen))]
    assert in_effect(site) == (ROWS + len(seen), True)


def test_someone_added_during_an_import_gets_their_punches(site, file):
    def add(other):
        roster.find(other, "2") or roster.save(other, roster.Person("2", "Bo"))

    punches.apply(site, punches.read(site, file), progress=during(site, add))
    assert in_effect(site) == (2 * ROWS, False)


def test_a_cancelled_import_leaves_nothing_and_a_second_at_once_is_refused(site, file):
    def import_too(other):
        if rows_held(other) > ROWS:
            punches.apply(other, punches.read(other, file))

    with pytest.raises(InUse, match="Another import"):
        punches.apply(site, punches.read(site, file), progress=during(site, import_too))
    assert rows_held(site) == 0


@pytest.mark.parametrize("then", ["upkeep", "import again"])
def test_a_killed_import_counts_for_nothing(site, file, rollbook, then):
    script = """import os, sys, pathlib
from attendance.imports import punches
from attendance.site import Site
site = Site(pathlib.Path(sys.argv[1]))
kill = lambda *_: site.store.db["unmatched_punches"].count and os._exit(9)
punches.apply(site, punches.read(site, pathlib.Path(sys.argv[2])), progress=kill)"""
    assert subprocess.run([sys.executable, "-c", script, site.folder, file]).returncode == 9
    assert rows_held(site) > ROWS and in_effect(site) == (0, False)
    if then == "upkeep":
        imports.remove_abandoned(site.store)
        assert rows_held(site) == 0
    else:
        rollbook("punches", "import", file)
        assert in_effect(site) == (ROWS, True) and rows_held(site) == 2 * ROWS


def test_an_import_fails_whole_if_one_of_its_people_is_deleted_meanwhile(site, file):
    def delete(other):
        other.store.rows("DELETE FROM people")

    with pytest.raises(sqlite3.IntegrityError):
        punches.apply(site, punches.read(site, file), progress=during(site, delete))
    assert rows_held(site) == 0


def test_an_import_leaves_the_connections_checks_on_and_the_log_empty(site, file):
    def pragmas():
        names = "foreign_keys", "ignore_check_constraints", "synchronous", "wal_autocheckpoint", "cache_size"
        return [site.store.rows(f"PRAGMA {name}") for name in names]

    before, meanwhile = pragmas(), []
    punches.apply(site, punches.read(site, file), progress=lambda *_: meanwhile.append(pragmas()[:-1]))
    assert pragmas() == before and all(found == before[:-1] for found in meanwhile)
    assert site.store.path.with_name("rollbook.db-wal").stat().st_size < 100_000
    assert integrity.faults(site.store) == []
