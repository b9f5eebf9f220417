"""One list of everything that needs a look before payroll."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from attendance import names
from attendance.clock import DAY, EARLIEST, Clock, check_dates, unix_minute
from attendance.errors import AttendanceError
from attendance.exception_kinds import KINDS
from attendance.progress import Progress, silent
from attendance.rules import downtime
from attendance.rules.model import Day, Span, exception_key
from attendance.site import Site
from attendance.timekeeping import days, unmatched
from resources.language import mark, tr, trn
from storage.tables import people, periods, punches, sightings, uptime
from storage.tables.people import Person
from storage.tables.periods import Acknowledgement

_RECENT_DAYS = 100_000


@dataclass(frozen=True, slots=True)
class Item:
    key: str
    kind: str
    """A key of ``exception_kinds.KINDS``."""
    day: date
    person: Person | None
    person_id: str
    detail: str
    punches: tuple[str, ...] = ()
    """UUIDs, for ``corrections``."""
    sighting: str | None = None
    """A UUID, for ``review.accept`` and ``review.dismiss``."""
    depends_on: str = ""
    """The key of the exception that caused this one. Accepting that settles this too."""
    acknowledged: Acknowledgement | None = None


def recent(site: Site, last: date | None = None) -> tuple[date, date]:
    """Returns the dates to list by default: from the first punch, cut short if that would be slow."""
    clock = Clock(site)
    last = last or clock.today()
    check_dates(last)
    starts = punches.earliest(site.store), periods.earliest_unmatched(site.store), site.now()
    seen = [sighting.at for sighting in sightings.still_open(site.store)[:1]]
    first = clock.local(min(filter(None, (*starts, *seen)))).date()
    reach = max(_RECENT_DAYS // max(len(people.everyone(site.store)), 10), 62)
    return max(min(first - DAY, last), last - reach * DAY, EARLIEST), last


def between(
    site: Site,
    first: date,
    last: date,
    chosen: Sequence[Person] | None = None,
    *,
    acknowledged: bool = False,
    progress: Progress = silent,
) -> list[Item]:
    """Returns the exceptions in order of date, without the acknowledged ones unless asked."""
    check_dates(first, last)
    clock = Clock(site)
    start, end = clock.midnight(first), clock.midnight(last + DAY)
    whom = people.everyone(site.store) if chosen is None else chosen
    up = uptime.between(site.store, clock.midnight(EARLIEST), site.now() + DAY)
    down = downtime.gaps(((unix_minute(s.since), unix_minute(s.until)) for s in up), unix_minute(site.now()))
    items = [
        item
        for person, found in days.between(site, whom, first, last, progress)
        for day in found
        if day.flag or day.after_closing or down
        for item in _of_day(person, day, down, clock)
    ]
    items += _sightings(site, clock, start, end, {person.uuid: person for person in whom})
    if chosen is None:
        items += _unknown_ids(site, clock, start, end)
    seen = {entry.key: entry for entry in periods.acknowledged(site.store, first - DAY, last)}
    items = [
        replace(item, acknowledged=seen[item.key]) if item.key in seen else item
        for item in items
        if (acknowledged or item.key not in seen) and item.depends_on not in seen
    ]
    return sorted(items, key=lambda item: (item.day, item.person_id))


def _time(moment: datetime, day: date) -> str:
    time = f"{moment:%H:%M}"
    return time if moment.date() == day else tr("{time} on {day}").format(time=time, day=moment.date())


def _of_day(person: Person, day: Day, down: list[Span], clock: Clock) -> Iterator[Item]:
    for flag in day.flags:
        times = ", ".join(_time(clock.wall(stamp.minute), day.day) for stamp in flag.stamps)
        detail, uuids = (
            KINDS[flag.fault].detail.format(times=times),
            tuple(stamp.uuid for stamp in flag.stamps),
        )
        key = day.key_of(flag)
        yield Item(
            key, flag.fault, day.day, person, person.person_id, detail, uuids, depends_on=flag.depends_on
        )
    if not day.closed and (gap := downtime.during_arrival(day, down)):
        since, until = (_time(clock.wall(minute), day.day) for minute in gap)
        late = trn("They are {count} minute late.", "They are {count} minutes late.", day.late)
        detail = KINDS["kiosk down"].detail.format(since=since, until=until)
        detail += " " + (late if day.late else tr("They have no punch in."))
        key = exception_key("kiosk down", day.day, person.uuid)
        yield Item(key, "kiosk down", day.day, person, person.person_id, detail)


def _sightings(
    site: Site, clock: Clock, start: datetime, end: datetime, whom: dict[str, Person]
) -> Iterator[Item]:
    for sighting in sightings.between(site.store, start, end):
        if sighting.state == "open" and (person := whom.get(sighting.candidate)):
            seen = clock.local(sighting.at)
            kind, day = "unsure sighting", seen.date()
            key = exception_key(kind, day, sighting.uuid)
            detail = KINDS[kind].detail.format(time=f"{seen:%H:%M}", sighting=sighting.uuid[:8])
            yield Item(key, kind, day, person, person.person_id, detail, sighting=sighting.uuid)


def _unknown_ids(site: Site, clock: Clock, start: datetime, end: datetime) -> Iterator[Item]:
    groups = defaultdict(list)
    for punch in periods.unmatched_between(site.store, start, end):
        groups[punch.person_id, clock.local(punch.at).date()].append(punch)
    for (person_id, day), found in groups.items():
        times = ", ".join(f"{clock.local(punch.at):%H:%M}" for punch in found)
        key = exception_key("unknown ID", day, *(punch.uuid for punch in found))
        yield Item(key, "unknown ID", day, None, person_id, KINDS["unknown ID"].detail.format(times=times))


def require(site: Site, key: str) -> Item:
    try:
        day = datetime.strptime(key.partition("-")[0], "%Y%m%d").date()
    except ValueError:
        cause = tr("{key} is not an exception's key.").format(key=key)
        raise AttendanceError(cause, tr("Copy one from the list.")) from None
    for item in between(site, day, day, acknowledged=True):
        if item.key == key:
            return item
    raise AttendanceError(tr("There is no exception {key}. It may have been resolved.").format(key=key))


def acknowledge(
    site: Site, items: Sequence[Item], reason: str, *, as_work: bool = False, author: str = ""
) -> None:
    """Accepts exceptions as they are, and dismisses sightings. ``as_work`` takes only work outside a shift."""
    reason = names.checked(reason, tr("Give a reason, of at most {most} characters."))
    author = author or site.actor
    with site.store.write():
        for item in items:
            if as_work and item.kind != "outside shift":
                raise AttendanceError(tr("Only punches outside a shift can be confirmed as work."))
            uuid = item.person.uuid if item.person else None
            entry = Acknowledgement(item.key, uuid, item.day, as_work, author, reason, site.now())
            periods.ACKNOWLEDGEMENTS.save(site.store, [entry])
            if item.sighting:
                sightings.close(site.store, item.sighting, "dismissed")
            action = mark("count as work") if as_work else mark("acknowledge exception")
            site.audit(action, code=item.kind, on=item.day, person=uuid)


def withdraw(site: Site, item: Item) -> None:
    """Takes back an acknowledgement."""
    with site.store.write():
        if item.acknowledged is None:
            raise AttendanceError(tr("That exception has not been acknowledged."))
        periods.ACKNOWLEDGEMENTS.delete(site.store, key=item.key)
        site.audit("withdraw acknowledgement", code=item.kind, on=item.day, person=item.acknowledged.person)


def match(site: Site, unknown_id: str, person: Person) -> int:
    """Gives a person all the punches that were imported under an unknown ID. Returns how many were new."""
    unknown_id = names.tidy(unknown_id)
    if unknown_id not in periods.unmatched_ids(site.store):
        raise AttendanceError(tr("No imported punches are waiting under the ID {id}.").format(id=unknown_id))
    return unmatched.assign_to(site, unknown_id, person)
