import cv2
import numpy as np
import pytest

from attendance.checkin.watching import Frame
from attendance.errors import AttendanceError
from attendance.faces import enrolment
from attendance.faces.capture import POSES, Capture
from attendance.people import roster
from attendance.privacy import erasure
from recognition.engines.basic import BasicEngine
from recognition.enrolment import samples
from recognition.faces import Box
from tests.support import faces
from tests.support.faces import photo, save, together

neural = pytest.mark.parametrize("name", ["neural"])


def enroll(rollbook, folder, code=0):
    return rollbook("enroll", folder, "--consent", "Form 3", "--json", code=code)


def counts(rollbook):
    return {row["person_id"]: row["face_samples"] for row in rollbook("people", "list", "--json").rows}


def test_bad_photos_are_named_and_the_rest_enrolled(enrolled, rollbook, tmp_path):
    folder = faces.folder_of(tmp_path / "new", [8], [1, 2, 3])
    (folder / "8").rename(folder / "008")
    (folder / "008/broken.jpg").write_text("not a photo")
    (folder / "008/Thumbs.db").touch()
    save(folder / "008/wall.png", faces.EMPTY)
    save(folder / "nobody/wall.png", faces.EMPTY)
    result = enroll(rollbook, folder)
    assert result.rows == [{"person_id": "008", "new_samples": 3}]
    assert "broken.jpg cannot be read" in result.err and "wall.png was skipped: no face" in result.err
    assert "Thumbs" not in result.err
    assert "nobody" not in counts(rollbook)
    assert enroll(rollbook, folder).rows == [{"person_id": "008", "new_samples": 0}]
    assert counts(rollbook)["008"] == 3


def test_a_photo_that_another_release_cut_a_little_differently_is_the_same_photo():
    def crop(image, shift=0):
        return cv2.imencode(".jpg", samples.cut(image, Box.around(320 + shift, 240 - shift, 170 + shift)))[
            1
        ].tobytes()

    assert all(samples.is_same_photo(crop(photo(2, 1)), crop(photo(2, 1), shift)) for shift in (0, 1.3, -2.6))
    assert not any(samples.is_same_photo(crop(photo(2, 1)), crop(photo(2, other))) for other in range(2, 11))
    assert not samples.is_same_photo(crop(photo(2, 1)), crop(faces.EMPTY))


@neural
def test_a_damaged_crop_does_not_stop_fresh_photos(enrolled, rollbook, tmp_path):
    with enrolled[0].store.write_here() as db:
        person = roster.require(enrolled[0], "2").uuid
        db.execute("UPDATE samples SET crop = zeroblob(length(crop)) WHERE person = ?", [person])
    assert enroll(rollbook, faces.folder_of(tmp_path / "new", [2], [9])).rows[0]["new_samples"] == 1


def test_a_face_enrolled_under_another_id_is_refused_and_the_rest_go_on(enrolled, rollbook, tmp_path):
    folder = faces.folder_of(tmp_path / "new", [2, 9], [6, 7, 8])
    (folder / "2").rename(folder / "0 copy")
    assert (
        "0 copy was not enrolled: this face is already enrolled under the ID 2"
        in enroll(rollbook, folder).err
    )
    assert counts(rollbook).keys() == {*map(str, faces.ENROLLED), "9"}


@neural
def test_a_duplicate_within_one_folder_is_refused(enrolled, rollbook, tmp_path):
    folder = faces.folder_of(tmp_path / "new", [9], [1, 2])
    save(folder / "again/1.jpg", photo(9, 7))
    assert (
        "again was not enrolled: this face is already enrolled under the ID 9" in enroll(rollbook, folder).err
    )


@neural
def test_the_face_that_agrees_is_taken_and_other_people_are_skipped(enrolled, rollbook, tmp_path):
    folder = faces.folder_of(tmp_path / "new", [8], [1, 2])
    save(folder / "8/group.jpg", together(photo(20, 1), photo(8, 3)))
    save(folder / "8/misfiled.jpg", photo(21, 1))
    assert "misfiled.jpg was skipped: it does not look like" in enroll(rollbook, folder).err
    assert counts(rollbook)["8"] == 3
    probes = faces.folder_of(tmp_path / "probes", [8, 20, 21], [9])
    results = [row["result"] == "match" for row in rollbook("identify", probes, "--json").rows]
    assert results == [True, False, False]


def test_a_misfiled_photo_of_someone_enrolled_is_skipped(enrolled, rollbook, tmp_path):
    folder = faces.folder_of(tmp_path / "new", [8], [1, 2, 3])
    save(folder / "8/misfiled.jpg", photo(2, 6))
    assert "misfiled.jpg was skipped" in enroll(rollbook, folder).err
    assert counts(rollbook)["8"] == 3


