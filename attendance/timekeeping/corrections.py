"""Adding, voiding and replacing punches by hand. Each is a new row that says who and why."""

from dataclasses import replace as altered
from datetime import datetime, timedelta

from attendance import names
from attendance.clock import DAY, Clock, check_dates, refuse_if_closed
from attendance.errors import AttendanceError
from attendance.rules.model import Day
from attendance.site import Right, Site
from attendance.timekeeping import days
from resources.language import mark, tr
from storage.tables import people, punches
from storage.tables.people import Person
from storage.tables.punches import Direction as Direction
from storage.tables.punches import Punch as Punch
from storage.tables.school.classes import MEETINGS


def get(site: Site, uuid: str) -> Punch:
    site.require(Right.ATTENDANCE)
    punch = punches.by_uuid(site.store, uuid)
    if punch is None:
        raise AttendanceError(tr("There is no punch {uuid}.").format(uuid=uuid))
    site.require(Right.ATTENDANCE, person=punch.person)
    return punch


def at(site: Site, person: Person, moment: datetime) -> Punch:
    """Finds the person's punch at a time. Without seconds, it finds the only punch in that minute."""
    site.require(Right.ATTENDANCE, person=person.uuid)
    clock = Clock(site)
    check_dates(moment.date())
    start = clock.instant(moment)
    minute = start.replace(second=0, microsecond=0)
    found = punches.between(site.store, minute, minute + timedelta(minutes=1), person.uuid)
    found = [
        one
        for one in found
        if not (one.meeting or (one.direction != "unspecified" and _direction_partner(site, one)))
    ]
    found = [punch for punch in found if punch.at == start][:1] or ([] if start.second else found)
    if not found:
        cause = tr("{name} has no punch at {time:%Y-%m-%d %H:%M}.")
        raise AttendanceError(cause.format(name=person.name, time=moment))
    if len(found) > 1:
        times = ", ".join(f"{clock.local(punch.at):%H:%M:%S}" for punch in found)
        cause = tr("{name} has punches at {times}.").format(name=person.name, times=times)
        raise AttendanceError(cause, tr("Give the seconds too."))
    return found[0]


def add(
    site: Site,
    person: Person,
    moment: datetime,
    reason: str,
    direction: Direction = "unspecified",
    *,
    author: str = "",
) -> Punch:
    """Adds a punch. A time without an offset is local, and ``Site.author`` says who it names."""
    site.require(Right.CORRECT)
    new = Punch(past_instant(site, moment), person.uuid, "manual", direction)
    return _record(site, mark("add punch"), new, reason, author)


def void(site: Site, uuid: str, reason: str, *, author: str = "") -> Punch:
    site.require(Right.CORRECT)
    return _record(site, mark("void punch"), punches.voiding(get(site, uuid)), reason, author)


def replace(
    site: Site,
    uuid: str,
    moment: datetime,
    reason: str,
    direction: Direction | None = None,
    *,
    author: str = "",
) -> Punch:
    site.require(Right.CORRECT)
    old = get(site, uuid)
    if old.meeting:
        raise AttendanceError(tr("That punch is a class mark."), tr("Change the mark instead."))
    stated = (
        one.direction for one in (old, *_direction_partner(site, old)) if one.direction != "unspecified"
    )
    direction = direction or next(stated, old.direction)
    new = Punch(past_instant(site, moment), old.person, "manual", direction, corrects=uuid)
    return _record(site, mark("replace punch"), new, reason, author)


def past_instant(site: Site, moment: datetime) -> datetime:
    """The instant of a local time that someone typed. Refuses one in the future or in an impossible year."""
    check_dates(moment.date())
    instant = Clock(site).instant(moment).replace(microsecond=0)
    if instant > site.now():
        cause = tr("{time:%Y-%m-%d %H:%M} has not come yet.").format(time=moment)
        raise AttendanceError(cause, tr("Check the date."))
    return instant


def stands(site: Site, uuid: str) -> bool:
    """Whether a punch has been neither voided nor replaced."""
    site.require(Right.ATTENDANCE)
    return punches.correction_of(site.store, get(site, uuid).uuid) is None


def _direction_partner(site: Site, punch: Punch) -> list[Punch]:
    """Returns the punch that is stored with this one, if there is one.

    Stating a direction at the kiosk adds a second punch with the same time. The two are corrected together.
    """
    same_time = punches.between(site.store, punch.at, punch.at + timedelta(seconds=1), punch.person)
    return [
        other
        for other in same_time
        if (other.direction == "unspecified") != (punch.direction == "unspecified")
        and not any(one.meeting or one.method in ("manual", "import") for one in (punch, other))
    ]


def _days_around(site: Site, punch: Punch) -> list[Day]:
    day = Clock(site).local(punch.at).date()
    person = people.by_uuid(site.store, punch.person)
    return days.of(site, person, day - 2 * DAY, day + DAY) if person else []


def _record(site: Site, action: str, punch: Punch, reason: str, author: str) -> Punch:
    site.require(Right.CORRECT, person=punch.person)
    if punch.meeting and (meeting := MEETINGS.one(site.store, uuid=punch.meeting)):
        site.require(Right.MARK, course=meeting.course)
    reason = names.checked(reason, tr("Give a reason for the correction, of at most {most} characters."))
    punch = altered(punch, reason=reason, author=site.author(author))
    with site.store.write():
        made = [punch]
        if punch.corrects:
            old = get(site, punch.corrects)
            if old.void or punches.correction_of(site.store, old.uuid):
                raise AttendanceError(tr("That punch has already been voided or replaced."))
            for day in _days_around(site, old):
                if day.closed and any(stamp.uuid == old.uuid for stamp in day.punches):
                    refuse_if_closed(site, day.day, day.day)
            made += [punches.voiding(one, punch.author, reason) for one in _direction_partner(site, old)]
        elif punches.between(site.store, punch.at, punch.at + timedelta(seconds=1), punch.person):
            raise AttendanceError(tr("They already have a punch at that time."))
        punches.append(site.store, made, site.now())
        # Only the rules can tell which day the new punch belongs to.
        for day in _days_around(site, punch):
            if any(stamp.uuid == punch.uuid for stamp in day.after_closing):
                refuse_if_closed(site, day.day, day.day)
        site.audit(action, punch=punch.uuid, person=punch.person)
    return punch
