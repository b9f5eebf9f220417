"""Gives a simulated workforce's schedules and punches to Rollbook, and compares its days with the truth."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from itertools import count, product
from zoneinfo import ZoneInfo

from attendance import fixes
from attendance.people import roster
from attendance.schedules import assignments, rotations, shifts, zone
from attendance.site import Site
from attendance.timekeeping import days, exceptions
from storage.tables import punches
from storage.tables.hours.schedules import ASSIGNMENTS, Assignment
from tests.support import workforce
from tests.support.workforce import DAY

# Each site's dates start on a Monday and take in a change of the clocks.
SITES = (
    ("Europe/London", date(2026, 3, 2)),
    ("America/New_York", date(2026, 10, 5)),
    ("Australia/Sydney", date(2026, 9, 7)),
    ("Europe/Berlin", date(2026, 9, 28)),
    ("America/Los_Angeles", date(2026, 2, 9)),
    ("Australia/Lord_Howe", date(2026, 3, 9)),
)
SCORED = 50
# Dates at each end that are worked but not scored, so that every scored date has neighbours.
MARGIN = 3
# Minutes by which a fix may miss when it has to guess the time of a forgotten punch.
GUESS = 20


@dataclass
class Outcome:
    """What Rollbook made of one person's date."""

    worker: workforce.Worker
    zone: str
    day: date
    worked: int | None
    flags: list[str]
    fix: fixes.Fix | None

    @property
    def truth(self):
        return self.worker.truth[self.day]

    @property
    def mishaps(self):
        return self.worker.mishaps[self.day]

    @property
    def clean(self):
        return self.mishaps <= {"double scan"}

    @property
    def wrong(self):
        return self.worked != self.truth

    @property
    def fixed(self):
        if self.fix is None or (after := _worked(self.fix.after)) is None:
            return False
        guessed = self.fix.change.added and "forgotten" in self.mishaps
        return abs(after - self.truth) <= (GUESS if guessed else 0)

    @property
    def failure(self):
        if not self.flags:
            return "wrong and unflagged" if self.wrong else None
        if self.clean:
            return "clean and flagged"
        return None if self.fixed else "first fix wrong"

    def describe(self):
        """Returns the verdict and the punches of three dates. Those in brackets were forgotten."""
        fix = f"{self.fix.change.kind} gives {_worked(self.fix.after)}" if self.fix else "none"
        directions = "directions" if self.worker.directed else "no directions"
        lines = [
            f"{self.worker.kind}, {directions}, {self.zone}, {self.day}: truth {self.truth}, "
            f"Rollbook {self.worked}, flags {self.flags}, first fix {fix}"
        ]
        for day in (self.day - DAY, self.day, self.day + DAY):
            times = ", ".join(self._text(scan) for scan in self.worker.scans if scan.day == day)
            mishaps = ", ".join(sorted(self.worker.mishaps[day]))
            lines.append(f"  {day:%a %d} ({self.worker.truth[day]}) {times}  {mishaps}".rstrip())
        return "\n".join(lines)

    def _text(self, scan):
        moment = datetime.fromtimestamp(scan.second, ZoneInfo(self.zone))
        text = f"{'+' * (moment.date() > scan.day)}{moment:%H:%M} {scan.direction}"
        return f"[{text}]" if scan.note == "forgotten" else f"{text} {scan.note}".rstrip()


def _worked(day):
    """Returns a day's minutes, or None if a missing punch leaves them unknown."""
    return None if day.status == "incomplete" else day.worked or 0


def run(folder, person_days, seed):
    """Returns at least ``person_days`` outcomes, from sites with each kind of worker with and without directions."""
    outcomes = []
    for number in count():
        if len(outcomes) >= person_days:
            break
        with Site(folder / str(number), key_folder=folder / "keys") as site:
            site.now = lambda: datetime(2027, 1, 1, tzinfo=UTC)
            outcomes += _run_site(site, *SITES[number % len(SITES)], f"{seed} {number}")
    return outcomes


def _run_site(site, zone_name, first, seed):
    zone.change(site, zone_name)
    stored = {hours: shifts.add(site, shift_for(hours)) for hours in workforce.SHIFTS}
    staff = {}
    for kind, directed in product(workforce.KINDS, (False, True)):
        own_seed = f"{seed} {kind} {directed}"
        worker = workforce.simulate(kind, directed, zone_name, first, SCORED + 2 * MARGIN, own_seed)
        person = roster.save(site, roster.Person(str(len(staff)), f"Person {len(staff)}"))
        schedule(site, person, worker, stored, first, first + (SCORED + 2 * MARGIN - 1) * DAY)
        made = [
            punches.Punch(
                datetime.fromtimestamp(scan.second, UTC),
                person.uuid,
                "face",
                scan.direction if directed else "unspecified",
            )
            for scan in worker.scans
            if scan.note != "forgotten"
        ]
        punches.append(site.store, made, site.now())
        staff[person.uuid] = person, worker
    dates = [first + (MARGIN + n) * DAY for n in range(SCORED)]
    flagged = {}
    for item in exceptions.between(site, dates[0], dates[-1]):
        flagged.setdefault((item.person.uuid, item.day), []).append(item)
    for person, found in days.between(site, [person for person, _ in staff.values()], dates[0], dates[-1]):
        worked = {day.day: _worked(day) for day in found}
        for day in dates:
            items = flagged.get((person.uuid, day), [])
            fix = next((fix for item in items for fix in fixes.offered(site, item)), None)
            yield Outcome(staff[person.uuid][1], zone_name, day, worked[day], [i.kind for i in items], fix)


def shift_for(hours):
    return shifts.Shift(
        hours.name,
        time.fromisoformat(hours.start),
        time.fromisoformat(hours.end),
        unpaid_break=hours.unpaid_break,
        pairs=hours.pairs,
        other_hours=((4, *hours.friday),) if hours.friday else (),
    )


def schedule(site, person, worker, stored, first, last):
    steps = workforce.KINDS[worker.kind]
    if len(steps) != 7:
        uuids = tuple(stored[step[0]].uuid if step else None for step in steps)
        rota = rotations.Rotation(f"Rota {person.person_id}", first - worker.offset * DAY, uuids)
        assignments.assign(site, rotations.add(site, rota), [person], first, last)
    elif steps[0][0].name:
        assignments.assign(site, stored[steps[0][0]], [person], first, last)
        more = [Assignment(person.uuid, stored[h].uuid, "", first, last, as_well=True) for h in steps[0][1:]]
        with site.store.write():
            ASSIGNMENTS.save(site.store, more)
