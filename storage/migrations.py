"""The schema's versions. A released version's SQL never changes: a later change is a new folder."""

from importlib.resources import files

from sqlite_utils import Database, Migrations

migrations = Migrations("rollbook")


def _run(db: Database, version: str) -> None:
    scripts = files("storage").joinpath("schema", version).iterdir()
    for script in sorted(scripts, key=lambda path: path.name):
        db.executescript(script.read_text(encoding="utf-8"))


@migrations()
def v1(db: Database) -> None:
    _run(db, "v1")
