"""A small site made from the demo's faces, for the stress script and the tests of privacy."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path

import cv2

from attendance.demo.faces import CREDIT, sample_photo
from attendance.faces.bulk.enrol_folder import enrol_folder
from attendance.faces.enrolment import Consent
from attendance.faces.gallery import Gallery
from attendance.site import Site
from recognition.sources.photos import read_photo
from tests.support.staging import passing, staged

PHOTOS = (1, 2, 3, 4, 5)


def write_photos(folder: Path, people: Iterable[int]) -> Path:
    """As ``rollbook enroll`` takes them. Each person's ID is their number."""
    for person in people:
        (folder / str(person)).mkdir(parents=True)
        for number in PHOTOS:
            photo = staged(read_photo(sample_photo(person, number)))
            cv2.imwrite(str(folder / str(person) / f"{number}.png"), photo)
    return folder


def enrol(site: Site, photos: Path) -> None:
    gallery = Gallery(site)
    for _ in enrol_folder(site, gallery, photos, Consent("on record", CREDIT)):
        pass
    gallery.update()


def write_frames(folder: Path, visitors: Iterable[int]) -> Path:
    """As ``rollbook watch`` takes them. Visitors look as they did when enrolled, so that each gives a punch."""
    folder.mkdir()
    visits = (passing([read_photo(sample_photo(person, n)) for n in PHOTOS[:3]]) for person in visitors)
    for number, frame in enumerate(frame for visit in visits for frame in visit):
        cv2.imwrite(str(folder / f"{number:04}.jpg"), frame)
    return folder


def write_punches(path: Path, people: Iterable[int], start: datetime, each: int) -> Path:
    rows = (
        f"{person},{start + timedelta(hours=n):%Y-%m-%d %H:%M}\n" for person in people for n in range(each)
    )
    path.write_text("".join(["person_id,time\n", *rows]))
    return path
