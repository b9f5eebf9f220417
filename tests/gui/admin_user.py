"""Helpers for the tests of the administration screens."""

import csv
from datetime import UTC, datetime

from attendance.schedules import zone
from tests.support.user import User


def set_clock(site, moment):
    """Stops the site's clock at a moment in London's winter, when its time is UTC."""
    site.now = lambda: datetime.fromisoformat(moment).replace(tzinfo=UTC)
    if zone.current(site) != "Europe/London":
        zone.change(site, "Europe/London")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Administrator(User):
    """A user who waits after each click until its jobs are done."""

    def __init__(self, user):
        super().__init__(user.window, user.patch)

    def click(self, name):
        super().click(name)
        self.settle()
