"""A made-up firm with a year of untidy punches, as it is on the day that November is to be paid."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby

from attendance import settings
from attendance.access import accounts
from attendance.clock import DAY, Clock
from attendance.pay import calendar, leave_types, policies
from attendance.schedules import holidays, rotations, shifts, zone
from attendance.timekeeping import exceptions, periods
from storage.tables import people, punches
from storage.tables.hours.schedules import ASSIGNMENTS, LEAVE, Assignment, Leave
from tests.support import hours_trial, workforce
from tests.support.user import User

NOW = datetime(2026, 12, 11, 14, 20, tzinfo=UTC)
FIRST, CLOSED_TO = date(2025, 12, 1), date(2026, 10, 31)
ZONE = "Europe/London"
_GIVEN = "Ana", "Ben", "Chloé", "Dev", "Eun-ji", "Farid", "Grace", "Håkon", "Inés", "Jun", "Kwame", "Łucja"
_SYLLABLES = "al", "ber", "cho", "dan", "es", "fó", "gar", "ik", "lin", "mo", "ne", "ov", "ra", "sun", "to"


def some_name(chance):
    return f"{chance.choice(_GIVEN)} {''.join(chance.sample(_SYLLABLES, 3)).title()}"


def build(site, count, chance):
    """Ten kinds of shift and rotation, three pay policies, leave, corrections, and eleven closed months."""
    site.now = lambda: datetime.combine(FIRST, time(), UTC)
    settings.ORGANISATION.set(site, "Sample firm")
    accounts.set_password(site, User.password)
    zone.change(site, ZONE)
    holidays.set_region(site, "GB", "ENG")
    staff = [
        people.Person(f"{n:05}", some_name(chance), f"Team {n % 12}", payroll_number=f"P{n}")
        for n in range(count)
    ]
    people.save(site.store, staff, site.now())
    lead, _ = accounts.add(site, accounts.Account("Lead", "supervisor"), User.password)
    accounts.set_supervisors(site, staff[::12], lead)
    with site.store.write():
        _set_pay(site, staff)
        schedules = _add_schedules(site)
        made = [punch for person in staff for punch in _employ(site, person, schedules, chance)]
    _live_through(site, sorted(made, key=lambda punch: punch.at))


def _set_pay(site, staff):
    california = replace(policies.from_preset("california"), night_start=time(22), night_end=time(6))
    policies.assign(site, policies.add(site, california), None, FIRST)
    for preset, whom in (("us-federal", staff[1::4]), ("schedule", staff[2::7])):
        policies.assign(site, policies.add(site, policies.from_preset(preset)), whom, FIRST)
    leave_types.save(site, "annual", yearly=200 * 60, carry_over=40 * 60)
    leave_types.save(site, "sick", yearly=80 * 60)


def _add_schedules(site):
    """Returns the shifts, or the rotation, of each kind of worker. A crew is named after its first step."""
    stored = {hours: shifts.add(site, hours_trial.shift_for(hours)) for hours in workforce.SHIFTS}
    found = {}
    for kind, steps in workforce.KINDS.items():
        if len(steps) == 7:
            found[kind] = [stored[hours] for hours in steps[0] if hours.name]
        else:
            uuids = tuple(stored[step[0]].uuid if step else None for step in steps)
            crews = tuple((str(n), -n % len(steps)) for n in range(len(steps)))
            found[kind] = [rotations.add(site, rotations.Rotation(kind.title(), FIRST, uuids, crews))]
    return found


def _employ(site, person, schedules, chance):
    """Gives someone shifts and leave, and yields their punches. Half of those forgotten are added by hand."""
    kind, directed = chance.choice([*workforce.KINDS]), chance.random() < 0.5
    length = (NOW.date() - FIRST).days + 1
    worker = workforce.simulate(kind, directed, ZONE, FIRST, length, chance.random())
    for n, schedule in enumerate(schedules[kind]):
        crew = str(worker.offset) if isinstance(schedule, rotations.Rotation) else ""
        ASSIGNMENTS.save(
            site.store, [Assignment(person.uuid, schedule.uuid, crew, FIRST, None, as_well=n > 0)]
        )
    away = set()
    # Each in a stretch of its own, so that they do not overlap.
    spells = [("annual", 14), ("annual", 7), ("annual", 7), ("annual", 1), ("sick", 3), ("sick", 1)]
    for stretch, (name, days) in zip(chance.sample(range(19), len(spells)), spells, strict=True):
        start = FIRST + timedelta(21 * stretch + chance.randrange(21 - days))
        LEAVE.save(site.store, [Leave(person.uuid, name, start, start + timedelta(days - 1))])
        away |= {start + timedelta(n) for n in range(days)}
    for scan in worker.scans:
        at, direction = (
            datetime.fromtimestamp(scan.second, UTC),
            scan.direction if directed else "unspecified",
        )
        if scan.day in away or at > NOW:
            continue
        if scan.note != "forgotten":
            yield punches.Punch(at, person.uuid, "face", direction, "Door", liveness="passed")
        elif chance.random() < 0.5:
            yield punches.Punch(at, person.uuid, "manual", direction, author="Lead", reason="Forgot")


def _live_through(site, made):
    """Records each day's punches, and on the fourth of each month closes the month before."""
    for day, its in groupby(made, lambda punch: punch.at.date()):
        evening = min(datetime.combine(day, time.max, UTC), NOW)
        site.now = lambda evening=evening: evening
        punches.append(site.store, its, evening)
        first, last = calendar.period_of(site, Clock(site).today() - 5 * DAY)
        if day.day == 4 and first >= FIRST and last <= CLOSED_TO:
            exceptions.acknowledge(site, exceptions.between(site, first, last), "Checked")
            periods.close(site, first, last)
