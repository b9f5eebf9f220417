"""Real faces, from the office to the door and out again."""

from datetime import timedelta

import pytest

from attendance.access import pins
from attendance.backup import backups, restoring
from attendance.checkin import pin_punching
from attendance.checkin.punching import Post
from attendance.faces import models
from attendance.faces.bulk.enrol_folder import enrol_folder
from attendance.faces.enrolment import Consent
from attendance.faces.gallery import Gallery
from attendance.people import roster
from attendance.privacy import erasure
from attendance.site import Site
from attendance.stations import status, syncing
from storage.crypto import keys
from tests.privacy.traces import ciphertext, present
from tests.support import faces
from tests.support.passive import stand_ins


@pytest.fixture
def site(template, tmp_path):
    faces.copy_site(template("neural"), tmp_path)
    with Site(tmp_path / "data", key_folder=tmp_path / "keys") as site:
        yield site


def seen(site, gallery, person, minutes=0):
    gallery.update()
    return faces.recorded(faces.watch(site, gallery, faces.visit(person), minutes=minutes))


def test_the_photo_check_travels_in_an_invitation_and_a_portable_backup(firm, site, tmp_path, monkeypatch):
    models.install(site, stand_ins(tmp_path / "source", monkeypatch))
    backups.make_portable(site, tmp_path / "copy.rollbook", "a long passphrase")
    firm.start()
    assert Gallery(firm.join("Door", "door")).serving.passive is not None
    restoring.restore(tmp_path / "restored", tmp_path / "copy.rollbook", "a long passphrase")
    assert models.photo_check_fault(tmp_path / "restored/models") is None


def test_a_door_learns_a_face_and_forgets_it_when_it_is_erased(firm, tmp_path):
    office = firm.start()
    door, away = firm.join("Door", "door"), firm.join("Away", "door", remote=True)
    gallery = Gallery(door)
    assert models.are_installed(door) and (seen(door, gallery, 1), seen(door, gallery, 13)) == (["1"], [])
    photos = faces.folder_of(tmp_path / "photos", [13])
    assert [
        one.added for one in enrol_folder(office, Gallery(office), photos, Consent("on record", "x"))
    ] == [5]
    firm.sync()
    assert gallery.needs_update() and seen(door, gallery, 13) == ["13"]
    firm.sync()
    assert office.store.rows("SELECT count(*) FROM punches") == [(2,)]
    crops = b"".join(crop for (crop,) in firm.on_server("SELECT crop FROM samples"))
    assert crops and b"JFIF" not in crops
    assert not present([keys.load(office.store), keys.load(office.store).hex().encode()], firm.postgres.data)

    traces = ciphertext(door.folder, "13")
    firm.network.set("down")
    erasure.erase_face(office, roster.require(office, "13"))
    erasure.delete_person(office, roster.require(office, "1"))
    assert "Away, Door" in status.unconfirmed_erasures(office)
    syncing.once(door)
    syncing.once(office)
    assert ": Away." in status.unconfirmed_erasures(office)
    assert (seen(door, gallery, 13, 60), seen(door, gallery, 1, 60)) == ([], [])
    assert present(traces, away.folder) and not present(traces, door.folder, office.folder)
    firm.network.set("up")
    firm.sync()
    assert status.unconfirmed_erasures(office) == "" and not present(traces, away.folder)
    assert firm.on_server("SELECT count(DISTINCT person) FROM samples") == [(len(faces.ENROLLED) - 1,)]
    assert firm.on_server("SELECT count(*) FROM punches") == [(1,)]


def test_a_new_door_of_a_large_site_starts_on_one_sample_each(firm, monkeypatch):
    monkeypatch.setattr("attendance.faces.gallery._MANY", 3)
    firm.start()
    door = firm.join("Door", "door")
    gallery = Gallery(door)
    visits = [*faces.visit(1), *faces.visit(13)]
    assert faces.recorded(faces.watch(door, gallery, visits)) == ["1"]
    assert door.store.db["features"].count == len(faces.ENROLLED) and gallery.needs_update()
    gallery.update()
    assert door.store.db["features"].count == door.store.db["samples"].count


def test_a_station_out_of_touch_for_30_days_takes_pins_and_not_faces(firm):
    office = firm.start()
    pins.set_pin(office, roster.require(office, "1"), "1234")
    door = firm.join("Door", "door")
    gallery, start = Gallery(door), door.now()
    door.now = lambda: start + timedelta(days=29)
    assert seen(door, gallery, 1) == ["1"]
    door.now = lambda: start + timedelta(days=31)
    assert seen(door, gallery, 2) == seen(door, Gallery(door), 2) == []
    assert pin_punching.punch(door, "1", "1234", Post("Keypad")).new
    assert "takes PINs" in str(status.own_warnings(door, None)[0])
    syncing.once(door)
    assert seen(door, gallery, 2) == ["2"]
