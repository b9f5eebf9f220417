"""Enrolling from flat folders and ZIPs."""

import functools
import shutil
import struct
import subprocess
import unicodedata
import zipfile
import zlib
from contextlib import closing

import cv2
import pytest

from attendance.demo.faces import sample_photo
from attendance.errors import AttendanceError
from attendance.faces import models
from attendance.faces.bulk import archive, plan
from attendance.faces.bulk.enrol_folder import enrol_folder
from attendance.faces.enrolment import Consent
from attendance.faces.gallery import Gallery
from attendance.people import roster
from attendance.privacy import erasure
from recognition.sources.photos import read_photo
from tests.support import faces


@functools.cache
def jpeg(person, number=1):
    """A tight, grey ID photo of 92 by 112 pixels."""
    return cv2.imencode(".jpg", read_photo(sample_photo(person, number)))[1].tobytes()


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as made:
        for name, data in files.items():
            made.writestr(name, data)
    return path


def unpacked(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def add(site, people):
    for pair in people.items():
        roster.save(site, roster.Person(*pair))


def planned(site, path):
    with closing(plan.read(site, Gallery(site), path)) as found:
        return {item.file.name: item.person and item.person.person_id for item in found.items}


def enroll(rollbook, path, *more, code=0):
    return rollbook("enroll", path, "--consent", "Forms", "--json", *more, code=code)


@pytest.fixture
def school(site, engines, monkeypatch):
    # Loading the networks would take most of each test's time.
    monkeypatch.setattr("attendance.faces.gallery.load_engine", lambda name, _: engines(name))
    models.install(site, faces.MODELS)
    add(site, {"1042": "Ana García", "1043": "Ben Lee", "1044": "Kim Cho", "1045": "Kim Cho", "7": "Dev Rao"})
    return site


@pytest.mark.parametrize("pack", [zipped, unpacked])
def test_a_registrys_photos_are_enrolled_and_recognised(school, rollbook, tmp_path, pack):
    files = {
        unicodedata.normalize("NFD", "Intake/GARCÍA Ana.JPG"): jpeg(1),
        "Intake/1042_2.jpg": jpeg(1, 3),
        "Intake/Lee, Ben.jpg.jpg": jpeg(2),
        "Intake/007.jpeg": jpeg(4),
        "Intake/Kim Cho.jpg": jpeg(5),
        "Intake/9999.jpg": jpeg(6),
        "Intake/list.csv": b"id",
        "Intake/Thumbs.db": b"",
        "Intake/._1043.jpg": b"",
        "__MACOSX/Intake/._007.jpeg": b"",
    }
    path = pack(tmp_path / "photos", files)
    assert len(enroll(rollbook, path, "--dry-run").rows) == 7
    result = enroll(rollbook, path)
    assert {row["person_id"]: row["new_samples"] for row in result.rows} == {"1042": 2, "1043": 1, "7": 1}
    for said in (
        "Kim Cho.jpg was skipped. It could be Kim Cho (1044) or Kim Cho (1045).",
        "9999.jpg was skipped. No one on the roster",
        "007.jpeg: Taken as the ID 7",
        "Still without a face: Kim Cho (1044), Kim Cho (1045).",
    ):
        assert said in result.err
    assert "._" not in result.err and len(roster.everyone(school)) == 5
    probe = faces.save(tmp_path / "probe.jpg", faces.photo(2, 6))
    assert [(row["result"], row["person_id"]) for row in rollbook("identify", probe, "--json").rows] == [
        ("match", "1043")
    ]


def test_flat_photos_respect_withdrawals_and_other_peoples_faces(school, rollbook, tmp_path):
    path = zipped(tmp_path / "a.zip", {"1042.jpg": jpeg(1), "1043.jpg": jpeg(2), "1044.jpg": jpeg(2, 2)})
    assert (
        "1044 was not enrolled: this face is already enrolled under the ID 1043" in enroll(rollbook, path).err
    )
    erasure.erase_face(school, roster.require(school, "1042"))
    assert "1042 was not enrolled: they withdrew" in enroll(rollbook, path).err
    assert enroll(rollbook, path, "--fresh-consent", "1042").rows == [{"person_id": "1042", "new_samples": 1}]


def test_with_no_roster_named_photos_add_people(site, rollbook, tmp_path):
    path = unpacked(tmp_path / "new", {"1042 Ana Garcia.jpg": jpeg(1), "IMG_0001.jpg": jpeg(2)})
    said = enroll(rollbook, path).err
    assert "were added: 1042." in said and "IMG_0001.jpg was skipped" in said
    assert [(one.person_id, one.name) for one in roster.everyone(site)] == [("1042", "Ana Garcia")]


@pytest.mark.parametrize("imported", [{}, {"7": "Dev Rao"}])
def test_a_first_run_that_was_cancelled_goes_on_unless_a_roster_has_come(site, rollbook, tmp_path, imported):
    path = zipped(tmp_path / "a.zip", {"x/1042 Ana Garcia.jpg": jpeg(1), "x/Ben Lee.jpg": jpeg(2)})
    with closing(enrol_folder(site, Gallery(site), path, Consent("on record", "Forms"))) as run:
        assert next(run).person.name == "Ana Garcia"
    add(site, imported)
    enroll(rollbook, path)
    assert {one.person_id for one in roster.everyone(site)} == {"1042", *(imported or ["Ben Lee"])}
    more = {"1042 Ana Garcia.jpg": jpeg(1), "Ben Lee.jpg": jpeg(2), "Kim Cho.jpg": jpeg(4)}
    assert planned(site, zipped(tmp_path / "b.zip", more))["Kim Cho.jpg"] is None


LAYOUTS = {
    "a folder each": {"1042/1.jpg": (1, "1042"), "Lee, Ben/1.jpg": (2, "1043"), "007/1.jpg": (4, "007")},
    "wrapped folders": {"x/1042/a.jpg": (1, "1042"), "x/2001/a.jpg": (2, "2001")},
    "one wrapped folder": {"x/2001/a.jpg": (1, "2001")},
    "two wrappers": {"x/y/1042.jpg": (1, "1042")},
    "a folder a class": {
        "7A/1042.jpg": (1, "1042"),
        "7A/1043.jpg": (2, "1043"),
        "Class B/1044.jpg": (4, "1044"),
    },
    "one person's numbered photos": {
        "zoe/1.jpg": (1, "zoe"),
        "zoe/2.jpg": (1, "zoe"),
        "zoe/3.jpg": (1, "zoe"),
    },
    "and one misfiled": {"zoe/1.jpg": (1, "zoe"), "zoe/2.jpg": (1, "zoe"), "zoe/3.jpg": (2, "zoe")},
    "people with low IDs": {"zoe/1.jpg": (1, "1"), "zoe/2.jpg": (2, "2"), "zoe/3.jpg": (4, "3")},
    "classes with low IDs": {
        **{f"7A/{id_}.jpg": (face, id_) for face, id_ in ((1, "1"), (2, "2"), (4, "3"))},
        **{f"7B/{id_}.jpg": (face, id_) for face, id_ in ((5, "1042"), (6, "1043"))},
    },
    "photos in the name": {"zoe photos/1.jpg": (1, "zoe photos"), "al photos/2.jpg": (2, "al photos")},
    "a wrapper with an ID": {"7/1042.jpg": (1, "1042"), "7/1043.jpg": (2, "1043"), "7/1044.jpg": (4, "1044")},
    "folders within a person's": {"2001/photos/a.jpg": (1, "2001")},
    "folder and photo disagree": {"2001/Ben Lee.jpg": (1, None), "Zoe Hart/1042.jpg": (2, None)},
    "folder of namesakes": {"Kim Cho/a.jpg": (1, None), "1042 Ben Lee/a.jpg": (2, None)},
    "one person's own folder": {"1.jpg": (1, None), "2.jpg": (1, None), "3.jpg": (1, None)},
    "their folder of photos": {"photos/1.jpg": (1, None), "photos/2.jpg": (1, None)},
    "a wrapper of strangers": {"x/9001.jpg": (1, None), "x/9002.jpg": (2, None), "x/a.txt": (2, None)},
    "a class in the ID": {"year7_al/a.jpg": (1, "year7_al"), "year7_bo/b.jpg": (2, "year7_bo")},
    "odd paths": {"./x\\1042.jpg": (1, "1042"), "../x/1043.jpg": (2, "1043")},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_persons_folder_is_told_from_one_that_gathers_people(school, tmp_path, layout):
    add(school, {"1": "One", "2": "Two", "3": "Three"})
    files = {name: jpeg(face, number) for number, (name, (face, _)) in enumerate(LAYOUTS[layout].items(), 1)}
    expected = {name.lstrip("./").replace("\\", "/"): id_ for name, (_, id_) in LAYOUTS[layout].items()}
    assert planned(school, zipped(tmp_path / "a.zip", files)) == expected


def test_the_basic_engine_goes_by_names_alone(site, tmp_path):
    wrapped = zipped(tmp_path / "a.zip", {"intake/1042.jpg": jpeg(1), "intake/Ben Lee.jpg": jpeg(2)})
    assert list(planned(site, wrapped).values()) == ["1042", "Ben Lee"]
    add(site, {"1": "One", "2": "Two", "1042": "Ana"})
    own = unpacked(tmp_path / "all/1042", {"1.jpg": jpeg(1), "2.jpg": jpeg(1, 2)})
    assert set(planned(site, own).values()) == {None}
    assert set(planned(site, own.parent).values()) == {"1042"}


def test_the_basic_engine_gives_no_one_the_photos_whose_numbers_may_be_ids(site, rollbook, tmp_path):
    add(site, {str(n): f"Student {n}" for n in range(1, 7)})
    path = unpacked(tmp_path / "all", {f"{'7A' if n < 4 else '7B'}/{n}.jpg": jpeg(n) for n in range(1, 7)})
    result = rollbook("enroll", path, "--consent", "Forms", code=1)
    assert "may be people's IDs" in result.err and len(roster.everyone(site)) == 6
    assert list(planned(site, path / "7A").values()) == ["1", "2", "3"]
    newcomer = unpacked(tmp_path / "new", {"7/1.jpg": jpeg(1), "7/2.jpg": jpeg(1, 2)})
    assert set(planned(site, newcomer).values()) == {"7"}


def with_stored_name(path, stored, extra=b""):
    """Writes a ZIP whose one name is these bytes, with no mark that it is UTF-8."""
    entry = zipfile.ZipInfo("x" * len(stored))
    entry.extra = extra
    path.write_bytes(zipped(path, {entry: b""}).read_bytes().replace(entry.filename.encode(), stored))
    return path


@pytest.mark.parametrize(
    ("person", "page"),
    [
        ("José Muñoz", "utf-8"),
        ("José Muñoz", "cp437"),
        ("José Muñoz", "cp1252"),
        ("Søren Ødegård", "cp850"),
        ("Łukasz Żółć", "cp852"),
        ("Иван Петров", "cp866"),
        ("山田 能子", "cp932"),
    ],
)
def test_names_in_code_pages(site, tmp_path, person, page):
    add(site, {"1": person})
    path = with_stored_name(tmp_path / "a.zip", f"{person}.jpg".encode(page))
    assert planned(site, path) == {f"{person}.jpg": "1"}


def test_a_names_unicode_copy_is_preferred(site, tmp_path):
    field = struct.pack("<BL", 1, zlib.crc32(b"__ __.jpg")) + "Ια Βε.jpg".encode()
    path = with_stored_name(tmp_path / "a.zip", b"__ __.jpg", struct.pack("<HH", 0x7075, len(field)) + field)
    assert planned(site, path) == {"Ια Βε.jpg": "Ια Βε"}


def misstated(path, files, **fields):
    """Writes a ZIP whose index gives these values for its first entries."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as made:
        for name, data in files.items():
            made.writestr(name, data)
        for field, values in fields.items():
            for entry, value in zip(made.infolist(), values, strict=False):
                setattr(entry, field, value)
    return path


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"file_size": [100_000_001]}, "limit of 100 MB"),
        ({"file_size": [100_000_000] * 51}, "limit of 5 GB"),
        ({"compress_size": [10**6]}, "damaged"),
        ({"flag_bits": [1]}, "password"),
        ({"compress_type": [zipfile.ZIP_BZIP2]}, "compressed in a way"),
    ],
)
def test_a_zip_is_refused_by_its_index(site, tmp_path, fields, said):
    with pytest.raises(AttendanceError, match=said):
        planned(site, misstated(tmp_path / "a.zip", {f"{n}.jpg": b"x" for n in range(60)}, **fields))


def test_too_many_entries_are_refused(site, tmp_path, monkeypatch):
    long = zipped(tmp_path / "long.zip", {f"{n}{'x' * 60_000}": b"" for n in range(270)})
    monkeypatch.setattr(archive, "MOST_ENTRIES", 300)
    for path in (long, zipped(tmp_path / "many.zip", {f"{n}.jpg": b"" for n in range(301)})):
        with pytest.raises(AttendanceError, match="limit of 300 files"):
            planned(site, path)


def test_a_size_that_lies_or_a_nested_zip_loses_only_that_file(school, rollbook, tmp_path):
    files = {"1042.jpg": jpeg(1) + bytes(5_000_000), "1043.jpg": jpeg(2), "more.zip": b"PK"}
    result = enroll(rollbook, misstated(tmp_path / "a.zip", files, file_size=[len(jpeg(1))]))
    assert [row["person_id"] for row in result.rows] == ["1043"]
    assert "1042.jpg cannot be read: that part of the ZIP is damaged" in result.err
    assert "more.zip was skipped. It is an archive" in result.err


def test_what_holds_no_photos_is_explained(site, rollbook, tmp_path):
    whole = zipped(tmp_path / "a.zip", {"1.jpg": jpeg(1)}).read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[:-40])
    for path, said in {
        tmp_path / "cut.zip": "damaged, or not a ZIP",
        zipped(tmp_path / "nested.zip", {"x/a.zip": whole}): "only another archive",
        zipped(tmp_path / "empty.zip", {}): "holds no photos",
        tmp_path / "missing": "missing",
    }.items():
        assert said in enroll(rollbook, path, code=1).err
    assert roster.everyone(site) == []


@pytest.mark.skipif(not shutil.which("zip"), reason="Info-ZIP is not installed")
def test_zips_made_by_info_zip(school, tmp_path):
    unpacked(tmp_path / "x", {"García, Ana.jpg": jpeg(1)})
    subprocess.run(["zip", "-qr", "plain.zip", "x"], cwd=tmp_path, check=True)
    subprocess.run(["zip", "-qrP", "secret", "locked.zip", "x"], cwd=tmp_path, check=True)
    assert list(planned(school, tmp_path / "plain.zip").values()) == ["1042"]
    with pytest.raises(AttendanceError, match="password"):
        planned(school, tmp_path / "locked.zip")
