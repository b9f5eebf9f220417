"""An erasure reaches one person in every copy. A restore keeps what guards a face, and says what it leaves."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from attendance.access import pins
from attendance.backup import backups, restoring
from attendance.checkin import pin_punching, punching
from attendance.faces.samples import mark_twins, sample_counts, twins_of
from attendance.imports import punches
from attendance.maintenance import upkeep
from attendance.people import consent, roster
from attendance.privacy import erasure
from attendance.site import Site
from storage import integrity
from storage.tables.hours.schedules import LEAVE
from storage.tables.punches import Punch
from tests.privacy.traces import all_bytes, ciphertext, damage, present, punch_count, ruin, samples
from tests.support import sample_site

NINE = datetime(2021, 1, 4, 9, tzinfo=UTC)


@pytest.fixture
def daily(data, tmp_path):
    with Site(data) as site:
        return shutil.copy(backups.make_daily(site), tmp_path / "daily")


def add(site, person_id, name, punches=0):
    person = roster.save(site, roster.Person(person_id, name))
    with site.store.write():
        for hour in range(punches):
            punching.record(site, Punch(NINE + timedelta(hours=hour), person.uuid, "PIN", reason=f"#{hour}#"))
    return person


def enrol_fourth(site, tmp_path):
    person = add(site, "4", "Fourth Example")
    sample_site.enrol(site, sample_site.write_photos(tmp_path / "fourth", [4]))
    return person


def restore(data, backup):
    return " ".join(map(str, restoring.restore(data, backup, "correct horse").notes))


@pytest.mark.parametrize("name", ["Yolanda Xerxes", "Another Holder"])
def test_deleting_reaches_the_same_person_under_another_uuid_but_not_another_holder_of_the_id(
    data, daily, name
):
    with Site(data) as site:
        add(site, "N1", "Yolanda Xerxes", 1)
        backups.make_daily(site)
    assert "People who are now only in the data set aside: 1" in restore(data, daily)
    with Site(data) as site:
        notes = erasure.delete_person(site, add(site, "N1", name))
    is_another = name == "Another Holder"
    assert (b"Yolanda" in all_bytes(data)) == is_another
    assert any("set-aside" in note for note in notes) == is_another


def test_a_namesake_who_had_the_id_before_is_left_alone(site, daily):
    earlier = roster.save(site, replace(roster.require(site, "1"), person_id="1-old"))
    erasure.delete_person(site, add(site, "1", earlier.name))
    assert sample_counts(site)[earlier.uuid] == 5
    assert restoring.check(site.folder, next(site.folder.glob("backups/daily*"))).people == 3


@pytest.mark.parametrize("version", [1, 2])
def test_deleting_cleans_earlier_backup_folders_and_names_one_that_is_away(
    data, rollbook, tmp_path, as_version_1, version
):
    disks = [tmp_path / name for name in ("first", "second", "third")]
    with Site(data) as site:
        for disk in disks:
            disk.mkdir()
            backups.choose_folder(site, disk)
        if version == 1:
            site.store.rows("DELETE FROM settings WHERE name = ?", [backups.USED_SETTING])
    for path in [data / "rollbook.db", *tmp_path.rglob("*-*.db")] if version == 1 else []:
        as_version_1(path)
    away = disks[1].rename(tmp_path / "unplugged")
    assert str(disks[1].resolve()) in rollbook("people", "delete", "1", "--yes").err
    assert b"Quillon" not in all_bytes(data, disks[0], disks[2]) and b"Quillon" in all_bytes(away)
    rollbook("restore", next(disks[0].rglob("daily*")))
    away.rename(disks[1])
    with Site(data) as site:
        assert upkeep.run(site) == []
    assert b"Quillon" not in all_bytes(disks[1]) and b"Ximeno" in all_bytes(disks[1])


@pytest.mark.parametrize("erase", [erasure.erase_face, lambda site, one: erasure.purge(site, [one])])
def test_an_erasure_leaves_other_faces_in_data_set_aside(
    data, daily, rollbook, tmp_path, as_version_1, erase
):
    theirs = ciphertext(data, "1")
    with Site(data) as site:
        enrol_fourth(site, tmp_path)
    assert "face could not be kept: 1" in restore(data, daily)
    [aside] = data.glob("backups/set-aside*")
    as_version_1(aside)
    with Site(data) as site:
        erase(site, roster.require(site, "1"))
        erasure.finish(site)
    assert present(theirs, data) == 0
    restore(data, aside)
    assert samples(rollbook) == {"1": 0, "2": 5, "3": 5, "4": 5}


def test_a_damaged_file_that_an_erasure_deletes_is_named_before_and_after(data, daily, rollbook):
    damage(data, "audit_by_person")
    restore(data, daily)
    [damaged] = data.glob("backups/damaged*.db")
    assert rollbook("people", "erase-face", "1", "--yes").err.count(str(damaged)) == 2
    assert not damaged.exists()


@pytest.mark.parametrize("kind", ["daily", "portable"])
def test_a_restore_keeps_twin_marks_their_pins_archiving_and_withdrawals(
    data, daily, rollbook, tmp_path, kind
):
    rollbook("backup", tmp_path / "portable")
    with Site(data) as site:
        one, two, three = roster.everyone(site)
        mark_twins(site, one, enrol_fourth(site, tmp_path))
        pins.set_pin(site, one, "582916")
        roster.archive(site, two)
        erasure.erase_face(site, three)
    said = restore(data, tmp_path / kind)
    assert "their twin is in the backup: 1" in said and "stay archived: 2." in said
    with Site(data) as site:
        assert [twin.person_id for twin in twins_of(site, one)] == ["4"]
        assert pin_punching.punch(site, "1", "582916", punching.Post("Keypad")).new
        assert roster.require(site, "2").archived_at
        assert consent.history(site, three)[-1].withdrawn_at
        assert integrity.faults(site.store) == []


def test_a_consent_given_and_withdrawn_since_a_portable_backup_stays_withdrawn(data, rollbook, tmp_path):
    with Site(data) as site:
        person = add(site, "4", "Fourth Example")
        backups.make_portable(site, tmp_path / "portable", "correct horse")
        sample_site.enrol(site, sample_site.write_photos(tmp_path / "fourth", [4]))
        erasure.erase_face(site, person)
    restore(data, tmp_path / "portable")
    assert [bool(row["withdrawn"]) for row in rollbook("people", "consent", "4", "--json").rows] == [True]


@pytest.mark.parametrize("index_too", [False, True])
def test_no_face_is_rescued_without_its_twin_marks(data, daily, rollbook, tmp_path, index_too):
    with Site(data) as site:
        fourth = enrol_fourth(site, tmp_path)
        mark_twins(site, roster.require(site, "1"), fourth)
    damage(data, "twins", *["sqlite_autoindex_twins_1"] * index_too)
    assert ("twin marks could not be read" in restore(data, daily)) == index_too
    with Site(data) as site:
        assert bool(twins_of(site, fourth)) != index_too
    assert samples(rollbook)["4"] == (0 if index_too else 5)


@pytest.mark.parametrize("version", [1, 2])
def test_a_rescue_keeps_whoever_took_over_an_id(data, daily, as_version_1, version):
    with Site(data) as site:
        one, two, _ = roster.everyone(site)
        roster.save(site, replace(one, person_id="spare"))
        roster.save(site, replace(two, person_id="2-old"))
        add(site, "2", "New Two", 1)
        roster.save(site, replace(one, person_id="2-older"))
        add(site, "1", "New One", 2)
    if version == 1:
        as_version_1(data / "rollbook.db")
    damage(data, "audit_by_person")
    said = restore(data, daily)
    assert "damaged database: 3." in said and "could not" not in said
    with Site(data) as site:
        assert [roster.require(site, id_).name for id_ in ("1", "2", "2-old")] == [
            "New One",
            "New Two",
            two.name,
        ]


def test_a_rescue_counts_what_it_could_not_read_or_keep(data, daily, rollbook):
    with Site(data) as site:
        add(site, "4", "New Example", 300)
    rollbook("leave", "add", "1", "2021-02-01", "--type", "sick")
    ruin(data / "rollbook.db", (data / "rollbook.db").read_bytes().index(b"#150#") // 4096 * 4096)
    said, lost = restore(data, daily), 303 - punch_count(data)
    assert 0 < lost < 50 and f"could not be read or kept: {lost}." in said
    with Site(data) as site:
        assert [one.kind for one in LEAVE.find(site.store)] == ["sick"]


@pytest.mark.parametrize("damaged", [False, True])
def test_an_unfinished_import_is_neither_counted_nor_rescued(data, daily, damaged):
    with Site(data) as site, site.store.write() as db:
        db.execute("INSERT INTO unfinished_imports VALUES (1)")
        [row] = site.store.db.query("SELECT * FROM punches LIMIT 1")
        row |= {"uuid": "imported", "batch": 1}
        db.execute(f"INSERT INTO punches VALUES ({', '.join('?' * len(row))})", [*row.values()])
        assert integrity.summary(site.store).punches == 3
    if damaged:
        damage(data, "audit_by_person")
    assert "Punches" not in restore(data, daily)
    assert punch_count(data) == 3


def leave_waiting(site, *whom):
    """Gives each a punch that stays in the backlog."""
    site.store.rows("PRAGMA query_only = ON")
    for person in whom:
        punching.record(site, Punch(NINE, person.uuid, "PIN"))


def test_a_waiting_punch_of_someone_whom_a_backup_lacks_is_set_aside_with_them(data, daily):
    with Site(data) as site:
        leave_waiting(site, roster.require(site, "1"), add(site, "4", "Fourth Example"))
    assert "Punches that are now only in the data set aside: 1." in restore(data, daily)
    assert punch_count(data) == 4
    restore(data, next(data.glob("backups/set-aside*")))
    assert punch_count(data) == 5


@pytest.mark.parametrize("damaged", [False, True])
def test_a_waiting_punch_finds_its_person_under_another_uuid(data, daily, tmp_path, damaged):
    with Site(data) as site:
        add(site, "4", "Fourth Example")
        later = shutil.copy(backups.make_daily(site), tmp_path / "later")
    restore(data, daily)
    with Site(data) as site:
        leave_waiting(site, add(site, "4", "Fourth Example"))
    if damaged:
        damage(data, "audit_by_person")
    said = restore(data, later)
    assert punch_count(data) == 4 and "only in" not in said and "could not" not in said


def test_a_rescue_counts_a_waiting_punch_whose_person_cannot_be_read(data, daily):
    with Site(data) as site:
        leave_waiting(site, add(site, "4", "Fourth Example"))
    damage(data, "people")
    assert "kept aside for people who could not be kept: 1." in restore(data, daily)


@pytest.mark.parametrize("version", [1, 2])
def test_deleting_reaches_punches_imported_before_the_person_was_added(data, tmp_path, as_version_1, version):
    file = tmp_path / "punches.csv"
    file.write_text("person_id,time\nGONE7,2021-01-04 09:00\nSTAYS8,2021-01-04 09:00\n")
    (disk := tmp_path / "disk").mkdir()
    with Site(data) as site:
        punches.apply(site, punches.read(site, file))
        for copy in (backups.make_daily(site), backups.choose_folder(site, disk)):
            if version == 1:
                as_version_1(copy)
        erasure.delete_person(site, add(site, "GONE7", "Late Example"))
    assert b"GONE7" not in all_bytes(data, disk) and b"STAYS8" in all_bytes(disk)
