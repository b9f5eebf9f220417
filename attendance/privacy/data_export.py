"""All that is held on one person, as a ZIP file to hand to them."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from attendance.clock import Clock
from attendance.files import replacing
from attendance.progress import Progress, silent
from attendance.reports.output.saving import print_csv
from attendance.reports.output.table import Column, Table
from attendance.site import Right, Site
from resources.language import tr
from storage import person_rows, values
from storage.errors import StorageError
from storage.tables.access.accounts import ACCOUNTS
from storage.tables.biometric import faces, features
from storage.tables.people import Person

_ABOUT = tr("""All that Rollbook holds on {name} ({person_id}), as of {now}.

Each .csv file opens in a spreadsheet. Times are local, with their offset from UTC.
punches.csv has each time recorded; a correction names the punch that it replaces or voids.
consents.csv has each consent to keeping a face, with the text that was agreed to.
audit.csv has what administrators have done about this person.
A PIN is kept only as a hash, which is left out. credentials.csv shows that there is one.
faces/ has the face samples, and the measurements that an engine calculated from them.
A file with nothing to put in it is left out.
""")
_UNIX_MINUTES = {"frozen_days": {"start", "end", "first_in", "last_out"}}


def export(site: Site, person: Person, path: Path, progress: Progress = silent) -> list[str]:
    """Saves the ZIP file, unencrypted and readable by its owner only. Returns warnings, as when faces are left out."""
    site.require(Right.PEOPLE)
    clock, warnings = Clock(site), []
    tables, names = person_rows.rows_about(site.store, person.uuid), person_rows.names(site.store)
    names |= {account.uuid: account.name for account in ACCOUNTS.find(site.store)}
    with replacing(path, private=True) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        for done, (name, (columns, rows)) in enumerate(tables.items()):
            progress(done, len(tables))
            readers = [_cell_reader(name, column, clock, names) for column in columns]
            cells = [
                tuple(None if cell is None else read(cell) for read, cell in zip(readers, row, strict=True))
                for row in rows
            ]
            with io.TextIOWrapper(archive.open(f"{name}.csv", "w"), "utf-8-sig", newline="") as file:
                print_csv(Table(name, "", tuple(Column(column, column) for column in columns), cells), file)
        try:
            if "samples" in tables:
                _add_faces(site, person, archive)
        except StorageError as error:
            warnings.append(str(error.after(tr("The face data is left out."))))
        now = clock.local(site.now()).isoformat(" ", "minutes")
        about = _ABOUT.format(name=person.name, person_id=person.person_id, now=now)
        archive.writestr(
            "README.txt", about + (tr("The face data could not be read.") + "\n" if warnings else "")
        )
        site.audit("export person", person=person.uuid)
    return warnings


def _cell_reader(table: str, column: str, clock: Clock, names: dict[str, str]) -> Callable[[Any], object]:
    unit = 60 if column in _UNIX_MINUTES.get(table, ()) else int(column == "at" or column.endswith("_at"))
    if unit:
        return lambda number: clock.local(values.instant(number * unit)).isoformat() if number else None
    return lambda cell: names.get(cell, cell)


def _add_faces(site: Site, person: Person, archive: ZipFile) -> None:
    for uuid, jpeg in faces.crops(site.store, site.vault, person.uuid):
        archive.writestr(f"faces/{uuid}.jpg", jpeg)
    for engine in person_rows.engines(site.store, person.uuid):
        archive.writestr(
            f"faces/{engine}.features", features.of_person(site.store, site.vault, engine, person.uuid)
        )
