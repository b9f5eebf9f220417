"""What is left to set up after first run, in the order to do it."""

from dataclasses import dataclass

from attendance import settings
from attendance.access import pins
from attendance.backup import backups
from attendance.checkin import cameras
from attendance.classes import courses, school_hours, terms, timetable
from attendance.clock import Clock
from attendance.faces import models, samples
from attendance.people import roster
from attendance.schedules import assignments
from attendance.site import Right, Site
from resources.language import tr, trn
from storage.tables import punches
from storage.tables import settings as stored

_SKIPPED = "set-up skipped"
_ALL = "all"


@dataclass(frozen=True)
class Step:
    key: str
    title: str
    advice: str
    is_done: bool
    """Whether the data shows it done, or it was skipped."""


def steps(site: Site) -> list[Step]:
    """Returns the steps that the actor can take. When it finds all done, it stores that, and gives none ever again."""
    site.require(Right.SETTINGS)
    skipped = stored.get(site.store, _SKIPPED, [])
    if _ALL in skipped:
        return []
    found = [Step(key, title, advice, done or key in skipped) for key, title, advice, done in _examine(site)]
    if all(step.is_done for step in found):
        # Otherwise each new hire would bring the list back.
        site.store.write_if_possible(lambda: skip(site, _ALL))
        return []
    return [step for step in found if step.key != "backups" or site.may(Right.BACKUP)]


def skip(site: Site, key: str) -> None:
    site.require(Right.SETTINGS)
    stored.put(site.store, _SKIPPED, [*stored.get(site.store, _SKIPPED, []), key])


def dismiss(site: Site) -> None:
    """Skips every step that the actor can take."""
    for step in steps(site):
        skip(site, step.key)


_Examined = tuple[str, str, str, bool]


def _examine(site: Site) -> list[_Examined]:
    today = Clock(site).today()
    present = {
        one.uuid
        for one in roster.everyone(site)
        if not one.archived_at and (one.employed_to or today) >= today
    }
    # One person is usually the owner, trying it out.
    has_people = len(present) > 1
    waiting = len(present - samples.sample_counts(site).keys() - pins.holders(site))
    enrol = trn(
        "{count} person has neither a face nor a PIN, and cannot check in.",
        "{count} people have neither a face nor a PIN, and cannot check in.",
        waiting,
    )
    return [
        ("people", tr("Add your people"), tr("Import a spreadsheet, or type them in."), has_people),
        *(_of_school(site) if settings.KIND.get(site) == "school" else _of_workplace(site, present)),
        (
            "camera",
            tr("Add a camera"),
            tr("A webcam or a network camera. Without one, people use an ID and PIN."),
            bool(cameras.listing(site)),
        ),
        (
            "models",
            tr("Install the face models"),
            tr("One download of 15 MB. Faces are then recognised far more reliably."),
            models.are_installed(site),
        ),
        (
            "enrol",
            tr("Enrol everyone"),
            enrol if waiting else tr("Each person gives their face or chooses a PIN."),
            has_people and not waiting,
        ),
        (
            "kiosk",
            tr("Record the first arrival"),
            tr("The kiosk is the screen for the door. Leaving it takes your password."),
            punches.earliest(site.store) is not None,
        ),
        (
            "backups",
            tr("Back up to another disk"),
            tr("A backup is made each day. Send it to a USB or network disk, in case this one fails."),
            backups.on_another_disk(site),
        ),
    ]


def _of_workplace(site: Site, present: set[str]) -> list[_Examined]:
    without = len(present - {one.person for one in assignments.listing(site)})
    advice = tr("Shifts show who is late or absent, and what is overtime.")
    if without:
        advice += " " + trn("{count} person has none.", "{count} people have none.", without)
    return [("shifts", tr("Give people their shifts"), advice, bool(present) and not without)]


def _of_school(site: Site) -> list[_Examined]:
    listed = courses.listing(site)
    only_gate = not listed and bool(school_hours.history(site))
    return [
        ("term", tr("Add this term"), tr("Registers and timetables run by term."), bool(terms.listing(site))),
        (
            "timetable",
            tr("Add classes and their timetable"),
            tr("For attendance at the gate alone, set the school day under Settings instead."),
            only_gate or any(timetable.listing(site, course) for course in listed),
        ),
        (
            "members",
            tr("Put students in their classes"),
            tr("Import class lists, or open a class and add its members."),
            only_gate or any(courses.headcounts(site).values()),
        ),
    ]
