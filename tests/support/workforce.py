"""Simulates people's work and punches from a seed, with the minutes that each date should pay.

It imports nothing from Rollbook, so that a fault in the rules cannot also be in the truth. Times are Unix minutes,
except a scan's, which is in seconds. Each date may get a mishap in its work and, independently, one in its punching.

Left out, because no rule could detect them from punches and schedule:

- forgetting every punch of a day or of a call-back, or both punches of a break;
- a stray punch that takes the place of a forgotten one next to it: within two and a quarter hours of it, or at any
  distance for someone with no shift;
- a swap to a shift that starts within two hours of one's own, which looks like coming early or late;
- an unpunched break that is longer or shorter than the shift's.
"""

import random
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

DAY = timedelta(1)


class Hours(NamedTuple):
    """A shift, or with no name the habit of someone who has none."""

    name: str
    start: str
    end: str
    unpaid_break: int = 0
    pairs: bool = True
    friday: tuple[str, str, int] | None = None


EARLY = Hours("Early", "06:00", "14:30", 30)
OFFICE = Hours("Office", "09:00", "17:45", 45, friday=("09:00", "13:00", 0))
EVENING = Hours("Evening", "15:00", "23:00", 30)
NIGHT = Hours("Night", "22:00", "06:30", 30)
LONG_DAY = Hours("Long day", "07:00", "19:00", 60)
LONG_NIGHT = Hours("Long night", "19:00", "07:00", 60)
LUNCH = Hours("Lunch", "10:00", "14:00")
DINNER = Hours("Dinner", "17:30", "22:00")
SPLIT = Hours("Split", "08:00", "20:00", 240)
WHOLE = Hours("Whole", "08:00", "16:30", 30, pairs=False)
SHIFTS = EARLY, OFFICE, EVENING, NIGHT, LONG_DAY, LONG_NIGHT, LUNCH, DINNER, SPLIT, WHOLE
_COVERED = EARLY, OFFICE, EVENING, NIGHT, LONG_DAY, LONG_NIGHT
_BY_DAY, _BY_NIGHT = Hours("", "08:30", "17:00"), Hours("", "21:30", "05:30")


def _week(*hours):
    return (hours,) * 5 + ((),) * 2


def _rota(*steps):
    return tuple((step,) if step else () for step in steps)


# Each kind of worker's repeating list of what is worked on a date. A list of seven starts on Monday.
KINDS = {
    "day": _week(EARLY),
    "office": _week(OFFICE),
    "night": _week(NIGHT),
    "12-hour": _rota(*[LONG_DAY] * 2, *[LONG_NIGHT] * 2, *[None] * 4),
    "two shifts": _week(LUNCH, DINNER),
    "long break": _week(SPLIT),
    "rotating": _rota(EARLY, EARLY, EVENING, EVENING, NIGHT, NIGHT, None, None, None),
    "first to last": _week(WHOLE),
    "none, by day": _week(_BY_DAY),
    "none, by night": _week(_BY_NIGHT),
}
# The chance on each date. Some cannot happen on a day off, which leaves about one a week.
_IN_WORK = {
    "call-back": 0.014,
    "stray punch": 0.012,
    "stray visit": 0.010,
    "other shift": 0.014,
    "other day": 0.008,
    "double shift": 0.014,
    "stayed on": 0.008,
    "left early": 0.008,
}
_IN_PUNCHING = {"forgotten": 0.055, "double scan": 0.04, "slow repeat": 0.006}
_REST = 6 * 60


