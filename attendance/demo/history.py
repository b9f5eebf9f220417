"""What the made-up workplace and school share: how far back they go, and their made-up punches."""

import random
from datetime import date, datetime, time, timedelta

from attendance.checkin.punching import Post
from attendance.clock import Clock
from attendance.demo.site import DemoSite
from attendance.people.roster import Person
from storage.tables import punches, uptime
from storage.tables.punches import Punch

WEEKS = 6


class History:
    """Makes up the weeks before now. The same weekday always gives the same history."""

    def __init__(self, site: DemoSite) -> None:
        self._site, self._clock, self._now = site, Clock(site), site.now()
        self.chance = random.Random(1)
        self.today = self._clock.today()
        self.monday = self.today - timedelta(self.today.weekday())
        self.first = self.monday - timedelta(weeks=WEEKS)
        self.start = self._clock.midnight(self.first)

    def day(self, weeks_ago: int, weekday: int) -> date:
        return self.monday + timedelta(days=weekday, weeks=-weeks_ago)

    def at(self, day: date, when: time, minutes_later: float = 0) -> datetime:
        return self._clock.instant(datetime.combine(day, when)) + timedelta(seconds=round(60 * minutes_later))

    def punch(self, person: Person, at: datetime, post: Post) -> None:
        """Records someone at a door, unless that time is still to come."""
        if at < self._now:
            made = Punch(at, person.uuid, "face", post.direction, post.name, post.meeting, room=post.room)
            punches.append(self._site.store, [made], at)

    def keep_working(self, post: Post, start: datetime, end: datetime) -> None:
        """Records that a door was working, without which no one counts as absent for not passing it."""
        while start < min(end, self._now) + 2 * uptime.BEAT:
            uptime.beat(self._site.store, post.name, min(start, self._now), post.room)
            start += 2 * uptime.BEAT
