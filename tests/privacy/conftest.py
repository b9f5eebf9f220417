import shutil
from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlite_utils import Database

from attendance.access import pins
from attendance.checkin import punching
from attendance.people import roster
from attendance.site import Site
from storage.migrations import migrations
from storage.tables.punches import Punch
from tests.support import sample_site

NAMES = {"1": "Quillon Example", "2": "Zephyrine Example", "3": "Ximeno Example"}


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    return sample_site.write_photos(tmp_path_factory.mktemp("photos"), map(int, NAMES))


@pytest.fixture(scope="session")
def original(tmp_path_factory, photos):
    folder = tmp_path_factory.mktemp("original")
    with Site(folder / "data", key_folder=folder / "keys") as site:
        for person_id, name in NAMES.items():
            person = roster.save(site, roster.Person(person_id, name))
            punching.record(site, Punch(datetime(2020, 3, 2, 9, tzinfo=UTC), person.uuid, "PIN"))
        pins.set_pin(site, person, "493817")
        sample_site.enrol(site, photos)
    return folder


@pytest.fixture
def data(tmp_path, original, monkeypatch):
    """A closed data folder with three people, their faces and a punch each. ``rollbook`` works on it."""
    monkeypatch.setenv("ROLLBOOK_PASSPHRASE", "correct horse")
    for part in ("data", "keys"):
        shutil.copytree(original / part, tmp_path / part)
    with Site(tmp_path / "data") as site:
        site.store.rows(
            "UPDATE settings SET value = json_set(value, '$.place', ?) WHERE name = 'key'",
            [str(next((tmp_path / "keys").iterdir()))],
        )
    return tmp_path / "data"


@pytest.fixture
def key(data):
    return next((data.parent / "keys").iterdir())


@pytest.fixture
def site(data):
    with Site(data, key_folder=data.parent / "keys") as site:
        yield site


@pytest.fixture
def as_version_1():
    """Rewrites a closed database as the first release would have stored it."""

    def rewrite(path):
        draft = path.with_name("version-1")
        with closing(Database(draft)) as db:
            migrations.apply(db, stop_before="v2")
            db.attach("new", path)
            with db.conn:
                for table in db.tables:
                    if table.name not in (migrations.migrations_table, "sqlite_sequence"):
                        columns = ", ".join(f'"{name}"' for name in table.columns_dict)
                        db.conn.execute(f"DELETE FROM main.{table.name}")
                        db.conn.execute(
                            f"INSERT INTO main.{table.name} SELECT {columns} FROM new.{table.name}"
                        )
                # Version 1 named the folder in the detail, and had no facts.
                db.conn.execute(
                    """UPDATE main.audit SET detail = (SELECT json_extract(facts, '$.name') FROM new.audit n
                    WHERE n.id = main.audit.id) WHERE action = 'choose backup folder'"""
                )
        draft.replace(path)

    return rewrite