def test_photos_of_several_enrolled_people_make_no_new_person(enrolled, rollbook, tmp_path):
    for name, person in zip("abcd", (1, 2, 4, 5), strict=True):
        save(tmp_path / f"new/8/{name}.jpg", photo(person, 1))
    enroll(rollbook, tmp_path / "new", code=1)
    assert "8" not in counts(rollbook)


def test_the_dominant_face_is_taken_and_an_even_pair_is_not(enrolled, rollbook, tmp_path):
    small = cv2.copyMakeBorder(cv2.resize(photo(20, 1), (320, 240)), 120, 120, 160, 160, cv2.BORDER_REPLICATE)
    save(tmp_path / "new/8/near.jpg", together(small, photo(8, 1)))
    save(tmp_path / "new/9/pair.jpg", together(photo(9, 1), photo(21, 1)))
    result = enroll(rollbook, tmp_path / "new")
    assert result.rows == [{"person_id": "8", "new_samples": 1}]
    assert "pair.jpg was skipped: it shows several faces" in result.err
    assert rollbook("identify", save(tmp_path / "8.jpg", photo(8, 1)), "--json").rows[0]["person_id"] == "8"


@neural
def test_two_photos_of_two_people_enrol_neither(enrolled, rollbook, tmp_path):
    for person in (8, 21):
        save(tmp_path / f"new/8/{person}.jpg", photo(person, 1))
    assert "photos show different people" in enroll(rollbook, tmp_path / "new", code=1).err


@pytest.mark.parametrize("name", ["basic"])
def test_the_basic_engine_asks_for_the_models_past_its_limit(enrolled, rollbook, tmp_path, monkeypatch):
    monkeypatch.setattr(BasicEngine, "most_people", len(faces.ENROLLED))
    assert "Install the models" in enroll(rollbook, faces.folder_of(tmp_path / "new", [8], [1]), code=1).err
    assert "8" not in counts(rollbook)


def test_guided_capture_takes_its_shots_and_needs_consent(enrolled):
    site, gallery = enrolled
    engine, person = gallery.serving.engine, roster.Person("8", "Sample")
    capture = Capture(engine)
    assert capture.step(Frame(faces.EMPTY, 0, 0)).hint == "no face"
    assert capture.step(Frame(together(photo(8, 1), photo(9, 1)), 1, 0.5)).hint == "alone"
    guidance = [capture.step(Frame(photo(8, 1 + n // 6), n, 1 + n / 2)) for n in range(30)]
    assert guidance[-1].pose is None and len(capture.photos) == len(POSES)
    prepared = enrolment.prepare(engine, enrolment.select(gallery, engine, person, capture.photos))
    for consent in (enrolment.Consent("person", " "), enrolment.Consent("guardian", "The notice")):
        with pytest.raises(AttendanceError, match="without consent"):
            enrolment.enrol(site, gallery, person, prepared, consent)
    assert roster.find(site, "8") is None
    enrolment.enrol(site, gallery, person, prepared, enrolment.Consent("person", "The notice"))
    gallery.update()
    assert faces.recorded(faces.watch(site, gallery, faces.visit(8, numbers=(1, 3, 5)))) == ["8"]


@neural
def test_a_face_erased_straight_after_enrolment_leaves_the_running_gallery(enrolled):
    site, gallery = enrolled
    engine = gallery.serving.engine
    prepared = enrolment.prepare(engine, [enrolment.examine(engine, photo(8, 1), "")])
    consent = enrolment.Consent("person", "The notice")
    person = enrolment.enrol(site, gallery, roster.Person("8", "Sample"), prepared, consent)
    assert person.uuid in gallery.serving.matcher.labels
    erasure.erase_face(site, person)
    assert person.uuid not in gallery.catch_up().matcher.labels


def test_identify_gives_boxes_in_the_files_own_pixels_and_records_nothing(enrolled, rollbook, tmp_path):
    save(tmp_path / "probes/a large.jpg", cv2.resize(photo(2, 6), None, fx=8, fy=8))
    save(tmp_path / "probes/b stranger.jpg", photo(14, 6))
    (tmp_path / "probes/c.jpg").touch()
    result = rollbook("identify", tmp_path / "probes", "--json")
    known, stranger = result.rows
    x, y, width, height = known["box"]
    assert (known["result"], known["person_id"]) == ("match", "2")
    assert np.hypot(x + width / 2 - 8 * 320, y + height / 2 - 8 * 250) < 300
    assert stranger["result"] != "match"
    assert "c.jpg cannot be read" in result.err
    assert enrolled[0].store.rows("SELECT * FROM punches") == []
