"""Enrolment brings back no one who withdrew or was deleted, and undoes no newer change."""

import pytest

from attendance.errors import AttendanceError
from attendance.faces import enrolment
from attendance.faces.bulk.enrol_folder import enrol_folder
from attendance.faces.enrolment import Consent, ConsentWithdrawn
from attendance.faces.samples import sample_counts
from attendance.people import consent, roster
from attendance.privacy import erasure
from tests.support import faces

pytestmark = pytest.mark.parametrize("name", ["neural"])


def prepared(gallery):
    engine = gallery.serving.engine
    return enrolment.prepare(engine, [enrolment.examine(engine, faces.photo(2, 6), "new")])


def test_a_folder_skips_those_who_withdrew_until_each_agrees_afresh(enrolled, rollbook, tmp_path):
    site, gallery = enrolled
    two, four = roster.require(site, "2"), roster.require(site, "4")
    for person in (two, four):
        erasure.erase_face(site, person)
    folder = faces.folder_of(tmp_path / "photos", [2, 4, 8], [1])
    result = rollbook("enroll", folder, "--consent", "Forms", "--json")
    assert [row["person_id"] for row in result.rows] == ["8"]
    assert "2 was not enrolled: they withdrew" in result.err and "--fresh-consent" in result.err
    assert not any(one.added for one in enrol_folder(site, gallery, folder, Consent("person", "Notice")))
    rollbook("enroll", folder, "--consent", "New form", "--fresh-consent", "2")
    assert [sample_counts(site).get(person.uuid) for person in (two, four)] == [1, None]
    assert [bool(given.withdrawn_at) for given in consent.history(site, two)] == [True, False]
    faces.folder_of(folder, [2], [2])
    rollbook("enroll", folder, "--consent", "Forms")
    assert sample_counts(site)[two.uuid] == 2


def test_a_withdrawal_while_the_photos_are_read_holds(enrolled):
    site, gallery = enrolled
    person, ready = roster.require(site, "2"), prepared(gallery)
    erasure.erase_face(site, person)
    with pytest.raises(ConsentWithdrawn):
        enrolment.enrol(site, gallery, person, ready, Consent("on record", "Forms"))
    assert person.uuid not in sample_counts(site)
    enrolment.enrol(site, gallery, person, ready, Consent("person", "Notice"))
    assert sample_counts(site)[person.uuid] == 1


def test_enrolling_an_old_copy_neither_unarchives_nor_undeletes(enrolled):
    site, gallery = enrolled
    stale, ready = roster.require(site, "2"), prepared(gallery)
    roster.archive(site, stale)
    assert enrolment.enrol(site, gallery, stale, ready, Consent("person", "Notice")).archived_at
    erasure.delete_person(site, stale)
    with pytest.raises(AttendanceError, match="has been removed"):
        enrolment.enrol(site, gallery, stale, ready, Consent("person", "Notice"))
    assert roster.find(site, "2") is None


def test_after_a_deletion_a_folder_names_those_whom_it_adds(enrolled, rollbook, tmp_path):
    erasure.delete_person(enrolled[0], roster.require(enrolled[0], "2"))
    folder = faces.folder_of(tmp_path / "photos", [2, 4], [6])
    assert "were added: 2. " in rollbook("enroll", folder, "--consent", "Forms").err
