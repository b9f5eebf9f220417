"""Carries into a backup, before it is restored, what must not be lost from the data that it replaces."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import count

from storage import erasures, integrity
from storage.backup import identities, rescue, salvage
from storage.backup.salvage import UNREADABLE, Row, Source
from storage.database import FILE_NAME, Store
from storage.erasures import Erasure
from storage.tables import punches, settings
from storage.tables.biometric import faces, leavings
from storage.tables.punches import Punch


@dataclass(slots=True)
class Carried:
    """What ``Carrier.carry`` did, for the notes to the user."""

    erasures: int = 0
    punches: int = 0
    punches_lost: int | None = 0
    incomplete: set[str] | None = None
    """After a rescue, the tables that may lack some change since the backup. None if any table may."""
    twins_added: int = 0
    leavers: list[str] = field(default_factory=list)
    new_ids: list[tuple[str, str]] = field(default_factory=list)
    """Each ID that an added person could not keep, with the one that they got."""


class Carrier:
    """Updates a backup from ``sources``, the data folder's databases (newest last), and from its list of erasures."""

    def __init__(self, sources: Sequence[Source], backup: Store, erased: Sequence[Erasure]) -> None:
        self._sources, self._backup, self._erased = sources, backup, erased
        self._deleted = {erasure.person for erasure in erased if erasure.extent == "person"}
        self._people = {
            uuid: row
            for source in sources
            for uuid, row in source.people.items()
            if uuid not in self._deleted
        }
        roster = {uuid: row for uuid, row in Source(backup).people.items() if uuid not in self._deleted}
        self._in_backup = identities.matched(self._people, roster)
        """Maps today's UUID of each person in the backup to their UUID there, which differs if they were re-added."""
        self._added: list[str] = []
        self._carried = Carried()

    def carry(self, *, damaged: bool, is_portable: bool) -> Carried:
        """Makes the changes, each after those that it depends on. The other public methods come after this."""
        carried = self._carried
        carried.erasures = self._repeat_erasures(date.today().isoformat())
        if self._is_this_site():
            if damaged:
                self._rescue()
            elif self._sources:
                rescue.keep_audit_log(self._sources[-1], self._backup)
        if damaged:
            carried.punches, carried.punches_lost = self._add_punches()
        before = len(self._added)
        self._add_twins()
        carried.twins_added = len(self._added) - before
        # A sample needs its person and its consent. PINs and last days then go to twins and to those with a face.
        self._add_consents()
        if damaged or not is_portable:
            self._add_faces(keep_key=is_portable)
        self._add_pins()
        self._keep_accounts()
        carried.leavers = self._keep_last_days()
        return carried

    def _repeat_erasures(self, today: str) -> int:
        """Repeats the erasures that the backup missed, but no purge of someone who has not left. Returns how many."""
        purges = {uuid for source in self._sources for uuid in source.purges()}
        people, repeated = Source(self._backup).people | self._people, []
        for erasure in erasures.missed(self._backup, self._erased):
            person = people.get(erasure.person)
            if (erasure.is_purge or erasure.uuid in purges) and person and not _has_left(person, today):
                # Listed as done, so that it is not repeated when the restored data is opened.
                self._insert("erasures", erasure._asdict() | {"wiped": 1})
            else:
                repeated.append(erasure._replace(person=self._backup_uuid(erasure.person)))
        return erasures.apply(self._backup, repeated)

    def _is_this_site(self) -> bool:
        station = settings.get(self._backup, "station")
        stations = (salvage.setting(source.store, "station") for source in self._sources)
        return bool(self._in_backup or (station and station in stations))

    def _rescue(self) -> None:
        """Adds everyone whom the backup lacks, and then the other changes since it was made."""
        records, carried = rescue.Rescue(self._backup, self._deleted), self._carried
        with self._backup.write():
            for uuid in self._people:
                self._add(uuid)
        for source in self._sources:
            incomplete = records.take_records(source)
            # The spare says nothing of what happened after it was made.
            carried.incomplete = incomplete if source.store.path.name == FILE_NAME else None
            # A camera's address may be all that the key has encrypted so far.
            if key := salvage.setting(source.store, "key"):
                settings.put_if_missing(self._backup, "key", key)
        carried.new_ids = [(wanted, given) for wanted, given in carried.new_ids if self._holder(given)]

    def _add(self, uuid: str) -> None:
        if uuid in self._in_backup or uuid not in self._people:
            return
        row = self._people[uuid]
        wanted = row["person_id"]
        if (holder := self._holder(wanted)) and holder in self._people:
            # The ID was handed on, so its earlier holder takes the one that they have had since.
            sql = "UPDATE OR IGNORE people SET person_id = ? WHERE uuid = ?"
            self._backup.rows(sql, [self._people[holder]["person_id"], holder])
        choices = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
        free = next(choice for choice in choices if not self._holder(choice))
        if self._insert("people", row | {"person_id": free}):
            self._in_backup[uuid] = uuid
            self._added.append(uuid)
            if free != wanted:
                self._carried.new_ids.append((wanted, free))

    def _holder(self, person_id: str) -> str | None:
        rows = self._backup.rows("SELECT uuid FROM people WHERE person_id = ?", [person_id])
        return rows[0][0] if rows else None

    def _add_punches(self) -> tuple[int, int | None]:
        """Adds the punches that the backup lacks. Returns how many, and how many are lost (None if unknown)."""
        added, lost = 0, None
        with self._backup.write():
            for source in self._sources:
                kept, lost = self._punches_of(source)
                added += kept
        return added, lost

    def _punches_of(self, source: Source) -> tuple[int, int | None]:
        unfinished = {row["batch"] for row in source.rows("unfinished_imports")}
        kept = refused = unwanted = 0
        for row in source.rows("punches"):
            if self._has("punches", "uuid", row["uuid"]):
                continue
            batch = row.pop("batch", None)
            if batch in unfinished or row["person"] in self._deleted:
                unwanted += 1
                continue
            in_doubt = batch is not None and "unfinished_imports" in source.gaps
            is_sound = not (in_doubt or source.has_garbled_time(row))
            if is_sound and self._insert("punches", self._for_backup(row)):
                kept += 1
            else:
                refused += 1
        if "punches" not in source.gaps:
            return kept, refused
        with suppress(*UNREADABLE):
            missing = sum(not self._has("punches", "uuid", *key) for key in source.keys("punches"))
            return kept, missing - unwanted
        return kept, None

    def add_backlog(self, waiting: Sequence[Punch], now: datetime) -> int:
        """Adds the backlog's punches. Returns how many are left out because the backup lacks their person."""
        wanted = [
            replace(punch, person=self._backup_uuid(punch.person))
            for punch in waiting
            if punch.person not in self._deleted
        ]
        if kept := [punch for punch in wanted if self._has("people", "uuid", punch.person)]:
            punches.append(self._backup, kept, now)
        return len(wanted) - len(kept)

    def people_lost(self) -> int | None:
        """Counts the newest source's people whom the backup still lacks. None if that is unknown."""
        for source in self._sources[-1:]:
            with suppress(*UNREADABLE):
                unread = [uuid for (uuid,) in source.keys("people")] if "people" in source.gaps else []
                missing = {*source.people, *unread} - self._in_backup.keys() - self._deleted
                return sum(not self._has("people", "uuid", uuid) for uuid in missing)
        return None

    def _add_twins(self) -> None:
        """Marks the backup's people as twins where they are now, and adds any twin whom it lacks."""
        pairs = next((source.twins for source in reversed(self._sources) if source.twins is not None), [])
        with self._backup.write():
            # Again while it adds anyone, since a triplet may be marked only against the one just added.
            known = -1
            while known < len(self._in_backup):
                known = len(self._in_backup)
                for one, other in pairs:
                    if one in self._in_backup:
                        self._add(other)
            for one, other in pairs:
                if one in self._in_backup and other in self._in_backup:
                    for person, twin in ((one, other), (other, one)):
                        self._insert(
                            "twins",
                            {"person": self._in_backup[person], "twin": self._in_backup[twin]},
                        )

    def _add_consents(self) -> None:
        """Adds the consents given since the backup, and the end of any that has ended."""
        with self._backup.write() as db:
            for source in self._sources:
                for row in self._unerased(source, "consents"):
                    self._insert("consents", self._for_backup(row))
                    db.execute(
                        """UPDATE OR IGNORE consents SET withdrawn_at = coalesce(withdrawn_at, ?),
                        expired_at = coalesce(expired_at, ?)
                        WHERE uuid = ? AND NOT EXISTS (SELECT 1 FROM samples WHERE consent = consents.uuid)""",
                        [row["withdrawn_at"], row.get("expired_at"), row["uuid"]],
                    )

    def _add_faces(self, *, keep_key: bool) -> None:
        """Adds the samples of the people whom the backup has."""
        backup = self._backup
        for source in self._sources:
            key, is_bound = salvage.setting(source.store, "key"), keep_key or integrity.has_faces(backup)
            # Without its twin marks, a face could be taken for the twin's.
            if key is None or source.twins is None or (is_bound and key != settings.get(backup, "key")):
                continue
            with backup.write():
                for table in ("samples", "features"):
                    for row in self._unerased(source, table):
                        self._insert(table, row)
                if integrity.has_faces(backup):
                    settings.put(backup, "key", key)

    def faces_lost(self) -> int:
        """Counts the people who have a face in the newest readable source, and none in the backup."""
        had = {row["person"] for row in self._latest_rows("samples")}
        return len({self._backup_uuid(uuid) for uuid in had} - faces.sample_counts(self._backup).keys())

    def _add_pins(self) -> None:
        """Gives twins, whose faces need one, and added people the PINs that they have now."""
        twins = {uuid for (uuid,) in self._backup.rows("SELECT person FROM twins")}
        with self._backup.write():
            for row in map(self._for_backup, self._latest_rows("credentials")):
                if row["person"] in twins or row["person"] in self._added:
                    self._insert("credentials", row | {"name": row["person"]}, "REPLACE")

    def _keep_accounts(self) -> None:
        """Keeps each account's role, and those added since, so that a restore lets no one back in."""
        if not self._is_this_site():
            return
        with self._backup.write() as db:
            for row in self._latest_rows("accounts"):
                self._insert("accounts", row | {"person": self._in_backup.get(row["person"])})
                sql = "UPDATE accounts SET role = ?, disabled = ? WHERE uuid = ?"
                db.execute(sql, [row["role"], row["disabled"], row["uuid"]])
            for row in self._latest_rows("credentials"):
                if row["person"] is None:
                    self._insert("credentials", row)

    def _keep_last_days(self) -> list[str]:
        """Keeps the end date and archiving of everyone who has a face. Returns the IDs that this changed."""
        enrolled, roster, changed = faces.sample_counts(self._backup), Source(self._backup).people, []
        with self._backup.write() as db:
            for uuid, backup_uuid in self._in_backup.items():
                if backup_uuid not in enrolled:
                    continue
                now, then = self._people[uuid], roster[backup_uuid]
                last_day = now["employed_to"] or then["employed_to"]
                archived = then["archived_at"] or now["archived_at"]
                if (last_day, archived) != (then["employed_to"], then["archived_at"]):
                    db.execute(
                        """UPDATE people SET employed_to = ?1, archived_at = ?2,
                        employed_from = min(employed_from, coalesce(?1, employed_from)) WHERE uuid = ?3""",
                        [last_day, archived, backup_uuid],
                    )
                    changed.append(then["person_id"])
                leavings.LEAVINGS.delete(self._backup, person=backup_uuid)
            for row in self._latest_rows("leavings"):
                self._insert("leavings", self._for_backup(row), "REPLACE")
            # Every purge waits for a whole new period of warnings.
            db.execute("UPDATE leavings SET warned = NULL")
        return changed

    def _latest_rows(self, table: str) -> list[Row]:
        """Returns a table's rows, without crops, from the newest source, after older sources' if it has gaps."""
        rows: list[Row] = []
        for source in reversed(self._sources):
            found = self._unerased(source, table) if table == "samples" else source.rows(table)
            rows[:0] = [{name: row[name] for name in row if name != "crop"} for row in found]
            if table not in source.gaps:
                break
        return rows

    def _unerased(self, source: Source, table: str) -> Iterator[Row]:
        """Yields a table's rows, except for people whose erasure the source has missed."""
        had = {erasure.uuid for erasure in source.erasures}
        erased = {erasure.person for erasure in self._erased if erasure.uuid not in had}
        return (row for row in source.rows(table) if row["person"] not in erased)

    def _backup_uuid(self, person: str) -> str:
        return self._in_backup.get(person, person)

    def _for_backup(self, row: Row) -> Row:
        """Returns the row with the UUID that its person has in the backup."""
        return row | {"person": self._backup_uuid(row["person"])}

    def _has(self, table: str, column: str, value: object) -> bool:
        return bool(self._backup.rows(f"SELECT 1 FROM {table} WHERE {column} = ?", [value]))

    def _insert(self, table: str, row: Row, on_conflict: str = "IGNORE") -> bool:
        return salvage.insert(self._backup, table, row, on_conflict)


def _has_left(person: Row, today: str) -> bool:
    return bool(person["archived_at"] or (person["employed_to"] and person["employed_to"] < today))
