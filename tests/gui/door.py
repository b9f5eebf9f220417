"""Enrolled people, and video files that stand in for the camera at the door."""

from datetime import timedelta

from attendance.access import pins
from attendance.checkin import cameras
from attendance.faces import enrolment, models
from attendance.faces.gallery import Gallery
from attendance.people import roster
from storage.tables import punches
from tests.support import faces

PIN = "4821"


def enrol(site, *numbers, engine="neural"):
    """ORL's person 1 becomes "Person 1", with the ID "P1"."""
    if engine == "neural":
        models.install(site, faces.MODELS)
    gallery, made = Gallery(site), []
    for number in numbers:
        engine = gallery.serving.engine
        photos = [enrolment.examine(engine, faces.photo(number, photo), "") for photo in range(1, 6)]
        person, consent = (
            roster.Person(f"P{number}", f"Person {number}"),
            enrolment.Consent("on record", "ORL"),
        )
        made.append(enrolment.enrol(site, gallery, person, enrolment.prepare(engine, photos), consent))
        pins.set_pin(site, made[-1], PIN)
    gallery.update()
    return made


def film(site, person, numbers=(6,)):
    """Someone who stays in front of the camera."""
    return faces.video(
        site.folder.parent / f"{person}-{numbers[0]}.avi", faces.visit(person, numbers, gap=0), 15
    )


def add_camera(site, source, name="Door", **options):
    return cameras.save(site, cameras.pointed_at(site, cameras.ListedCamera(name, **options), str(source)))


def punched(site):
    day = timedelta(days=1)
    return punches.between(site.store, site.now() - day, site.now() + day)


def choose(box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())