@dataclass
class Duty:
    """The stints that were worked on one shift, or outside any."""

    day: date
    hours: Hours | None
    due: tuple[int, int, int]
    """The start, the end and the unpaid break."""
    stints: list[tuple[int, int]]

    @property
    def span(self):
        return self.stints[0][0], self.stints[-1][1]

    @property
    def on_shift(self):
        return bool(self.hours and self.hours.name)

    def paid(self):
        """Returns the minutes that a shift pays, once its break has been topped up."""
        start, end, unpaid = self.due
        stints = self.stints if self.hours.pairs else [self.span]
        worked = sum(out - came for came, out in stints)
        away = sum(max(0, min(back, end) - max(out, start)) for (_, out), (back, _) in pairwise(stints))
        threshold = min(360, (end - start - unpaid) * 3 // 4)
        return max(worked - max(0, unpaid - away), min(worked, threshold))


class Scan(NamedTuple):
    second: int
    direction: str
    day: date
    """The date that its stint belongs to."""
    note: str = ""
    """Empty for a true punch. One that is "forgotten" was never made."""


@dataclass
class Worker:
    kind: str
    directed: bool
    offset: int
    """How far through their kind's list they are on the first date."""
    scans: list[Scan] = field(default_factory=list)
    truth: dict[date, int] = field(default_factory=lambda: defaultdict(int))
    mishaps: dict[date, set[str]] = field(default_factory=lambda: defaultdict(set))


def simulate(kind, directed, zone, first, count, seed):
    """Returns one person's punches and true minutes for ``count`` dates from ``first``, a Monday."""
    return _Life(kind, directed, ZoneInfo(zone), [first + n * DAY for n in range(count)], seed).live()


class _Life:
    def __init__(self, kind, directed, zone, dates, seed):
        self.chance = chance = random.Random(seed)
        self.zone, self.dates, steps = zone, dates, KINDS[kind]
        offset = 0 if len(steps) == 7 else chance.randrange(len(steps))
        self.worker = Worker(kind, directed, offset)
        self.plan = {day: steps[(n + offset) % len(steps)] for n, day in enumerate(dates)}
        self.has_shift = bool(steps[0][0].name)
        self.punches_lunch = chance.choice((0, 0.5, 0.95, 1))
        self.punches_coffee = chance.choice((0, 0, 0, 0.3))
        self.earliness = chance.uniform(0, 12)
        self.duties = [self.work(day, hours) for day in dates for hours in self.plan[day]]
        self.strays = []

    def live(self):
        drawn = {day: self.draw(_IN_WORK) for day in self.dates}
        for day, mishap in drawn.items():
            if mishap:
                for touched in getattr(self, mishap.replace(" ", "_").replace("-", "_"))(day) or ():
                    self.worker.mishaps[touched].add(mishap)
        scans = list(self.strays)
        for duty in self.duties:
            if duty.on_shift:
                self.worker.truth[duty.day] += duty.paid()
            for (came, out), day in zip(duty.stints, self.dates_of(duty), strict=True):
                if not duty.on_shift:
                    self.worker.truth[day] += out - came
                scans += [self.scan(came, "in", day), self.scan(out, "out", day)]
        self.worker.scans = self.mispunch(sorted(scans))
        return self.worker

    def draw(self, chances):
        return self.chance.choices([*chances, None], [*chances.values(), 1 - sum(chances.values())])[0]

    def minute(self, day, text):
        return int(datetime.combine(day, time.fromisoformat(text), self.zone).timestamp()) // 60

    def dates_of(self, duty):
        """Returns each stint's date: its shift's, or else the one on which it starts."""
        if duty.on_shift:
            return [duty.day] * len(duty.stints)
        return [datetime.fromtimestamp(came * 60, self.zone).date() for came, _ in duty.stints]

    def scan(self, minute, direction, day, note=""):
        return Scan(minute * 60 + self.chance.randrange(60), direction, day, note)

    def work(self, day, hours):
        """Returns an ordinary day's work on a shift or by habit."""
        chance = self.chance
        since, until, unpaid = hours.friday if hours.friday and day.weekday() == 4 else hours[1:4]
        start, end = self.minute(day, since), self.minute(day + DAY * (until <= since), until)
        came, left = start + round(chance.gauss(-self.earliness, 5)), end + round(chance.gauss(4, 5))
        came += chance.randint(10, 35) * (chance.random() < 0.04)
        left += chance.randint(15, 60) * (chance.random() < 0.06)
        if not hours.name:
            came, left = came + round(chance.gauss(0, 20)), left + round(chance.gauss(0, 25))
        times, lunch = [came], unpaid if hours.name else 40
        if end - start > 360:
            if chance.random() < self.punches_coffee:
                out = came + chance.randint(70, 110)
                times += [out, out + chance.randint(10, 18)]
            # People go home in a long break, so even those who never punch for lunch mostly punch for it.
            if chance.random() < max(self.punches_lunch, 0.9 * (lunch > 60)):
                out = (start + end - lunch) // 2 + round(chance.triangular(-40, 40))
                times += [out, out + max(12, lunch + round(chance.gauss(0, 5)))]
        times.append(left)
        return Duty(day, hours, (start, end, unpaid), list(zip(times[::2], times[1::2], strict=True)))

    def on(self, day):
        return [duty for duty in self.duties if duty.day == day and duty.hours]

    def is_free(self, span, gap, ignoring=()):
        taken = [duty.span for duty in self.duties if duty not in ignoring]
        taken += [(scan.second // 60,) * 2 for scan in self.strays]
        return all(span[0] >= until + gap or span[1] <= since - gap for since, until in taken)

    def exchange(self, old, new):
        """Replaces some work, if that leaves time to rest. Returns the dates that it touches."""
        if not all(self.is_free(duty.span, _REST, old) for duty in new):
            return set()
        self.duties = [duty for duty in self.duties if duty not in old] + new
        return {day for duty in old + new for day in self.dates_of(duty)}

    def others(self, day):
        """Yields work on each shift that someone might cover, in a random order."""
        for hours in self.chance.sample(_COVERED, len(_COVERED)):
            yield self.work(day, hours if self.has_shift else hours._replace(name=""))

    def other_shift(self, day):
        own = self.on(day)
        for new in self.others(day) if own else ():
            if abs(new.due[0] - own[0].due[0]) > 120 and (touched := self.exchange(own, [new])):
                return touched
        return None

    def other_day(self, day):
        own, near = self.on(day), [day + n * DAY for n in range(-4, 5)]
        free = [other for other in near if self.plan.get(other) == () and not self.on(other)]
        if not own or not free:
            return None
        other = self.chance.choice(free)
        return self.exchange(own, [self.work(other, duty.hours) for duty in own])

    def double_shift(self, day):
        own = self.on(day)
        for new in self.others(day) if own else ():
            if self.is_free(new.span, 10) and self.is_free(new.span, _REST, own):
                self.duties.append(new)
                return self.dates_of(new)
        return None

    def stayed_on(self, day):
        if not (own := self.on(day)):
            return None
        last = max(own, key=lambda duty: duty.span)
        came, left = last.stints[-1]
        left = min(left + self.chance.randint(60, 420), last.span[0] + 16 * 60)
        if not self.is_free((came, left), _REST, own):
            return None
        last.stints[-1] = came, left
        return self.dates_of(last)[-1:]

    def left_early(self, day):
        if not (own := self.on(day)):
            return None
        last = max(own, key=lambda duty: duty.span)
        left = self.chance.randint(last.span[0] + 45, last.span[1] - 45)
        stints = [(came, min(out, left)) for came, out in last.stints if came + 20 < left]
        self.duties[self.duties.index(last)] = replace(last, stints=stints)
        return self.dates_of(last)

    def free_time(self, day, length, earliest):
        """Returns a span that starts on a date, an hour or more from anything else, or None."""
        for _ in range(20):
            start = self.chance.randint(self.minute(day, earliest), self.minute(day, "23:30"))
            if self.is_free((start, start + length), 60):
                return start, start + length
        return None

    def call_back(self, day):
        if not (span := self.free_time(day, self.chance.randint(45, 210), "00:00")):
            return None
        self.duties.append(Duty(day, None, (*span, 0), [span]))
        return [day]

    def stray_punch(self, day):
        if not (span := self.free_time(day, 0, "06:00")):
            return None
        self.strays.append(self.scan(span[0], self.chance.choice(("in", "out")), day, "stray"))
        return [day]

    def stray_visit(self, day):
        if not (span := self.free_time(day, self.chance.randint(2, 20), "06:00")):
            return None
        self.strays += [self.scan(span[0], "in", day, "stray"), self.scan(span[1], "out", day, "stray")]
        return [day]

    def mispunch(self, scans):
        """Returns the scans with some forgotten and some repeated."""
        chance, repeats = self.chance, []
        for day in self.dates:
            mishap = self.draw(_IN_PUNCHING)
            own = [n for n, scan in enumerate(scans) if scan.day == day and not scan.note] if mishap else []
            if mishap == "slow repeat":
                # Someone who doubts that they punched in does so again, past the cool-down.
                own = [
                    n
                    for n in own
                    if scans[n].direction == "in" and scans[n + 1].second > scans[n].second + 1500
                ]
            elif mishap == "forgotten":
                own = [n for n in own if not self.is_masked(scans, n)]
            if not own:
                continue
            scan = scans[n := chance.choice(own)]
            self.worker.mishaps[day].add(mishap)
            if mishap == "forgotten":
                scans[n] = scan._replace(note=mishap)
            else:
                delay = chance.randint(3, 235) if mishap == "double scan" else chance.randint(420, 900)
                repeats.append(scan._replace(second=scan.second + delay, note="repeat"))
        return sorted(scans + repeats)

    def is_masked(self, scans, n):
        """Whether a stray punch next to this one would pass for it, were it forgotten."""
        reach = (135 if self.has_shift else 16 * 60) * 60
        return any(
            other.note == "stray"
            and "stray punch" in self.worker.mishaps[other.day]
            and abs(other.second - scans[n].second) <= reach
            and (not self.worker.directed or other.direction == scans[n].direction)
            for other in scans[max(n - 1, 0) : n + 2]
        )
