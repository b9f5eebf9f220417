"""Builds the demo's organisation, and lets a visitor join it at their own webcam."""

from pathlib import Path

from attendance import parallel, settings
from attendance.access import accounts, pins
from attendance.checkin import cameras
from attendance.checkin.cameras import ListedCamera
from attendance.classes import courses
from attendance.clock import Clock
from attendance.demo import cast, faces, school, workplace
from attendance.demo.history import History
from attendance.demo.site import PASSWORD, DemoSite
from attendance.errors import AttendanceError
from attendance.faces import enrolment
from attendance.faces.gallery import Gallery
from attendance.maintenance import checklist
from attendance.people import consent, roster
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from resources.language import spoken, tr

_VISITOR = "YOU"


def build(kind: str, progress: Progress = silent) -> DemoSite:
    """Returns a new made-up "workplace" or "school". Its one camera plays the film. Close it to delete it."""
    # Fails at once if the photos are not installed.
    faces.sample_photo(1, 1)
    site = DemoSite()
    try:
        people, door = (school if kind == "school" else workplace).build(site)
        # A door makes no one absent before their face was enrolled.
        with site.at(History(site).start):
            _enrol(site, people, progress)
        faces.film(film(site), cast.FILM)
        # Photos cannot turn their heads.
        camera = ListedCamera(door.name, turn=False, always=False, room=door.room)
        cameras.save(site, cameras.pointed_at(site, camera, str(film(site))))
        # The film plays again and again, which would otherwise soon check everyone out.
        settings.COOL_DOWN_MINUTES.set(site, "120", Clock(site).today())
        settings.LANGUAGE.set(site, spoken())
        pins.set_pin(site, people[cast.WITH_PIN - 1], cast.PIN)
        accounts.add(site, accounts.Account(tr("Visitor"), "owner"), PASSWORD)
        consent.set_notice(site, _notice())
        checklist.dismiss(site)
        progress(1, 1)
    except BaseException:
        site.close()
        raise
    return site


def film(site: DemoSite) -> Path:
    return site.scratch / "door.avi"


def _notice() -> str:
    return tr(
        "This is a demo. Rollbook takes a few pictures of your face, so that its kiosk can recognise you.\n\n"
        "They are kept encrypted on this computer, and sent nowhere. They are deleted when you leave the demo."
    )


def _enrol(site: DemoSite, people: list[Person], progress: Progress) -> None:
    gallery = Gallery(site)
    engine = gallery.serving.engine

    def prepare(number: int) -> enrolment.Prepared:
        photos = [enrolment.examine(engine, image, "") for image in faces.portraits(number + 1)]
        return enrolment.prepare(engine, enrolment.select(gallery, engine, people[number], photos))

    for number, prepared in enumerate(parallel.in_order(prepare, range(len(people)))):
        enrolment.enrol(site, gallery, people[number], prepared, enrolment.Consent("on record", faces.CREDIT))
        progress(number + 1, len(people) + 2)
    gallery.update()


def show_film(site: DemoSite) -> None:
    """Has the kiosk play the film, unless its camera has been removed."""
    for camera in cameras.listing(site)[1:]:
        if camera.place == str(film(site).resolve()):
            cameras.show_in_kiosk(site, camera)


def admit_visitor(site: DemoSite) -> Person:
    """Gives the kiosk this computer's webcam, and returns the visitor, who is added to the roster if need be."""
    listed = cameras.listing(site)
    webcam = next((camera for camera in listed if camera.is_webcam), None)
    if not webcam:
        webcam = ListedCamera(tr("Your webcam"), always=False, room=listed[0].room if listed else "")
        if not (source := next(iter(cameras.free_webcams(site, webcam)), None)):
            raise AttendanceError(tr("No webcam was found."), tr("Plug one in, and try again."))
        webcam = cameras.save(site, cameras.pointed_at(site, webcam, source))
    cameras.show_in_kiosk(site, webcam)
    if not (visitor := roster.find(site, _VISITOR)):
        visitor = roster.save(site, Person(_VISITOR, tr("Visitor"), employed_from=Clock(site).today()))
        for course in courses.listing(site):
            courses.join(site, course, [visitor])
    return visitor
